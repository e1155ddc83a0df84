import json

import pytest

from rolefit.errors import RolefitError
from rolefit.evaluation.dataset import find_file
from rolefit.evaluation.verdict_labels import read_labels
from rolefit.evaluation.verdicts import SAMPLE_SET, LabelledVerdict, compare, evaluate, measure
from tests.in_process import rolefit
from tests.llm import scripted as llm
from tests.support import POOL, rank, workspace, write

HEADER = "job,resume,requirement,status\n"
DATA_SET = {f"set/{path.replace('pool/', 'resumes/').replace('job.', 'jobs/job.')}": t for path, t in POOL.items()}


def verdict(label, status, confidence):
    return LabelledVerdict(job="j", resume="r", requirement="q", label=label, status=status, confidence=confidence)


def labels_in(folder, files):
    write(folder, files)
    return [label[:4] for label in read_labels(folder)]


async def judged(folder, rows):
    write(folder, {**DATA_SET, "set/verdicts.csv": HEADER + rows})
    async with workspace(embeddings="off") as opened:
        return await evaluate(opened, "set/jobs", "set/resumes", read_labels(folder / "set"))


def test_the_figures_agree_with_those_worked_out_by_hand():
    report = measure(
        [
            verdict("met", "met", 1.0),
            verdict("met", "missing", 0.6),
            verdict("missing", "met", 0.9),
            verdict("missing", "missing", 0.95),
            verdict("partial", "met", 0.68),
            verdict("partial", "partial", 0.64),
            verdict("met", "partial", 0.64),
            verdict("met", "unclear", None),
        ],
        [],
    )
    assert report.confusion["missing"] == {"met": 1, "partial": 0, "missing": 1, "unclear": 0}
    assert (report.exact, report.met_precision, report.met_recall) == (3 / 8, 1 / 3, 1 / 4)
    assert (report.opposite, report.sure, report.opposite_when_sure) == (2 / 8, 3 / 8, 1 / 3)
    bands = [list(band.model_dump().values()) for band in report.calibration]
    assert bands == [pytest.approx([0.6, 0.7, 4, 0.64, 1 / 4]), pytest.approx([0.9, 1, 3, 0.95, 2 / 3])]
    assert report.expected_calibration_error == pytest.approx((4 * (0.64 - 1 / 4) + 3 * (0.95 - 2 / 3)) / 7)
    assert [each.confidence for each in report.errors] == [0.9, 0.6]


def test_a_share_of_nothing_is_undefined():
    report = measure([verdict("missing", "unclear", None)], [])
    assert report.exact == 0
    assert {report.met_precision, report.met_recall, report.opposite_when_sure} == {None}
    assert report.expected_calibration_error is None


@pytest.mark.parametrize(
    "saved",
    [
        HEADER + 'j,a.pdf,"Word, Excel",met\nj,b.pdf,Café work,missing\nj,c.pdf,Typing,-\n',
        "Labels, May\r\n;;;\r\nJob;Résumé;Requirement;Status\r\nj;a.pdf;Word, Excel;Met.\r\n\r\n"
        "j; b.pdf ;Café  work;MISSING\r\n",
        "status\tnote\trequirement\tresume\tjob\nmet\tsure\tWord, Excel\ta.pdf\tj\nmissing\t\tCafé work\tb.pdf\tj",
        'j,a.pdf,"Word,\nExcel",met\n' + HEADER + HEADER + "j,b.pdf,Café work,missing\n",
    ],
    ids=["plain", "title and semicolons", "other columns", "header sorted down and repeated"],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_labels_are_read_as_a_spreadsheet_saves_them(tmp_path, saved, encoding):
    assert labels_in(tmp_path, {"Verdicts.CSV": saved.encode(encoding)}) == [
        ("j", "a.pdf", "Word, Excel", "met"),
        ("j", "b.pdf", "Café work", "missing"),
    ]


def test_a_job_s_json_file_has_a_letter_for_each_requirement(tmp_path):
    labels = {"judged": ["Word", "Excel"], "resumes": {"a": {"grade": 2, "status": "M-"}, "b": {"status": "PN"}}}
    assert labels_in(tmp_path, {"labels/j.json": json.dumps(labels)}) == [
        ("j", "a", "Word", "met"),
        ("j", "b", "Word", "partial"),
        ("j", "b", "Excel", "missing"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("notes.txt", "", "Found no labels.*verdicts.csv"),
        ("verdicts.csv", "", "Found no labels"),
        ("verdicts.csv", "Labels\njob,resume,text,status\n", "line 2: .* one column requirement, and has 0"),
        ("verdicts.csv", "job,resume,requirement,status,Status\n", "line 1: .* one column status, and has 2"),
        ("verdicts.csv", HEADER + "\nj,a,Word,yes\n", 'line 3: the status is "yes". Write met, partial or missing'),
        ("verdicts.csv", HEADER + "j,,Word,met\n", "line 2: the resume is empty"),
        ("verdicts.csv", HEADER + "j,a,Word\n", "line 2: the status is empty"),
        ("verdicts.csv", "job,resume,status,requirement\nj,a,met,Word, Excel\n", "line 2: .* more cells.* quotes"),
        ("labels/j.json", '{\n"judged": [,]}', "j.json: .* line 2"),
        ("labels/j.json", '{"judged": [], "resumes": {"a": {}}}', "j.json, resumes, a, status: .* Write it like"),
        ("labels/j.json", '{"judged": [" "], "resumes": {}}', "requirement 1 of judged is empty"),
        ("labels/j.json", '{"judged": ["Word"], "resumes": {"a": {"status": "MM"}}}', "resume a: .* each of the 1"),
        ("labels/j.json", '{"judged": ["Word"], "resumes": {"a": {"status": "Y"}}}', r'"Y".* M \(met\)'),
    ],
)
def test_a_bad_label_is_named_with_its_remedy(tmp_path, name, content, message):
    with pytest.raises(RolefitError, match=message):
        labels_in(tmp_path, {name: content})


def test_a_file_may_be_named_loosely_unless_that_fits_two():
    known = ["2024/Ana.pdf", "bo.pdf", "bo.docx"]
    assert find_file("2024\\ana", known, "resumes/", "here") == "2024/Ana.pdf"
    with pytest.raises(RolefitError, match=r"here: bo could be bo\.pdf or bo\.docx"):
        find_file("bo", known, "resumes/", "here")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("job,nobody.txt,Python,met", "line 3: resumes/ has no nobody.txt"),
        ("job.txt,odile.txt,python,missing", "line 3: .* but met in .*line 2. Keep one"),
    ],
)
async def test_a_label_must_name_a_file_and_agree_with_the_others(workdir, row, message):
    with pytest.raises(RolefitError, match=message):
        await judged(workdir, f"job,odile,Python,met\n{row}\n")


