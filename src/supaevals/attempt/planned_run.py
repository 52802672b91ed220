"""One trial of an eval by an experiment, and how an attempt at it is made."""

import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from supaevals.agents.registry import check_priced
from supaevals.agents.scripted import ScriptedAgent
from supaevals.attempt.attempt import Attempt, AttemptResult
from supaevals.attempt.config import AttemptConfig, Handover
from supaevals.catalog.evals import Eval
from supaevals.catalog.experiments import Experiment, control
from supaevals.catalog.network import reachable
from supaevals.catalog.scripts import Script
from supaevals.core.errors import HarnessError, InputError, SupaevalsError
from supaevals.core.protocols import Agent, Journal, Runtime
from supaevals.grading.findings import prompt_for
from supaevals.grading.judge import Judge
from supaevals.grading.runner import grader
from supaevals.grading.version import grading_digest
from supaevals.models.budget import Budget
from supaevals.results.experiment_parts import experiment_parts
from supaevals.results.record import Limits, Record
from supaevals.runtimes.registry import runtime_named

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH|PAT$|DSN", re.IGNORECASE)
_URL_WITH_PASSWORD = re.compile(r"://[^/@]*:[^/@]+@")
_MIN_SECRET_CHARACTERS = 8


@dataclass(frozen=True)
class PlannedRun:
    eval: Eval
    experiment: Experiment
    agent: Agent
    limits: Limits
    judge: Judge | None = None
    number: int = 1
    tools: dict[str, str] = field(default_factory=dict)
    """Each program's version, once `prepare` has installed it."""
    budget: Budget | None = None
    graded: bool = True
    """False skips grading, so the record has no verdict."""
    store_snapshot: bool = False
    first_attempt: int = 1
    """More than 1 where a resumed run owes only its retry."""
    stack: str = "native"
    """The name of its runtime."""
    stop_at_failure: bool = False
    skip_guardrails: bool = False
    handover: Handover | None = None
    parts: dict[str, str] = field(default_factory=dict)
    """The experiment's parts, once `prepare` has read them."""

    @property
    def last_attempt(self) -> int:
        """A journey gets no retry: it would be paid for twice, and its length would be the better of two."""
        return 1 if self.eval.requests else self.limits.retries + 1

    def runtime(self) -> Runtime:
        return runtime_named(self.stack)(self.eval)

    def config(self) -> AttemptConfig:
        assert not self.eval.generator, "only an instance of a generated eval can be played"
        hosts = reachable(self.eval.meta.network, self.experiment.network)
        private = _secrets_of(self.experiment)
        runtime = runtime_named(self.stack)
        config = AttemptConfig(self.eval, runtime, self.judge, hosts, self.budget, self.store_snapshot, private)
        return replace(
            config, stop_at_failure=self.stop_at_failure, skip_guardrails=self.skip_guardrails, handover=self.handover
        )

    def new_attempt(self, number: int = 1, sweep: str = "", journal: Journal | None = None) -> Attempt:
        """The attempt is not open yet."""
        return Attempt(self.config(), _blank_record(self, number, sweep), journal)


def run_attempt(run: PlannedRun, number: int = 1, sweep: str = "", journal: Journal | None = None) -> AttemptResult:
    """Have the run's agent make one attempt. A fault of ours gives the outcome `error`, unless it is in storing it."""
    with run.new_attempt(number, sweep, journal) as attempt, suppress(SupaevalsError):
        attempt.open()
        attempt.run_agent(run.agent)
        if run.graded:
            attempt.grade()
        elif run.store_snapshot:
            attempt.save()
    return attempt.result


def lost_attempt(run: PlannedRun, number: int, sweep: str, cause: str) -> AttemptResult:
    """The result of an attempt whose process died."""
    record = _blank_record(run, number, sweep)
    record.error, record.seconds = cause, 0.0
    return AttemptResult(record, error=HarnessError(cause))


