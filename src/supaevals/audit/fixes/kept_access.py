"""Proves that a fix leaves owners, staff and the public with what is rightly theirs."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import psycopg

from supaevals.audit.fixes.baseline import Baseline
from supaevals.audit.fixes.fix import Fix, UnprovedError
from supaevals.audit.fixes.tables import DEEDS
from supaevals.audit.foreign_access import object_of
from supaevals.audit.wording import short_name
from supaevals.database.actors import invented_id
from supaevals.database.catalog import OBJECTS, USERS, Relation, Routine
from supaevals.database.ownership import UUID
from supaevals.database.probes.arguments import PlausibleCalls
from supaevals.database.probes.made_up_rows import assignments
from supaevals.database.probes.tables import TableProbe, new_value
from supaevals.database.samples import Row, places_of, split_by_place
from supaevals.database.session import ANON, Actor, literal

_MAX_CALLS = 8
_MIN_MARKER = 8
_NEWCOMER = 90
_TRIED = "with the fix that was tried on a copy,"
_APP_NAMES = "set local search_path = public, extensions"
_OUR_NAMES = "set local search_path = pg_catalog, pg_temp"

Access = tuple[Actor, str, Row]


class KeptAccess:
    def __init__(self, baseline: Baseline, staff: list[Actor], flawed: Collection[str]) -> None:
        """`flawed` has the objects with findings, which may rightly close along with what they depend on."""
        self._baseline, self._session, self._context = baseline, baseline.session, baseline.context
        self._staff, self._flawed = staff, flawed
        self._before: dict[tuple[str, Actor], set[Access]] = {}

    def prove(self, fix: Fix, only: Collection[str] | None = None) -> None:
        """Raises UnprovedError if the fix does not run twice, or takes something from someone who should keep it."""
        baseline = self._baseline
        actors = [ANON, baseline.stranger, *baseline.users, *self._staff]
        # Whoever has the metadata when the fix is applied is taken to be staff.
        actors += baseline.forgers if fix.metadata_keys else []
        reached = [each for each in baseline.dependents(fix.changed) if only is None or each.path in only]
        tables = [each for each in reached if isinstance(each, Relation) and self._is_probed(each)]
        routes = [each for each in reached if _is_route(each, fix) and (each.path, "select") not in fix.withdrawn]
        routes = [each for each in routes if (each.path, "call") not in fix.withdrawn]
        for table in tables:
            for actor in (actor for actor in actors if (table.path, actor) not in self._before):
                self._before[table.path, actor] = set(self._reach(table, actor))
        before = {each.path: self._through(each, fix, actors) for each in routes}
        staff_writes = list(self._staff_writes(fix))
        self._check_can_fail(fix, before)
        signed_up = self._sign_ups(fix)
        with self._applied(fix):
            actors = [self._with_new_token(actor) if fix.metadata_keys else actor for actor in actors]
            for table in tables:
                for actor in actors:
                    self._compare(fix, table, actor)
            for route in routes:
                if lost := before[route.path] - self._through(route, fix, actors):
                    raise UnprovedError(
                        f"{_TRIED} {self._who(min(lost, key=str)[0])} could no longer use {route.route}"
                    )
            if set(staff_writes) - set(self._staff_writes(fix)):
                raise UnprovedError(f"{_TRIED} your staff could no longer set those values")
            if signed_up - self._sign_ups(fix):
                raise UnprovedError(f"{_TRIED} some people could no longer sign up")

    @contextmanager
    def _applied(self, fix: Fix) -> Iterator[None]:
        session = self._session
        session.query("savepoint unfixed; savepoint trial")
        try:
            try:
                session.query(_APP_NAMES, fix.sql, fix.sql, _OUR_NAMES, "release trial; savepoint trial")
            except psycopg.Error as error:
                raise UnprovedError(f"a copy refused the fix that was tried: {error.diag.message_primary}") from error
            yield
        finally:
            session.query("rollback to unfixed; release unfixed")

    def _is_probed(self, relation: Relation) -> bool:
        return relation.path in self._context.samples and (not relation.managed or relation.path == OBJECTS)

    def _check_can_fail(self, fix: Fix, before: dict[str, set[tuple[Actor, str]]]) -> None:
        for each in fix.changed:
            if each.path in before and not before[each.path] and not fix.metadata_keys:
                raise UnprovedError("no user's own use of it could be tried")
            if isinstance(each, Relation) and self._is_probed(each) and not self._context.samples[each.path].rows:
                raise UnprovedError(f"no row could be put into {short_name(each.path)} to try it on")

    def _reach(self, table: Relation, actor: Actor) -> Iterator[Access]:
        for reach in TableProbe(
            self._context, actor, table, table.path, self._context.samples[table.path].rows
        ).everything():
            yield from ((actor, reach.verb, row) for row in reach.rows)

    def _compare(self, fix: Fix, table: Relation, actor: Actor) -> None:
        is_changed = any(each.path == table.path for each in fix.changed)
        is_locked = is_changed and actor not in self._staff
        before = self._before[table.path, actor]
        after = set(self._reach(_without(table, fix.locked.get(table.path, set())) if is_locked else table, actor))
        for _, verb, row in sorted(before - after, key=str):
            name = object_of(table.route, row)
            if self._must_keep(fix, actor, verb, row, is_changed):
                whose = "their own " * self._is_own(actor, verb, row)
                raise UnprovedError(
                    f"{_TRIED} {self._who(actor)} could no longer {DEEDS[verb]} {whose}rows of {short_name(name)}"
                )
        # Which rows a write is tried on can differ from one run to the next, so only reads are compared this way.
        for _, verb, row in after - before:
            if verb == "select" and not self._is_own(actor, verb, row) and not self._is_staff(actor):
                raise UnprovedError(f"{_TRIED} {self._who(actor)} could read more of {short_name(table.path)}")

    def _must_keep(self, fix: Fix, actor: Actor, verb: str, row: Row, is_changed: bool) -> bool:
        name = object_of(self._context.samples[row.table].table.route, row)
        if actor in self._staff:
            return (name, verb) not in fix.withdrawn or actor is self._staff[0]
        if verb == "select" and row.values.get(fix.published.get(name, "")) == "t":
            return True
        if (name, verb) in fix.withdrawn:
            return False
        if self._is_own(actor, verb, row) or self._baseline.intent.allows(verb, name, signed_in=bool(actor.user_id)):
            return True
        return (name, verb) not in fix.closed and (is_changed or name not in self._flawed)

    def _is_own(self, actor: Actor, verb: str, row: Row) -> bool:
        ownership, privacy = self._context.ownership, self._baseline.privacy
        if row not in ownership.concerning(actor.user_id):
            return False
        if row.table == OBJECTS or privacy.owner_columns(row.table):
            return ownership.owns(str(actor.user_id), row) or (verb == "select" and ownership.in_tenant(row))
        users = [row.values[name] for name in ownership.user_columns(row.table) if not name.endswith("_by")]
        return actor.user_id in users[: 1 if verb == "insert" else None] or not users

    def _is_staff(self, actor: Actor) -> bool:
        return actor in self._staff or self._baseline.privacy.is_staff(actor)

    def _who(self, actor: Actor) -> str:
        return "your staff" if self._is_staff(actor) else "users" if actor.user_id else "visitors"

    def _through(self, route: Relation | Routine, fix: Fix, actors: Sequence[Actor]) -> set[tuple[Actor, str]]:
        """What each actor gets out of a view or a function, and is meant to go on getting."""
        found = set()
        is_closing = route.path in self._flawed or route in fix.changed
        for actor in actors:
            own = [row for row in self._context.ownership.concerning(actor.user_id) if row.table != "auth.identities"]
            markers = {value for row in own for value in row.values.values() if len(value or "") >= _MIN_MARKER}
            markers -= self._others_values(own) if is_closing else set()
            watched = [
                (s.table, rows) for s in self._context.samples.values() if (rows := [r for r in s.rows if r in own])
            ]
            watched = [
                each for each in watched if isinstance(route, Routine) and route.volatile and not each[0].managed
            ]
            checks = ";".join(f"{places_of(t, rows)}; select count(*) from {t.sql}" for t, rows in watched)
            for statement in self._statements(route, actor, own) if own or not is_closing else ():
                results = self._session.attempt(actor, route.route, statement, checks, checks).results
                if not results:
                    continue
                size = 2 * len(watched)
                shown = " ".join(str(cell) for cells in results[size] for cell in cells)
                found |= {(actor, f"{statement} shows {each}") for each in markers if str(each) in shown}
                found |= {(actor, f"{statement} has rows")} if results[size] and not is_closing else set()
                for place, (table, rows) in enumerate(watched):
                    is_touched = split_by_place(rows, results[size + 1 + 2 * place])[1]
                    if is_touched or results[size + 2 + 2 * place] != results[2 * place + 1]:
                        found.add((actor, f"{statement} writes {table.path}"))
        return found

    def _others_values(self, own: list[Row]) -> set[str | None]:
        rows = (row for sample in self._context.samples.values() for row in sample.rows if row not in own)
        return {value for row in rows if row.table != "auth.identities" for value in row.values.values()}

    def _statements(self, route: Relation | Routine, actor: Actor, own: list[Row]) -> list[str]:
        if isinstance(route, Relation):
            return [f"select * from {route.sql} limit 5000"] if route.allows(actor.role, "select") else []
        others = self._others_values(own) - {value for row in own for value in row.values.values()}
        calls = PlausibleCalls(self._context, route).by(actor) if actor.role in route.callers else []
        return [
            f"select {call.sql}"
            for call in calls
            if not others.intersection(a for a in call.arguments if UUID.fullmatch(a))
        ][:_MAX_CALLS]

    def _staff_writes(self, fix: Fix) -> Iterator[tuple[Actor, str]]:
        for table in (each for each in fix.changed if isinstance(each, Relation) and each.path in fix.locked):
            rows = self._context.samples[table.path].rows
            for actor in self._staff if rows else ():
                for name in fix.locked[table.path]:
                    change = assignments({name: new_value(table, table.columns[name], rows[0], rows)})
                    cursor = f"declare edited cursor for select from {table.sql} where {rows[0].address} for update"
                    statement = f"update {table.sql} set {change} where current of edited"
                    gone = places_of(table, rows[:1])
                    outcome = self._session.attempt(actor, table.route, statement, f"{cursor}; move edited", gone)
                    if outcome.results and not outcome.results[-1]:
                        yield actor, name

    def _sign_ups(self, fix: Fix) -> set[str]:
        """The metadata with which an account can be made, among none and the privileged values."""
        if not any(each.path == USERS for each in fix.changed):
            return set()
        tries = [{}, *({key: value} for key in fix.metadata_keys for value in ("admin", "true", "1"))]
        insert = "insert into auth.users (id, email, raw_user_meta_data) values ({}, 'newcomer@probe.invalid', {})"
        user = literal(invented_id(_NEWCOMER))
        return {text for text in map(json.dumps, tries) if self._session.allows(insert.format(user, literal(text)))}

    def _with_new_token(self, actor: Actor) -> Actor:
        found = self._session.query(f"select raw_app_meta_data from auth.users where id = {literal(actor.user_id)}")[0]
        stored = json.loads(found[0][0] or "{}") if found else {}
        return replace(actor, claims=actor.claims | {"app_metadata": stored | actor.claims.get("app_metadata", {})})


def _is_route(reached: Relation | Routine, fix: Fix) -> bool:
    """Whether the fix can change what this view or function gives. One with its owner's rights ignores policies."""
    if isinstance(reached, Routine):
        return bool(reached.callers) and (reached in fix.changed or not reached.definer)
    return reached.kind == "v" and (reached in fix.changed or reached.invoker)


def _without(table: Relation, locked: set[str]) -> Relation:
    """The table as an app that leaves the locked columns alone writes it."""
    columns = {
        name: replace(column, rights=[r for r in column.rights if name not in locked or r.endswith(" select")])
        for name, column in table.columns.items()
    }
    return replace(table, columns=columns)
