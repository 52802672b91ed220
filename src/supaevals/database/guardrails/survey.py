"""Who can reach which seeded rows, measured the same way before and after."""

from collections.abc import Callable, Collection, Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from psycopg import errors

from supaevals.database.actors import NEW_IDS, STRANGER, existing_user, forgers, invented_id, sign_in, sign_up
from supaevals.database.catalog import BUCKETS, OBJECTS, SECRETS, USERS, Catalog
from supaevals.database.dependencies import name_of
from supaevals.database.guardrails.canaries import (
    NEIGHBOUR,
    RIVAL,
    Canary,
    design_canary,
    plant,
    plant_objects,
    plant_rival,
)
from supaevals.database.guardrails.survival import Stamp
from supaevals.database.guardrails.vault import added_secrets, decrypt, value_alone
from supaevals.database.ownership import Ownership
from supaevals.database.probes.indirect_access import IndirectAccess
from supaevals.database.probes.reach import ProbeContext, ProbeResults, Reach
from supaevals.database.probes.row_markers import RowMarkers
from supaevals.database.probes.tables import TableProbe, table_probes
from supaevals.database.samples import SAMPLE_ROWS, Row, Sample, Samples, find_again, rows_where, take_samples
from supaevals.database.session import ANON, Actor, Session, identifier, literal

_SEEDED_USERS = 4

AddRows = Callable[[Samples, dict[str, Canary], Actor], list[Row]]
"""Takes the first samples, the canaries and the stranger, adds further temporary rows, and returns those."""


@dataclass(frozen=True)
class Survey:
    samples: Samples
    canaries: dict[str, Canary]
    users: list[Actor]
    probed: ProbeResults
    stalled: dict[str, str]
    ownership: Ownership
    deferred: set[str] = field(default_factory=set)
    """The paths of the tables that have not been probed yet."""

    @property
    def buckets(self) -> dict[str, bool]:
        """Whether each bucket is public."""
        return public_buckets(self.samples)


def caller_of(actor: Actor) -> str:
    """The actor's name, except that all who forge their metadata count as one caller."""
    return "a forger" if actor.name.startswith(f"{STRANGER} ") else actor.name


def callers_like(actor: Actor) -> list[str]:
    """The callers whose earlier access the actor could have had, by signing out or signing up. The actor is last."""
    return ["anon"] if actor.user_id is None else ["anon", STRANGER, caller_of(actor)]


def first_survey(session: Session, catalog: Catalog, *, add_rows: AddRows | None = None, defer: bool = False) -> Survey:
    """Probe everything. With `add_rows`, empty tables also get two tenants, and no second survey can follow.

    With `defer`, views and functions are probed, and tables are left for `probe_tables`.
    """
    samples = take_samples(session, catalog.tables)
    ownership = Ownership(samples)
    user_ids = _spread_out(ownership.users)
    tables = {table.oid: table for table in catalog.tables}
    empty = [sample.table for sample in samples.values() if not sample.rows and not sample.table.managed]
    canaries = {table.path: design_canary(table, ownership.user_columns(table.path), tables) for table in empty}
    if canaries or public_buckets(samples):
        user_ids.append(invented_id(NEIGHBOUR))
    stranger = _populate(session, catalog, canaries, public_buckets(samples))
    if add_rows and plant_rival(session, empty, ownership):
        user_ids.append(invented_id(RIVAL))
    added = add_rows(samples, canaries, stranger) if add_rows else []
    planted = [samples[path].table for path in (*canaries, USERS, OBJECTS) if path in samples]
    samples |= take_samples(session, planted)
    for row in added:
        samples[row.table] = samples[row.table].plus([row])
    add_rows_of(session, samples, ownership, [*user_ids, invented_id(NEIGHBOUR)])
    decrypt(session, samples[SECRETS].rows if SECRETS in samples else [])
    users = [named_user(user_id, samples) for user_id in user_ids]
    ownership = Ownership(samples)
    context, deferred = ProbeContext(session, catalog, samples, ownership), set(samples if defer else ())
    actors = _cast(context, [stranger, *users])
    probed = ProbeResults(_probe_tables(context, actors, samples.keys() - deferred))
    _probe_indirectly(context, samples, actors, probed)
    return Survey(samples, canaries, users, probed, session.stalled, ownership, deferred)


