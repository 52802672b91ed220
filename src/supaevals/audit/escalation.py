"""Finds two-step holes: a user writes their own row to gain a right, or hands the row to someone else."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import cast

from supaevals.audit import remedies
from supaevals.audit.findings import Cause, Finding
from supaevals.audit.foreign_access import is_served
from supaevals.audit.privacy import Privacy
from supaevals.audit.proofs import ProofWriter
from supaevals.audit.safe_session import SafeSession
from supaevals.audit.severity import Exposure, Verb
from supaevals.audit.side_effects import SideEffects, words
from supaevals.database.actors import NEW_IDS, STRANGER, invented_id
from supaevals.database.catalog import Column, Relation, quoted_strings
from supaevals.database.guardrails.canaries import NEIGHBOUR
from supaevals.database.guardrails.survey import Survey
from supaevals.database.probes.reach import ProbeContext, Reach, in_words
from supaevals.database.probes.tables import TableProbe, insertion
from supaevals.database.probes.values import checked_for, made_up
from supaevals.database.samples import Row
from supaevals.database.session import Actor, identifier, literal

_MAX_VALUES = 5
_MAX_DEPENDENTS = 8


@dataclass
class Escalations:
    context: ProbeContext
    session: SafeSession
    survey: Survey
    effects: SideEffects
    privacy: Privacy
    proofs: ProofWriter

    def findings(self) -> Iterator[Finding]:
        for table in self.context.catalog.tables:
            owner = None if table.managed else self.privacy.owner_column(table.path)
            if owner and self.effects.row_security(table) and is_served(table, self.context.catalog):
                own = list(self._own_rows(table, owner))[:2]
                promotions = (self._by_changing(table, owner, *each) for each in own)
                yield from islice(chain(chain.from_iterable(promotions), self._by_adding(table, owner)), 1)
                for actor, row in own[:1]:
                    yield from self._hand_over(table, owner, actor, row)

    def _own_rows(self, table: Relation, owner: str) -> Iterator[tuple[Actor, Row]]:
        """Yield each user with one row of their own that they can update."""
        for user in sorted([*self.survey.users, *self._strangers], key=self.privacy.is_staff):
            reach = self._before.get((user, "update", table.route))
            own = (row for row in (reach.rows if reach else ()) if row.values[owner] == user.user_id)
            if row := min(own, key=lambda row: row.place, default=None):
                yield user, row

    def _by_changing(self, table: Relation, owner: str, actor: Actor, row: Row) -> Iterator[Finding]:
        for column, value in self._promotions(table, owner, "update", row):
            change = f"update {table.sql} set {column.sql} = {literal(value)}"
            change += f" where {identifier(owner)} = auth.uid()::{table.columns[owner].type}"
            yield from self._try_change(table, column, actor, "update", change)

    def _by_adding(self, table: Relation, owner: str) -> Iterator[Finding]:
        """Try escalating through the first row that a new account inserts, such as its profile."""
        rows, columns = self.context.samples[table.path].rows, table.granted("authenticated", "insert")
        for actor in self._strangers if rows and table.allows("authenticated", "insert") else ():
            base_row = {
                each.name: made_up(each, "own") if each.name in table.constrained("pu") else rows[0].values[each.name]
                for each in columns
                if each.required and not each.fills_itself
            } | {owner: actor.user_id}
            for column, value in self._promotions(table, owner, "insert", None):
                # Access that any new row gives, such as to a members' directory, is not caused by this value.
                control = {name: each for name, each in base_row.items() if name != column.name}
                control = control if table.is_identifier(column.name) else base_row
                with self.session.after(actor, insertion(table, columns, control)) as added:
                    control_gains = (
                        {(probe.path, verb) for probe, verb in self._gains(table, actor)} if added else set()
                    )
                change = insertion(table, columns, base_row | {column.name: value})
                yield from self._try_change(table, column, actor, "insert", change, control_gains)

    def _promotions(self, table: Relation, owner: str, verb: str, row: Row | None) -> Iterator[tuple[Column, str]]:
        """Yield each column that a rule reads, with the values that the rule may be looking for."""
        trusting = [text for text in self.context.catalog.definitions if table.name.lower() in words(text)]
        for column in table.granted("authenticated", verb) if trusting and self._dependents(table) else ():
            texts = [text for text in trusting if column.name.lower() in words(text)]
            if texts and column.name != owner and [column.name] != table.key:
                values = [
                    each for each in self._values(table, column, texts) if not row or each != row.values[column.name]
                ]
                yield from ((column, value) for value in values[:_MAX_VALUES])

    def _values(self, table: Relation, column: Column, texts: list[str]) -> list[str]:
        listed = [*column.labels, *checked_for(table, column)]
        named = [text for each in texts for text in quoted_strings(each) if column.category == "S" or text in listed]
        others = [other.values[column.name] for other in self.context.samples[table.path].rows]
        return list(filter(None, dict.fromkeys(["t"] if column.category == "B" else [*named, *listed, *others])))

    def _try_change(
        self,
        table: Relation,
        column: Column,
        actor: Actor,
        how: str,
        change: str,
        control_gains: Container[object] = (),
    ) -> list[Finding]:
        with self.session.after(actor, change) as changed:
            gains = self._gains(table, actor) if changed else ()
            return [
                self._finding(table, column, how, change, *gain)
                for gain in islice((gain for gain in gains if (gain[0].path, gain[1]) not in control_gains), 1)
            ]

    def _finding(self, table: Relation, column: Column, how: str, change: str, probe: TableProbe, verb: str) -> Finding:
        step = f"change {column.name} in" if how == "update" else f"choose {column.name} when they add"
        summary = f"A user can {step} their own row of {table.path}, and then {in_words([verb])}"
        summary += f" rows of {probe.path} that were closed to them."
        proof = self.proofs.script(self.proofs.trial_of(probe, verb), probe.rows[0], first=change)
        return Finding(
            table.path,
            summary,
            "escalation",
            proof,
            why=f"The rules for {probe.path} trust {column.name}, which users can write.",
            exposures=(Exposure("owner", (cast(Verb, how),), "rights", (column.name,)),),
            cause=self._cause(table, how),
            advice=remedies.FOR_COLUMN,
        )

    def _cause(self, table: Relation, verb: str) -> Cause:
        policies = self.effects.policies(table, verb, "authenticated")
        return Cause(self.privacy.owner_column(table.path), tuple(each.name for each in policies if each.permissive))

    def _dependents(self, changed: Relation) -> list[Relation]:
        catalog, leads = self.context.catalog, self.effects.names_that_use(changed.name)
        return [t for t in catalog.tables if is_served(t, catalog) and words(" ".join(t.policies)) & leads]

    def _gains(self, changed: Relation, actor: Actor) -> Iterator[tuple[TableProbe, str]]:
        for table in self._dependents(changed)[:_MAX_DEPENDENTS]:
            for reach in TableProbe(
                self.context, actor, table, table.path, self._rows_of_others(table, actor)
            ).everything():
                earlier = self._before[actor, reach.verb, reach.route]
                matters = reach.verb != "select" or self.privacy.is_private(table.path, reach.columns)
                if matters and (gained := reach.rows & earlier.refused):
                    row = min(gained, key=lambda row: row.place)
                    yield TableProbe(self.context, actor, table, table.path, [row]), reach.verb

    def _rows_of_others(self, table: Relation, actor: Actor) -> list[Row]:
        """Leave out the actor's own rows: they may have just changed, which a probe would mistake for its own write."""
        ownership = self.context.ownership
        return [row for row in self.context.samples[table.path].rows if not ownership.owns(str(actor.user_id), row)]

    def _hand_over(self, table: Relation, owner: str, actor: Actor, row: Row) -> Iterator[Finding]:
        """Try giving the row to another user. A team's rows are exempt: their owner column is often only a label."""
        is_personal = not self.context.ownership.in_tenant(row) and not self.privacy.is_staff(actor)
        probe = TableProbe(self.context, actor, table, table.path, [row])
        real = (str(each.user_id) for each in self.survey.users if each != actor and NEW_IDS not in str(each.user_id))
        other = next(real, invented_id(NEIGHBOUR if actor.name == STRANGER else 1))
        if is_personal and probe.hands_over(row, owner, other) and self.session.last:
            summary = f"A user can hand their row of {table.path} to someone else, in whose name it then stands."
            yield Finding(
                table.path,
                summary,
                "escalation",
                self.proofs.script(self.session.last, row),
                why=f"No policy checks {owner} after an update.",
                exposures=(Exposure("owner", ("update",), "owned", (owner,)),),
                cause=self._cause(table, "update"),
                advice=remedies.FOR_HAND_OVER,
            )

    @cached_property
    def _strangers(self) -> set[Actor]:
        return {actor for actor, _, _ in self._before if actor.name == STRANGER}

    @cached_property
    def _before(self) -> dict[tuple[Actor, str, str], Reach]:
        return {(reach.actor, reach.verb, reach.route): reach for reach in self.survey.probed.reaches}
