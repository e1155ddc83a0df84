"""LangSmith tracing: off unless the user asks for it, whatever the environment says."""

import os

from rolefit.disclosure import Disclosure
from rolefit.environment import setting
from rolefit.errors import RolefitError

_OWN_VARIABLES = ("API_KEY", "ENDPOINT", "PROJECT", "WORKSPACE_ID")


def configure_tracing(enabled: bool) -> str | None:
    """Switch tracing for the whole process. Gives the notice that is due when it is on."""
    import langsmith

    for retired in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):  # with tracing off, LangGraph raises on these
        os.environ.pop(retired, None)
    if not enabled:
        langsmith.configure(enabled=False)
        return None
    for name in _OWN_VARIABLES:  # LangSmith reads only the environment, where it also takes the older names
        if value := setting(f"LANGSMITH_{name}") or setting(f"LANGCHAIN_{name}"):
            os.environ[f"LANGSMITH_{name}"] = value
    if not setting("LANGSMITH_API_KEY"):
        raise RolefitError("--trace needs a LangSmith key. Set LANGSMITH_API_KEY, or leave out --trace.")
    client = langsmith.run_trees.get_cached_client()
    langsmith.configure(enabled=True, client=client)
    return Disclosure(f"Tracing is on: resume text, names and reports are sent to LangSmith at {client.api_url}.")


def flush_traces() -> None:
    from langsmith.run_trees import get_cached_client

    get_cached_client().flush()
