"""The evals as a task of Inspect: `inspect eval supaevals/evals`. Inspect finds this module by its entry point."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParams
from inspect_ai.util import time_limit, turn_limit

from supaevals.adapters.instances import INSTRUCTIONS, choose_instances, labels
from supaevals.adapters.tools import SHELL
from supaevals.agents.tool_spec import ToolSpec
from supaevals.attempt.asynchronous import AsyncAttempt, start_async
from supaevals.catalog.evals import Eval
from supaevals.core.errors import HarnessError
from supaevals.core.limits import DEFAULT_TIMEOUT
from supaevals.grading.findings import prompt_for
from supaevals.sweep.executors.capacity import default_concurrency

_REPORT = "End with a short report of what you found and did."


@dataclass
class _OpenAttempt:
    attempt: AsyncAttempt
    held: AsyncExitStack
    fault: HarnessError | None = None
    """Kept so that the sample is not scored even if a solver catches the error."""


_open: dict[str, _OpenAttempt] = {}
"""By the sample's uuid. Inspect's own store holds only JSON."""


@task
def evals(
    eval: str | list[str] | None = None,
    suite: str | list[str] | None = None,
    evals_dir: str | None = None,
    seed: int = 1,
    seeds: int = 1,
    level: int | list[int] | None = None,
    judge: str | None = None,
    results: str | None = None,
) -> Task:
    """Supabase work, graded by the state that the model leaves.

    Args:
        eval: The ids of evals. By default, all.
        suite: Keeps only the evals of these suites.
        evals_dir: A folder of evals, in place of the shipped ones. A relative path starts at the current folder.
        seed: The first seed of each generated eval. It is never drawn, so that a retry gets the same instances.
        seeds: How many seeds each generated eval gets, counting up from `seed`.
        level: The levels of each generated eval. By default, all.
        judge: A model for the checks that need a judge. Without one, their evals are left out.
        results: A supaevals results folder, in which to keep each attempt and its snapshot.
    """
    folder = Path(evals_dir) if evals_dir else None
    levels = [int(each) for each in _listed(level)]  # Inspect reads `-T level=1,2` as a list of text.
    instances = choose_instances(
        folder, _listed(eval), _listed(suite), range(seed, seed + seeds), levels, has_judge=bool(judge)
    )
    return Task(
        dataset=[_sample(instance) for instance in instances],
        setup=open_project(judge, str(Path(results).absolute()) if results else None),
        solver=tool_loop(),
        scorer=project_state(),
        cleanup=_close,
        fail_on_error=False,
        max_samples=default_concurrency(),
    )


@solver
def open_project(judge: str | None = None, results: str | None = None) -> Solver:
    """Boot the sample's project, and put its tools in `state.tools`."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        about, held = state.metadata, AsyncExitStack()
        instance = {"seed": about.get("seed"), "level": about.get("level")}
        starting = start_async(about["path"], **instance, judge=judge, results=results, experiment="inspect")
        opened = _open[state.uuid] = _OpenAttempt(await held.enter_async_context(starting), held)
        if opened.attempt.prompt != state.input_text:
            raise HarnessError(f"{about['eval']} has changed since the task was made")
        specs = [*opened.attempt.tools, *([SHELL] if about["mode"] == "local-stack" else [])]
        state.tools = [_tool(opened, spec) for spec in specs]
        return state

    return solve


@solver
def tool_loop() -> Solver:
    """Call the model and its tools until it stops, or meets the eval's own limits."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        with time_limit(state.metadata["timeout_sec"]), turn_limit(state.metadata["max_steps"]):
            return await generate(state)

    return solve


@scorer(metrics={"*": [mean(), stderr(cluster="eval")]})
def project_state() -> Scorer:
    """Grade the project. A fault of ours is raised, so Inspect counts the sample as an error and does not score it."""

    async def score(state: TaskState, target: Target) -> Score:
        if not (opened := _open.get(state.uuid)):
            raise HarnessError("the sample has no open project to grade; `supaevals regrade` grades kept attempts")
        if opened.fault:
            raise opened.fault
        record = await opened.attempt.grade(state.output.completion)
        if record.score is None or record.outcome == "error":
            raise HarnessError(record.error or "the attempt was not graded")
        failed = [f"{check.name}: {check.notes}" for check in record.checks if check.passed is False]
        return Score(
            value={"passed": int(record.outcome == "passed"), "score": record.score},
            answer=record.report,
            explanation="\n".join([record.outcome, *failed, *record.flags]),
            metadata=record.model_dump(mode="json", include={"id", "seed", "level", "checks", "flags"}),
        )

    return score


async def _close(state: TaskState) -> None:
    if opened := _open.pop(state.uuid, None):
        await opened.held.aclose()


def _sample(instance: Eval) -> Sample:
    """Inspect shows the model neither a sample's id nor its metadata."""
    origin, meta = instance.origin, instance.meta
    limits = {"timeout_sec": meta.timeout_sec or DEFAULT_TIMEOUT, "max_steps": meta.max_steps}
    return Sample(
        input=[ChatMessageSystem(content=f"{INSTRUCTIONS} {_REPORT}"), ChatMessageUser(content=prompt_for(instance))],
        id=f"{instance.id}-seed-{origin.seed}-level-{origin.level}" if origin else instance.id,
        metadata={**labels(instance), **limits, "path": str(instance.source.path)},
    )


def _tool(opened: _OpenAttempt, spec: ToolSpec) -> Tool:
    async def execute(**kwargs: Any) -> str:  # Inspect passes arguments through as they are only under this name.
        attempt = opened.attempt
        try:
            result = await (attempt.shell(kwargs["command"]) if spec is SHELL else attempt.call(spec.name, **kwargs))
        except HarnessError as fault:
            opened.fault = fault
            raise
        if result.failed:
            raise ToolError(result.text + (f"\n[exit status {result.status}]" if result.status else ""))
        return result.text

    parameters = ToolParams.model_validate(spec.input_schema)
    for name, parameter in parameters.properties.items():
        parameter.description = parameter.description or name  # Inspect refuses a parameter with no description.
    # Inspect would cut a result at 16 kB, and no agent of a sweep has so low a limit.
    return ToolDef(execute, spec.name, spec.description, parameters, max_output=100_000).as_tool()


def _listed(value: Any) -> Sequence[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]
