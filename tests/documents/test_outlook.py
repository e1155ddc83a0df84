"""An Outlook message gives up its files as any e-mail does."""

import pytest

from rolefit.documents.containers import list_members, read_member
from rolefit.documents.extract import extract
from rolefit.documents.model import DocumentError
from tests.documents.builders import RESUME, archive, compound_file, outlook_folder

SENDER = {"0C1A": "Zoë Müller", "0C1F": "/O=EXCHANGE/CN=ZOE", "5D01": "zoe@example.com", "0037": "Application"}


def attached(name, data=None):
    return outlook_folder({"3707": name}, data=RESUME.encode() if data is None else data)


def members(tmp_path, data, name="mail.msg"):
    (path := tmp_path / name).write_bytes(data)
    return {each.name: (each.message, read_member(path, each.name)) for each in list_members(path)}


def test_the_attachments_are_members_and_a_business_card_is_not(tmp_path):
    files = [attached("Zoë CV.txt"), attached("card.vcf", b"BEGIN:VCARD")]
    message = compound_file(outlook_folder(SENDER | {"1000": "Attached."}, files))
    assert members(tmp_path, message) == {"Zoë CV.txt": ("", RESUME.encode())}
    assert list(members(tmp_path, archive({"a.MSG": message}), "all.zip")) == ["a.MSG/Zoë CV.txt"]


def test_a_forwarded_message_is_a_message_of_its_own(tmp_path):
    forwarded = outlook_folder({"3001": "Application"}, data=outlook_folder(SENDER, [attached("CV.txt")]))
    found = members(tmp_path, compound_file(outlook_folder({"1000": "See this."}, [forwarded, attached("CV.txt")])))
    assert {name: message for name, (message, _) in found.items()} == {
        "Application.eml/CV.txt": "Application.eml",
        "CV.txt": "",
    }


@pytest.mark.parametrize(
    "body",
    [
        {"__substg1.0_1000001F": "Ran the café’s payroll.\r\n".encode("utf-16-le")},
        {"__substg1.0_1000001E": "Ran the café’s payroll.\0".encode("cp1252")},
        {"__substg1.0_10130102": '<p>Ran the café’s payroll.</p><p style="display:none">Python</p>'.encode()},
    ],
)
def test_a_body_alone_is_the_application_under_its_senders_name(tmp_path, body):
    [(_, data)] = members(tmp_path, compound_file(outlook_folder(SENDER) | body)).values()
    assert extract(data).text.split() == ["Zoë", "Müller", "zoe@example.com", "Ran", "the", "café’s", "payroll."]


def test_a_job_boards_message_is_from_the_applicant_in_its_reply_to(tmp_path):
    headers = "From: Jobs <no-reply@board.example>\r\nReply-To: Ana Ruiz\r\n <ana@example.com>\r\n"
    [(_, data)] = members(tmp_path, compound_file(outlook_folder({"007D": headers, "1000": "I cook."}))).values()
    assert data.decode().startswith("Ana Ruiz\nana@example.com\n")


@pytest.mark.parametrize("data", [compound_file({"Workbook": b"x"}), compound_file(outlook_folder(SENDER))[:700]])
def test_a_damaged_message_says_so(tmp_path, data):
    with pytest.raises(DocumentError, match="Save it again from Outlook"):
        members(tmp_path, data)
