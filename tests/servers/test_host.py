"""What a host needs for the whole job: adverts, criteria, judging, finalists, the pack, prompts and short results."""

import json
import os
import re
import zipfile

from mcp import Client, StdioServerParameters

from rolefit.files.roots import choose_roots
from rolefit.model import Requirement
from rolefit.servers.compact import compact_shortlist
from rolefit.servers.matching import matching_server
from tests.reports.fiction import candidate, job, report
from tests.support import JOB, command, write


async def test_the_official_client_goes_from_a_pasted_advert_to_the_pack(workdir):
    (workdir / "job.txt").unlink()
    program, *words = command("serve", "matching", "--root", workdir, "--llm", "off", "--embeddings", "off")
    async with Client(StdioServerParameters(command=program, args=words, cwd=workdir)) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content[0].text
            return result.structured_content

        async def refusal(tool, **arguments):
            return json.loads((await client.call_tool(tool, arguments)).content[0].text)["error"]

        assert (await call("list_jobs"))["jobs"] == []
        saved = await call("save_job", text=JOB)
        path = saved["job"]
        assert (path, len(saved["criteria"])) == ("job_descriptions/Data Engineer.txt", 3)
        other = await call("save_job", text="Data Engineer\n")
        assert other["job"] != path and "Another job has that name" in other["notices"][0]
        assert (other["title"], other["criteria"]) == ("Data Engineer", []) and "No requirements" in other["notices"][
            -1
        ]
        assert (await refusal("save_job", text=JOB, folder=".."))["code"] == -32002
        assert (await refusal("make_pack", job=path))["kind"] == "not_found"

        wanted = [saved["criteria"][1] | {"use": "knockout"}, {"text": "Willing to travel"}, {"text": "Aged under 40"}]
        kept = await call("set_criteria", job=path, criteria=wanted)
        assert [each["use"] for each in kept["criteria"]] == ["knockout", "ask"] and "protected" in kept["notices"][0]
        kept = await call("set_criteria", job=path, criteria=[{"text": "Python"}, {"text": "Willing to travel"}])
        assert "no longer a knock-out" in kept["notices"][0]
        read = await call("get_criteria", job=path, with_advert=True)
        assert (read["criteria"], read["origin"], read["advert"].strip()) == (kept["criteria"], "saved", JOB.strip())

        counted = await call("rank_resumes", job=path, top=1, counts_only=True)
        assert counted["counts"]["files"] == 3 and "odile" not in json.dumps(counted).lower()
        for person in (await call("get_candidates_to_judge", job=path, depth=2))["candidates"]:
            good = "billing" in person["text"]
            verdict = {"requirement": "R1", "reason": "So.", "status": "met" if good else "missing"}
            verdict["quotes"] = ["billing services in Python"] * good
            await call("record_verdicts", evaluation_id=person["evaluation_id"], model="Big", verdicts=[verdict])
        [ravi] = (await call("rank_resumes", job=path, top=1, compact=True))["candidates"]
        assert (ravi["name"], ravi["quote"]) == ("Ravi Menon", "R1: billing services in Python")
        listed = (await call("lookup_evaluation_result", job=path, compact=True))["evaluations"]
        assert [(each["rank"], each.get("llm_differs")) for each in listed] == [(1, None), (2, "R1 missing"), (3, None)]

        compared = await call("compare_candidates", job=path, resumes=["pool/odile.txt", ravi["source"]])
        assert compared["why"][0].startswith("Ravi Menon is above Odile Vantongeren. The LLM's scores set this order")
        assert "llm says missing" in compared["requirements"][0]["findings"][1]
        assert "same resume" in (await refusal("compare_candidates", job=path, resumes=[ravi["source"]] * 2))["message"]

        write(workdir, {path: JOB + "- Terraform\n"})
        jobs = {each["job"]: (each["candidates"], each["outdated"]) for each in (await call("list_jobs"))["jobs"]}
        assert jobs == {path: (3, True), other["job"]: (None, False)}
        noted = {"evaluation_id": ravi["evaluation_id"], "decision": "approve", "reviewer": "Kim", "note": "Keen"}
        await call("capture_reviewer_feedback", **noted)
        pack = await call("make_pack", job=path)
        assert "notes=true includes them" in pack["notices"][1]
        assert "changed since it was last ranked" in pack["notices"][0]
        with zipfile.ZipFile(pack["path"]) as packed:
            names = " ".join(packed.namelist()).lower()
        assert os.path.isabs(pack["path"]) and "ravi" in names and "odile" not in names

        asked = await client.get_prompt("judge_the_candidates", {"job": path, "depth": "all"})
        assert "depth=all" in asked.messages[0].content.text


def test_the_prompts_name_only_tools_and_arguments_that_exist_and_ask_for_compact_results():
    server = matching_server(None, choose_roots())
    known = {*server.tools, *(name for tool in server.tools.values() for name in tool.arguments.model_fields)}
    for prompt in server.prompts.values():
        given = {name: "x" for name, field in prompt.arguments.model_fields.items() if field.is_required()}
        text = prompt.get(given)["messages"][0]["content"]["text"]
        assert set(re.findall(r"\b[a-z]+_[a-z_]+|\w+(?==)", text)) <= known and "compact=true" in text


def test_a_compact_shortlist_of_15_is_under_12000_characters_and_has_evidence_for_everyone():
    people = [candidate(f"Zoë Castellanos-Müller {n}", ["met", "partial"] * 12, rank=n + 1) for n in range(15)]
    for person in people:
        person.evaluation_id = "0" * 32
        for each in person.assessments:
            each.evidence[0].quote *= 20
    full = report(people, top=15)
    asked = [each.model_copy(update={"text": each.text * 10}) for each in job(24).requirements]
    full.job.requirements = [*asked, Requirement(id="R25", text="Willing to travel", priority="must", use="ask")]
    short = compact_shortlist(full, [])
    assert len(json.dumps(short.model_dump())) < 12_000
    assert len(short.candidates) == 15 and all(each.quote and each.statuses for each in short.candidates)
