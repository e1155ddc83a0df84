"""The flags that several commands share, the types that check their values, and the workspace that they open."""

import contextlib
import getpass
import os
import re
from collections.abc import AsyncIterator, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from rolefit.cli.command import Decorator, gather
from rolefit.environment import setting
from rolefit.settings import FORMATS, LEAST_CONTEXT, OLLAMA_URL, OPENAI, Settings

if TYPE_CHECKING:
    from rolefit.agent.workspace import Workspace
    from rolefit.cli.console import Terminal


def home_path(text: str) -> Path:
    """Expand `~`, since a value from .env or from a host's configuration has passed through no shell."""
    return Path(os.path.expanduser(text))


def count(text: str | int) -> int:
    if not str(text).strip().isdecimal() or int(text) < 1:
        raise ValueError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _seconds(text: str | float) -> float:
    if not re.fullmatch(r"\d*\.?\d+", str(text)) or not float(text):
        raise ValueError(f"{text!r} is not a number of seconds above 0")
    return float(text)


def _context(text: str) -> int:
    if count(text) < LEAST_CONTEXT:
        raise ValueError(f"{text} tokens cannot hold a resume and a verdict; the least is {LEAST_CONTEXT}")
    return int(text)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(f"{text}-01" if re.fullmatch(r"\d{4}-\d\d", text) else text)
    except ValueError:
        raise ValueError(f"{text!r} is not a date; write it as 2026-12 or 2026-12-01") from None


def _formats(text: str) -> tuple[str, ...]:
    chosen = tuple(dict.fromkeys(word.strip().lstrip(".").lower() for word in text.split(",") if word.strip()))
    if not chosen or not set(chosen) <= set(FORMATS):
        raise ValueError(f"{text!r} is not a list of formats; choose from {', '.join(FORMATS)}")
    return chosen


def is_address(text: str) -> bool:
    found = re.fullmatch(r"[^\s/@]+:(\d{1,5})", text)
    return found is not None and 0 < int(found[1]) < 65536


def _server(text: str) -> str:
    if "://" in text:
        return _url(text)
    if text not in ("auto", "stdio") and not is_address(text):
        raise ValueError(f"{text!r} is not auto, stdio, a URL or an address such as 127.0.0.1:8765")
    return text


def _url(text: str) -> str:
    with contextlib.suppress(ValueError):
        parts = urlsplit(text)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return text
    raise ValueError(f"{text!r} is not an address that starts with http:// or https://")


def _endpoint(text: str) -> str:
    try:
        return OPENAI if text.strip().lower() == OPENAI else _url(text)
    except ValueError as error:
        raise ValueError(f"{error}, nor {OPENAI}") from None


def resume_folder() -> str:
    return setting("RESUME_DIRECTORY") or "resumes"


def _account() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""


def jd(help: str = "a job description, or a folder of them") -> Decorator:
    return click.option("--jd", default="job_descriptions", metavar="PATH", help=help)


resumes = click.option(
    "--resumes", default=resume_folder, metavar="DIR", show_default="resumes", help="a folder or ZIP"
)
out = click.option("--out", default="logs", metavar="DIR", help="the folder to write in")
reviewer = click.option(
    "--reviewer", default=_account, metavar="NAME", show_default="your account's name", help="who decides"
)
as_json = click.option("--json", "as_json", is_flag=True, help="print each result as one line of JSON")
formats = click.option(
    "--formats", type=_formats, default="md,json,html", metavar="LIST", help=f"any of {','.join(FORMATS)}"
)
eval_samples = click.option(
    "--eval-samples",
    type=count,
    default=10,
    metavar="N",
    help="how many samples ragas scores for each job or way of chunking; each takes about eight calls to the LLM",
)
server = click.option(
    "--server",
    type=_server,
    default=Settings.server,
    metavar="auto|stdio|HOST:PORT|URL",
    help="the file server; auto takes yours on TCP if it serves these folders, and else starts one on stdio",
)
as_of = click.option("--as-of", type=_day, default=str(date.today()), metavar="DATE", help='what "present" means')
vocabulary = click.option("--vocabulary", type=home_path, metavar="FILE", help="your own aliases for skills")