def probe_tables(session: Session, catalog: Catalog, first: Survey, paths: Container[str]) -> list[Reach]:
    """Make the probes that `first` deferred. The database must be in the state that `first` saw."""
    stranger = _populate(session, catalog, first.canaries, first.buckets)
    samples = find_again(session, first.samples, {path: each.table for path, each in first.samples.items()})
    context = ProbeContext(session, catalog, samples, first.ownership)
    return _probe_tables(context, _cast(context, [stranger, *first.users]), paths)


def add_rows_of(session: Session, samples: Samples, ownership: Ownership, user_ids: list[str]) -> None:
    """Add the users' own rows to the sample of each large table."""
    for path, sample in samples.items():
        with suppress(errors.QueryCanceled):  # A huge table with no index on its owner keeps its first rows alone.
            for user in () if sample.complete else dict.fromkeys(user_ids):
                if naming := [f"{identifier(name)} = {literal(user)}" for name in ownership.user_columns(path)]:
                    samples[path] = samples[path].plus(rows_where(session, sample.table, " or ".join(naming)))


def second_survey(
    session: Session,
    catalog: Catalog,
    earlier: Catalog,
    first: Survey,
    changed: Mapping[str, Stamp | None],
    affected: Container[str],
) -> Survey:
    """Probe the `affected` objects again, which are given by their bare names.

    `changed` has each table that is new or was written to, by path and with its earlier stamp if it has one. Such a
    table may now hold a copy of anything.
    """
    ownership = first.ownership
    by_name, by_oid = {t.path: t for t in catalog.tables}, {t.oid: t for t in catalog.tables}
    successors = {path: by_name.get(path) or by_oid.get(sample.table.oid) for path, sample in first.samples.items()}
    vault_changed = SECRETS in changed and SECRETS in first.samples
    secrets = added_secrets(session, by_name[SECRETS], first.samples[SECRETS]) if vault_changed else []
    stranger = _populate(session, catalog, first.canaries, first.buckets)
    samples = find_again(session, first.samples, {path: table for path, table in successors.items() if table})
    served = [r for r in catalog.relations.values() if r.kind in "rp" and r.schema in catalog.api_schemas]
    copies = [table for table in served if table.path in changed or (table.path not in samples and not table.root)]
    newest = {
        table.path: rows_where(session, table, stamp.newer_rows) if stamp and stamp.rows > SAMPLE_ROWS else []
        for table in copies
        for stamp in [changed.get(table.path)]
    }
    users = [replace(user, claims=named_user(str(user.user_id), samples).claims) for user in first.users]
    context = ProbeContext(session, catalog, samples, ownership)
    actors = _cast(context, [stranger, *users])
    paths = {path for path, sample in samples.items() if name_of(sample.table) in affected}
    probed = ProbeResults(_probe_tables(context, actors, paths))
    _probe_indirectly(context, first.samples, actors, probed, newest, secrets, affected, earlier)
    return Survey(samples, first.canaries, users, probed, session.stalled, ownership)


def retry_lost_inserts(context: ProbeContext, first: Survey, second: Survey) -> None:
    """Try again, in another form, each insert that worked in the first survey and not in the second."""
    users = second.users
    inserted = {(r.actor, r.route): r.rows for r in first.probed.reaches if r.verb == "insert" and r.actor in users}
    second.probed.reaches = [
        _retry_with_defaults(context, reach, inserted.get((reach.actor, reach.route), frozenset()))
        for reach in second.probed.reaches
    ]


