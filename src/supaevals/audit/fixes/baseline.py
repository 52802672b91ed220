"""The copy before any fix: its rules, its rows, and the callers as whom a fix is tried."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files

from supaevals.audit.detectors.temporary_rows import TemporaryRows
from supaevals.audit.intent import Intent
from supaevals.audit.privacy import STAFF, Privacy
from supaevals.audit.safe_session import SafeSession
from supaevals.audit.side_effects import SideEffects, words
from supaevals.database.actors import forgers
from supaevals.database.catalog import Catalog, Relation, Routine
from supaevals.database.guardrails.canaries import Canary
from supaevals.database.guardrails.survey import first_survey
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.samples import Row, Samples
from supaevals.database.session import ANON, Actor, identifier, literal

VERBS = ("select", "insert", "update", "delete")
USER_METADATA = re.compile("user_metadata|raw_user_meta_data")
_FEW_TABLES = 3
_COMMANDS = dict(zip("rawd", VERBS, strict=True))
_TOKEN = re.compile(r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|[()]| OR """)


@dataclass(frozen=True)
class Rule:
    """A permissive policy that applies to callers of the API."""

    table: int
    name: str
    command: str
    roles: list[str]
    using: str | None
    check: str | None

    @property
    def verbs(self) -> tuple[str, ...]:
        return VERBS if self.command == "*" else (_COMMANDS[self.command],)

    def condition(self, verb: str) -> str:
        return (self.check if verb == "insert" else None) or self.using or "false"


@dataclass(frozen=True)
class Function:
    path: str
    signature: str
    definition: str


def alternatives(condition: str) -> list[str]:
    """Split a condition, as Postgres prints it, at its outermost ORs."""
    depth, cuts = 0, []
    for token in _TOKEN.finditer(condition):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth == 1 and token[0] == " OR ":
            cuts.append(token)
        elif not depth and token.end() < len(condition):
            return [condition]
    starts, ends = [1, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), -1]
    parts = (condition[start:end] for start, end in zip(starts, ends, strict=True))
    return [each for part in parts for each in alternatives(part)] if cuts else [condition]


