"""Bytes become text in one place."""

import subprocess
import sys
from pathlib import Path

import pytest

from rolefit.decoding import NotTextError, decode
from tests.documents.builders import RESUME


@pytest.mark.parametrize(
    "text",
    [
        "",
        "é",
        "Zoë Müller, 张伟, Иван 😀",
        "C++ and +AOkA6QDp-, ~{<:Ky2;S{#~}",
        '<meta charset="windows-1251">Zoë',
        f"\x1b[1m{RESUME}\x1a",
    ],
)
@pytest.mark.parametrize("declared", ["", "us-ascii", "iso-8859-1", "shift_jis", "utf-16", "unknown-8bit"])
def test_utf8_is_read_as_utf8_whatever_is_declared(text, declared):
    assert decode(text.encode(), declared) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_long_file_is_not_judged_by_its_start(encoding):
    data = (RESUME * 10_000 + "Zoë Müller\n").encode(encoding)
    assert decode(data).endswith("2015\nZoë Müller\n")


@pytest.mark.parametrize(
    ("name", "encoding", "declared"),
    [
        ("Wąsik", "iso-8859-2", "ISO-8859-2"),
        ("Иван", "koi8-r", "koi8-r"),
        ("张伟", "gbk", "gb2312"),
        ("髙橋", "cp932", "Shift_JIS"),
        ("김똠", "cp949", "ks_c_5601-1987"),
        ("山田", "iso-2022-jp", "iso-2022-jp"),
        ("“Zoë”", "cp1252", "iso-8859-1"),
    ],
)
def test_a_declared_code_page_settles_what_one_name_cannot(name, encoding, declared):
    assert decode(f"{name}\n{RESUME}".encode(encoding), declared) == f"{name}\n{RESUME}"


@pytest.mark.parametrize("declared", ["utf-8", "us-ascii", "unknown-8bit"])
def test_a_false_or_unknown_label_is_ignored(declared):
    text = "Иван Петров, опыт работы: главный бухгалтер"
    assert decode(text.encode("cp1251"), declared) == text


def test_binary_data_is_refused():
    with pytest.raises(NotTextError):
        decode(bytes(range(256)) * 8)


def test_the_file_server_starts_without_chardet():
    code = "import sys, rolefit.cli, rolefit.files.tools; sys.exit('chardet' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1], check=True)
