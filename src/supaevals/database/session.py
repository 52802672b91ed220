"""One transaction as `postgres` that always rolls back, in which any actor's statement can be tried.

No superuser takes part, so the project's own triggers, policies and functions gain nothing by being run. Our own
queries resolve names in pg_catalog alone, under settings that override the role's and the database's. The transaction
is repeatable read, so a write by another session is never mistaken for the effect of a trial.
"""

import json
import os
import socket
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

import psycopg
from psycopg import errors, pq, sql

from supaevals.core.errors import InputError

Connect = Callable[[str], psycopg.Connection[Any]]
"""Takes the name of a login role and returns a new autocommit connection."""
Database = Connect | psycopg.Connection[Any]
Result = list[list[str | None]]
"""Values as Postgres prints them, which no cast of the project's can alter."""
T = TypeVar("T")

TRIAL_SECONDS = 5
SESSION_SECONDS = 120
"""After this long, a session starts no more trials."""
GRACE_SECONDS = 40
"""After this much longer, the connection is cut, since a function can catch its statement timeout."""
TIMED_OUT = "it timed out"
OUT_OF_TIME = "time ran out"

WITHOUT_TRIGGERS = "set local session_replication_role = replica"
WITH_TRIGGERS = "set local session_replication_role = origin"
PUBLIC_NAMES = "set local search_path = pg_catalog, public, pg_temp"
"""Lets a condition that the caller wrote name things in `public` without the schema."""

_LOCK_TRIES = 10


def literal(value: str | None) -> str:
    """Quote a value for SQL. The result is right whatever `standard_conforming_strings` is set to."""
    if value is None:
        return "NULL"
    quoted = "'" + value.replace("'", "''") + "'"
    return " E" + quoted.replace("\\", "\\\\") if "\\" in value else quoted


@cache
def identifier(*parts: str) -> str:
    return sql.Identifier(*parts).as_string()


def sql_file(name: str) -> str:
    return files("supaevals.database").joinpath(name).read_text(encoding="utf-8")


@dataclass(frozen=True)
class Actor:
    name: str
    """How a sentence refers to the actor, such as `a stranger`."""
    user_id: str | None = None
    claims: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def role(self) -> str:
        return "authenticated" if self.user_id else "anon"

    def request_setup(self) -> str:
        """The statements that the Data API would run before a request by this actor."""
        claims = {"role": self.role, **self.claims}
        if self.user_id:
            claims = {"is_anonymous": False, **claims, "sub": self.user_id, "aud": "authenticated", "aal": "aal1"}
        return (
            f"set local request.jwt.claims = {literal(json.dumps(claims))}; set local role {self.role};"
            f"set local search_path = public, extensions; set local statement_timeout = '{TRIAL_SECONDS}s'"
        )


ANON = Actor("anon")


@dataclass(frozen=True)
class Outcome:
    results: Sequence[Result] = ()
    """The result of each statement that returns rows."""
    sqlstate: str = ""
    """Empty on success."""
    message: str = ""
    in_function: bool = False
    """Whether the error arose inside a function."""
    raised: bool = False
    """Whether the project's code raised the error on purpose."""


@dataclass
class Timing:
    """The time that the trials on one route took."""

    trials: int = 0
    seconds: float = 0
    slowest: float = 0

    def add(self, seconds: float) -> None:
        self.trials += 1
        self.seconds += seconds
        self.slowest = max(self.slowest, seconds)


@dataclass(frozen=True)
class LockHolder:
    """Another session that holds more than a reader's lock. Times are seconds since the epoch."""

    relations: list[str]
    blocks_all_writers: bool
    """False if the session holds only the locks of ordinary inserts, updates and deletes."""
    pooled: bool
    """Whether the session belongs to a service, which runs anyone's requests on it."""
    connected_at: float
    began_at: float


