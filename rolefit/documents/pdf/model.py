"""Words and lines with their positions, in points from the top left corner of the page once it is turned upright."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class PageWord:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: str = ""
    order: int = 0
    """When it was drawn: the index of its first character on the page."""
    last: int = 0
    """The index of its last character."""
    attached: bool = False
    """No space character stands between it and the word before."""
    tracking: float = 0.0
    """The gap between its letters, in ems."""
    box: tuple[float, float] | None = None
    """The top and bottom of a word that is not upright."""

    @property
    def top(self) -> float:
        return self.box[0] if self.box else self.baseline - 0.72 * self.size

    @property
    def bottom(self) -> float:
        return self.box[1] if self.box else self.baseline + 0.1 * self.size


LineStyle = tuple[str, float, bool]
"""A font, a size, and whether the text is in capitals."""


@dataclass(slots=True, eq=False)
class PageLine:
    """Words on one baseline. Before layout, a line ends at any wide gap."""

    words: list[PageWord]
    text: str
    left: float
    right: float
    baseline: float
    size: float
    style: LineStyle
    """The style of most of its characters."""
    bullet: str = ""
    """The mark before it, which is no part of its text or its place."""
    margin: float = 0.0
    """Where its column ends on the right."""
    before: list["PageLine"] = field(default_factory=list)
    """What stands beside it in a gutter on the left, such as dates."""
    after: list["PageLine"] = field(default_factory=list)

    @property
    def top(self) -> float:
        return self.baseline - 0.72 * self.size

    @property
    def order(self) -> int:
        return self.words[0].order
