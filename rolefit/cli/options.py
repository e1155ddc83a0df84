"""The flags that several commands share, and the settings that they make."""

import argparse
import dataclasses
import os
import re
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

from rolefit.environment import setting
from rolefit.settings import OLLAMA_URL, Settings

_DEFAULT = Settings()


def resume_folder() -> str:
    return setting("RESUME_DIRECTORY") or "resumes"


def add_source_arguments(parser: argparse.ArgumentParser, *, or_stdin: bool = False) -> None:
    sources = "a job description, or a folder of them" + "; - reads standard input" * or_stdin
    parser.add_argument("--jd", default="job_descriptions", metavar="PATH", help=f"{sources} (default: %(default)s/)")
    parser.add_argument(
        "--resumes", default=resume_folder(), metavar="DIR", help="a folder or a ZIP (default: %(default)s/)"
    )


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir",
        type=home_path,
        default=_DEFAULT.data_dir,
        metavar="DIR",
        help="the database, the index and the event logs (default: .rolefit/)",
    )
    parser.add_argument("--chroma-url", type=url, metavar="URL", help="keep the search vectors in this Chroma server")


def add_server_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--server",
        type=server,
        default=_DEFAULT.server,
        metavar="auto|stdio|HOST:PORT",
        help="the file server (default: auto, yours on TCP if it serves these folders, else a new one on stdio)",
    )


def add_model_arguments(parser: argparse.ArgumentParser, *, llm: bool = True) -> None:
    """The model, date and data flags."""
    group = parser.add_argument_group("models")
    if llm:
        group.add_argument(
            "--llm",
            default=setting("OLLAMA_LLM_MODEL") or _DEFAULT.llm,
            metavar="auto|off|MODEL",
            help="the chat model that judges the shortlist (default: auto, a local one if there is any)",
        )
        group.add_argument(
            "--llm-timeout",
            type=seconds,
            default=_DEFAULT.llm_timeout,
            metavar="SECONDS",
            help="how long to wait for one verdict (default: %(default)s)",
        )
    group.add_argument(
        "--llm-url", type=url, metavar="URL", help=f"an OpenAI-compatible endpoint (default: {OLLAMA_URL})"
    )
    group.add_argument(
        "--embeddings",
        default=_DEFAULT.embeddings,
        metavar="local|off|MODEL",
        help="a small model that is downloaded once (local, the default), none, or a model of the endpoint",
    )
    group.add_argument("--vocabulary", type=home_path, metavar="FILE", help="your own aliases for skills")
    group.add_argument(
        "--as-of", type=day, default=_DEFAULT.as_of, metavar="DATE", help='what "present" means (default: today)'
    )
    group.add_argument("--trace", action="store_true", help="allow LangSmith tracing, which sends resume text away")
    add_data_arguments(parser)


def add_ranking_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--top", type=count, default=_DEFAULT.top, metavar="N", help="the shortlist's size (default: 10)"
    )
    parser.add_argument(
        "--depth",
        type=depth,
        default=_DEFAULT.depth,
        metavar="N|all",
        help="how many candidates get the full assessment (default: %(default)s)",
    )
    parser.add_argument(
        "--stages",
        choices=["local", "servers"],
        default=_DEFAULT.stages,
        help="run the stages in this process (the default), or on one MCP server each",
    )


def settings_from(args: argparse.Namespace, **changes: object) -> Settings:
    """A command without an --llm flag uses none."""
    given = {"llm": "off", **vars(args), **changes}
    return Settings(**{field.name: given[field.name] for field in dataclasses.fields(Settings) if field.name in given})


def home_path(text: str) -> Path:
    """A value from .env or from a host's configuration has passed through no shell."""
    return Path(os.path.expanduser(text))


def count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def depth(text: str) -> int | None:
    return None if text.lower() == "all" else count(text)


def seconds(text: str) -> float:
    if not re.fullmatch(r"\d*\.?\d+", text) or not float(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
    return float(text)


def day(text: str) -> date:
    try:
        return date.fromisoformat(f"{text}-01" if re.fullmatch(r"\d{4}-\d\d", text) else text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date; write it as 2026-12 or 2026-12-01") from None


def server(text: str) -> str:
    found = re.fullmatch(r"auto|stdio|[^\s/]+:(\d{1,5})", text)
    if not found or not 0 < int(found[1] or 1) < 65536:
        raise argparse.ArgumentTypeError(f"{text!r} is not auto, stdio or an address such as 127.0.0.1:8765")
    return text


def url(text: str) -> str:
    try:
        parts = urlsplit(text)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise argparse.ArgumentTypeError(f"{text!r} is not an address that starts with http:// or https://")
    return text
