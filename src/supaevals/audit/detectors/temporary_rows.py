"""Rows that the audit adds within its transaction, so that a project with little data shows what its rules allow."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from supaevals.database.actors import invented_id
from supaevals.database.catalog import Catalog, Relation
from supaevals.database.guardrails.canaries import NEIGHBOUR, Canary
from supaevals.database.ownership import Ownership
from supaevals.database.probes.made_up_rows import Values, assignments, likely_rows, matching, opening_changes
from supaevals.database.probes.tables import insertion
from supaevals.database.probes.values import made_up
from supaevals.database.samples import Row, Samples, places_of, rows_where
from supaevals.database.session import ANON, WITH_TRIGGERS, WITHOUT_TRIGGERS, Actor, Session, literal

_PUBLISHER = 7
"""The number of an invented user with no account, who owns the rows that outsiders can see."""
_ABOUT_NULL = re.compile(r"IS NULL|COALESCE|DISTINCT FROM", re.IGNORECASE)
# A column's default may call a function that names things without their schema.
_APP_NAMES = "set local search_path = pg_catalog, public, extensions, pg_temp"
_OUR_NAMES = "set local search_path = pg_catalog, pg_temp"


def add_row(session: Session, table: Relation, given: Values, number: int) -> Row | None:
    """Insert a row with these values, and made-up ones for the rest. No trigger fires. `number` tells rows apart."""
    given = dict(given)
    if len(table.key) == 1 and table.key[0] not in given:
        key = table.columns[table.key[0]]
        first = 32_200 if key.base == "int2" else 2_000_000_200
        given[key.name] = str(first + number) if key.category == "N" else made_up(key, f"{table.path} {number}")
    for values in likely_rows(session, table, given, str(number)):
        if session.arrange(
            WITHOUT_TRIGGERS, _APP_NAMES, insertion(table, table.columns.values(), values), _OUR_NAMES, WITH_TRIGGERS
        ):
            ties = {name: value for name, value in values.items() if value and table.is_identifier(name)}
            rows = rows_where(session, table, matching(ties) or "true")
            return rows[-1] if rows else None
    return None


@dataclass
class TemporaryRows:
    """Adds to the canaries that a survey plants."""

    session: Session
    catalog: Catalog
    rows: list[Row] = field(default_factory=list)
    _opened: dict[int, Row] = field(default_factory=dict)
    """The rows that were added in a state that outsiders can see, by the oid of their table."""

    def add(self, samples: Samples, canaries: dict[str, Canary], stranger: Actor) -> list[Row]:
        """`samples` were taken before anything was planted."""
        ownership = Ownership(samples)
        self._read_claims(stranger)
        for path, canary in canaries.items():
            self._complete(samples[path].table, canary, ownership)
        for path, canary in canaries.items():
            self._tie_to_parents(samples[path].table, canary, samples, ownership)
        guarded = [each for each in samples.values() if each.table.policies and not each.table.managed]
        models = [(each.table, each.rows[0].values if each.rows else canaries[each.table.path]) for each in guarded]
        for table, model in models:
            self._add_variants(table, model, ownership, stranger)
        for table, model in models:
            self._add_child(table, model, ownership)
        return self.rows

    def _read_claims(self, stranger: Actor) -> None:
        """A sign-up trigger may have put a role into the account's app_metadata, which Auth puts into the token."""
        query = f"select raw_app_meta_data from auth.users where id = {literal(stranger.user_id)}"
        for (metadata,) in self.session.query(query)[0]:
            stranger.claims["app_metadata"] = json.loads(metadata or "{}")

    def _complete(self, table: Relation, canary: Canary, ownership: Ownership) -> None:
        """Try again where a check refused the canary, and fill the blanks in a row that signing up made."""
        mine = dict.fromkeys(ownership.user_columns(table.path)[:1], invented_id(NEIGHBOUR))
        rows = rows_where(self.session, table, matching(mine) or "true")
        if not rows:
            ties = {name: value for name, value in canary.items() if table.is_identifier(name) or name in mine}
            others = {name: invented_id(_PUBLISHER) for name in ownership.user_columns(table.path)[1:]}
            # A check may keep users from befriending or paying themselves.
            _ = add_row(self.session, table, ties, 0) or add_row(self.session, table, ties | others, 0)
        for row in rows[:1]:
            blanks = {name: value for name, value in canary.items() if value and not row.values[name]}
            if blanks := {name: value for name, value in blanks.items() if not table.is_identifier(name)}:
                self._update(table, blanks, row.address)

    def _tie_to_parents(self, table: Relation, canary: Canary, samples: Samples, ownership: Ownership) -> None:
        """Point the canary at a row that exists: one that signing up made, or one of a seeded list."""
        parents = {sample.table.oid: sample.table for sample in samples.values() if len(sample.table.key) == 1}
        for name, oid in table.references.items():
            parent = parents.get(oid)
            if not parent or parent.managed or parent is table or not canary.get(name):
                continue
            mine = dict.fromkeys(ownership.user_columns(parent.path)[:1], invented_id(NEIGHBOUR))
            is_list = not (mine or parent.references or ownership.is_membership(table.path))
            is_list = is_list and not any(map(ownership.is_membership, _children(parent, samples)))
            if (mine or is_list) and not rows_where(self.session, parent, matching({parent.key[0]: canary[name]})):
                for row in rows_where(self.session, parent, matching(mine) or "true")[:1]:
                    self._update(table, {name: row.values[parent.key[0]]}, matching({name: canary[name]}))

    def _add_variants(self, table: Relation, model: Canary, ownership: Ownership, stranger: Actor) -> None:
        """Add a row with no owner, and one in the state that a policy lets outsiders see, if the policies care."""
        users, rules = ownership.user_columns(table.path), "\n".join(table.policies)
        ties = {name: model.get(name) for name in table.references if [name] != table.key and model.get(name)}
        optional = [name for name in users if not table.columns[name].required and name in table.policy_columns]
        if optional and _ABOUT_NULL.search(rules):
            given = ties | dict.fromkeys(users, invented_id(NEIGHBOUR)) | dict.fromkeys(optional)
            self.rows += filter(None, [add_row(self.session, table, given, 1)])
        reads = "\n".join(policy for policy in table.policies if policy[0] in "*r")
        if not table.allows("authenticated", "select") and not table.allows("anon", "select"):
            return
        given = ties | dict.fromkeys(users, invented_id(_PUBLISHER))
        for change in opening_changes(table, reads):
            with self.session.undone():
                row = add_row(self.session, table, given | change, 2)
                is_open = row and any(self._sees(actor, table, row) for actor in (stranger, ANON))
            if is_open:
                for row in filter(None, [add_row(self.session, table, given | change, 2)]):
                    self.rows.append(row)
                    self._opened[table.oid] = row
                return

    def _add_child(self, table: Relation, model: Canary, ownership: Ownership) -> None:
        """Add a row under a parent that outsiders can see, such as a comment on a published post."""
        parents = {name: self._opened[oid] for name, oid in table.references.items() if oid in self._opened}
        ties = {name: model.get(name) for name in table.references if [name] != table.key and model.get(name)}
        users = dict.fromkeys(ownership.user_columns(table.path), invented_id(_PUBLISHER))
        if given := {
            name: row.key[0] for name, row in parents.items() if name in table.policy_columns and name not in users
        }:
            self.rows += filter(None, [add_row(self.session, table, ties | users | given, 4)])

    def _sees(self, actor: Actor, table: Relation, row: Row) -> bool:
        return any(self.session.attempt(actor, table.route, places_of(table, [row])).results)

    def _update(self, table: Relation, values: Mapping[str, str | None], condition: str) -> None:
        update = f"update {table.sql} set {assignments(values)} where {condition}"
        self.session.arrange(WITHOUT_TRIGGERS, update, WITH_TRIGGERS)


def _children(parent: Relation, samples: Samples) -> list[str]:
    return [path for path, sample in samples.items() if parent.oid in sample.table.references.values()]
