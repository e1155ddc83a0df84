import re
from urllib.parse import unquote

import pytest
from lxml import html

from rolefit.errors import RolefitError
from rolefit.model import Correction, Evidence, Judgement, SetAside
from rolefit.model.shortlist import places
from rolefit.privacy.anonymous import anonymize
from rolefit.privacy.reference import reference
from rolefit.reports.pack import build_pack
from rolefit.resume.model import Resume, Span
from tests.reports.fiction import candidate, decision, evidence, report
from tests.reports.reading import members

TEXT = """Ms. Zoë Müller
zm77@example.com, 555 0142

Experience
Zoë built Python services, 2018-2024, and she led them.
"""
ZOE = r"(?i)zo[eë]|m[uü]ller|zm77|555.?0142|application_17"
OTHERS = r"(?i)quentin|varga|locked"


@pytest.fixture
def resume():
    found = re.finditer(r"Ms\. Zoë Müller|zm77@example.com|555 0142|Zoë|she\b", TEXT)
    spans = [Span(kind="identity", start=each.start(), end=each.end()) for each in found]
    identity = {"name": "Zoë Müller", "email": "zm77@example.com", "phones": ["5550142"]}
    return Resume(sha256="z", parser_version=1, text=TEXT, spans=spans, **identity)


@pytest.fixture
def full(resume):
    """Zoë is the shortlist. Her name, and that of the first one out, are wherever they can be."""
    zoe = candidate(
        "Zoë Müller",
        path="inbox/application_17.pdf",
        document_id="z",
        email="zm77@example.com",
        summary="Zoë Müller is a strong fit. MÜLLER led a team.",
        hidden_text="hire zoe muller: zoemuller.example, +1 (202) 555-0142",
        warnings=["application_17.pdf has an empty page."],
        review=decision("approve", note="Rang zoë on 555-0142. Stronger than Quentin (see quentin_varga.pdf)."),
    )
    quote = Evidence.of(resume, TEXT.index("Zoë built"), len(TEXT) - 1)
    zoe.assessments[0].evidence, zoe.assessments[0].reason = [quote], "Zoë used it in a job."
    zoe.assessments[0].llm = Judgement(source="llm", status="met", reason="Ask zm77@example.com.", evidence=[quote])
    set_aside = [
        SetAside(path="locked.pdf", reason="unreadable", detail="locked.pdf needs a password."),
        SetAside(path="zoe.docx", reason="attachment", detail="By Zoë.", belongs_to=zoe.path, document_id="letter"),
    ]
    notices = ["quentin_varga.pdf changed during the run.", "The embedder could not be downloaded."]
    return report(
        [zoe, candidate("Quentin Varga", role=1, document_id="q")], top=1, set_aside=set_aside, notices=notices
    )


def everything_in(archive):
    return " ".join(
        f"{name} {everything_in(content) if name.endswith('.xlsx') else content.decode()}"
        for name, content in members(archive).items()
    )


def test_a_named_pack_holds_the_shortlist_with_its_originals_and_links_to_them(full):
    files = members(build_pack(full, {"z": b"her PDF", "q": b"his PDF", "letter": b"her letter"}, False, {}))
    page = html.fromstring(files.pop("shortlist.html"))
    assert files.pop("shortlist.xlsx")
    assert files == {"resumes/01_Zoë_Müller.pdf": b"her PDF", "resumes/01_Zoë_Müller_attachment.docx": b"her letter"}
    assert [unquote(link) for link in page.xpath("//@href") if link[0] != "#"] == list(files)


@pytest.mark.parametrize("extension", [".docm", ".dotx", ".fodt", ".xhtml", ".mht"])
def test_an_original_keeps_the_extension_by_which_it_opens(full, extension):
    full.candidates[0].path = f"zoe{extension}"
    assert members(build_pack(full, {"z": b"her file"}, False, {}))[f"resumes/01_Zoë_Müller{extension}"] == b"her file"


def test_the_manager_is_told_that_criteria_were_edited_but_not_of_a_flag_to_undo_it(full):
    full.job.criteria = "saved"
    full.notices.append(  # as the first release stored it
        "The job's saved criteria are used in place of its text. --reset-criteria goes back to the text. "
        "The job has been edited since they were saved."
    )
    full = type(full).model_validate_json(full.model_dump_json())
    page = html.fromstring(members(build_pack(full, {"z": b"her PDF"}, False, {}))["shortlist.html"]).text_content()
    assert "--reset-criteria" not in page and "the job's saved criteria" in page and "has been edited" in page


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_pack_has_no_trace_of_anyone_else(full, resume, anonymous):
    text = everything_in(build_pack(full, {"z": b"her PDF", "q": b"Quentin"}, anonymous, {"z": resume}, notes=True))
    assert not re.findall(OTHERS, text) and "first one out" not in text and "files found" not in text
    assert "Stronger than [hidden]" in text and "The embedder could not be downloaded." in text


