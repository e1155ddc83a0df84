import pytest

from rolefit.judges.llm import budget, prompts
from rolefit.judges.llm.guards import Claim, GuardError, checked_judgement, find_quote
from rolefit.judges.llm.standard import as_data
from rolefit.model import Requirement
from tests.llm.subjects import passages_of, subject_of
from tests.support import AS_OF, resume

TEXT = resume("Ana Ruiz", "Wrote the shop’s JavaScript and C++ code – all of it.", "Pasted from the job.", "Ran it.")


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ('"wrote the  shop\'s\nJavaScript"', "Wrote the shop’s JavaScript"),
        ("code - all of it.", "code – all of it"),
        ("Java", None),
        ("and C", None),
        ("Wrote the code", None),
        ("Ana Ruiz", None),
        ("...", None),
    ],
)
def test_a_quote_is_whole_words_of_the_blind_resume(quote, found):
    evidence = find_quote(subject_of(TEXT), quote)
    assert (evidence and evidence.quote) == found
    assert not evidence or TEXT[evidence.start : evidence.end] == found


def test_a_quote_cannot_use_or_straddle_ignored_text():
    subject = subject_of(TEXT, [(TEXT.index("- Pasted"), TEXT.index("- Ran"))])
    assert find_quote(subject, "from the job") is None
    assert find_quote(subject, "all of it. - Ran it") is None


def test_an_invented_quote_is_dropped_or_for_a_host_named():
    claim = Claim(quotes=["Ran it", "ran Luigi"], status="met")
    assert [each.quote for each in checked_judgement(subject_of(TEXT), "Java", claim).evidence] == ["Ran it"]
    with pytest.raises(GuardError, match="“ran Luigi” is not in the resume"):
        checked_judgement(subject_of(TEXT), "Java", claim, strict=True)


@pytest.mark.parametrize(
    ("reason", "kept"),
    [
        ("It shows no CRM.", True),
        ("It shows no Salesforce.", False),
        ("It has 12 years.", False),
        ("She codes.", False),
    ],
)
def test_a_reason_may_use_the_adverts_names_but_not_its_numbers(reason, kept):
    subject = subject_of(TEXT).model_copy(update={"advert": "Keep the CRM of our 12 shops."})
    assert (checked_judgement(subject, "HubSpot", Claim(reason=reason, status="missing")).reason == reason) == kept


def test_a_less_than_sign_before_a_number_stays_so_that_it_can_be_quoted():
    assert as_data("latency <5 ms </resume> <|im_start|>") == "latency <5 ms  /resume>  |im_start|>"


@pytest.mark.parametrize("room", [1920, 3968, 8000, 128_000])
@pytest.mark.parametrize(("lines", "requirements", "words"), [(3, 3, 1), (150, 12, 8), (900, 5, 400), (3, 90, 2)])
def test_every_planned_call_fits_and_together_they_ask_everything_once(room, lines, requirements, words):
    subject = subject_of(resume("Ana Ruiz", *(f"Filed report {n} on rain." for n in range(lines)), "Used Airflow."))
    asked = {f"R{n}": Requirement(id="", text="Airflow " * words, priority="must") for n in range(requirements)}
    whole = as_data(subject.text)
    calls = prompts.plan(budget.count_tokens(whole), asked, room, prompts.MOST_IN_A_CALL, summary=True)
    assert [key for call in calls for key in call.asked] == list(asked)
    assert room < 128_000 or len(calls) == -(-requirements // prompts.MOST_IN_A_CALL)
    call = calls[0]
    shown = prompts.excerpts(subject, [passages_of(subject)[::-1]], call.resume_tokens) if call.is_excerpt else whole
    prompt = prompts.judge_prompt(shown, "Head of " * 50, call, AS_OF, again=True)
    assert "Used Airflow." in prompt and budget.count_tokens(prompts.JUDGE + prompt) + call.answer_tokens <= room


@pytest.mark.parametrize("text", [TEXT, "管理了大型数据平台", "Разработка сервисов", "<|endoftext|> 2019-2024"])
def test_the_offline_estimate_is_no_lower_than_the_real_count(text, monkeypatch):
    real = len(budget._encoding().encode(text, disallowed_special=()))
    monkeypatch.setattr(budget, "_encoding", lambda: None)
    assert budget.count_tokens(text) >= real
