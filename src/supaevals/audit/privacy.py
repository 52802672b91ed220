"""Guesses whose rows are whose and what is in them, for objects that the intent file does not mention."""

import json
import re
from collections.abc import Iterable
from functools import cached_property

from supaevals.audit.detectors import vocabulary
from supaevals.audit.detectors.vocabulary import BUSINESSES, PEOPLE, PRIVATE_THINGS, PROFILES, SHOWN_THINGS, head
from supaevals.audit.severity import Data, data_in
from supaevals.audit.side_effects import SideEffects, words
from supaevals.database.actors import NEW_IDS
from supaevals.database.catalog import SECRETS, USERS, Column, Relation
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.probes.tables import TableProbe
from supaevals.database.session import Actor

STAFF = re.compile(r"admin|staff|moderator|support|super|manager|employee|editor|dispatcher", re.IGNORECASE)
ROLE_NAME = re.compile(r"role|type|kind|level|plan|tier")
_STAMP = re.compile(r"\w+_by(_user)?(_id)?|(author|creator|editor|uploader|admin)(_id)?")
_LETS_IN = vocabulary.nouns("invites invitations verification otp reset recovery access")
_ASKS_FOR_EMAIL = re.compile(r" ~[~*]* '[^']*[%+*]@")
_EMAIL_OR_PHONE = re.compile(r"[\w.+-]+@(?!probe\.invalid)[\w-]+\.[\w.]+|\+\d[\d -]{8,16}")


