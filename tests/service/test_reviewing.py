"""Decisions and corrections: what stands, what follows from it, and whose job it belongs to."""

import csv
import io
import shutil

import pytest

from rolefit.agent.jobs import read_job
from rolefit.errors import RolefitError
from rolefit.evaluation.verdict_labels import read_labels
from rolefit.evaluation.verdicts import evaluate
from rolefit.model import Requirement
from rolefit.model.shortlist import verdict_shown
from rolefit.reports.render import render
from rolefit.service import review
from rolefit.service.criteria import save_criteria
from rolefit.service.forgetting import erase, plan_erasure
from rolefit.service.labels import write_correction_set
from rolefit.service.similar import similar_applicants
from rolefit.service.standings import Standings
from tests.support import JOB, rank, resume, workspace, write

NIGHTJAR = {
    "pool/ravi.txt": resume("Ravi Menon", "Built pipelines in Python, scheduled by Nightjar."),
    "pool/uma.txt": resume("Uma Iyer", "Wrote Python.", "Scheduled the nightly loads with Nightjar."),
}


def person(report, path):
    return next(each for each in report.candidates if each.path == path)


def record(opened, report, path, made):
    job = report.job.id
    return review.record(opened.store, person(report, path).document_id, job, opened.store.jobs.text_hash(job), made)


def decide(opened, report, path, action, reviewer="Kim", note="", verdict=None, criteria=()):
    return record(opened, report, path, review.make_decision(action, reviewer, note, verdict, "app", criteria))


def correct(opened, report, path, requirement, status, **proof):
    text = review.stored_resume(opened.store, person(report, path).document_id)
    asked = review.find_requirement(report.job.requirements, requirement)
    record(opened, report, path, review.make_correction(text, asked, status, "Kim", "app", **proof))
    return opened.store.current_ranking(report.job.id)


async def test_a_rejection_stands_through_an_override_until_it_is_undone(workdir):
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)

        def after(action, verdict=None):
            decide(opened, report, "odile.txt", action, verdict=verdict)
            odile = person(opened.store.current_ranking(report.job.id), "odile.txt")
            return odile.shortlisted, odile.review and odile.review.decision, verdict_shown(odile)

        computed = person(report, "odile.txt").verdict
        assert after("reject") == (False, "reject", computed) and computed != "weak_match"
        assert after("override", "weak_match") == (False, "reject", "weak_match")
        assert after("undo") == (True, "override", "weak_match")
        assert after("undo") == (True, None, computed)


async def test_two_reviewers_at_once_both_count_and_the_later_is_told(workdir):
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)
        first = decide(opened, report, "ravi.txt", "approve", note="Keen")
        decide(opened, report, "tess.txt", "reject")
        second = decide(opened, report, "ravi.txt", "reject", "Sam", "Too junior")
        assert first.unseen == [] and [each.decision.note for each in second.unseen] == ["Keen"]
        now = opened.store.current_ranking(report.job.id)
        assert decide(opened, report, "ravi.txt", "undo", "Sam").unseen == []
    assert not person(now, "ravi.txt").shortlisted
    assert all(note in render(now, "md").decode() for note in ("Keen", "Too junior"))


async def test_the_spreadsheet_gives_a_rejections_criteria_as_a_reason_without_the_note(workdir):
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)
        decide(opened, report, "tess.txt", "reject", note="Rude", criteria=report.job.requirements[:2])
        table = render(opened.store.current_ranking(report.job.id), "csv").decode("utf-8-sig")
    reasons = {row["File"]: row["Reason to give the applicant"] for row in csv.DictReader(io.StringIO(table))}
    assert reasons["tess.txt"].endswith("“5+ years of Python” and “Experience with Airflow”.")
    assert "Rude" not in reasons["tess.txt"] and reasons["odile.txt"] == ""


