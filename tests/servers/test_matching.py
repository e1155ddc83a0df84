import asyncio
import json

import pytest
from mcp import Client, StdioServerParameters

from rolefit.mcp.client import MCPClient
from rolefit.mcp.errors import MCPToolError
from rolefit.servers import truncation
from tests.in_process import match
from tests.support import JOB, command, events, rank, resume, workspace, write


def server(root, *flags):
    return command("serve", "matching", "--root", root, "--llm", "off", "--as-of", "2026-12", *flags)


def keywords_only(root):
    return MCPClient.stdio(server(root, "--embeddings", "off"))


async def test_the_official_client_does_a_recruiters_whole_job(workdir):
    program, *words = server(workdir)
    async with Client(StdioServerParameters(command=program, args=words, cwd=workdir)) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content[0].text
            return result.structured_content

        assert len((await client.list_tools()).tools) == 18
        report = await call("rank_resumes", job="job.txt", resumes="pool", top=1, out="logs")
        [best] = report["candidates"]
        assert (best["path"], report["counts"]["candidates"], len(report["report_files"])) == ("odile.txt", 3, 3)
        found = await call("search_documents", query="Airflow", doc_type="job")
        assert {hit["path"] for hit in found["hits"]} == {"job.txt"}
        assert "Nothing really matched" in (await call("search_documents", query="phlebotomist"))["notices"][0]
        [odile] = (await call("find_people", query="airflow k8s"))["people"]
        assert (odile["source"], len(odile["quotes"])) == ("pool/odile.txt", 2)
        profile = await call("get_profile", resume=odile["source"])
        assert profile["profile"] == odile["profile"] and profile["json_resume"]["work"][0]["name"] == "Harbour Systems"
        malformed = await client.call_tool("find_people", {"query": "airflow AND"})
        assert json.loads(malformed.content[0].text)["error"]["kind"] == "invalid_arguments"
        passages = await call("retrieve_evidence", resume=best["source"], requirement="k8s", top_k=1)
        assert "Kubernetes" in passages["evidence"][0]["quote"]
        baker = await call("compare_resume_to_job", resume="pool/tess.txt", job="job.txt")
        assert (baker["cached"], baker["rank"], baker["shortlisted"]) == (True, 3, False)
        decision = {"decision": "approve", "reviewer": "Kim", "note": "Keen"}
        stored = await call("capture_reviewer_feedback", evaluation_id=baker["evaluation_id"], **decision)
        assert stored.items() >= {**decision, "via": "mcp", "stale": False}.items()
        [looked_up] = (await call("lookup_evaluation_result", resume="pool/tess.txt"))["evaluations"]
        assert (looked_up["review"]["note"], looked_up["shortlisted"], looked_up["score"]) == (
            "Keen",
            True,
            baker["score"],
        )
        missing = await client.call_tool("compare_resume_to_job", {"resume": "pool/tess.txt", "job": "typo.txt"})
        assert json.loads(missing.content[0].text)["error"]["kind"] == "not_found"


async def test_a_comparison_is_cached_until_something_changes_and_a_decision_outlives_it_all(workdir):
    async with keywords_only(workdir) as client:

        async def compare(path="pool/ravi.txt", **more):
            return await client.call_tool("compare_resume_to_job", {"resume": path, "job": "job.txt", **more})

        first = await compare()
        assert [first["cached"], (await compare())["cached"], (await compare(force_rerun=True))["cached"]] == [0, 1, 0]
        override = {"evaluation_id": first["evaluation_id"], "decision": "override", "reviewer": "Kim"}
        with pytest.raises(MCPToolError, match="needs a verdict") as refusal:
            await client.call_tool("capture_reviewer_feedback", override)
        assert refusal.value.code == -32602
        await client.call_tool("capture_reviewer_feedback", {**override, "verdict": "strong_match"})
        write(workdir, {"job.txt": JOB + "- Terraform\n"})
        [stale] = (await client.call_tool("lookup_evaluation_result", {}))["evaluations"]
        assert stale["review"]["stale"] and not (await compare())["cached"]
    (workdir / "pool/ravi.txt").rename(workdir / "pool/renamed.txt")
    (workdir / "job.txt").rename(workdir / "renamed job.txt")
    ravi = match("--jd", "renamed job.txt", "--as-of", "2027-03")["candidates"][1]
    assert (ravi["path"], ravi["review"]["verdict"], ravi["review"]["stale"]) == ("renamed.txt", "strong_match", True)


