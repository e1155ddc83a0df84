"""List the attachments of an e-mail, and the messages of a mailbox."""

import codecs
import email
import email.header
import email.utils
import functools
import hashlib
import html
import io
import mimetypes
import re
import threading
from collections.abc import Iterator
from email.errors import MessageError
from email.message import Message
from email.parser import BytesHeaderParser
from typing import cast

from rolefit.decoding import NotTextError, decode
from rolefit.documents.model import DocumentError, PackedFile

# Signatures, business cards, invitations and delivery notes: attached by mail programs, not by applicants.
_TRIMMINGS = re.compile(
    r"application/(x-)?(pkcs7-signature|pgp-(signature|keys)|applefile|ics)|text/(x-)?(vcard|calendar)"
)
_SEPARATOR = re.compile(rb"From \S.*\d:\d\d|From \S*\s*$")
_HEADER = re.compile(rb"[!-9;-~]+:")
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_HEADER_BYTES = 64 * 1024
_SMALLEST_PAGE_PIXELS = 500


def unpack(data: bytes) -> list[PackedFile]:
    """Return the attachments. If there are none, or only pictures, add the body, which may be the application."""
    message = _parse(data)
    try:
        parts = list(_leaves(message))
        attached = [part for part in parts if not _is_body(part) and not _is_trimming(part)]
        files = [_attachment(part) for part in attached]
        if all(map(_is_picture, attached)):
            bodies = [part for part in parts if _is_body(part) and _payload(part).strip()]
            if bodies or not files:
                files.append(_body(message, bodies))
    except (RecursionError, MessageError, LookupError, ValueError, NotTextError):
        raise DocumentError("The e-mail is damaged. Save it again from the mail program.") from None
    return files


def web_page(data: bytes) -> str:
    """Return the page in a single-file web archive (MHTML), which some job boards export as a .doc."""
    return next((_text(part) for part in _parse(data).walk() if part.get_content_type() == "text/html"), "")


def split_mailbox(source: io.BufferedIOBase) -> list[PackedFile]:
    """Return the messages. Each is named from its own headers, so that deleting one renames no other."""
    lock = threading.Lock()

    def read(start: int, end: int) -> bytes:
        with lock:
            source.seek(start)
            return source.read(end - start)

    def label(start: int, end: int) -> str:
        return _label(read(start, min(end, start + _HEADER_BYTES)))

    def load(start: int, end: int) -> bytes:
        return re.sub(rb"(?m)^>(>*From )", rb"\1", read(start, end))

    return [
        PackedFile(label(start, end), end - start, functools.partial(load, start, end), is_message=True)
        for start, end in list(_message_ranges(source))
    ]


def _message_ranges(source: io.BufferedIOBase) -> Iterator[tuple[int, int]]:
    """Yield each message's byte range. A "From " line starts one only if headers follow, as bodies have them too."""
    start = position = 0
    previous, content = b"", False
    while line := source.readline(_HEADER_BYTES):
        if previous.startswith(b"From ") and _SEPARATOR.match(previous[:200]) and _HEADER.match(line):
            if content:
                yield start, position - len(previous)
            start, content = position, False
        elif not content:
            content = bool(previous.strip())
        previous, position = line, position + len(line)
    if content or previous.strip():
        yield start, position


def _label(head: bytes) -> str:
    headers = BytesHeaderParser().parsebytes(head)
    name, address = _sender(headers)
    identity = "\n".join(_decoded(_raw_header(headers, field)) for field in ("message-id", "date", "from", "subject"))
    sender = " ".join(re.findall(r"[\w'-]+", name or address.partition("@")[0]))[:60] or "message"
    return f"{sender} {hashlib.sha256(identity.encode(errors='replace')).hexdigest()[:8]}"


def _parse(data: bytes) -> Message:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # saved again by a text editor
        data = _as_utf8(data)
    try:
        # The older policy, since the newer one raises on some malformed headers and takes five times as long.
        message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip())
    except RecursionError:
        message = Message()
    if not any(field in message for field in ("from", "to", "subject", "date", "content-type", "received")):
        raise DocumentError("The file is not an e-mail, or is damaged. Save it again from the mail program.")
    return message


def _leaves(part: Message) -> Iterator[Message]:
    if part.is_multipart() and part.get_content_maintype() == "multipart":
        for child in cast(list[Message], part.get_payload()):
            yield from _leaves(child)
    else:
        yield part


def _is_body(part: Message) -> bool:
    named = part.get_content_disposition() == "attachment" or part.get_filename()
    return not named and part.get_content_type() in ("text/plain", "text/html")


def _is_trimming(part: Message) -> bool:
    name = _file_name(part)
    if _TRIMMINGS.fullmatch(part.get_content_type()) or re.fullmatch(r"(?i).*\.(vcf|ics|p7s)", name):
        return True
    if re.fullmatch(r"ATT\d+\.(txt|htm)", name):  # what Exchange makes of the body's text after an attachment
        return len(_payload(part)) < 1024
    return _is_picture(part) and _is_logo(part)