RANKING = (
    click.option("--top", type=count, default=Settings.top, metavar="N", help="the shortlist's size"),
    click.option(
        "--depth",
        type=lambda text: None if text.lower() == "all" else count(text),
        default=str(Settings.depth),
        metavar="N|all",
        help="how many candidates get the full assessment",
    ),
    click.option(
        "--llm-depth",
        type=lambda text: "all" if text.lower() == "all" else count(text),
        metavar="N|all",
        help="how many of the built-in ranking the chat model judges (default: --top)",
    ),
    click.option(
        "--stages",
        type=click.Choice(["local", "servers"]),
        default=Settings.stages,
        help="run the stages in this process, or on one MCP server each",
    ),
)
_TIMEOUT_AND_CONTEXT = (
    click.option(
        "--llm-timeout", type=_seconds, default=Settings.llm_timeout, metavar="SECONDS", help="the deadline of one call"
    ),
    click.option(
        "--llm-context", type=_context, metavar="TOKENS", help="the model's context (default: what its endpoint says)"
    ),
)
_CONCURRENCY = click.option(
    "--llm-concurrency", type=count, metavar="N", help="calls at once (default: 1, or 4 for a hosted model)"
)


def llm(help: str, default: str = Settings.llm) -> tuple[Decorator, ...]:
    """The flags of a chat model. OLLAMA_LLM_MODEL stands in for auto."""
    model = click.option(
        "--llm",
        default=lambda: (default == "auto" and setting("OLLAMA_LLM_MODEL")) or default,
        metavar="auto|off|MODEL",
        show_default=default,
        help=f"{help}; auto takes a local one if there is any",
    )
    return model, _CONCURRENCY, *_TIMEOUT_AND_CONTEXT


LLM = llm("the chat model that gives a second opinion")
llm_url = click.option(
    "--llm-url",
    type=_endpoint,
    metavar="URL|openai",
    help=f"an OpenAI-compatible endpoint, or OpenAI's own (default: {OLLAMA_URL})",
)
MODELS = (
    llm_url,
    click.option(
        "--embeddings",
        default=Settings.embeddings,
        metavar="local|off|MODEL",
        help="a small model that is downloaded once, none, or a model of the endpoint",
    ),
    vocabulary,
    as_of,
    click.option("--trace", is_flag=True, help="allow LangSmith tracing, which sends resume text away"),
)
_DATA = (
    click.option(
        "--data-dir",
        type=home_path,
        default=Settings.data_dir,
        metavar="DIR",
        help="what rolefit stores",
    ),
    click.option("--chroma-url", type=_url, metavar="URL", help="keep the search vectors in this Chroma server"),
)


def settings(*options: Decorator) -> Decorator:
    """Add these flags and the data folder's to a command, and pass them to it as `settings`.

    A command without --llm uses no LLM, and one without --server starts a file server of its own.
    """
    return gather("settings", Settings, *options, *_DATA, llm="off", server="stdio")


def refuse_together(flags: dict[str, object]) -> None:
    """Raise a usage error if all of these flags are set."""
    if all(flags.values()):
        raise click.UsageError(" is not allowed with ".join(flags) + ".")


@contextlib.asynccontextmanager
async def workspace(
    settings: Settings, *readable: str, writable: Sequence[str] = (), terminal: "Terminal | None" = None
) -> AsyncIterator["Workspace"]:
    """Open a workspace on the paths that the user typed, and show its notices and progress on the terminal."""
    from rolefit.cli.console import Terminal
    from rolefit.service.workspaces import open_workspace

    with terminal or Terminal() as observer:
        async with open_workspace(settings, observer, readable=readable, writable=writable) as opened:
            yield opened
