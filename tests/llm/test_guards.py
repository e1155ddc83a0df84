import pytest

from rolefit.judges.llm import budget, prompts
from rolefit.judges.llm.guards import find_quote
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


def test_a_long_resume_is_cut_to_the_retrieved_passages():
    subject = subject_of(
        resume("Ana Ruiz", *(f"Filed report {n} on the weather." for n in range(2000)), "Used Airflow.")
    )
    prompt = prompts.judge_prompt(subject, "Airflow " * 2000, passages_of(subject)[::-1], AS_OF)
    assert "Used Airflow." in prompt and budget.count_tokens(prompts.JUDGE + prompt) <= budget.PROMPT_TOKENS


@pytest.mark.parametrize("text", [TEXT, "管理了大型数据平台", "Разработка сервисов", "<|endoftext|> 2019-2024"])
def test_the_offline_estimate_is_no_lower_than_the_real_count(text, monkeypatch):
    real = len(budget._encoding().encode(text, disallowed_special=()))
    monkeypatch.setattr(budget, "_encoding", lambda: None)
    assert budget.count_tokens(text) >= real
