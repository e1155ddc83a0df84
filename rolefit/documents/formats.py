"""Tell a file's format from its first bytes."""

import re

_SIGNATURE = re.compile(
    rb"(?P<package>PK\x03\x04|PK\x05\x06)|(?P<doc>\xd0\xcf\x11\xe0)"
    rb"|(?P<image>\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0)"
    rb"|(?P<other>Rar!\x1a|7z\xbc\xaf|\x1f\x8b|....ftyp(?:hei|mif|avif)|\xffWPC|%!PS)"
    rb"|(?:\xef\xbb\xbf)?\s{0,64}(?:(?P<rtf>\{\\rtf)|(?P<pdf>%PDF-\d))",
    re.DOTALL,
)


def format_of(data: bytes) -> str | None:
    """Return the name of the matching signature: "other" is a format with no reader. None means it may be text."""
    if found := _SIGNATURE.match(data):
        return found.lastgroup
    # Web servers and mail gateways put a few lines before a PDF's header, and viewers put up with it.
    return "pdf" if data.find(b"%PDF-", 0, 1024) >= 0 and b"endobj" in data else None
