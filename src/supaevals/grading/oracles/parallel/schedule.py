"""Starts calls in order and commits them in order. It takes each step only once every call has ended or is blocked."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg

from supaevals.core.errors import InputError
from supaevals.grading.api.connections import Connections
from supaevals.grading.oracles.parallel.calls import (
    CallResult,
    HttpCall,
    SqlCall,
    SqlSession,
    execute_uncommitted,
)

MAX_CALLS = 16
"""Each call takes one of the project's connections."""

_WAITS = Path(__file__).with_name("waits.sql").read_bytes()
_POLL_SECONDS = 0.002
# Neither limit fails a call. They end the wait for calls that poll or queue where Postgres cannot see it.
_PATIENCE_SECONDS = 10
_HOLD_SECONDS = 1.5
"""How long a request may be kept waiting for a lock: well within the 3 s that the Data API gives `anon`."""


@dataclass(eq=False)
class _Running:
    result: CallResult
    future: Future[object]
    session: SqlSession | None = None
    pid: int | None = None
    given_up: bool = False


class CallScheduler:
    """Keeps its sessions from one `run` to the next."""

    def __init__(self, connections: Connections) -> None:
        if connections.shared_session:
            raise InputError("calls in parallel cannot see the rows of a search with `rollback=True`")
        self._connections = connections
        self._admin = connections.session("supabase_admin")
        self._idle: dict[str, list[SqlSession]] = {}
        self._open: list[_Running] = []
        self._requests_wait_since: float | None = None
        self.errors: dict[CallResult, BaseException] = {}

    def close(self) -> None:
        for sessions in self._idle.values():
            for session in sessions:
                session.close()

    def run(self, results: Sequence[CallResult]) -> None:
        """Make the calls, and fill in their results. What a call raised goes to `errors`."""
        if len(results) > MAX_CALLS:
            raise InputError(f"at most {MAX_CALLS} calls can overlap")
        self.errors, self._requests_wait_since = {}, None
        with ThreadPoolExecutor(MAX_CALLS) as threads, self._ending_open_calls():
            for index, result in enumerate(results):
                self._open.append(self._start(result, threads))
                # HTTP calls that follow one another go out together.
                if [type(each.call) for each in results[index : index + 2]] != [HttpCall, HttpCall]:
                    self._settle()
            while self._open:
                wait([each.future for each in self._open], return_when=FIRST_COMPLETED)
                ended = next(each for each in self._open if each.future.done())
                rivals = self._withdraw_rivals(ended)
                self._finish(ended)
                self._settle()
                for result in (each for each in results if each in rivals):
                    self._open.append(self._start(result, threads))
                    self._open.sort(key=lambda each: results.index(each.result))
                    self._settle()

    def _withdraw_rivals(self, held: _Running) -> list[CallResult]:
        """Calls that one commit wakes together would race. Roll back all but the first, to start them again after it.

        To the project, that is the same as if those calls had arrived a little later.
        """
        waits = self._waits()
        woken = [each for each in self._open if each.pid and set(waits.get(each.pid, ())) == {held.pid}]
        pids = {each.pid for each in woken[1:] if each.pid}
        pids |= _blocked_by(pids, waits)
        rivals = [each for each in self._open if each.pid in pids]
        results = [each.result for each in rivals]
        while rivals:
            # A call goes only when none waits for it, so that its going wakes nobody.
            needed = {blocker for each in rivals for blocker in waits[each.pid or 0]}
            rival = next((each for each in rivals if each.pid not in needed), rivals[0])
            self._admin.execute("select pg_cancel_backend(%s)", [rival.pid])
            wait([rival.future])
            self._release(rival)
            rivals.remove(rival)
        return results

    def _start(self, result: CallResult, threads: ThreadPoolExecutor) -> _Running:
        call = result.call
        if isinstance(call, HttpCall):
            return _Running(result, threads.submit(call.send))
        statement = call.prepare(self._admin)
        idle = self._idle.setdefault(call.actor.login, [])
        session = idle.pop() if idle else self._connections.connect(call.actor.login)
        pid = session.info.backend_pid
        return _Running(result, threads.submit(execute_uncommitted, session, call, statement), session, pid)

    def _finish(self, running: _Running) -> None:
        session = running.session
        try:
            value = running.future.result()
            if session:
                session.execute("commit")
            running.result.value = value
        except Exception as error:
            self.errors[running.result] = error
        self._release(running)

    def _release(self, running: _Running) -> None:
        session, call = running.session, running.result.call
        self._open.remove(running)
        if session and isinstance(call, SqlCall) and not session.closed:
            session.rollback()
            session.execute("discard all")
            self._idle[call.actor.login].append(session)

    def _settle(self) -> None:
        """Wait until nothing can move before a held call commits. Postgres itself breaks a deadlock meanwhile."""
        deadline, earlier = time.monotonic() + _PATIENCE_SECONDS, None
        sleeps_since: dict[int, float] = {}
        while True:
            ended = [each for each in self._open if each.future.done()]
            held = {each.pid for each in ended if each.pid}
            active = [each for each in self._open if each not in ended and not each.given_up]
            if not active or not (held or any(each.pid for each in active)):
                return
            waits = self._waits()
            blocked, now = _blocked_by(held, waits), time.monotonic()
            requests = [each for each in active if not each.pid]
            blocked_requests = blocked - {each.pid for each in self._open}
            self._requests_wait_since = (self._requests_wait_since or now) if blocked_requests else None
            overdue = now > (self._requests_wait_since or now) + _HOLD_SECONDS
            for each in active:
                # A call that goes on sleeping while another is held is polling for that call's lock.
                if each.pid and held and waits.get(each.pid) == []:
                    each.given_up = now > sleeps_since.setdefault(each.pid, now) + _HOLD_SECONDS
                    each.result.waited |= each.given_up
            settled = all(each.pid in blocked for each in active if each.pid) and len(blocked_requests) >= len(requests)
            # The sessions are not read at one instant, so a picture counts only when it is seen twice.
            if (settled and earlier == (held, waits)) or overdue or now > deadline:
                self._note_waits(active, waits, blocked, requests_waited=bool(blocked_requests))
                for each in active:
                    each.given_up |= now > deadline and each.pid not in blocked
                return
            earlier = held, waits
            wait([each.future for each in active], _POLL_SECONDS, FIRST_COMPLETED)

    def _waits(self) -> dict[int, list[int]]:
        return dict(self._admin.execute(_WAITS).fetchall())

    def _note_waits(
        self, active: list[_Running], waits: dict[int, list[int]], blocked: set[int], requests_waited: bool
    ) -> None:
        for each in active:
            if each.pid and each.pid in blocked:
                blockers = (other.result for other in self._open if other.pid in waits[each.pid])
                each.result.waited = True
                each.result.waited_for += [other for other in blockers if other not in each.result.waited_for]
            elif not each.pid:
                each.result.waited |= requests_waited

    @contextmanager
    def _ending_open_calls(self) -> Iterator[None]:
        """If the run is cut short, its locks must not reach the next check."""
        try:
            yield
        finally:
            for each in self._open:
                if each.session:
                    with suppress(psycopg.Error):
                        self._admin.execute("select pg_terminate_backend(%s)", [each.pid])
                    wait([each.future])
                    each.session.close()
            self._open = []


def _blocked_by(held: set[int], waits: dict[int, list[int]]) -> set[int]:
    """The sessions that wait for a held one, directly or through others."""
    reached = set(held)
    while more := {pid for pid, blockers in waits.items() if pid not in reached and reached.intersection(blockers)}:
        reached |= more
    return reached - held
