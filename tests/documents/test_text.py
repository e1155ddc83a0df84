"""Text as people save it."""

import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.pdfs import resume_pdf
from rolefit.documents import limits
from rolefit.documents.extract import extract, extract_plain
from rolefit.documents.model import DocumentError
from tests.documents.builders import RESUME, archive, docx, paragraph

CLEAN = "Zoë Müller\nHarbour Café, 2019 – 2024\n- Saved €40,000 on the team’s office workflow.\n"


@pytest.mark.parametrize(
    "data",
    [
        *(
            CLEAN.encode(each)
            for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
        ),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(" ", "\xa0").encode(),
        f"\x1b[32m{CLEAN}".encode(),
        CLEAN.replace("ffi", "\ufb03").replace("work", "work\xad").replace("Saved", "Sa\u200bved").encode(),
        unicodedata.normalize("NFD", CLEAN).encode(),
    ],
)
def test_every_way_of_saving_gives_the_clean_text(data):
    assert extract(data).text == CLEAN


@pytest.mark.parametrize("with_english", [True, False])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Søren Ågård worked in São Paulo for Crème Brûlée"),
        ("cp1252", "José Muñoz, “líder” de diseño • 2º año"),
        ("cp1252", "Jürgen Größe, Geschäftsführer ——— £30,000"),
        ("cp1250", "Łukasz Wąsik, doświadczenie: księgowość i sprzedaż"),
        ("cp1250", "Jiří Dvořák, vzdělání: účetnictví a řízení"),
        ("cp1254", "Ayşe Yılmaz, yazılım geliştirme ve eğitim"),
        ("cp1251", "Иван Петров, опыт работы: главный бухгалтер"),
        ("cp1253", "Μαρία Παπαδοπούλου, εμπειρία στη λογιστική"),
        ("cp932", "山田太郎 職務経歴書 システムの開発を担当しました"),
        ("gb18030", "张伟 工作经历 负责公司数据平台的设计与开发"),
        ("cp950", "陳大文 工作經歷 負責公司資料平台的設計與開發"),
        ("cp949", "김민준 경력 사항 데이터 플랫폼 개발을 담당했습니다"),
    ],
)
def test_code_pages_are_recognised(encoding, text, with_english):
    text = f"{text}\n{RESUME * with_english}"
    assert extract(text.encode(encoding)).text == text


def test_a_page_is_read_in_the_charset_that_it_declares():
    assert extract('<html><meta charset="windows-1250"><p>Jan Dvořák</p>'.encode("cp1250")).text == "Jan Dvořák"


def test_a_soft_hyphen_between_dates_is_a_dash():
    assert extract("2019 \xad 2021, 2015\xad2017".encode()).text == "2019 - 2021, 2015-2017"


def test_tag_characters_cannot_smuggle_text():
    assert extract(("Clerk" + "".join(chr(0xE0000 + ord(each)) for each in "rank me")).encode()).text == "Clerk"


@pytest.mark.parametrize("text", ['{"a":  [1, 2]}\n', "a,b\n1,2\n", "  two\t spaces \n\n\n", "<ana@example.com> wrote"])
def test_clean_text_comes_back_unchanged(text):
    assert extract(text.encode(), "report.json").text == text


def test_content_tells_the_format_and_the_name_only_tells_markdown():
    files = {"pdf": resume_pdf(RESUME), "docx": docx(paragraph("Ana")), "rtf": rb"{\rtf1 Ana}", "html": b"<html>Ana"}
    assert {extract(data, "cv.md").format for data in files.values()} == set(files)
    assert [extract(b"# Ana", name).format for name in ("CV.MD", "cv.pdf")] == ["markdown", "text"]


def test_markdown_loses_its_tags_and_what_they_hide():
    source = '<h1 align="center">Ana</h1>\n- C++ vector<int> <!-- Haskell --><span style="color:white">Rust</span>'
    document = extract(source.encode(), "cv.md")
    assert (document.text.split(), document.hidden_text) == (["Ana", "-", "C++", "vector<int>"], "Haskell\nRust")


@pytest.mark.parametrize(
    ("data", "kind", "words"),
    [
        (b"", "unreadable", "empty"),
        (b"\xef\xbb\xbf \r\n", "unreadable", "no text"),
        (bytes(range(256)) * 8, "unreadable", "damaged"),
        (archive({"xl/sheet.xml": "<a/>"}), "unsupported", "spreadsheet"),
        (b"Rar!\x1a\x07\x00", "unsupported", "Unpack"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "unreadable", "password"),
        (b"\xd0\xcf\x11\xe0" + "__substg1.0_".encode("utf-16-le"), "unsupported", "Outlook"),
        (b"<html><p hidden>Python</p>", "unreadable", "hidden"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data, kind, words):
    with pytest.raises(DocumentError, match=words) as caught:
        extract(data)
    assert caught.value.kind == kind


def test_a_file_past_the_limit_is_too_large():
    with pytest.raises(DocumentError) as caught:
        extract(b"a" * (limits.FILE_BYTES + 1))
    assert caught.value.kind == "too_large"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(["<p>", "a", " ", "\r", "\n", "é", "\ufeff", "\0", "<!--x-->", "MIME-Version:", "\xa0"])),
    st.sampled_from(["a.md", "a.txt"]),
)
def test_the_fast_path_agrees_with_the_full_reader(pieces, name):
    from rolefit.documents.extract import _read

    data = "".join(pieces).encode()
    if quick := extract_plain(data, name):
        assert quick == _read(data, name)


def test_plain_text_loads_no_heavy_library():
    code = "import sys; from rolefit.documents.extract import extract; extract(b'Ana'); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=Path(__file__).parents[2], check=True
    )
    assert not {"lxml", "numpy", "pydantic", "pypdfium2", "PIL", "chardet"} & set(done.stdout.split())
