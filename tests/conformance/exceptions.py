"""The scenarios of the official suite that test what rolefit does not offer, by reason. All others must pass.

`scenario:check` excuses one check and leaves the scenario's others in force.
"""

REASONS = {
    "Tools, prompts and resources give text alone: no image, sound, blob or embedded resource.": """
        tools-call-image tools-call-audio tools-call-embedded-resource tools-call-mixed-content
        prompts-get-with-image prompts-get-embedded-resource resources-read-binary
    """,
    "No server declares the optional capabilities of logging, completions or subscriptions.": """
        logging-set-level tools-call-with-logging completion-complete resources-subscribe resources-unsubscribe
    """,
    "No server asks its client for anything: a sample, a form or roots.": """
        tools-call-sampling tools-call-elicitation elicitation-sep1034-defaults elicitation-sep1330-enums
        server-stateless:sep-2575-server-rejects-undeclared-capability
        server-stateless:sep-2575-missing-capability-http-400
        server-stateless:sep-2575-http-server-no-independent-requests-on-stream
        input-required-result-basic-elicitation input-required-result-basic-sampling
        input-required-result-basic-list-roots input-required-result-request-state
        input-required-result-multiple-input-requests input-required-result-multi-round
        input-required-result-missing-input-response input-required-result-non-tool-request
        input-required-result-result-type input-required-result-tampered-state
        input-required-result-capability-check input-required-result-ignore-extra-params
    """,
    "Tasks are an optional extension, which no server declares.": """
        tasks-lifecycle tasks-capability-negotiation tasks-wire-fields tasks-request-state-removal tasks-mrtr-input
        tasks-request-headers tasks-dispatch-and-envelope tasks-required-task-error tasks-mrtr-composition
    """,
    "Schemas are kept plain for strict hosts, so they have no $schema, $defs or x-mcp-header.": """
        json-schema-2020-12 http-custom-header-server-validation
    """,
}

EXCEPTIONS = {name for names in REASONS.values() for name in names.split()}
