"""What a database holds, and what its grants leave worth trying."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from supaevals.database.session import Session, identifier, sql_file

USERS = "auth.users"
OBJECTS = "storage.objects"
BUCKETS = "storage.buckets"
SECRETS = "vault.secrets"


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    base: str
    """The type's bare name, or that of a domain's base type."""
    category: str
    """The type's pg_type.typcategory."""
    labels: list[str]
    parts: tuple["Parameter", ...] = field(default=(), kw_only=True)
    """An array's element, a range's bound, a multirange's range, or the fields of a composite."""
    checks: tuple[str, ...] = field(default=(), kw_only=True)
    """The check constraints of a domain."""


@dataclass(frozen=True)
class Column(Parameter):
    number: int
    required: bool
    generated: bool
    identity: bool
    default: str | None
    rights: list[str]

    @property
    def sql(self) -> str:
        return identifier(self.name)

    @property
    def fills_itself(self) -> bool:
        return self.identity or self.default is not None


@dataclass(frozen=True)
class Constraint:
    kind: str
    target: int
    columns: list[str]
    definition: str
    cascades: bool
    """Whether this is a foreign key through which a write to the target also writes to this table."""


@dataclass(frozen=True)
class Relation:
    oid: int
    schema: str
    name: str
    kind: str
    managed: bool
    root: int | None
    """For a partition, the oid of the table at the top."""
    invoker: bool
    definition: str
    writable: bool
    amends_updates: bool
    """Whether a trigger runs before each row's update."""
    rights: list[str]
    """What the grants and policies leave worth trying, such as `anon select`."""
    whole_readers: list[str]
    columns: dict[str, Column]
    constraints: list[Constraint]
    policies: list[str]
    row_security: bool
    triggers: list[str]
    """The definitions of the relation's triggers and rules."""
    heirs: list[int]
    """The oids of the relation's partitions and inheriting tables."""
    rest: str
    """A digest of whatever else bears on access, so that equal relations behave alike."""

    @cached_property
    def path(self) -> str:
        return f"{self.schema}.{self.name}"

    @cached_property
    def sql(self) -> str:
        return identifier(self.schema, self.name)

    @property
    def is_table(self) -> bool:
        return self.kind in "rp" and self.root is None

    @property
    def route(self) -> str:
        kind = "partition" if self.root else {"v": "view", "m": "materialized view"}.get(self.kind, "table")
        return f"the {kind} {self.path}"

    @cached_property
    def key(self) -> list[str]:
        return next((constraint.columns for constraint in self.constraints if constraint.kind == "p"), [])

    @cached_property
    def references(self) -> dict[str, int]:
        """Maps each column of a foreign key to the oid of the table that it references."""
        return {name: key.target for key in self.constraints if key.kind == "f" for name in key.columns}

    @cached_property
    def policy_columns(self) -> set[str]:
        """The columns whose names appear in a policy."""
        policies = " ".join(self.policies)
        mentioned = set(re.findall(r"\w+", policies))
        return {name for name in self.columns if name in mentioned or (not name.isidentifier() and name in policies)}

    def constrained(self, kinds: str) -> set[str]:
        return {name for constraint in self.constraints if constraint.kind in kinds for name in constraint.columns}

    def is_identifier(self, column: str) -> bool:
        return column in self.key or column in self.references or _is_named_like_an_id(column)

    def allows(self, role: str, verb: str) -> bool:
        return f"{role} {verb}" in self.rights

    def granted(self, role: str, verb: str) -> list[Column]:
        granted = (column for column in self.columns.values() if f"{role} {verb}" in column.rights)
        return [column for column in granted if verb == "select" or not column.generated]


@dataclass(frozen=True)
class Routine:
    schema: str
    name: str
    definer: bool
    volatile: bool
    source: str
    optional: int
    """How many of the last parameters have defaults."""
    variadic: bool
    callers: list[str]
    parameters: list[Parameter]
    defaults: str
    is_sql: bool
    """Whether `source` is SQL or PL/pgSQL, and so names what the routine uses."""
    rest: str
    """A digest of whatever else bears on the routine's behaviour."""

    @property
    def path(self) -> str:
        return f"{self.schema}.{self.name}"

    @property
    def route(self) -> str:
        return f"the function {self.path}"


@dataclass(frozen=True)
class Catalog:
    relations: dict[str, Relation]
    routines: list[Routine]
    api_schemas: frozenset[str]
    environment: str
    """A digest of the roles, settings, operators and types that any relation or routine may depend on."""

    @cached_property
    def tables(self) -> list[Relation]:
        return [relation for relation in self.relations.values() if relation.is_table]

    @cached_property
    def served_partitions(self) -> dict[int, list[Relation]]:
        """The partitions that the Data API serves, by the oid of their table."""
        found: dict[int, list[Relation]] = {}
        for relation in self.relations.values():
            if relation.root and relation.schema in self.api_schemas:
                found.setdefault(relation.root, []).append(relation)
        return found

    def source_with_helpers(self, routine: Routine) -> str:
        """The routine's source, followed by that of each routine that it calls directly or through others."""
        return self.with_helpers(routine.source, routine.name)

    def with_helpers(self, text: str, own_name: str = "") -> str:
        """The text, followed by the source of each routine that it calls directly or through others."""
        sources, seen = [text], {own_name.lower()}
        for source in sources:  # The list grows as helpers are found.
            called = set(re.findall(r'(\w+)"?\s*\(', source.lower())) - seen
            seen |= called
            sources += [each.source for each in self.routines if each.name.lower() in called]
        return ";\n".join(sources)

    @cached_property
    def definitions(self) -> list[str]:
        """The text of every policy, view and function."""
        texts = [text for relation in self.relations.values() for text in (relation.definition, *relation.policies)]
        return [text for text in (*texts, *(routine.source for routine in self.routines)) if text]


@cache
def _is_named_like_an_id(column: str) -> bool:
    return bool(re.search(r"(^id|_id|Id|_by|^owner)$", column))


def quoted_strings(definition: str) -> list[str]:
    return [text.replace("''", "'") for text in re.findall(r"'((?:[^']|'')*)'", definition)]


def read_catalog(session: Session, api_schemas: Iterable[str] = ()) -> Catalog:
    """`api_schemas` are the schemas that the Data API serves besides `public` and those in `pgrst.db_schemas`."""
    found = session.json(sql_file("catalog.sql"))
    for relation in found["relations"]:
        relation["columns"] = {column["name"]: Column(**column) for column in relation["columns"]}
        relation["constraints"] = [Constraint(**constraint) for constraint in relation["constraints"]]
    for routine in found["routines"]:
        routine["parameters"] = [_parameter(name, oid, found["types"]) for name, oid in routine["parameters"]]
    relations = (Relation(**relation) for relation in found["relations"])
    return Catalog(
        {relation.path: relation for relation in relations},
        [Routine(**routine) for routine in found["routines"]],
        frozenset({"public", "graphql_public", *found["api_schemas"], *api_schemas}),
        found["environment"],
    )


def catalog_version(session: Session) -> object:
    """A value that stays the same only while `read_catalog` would give the same."""
    return session.json(sql_file("catalog_version.sql"))


def _parameter(name: str, oid: str, types: dict[str, Any]) -> Parameter:
    found = types[oid]
    if found["domain_of"]:
        base = _parameter(name, found["domain_of"], types)
        return replace(base, type=found["type"], checks=(*base.checks, *found["checks"]))
    parts = tuple(_parameter(part_name or name, part, types) for part_name, part in found["parts"])
    return Parameter(name, found["type"], found["base"], found["category"], found["labels"], parts=parts)
