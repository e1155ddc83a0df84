"""What one reviewer's window remembers between runs of its page."""

import dataclasses
from collections import Counter
from typing import Literal, NamedTuple

from rolefit.model import Correction, Decision, Requirement
from rolefit.service.similar import Suggestion

Tone = Literal["info", "success", "warning", "error"]


class Offered(NamedTuple):
    """A correction, and the other applicants for whom it may hold too."""

    job_id: str
    job_text_hash: str
    document_id: str
    requirement: Requirement
    correction: Correction
    offers: list[Suggestion]


@dataclasses.dataclass
class WindowState:
    """Streamlit may end a run at any use of its own state. Using this object never does, so no change is half made."""

    heard: int
    """The number in the log of decisions up to which the reviewer has seen the others' entries."""
    chosen: dict[str, str] = dataclasses.field(default_factory=dict)
    """What clicks have chosen, by name: the open person, the table's order, and so on."""
    orders: dict[str, list[str]] = dataclasses.field(default_factory=dict)
    """The documents that are being walked through, by the name of the choice that holds the open one."""
    turns: Counter[str] = dataclasses.field(default_factory=Counter)
    """How often each box has been used. The count is in its key, so that it is emptied each time."""
    own: set[int] = dataclasses.field(default_factory=set)
    """The numbers in the log of what was recorded in this window."""
    last_word: dict[tuple[str, str], tuple[int, Decision]] = dataclasses.field(default_factory=dict)
    """The latest of them, by job and document."""
    said: tuple[Tone, str] | None = None
    offered: Offered | None = None

    def say(self, tone: Tone, text: str) -> None:
        self.said = tone, text
