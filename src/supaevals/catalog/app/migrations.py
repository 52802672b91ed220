"""A folder of migrations, run and recorded as the Supabase CLI does."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from supaevals.catalog.generation.literals import sql_literal
from supaevals.catalog.seeds import read_sql
from supaevals.core.errors import InputError
from supaevals.core.litter import entries
from supaevals.core.project import SqlFile

_NAME = re.compile(r"([0-9]+)_(.*)\.sql")
_FIRST_VERSION_WITH_INIT = 20211209000000
_COMMENTS_AND_TEXT = re.compile(r"--[^\n]*|/\*.*?\*/|'[^']*'|\"[^\"]*\"|(\$\w*\$).*?\1", re.DOTALL)
_NEEDS_NO_TRANSACTION = re.compile(
    r"(^|;)\s*((create\s+(unique\s+)?|drop\s+)index\s+concurrently|reindex\b[^;]*\bconcurrently|vacuum|alter\s+system"
    r"|cluster)\b",
    re.IGNORECASE,
)
_HISTORY = "supabase_migrations.schema_migrations"
_CREATE_HISTORY = (
    "create schema if not exists supabase_migrations; "
    f"create table if not exists {_HISTORY} (version text not null primary key, statements text[], name text);"
)


@dataclass(frozen=True)
class Migration:
    version: str
    name: str
    file: SqlFile


def read_migrations(folder: Path) -> tuple[tuple[Migration, ...], list[str]]:
    """Returns the migrations in order, and a warning for each SQL file that the CLI skips."""
    found: dict[str, Migration] = {}
    skipped = []
    for place, path in enumerate(sorted(entries(folder), key=lambda path: os.fsencode(path.name))):
        named = _NAME.fullmatch(path.name)
        if path.is_dir():
            if any(path.rglob("*.sql")):
                skipped.append(f"{path}: skipped, as the Supabase CLI does not look in folders of migrations/")
        elif not named:
            if path.suffix.lower() == ".sql":
                skipped.append(f"{path}: skipped, as by the Supabase CLI; a migration is named VERSION_name.sql")
        elif place == 0 and named[2] == "init" and len(named[1]) == 14 and int(named[1]) < _FIRST_VERSION_WITH_INIT:
            skipped.append(f"{path}: skipped, as by the Supabase CLI; give it another name than init")
        elif named[1] in found:
            raise InputError(f"{path}: {found[named[1]].file.path} has the same version")
        else:
            found[named[1]] = Migration(named[1], named[2], read_sql(path))
    return tuple(found.values()), skipped


def read_file_or_migrations(path: Path) -> tuple[tuple[SqlFile, ...], list[str]]:
    """The files to run for one SQL file or one folder of migrations, and a warning for each that is skipped."""
    if not path.is_dir():
        return (read_sql(path),), []
    migrations, skipped = read_migrations(path)
    if not migrations:
        inner = next((each for each in (path / "migrations", path / "supabase/migrations") if each.is_dir()), None)
        hint = f"did you mean {inner}?" if inner else "each is a file named VERSION_name.sql"
        raise InputError(f"{path}: there are no migrations here; {hint}")
    return with_history(migrations), skipped


def with_history(migrations: Sequence[Migration]) -> tuple[SqlFile, ...]:
    """The files to run: each migration, and the SQL that enters them in the history."""
    if not migrations:
        return ()
    folder = str(Path(migrations[0].file.path).parent)
    rows = ",\n".join(
        f"({sql_literal(each.version)}, {sql_literal(each.name)}, array[{sql_literal(each.file.text)}])"
        for each in migrations
    )
    record = f"insert into {_HISTORY} (version, name, statements) values\n{rows}\non conflict do nothing;"
    files = (in_transaction(each.file) for each in migrations)
    return (SqlFile(folder, _CREATE_HISTORY), *files, SqlFile(folder, record))


def in_transaction(file: SqlFile) -> SqlFile:
    """The CLI runs a file in one transaction, which `set local` and `lock` rely on. Line numbers stay the same."""
    code = _COMMENTS_AND_TEXT.sub(" ", file.text)
    if _NEEDS_NO_TRANSACTION.search(code) or file.text.startswith("-- pg-delta: transaction=false"):
        return file
    return SqlFile(file.path, f"begin; {file.text}\n;commit;")
