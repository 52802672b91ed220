"""Sends each access to other people's rows to the judge for its kind."""

from dataclasses import dataclass

from supaevals.audit.detectors import vocabulary
from supaevals.audit.detectors.buckets import Buckets
from supaevals.audit.detectors.function_writes import FunctionWrites
from supaevals.audit.detectors.judgement import HOLE, MEANT, Judgement, question
from supaevals.audit.detectors.reads import Reads
from supaevals.audit.foreign_access import FORGER, USER, ForeignAccess, path_of
from supaevals.audit.privacy import Privacy
from supaevals.audit.side_effects import words
from supaevals.database.catalog import OBJECTS, Relation
from supaevals.database.probes.made_up_rows import matching
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.probes.tables import TableProbe

_CATALOGUES = vocabulary.nouns("products prices plans menus services coupons discounts settings pages news")
_MEMBERS = vocabulary.nouns("members memberships collaborators")
_INVITATIONS = vocabulary.nouns("invites invitations")
_OPEN_TO_JOIN = question("Users may be meant to join these on their own, since anyone can see them.")


@dataclass(frozen=True)
class Openings:
    context: ProbeContext
    privacy: Privacy
    reads: Reads
    buckets: Buckets
    functions: FunctionWrites

    def judge(self, access: ForeignAccess) -> Judgement:
        relation = access.relation_in(self.context.catalog)
        if relation and not relation.row_security:
            return HOLE
        if access.audience == USER and not self.privacy.belongs_to_someone(access.table):
            return MEANT
        if path_of(access.route) == OBJECTS:
            return HOLE if access.audience == FORGER else self.buckets.judge(access)
        if access.verb == "select" or access.route.startswith("the function "):
            judgement = self.reads.judge(access, relation) if access.verb == "select" else self.functions.judge(access)
            # What forged metadata unlocks was evidently not meant for everyone.
            return HOLE if access.audience == FORGER and judgement != MEANT else judgement
        if access.verb == "insert" and relation and access.audience != FORGER:
            return self._judge_insert(access, self.context.samples[access.table].table)
        return HOLE

    def _judge_insert(self, access: ForeignAccess, table: Relation) -> Judgement:
        """An insert intrudes if the new row is in someone else's name, or under something of theirs."""
        privacy, rows = self.privacy, access.rows
        named = any(row.values[name] for row in rows for name in privacy.owner_columns(table.path))
        parents = [each for each in privacy.parents(table).values() if privacy.belongs_to_someone(each.path)]
        is_hidden = any(not self.reads.is_readable(access.actor, each.path) for each in parents)
        if named and self._forges_owner(access, table):
            return HOLE
        if self.context.ownership.is_membership(table.path) and parents:
            return HOLE if is_hidden else self._judge_joining(table, parents)
        if is_hidden:
            return HOLE
        if named or table.managed:
            return HOLE if table.managed else MEANT
        is_readable = self.reads.is_readable(access.actor, table.path)
        is_a_form = vocabulary.head(table.name) in vocabulary.PRIVATE_THINGS or any(
            vocabulary.is_contact(each) or vocabulary.FREE_TEXT.search(each.name) for each in table.columns.values()
        )
        if not is_readable and (is_a_form or privacy.belongs_to_someone(table.path)):
            return MEANT
        if is_readable and not is_a_form and not parents and vocabulary.head(table.name) in _CATALOGUES:
            return HOLE
        return question("It may be a form, or a list that visitors are meant to add to.")

    def _judge_joining(self, table: Relation, groups: list[Relation]) -> Judgement:
        """Membership can matter even if no policy reads it, since the app's own server may."""
        has_ranks = any(name.endswith("role") for name in table.columns)
        grants = any(table.name.lower() in words(text) for text in self._rules_besides(table))
        has_members = vocabulary.mentions(table.name, _MEMBERS)
        invitations = (each for each in self.context.catalog.tables if vocabulary.head(each.name) in _INVITATIONS)
        is_by_invitation = any(group.oid in each.references.values() for each in invitations for group in groups)
        if (has_ranks and grants) or (has_members and is_by_invitation):
            return HOLE
        return _OPEN_TO_JOIN if grants or has_members else MEANT

    def _rules_besides(self, table: Relation) -> list[str]:
        catalog = self.context.catalog
        return [catalog.with_helpers(" ".join(each.policies)) for each in catalog.tables if each.oid != table.oid]

    def _forges_owner(self, access: ForeignAccess, table: Relation) -> bool:
        """The survey also counts a row in the actor's own name within someone else's tenant."""
        if not access.actor.user_id or not self.context.ownership.in_tenant(access.row):
            return True
        probe = TableProbe(self.context, access.actor, table, table.path, [access.row])
        owners = {name: access.row.values[name] for name in self.privacy.owner_columns(table.path)[:1]}
        return probe.inserts(access.row, {}, matching(owners))
