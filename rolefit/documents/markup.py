"""Read plain text and Markdown, and text files that turn out to be HTML or a word processor's XML."""

import re

from rolefit.decoding import NotTextError, decode
from rolefit.documents import docx, html, mail, odt, trees
from rolefit.documents.model import Document, DocumentError
from rolefit.documents.non_text import without_pictures
from rolefit.documents.text import has_words, tidy

_WEB_ARCHIVE = re.compile(r"(?i)\s*(MIME-Version:|From: <Saved by)")
_OFFICE_XML = re.compile(r"<(?:\w+:wordDocument|pkg:package|office:document)\s")
_PAGE = re.compile(r"(?i)<(?:!doctype\s+html|html|head|body|meta)[\s>]")
_TAGS = "a|b|br|center|details|div|em|font|h[1-6]|i|img|li|ol|p|small|span|strong|sub|summary|sup|table|td|th|tr|u|ul"
_TAG = re.compile(rf"(?i)(?<![\\`])</?(?:{_TAGS})(?:\s[^<>]*)?/?>")
_UNSEEN_IN_MARKDOWN = re.compile(
    r"(?is)(?<![\\`])(?:<!--(?P<comment>(?:(?!<!--).)*?)-->"
    r"|<(?P<tag>div|font|p|span)\s[^<>]*\b(?:style|hidden|color)\b[^<>]*>(?:(?!<(?P=tag)\b).)*?</(?P=tag)>)"
)


def read(data: bytes, markdown: bool = False) -> Document:
    try:
        source = decode(data)  # chardet follows the charset that HTML or XML declares
        start = source[:8192].lstrip()
        if _WEB_ARCHIVE.match(start) and (page := mail.web_page(data)):
            return html.read(page)
    except NotTextError:
        raise DocumentError("The file is damaged, or is not a document. Ask for it again, as a PDF or DOCX.") from None
    if re.match("<[a-zA-Z!?]", start):
        if _OFFICE_XML.search(start) and not _PAGE.search(start):
            return _office_xml(source)
        if _PAGE.search(start) or (not markdown and _TAG.search(source)):
            return html.read(source)
    text = without_pictures(tidy(source))
    return _markdown(text) if markdown else Document("text", text)


def _office_xml(source: str) -> Document:
    root = trees.parse(re.sub(r"^\s*<\?xml\s[^>]*>", "", source).encode(errors="replace"))
    return odt.read(root, None) if trees.name(root) == "document" else docx.read_single_file(root)


def _markdown(text: str) -> Document:
    """Keep Markdown as it was typed, but remove its HTML tags, comments and hidden elements, as a viewer does."""
    hidden: list[str] = []

    def visible(found: re.Match[str]) -> str:
        if found["comment"] is not None:
            hidden.append(found["comment"].strip())
            return ""
        part = html.read(found[0])
        hidden.append(part.hidden_text)
        return part.text if part.hidden_text else found[0]

    def gap(tag: re.Match[str]) -> str:
        return (
            "\n" if re.match(r"(?i)<br|</(?:div|h\d|li|p|tr)>", tag[0]) else " " if tag[0] in ("</td>", "</th>") else ""
        )

    text = _TAG.sub(gap, _UNSEEN_IN_MARKDOWN.sub(visible, text))
    return Document("markdown", text, "\n".join(filter(has_words, hidden)))
