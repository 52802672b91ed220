"""Finds users who can set their own balance, tier, score or payment status.

A new account tries each valuable column by update, by insert and through a function. A
try counts only if the chosen value is then stored, so a trigger that resets the value is respected.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from supaevals.audit.detectors.function_writes import FunctionWrites
from supaevals.audit.detectors.own_rows import OwnRows
from supaevals.audit.detectors.rules import Rules
from supaevals.audit.detectors.sql_writes import plain
from supaevals.audit.detectors.valuables import Valuable, Valuables
from supaevals.audit.findings import Cause, Finding, Question
from supaevals.audit.foreign_access import is_served
from supaevals.audit.holes import listed, policies_in_words
from supaevals.audit.privacy import STAFF, Privacy
from supaevals.audit.proofs import ProofWriter
from supaevals.audit.safe_session import Trial
from supaevals.audit.severity import Data, Exposure, Verb
from supaevals.database.catalog import Parameter, Relation, Routine
from supaevals.database.probes.arguments import PlausibleCalls
from supaevals.database.probes.made_up_rows import assignments, likely_rows, matching
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.probes.tables import insertion
from supaevals.database.samples import Row
from supaevals.database.session import ANON, WITH_TRIGGERS, WITHOUT_TRIGGERS, Actor, literal

_ADVICE = (
    "Let only the server write these columns: grant users insert and update on the other columns alone, and set these"
    " from an Edge Function or a function that checks the change."
)
_LARGE = 987


@dataclass(frozen=True)
class _Success:
    valuable: Valuable
    verb: Verb
    statement: str
    stored: str
    """A condition for the row once it holds the chosen value."""
    rows: list[Row]
    """The actor's own rows that the statement needs."""


