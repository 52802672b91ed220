"""Traffic's writes that stay uncommitted while the agent takes a step, as some always are in a busy app."""

import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

import psycopg

from supaevals.grading.api.connections import Connections
from supaevals.grading.oracles.parallel.calls import SqlCall, SqlSession, execute_uncommitted
from supaevals.grading.oracles.traffic import TrafficCall

_POLL_SECONDS = 0.02
_BLOCKERS = "select pg_catalog.unnest(pg_catalog.pg_blocking_pids(pid)) from pg_catalog.pg_locks where not granted"


@dataclass(frozen=True)
class _OpenWrite:
    session: SqlSession
    pid: int
    call: TrafficCall


class OpenWrites:
    """The writes of one step. They all commit as soon as another session waits for any of them."""

    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._open: list[_OpenWrite] = []
        self._committed: list[TrafficCall] = []
        self._lock = threading.Lock()
        self._ended = threading.Event()
        self._watcher: threading.Thread | None = None

    def begin(self, write: SqlCall, call: TrafficCall) -> None:
        """Run the write but for its commit, and raise what it raises. Its first value becomes the call's receipt."""
        if not self._watcher:
            watching = self._connections.connect(write.actor.login)
            self._watcher = threading.Thread(target=self._watch, args=[watching], daemon=True)
            self._watcher.start()
        with ExitStack() as on_error:
            session = self._connections.connect(write.actor.login)
            on_error.callback(session.close)
            value = execute_uncommitted(session, write, write.prepare(session))
            on_error.pop_all()
        while isinstance(value, list | tuple):
            value = value[0] if value else None
        with self._lock:
            self._open.append(_OpenWrite(session, session.info.backend_pid, replace(call, receipt=value)))
        if self._ended.is_set():
            self._commit()

    def end(self) -> list[TrafficCall]:
        """Commit what is still open, and return the calls whose commits succeeded."""
        self._ended.set()
        if self._watcher:
            self._watcher.join()
        return self._committed

    def _watch(self, session: SqlSession) -> None:
        with suppress(psycopg.Error), session:
            while not self._ended.wait(_POLL_SECONDS):
                blockers = frozenset(pid for (pid,) in session.execute(_BLOCKERS))
                if any(write.pid in blockers for write in self._open):
                    self._commit(blockers)
        # Nothing may stay open with no watcher, because the agent could then wait for ever.
        self._ended.set()
        self._commit()

    def _commit(self, last: frozenset[int] = frozenset()) -> None:
        """The sessions in `last` commit last, so that a waiting `vacuum full` finds no older transaction."""
        with self._lock:
            writes, self._open = self._open, []
            for write in sorted(writes, key=lambda each: each.pid in last):
                # A write whose commit fails was never acknowledged, so it cannot be lost.
                with suppress(psycopg.Error):
                    write.session.execute("commit")
                    self._committed.append(write.call)
                write.session.close()
