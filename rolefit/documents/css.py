"""Apply as much of a page's own CSS as decides whether its text is visible. Linked sheets are never fetched."""

import re
from collections.abc import Iterator
from typing import Any

import cssselect
import tinycss2
from lxml import etree
from tinycss2.color3 import parse_color

from rolefit.documents.flow import BLACK, WHITE, Appearance, Colour, number, points
from rolefit.documents.trees import Element

Declarations = dict[str, str]

_WANTED = re.compile(
    r"display|visibility|opacity|color|font(-size)?|background(-color|-image)?|position|float|flex-(direction|flow)|left|top|right|text-indent"
    r"|margin-(left|top)|(max-)?height|width|overflow|clip|animation(-name)?|text-shadow|mso-hide|white-space|--.*"
)
_SIZES = {"h1": 2.0, "h2": 1.5, "h3": 1.17, "big": 1.2, "small": 0.83}
_SCREEN_POINTS = 960.0
_FAR_POINTS = 700.0


class Cascade:
    def __init__(self, root: Element) -> None:
        self._declared: dict[Element, list[tuple[tuple[int, ...], str, str]]] = {}
        self._variables: Declarations = {}
        self._root_size = 12.0
        self._backdrops: set[Colour | None] = set()
        for sheet in root.iter("style"):
            if _applies(sheet.get("media", "")):
                for selectors, declarations in _rules(tinycss2.parse_stylesheet(sheet.text or "", True, True)):
                    self._apply(root, selectors, declarations)
        for element in root.iter(etree.Element):
            for key, value, important in _declarations(element.get("style", "")):
                self._declared.setdefault(element, []).append(((important, 1), key, value))
            found = self.of(element)
            if found.get("position") in ("absolute", "fixed"):
                self._backdrops.update([None] if element.tag in ("img", "svg") else _background(found))
        if any(
            "stylesheet" in link.get("rel", "").lower() and "font" not in link.get("href", "")
            for link in root.iter("link")
        ):
            self._backdrops.add(None)

    def _apply(self, root: Element, selectors: str, declarations: list[tuple[str, str, bool]]) -> None:
        found = {key: value for key, value, _ in declarations}
        self._variables |= {key: value for key, value in found.items() if key.startswith("--")}
        try:
            for selector in cssselect.parse(selectors):
                matches: Any = root.xpath(cssselect.HTMLTranslator().selector_to_xpath(selector))
                if selector.pseudo_element:  # a panel drawn with ::before may lie behind anything
                    self._backdrops.update(_background(found) if matches and "position" in found else ())
                    continue
                ranked = [
                    ((important, 0, *selector.specificity()), key, value) for key, value, important in declarations
                ]
                for element in matches:
                    self._declared.setdefault(element, []).extend(ranked)
        except (cssselect.SelectorError, etree.XPathError, ValueError, RecursionError):
            # A browser may know this selector, and paint a background with it.
            self._backdrops.update(_background(found))

    def of(self, element: Element) -> Declarations:
        ranked = sorted(self._declared.get(element, ()), key=lambda each: each[0])
        return {
            key: re.sub(r"var\((--[\w-]+)\)", lambda found: self._variables.get(found[1], found[0]), value)
            for _, key, value in ranked
        }

    def page_look(self) -> Appearance:
        return Appearance(size=12, colour=None if None in self._backdrops else BLACK, behind=(WHITE, *self._backdrops))

    def look(self, element: Element, found: Declarations, outer: Appearance) -> Appearance:
        legacy = {"background": element.get("bgcolor"), "color": element.get("color") or element.get("text")}
        found = {
            key: re.sub(r"^(?=[0-9a-f]{6}$)", "#", value.lower()) for key, value in legacy.items() if value
        } | found
        own = (None,) if "text-shadow" in found or element.get("background") else _background(found)
        behind = (*own, *self._backdrops) if own else outer.behind
        colour = outer.colour if element.tag != "a" else None
        if found.get("color", "inherit") != "inherit":
            colour = _colour(found["color"])
        clear = _alpha(found.get("color", "")) < 0.05 and None not in own  # over a gradient, it is gradient text
        hidden = outer.marked_hidden or clear or _is_hidden(element, found)
        size = _size(element, found, outer.size, self._root_size)
        self._root_size = size if element.tag == "html" else self._root_size
        return Appearance(size, colour, behind, hidden)


