"""One open attempt: start, act, snapshot, grade, close. Every command that runs an eval is a client of this class."""

import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Self

from supaevals.agents.agent import Task, Work
from supaevals.agents.tool_spec import ToolSpec
from supaevals.agents.toolset import CallResult, Toolset
from supaevals.attempt.config import AttemptConfig, Handover
from supaevals.attempt.containment import fail_for_breach
from supaevals.attempt.environment import Environment
from supaevals.attempt.grading import grade_into
from supaevals.attempt.set_up import enter, set_up, start_traffic
from supaevals.attempt.snapshot import Snapshot
from supaevals.attempt.snapshotting import SnapshotTaker, recall_baseline
from supaevals.attempt.starting_point import StartingPoint
from supaevals.core.errors import HarnessError, InputError, StoppedByUser, SupaevalsError
from supaevals.core.faults import StackFaults
from supaevals.core.protocols import Agent, ImportsPackages, Journal
from supaevals.core.trajectory import AgentIdentity, Trajectory
from supaevals.results import store
from supaevals.results.behaviour import behaviour, system_prompt_digest
from supaevals.results.record import INTERRUPTED, Record
from supaevals.sandbox.job import MAX_OUTPUT_BYTES
from supaevals.sandbox.watchdog import Breach

_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_TO_STOP = 5


@dataclass
class AttemptResult:
    record: Record
    files: dict[str, bytes] = field(default_factory=dict)
    """The files that are stored beside the record."""
    error: SupaevalsError | None = None
    handover: Handover | None = None
    """In a journey, what the next request begins from."""


