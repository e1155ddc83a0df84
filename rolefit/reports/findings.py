"""A candidate's assessments joined to the job's requirements, and sorted into strengths and gaps."""

from typing import NamedTuple

from rolefit.model.job import ReportJob, Requirement
from rolefit.model.judgement import Assessment, Evidence, Status
from rolefit.model.report import Candidate
from rolefit.reports.questions import question


class Finding(NamedTuple):
    requirement: Requirement
    assessment: Assessment
    points: float | None

    @property
    def disputed(self) -> bool:
        return self.assessment.llm is not None and self.assessment.llm.status != self.assessment.status

    @property
    def doubted_status(self) -> Status:
        """Met only where no judge says otherwise: a point on which they differ is one to ask about."""
        llm = self.assessment.llm
        if llm and self.disputed and "met" in (llm.status, self.assessment.status):
            return "unclear"
        return self.assessment.status

    @property
    def question(self) -> str:
        return question(self.requirement, self.doubted_status)

    @property
    def llm_evidence(self) -> list[Evidence]:
        """The LLM's quotes that the built-in judge has not already given."""
        given = {(each.start, each.end) for each in self.assessment.evidence}
        llm = self.assessment.llm
        return [each for each in llm.evidence if (each.start, each.end) not in given] if llm else []


def status(assessment: Assessment) -> str:
    """The built-in status, and the LLM's where it differs."""
    llm = assessment.llm
    return f"{assessment.status} (LLM: {llm.status})" if llm and llm.status != assessment.status else assessment.status


def findings(job: ReportJob, candidate: Candidate) -> list[Finding]:
    """In the job's order."""
    assessed = {assessment.requirement: assessment for assessment in candidate.assessments}
    return [
        Finding(requirement, assessed[requirement.id], candidate.requirement_points.get(requirement.id))
        for requirement in job.requirements
        if requirement.id in assessed
    ]


def strengths(job: ReportJob, candidate: Candidate) -> list[Finding]:
    return _must_first([each for each in findings(job, candidate) if each.doubted_status == "met"])


def gaps(job: ReportJob, candidate: Candidate) -> list[Finding]:
    return _must_first([each for each in findings(job, candidate) if each.doubted_status != "met"])


def met(job: ReportJob, candidate: Candidate, priority: str = "must") -> str:
    """How many requirements of this priority the built-in judge found met, as "3 of 5"."""
    wanted = {requirement.id for requirement in job.requirements if requirement.priority == priority}
    if not wanted or not candidate.assessments:
        return ""
    return (
        f"{sum(each.status == 'met' and each.requirement in wanted for each in candidate.assessments)} of {len(wanted)}"
    )


def _must_first(found: list[Finding]) -> list[Finding]:
    return sorted(found, key=lambda each: each.requirement.priority != "must")
