"""Knock-outs in a real ranking, and an advert that is edited under its saved criteria."""

import dataclasses
import json
from pathlib import Path

from rolefit.advert.criteria_file import read_criteria
from rolefit.agent.jobs import read_job
from rolefit.mcp.client import MCPClient
from rolefit.service.criteria import review_criteria, save_criteria
from tests.in_process import match, rolefit
from tests.llm.scripted import says, scripted
from tests.reports.reading import members
from tests.support import JOB, command, rank, workspace, write

PLAIN = ("--embeddings", "off")
KNOCKOUT = "priority,weight,text,use\nmust,9,Python,\nmust,9,Airflow,\nnice,1,Sourdough,knockout\n"
EDITED = JOB.replace("- Experience with Airflow", "- Kubernetes").replace("have\n- Kubernetes", "have\n- Snowflake")


def test_a_knockout_reorders_and_changes_no_score(workdir):
    write(workdir, {"k.csv": KNOCKOUT, "plain.csv": KNOCKOUT.replace("knockout", "")})
    plain, report = (match(*PLAIN, "--criteria", name)["candidates"] for name in ("plain.csv", "k.csv"))
    assert [(each["path"], each["flags"], each["shortlisted"]) for each in report] == [
        ("tess.txt", [], True),
        ("odile.txt", ["lacks_knockout"], False),
        ("ravi.txt", ["lacks_knockout"], False),
    ]
    assert [each["score"] for each in report] == [plain[number]["score"] for number in (2, 0, 1)]


def test_a_model_lifts_nobody_over_a_knockout(workdir):
    write(workdir, {"k.csv": KNOCKOUT})
    with scripted(lambda _: says(quotes=[], reason="Not there.", status="missing")) as model:
        first, *rest = match(*PLAIN, "--criteria", "k.csv", "--llm", "tiny", "--llm-url", model.url)["candidates"]
    assert first["path"] == "tess.txt" and first["llm_score"] < rest[0]["llm_score"]
    assert not any(each["shortlisted"] for each in rest)


async def test_those_only_screened_are_not_said_to_lack_a_knockout_and_rank_above_those_who_do(workdir):
    async with workspace(embeddings="off", depth=1, top=1) as opened:
        report = await rank(opened, criteria=read_criteria(b"text,use\nPython,\nCOBOL,knockout\n", "c.csv"))
    assert [(each.status == "screened", each.flags) for each in report.candidates] == [
        (True, []),
        (True, []),
        (False, ["lacks_knockout"]),
    ]
    assert any("not checked" in notice for notice in report.notices)


def test_a_ranking_points_out_near_copies_and_a_must_have_that_nobody_meets(workdir):
    write(workdir, {"c.csv": "text\nAirflow\nExperience with Airflow\nCOBOL\n"})
    unmet, copies = match(*PLAIN, "--criteria", "c.csv")["notices"]
    assert "R3 “COBOL”" in unmet and "R1 “Airflow” and R2" in copies


def test_the_command_says_how_each_is_understood_and_its_workbook_goes_back_to_match(workdir):
    done = rolefit("criteria", "--jd", "job.txt", "-o", "c.xlsx")
    assert "at least 5 years" in done.stderr and not done.stdout
    assert (
        match(*PLAIN, "--criteria", "c.xlsx")["job"]["requirements"]
        == match(*PLAIN, "--reset-criteria")["job"]["requirements"]
    )


