"""Loads a seed's SQL, and refuses a file of which psql would silently lose a part."""

import asyncio
import re
from asyncio.subprocess import PIPE
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from supaevals.core.errors import HarnessError, InputError
from supaevals.core.project import SqlFile
from supaevals.sandbox.confine import Confinement
from supaevals.stack.gaps import sql
from supaevals.stack.gaps.missing import extensions_lacked
from supaevals.stack.postgres import automatic_rls, dumps
from supaevals.stack.postgres.cluster import Cluster
from supaevals.stack.postgres.statements import ScriptStatement, Unterminated, statements
from supaevals.toolchain.tools import tool

_FAILURE = re.compile(r"^psql:<stdin>:(\d+): (?:ERROR|error|FATAL): +(.*)", re.MULTILINE | re.DOTALL)
_BEGINS = ("begin", "start")
_FLUSH_COUNTERS = "select pg_catalog.pg_stat_force_next_flush(); "
_MAY_COUNT_ROWS = ("analyze", "analyse", "vacuum", "do", "call", *_BEGINS)


async def load_all(cluster: Cluster, files: Sequence[SqlFile], *, auto_rls: bool = False) -> None:
    """Runs the files in order. `auto_rls` is the platform's option that enables RLS on each new table."""
    for file in (*automatic_rls.files_before(files, is_on=auto_rls), *files):
        try:
            await load(cluster, file)
        except InputError as error:
            created = {name for each in files for name in sql.extensions_created(each.text)}
            message = str(error).removeprefix(file.path).partition(": ")[2].partition("\n")[0]
            if lacking := next(iter(extensions_lacked(message, sorted(created))), None):
                note = f"This needs the extension {lacking}, which Supabase has and supaevals does not."
                raise InputError(f"{error}\n{note}") from error
            raise


async def load(cluster: Cluster, file: SqlFile) -> None:
    """Runs a file as `postgres`, through psql, so that dumps load too and a failure has a line."""
    found = _statements(file)
    if (text := dumps.adapted(file, found)) != file.text:
        found = _statements(file := replace(file, text=text))
    mounts = {str(cluster.sockets): cluster.sockets, "/seed": Path(__file__).parent}
    options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--output=/dev/null"]
    options += ["--file=/seed/before_seed.sql", "--file=-", "--file=/seed/after_seed.sql"]
    command = Confinement(tools=(tool("postgres"),), read=mounts).command("psql", *options, cluster.url("postgres"))
    psql = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    output = await psql.communicate(_with_flushes(file.text, found).encode())
    printed, errors = (each.decode(errors="replace").strip() for each in output)
    if psql.returncode and (failure := _FAILURE.search(errors)):
        raise InputError(f"{file.path}:{failure[1]}: {failure[2].strip()}")
    if printed.endswith("seed: uncommitted"):
        problem = "this transaction is never committed, so its changes would be lost; end it with `commit;`"
        raise _refusal(file, _last(found, _BEGINS), problem)
    if printed.endswith("seed: rolled back"):
        problem = "everything that the file changes is rolled back; end the transaction with `commit;`"
        raise _refusal(file, _last(found, ("rollback", "abort")), problem)
    if psql.returncode:
        raise HarnessError(f"could not load {file.path}: {errors}")


def _statements(file: SqlFile) -> list[ScriptStatement]:
    try:
        found = list(statements(file.text))
    except Unterminated as error:
        raise _refusal(file, error.start, str(error)) from error
    conditions = 0
    for statement in found[:-1]:
        command = statement.tokens[-1].split()[0]
        conditions += (command == "\\if") - (command == "\\endif")
        if command in ("\\q", "\\quit") and not conditions:
            raise _refusal(file, statement.start, f"{command} ends the file here, so the rest would never run")
    return found


def _with_flushes(script: str, found: list[ScriptStatement]) -> str:
    """Has the session report its row counters before each statement that may run ANALYZE or VACUUM.

    A session reports at most once a second. ANALYZE sets a table's count of live rows, so inserts that are reported
    after it are counted twice.
    """
    if not re.search(r"\b(analy[sz]e|vacuum)\b", script, re.IGNORECASE):
        return script
    cuts = [each.start for each in found if each.keyword in _MAY_COUNT_ROWS]
    return _FLUSH_COUNTERS.join(script[start:end] for start, end in zip([0, *cuts], [*cuts, len(script)], strict=True))


def _last(found: list[ScriptStatement], keywords: tuple[str, ...]) -> int:
    return max((each.start for each in found if each.keyword in keywords), default=0)


def _refusal(file: SqlFile, offset: int, problem: str) -> InputError:
    line = file.text.count("\n", 0, offset) + 1
    return InputError(f"{file.path}:{line}: {problem}")
