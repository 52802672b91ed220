"""Compares a folder of migrations with the database's migration history, and with its live schema."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from psycopg import Connection, connect

from supaevals.audit.connection import on_own_schemas
from supaevals.audit.findings import Finding, Report
from supaevals.catalog.seeds import read_sql
from supaevals.core.errors import HarnessError, InputError
from supaevals.core.litter import entries
from supaevals.core.project import Seed, SqlFile
from supaevals.database.session import literal

HISTORY = "supabase_migrations.schema_migrations"

Migrations = Mapping[str, SqlFile]
"""Migration files by version, in order."""
Shape = dict[str, dict[str, str]]
"""Maps each database object to the definition of each of its aspects."""

_NAME = re.compile(r"(\d+)_.*\.sql")
_WHY = "A project that is built from the migrations would differ from this one."
_MAX_ASPECTS = 4
_PRINTED_BY_VERSION = ("the view's query",)


def read_migrations(folder: Path) -> Migrations:
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder")
    found: dict[str, SqlFile] = {}
    for path in (path for path in entries(folder) if path.suffix.lower() == ".sql"):
        if not (named := _NAME.fullmatch(path.name)):
            raise InputError(f"{path}: the Supabase CLI passes over this file; a migration is named VERSION_name.sql")
        if named[1] in found:
            raise InputError(f"{path}: {found[named[1]].path} has the same version")
        found[named[1]] = read_sql(path)
    if not found and (folder / "migrations").is_dir():
        return read_migrations(folder / "migrations")
    return found


def add_migrations(report: Report, connection: Connection[Any], migrations: Migrations) -> None:
    history = _history(connection)
    report.findings += _against_history(migrations, history)
    # An unpushed file is already reported above, so it must not count as drift too.
    applied = [file for version, file in migrations.items() if version in history or not history]
    try:
        built, version = _replay(applied)
    except InputError as error:
        report.unchecked.append(f"Drift was not checked, because the migrations do not replay here: {error}")
    except HarnessError as error:
        report.unchecked.append(f"Drift was not checked, because it needs a sandbox: {error}")
    else:
        same_major = version // 10000 == connection.info.server_version // 10000
        if not same_major:
            report.unchecked.append("Views' queries were not compared: this PostgreSQL prints them unlike ours.")
        report.findings += _drift(_shape(connection), built, () if same_major else _PRINTED_BY_VERSION)


def _history(connection: Connection[Any]) -> dict[str, list[str] | None]:
    if not connection.execute("select where to_regclass(%s) is not null", [HISTORY]).rowcount:
        return {}
    with connection.transaction(force_rollback=True):
        connection.execute("set local statement_timeout = '10s'; set local lock_timeout = '2s'")
        return dict(connection.execute(f"select version, to_jsonb(m) -> 'statements' from {HISTORY} m".encode()))


def _against_history(migrations: Migrations, history: Mapping[str, list[str] | None]) -> Iterator[Finding]:
    for version in sorted({*migrations, *history}):
        file, statements = migrations.get(version), history.get(version)
        name = Path(file.path).name if file else version
        if not file:
            summary = f"The migration {version} was applied, and has no file."
            fix = "supabase migration fetch"
        elif version not in history:
            summary = f"The migration {name} is not in the database's history."
            fix = f"supabase db push\nOr, if it was run by hand: supabase migration repair --status applied {version}"
        elif statements and _normalized("\n".join(statements)) != _normalized(file.text):
            summary = f"The migration {name} was edited after it was applied."
            fix = "Put the file back as it was, and make the change in a new migration."
        else:
            continue
        proof = f"select * from {HISTORY} where version = {literal(version)};"
        yield Finding(name, summary, "history", proof, why=_WHY, advice=fix)


def _normalized(sql: str) -> str:
    return re.sub(r"--[^\n]*|[\s;]", "", sql)


def _replay(migrations: list[SqlFile]) -> tuple[Shape, int]:
    try:
        from supaevals.stack.stack import serve
    except (ImportError, AttributeError) as error:
        raise HarnessError("a sandbox needs Linux") from error

    with serve(Seed(sql=tuple(migrations))) as served, connect(served.endpoints.db_url, autocommit=True) as copy:
        return _shape(copy), copy.info.server_version


def _shape(connection: Connection[Any]) -> Shape:
    shape: Shape = {}
    with connection.transaction(force_rollback=True):
        connection.execute("set local search_path = pg_catalog; set local timezone = 'UTC'; set local jit = off")
        connection.execute("set local statement_timeout = '10s'; set local lock_timeout = '2s'")
        for name, aspect, definition in connection.execute(on_own_schemas("shape.sql")):
            shape.setdefault(name, {})[aspect] = definition
    return shape


def _drift(live: Shape, built: Shape, ignored: tuple[str, ...]) -> Iterator[Finding]:
    for name in sorted({*live, *built}):
        in_live, in_built = live.get(name, {}), built.get(name, {})
        aspects = [
            each for each in {**in_live, **in_built} if in_live.get(each) != in_built.get(each) and each not in ignored
        ]
        if not aspects:
            continue
        aspects = [""] if "" in aspects else aspects
        differences = [
            f"{each or 'it'} {_difference(each in in_live, each in in_built)}" for each in aspects[:_MAX_ASPECTS]
        ]
        more = f", and {len(aspects) - _MAX_ASPECTS} more" if len(aspects) > _MAX_ASPECTS else ""
        summary = f"{name} has drifted from the migrations: {'; '.join(differences)}{more}."
        is_relation = "" in {**in_live, **in_built} or name.startswith(("auth.", "storage.", "realtime."))
        commands = ("d", "dp") if is_relation else ("df+", "dT+") if "." in name else ("dn+",)
        pattern = ".".join('"' + re.sub(r'["\n]', "", part) + '"' for part in name.split(".", 1))
        proof = "\n".join(f"\\{command} {pattern}" for command in commands)
        yield Finding(
            name, summary, "drift", proof, why=_WHY, advice="Undo the change, or write it down: supabase db pull"
        )


def _difference(is_live: bool, is_built: bool) -> str:
    if is_live and is_built:
        return "changed"
    return "is only in the database" if is_live else "is missing from the database"
