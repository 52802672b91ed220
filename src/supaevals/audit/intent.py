"""Reads the intent file, `supabase/audit.yaml`, which says what is open on purpose and what is not."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import ClassVar

from supaevals.audit.severity import Who
from supaevals.catalog.files import Form, OneOrMany, line_with, read_yaml
from supaevals.core.errors import InputError, unknown
from supaevals.database.guardrails.names import Names

DEFAULT_PATH = Path("supabase/audit.yaml")
FUNCTIONS = "functions"
"""An Edge Function is named `functions.SLUG`."""

WIDEST_FIRST: tuple[Who, ...] = ("anyone", "guest", "signed-in", "user", "owner")
"""Each kind of caller also has the rights of the kinds before it."""
KEYS: dict[Who, str] = {
    "anyone": "anyone",
    "guest": "guests",
    "signed-in": "signedIn",
    "user": "someUsers",
    "former-member": "someUsers",
    "owner": "ownRow",
}


class Grants(Form):
    """Each names tables, views, functions, `buckets.NAME` or `functions.SLUG`, or a table's column."""

    synonyms: ClassVar = {"select": "read"}

    read: OneOrMany[str] = []
    insert: OneOrMany[str] = []
    update: OneOrMany[str] = []
    delete: OneOrMany[str] = []
    call: OneOrMany[str] = []


class Callers(Form):
    synonyms: ClassVar = {"anon": "anyone", "authenticated": "signedIn"}

    anyone: Grants = Grants()
    guests: Grants = Grants()
    signed_in: Grants = Grants()
    some_users: Grants = Grants()
    """What users with a role or a membership may do to other people's rows."""
    own_row: Grants = Grants()
    """The columns that users may set in their own rows."""

    @property
    def ranked(self) -> list[Grants]:
        return [self.anyone, self.guests, self.signed_in, self.some_users, self.own_row]

    def entries(self) -> Iterator[tuple[int, str, str]]:
        return ((rank, verb, name) for rank, each in enumerate(self.ranked) for verb, names in each for name in names)


class Declared(Callers):
    not_meant: Callers = Callers()
    """Each of these openings is a finding for as long as it is there."""
    anonymous_sign_ins: bool = False
    accept: OneOrMany[str] = []
    """The audit reports no finding on these objects."""
    schemas: OneOrMany[str] = []
    """The schemas that the Data API serves besides `public`."""
    only_schemas: OneOrMany[str] | None = None
    """All the schemas that the Data API serves, for a project that has taken `public` out."""


class Intent:
    def __init__(self, path: Path | None = None, default: Path = DEFAULT_PATH) -> None:
        self.path = path or default
        """The file that holds the answers, or will."""
        self._declared = declared = read_yaml(self.path, Declared) if path or default.is_file() else Declared()
        self.schemas, self.only_schemas = declared.schemas, declared.only_schemas
        self.has_guests = declared.anonymous_sign_ins or declared.guests != Grants()
        self.checks_names = True
        """False if a part of the project did not load, so that a name may be right and still match nothing."""
        self._accepted = Names(declared.accept)
        ranks, verbs = range(len(WIDEST_FIRST)), Grants.model_fields
        self._meant = {(rank, verb): _names(declared.ranked[: rank + 1], verb) for rank in ranks for verb in verbs}
        refused = declared.not_meant.ranked
        self._not_meant = {(rank, verb): _names(refused[rank:], verb) for rank in ranks for verb in verbs}
        for _, verb, name in sorted({*declared.entries()} & {*declared.not_meant.entries()}):
            raise InputError(f"{self.path}:{line_with(self.path, name)}: {verb}: {name} is both meant and not meant")

    def allows(self, verb: str, name: str, column: str | None = None, *, signed_in: bool, guest: bool = False) -> bool:
        return self.means("guest" if guest else "signed-in" if signed_in else "anyone", verb, name, column)

    def means(self, who: Who, verb: str, name: str, column: str | None = None) -> bool:
        return self._meant[rank_of(who), key_of(verb)].cover(name, column)

    def refuses(self, who: Who, verb: str, name: str, columns: Iterable[str] = ()) -> bool:
        """Whether the file says that this opening is not meant, for the object or for any of these columns."""
        return any(self._not_meant[rank_of(who), key_of(verb)].cover(name, column) for column in (None, *columns))

    def accepts(self, name: str) -> bool:
        return self._accepted.cover(name)

    def check(self, columns: Mapping[str, Iterable[str]]) -> None:
        """Raises InputError for an entry that names none of these objects.

        What is not meant may well have been dropped since, and Edge Functions are not known to a database.
        """
        for entry in (*(name for _, _, name in self._declared.entries()), *self._declared.accept):
            names = Names([entry])
            is_known = any(names.cover(name, column) for name in columns for column in (None, *columns[name]))
            if self.checks_names and not is_known and not entry.lower().startswith(f"{FUNCTIONS}."):
                known = (name.removeprefix("public.") for name in columns)
                raise InputError(f"{self.path}:{line_with(self.path, entry)}: {unknown('object', entry, known)}")

    def check_schemas(self, existing: Iterable[str]) -> None:
        """Raises InputError for a mistyped name in `onlySchemas`, which would leave nothing to audit."""
        known = {*existing, "graphql_public"}
        for name in sorted(set(self.only_schemas or ()) - known) if self.checks_names else ():
            raise InputError(f"{self.path}:{line_with(self.path, name)}: {unknown('schema', name, known)}")


def rank_of(who: Who) -> int:
    return WIDEST_FIRST.index("user" if who == "former-member" else who)


def key_of(verb: str) -> str:
    return verb.replace("select", "read")


def _names(grants: Iterable[Grants], verb: str) -> Names:
    keys = ("read", "call") if verb == "call" else (verb,)
    return Names(name for each in grants for key in keys for name in getattr(each, key))
