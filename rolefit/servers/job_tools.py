"""The matching server's tools for jobs and their criteria."""

from typing import Literal

from pydantic import BaseModel, Field

from rolefit.advert.checks import MAX_REQUIREMENTS, MAX_WEIGHT
from rolefit.advert.reader import default_use
from rolefit.mcp.context import Context
from rolefit.mcp.tools import Arguments
from rolefit.model import OpenJob, Requirement
from rolefit.model.criteria import text_key
from rolefit.model.job import CriteriaOrigin, Use
from rolefit.model.notices import near_copy_notices
from rolefit.reports import wording
from rolefit.servers.scope import JOBS, Tools
from rolefit.servers.shapes import ForJob, Path, Text
from rolefit.service.criteria import review_criteria, save_criteria
from rolefit.service.documents import add_text
from rolefit.service.review import one_job
from rolefit.service.vacancies import ListedJob, describe_job, find_jobs
from rolefit.text import clip

_ADVERT_CHARACTERS = 30_000


class ListJobs(Arguments):
    folder: Path = JOBS
    limit: int = Field(50, ge=1, le=100)
    offset: int = Field(0, ge=0)


class JobList(BaseModel):
    jobs: list[ListedJob]
    total: int


class SaveJob(Arguments):
    text: str = Field(min_length=1, max_length=100_000)
    """The advert as the user gave it, with its line breaks."""
    name: str = Field("", max_length=200)
    """The file's name. By default, the advert's first line."""
    folder: Path = JOBS


class GetCriteria(ForJob):
    with_advert: bool = False
    """Also give the advert's text."""


class Criterion(Arguments):
    id: str | None = None
    """Ignored, since criteria are numbered in the order given."""
    text: Text
    priority: Literal["must", "nice"] = "must"
    weight: float = Field(1.0, gt=0, le=MAX_WEIGHT)
    use: Use | None = None
    """By default, the wording decides between score and ask."""


class SetCriteria(ForJob):
    criteria: list[Criterion] = Field(min_length=1, max_length=MAX_REQUIREMENTS)
    """The whole list. Each has `text`, and may have `priority` (must or nice), `weight` and `use` (score, knockout or
    ask)."""


class Criteria(BaseModel, use_attribute_docstrings=True):
    job: str
    """The path that other tools take."""
    title: str
    origin: CriteriaOrigin
    """job where they are read from the advert, and saved where someone has set them."""
    criteria: list[Requirement]
    advert: str | None = None
    notices: list[str]
    """Tell the user: a criterion may have been left out."""


class JobTools(Tools):
    async def list_jobs(self, given: ListJobs, context: Context) -> JobList:
        """List the jobs in the job folder and any others that have been used, with when each was last ranked."""
        if given.folder != JOBS:
            await self._workspace.files.info(given.folder)  # a mistyped folder is an error, and not an empty list
        paths = await find_jobs(self._workspace, self._scope.is_served, given.folder)
        jobs = [await describe_job(self._workspace, path) for path in paths[given.offset :][: given.limit]]
        return JobList(jobs=jobs, total=len(paths))

    async def save_job(self, given: SaveJob, context: Context) -> Criteria:
        """Save a pasted advert as a job, and give its path and the criteria that were read from it. Show those to the
        user before ranking. No file is ever replaced."""
        saved = await add_text(self._workspace, given.folder, given.name, given.text, is_job=True)
        self._scope.library.outdate()
        notices = ["Another job has that name, so this one is saved beside it, as a new job."] * saved.renamed
        notices += ["This advert had been saved already."] * (not saved.new)
        return self._criteria(await one_job(self._workspace, saved.path), notices)

    async def get_criteria(self, given: GetCriteria, context: Context) -> Criteria:
        """Give the requirements that a job is ranked on: its saved criteria, or else those read from its advert."""
        opened = await one_job(self._workspace, given.job)
        found = self._criteria(opened, [])
        if given.with_advert:
            found.advert = opened.advert.text[:_ADVERT_CHARACTERS]
            found.notices += ["Only the start of the advert is given."] * (found.advert != opened.advert.text)
        return found

    async def set_criteria(self, given: SetCriteria, context: Context) -> Criteria:
        """Replace a job's criteria with a list that the user has agreed to, then rank again. Five to ten short ones
        work best. Set a knockout only when the user asks for it. One that selects by a protected trait is left out."""
        before = await one_job(self._workspace, given.job)
        wanted = [
            Requirement(id="", text=c.text, priority=c.priority, weight=c.weight, use=c.use or default_use(c.text))
            for c in given.criteria
        ]
        notices = save_criteria(self._workspace, before, wanted)
        opened = await one_job(self._workspace, given.job)
        kept = {text_key(each.text) for each in opened.job.requirements if each.use == "knockout"}
        notices += [
            f"“{clip(each.text, wording.FACT_LIMIT)}” is no longer a knock-out."
            for each in before.job.requirements
            if each.use == "knockout" and text_key(each.text) not in kept
        ]
        return self._criteria(opened, notices)

    def _criteria(self, opened: OpenJob, notices: list[str]) -> Criteria:
        job = opened.job
        checked = review_criteria(self._workspace, opened, job.requirements)
        notices = notices + job.warnings + near_copy_notices(checked.near_copies)
        for change in checked.changes.items if checked.changes else []:
            notices.append(f"The advert now {change.kind}: {wording.change(change)}")
        if not job.requirements:
            notices.append("No requirements were found in the advert. Give some with set_criteria.")
        return Criteria(
            job=opened.path, title=job.title, origin=opened.criteria, criteria=job.requirements, notices=notices
        )
