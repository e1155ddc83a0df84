"""DOCX, ODT, RTF and old Word files."""

import shutil
import socket
from pathlib import Path

import pytest

from rolefit.documents import doc, limits
from rolefit.documents.extract import extract
from rolefit.documents.model import DocumentError
from tests.documents.builders import WORD, archive, docx, odt, paragraph, run

WHITE = '<w:color w:val="FFFFFF"/>'
OLD_WORD = (Path(__file__).parent / "data" / "fictional.doc").read_bytes()


def row(*cells, shading=""):
    return "<w:tr>" + "".join(f"<w:tc><w:tcPr>{shading}</w:tcPr>{cell}</w:tc>" for cell in cells) + "</w:tr>"


def shape(fill, inside=""):
    outline = f'<wps:spPr><a:solidFill><a:srgbClr val="{fill}"/></a:solidFill></wps:spPr>'
    box = f"<w:txbxContent>{inside}</w:txbxContent>"
    return (
        f'<w:p><w:r><mc:AlternateContent><mc:Choice><wp:anchor><wp:extent cx="2000000" cy="9000000"/><wps:wsp>{outline}'
        f"{box}</wps:wsp></wp:anchor></mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r></w:p>"
    )


def test_docx_reads_headers_tables_boxes_controls_and_footers_once_each():
    body = (
        f"<w:tbl>{row(paragraph('English'), paragraph('Fluent'))}"
        f"{row(paragraph('Jobs'), paragraph('Clerk') + paragraph('Payroll', own='<w:numPr/>'))}</w:tbl>"
        f"{shape('FFFFFF', paragraph('Boxed'))}<w:sdt><w:sdtContent>{paragraph('Controlled')}</w:sdtContent></w:sdt>"
        '<w:sectPr><w:headerReference r:id="h"/><w:headerReference r:id="old" w:type="first"/>'
        '<w:footerReference r:id="f"/></w:sectPr>'
    )
    parts = [
        (key, "header", f"<w:hdr {WORD}>{paragraph(text)}</w:hdr>")
        for key, text in (("h", "Ana"), ("old", "Sample"), ("f", "Phone"))
    ]
    lines = [line for line in extract(docx(body, parts=parts)).text.split("\n") if line]
    assert lines == ["Ana", "English\tFluent", "Jobs", "Clerk", "• Payroll", "Boxed", "Controlled", "Phone"]


def test_dates_in_a_cell_on_the_right_come_with_the_jobs_title():
    job = paragraph("Clerk") + paragraph("Corner Books") + paragraph("Ran payroll")
    document = extract(docx(f"<w:tbl>{row(job, paragraph('2019 –') + paragraph('2024'))}</w:tbl>"))
    assert document.text == "Clerk\t2019 – 2024\nCorner Books\nRan payroll"


def test_docx_takes_tracked_changes_as_accepted_and_fields_as_shown():
    body = (
        f"<w:p>{run('Led ')}<w:del><w:r><w:delText>ten</w:delText></w:r></w:del><w:ins>{run('two')}</w:ins>"
        f"<w:moveFrom>{run('moved')}</w:moveFrom><w:r><w:instrText>HYPERLINK x</w:instrText></w:r>{run(' teams')}</w:p>"
    )
    document = extract(docx(body))
    assert (document.text, document.hidden_text) == ("Led two teams", "")


@pytest.mark.parametrize("properties", [WHITE, "<w:vanish/>", '<w:sz w:val="2"/>', '<w:rStyle w:val="Child"/>'])
def test_docx_hidden_text_is_set_apart(properties):
    styles = f'<w:style w:styleId="Pale"><w:rPr>{WHITE}</w:rPr></w:style>'
    styles += '<w:style w:styleId="Child"><w:basedOn w:val="Pale"/></w:style>'
    document = extract(docx(paragraph("Clerk") + paragraph("Haskell", properties), styles=styles))
    assert (document.text, document.hidden_text) == ("Clerk", "Haskell")


@pytest.mark.parametrize(
    "body",
    [
        paragraph("Ana", WHITE, own='<w:shd w:fill="123456"/>'),
        "<w:tbl>" + row(paragraph("Ana", WHITE), shading='<w:shd w:fill="123456"/>') + "</w:tbl>",
        shape("123456", paragraph("Ana", WHITE)),
        shape("123456") + paragraph("Ana", WHITE),
        paragraph("Ana", '<w:vanish w:val="0"/>') + paragraph("....", WHITE),
    ],
)
def test_docx_white_on_a_dark_panel_is_not_hidden(body):
    document = extract(docx(body))
    assert (document.text, document.hidden_text) == ("Ana", "")


def test_docx_headline_is_the_largest_type():
    body = paragraph("Curriculum") + paragraph("Ana Ruiz", '<w:sz w:val="48"/>') + paragraph("Clerk")
    assert extract(docx(body)).headline == "Ana Ruiz"


