"""Cut a stream of bytes into lines, in bounded memory."""

from typing import NamedTuple

HEAD_BYTES = 256


class OversizeLine(NamedTuple):
    """The start of a message that was too long to keep."""

    head: bytes


class LineFramer:
    """Skips blank lines. A line past the limit is reported as soon as it passes it, and its rest is dropped."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._partial = bytearray()
        self._dropping = False

    def receive_data(self, data: bytes) -> list[bytes | OversizeLine]:
        """Return the lines that these bytes complete. Empty bytes mean the end of input, which ends a last line too."""
        *ends, rest = (data or b"\n").split(b"\n")
        lines: list[bytes | OversizeLine] = []
        for line in ends:
            if self._partial or self._dropping or len(line) > self._limit:
                self._keep(line, lines)
                line = bytes(self._partial)
                self._partial.clear()
                self._dropping = False
            if line and not line.isspace():
                lines.append(line)
        if rest:
            self._keep(rest, lines)
        return lines

    def _keep(self, piece: bytes, lines: list[bytes | OversizeLine]) -> None:
        if self._dropping:
            return
        self._partial += piece
        if len(self._partial) > self._limit:
            lines.append(OversizeLine(bytes(self._partial[: min(HEAD_BYTES, self._limit)])))
            self._partial.clear()
            self._dropping = True
