"""Turns accesses to other people's rows into findings and sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

from supaevals.audit import remedies
from supaevals.audit.detectors.function_writes import FunctionWrites
from supaevals.audit.detectors.rules import Rules
from supaevals.audit.findings import Cause, Finding, Kind
from supaevals.audit.foreign_access import ANYONE, AUDIENCES, FORGER, SIGNED_IN, USER, ForeignAccess, path_of
from supaevals.audit.privacy import Privacy
from supaevals.audit.proofs import ProofWriter
from supaevals.audit.safe_session import Trial
from supaevals.audit.severity import Exposure, Verb, Who
from supaevals.database.catalog import OBJECTS, USERS
from supaevals.database.probes.reach import ProbeContext, in_words
from supaevals.database.probes.tables import TableProbe
from supaevals.results.runs import grouped

WHO = {
    ANYONE: "anyone",
    SIGNED_IN: "anyone who signs up",
    FORGER: "anyone who signs up and edits their own user_metadata",
    USER: "some users",
}


@dataclass(frozen=True)
class FindingWriter:
    context: ProbeContext
    privacy: Privacy
    rules: Rules
    functions: FunctionWrites
    proofs: ProofWriter

    def finding(self, group: Sequence[ForeignAccess]) -> Finding:
        """The finding for accesses to one object."""
        first, context = group[0], self.context
        relation = None if first.route.startswith("the function ") else context.catalog.relations[path_of(first.route)]
        owner = self.privacy.owner_column(first.table)
        kind: Kind = "access"
        if first.audience == FORGER:
            kind, advice = "metadata", remedies.USE_APP_METADATA
        elif relation:
            advice = remedies.for_relation(relation, has_owner=self.privacy.belongs_to_someone(first.table))
        else:
            advice = remedies.FOR_FUNCTION
            kind = "access" if all(each.verb == "select" for each in group) else "function-write"
        table = None if first.table == first.object else first.table
        cause = Cause(owner, self.policies(group), function=None if relation else first.object, table=table)
        exposures = tuple(dict.fromkeys(map(self.exposure, group)))
        why = self._why(first, cause.policies)
        return Finding(
            first.object,
            sentence(group),
            kind,
            self.proof(first),
            why=why,
            exposures=exposures,
            cause=cause,
            advice=advice,
        )

    def proof(self, access: ForeignAccess) -> str:
        relation, trial = access.relation_in(self.context.catalog), Trial(access.actor, access.statement)
        if relation:
            probe = TableProbe(self.context, access.actor, relation, access.table, [access.row])
            trial = self.proofs.trial_of(probe, access.verb)
        return self.proofs.script(trial, access.row)

    def policies(self, group: Iterable[ForeignAccess]) -> tuple[str, ...]:
        direct = ((each, relation) for each in group if (relation := each.relation_in(self.context.catalog)))
        found = (
            p for each, relation in direct for p in self.rules.responsible(each.actor, relation, each.verb, each.row)
        )
        return tuple(dict.fromkeys(policy.name for policy in found))

    def exposure(self, access: ForeignAccess) -> Exposure:
        written = self.functions.columns(access.object, access.table) if access.verb == "update" else []
        return exposure(access, self.context, self.privacy, written)

    def _why(self, access: ForeignAccess, policies: Sequence[str]) -> str:
        relation = self.context.catalog.relations.get(path_of(access.route))
        if policies and access.audience == FORGER:
            return f"{policies_in_words(policies, 'trust')} user_metadata, which users write themselves."
        if policies:
            return f"{policies_in_words(policies, 'let')} these callers through, whoever the row belongs to."
        if relation and relation.kind in "rp" and not relation.row_security:
            return f"Row security is off for {relation.path}, so no policy applies."
        if relation and relation.kind in "vm" and not relation.invoker:
            return f"T{access.route[1:]} has its owner's rights, so the policies of {access.table} do not apply."
        if any(each.definer for each in self.context.catalog.routines if each.path == access.object):
            return "The function has its owner's rights (security definer), and does not check whose rows these are."
        return f"Nothing in {access.route} keeps these callers out."


def exposure(access: ForeignAccess, context: ProbeContext, privacy: Privacy, written: Sequence[str] = ()) -> Exposure:
    who: Who = "anyone" if access.audience == ANYONE else "user" if access.audience == USER else "signed-in"
    columns = tuple(name for name in context.samples[access.table].table.columns if name in (*access.columns, *written))
    data = "owned" if access.table == OBJECTS else privacy.data(access.table, columns)
    if access.verb in ("insert", "update") and context.ownership.is_membership(access.table):
        data = "rights"
    return Exposure(who, (cast(Verb, access.verb),), data, () if access.table == OBJECTS else columns)


def listed(names: Iterable[str], most: int = 6) -> str:
    """For example: `a, b and c`, or `a, b and 12 more`."""
    items = list(dict.fromkeys(names))
    *first, last = items if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1} more"]
    return f"{', '.join(first)} and {last}" if first else last


def policies_in_words(names: Sequence[str], verb: str) -> str:
    quoted = listed(f'"{name}"' for name in names)
    return f"The policies {quoted} {verb}" if len(set(names)) > 1 else f"The policy {quoted} {verb}s"


def sentences(accesses: Sequence[ForeignAccess]) -> list[str]:
    outsiders = grouped((each for each in accesses if each.audience != USER), lambda access: access.object)
    said = [sentence(group) for group in outsiders.values()]
    if names := sorted({each.object for each in accesses if each.audience == USER}):
        said.append(f"Some users, taken to be staff or members, reach rows that are not theirs in {', '.join(names)}.")
    return said


def sentence(accesses: Sequence[ForeignAccess]) -> str:
    """For example: `Anyone can read rows of public.notes, and anyone who signs up can also delete them.`"""
    clauses: list[str] = []
    said: set[str] = set()
    for who in AUDIENCES:
        theirs = [access for access in accesses if access.audience == who and access.verb not in said]
        verbs = {access.verb for access in theirs}
        if verbs and clauses:
            clauses.append(f"{WHO[who]} can also {in_words(verbs)} them")
        elif verbs:
            whose = "other people's " * (who == USER)
            clauses.append(f"{WHO[who].capitalize()} can {in_words(verbs)} {whose}{what(theirs)}")
        said |= verbs
    return ", and ".join(clauses) + "."


def what(accesses: Sequence[ForeignAccess]) -> str:
    first = accesses[0]
    if path_of(first.route) == OBJECTS:
        return f"files in the bucket {first.object.removeprefix('buckets.')}"
    tables = " and ".join(sorted({access.table.replace("auth.identities", USERS) for access in accesses}))
    return f"rows of {tables}" + (f" through {first.route}" if first.object != first.table else "")
