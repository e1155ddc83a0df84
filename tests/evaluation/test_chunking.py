"""`rolefit eval chunking`."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolefit.errors import RolefitError
from rolefit.evaluation.chunking import BUDGET_WORDS, estimate, found, windows
from rolefit.evaluation.chunking_questions import Question, locate, read_rows
from rolefit.resume.model import Resume
from tests.in_process import rolefit
from tests.support import POOL, write

HEADER = "resume\tquestion\tevidence\n"


def numbered(count):
    return Resume(sha256="0", parser_version=0, text=" ".join(f"w{n}" for n in range(count)))


def question(resume, evidence):
    return Question(resume, "?", locate(evidence, resume.text), evidence)


def evaluate(*words, **options):
    done = rolefit("eval", "chunking", "--json", *words, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 60), st.integers(4, 20), st.integers(0, 3))
def test_windows_hold_every_word_and_each_brings_a_new_one(count, size, overlap):
    resume, seen = numbered(count), []
    for window in windows(resume, size, overlap):
        words = window.text.split()
        assert len(words) <= size and window.text == resume.text[window.start : window.end]
        new = [word for word in words if word not in seen]
        assert new
        seen += new
    assert seen == resume.text.split()


def test_evidence_is_found_only_when_all_of_it_is_retrieved():
    resume = numbered(300)
    chunks = windows(resume, 10, 0)
    assert found(question(resume, "w1 w2"), chunks) == {"top_1": True, "top_k": True, "budget": True}
    assert found(question(resume, "w9 w10"), chunks) == {"top_1": False, "top_k": True, "budget": True}
    assert found(question(resume, "w39 w40"), chunks) == {"top_1": False, "top_k": False, "budget": True}


def test_the_budget_of_words_is_the_same_for_big_chunks_and_small():
    resume = numbered(300)
    for chunks in (windows(resume, 7, 0), windows(resume, 60, 20), windows(resume, 250, 0)):
        assert found(question(resume, f"w{BUDGET_WORDS - 1}"), chunks)["budget"]
        assert not found(question(resume, f"w{BUDGET_WORDS}"), chunks)["budget"]


def test_evidence_is_located_by_whole_words():
    assert len(locate("java, GO", "Java Go; JavaScript Go; java\n- go")) == 2
    assert not locate("C", "C++ and C#")


def test_the_interval_draws_resumes_and_not_questions():
    values = [1.0] * 50 + [0.0] * 50
    assert estimate(values, ["a"] * 50 + ["b"] * 50).interval == (0, 1)
    assert estimate(values, [str(n) for n in range(100)]).interval == pytest.approx((0.4, 0.6), abs=0.011)
    assert estimate(values, ["a"] * 100).interval is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_as_a_spreadsheet_saves_it_reads_the_same(tmp_path, encoding):
    table = 'Evidence\tResume\tQuestion\r\n"Café, ""Le Nid"""\ta.txt\t"Where?\r\n\t\t\r\nPython\tb.txt\tWhat?\r\n'
    (tmp_path / "q.tsv").write_bytes(table.encode(encoding))
    assert read_rows(tmp_path / "q.tsv") == [
        (2, "a.txt", '"Where?', 'Café, "Le Nid"', ""),
        (4, "b.txt", "What?", "Python", ""),
    ]


@pytest.mark.parametrize(
    ("table", "words"), [("resume,question,evidence\n", "no column resume"), (None, "Cannot read")]
)
def test_a_bad_table_is_an_error_that_gives_the_format(tmp_path, table, words):
    write(tmp_path, {"q.tsv": table} if table else {})
    with pytest.raises(RolefitError, match=f"{words}.*with tabs between them"):
        read_rows(tmp_path / "q.tsv")


def test_with_no_argument_every_sample_question_is_used_and_nothing_is_stored(tmp_path):
    report = evaluate(cwd=tmp_path)
    assert (report["questions"], report["resumes"], report["left_out"]) == (60, 10, [])
    ours, naive = report["chunkers"]["section-first"], report["chunkers"]["naive-100"]
    for measure, difference in naive["against_section_first"].items():
        expected = naive["found"][measure]["mean"] - ours["found"][measure]["mean"]
        assert difference["mean"] == pytest.approx(expected, abs=0.001)
    assert ours["found"]["budget"]["mean"] > 0.8
    assert ours["storage"]["vector_bytes"] == ours["storage"]["chunks"] * 384 * 2
    assert not list(tmp_path.iterdir())


def test_a_users_folder_is_measured_and_each_unusable_row_is_named(tmp_path):
    rows = [
        "odile.txt\tWhich pipeline did they build?\tQuillfeather pipeline",
        "odile.txt\tDo they sail?\tsailed a yacht",
        "odile.txt\tWho is it?\tVantongeren",
        "gone.txt\tWho?\tanything",
        "../secret.txt\tWhat?\tsourdough",
        "odile.txt\tNo evidence?",
    ]
    files = {"resumes/odile.txt": POOL["pool/odile.txt"], "secret.txt": POOL["pool/tess.txt"]}
    write(tmp_path, files | {"questions.tsv": HEADER + "\n".join(rows)})
    report = evaluate(tmp_path, env={"ROLEFIT_EMBEDDINGS": "off"})
    assert report["embeddings"] is None and report["questions"] == 1
    assert [why.partition(":")[0] for why in report["left_out"]] == [f"Line {n}" for n in range(3, 8)]
    assert report["chunkers"]["section-first"]["found"]["top_1"] == {"mean": 1, "interval": None}
    table = rolefit("eval", "chunking", tmp_path, "--embeddings", "off")
    assert "1.00 (no interval)" in table.stdout and "Questions left out: 5." in table.stderr


def test_no_usable_question_is_an_error(tmp_path):
    write(tmp_path, {"questions.tsv": HEADER + "gone.txt\tWho?\tanything"})
    done = rolefit("eval", "chunking", tmp_path)
    assert done.returncode == 1 and "has no usable question" in done.stderr


@pytest.mark.parametrize("experiment", ["ranking", "chunking"])
def test_each_experiment_takes_settings_from_the_environment(tmp_path, experiment):
    done = rolefit("eval", experiment, ".", cwd=tmp_path, env={"ROLEFIT_AS_OF": "soon"})
    assert done.returncode == 2 and f"rolefit eval {experiment}" in done.stderr and "ROLEFIT_AS_OF" in done.stderr
