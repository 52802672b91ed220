"""Which columns of a user's own row the user should not be able to choose: balances, tiers, scores and approvals.

The evidence is the values that a column may hold, how the project's own functions keep it, the kind of table, and
its name.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from supaevals.audit.detectors.sql_writes import plain, writes_in
from supaevals.audit.detectors.vocabulary import head, mentions, nouns, snake
from supaevals.audit.privacy import STAFF, Privacy
from supaevals.audit.severity import Data
from supaevals.audit.side_effects import words
from supaevals.database.catalog import Column, Relation, quoted_strings
from supaevals.database.probes.made_up_rows import FAR_FUTURE
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.probes.values import checked_for


def _any_of(text: str) -> re.Pattern[str]:
    return re.compile(rf"(^|_)({'|'.join(text.split())})($|_)")


_FUNDS = _any_of(
    "balance credits? coins? gems tokens? wallet funds cashback earnings quota allowance saldo creditos guthaben solde"
    " prepaid discount commission remaining left (api|usage|storage|monthly|message|seat)_limit"
    " loyalty miles max_(seats|users|projects)"
)
_SCORES = _any_of("xp points? score karma reputation elo mmr rank level streak wins trophies stamps pontos puntos")
_TALLIES = _any_of("(like|upvote|vote|follower)s?_count likes upvotes votes (amount_)?raised")
_TIER = _any_of(
    "tier plan plano subscription membership premium pro vip subscribed subscriber trial paid entitlements?"
)
_RANK = _any_of("(account|member|service|loyalty)_(level|class|grade)")
_PAYMENT = _any_of("settled (payment|billing|deposit|refund)_(status|state|confirmed|verified) paid")
_APPROVAL = _any_of("verified approved vetted accredited kyc verification_status approval_status banned suspended")
_PRICE = _any_of("total price amount fee")
_PREFERENCE = _any_of(
    "goal target order index position version size volume age height weight year month day hour minutes? reminder"
    " alert threshold notify notifications? show hide display onboarding step preferred default min opacity font zoom"
    " lat lng latitude longitude activity fitness skill experience education difficulty privacy meal workout"
)
_PAID_TIER = re.compile(r"pro|premium|plus|gold|platinum|vip|enterprise|business|unlimited|paid|lifetime", re.I)
_PAID = re.compile(r"paid|succeeded|captured|settled|refunded|pago|pagado", re.IGNORECASE)
_DONE = re.compile(r"completed?|confirmed|success(ful)?|active", re.IGNORECASE)
_APPROVED = re.compile(r"approved|verified|aprovado|aprobado", re.IGNORECASE)
_PROVIDER = re.compile(r"(stripe|paddle|paypal|razorpay|paystack|lemon\w*|polar)_\w*(customer|subscription|account)_id")
_CHECKOUT = re.compile(r"stripe|paddle|paypal|razorpay|paystack|checkout|gateway|payment_(id|ref|intent)")

_RANKINGS = nouns("leaderboards rankings standings scoreboards")
_PURCHASES = nouns("orders payments purchases subscriptions deposits withdrawals topups payouts checkouts pedidos")
_PURSES = nouns("wallets credits coins tokens points xp rewards balances loyalty")
_CONTESTS = nouns("scores leaderboards attempts results assessments progress games quiz exams participants matches")
_OPINIONS = nouns("reviews ratings feedback votes moods journals evaluations surveys responses predictions picks")
_BOOKKEEPING = nouns("expenses bills debts budgets incomes loans invoices quotes rents")
_AWARDS = nouns("badges achievements certificates entitlements trophies")
_SETTINGS = nouns("settings preferences prefs")


@dataclass(frozen=True)
class Valuable:
    column: Column
    data: Data
    values: list[str]
    """What a cheat would set it to."""
    is_certain: bool = True


@dataclass(frozen=True)
class Valuables:
    context: ProbeContext
    privacy: Privacy

    def of(self, table: Relation) -> list[Valuable]:
        found = []
        for column in table.columns.values():
            if not column.generated and not column.identity:
                found += [each for each in [next(self._candidates(table, column), None)] if each and each.values]
        return [replace(each, is_certain=False) for each in found] if self._may_be_own_books(table) else found

    def is_account(self, table: Relation) -> bool:
        """Whether a row stands for a user or a tenant, which is what has a balance or a plan."""
        if self.privacy.has_one_row_each(table):
            return True
        ownership, samples = self.context.ownership, self.context.samples
        members = (each.table for path, each in samples.items() if ownership.is_membership(path))
        is_tenant = any(table in self.privacy.parents(each).values() for each in members)
        is_owned_tenant = head(table.name) in nouns(
            "organizations organisations orgs teams workspaces tenants companies"
        )
        return (is_tenant or is_owned_tenant) and not self.privacy.parents(table).keys() - {"plan_id", "tier_id"}

    def _candidates(self, table: Relation, column: Column) -> Iterator[Valuable]:
        name, is_account = snake(column.name), self.is_account(table)
        is_ledger = mentions(table.name, _PURSES) or (head(table.name) == "transaction" and self._has_balances())
        if column.name in self.context.ownership.user_columns(table.path):
            return
        if table.is_identifier(column.name):
            yield from self._pointers(table, column, is_account)
        elif head(table.name) in _BOOKKEEPING and self._is_own_books(table):
            return
        elif column.category == "N":
            yield from self._numbers(table, column, is_account, is_ledger)
        elif column.category in "BD" and not _PREFERENCE.search(name):
            yield from self._flags(table, column, is_account)
        elif column.category in "SE":
            yield from self._choices(table, column, is_account, is_ledger)

    def _pointers(self, table: Relation, column: Column, is_account: bool) -> Iterator[Valuable]:
        parent = self.privacy.parents(table).get(column.name)
        rows = self.context.samples[parent.path].rows if parent and len(parent.key) == 1 else []
        keys = [str(row.key[0]) for row in rows[-2:]]
        if _PROVIDER.fullmatch(column.name) and is_account:
            yield Valuable(column, "money", ["someone_elses"])
        elif parent and head(parent.name) in nouns("plans tiers") and (is_account or head(table.name) in _PURCHASES):
            yield Valuable(column, "money", keys)
        elif parent and head(parent.name) in _AWARDS and head(table.name) in _AWARDS:
            yield Valuable(column, "owned", keys)

    def _numbers(self, table: Relation, column: Column, is_account: bool, is_ledger: bool) -> Iterator[Valuable]:
        name, values = snake(column.name), ["987", "97", "9", "8", "3", "2"]
        checks = " ".join(each.definition for each in table.constraints if each.columns == [column.name])
        is_a_scale = bool(re.search(r"<= \(?(5|10)\b", checks))
        if _TALLIES.search(name) or (_PAYMENT.search(name) and head(table.name) in _PURCHASES):
            yield Valuable(column, "owned" if _TALLIES.search(name) else "money", values)
        if _SCORES.search(name) and self._is_ranked(table, column):
            yield Valuable(column, "owned", values)
        if self._is_kept_by_functions(table, column):
            yield Valuable(column, "owned" if _SCORES.search(name) else "money", values)
        if (_PREFERENCE.search(name) and not _FUNDS.search(name)) or re.search("goal|target|alert|threshold", name):
            return
        if is_account and (_FUNDS.search(name) or _TIER.search(name) or name.endswith("_used")):
            yield Valuable(column, "money", values)
        if is_ledger and (_FUNDS.search(name) or _SCORES.search(name) or name in ("amount", "delta", "change")):
            yield Valuable(column, "money", values, is_certain=not self._is_labelled(table))
        if (
            re.search("balance|credits|remaining|coins|gems", name)
            and not self._is_labelled(table)
            and self._has_owner(table)
        ):
            # What remains of a pass has a starting value. What remains in a larder is whatever the user enters.
            is_optional = "remaining" in name and not (column.default or column.required)
            yield Valuable(column, "money", values, is_certain=not is_optional)
        if _SCORES.search(name) and not mentions(table.name, _OPINIONS | _SETTINGS):
            is_contest = mentions(table.name, _CONTESTS | _AWARDS) or re.search("(high|best|top)_score", name)
            if is_account or (is_contest and not is_a_scale):
                yield Valuable(column, "owned", values)
            elif self._has_shared_parent(table) and not is_a_scale and self._has_owner(table):
                yield Valuable(column, "owned", values, is_certain=name.endswith("score"))
        if _PRICE.search(name) and head(table.name) in nouns("orders purchases bookings"):
            yield Valuable(column, "money", values, is_certain=False)
        starts_at_zero = re.fullmatch(r"\(?'?0(\.0+)?'?\)?(::\w+)?", column.default or "")
        if self.privacy.has_one_row_each(table) and starts_at_zero and not mentions(table.name, _SETTINGS):
            is_earned = bool(re.search(r">= \(?0", checks) or re.search("earned|cents|pence|bonus|reward|free", name))
            yield Valuable(column, "money" if is_earned else "owned", values, is_certain=is_earned)

    def _flags(self, table: Relation, column: Column, is_account: bool) -> Iterator[Valuable]:
        name = snake(column.name)
        is_off = column.default == "true" or re.search("banned|suspended", name)
        values = [FAR_FUTURE] if column.category == "D" else ["f"] if is_off else ["t"]
        if re.search("newsletter|email|marketing|seen|dismiss|interest|want", name) and "verified" not in name:
            return
        is_bought = self._is_set_on_payment(table, column) or (is_account and self._ends_access(table, column))
        if is_bought or _PAYMENT.search(name) or (is_account and _TIER.search(name)):
            yield Valuable(column, "money", values)
        if column.category == "B" and self.privacy.has_one_row_each(table) and STAFF.search(name):
            yield Valuable(column, "rights", values)
        if column.category == "B" and _APPROVAL.search(name) and self._has_owner(table):
            yield Valuable(column, "owned", values)

    def _choices(self, table: Relation, column: Column, is_account: bool, is_ledger: bool) -> Iterator[Valuable]:
        name, default = snake(column.name), "".join(quoted_strings(column.default or "")[:1])
        listed = column.labels or checked_for(table, column)
        stored = [value for row in self.context.samples[table.path].rows if (value := row.values[column.name])]
        known = [each for each in dict.fromkeys(listed or (stored if default else [])) if each != default]

        def cheats(pattern: re.Pattern[str], guess: str = "") -> list[str]:
            return [each for each in known if pattern.fullmatch(each)] or ([guess] if guess and not listed else [])

        is_status = bool(re.search("(status|state|stage)$", name))
        is_purchase = head(table.name) in _PURCHASES and not self._is_labelled(table) and self._is_paid_for(table)
        if (_PAYMENT.search(name) and is_status) or re.fullmatch("unpaid|(awaiting|pending)_payment", default):
            yield Valuable(column, "money", cheats(_PAID, "paid") or cheats(_DONE))
        if cheats(_PAID) and (is_status or default) and not is_account:
            yield Valuable(column, "money", cheats(_PAID))
        if is_account and _RANK.search(name) and default:
            yield Valuable(column, "money", cheats(_PAID_TIER, "premium") or known[-1:])
        if is_account or is_purchase:
            is_tier = (
                bool(_TIER.search(name)) and not _PREFERENCE.search(name) and bool(default or listed or is_purchase)
            )
            if (
                is_tier
                or default.lower() in ("free", "trial")
                or (cheats(_PAID_TIER) and default and len(cheats(_PAID_TIER)) > ("business" in known))
            ):
                yield Valuable(column, "money", cheats(_PAID_TIER, "premium") or cheats(_DONE) or known[-1:])
        if is_status and (is_purchase or is_ledger):
            yield Valuable(column, "money", cheats(_APPROVED) or cheats(_DONE, "paid"))
        needs_approval = (cheats(_APPROVED) and default) or (_APPROVAL.search(name) and is_status)
        if needs_approval and (self._has_owner(table) or not self.privacy.belongs_to_someone(table.path)):
            yield Valuable(column, "owned", cheats(_APPROVED, "approved"))
        if self._holds_ranks(table) and re.fullmatch(r"(\w+_)?roles?|(user|account)_type", name):
            ranks = [each for each in known if STAFF.search(each)]
            if ranks or (default and not listed and "role" in name):
                yield Valuable(
                    column, "rights", ranks or ["admin"], is_certain=bool(ranks) or default in ("user", "member")
                )

    def _holds_ranks(self, table: Relation) -> bool:
        is_role_list = head(table.name) == "rol" and self._has_owner(table) and not self.privacy.parents(table)
        return self.privacy.has_one_row_each(table) or is_role_list

    def _is_kept_by_functions(self, table: Relation, column: Column) -> bool:
        """Whether a function adds to the column or takes from it, as it would a balance.

        The function must have its owner's rights, or check that something is left.
        """
        is_not_spent = rf"\b{re.escape(column.name.lower())} ?(> ?0|<= ?0|>= ?1)\b"
        is_account = self.is_account(table)
        return any(
            column.name.lower() in words(write.assignments.get(column.name.lower(), ""))
            and re.search("[+-]", write.assignments[column.name.lower()])
            for routine in self.context.catalog.routines
            if (routine.definer or re.search(is_not_spent, plain(routine.source)))
            and (is_account or ("raise" in words(routine.source) and self._has_owner(table)))
            for write in writes_in(routine.source)
            if write.table == table.name.lower() and not column.name.endswith("count")
        )

    def _is_set_on_payment(self, table: Relation, column: Column) -> bool:
        """Whether a function that users cannot call turns the flag on for the row of a payment."""
        return any(
            write.assignments.get(column.name.lower()) == "true"
            and _CHECKOUT.search(write.text.partition(" where ")[2])
            for routine in self.context.catalog.routines
            if not routine.callers
            for write in writes_in(routine.source)
            if write.table == table.name.lower()
        )

    def _ends_access(self, table: Relation, column: Column) -> bool:
        """Whether another table's policy lets a user in only until the time in this column."""
        catalog, until = self.context.catalog, rf"\b{re.escape(column.name.lower())} ?>=? ?(now|current_)"
        policies = (policy for each in catalog.tables if each.oid != table.oid for policy in each.policies)
        rules = (catalog.with_helpers(policy).lower() for policy in policies if column.category == "D")
        return any(re.search(until, rule) and table.name.lower() in words(rule) for rule in rules)

    def _is_ranked(self, table: Relation, column: Column) -> bool:
        """Whether a view or a function compares users by the column."""
        catalog, names = self.context.catalog, {table.name.lower(), column.name.lower()}
        texts = [(each.name, each.definition) for each in catalog.relations.values()]
        texts += [(each.name, each.source) for each in catalog.routines]
        is_an_opinion = mentions(table.name, _OPINIONS) or not self._has_owner(table)
        return not is_an_opinion and any(
            mentions(name, _RANKINGS) and names <= words(text.lower()) for name, text in texts
        )

    def _may_be_own_books(self, table: Relation) -> bool:
        """Whether the rows may be a user's record of dealings outside the app, in which nobody else has a part."""
        has_other_party = any(re.match("(client|payee|vendor|creditor|debtor)(_name)?$", c) for c in table.columns)
        is_named_so = mentions(table.name, _BOOKKEEPING) and head(table.name) not in _BOOKKEEPING
        is_sold_here = head(table.name) in _PURCHASES | nouns("bookings") or any(
            _CHECKOUT.search(name) for name in table.columns
        )
        is_apart = self._has_owner(table) and not (self.is_account(table) or self._has_shared_parent(table))
        is_private = len(self.context.ownership.user_columns(table.path)) == 1
        return (has_other_party or is_named_so) and is_apart and is_private and not is_sold_here

    def _has_owner(self, table: Relation) -> bool:
        return bool(self.privacy.owner_columns(table.path))

    def _has_shared_parent(self, table: Relation) -> bool:
        return any(not self.privacy.owner_columns(each.path) for each in self.privacy.parents(table).values())

    def _has_balances(self) -> bool:
        tables = (each.table for each in self.context.samples.values() if not each.table.managed)
        return any(self.privacy.has_one_row_each(t) and any("balance" in name for name in t.columns) for t in tables)

    def _is_paid_for(self, table: Relation) -> bool:
        """Tells a paid subscription from one to a newsletter, and a shop's order from a kitchen's."""
        return any(
            _PRICE.search(name) or _TIER.search(name) or "stripe" in name or "payment" in name for name in table.columns
        )

    def _is_labelled(self, table: Relation) -> bool:
        """Whether users name the rows themselves, as in an app for tracking one's own accounts or subscriptions."""
        return any(re.fullmatch(r"(\w*(account|service|wallet)_)?name|title|label", name) for name in table.columns)

    def _is_own_books(self, table: Relation) -> bool:
        """An invoice that names a client is the user's record of their own business."""
        has_client = any(
            re.match("client|customer|vendor|payee", name)
            for name in table.columns
            if name not in self.privacy.owner_columns(table.path)
        )
        return head(table.name) != "invoic" or has_client
