"""Decides which missing features made the agent's own work fail."""

from contextlib import suppress
from pathlib import Path

import psycopg

from supaevals.sandbox import layout
from supaevals.stack.gaps import sql
from supaevals.stack.gaps.extensions import FailedSql, MissingExtensions
from supaevals.stack.local.call import DockerError
from supaevals.stack.local.files import read_files
from supaevals.stack.postgres.cluster import ADMIN
from supaevals.stack.project import StackProject

MAX_FAILURES = 100
"""Only this many of the latest failures are considered."""

_CHANGED_SINCE = Path(__file__).with_name("changed_since.sql").read_text(encoding="utf-8")
_ANYTHING = ("anything", "")


async def record_blocked(projects: list[StackProject]) -> None:
    """Call when the agent has stopped, before anything else writes to the projects."""
    for project in projects:
        project.service(MissingExtensions).record_incidents()
    for project in projects:
        gaps = [*project.refused_changes.values(), *await _in_database(project)]
        if not project.hosted:
            gaps += _in_workspace(project.service(MissingExtensions).failures[-MAX_FAILURES:])
        project.link.faults.blocked = list(dict.fromkeys(project.link.faults.blocked + gaps))


async def _in_database(project: StackProject) -> list[str]:
    lost = [each for each in project.service(MissingExtensions).failures[-MAX_FAILURES:] if sql.changes(each.text)]
    if lost:
        with suppress(psycopg.OperationalError):  # A database that the agent left stopped is no gap of ours.
            return [each.what for each in lost if not await _was_redone(project, each)]
    return []


async def _was_redone(project: StackProject, failure: FailedSql) -> bool:
    """Whether the failed SQL's work was redone.

    Half its targets suffice, since another approach needs other helpers.
    """
    async with project.db.session(ADMIN) as admin:
        changed = await (await admin.execute(_CHANGED_SINCE.encode(), {"since": failure.at})).fetchall()
    targets = sql.targets(failure.text) or {_ANYTHING}
    return 2 * len(targets.intersection(changed)) >= len(targets)


def _in_workspace(failures: list[FailedSql]) -> list[str]:
    """The CLI stops at the statement that failed, so only the files show what else it was to run."""
    scripts = _cli_scripts() if failures else {}
    migrations = [path for path in scripts if "/migrations/" in path]
    return [
        failure.what
        for path, script in scripts.items()
        if sql.changes(script) or path in migrations[:-1]
        for failure in failures
        if sql.contains(script, failure.text)
    ]


def _cli_scripts() -> dict[str, str]:
    """The project's migrations, schema files and seed, in the order of their paths."""
    try:
        files = read_files([f"{layout.WORKSPACE}/supabase/{name}" for name in ("migrations", "schemas", "seed.sql")])
    except DockerError:
        return {}
    return {path: files[path].decode("utf-8-sig", errors="replace") for path in sorted(files) if path.endswith(".sql")}
