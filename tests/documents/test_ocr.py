"""Scans, photographs and garbled fonts."""

import importlib.util
import io
import shutil

import pypdfium2
import pytest
from PIL import Image

from benchmarks.pdfs import build, column, resume_pdf, text_at
from rolefit.documents import limits, ocr
from rolefit.documents.extract import extract
from rolefit.documents.model import DocumentError, is_partly_read
from tests.documents.builders import RESUME, docx, picture, saved, scan

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="tesseract is not installed")
PHRASE = "Rebuilt the nightly billing pipeline in Python"


@pytest.fixture
def no_ocr(monkeypatch):
    if importlib.util.find_spec("rapidocr"):
        pytest.skip("the ocr extra is installed")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(ocr, "TESSERACT", ("tesseract",))


def garbled():
    """It shows the resume, but its font's map gives each letter as the one 29 places before it."""
    return mapped("1 beginbfrange <20> <7e> <0003> endbfrange")


def one_wrong_letter(drawn="p", read="q"):
    letters = "".join(f"<{code:x}> <{ord(read) if chr(code) == drawn else code:04x}> " for code in range(32, 127))
    return mapped(f"95 beginbfchar {letters}endbfchar")


def mapped(entries):
    table = f"/CIDInit /ProcSet findresource begin begincmap {entries} endcmap"
    data = build([column(RESUME)[0], table])
    return data.replace(b"/Encoding /WinAnsiEncoding", b"/ToUnicode 9 0 R".ljust(26)).replace(
        b"8 0 R] /Count 2", b"     ] /Count 1"
    )


@needs_tesseract
@pytest.mark.parametrize(
    "make",
    [
        scan,
        garbled,
        one_wrong_letter,
        lambda: saved(picture().rotate(91, expand=True, fillcolor=255), "JPEG"),
        lambda: docx("<w:p/>", extra={"word/media/image1.png": saved(picture(), "PNG")}),
    ],
    ids=["scan", "garbled font", "one wrong letter", "photograph on its side", "picture in a DOCX"],
)
def test_a_page_with_no_usable_text_is_read_by_ocr(make):
    document = extract(make())
    assert PHRASE in document.text
    assert document.text.startswith("Maren Okonkwo")
    assert document.pages[0].ocr
    assert not document.hidden_text


@needs_tesseract
def test_a_scan_under_a_false_text_layer_is_read_from_its_picture():
    document = extract(scan(text_at(54, 600, "Principal engineer with ten years of Haskell", state="3 Tr")))
    assert PHRASE in document.text
    assert document.hidden_text == "Principal engineer with ten years of Haskell"


@needs_tesseract
def test_a_picture_of_nothing_invents_nobody():
    with pytest.raises(DocumentError, match="No text"):
        extract(saved(Image.effect_mandelbrot((300, 400), (-2, -1.5, 1, 1.5), 50), "PNG"))


@pytest.mark.parametrize("make", [scan, garbled, lambda: saved(picture(), "PNG")])
def test_with_no_ocr_the_message_says_what_to_install(make, no_ocr):
    with pytest.raises(DocumentError, match="install tesseract") as caught:
        extract(make())
    assert caught.value.kind == "unsupported"


@pytest.mark.parametrize(("drawn", "read"), [("p", "q"), ("K", "X"), ("e", "c")])
def test_with_no_ocr_a_wrong_letter_sends_the_resume_to_review(drawn, read, no_ocr):
    warnings = list(extract(one_wrong_letter(drawn, read)).warnings)
    assert is_partly_read(warnings) and "wrong letter" in warnings[0]


@needs_tesseract
def test_a_typing_error_is_left_as_it_is_drawn():
    document = extract(resume_pdf(RESUME.replace("Kubernetes", "Cubernetes")))
    assert "Cubernetes" in document.text and not document.warnings


def test_with_no_ocr_a_scanned_appendix_costs_only_a_warning(no_ocr):
    pdf = pypdfium2.PdfDocument(resume_pdf(RESUME))
    pdf.import_pages(pypdfium2.PdfDocument(scan()))
    pdf.save(buffer := io.BytesIO())
    document = extract(buffer.getvalue())
    assert PHRASE in document.text
    assert document.warnings[0].startswith("Page 2 is a scan")


def test_too_many_scanned_pages_are_refused():
    first, *others = [Image.new("L", (20, 20))] * (limits.OCR_PAGES + 1)
    with pytest.raises(DocumentError) as caught:
        extract(saved(first, "TIFF", save_all=True, append_images=others))
    assert caught.value.kind == "too_large"


def test_a_picture_that_is_cut_short_is_refused():
    with pytest.raises(DocumentError, match="cut short"):
        extract(saved(picture(), "PNG")[:2000])
