"""Decides whether an outsider's read of rows that are not theirs is a hole, a question for the owner, or meant."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from supaevals.audit.detectors import vocabulary
from supaevals.audit.detectors.judgement import HOLE, MEANT, Judgement, question
from supaevals.audit.detectors.rules import Rules
from supaevals.audit.detectors.vocabulary import BUSINESSES, PRIVATE_THINGS, SHOWN_THINGS, head, nouns, snake
from supaevals.audit.foreign_access import ForeignAccess
from supaevals.audit.privacy import Privacy
from supaevals.audit.side_effects import Policy, words
from supaevals.database.actors import NEW_IDS
from supaevals.database.catalog import Relation
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.probes.tables import TableProbe
from supaevals.database.samples import Row
from supaevals.database.session import ANON, Actor, literal

ON_SHOW = question("It looks like a catalogue, or like content that is written for others to see.", is_routine=True)
_CONTACTS = question("The contact details look like a business's, or like ones that were published on purpose.")
DRAFTS = question("It looks like public content, but rows that are not yet published can be read too.")
_SELECTED = question("It shows only some columns, which look chosen for others to see.")

_PUBLISHED = re.compile(r"is_public|publish|visib|listed|shar(ed|ing|eable)\b|(?<![a-z])(public|private)\b(?!\.)", re.I)
_AVAILABLE = re.compile(r"active|approved|available|enabled|'(open|live)'", re.IGNORECASE)
_FLAG = re.compile(r"(is_)?(public|private|published|draft|shared|hidden)|visibility")
_ANNOUNCED = re.compile(r"\b(anyone|everyone|everybody|public(ly)?|todos)\b", re.IGNORECASE)
_OWN = re.compile(r"\b(own|their)\b", re.IGNORECASE)
_DISPLAY = re.compile(
    r"(^|_)(id|name|username|nickname|handle|avatar|color|bio|title|score|points|xp|level|rank|streak|count|total)($|_)"
)
_FOR_SHOW = nouns("public leaderboard ranking directory feed stats top")
_PERSONAL_THINGS = nouns("notes todos tasks documents files drafts private personal habits moods goals carts")
_NULLED_ON_DELETE = (
    "select 1 from pg_constraint join pg_attribute on attrelid = conrelid and attnum = any (conkey)"
    " where conrelid = {table} and attname = {column} and confdeltype = 'n'"
)
_PRIVATE_VALUE = re.compile(r"(^|_)(balance|income|earnings|location|lat|latitude|private\w*|internal\w*|notes?)$")


@dataclass(frozen=True)
class Reads:
    context: ProbeContext
    privacy: Privacy
    rules: Rules
    is_readable: Callable[[Actor, str], bool]
    """Whether the actor can read rows of the table that are not theirs."""
    stranger: Actor
    added: set[Row]
    """The audit's temporary rows."""

    def judge(self, access: ForeignAccess, relation: Relation | None) -> Judgement:
        """`relation` is the table or partition that was read, or None for a view or a function."""
        table, privacy = self.context.samples[access.table].table, self.privacy
        if table.managed or privacy.secrets(table.path, access.columns):
            return HOLE
        policies = self.rules.responsible(access.actor, relation, "select", access.row) if relation else []
        is_personal = bool(privacy.personal(table.path, access.columns))
        has_contacts = bool(privacy.contacts(table.path, access.columns))
        if policies and all(self._asks_if_published(policy, table) for policy in policies):
            return _CONTACTS if is_personal or has_contacts else MEANT
        if is_personal or (head(table.name) in PRIVATE_THINGS and not self._is_a_price_list(table)):
            return ON_SHOW if not is_personal and self._are_notices(table, access.row) else HOLE
        if not privacy.belongs_to_someone(table.path):
            judgement = HOLE if self._is_about_hidden_people(table, access.actor) else ON_SHOW
        elif not relation:
            judgement = self._judge_indirect(access, table)
        elif self._are_ownerless(access):
            judgement = self._judge_ownerless(table, access.row)
        else:
            judgement = ON_SHOW if self._is_on_show(table, access.actor, policies) else HOLE
        if judgement == ON_SHOW and self._ignores_flag(table, policies):
            return HOLE if privacy.owner_columns(table.path) else DRAFTS
        return _CONTACTS if judgement == ON_SHOW and has_contacts else judgement

    def _is_a_price_list(self, table: Relation) -> bool:
        """Tells the tickets or the consultations that are on sale from those that people have had."""
        is_a_record = (
            self.privacy.belongs_to_someone(table.path) or self.privacy.parents(table) or "status" in table.columns
        )
        return "price" in table.columns and not is_a_record

    def _are_notices(self, table: Relation, row: Row) -> bool:
        """Tells messages that staff write to nobody in particular from those in a conversation."""
        is_signed = len(self.context.ownership.user_columns(table.path)) == 1
        is_tied = self.privacy.belongs_to_someone(table.path) or any(name.endswith("_id") for name in table.columns)
        if head(table.name) not in nouns("messages notifications") or not is_signed or is_tied:
            return False
        return not self.privacy.parents(table) and not self._can_add(self.stranger, table, row, self.stranger.user_id)

    def _asks_if_published(self, policy: Policy, table: Relation) -> bool:
        condition = self.context.catalog.with_helpers(policy.condition("select"))
        return bool(_PUBLISHED.search(re.sub(rf"\b{re.escape(table.name)}\b", "", condition)))

    def _ignores_flag(self, table: Relation, policies: list[Policy]) -> bool:
        return any(map(_FLAG.fullmatch, table.columns)) and any(each.using == "true" for each in policies)

    def _is_about_hidden_people(self, table: Relation, actor: Actor, depth: int = 2) -> bool:
        """Whether the rows hang off a table of people, or off closed records on people, as notes on a client do."""
        # A visit has a price too, but only something that is on sale also has a name.
        is_named = bool(table.columns.keys() & {"name", "title", "label"})
        if _looks_shown(table, besides="" if is_named else "price") or not depth:
            return False
        parents = self.privacy.parents(table).values()
        closed = [each for each in parents if not self.is_readable(actor, each.path)]
        return any(head(each.name) in vocabulary.PEOPLE for each in parents) or any(
            self.privacy.is_about_people(each) or self._is_about_hidden_people(each, actor, depth - 1)
            for each in closed
        )

    def _are_ownerless(self, access: ForeignAccess) -> bool:
        owners = self.privacy.owner_columns(access.table)
        return bool(owners) and not any(row.values[name] for row in access.rows for name in owners)

    def _judge_ownerless(self, table: Relation, row: Row) -> Judgement:
        """Rows with no owner are defaults for everyone, or else what guests and deleted accounts left behind."""
        if _looks_shown(table) or any(re.search("default|system|global|built_?in", name) for name in table.columns):
            return ON_SHOW
        is_written = any(vocabulary.FREE_TEXT.search(snake(name)) for name in table.columns)
        if is_written or vocabulary.mentions(table.name, _PERSONAL_THINGS):
            return HOLE
        owners = self.privacy.owner_columns(table.path)
        has_defaults = any(
            not each.values[owners[0]] and NEW_IDS not in str(each.values) and each not in self.added
            for each in self.context.samples[table.path].rows
        )
        outlives_owner = not has_defaults and bool(
            self.context.session.query(_NULLED_ON_DELETE.format(table=table.oid, column=literal(owners[0])))[0]
        )
        if outlives_owner or self._can_add(ANON, table, row, None):
            return HOLE
        return question("Only rows with no owner can be read, which may be defaults for everyone.")

    def _can_add(self, actor: Actor, table: Relation, like: Row, owner: str | None) -> bool:
        owners = dict.fromkeys(self.context.ownership.user_columns(table.path)[:1], owner)
        probe = TableProbe(self.context, actor, table, table.path, [like])
        return table.allows(actor.role, "insert") and probe.inserts(like, owners, "true")

    def _is_written_by_staff(self, table: Relation) -> bool:
        """Whether these are titled pieces whose user is a mere byline: optional, and of no account to any policy."""
        owners, rows = self.privacy.owner_columns(table.path), self.context.samples[table.path].rows
        is_a_byline = not any(table.columns[name].required or name in table.policy_columns for name in owners)
        is_a_piece = bool(table.columns.keys() & {"title", "headline"}) and "status" not in table.columns
        if not (owners and rows and is_a_byline and is_a_piece and self.rules.permissive(table, "insert")):
            return False
        return not self._can_add(self.stranger, table, rows[0], self.stranger.user_id)

    def _judge_indirect(self, access: ForeignAccess, table: Relation) -> Judgement:
        name = access.object.partition(".")[2]
        is_for_show = vocabulary.mentions(name, _FOR_SHOW) or head(table.name) in SHOWN_THINGS
        is_a_party = self.privacy.has_one_row_each(table) or head(table.name) in BUSINESSES
        is_a_card = is_a_party and all(_DISPLAY.search(snake(c)) for c in access.columns)
        catalog = self.context.catalog
        texts = [each.source for each in catalog.routines if each.path == access.object]
        texts += [each.definition for each in catalog.relations.values() if each.path == access.object]
        flags = {name.lower() for name in table.columns if _PUBLISHED.search(name)}
        is_filtered = bool(flags & words(" ".join(texts).lower().partition("where")[2]))
        if is_a_card or is_filtered or (is_for_show and not any(map(_FLAG.fullmatch, table.columns))):
            return _SELECTED
        return HOLE

    def _is_on_show(self, table: Relation, actor: Actor, policies: list[Policy], depth: int = 3) -> bool:
        """Whether rows that belong to someone look written for others to see."""
        privacy = self.privacy
        if vocabulary.mentions(table.name, _PERSONAL_THINGS - nouns("files")) or not depth:
            return False
        parents = [each for each in privacy.parents(table).values() if privacy.belongs_to_someone(each.path)]
        needed = [each for name, each in privacy.parents(table).items() if table.columns[name].required]
        if any(each in parents and not self.is_readable(actor, each.path) for each in needed):
            return False
        if privacy.has_one_row_each(table):
            is_profile = head(table.name) in vocabulary.PROFILES | SHOWN_THINGS | BUSINESSES
            if any(_PRIVATE_VALUE.search(snake(name)) and name != "location" for name in table.columns):
                return False
            if is_profile or all(_DISPLAY.search(c.name) or c.category == "D" for c in table.columns.values()):
                return True
        is_announced = any(_ANNOUNCED.search(each.name) and not _OWN.search(each.name) for each in policies)
        is_offered = any(_AVAILABLE.search(each.condition("select")) for each in policies)
        if _looks_shown(table) or is_announced or is_offered or self._is_written_by_staff(table):
            return True
        if self.context.ownership.user_columns(table.path) and privacy.owner_columns(table.path):
            return False
        # A table with no owner of its own is as public as what it hangs off.
        return bool(parents) and all(
            self._is_on_show(each, actor, self.rules.permissive(each, "select", actor.role), depth - 1)
            for each in parents
        )


def _looks_shown(table: Relation, besides: str = "") -> bool:
    has_window = any(vocabulary.SHOP_WINDOW.search(snake(name)) for name in table.columns if name != besides)
    return head(table.name) in SHOWN_THINGS or (has_window and not table.name.endswith("_items"))
