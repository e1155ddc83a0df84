"""Finds a person's identity, blinds it for judges and hides it from readers, with one set of detectors.

The detectors are `contact`, `names`, `mentions`, `details` and `sentences`; `owner` tells whose a contact is,
and `location` where the applicant lives.
`identity` gathers what they find in a resume into the spans that are blanked before judging.
`redaction` hides those spans from readers, and runs the detectors over notes and other text, where `known` finds the
other applicants' names. `allowlist` names the fields that a reader may see. `anonymous` applies both to a report and
`mask` to the app, with a `reference` for each name. `others` cuts a pack down to its shortlist, and takes out the
reviewers' notes. `personas` tests the blinding, so it uses none of the detectors.
"""
