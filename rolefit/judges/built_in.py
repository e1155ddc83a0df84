"""The graph for one candidate: retrieve, compare, and on doubt retry with a wider k, then escalate."""

import dataclasses
import functools
import time
from typing import Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from rolefit.matching.confidence import MAX_ATTEMPTS, worth_retrying
from rolefit.matching.model import BlindResume, Retrieval
from rolefit.matching.stages import Stages
from rolefit.model.job import Job, Requirement
from rolefit.model.judgement import Assessment
from rolefit.model.score import Scorecard


@dataclasses.dataclass(frozen=True)
class Case:
    blind: BlindResume
    job: Job
    job_id: str
    stages: Stages
    events: Any
    seconds: dict[str, float] = dataclasses.field(default_factory=dict)
    """The time that each stage has taken."""

    def log(self, event: str, **fields: object) -> None:
        self.events.write(event, job=self.job_id, document=self.blind.resume.sha256, **fields)

    def clock(self, stage: str, began: float) -> None:
        self.seconds[stage] = round(self.seconds.get(stage, 0) + time.perf_counter() - began, 5)


class CandidateState(TypedDict, total=False):
    pending: list[Requirement]
    attempt: int
    retrievals: list[Retrieval]
    assessments: dict[str, Assessment]
    scorecard: Scorecard


async def retrieve(state: CandidateState, runtime: Runtime[Case]) -> CandidateState:
    case, attempt, began = runtime.context, state["attempt"] + 1, time.perf_counter()
    retrievals = await case.stages.decide_retrieval(case.blind, state["pending"], attempt)
    case.clock("decide_retrieval", began)
    return {"attempt": attempt, "retrievals": retrievals}


async def compare(state: CandidateState, runtime: Runtime[Case]) -> CandidateState:
    case, began = runtime.context, time.perf_counter()
    found = await case.stages.compare_resume_jd(case.blind, state["pending"], state["retrievals"])
    case.clock("compare_resume_jd", began)
    return {"assessments": state["assessments"] | {each.requirement: each for each in found}}


async def confidence_check(state: CandidateState, runtime: Runtime[Case]) -> CandidateState:
    case, assessments = runtime.context, state["assessments"]
    doubtful = [each for each in state["pending"] if worth_retrying(assessments[each.id])]
    if doubtful and state["attempt"] < MAX_ATTEMPTS:
        case.log("retry", attempt=state["attempt"] + 1, requirements=[each.id for each in doubtful])
        return {"pending": doubtful}
    began, ordered = time.perf_counter(), [assessments[each.id] for each in case.job.requirements]
    scorecard = await case.stages.score_comparison(case.blind, case.job, ordered)
    case.clock("score_comparison", began)
    return {"pending": [], "scorecard": scorecard}


async def escalate(state: CandidateState, runtime: Runtime[Case]) -> CandidateState:
    """The scorecard's doubts put the candidate in the review queue."""
    runtime.context.log("escalated", doubts=len(state["scorecard"].doubts), **_figures(state, runtime.context))
    return {}


async def finalize(state: CandidateState, runtime: Runtime[Case]) -> CandidateState:
    runtime.context.log("completed", **_figures(state, runtime.context))
    return {}


def _figures(state: CandidateState, case: Case) -> dict[str, object]:
    return {"attempts": state["attempt"], "confidence": state["scorecard"].confidence, "stages": case.seconds}


async def _after_check(state: CandidateState) -> Literal["retrieve", "escalate", "finalize"]:
    if state["pending"]:
        return "retrieve"
    return "escalate" if state["scorecard"].doubts else "finalize"


@functools.cache
def candidate_graph() -> CompiledStateGraph[Any, Case, Any, Any]:
    graph = StateGraph(CandidateState, context_schema=Case)
    for node in (retrieve, compare, confidence_check, escalate, finalize):
        graph.add_node(node)
    graph.add_edge(START, "retrieve")
    graph.add_edge("retrieve", "compare")
    graph.add_edge("compare", "confidence_check")
    graph.add_conditional_edges("confidence_check", _after_check)
    graph.add_edge("escalate", END)
    graph.add_edge("finalize", END)
    return graph.compile(checkpointer=False, name="candidate")


async def judge(case: Case, known: dict[str, Assessment]) -> tuple[list[Assessment], Scorecard]:
    """`known` has assessments that still hold, by the text of their requirement. Only the others are made."""
    requirements = case.job.requirements
    kept = {r.id: known[r.text].model_copy(update={"requirement": r.id}) for r in requirements if r.text in known}
    start = CandidateState(pending=[r for r in requirements if r.id not in kept], attempt=0, assessments=kept)
    end = await candidate_graph().ainvoke(start, context=case)
    return [end["assessments"][each.id] for each in requirements], end["scorecard"]
