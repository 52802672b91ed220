"""Fixes a table that has no row security, or whose policies let outsiders reach other people's rows."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from supaevals.audit.detectors import vocabulary
from supaevals.audit.detectors.sql_writes import writes_in
from supaevals.audit.detectors.valuables import Valuables
from supaevals.audit.findings import Finding
from supaevals.audit.fixes import columns
from supaevals.audit.fixes.baseline import VERBS, Baseline, Rule, alternatives
from supaevals.audit.fixes.decisions import is_settled, team_question
from supaevals.audit.fixes.fix import Fix, OwnerDecidesError
from supaevals.audit.fixes.owners import CALLER, Owners, either
from supaevals.audit.fixes.policies import created, new_rule, rewritten
from supaevals.audit.holes import listed
from supaevals.audit.privacy import STAFF
from supaevals.audit.wording import short_name
from supaevals.database.catalog import Relation
from supaevals.database.session import ANON, Actor, identifier

DEEDS = {"select": "read", "insert": "add", "update": "change", "delete": "delete"}
_FOR_SERVER = re.compile(
    r"(?<![a-z])(service[ _]role|service can|system|server|backend|webhooks?|functions?)(?![a-z])", re.I
)
_FOR_USERS = re.compile(r"\b(own|their|users?|anyone|everyone|public)\b", re.IGNORECASE)
_FOR_ALL = re.compile(r"\b(anyone|everyone|everybody|public(ly)?|all|other)\b", re.IGNORECASE)
_FLAG = re.compile(r"(is_?)?(public|published|shared)", re.IGNORECASE)
_PUBLISHED = re.compile(r"is_?public|publish|visib|listed|shared|'public'|\bpublic\b(?!\.)", re.IGNORECASE)
_CARD = re.compile(r"user_?name|display_name|nickname|handle|avatar|bio$", re.IGNORECASE)
_SHARE_LINK = re.compile(r"shar(e|ing)_?(token|code|id|slug|link)", re.IGNORECASE)
_MAX_ROWS = 12
_OWNERS = "the people whom a row belongs to"


@dataclass
class TableFix:
    baseline: Baseline
    finding: Finding
    table: Relation
    _fix: Fix = field(default_factory=lambda: Fix([], ""))
    _who: dict[str, list[str]] = field(default_factory=dict)
    """Who is left with each verb, in words."""

    def write(self) -> Fix:
        table, fix, baseline = self.table, self._fix, self.baseline
        self._check_triggers()
        if question := team_question(baseline, self.finding):
            raise question
        statements = []
        if not table.row_security:
            statements.append(f"alter table {table.sql} enable row level security;")
            for verb in VERBS:
                is_open = verb not in self._verbs
                condition = "true" if is_open else self._allowed(verb, "")
                rule = new_rule(table, verb, "Anyone" if is_open else self._label(verb), condition, "public")
                if not is_open or (baseline.intent.allows(verb, table.path, signed_in=False) or self._stays_open(verb)):
                    statements += created(baseline, table, verb, rule)
        for rule in baseline.rules(table):
            statements += rewritten(baseline, table, rule, self._verbs, lambda v, t, r=rule: self._narrow(r, v, t))  # type: ignore[misc]
        if self._is_on_show or any(_PUBLISHED.search(r.condition("select")) for r in baseline.rules(table, "select")):
            is_read = any("select" in each.verbs for each in self.finding.exposures)
            fix.doubt = self._what_is_public() if is_read and not self._is_settled("select") else None
        if fix.doubt and not statements:
            raise fix.doubt
        fix.statements = [*self._owners.statements, *statements]
        fix.changed, fix.closed = [table], {(table.path, verb) for verb in self._verbs}
        fix.effect = self._effect()
        self._lock_values()
        return fix

    @cached_property
    def _owners(self) -> Owners:
        return Owners(self.baseline)

    @cached_property
    def _verbs(self) -> list[str]:
        """The verbs to close. Without row security, a verb that no probe got through with is open all the same."""
        table, intent = self.table, self.baseline.intent
        found: set[str] = {verb for each in self.finding.exposures for verb in each.verbs}
        if not table.row_security:
            found = {verb for verb in VERBS if not intent.allows(verb, table.path, signed_in=False)}
        if found - {"select"} and self._stays_open("select"):
            if "select" in found or any(rule.command == "*" for rule in self.baseline.rules(table)):
                self._fix.warnings.append("It leaves reading as it is, since the rows look meant for others to see.")
            found.discard("select")
        return [verb for verb in VERBS if verb in found]

    def _label(self, verb: str) -> str:
        """Those who are left with the verb, for a policy's name."""
        names = (who.replace(_OWNERS, "owners").removeprefix("your ") for who in self._who[verb])
        return " and ".join(names).capitalize()

    def _stays_open(self, verb: str) -> bool:
        return verb == "select" and self._is_on_show and not self._flags and not self._is_settled(verb)

    @cached_property
    def _is_on_show(self) -> bool:
        table, privacy = self.table, self.baseline.privacy
        if all(each.who == "user" for each in self.finding.exposures):
            return False
        if privacy.has_one_row_each(table):
            is_announced = any(_FOR_ALL.search(rule.name) for rule in self.baseline.rules(table, "select"))
            return (is_announced or not table.row_security) and any(map(_CARD.search, table.columns))
        thing = vocabulary.head(table.name)
        has_window = any(vocabulary.SHOP_WINDOW.search(vocabulary.snake(name)) for name in table.columns)
        is_shown = thing in vocabulary.SHOWN_THINGS | vocabulary.BUSINESSES or has_window
        return is_shown and thing not in vocabulary.PRIVATE_THINGS

    @cached_property
    def _flags(self) -> list[str]:
        return [c.name for c in self.table.columns.values() if c.category == "B" and _FLAG.fullmatch(c.name)]

    def _is_settled(self, verb: str) -> bool:
        return is_settled(self.baseline.intent, self.finding, self.table.path, verb)

    def _narrow(self, rule: Rule, verb: str, term: str) -> str:
        verdict = self.baseline.admits_outsiders(term)
        if verdict or (verdict is False and self._is_for_any_user(verb, term)):
            return self._allowed(verb, rule.name)
        is_blamed = verb != "select" and rule.name in self.finding.cause.policies and not self._has_open_term(verb)
        if verdict is None and (self._admits_others(verb, term) or is_blamed):
            return f"({term} and ({self._allowed(verb, rule.name)}))"
        return term

    def _is_for_any_user(self, verb: str, term: str) -> bool:
        """Whether a condition that looks meant for staff holds for ordinary users too."""
        is_about_users = any(each.who == "user" and verb in each.verbs for each in self.finding.exposures)
        return is_about_users and self._admits_others(verb, term)

    def _has_open_term(self, verb: str) -> bool:
        terms = (term for rule in self.baseline.rules(self.table, verb) for term in alternatives(rule.condition(verb)))
        return any(self.baseline.admits_outsiders(term) or self._admits_others(verb, term) for term in terms)

    def _admits_others(self, verb: str, term: str) -> bool:
        if verb == "select" and _PUBLISHED.search(term) and not self._is_settled(verb):
            return False
        baseline = self.baseline
        actors: list[Actor] = [ANON, baseline.stranger]
        if any(each.who == "user" for each in self.finding.exposures):
            actors += [user for user in baseline.users if not baseline.privacy.is_staff(user)]
        for actor in actors:
            theirs = baseline.context.ownership.concerning(actor.user_id)
            rows = [row for row in baseline.context.samples[self.table.path].rows if row not in theirs]
            if rows and baseline.holds(actor, term, self.table, rows[:_MAX_ROWS] + rows[-2:]):
                return True
        return False

    def _allowed(self, verb: str, policy: str) -> str:
        """The condition that takes the place of one that lets outsiders through."""
        baseline, table = self.baseline, self.table
        if baseline.intent.allows(verb, table.path, signed_in=True):
            self._who[verb] = ["signed-in users"]
            return f"{CALLER} is not null"
        is_shared_by_link = verb == "select" and any(map(_SHARE_LINK.search, table.columns)) and not self._flags
        if self._stays_open(verb) or (is_shared_by_link and not self._is_settled(verb)):
            raise self._what_is_public()
        is_staffs = bool(STAFF.search(policy)) and not _FOR_USERS.search(policy)
        is_servers = bool(_FOR_SERVER.search(policy)) and not _FOR_USERS.search(policy)
        is_rights = verb != "select" and baseline.context.ownership.is_membership(table.path)
        is_withdrawn = verb != "select" and (is_staffs or is_servers or is_rights)
        own = [] if is_withdrawn else self._owners.terms(table, verb)
        staff = baseline.staff_terms(baseline.rules(table, verb)) or baseline.admin_terms
        staff = [term for term in staff if not self._is_for_any_user(verb, term)]
        is_catalogue = verb != "select" and self._is_on_show and not baseline.privacy.belongs_to_someone(table.path)
        is_global = is_rights and not baseline.privacy.parents(table)
        has_keepers = is_servers or (staff and (is_staffs or is_catalogue or is_global))
        if not own and not has_keepers and not self._is_settled(verb):
            raise self._question(is_staffs)
        if not own:
            self._fix.withdrawn.add((table.path, verb))
        public = self._flags[:1] if verb == "select" and not self._is_settled(verb) else []
        guests = self._guests(verb, policy) if own else []
        people = [_OWNERS] * bool(own) + ["your staff"] * bool(staff)
        self._who[verb] = max(self._who.get(verb, []), people or ["your server"], key=len)
        if public:
            self._fix.published[table.path] = public[0]
            self._fix.warnings.append(f"Rows with {public[0]} set can still be read as before.")
        return either([*own, *guests, *map(identifier, public), *(self._owners.for_staff(term) for term in staff)])

    def _guests(self, verb: str, policy: str) -> list[str]:
        """A visitor may go on placing an order in nobody's name."""
        owners = self._owners.columns(self.table, "insert")
        if not owners or self.table.columns[owners[0]].required or owners == self.table.key:
            return []
        if verb == "select":
            self._fix.warnings.append(f"Visitors can no longer read rows whose {owners[0]} is empty, even their own.")
        is_a_form = any(rule.name == policy and rule.command == "a" for rule in self.baseline.rules(self.table))
        return [f"{identifier(owners[0])} is null"] if verb == "insert" and is_a_form else []

    def _what_is_public(self) -> OwnerDecidesError:
        return OwnerDecidesError(
            f"Should other people see any of {short_name(self.table.path)}? It looks meant for them, so closing it "
            "could empty pages of your app. If so, move the private columns to a table of their own, or show a row "
            "through a function that asks for its link.",
            "If they should see none of it",
        )

    def _question(self, is_staffs: bool) -> OwnerDecidesError:
        name, deeds = short_name(self.table.path), listed(DEEDS[verb] for verb in self._verbs)
        if is_staffs:
            cause = "A policy's name says that this is for staff, but nothing in the database says who they are"
        elif self.baseline.context.ownership.is_membership(self.table.path):
            cause = "Its rows give people their rights, so not everyone should write their own"
        else:
            cause = "Nothing ties its rows to your users' accounts, so closing it would shut your own pages out too"
        nobody = (
            "If only your server and your admins should" if self.baseline.admin_terms else "If only your server should"
        )
        return OwnerDecidesError(f"Who should be able to {deeds} the rows of {name}? {cause}.", nobody)

    def _check_triggers(self) -> None:
        """A trigger with its caller's rights, such as one that counts likes, may depend on the opening."""
        catalog, table = self.baseline.catalog, self.table
        triggers = " ".join(text for each in catalog.tables if each is not table for text in each.triggers)
        for routine in catalog.routines:
            verbs = {each.verb for each in writes_in(routine.source) if each.table == table.name.lower()}
            runs = re.search(rf'FUNCTION \S*\b{re.escape(routine.name)}"?\(', triggers)
            if runs and not routine.definer and verbs & set(self._verbs):
                raise OwnerDecidesError(
                    f"Should {routine.name} go on writing to {short_name(table.path)} for every user? It is a trigger "
                    "with its caller's rights, so closing the table would break it. If so, make it security definer, "
                    "and audit again."
                )

    def _lock_values(self) -> None:
        """Owners who are left with their own rows must not be left with their own balance or role."""
        baseline, table, fix = self.baseline, self.table, self._fix
        verbs = [v for v in self._verbs if v in ("insert", "update") and (table.path, v) not in fix.withdrawn]
        valuables = Valuables(baseline.context, baseline.privacy).of(table) if verbs else []
        if names := [each.column.name for each in valuables if each.is_certain]:
            columns.lock(baseline, fix, table, names, baseline.admin_terms, is_settled=False)
        if "update" in verbs and len(self._owners.terms(table, "update")) > 1:
            columns.keep_owner(baseline, fix, table, self._owners.columns(table, "update"), baseline.admin_terms)

    def _effect(self) -> str:
        deeds: dict[str, list[str]] = {}
        for verb in filter(self._who.__contains__, VERBS):
            deeds.setdefault(listed(self._who[verb]), []).append(DEEDS[verb])
        clauses = [f"only {who} can {listed(what)} rows" for who, what in deeds.items()]
        rest = ", apart from what your other policies allow" * (len(self.baseline.rules(self.table)) > 1)
        return (
            f"After this, {', and '.join(clauses)}{rest}." if clauses else "This turns on the policies that you have."
        )
