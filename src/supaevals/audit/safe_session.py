"""A session for probing a live database: it has short timeouts and a deadline, and runs nothing irreversible."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import psycopg

from supaevals.audit.side_effects import SideEffects
from supaevals.audit.vault import replace_secrets
from supaevals.core.errors import HarnessError
from supaevals.database.catalog import SECRETS, Catalog, Relation
from supaevals.database.session import WITHOUT_TRIGGERS, Actor, Outcome, Session, open_session

MAX_SECONDS = 600
_STATEMENT_TIMEOUT = "set local statement_timeout = '2s'"
_OWN_STATEMENT_TIMEOUT = "set local statement_timeout = '10s'"
_LOCK_TIMEOUT = "set local lock_timeout = '250ms'"
_WRONG_KEY = "39000"


@dataclass(frozen=True)
class Trial:
    actor: Actor
    statement: str
    before: str = ""


class SafeSession(Session):
    single_rows = 3
    own_timeout = _OWN_STATEMENT_TIMEOUT

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        super().__init__(connection)
        self.last: Trial | None = None
        self.has_stand_ins = False
        """Whether Vault holds secrets, which have stand-ins during this session."""
        self.no_insert_tables: list[Relation] = []
        """The session inserts a temporary row into these tables only while triggers are off."""
        self.untouchable_tables: list[Relation] = []
        """Not even then does it write to these."""
        self.deadline = time.monotonic() + MAX_SECONDS

    def arrange(self, *statements: str) -> bool:
        tables = self.untouchable_tables if statements[0] == WITHOUT_TRIGGERS else self.no_insert_tables
        names = [name for table in tables for name in (table.path, table.sql)]
        starts = tuple(f"{verb} {name} " for name in names for verb in ("insert into", "update", "delete from"))
        if any(statement.startswith(starts) for statement in statements):
            return False
        try:
            return super().arrange(*statements)
        except (psycopg.errors.LockNotAvailable, psycopg.errors.QueryCanceled):
            return False

    def attempt(self, actor: Actor, route: str, statement: str, before: str = "", after: str = "") -> Outcome:
        if time.monotonic() > self.deadline:
            self.stalled.setdefault(route, f"the audit's {MAX_SECONDS // 60} minutes ran out")
        self.last = Trial(actor, statement, before)
        timed = f"{_STATEMENT_TIMEOUT}; {statement}"
        outcome = super().attempt(actor, route, timed, f"{_STATEMENT_TIMEOUT}; {_LOCK_TIMEOUT}; {before}", after)
        if outcome.sqlstate == _WRONG_KEY and self.has_stand_ins:
            self.stalled[route] = "it could not decrypt, perhaps because the audit keeps Vault's real keys from it"
        return outcome

    @contextmanager
    def after(self, actor: Actor, statement: str) -> Iterator[bool]:
        """Run the statement as the actor, yield whether it succeeded, and roll it back when the block ends."""
        reset_role = f"set local role none; set local search_path = pg_catalog, pg_temp; {_OWN_STATEMENT_TIMEOUT}"
        with self.undone():
            yield self.arrange(actor.request_setup(), _STATEMENT_TIMEOUT, statement, reset_role)


@contextmanager
def safe_session(connection: psycopg.Connection[Any]) -> Iterator[SafeSession]:
    with open_session(connection, seconds=MAX_SECONDS):
        session = SafeSession(connection)
        session.arrange(_OWN_STATEMENT_TIMEOUT)
        if connection.info.server_version >= 170000:
            session.arrange(*(f"set local transaction_timeout = '{each}s'" for each in (0, MAX_SECONDS + 60)))
        try:
            session.has_stand_ins = replace_secrets(session)
            yield session
        except (psycopg.errors.LockNotAvailable, psycopg.errors.QueryCanceled) as error:
            raise HarnessError(f"the audit gave way, and has changed nothing: {session.cause(error)}") from error


def without_unreadable_tables(session: Session, catalog: Catalog) -> tuple[Catalog, list[str]]:
    """Return the catalog without the tables that cannot be sampled now, and a sentence on each such table."""
    causes = {}
    for table in catalog.tables:
        try:
            session.query(f"select from {'vault.decrypted_secrets' if table.path == SECRETS else table.sql} limit 1")
        except psycopg.Error as error:
            if not error.sqlstate:
                raise
            causes[table.oid] = f"{table.path} was left out: {session.cause(error)}."
    kept = {path: each for path, each in catalog.relations.items() if not causes.keys() & {each.oid, each.root}}
    return replace(catalog, relations=kept), list(causes.values())


def with_inferred_volatility(catalog: Catalog, effects: SideEffects) -> Catalog:
    """Mark functions that cannot write as non-volatile.

    Probes scan every table after calling a volatile function, and most functions are volatile only because that is the
    default.
    """
    writers = effects.writers()
    routines = [replace(each, volatile=each.volatile and each.name.lower() in writers) for each in catalog.routines]
    return replace(catalog, routines=routines)


def without_irreversible_rights(catalog: Catalog, effects: SideEffects) -> Catalog:
    """Return the catalog without the rights whose use may be irreversible, so that no probe tries those rights."""

    def restricted(relation: Relation) -> Relation:
        if relation.oid in effects.irreversible_reads:
            return replace(relation, rights=[])
        if relation.oid in effects.irreversible_writes:
            return replace(relation, rights=[right for right in relation.rights if right.endswith(" select")])
        return relation

    routines = [
        replace(routine, callers=[]) if routine.name.lower() in effects.irreversible_calls else routine
        for routine in catalog.routines
    ]
    return replace(
        catalog, relations={path: restricted(each) for path, each in catalog.relations.items()}, routines=routines
    )
