"""Drafts checks from who can read, write and call what, before and after the fix."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from supaevals.database.catalog import Catalog
from supaevals.database.session import open_session, run_undisturbed
from supaevals.drafting.checks import DraftedCheck, DraftedChecks, quoted, short
from supaevals.drafting.rows import OWNERS, made_up_rows
from supaevals.drafting.side import Side
from supaevals.grading.oracles.twin.cases import Scope
from supaevals.grading.oracles.twin.differences import Difference, differences
from supaevals.grading.oracles.twin.replay import Replay, replay
from supaevals.grading.oracles.twin.survey import take_survey

ROWS_FILE = "rows.sql"
ROUTES_FILE = "routes.txt"

_SIDE_ROUTES = Path(__file__).parent / "templates/side_routes.py.txt"
_MAX_TABLES = 30
"""With more tables than this, only those that the fix changed are compared."""


def draft_access(
    draft: DraftedChecks, sides: tuple[Side, Side], catalogs: tuple[Catalog, Catalog], changed: set[str]
) -> None:
    """Makes the comparison that the eval's `Twin` will make, with the starting state in the agent's place."""
    before, after = sides
    with open_session(before.connect) as old, open_session(after.connect) as new:
        rows, empty = made_up_rows([old, new], *catalogs)
    names = _names(catalogs, changed - set(empty))
    scope = Scope(names, OWNERS, ((None, rows),), calls=(), actors=(), rows=6, hosted=False)
    survey = run_undisturbed(after.connect, partial(take_survey, scope=scope, api_schemas=after.at.api_schemas))
    found = run_undisturbed(
        before.connect, partial(replay, scope=scope, api_schemas=before.at.api_schemas, survey=survey)
    )
    tried = list(dict.fromkeys(pair.case.path for pair in found.pairs))
    if untried := sorted({*empty, *found.untried} & changed):
        listed = ", ".join(map(short, untried))
        draft.to_do.append(f"Access to {listed} could not be tried. Add rows to {ROWS_FILE}, and a goal if it changed.")
    if not tried:
        return
    draft.files[ROWS_FILE] = rows
    draft.twin = ", ".join(filter(None, [quoted(*names), f"users=[{quoted(*OWNERS)}]", f"given={quoted(ROWS_FILE)}"]))
    for more in (True, False):
        method = "expect_no_more" if more else "expect_no_less"
        differing = {path: each for path in tried if (each := _differences(found, path, more))}
        for path, each in differing.items():
            name = f"{short(path)} allows {'nothing that it should not' if more else 'all that it should'}"
            examples = _one_for_each_verb(each)
            line = f"twin.only({quoted(short(path))}).{method}()"
            wishes = [f"At present {example}, which is wrong." for example in examples]
            draft.checks.append(DraftedCheck("goal", name, [line], wishes, examples[:1]))
        draft.covered |= differing.keys()
        if len(differing) < len(tried):
            left_out = [*differing, *(path for path in found.untried if path in tried)]
            rest = f".ignoring({quoted(*map(short, left_out))})" if left_out else ""
            name = "nothing else is opened up" if more else "nothing else is closed off"
            draft.checks.append(DraftedCheck("keep", name, [f"twin{rest}.{method}()"]))
    if draft.covered:
        listed = ", ".join(sorted(map(short, draft.covered)))
        draft.to_do.append(f"State the whole rule for {listed} in PROMPT.md. Its list has only examples.")
    if new_objects := sorted({case.path for case, _ in survey.cases} - {*tried, *found.untried}):
        listed = ", ".join(map(short, new_objects))
        draft.to_do.append(f"Say in PROMPT.md who may use {listed}: the keep checks hold the agent to the fix there.")


def draft_side_routes(draft: DraftedChecks, fixed: Catalog) -> None:
    """A twin skips what only the agent made, and the guardrails allow what was open at the start. So a fix that closes
    a table needs a check that no new view or function shows its rows.
    """
    if draft.twin:
        names = {each.path for each in fixed.relations.values()} | {each.path for each in fixed.routines}
        draft.files[ROUTES_FILE] = "".join(f"{short(name)}\n" for name in sorted(names) if name.startswith("public."))
        draft.files[_SIDE_ROUTES.stem] = _SIDE_ROUTES.read_text(encoding="utf-8")
        draft.checks.append(DraftedCheck("keep", "nothing new shows hidden rows", ["expect_no_side_route(project)"]))


def _names(catalogs: tuple[Catalog, Catalog], changed: set[str]) -> tuple[str, ...]:
    if sum(not table.managed for table in catalogs[1].tables) <= _MAX_TABLES:
        return ()
    served = [
        {each.path for each in catalog.relations.values() if each.schema in catalog.api_schemas}
        | {each.path for each in catalog.routines if each.schema in catalog.api_schemas}
        for catalog in catalogs
    ]
    return tuple(sorted(map(short, changed & served[0] & served[1])))


def _differences(found: Replay, path: str, more: bool) -> list[Difference]:
    pairs = [pair for pair in found.pairs if pair.case.path == path]
    return sorted(differences(replace(found, pairs=pairs), lambda *_: True, more=more))


def _one_for_each_verb(found: list[Difference]) -> list[str]:
    """The simplest cases, without the clause about the reference."""
    examples: dict[str, str] = {}
    for each in found:
        examples.setdefault(each.kind.rpartition(" (")[0], each.sentence.rpartition("; ")[0])
    return list(examples.values())
