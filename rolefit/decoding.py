"""Turn bytes into text. Every file whose encoding is not certain is decoded here, by chardet."""

import contextlib

from rolefit.errors import RolefitError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# These two are written in ordinary ASCII, so allowing them would let chardet misread plain text.
_EXCLUDED = ("utf-7", "hz")
# Programs that declare one of these standards write Windows' extension of it.
_EXTENDED_BY = {"iso8859-1": "cp1252", "shift_jis_2004": "cp932", "euc_kr": "cp949"}


class NotTextError(RolefitError):
    """The bytes are binary data, and not text in any encoding."""


def decode(data: bytes, *declared: str) -> str:
    """Return the text of the bytes, without a byte order mark. Raises NotTextError.

    `declared` names the code pages that the source says it uses, and narrows the choice to those and Unicode.
    A name that is unknown, or that is Unicode's, narrows nothing: mail programs put such labels on anything.
    """
    # Imported here because it takes 30 ms, which a server that reads no such file should not pay.
    import chardet
    from chardet.registry import lookup_encoding

    names = filter(None, map(lookup_encoding, declared))
    pages = [_EXTENDED_BY.get(name, name) for name in names if name not in (*_UNICODE, *_EXCLUDED)]
    encoding = chardet.detect(
        data,
        max_bytes=len(data) or 1,  # by default it would judge a long file by its start
        prefer_superset=True,
        include_encodings=[*_UNICODE, *pages] if pages else None,
        exclude_encodings=_EXCLUDED,
        no_match_encoding=pages[0] if pages else "cp1252",
    )["encoding"]
    if encoding is None:
        raise NotTextError("The file is damaged, or is not text.")
    return data.decode(encoding, "replace")


def decode_text(data: bytes, name: str) -> str:
    """Return the text of a file that the user edited. Raises RolefitError if it was not saved as plain text."""
    with contextlib.suppress(NotTextError):
        if not data.startswith(b"{\\rtf"):  # TextEdit's default format, which is made of ordinary characters
            return decode(data)
    raise RolefitError(f"{name} is not a text file. Save it as CSV or plain text, and give that file.")