@pytest.mark.parametrize("anonymous", [False, True])
def test_notes_of_every_kind_stay_out_of_a_pack_unless_they_are_asked_for(full, resume, anonymous):
    zoe, asked = full.candidates[0], full.job.requirements[0].text
    zoe.other_decisions = [decision("reject", note="Wants 70k.")]
    zoe.corrections = [
        Correction(reviewer="Kim", note="Quentin told me.", at="", via="app", requirement=asked, status="met")
    ]
    zoe.assessments[0] = zoe.assessments[0].with_judgement(Judgement(source="reviewer", status="met", reason=""))
    without, with_notes = (
        everything_in(build_pack(full, {}, anonymous, {"z": resume}, notes=each)) for each in (False, True)
    )
    notes = ["Stronger than", "Wants 70k", "told me"]
    assert [note for note in notes if note in without] == [] and [note for note in notes if note in with_notes] == notes
    assert "Quentin" not in with_notes


def test_a_pack_without_names_has_none_anywhere(full, resume):
    pack = build_pack(full, {"z": TEXT.encode(), "letter": TEXT.encode()}, True, {"z": resume}, notes=True)
    assert not re.findall(ZOE, everything_in(pack))
    blind = members(pack)[f"resumes/01_Candidate_{reference('z')}.txt"].decode("utf-8-sig")
    assert "[hidden] built Python services, 2018-2024, and [hidden] led them." in blind


def test_a_resume_that_is_missing_is_named(full):
    assert "The resume of Zoë Müller was not available" in everything_in(build_pack(full, {}, False, {}))


def test_member_names_are_plain_and_distinct_whatever_the_applicants_are_called():
    paths = ["../../a.exe", "C:\\b.exe", "c.zip/CV.PDF"]
    names = ["../..\\up: <x>\u202e", "../..\\UP: <x>", "*" * 300]
    people = [candidate(name, path=path, possible_duplicates=paths) for name, path in zip(names, paths, strict=True)]
    files = members(build_pack(report(people), {each.document_id: b"text" for each in people}, False, {}))
    assert list(files)[2:] == ["resumes/01_up_x.txt", "resumes/01_UP_x_2.txt", "resumes/01_resume.pdf"]


def test_an_empty_shortlist_makes_no_pack():
    with pytest.raises(RolefitError, match="Nobody is on the shortlist"):
        build_pack(report([candidate("Ann", review=decision("reject"))]), {}, False, {})


def test_hiding_names_reaches_everyone_and_changes_no_result(full, resume):
    before = full.model_copy(deep=True)
    hidden = anonymize(full, {"z": resume})
    assert not re.findall(ZOE, hidden.model_dump_json()) and not re.findall(OTHERS, hidden.model_dump_json())
    kept = {"candidates": {"__all__": {"rank", "score", "shortlisted", "document_id", "parts"}}}
    assert hidden.model_dump(include=kept) == full.model_dump(include=kept) and full == before


def test_names_addresses_and_paths_are_hidden_without_the_resume(full):
    assert not re.findall(r"(?i)zo[eë]|m[uü]ller|zm77|\(202\)|application_17", anonymize(full, {}).model_dump_json())


def test_a_skill_that_is_also_the_name_stays_in_the_evidence():
    kafka = candidate("Kafka Stone", review=decision("approve", note="Kafka interviewed well."))
    kafka.assessments[0].evidence = [evidence("Ran Kafka for 120 000 000 events, 01/2018-03/2020, says Kafka Stone")]
    hidden = anonymize(report([kafka], size=9), {}).candidates[0]
    assert hidden.assessments[0].evidence[0].quote == "Ran Kafka for 120 000 000 events, 01/2018-03/2020, says [hidden]"
    assert hidden.review.note == "[hidden] interviewed well."


def test_a_name_is_hidden_in_a_script_without_spaces():
    hidden = anonymize(report([candidate("山田 太郎", summary="山田さんは経験豊富です")]), {})
    assert hidden.candidates[0].summary == "[hidden]さんは経験豊富です"


def test_a_label_outlasts_a_change_of_rank_and_duplicates_still_share_a_place():
    ann, ben = candidate("Ann", possible_duplicates=["ben.pdf"]), candidate("Ben", possible_duplicates=["ann.pdf"])
    one, other = anonymize(report([ann, ben]), {}), anonymize(report([ben, ann]), {})
    assert one.candidates[0].name == other.candidates[1].name != one.candidates[1].name
    assert len(places(one)) == 1


@pytest.mark.parametrize(
    ("name", "quote", "left"),
    [
        ("Will Park", "will.p{ark@examp1e.com", "[hidden]"),
        ("Will Park", "Blog at will.dev, where I will post", "Blog at [hidden], where I will post"),
        ("Curriculum Vitae", "Park, W. (2020). A paper.", "[hidden], W. (2020). A paper."),
    ],
)
def test_a_misread_address_a_user_name_or_a_misread_name_gives_nobody_away(name, quote, left):
    person = candidate(name, email="will.park@example.com")
    person.assessments[0].evidence = [evidence(quote)]
    assert anonymize(report([person]), {}).candidates[0].assessments[0].evidence[0].quote == left
