import json
import math

import pytest

from rolefit.errors import RolefitError
from rolefit.evaluation.metrics import average_precision, estimate, ndcg, pairs_right, spearman
from rolefit.evaluation.ranking_quality import read_qrels
from tests.in_process import rolefit
from tests.support import POOL, write

RUN = {"a": 4, "b": 3, "c": 2, "d": 1}


def test_the_measures_agree_with_figures_worked_out_by_formula():
    qrels = {"b": 2, "d": 1}
    assert ndcg(RUN, qrels) == pytest.approx((2 / math.log2(3) + 1 / math.log2(5)) / (2 + 1 / math.log2(3)))
    assert average_precision(RUN, qrels) == (1 / 2 + 2 / 4) / 2
    assert pairs_right(RUN, qrels) == 2 / 5
    assert spearman(RUN, {"a": 3, "b": 4, "c": 2, "d": 1}) == pytest.approx(1 - 6 * 2 / (4 * 15))


def test_one_score_for_all_is_no_better_than_chance():
    flat = dict.fromkeys(RUN, 1)
    assert (spearman(flat, {"a": 1}), pairs_right(flat, {"a": 1})) == (0, 0.5)


@pytest.mark.parametrize("measure", [ndcg, average_precision, spearman, pairs_right])
def test_a_job_without_a_good_resume_has_no_figure(measure):
    assert measure(RUN, {"a": 0}) is None


def test_an_interval_repeats_and_is_near_the_normal_one():
    found = estimate([0, 1] * 50)
    assert found == estimate([0, 1] * 50)
    assert (found.low, found.mean, found.high) == pytest.approx((0.402, 0.5, 0.598), abs=0.015)


def test_grades_are_read_as_a_spreadsheet_saves_them():
    [found] = read_qrels("job\tresume\tgrade\r\nmy job.txt\t2024\\a b.pdf\t1,5\r\n".encode("utf-16"), "q")
    assert found[:3] == ("my job.txt", "2024/a b.pdf", 1.5)
    with pytest.raises(RolefitError, match="q, line 2"):
        read_qrels(b"j.txt\ta.txt\t1\nj.txt\tb.txt\tgood\n", "q")


@pytest.mark.parametrize("line", ["j.txt;a, b.txt;1,5", 'j.txt,"a, b.txt",1.5', 'j.txt  "a, b.txt"  1.5'])
def test_columns_may_be_separated_by_other_marks(line):
    assert [found[:3] for found in read_qrels(line.encode(), "q")] == [("j.txt", "a, b.txt", 1.5)]


def test_the_command_compares_with_every_baseline_and_names_a_wrong_line(workdir):
    files = {f"set/{path.replace('pool/', 'resumes/').replace('job.', 'jobs/job.')}": t for path, t in POOL.items()}
    write(
        workdir,
        {**files, "set/resumes/empty.txt": "", "set/qrels.tsv": "job.txt\todile.txt\t2\njob.txt\travi.txt\t1\n"},
    )
    result = json.loads(rolefit("eval", "ranking", "set", "--json").stdout)
    assert list(result["differences"]) == ["token overlap", "BM25", "dense", "BM25 + dense"]
    assert result["figures"]["rolefit"]["nDCG@10"]["mean"] == 1
    assert result["not_read"] == ["empty.txt"]
    write(workdir, {"set/qrels.tsv": "job.txt\todile.txt\t2\njob.txt\tnobody.txt\t1\n"})
    failed = rolefit("eval", "ranking", "set", "--embeddings", "off")
    assert failed.returncode == 1 and "line 2" in failed.stderr and "nobody.txt" in failed.stderr
