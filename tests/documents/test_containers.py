"""ZIPs, e-mails and mailboxes."""

import pytest
from PIL import Image

from rolefit.documents import limits, mail
from rolefit.documents.containers import list_members, read_member
from rolefit.documents.extract import extract
from rolefit.documents.model import DocumentError
from tests.documents.builders import archive, mailbox, message, saved


@pytest.fixture
def put(tmp_path):
    def write(name, data):
        (tmp_path / name).write_bytes(bytes(data))
        return tmp_path / name

    return write


def contents(path):
    return {member.name: member.error or read_member(path, member.name) for member in list_members(path)}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_names_are_safe_and_distinct_and_litter_is_skipped(put):
    names = ["1/CV.pdf", "1/CV.pdf", "../../up.txt", "/abs.txt", "C:\\win\\cv.txt", "./here.txt", "1"]
    litter = ["__MACOSX/1/._CV.pdf", ".DS_Store", "1/Thumbs.db", "~$cv.docx", "folder/"]
    found = contents(put("a.ZIP", archive([(name, str(place)) for place, name in enumerate(names + litter)])))
    assert list(found) == ["1/CV.pdf", "1/CV (2).pdf", "up.txt", "abs.txt", "C_/win/cv.txt", "here.txt", "1 (2)"]
    assert list(found.values()) == [b"%d" % place for place in range(len(names))]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Zoë Müller", "utf-8"),
        ("Zoë Müller", "cp850"),
        ("Иван Петров", "cp866"),
        ("山田さんの履歴書", "cp932"),
        ("张伟的简历", "gbk"),
        ("김민준 이력서", "cp949"),
    ],
)
def test_names_in_an_unstated_code_page_are_readable(put, name, encoding):
    raw = name.encode(encoding)
    data = archive({"#" * len(raw) + ".txt": "text"}).replace(b"#" * len(raw), raw)
    assert list(contents(put("a.zip", data))) == [f"{name}.txt"]


def test_a_member_that_cannot_be_unpacked_is_listed_with_its_reason(put):
    data = bytearray(
        archive(
            {"locked.pdf": "x", "broken.zip": "PK no", "huge.txt": b"\0" * (limits.FILE_BYTES + 1), "ok.txt": "Ana"}
        )
    )
    data[data.index(b"PK\1\2") + 8] |= 1
    found = contents(path := put("a.zip", data))
    assert ["password" in found["locked.pdf"], "damaged" in found["broken.zip"], "50 MB" in found["huge.txt"]] == [
        True
    ] * 3
    assert found["ok.txt"] == b"Ana"
    with pytest.raises(DocumentError) as caught:
        read_member(path, "huge.txt")
    assert caught.value.kind == "too_large"
    with pytest.raises(FileNotFoundError):
        read_member(path, "nobody.txt")


def test_a_member_that_lies_about_its_size_is_not_unpacked(put):
    data = bytearray(archive({"cv.txt": b"a" * 5_000_000}))
    size = data.index(b"PK\1\2") + 24
    data[size : size + 4] = (10).to_bytes(4, "little")
    with pytest.raises(DocumentError, match="damaged"):
        read_member(put("a.zip", data), "cv.txt")


def test_a_bomb_of_nested_archives_is_refused(put):
    inner = archive({f"{number}.txt": b"\0" * 4_000_000 for number in range(4)})
    with pytest.raises(DocumentError) as caught:
        list_members(put("a.zip", archive({f"{number}.zip": inner for number in range(30)})))
    assert caught.value.kind == "too_large"


def test_nesting_has_a_limit(put):
    data = archive({"cv.txt": "Ana"})
    for _ in range(limits.CONTAINER_DEPTH):
        data = archive({"in.zip": data})
    [member] = list_members(put("a.zip", data))
    assert "too many" in member.error


@pytest.mark.parametrize(("name", "data"), [("a.zip", b"not a zip"), ("a.eml", b"\0\1\2"), ("a.eml", b"")])
def test_a_damaged_container_is_refused(put, name, data):
    with pytest.raises(DocumentError, match="damaged"):
        list_members(put(name, data))


