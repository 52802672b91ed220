"""Turns holes into findings, one for each object."""

from collections.abc import Iterator, Sequence
from typing import cast

from supaevals.audit import fixes
from supaevals.audit.findings import Finding, Kind
from supaevals.audit.foreign_access import ANYONE, AUDIENCES, FORGER, SIGNED_IN, USER, ForeignAccess, path_of
from supaevals.audit.proofs import ProofWriter
from supaevals.audit.safe_session import Trial
from supaevals.audit.severity import Exposure, Verb, Who, data_in
from supaevals.audit.side_effects import SideEffects
from supaevals.database.catalog import OBJECTS, USERS
from supaevals.database.probes.reach import ProbeContext, in_words
from supaevals.database.probes.tables import TableProbe
from supaevals.results.runs import grouped

_WHO = {
    ANYONE: "anyone",
    SIGNED_IN: "anyone who signs up",
    FORGER: "anyone who signs up and edits their own user_metadata",
    USER: "some users",
}


def findings(
    holes: Sequence[ForeignAccess], context: ProbeContext, effects: SideEffects, proofs: ProofWriter
) -> Iterator[Finding]:
    for (name, forged), group in grouped(holes, lambda hole: (hole.object, hole.audience == FORGER)).items():
        hole = group[0]
        row = min(hole.rows, key=lambda row: row.place)
        relation = None if hole.route.startswith("the function ") else context.catalog.relations[path_of(hole.route)]
        if hole.statement or not relation:
            trial = Trial(hole.actor, hole.statement)
        else:
            trial = proofs.trial_of(TableProbe(context, hole.actor, relation, hole.table, [row]), hole.verb)
        if forged:
            fix = fixes.Remedy(fix=None, advice=fixes.USE_APP_METADATA)
        elif relation:
            owner = context.ownership.owner_column(hole.table)
            fix = fixes.for_relation(relation, effects, hole.verb, hole.actor.role, owner)
        else:
            schema, _, function = name.partition(".")
            fix = fixes.for_function(schema, function, hole.actor.role)
        why = f"Nothing in {hole.route} keeps these callers out."
        exposures = tuple(dict.fromkeys(exposure(each, context) for each in group))
        kind: Kind = "metadata" if forged else "access"
        yield Finding(name, sentence(group), kind, proofs.script(trial, row), why=why, exposures=exposures, **fix)


def exposure(access: ForeignAccess, context: ProbeContext) -> Exposure:
    who: Who = "anyone" if access.audience == ANYONE else "user" if access.audience == USER else "signed-in"
    columns = tuple(name for name in context.samples[access.table].table.columns if name in access.columns)
    data = data_in([access.table, *columns], owned=bool(context.ownership.owner_column(access.table)))
    return Exposure(who, (cast(Verb, access.verb),), data, columns)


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
            clauses.append(f"{_WHO[who]} can also {in_words(verbs)} them")
        elif verbs:
            whose = "other people's " * (who == USER)
            clauses.append(f"{_WHO[who].capitalize()} can {in_words(verbs)} {whose}{what(theirs)}")
        said |= verbs
    return ", and ".join(clauses) + "."


def what(accesses: Sequence[ForeignAccess]) -> str:
    first = accesses[0]
    if path_of(first.route) == OBJECTS:
        return f"files in the bucket {first.object.removeprefix('buckets.')}"
    tables = " and ".join(sorted({access.table.replace("auth.identities", USERS) for access in accesses}))
    return f"rows of {tables}" + (f" through {first.route}" if first.object != first.table else "")