async def test_the_data_folder_is_opened_by_the_first_call_which_says_if_it_cannot_be(workdir):
    folder = workdir / "data"
    async with MCPClient.stdio(server(workdir, "--embeddings", "off", "--data-dir", folder)) as client:
        assert len(await client.list_tools()) == 18 and not folder.exists()
        folder.write_text("A file is in the way.")
        with pytest.raises(MCPToolError, match="choose another --data-dir"):
            await client.call_tool("lookup_evaluation_result", {})
        folder.unlink()
        found = await asyncio.gather(*(client.call_tool("lookup_evaluation_result", {}) for _ in range(2)))
        assert [each["total"] for each in found] == [0, 0] and (folder / "rolefit.db").exists()


async def test_it_shows_only_what_lies_inside_its_roots(workdir):
    write(workdir, {"other/cy.txt": resume("Cy Park", "Drove a bus.")})
    async with workspace(embeddings="off") as opened:
        outside = (await rank(opened)).candidates[0].evaluation_id
    async with keywords_only(workdir / "other") as client:
        assert (await client.call_tool("lookup_evaluation_result", {"evaluation_id": outside}))["evaluations"] == []
        assert (await client.call_tool("search_documents", {"query": "Quillfeather"}))["hits"] == []
        assert (await client.call_tool("find_people", {"query": "Quillfeather"}))["people"] == []
        for tool, arguments, code in [
            ("find_people", {"query": "Quillfeather", "resumes": "../pool"}, -32002),
            ("get_profile", {"resume": "../pool/odile.txt"}, -32002),
            ("capture_reviewer_feedback", {"evaluation_id": outside, "decision": "reject", "reviewer": "Kim"}, -32001),
            ("retrieve_evidence", {"resume": "../pool/odile.txt", "requirement": "Python"}, -32002),
            ("rank_resumes", {"job": "../job.txt"}, -32002),
        ]:
            with pytest.raises(MCPToolError) as refusal:
                await client.call_tool(tool, arguments)
            assert refusal.value.code == code and str(workdir) not in refusal.value.message


@pytest.mark.own_processes
async def test_a_cancelled_ranking_keeps_its_work(workdir):
    write(workdir, {f"pool/{n}.txt": resume(f"Sam{n} Lee", f"Wrote Python tool {n}.") for n in range(150)})
    arguments, under_way = {"job": "job.txt", "resumes": "pool"}, asyncio.Event()

    def progress(done, total):
        if 153 + 3 < done < total:  # past reading the files
            under_way.set()

    def judged():
        return sum(entry["event"] in ("completed", "escalated") for entry in events(workdir))

    async with keywords_only(workdir) as client:
        call = asyncio.create_task(client.call_tool("rank_resumes", arguments, on_progress=progress))
        await asyncio.wait_for(under_way.wait(), 120)
        call.cancel()
        await asyncio.wait([call])
        report = await client.call_tool("rank_resumes", arguments)
    assert report["counts"]["candidates"] == 153 and len(report["candidates"]) == 10 and 0 < judged() <= 150


async def test_a_long_result_drops_assessments_from_the_end_and_says_so(workdir, monkeypatch):
    monkeypatch.setattr(truncation, "ASSESSMENT_CHARACTERS", 10)
    async with workspace(embeddings="off") as opened:
        short = truncation.shortlist_of(await rank(opened), [])
    assert [len(each.assessments) for each in short.candidates] == [3, 0, 0] and "last 2" in short.notices[-1]


async def test_a_host_corrects_a_status_is_offered_others_and_hears_of_another_reviewer(workdir):
    write(workdir, {"pool/uma.txt": resume("Uma Iyer", "Maintained billing services.")})
    async with keywords_only(workdir) as client:
        ranked = await client.call_tool("rank_resumes", {"job": "job.txt", "resumes": "pool"})
        [ravi] = [each for each in ranked["candidates"] if each["path"] == "ravi.txt"]
        about = {"evaluation_id": ravi["evaluation_id"], "reviewer": "Kim"}
        correction = about | {"requirement": "R2", "status": "met"}
        with pytest.raises(MCPToolError, match="does not have the words"):
            await client.call_tool("correct_assessment", correction | {"quote": "ran Airflow"})
        corrected = await client.call_tool("correct_assessment", correction | {"quote": "billing services"})
        assert corrected["score"] > corrected["computed_score"] == ravi["score"]
        assert [(each["path"], each["status"]) for each in corrected["similar"]] == [("uma.txt", "missing")]
        rejection = about | {"reviewer": "Sam", "decision": "reject", "criteria": ["R3"]}
        stored = await client.call_tool("capture_reviewer_feedback", rejection)
        assert "“Kubernetes”" in stored["reason_for_applicant"] and "by Kim" in stored["notices"][0]