def _rules(rules: list[Any]) -> Iterator[tuple[str, list[tuple[str, str, bool]]]]:
    for rule in rules:
        if rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            yield tinycss2.serialize(rule.prelude).strip(), declarations
        elif rule.type == "at-rule" and rule.content:
            kind = rule.lower_at_keyword
            if kind in ("supports", "layer") or (kind == "media" and _applies(tinycss2.serialize(rule.prelude))):
                yield from _rules(tinycss2.parse_rule_list(rule.content, True, True))


def _applies(media: str) -> bool:
    """True if a media query holds on a laptop's screen."""

    def holds(query: str) -> bool:
        widths = re.findall(r"(min|max)-(?:device-)?width\s*:\s*([\w.]+)", query)
        fits = all(((points(width, 12) or 0) <= _SCREEN_POINTS) == (side == "min") for side, width in widths)
        return fits and not re.search(r"print|dark|speech|portrait|width\s*<", query)

    return any(map(holds, media.lower().split(",")))


def _declarations(source: Any) -> list[tuple[str, str, bool]]:
    return [
        (each.lower_name, tinycss2.serialize(each.value).strip().lower(), each.important)
        for each in (tinycss2.parse_blocks_contents(source, True, True) if source else ())
        if each.type == "declaration" and _WANTED.fullmatch(each.lower_name)
    ]


def _alpha(value: str) -> float:
    return float(getattr(parse_color(value), "alpha", 1.0))


def _colour(value: str) -> Colour | None:
    parsed = parse_color(value)
    if parsed is None or isinstance(parsed, str):
        return None
    return round(parsed.red * 255), round(parsed.green * 255), round(parsed.blue * 255)


def _background(found: Declarations) -> tuple[Colour | None, ...]:
    values = [found[key] for key in ("background", "background-color", "background-image") if key in found]
    painted = [value for value in values if value not in ("none", "inherit", "initial", "unset") and _alpha(value) > 0]
    return tuple(_colour(value) if _alpha(value) == 1 else None for value in painted)


def _size(element: Element, found: Declarations, outer: float, root: float) -> float:
    shorthand = re.search(r"(?:^|\s)(0|[\d.]+[a-z%]+)(?=[/\s]|$)", found.get("font", ""))
    declared = found.get("font-size") or (shorthand[1] if shorthand else None)
    if declared is None or declared == "inherit":
        return outer * _SIZES.get(str(element.tag), 1.0)
    size = points(declared.replace("rem", "em"), root if declared.endswith("rem") else outer)
    return 12.0 if size is None else size


def _is_hidden(element: Element, found: Declarations) -> bool:
    def length(key: str) -> float | None:
        return points(found.get(key), 12)

    if found.get("display", "none" if "hidden" in element.attrib else "") == "none" or found.get("mso-hide") == "all":
        return True
    fades_in = "animation" in found or "animation-name" in found
    if not fades_in and (found.get("visibility") in ("hidden", "collapse") or number(found.get("opacity"), 1) < 0.05):
        return True
    offsets = ("left", "top", "right") if found.get("position", "static") != "static" else ()
    if any((length(key) or 0) < -_FAR_POINTS for key in (*offsets, "text-indent", "margin-left", "margin-top")):
        return True
    collapsed = any(
        (size := length(key)) is not None and size <= 1 and "%" not in found[key]
        for key in ("height", "max-height", "width")
    )
    return collapsed and found.get("overflow") in ("hidden", "clip")
