"""The built-in judge, as a graph for one candidate: retrieve, compare, on doubt retry with more, then escalate."""

import functools
import time
from collections.abc import Sequence
from typing import Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command

from rolefit.judges.protocol import Case, Opinion
from rolefit.matching.confidence import MAX_ATTEMPTS, worth_retrying
from rolefit.matching.model import Retrieval
from rolefit.model import Assessment, Requirement, Scorecard


class CandidateState(TypedDict, total=False):
    pending: list[Requirement]
    attempt: int
    retrievals: list[Retrieval]
    assessments: dict[str, Assessment]
    scorecard: Scorecard
    seconds: dict[str, float]
    """The time that each stage has taken."""


async def retrieve(state: CandidateState, runtime: Runtime[Case]) -> CandidateState:
    case, attempt, began = runtime.context, state["attempt"] + 1, time.perf_counter()
    retrievals = await case.stages.decide_retrieval(case.blind, state["pending"], attempt)
    return {"attempt": attempt, "retrievals": retrievals, "seconds": _timed(state, "decide_retrieval", began)}


async def compare(state: CandidateState, runtime: Runtime[Case]) -> CandidateState:
    case, began = runtime.context, time.perf_counter()
    found = await case.stages.compare_resume_jd(case.blind, state["pending"], state["retrievals"])
    return {
        "assessments": state["assessments"] | {each.requirement: each for each in found},
        "seconds": _timed(state, "compare_resume_jd", began),
    }


async def confidence_check(
    state: CandidateState, runtime: Runtime[Case]
) -> Command[Literal["retrieve", "escalate", "finalize"]]:
    case, assessments = runtime.context, state["assessments"]
    doubtful = [each for each in state["pending"] if worth_retrying(assessments[each.id])]
    if doubtful and state["attempt"] < MAX_ATTEMPTS:
        case.log("retry", attempt=state["attempt"] + 1, requirements=[each.id for each in doubtful])
        return Command(goto="retrieve", update={"pending": doubtful})
    began, ordered = time.perf_counter(), [assessments[each.id] for each in case.job.requirements]
    scorecard = await case.stages.score_comparison(case.blind, case.job, ordered)
    update = {"scorecard": scorecard, "seconds": _timed(state, "score_comparison", began)}
    return Command(goto="escalate" if scorecard.doubts else "finalize", update=update)


async def escalate(state: CandidateState, runtime: Runtime[Case]) -> CandidateState:
    """The scorecard's doubts put the candidate in the review queue."""
    runtime.context.log("escalated", doubts=len(state["scorecard"].doubts), **_figures(state))
    return {}


async def finalize(state: CandidateState, runtime: Runtime[Case]) -> CandidateState:
    runtime.context.log("completed", **_figures(state))
    return {}


def _timed(state: CandidateState, stage: str, began: float) -> dict[str, float]:
    seconds = state["seconds"]
    return seconds | {stage: round(seconds.get(stage, 0) + time.perf_counter() - began, 5)}


def _figures(state: CandidateState) -> dict[str, object]:
    return {"attempts": state["attempt"], "confidence": state["scorecard"].confidence, "stages": state["seconds"]}


@functools.cache
def candidate_graph() -> CompiledStateGraph[Any, Case, Any, Any]:
    graph = StateGraph(CandidateState, context_schema=Case)
    for node in (retrieve, compare, confidence_check, escalate, finalize):
        graph.add_node(node)
    graph.add_edge(START, "retrieve")
    graph.add_edge("retrieve", "compare")
    graph.add_edge("compare", "confidence_check")
    graph.add_edge("escalate", END)
    graph.add_edge("finalize", END)
    return graph.compile(checkpointer=False, name="candidate")


class BuiltInJudge:
    name = key = "built-in"

    async def judge(self, case: Case, earlier: Sequence[Assessment] = ()) -> Opinion:
        """Only the requirements that have no earlier assessment are judged."""
        requirements, known = case.job.requirements, {each.requirement: each for each in earlier}
        pending = [each for each in requirements if each.id not in known]
        start = CandidateState(pending=pending, attempt=0, assessments=known, seconds={})
        end = await candidate_graph().ainvoke(start, context=case)
        return Opinion([end["assessments"][each.id] for each in requirements], end["scorecard"])
