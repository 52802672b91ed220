"""Traces the code that runs when a relation is used, and finds the effects that a rollback does not undo.

Names are followed through source text without regard to schema, so a doubtful case counts as irreversible.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from supaevals.database.catalog import Relation
from supaevals.database.session import Session

_COMMANDS = {"select": "r", "insert": "a", "update": "w", "delete": "d"}
_IRREVERSIBLE = re.compile(
    r"http(_\w+)?|dblink\w*|setval|lo_export|pg_(terminate|cancel)_backend|pg_reload_conf|pg_stat_\w*reset\w*"
    r"|pg_(try_)?advisory_lock\w*|pg_logical_\w+|pg_\w*replication_\w+|pg_file_\w+|pg_background_\w+"
)
_CONTAINED_LANGUAGES = ("sql", "plpgsql", "internal")
_CONTAINED_EXTENSIONS = re.compile(
    r"pgcrypto|uuid-ossp|vector|pg_trgm|citext|hstore|ltree|unaccent|postgis\w*|btree_gi(n|st)|moddatetime|cube|isn"
    r"|pg_jsonschema|fuzzystrmatch|intarray|earthdistance|supabase_vault|pgsodium|tablefunc|pg_graphql|pg_hashids"
)
_WRITES = frozenset({"insert", "update", "delete", "merge", "truncate"})


@dataclass(frozen=True)
class Policy:
    name: str
    command: str
    permissive: bool
    roles: list[str]
    using: str | None
    check: str | None

    def condition(self, verb: str) -> str:
        return (self.check if verb == "insert" else None) or self.using or "false"


@dataclass(frozen=True)
class _Function:
    name: str
    language: str
    source: str
    extension: str | None

    @property
    def is_opaque(self) -> bool:
        return self.language not in _CONTAINED_LANGUAGES and not _CONTAINED_EXTENSIONS.fullmatch(self.extension or "")


@dataclass(frozen=True)
class _RelationFacts:
    oid: int
    name: str
    foreign: bool
    row_security: bool
    view: str
    on_write: str
    on_quiet_write: str
    parts: list[int]
    cascades: list[int]
    policies: list[Policy]

    @property
    def on_read(self) -> str:
        return " ".join([self.view, *(f"{policy.using} {policy.check}" for policy in self.policies)])


class SideEffects:
    def __init__(self, session: Session) -> None:
        found = session.json(files(__package__).joinpath("side_effects.sql").read_text(encoding="utf-8"))
        self._functions = [_Function(**function) for function in found["functions"]]
        self._relations = {
            each["oid"]: _RelationFacts(**each | {"policies": [Policy(**policy) for policy in each["policies"]]})
            for each in found["relations"]
        }
        self.irreversible_calls: dict[str, str] = {}
        """Maps a function's lower-case name to the irreversible call that the function can lead to."""
        self.irreversible_reads: dict[int, str] = {}
        self.irreversible_writes: dict[int, str] = {}
        """Both map a relation's oid to the irreversible call that reading or writing the relation can lead to."""
        while self._propagate():
            pass

    def row_security(self, relation: Relation) -> bool:
        return self._relations[relation.oid].row_security

    def policies(self, relation: Relation, verb: str, role: str) -> list[Policy]:
        own = self._relations[relation.oid].policies
        return [policy for policy in own if policy.command in ("*", _COMMANDS[verb]) and role in policy.roles]

    def is_safe_without_triggers(self, oid: int) -> bool:
        """Whether a write to the relation leads to nothing irreversible while ordinary triggers are off."""
        relation = self._relations[oid]
        others = {
            name: cause
            for name, cause in self._by_name(self.irreversible_writes).items()
            if name != relation.name.lower()
        }
        is_safe = not relation.foreign and not self._cause(relation.on_quiet_write, others)
        return is_safe and all(map(self.is_safe_without_triggers, relation.parts))

    def names_that_use(self, *names: str) -> set[str]:
        """Return `names`, plus every function and view that mentions any of them, directly or indirectly."""
        found = {name.lower() for name in names}
        texts = [(each.name, each.source) for each in self._functions]
        texts += [(each.name, each.view) for each in self._relations.values() if each.view]
        while more := {name.lower() for name, text in texts if words(text) & found} - found:
            found |= more
        return found

    def writers(self) -> set[str]:
        """Return the names of the functions that may write, directly or indirectly."""
        return self.names_that_use(*_WRITES, "execute", *self.irreversible_calls)

    def _propagate(self) -> bool:
        """Propagate irreversible effects by one step, and return whether any new effect was found."""
        known = len(self.irreversible_calls) + len(self.irreversible_reads) + len(self.irreversible_writes)
        reads, writes = self._by_name(self.irreversible_reads), self._by_name(self.irreversible_writes)
        for function in self._functions:
            direct_cause = function.name if function.is_opaque else None
            if cause := direct_cause or self._cause(
                function.source, reads | (writes if _writes(function.source) else {})
            ):
                self.irreversible_calls.setdefault(function.name.lower(), cause)
        for relation in self._relations.values():
            parts = (self.irreversible_reads.get(oid) for oid in relation.parts)
            direct_cause = f"the foreign table {relation.name}" if relation.foreign else next(filter(None, parts), None)
            if cause := direct_cause or self._cause(relation.on_read, reads):
                self.irreversible_reads.setdefault(relation.oid, cause)
            onward = (self.irreversible_writes.get(oid) for oid in (*relation.parts, *relation.cascades))
            cause = cause or next(filter(None, onward), None)
            if cause := cause or self._cause(f"{relation.view} {relation.on_write}", writes):
                self.irreversible_writes.setdefault(relation.oid, cause)
        return known < len(self.irreversible_calls) + len(self.irreversible_reads) + len(self.irreversible_writes)

    def _by_name(self, causes: dict[int, str]) -> dict[str, str]:
        return {self._relations[oid].name.lower(): cause for oid, cause in causes.items()}

    def _cause(self, text: str, relations: dict[str, str]) -> str | None:
        for name in _calls(text):
            if cause := name if _IRREVERSIBLE.fullmatch(name) else self.irreversible_calls.get(name):
                return cause
        return next((relations[name] for name in sorted(words(text) & relations.keys())), None)


@cache
def words(text: str) -> frozenset[str]:
    """Return the text's words in lower case. A quoted name is included both whole and in parts."""
    return frozenset(re.findall(r"[\w$]+", text.lower()) + re.findall(r'"([^"]+)"', text.lower()))


@cache
def _calls(text: str) -> list[str]:
    return sorted({quoted or bare for quoted, bare in re.findall(r'(?:"([^"]+)"|([\w$]+))\s*\(', text.lower())})


def _writes(source: str) -> bool:
    return bool(words(source) & _WRITES)
