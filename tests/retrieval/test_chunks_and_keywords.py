from rolefit.retrieval.chunking import STATEMENT_WORDS, chunk, statements
from rolefit.retrieval.fusion import fuse
from rolefit.retrieval.keywords import KeywordIndex, tokenize
from tests.matching.judging import parsed

RESUME = """{name}
sam@example.com

Summary
{name} is a nurse. Holds a B.Sc. from St. Mary's.

Experience
Staff Nurse, Hill Hospital, 2019 - 2024
- Cared for patients after surgery, and
  trained new staff.
- Ran the night shift.

Skills
Triage
"""


def chunks_of(text):
    resume = parsed(text)
    return resume, chunk(resume, resume.blind)


def test_statements_are_sentences_and_whole_bullets():
    resume = parsed(RESUME.format(name="Sam Taylor"))
    assert [part.text for part in statements(resume, resume.blind)] == [
        "is a nurse.",
        "Holds a B.Sc. from St. Mary's.",
        "Staff Nurse, Hill Hospital, 2019 - 2024",
        "Cared for patients after surgery, and trained new staff.",
        "Ran the night shift.",
        "Triage",
    ]


def test_no_chunk_crosses_a_section():
    resume, chunks = chunks_of(RESUME.format(name="Sam Taylor"))
    assert [each.section for each in chunks] == ["summary", "experience", "experience", "skills"]
    assert all(resume.section_at(each.start) == resume.section_at(each.end - 1) == each.section for each in chunks)


def test_the_length_of_a_name_moves_no_boundary():
    short, long = (chunks_of(RESUME.format(name=name))[1] for name in ("Al Wu", "Maximiliana Featherstonehaugh Smith"))
    assert [each.text for each in short] == [each.text for each in long]


def test_an_endless_line_is_cut_and_loses_no_word():
    words = [f"word{n}" for n in range(1000)]
    _, chunks = chunks_of("Skills\n" + " ".join(words))
    assert max(len(each.text.split()) for each in chunks) <= STATEMENT_WORDS
    assert " ".join(each.text for each in chunks).split() == words


def test_tokens_stay_whole():
    assert tokenize("C, C++17, C# and ASP.NET for R&D") == ["c", "c++", "17", "c#", "asp", ".net", "r&d"]


def test_forms_of_a_word_share_a_token_and_other_words_do_not():
    assert tokenize("Organised cafés, taught") == tokenize("organizing cafe teacher")
    assert set(tokenize("accounting marketing engine")).isdisjoint(tokenize("accounts market engineer"))


def test_bm25_ranks_only_the_texts_that_match_even_in_a_tiny_corpus():
    index = KeywordIndex(list(map(tokenize, ["baked bread", "python and sql", "python"])))
    assert index.rank(tokenize("SQL, Python")) == [1, 2]
    assert KeywordIndex(list(map(tokenize, ["python"]))).rank(["python"]) == [0]
    assert KeywordIndex([]).rank(["python"]) == KeywordIndex(list(map(tokenize, ["the"]))).rank(["python"]) == []


def test_fusion_prefers_agreement_to_one_first_place():
    assert fuse([["a", "b"], ["c", "b"]]) == [("b", 2 / 62), ("a", 1 / 61), ("c", 1 / 61)]
