"""Ways to a table's rows other than the table: views, materialized views, copies and functions."""

import re
from collections.abc import Callable, Collection, Container, Iterable
from dataclasses import replace
from functools import cache, cached_property

from supaevals.database.catalog import Catalog, Relation, Routine
from supaevals.database.dependencies import name_of
from supaevals.database.probes.arguments import Call, PlausibleCalls, is_named
from supaevals.database.probes.json_keys import read_shape
from supaevals.database.probes.reach import ProbeContext, ProbeResults, Reach, Sighting
from supaevals.database.probes.row_markers import RowMarkers, parse_record
from supaevals.database.probes.tables import insertion, new_value
from supaevals.database.samples import Row, Sample, Samples, places_of, split_by_place
from supaevals.database.session import (
    TIMED_OUT,
    WITH_TRIGGERS,
    WITHOUT_TRIGGERS,
    Actor,
    Outcome,
    Result,
    identifier,
    literal,
)

_RECORDS = 1000


class IndirectAccess:
    def __init__(
        self,
        context: ProbeContext,
        row_markers: Callable[[], RowMarkers],
        watched: Iterable[Sample],
        probed: ProbeResults,
        argument_samples: Samples | None = None,
        earlier: Catalog | None = None,
        former_tables: Samples | None = None,
    ) -> None:
        """`watched` are the rows to notice writes on. `argument_samples` limits the rows that arguments come from.

        `earlier` is the catalog of the survey that this one will be compared with. `former_tables` has the
        samples of the tables that have gone since then.
        """
        self._former_tables = former_tables or {}
        self._earlier = earlier
        self._argument_context = replace(context, samples=argument_samples or context.samples)
        self._context = context
        self._row_markers = cache(row_markers)  # Indexing every value is wasted if no route returns any.
        self._watched = [sample for sample in watched if sample.rows]
        self._probed = probed
        self._plausible: dict[int, tuple[PlausibleCalls, PlausibleCalls | None]] = {}
        """For each routine, by its id(), its calls and those of its earlier version."""
        self._called: set[int] = set()
        self._rejections: dict[int, str] = {}
        """For each routine, by its id(), the last error that our arguments caused."""

    def follow(self, actors: Iterable[Actor], copies: Iterable[Relation], only: Container[str] | None = None) -> None:
        """Read the `copies`, and try the served views and functions. `only` limits those by their bare names."""
        catalog = self._context.catalog
        served = [relation for relation in catalog.relations.values() if relation.schema in catalog.api_schemas]
        views = [relation for relation in served if relation.kind in "vmf" and not self._adds_nothing(relation)]
        routines = [routine for routine in catalog.routines if routine.schema in catalog.api_schemas]
        if only is not None:
            views = [view for view in views if name_of(view) in only]
            routines = [routine for routine in routines if name_of(routine) in only]
        relations = [*views, *copies]
        for actor in actors:
            for relation in relations:
                if relation.allows(actor.role, "select"):
                    self._read(actor, relation, self._sampled_part(actor, relation))
            for view in views:
                if view.writable:
                    self._write(actor, view)
            for routine in routines:
                if actor.role in routine.callers:
                    self._try_routine(actor, routine)
        for routine in routines:
            if id(routine) in self._rejections and id(routine) not in self._called:
                self._probed.uncalled[routine.route] = self._rejections[id(routine)]
        if not all(sample.complete for sample in self._context.samples.values()):
            # With the caller's own rights, a slow search of a big table is the policies at work.
            for route in [v.route for v in views if v.invoker] + [r.route for r in routines if not r.definer]:
                if self._context.session.stalled.get(route) == TIMED_OUT:
                    del self._context.session.stalled[route]

    def _sampled_part(self, actor: Actor, view: Relation) -> str:
        """A `where` clause for the sampled rows, if the view took the place of a table that was too large to sample.

        A user's other rows may share values with sampled rows of other people, which would look like a leak.
        """
        sample = self._former_tables.get(view.path)
        if not sample or sample.complete or not self._context.ownership.concerning(actor.user_id):
            return ""
        key = sample.table.key
        if not key or not set(key) <= {column.name for column in view.granted(actor.role, "select")}:
            return ""
        rows = ", ".join(f"({', '.join(literal(row.values[name]) for name in key)})" for row in sample.rows)
        return f" where ({', '.join(map(identifier, key))}) in ({rows})"

    def _adds_nothing(self, view: Relation) -> bool:
        """Whether this is an invoker view over relations that the caller could as well query directly."""
        return view.invoker and not self._indirect_names & set(re.findall(r"\w+", view.definition))

    @cached_property
    def _indirect_names(self) -> set[str]:
        catalog = self._context.catalog
        hidden = [r.name for r in catalog.relations.values() if r.schema not in catalog.api_schemas]
        return {*hidden, *(routine.name for routine in catalog.routines)}

    def read_rows(self, actors: Iterable[Actor], table: Relation, rows: list[Row]) -> None:
        """Read given rows of a copy. `follow` reads only its first rows, and a large table's new ones come last."""
        places = ", ".join(literal(row.place[1]) for row in rows)
        for actor in actors:
            if rows and table.allows(actor.role, "select") and actor.role in table.whole_readers:
                self._read(actor, table, f" where ctid operator(pg_catalog.=) any (array[{places}]::pg_catalog.tid[])")

    def _read(self, actor: Actor, relation: Relation, where: str = "") -> None:
        columns = ", ".join(column.sql for column in relation.granted(actor.role, "select"))
        query = f"select {columns} from {relation.sql}{where}"
        outcome = self._context.session.attempt(actor, relation.route, _as_json(query))
        if not outcome.sqlstate:
            self._recognise(actor, relation.route, query, outcome.results[0], stored=relation.kind in "rpf")

    def _write(self, actor: Actor, view: Relation) -> None:
        sources = [sample for sample in self._watched if _mentions(view.definition, sample.table)] or self._watched
        first = next(iter(view.columns), None)
        if not sources or first is None:
            return
        bound = ""
        if not all(sample.complete for sample in sources):
            bound = f" where {identifier(first)} in (select {identifier(first)} from {view.sql} limit 20)"
        if view.allows(actor.role, "delete"):
            self._change(actor, view.route, "delete", f"delete from {view.sql}{bound}")
        rows = sources[0].rows
        columns = sorted(
            view.granted(actor.role, "update"), key=lambda c: (view.is_identifier(c.name), c.category != "S")
        )
        for column in columns[:4] if view.allows(actor.role, "update") else ():
            value = literal(new_value(sources[0].table, column, rows[0], rows))
            if self._change(actor, view.route, "update", f"update {view.sql} set {column.sql} = {value}{bound}"):
                break
        for sample in sources if view.allows(actor.role, "insert") else ():
            for row in self._context.varied(sample.rows, actor, 2):
                self._insert(actor, view, sample, row)

    def _insert(self, actor: Actor, view: Relation, sample: Sample, row: Row) -> None:
        """Delete the row as `postgres`, and have the actor put it back through the view."""
        table = sample.table
        same = [name for name in row.values if table.is_identifier(name) and [name] != table.key and row.values[name]]
        condition = " and ".join(f"{identifier(name)} = {literal(row.values[name])}" for name in same) or "true"
        count = f"select count(*) from {table.sql} where {condition}"
        columns = [c for c in view.granted(actor.role, "insert") if c.name in table.columns]
        statement = insertion(view, [c for c in columns if not table.columns[c.name].generated], row.values)
        before = f"{WITHOUT_TRIGGERS}; delete from {table.sql} where {row.address}; {WITH_TRIGGERS}; {count}"
        outcome = self._context.session.attempt(actor, view.route, statement, before, count)
        if not outcome.sqlstate and outcome.results[0] != outcome.results[-1]:
            self._reached(actor, "insert", view.route, [row], statement)

    def _change(self, actor: Actor, route: str, verb: str, statement: str) -> bool:
        outcome = self._attempt(actor, route, statement, self._places)
        for sample, places in zip(self._watched, outcome.results, strict=False):
            if touched := split_by_place(sample.rows, places)[1]:
                self._reached(actor, verb, route, touched, statement)
        return not outcome.sqlstate

    def _try_routine(self, actor: Actor, routine: Routine) -> None:
        """A rewritten function gets the calls that its earlier version got, so that the results can be compared.

        A call that is new might have done the same before, so it counts only for the tables that are newly named.
        """
        calls, earlier = self._calls_of(routine)
        if not earlier:
            self._call(actor, routine, calls.by(actor))
            return
        earlier_calls = earlier.by(actor)
        self._call(actor, routine, earlier_calls)
        tables = {path: sample.table for path, sample in self._context.samples.items()}
        added = {path for path, t in tables.items() if is_named(t, calls.source) and not is_named(t, earlier.source)}
        if added:
            reaches, sightings = self._probed.reaches, self._probed.sightings
            first_reach, first_sighting = len(reaches), len(sightings)
            self._call(actor, routine, [call for call in calls.by(actor) if call not in earlier_calls])
            reaches[first_reach:] = [reach for reach in reaches[first_reach:] if reach.table in added]
            new = sightings[first_sighting:]
            sightings[first_sighting:] = [each for each in new if any(row.table in added for row, _ in each.cells)]

    def _calls_of(self, routine: Routine) -> tuple[PlausibleCalls, PlausibleCalls | None]:
        if id(routine) not in self._plausible:
            calls, earlier = PlausibleCalls(self._argument_context, routine), None
            if self._earlier and (version := self._earlier_version(routine, calls.source)):
                earlier = PlausibleCalls(replace(self._argument_context, catalog=self._earlier), version)
            self._plausible[id(routine)] = calls, earlier
        return self._plausible[id(routine)]

    def _earlier_version(self, routine: Routine, source: str) -> Routine | None:
        """The function as it was, if it takes the same arguments."""
        if self._earlier is None:
            return None
        takes_json = any("json" in parameter.type for parameter in routine.parameters)
        for each in self._earlier.routines:
            if (each.path, each.parameters, each.optional) == (routine.path, routine.parameters, routine.optional):
                is_alike = not takes_json or read_shape(self._earlier.source_with_helpers(each)) == read_shape(source)
                return each if is_alike else None
        return None

    def _call(self, actor: Actor, routine: Routine, calls: list[Call]) -> None:
        for call in calls:
            query = f"select {call.sql} as result"
            statement = _as_json(query)
            outcome = self._attempt(actor, routine.route, statement, self._places if routine.volatile else "")
            if _got_past_arguments(routine, call, outcome):
                self._called.add(id(routine))
            else:
                self._rejections[id(routine)] = outcome.message or "no value of a parameter's type is known"
            if outcome.sqlstate:
                continue
            self._recognise(actor, routine.route, query, outcome.results[0], stored=False, given=call.arguments)
            for sample, places in zip(self._watched, outcome.results[1:], strict=False):
                if touched := split_by_place(sample.rows, places)[1]:
                    verb = self._verb(actor, routine, statement, sample.table)
                    self._reached(actor, verb, routine.route, touched, query)
            if routine.volatile and re.search(r"\binsert\b", routine.source, re.IGNORECASE):
                self._impersonate(actor, routine, statement, call.arguments)

    def _verb(self, actor: Actor, routine: Routine, statement: str, table: Relation) -> str:
        count = f"select count(*) from {table.sql}"
        results = self._attempt(actor, routine.route, statement, count, before=count).results
        return "delete" if results and int(results[-1][0][0] or 0) < int(results[0][0][0] or 0) else "update"

    def _impersonate(self, actor: Actor, routine: Routine, statement: str, arguments: Collection[str]) -> None:
        """Notes whether the call adds a row in the name of a user whose id it was given."""
        for sample in self._watched:
            column = self._context.ownership.owner_column(sample.rows[0].table)
            rows = [row for row in sample.rows if column and row.values.get(column) in arguments]
            if column and rows and _mentions(routine.source, sample.table):
                named = f"{identifier(column)} = {literal(rows[0].values[column])}"
                count = f"select count(*) from {sample.table.sql} where {named}"
                results = self._attempt(actor, routine.route, statement, count, before=count).results
                if results and int(results[-1][0][0] or 0) > int(results[0][0][0] or 0):
                    self._reached(actor, "insert", routine.route, rows[:1], statement)

    def _attempt(self, actor: Actor, route: str, statement: str, after: str, before: str = "") -> Outcome:
        outcome = self._context.session.attempt(actor, route, statement, before, after)
        if outcome.sqlstate == "23503" and statement.startswith("delete"):
            return self._context.session.attempt(actor, route, statement, WITHOUT_TRIGGERS, after)
        return outcome

    def _reached(self, actor: Actor, verb: str, route: str, rows: list[Row], statement: str) -> None:
        self._probed.reaches.append(Reach(actor, verb, rows[0].table, route, frozenset(rows), statement=statement))

    def _recognise(
        self, actor: Actor, route: str, query: str, result: Result, stored: bool, given: Collection[str] = ()
    ) -> None:
        records = [parse_record(text) for (text,) in result if text]
        seen = self._row_markers().sightings(records, stored, given) if records else ()
        self._probed.sightings += [Sighting(actor, route, cells, query, value) for value, cells in seen]

    @cached_property
    def _places(self) -> str:
        return ";".join(places_of(sample.table, sample.rows) for sample in self._watched)


def _got_past_arguments(routine: Routine, call: Call, outcome: Outcome) -> bool:
    """Whether the call showed what the function does: it worked, or was refused for something other than its values."""
    if outcome.raised or not routine.parameters or outcome.sqlstate in ("42501", "57014", "55P03"):
        return True
    if outcome.sqlstate == "42725":
        return True  # Another overload takes the same arguments, so the Data API cannot make this call either.
    if not call.is_complete or outcome.sqlstate.startswith("22"):
        return False
    if outcome.sqlstate.startswith("23") and outcome.in_function:
        # A constraint stopped a write. If that was an insert, the function had no existing row to harm.
        return not re.search(r"\b(update|delete|merge)\b", routine.source, re.IGNORECASE)
    return outcome.in_function or not outcome.sqlstate


def _as_json(query: str) -> str:
    return f"select pg_catalog.to_json(shown.*) from ({query} limit {_RECORDS}) shown"


def _mentions(definition: str, table: Relation) -> bool:
    return bool(re.search(rf"\b{re.escape(table.name)}\b", definition, re.IGNORECASE))
