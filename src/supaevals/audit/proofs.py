"""Writes a trial as a psql script for the user. The script fetches row values when it runs, and never holds them."""

import json
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from supaevals.audit.safe_session import SafeSession, Trial
from supaevals.database.actors import NEW_IDS, STRANGER
from supaevals.database.catalog import USERS, Relation
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.probes.tables import TableProbe, insertion
from supaevals.database.samples import Row
from supaevals.database.session import WITH_TRIGGERS, WITHOUT_TRIGGERS, Actor, identifier, literal

_LITERAL = re.compile(r""""(?:[^"]|"")*"|(?P<escaped> E)?'(?P<text>(?:[^']|'')*)'""")
_NO_PART_OF_THE_PROOF = ("select count(*)", "set local search_path")


class ProofWriter:
    def __init__(self, context: ProbeContext, session: SafeSession, empty: set[str], added: set[Row]) -> None:
        """`empty` names the tables that hold only the audit's own rows. `added` has its rows in other tables."""
        self._added = added
        self._context = context
        self._session = session
        self._empty = empty

    def trial_of(self, probe: TableProbe, verb: str) -> Trial:
        """Return a trial which shows that the probe's actor can reach the probe's single row."""
        if verb == "select":
            by_place = probe.actor.role in probe.relation.whole_readers and not self._is_invented(probe.rows[0])
            which = f" where {probe.rows[0].address}" if by_place else " limit 1"
            return Trial(probe.actor, f"select true as readable from {probe.relation.sql}{which}")
        getattr(probe, verb)()
        assert self._session.last
        return self._session.last

    def script(self, trial: Trial, row: Row, first: str = "", setup: Sequence[str] = ()) -> str:
        """`first` is a statement that the actor runs beforehand. `setup` adds the temporary rows that it needs."""
        variables: dict[str, str] = {}

        def hidden(text: str) -> str:
            return _LITERAL.sub(lambda match: self._hide(match, variables), text)

        before = (part.strip() for part in hidden(trial.before).split(";"))
        body = [
            *self._sign_in_statements(trial.actor, hidden),
            *map(hidden, setup),
            *(part for part in before if not part.startswith(_NO_PART_OF_THE_PROOF)),
            f"set local role {trial.actor.role}",
            hidden(first),
            hidden(trial.statement),
        ]
        fetches = [self._fetch(value, name, row) for value, name in variables.items()]
        note = ["-- This was tried on a temporary row. To see it, add a row first."] * (
            self._is_invented(row) and not setup
        )
        return "\n".join([*note, "begin;", *fetches, *(f"{line};" for line in body if line), "rollback;"])

    def own_script(self, trial: Trial, table: Relation, rows: Sequence[Row], stored: str) -> str:
        """A script that adds the actor's own rows, runs the trial, and says whether a row then meets `stored`."""
        samples = self._context.samples
        referenced = {
            oid for each in (table, *(samples[r.table].table for r in rows)) for oid in each.references.values()
        }
        mentions = " ".join([trial.statement, *(literal(value) for row in rows for value in row.values.values())])
        parents = [
            row
            for sample in samples.values()
            if sample.table.oid in referenced and sample.table is not table and len(sample.table.key) == 1
            for row in sample.rows
            if self._is_invented(row) and literal(row.key[0]) in mentions
        ]
        setup = [WITHOUT_TRIGGERS, *dict.fromkeys(map(self._insertion, [*parents, *rows])), WITH_TRIGGERS]
        check = f"reset role;\nselect exists (select from {table.sql} where {stored}) as is_stored"
        checked = Trial(trial.actor, f"{trial.statement};\n{check}")
        return self.script(checked, Row(table.path, (), {"": NEW_IDS}, ("", "")), setup=setup)

    def _insertion(self, row: Row) -> str:
        """Signing up may have added the row already."""
        table = self._context.samples[row.table].table
        columns = [column for column in table.columns.values() if table.path != USERS or column.name == "id"]
        columns = [column for column in columns if not column.generated]
        return f"{insertion(table, columns, {c.name: row.values[c.name] for c in columns})} on conflict do nothing"

    def _sign_in_statements(self, actor: Actor, hidden: Callable[[str], str]) -> list[str]:
        if actor.user_id is None:
            return []
        if actor.name == STRANGER:
            is_guest = actor.claims.get("is_anonymous", False)
            column, value = ("is_anonymous", "true") if is_guest else ("email", literal(actor.claims["email"]))
            sign_up = f"insert into auth.users (id, {column}) values ('{actor.user_id}', {value})"
            plain = {"role": actor.role, "sub": actor.user_id, "email": actor.claims["email"], "is_anonymous": is_guest}
            set_claims = f"set local request.jwt.claims = {literal(json.dumps(plain))}"
            return [sign_up] * (not self._no_sign_ups) + [set_claims]
        claims = "'role', 'authenticated', 'sub', id, 'email', email, 'is_anonymous', false"
        claims += ", 'app_metadata', raw_app_meta_data, 'user_metadata', raw_user_meta_data"
        set_claims = (
            f"select set_config('request.jwt.claims', json_build_object({claims})::text, true) <> '' as signed_in"
        )
        user = hidden(literal(actor.user_id))
        accounts = self._context.samples[USERS].rows if USERS in self._context.samples else []
        is_new = actor.user_id.startswith(NEW_IDS)
        metadata = _as_sql(actor.claims.get("user_metadata", {}) if is_new else {}, hidden)
        account = f"{user}::uuid, 'visitor@probe.invalid', '{{}}'::jsonb, {metadata}"
        columns = "(id, email, raw_app_meta_data, raw_user_meta_data)"
        if not any(row.values["id"] == actor.user_id for row in accounts) and (not is_new or self._no_sign_ups):
            return [f"{set_claims} from (values ({account})) as users {columns}"]
        return [f"insert into auth.users {columns} values ({account})"] * is_new + [
            f"{set_claims} from auth.users where id = {user}"
        ]

    @property
    def _no_sign_ups(self) -> bool:
        return any(table.path == USERS for table in self._session.no_insert_tables)

    def _hide(self, match: re.Match[str], variables: dict[str, str]) -> str:
        if match["text"] is None:
            return match[0]
        text = match["text"].replace("''", "'")
        text = text.replace("\\\\", "\\") if match["escaped"] else text
        value = text if text in self._cells else text.removeprefix('{"').removesuffix('"}')
        if value not in self._cells:
            return match[0]
        name = variables.setdefault(text, f"v{len(variables) + 1}")
        return f":'{name}'"

    def _fetch(self, text: str, name: str, near: Row) -> str:
        """`text` is a row's value, or an array that holds only such a value."""
        value = text if text in self._cells else text.removeprefix('{"').removesuffix('"}')
        own = ((near, column) for column, each in near.values.items() if each == value and not self._is_invented(near))
        row, column = next(own, self._cells[value])
        table = self._context.samples[row.table].table
        fetched = identifier(column) if value == text else f"array[{identifier(column)}]"
        return f"select {fetched} as {name} from {table.sql} where {row.address} \\gset"

    def _is_invented(self, row: Row) -> bool:
        return (
            row.table in self._empty
            or row in self._added
            or any(NEW_IDS in (value or "") for value in row.values.values())
        )

    @cached_property
    def _cells(self) -> dict[str, tuple[Row, str]]:
        rows = (row for sample in self._context.samples.values() for row in sample.rows if not self._is_invented(row))
        cells = ((value, (row, column)) for row in rows for column, value in row.values.items())
        return {value: cell for value, cell in cells if value and value not in ("t", "f")}


def _as_sql(value: Any, hidden: Callable[[str], str]) -> str:
    if isinstance(value, dict):
        pairs = (f"{literal(key)}, {_as_sql(each, hidden)}" for key, each in value.items())
        return f"jsonb_build_object({', '.join(pairs)})"
    return f"{hidden(literal(value))}::text" if isinstance(value, str) else f"{literal(json.dumps(value))}::jsonb"
