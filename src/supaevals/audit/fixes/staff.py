"""Makes up members of staff, since a project's files seldom hold any, and a fix must not shut them out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from supaevals.audit.detectors.temporary_rows import add_row
from supaevals.audit.fixes.baseline import Baseline
from supaevals.audit.privacy import STAFF
from supaevals.audit.side_effects import words
from supaevals.database.actors import sign_up
from supaevals.database.catalog import Relation, quoted_strings
from supaevals.database.probes.made_up_rows import Values, assignments, matching
from supaevals.database.samples import rows_where
from supaevals.database.session import WITH_TRIGGERS, WITHOUT_TRIGGERS, Actor

_FIRST_NUMBER = 60
_MAX_STAFF = 3
_MAX_TRIES = 12


def made_up_staff(baseline: Baseline, tables: list[Relation]) -> list[Actor]:
    """One account for each way in which the policies of these tables, or the project's, recognise staff."""
    terms = [*baseline.admin_terms, *(term for table in tables for term in baseline.staff_terms(baseline.rules(table)))]
    found: list[Actor] = []
    for number, term in enumerate(dict.fromkeys(terms), _FIRST_NUMBER):
        if len(found) < _MAX_STAFF and not any(baseline.holds(actor, term) for actor in found):
            found += filter(None, [_promoted(baseline, sign_up(baseline.session, "your staff", number), term, number)])
    return found


def _promoted(baseline: Baseline, actor: Actor, term: str, number: int) -> Actor | None:
    text = baseline.catalog.with_helpers(term)
    strings = list(dict.fromkeys(quoted_strings(text)))
    for claims in _claims(text, strings):
        if baseline.holds(claimant := replace(actor, claims=actor.claims | claims), term):
            return claimant
    for table, values in islice(_rows(baseline, text, strings), _MAX_TRIES):
        promote = partial(_write, baseline, table, actor, values, number)
        with baseline.session.undone():
            works = promote() and baseline.holds(actor, term)
        if works and promote():
            return actor
    return None


def _claims(text: str, strings: list[str]) -> Iterator[dict[str, Any]]:
    keys = re.findall(r"->>?\s*'([\w-]+)'", text)
    yield from ({"email": each} for each in strings if "@" in each)
    for key in (key for key in keys if key not in ("app_metadata", "role") or "app_metadata" in text):
        for value in [*(each for each in strings if each not in keys), True]:
            yield {"app_metadata": {key: value}} if "app_metadata" in text else {key: value}


def _rows(baseline: Baseline, text: str, strings: list[str]) -> Iterator[tuple[Relation, Values]]:
    named = words(text)
    for table in baseline.catalog.tables:
        if table.name.lower() in named and not table.managed and baseline.context.ownership.user_columns(table.path):
            tested = [c for c in table.columns.values() if c.name.lower() in named and not table.is_identifier(c.name)]
            flags: Values = {column.name: "t" for column in tested if column.category == "B"}
            for column in (each for each in tested if each.category in "SE"):
                for value in sorted(strings, key=lambda each: not STAFF.search(each))[:3]:
                    yield table, flags | {column.name: value}
            yield table, flags


def _write(baseline: Baseline, table: Relation, actor: Actor, values: Values, number: int) -> bool:
    session = baseline.session
    users = baseline.context.ownership.user_columns(table.path)
    mine: Values = {users[0]: actor.user_id}
    if not rows_where(session, table, matching(mine)):
        return bool(add_row(session, table, mine | values, number))
    update = f"update {table.sql} set {assignments(values)} where {matching(mine)}"
    return bool(values) and session.arrange(WITHOUT_TRIGGERS, update, WITH_TRIGGERS)