class Session:
    single_rows = 6
    """How many rows each actor tries a write on, where one statement over the whole table will not do."""
    own_timeout = "set local statement_timeout = '30s'"

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection
        self.deadline = time.monotonic() + SESSION_SECONDS
        self.stalled: dict[str, str] = {}
        """The routes on which a trial timed out or met a lock, with the cause. They are not tried again."""
        self.contended: set[str] = set()
        """The routes on which a trial failed because another session had written the same rows."""
        self.lock_holders: list[LockHolder] = []
        self.timings: dict[str, Timing] = defaultdict(Timing)
        self.arranging = False
        """True while `arrange` runs, and after it has raised."""
        self._met_lock = False
        self._has_timed_out = False

    @property
    def disturbed(self) -> bool:
        """Whether another session got in the way, so that starting again may get further."""
        return self._met_lock or bool(self.contended)

    def is_conclusive(self, route: str) -> bool:
        """Whether a trial on the route that had no effect was really refused."""
        return route not in self.stalled and route not in self.contended

    def query(self, *statements: str) -> list[Result]:
        """Undo the last trial in the same round trip, then run the statements as `postgres`."""
        script = ";\n".join(["rollback to trial", *filter(None, statements)])
        cursor = self._connection.execute(script.encode(), prepare=False)
        return [_printed(cursor.pgresult) for _ in cursor.results() if cursor.pgresult and cursor.pgresult.nfields]

    def json(self, statement: str) -> Any:
        return json.loads(self.query(statement)[0][0][0] or "null")

    def arrange(self, *statements: str) -> bool:
        """Make a change that later trials see. Returns False if the database refuses it."""
        self.arranging = True
        outcome = self._outcome(None, *statements, "release trial; savepoint trial")
        self.arranging = False
        return not outcome.sqlstate

    def allows(self, statement: str) -> bool:
        """Whether `postgres` can run the statement without an error. Its effects are undone."""
        return not self._connection.closed and not self._outcome(None, statement).sqlstate

    def attempt(self, actor: Actor, route: str, statement: str, before: str = "", after: str = "") -> Outcome:
        """Run `statement` as the actor, between `before` and `after` as `postgres`."""
        started = time.monotonic()
        if started > self.deadline:
            self.stalled.setdefault(route, OUT_OF_TIME)
        if route in self.stalled:
            return Outcome(sqlstate="57014")
        teardown = "set local role none; set local search_path = pg_catalog, pg_temp" if after else ""
        outcome = self._outcome(route, before, actor.request_setup(), statement, teardown, after)
        if self.stalled.get(route) == TIMED_OUT and not self._has_timed_out and time.monotonic() < self.deadline:
            # The machine itself may have stalled, so the session's first timeout counts only if it happens again.
            self._has_timed_out = True
            del self.stalled[route]
            return self.attempt(actor, route, statement, before, after)
        self.timings[route].add(time.monotonic() - started)
        return outcome

    def perform(self, actor: Actor, route: str, statement: str) -> bool:
        """Run `statement` as the actor, and let later trials see its effect. Use this within `undone`."""
        keep = f"set local request.jwt.claims = ''; {self.own_timeout}; release trial; savepoint trial"
        return not self.attempt(actor, route, statement, after=keep).sqlstate

    @contextmanager
    def undone(self) -> Iterator[None]:
        """Roll back, when the block ends, whatever was arranged or performed in it."""
        self.query("savepoint earlier; savepoint trial")
        yield
        self.query("rollback to earlier; release earlier")

    def cause(self, error: psycopg.Error) -> str:
        """Say in words why a statement did not finish. For a lock, also note who holds it."""
        if isinstance(error, errors.LockNotAvailable):
            self._met_lock = True
            self.query("select pg_stat_clear_snapshot()")
            holders = [LockHolder(**each) for each in self.json(sql_file("locks.sql"))]
            self.lock_holders += holders
            locked = ", ".join(sorted({name for holder in holders for name in holder.relations}))
            return f"another session holds a lock on {locked}" if locked else "another session holds a lock"
        if isinstance(error, errors.QueryCanceled):
            return TIMED_OUT
        if self._connection.closed and time.monotonic() > self.deadline:
            return OUT_OF_TIME
        return error.diag.message_primary or str(error).strip()

    def _outcome(self, route: str | None, *statements: str) -> Outcome:
        try:
            return Outcome(self.query(*statements))
        except psycopg.Error as error:
            if self._connection.closed or not error.sqlstate:
                if route is None or time.monotonic() < self.deadline:
                    raise
                # The trial outlasted the session and was cut off. What earlier trials found is still wanted.
                self.stalled[route] = TIMED_OUT
                return Outcome(sqlstate="57014")
            raised = error.diag.source_function in ("exec_stmt_raise", "exec_stmt_assert")
            if isinstance(error, errors.LockNotAvailable | errors.QueryCanceled) and not raised:
                if route is None:
                    raise
                self.stalled[route] = self.cause(error)
            elif isinstance(error, errors.SerializationFailure | errors.DeadlockDetected) and not raised:
                self.contended.add(route or "the setup of the probes")
            return Outcome((), error.sqlstate, error.diag.message_primary or "", bool(error.diag.context), raised)


