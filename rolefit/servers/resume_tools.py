"""The matching server's tools for ranking, searching and reading resumes."""

from rolefit.agent.pool import read_resume
from rolefit.agent.state import RunRequest
from rolefit.mcp.context import Context
from rolefit.mcp.errors import ToolError
from rolefit.model.job import ADVERT_EDITED
from rolefit.reports.json_resume import json_resume
from rolefit.servers import shapes
from rolefit.servers.compact import compact_shortlist
from rolefit.servers.scope import REPORTS, ToolProgress, Tools
from rolefit.servers.truncation import brief, shortlist_of, to_ask
from rolefit.service import ranking, review
from rolefit.service.folder import ResumeFolder
from rolefit.service.library import Results
from rolefit.service.people import FoundPeople, PeopleSearch, QueryError, parse_query


class ResumeTools(Tools):
    _people: PeopleSearch | None = None

    async def rank_resumes(self, given: shapes.RankResumes, context: Context) -> shapes.Shortlist:
        """Rank every resume in a folder against a job. Gives the shortlist with quoted evidence, and counts of the
        rest. Set compact, unless you need every quote: the full result is several times as long. A first run on a big
        folder takes minutes; the work done so far is kept, so call again after a time-out."""
        files = self._workspace.files
        job, folder = await files.info(given.job), await files.info(given.resumes or self._scope.resumes)
        if job.type != "file":
            raise ToolError("invalid_arguments", f"{given.job} is a folder. Give one job description.")
        formats = ("md", "json", "html") if given.out else ()
        request = RunRequest(
            job.path, folder.path, given.out or REPORTS, formats, top=given.top, own_files=self._scope.not_resumes[:1]
        )
        try:
            [outcome] = (await ranking.rank(self._workspace, request, ToolProgress(context))).outcomes
        finally:
            self._scope.library.outdate()
        if given.compact or given.counts_only:
            return compact_shortlist(outcome.report, outcome.files, people=not given.counts_only)
        return shortlist_of(outcome.report, outcome.files)

    async def search_documents(self, given: shapes.SearchDocuments, context: Context) -> Results:
        """Search resumes and job descriptions by words and by meaning. Gives the best passages. A hit is not a
        verdict: use compare_resume_to_job for that."""
        filters = given.model_dump(exclude={"query", "top_k"})
        return await self._scope.library.search(given.query, given.top_k, **filters, observer=ToolProgress(context))

    async def find_people(self, given: shapes.FindPeople, context: Context) -> FoundPeople:
        """Find the people whose resumes match a Boolean query, with the lines that match. Words match exactly, and a
        skill also by its other names. Use AND, OR, NOT, brackets, "phrases", a trailing *, and the fields title:,
        employer:, skill:, degree:, location: and years: (years:5 is five or more). A total of 0 means nobody."""
        try:
            query = parse_query(given.query)
        except QueryError as error:
            raise ToolError("invalid_arguments", str(error)) from error
        folder = (await self._workspace.files.info(given.resumes or self._scope.resumes)).path
        if self._people is None or self._people.folder.path != folder:
            if self._people:
                self._people.close()
            self._people = PeopleSearch(self._workspace, ResumeFolder(self._workspace, folder, self._scope.not_resumes))
        search, progress = self._people, ToolProgress(context)
        await search.refresh(progress, watch=True)
        return await search.find(query, progress, limit=given.limit, offset=given.offset)

    async def get_profile(self, given: shapes.GetProfile, context: Context) -> shapes.PersonProfile:
        """Say who a person is, from their resume: the latest title and employer, total years, location and highest
        degree, and the whole career as JSON Resume. What the resume does not say is null or left out."""
        file, document = await read_resume(self._workspace, given.resume)
        resume = review.stored_resume(self._workspace.store, document.id)
        as_of = self._workspace.settings.as_of
        return shapes.PersonProfile(
            source=file.source,
            document_id=document.id,
            name=document.name,
            profile=document.career.on(as_of),
            json_resume=json_resume(resume, as_of),
            warnings=document.warnings,
        )

    async def retrieve_evidence(self, given: shapes.RetrieveEvidence, context: Context) -> shapes.EvidenceList:
        """Give the passages of one resume that come closest to a requirement. They need not prove it."""
        found = await ranking.retrieve_evidence(self._workspace, given.resume, given.requirement, given.top_k)
        return shapes.EvidenceList(evidence=found)

    async def compare_resume_to_job(self, given: shapes.CompareResumeToJob, context: Context) -> shapes.Compared:
        """Judge one resume against one job: its score, and each requirement's status with quotes. A repeat comes from
        the store, unless the resume, the job, its criteria or the settings have changed."""
        job, candidate, cached = await ranking.compare(
            self._workspace, given.resume, given.job, fresh=given.force_rerun, observer=ToolProgress(context)
        )
        return shapes.Compared(
            **dict(brief([candidate])[0][0]),
            cached=cached,
            requirements=job.requirements,
            to_ask=to_ask(job),
            notices=[ADVERT_EDITED] * job.edited_since_saved,
        )
