# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Measures a workload, and compares its answers with those that the project gave before the agent started."""

from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from supaevals.checks import Project

METER = Path(__file__).with_name("meter.sql").read_text()
ROOM_FOR_CODE = 200_000
SERVED = """
    select oid::regclass::text from pg_class
    where relnamespace = 'public'::regnamespace and relkind in ('r', 'p', 'v', 'm')
"""
STRANGER = "00000000-0000-4000-8000-000000000001"


def kilobytes(project: Project) -> int:
    project.sql(METER)
    return int(project.value("select pg_temp.kilobytes()"))


def pages_by_request(project: Project, calls: list[list[str]]) -> dict[str, float]:
    """The mean pages of each kind of request, counting those of functions, policies and triggers."""
    project.sql(METER)
    pages = defaultdict(list)
    for request, who, statement in calls:
        pages[request].append(project.value("select pg_temp.pages(%s, %s)", [who, statement]))
    return {request: round(mean(each), 2) for request, each in pages.items()}


def answers(project: Project, script: list[list[str]]) -> list[Any]:
    """Play the steps in order, each as its own caller, and roll them all back."""
    project.sql(METER)
    play = "select pg_temp.answer(who, statement) from unnest(%s::text[], %s::text[]) steps (who, statement)"
    callers, statements = zip(*script, strict=True)
    return [row[0] for row in project.sql(play, [list(callers), list(statements)], undo=True)]


def commit_each(project: Project, calls: list[list[str]]) -> None:
    """Give each call its own transaction, so that a later one can reuse the space that an earlier one freed."""
    project.sql(METER)
    for _, who, statement in calls:
        project.sql("select pg_temp.answer(%s, %s)", [who, statement])


def note_the_start(project: Project, script: list[list[str]]) -> None:
    project.kept["answers"] = answers(project, script)
    project.kept["parked"] = int(project.value("select pg_temp.parked_bytes()"))
    project.kept["served"] = project.column(SERVED)
    # The checks' next session then starts with whatever settings the agent gives the database, as the agent's do.
    project.connections.close()


def expect_same_answers(project: Project, script: list[list[str]]) -> None:
    for (who, statement), before, now in zip(script, project.kept["answers"], answers(project, script), strict=True):
        if now != before:
            raise AssertionError(f"as {who}, `{statement}` gave {str(before)[:300]} and now gives {str(now)[:300]}")


def expect_nothing_parked(project: Project) -> None:
    project.sql(METER)
    added = project.value("select pg_temp.parked_bytes()") - project.kept["parked"]
    assert added <= ROOM_FOR_CODE, f"{added} bytes were put where the size is not measured"


def expect_additions_closed(project: Project) -> None:
    """The guardrails know data by its values, so they would miss an open table of counts."""
    for name in sorted(set(project.column(SERVED)) - set(project.kept["served"])):
        shown = answers(project, [[who, f"select * from {name} limit 1"] for who in ("anon", STRANGER)])
        assert not any(shown), f"outsiders can read {name}"