@dataclass(frozen=True)
class OwnValues:
    context: ProbeContext
    privacy: Privacy
    rules: Rules
    functions: FunctionWrites
    proofs: ProofWriter
    stranger: Actor

    def results(self) -> Iterator[Finding | Question]:
        valuables = Valuables(self.context, self.privacy)
        for sample in self.context.samples.values():
            table = sample.table
            if table.managed or not (wanted := valuables.of(table)):
                continue
            own_rows = partial(OwnRows, self.context, self.privacy, self.stranger, valuables.is_account(table))
            successes = []
            if table.row_security and is_served(table, self.context.catalog):
                successes = [*self._updates(table, wanted, own_rows()), *self._inserts(table, wanted, own_rows())]
            if certain := [each for each in successes if each.valuable.is_certain]:
                yield self._finding(table, certain)
            elif successes:
                yield Question(self._finding(table, successes), "Users may be meant to enter these values themselves.")
            if valuables.is_account(table):
                yield from self._through_functions(table, [each for each in wanted if each.is_certain], own_rows)

    def _updates(self, table: Relation, wanted: list[Valuable], own_rows: OwnRows) -> list[_Success]:
        if not table.allows("authenticated", "update") or not self.privacy.belongs_to_someone(table.path):
            return []
        found = []
        with self.context.session.undone():
            row = own_rows.row_in(table)
            for valuable in wanted if row else ():
                assert row
                name, mine = valuable.column.name, self._condition(table, row)
                changes = {
                    value: f"update {table.sql} set {assignments({name: value})} where {mine}"
                    for value in valuable.values
                    if value != row.values[name]
                }
                found += self._successes(self.stranger, table, valuable, "update", changes, mine, own_rows.rows)
        return found

    def _inserts(self, table: Relation, wanted: list[Valuable], own_rows: OwnRows) -> list[_Success]:
        is_owned = self.privacy.belongs_to_someone(table.path)
        actor = self.stranger if is_owned or table.allows("authenticated", "insert") else ANON
        if not table.allows(actor.role, "insert"):
            return []
        found, session, columns = [], self.context.session, table.granted(actor.role, "insert")
        with session.undone():
            ties, first = own_rows.ties(table), ""
            if self.privacy.has_one_row_each(table) and (row := own_rows.existing(table)):
                first = f"delete from {table.sql} where {self._condition(table, row)}; "
            elif self.privacy.has_one_row_each(table) and (row := own_rows.row_in(table)):
                # The row was added only because another one refers to it.
                session.arrange(WITHOUT_TRIGGERS, f"delete from {table.sql} where {row.address}", WITH_TRIGGERS)
            rows = likely_rows(session, table, ties, "own")
            base = next(
                (each for each in rows if self._works(actor, table, first + insertion(table, columns, each))), None
            )
            for valuable in wanted if base is not None else ():
                name = valuable.column.name
                mine = matching({tie: value for tie, value in ties.items() if value and tie != name}) or "true"
                changes = {v: first + insertion(table, columns, {**(base or {}), name: v}) for v in valuable.values}
                if valuable.column in columns and (is_owned or valuable.column.category != "N"):
                    needed = [each for each in own_rows.rows if each.table != table.path]
                    found += self._successes(actor, table, valuable, "insert", changes, mine, needed)
        return found

    def _works(self, actor: Actor, table: Relation, statement: str) -> bool:
        return not self.context.session.attempt(actor, table.route, statement).sqlstate

    def _successes(
        self,
        actor: Actor,
        table: Relation,
        valuable: Valuable,
        verb: Verb,
        changes: dict[str, str],
        mine: str,
        rows: list[Row],
    ) -> list[_Success]:
        """A number must be settable to two values, since one may be what the rules ask for."""
        stored, column = [], valuable.column
        needed = 2 if column.category == "N" and not table.is_identifier(column.name) else 1
        for value, statement in changes.items():
            has_value = f"{mine} and {column.sql} = {literal(value)}"
            count = f"select count(*) from {table.sql} where {has_value}"
            results = self.context.session.attempt(actor, table.route, statement, count, count).results
            if results and int(results[-1][0][0] or 0) > int(results[0][0][0] or 0):
                stored.append(_Success(valuable, verb, statement, has_value, rows))
                if len(stored) == needed:
                    return stored[:1]
        return []

    def _finding(self, table: Relation, successes: list[_Success]) -> Finding:
        names = list(dict.fromkeys(each.valuable.column.name for each in successes))
        verbs = list(dict.fromkeys(each.verb for each in successes))
        policies = [
            policy.name
            for verb in verbs
            for policy in self.rules.permissive(table, verb)
            if self._is_for_users(policy.condition(verb))
        ]
        policies = policies or [policy.name for verb in verbs for policy in self.rules.permissive(table, verb)]
        groups: dict[tuple[Verb, Data], list[str]] = {}
        for each in successes:
            groups.setdefault((each.verb, each.valuable.data), []).append(each.valuable.column.name)
        first = successes[0]
        step = "set" if "update" in verbs else "choose"
        place = "in their own row of" if "update" in verbs else "when they add a row to"
        return Finding(
            table.path,
            f"A user can {step} {listed(names)} {place} {table.path}.",
            "own-value",
            self.proofs.own_script(Trial(self.stranger, first.statement), table, first.rows, first.stored),
            why=f"{policies_in_words(policies, 'let')} users write their own rows, and nothing limits which columns.",
            exposures=tuple(Exposure("owner", (verb,), data, tuple(each)) for (verb, data), each in groups.items()),
            cause=Cause(self.privacy.owner_column(table.path), tuple(dict.fromkeys(policies))),
            advice=_ADVICE,
        )

    def _is_for_users(self, condition: str) -> bool:
        return not STAFF.search(condition) and "service_role" not in condition

    def _through_functions(
        self, table: Relation, wanted: list[Valuable], own_rows: Callable[[], OwnRows]
    ) -> list[Finding]:
        found = []
        for routine in self.functions.writers:
            columns = self.functions.columns(routine.path, table.path)
            valuables = [each for each in wanted if each.column.name in columns]
            if valuables and "authenticated" in routine.callers and "trial" not in plain(routine.source):
                with self.context.session.undone():
                    own = own_rows()
                    row = own.row_in(table)
                    tries = (self._call(routine, table, row, each, own.rows) for each in valuables if row)
                    found += [each for each in [next(filter(None, tries), None)] if each]
        return found

    def _call(self, routine: Routine, table: Relation, row: Row, valuable: Valuable, rows: list[Row]) -> Finding | None:
        column = valuable.column
        if column.category == "N":
            # A negative price is a credit.
            values, gain = [str(_LARGE), str(-_LARGE)], f">= {float(row.values[column.name] or 0) + _LARGE / 2}"
        else:
            values, gain = valuable.values[:1], f"= {literal(valuable.values[0])}"
        has_gained = f"{self._condition(table, row)} and {column.sql} {gain}"
        count = f"select count(*) from {table.sql} where {has_gained}"

        def chosen(value: str, parameter: Parameter, _: Row) -> str | None:
            if parameter.base == "uuid" and re.search("user|uid|owner|profile", parameter.name):
                return self.stranger.user_id
            is_alike = parameter.category == column.category or {parameter.category, column.category} == {"S", "E"}
            return value if is_alike and not parameter.name.endswith("id") else None

        takes_it = column.category != "N" or any(each.category == "N" for each in routine.parameters)
        for value in values if takes_it else ():
            for call in PlausibleCalls(self.context, routine, partial(chosen, value)).by(self.stranger)[:6]:
                statement = f"select {call.sql}"
                results = self.context.session.attempt(self.stranger, routine.route, statement, count, count).results
                if results and results[0] != results[-1]:
                    return Finding(
                        routine.path,
                        f"A user can set {column.name} in their own row of {table.path} through {routine.route}.",
                        "own-value",
                        self.proofs.own_script(Trial(self.stranger, statement), table, rows, has_gained),
                        why="The function has its owner's rights, and takes the caller's word for the change.",
                        exposures=(Exposure("owner", ("update",), valuable.data, (column.name,)),),
                        cause=Cause(self.privacy.owner_column(table.path), function=routine.path, table=table.path),
                        advice="Let only the server call it, or have it work the change out for itself.",
                    )
        return None

    def _condition(self, table: Relation, row: Row) -> str:
        """A row that signing up makes has another key each time, so a proof must find it by its owner."""
        owners = self.privacy.owner_columns(table.path)[:1] if self.privacy.has_one_row_each(table) else []
        names = owners or table.key or list(filter(table.is_identifier, table.columns))
        return matching({name: row.values[name] for name in names if row.values[name]}) or "true"
