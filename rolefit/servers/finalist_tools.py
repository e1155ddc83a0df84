"""The matching server's tools for the end of a search: finalists side by side, and the hiring manager's pack."""

import itertools
import os

from pydantic import BaseModel, Field

from rolefit.mcp.context import Context
from rolefit.mcp.errors import ToolError
from rolefit.model import Assessment, Judgement, Status
from rolefit.model.job import ADVERT_EDITED
from rolefit.reports import wording
from rolefit.reports.comparison import compare
from rolefit.reports.finalists import FEWEST, MOST, side_by_side
from rolefit.servers.compact import compact_candidate
from rolefit.servers.scope import REPORTS, ToolProgress, Tools
from rolefit.servers.shapes import CompactCandidate, ForJob, InterviewQuestion, Path
from rolefit.servers.truncation import to_ask
from rolefit.service import ranking, review
from rolefit.service.exports import write_pack
from rolefit.text import clip

_QUOTE_CHARACTERS = 200
_ALL_QUOTES_CHARACTERS = 12_000


class CompareCandidates(ForJob):
    resumes: list[Path] = Field(min_length=FEWEST, max_length=MOST)
    """The `source` of each of two to five people."""


class ComparedRequirement(BaseModel, use_attribute_docstrings=True):
    id: str
    text: str
    priority: str
    statuses: list[Status]
    """One for each candidate, in their order."""
    findings: list[str]
    """For each candidate, the status with its quote, and any other judge's that differs."""


class ComparedFinalists(BaseModel, use_attribute_docstrings=True):
    candidates: list[CompactCandidate]
    """Best first."""
    why: list[str]
    """What sets each above the next."""
    requirements: list[ComparedRequirement]
    """Those on which they differ come first."""
    to_ask: list[InterviewQuestion]
    notices: list[str]


class MakePack(ForJob):
    anonymous: bool = False
    """Leave out names, contact details and the original files."""
    notes: bool = False
    """Include reviewers' notes."""
    out: Path = REPORTS
    """The folder to write it in."""


class Pack(BaseModel, use_attribute_docstrings=True):
    path: str
    """In full, since the user does not know which folder their host started the server in."""
    shortlisted: int
    ranked: str
    """When the ranking that it holds was made."""
    notices: list[str]
    """Tell the user before they send it."""


class FinalistTools(Tools):
    async def compare_candidates(self, given: CompareCandidates, context: Context) -> ComparedFinalists:
        """Set two to five finalists side by side for one job: their order and what sets it, and each requirement's
        status with a quote."""
        opened, progress = await review.one_job(self._workspace, given.job), ToolProgress(context)
        found = [await ranking.compare(self._workspace, each, opened, observer=progress) for each in given.resumes]
        if len({each.candidate.document_id for each in found}) < len(found):
            raise ToolError("invalid_arguments", "Two of these are the same resume. Give each person once.")
        job = found[0].job
        finalists = side_by_side(job, [each.candidate for each in found])
        people = [view.candidate for view in finalists.views]
        width = min(_QUOTE_CHARACTERS, _ALL_QUOTES_CHARACTERS // max(len(people) * len(job.scored), 1))
        rows = [
            ComparedRequirement(
                id=asked.id,
                text=asked.text,
                priority=wording.priority(asked),
                statuses=[cell.assessment.status for cell in cells if cell],
                findings=[_finding(cell.assessment, width) for cell in cells if cell],
            )
            for asked, cells in finalists.requirements
        ]
        return ComparedFinalists(
            candidates=list(map(compact_candidate, people)),
            why=[compare(job, *pair).headline for pair in itertools.pairwise(people)],
            requirements=rows,
            to_ask=to_ask(job),
            notices=[ADVERT_EDITED] * job.edited_since_saved,
        )

    async def make_pack(self, given: MakePack, context: Context) -> Pack:
        """Write a job's shortlist as it now stands, with its resumes, as one ZIP for the hiring manager."""
        workspace, progress = self._workspace, ToolProgress(context)
        opened = await review.one_job(workspace, given.job)
        report = review.latest_ranking(workspace.store, opened)
        chosen = [each for each in report.candidates if each.shortlisted]
        if not all(review.is_visible(workspace.store, self._scope.is_served, opened.id, each) for each in chosen):
            raise ToolError("not_found", "The latest ranking is of resumes outside this server's folders. Rank again.")
        if workspace.store.runs.rankings(opened.id, limit=1)[0].predates(opened):
            progress.notice("The job or its criteria have changed since it was last ranked.")
        path = await write_pack(
            workspace,
            report.run_id,
            given.out,
            anonymous=given.anonymous,
            notes=given.notes,
            notes_option="notes=true",
            observer=progress,
        )
        return Pack(
            path=os.path.abspath(path), shortlisted=len(chosen), ranked=report.created, notices=progress.notices
        )


def _finding(assessment: Assessment, width: int) -> str:
    def said(judgement: Judgement) -> str:
        proof = f"“{clip(judgement.evidence[0].quote, width)}”" if judgement.evidence else clip(judgement.reason, width)
        return f"{judgement.source} says {judgement.status}: {proof}"

    return " ".join(map(said, [assessment, *(each for each in assessment.others if each.status != assessment.status)]))
