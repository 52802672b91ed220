"""Writes the condition that a row is the caller's: by a column, through a parent row, or as a member."""

import hashlib
import re
from dataclasses import dataclass, field

from supaevals.audit.fixes.baseline import Baseline
from supaevals.audit.fixes.fix import dollar_quoted, short_enough
from supaevals.database.catalog import USERS, Relation
from supaevals.database.session import identifier

CALLER = "(select auth.uid())"
_HELPERS = "policy_helpers"
_MAX_DEPTH = 3
_ACCOUNT = re.compile(r"(auth_?)?(user_?)?id|auth_uid", re.IGNORECASE)
_ACTED = re.compile(r"_by(_\w+)?$")


def either(terms: list[str]) -> str:
    return " or ".join(dict.fromkeys(terms)) or "false"


@dataclass
class Owners:
    """Use one for each fix, since it collects the helper functions that its conditions call."""

    baseline: Baseline
    statements: list[str] = field(default_factory=list)

    def columns(self, table: Relation, verb: str) -> list[str]:
        """The columns whose user may do this. A recipient may read a row, and only its sender may add it."""
        baseline = self.baseline
        users = [name for name in baseline.context.ownership.user_columns(table.path) if self._is_account(table, name)]
        owners = [name for name in baseline.privacy.owner_columns(table.path) if name in users]
        parties = [name for name in users if name not in owners and not _ACTED.search(name)]
        if verb == "select" or not owners:
            return [*owners, *parties][: 1 if verb == "insert" else None]
        return owners[:1] if verb == "insert" else owners

    def terms(self, table: Relation, verb: str) -> list[str]:
        """The ways in which a row can be the caller's. There are none if nothing ties its rows to accounts."""
        named = [self.is_caller(table, name) for name in self.columns(table, verb)]
        parents = self._parents(table)
        shared = [name for name, parent in parents.items() if self._memberships(parent)]
        through = {name: self._in(name, parent, 1) for name, parent in parents.items()}
        if not named:
            inherited = list(through.values()) + (self._as_member(table) if verb == "select" else [])
            return [f"({' and '.join(through.values())})"] if verb == "insert" and len(through) > 1 else inherited
        if verb == "insert":
            tenants = [self._or_null(table, name, through[name]) for name in shared]
            return [f"({' and '.join([*named, *tenants])})"] if tenants else named
        if verb == "select":
            return [*named, *through.values(), *self._as_member(table)]
        return [*named, *(through[name] for name in shared)]

    def is_caller(self, table: Relation, name: str) -> str:
        column = table.columns[name]
        parent = self._table(table.references.get(name))
        if parent and (account := self._account_column(parent)):
            return f"{column.sql} in (select {self._keys(parent, [f'{identifier(account)} = {CALLER}'])})"
        return f"{column.sql} = {CALLER}{'' if column.base == 'uuid' else '::text'}"

    def helper(self, name: str, parameters: str, returns: str, query: str, *, definer: bool) -> str:
        """Define a function for a policy to call, which avoids recursion between policies, and return its name."""
        path = identifier(_HELPERS, short_enough(name))
        rights = "security definer set search_path = ''" if definer else "set search_path = public, extensions"
        self.statements += [
            f"create schema if not exists {_HELPERS};",
            f"create or replace function {path}({parameters}) returns {returns}\n"
            f"language sql stable {rights} as {dollar_quoted(f'  {query}')};",
            f"grant execute on function {path}({parameters}) to anon, authenticated;",
        ]
        return path

    def for_staff(self, term: str) -> str:
        """A condition that queries a table moves into a function, since policies may not lead back to themselves."""
        if not re.search(r"\sFROM ", term):
            return term
        name = f"is_staff_{hashlib.sha256(term.encode()).hexdigest()[:6]}"
        return self.helper(name, "", "boolean", f"select {term}", definer=True) + "()"

    def _is_account(self, table: Relation, name: str) -> bool:
        """An app that keeps its own passwords has a user_id too, but no caller ever has that id."""
        parent = self._table(table.references.get(name))
        uses_auth = self.baseline.has_accounts
        if parent and parent.path != USERS and parent is not table:
            return bool(self._account_column(parent)) or self._is_account(parent, parent.key[0])
        has_passwords = any("password" in each for each in table.columns) and [name] == table.key
        return bool(parent) or "auth.uid()" in (table.columns[name].default or "") or (uses_auth and not has_passwords)

    def _account_column(self, profiles: Relation) -> str | None:
        """The column with the account's id, in a table of profiles that has a key of its own."""
        if profiles.managed or len(profiles.key) != 1 or profiles.key[0] in profiles.references:
            return None
        users = self.baseline.context.ownership.user_columns(profiles.path)
        return next((name for name in users if [name] != profiles.key and _ACCOUNT.fullmatch(name)), None)

    def _table(self, oid: int | None) -> Relation | None:
        return next((each for each in self.baseline.catalog.tables if each.oid == oid), None)

    def _parents(self, table: Relation, depth: int = 1) -> dict[str, Relation]:
        """The first parent that belongs to someone, and each parent that has members."""
        privacy = self.baseline.privacy
        found = {
            name: parent
            for name, parent in (privacy.parents(table) if depth <= _MAX_DEPTH else {}).items()
            if len(parent.key) == 1 and not parent.managed and privacy.belongs_to_someone(parent.path)
            if self.columns(parent, "update") or self._memberships(parent) or self._parents(parent, depth + 1)
        }
        required = {name: parent for name, parent in found.items() if table.columns[name].required}
        return dict(list((required or found).items())[:1]) | {n: p for n, p in found.items() if self._memberships(p)}

    def _memberships(self, tenant: Relation) -> list[tuple[Relation, str]]:
        ownership = self.baseline.context.ownership
        return [
            (table, name)
            for table in self.baseline.catalog.tables
            if not table.managed and ownership.is_membership(table.path) and self.columns(table, "insert")
            for name, parent in self.baseline.privacy.parents(table).items()
            if parent.oid == tenant.oid and len(tenant.key) == 1
        ]

    def _as_member(self, table: Relation) -> list[str]:
        return [self._in(table.key[0], table, 1)] if self._memberships(table) else []

    def _in(self, column: str, parent: Relation, depth: int) -> str:
        terms = [self.is_caller(parent, name) for name in self.columns(parent, "update")]
        terms += [
            f"{identifier(parent.key[0])} in (select {identifier(link)} from {members.sql}"
            f" where {self.is_caller(members, self.columns(members, 'insert')[0])})"
            for members, link in self._memberships(parent)
        ]
        for name, above in self._parents(parent, depth + 1).items():
            if not self.columns(parent, "update") or self._memberships(above):
                terms.append(self._in(name, above, depth + 1))
        return f"{identifier(column)} in (select {self._keys(parent, terms)})"

    def _keys(self, table: Relation, terms: list[str]) -> str:
        key = table.columns[table.key[0]]
        query = f"select {key.sql} from {table.sql} where {either(terms)}"
        return self.helper(f"my_{_label(table)}", "", f"setof {key.type}", query, definer=True) + "()"

    def _or_null(self, table: Relation, name: str, term: str) -> str:
        return term if table.columns[name].required else f"({identifier(name)} is null or {term})"


def _label(table: Relation) -> str:
    return table.path.removeprefix("public.")
