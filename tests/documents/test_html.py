"""Web pages."""

import socket
from email.message import EmailMessage

import pytest

from rolefit.documents.extract import extract


def page(body, css=""):
    return extract(f"<!doctype html><title>Tab</title><style>{css}</style><script>track()</script>{body}".encode())


def test_blocks_lists_and_tables_become_lines():
    document = page(
        "<h1>Ana &amp; Co</h1><p>Py<b>thon</b>\n and<br>SQL</p><ul><li><p>Payroll</li></ul>"
        "<table><tr><td>English<td>Fluent</table><div>Clerk<span style='float:right'>2019</span></div></body>Late"
    )
    assert document.text == "Ana & Co\nPython and\nSQL\n• Payroll\nEnglish\tFluent\nClerk\t2019\nLate"
    assert document.headline == "Ana & Co"


def test_tags_with_no_space_between_them_stay_apart():
    assert page('<span class="tag">Java</span><span class="tag">Python</span>').text == "Java Python"


@pytest.mark.parametrize(
    "css",
    [
        "display:none",
        "visibility:hidden",
        "opacity:0",
        "color:#fff",
        "color:rgb(252,252,252)",
        "color:transparent",
        "color:var(--paper)",
        "font-size:1px",
        "font:0/0 a",
        "position:absolute;left:-9999px",
        "height:0;overflow:hidden",
        "color:#123;background:#123",
    ],
)
def test_hidden_text_is_set_apart(css):
    document = page("<p>Clerk</p><div class=x><p>Haskell</p></div>", f":root{{--paper:white}} body>.x{{{css}}}")
    assert (document.text, document.hidden_text) == ("Clerk", "Haskell")


@pytest.mark.parametrize(
    "css",
    [
        ".x{background:navy} p{color:white}",
        ".x{background:url(photo.jpg);color:white}",
        ".x{font-size:0} p{font-size:14px}",
        "html{font-size:100px} p{font-size:.14rem}",
        "@media print{.x{display:none}}",
        "@media (max-width:600px){.x{display:none}}",
        "p{display:none} .x p{display:block}",
        "p{color:transparent;background:linear-gradient(red,blue)}",
        "p{opacity:0;animation:appear 1s forwards}",
        "p{color:white} .x::before{position:absolute;background:black}",
    ],
)
def test_an_honest_page_hides_nothing(css):
    assert page("<div class=x><p>Ana</p></div>", css)[1:3] == ("Ana", "")


def test_a_declared_encoding_counts_unless_the_bytes_are_utf8():
    source = '<html><meta charset="iso-8859-2"><p>Łódź'
    assert extract(source.encode("iso-8859-2")).text == extract(source.encode()).text == "Łódź"


def test_a_single_file_web_archive_is_read():
    archive = EmailMessage()
    archive["MIME-Version"] = "1.0"
    archive.add_related("<p>Zoë Müller</p>", subtype="html", cte="quoted-printable")
    assert extract(bytes(archive)).text == "Zoë Müller"


def test_nothing_is_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        document = page(
            f'<link rel=stylesheet href="{url}"><img src="{url}"><p style="color:white">Ana', f"@import '{url}';"
        )
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert document.text == "Ana"  # the sheet that was not fetched may have given it a dark background
