"""Work out the appearance of a run of text from Word's styles, shading and shapes."""

import re

from rolefit.documents.flow import THINNEST_BACKDROP, WHITE, Appearance, Colour, hex_colour, number, points
from rolefit.documents.trees import Element, attributes, child, name

Properties = dict[str, dict[str, str]]
"""Formatting elements by local name, each with its attributes."""
Colours = tuple[Colour | None, ...]

_EMU_PER_POINT = 12_700
VML_SHAPES = ("{*}rect", "{*}roundrect", "{*}oval", "{*}shape")


def properties(element: Element | None) -> Properties:
    return {} if element is None else {name(each): attributes(each) for each in element}


def is_on(found: Properties, key: str) -> bool:
    return key in found and found[key].get("val") not in ("0", "false", "off")


def shading(found: Properties) -> Colours:
    shade = found.get("shd", {})
    pattern = shade.get("val", "clear")
    if pattern == "solid":
        return (hex_colour(shade.get("color")),)
    if pattern not in ("clear", "nil"):
        return (None,)
    colour = hex_colour(shade.get("fill"))
    return (colour,) if colour else (None,) if "themeFill" in shade else ()


class DocxStyles:
    def __init__(self, root: Element | None) -> None:
        found = [] if root is None else list(root.iterchildren("{*}style"))
        self._styles = {attributes(style).get("styleId", ""): style for style in found}
        self._default_run = properties(child(root, "docDefaults", "rPrDefault", "rPr"))
        self._default_style = next(
            (
                key
                for key, style in self._styles.items()
                if attributes(style).get("type") == "paragraph" and attributes(style).get("default") in ("1", "on")
            ),
            "",
        )
        self._resolved: dict[tuple[str, str], Properties] = {}

    def _chain(self, key: str) -> list[Element]:
        chain: list[Element] = []
        while (style := self._styles.get(key)) is not None and style not in chain:
            chain.append(style)
            key = attributes(child(style, "basedOn")).get("val", "")
        return chain[::-1]

    def resolve(self, key: str, group: str) -> Properties:
        """Return a style's paragraph (pPr) or run (rPr) properties, with those that it inherits."""
        if (key, group) not in self._resolved:
            layers = [properties(child(style, group)) for style in self._chain(key)]
            self._resolved[key, group] = {key: value for layer in layers for key, value in layer.items()}
        return self._resolved[key, group]

    def of_paragraph(self, paragraph: Element) -> tuple[Properties, Properties]:
        """Return the paragraph's own properties, and those that it gives its runs."""
        direct = child(paragraph, "pPr")
        key = attributes(child(direct, "pStyle")).get("val", self._default_style)
        own = self.resolve(key, "pPr") | properties(direct)
        lists = [child(direct, "numPr"), *(child(style, "pPr", "numPr") for style in reversed(self._chain(key)))]
        ids = [attributes(found).get("val", "0") for each in lists if (found := child(each, "numId")) is not None]
        if ids[:1] == ["0"] or "outlineLvl" in own:  # numbering switched off, or a numbered heading
            own.pop("numPr", None)
        title: Properties = {"sz": {"val": "56"}} if key.lower() == "title" else {}
        return own, self._default_run | title | self.resolve(key, "rPr")

    def of_run(self, run: Element, inherited: Properties, behind: Colours) -> Appearance:
        direct = properties(child(run, "rPr"))
        found = inherited | self.resolve(direct.get("rStyle", {}).get("val", ""), "rPr") | direct
        highlight = found.get("highlight", {}).get("val", "none")
        size = found.get("sz", {}).get("val", "")
        squeezed = number(found.get("w", {}).get("val"), 100) < 15
        return Appearance(
            size=number(size, 22) / (1 if size.endswith("pt") else 2),
            colour=None
            if "textOutline" in found and is_on(found, "outline")
            else hex_colour(found.get("color", {}).get("val")),
            behind=(hex_colour(highlight),) if highlight != "none" else shading(found) or behind,
            marked_hidden=is_on(found, "vanish") or squeezed,
        )

    def of_table(self, table: Element) -> Colours:
        """Return every colour that the table or its style may give a cell."""
        key = attributes(child(table, "tblPr", "tblStyle")).get("val", "")
        shades = [shade for style in self._chain(key) for shade in style.iter("{*}shd")]
        return tuple(colour for shade in shades for colour in shading({"shd": attributes(shade)}))


def fill(shape: Element) -> Colours:
    """Return the fill colour of a DrawingML or VML shape, or no colour if it is transparent."""
    if name(shape) != "wsp":
        if shape.get("filled") in ("f", "false"):
            return ()
        plain = "type" not in attributes(child(shape, "fill"))
        return (hex_colour(shape.get("fillcolor", "white").split(" ")[0]) if plain else None,)
    outline = child(shape, "spPr")
    if child(outline, "noFill") is not None:
        return ()
    solid = child(outline, "solidFill")
    if solid is None or not len(solid) or len(solid[0]):  # a gradient, the theme's fill, or a tint of a colour
        return (None,)
    value = solid[0].get("val")
    return (WHITE if value in ("bg1", "lt1", "window") else hex_colour(value),)


def backdrops(root: Element, *, under_body: bool) -> Colours:
    """Return the colours of the floating shapes and pictures. Only Word's layout knows which text they lie behind.

    A picture counts for the body's text only when it is set behind it: a portrait with text wrapped round it does not.
    """
    colours: list[Colour | None] = []
    for anchor in root.iter("{*}anchor"):
        extent = attributes(child(anchor, "extent"))
        if min(number(extent.get("cx")), number(extent.get("cy"))) >= THINNEST_BACKDROP * _EMU_PER_POINT:
            colours += [colour for shape in anchor.iter("{*}wsp") for colour in fill(shape)]
            beneath = not under_body or anchor.get("behindDoc") in ("1", "true") or name(root) == "hdr"
            colours += [None for _ in anchor.iter("{*}pic") if beneath]
    for shape in root.iter(*VML_SHAPES):
        style = dict(re.findall(r"(?<![\w-])([\w-]+):([^;]*)", shape.get("style", "")))
        thin = any(0 < (points(style.get(side)) or 0) < THINNEST_BACKDROP for side in ("width", "height"))
        if style.get("position") == "absolute" and not thin and next(shape.iterancestors("{*}Fallback"), None) is None:
            colours += fill(shape) if child(shape, "imagedata") is None else [None]
    return tuple(set(colours))