def _printed(result: pq.abc.PGresult) -> Result:
    cells = ([result.get_value(row, column) for column in range(result.nfields)] for row in range(result.ntuples))
    return [[None if cell is None else cell.decode() for cell in row] for row in cells]


@contextmanager
def open_session(database: Database, *, hold_writers: bool = False, seconds: float | None = None) -> Iterator[Session]:
    """With `hold_writers`, other sessions' writes wait until this session ends. `seconds` replaces SESSION_SECONDS."""
    with ExitStack() as stack:
        connection = database if isinstance(database, psycopg.Connection) else stack.enter_context(database("postgres"))
        is_nested = connection.info.transaction_status != pq.TransactionStatus.IDLE
        # The first query of a transaction fixes its snapshot, so the tables to lock are listed beforehand.
        lock = connection.execute(sql_file("lock_tables.sql").encode()).fetchall()[0][0] if hold_writers else None
        stack.enter_context(connection.transaction(force_rollback=True))
        settings = ("" if is_nested else "set transaction isolation level repeatable read;") + sql_file("settings.sql")
        if connection.info.server_version >= 170000:
            settings += "set local transaction_timeout = 0;"
        connection.execute(f"{settings} savepoint trial".encode(), prepare=False)
        if connection.info.parameter_status("is_superuser") == "on":
            raise InputError("probes run the project's own code, so they need a role that is no superuser")
        session = Session(connection)
        stack.enter_context(_cut_off_after(connection, (seconds or SESSION_SECONDS) + GRACE_SECONDS))
        for _ in range(_LOCK_TRIES if lock else 0):
            # The wait is shorter than deadlock_timeout, so this session gives way before the server ends a writer.
            with suppress(errors.LockNotAvailable):
                session.arrange("set local lock_timeout = '100ms'", str(lock), "set local lock_timeout = '2s'")
                break
        session.arranging = False
        yield session


@contextmanager
def _cut_off_after(connection: psycopg.Connection[Any], seconds: float) -> Iterator[None]:
    """The server's transaction_timeout cannot do this, because any failed statement cancels its timer."""
    with socket.socket(fileno=os.dup(connection.fileno())) as line:

        def cut() -> None:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(seconds, cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()


def run_undisturbed(database: Database, work: Callable[[Session], T]) -> T:
    """Run `work` in a session, and again in a new one if another session got in its way.

    The second run holds other writers back, so that it finishes on a project with constant traffic.
    """
    with suppress(errors.LockNotAvailable), open_session(database) as session:
        result = work(session)
        if not session.disturbed:
            return result
    with open_session(database, hold_writers=True) as session:
        return work(session)