async def test_what_cannot_be_judged_is_reported_and_counted(workdir):
    write(workdir, {"set/resumes/broken.pdf": b"%PDF-1.4 cut off", "set/resumes/unlabelled.txt": ""})
    report = await judged(workdir, "job,broken,Python,met\njob,odile,Must be female,met\njob,odile,Python,partial\n")
    unread, refused = report.not_judged
    assert unread.startswith("broken.pdf cannot be read") and "protected trait" in refused
    assert (report.labels, report.confusion["met"]["unclear"]) == (3, 2)
    assert sum(band.count for band in report.calibration) == 1


async def test_the_labelled_requirements_do_not_become_the_job_s_criteria(workdir):
    await judged(workdir, "job,tess,Sourdough,met\n")
    async with workspace(embeddings="off") as opened:
        job = (await rank(opened, "set/jobs/job.txt", "set/resumes")).job
    assert job.criteria == "job" and "Sourdough" not in [each.text for each in job.requirements]


def test_the_command_gives_the_same_figures_for_both_forms_and_quotes_its_errors(workdir):
    rows = "job.txt,odile.txt,Airflow,missing\n" + "job.txt,tess.txt,Airflow,missing\n" * 2
    write(workdir, {**DATA_SET, "set/verdicts.csv": HEADER + rows})
    words = ("eval", "verdicts", "set", "--embeddings", "off")
    from_csv = json.loads(rolefit(*words, "--json").stdout)
    assert (from_csv["labels"], from_csv["exact"], from_csv["opposite"]) == (2, 0.5, 0.5)
    assert "errors" not in from_csv
    (workdir / "set/verdicts.csv").unlink()
    labels = {"judged": ["Airflow"], "resumes": {"odile": {"status": "N"}, "tess": {"status": "N"}}}
    write(workdir, {"set/labels/job.json": json.dumps(labels)})
    from_json = json.loads(rolefit(*words, "--json", "--errors").stdout)
    assert [each["resume"] for each in from_json.pop("errors")] == ["odile.txt"]
    assert from_json == from_csv
    shown = rolefit(*words, "--errors").stdout
    assert "labelled missing, judged met" in shown and "Quillfeather pipeline" in shown


@pytest.mark.parametrize(
    ("right", "unusable", "outcome"),
    [
        ([2] * 8, 0, "better"),
        ([0] * 8, 0, "worse"),
        ([2, 0] * 4, 0, "undecided"),
        ([2] * 3, 0, "undecided"),
        ([0] * 8, 2, "unusable"),
    ],
)
def test_a_model_beats_the_built_in_judge_only_beyond_chance(right, unusable, outcome):
    def verdicts(counts):
        return [
            verdict("met", "met" if number < count else "partial", None).model_copy(update={"resume": str(resume)})
            for resume, count in enumerate(counts)
            for number in range(2)
        ]

    found = compare("m", verdicts(right), verdicts([1] * len(right)), {"error 429": unusable})
    assert (found.outcome, found.gain) == (outcome, sum(right) / len(right) / 2 - 0.5)


def test_a_model_is_measured_on_the_fictional_set_which_stays_out_of_the_data_folder(workdir):
    labels = read_labels(SAMPLE_SET)
    texts = {label.resume: (SAMPLE_SET / "resumes" / label.resume).read_text(encoding="utf-8") for label in labels}
    assert all("This resume is fictional" in text for text in texts.values())

    def knows_the_labels(requirement, shown):
        shared = {name: len(set(text.splitlines()) & set(shown.splitlines())) for name, text in texts.items()}
        asked = max(shared, key=shared.get), requirement
        status = next((each.status for each in labels if (each.resume, each.requirement) == asked), "unclear")
        return llm.verdict(status, "an invented quote" if "CPA" in requirement else "This resume is fictional")

    with llm.scripted(llm.judging(knows_the_labels)) as server:
        done = rolefit("eval", "verdicts", "--llm", "tiny", "--llm-url", server.url, "--embeddings", "off", "--errors")
    assert done.returncode == 0, done.stderr
    assert f"Labels: {len(labels)}. Jobs: 3. Resumes: 12." in done.stdout and "Not judged" not in done.stdout
    assert "1: it said met without a quote" in done.stdout and f"{1 - 1 / len(labels):.1%}" in done.stdout
    assert "tiny beats the built-in judge" in done.stdout and not (workdir / ".rolefit").exists()
