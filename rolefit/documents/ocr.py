"""Recognise the words in a picture of a page, with tesseract or else with the `ocr` extra."""

import functools
import importlib.util
import io
import math
import os
import re
import statistics
from typing import Any, NamedTuple

from lxml import etree
from PIL import Image

from rolefit.documents import limits, programs, trees
from rolefit.documents.model import DocumentError
from rolefit.documents.pdf.model import PageWord
from rolefit.environment import setting

TESSERACT = ("tesseract", r"C:\Program Files\Tesseract-OCR\tesseract")
_SURE = 70
_LEGIBLE = 50
"""Mean confidence, of 100. Print scores over 85; a photograph or an upside-down page, about 30."""
_MOST_LANGUAGES = 4
_BULLET_LOOKALIKES = re.compile(r"[e¢°«»*+=@©®.·•■-]{1,2}")


class _OcrResult(NamedTuple):
    words: list[PageWord]
    confidence: float


def too_many_pages() -> DocumentError:
    return DocumentError(f"The file has over {limits.OCR_PAGES} scanned pages. Ask for a shorter copy.", "too_large")


def recognise(image: Image.Image, zoom: float) -> list[PageWord]:
    """Return the words of a grey picture, whichever way up, or none if it is illegible. `zoom` is pixels per point."""
    tesseract = programs.find(*TESSERACT)
    if not tesseract and not importlib.util.find_spec("rapidocr"):
        message = 'Reading it needs OCR: install tesseract, or run pip install ".[ocr]" in the checkout.'
        raise DocumentError(message, "unsupported")
    best = _OcrResult([], 0)
    for angle in (0, 270, 180, 90):
        turned = image.rotate(angle, expand=True)
        reading = _by_tesseract(tesseract, turned, zoom) if tesseract else _by_rapidocr(turned, zoom)
        best = max(best, reading, key=lambda each: each.confidence)
        if best.confidence >= _SURE or (angle == 0 and not reading.words and not reading.confidence):
            break
    return _even_sizes(best.words) if best.confidence >= _LEGIBLE else []


def _even_sizes(words: list[PageWord]) -> list[PageWord]:
    """Round the measured font sizes to a few distinct ones, as layout expects."""
    body = statistics.median(word.size for word in words) if words else 1.0
    for word in words:
        word.size = (
            body if 0.75 < word.size / body < 1.22 else round(body * 1.3 ** round(math.log(word.size / body, 1.3)), 1)
        )
    return words


@functools.cache
def _languages(tesseract: str) -> str:
    """Choose tesseract's languages: all that are installed, unless so many would take minutes."""
    listed = (programs.run([tesseract, "--list-langs"]) or b"").decode(errors="replace").splitlines()[1:]
    installed = sorted(
        {name.strip() for name in listed} - {"osd", "equ", "snum", ""}, key=lambda name: (name != "eng", name)
    )
    return setting("ROLEFIT_OCR_LANGUAGES") or "+".join(
        installed if len(installed) <= _MOST_LANGUAGES else installed[:1]
    )


def _by_tesseract(program: str, image: Image.Image, zoom: float) -> _OcrResult:
    image.save(picture := io.BytesIO(), "PPM")
    options = ["-l", _languages(program), "--dpi", str(max(70, round(72 * zoom))), "-c", "tessedit_create_hocr=1"]
    output = programs.run([program, "stdin", "stdout", *options], picture.getvalue(), {"OMP_THREAD_LIMIT": "1"})
    if not output:
        raise DocumentError("tesseract failed. Check that it runs, and that it has the languages asked for.")
    root = etree.fromstring(output, etree.HTMLParser(encoding="utf-8"))
    lines = [(_facts(span), span) for span in root.iter("span") if "x_size" in span.get("title", "")]
    upright = [(facts, span) for facts, span in lines if "baseline" in facts and "textangle" not in facts]
    if len(upright) < len(lines) / 2:
        return _OcrResult([], 1)
    wide = [facts["baseline"][0] for facts, _ in upright if facts["bbox"][2] - facts["bbox"][0] > image.width / 6]
    slope = statistics.median(wide) if wide else 0.0
    words: list[PageWord] = []
    scores: list[float] = []
    for facts, span in upright:
        start, bottom, (lean, rise) = facts["bbox"][0], facts["bbox"][3], facts["baseline"]
        for place, each in enumerate(span):
            text, own = trees.text_of(each).strip(), _facts(each)
            left, right, y = own["bbox"][0], own["bbox"][2], bottom + rise + lean * (own["bbox"][0] - start)
            if place == 0 and len(span) > 1 and _BULLET_LOOKALIKES.fullmatch(text):
                text = "•"
            if text:
                edges = (left + slope * y) / zoom, (right + slope * y) / zoom, (y - slope * left) / zoom
                words.append(PageWord(text, *edges, max(facts["x_size"][0] / zoom, 1.0), order=len(words)))
                scores += own["x_wconf"] * len(text)
    return _OcrResult(words, statistics.fmean(scores) if scores else 0)


def _facts(element: Any) -> dict[str, list[float]]:
    """Parse the measurements that hOCR keeps in an element's title: "bbox 1 2 3 4; x_size 30"."""
    parts = (part.split() for part in element.get("title", "").split(";"))
    return {part[0]: [float(value) for value in part[1:]] for part in parts if part}


@functools.cache
def _rapidocr() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    return RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False, **threads})


def _by_rapidocr(image: Image.Image, zoom: float) -> _OcrResult:
    """Read with RapidOCR. It gives whole lines, so words are spread evenly along them, which is enough for layout."""
    try:
        result = _rapidocr()(image.convert("RGB"))
    except ImportError as error:
        raise DocumentError(
            f"The ocr extra does not load ({error}). Install tesseract instead.", "unsupported"
        ) from None
    if not result.txts:
        return _OcrResult([], 0)
    boxes = [[(float(x) / zoom, float(y) / zoom) for x, y in box] for box in result.boxes]
    wide = [
        (box[1][1] - box[0][1]) / (box[1][0] - box[0][0])
        for box in boxes
        if box[1][0] - box[0][0] > 3 * (box[3][1] - box[0][1]) > 0
    ]
    if len(wide) < len(boxes) / 3:
        return _OcrResult([], 1)
    slope = statistics.median(wide)
    words: list[PageWord] = []
    # It lists lines row by row across any columns, which layout would take for the sign of a table.
    for ((left, top), (right, _), _, (_, bottom)), text in sorted(zip(boxes, result.txts, strict=True)):
        step = (right - left) / max(1, len(text))
        size, y = max(0.8 * (bottom - top), 1.0), bottom - 0.22 * (bottom - top)
        for found in re.finditer(r"\S+", re.sub(r"^(?:[·•]|\.(?!NET))\s*", "• ", text)):
            start, end = (min(right, left + step * at) + slope * y for at in found.span())
            words.append(PageWord(found[0], start, end, y - slope * left, size, order=len(words)))
    return _OcrResult(words, 100 * statistics.fmean(result.scores) ** 4)  # its scores crowd near 1