def test_docx_reads_an_embedded_web_page():
    data = docx('<w:altChunk r:id="page"/>', parts=[("page", "aFChunk", "<html><p>Ana</p><p hidden>Rust</p></html>")])
    assert extract(data)[1:3] == ("Ana", "Rust")


def test_embedded_rtf_is_read_and_a_part_that_cannot_be_costs_a_warning():
    parts = [("rich", "aFChunk", rb"{\rtf1 Ana}"), ("packed", "aFChunk", docx(paragraph("Bo")))]
    body = "".join(f'<w:altChunk r:id="{key}"/>' for key in ("rich", "packed", "absent"))
    document = extract(docx(body, parts=parts))
    assert (document.text, ["was not read" in each for each in document.warnings]) == ("Ana", [True, True])


def test_entities_are_never_expanded(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("classified")
    xml = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    xml += f"<w:document {WORD}><w:body>{paragraph('&e;')}</w:body></w:document>"
    with pytest.raises(DocumentError, match="entities"):
        extract(archive({"word/document.xml": xml}))


def test_a_docx_that_unpacks_too_far_is_refused():
    with pytest.raises(DocumentError) as caught:
        extract(archive({"word/document.xml": " " * (limits.XML_BYTES + 1)}))
    assert caught.value.kind == "too_large"


def test_a_docx_that_is_cut_short_is_refused():
    with pytest.raises(DocumentError, match="cut short"):
        extract(docx(paragraph("Ana"))[:-40])


def test_odt_reads_every_part_and_sets_hidden_text_apart():
    styles = (
        '<style:style style:name="W"><style:text-properties fo:color="#ffffff"/></style:style>'
        '<style:style style:name="D"><style:table-cell-properties fo:background-color="#123456"/></style:style>'
    )
    body = (
        "<text:tracked-changes><text:p>deleted</text:p></text:tracked-changes>"
        "<text:list><text:list-item><text:p>Ran<text:s/>payroll</text:p></text:list-item></text:list>"
        '<table:table><table:table-row><table:table-cell table:style-name="D"><text:p text:style-name="W">English'
        "</text:p></table:table-cell><table:table-cell><text:p>Fluent</text:p></table:table-cell></table:table-row>"
        "</table:table><text:p>Clerk<draw:frame><draw:text-box><text:p>Boxed</text:p></draw:text-box></draw:frame>"
        '<text:span text:style-name="W">Haskell</text:span><office:annotation><text:p>note</text:p></office:annotation>'
        "</text:p>"
    )
    document = extract(
        odt(body, styles=styles, master="<style:header><text:p>Ana</text:p><text:p>Page 2</text:p></style:header>")
    )
    assert (document.text, document.hidden_text) == ("Ana\n• Ran payroll\nEnglish\tFluent\nClerk\nBoxed", "Haskell")


def test_rtf_reads_its_encodings_tables_lists_and_hidden_text():
    source = (
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}}{\colortbl;\red255\green255\blue255;}"
        rb"{\info{\author Nobody}}{\footer Phone\par}{\fs40 Zo\'eb M\u252?ller}\par{\f1\'c8\'e2\'e0\'ed}\par"
        rb"{\listtext\'b7\tab}Payroll{\v Haskell}{\deleted gone}\par{\cf1 Rust}\par"
        rb"\trowd\intbl English\cell Fluent\cell\row\pard{\field{\*\fldinst HYPERLINK x}{\fldrslt Site}}\par}"
    )
    document = extract(source)
    assert [line for line in document.text.split("\n") if line] == [
        "Zoë Müller",
        "Иван",
        "• Payroll",
        "English\tFluent",
        "Site",
        "Phone",
    ]
    assert (document.hidden_text, document.headline) == ("Haskell\nRust", "Zoë Müller")


def test_an_rtf_that_is_cut_short_says_so():
    assert "cut short" in extract(rb"{\rtf1 Ana Ruiz\par Cler").warnings[0]


@pytest.mark.parametrize("program", ["antiword", "soffice"])
def test_an_old_word_file_is_read_by_either_converter(program, monkeypatch):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    monkeypatch.setattr(doc, "LIBREOFFICE", (program,) if program == "soffice" else ())
    document = extract(OLD_WORD)
    assert "Zoë Müller" in document.text
    assert "• Rebuilt the nightly billing pipeline in Python" in document.text
    assert "English\tFluent" in document.text
    assert document.hidden_text == "Ten years of Haskell"


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_does_not_follow_a_linked_picture():
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = f"{server.getsockname()[1]:05}"
        data = OLD_WORD.replace(b"99999", port.encode()).replace("99999".encode("utf-16-le"), port.encode("utf-16-le"))
        assert data != OLD_WORD
        assert "https://example.com/zoe" in extract(data).text
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_an_old_word_file_with_no_converter_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(doc, "LIBREOFFICE", ("soffice",))
    with pytest.raises(DocumentError, match="LibreOffice or antiword") as caught:
        extract(OLD_WORD)
    assert caught.value.kind == "unsupported"
