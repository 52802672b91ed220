"""Whose rows are whose, worked out from the data, since no policy can be trusted to say."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property

from supaevals.database.catalog import OBJECTS, USERS, Relation
from supaevals.database.samples import Row, Samples

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_OWNER = re.compile(r"(auth_?)?(user|owner|author|creator|profile)(_?id)?|created_?by|uid", re.IGNORECASE)
_ACCOUNT = re.compile(r"(auth_?user|user|auth)_?u?id", re.IGNORECASE)
_PARTY = re.compile(r"(\w+_user|actor|sender|recipient|member|assignee)(_id)?|\w+_by", re.IGNORECASE)
_MEMBERSHIP = re.compile(r"member|participant|collaborator|share|permission|access|_users$|_roles$|admins$")
_DECORATION = re.compile(r"""\( SELECT | AS uid|::\w+|[()"]""")


class Ownership:
    def __init__(self, samples: Samples, owner_columns: Mapping[str, str] | None = None) -> None:
        """`owner_columns` gives the owner column of each table for which the caller already knows it."""
        self._declared = owner_columns or {}
        self._samples = samples
        self._tables = {sample.table.oid: sample.table for sample in samples.values()}
        accounts = samples[USERS].rows if USERS in samples else []
        self._emails = {row.values["id"]: row.values["email"] for row in accounts}
        self._concerns: dict[str, set[Row]] = {}
        self._user_columns: dict[str, list[str]] = {}
        self._owning_columns: dict[str, list[str]] = {}

    def __reduce__(self) -> tuple[type["Ownership"], tuple[Samples, Mapping[str, str]]]:
        """Leave the indexes out of a pickle. They are larger than the samples and quick to rebuild."""
        return Ownership, (self._samples, self._declared)

    def user_columns(self, path: str) -> list[str]:
        """The columns that hold a user's id, the owner's first."""
        if path not in self._user_columns:
            table = self._samples[path].table
            names = [name for name in table.columns if self._holds_users(table, name)]
            declared = self._declared.get(path)
            self._user_columns[path] = sorted(names, key=lambda name: (name != declared, not _OWNER.fullmatch(name)))
        return self._user_columns[path]

    def owner_column(self, path: str) -> str | None:
        """The column that names a row's owner, or None if rows only mention users, as `approved_by` does."""
        key = self._samples[path].table.key
        owners = (name for name in self.user_columns(path) if _OWNER.fullmatch(name) or [name] == key)
        return self._declared.get(path) or next(owners, None)

    def owning_columns(self, path: str) -> list[str]:
        """The columns that make a row a user's own, whatever they are called.

        Without an owner column, these are the columns that a policy or a default ties to the caller. Failing that, a
        table's only user column counts, unless its name says that the user just took part.
        """
        if path not in self._owning_columns:
            table, users = self._samples[path].table, self.user_columns(path)
            tied = [name for name in users if _is_tied_to_caller(table, name)]
            only = users if len(users) == 1 and not _PARTY.fullmatch(users[0]) else []
            owner = self.owner_column(path)
            self._owning_columns[path] = [owner] if owner else tied or only
        return self._owning_columns[path]

    def is_membership(self, path: str) -> bool:
        """Whether a row of the table makes its user part of something."""
        table = self._samples[path].table
        users = set(self.user_columns(path))
        pairs = any(key.kind in "pu" and users & set(key.columns) and key.columns[1:] for key in table.constraints)
        return bool(users) and bool(_MEMBERSHIP.search(table.name) or (pairs and "role" in table.columns))

    def in_tenant(self, row: Row) -> bool:
        """Whether the row is a membership, or points at something that has members."""
        return self.is_membership(row.table) or bool(self._links[row] & self._tenants)

    @cached_property
    def users(self) -> list[str]:
        """Everyone whom the data names, starting with those who have rows of the project's own."""
        cells = (row.values[name] for row in self._rows for name in self.user_columns(row.table))
        return list(dict.fromkeys(cell for cell in cells if cell and UUID.fullmatch(cell)))

    def owns(self, user: str, row: Row) -> bool:
        in_folder = row.table == OBJECTS and (row.values["name"] or "").startswith(f"{user}/")
        return in_folder or any(row.values[name] == user for name in self.owning_columns(row.table))

    def concerning(self, user: str | None) -> set[Row]:
        """The rows that name the user, and those tied to these: a team's rows, a shared document, an order's items."""
        if user is None:
            return set()
        if user not in self._concerns:
            self._concerns[user] = self._spread(user)
        return self._concerns[user]

    def is_untraceable(self, row: Row) -> bool:
        """Whether the row may belong to anyone, through a parent that lies outside the sample."""
        table = self._samples[row.table].table
        parents = ((name, self._tables.get(oid)) for name, oid in table.references.items())
        return any(
            parent and not self._samples[parent.path].complete and not self._token(table, name, row) & self._sampled
            for name, parent in parents
            if name not in self.user_columns(row.table)
        )

    def _spread(self, user: str) -> set[Row]:
        names = [name.lower() for name in (user, self._emails.get(user)) if name]
        own = {row for name in names for row, text in self._texts if name in text and self._names(row, name)}
        found = set(own)
        pending = [(token, "") for row in own for token in self._identities[row]]
        # Two notes in one category have nothing to do with each other; two members of one team have.
        pending += [(token, "" if self._joins(row.table) else row.table) for row in own for token in self._links[row]]
        followed: dict[str, set[str]] = defaultdict(set)
        while pending:
            token, except_in = pending.pop()
            # Two passes that leave out different tables have between them seen every holder of the token.
            if except_in in followed[token] or len(followed[token]) == 2:
                continue
            followed[token].add(except_in)
            for row in self._holders[token]:
                if row not in found and (row.table != except_in or token in self._identities[row]):
                    found.add(row)
                    onward = self._identities[row] | (self._links[row] if self._only_links(row) else set())
                    pending += [(token, "") for token in onward]
        return found

    def _names(self, row: Row, name: str) -> bool:
        values = (value.lower() for value in row.values.values() if value)
        return any(value == name or ("@" not in name and name in value) for value in values)

    def _joins(self, path: str) -> bool:
        return self.is_membership(path) or self._samples[path].table.key == self.user_columns(path)[:1]

    def _only_links(self, row: Row) -> bool:
        """Whether the row only joins two things, such as a team and a document."""
        table = self._samples[row.table].table
        joins = len(table.key) != 1 or _MEMBERSHIP.search(table.name) or all(map(table.is_identifier, table.columns))
        return bool(joins) and not self.user_columns(row.table)

    def _holds_users(self, table: Relation, name: str) -> bool:
        column = table.columns[name]
        if table.path == USERS:
            return name == "id"
        if column.base not in ("uuid", "text", "varchar"):
            return False
        if name == self._declared.get(table.path) or "auth.uid()" in (column.default or ""):
            return True
        if parent := self._tables.get(table.references.get(name, 0)):
            return parent is not table and len(parent.key) == 1 and self._key_is_user(parent)
        values = [value for row in self._samples[table.path].rows if (value := row.values[name])]
        if _OWNER.fullmatch(name) or _PARTY.fullmatch(name) or _is_tied_to_caller(table, name):
            return column.base == "uuid" or table.path == OBJECTS or any(map(UUID.fullmatch, values))
        return any(value in self._emails for value in values)

    def _key_is_user(self, table: Relation) -> bool:
        # A table such as `profiles (id, user_id)` has a key of its own.
        has_own_key = any(_ACCOUNT.fullmatch(name) for name in table.columns if name != table.key[0])
        named = table.name in ("users", "profiles") and table.columns[table.key[0]].base == "uuid" and not has_own_key
        parent = self._tables.get(table.references.get(table.key[0], 0))
        return named or (parent.path == USERS if parent else self._holds_users(table, table.key[0]))

    def _token(self, table: Relation, name: str, row: Row) -> set[str]:
        """A token for a key's value that is the same in every table that refers to it."""
        value = row.values[name]
        if value is None or name in self.user_columns(row.table):
            return set()
        if UUID.fullmatch(value):
            return {value}
        parent = self._tables.get(table.references.get(name, 0))
        thing = parent.name if parent else table.name if [name] == table.key else name.removesuffix("_id")
        return {f"{stem(thing)} {value}"}

    def _link_tokens(self, row: Row) -> Iterator[str]:
        table = self._samples[row.table].table
        if row.table == OBJECTS:
            folders = (row.values["name"] or "").split("/")[:-1]
            yield from (folder for folder in folders if UUID.fullmatch(folder) and folder not in self.users)
        elif not table.managed:
            for name in filter(table.is_identifier, table.columns):
                if [name] != table.key:
                    yield from self._token(table, name, row)

    @cached_property
    def _rows(self) -> list[Row]:
        return [row for sample in self._samples.values() for row in sample.rows]

    @cached_property
    def _texts(self) -> list[tuple[Row, str]]:
        """Each row with its values joined in lower case, so that one search rules most rows out."""
        return [(row, "\0".join(filter(None, row.values.values())).lower()) for row in self._rows]

    @cached_property
    def _links(self) -> dict[Row, set[str]]:
        return {row: set(self._link_tokens(row)) for row in self._rows}

    @cached_property
    def _identities(self) -> dict[Row, set[str]]:
        return {
            row: self._token(sample.table, sample.table.key[0], row) if len(sample.table.key) == 1 else set()
            for sample in self._samples.values()
            for row in sample.rows
        }

    @cached_property
    def _sampled(self) -> set[str]:
        return set().union(*self._identities.values())

    @cached_property
    def _tenants(self) -> set[str]:
        memberships = (self._samples[path] for path in self._samples if self.is_membership(path))
        return {token for sample in memberships for row in sample.rows for token in self._links[row]}

    @cached_property
    def _holders(self) -> dict[str, list[Row]]:
        holders = defaultdict(list)
        for row in self._rows:
            for token in self._links[row] | self._identities[row]:
                holders[token].append(row)
        return holders


@cache
def stem(noun: str) -> str:
    """The part that a noun's singular and plural share."""
    return re.sub("(ies|es|s|e|y)$", "", noun)


def _is_tied_to_caller(table: Relation, name: str) -> bool:
    """Whether the column defaults to `auth.uid()`, or a policy compares it with `auth.uid()`."""
    if "auth.uid()" in (table.columns[name].default or ""):
        return True
    # Postgres prints a policy in one form, which may differ only in casts, brackets and a subquery around the call.
    for policy in table.policies:
        if name in policy and "auth.uid()" in policy:
            plain = _DECORATION.sub("", policy)
            if f" {name} = auth.uid " in f"{plain} " or f" auth.uid = {name} " in f"{plain} ":
                return True
    return False
