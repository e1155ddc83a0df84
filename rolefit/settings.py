"""The settings of a run. The flags of the same names are described in docs/commands.md."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal

OLLAMA_URL = "http://127.0.0.1:11434/v1"
OPENAI, OPENAI_URL = "openai", "https://api.openai.com/v1"
FORMATS = ("md", "json", "html", "csv", "xlsx")
LEAST_CONTEXT = 2048
"""The fewest tokens that hold the judge's instructions, part of a resume and one verdict."""


@dataclass(frozen=True)
class Settings:
    data_dir: Path = Path(".rolefit")
    server: str = "auto"
    llm: str = "auto"
    llm_url: str | None = None
    """None unless the user named an endpoint. Only a named one is sent OPENAI_API_KEY."""
    llm_timeout: float = 180
    llm_depth: int | Literal["all"] | None = None
    """How many of the built-in ranking the model judges. None is the shortlist."""
    llm_concurrency: int | None = None
    llm_context: int | None = None
    """Like `llm_concurrency`, it follows the endpoint unless it is given."""
    embeddings: str = "local"
    vocabulary: Path | None = None
    as_of: date = field(default_factory=date.today)
    top: int = 10
    depth: int | None = 500
    """None assesses everyone in full."""
    stages: str = "local"
    trace: bool = False
    chroma_url: str | None = None
