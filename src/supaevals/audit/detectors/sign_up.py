"""What the project's triggers on auth.users give a new account, and what the account can talk them into."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from supaevals.audit.detectors.sql_writes import writes_in
from supaevals.audit.detectors.valuables import Valuable, Valuables
from supaevals.audit.findings import Cause, Finding, Question
from supaevals.audit.holes import listed
from supaevals.audit.privacy import STAFF, Privacy
from supaevals.audit.severity import Exposure
from supaevals.audit.side_effects import words
from supaevals.database.actors import STRANGER, invented_id, sign_up
from supaevals.database.catalog import USERS, Relation, quoted_strings
from supaevals.database.probes.made_up_rows import matching
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.samples import rows_where
from supaevals.database.session import Actor, identifier, literal

_CHOOSER = 8
_MAX_KEYS = 20


@dataclass(frozen=True)
class Grant:
    """A role that a trigger gave to one account."""

    trigger: str
    function: str
    table: Relation | None
    """None if the role is in app_metadata."""
    removal: str

    @property
    def place(self) -> str:
        return self.table.path if self.table else USERS


@dataclass(frozen=True)
class _Trigger:
    name: str
    function: str
    source: str


@dataclass
class SignUp:
    context: ProbeContext
    privacy: Privacy

    def grants(self, actor: Actor) -> Iterator[Grant]:
        for trigger in self._triggers:
            if "raw_app_meta_data" in trigger.source:
                yield Grant(trigger.name, trigger.function, None, "select")
            for table, user in self._filled_by(trigger):
                has_ranks = any(re.search("role|type$", name) or STAFF.search(name) for name in table.columns)
                has_ranks = has_ranks or self._writes_what_policies_ask(trigger, table)
                if has_ranks or STAFF.search(table.name) or self.context.ownership.is_membership(table.path):
                    removal = f"delete from {table.sql} where {matching({user: actor.user_id})}"
                    yield Grant(trigger.name, trigger.function, table, removal)

    def chosen_values(self) -> Iterator[Finding | Question]:
        """Report a trigger that copies a role, a tier or a balance from the metadata that the user signs up with."""
        valuables = Valuables(self.context, self.privacy)
        for trigger in self._triggers:
            keys = list(dict.fromkeys(re.findall(r"->>?\s*'([\w-]+)'", trigger.source)))[:_MAX_KEYS]
            found = [
                (table, valuable, metadata)
                for table, user in (self._filled_by(trigger) if "raw_user_meta_data" in trigger.source else ())
                for valuable in valuables.of(table)
                if valuable.is_certain and (metadata := self._metadata_that_sets(table, user, valuable, keys))
            ]
            for table, _, metadata in found[:1]:
                names = listed(valuable.column.name for _, valuable, _ in found)
                user, owner = literal(invented_id(_CHOOSER)), identifier(self._user_of(table))
                proof = (
                    "begin;\ninsert into auth.users (id, email, raw_user_meta_data)"
                    f" values ({user}, 'visitor@probe.invalid', {literal(json.dumps(metadata))});\n"
                    f"select * from {table.sql} where {owner} = {user};\nrollback;"
                )
                finding = Finding(
                    trigger.function,
                    f"Anyone who signs up can choose their own {names} in {table.path}.",
                    "sign-up",
                    proof,
                    why=f"The trigger {trigger.name} on auth.users copies it from user_metadata, which users write.",
                    exposures=tuple(
                        Exposure("owner", ("insert",), v.data, (v.column.name,), t.path) for t, v, _ in found
                    ),
                    cause=Cause(
                        self._user_of(table), trigger=trigger.name, function=trigger.function, table=table.path
                    ),
                    advice=f"Have {trigger.function} use a fixed value, and check the accounts made so far.",
                )
                matters = any(each.data != "rights" or self._is_trusted(its, each) for its, each, _ in found)
                yield finding if matters else Question(finding, "No policy reads the role, though the app's code may.")

    def _writes_what_policies_ask(self, trigger: _Trigger, table: Relation) -> bool:
        """Whether the trigger stores a word for which a policy looks in the table, whatever the column is called."""
        catalog, name = self.context.catalog, table.name.lower()
        stored = {text for w in writes_in(trigger.source) if w.table == name for text in quoted_strings(w.text) if text}
        rules = (catalog.with_helpers(policy).lower() for each in catalog.tables for policy in each.policies)
        return any(name in words(rule) and stored & set(quoted_strings(rule)) for rule in rules)

    def _is_trusted(self, table: Relation, valuable: Valuable) -> bool:
        catalog, names = self.context.catalog, {table.name.lower(), valuable.column.name.lower()}
        return any(names <= words(catalog.with_helpers(policy)) for each in catalog.tables for policy in each.policies)

    def _metadata_that_sets(self, table: Relation, user: str, valuable: Valuable, keys: list[str]) -> dict[str, str]:
        value = {"t": "true", "f": "false"}.get(valuable.values[0], valuable.values[0])
        is_stored = matching({user: invented_id(_CHOOSER), valuable.column.name: value})

        def sets_it(metadata: dict[str, str]) -> bool:
            with self.context.session.undone():
                sign_up(self.context.session, STRANGER, _CHOOSER, metadata)
                return bool(rows_where(self.context.session, table, is_stored))

        return {} if sets_it({}) else next(filter(sets_it, ({key: value} for key in keys)), {})

    def _user_of(self, table: Relation) -> str:
        return self.context.ownership.user_columns(table.path)[0]

    def _filled_by(self, trigger: _Trigger) -> list[tuple[Relation, str]]:
        """Each table that the trigger inserts into, with its column for the user."""
        names, ownership = {write.table for write in writes_in(trigger.source)}, self.context.ownership
        tables = (each.table for each in self.context.samples.values() if not each.table.managed)
        return [(t, self._user_of(t)) for t in tables if t.name.lower() in names and ownership.user_columns(t.path)]

    @cached_property
    def _triggers(self) -> list[_Trigger]:
        catalog, found = self.context.catalog, []
        for definition in catalog.relations[USERS].triggers if USERS in catalog.relations else ():
            match = re.search(r"TRIGGER (.+?) (?:BEFORE|AFTER) .*INSERT.* FUNCTION (.+?)\(", definition)
            for routine in catalog.routines:
                if match and routine.path == match[2].replace('"', ""):
                    found.append(_Trigger(match[1].strip('"'), routine.path, catalog.source_with_helpers(routine)))
        return found
