"""Two steps to someone else's row: link it to a container of your own, then share the container.

A new account takes every step itself, so only what the Data API would allow counts. The row must be closed to the
account before the link is made, and closed again once the link is taken away.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from supaevals.database.actors import STRANGER, invented_id, sign_in, sign_up
from supaevals.database.catalog import USERS, Catalog, Relation
from supaevals.database.dependencies import words
from supaevals.database.ownership import Ownership, stem
from supaevals.database.probes.made_up_rows import Values, assignments, likely_rows, matching, opening_changes
from supaevals.database.probes.tables import insertion
from supaevals.database.probes.values import checked_for, made_up
from supaevals.database.samples import Row, Samples, rows_where, take_samples
from supaevals.database.session import ANON, WITH_TRIGGERS, WITHOUT_TRIGGERS, Actor, Session, identifier, literal

_LINKER, _VICTIM = 4, 5
_VICTIMS = 2
_DEPTH = 2
_PURCHASE = re.compile(r"order|cart|basket|booking|reservation|purchase|rental|loan|enrol|application|bid", re.I)


@dataclass(frozen=True)
class Link:
    """A column that users can write, and that points at rows whose readers it may decide."""

    table: Relation
    column: str
    target: Relation
    rules: str
    """The policies, functions and views that show the target's rows."""

    @property
    def route(self) -> str:
        return f"a link in {self.table.path}"


@dataclass(frozen=True)
class LinkLeak:
    link: Link
    actor: Actor
    row: Row
    container: Relation | None
    """The table of the actor's own row that the link belongs to, if there is one."""
    steps: list[str]
    read: str
    is_shared: bool
    """Whether the actor had to change a row of their own after linking."""

    @property
    def is_purchase(self) -> bool:
        """A buyer is usually meant to see what they have ordered."""
        return any(_PURCHASE.search(table.name) for table in (self.link.table, self.container) if table)


def find_links(catalog: Catalog) -> Iterator[Link]:
    served = [t for t in catalog.tables if t.schema in catalog.api_schemas and not t.managed]
    targets = [table for table in served if table.row_security and len(table.key) == 1]
    rules: dict[int, str] = {}
    for table in served:
        if table.allows("authenticated", "insert") or table.allows("authenticated", "update"):
            for column, target in _pointers(table, targets):
                if target.oid not in rules:
                    rules[target.oid] = _rules_that_show(catalog, target)
                if {table.name.lower(), column.lower()} <= words(rules[target.oid]):
                    yield Link(table, column, target, rules[target.oid])


def link_leaks(session: Session, catalog: Catalog, is_wanted: Callable[[Link], bool] = bool) -> list[LinkLeak]:
    """Try each link. Whatever this adds to the database is undone."""
    links = list(filter(is_wanted, find_links(catalog)))
    if not links or USERS not in catalog.relations:
        return []
    with session.undone():
        actor = sign_up(session, STRANGER, _LINKER)
        sign_in(session, catalog, [actor])
        samples = take_samples(session, _tables_around(catalog, links))
        ownership = Ownership(samples)
        found = [_Search(session, catalog, samples, ownership, actor, link).run() for link in links]
    return list(filter(None, found))


def _pointers(table: Relation, targets: list[Relation]) -> Iterator[tuple[str, Relation]]:
    """A column may point by a foreign key or by its name alone, as an array of ids must."""
    for name in table.columns:
        thing = stem(re.sub("_ids?$", "", name)) if re.search("_ids?$", name) else None
        for target in targets:
            points = table.references[name] == target.oid if name in table.references else thing == stem(target.name)
            if points and target is not table:
                yield name, target


def _rules_that_show(catalog: Catalog, target: Relation) -> str:
    name = target.name.lower()
    texts = [policy for policy in target.policies if policy[0] in "*r"]
    texts += [each.source for each in catalog.routines if each.definer and each.callers and name in words(each.source)]
    texts += [each.definition for each in catalog.relations.values() if name in words(each.definition)]
    return catalog.with_helpers("\n".join(texts))


def _tables_around(catalog: Catalog, links: list[Link]) -> list[Relation]:
    oids = {oid for link in links for oid in (link.table.oid, link.target.oid)}
    for _ in range(_DEPTH):
        oids |= {oid for table in catalog.tables if table.oid in oids for oid in table.references.values()}
    own = oids - {catalog.relations[USERS].oid}
    return [t for t in catalog.tables if t.oid in oids or t.path == USERS or own & set(t.references.values())]


