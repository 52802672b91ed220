"""Gives a new account a row of its own in a table, with the parents and the membership that the row needs."""

from dataclasses import dataclass, field

from supaevals.audit.detectors.temporary_rows import add_row
from supaevals.audit.privacy import Privacy
from supaevals.database.actors import invented_id
from supaevals.database.catalog import Relation
from supaevals.database.guardrails.canaries import NEIGHBOUR
from supaevals.database.probes.made_up_rows import Values, matching
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.probes.values import checked_for
from supaevals.database.samples import Row, rows_where
from supaevals.database.session import Actor

_NUMBER = 3


@dataclass
class OwnRows:
    """Use this within `Session.undone`."""

    context: ProbeContext
    privacy: Privacy
    actor: Actor
    is_founder: bool
    """Whether the account gets the highest role in its tenant. If not, it gets the lowest."""
    _rows: dict[int, Row | None] = field(default_factory=dict)
    _memberships: list[Row] = field(default_factory=list)

    @property
    def rows(self) -> list[Row]:
        """The rows that the account has been given so far."""
        return [*filter(None, self._rows.values()), *self._memberships]

    def existing(self, table: Relation) -> Row | None:
        mine = dict.fromkeys(self.privacy.owner_columns(table.path)[:1], self.actor.user_id)
        return next(iter(rows_where(self.context.session, table, matching(mine))), None) if mine else None

    def row_in(self, table: Relation) -> Row | None:
        if table.oid not in self._rows:
            self._rows[table.oid] = None  # Tables may refer to each other in a circle.
            row = self.existing(table)
            self._rows[table.oid] = row or add_row(self.context.session, table, self.ties(table), _NUMBER)
            if not row:
                self._join(table)
        return self._rows[table.oid]

    def ties(self, table: Relation) -> Values:
        """The values that tie a new row to the account, and to parents that exist."""
        context = self.context
        users, owners = context.ownership.user_columns(table.path), self.privacy.owner_columns(table.path)
        values: Values = {name: invented_id(NEIGHBOUR) for name in users if table.columns[name].required}
        values |= dict.fromkeys(owners[:1] or [name for name in users if name in values][:1], self.actor.user_id)
        tables = {sample.table.oid: sample.table for sample in context.samples.values()}
        for name, oid in table.references.items():
            parent = tables.get(oid)
            if not parent or parent.managed or len(parent.key) != 1:
                continue
            if values.get(name) == self.actor.user_id:
                self.row_in(parent)
            elif name not in users and (table.columns[name].required or name in table.policy_columns):
                is_own = self.privacy.belongs_to_someone(parent.path) and not (owners and _is_open(parent))
                row = self.row_in(parent) if is_own else next(iter(context.samples[parent.path].rows), None)
                values[name] = row.values[parent.key[0]] if row else None
        return values

    def _join(self, tenant: Relation) -> None:
        row = self._rows[tenant.oid]
        for path, sample in self.context.samples.items():
            table = sample.table
            links = [name for name, oid in table.references.items() if oid == tenant.oid]
            users = self.context.ownership.user_columns(path)
            if row and links and links[0] not in users and self.context.ownership.is_membership(path):
                role = next((column for column in table.columns.values() if column.name.endswith("role")), None)
                ranks = (role.labels or checked_for(table, role) or ["owner", "member"]) if role else []
                high = [each for each in ("owner", "admin") if each in ranks]
                low = [each for each in ("member", *reversed(ranks)) if each in ranks and each not in high]
                chosen = high if self.is_founder else low
                rank = {role.name: chosen[0]} if role and chosen else {}
                ties = {links[0]: row.values[tenant.key[0]], users[0]: self.actor.user_id}
                self._memberships += filter(None, [add_row(self.context.session, table, {**ties, **rank}, _NUMBER)])


def _is_open(table: Relation) -> bool:
    """A user's booking is for someone else's listing, which anyone can read."""
    return any(policy[0] == "r" and " true check" in policy for policy in table.policies)