class Privacy:
    def __init__(self, context: ProbeContext, effects: SideEffects, stranger: Actor) -> None:
        self._context = context
        self._effects = effects
        self._stranger = stranger
        self._tables = {sample.table.oid: sample.table for sample in context.samples.values()}

    def belongs_to_someone(self, path: str) -> bool:
        return path in self._owned

    def owner_columns(self, path: str) -> list[str]:
        """The columns that make a row someone's. One that only records which of the staff wrote the row does not."""
        return [name for name in self._context.ownership.owning_columns(path) if (path, name) not in self._stamps]

    def owner_column(self, path: str) -> str | None:
        return next(iter(self.owner_columns(path)), None) if path in self._context.samples else None

    def parents(self, table: Relation) -> dict[str, Relation]:
        """The table that each foreign key points at, other than those for users and for the table itself."""
        users = self._context.ownership.user_columns(table.path)
        found = {name: self._tables.get(oid) for name, oid in table.references.items() if name not in users}
        return {name: parent for name, parent in found.items() if parent and parent.oid != table.oid}

    def has_one_row_each(self, table: Relation) -> bool:
        """Whether the table holds one row for each user, as a profile or a wallet does."""
        unique = [key.columns for key in table.constraints if key.kind in "pu"]
        owners = self.owner_columns(table.path)
        is_profile = head(table.name) in PROFILES - {"account", "member"} and not self.parents(table)
        return bool(owners) and (is_profile or [owners[0]] in unique)

    def secrets(self, path: str, columns: Iterable[str]) -> list[str]:
        sample = self._context.samples[path]
        found = [c.name for c in self._columns(path, columns) if vocabulary.is_secret(c)]
        found = [name for name in found if not vocabulary.has_another_sense(name, sample.table.columns)]
        found += ["code"] * ("code" in columns and vocabulary.mentions(sample.table.name, _LETS_IN))
        labels = (row.values.get(name) or "" for row in sample.rows for name in ("key", "name", "setting_key"))
        # A table of settings names its secrets in its rows.
        values = [name for name in columns if name in ("value", "setting_value")]
        return found + (values if values and any(map(vocabulary.names_a_secret, labels)) else [])

    def personal(self, path: str, columns: Iterable[str]) -> list[str]:
        """The columns that are about a private person."""
        table, shown = self._context.samples[path].table, self._columns(path, columns)
        is_on_show = head(table.name) in SHOWN_THINGS
        found = [c.name for c in shown if vocabulary.is_intimate(c) and not (is_on_show and "salary" in c.name)]
        found += [c.name for c in shown if vocabulary.names_a_subject(c) and not is_on_show]
        found += vocabulary.correspondents(shown) if vocabulary.has_messages(shown) else []
        return list(dict.fromkeys(found + ([] if self._is_business(table) else self.contacts(path, columns))))

    def contacts(self, path: str, columns: Iterable[str]) -> list[str]:
        rows = [row for row in self._context.samples[path].rows if NEW_IDS not in str(row.values)]
        checks = self._context.samples[path].table.constraints

        def holds_contacts(column: Column) -> bool:
            if any(each.columns == [column.name] and _ASKS_FOR_EMAIL.search(each.definition) for each in checks):
                return True
            values = [value for row in rows if (value := row.values[column.name])]
            return 2 * sum(bool(_EMAIL_OR_PHONE.fullmatch(value)) for value in values) > len(values)

        return [c.name for c in self._columns(path, columns) if vocabulary.is_contact(c) or holds_contacts(c)]

    def is_about_people(self, table: Relation) -> bool:
        return head(table.name) in PEOPLE or bool(self.personal(table.path, table.columns))

    def is_private(self, path: str, columns: Iterable[str]) -> bool:
        names, is_private_thing = list(columns), head(self._context.samples[path].table.name) in PRIVATE_THINGS
        return path in self._owned or is_private_thing or bool(self.secrets(path, names) or self.personal(path, names))

    def data(self, path: str, columns: Iterable[str]) -> Data:
        """The kind of data in these columns. With no columns, that of whole rows."""
        table = self._context.samples[path].table
        names = list(columns) or list(table.columns)
        if path == SECRETS or self.secrets(path, names):
            return "secret"
        is_on_file = path not in self._owned and any(map(self.is_about_people, self.parents(table).values()))
        if self.personal(path, names) or is_on_file:
            return "personal"
        by_name = data_in([table.name], owned=False) if head(table.name) in PRIVATE_THINGS else "general"
        is_someones = path in self._owned or head(table.name) in PRIVATE_THINGS
        return "owned" if is_someones and by_name == "general" else by_name

    def is_staff(self, actor: Actor) -> bool:
        """Whether the user has a staff role, going by data that they cannot write and that belongs to no tenant."""
        return bool(STAFF.search(json.dumps(actor.claims.get("app_metadata")))) or actor.user_id in self._staff_ids

    def _columns(self, path: str, names: Iterable[str]) -> list[Column]:
        wanted = set(names)
        return [column for column in self._context.samples[path].table.columns.values() if column.name in wanted]

    def _is_business(self, table: Relation) -> bool:
        """Whether contact details in the table are likely to be a business's, which it wants known."""
        thing, columns = head(table.name), table.columns.values()
        if thing in PRIVATE_THINGS or table.managed or self.has_one_row_each(table):
            return False
        if thing in BUSINESSES or vocabulary.parts(table.name)[0] in ("team", "site", "company", "business"):
            return True
        is_on_show = any(vocabulary.SHOP_WINDOW.search(vocabulary.snake(column.name)) for column in columns)
        has_only_a_place = all(
            re.search("^(street_)?address|^street", c) for c in self.contacts(table.path, table.columns)
        )
        # A place on a map has a name and coordinates. A delivery has those too, but also a status or a parent.
        is_on_a_map = "name" in table.columns and any(re.fullmatch("lat(itude)?", name) for name in table.columns)
        is_a_place = is_on_a_map and "address" in table.columns and not ("status" in table.columns or table.references)
        is_impersonal = not any(map(vocabulary.names_a_person, columns)) and table.path not in self._owned
        inserts = self._effects.policies(table, "insert", "anon")
        is_written_by_visitors = any(policy.condition("insert") == "true" for policy in inserts)
        return not is_written_by_visitors and (
            (is_on_show and thing not in SHOWN_THINGS | PROFILES)
            or ((has_only_a_place or is_a_place) and is_impersonal)
        )

    @cached_property
    def _stamps(self) -> set[tuple[str, str]]:
        """Columns such as `created_by`, where no read depends on them and a new account cannot add a row."""
        found = set()
        for path, sample in self._context.samples.items():
            table = sample.table
            reads = " ".join(policy for policy in table.policies if policy[0] == "r")
            for name in [] if table.managed else self._context.ownership.user_columns(path):
                is_unread = not re.search(rf"\b{re.escape(name)}\b", reads)
                if _STAMP.fullmatch(vocabulary.snake(name)) and is_unread and not self._users_write(table, name):
                    found.add((path, name))
        return found

    def _users_write(self, table: Relation, column: str) -> bool:
        rows = self._context.samples[table.path].rows[:1]
        if not rows or not table.allows("authenticated", "insert"):
            return column in table.policy_columns
        probe = TableProbe(self._context, self._stranger, table, table.path, rows)
        return column in table.policy_columns and probe.inserts(rows[0], {column: self._stranger.user_id}, "true")

    @cached_property
    def _staff_ids(self) -> set[str | None]:
        found = set()
        lookups = {each.oid for each in self._context.catalog.tables if ROLE_NAME.search(each.name)}
        for path, sample in self._context.samples.items():
            table, user = sample.table, next(iter(self._context.ownership.user_columns(path)), None)
            has_tenant = any(name != user and oid not in lookups for name, oid in table.references.items())
            if user and path != USERS and not has_tenant:
                role_columns = list(filter(ROLE_NAME.search, table.columns))
                flags = list(filter(STAFF.search, table.columns))
                for row in sample.rows:
                    text = " ".join([table.name, *(row.values[name] or "" for name in role_columns)])
                    if STAFF.search(text) or any(row.values[name] == "t" for name in flags):
                        found.add(row.values[user])
        return found

    @cached_property
    def _owned(self) -> set[str]:
        """The tables whose rows have an owner or members, and the tables that reference such rows."""
        ownership, tables = self._context.ownership, self._tables
        found = {oid for oid, table in tables.items() if table.managed or self.owner_columns(table.path)}
        for table in tables.values():
            for parent in self.parents(table).values() if ownership.user_columns(table.path) else ():
                # Whatever a table is called, its users are members of a parent whose policies look them up in it.
                reads = self._context.catalog.with_helpers(
                    " ".join(each for each in parent.policies if each[0] in "*r")
                )
                has_members = ownership.is_membership(table.path) or table.name.lower() in words(reads)
                if has_members and not ROLE_NAME.search(parent.name):
                    found.add(parent.oid)
        parents = {
            oid: {target for name, target in table.references.items() if (table.path, name) not in self._stamps}
            for oid, table in tables.items()
        }
        while more := {oid for oid in tables if found & parents[oid]} - found:
            found |= more
        return {tables[oid].path for oid in found}
