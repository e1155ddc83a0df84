"""A server for each stage, with one tool. They are internal: `--stages servers` is their only caller."""

from rolefit.agent import remote_stages as wire
from rolefit.matching.stages import Stages
from rolefit.mcp.context import Context
from rolefit.mcp.server import Server
from rolefit.mcp.tools import Tool
from rolefit.model import Job, Scorecard


class StageTools:
    def __init__(self, stages: Stages) -> None:
        self._stages = stages

    async def parse_jd(self, given: wire.ParseJob, context: Context) -> Job:
        """Find a job description's title and requirements."""
        return await self._stages.parse_jd(given.text)

    async def decide_retrieval(self, given: wire.DecideRetrieval, context: Context) -> wire.Retrievals:
        """Retrieve a resume's best passages for each requirement. A later attempt takes more."""
        found = await self._stages.decide_retrieval(given.blind, given.requirements, given.attempt)
        return wire.Retrievals(retrievals=found)

    async def compare_resume_jd(self, given: wire.CompareResume, context: Context) -> wire.Assessments:
        """Judge each requirement as met, partial, missing or unclear, with quotes."""
        found = await self._stages.compare_resume_jd(given.blind, given.requirements, given.retrievals)
        return wire.Assessments(assessments=found)

    async def score_comparison(self, given: wire.ScoreComparison, context: Context) -> Scorecard:
        """Compute the score, the verdict and the confidence from the assessments."""
        return await self._stages.score_comparison(given.blind, given.job, given.assessments)


def stage_server(name: str, stages: Stages) -> Server:
    handler = getattr(StageTools(stages), wire.STAGE_TOOLS[name])
    return Server(f"rolefit-{name}", [Tool(handler)])
