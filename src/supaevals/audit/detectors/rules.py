"""Which of a table's policies let an actor through, found by evaluating each policy as that actor."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from supaevals.audit.side_effects import Policy, SideEffects
from supaevals.database.catalog import Relation
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.samples import Row
from supaevals.database.session import Actor, identifier, literal


@dataclass(frozen=True)
class Rules:
    context: ProbeContext
    effects: SideEffects

    def permissive(self, relation: Relation, verb: str, role: str = "authenticated") -> list[Policy]:
        return [policy for policy in self.effects.policies(relation, verb, role) if policy.permissive]

    def responsible(self, actor: Actor, relation: Relation, verb: str, row: Row) -> list[Policy]:
        """The policies that admit the row. If that cannot be told, these are all that might."""
        policies = self.permissive(relation, verb, actor.role) if relation.row_security else []
        if len(policies) < 2:
            return policies
        return [each for each in policies if self._holds(actor, relation, row, each.condition(verb))] or policies

    def helper(self, actor: Actor, relation: Relation, verb: str, row: Row) -> str | None:
        """The project's function without whose yes no policy would admit the row."""
        conditions = [policy.condition(verb) for policy in self.responsible(actor, relation, verb, row)]
        either = " or ".join(f"({each})" for each in conditions)
        for routine in self.context.catalog.routines:
            denied = either
            for call in list(_calls_of(routine.schema, routine.name, either)):
                denied = denied.replace(call, "false")
            if denied != either and self._holds(actor, relation, row, denied) is False:
                return routine.path
        return None

    def _holds(self, actor: Actor, relation: Relation, row: Row, condition: str) -> bool | None:
        cells = (f"{literal(row.values.get(c.name))}::{c.type} as {c.sql}" for c in relation.columns.values())
        query = f"select ({condition}) is true from (select {', '.join(cells)}) as {identifier(relation.name)}"
        results = self.context.session.attempt(actor, relation.route, query).results
        return results[0][0][0] == "t" if results else None


def _calls_of(schema: str, name: str, text: str) -> Iterator[str]:
    for match in re.finditer(rf'"?\b{re.escape(schema)}"?\."?{re.escape(name)}"?\(', text):
        depth = 1
        for token in re.finditer(r"'[^']*'|[()]", text[match.end() :]):
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if not depth:
                yield text[match.start() : match.end() + token.end()]
                break
