import pytest

from rolefit.advert.criteria_file import read_criteria
from rolefit.advert.reader import parse_jd
from rolefit.agent.jobs import read_job
from rolefit.errors import RolefitError
from rolefit.judges.llm.draft import draft_criteria
from rolefit.reports.criteria import criteria_file
from rolefit.service.criteria import review_draft
from tests.in_process import rolefit
from tests.llm.scripted import prompt_of, refuses, says, says_text, scripted
from tests.llm.subjects import chat_with
from tests.support import workspace, write

ADVERT = """Bookkeeper

We have kept the books of 12 farms since 1990.

Requirements
- The successful applicant will bring at least 3 years of bookkeeping, gained in a busy office
- You know your way around Xero, and can teach it to our clients
- Experience running payroll, ideally for seasonal staff
- Aged under 30
"""


def proposes(*items):
    return says(criteria=[{"text": text, "quote": quote, "priority": priority} for text, quote, priority in items])


GOOD = proposes(("3+ years of bookkeeping", "at least 3 years of bookkeeping", "must"), ("Xero", "around xero", "nice"))


async def drafted(reply, advert=ADVERT):
    with scripted(lambda body: reply) as server:
        async with chat_with(server.url) as chat:
            return await draft_criteria(chat, parse_jd(advert)), server


async def test_only_what_the_advert_backs_is_kept():
    draft, _ = await drafted(
        proposes(
            ("12+ years of bookkeeping", "3 years of bookkeeping", "must"),
            ("Experience with Sage", "way around Xero", "must"),
            ("QuickBooks", "teach it to our clients", "nice"),
            ("A degree", "a degree in accounting", "must"),
            ("Aged under 30", "Aged under 30", "must"),
            ("Payroll", "running payroll", "nice"),
            ("payroll", "Experience running payroll", "must"),
        )
    )
    assert [(each.text, each.priority, draft.advert_words[each.id]) for each in draft.requirements] == [
        ("3 years of bookkeeping", "must", "3 years of bookkeeping"),
        ("way around Xero", "must", "way around Xero"),
        ("teach it to our clients", "nice", "teach it to our clients"),
        ("Payroll", "nice", "running payroll"),
    ]
    said = " ".join(draft.notices)
    assert all(each in said for each in ("12+ years", "Sage", "A degree", "protected trait", "fewer than 5"))


async def test_no_more_than_ten_are_kept_and_a_long_advert_keeps_its_requirements():
    advert = ADVERT.replace("We have", "We love the land, and our story goes on. " * 600 + "We have")
    many = proposes(*((f"payroll of kind {letter}", "running payroll", "must") for letter in "abcdefghijkl"))
    draft, server = await drafted(many, advert)
    assert len(draft.requirements) == 10 and "too long" in draft.notices[0]
    assert "running payroll" in prompt_of(server.requests[0])


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (refuses(403, "Not in your plan."), "Not in your plan"),
        (says_text("Here you go!"), "not in the form"),
        (says(criteria="Xero"), "no list of criteria"),
        (proposes(("Sage", "Sage", "must")), "no criterion that the advert backs"),
    ],
)
async def test_no_usable_draft_is_an_error(reply, said):
    with pytest.raises(RolefitError, match=said):
        await drafted(reply)


async def test_the_draft_is_a_criteria_file_in_either_format_and_is_not_saved(workdir):
    write(workdir, {"job.txt": ADVERT})
    with scripted(lambda body: GOOD) as server:
        async with workspace(llm="tiny", llm_url=server.url) as opened:
            review, _ = await review_draft(opened, await read_job(opened, "job.txt"))
            assert (await read_job(opened, "job.txt")).criteria == "job"
    for format in "csv", "xlsx":
        assert read_criteria(criteria_file(review, format), f"draft.{format}") == (review.job.requirements, [])


def test_the_command_prints_the_draft_with_the_adverts_words_and_needs_a_model(workdir):
    write(workdir, {"job.txt": ADVERT})
    with scripted(lambda body: GOOD) as server:
        done = rolefit("criteria", "--jd", "job.txt", "--draft", "--llm", "tiny", "--llm-url", server.url)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[1:3] == [
        "must,1,3+ years of bookkeeping,score,at least 3 years of bookkeeping",
        "nice,1,Xero,score,around Xero",
    ]
    done = rolefit("criteria", "--jd", "job.txt", "--draft", "--llm", "off")
    assert done.returncode == 1 and "A draft needs an LLM" in done.stderr and not done.stdout