async def test_corrections_move_the_score_and_the_order_follow_their_criterion_and_can_be_undone(workdir):
    write(workdir, NIGHTJAR)
    async with workspace(embeddings="off") as opened:
        report = await rank(opened, top=1)
        correct(opened, report, "odile.txt", "R2", "missing", note="She only watched")
        now = correct(opened, report, "ravi.txt", "experience with airflow", "met", quote="Scheduled by nightjar")
        ravi, airflow = now.candidates[0], now.candidates[0].assessments[1]
        assert (ravi.path, ravi.rank, ravi.shortlisted) == ("ravi.txt", 1, True)
        assert ravi.score > ravi.computed_score == person(report, "ravi.txt").score
        assert (airflow.source, airflow.built_in.status) == ("reviewer", "missing")
        assert airflow.evidence[0].quote == "scheduled by Nightjar" and "Airflow" not in ravi.summary
        assert opened.store.current_results(now.job.id, [person(report, "ravi.txt")]) == [ravi]
        for format in ("md", "html", "csv"):
            text = render(now, format).decode()
            assert "The built-in judge says missing." in text and f"{ravi.computed_score:g}" in text

        write(workdir, {"job.txt": JOB.replace("Requirements\n", "Requirements\n- Experience with Perl\n")})
        report = await rank(opened, top=1)
        assert [each.source for each in report.candidates[0].assessments].index("reviewer") == 2
        undone = person(correct(opened, report, "ravi.txt", "R3", "undo"), "ravi.txt")
        assert (undone.score, undone.corrections) == (undone.computed_score, [])


async def test_a_correction_lifts_a_knockout_and_the_notice_that_nobody_meets_it(workdir):
    async with workspace(embeddings="off") as opened:
        licence = Requirement(id="", text="Forklift licence", priority="must", use="knockout")
        save_criteria(opened, await read_job(opened, "job.txt"), [licence])
        report = await rank(opened)
        now = correct(opened, report, "tess.txt", "R1", "met", note="Showed it at interview")
    assert any("fully meets" in each for each in report.notices) and not any("fully meets" in n for n in now.notices)
    assert (now.candidates[0].path, now.candidates[0].shortlisted, now.candidates[0].doubts) == ("tess.txt", True, [])
    assert "lacks_knockout" not in now.candidates[0].flags


async def test_a_correction_needs_real_proof_and_a_real_requirement(workdir):
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)
        for requirement, proof, message in [
            ("R2", {}, "needs a quote"),
            ("R2", {"quote": "ran Airflow", "note": "Sure"}, "does not have the words"),
            ("R9", {"note": "Sure"}, "R2  Experience with Airflow"),
        ]:
            with pytest.raises(RolefitError, match=message):
                correct(opened, report, "ravi.txt", requirement, "met", **proof)
        assert opened.store.decisions.history() == []


async def test_those_who_say_much_the_same_are_offered_and_nobody_is_lowered_who_shows_more(workdir):
    excel = {
        "pool/vic.txt": resume("Vic Adair", "Used Excel."),
        "pool/wen.txt": resume("Wen Ito", "Used Excel.", "Baked."),
    }
    write(workdir, NIGHTJAR | excel | {"pool/xia.txt": resume("Xia Bell", "Used Excel for pivot tables.")})
    write(workdir, {"job.txt": JOB + "- Excel or pivot tables\n"})
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)

        def offered(path, id, status, **proof):
            now = correct(opened, report, path, id, status, **proof)
            asked = review.find_requirement(now.job.requirements, id)
            return {
                o.candidate.path: o.passage.quote
                for o in similar_applicants(opened.store, now, person(now, path), asked)
            }

        assert offered("ravi.txt", "R2", "met", note="Said so by phone") == {}
        assert offered("ravi.txt", "R2", "met", quote="scheduled by Nightjar") == {
            "uma.txt": "Scheduled the nightly loads with Nightjar."
        }
        assert list(offered("vic.txt", "R4", "missing")) == ["wen.txt"]