def _is_picture(part: Message) -> bool:
    return (mimetypes.guess_type(_file_name(part))[0] or part.get_content_type()).startswith("image/")


def _is_logo(part: Message) -> bool:
    """True if the picture has a logo's size. Being inline is no sign: phones send a photographed resume that way."""
    from PIL import Image

    data = _payload(part)
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")) as image:
            width, height = image.size
    except (OSError, ValueError, Image.DecompressionBombError):
        return len(data) < 20_000
    in_signature = "content-id" in part and part.get_content_disposition() != "attachment" and width > 1.6 * height
    return min(width, height) < _SMALLEST_PAGE_PIXELS or (in_signature and len(data) < 300_000)


def _attachment(part: Message) -> PackedFile:
    name, data = _file_name(part), _payload(part)
    extension = ".eml" if part.is_multipart() else mimetypes.guess_extension(part.get_content_type()) or ""
    if not re.search(r"\.\w{2,8}$", name) or (part.is_multipart() and not name.lower().endswith(".eml")):
        name = (name or "attachment") + (".pdf" if data.startswith(b"%PDF-") else extension)
    if part.get_content_type() == "text/plain" and part.get_content_charset() and name.lower().endswith(".txt"):
        data = _as_utf8(data, part.get_content_charset(""))  # the declared charset does not travel with the bytes
    error = None
    if part.get_content_type().endswith(("pkcs7-mime", "pgp-encrypted")):
        error = DocumentError("The e-mail is encrypted or sealed. Save its attachments from the mail program.")
    return PackedFile(name, len(data), lambda: data, error)


def _as_utf8(data: bytes, *declared: str) -> bytes:
    """Return text re-encoded as UTF-8, and binary data unchanged."""
    try:
        return decode(data, *declared).encode(errors="replace")
    except NotTextError:
        return data


def _body(message: Message, bodies: list[Message]) -> PackedFile:
    """Make a file of the body. HTML is preferred, because the plain alternative would show text that the HTML hides."""
    pages = [part for part in bodies if part.get_content_type() == "text/html"]
    text = "\n".join(map(_text, pages or bodies))
    name, address = _sender(message)
    before, after = "".join(f"{line}\n" for line in (name, address) if line) + "\n", ""
    if (mentioned := _ADDRESS.findall(text.lower())) and address.lower() not in mentioned:
        # A job board or a colleague may have sent it on: the body's own contact details come first.
        before, after = "", f"\nFrom: {name} <{address}>\n"
    if pages:
        before, after = (html.escape(each.strip()).replace("\n", "<br>") for each in (before, after))
        text = re.sub(r"(?i)</(body|html)\s*>", "", text)
        before, after = f"<!DOCTYPE html><html><body><div>{before}</div>", f"<div>{after}</div>"
    data = (before + text + after).encode(errors="replace")
    error = None if bodies else DocumentError("The e-mail has no text and no attachment. Ask for the resume.")
    return PackedFile("message.html" if pages else "message.txt", len(data), lambda: data, error)


def _text(part: Message) -> str:
    text = decode(_payload(part), part.get_content_charset(""))
    if str(part.get_param("format")).lower() == "flowed":
        text = re.sub(r"(?<!^--) \r?\n", "" if str(part.get_param("delsp")).lower() == "yes" else " ", text, flags=re.M)
    return text


def _payload(part: Message) -> bytes:
    if part.is_multipart():
        inner = cast(Message, part.get_payload(0))
        if not inner.keys() and "content-transfer-encoding" in part:  # a forwarded message, encoded against the rules
            inner["Content-Transfer-Encoding"] = part["content-transfer-encoding"]
            return _payload(inner)
        return inner.as_bytes()
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _sender(message: Message) -> tuple[str, str]:
    """Return the sender's name and address. Reply-To comes first, since job boards put the applicant there."""
    (name, address), (reply_name, reply_address) = (
        email.utils.parseaddr(_raw_header(message, field)) for field in ("from", "reply-to")
    )
    if reply_address and reply_address != address:
        name, address = reply_name or name, reply_address
    return _decoded(name), address


def _file_name(part: Message) -> str:
    readable = Message()
    for field in ("content-disposition", "content-type"):
        readable[field] = _raw_header(part, field)
    return re.split(r"[/\\]", _decoded(readable.get_filename("")))[-1].lstrip(".~ ")


def _raw_header(message: Message, field: str) -> str:
    """Return a header on one line. It should be ASCII, but many programs write their own encoding into it."""
    value = next((str(value) for name, value in message.raw_items() if name.lower() == field), "")
    if not value.isascii():  # the parser has kept the other bytes as surrogates
        value = _as_utf8(value.encode(errors="surrogateescape")).decode(errors="replace")
    return " ".join(value.split())


def _decoded(value: str) -> str:
    try:
        return str(email.header.make_header(email.header.decode_header(value))) if "=?" in value else value
    except (MessageError, LookupError, ValueError):
        return value
