"""Finds the one cause behind openings in many places: a sign-up trigger, a helper function, or a policy on Storage.

A cause is blamed only if the opening closes without it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from supaevals.audit.detectors.rules import Rules
from supaevals.audit.detectors.sign_up import SignUp
from supaevals.audit.findings import Cause, Finding
from supaevals.audit.foreign_access import FORGER, SIGNED_IN, ForeignAccess
from supaevals.audit.holes import WHO, FindingWriter, listed, policies_in_words
from supaevals.audit.side_effects import words
from supaevals.database.catalog import OBJECTS
from supaevals.database.probes.reach import ProbeContext, in_words
from supaevals.database.probes.tables import TableProbe
from supaevals.database.samples import places_of
from supaevals.database.session import WITH_TRIGGERS, WITHOUT_TRIGGERS, Actor
from supaevals.results.runs import grouped


@dataclass(frozen=True)
class SharedCause:
    kind: Literal["sign-up", "helper", "policy"]
    name: str
    """The path of the function, or the name of the policy."""
    trigger: str = ""
    grant: str = ""
    """Where the sign-up trigger records what it gives a new account."""


@dataclass(frozen=True)
class Causes:
    context: ProbeContext
    rules: Rules
    sign_up: SignUp
    writer: FindingWriter

    def of(self, accesses: Sequence[ForeignAccess]) -> dict[ForeignAccess, SharedCause]:
        found = dict(self._by_sign_up(accesses))
        rest = {each: cause for each in accesses if each not in found and (cause := self._by_rule(each))}
        for cause, group in grouped(rest, rest.get).items():
            if cause and len({each.object for each in group}) > 1:
                found |= dict.fromkeys(group, cause)
        return found

    def finding(self, cause: SharedCause, group: Sequence[ForeignAccess]) -> Finding:
        first, writer = group[0], self.writer
        exposures = tuple(dict.fromkeys(replace(writer.exposure(each), object=each.object) for each in group))
        reach = f"{WHO[first.audience]} can {in_words(each.verb for each in group)} other people's data in"
        reach += f" {listed(each.object for each in group)}"
        if cause.kind == "policy":
            one = writer.finding([each for each in group if each.object == first.object])
            why = f"{policies_in_words([cause.name], 'cover')} all of these buckets, whoever the files belong to."
            return replace(one, summary=f"{reach[0].upper()}{reach[1:]}.", why=why, exposures=exposures)
        if cause.kind == "helper":
            summary = f"The function {cause.name} says yes to callers whom it should refuse, so {reach}."
            why = f"The policies of these objects all rely on {cause.name}."
            advice = f"Have {cause.name} check the caller against data that users cannot write. The policies can stay."
        else:
            chosen = " that they choose themselves" * (first.audience == FORGER)
            summary = f"The sign-up trigger {cause.trigger} gives new accounts a role{chosen}, so {reach}."
            why = f"The trigger {cause.trigger} on auth.users runs {cause.name}, which writes to {cause.grant}."
            why += " The rules trust that."
            advice = f"Have {cause.name} give new accounts no rights, and check who has had them from it so far."
        facts = Cause(policies=writer.policies(group), trigger=cause.trigger or None, function=cause.name)
        facts = replace(facts, table=cause.grant or None)
        proof = writer.proof(first)
        return Finding(cause.name, summary, cause.kind, proof, why=why, exposures=exposures, cause=facts, advice=advice)

    def _by_rule(self, access: ForeignAccess) -> SharedCause | None:
        relation = access.relation_in(self.context.catalog)
        if not relation:
            return None
        if helper := self.rules.helper(access.actor, relation, access.verb, access.row):
            return SharedCause("helper", helper)
        policies = self.rules.responsible(access.actor, relation, access.verb, access.row)
        return SharedCause("policy", policies[0].name) if relation.path == OBJECTS and len(policies) == 1 else None

    def _by_sign_up(self, accesses: Sequence[ForeignAccess]) -> Iterator[tuple[ForeignAccess, SharedCause]]:
        newcomers = [each for each in accesses if each.audience in (SIGNED_IN, FORGER)]
        session = self.context.session
        found: dict[ForeignAccess, SharedCause] = {}
        for actor, theirs in grouped(newcomers, lambda each: each.actor).items():
            for grant in self.sign_up.grants(actor):
                leads = self.rules.effects.names_that_use(grant.table.name if grant.table else "app_metadata")
                suspects = [each for each in theirs if each not in found and words(self._rules_of(each)) & leads]
                usual = [self._effect(each, actor) for each in suspects]
                cause = SharedCause("sign-up", grant.function, grant.trigger, grant.place)
                with session.undone():
                    plain = actor if grant.table else replace(actor, claims={**actor.claims, "app_metadata": {}})
                    if suspects and session.arrange(WITHOUT_TRIGGERS, grant.removal, WITH_TRIGGERS):
                        changed = (
                            each for each, was in zip(suspects, usual, strict=True) if self._effect(each, plain) != was
                        )
                        found |= dict.fromkeys(changed, cause)
        yield from found.items()

    def _rules_of(self, access: ForeignAccess) -> str:
        catalog = self.context.catalog
        texts = [each.source for each in catalog.routines if each.path == access.object]
        texts += [each.definition for each in catalog.relations.values() if each.path == access.object]
        return " ".join(filter(None, texts)) or " ".join(self.context.samples[access.table].table.policies)

    def _effect(self, access: ForeignAccess, actor: Actor) -> object:
        """What the access does for the actor, in a form that can be compared."""
        context, row = self.context, access.row
        if relation := access.relation_in(context.catalog):
            return bool(getattr(TableProbe(context, actor, relation, access.table, [row]), access.verb)().rows)
        after = places_of(context.samples[access.table].table, [row])
        outcome = context.session.attempt(actor, access.route, access.statement, after=after)
        return outcome.sqlstate, [[list(map(bool, cells)) for cells in result] for result in outcome.results]
