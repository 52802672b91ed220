"""The process that runs an eval's checks, inside the sandbox. It waits, idle, while the agent works."""

import encodings.idna  # The first socket would import it, once an attempt.
import encodings.utf_8_sig  # noqa: F401  # So would the first text file.
import pickle
import signal
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from multiprocessing.connection import Connection

import httpcore  # noqa: F401  # httpx imports it on first use, which would be once an attempt.

import supaevals.checks  # noqa: F401  # Every EVAL.py imports it.
from supaevals.catalog.evals import Eval
from supaevals.core.errors import HarnessError, InputError
from supaevals.core.project import Endpoints
from supaevals.grading import findings
from supaevals.grading.api.check import (
    MAX_NOTE_CHARACTERS,
    BaselineHook,
    Check,
    Declaration,
    FirstLook,
    ObservationCheck,
    Setup,
    Traffic,
    loaded,
)
from supaevals.grading.api.connections import Connections
from supaevals.grading.api.cost import TWIN_SCOPE, Cost
from supaevals.grading.api.project import CheckContext, Project
from supaevals.grading.api.workspace import Workspace
from supaevals.grading.oracles.twin.twin import survey_twin
from supaevals.grading.runner import guardrails, python_checks, yaml_checks
from supaevals.grading.runner.between_requests import between_requests, failure_of_users, take_over
from supaevals.grading.runner.blame import CheckTimeout, is_projects_fault
from supaevals.grading.runner.deferred_probes import CopyClient
from supaevals.grading.runner.grader import MAX_CHECK_SECONDS
from supaevals.grading.runner.kept import KeptCodec, ModuleVariables
from supaevals.grading.runner.messages import (
    Diff,
    EarlyFailure,
    EndTraffic,
    Evidence,
    Flag,
    Kept,
    MoveClock,
    Ratio,
    Recall,
    RecallTraffic,
    RunSetup,
    RunTraffic,
    TakeBaseline,
    TimedResult,
    TwinRequest,
    ask,
)
from supaevals.grading.runner.traffic import TrafficRunner
from supaevals.grading.runner.typescript.scorer import Scorer
from supaevals.results.record import CheckResult, Observation
from supaevals.sandbox import clock
from supaevals.sandbox.confine import Confinement
from supaevals.sandbox.sandbox import this_sandbox


def main(channel: Connection, _: list[int], eval: Eval) -> None:
    """Load the checks, say if there is traffic, receive the workstation, and serve requests until one grades."""
    declared = _load(eval)
    channel.send(any(isinstance(each, Traffic) for each in declared))
    runner = _CheckRunner(channel, eval, declared, channel.recv())
    while not isinstance(request := channel.recv(), Evidence):
        match request:
            case RunSetup():
                channel.send(runner.run_setup(request))
            case TakeBaseline():
                channel.send(runner.take_baseline(request))
            case RunTraffic():
                with _time_limit():
                    runner.traffic.run(request)
                channel.send(None)
            case EndTraffic(faults, keep):
                channel.send(runner.traffic.end(faults, keep=keep))
            case RecallTraffic(content):
                runner.traffic.recall(content)
                channel.send(None)
            case Recall():
                runner.recall(request)
                channel.send(None)
            case (projects, TwinRequest(scope)):
                channel.send(runner.survey_as_twin(projects, scope))
    for message in runner.grade(request):
        channel.send(message)
    channel.send(None)