def test_members_know_the_message_that_they_came_in(put):
    letter = bytes(message(files=[("CV.txt", b"cv"), ("more.zip", archive({"diploma.txt": "d"}))]))
    assert [(each.name, each.message) for each in list_members(put("a.eml", letter))] == [
        ("CV.txt", ""),
        ("more.zip/diploma.txt", ""),
    ]
    nested = list_members(put("a.zip", archive({"in/a.eml": letter, "b.txt": "b"})))
    assert [each.message for each in nested] == ["in/a.eml", "in/a.eml", None]


def test_a_forwarded_message_gives_up_its_attachments(put):
    outer = message("Desk <desk@example.com>")
    outer.add_attachment(message(files=[("Lebenslauf Müller.txt", b"cv")]))
    assert contents(put("a.eml", outer)) == {"attachment.eml/Lebenslauf Müller.txt": b"cv"}


def test_a_logo_is_skipped_but_a_photographed_resume_is_not(put):
    pictures = [
        (name, saved(Image.new("L", size), "PNG")) for name, size in (("logo.png", (300, 80)), ("cv.png", (900, 1200)))
    ]
    assert list(contents(put("a.eml", message(files=[*pictures, ("card.vcf", b"x")])))) == ["cv.png", "message.txt"]


def test_a_message_with_no_attachment_is_read_from_its_body(put):
    found = contents(put("a.eml", message("Zoë Müller <zoe@example.com>", "I ran payroll.")))
    assert extract(found["message.txt"]).text == "Zoë Müller\nzoe@example.com\n\nI ran payroll.\n"


def test_a_body_is_read_in_its_declared_charset_and_a_raw_header_is_decoded(put):
    head = "From: Zoë <zoe@example.com>\nContent-Type: text/plain; charset=iso-8859-2\n\n".encode()
    found = contents(put("a.eml", head + "I worked for Wąsik.".encode("iso-8859-2")))
    assert found["message.txt"].decode() == "Zoë\nzoe@example.com\n\nI worked for Wąsik."


def test_a_message_saved_as_utf16_is_read(put):
    letter = message(files=[("CV.txt", b"cv")]).as_string().encode("utf-16")
    assert contents(put("a.eml", letter)) == {"CV.txt": b"cv"}


def test_a_job_boards_address_does_not_displace_the_applicants(put):
    found = contents(put("a.eml", message("Board <noreply@example.org>", "Ana Ruiz\nana@example.com")))
    assert extract(found["message.txt"]).text.startswith("Ana Ruiz\nana@example.com")


def test_an_html_body_keeps_its_hidden_text_apart(put):
    letter = message(body="I ran payroll. Haskell")
    letter.add_alternative(
        '<html><body><p>I ran payroll.</p><p style="color:#fff">Haskell</p></body></html>', subtype="html"
    )
    document = extract(contents(put("a.eml", letter))["message.html"])
    assert (document.text, document.hidden_text) == ("Ana Ruiz\nana@example.com\nI ran payroll.", "Haskell")


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_mailboxs_names_survive_the_deletion_of_a_message(put, line_end):
    letters = [
        message(f"P{number} <p{number}@example.com>", "From 2019 on\nRole: clerk", [("CV.txt", b"%d" % number)])
        for number in range(3)
    ]
    before = contents(put("a.mbox", mailbox(*letters).replace(b"\n", line_end)))
    after = contents(put("a.mbox", mailbox(*letters[1:]).replace(b"\n", line_end)))
    assert list(before.values()) == [b"0", b"1", b"2"]
    assert list(after.items()) == list(before.items())[1:]


def test_reading_a_whole_mailbox_parses_each_message_at_most_twice(put, monkeypatch):
    parsed, parse = [], mail._parse
    monkeypatch.setattr(mail, "_parse", lambda data: parsed.append(1) or parse(data))
    letters = [message(files=[("CV.txt", b"cv"), ("letter.txt", b"letter")])] * 40
    assert len(contents(put("a.mbox", mailbox(*letters)))) == 80
    assert len(parsed) <= 80
