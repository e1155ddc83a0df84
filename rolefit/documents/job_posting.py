"""Find the schema.org JobPosting in a page's JSON-LD. A page that a script fills in is saved with nothing else."""

import contextlib
import html
import json
import re
from collections.abc import Iterator
from typing import Any

from rolefit.documents.trees import Element

_SECTIONS = {
    "responsibilities": "Responsibilities",
    "qualifications": "Qualifications",
    "skills": "Skills",
    "experienceRequirements": "Experience",
    "educationRequirements": "Education",
}


def as_page(root: Element) -> str:
    """Return the first posting as HTML with no script in it, or "" if there is none."""
    for script in root.iter("script"):
        if "ld+json" in script.get("type", "").lower():
            with contextlib.suppress(ValueError, RecursionError):
                for posting in _postings(json.loads(script.text or "", strict=False)):
                    return re.sub(r"(?i)ld\+json", "", _page(posting))
    return ""


def is_shown(posting: str, visible: str) -> bool:
    """True if most of the posting's words are on the page as a person sees it."""
    wanted, shown = (set(re.findall(r"\w+", text.casefold())) for text in (posting, visible))
    return len(wanted & shown) >= 0.6 * len(wanted)


def _postings(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict) and "JobPosting" in str(data.get("@type")):
        yield data
    elif isinstance(data, dict | list):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from _postings(inner)


def _page(posting: dict[str, Any]) -> str:
    titles = _texts(posting.get("title") or posting.get("name"))[:1]
    parts = [*(f"<h1>{_markup(title)}</h1>" for title in titles), *map(_markup, _texts(posting.get("description")))]
    for key, heading in _SECTIONS.items():
        if items := [_markup(text) for text in _texts(posting.get(key))]:
            parts += [f"<h2>{heading}</h2>", *(f"<li>{item}</li>" if len(items) > 1 else item for item in items)]
    return "".join(f"<div>{part}</div>" for part in parts)


def _texts(value: Any) -> list[str]:
    """Return the texts of a property, which may be a text, a list, or an object that has a name or a description."""
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    if isinstance(value, dict):
        return _texts(value.get("description") or value.get("name") or value.get("credentialCategory"))
    return [value] if isinstance(value, str) and value.strip() else []


def _markup(text: str) -> str:
    """Sites give a text as HTML, as HTML that is escaped once more, or as plain lines."""
    text = html.unescape(text) if re.search(r"&lt;/?\w+", text) and not re.search(r"</?\w+[^<>]*>", text) else text
    return text if re.search(r"</?\w+[^<>]*>", text) else text.replace("<", "&lt;").replace("\n", "<br>")
