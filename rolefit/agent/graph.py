"""The agent: five nodes, with a loop back to the watch."""

import functools
import sys
from collections.abc import Awaitable
from typing import Any, Protocol, cast

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from rolefit.agent.nodes import load_job_desc, load_resumes, match_candidates, save_report, watch_new_resumes
from rolefit.agent.state import Run, RunState


class Node(Protocol):
    def __call__(self, state: RunState, *, runtime: Runtime[Run]) -> Awaitable[RunState]: ...


def _timed(name: str, node: Node) -> Node:
    async def run_node(state: RunState, runtime: Runtime[Run]) -> RunState:
        with runtime.context.events.timed("node", name=name):
            return await node(state, runtime=runtime)

    return run_node


async def _after_report(state: RunState, runtime: Runtime[Run]) -> str:
    return "watch_new_resumes" if runtime.context.request.watch else END


@functools.cache
def agent_graph() -> CompiledStateGraph[Any, Run, Any, Any]:
    graph = StateGraph(RunState, context_schema=Run)
    before = START
    for node in (load_job_desc, load_resumes, watch_new_resumes, match_candidates, save_report):
        graph.add_node(node.__name__, _timed(node.__name__, node))
        graph.add_edge(before, node.__name__)
        before = node.__name__
    graph.add_conditional_edges("save_report", _after_report, ["watch_new_resumes", END])
    return graph.compile(name="rolefit")


async def run_agent(run: Run) -> RunState:
    """Under --watch it ends only by being cancelled."""
    return cast(RunState, await agent_graph().ainvoke({}, {"recursion_limit": sys.maxsize}, context=run))