def scripted_run(eval: Eval, scripts: Sequence[Script], timeout: float | None) -> PlannedRun:
    """A run that plays the scripts in order, in one attempt, with no judge."""
    agent = ScriptedAgent("script", lambda _: scripts)
    agent.check(eval)
    return PlannedRun(eval, control("script"), agent, limits_for(eval, Limits(timeout_sec=timeout, retries=0)))


def limits_for(eval: Eval, limits: Limits) -> Limits:
    """With `timeout_from_eval`, the time limit in `limits` serves only if the eval has none of its own."""
    own = eval.meta.timeout_sec if limits.timeout_from_eval else None
    timeout = {"timeout_sec": own or limits.timeout_sec, "timeout_from_eval": bool(own)}
    return limits.model_copy(update={"max_steps": limits.max_steps or eval.meta.max_steps, **timeout})


def check_ready(runs: Sequence[PlannedRun]) -> None:
    """Raise InputError if an agent, a runtime or a judge lacks something, such as its key."""
    for run in {(run.eval.id, run.experiment.name): run for run in runs}.values():
        for part in run.eval.parts():
            run.agent.check(part)
        if run.eval.requests and run.stack == "docker":
            raise InputError(f"{run.eval.id} is a journey, which needs snapshots, and --stack docker takes none")
        run.runtime().check()
        if run.budget or run.limits.max_cost:
            check_priced(run.agent)
    for judge in {run.judge for run in runs if run.judge}:
        judge.connect()


def prepare(runs: Sequence[PlannedRun]) -> list[PlannedRun]:
    """Install what the runs need, and note the versions in them."""
    grader.prepare([run.eval for run in runs])
    ours = {"supaevals": version("supaevals")}
    timed = any(run.experiment.settings.model for run in runs)
    by_eval = {path: run.runtime().prepare(timed=timed) for path, run in {run.eval.path: run for run in runs}.items()}
    by_agent = {key: agent.prepare() for key, agent in {id(run.agent): run.agent for run in runs}.items()}
    parts = {key: experiment_parts(each) for key, each in {id(run.experiment): run.experiment for run in runs}.items()}
    return [
        replace(run, tools=ours | by_eval[run.eval.path] | by_agent[id(run.agent)], parts=parts[id(run.experiment)])
        for run in runs
    ]


def labels_of(eval: Eval) -> dict[str, Any]:
    """The fields of a record that classify its eval. They are in neither digest."""
    meta = eval.meta
    return {"stage": meta.stage, "suite": meta.suite, "product": list(meta.product), "topic": list(meta.topic)}


def _blank_record(run: PlannedRun, number: int, sweep: str) -> Record:
    origin = run.eval.origin
    return Record(
        eval=run.eval.id,
        experiment=run.experiment.name,
        run=run.number,
        attempt=number,
        outcome="error",
        score=None,
        seconds=None,
        seed=origin.seed if origin else None,
        level=origin.level if origin else None,
        instance_digest=run.eval.digests.task if origin else None,
        top_level=origin.source.meta.levels if origin else None,
        id=secrets.token_hex(4),
        sweep=sweep,
        started_at=datetime.now(UTC),
        **labels_of(run.eval),
        mode=run.eval.mode,
        prompt=prompt_for(run.eval),
        agent=run.experiment.settings.agent,
        model=run.experiment.settings.model,
        effort=run.experiment.settings.effort,
        experiment_suites=list(run.experiment.settings.suite),
        eval_digest=run.eval.source.digests.task,
        grading_digest=grading_digest(run.eval),
        experiment_digest=run.experiment.digest,
        limits=run.limits,
        judge=run.judge.model if run.judge else None,
        stack=run.stack,
        tools=run.tools,
        experiment_parts=run.parts,
    )


def _secrets_of(experiment: Experiment) -> list[str]:
    """The credentials among the variables that the agent can read. Model keys never enter a sandbox."""
    programs = filter(None, (experiment.settings, *experiment.settings.mcp_servers.values()))
    return [
        value
        for program in programs
        for name, value in program.env.items()
        if len(value) >= _MIN_SECRET_CHARACTERS and (_SECRET_NAME.search(name) or _URL_WITH_PASSWORD.search(value))
    ]
