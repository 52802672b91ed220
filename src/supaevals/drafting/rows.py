"""Makes up rows for two users, since access can be compared only on rows that exist."""

import re
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from supaevals.database.actors import invented_id, sign_up
from supaevals.database.catalog import BUCKETS, USERS, Catalog, Column, Relation
from supaevals.database.ownership import Ownership
from supaevals.database.probes.values import checked_for, made_up
from supaevals.database.samples import Samples, take_samples
from supaevals.database.session import WITH_TRIGGERS, WITHOUT_TRIGGERS, Session, identifier, literal

OWNERS = ("alice", "bob")

_FIRST_NUMBER = 32000
_NAMED_LIKE_A_USER = re.compile(r"(user|owner|author|creator)(_id)?|created_by")


def made_up_rows(sessions: Sequence[Session], before: Catalog, after: Catalog) -> tuple[str, list[str]]:
    """Returns SQL that the project accepts both before and after the fix, and the tables that it leaves empty.

    `sessions` are those two projects', in that order. They are left holding the rows.
    """
    for session in sessions:
        for number, name in enumerate(("stranger", *OWNERS), 1):  # A twin numbers its users in this way.
            sign_up(session, name, number)
    samples = take_samples(sessions[-1], after.tables)
    designer, statements, empty = _Designer(before, after, samples), [], []
    for table in _parents_first([table for table in after.tables if not table.managed]):
        for owner in OWNERS if designer.needs_rows(table) else ():
            for row in designer.rows(table, owner):
                statement = _insertion(table, row, is_new=table.path not in before.relations)
                if _accepted(sessions, statement):
                    statements.append(statement)
                    designer.added[table.oid, owner] = row
                    break
        if not samples[table.path].rows and not any((table.oid, owner) in designer.added for owner in OWNERS):
            empty.append(table.path)
    files = (_file(owner) for owner in OWNERS if samples[BUCKETS].rows)
    statements += [statement for statement in files if _accepted(sessions, statement)]
    # Triggers are off, so that the rows are the same whatever triggers a solution adds.
    return "".join(f"{each};\n" for each in (WITHOUT_TRIGGERS, *statements, WITH_TRIGGERS)), empty


class _Designer:
    def __init__(self, before: Catalog, after: Catalog, samples: Samples) -> None:
        self.added: dict[tuple[int, str], dict[str, str]] = {}
        """Each made-up row's SQL expressions, by its table's oid and its owner."""
        self._before, self._samples, self._ownership = before, samples, Ownership(samples, {})
        self._tables = {table.oid: table for table in after.tables}

    def needs_rows(self, table: Relation) -> bool:
        """A lookup table needs none, and nor does one that a sign-up has filled."""
        rows, users = self._samples[table.path].rows, self._user_columns(table)
        if any(row.values[name] == invented_id(2) for row in rows for name in users):
            return False
        return not rows or bool(users or table.references)

    def rows(self, table: Relation, owner: str) -> Iterator[dict[str, str]]:
        """A full row, and then one with no more than is required. Both name only columns that were there before."""
        old = self._before.relations.get(table.path, table)
        columns = [column for column in table.columns.values() if not column.generated and column.name in old.columns]
        links = {c.name: value for c in columns if (value := self._link(table, c, owner))}
        required = [c for c in columns if (c.required or old.columns[c.name].required) and not c.fills_itself]
        telling = [c for c in columns if c.category == "B" or c.labels or (c.category == "S" and not c.fills_itself)]
        for wanted in ([*required, *telling], required):
            own = [c for c in wanted if c in required or c.name not in table.references]
            yield {c.name: _value(table, c, owner) for c in own} | links

    def _link(self, table: Relation, column: Column, owner: str) -> str | None:
        """The value of a column that identifies the row, its owner or its parent."""
        if column.name in self._user_columns(table):
            return _user(owner)
        for key in (key for key in table.constraints if key.kind == "f" and column.name in key.columns):
            parent = self._tables.get(key.target)
            if not parent or parent is table or len(parent.key) != len(key.columns):
                continue
            # A key to other columns than the parent's own gets a value that may match no row. That does no harm.
            target = parent.key[key.columns.index(column.name)]
            if value := self.added.get((parent.oid, owner), {}).get(target):
                return value
            theirs = next((f" where {identifier(n)}::text = {_user(owner)}" for n in self._user_columns(parent)), "")
            return f"(select {identifier(target)} from {parent.sql}{theirs} order by 1 limit 1)"
        if [column.name] == table.key:
            number = str(_FIRST_NUMBER + OWNERS.index(owner))
            return number if column.category == "N" else _value(table, column, owner)
        return None

    def _user_columns(self, table: Relation) -> list[str]:
        known = self._ownership.user_columns(table.path)
        return [
            name
            for name, column in table.columns.items()
            if name in known
            or ((parent := self._tables.get(table.references.get(name, 0))) and parent.path == USERS)
            or (not parent and column.base in ("uuid", "text") and _NAMED_LIKE_A_USER.fullmatch(name))
        ]


def _value(table: Relation, column: Column, owner: str) -> str:
    """The two users' rows differ in every flag and state, since policies often go by those."""
    choices = ["false", "true"] if column.category == "B" else column.labels or checked_for(table, column)
    if choices:
        return literal(choices[-OWNERS.index(owner)])
    if column.category == "N":
        return str(1 + OWNERS.index(owner))
    if column.base == "text" and not column.checks:
        return literal(f"{owner}@example.com" if "email" in column.name else f"{owner}-{table.name}-{column.name}")
    return literal(made_up(column, f"{table.path}.{column.name} {owner}"))


def _user(owner: str) -> str:
    return f"'{{{{{owner}.id}}}}'"


def _insertion(table: Relation, row: dict[str, str], *, is_new: bool) -> str:
    override = " overriding system value" if any(table.columns[name].identity for name in row) else ""
    values = f"({', '.join(map(identifier, row))}){override}\n  values ({', '.join(row.values())})"
    statement = f"insert into {table.sql} {values if row else 'default values'}"
    if not is_new:
        return statement
    return f"do $new$ begin if to_regclass({literal(table.sql)}) is not null then\n  {statement};\nend if; end $new$"


def _file(owner: str) -> str:
    user = _user(owner)
    return (
        "insert into storage.objects (id, bucket_id, name, owner, owner_id)\n"
        f"  select md5(id || '{owner}')::uuid, id, {user} || '/{owner}.png', {user}, {user} from storage.buckets"
    )


def _accepted(sessions: Sequence[Session], statement: str) -> bool:
    for number, owner in enumerate(OWNERS, 2):
        statement = statement.replace(_user(owner), literal(invented_id(number)))
    script = f"{WITHOUT_TRIGGERS}; {statement}; {WITH_TRIGGERS}"
    return all(each.allows(script) for each in sessions) and all(each.arrange(script) for each in sessions)


def _parents_first(tables: list[Relation]) -> list[Relation]:
    by_oid = {table.oid: table for table in sorted(tables, key=lambda table: table.path)}
    parents = {oid: {each for each in t.references.values() if each in by_oid} - {oid} for oid, t in by_oid.items()}
    while True:
        try:
            return [by_oid[oid] for oid in TopologicalSorter(parents).static_order()]
        except CycleError as error:
            parent, child = error.args[1][:2]
            parents[child].discard(parent)
