"""Leave out what is made of characters but is not text: inline pictures, and other long unbroken runs.

A reader leaves out the pictures, as a viewer would. The other runs can be seen, so they stay in a file's text, and are
left out only when that is parsed as a resume or an advert.
"""

import itertools
import re

from rolefit.documents.model import Document

LONGEST_RUN = 500
"""Characters with no space, comma, semicolon, bar or bullet among them. A long link has 300."""

_SHORTEST_ROW = 60  # of base64
_BASE64 = "[A-Za-z0-9+/]"
_ROW = rf"{_BASE64}{{{_SHORTEST_ROW},}}+"
_LAST_ROW = rf"(?:\n[ \t]*+(?:{_BASE64}{{24,}}+=*+|{_BASE64}*+=++)(?!\w))?"
_DATA = r"data:[\w.+-]++/[\w.+-]++[;,]"
_DEFINITION = rf"\[([^\[\]\n]++)\]:[ \t]*+<?{_DATA}.*+"
_PICTURE = (
    rf"!\[[^\[\]\n]*+\]\(\s*+<?{_DATA}(?:[^()]|\([^()]*+\))*+\)|{_DEFINITION}|<img\s(?>[^<>]*?{_DATA})[^<>]*+>"
    rf"|data:[\w.+-]++/[\w.+=;-]{{1,200}}base64,[\w+/=%]++(?:\n[ \t]*+{_ROW})*+{_LAST_ROW}"
)
_REFERENCE = r"!\[[^\[\]\n]*+\]\[([^\[\]\n]++)\]"

# The ranges are Thai to Khmer, then Chinese, Japanese and Korean. Their sentences have no spaces.
_UNBROKEN = r"[^\s,;|·•‣∙▪●◦،؛\u0e00-\u19ff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"
_RUN = (
    rf"(?<!{_UNBROKEN})(?:{_UNBROKEN}{{{LONGEST_RUN + 1},}}+"
    rf"|(?:{_ROW}\n[ \t]*+){{3,}}{_ROW}=*+{_LAST_ROW})"  # base64 in rows, as in an e-mail
)
_GAP = rf"\s(?<!\s\s)\s{{{LONGEST_RUN},}}+"
_SPACE_OR_X = bytes(ord(" " if chr(code).isspace() else "x") for code in range(256))
_LEFT_OUT = f"Left out what is not text: encoded data, or over {LONGEST_RUN} characters in a row with no space."


def may_have_pictures(text: str) -> bool:
    return ":" in text and "data:" in text  # one character is found thirty times as fast


def without_pictures(text: str) -> str:
    """Remove each picture that is written into Markdown or plain text as a `data:` address."""
    if not may_have_pictures(text):
        return text
    labels = {label.casefold() for label in re.findall(_DEFINITION, text)}
    uses = [found for found in re.finditer(_REFERENCE, text) if found[1].casefold() in labels]
    text = _without(text, uses)
    return _without(text, list(re.finditer(_PICTURE, text)))


def without_long_runs(document: Document) -> Document:
    """Remove pictures and long runs, with a warning if there was a run, and close up long stretches of white space."""
    if not _may_have_runs(document.text):
        return document
    edges = [0, *(edge for page in document.pages for edge in (page.start, page.end)), len(document.text)]
    pieces, has_runs = [], False
    for start, end in itertools.pairwise(edges):
        piece = without_pictures(document.text[start:end])
        has_runs |= bool(runs := list(re.finditer(_RUN, piece)))
        pieces.append(re.sub(_GAP, _closed_up, _without(piece, runs)))
    moved = list(itertools.accumulate(map(len, pieces)))
    return document._replace(
        text="".join(pieces),
        pages=tuple(page._replace(start=moved[2 * n], end=moved[2 * n + 1]) for n, page in enumerate(document.pages)),
        warnings=(*document.warnings, *[_LEFT_OUT] * has_runs),
    )


def _may_have_runs(text: str) -> bool:
    """False for nearly every resume, at a small part of the cost of the search."""
    has_row = b"x" * _SHORTEST_ROW in text.encode("ascii", "replace").translate(_SPACE_OR_X)
    half = LONGEST_RUN // 2  # a gap covers at least one whole block of this size
    has_gap = any(text[start : start + half].isspace() for start in range(0, len(text) - half + 1, half))
    return has_row or has_gap or may_have_pictures(text)


def _closed_up(gap: re.Match[str]) -> str:
    return "\n" * min(gap[0].count("\n"), 2) or "\t"


def _without(text: str, found: list[re.Match[str]]) -> str:
    """Cut out the matches, each with its line if it is alone there, since an empty line would part the others."""
    if not found:
        return text
    edges = [0, *(edge for each in found for edge in each.span()), len(text)]
    marked = "\0".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return re.sub(r"(?m)^[ \t]*+\0[\0 \t]*+(?:\n|\Z)|(?<!\S)\0 |\0", "", marked)  # no reader's text has a NUL