class Attempt:
    """A fresh project with the agent's tools, from `supaevals.start`. Its methods are safe from any thread."""

    def __init__(self, config: AttemptConfig, record: Record, journal: Journal | None = None) -> None:
        self.record = record
        """Has no verdict until `grade` has returned."""
        self.result = AttemptResult(record)
        self._config = config
        self._journal = journal
        self._work = Work(Trajectory(agent=AgentIdentity(name=record.agent, version=record.tools.get("supaevals", ""))))
        self._toolset: Toolset | None = None
        self._snapshots: SnapshotTaker | None = None
        self._earlier_faults = StackFaults()
        self._environment: Environment | None = None
        self._watched: Environment | None = None
        self._breach: Callable[[], Breach | None] = lambda: None
        self._held = ExitStack()
        self._stop, self._closed = threading.Event(), threading.Event()
        self._acting = False
        self._ending, self._writing, self._releasing = threading.RLock(), threading.RLock(), threading.Lock()
        self._began = self._agent_began = time.monotonic()

    @property
    def prompt(self) -> str:
        """The user's request, as an agent gets it."""
        return self.record.prompt

    @property
    def tools(self) -> list[ToolSpec]:
        """The Supabase MCP server's tools. The list is empty if the eval has no hosted project."""
        return self.toolset.specs()

    @property
    def trajectory(self) -> Trajectory:
        """All that has been said and done so far."""
        return self._work.trajectory

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def call(self, tool: str, /, **arguments: Any) -> CallResult:
        """Call an MCP tool. `project_id` is filled in where the tool takes one."""
        return self._act(lambda tools: tools.call(tool, arguments))

    def shell(self, command: str, *, timeout: float = 600) -> CallResult:
        """Run bash in the workspace on the agent's machine. Whatever the command starts ends with it."""
        return self._act(lambda tools: tools.shell(command, timeout=timeout))

    def grade(self, report: str | None = None) -> Record:
        """Grade the state that was left, and close the attempt. A fault of ours gives the outcome `error`."""
        with self._ending:
            if self.closed:
                if self.record.graded_at or self.result.error:
                    return self.record
                raise InputError("the attempt was closed, so it can no longer be graded")
            with suppress(SupaevalsError), self._closing_on_error():
                if self._acting:
                    if report is not None:
                        self.toolset.say(report)
                    self._finish_work(self._work)
                self._grade()
            self.close()
            return self.record

    def close(self) -> None:
        """End everything that runs for the attempt. Closing twice is harmless."""
        with self._ending:
            if self.closed:
                return
            self._acting = False
            self._stop.set()
            if self._environment and self._environment.egress.log:
                self.result.files[store.NETWORK] = self._environment.egress.log.encode()
            if self._environment and isinstance(runtime := self._environment.runtime, ImportsPackages):
                self.record.packages = dict(sorted(runtime.packages.versions.items()))
            with self._phase("teardown"):
                self._release()
            with self._writing:
                self._closed.set()
                self.record.seconds = round(time.monotonic() - self._began, 3)
                if self._journal:
                    self._journal.finish(self._as_it_stands(), self.result.files)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self, start: StartingPoint | None = None) -> Self:
        """Provision the eval's starting state, or bring it back from `start`. `supaevals.start` has already done so."""
        with self._closing_on_error(), self._phase("provision"):
            self._work.trajectory.add("user", self.prompt)
            self._publish(self._work)
            if self._journal:
                threading.Thread(target=self._watch_for_stop, args=[self._journal], daemon=True).start()
            environment = self._provision(start)
            self._watch(environment)
            if self._config.eval.current:
                start_traffic(environment)
        self._acting, self._agent_began = True, time.monotonic()
        return self

    def restore(self, snapshot: Snapshot, trajectory: Trajectory) -> Self:
        """In place of `open`, bring back the state that an earlier attempt's agent left, to grade it again."""
        with self._closing_on_error(), self._phase("provision"):
            baseline = recall_baseline(self._config, snapshot)
            self._environment = environment = enter(self._config, self._held, snapshot.end)
            if isinstance(environment.runtime, ImportsPackages):
                environment.runtime.packages.versions = dict(self.record.packages)
            environment.grader.recall(environment.runtime.projects, baseline)
            environment.traffic.recall(snapshot.traffic)
            environment.offer_start(self._config, lambda: snapshot.start)
            self._watch(environment)
        self._work, self._earlier_faults = Work(trajectory, self.record.report), snapshot.faults
        return self

    def run_agent(self, agent: Agent) -> None:
        """Have an agent do the work. This raises, and closes the attempt, if something else ended the agent."""
        with self._ending:
            if not self._acting:
                raise self.result.error or InputError("the attempt is over, so no agent can work on it")
            self._acting = False
        with self._closing_on_error():
            self._finish_work(self._work if self._stop.is_set() else agent.run(self._task()))

    def save(self) -> None:
        """In place of `grade`, after `run_agent`: only take the snapshot."""
        with self._closing_on_error():
            self._settle()

    def _provision(self, start: StartingPoint | None) -> Environment:
        config = self._config
        if start:
            self._environment = environment = enter(config, self._held, start.state)
            environment.grader.recall(environment.runtime.projects, start.baseline)
            return environment
        environment, setup = set_up(config, self._held, keep=config.store_snapshot, watch=self._watch)
        self._environment = environment
        if config.store_snapshot:
            self._snapshots = SnapshotTaker(config, environment, setup)
        else:
            environment.offer_start(config, environment.runtime.save)
            environment.grader.take_baseline(keep=False)
        return environment

    def _watch(self, environment: Environment) -> None:
        if environment is not self._watched:
            self._watched, self._breach = environment, self._held.enter_context(environment.sandbox.watched())
            self._held.callback(self._stop_watching)

    def _stop_watching(self) -> None:
        self._breach = lambda: None

    def _task(self) -> Task:
        assert self._environment
        environment, projects = self._environment, self._environment.runtime.projects
        environment.traffic.start()
        return Task(
            self._config.eval,
            self.prompt,
            self.record.limits,
            environment.sandbox,
            environment.workstation,
            projects.get("hosted"),
            self._config.budget,
            projects.get("local"),
            self._publish,
            self._stop,
            environment.traffic.before_step,
            egress=environment.egress,
        )

    @property
    def toolset(self) -> Toolset:
        """What `call` and `shell` act through. `supaevals shell` uses it to run and record a terminal."""
        with self._writing:
            if not self._acting:
                raise InputError("the attempt is over, so it takes no more calls")
            self._toolset = self._toolset or Toolset(self._task(), self._work)
            return self._toolset

    def _act(self, act: Callable[[Toolset], CallResult]) -> CallResult:
        try:
            return act(self.toolset)
        except TimeoutError:
            self._work.stop_reason = "timeout"
            return CallResult("The attempt's time is up.", failed=True)
        except HarnessError:
            if breach := self._breach():
                return CallResult(f"Everything on the machine was killed, as it {breach.limit}.", failed=True)
            raise

    def _publish(self, work: Work) -> None:
        with self._writing:
            if not self.closed:
                self._work, self.record.usage, self.record.report = work, work.usage, work.report
                if self._journal:
                    self.result.files[store.TRAJECTORY] = work.trajectory.to_json().encode()
                    self._journal.update(self._as_it_stands(), self.result.files)

    def _as_it_stands(self) -> Record:
        """The record to store now, which must be true even if this process dies the next moment."""
        error = self.record.error or (None if self.record.graded_at else INTERRUPTED)
        seconds = self.record.seconds if self.closed else round(time.monotonic() - self._began, 3)
        return self.record.model_copy(update={"error": error, "seconds": seconds})

    def _finish_work(self, work: Work) -> None:
        assert self._environment
        record, self._acting = self.record, False
        if self._toolset:
            self._toolset.close()
        record.phases["agent"] = round(time.monotonic() - self._agent_began, 3)
        record.stop_reason = work.stop_reason
        record.flags += self._environment.runtime.flags + work.flags
        record.behaviour = behaviour(work.trajectory, work.skills, work.steps, calls_seen=work.calls_seen)
        record.system_prompt_digest = system_prompt_digest(work.trajectory)
        self.result.files[store.TRAJECTORY] = work.trajectory.to_json().encode()
        if work.events:
            self.result.files[store.EVENTS] = work.events.encode(errors="replace")
        self._publish(work)
        if work.flooded:
            raise _Breached(f"printed over {MAX_OUTPUT_BYTES >> 20} MiB")
        if error := StoppedByUser() if self._stop.is_set() else work.error:
            raise error

    def _settle(self) -> None:
        assert self._environment
        record, runtime = self.record, self._environment.runtime
        with self._phase("snapshot" if self._snapshots else "grade"):
            self._environment.traffic.finish()
            runtime.prepare_for_grading()
            traffic = self._environment.traffic.log(runtime, keep=bool(self._snapshots))
            record.flags += [flag for flag in runtime.flags if flag not in record.flags]
            if self._snapshots:  # Stored before the checks run, so that no fault in them can lose the agent's work.
                self.result.files |= self._snapshots.files(record, traffic)
                self.result.handover = self._snapshots.handover
                self._publish(self._work)

    def _grade(self) -> None:
        assert self._environment
        record = self.record
        self._settle()
        with self._phase("grade"):
            diff = grade_into(record, self._config, self._environment, self.trajectory, self._earlier_faults)
        if diff:
            self.result.files[store.DIFF] = diff.encode(errors="replace")
        if record.error or ((breach := self._breach()) and breach.confined):
            raise HarnessError(record.error)
        record.graded_at = datetime.now(UTC)

    @contextmanager
    def _closing_on_error(self) -> Iterator[None]:
        """Record whatever goes wrong, close the attempt, and raise it as a SupaevalsError."""
        try:
            yield
        except Exception as raised:
            error = raised if isinstance(raised, SupaevalsError) else HarnessError(traceback.format_exc())
            breach = None if self._stop.is_set() else self._breach()
            if isinstance(error, _Breached) or (breach and breach.confined):
                fail_for_breach(self.record, breach.limit if breach else str(error))
                self.record.graded_at = datetime.now(UTC)
            else:
                if self._stop.is_set():
                    error, self.record.stop_reason = StoppedByUser(), "stopped"
                elif breach:
                    error = HarnessError(f"the stack or the checks {breach.limit}")
                self.result.error = error
                self.record.outcome, self.record.score, self.record.error = "error", None, str(error)
            self.close()
            raise error from (None if error is raised else raised)
        except BaseException:
            self.close()
            raise

    def _watch_for_stop(self, journal: Journal) -> None:
        """Ask the agent to stop when the user does. If it goes on, end its sandbox."""
        while not journal.stop_requested():
            if self._closed.wait(_SECONDS_BETWEEN_LOOKS):
                return
        self._stop.set()
        if self._acting:  # No agent is at work, so nothing else would end the attempt.
            with suppress(SupaevalsError), self._ending, self._closing_on_error():
                if self._acting:
                    self._finish_work(self._work)
        if not self._closed.wait(_SECONDS_TO_STOP):
            self._release()

    def _release(self) -> None:
        with self._releasing:
            if self._toolset:
                self._toolset.close()
            self._held.close()

    @contextmanager
    def _phase(self, name: str) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        finally:
            self.record.phases[name] = round(self.record.phases.get(name, 0) + time.monotonic() - started, 3)


class _Breached(HarnessError):
    """The agent went past a limit that the watchdog does not hold."""
