"""Collects each case in which an actor reached other people's rows, and decides which cases are holes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from supaevals.audit.detectors.judgement import HOLE, MEANT, Judgement
from supaevals.audit.intent import Intent
from supaevals.audit.privacy import Privacy
from supaevals.database.actors import NEW_IDS, STRANGER
from supaevals.database.catalog import BUCKETS, OBJECTS, Catalog, Relation
from supaevals.database.guardrails.survey import Survey
from supaevals.database.probes.reach import ProbeContext, Reach
from supaevals.database.samples import Row
from supaevals.database.session import Actor

ANYONE, SIGNED_IN, FORGER, USER = AUDIENCES = ("anyone", "signed in", "forger", "user")


def audience(actor: Actor) -> str:
    if actor.user_id is None:
        return ANYONE
    return SIGNED_IN if actor.name == STRANGER else FORGER if actor.name.startswith(STRANGER) else USER


def path_of(route: str) -> str:
    return route.removeprefix("the ").removeprefix("materialized ").partition(" ")[2]


def object_of(route: str, row: Row) -> str:
    """Return the name under which a row is reported. A stored file is reported under its bucket."""
    return f"buckets.{row.values['bucket_id']}" if path_of(route) == OBJECTS else path_of(route)


def is_served(relation: Relation, catalog: Catalog) -> bool:
    return relation.schema in catalog.api_schemas or relation.path in (OBJECTS, BUCKETS)


@dataclass(eq=False)
class ForeignAccess:
    actor: Actor
    verb: str
    route: str
    object: str
    table: str
    statement: str
    """The statement is empty if the route is the table itself or one of its partitions."""
    rows: set[Row] = field(default_factory=set)
    columns: set[str] = field(default_factory=set)

    @property
    def audience(self) -> str:
        return audience(self.actor)

    @property
    def row(self) -> Row:
        return min(self.rows, key=lambda row: row.place)

    def relation_in(self, catalog: Catalog) -> Relation | None:
        """The table or partition that the actor used, or None if the route is a view or a function."""
        return None if self.statement else catalog.relations[path_of(self.route)]


class AccessClassifier:
    def __init__(self, context: ProbeContext, survey: Survey, privacy: Privacy, intent: Intent) -> None:
        self._context = context
        self._survey = survey
        self._privacy = privacy
        self._intent = intent

    @cached_property
    def all(self) -> list[ForeignAccess]:
        """Every access to other people's rows. For forgers and users, only access beyond a new account's counts."""
        found: dict[tuple[object, ...], ForeignAccess] = {}
        for reach in sorted(self._reaches, key=lambda reach: AUDIENCES.index(audience(reach.actor))):
            for row in self._foreign(reach):
                name = object_of(reach.route, row)
                blank = ForeignAccess(reach.actor, reach.verb, reach.route, name, reach.table, reach.statement)
                access = found.setdefault((reach.actor, reach.verb, name, reach.table), blank)
                access.rows.add(row)
                access.columns |= reach.columns
        return list(found.values())

    def classify(self, judge: Callable[[ForeignAccess], Judgement]) -> dict[ForeignAccess, Judgement]:
        """Judge each access that the intent file does not declare."""
        undeclared = (
            each for each in self.all if not self._is_declared(each) and not self._repeats_direct_access(each)
        )
        judged = {access: judge(access) for access in undeclared}
        actors: dict[str, set[Actor]] = defaultdict(set)
        for access in (access for access, judgement in judged.items() if judgement == HOLE):
            actors[access.object].add(access.actor)
        for access, judgement in judged.items():
            is_common = judgement == HOLE and self._is_common(access.actor, actors[access.object])
            if access.audience == USER and not is_common:
                judged[access] = MEANT
        return judged

    def _repeats_direct_access(self, access: ForeignAccess) -> bool:
        """Whether a view or a function with its caller's rights only writes what the caller can write anyway."""
        direct = (each for each in self._direct[access.actor, access.table] if each.verb == access.verb)
        is_write = bool(access.statement) and access.verb != "select"
        return is_write and not self._is_definer(access.object) and any(each.rows for each in direct)

    def _is_definer(self, path: str) -> bool:
        catalog = self._context.catalog
        view = catalog.relations.get(path)
        return not view.invoker if view else any(each.definer for each in catalog.routines if each.path == path)

    def _is_common(self, user: Actor, actors: set[Actor]) -> bool:
        """Whether most ordinary users share this access. If few do, they probably have a role that we missed."""
        ordinary = {each for each in self._survey.users if not self._privacy.is_staff(each)}
        invented = {each for each in ordinary if str(each.user_id).startswith(NEW_IDS)}
        real = ordinary - invented
        if user in invented:
            return invented <= actors and (len(invented) > 1 or not real)
        return user in real and 2 * len(real & actors) >= len(real)

    def is_for_accounts_only(self, access: ForeignAccess) -> bool:
        return self._is_declared(access) and not self._is_declared(access, guest=True)

    @cached_property
    def _reaches(self) -> list[Reach]:
        return list(self._by_any_route())

    def _by_any_route(self) -> Iterator[Reach]:
        catalog = self._context.catalog
        for reach in self._survey.probed.reaches:
            lists_buckets = reach.table == BUCKETS and reach.verb == "select"
            if reach.statement or (is_served(catalog.relations[path_of(reach.route)], catalog) and not lists_buckets):
                yield reach
        for sighting in self._survey.probed.sightings:
            actor = sighting.actor
            if not any(self._may_read(actor, row, column) for row, column in sighting.cells):
                row, column = min(
                    sighting.cells, key=lambda cell: (not self._is_private(*cell), cell[0].table, cell[1])
                )
                seen = Reach(actor, "select", row.table, sighting.route, frozenset([row]), columns=frozenset([column]))
                yield replace(seen, statement=sighting.statement)

    def _foreign(self, reach: Reach) -> set[Row]:
        rows = set(reach.rows - self._context.ownership.concerning(reach.actor.user_id))
        if audience(reach.actor) in (ANYONE, SIGNED_IN) or not rows:
            return rows
        open_to_all = self._open_to_strangers[reach.verb, reach.route]
        # Such access is tried on only a few rows per actor.
        if open_to_all and (reach.verb != "select" or reach.statement):
            return set()
        return {row for row in rows - open_to_all if not self._context.ownership.is_untraceable(row)}

    def _may_read(self, actor: Actor, row: Row, column: str) -> bool:
        is_public = row.table == OBJECTS and self._survey.buckets.get(str(row.values["bucket_id"]))
        return bool(
            is_public
            or row in self._context.ownership.concerning(actor.user_id)
            or any(row in each.rows and column in each.columns for each in self._direct[actor, row.table])
            or self._intent.allows("select", row.table, column, signed_in=bool(actor.user_id))
        )

    def _is_private(self, row: Row, column: str) -> bool:
        return self._privacy.is_private(row.table, [column])

    def _is_declared(self, access: ForeignAccess, *, guest: bool = False) -> bool:
        def allowed(column: str | None = None) -> bool:
            signed_in = bool(access.actor.user_id)
            return self._intent.allows(access.verb, access.object, column, signed_in=signed_in, guest=guest)

        table = self._context.samples[access.table].table
        data_columns = [column for column in access.columns if not table.is_identifier(column)]
        return (
            allowed() or bool(data_columns and all(map(allowed, data_columns))) or self._intent.accepts(access.object)
        )

    @cached_property
    def _direct(self) -> dict[tuple[Actor, str], list[Reach]]:
        found, catalog = defaultdict(list), self._context.catalog
        for reach in self._survey.probed.reaches:
            if not reach.statement and is_served(catalog.relations[path_of(reach.route)], catalog):
                found[reach.actor, reach.table].append(reach)
        return found

    @cached_property
    def _open_to_strangers(self) -> dict[tuple[str, str], set[Row]]:
        rows: dict[tuple[str, str], set[Row]] = defaultdict(set)
        for reach in self._reaches:
            if audience(reach.actor) in (ANYONE, SIGNED_IN):
                rows[reach.verb, reach.route] |= reach.rows
        return rows
