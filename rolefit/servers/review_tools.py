"""The matching server's tools for people's decisions and corrections, and for finding results again."""

from rolefit.mcp.context import Context
from rolefit.model import Decision, Evaluation
from rolefit.model.job import ADVERT_EDITED
from rolefit.reports import wording
from rolefit.servers import shapes
from rolefit.servers.compact import compact_candidate
from rolefit.servers.scope import Tools
from rolefit.servers.truncation import brief
from rolefit.service import review
from rolefit.service.similar import similar_applicants


class ReviewTools(Tools):
    async def capture_reviewer_feedback(
        self, given: shapes.CaptureReviewerFeedback, context: Context
    ) -> shapes.StoredDecision:
        """Record a person's decision on an evaluation. It stays with that resume and job through every later run,
        and changes no score or rank."""
        store = self._workspace.store
        judged, _ = await review.find_evaluation(self._workspace, self._scope.is_served, given.evaluation_id)
        criteria = [review.find_requirement(judged.requirements, each) for each in given.criteria]
        made = review.make_decision(given.decision, given.reviewer, given.note, given.verdict, "mcp", criteria)
        made.stale = judged.job_text_hash != store.jobs.text_hash(judged.job_id)
        return shapes.StoredDecision(
            **dict(made),
            evaluation_id=given.evaluation_id,
            reason_for_applicant=wording.reason_for_applicant(made),
            notices=self._record(judged, made),
        )

    async def correct_assessment(self, given: shapes.CorrectAssessment, context: Context) -> shapes.Corrected:
        """Record a person's correction of one requirement's status, or undo it. The score and the rank follow at once,
        and it stays with that resume, job and requirement through every later run. Gives the candidate as they now
        stand, and the other applicants whose resumes say much the same."""
        store = self._workspace.store
        judged, _ = await review.find_evaluation(self._workspace, self._scope.is_served, given.evaluation_id)
        asked = review.find_requirement(judged.requirements, given.requirement)
        resume = review.stored_resume(store, judged.document_id)
        proof = {"quote": given.quote, "note": given.note}
        notices = self._record(
            judged, review.make_correction(resume, asked, given.status, given.reviewer, "mcp", **proof)
        )
        candidate = (await review.lookup(self._workspace, self._scope.is_served, evaluation_id=judged.id))[0].candidate
        ranking = store.current_ranking(judged.job_id)
        similar = [
            shapes.SimilarApplicant(
                evaluation_id=other.evaluation_id, path=other.path, name=other.name, status=status, quote=passage.quote
            )
            for other, status, passage, _ in (similar_applicants(store, ranking, candidate, asked) if ranking else [])
            if any(map(self._scope.is_served, store.erasure.locations([other.document_id])))
        ]
        return shapes.Corrected(**dict(brief([candidate])[0][0]), similar=similar, notices=notices)

    def _record(self, judged: Evaluation, made: Decision) -> list[str]:
        recorded = review.record(self._workspace.store, judged.document_id, judged.job_id, judged.job_text_hash, made)
        return [f"Before this: {wording.recorded(past.decision)}" for past in recorded.unseen]

    async def lookup_evaluation_result(
        self, given: shapes.LookupEvaluationResult, context: Context
    ) -> shapes.EvaluationList:
        """Find stored results with their decisions, by any of the filters: the latest for each resume and job. Each
        job's come in rank order, and then those who were only compared, who have no rank. Set compact for a list, and
        give an evaluation_id for one person in full."""
        filters = given.model_dump(exclude={"limit", "offset", "compact"})
        found = await review.lookup(self._workspace, self._scope.is_served, **filters)
        path_of = self._workspace.files.path_of
        listed = found[given.offset : given.offset + given.limit]
        jobs = {each.job_location: path_of(each.job_location) or each.job_location for each in listed}
        results = [shapes.StoredResult(**dict(each.candidate), job=jobs[each.job_location]) for each in listed]
        evaluations, notices = (list(map(_compact, results)), list[str]()) if given.compact else brief(results)
        for job_id, location in {each.job_id: each.job_location for each in listed}.items():
            if self._workspace.store.jobs.edited_since_saved(job_id):
                notices.append(f"{jobs[location]}: {ADVERT_EDITED}")
        return shapes.EvaluationList(evaluations=evaluations, total=len(found), notices=notices)


def _compact(result: shapes.StoredResult) -> shapes.CompactResult:
    return shapes.CompactResult(**dict(compact_candidate(result)), job=result.job, shortlisted=result.shortlisted)
