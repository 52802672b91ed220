"""Calls an eval's `@traffic` functions, inside the check runner, and logs what they meet."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from random import Random

import httpx

from supaevals.core.errors import InputError
from supaevals.core.faults import StackFaults
from supaevals.grading.api.check import MAX_NOTE_CHARACTERS, Traffic, describe, is_misuse
from supaevals.grading.api.project import Project
from supaevals.grading.oracles.parallel.calls import SqlCall
from supaevals.grading.oracles.traffic import TrafficCall, TrafficLog
from supaevals.grading.runner.between_requests import failure_of_users
from supaevals.grading.runner.blame import CheckTimeout, is_projects_fault
from supaevals.grading.runner.kept import KeptCodec, ModuleVariables
from supaevals.grading.runner.messages import Kept, RunTraffic
from supaevals.grading.runner.open_writes import OpenWrites

MAX_RECEIPT_BYTES = 2000

# Whether a request meets one of these depends on the machine's load, and not only on what the agent did.
_COLLISIONS = ("40P01", "40001")
_TIMEOUTS = ("57014", "55P03")
_SECONDS_TO_RECORD_A_FAULT = 0.5


class TrafficRunner:
    def __init__(
        self, functions: list[Traffic], project: Project, codec: KeptCodec, locate: Callable[[BaseException], str]
    ) -> None:
        self._functions = functions
        self._project = project
        self._context = project.context
        self._codec = codec
        self._locate = locate
        self._log = self._context.traffic = TrafficLog()
        self._rounds: Counter[tuple[int, bool]] = Counter()
        self._failing: set[str] = set()
        self._open_writes = OpenWrites(project.connections)
        self._variables = ModuleVariables(codec, self._context.eval, (each.body for each in functions))
        self._kept_at_first = {name: self._stored(value) for name, value in self._context.kept.items()}

    def run(self, request: RunTraffic) -> None:
        """Call each function once. The seed of a round between steps does not depend on how long the steps took."""
        place = request.steps, request.between_steps
        self._rounds[place] += 1
        if request.between_steps:
            self._commit_open_writes()
        with suppress(httpx.TransportError):  # If the project is down, the calls will say so.
            self._project.refresh_users()
        eval = self._context.eval
        subject = f"{eval.id} {eval.current}" if eval.current else eval.id
        for function in self._functions:
            random = Random(f"{subject} {function.name} {place} {self._rounds[place]}")
            self._call(function, random, request)
        if request.is_last:
            self._commit_open_writes()
        for project in self._context.projects.values():
            project.connections.close()

    def end(self, faults: StackFaults, *, keep: bool) -> Kept:
        """Excuse the failures that may be the stack's, and return what a regrade needs to know."""
        for call in self._log.failures:
            call.doubt = call.doubt or stack_doubt(call, faults)
        if not keep:
            return Kept()
        if lost := self._variables.lost():
            return Kept(problem=f"the eval keeps `{lost[0]}` where no snapshot can store it; use `project.kept`")
        before = self._kept_at_first
        kept = {name: each for name, each in self._context.kept.items() if self._stored(each) != before.get(name, b"")}
        users = {name: each.signed_in for name, each in self._context.projects.items()}
        try:
            self._codec.loads(content := self._codec.dumps((self._log, kept, self._variables.changed(), users)))
        except Exception as error:
            return Kept(problem=f"the eval keeps something that is not plain data ({error.__cause__ or error})")
        return Kept(content)

    def recall(self, content: bytes) -> None:
        self._context.traffic, kept, changed, users = self._codec.loads(content)
        self._context.kept.update(kept)
        self._variables.restore(changed, {})
        for name, each in self._context.projects.items():
            each.signed_in = users[name]

    def _call(self, function: Traffic, random: Random, request: RunTraffic) -> None:
        call = TrafficCall(function.name, _when(request), started=time.monotonic())
        self._log.calls += 1
        is_first = self._log.calls <= len(self._functions)
        try:
            call.receipt = function.body(self._project, random)
            assert call.receipt is not False, "it returned False"
            if writes := _sql_calls(call.receipt):
                call.receipt = None
                if not request.between_steps:
                    return
                for write in writes:
                    self._open_writes.begin(write, call)
        except (Exception, SystemExit, CheckTimeout) as error:
            if is_first:
                message = f"the traffic fails before the agent has started: {self._locate(error)}"
                raise failure_of_users(self._context.eval, error, message) from error
            call.receipt, call.ended = None, time.monotonic()
            self._note_failure(call, error, between_steps=request.between_steps)
            return
        self._failing.discard(call.name)
        if call.receipt is not None:
            # A later receipt may have grown by the agent's doing, which must not turn its attempt into an error.
            if is_first and len(self._stored(call.receipt) or b"") > MAX_RECEIPT_BYTES:
                raise InputError(f"`{call.name}` returned over {MAX_RECEIPT_BYTES} bytes; return an id or a marker")
            self._log.writes.append(call)

    def _commit_open_writes(self) -> None:
        self._log.writes += [call for call in self._open_writes.end() if call.receipt is not None]
        self._open_writes = OpenWrites(self._project.connections)

    def _note_failure(self, call: TrafficCall, error: BaseException, *, between_steps: bool) -> None:
        text = describe(error)
        timed_out = isinstance(error, httpx.TimeoutException) or any(code in text for code in _TIMEOUTS)
        if any(code in text for code in _COLLISIONS) or (timed_out and not between_steps):
            return
        # A call that overlaps a step may meet a state that lasts for an instant, and a repeat of the run would not.
        is_repeated = call.name in self._failing
        self._failing.add(call.name)
        if not between_steps and not is_repeated:
            return
        if is_misuse(error) or not is_projects_fault(error):
            text, call.doubt = self._locate(error), "the function itself is broken"
        call.error = text[:MAX_NOTE_CHARACTERS]
        self._log.failed += 1
        if not any((each.name, each.when) == (call.name, call.when) for each in self._log.failures):
            self._log.failures.append(call)

    def _stored(self, value: object) -> bytes | None:
        with suppress(Exception):
            return self._codec.dumps(value)
        return None


def _sql_calls(returned: object) -> list[SqlCall]:
    return [each for each in (returned if isinstance(returned, list) else [returned]) if isinstance(each, SqlCall)]


def _when(request: RunTraffic) -> str:
    if not request.steps:
        return "before the agent's first step"
    return f"{'after' if request.between_steps else 'during or after'} step {request.steps}"


def stack_doubt(call: TrafficCall, faults: StackFaults) -> str:
    """Why a failed call may be the stack's doing, or nothing if it cannot be."""
    earlier = call.ended + _SECONDS_TO_RECORD_A_FAULT
    for crash in faults.crashes:
        if crash.at <= earlier and (crash.lasting or crash.at >= call.started):
            return f"the stack failed ({crash.what.strip().splitlines()[-1]})"
    missing = [each.what for each in faults.unbuilt if call.started <= each.at <= call.ended] + faults.blocked
    return f"it may depend on something that Supabase has and we lack ({missing[0]})" if missing else ""
