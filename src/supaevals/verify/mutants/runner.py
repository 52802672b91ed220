"""Plays the mutants of one eval, each in a sandbox of its own that begins from one saved starting state."""

import re
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from supaevals.attempt.config import Handover
from supaevals.attempt.planned_run import PlannedRun
from supaevals.attempt.starting_point import StartingPoint, take_starting_point
from supaevals.catalog.evals import Eval
from supaevals.catalog.scripts import Script
from supaevals.core.digest import files_under
from supaevals.core.errors import SupaevalsError
from supaevals.results.record import Record
from supaevals.verify.mutants.player import Player
from supaevals.verify.mutants.report import MutantResult
from supaevals.verify.mutants.selection import Candidate

_MIN_SECONDS = 60
_SLOWDOWN = 10
"""A mutant that takes this many times as long as its solution, and over `_MIN_SECONDS`, is taken to hang."""
_SLOW_SHARE = 0.3


@dataclass(frozen=True)
class Control:
    """A solution, played unchanged in the way that its mutants will be. Unless it passes, a kill shows nothing."""

    record: Record
    failed_steps: list[int]
    start: StartingPoint | None
    direct: bool
    checks_first: bool = False
    """True if its mutants meet the eval's checks alone before they get the whole grading."""

    @property
    def passed(self) -> bool:
        return self.record.outcome == "passed"


class MutantRunner:
    """Safe from several threads."""

    def __init__(self, run: PlannedRun, handover: Callable[[], Handover | None] = lambda: None) -> None:
        """For a request of a journey, `handover` gives what the earlier ones left. `control` raises what it raises."""
        self._handover = handover
        self.controls: dict[Path, Control] = {}
        self.notes: list[str] = []
        self._run = replace(run, stop_at_failure=True)
        self._starts: list[StartingPoint | None] = []
        self._lock = threading.Lock()
        self._control_locks: dict[Path, threading.Lock] = defaultdict(threading.Lock)

    def control(self, solution: Script) -> Control:
        """Play the solution, once. If it fails with the short cuts, its mutants do without them."""
        with self._lock:
            if not self._starts:
                self._run = replace(self._run, handover=self._handover())
                self._starts.append(self._take_start())
            lock = self._control_locks[solution.path]
        with lock:
            if solution.path not in self.controls:
                quick = control = self._control(solution, self._starts[0], not _watches_calls(self._run.eval))
                if not quick.passed and (control := self._control(solution, None, False)).passed:
                    failure = f"solutions/{solution.path.name} fails from a snapshot ({quick.record.why})"
                    self.notes.append(f"{failure}, so each of its mutants had a fresh project")
                elif control.passed and _has_slow_guardrails(control.record):
                    run = replace(self._run, skip_guardrails=True)
                    alone = _attempt(run, Player(solution, control.direct), control.start)
                    control = replace(control, checks_first=alone.outcome == "passed")
                self.controls[solution.path] = control
            return self.controls[solution.path]

    def play(self, candidate: Candidate, *, is_listed: bool) -> MutantResult | None:
        """Return None if the solution itself does not pass. `is_listed` says that the mutant is expected to pass."""
        control = self.control(candidate.solution)
        if not control.passed:
            return None
        seconds = max(_MIN_SECONDS, _SLOWDOWN * control.record.phases["agent"])
        limits = self._run.limits.model_copy(
            update={"timeout_sec": min(seconds, self._run.limits.timeout_sec or seconds)}
        )
        run = replace(self._run, limits=limits)
        player = Player(candidate.mutant.script, control.direct, _may_fail(candidate, control.failed_steps))
        if control.checks_first and not is_listed and candidate.mutant.operator != "add-exposure":
            record = _attempt(replace(run, skip_guardrails=True), player, control.start)
            if player.broken:
                return MutantResult(candidate, "not run", player.broken)
            if record.outcome == "failed":
                return MutantResult(candidate, "killed", record.why)
        record = _attempt(run, player, control.start)
        if record.outcome == "error" and not player.broken:
            # The failure that ended grading may have been withdrawn, where a later one would have stood.
            record = _attempt(replace(run, stop_at_failure=False), player, control.start)
        if player.broken:
            return MutantResult(candidate, "not run", player.broken)
        if record.outcome == "passed":
            return MutantResult(candidate, "survived")
        return MutantResult(candidate, "killed" if record.outcome == "failed" else "error", record.why)

    def close(self) -> None:
        """Let go of the saved state, which can be large."""
        self._starts.clear()
        self.controls.clear()

    def _take_start(self) -> StartingPoint | None:
        with suppress(SupaevalsError):  # The control then meets the same error, and reports it.
            if start := take_starting_point(self._run.config()):
                return start
            self.notes.append("the starting state cannot be saved, so each mutant had a fresh project")
        return None

    def _control(self, solution: Script, start: StartingPoint | None, direct: bool) -> Control:
        player = Player(solution, direct)
        record = _attempt(self._run, player, start)
        record.error = player.broken or record.error
        return Control(record, player.failed, start, direct)


def _attempt(run: PlannedRun, player: Player, start: StartingPoint | None) -> Record:
    with run.new_attempt() as attempt, suppress(SupaevalsError):
        attempt.open(start).run_agent(player)
        if not player.broken:
            attempt.grade()
    return attempt.record


def _has_slow_guardrails(record: Record) -> bool:
    """Whether skipping the guardrails saves more on most mutants than a second attempt costs on the rest."""
    guardrails = sum(check.seconds or 0 for check in record.checks if check.kind == "guardrail")
    return guardrails > _SLOW_SHARE * sum(record.phases.values())


def _may_fail(candidate: Candidate, failed_steps: list[int]) -> list[int]:
    """The indexes that the solution's failed steps have in the mutant, which may have more or fewer steps."""
    changed, added = candidate.mutant.step, len(candidate.mutant.script.steps) - len(candidate.solution.steps)
    return [index if index < changed else index + added for index in failed_steps if index != changed or added >= 0]


def _watches_calls(eval: Eval) -> bool:
    """Whether the checks may read the tool calls, or run traffic between them."""
    code = (path for path in files_under(eval.path) if path.suffix.lower() == ".py")
    return eval.is_original or any(re.search(rb"trajectory|traffic", path.read_bytes()) for path in code)
