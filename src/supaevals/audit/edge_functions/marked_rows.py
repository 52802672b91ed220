"""Two users' rows, committed to a disposable copy. The victim's hold values that show wherever they turn up."""

import json
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import psycopg

from supaevals.audit.severity import data_in
from supaevals.database.actors import invented_id, sign_up
from supaevals.database.catalog import USERS, Relation, read_catalog
from supaevals.database.guardrails.canaries import Canary, design_canary, plant
from supaevals.database.ownership import Ownership
from supaevals.database.samples import take_samples
from supaevals.database.session import ANON, WITH_TRIGGERS, WITHOUT_TRIGGERS, Actor, Session, identifier, literal

VICTIM, STRANGER = 11, 12
"""The numbers of the two invented users."""

_RANK = re.compile(r"role|admin|staff|moderator|permission|super")
_BOOKKEEPING = re.compile(r"(updated|modified|last_\w+)(_at)?$|(view|click|visit|download|hit)s?(_count)?$")
_AS_AUTH_WOULD = (
    "update auth.users set instance_id = '00000000-0000-0000-0000-000000000000', email_confirmed_at = now(),"
    " created_at = now(), updated_at = now(), confirmation_token = '', recovery_token = '',"
    " email_change_token_new = '', email_change = '' where id = "
)

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Effect:
    """What a call did to the victim's rows in one table."""

    verb: str
    table: str
    columns: tuple[str, ...] = ()


