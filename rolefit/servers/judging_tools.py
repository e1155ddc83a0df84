"""The matching server's tools by which the host's own model judges."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from rolefit.advert.checks import MAX_REQUIREMENTS
from rolefit.mcp.context import Context
from rolefit.mcp.tools import Arguments
from rolefit.servers.scope import Tools
from rolefit.servers.shapes import ForJob, Path
from rolefit.service import judging

ModelName = Annotated[str, Field(max_length=100, pattern=r"\w")]


class GetCandidatesToJudge(ForJob):
    depth: Annotated[int, Field(ge=1)] | Literal["all"] | None = None
    """How far down the ranking to go. By default, to the end of the shortlist. Deeper can find whom it missed."""
    limit: int = Field(10, ge=1, le=50)
    """The most to give at once. Fewer come where their text is long."""


class RecordVerdicts(Arguments):
    evaluation_id: Path
    model: ModelName
    """Your model's name. Keep to one: only those judged under the same name are ordered together."""
    verdicts: list[judging.HostVerdict] = Field(min_length=1, max_length=MAX_REQUIREMENTS)
    """One for each criterion, with `requirement` (its id), `quotes`, `reason` and `status`."""


class DiscardVerdicts(ForJob):
    model: ModelName


class Discarded(BaseModel, use_attribute_docstrings=True):
    discarded: int
    """How many resumes the model had judged."""


class JudgingTools(Tools):
    async def get_candidates_to_judge(self, given: GetCandidatesToJudge, context: Context) -> judging.ToJudge:
        """Judge resumes yourself. Gives the criteria, the standard to judge by, and the blind text of the best in the
        job's latest ranking whom no model has judged yet. Read each whole, call record_verdicts for each, and call
        this again until it gives nobody. A criterion's priority, weight and use affect only the score, so ignore them.
        already_judged lists the criteria that a model has done before, and remaining counts those beyond this batch."""
        return await judging.candidates_to_judge(
            self._workspace, self._scope.is_served, given.job, given.depth, given.limit
        )

    async def record_verdicts(self, given: RecordVerdicts, context: Context) -> judging.RecordedVerdicts:
        """Record your verdicts on one candidate from get_candidates_to_judge. Each quote is checked, and one that is
        not in the resume refuses the whole call. The verdicts stand beside the built-in ones, and give the llm_score
        that orders those whom you have judged on every criterion. They last until the criterion or resume changes.
        The result's unjudged lists the criteria that you have yet to judge for this candidate."""
        return await judging.record_verdicts(
            self._workspace, self._scope.is_served, given.evaluation_id, given.model, given.verdicts
        )

    async def discard_verdicts(self, given: DiscardVerdicts, context: Context) -> Discarded:
        """Delete all the verdicts that one model has recorded for a job, when the user wants them gone or judged
        afresh. People's decisions and corrections stay."""
        return Discarded(discarded=await judging.discard_verdicts(self._workspace, given.job, given.model))