async def test_exported_corrections_are_labels_that_can_be_measured_and_erasure_reaches_them(workdir):
    write(workdir, NIGHTJAR)
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)
        correct(opened, report, "ravi.txt", "R2", "met", quote="scheduled by Nightjar", note="Quokka")
        correct(opened, report, "uma.txt", "R2", "unclear")
        folder, _ = await write_correction_set(opened, "job.txt", "logs")
        measured = await evaluate(opened, f"{folder}/jobs", f"{folder}/resumes", read_labels(workdir / folder))
        assert measured.labels == 1 and measured.confusion["met"]["missing"] == 1
        await erase(opened, await plan_erasure(opened, "pool/ravi.txt"), originals=True)
    left = b"".join(path.read_bytes() for path in workdir.rglob("*") if path.is_file())
    assert b"Quokka" not in left and b"Menon" not in left
    assert not any((workdir / "logs").iterdir())


async def test_an_erasure_keeps_a_folder_of_corrections_that_holds_a_file_of_the_users(workdir):
    async with workspace(embeddings="off") as opened:
        correct(opened, await rank(opened), "ravi.txt", "R2", "unclear")
        folder, _ = await write_correction_set(opened, "job.txt", "logs")
        write(workdir / folder, {"jobs/mine.txt": "Ask about the night shift."})
        done = await erase(opened, await plan_erasure(opened, "pool/ravi.txt"), originals=True)
    assert sorted(path.name for path in (workdir / folder).rglob("*")) == ["jobs", "mine.txt"] and not done.unreached


async def test_a_copy_starts_from_the_criteria_without_the_decisions_and_drops_them_when_rewritten(workdir):
    async with workspace(embeddings="off") as opened:
        save_criteria(opened, await read_job(opened, "job.txt"), [Requirement(id="", text="Billing", priority="must")])
        decide(opened, await rank(opened), "ravi.txt", "reject")
        write(workdir, {"leeds.txt": JOB})
        copy = await rank(opened, "leeds.txt")
        assert copy.job.requirements[0].text == "Billing" and person(copy, "ravi.txt").review is None
        write(workdir, {"leeds.txt": JOB + "\nThe office is in Leeds.\n"})
        assert (await read_job(opened, "leeds.txt")).criteria == "saved"
        write(workdir, {"leeds.txt": "Baker\n\nRequirements\n- Experience with sourdough\n"})
        rewritten = await read_job(opened, "leeds.txt")
        assert (rewritten.id, rewritten.criteria) == (copy.job.id, "job")
        assert (await read_job(opened, "job.txt")).criteria == "saved"


async def test_a_project_copied_with_its_data_folder_keeps_its_decisions(workdir, tmp_path_factory, monkeypatch):
    async with workspace(embeddings="off") as opened:
        decide(opened, await rank(opened), "ravi.txt", "reject")
    monkeypatch.chdir(shutil.copytree(workdir, tmp_path_factory.mktemp("elsewhere") / "project"))
    async with workspace(embeddings="off") as opened:
        assert person(await rank(opened), "ravi.txt").review.decision == "reject"


async def test_later_decisions_are_not_shown_as_moves_that_the_ranking_made(workdir):
    async with workspace(embeddings="off") as opened:
        await rank(opened, top=1)
        criteria = [Requirement(id="", text=text, priority="must") for text in ("Airflow", "Kubernetes", "Sourdough")]
        save_criteria(opened, await read_job(opened, "job.txt"), criteria)
        report, standings = await rank(opened, top=1), Standings(opened.store)
        assert report.candidates[0].path == "odile.txt"
        decide(opened, report, "odile.txt", "reject")
        assert standings.of(report.job.id).movement == ([], [], True)


@pytest.mark.parametrize(("title", "is_same_job"), [("DATA ENGINEER", True), ("Head Baker", False)])
async def test_a_file_in_another_format_takes_a_deleted_jobs_decisions_only_under_its_title(
    workdir, title, is_same_job
):
    async with workspace(embeddings="off") as opened:
        decide(opened, await rank(opened), "ravi.txt", "reject")
        (workdir / "job.txt").unlink()
        write(workdir, {"job.md": "# " + JOB.replace("Data Engineer", title)})
        assert bool(person(await rank(opened, "job.md"), "ravi.txt").review) == is_same_job
