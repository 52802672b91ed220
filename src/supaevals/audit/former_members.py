"""Finds former members of a project, such as deactivated staff, who can still reach other people's rows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import cast

from psycopg import errors

from supaevals.audit.findings import Cause, Finding
from supaevals.audit.foreign_access import is_served, object_of
from supaevals.audit.privacy import STAFF
from supaevals.audit.proofs import ProofWriter
from supaevals.audit.severity import Exposure, Verb
from supaevals.database.actors import STRANGER, existing_user
from supaevals.database.catalog import BUCKETS, USERS, Column, Relation
from supaevals.database.probes.reach import ProbeContext, Reach, in_words
from supaevals.database.probes.tables import TableProbe
from supaevals.database.samples import Row, rows_where
from supaevals.database.session import Actor, identifier

_MAX_FORMER_MEMBERS = 2
_GONE = "disabled|deactivated|suspended|banned|terminated|inactive"
_NOT_PEOPLE = re.compile(r"subscri|plan|billing|setting|preference|notif|newsletter|presence|status|token|factor")
_MAY_SIGN_IN = "deleted_at is null and coalesce(banned_until, '-infinity') < now()"
_FIX = "Have the policies look the caller up in {roster}, since a token's claims outlive that. Ban the account too."


@dataclass(frozen=True)
class FormerMember:
    actor: Actor
    roster: str
    description: str


def find_former_members(context: ProbeContext) -> list[FormerMember]:
    """Find one former member for each sign of having left, and add their accounts to the samples."""
    return list(islice(_former_members(context), _MAX_FORMER_MEMBERS)) if USERS in context.samples else []


def findings(
    context: ProbeContext, members: list[FormerMember], outsiders: list[Reach], proofs: ProofWriter
) -> Iterator[Finding]:
    """Report the access that former members kept. Access that any new account also has does not count."""
    strangers = {reach.actor for reach in outsiders if reach.actor.name == STRANGER}
    for path, sample in context.samples.items():
        if path != BUCKETS and sample.table.policies and is_served(sample.table, context.catalog):
            kept = (_findings(context, member, stranger, path, proofs) for member in members for stranger in strangers)
            yield from islice(chain.from_iterable(kept), 1)


def _former_members(context: ProbeContext) -> Iterator[FormerMember]:
    for sample in list(context.samples.values()):
        for description, condition in _departure_conditions(context, sample.table):
            with suppress(errors.QueryCanceled):
                accounts = rows_where(context.session, context.samples[USERS].table, f"{_MAY_SIGN_IN} and {condition}")
                if account := max(accounts, key=lambda row: row.values["last_sign_in_at"] or "", default=None):
                    context.samples[USERS] = context.samples[USERS].plus([account])
                    actor = existing_user(description, str(account.values["id"]), context.samples)
                    yield FormerMember(actor, sample.table.path, description)


def _departure_conditions(context: ProbeContext, table: Relation) -> Iterator[tuple[str, str]]:
    """Yield a description and a condition on auth.users for each kind of former member that the table shows.

    Only a table with one row for each person can show any.
    """
    unique = [key.columns for key in table.constraints if key.kind in "pu"]
    user = next((name for name in context.ownership.user_columns(table.path) if [name] in unique), None)
    if not user or table.managed or _NOT_PEOPLE.search(table.name):
        return
    listed = f"select {identifier(user)}::text from {table.sql}"
    if tests := list(filter(None, map(_departure_test, table.columns.values()))):
        yield f"A user whom {table.path} marks as gone", f"id::text in ({listed} where {' or '.join(tests)})"
    if STAFF.search(table.name):
        description = f"A user whose ban has run out, and who is not in {table.path},"
        yield description, f"banned_until is not null and id::text not in ({listed})"


def _departure_test(column: Column) -> str | None:
    if column.category == "B" and re.fullmatch("(is_)?(active|enabled|employed)", column.name):
        return f"not {column.sql}"
    if column.category == "B" and re.fullmatch(f"(is_)?({_GONE})", column.name):
        return column.sql
    if column.category == "D" and re.fullmatch(f"({_GONE}|left|deleted|removed)_(at|on)", column.name):
        return f"{column.sql} < now()"
    return f"{column.sql}::text ~* '^({_GONE}|left)$'" if column.name == "status" else None


def _findings(
    context: ProbeContext, member: FormerMember, stranger: Actor, path: str, proofs: ProofWriter
) -> Iterator[Finding]:
    table, ownership, actor = context.samples[path].table, context.ownership, member.actor
    others = [row for row in context.samples[path].rows if not ownership.owns(str(actor.user_id), row)]
    tied = ownership.concerning(actor.user_id)
    # A row that is tied to the member counts only if a token claim is what grants access to the row.
    unclaimed = replace(actor, claims={**actor.claims, "app_metadata": {}})
    kept: dict[str, Row] = {}
    for reach in TableProbe(context, actor, table, path, others).everything():
        foreign = {row for row in reach.rows - tied if not ownership.is_untraceable(row)}
        for other, rows in ((stranger, foreign), (unclaimed, reach.rows)):
            if rows and reach.verb not in kept:
                probe = TableProbe(context, other, table, path, sorted(rows, key=lambda row: row.place))
                if refused := getattr(probe, reach.verb)().refused:
                    kept[reach.verb] = min(refused, key=lambda row: row.place)
    for verb, row in list(kept.items())[:1]:
        name = object_of(table.route, row)
        what = f"rows of {path}" if name == path else f"files in the bucket {name.removeprefix('buckets.')}"
        summary = f"{member.description} can still {in_words(kept)} {what} that are not theirs."
        proof = proofs.script(proofs.trial_of(TableProbe(context, actor, table, path, [row]), verb), row)
        yield Finding(
            name,
            summary,
            "leaver",
            proof,
            why=f"The policies do not ask {member.roster} whether the caller has left.",
            exposures=(Exposure("former-member", tuple(cast(Verb, each) for each in kept), "owned"),),
            cause=Cause(ownership.owner_column(path), table=path),
            advice=_FIX.format(roster=member.roster),
        )
