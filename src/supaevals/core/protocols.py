"""The three seams of supaevals: who does the work, on what platform, and on which machine."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, runtime_checkable

if TYPE_CHECKING:
    from collections.abc import Collection, Mapping, Sequence
    from contextlib import AbstractContextManager

    from supaevals.agents.agent import Task, Work
    from supaevals.attempt.attempt import AttemptResult
    from supaevals.attempt.planned_run import PlannedRun
    from supaevals.catalog.evals import Eval
    from supaevals.core.faults import StackFaults
    from supaevals.core.project import Endpoints
    from supaevals.core.saved_state import SavedState
    from supaevals.results.record import Record
    from supaevals.sandbox.confine import Confinement
    from supaevals.sandbox.sandbox import Sandbox


class Agent(Protocol):
    """Does an eval's task. An agent is built from an `Experiment` once per sweep, and several threads call `run`."""

    def check(self, eval: Eval) -> None:
        """Raise InputError if the agent cannot take this eval, such as without a key. Start and install nothing."""

    def prepare(self) -> dict[str, str]:
        """Install what the agent needs, and return the version of each of its programs."""

    def run(self, task: Task) -> Work:
        """Return within the task's limits, and only once every process that the agent started is gone."""


class Runtime(Protocol):
    """The platform on which one attempt runs. A runtime is built from an `Eval`, and building it starts nothing."""

    @property
    def max_concurrent(self) -> int | None:
        """How many attempts one machine can run at a time, if this runtime limits that."""

    def check(self) -> None:
        """Raise InputError if the eval cannot run here. A sweep calls this before it installs or pays for anything."""

    def prepare(self, *, timed: bool) -> dict[str, str]:
        """Install what the eval needs, and return the version of each program.

        If `timed`, a model's time limit will be running, so nothing may be left to install on first use.
        """

    def start(self, saved: SavedState | None = None) -> AbstractContextManager[Sandbox]:
        """Open a sandbox that holds the eval's starting state, or a saved state. The projects may still be booting."""

    @property
    def workstation(self) -> Confinement:
        """The agent's machine."""

    @property
    def projects(self) -> dict[str, Endpoints]:
        """The Supabase projects, named `hosted` and `local`. Waits until they are up."""

    @property
    def flags(self) -> list[str]:
        """Warnings about how this runtime differs from what the eval requested."""

    def prepare_for_grading(self) -> None:
        """Stop whatever the agent started, so that nothing changes while the checks run."""

    def save(self, *, secrets: Collection[str] = ()) -> SavedState | None:
        """Return the present state, which `start` can restore, or None if this runtime cannot store it.

        The state holds none of `secrets`. If it is None because of what the agent left, `flags` says why.
        """

    def faults(self) -> StackFaults:
        """What has gone wrong on the platform's side so far."""


@runtime_checkable
class MovableClock(Protocol):
    """What a runtime adds so that checks can call `pass_time`."""

    def move_clock(self, seconds: float, is_last: bool) -> None:
        """Move the clock of the projects on by so many seconds. Until `is_last`, more moves follow at once."""


class Packages(Protocol):
    offline: bool
    """Set before the start if the attempt may not reach the user's registry."""
    versions: dict[str, str]
    """The version that each `NAME@RANGE` got. A regrade sets these, to get the same again."""


@runtime_checkable
class ImportsPackages(Protocol):
    """What a runtime adds if its Edge Functions import packages through the user's registry."""

    @property
    def packages(self) -> Packages: ...


class Executor(Protocol):
    """Runs a sweep's attempts, on this machine or elsewhere."""

    def prepare(self, runs: Sequence[PlannedRun]) -> list[PlannedRun]:
        """Get ready for these runs, and return them as `attempt` should be given them."""

    def concurrency(self, runs: Sequence[PlannedRun], asked: int | None) -> int:
        """How many attempts to make at a time. `asked` is the user's number, if they gave one."""

    def attempt(self, run: PlannedRun, number: int, sweep: str, journal: Journal) -> AttemptResult:
        """Make one attempt, and finish it in the journal. This is called from several threads."""


class Journal(Protocol):
    """Stores an attempt as it happens. `files` maps names to the contents of the files stored beside the record."""

    def update(self, record: Record, files: Mapping[str, bytes]) -> None: ...

    def finish(self, record: Record, files: Mapping[str, bytes]) -> None: ...

    def stop_requested(self) -> bool: ...