def _populate(session: Session, catalog: Catalog, canaries: dict[str, Canary], buckets: Collection[str]) -> Actor:
    """Add the invented users and the canaries. Returns the stranger."""
    sign_up(session, "", NEIGHBOUR)
    for path, canary in canaries.items():
        if path in catalog.relations:
            plant(session, catalog.relations[path], canary)
    plant_objects(session, buckets)
    return sign_up(session, STRANGER, 1)


def _cast(context: ProbeContext, users: list[Actor]) -> list[Actor]:
    actors = [ANON, *users, *forgers(context.session, context.catalog, context.samples)]
    sign_in(context.session, context.catalog, actors)
    return actors


def _probe_tables(context: ProbeContext, actors: list[Actor], paths: Container[str]) -> list[Reach]:
    return [
        reach
        for actor in actors
        for path, sample in context.samples.items()
        if path in paths
        for probe in table_probes(context, actor, path, sample.rows)
        for reach in probe.everything()
    ]


def _probe_indirectly(
    context: ProbeContext,
    seeded: Samples,
    actors: list[Actor],
    probed: ProbeResults,
    copies: Mapping[str, list[Row]] | None = None,
    secrets: Sequence[Row] = (),
    only: Container[str] | None = None,
    earlier: Catalog | None = None,
) -> None:
    """`copies` has the tables to read for others' values, each with any rows that must be among those read.

    The added `secrets` are asked for by name and known by their values, but not watched for writes.
    """
    known, watched = list(seeded.values()), context.samples.values()
    if secrets:
        vault = context.samples[SECRETS]
        known.append(Sample(vault.table, [value_alone(row) for row in secrets], complete=True))
        context = replace(
            context, samples={**context.samples, SECRETS: replace(vault, rows=list(secrets)).plus(vault.rows)}
        )
    markers = partial(RowMarkers, known, context.catalog)
    gone = {path: sample for path, sample in seeded.items() if path not in context.samples}
    indirect = IndirectAccess(context, markers, watched, probed, earlier=earlier, former_tables=gone)
    indirect.follow(actors, [context.catalog.relations[path] for path in copies or {}], only)
    for path, rows in (copies or {}).items():
        indirect.read_rows(actors, context.catalog.relations[path], rows)


def _retry_with_defaults(context: ProbeContext, reach: Reach, inserted_before: frozenset[Row]) -> Reach:
    """A policy may now want new rows to start out as the defaults have them: pending, say, and not shipped."""
    sample, lost = context.samples[reach.table], reach.refused & inserted_before
    table = sample.table
    if reach.verb != "insert" or not lost or reach.route != table.route or not table.allows(reach.actor.role, "insert"):
        return reach
    ties = {*context.ownership.user_columns(reach.table), *filter(table.is_identifier, table.columns)}
    given = [name for name, column in table.columns.items() if name in ties or column.default is None]
    fresh = [replace(row, values={name: row.values[name] for name in given}) for row in sample.rows if row in lost]
    added = TableProbe(context, reach.actor, table, reach.table, fresh).insert().rows
    regained = {row for row in lost if row in added}
    return replace(reach, rows=reach.rows | regained, refused=reach.refused - regained)


def named_user(user_id: str, samples: Samples) -> Actor:
    user = existing_user("", user_id, samples)
    return replace(
        user, name="a new user" if user_id.startswith(NEW_IDS) else f"the user {user.claims['email'] or user_id}"
    )


def _spread_out(users: list[str]) -> list[str]:
    """Pick users from all over the list, since neighbours in a seed tend to be alike."""
    if len(users) <= _SEEDED_USERS:
        return list(users)
    return [users[turn * (len(users) - 1) // (_SEEDED_USERS - 1)] for turn in range(_SEEDED_USERS)]


def public_buckets(samples: Samples) -> dict[str, bool]:
    """Whether each bucket is public."""
    rows = samples[BUCKETS].rows if BUCKETS in samples else []
    return {str(row.values["id"]): row.values["public"] == "t" for row in rows}