async def test_an_edit_under_saved_criteria_is_told_wherever_the_ranking_is_shown(workdir):
    write(workdir, {"k.csv": KNOCKOUT + "must,1,Willing to travel,ask\n"})
    assert not match(*PLAIN, "--criteria", "k.csv")["job"]["edited_since_saved"]
    write(workdir, {"job.txt": EDITED})
    told = "edited since its criteria were saved"
    pack = members(Path(rolefit("pack", "--jd", "job.txt").stdout.strip()).read_bytes())["shortlist.html"].decode()
    assert told in pack and "--update" not in pack and "--reset-criteria" not in pack
    for words in ("match", "--resumes", "pool", "--formats", "md,html,csv,json"), ("explain", "pool/tess.txt"):
        printed = " ".join(rolefit(*words, "--jd", "job.txt", *PLAIN).stdout.split())
        assert told in printed and "--update" in printed
    latest = sorted((workdir / "logs").glob("*.csv"))[-1]
    assert all(told in latest.with_suffix(each).read_text("utf-8") for each in (".md", ".html", ".csv", ".json"))
    async with MCPClient.stdio(command("serve", "matching", "--root", workdir, *PLAIN)) as client:
        ranked = await client.call_tool("rank_resumes", {"job": "job.txt", "resumes": "pool"})
        compared = await client.call_tool("compare_resume_to_job", {"job": "job.txt", "resume": "pool/odile.txt"})
        found = await client.call_tool("lookup_evaluation_result", {"job": "job.txt"})
    assert all(told in " ".join(each["notices"]) for each in (ranked, compared, found))
    assert (ranked["counts"]["lacks_knockout"], compared["flags"]) == (2, ["lacks_knockout"])
    assert [each["requirement"] for each in ranked["to_ask"]] == ["R4"] and compared["to_ask"] == ranked["to_ask"]


def test_the_difference_is_offered_and_taken_in_without_losing_a_persons_edits(workdir):
    own = "must,3,5+ years of Python,knockout\nmust,1,Experience with Airflow,\nnice,2,Kubernetes,\nnice,1,Baking,\n"
    write(workdir, {"c.csv": f"priority,weight,text,use\n{own}"})
    match(*PLAIN, "--criteria", "c.csv")
    write(workdir, {"job.txt": EDITED})
    said = " ".join(rolefit("criteria", "--jd", "job.txt").stderr.split())
    assert "adds Snowflake (nice to have) changes Kubernetes (now must-have) drops Experience with Airflow The" in said
    assert rolefit("criteria", "--jd", "job.txt", "--update", "-o", "new.csv").returncode == 0
    job = match(*PLAIN, "--criteria", "new.csv")["job"]
    assert [(each["text"], each["priority"], each["weight"], each["use"]) for each in job["requirements"]] == [
        ("5+ years of Python", "must", 3, "knockout"),
        ("Kubernetes", "must", 2, "score"),
        ("Baking", "nice", 1, "score"),
        ("Snowflake", "nice", 1, "score"),
    ]
    assert not match(*PLAIN)["job"]["edited_since_saved"]


async def test_criteria_that_the_first_release_saved_stay_scored_and_none_is_dropped_for_an_edit(workdir):
    texts = ["Able to lift 20 kg", "Kubernetes", "No more than 5 years of experience"]
    stored = [{"id": f"R{n}", "text": text, "priority": "must", "weight": 1.0} for n, text in enumerate(texts, 1)]
    async with workspace() as opened:
        await read_job(opened, "job.txt")
        with opened.store.database.transaction() as connection:
            connection.execute("UPDATE jobs SET criteria = ?, criteria_text_hash = text_hash", [json.dumps(stored)])
        write(workdir, {"job.txt": EDITED})
        job = await read_job(opened, "job.txt")
        changes = review_criteria(opened, job, job.job.requirements).changes
    assert [(each.text, each.use) for each in job.job.requirements] == [(text, "score") for text in texts[:2]]
    assert "stand in for age" in job.job.warnings[-1]
    assert ("drops", "Able to lift 20 kg") in [(each.kind, each.requirement.text) for each in changes.items]
    assert {each.kind for each in changes.certain} == {"adds"}


async def test_the_lines_on_offer_are_those_that_the_criteria_do_not_have(workdir):
    async with workspace() as opened:
        job = await read_job(opened, "job.txt")
        save_criteria(opened, job, job.job.requirements[1:])
        job = await read_job(opened, "job.txt")
        advert = job.advert.model_copy(update={"passed_over": ["Willing to travel", "kubernetes."]})
        offered = review_criteria(opened, dataclasses.replace(job, advert=advert), job.job.requirements).passed_over
    assert [(each.text, each.use) for each in offered] == [
        ("5+ years of Python", "score"),
        ("Willing to travel", "ask"),
    ]