class MarkedRows:
    def __init__(self, connection: psycopg.Connection[Any], served_schemas: Container[str]) -> None:
        self._served_schemas = served_schemas
        self._connection = connection
        self._session = Session(connection)
        self.rows: dict[str, Canary] = {}
        """The victim's row in each table, as it was designed."""
        self._conditions: dict[tuple[int, str], str] = {}
        self._numbers = count(731_001, 7)
        self._markers: dict[str, tuple[str, str]] = {}
        connection.execute("set statement_timeout = '10s'")
        with connection.transaction():
            connection.execute("savepoint trial")
            catalog = read_catalog(self._session)
            self.tables = {each.path: each for each in catalog.tables if not each.managed or each.path == USERS}
            self._ownership = Ownership(take_samples(self._session, list(self.tables.values())))
            # The victim comes first, in case the project makes its first user an admin.
            self.victim, self.stranger = self._add_user(VICTIM), self._add_user(STRANGER)
            self._private = self._private_tables()
            self._readable = {actor: self._readable_text(actor) for actor in (ANON, self.stranger)}
            self._session.query()
        self._before = self._read()

    def shown_in(self, text: str, actor: Actor, sent: str) -> list[Effect]:
        """Return the victim's values in the text, but for those that the actor sent or could read from the tables."""
        columns: dict[str, list[str]] = {}
        for value, (table, column) in self._markers.items():
            is_known = value in sent or value in self._readable[actor]
            if table in self._private and not is_known and re.search(rf"(?<![\w.]){re.escape(value)}(?!\w)", text):
                columns.setdefault(table, []).append(column)
        return [Effect("select", table, tuple(names)) for table, names in columns.items()]

    def undo_changes(self) -> list[Effect]:
        """Put both users' rows back, and return what had happened to the victim's."""
        now = self._read()
        changed = [place for place in self._conditions if now[place] != self._before[place]]
        for user, path in changed:
            self._restore(path, self._conditions[user, path], self._before[user, path])
        effects = [
            _effect(path, self._before[user, path], now[user, path])
            for user, path in changed
            if path in self._private and (user == VICTIM or self._has_joined_victim(path, now[user, path]))
        ]
        self._before = self._read() if changed else self._before
        return list(filter(None, effects))

    def _has_joined_victim(self, path: str, rows: Rows) -> bool:
        """Whether one of the stranger's rows makes them a member of what the victim is a member of."""
        tenants = {name: value for name, value in self.rows.get(path, {}).items() if value}
        links = tenants.keys() & self.tables[path].references.keys() - set(self._ownership.user_columns(path))
        is_linked = any(str(row[name]) == tenants[name] for row in rows for name in links)
        return is_linked and self._ownership.is_membership(path)

    def _add_user(self, number: int) -> Actor:
        session, user_id = self._session, invented_id(number)
        # Without the sign-up triggers, the victim's profile is a marked row like any other.
        session.arrange(WITHOUT_TRIGGERS if number == VICTIM else WITH_TRIGGERS)
        actor = sign_up(session, f"user {number}", number)
        session.arrange(WITHOUT_TRIGGERS, _AS_AUTH_WOULD + literal(user_id), WITH_TRIGGERS)
        self._conditions[number, USERS] = f"id = {literal(user_id)}"
        if number == VICTIM:
            self._markers[actor.claims["email"]] = USERS, "email"
        by_oid = {table.oid: table for table in self.tables.values()}
        for path, table in self.tables.items():
            if table.managed:
                continue
            users = self._ownership.user_columns(path)
            row = design_canary(table, users, by_oid, number)
            if number == VICTIM or not self._may_confer_rank(table, row):
                plant(session, table, row)
            own = [name for name in table.key or filter(table.is_identifier, row) if row.get(name)] or list(row)[:1]
            is_row = " and ".join(f"{identifier(name)} = {literal(row[name])}" for name in own) or "false"
            tests = [is_row, *(f"{identifier(name)}::text = {literal(user_id)}" for name in users)]
            if session.allows(f"select from {table.sql} where {is_row}"):
                self._conditions[number, path] = " or ".join(tests)
                if number == VICTIM:
                    self._mark(table, row, is_row)
        return actor

    def _mark(self, table: Relation, row: Canary, is_row: str) -> None:
        if not self._session.query(f"select 1 from {table.sql} where {is_row}")[0]:
            return
        self.rows[table.path] = row
        for column in table.columns.values():
            if table.is_identifier(column.name) or column.generated or column.identity:
                continue
            value = row.get(column.name) or ""
            if column.category == "N" or column.base in ("json", "jsonb"):
                value = str(next(self._numbers))
                new = literal(value if column.category == "N" else json.dumps({"probe": value}))
                change = f"update {table.sql} set {column.sql} = {new} where {is_row}"
                if self._session.arrange(WITHOUT_TRIGGERS, change, WITH_TRIGGERS):
                    self._markers[value] = table.path, column.name
            elif re.match(r"p[0-9a-f]{7}", value):
                self._markers[value] = table.path, column.name

    def _may_confer_rank(self, table: Relation, row: Canary) -> bool:
        """The stranger must be an ordinary user, who has a rank at most in a tenant of their own."""
        parents = {oid for name, oid in table.references.items() if row.get(name) != invented_id(STRANGER)}
        is_own_tenant = bool(parents) and "member" in table.name
        return not is_own_tenant and any(map(_RANK.search, [table.name, *row]))

    def _private_tables(self) -> set[str]:
        """The tables whose rows are someone's, or hang from such rows, or hold data that looks private."""
        found = {
            table.oid
            for path, table in self.tables.items()
            if table.managed
            or self._ownership.user_columns(path)
            or data_in([table.name, *table.columns], owned=False) != "general"
        }
        members = (table for path, table in self.tables.items() if self._ownership.is_membership(path))
        found |= {oid for table in members for oid in table.references.values()}
        while more := {t.oid for t in self.tables.values() if found & set(t.references.values())} - found:
            found |= more
        return {path for path, table in self.tables.items() if table.oid in found}

    def _readable_text(self, actor: Actor) -> str:
        def results() -> Iterator[object]:
            for path in self.rows:
                table = self.tables[path]
                if table.schema in self._served_schemas and table.allows(actor.role, "select"):
                    columns = ", ".join(column.sql for column in table.granted(actor.role, "select"))
                    query = f"select {columns} from {table.sql} where {self._conditions[VICTIM, path]}"
                    yield self._session.attempt(actor, table.route, query).results

        return str(list(results()))

    def _read(self) -> dict[tuple[int, str], Rows]:
        queries = (
            f"(select coalesce(jsonb_agg(marked.* order by marked.*::text), '[]')::text"
            f" from {self.tables[path].sql} marked where {condition})"
            for (_, path), condition in self._conditions.items()
        )
        ((texts,),) = self._connection.execute(f"select array[{', '.join(queries)}]".encode())
        return {place: json.loads(text) for place, text in zip(self._conditions, texts, strict=True)}

    def _restore(self, path: str, condition: str, rows: Rows) -> None:
        table = self.tables[path]
        names = ", ".join(column.sql for column in table.columns.values() if not column.generated)
        saved = f"jsonb_populate_recordset(null::{table.sql}, {literal(json.dumps(rows))})"
        insert = f"insert into {table.sql} ({names}) overriding system value select {names} from {saved}"
        with self._connection.transaction():
            script = f"{WITHOUT_TRIGGERS}; delete from {table.sql} where {condition}; {insert} on conflict do nothing"
            self._connection.execute(script.encode())


def _effect(path: str, before: Rows, after: Rows) -> Effect | None:
    if len(after) < len(before):
        return Effect("delete", path)
    if not (lost := [row for row in before if row not in after]):
        return Effect("insert", path)
    differences = ([name for name in row if row[name] != lost[0][name]] for row in after if row not in before)
    columns = [name for name in min(differences, key=len, default=[]) if not _BOOKKEEPING.match(name)]
    return Effect("update", path, tuple(columns)) if columns else None