class Baseline:
    def __init__(self, session: SafeSession, catalog: Catalog, intent: Intent) -> None:
        self.session, self.catalog, self.intent = session, catalog, intent
        self.effects = SideEffects(session)
        temporary = TemporaryRows(session, catalog)

        def add_rows(samples: Samples, canaries: dict[str, Canary], stranger: Actor) -> list[Row]:
            self.stranger = stranger
            return temporary.add(samples, canaries, stranger)

        # Only the rows and the users are wanted here. Probes follow for what a fix touches.
        tables = replace(catalog, relations={each.path: each for each in catalog.tables}, routines=[])
        survey = first_survey(session, tables, add_rows=add_rows, defer=True)
        self.users = survey.users
        self.forgers = forgers(session, catalog, survey.samples)
        for each in self.forgers:  # The survey may have given the same id to a forger with other metadata.
            claimed = literal(json.dumps(each.claims["user_metadata"]))
            session.arrange(f"update auth.users set raw_user_meta_data = {claimed} where id = '{each.user_id}'")
        self.context = ProbeContext(session, catalog, survey.samples, survey.ownership)
        self.privacy = Privacy(self.context, self.effects, self.stranger)
        found = session.json(files(__package__).joinpath("rules.sql").read_text(encoding="utf-8"))
        self._rules = [Rule(**each) for each in found["policies"]]
        self._functions = [Function(**each) for each in found["functions"]]
        self.policy_names: set[str] = set(found["policy_names"])
        self._verdicts: dict[str, bool | None] = {}

    def rules(self, table: Relation, verb: str | None = None) -> list[Rule]:
        return [each for each in self._rules if each.table == table.oid and (not verb or verb in each.verbs)]

    def functions(self, path: str) -> list[Function]:
        return [each for each in self._functions if each.path == path]

    def routines(self, path: str) -> list[Routine]:
        return [each for each in self.catalog.routines if each.path == path]

    def admits_outsiders(self, term: str) -> bool | None:
        """Whether the condition holds for a visitor or a new account. None if that depends on the row."""
        if term not in self._verdicts:
            answers = [self.holds(actor, term) for actor in (self.stranger, ANON)]
            self._verdicts[term] = None if answers[0] is None else any(answers)
        return self._verdicts[term]

    def holds(self, actor: Actor, term: str, table: Relation | None = None, rows: Sequence[Row] = ()) -> bool | None:
        """Whether the condition holds for the actor, on any of the rows. None if it cannot be evaluated."""
        query = f"select ({term}) is true"
        if table and rows:
            cells = (
                ", ".join(f"{literal(row.values.get(c.name))}::{c.type} as {c.sql}" for c in table.columns.values())
                for row in rows
            )
            source = " union all ".join(f"select {each}" for each in cells)
            query = f"select bool_or(({term}) is true) from ({source}) as {identifier(table.name)}"
        results = self.session.attempt(actor, "a policy's condition", query).results
        return results[0][0][0] == "t" if results else None

    def staff_terms(self, rules: Iterable[Rule]) -> list[str]:
        """The conditions in these policies that ask only who the caller is, and that keep outsiders out."""
        terms = (term for rule in rules for text in (rule.using, rule.check) if text for term in alternatives(text))
        return [term for term in dict.fromkeys(terms) if self._is_for_staff(term)]

    @cached_property
    def has_accounts(self) -> bool:
        """Whether any rule asks who the caller is. If none does, the app may not use Supabase Auth at all."""
        return any("auth.uid()" in text for text in self.catalog.definitions)

    @cached_property
    def is_one_team(self) -> bool:
        """Whether most tables let all who sign in edit everything, as in a tool for one firm."""
        shared, personal = set(), set()
        for rule in (each for each in self._rules if "update" in each.verbs):
            term = rule.condition("update")
            is_for_accounts = not {"public", "anon"} & set(rule.roles) or not self.holds(ANON, term)
            if self.admits_outsiders(term) and is_for_accounts:
                shared.add(rule.table)
            elif self.admits_outsiders(term) is None and "auth.uid()" in term:
                personal.add(rule.table)
        return len(shared) > max(_FEW_TABLES, 2 * len(personal))

    @cached_property
    def admin_terms(self) -> list[str]:
        """How the project's policies recognise an admin, if they do: the most used condition that says so."""
        named = [term for rule in self._rules for term in self.staff_terms([rule]) if STAFF.search(term)]
        return sorted(named, key=lambda term: ("admin" not in term.lower(), -named.count(term), len(term)))[:1]

    def dependents(self, changed: Iterable[Relation | Routine]) -> Iterator[Relation | Routine]:
        """Yield what was changed, and each table, view and function whose rules or source lead to it."""
        leads = self.effects.names_that_use(*(each.name for each in changed))
        for relation in self.catalog.relations.values():
            text = " ".join(relation.policies)
            if relation.name.lower() in leads or any(
                name in words(text) or f'"{name}"' in text.lower() for name in leads
            ):
                yield relation
        yield from (routine for routine in self.catalog.routines if routine.name.lower() in leads)

    def trusted(self, changed: Iterable[Relation | Routine], sql: str) -> set[str]:
        """The tables that the changed rules read. A user who can write one of them may gain by it after a fix."""
        rules = [text for each in changed if isinstance(each, Relation) for text in each.policies]
        named = words(self.catalog.with_helpers(" ".join([sql, *rules])))
        return {table.path for table in self.catalog.tables if not table.managed and table.name.lower() in named}

    def _is_for_staff(self, term: str) -> bool:
        text = self.catalog.with_helpers(term)
        asks_who = re.search(r"auth\.(uid|jwt|email)\(|request\.jwt", text) and "'service_role'" not in term
        return bool(asks_who) and not USER_METADATA.search(text) and self.admits_outsiders(term) is False
