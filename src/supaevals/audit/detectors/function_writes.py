"""Calls the functions that write with their owner's rights, and notices writes to other people's rows.

The guardrails pass a function only what an outsider could guess. An audit also passes a row's outside reference,
such as an order number, since receipts, emails and URLs give those away.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial

from supaevals.audit.detectors.function_source import FunctionSource, Target
from supaevals.audit.detectors.judgement import HOLE, Judgement
from supaevals.audit.detectors.sql_writes import writes_in
from supaevals.audit.detectors.vocabulary import parts, snake
from supaevals.audit.foreign_access import ForeignAccess
from supaevals.audit.privacy import Privacy
from supaevals.audit.side_effects import SideEffects, words
from supaevals.database.catalog import Column, Parameter, Relation, Routine, quoted_strings
from supaevals.database.probes.arguments import Call, PlausibleCalls
from supaevals.database.probes.lookups import is_compared
from supaevals.database.probes.reach import ProbeContext, Reach
from supaevals.database.samples import Row, Sample, places_of, split_by_place
from supaevals.database.session import ANON, Actor, identifier, literal

_SECRET = re.compile(
    r"token|secret|pass(word|code)|hash|otp|nonce|signature|api_?key|(^|_)(pin|key)$|^(p_|input_|_)?code$"
    r"|(invit\w*|verif\w*|confirm\w*|reset|recovery|access|join|share|claim|redeem|gift|voucher|room|auth)_code"
)
_CODE = re.compile(r"(p_|input_)?code")
_RANDOM = re.compile(r"random|uuid_generate|generate_\w*(token|code)")
_NO_SUCH_COLUMN = ("42703", "42702")
_PAYS = re.compile(r"\bpaid|_paid|payment_status|balance|credits|'(succeeded|captured|settled)'")


@dataclass
class FunctionWrites:
    context: ProbeContext
    effects: SideEffects
    privacy: Privacy
    stranger: Actor
    readable: dict[Actor, set[str]]
    """The tables in which each actor can read other people's rows."""
    sources: dict[str, FunctionSource] = field(default_factory=dict)
    broken: set[str] = field(default_factory=set)
    """The paths of the functions that cannot work, as they name a column wrongly."""

    def reaches(self) -> Iterator[Reach]:
        for routine in self.writers:
            written = {write.table for write in self.source(routine.path).writes()}
            samples = [each for each in self.context.samples.values() if each.table.name.lower() in written]
            usual = PlausibleCalls(self.context, routine)
            by_reference = PlausibleCalls(self.context, routine, partial(self._reference, routine))
            for actor in (ANON, self.stranger):
                if actor.role in routine.callers and samples:
                    calls = list(dict.fromkeys([*usual.by(actor), *by_reference.by(actor)]))
                    yield from self._try(routine, actor, calls, samples)

    @cached_property
    def writers(self) -> list[Routine]:
        """The served functions that write with more rights than their caller has."""
        catalog = self.context.catalog
        definers = [each.name for each in catalog.routines if each.definer and writes_in(each.source)]
        callable_ones = (each for each in catalog.routines if each.callers and each.schema in catalog.api_schemas)
        leading = self.effects.names_that_use(*definers)
        return [each for each in callable_ones if each.name.lower() in leading and each.volatile]

    def source(self, path: str) -> FunctionSource:
        return self.sources.setdefault(path, FunctionSource(self.context.catalog, path))

    def columns(self, path: str, table: str) -> list[str]:
        return self.source(path).columns(self.context.samples[table].table)

    def judge(self, access: ForeignAccess) -> Judgement:
        table, actor = self.context.samples[access.table].table, access.actor
        is_readable = access.table in self.readable.get(actor, ())
        joins = access.verb == "insert" and bool(self._closed_parents(table, actor))
        return self.source(access.object).judge(Target(table, access.verb, is_readable, bool(actor.user_id), joins))

    def unguarded(self) -> Iterator[tuple[Routine, Relation, str, bool]]:
        """Yield each function that, by its source, changes rows for whoever names them.

        With it come the table, the verb, and whether it asks for a code that may or may not be a secret.
        """
        tables = {
            each.table.name.lower(): each.table for each in self.context.samples.values() if not each.table.managed
        }
        for routine in self.writers:
            source, names = self.source(routine.path), {each.name.lower() for each in routine.parameters}
            secrets = [each for each in map(snake, (*names, *quoted_strings(source.text))) if _SECRET.search(each)]
            has_secret = bool(secrets) and (not all(map(_CODE.fullmatch, secrets)) or self._tests_a_secret(routine))
            if not routine.definer or has_secret or routine.path in self.broken or source.asks_who_calls:
                continue
            aimed = (each for each in writes_in(routine.source) if source.steered_by(routine) & words(each.text))
            targets = (
                Target(table, write.verb, table.path in self.readable.get(ANON, ()), is_signed_in=False)
                for write in aimed
                if write.verb != "insert" and (table := tables.get(write.table))
            )
            for target in [each for each in targets if source.judge(each) == HOLE][:1]:
                yield routine, target.table, target.verb, bool(secrets)

    def _tests_a_secret(self, routine: Routine) -> bool:
        source = self.source(routine.path).text
        tables = (each.table for each in self.context.samples.values() if each.table.name.lower() in words(source))
        tested = words(" ".join(re.findall(r"\bwhere [^;]*", source)))
        columns = (column for table in tables for column in table.columns.values() if column.name.lower() in tested)
        return not all(self._may_be_known(routine, column) for column in columns)

    def _reference(self, routine: Routine, parameter: Parameter, row: Row) -> str | None:
        """The value by which the function looks a row up, unless only the row's owner could know it."""
        source, name = self.source(routine.path).text, snake(parameter.name)
        named = [
            each for each in self.context.samples.values() if each.rows and each.table.name.lower() in words(source)
        ]
        if parameter.category not in "SNU" or not parameter.name:
            return None
        for sample in sorted(named, key=lambda each: each.table.path != row.table):
            values = (row if sample.table.path == row.table else sample.rows[0]).values
            for column in sample.table.columns.values():
                is_alike = column.category == parameter.category or parameter.category == "S"
                if is_alike and values[column.name] and self._may_be_known(routine, column):
                    is_tested = re.search(rf"\b(where|and|on) (\w+\.)?{re.escape(column.name.lower())} ?=", source)
                    is_namesake = parts(column.name)[-1][:3] == name.rpartition("_")[2][:3] and column.category == "S"
                    if is_tested and (is_namesake or is_compared(parameter, column, source)):
                        return values[column.name]
        return None

    def _may_be_known(self, routine: Routine, column: Column) -> bool:
        """A payer knows the reference of their own payment, however random it is."""
        name = snake(column.name)
        is_secret = bool(_SECRET.search(name))
        is_random = column.category == "S" and bool(_RANDOM.search(column.default or ""))
        changes = (
            f"{name} {text}" for each in self.source(routine.path).writes() for name, text in each.assignments.items()
        )
        settles = any(map(_PAYS.search, changes))
        return not is_secret and (not is_random or settles)

    def _try(self, routine: Routine, actor: Actor, calls: list[Call], samples: list[Sample]) -> Iterator[Reach]:
        theirs = self.context.ownership.concerning(actor.user_id)
        watched = [(each, rows) for each in samples if (rows := [row for row in each.rows if row not in theirs])]
        places = [places_of(each.table, rows) for each, rows in watched]
        counts = [self._count_of_others(each, actor) for each, _ in watched]
        found: set[tuple[str, str]] = set()
        for call in calls if watched else ():
            statement = f"select {call.sql}"
            outcome = self.context.session.attempt(
                actor, routine.route, statement, ";".join(counts), ";".join([*places, *counts])
            )
            if outcome.sqlstate in _NO_SUCH_COLUMN:
                self.broken.add(routine.path)
            results, size = outcome.results, len(watched)
            for place, (sample, rows) in enumerate(watched if results else ()):
                verbs = {write.verb for write in self.source(routine.path).writes(sample.table)}
                touched = split_by_place(rows, results[place - 2 * size])[1]
                is_added = int(results[place - size][0][0] or 0) > int(results[place][0][0] or 0)
                verb = "insert" if is_added and "insert" in verbs else "delete" if verbs == {"delete"} else "update"
                if (touched or is_added) and (sample.table.path, verb) not in found:
                    found.add((sample.table.path, verb))
                    reached = frozenset(touched or rows[:1])
                    yield Reach(actor, verb, sample.table.path, routine.route, reached, statement=statement)

    def _count_of_others(self, sample: Sample, actor: Actor) -> str:
        """A query that counts the rows in someone else's name, or under a parent that is closed to the actor."""
        table, context = sample.table, self.context
        theirs = context.ownership.concerning(actor.user_id)
        others = [user for user in context.ownership.users if user != actor.user_id]
        ties = dict.fromkeys(self.privacy.owner_columns(table.path)[:1], others)
        for name, parent in self._closed_parents(table, actor).items():
            ties[name] = [str(row.key[0]) for row in context.samples[parent.path].rows if row not in theirs]
        terms = [f"{identifier(name)} in ({', '.join(map(literal, each))})" for name, each in ties.items() if each]
        return f"select count(*) from {table.sql} where {' or '.join(terms) or 'false'}"

    def _closed_parents(self, table: Relation, actor: Actor) -> dict[str, Relation]:
        return {
            name: parent
            for name, parent in self.privacy.parents(table).items()
            if len(parent.key) == 1 and parent.path not in self.readable.get(actor, ())
            if self.privacy.is_private(parent.path, parent.columns)
        }
