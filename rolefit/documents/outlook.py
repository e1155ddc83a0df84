"""Turn an Outlook message (.msg) into an ordinary e-mail, which `mail` then unpacks.

A .msg file is an OLE file with a stream for each property, named for its id and type, and a folder for each attachment.
Microsoft's [MS-OXMSG] and [MS-OXPROPS] describe them.
"""

import email.policy
import email.utils
import io
from email.message import EmailMessage
from email.parser import HeaderParser

import olefile

from rolefit.decoding import NotTextError, decode
from rolefit.documents import limits
from rolefit.documents.model import DocumentError

_SUBJECT, _HEADERS, _BODY, _HTML = "0037", "007D", "1000", "1013"
_SENDER_NAME, _SENDER_ADDRESSES = "0C1A", ("5D01", "0C1F")
_DATA, _FILE_NAMES, _MEDIA_TYPE, _CONTENT_ID = "3701", ("3707", "3704", "3001"), "370E", "3712"
_UNICODE, _LEGACY, _BINARY, _MESSAGE = "001F", "001E", "0102", "000D"
_ATTACHMENT = "__attach_version1.0_#"
_DAMAGED = "The file is not an Outlook message, or is damaged. Save it again from Outlook."


def to_email(data: bytes) -> bytes:
    try:
        with olefile.OleFileIO(io.BytesIO(data), raise_defects=olefile.DEFECT_INCORRECT) as file:
            if not file.exists("__properties_version1.0"):
                raise DocumentError(_DAMAGED)
            return _message(_Folder(file, ""), limits.CONTAINER_DEPTH).as_bytes()
    except (OSError, ValueError, IndexError, OverflowError, RecursionError, NotTextError):
        raise DocumentError(_DAMAGED) from None


class _Folder:
    """The properties of a message or of an attachment."""

    def __init__(self, file: olefile.OleFileIO, prefix: str) -> None:
        self._file, self._prefix = file, prefix

    def stream(self, id: str, type: str = _BINARY) -> bytes:
        name = f"{self._prefix}__substg1.0_{id}{type}"
        return bytes(self._file.openstream(name).read()) if self._file.exists(name) else b""

    def text(self, id: str) -> str:
        if legacy := self.stream(id, _LEGACY).rstrip(b"\0"):
            return decode(legacy)
        return self.stream(id, _UNICODE).decode("utf-16-le", "replace").rstrip("\0")

    def line(self, *ids: str) -> str:
        """Return the first of these properties that is set, on one line."""
        return " ".join(next(filter(None, map(self.text, ids)), "").split())

    def attachments(self) -> list["_Folder"]:
        depth = self._prefix.count("/")
        folders = self._file.listdir(streams=False, storages=True)
        own = ["/".join(path) for path in folders if len(path) == depth + 1 and path[-1].startswith(_ATTACHMENT)]
        return [_Folder(self._file, f"{path}/") for path in own if path.startswith(self._prefix)]

    def forwarded(self) -> "_Folder | None":
        """Return the message that this attachment is, if it is one."""
        prefix = f"{self._prefix}__substg1.0_{_DATA}{_MESSAGE}/"
        return _Folder(self._file, prefix) if self._file.exists(f"{prefix}__properties_version1.0") else None


def _message(folder: _Folder, depth: int) -> EmailMessage:
    message, received = EmailMessage(email.policy.SMTPUTF8), HeaderParser().parsestr(folder.text(_HEADERS))
    message["Subject"], address = folder.line(_SUBJECT), folder.line(*_SENDER_ADDRESSES)
    # Within one company, Exchange gives a directory's path in place of an address.
    sender = email.utils.formataddr(
        (folder.line(_SENDER_NAME), address if "@" in address and address.isascii() else "")
    )
    message["From"] = " ".join(str(received.get("From", sender)).split())
    if "Reply-To" in received:
        message["Reply-To"] = " ".join(str(received["Reply-To"]).split())
    page = decode(encoded) if (encoded := folder.stream(_HTML).rstrip(b"\0")) else folder.text(_HTML)
    message.set_content(page or folder.text(_BODY), "html" if page else "plain")
    for attachment in folder.attachments():
        name = attachment.line(*_FILE_NAMES) or "attachment"
        if depth and (forwarded := attachment.forwarded()):
            data, name, media_type = _message(forwarded, depth - 1).as_bytes(), f"{name}.eml", ""
        else:  # one that is only a link has no data, and is listed as an empty file
            data, media_type = attachment.stream(_DATA), attachment.line(_MEDIA_TYPE).lower()
            if media_type == "multipart/signed":  # the whole signed message, with its own attachments
                name = "signed.eml"
        kind, _, subtype = media_type.partition("/")
        if kind not in ("application", "image") or not subtype:
            kind, subtype = "application", "octet-stream"
        content_id = attachment.line(_CONTENT_ID) if kind == "image" else ""
        disposition = "inline" if content_id else "attachment"
        message.add_attachment(data, kind, subtype, disposition=disposition, filename=name, cid=content_id or None)
    return message