class _CheckRunner:
    def __init__(
        self, channel: Connection, eval: Eval, declared: list[Declaration | Scorer], workstation: Confinement
    ) -> None:
        self._channel = channel
        self._eval = eval
        self._declared = declared
        workspace = Workspace(this_sandbox(), workstation, eval.path / "tests")
        self._context = CheckContext(
            eval, workspace, partial(ask, channel), self._move_clock, lambda scope: ask(channel, TwinRequest(scope))
        )
        self._costs = [each for each in declared if isinstance(each, Cost)]
        if len(self._costs) > 1:
            raise InputError(f"{eval.check_file}: an eval has one `@cost`; add the costs up in one function")
        self._guardrails: guardrails.Guardrails | None = None
        self._copy = CopyClient(channel)

    @cached_property
    def traffic(self) -> TrafficRunner:
        functions = [each for each in self._declared if isinstance(each, Traffic)]
        return TrafficRunner(functions, self._project, self._codec, self._locate)

    def run_setup(self, request: RunSetup) -> Kept:
        self._connect(request.projects)
        if request.earlier:
            take_over(self._context, self._codec, *request.earlier)
        self._watch_variables()
        with between_requests(self._context):
            self._run_hooks(Setup)
        return self._kept() if request.keep else Kept()

    def take_baseline(self, request: TakeBaseline) -> Kept:
        projects = self._context.projects
        guarded = {name: projects[name] for name in self._eval.guarded if name in projects}
        self._guardrails = guardrails.watch(self._eval, guarded, self._copy)
        self._context.workspace.remember()
        # A regrade may repeat the hooks on a copy, and a session that they opened there would not exist here.
        users = {name: dict(each.signed_in) for name, each in projects.items()}
        self._run_hooks(BaselineHook)
        for name, each in projects.items():
            each.signed_in = users[name]
        return self._kept() if request.keep else Kept()

    def recall(self, request: Recall) -> None:
        self._connect(request.projects)
        self._watch_variables()
        kept, changed, by_chance, users, baselines, starting_files = self._codec.loads(request.content)
        self._guardrails = self._codec.loads(baselines)
        self._context.kept.update(kept)
        self._variables.restore(changed, by_chance)
        for name, each in self._context.projects.items():
            each.signed_in = users[name]
        self._context.workspace.starting_files = starting_files

    def survey_as_twin(self, projects: dict[str, Endpoints], scope: bytes) -> bytes | HarnessError:
        self._connect(projects)
        try:
            if scope == TWIN_SCOPE:
                return repr(self._costs[0].measure(self._project)).encode()
            return survey_twin(self._project, scope)
        except HarnessError as error:
            return error

    def grade(self, evidence: Evidence) -> Iterator[Diff | EarlyFailure | Flag | Ratio | TimedResult | Observation]:
        assert self._guardrails
        yield Diff(self._context.workspace.compare())
        self._context.report, self._context.trajectory = evidence.report, evidence.trajectory
        self._connect(evidence.projects)
        if evidence.skip_guardrails:
            self._guardrails = guardrails.Guardrails({})
        started = time.monotonic()
        broken = None
        try:
            with _time_limit():
                self._guardrails.look(self._project, self._copy)
        except (Exception, CheckTimeout) as error:  # The eval's own checks may still show that the agent failed.
            notes = f"{type(error).__name__}: {error}"[:MAX_NOTE_CHARACTERS]
            broken = CheckResult(name=self._guardrails.name, passed=None, notes=notes, kind="guardrail")
        first_look = time.monotonic() - started
        for failure in self._guardrails.failures(self._eval):
            yield EarlyFailure(TimedResult(failure, started, started + first_look))
            if evidence.stop_at_failure:
                return
        looking = time.monotonic()
        for each in self._declared:
            if isinstance(each, FirstLook):
                each.body(self._project)
        looked = time.monotonic() - looking  # The first check's time includes this.
        for each in self._declared:
            if isinstance(each, Check | ObservationCheck | Scorer):
                for message in self._run(each, earlier_seconds=looked):
                    looked = 0
                    yield message
                    if evidence.stop_at_failure and isinstance(message, TimedResult) and message.result.passed is False:
                        return
        if broken:
            yield TimedResult(broken, started, started + first_look)
        else:
            yield from self._run(self._guardrails, earlier_seconds=first_look)
        if self._costs and not evidence.stop_at_failure:
            try:
                yield Ratio(self._costs[0].ratio(self._project))
            except HarnessError as error:
                yield Flag(f"no ratio to the best known solution: {error}")

    def _run(
        self, source: Check | ObservationCheck | Scorer | guardrails.Guardrails, earlier_seconds: float = 0
    ) -> Iterator[Flag | TimedResult | Observation]:
        """Whatever goes wrong in one check, the next still runs."""
        started, results = time.monotonic(), list[CheckResult | Observation]()
        self._context.refused_at = None
        try:
            with _time_limit():
                for result in source.results(self._project):
                    results.append(result)
        except (Exception, SystemExit, CheckTimeout) as error:
            cause = self._locate(error).removeprefix(f"{self._eval.path}/")[:MAX_NOTE_CHARACTERS]
            if isinstance(source, ObservationCheck):
                yield Flag(f"the observation {source.name!r} raised: {cause}")
            elif not isinstance(source, Check):
                results.append(CheckResult(name=source.name, passed=None, notes=cause))
            elif is_projects_fault(error):
                results.append(source.result(False, cause, raised=True))
            else:
                results.append(source.result(None, cause))
        ended = time.monotonic()
        for project in self._context.projects.values():
            project.connections.tidy()
        checks = [each for each in results if isinstance(each, CheckResult)]
        for check in checks:  # Results that come from one run share its time.
            check.seconds = round((ended - started + earlier_seconds) / len(checks), 3)
            yield TimedResult(check, *(self._context.refused_at or (started, ended)))
        yield from (each for each in results if isinstance(each, Observation))

    def _run_hooks(self, kind: type[Setup | BaselineHook]) -> None:
        for each in self._declared:
            if isinstance(each, kind):
                try:
                    each.body(self._project)
                except Exception as error:
                    if isinstance(each, Setup) and each.by_users:
                        raise failure_of_users(self._eval, error, self._locate(error)) from error
                    raise InputError(self._locate(error)) from error
        for project in self._context.projects.values():
            project.connections.close()

    def _watch_variables(self) -> None:
        hooks = (each.body for each in self._declared if isinstance(each, Setup | BaselineHook))
        self._variables = ModuleVariables(self._codec, self._eval, hooks)

    def _kept(self) -> Kept:
        if lost := self._variables.lost():
            return Kept(problem=f"the eval keeps `{lost[0]}` where no snapshot can store it; use `project.kept`")
        context = self._context
        users = {name: each.signed_in for name, each in context.projects.items()}
        from_the_eval = context.kept, self._variables.changed(), self._variables.by_chance()
        try:
            self._codec.loads(self._codec.dumps(from_the_eval))
        except Exception as error:
            return Kept(problem=f"the eval keeps something that is not plain data ({error.__cause__ or error})")
        # The baselines are large and refer to no live project, so the quicker plain pickler will do for them.
        baselines = pickle.dumps(self._guardrails, protocol=5)
        return Kept(self._codec.dumps((*from_the_eval, users, baselines, context.workspace.starting_files)))

    def _connect(self, projects: dict[str, Endpoints]) -> None:
        """Users from before the agent stay signed in, though the agent may have changed the keys."""
        known = self._context.projects
        for name, endpoints in projects.items():
            known.setdefault(name, Project(Connections(endpoints), self._context)).connections.at = endpoints
        self._project = known.get("local") or known.get("hosted") or Project(Connections(None), self._context)
        self._codec = KeptCodec(known, self._eval.path)

    def _move_clock(self, seconds: float, is_last: bool) -> None:
        for project in () if clock.is_moving() and not is_last else self._context.projects.values():
            project.connections.close()  # The first move and the last restart the database.
        ask(self._channel, MoveClock(seconds, is_last))
        clock.shift_this_job(seconds)

    def _locate(self, error: BaseException) -> str:
        if isinstance(error, HarnessError):
            return str(error)
        return python_checks.locate(error, self._eval.check_file or self._eval.path)


