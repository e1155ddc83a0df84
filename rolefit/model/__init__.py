"""The domain's types and rules. Nothing here reads a file, a database or a model.

A `Job` has `Requirement`s (job.py). Each judge gives a `Judgement` on a requirement, and an `Assessment` holds them
all, with the one that counts on top (judgement.py). A `Scorecard` is derived from the assessments (score.py), and both
are stored as an `Evaluation` (evaluation.py). A `Report` lists the `Candidate`s in order (report.py), and shortlist.py
lays the reviewers' `Decision`s over it, once verdicts.py has added what a host's model said, corrections.py has applied
the `Correction`s and ordering.py has given the ranks. knockout.py says who lacks a knock-out, doubts.py who needs a
review, and notices.py what a ranking shows about its criteria. document.py describes the files that the candidates came
in, and profile.py who they are.
"""

from rolefit.model.decision import Correction, Decision, PastDecision
from rolefit.model.document import DocumentSummary, PoolFile, Problem
from rolefit.model.evaluation import Evaluation
from rolefit.model.job import Job, JobError, OpenJob, ReportJob, Requirement
from rolefit.model.judgement import Assessment, Evidence, Judgement, Source, Status
from rolefit.model.profile import ProfileSummary
from rolefit.model.report import Candidate, OtherJob, PastResult, PastRun, Report, ReportSettings, SetAside
from rolefit.model.score import Scorecard, ScorePart, Verdict

__all__ = [
    "Assessment",
    "Candidate",
    "Correction",
    "Decision",
    "DocumentSummary",
    "Evaluation",
    "Evidence",
    "Job",
    "JobError",
    "Judgement",
    "OpenJob",
    "OtherJob",
    "PastDecision",
    "PastResult",
    "PastRun",
    "PoolFile",
    "Problem",
    "ProfileSummary",
    "Report",
    "ReportJob",
    "ReportSettings",
    "Requirement",
    "ScorePart",
    "Scorecard",
    "SetAside",
    "Source",
    "Status",
    "Verdict",
]