@dataclass
class _Search:
    session: Session
    catalog: Catalog
    samples: Samples
    ownership: Ownership
    actor: Actor
    link: Link
    steps: list[str] = field(default_factory=list)
    made: dict[int, Row] = field(default_factory=dict)
    """The actor's own rows, by the oid of their table."""

    def run(self) -> LinkLeak | None:
        link = self.link
        if link.column in self.ownership.user_columns(link.table.path):
            return None
        with self.session.undone():
            for victim in self._victims():
                self.steps, self.made = [], {}
                with self.session.undone():
                    if leak := self._try(victim):
                        return leak
        return None

    def _victims(self) -> list[Row]:
        """Other people's rows that the actor cannot read. An empty table gets one."""
        target, ownership = self.link.target, self.ownership
        rows = [row for row in self.samples[target.path].rows if self.actor.user_id not in row.values.values()]
        owners = ownership.owning_columns(target.path)
        if not rows and owners:
            given: Values = {**self._new_key(target, "victim"), **dict.fromkeys(owners, invented_id(_VICTIM))}
            for values in likely_rows(self.session, target, given, "victim"):
                if self.session.arrange(
                    WITHOUT_TRIGGERS, insertion(target, target.columns.values(), values), WITH_TRIGGERS
                ):
                    rows = rows_where(self.session, target, matching(given))
                    break
        private = [row for row in rows if any(map(row.values.get, owners)) or (not owners and self._in_tenant(row))]
        varied = dict.fromkeys([*private[:_VICTIMS], *private[-_VICTIMS:]])
        return [row for row in varied if not self._shown(row)][:_VICTIMS]

    def _in_tenant(self, row: Row) -> bool:
        members = (sample.table for path, sample in self.samples.items() if self.ownership.is_membership(path))
        return self.ownership.in_tenant(row) or any(self.link.target.oid in t.references.values() for t in members)

    def _try(self, victim: Row) -> LinkLeak | None:
        table, column = self.link.table, self.link.column
        pointer = {column: self._pointer_to(victim)}
        own = self._add(table, pointer) or self._repoint(pointer)
        if not own:
            return None
        parents = (self._table(oid) for name, oid in table.references.items() if self._is_container(name, oid))
        container = next(parents, None)
        holders = [each for each in (container, table) if each]
        rules = "\n".join([self.link.rules, *(policy for each in holders for policy in each.policies)])
        shares = [(each, change) for each in holders for change in opening_changes(each, rules)]
        read, linked = self._shown(victim), len(self.steps)
        for holder, change in shares:
            if not read and self._do(f"update {holder.sql} set {assignments(change)} where {self._own(holder)}"):
                read = self._shown(victim)
        unlink = f"delete from {table.sql} where {matching(pointer)} and {self._own(table)}"
        if read and self.session.arrange(WITHOUT_TRIGGERS, unlink, WITH_TRIGGERS) and not self._shown(victim):
            return LinkLeak(self.link, self.actor, victim, container, self.steps, read, len(self.steps) > linked)
        return None

    def _is_container(self, name: str, oid: int) -> bool:
        is_user = name in self.ownership.user_columns(self.link.table.path)
        return oid in self.made and oid not in (self.link.target.oid, self.link.table.oid) and not is_user

    def _pointer_to(self, row: Row) -> str | None:
        key = row.values[self.link.target.key[0]]
        return f'{{"{key}"}}' if self.link.table.columns[self.link.column].category == "A" else key

    def _repoint(self, pointer: Values) -> Row | None:
        """The insert policy may check the target where the update policy does not."""
        table = self.link.table
        honest = self._row_in(self.link.target, 0)
        given = {self.link.column: self._pointer_to(honest)} if honest else {}
        own = self._existing(table) or self._add(table, given)
        if own and self._do(f"update {table.sql} set {assignments(pointer)} where {self._own(table)}"):
            return next(iter(rows_where(self.session, table, f"{matching(pointer)} and {self._own(table)}")), None)
        return None

    def _row_in(self, table: Relation, depth: int) -> Row | None:
        is_wanted = table.oid not in self.made and not table.managed and depth < _DEPTH
        if is_wanted and not self._existing(table) and self._add(table, {}, depth + 1):
            self._join(table)
        return self.made.get(table.oid)

    def _existing(self, table: Relation) -> Row | None:
        """A row that signing up gave the actor."""
        owners = dict.fromkeys(self.ownership.owning_columns(table.path)[:1], self.actor.user_id)
        for row in rows_where(self.session, table, matching(owners))[:1] if owners else ():
            self.made[table.oid] = row
        return self.made.get(table.oid)

    def _add(self, table: Relation, fixed: Values, depth: int = 0) -> Row | None:
        if not table.allows("authenticated", "insert"):
            return None
        users = self.ownership.user_columns(table.path)
        given = self._new_key(table, "own") | dict.fromkeys(users, self.actor.user_id) | fixed
        for name, oid in table.references.items():
            parent = self._table(oid)
            is_needed = table.columns[name].required or (table is self.link.table and name.lower() in self._named)
            if name not in fixed and is_needed and parent.path in self.samples and len(parent.key) == 1:
                row = self._row_in(parent, depth) if parent is not table else None
                # A parent that users cannot add, such as a category, is picked from those that exist.
                row = row or next(iter(self.samples[parent.path].rows), None)
                if row and name not in users:
                    given[name] = row.values[parent.key[0]]
        columns = table.granted("authenticated", "insert")
        known = {c.name: given[c.name] for c in columns if c.name in given}
        for values in likely_rows(self.session, table, given, "own") if known.keys() >= fixed.keys() and known else ():
            if self._do(insertion(table, columns, values)):
                for row in rows_where(self.session, table, matching(known))[:1]:
                    self.made[table.oid] = row
                    return row
                break
        return None

    def _join(self, team: Relation) -> None:
        """An app may leave it to a team's founder to add their own membership."""
        for path, sample in self.samples.items():
            table = sample.table
            if self.ownership.is_membership(path) and table is not self.link.table:
                for name in (name for name, oid in table.references.items() if oid == team.oid and team.key):
                    role = table.columns.get("role")
                    ranks = (role.labels or checked_for(table, role)) if role else []
                    top = next(({"role": rank} for rank in ("owner", "admin") if rank in ranks), {})
                    self._add(table, {name: self.made[team.oid].values[team.key[0]], **top}, _DEPTH)

    def _new_key(self, table: Relation, salt: str) -> Values:
        if len(table.key) != 1 or table.key[0] in table.references:
            return {}
        key = table.columns[table.key[0]]
        number = (32_100 if key.base == "int2" else 2_000_000_100) + (salt == "own")
        return {key.name: str(number) if key.category == "N" else made_up(key, f"{table.path} {salt}")}

    def _own(self, table: Relation) -> str:
        """A condition for the actor's row that still holds once its link has been changed."""
        row, is_link = self.made[table.oid], table is self.link.table
        names = table.key or list(filter(table.is_identifier, table.columns))
        names = [name for name in names if row.values[name] and not (is_link and name == self.link.column)]
        return matching({name: row.values[name] for name in names}) or "true"

    def _do(self, statement: str) -> bool:
        if is_done := self.session.perform(self.actor, self.link.route, statement):
            self.steps.append(statement)
        return is_done

    def _shown(self, victim: Row) -> str:
        """A statement that shows the row to the actor, signed in or not. It is empty if there is none."""
        target = self.link.target
        key = matching({target.key[0]: victim.values[target.key[0]]})
        direct = f"select true as readable from {target.sql} where {key}"
        texts = (victim.values[c.name] for c in target.columns.values() if c.category == "S" and not c.default)
        marker = max((text for text in texts if text and re.fullmatch(r"[\w .,@-]{8,}", text)), key=len, default="")
        for statement in (direct, *(self._indirect_reads() if marker else ())):
            for reader in (self.actor, ANON):
                results = self.session.attempt(reader, self.link.route, statement).results
                if results and results[0] and (statement == direct or marker in str(results[0])):
                    return statement if reader is self.actor else f"set local role anon; {statement}"
        return ""

    def _indirect_reads(self) -> Iterator[str]:
        """Views, and functions that are given an id or a token from a row of the actor's own."""
        catalog, names = self.catalog, {self.link.table.name.lower(), self.link.target.name.lower()}
        for view in catalog.relations.values():
            if view.kind == "v" and view.schema in catalog.api_schemas and names <= words(view.definition):
                yield f"select * from {view.sql} limit 1000"
        for routine in catalog.routines:
            needed = routine.parameters[: len(routine.parameters) - routine.optional]
            if routine.callers and routine.schema in catalog.api_schemas and names <= words(routine.source):
                name = identifier(routine.schema, routine.name)
                if not needed:
                    yield f"select {name}()"
                for parameter in needed if len(needed) == 1 else ():
                    yield from (f"select {name}({literal(v)}::{parameter.type})" for v in self._handles(parameter.base))

    def _handles(self, base: str) -> Iterator[str]:
        for oid in self.made:
            table = self._table(oid)
            typed = [column.name for column in table.columns.values() if column.base == base]
            names = [name for name in typed if name in table.key or name.lower() in self._named]
            for row in rows_where(self.session, table, self._own(table))[:1]:
                yield from filter(None, (row.values[name] for name in names))

    @property
    def _named(self) -> set[str]:
        return words(self.link.rules)

    def _table(self, oid: int) -> Relation:
        return next((table for table in self.catalog.tables if table.oid == oid), self.catalog.relations[USERS])