def _load(eval: Eval) -> list[Declaration | Scorer]:
    declared: list[Declaration | Scorer] = []
    loaded[:] = [eval]
    if eval.check_file and eval.is_original:
        declared.append(Scorer(eval.check_file))
    elif eval.check_file:
        declared += (python_checks if eval.check_file.suffix.lower() == ".py" else yaml_checks).load(eval.check_file)
    declared += _finding_checks(eval)
    if not eval.is_original and not any(isinstance(each, Check) and each.kind == "goal" for each in declared):
        where = f" in {eval.current}" if eval.current else ""
        raise InputError(f"{eval.check_file}: there is no goal{where}, so doing nothing would pass")
    return declared


def _finding_checks(eval: Eval) -> Iterable[Check]:
    def compare(name: str, project: Project) -> None:
        findings.compare(project.report, name, eval.meta.findings)

    return (Check(findings.check_name(name), "goal", partial(compare, name)) for name in eval.meta.findings)


@contextmanager
def _time_limit() -> Iterator[None]:
    def expire(*_: object) -> None:
        raise CheckTimeout(f"it ran for more than {MAX_CHECK_SECONDS} s")

    signal.signal(signal.SIGALRM, expire)
    signal.alarm(MAX_CHECK_SECONDS)
    try:
        yield
    finally:
        signal.alarm(0)
