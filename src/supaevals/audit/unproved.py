"""Judges from the catalog the rights that were not tried because using them may be irreversible."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from supaevals.audit import remedies
from supaevals.audit.detectors.sql_writes import writes_in
from supaevals.audit.findings import Cause, Finding
from supaevals.audit.foreign_access import is_served
from supaevals.audit.intent import Intent
from supaevals.audit.privacy import Privacy
from supaevals.audit.severity import Exposure, Verb, Who
from supaevals.audit.side_effects import SideEffects, words
from supaevals.database.catalog import USERS, Catalog, Relation, Routine
from supaevals.database.probes.reach import ProbeContext, in_words
from supaevals.database.session import literal

_WHO = {"anon": "anyone", "authenticated": "anyone who signs up"}
_CALLERS: dict[str, Who] = {"anon": "anyone", "authenticated": "signed-in"}
_ANY_ACCOUNT = re.compile(r"auth\.uid\(\)( AS uid\))? IS NOT NULL|auth\.role\(\)( AS role\))? = 'authenticated'")


@dataclass
class UntriedRights:
    full_catalog: Catalog
    context: ProbeContext
    """The context's catalog lacks the rights that were not tried."""
    effects: SideEffects
    privacy: Privacy
    intent: Intent
    signs_up: bool
    """Whether new accounts were made with the project's sign-up triggers on."""

    def findings(self) -> Iterator[Finding]:
        for relation, rights in self._relations():
            for role, who in _WHO.items():
                verbs = [verb for each, verb in rights if each == role and self._looks_open(relation, role, verb)]
                if verbs:
                    yield self._on_relation(relation, role, verbs, who)
                    break
        checks_the_caller = self.effects.names_that_use("uid", "jwt", "claims")
        for routine in self._routines():
            role = min(routine.callers)
            is_intended = self.intent.allows("select", routine.path, signed_in=role != "anon")
            if (
                routine.definer
                and not words(routine.source) & checks_the_caller
                and not is_intended
                and not self._is_a_form(routine)
            ):
                yield self._on_routine(routine, role)

    def sentences(self) -> Iterator[str]:
        tail = "can lead to {}, which a rollback may not undo. --allow-side-effects tries it."
        for relation, rights in self._relations():
            what = "Using" if any(verb == "select" for _, verb in rights) else "Writing to"
            effect = self.effects.irreversible_writes[relation.oid]
            yield f"{what} {relation.path} was not tried: it {tail.format(effect)}"
        for routine in self._routines():
            effect = self.effects.irreversible_calls[routine.name.lower()]
            yield f"{routine.path} was not called: it {tail.format(effect)}"
        if not self.signs_up:
            cause = self.effects.irreversible_writes[self.full_catalog.relations[USERS].oid]
            yield f"What signing up gives a new account was not tried: it {tail.format(cause)}"

    def _relations(self) -> Iterator[tuple[Relation, list[list[str]]]]:
        for path, relation in self.full_catalog.relations.items():
            tried = self.context.catalog.relations[path].rights
            rights = [right.split() for right in relation.rights if right not in tried]
            if (
                rights
                and is_served(relation, self.full_catalog)
                and (relation.writable or relation.oid in self.effects.irreversible_reads)
            ):
                yield relation, rights

    def _routines(self) -> Iterator[Routine]:
        for routine, tried in zip(self.full_catalog.routines, self.context.catalog.routines, strict=True):
            if routine.callers != tried.callers and routine.schema in self.full_catalog.api_schemas:
                yield routine

    def _is_a_form(self, routine: Routine) -> bool:
        """Whether the function only adds rows that belong to nobody, as one behind a contact form does."""
        paths = {each.table.name.lower(): path for path, each in self.context.samples.items()}
        writes = writes_in(self.full_catalog.source_with_helpers(routine))
        return bool(writes) and not any(
            each.verb != "insert" or self.privacy.belongs_to_someone(paths.get(each.table, "")) for each in writes
        )

    def _looks_open(self, relation: Relation, role: str, verb: str) -> bool:
        if self.intent.allows(verb, relation.path, signed_in=role != "anon"):
            return False
        if not self.effects.row_security(relation):
            return not relation.invoker and (verb == "select" or relation.writable)
        is_sampled = relation.path in self.context.samples
        if is_sampled and verb == "select" and not self.privacy.is_private(relation.path, relation.columns):
            return False
        if is_sampled and verb == "insert" and not self.privacy.belongs_to_someone(relation.path):
            return False
        policies = self.effects.policies(relation, verb, role)
        conditions = (policy.condition(verb) for policy in policies)
        return all(policy.permissive for policy in policies) and any(_admits_all(each, role) for each in conditions)

    def _on_relation(self, relation: Relation, role: str, verbs: list[str], who: str) -> Finding:
        summary = f"Going by its grants and policies, {who} can {in_words(verbs)} rows of {relation.path}."
        proof = (
            f"select relrowsecurity, relacl from pg_class where oid = {literal(relation.sql)}::regclass;\n"
            f"select * from pg_policies where schemaname || '.' || tablename = {literal(relation.path)};"
        )
        owner = self.privacy.owner_column(relation.path)
        policies = (each for verb in verbs for each in self.effects.policies(relation, verb, role))
        open_ones = [each.name for each in policies if any(_admits_all(each.condition(verb), role) for verb in verbs)]
        advice = remedies.for_relation(relation)
        return Finding(
            relation.path,
            summary,
            "access",
            proof,
            why="Its grants and policies do not ask who is calling.",
            exposures=(
                Exposure(_CALLERS[role], tuple(cast(Verb, each) for each in verbs), "owned" if owner else "general"),
            ),
            cause=Cause(owner, tuple(dict.fromkeys(open_ones))),
            proved=False,
            advice=advice,
        )

    def _on_routine(self, routine: Routine, role: str) -> Finding:
        summary = f"{_WHO[role].capitalize()} can call {routine.path}, which has its owner's rights, reaches outside"
        summary += " the database, and does not seem to ask who is calling."
        proof = (
            f"select prosecdef, has_function_privilege('{role}', oid, 'execute') from pg_proc\n"
            f"where proname = {literal(routine.name)} and pronamespace::regnamespace::text = {literal(routine.schema)};"
        )
        advice = remedies.FOR_FUNCTION
        return Finding(
            routine.path,
            summary,
            "access",
            proof,
            why="It is a security definer function that these callers may run.",
            exposures=(Exposure(_CALLERS[role], ("call",), "general"),),
            cause=Cause(function=routine.path),
            proved=False,
            advice=advice,
        )


def _admits_all(condition: str, role: str) -> bool:
    """Whether the policy's condition holds for every caller with this role."""
    rest = _ANY_ACCOUNT.sub("true", condition).replace("SELECT true", "true") if role != "anon" else condition
    return rest != "false" and not re.search(r"\w\(|SELECT|CURRENT_(USER|ROLE)", rest)
