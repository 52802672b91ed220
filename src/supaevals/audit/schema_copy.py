"""The project's schema with none of its rows, as SQL that builds it in a fresh project."""

import os
import re
import subprocess

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from supaevals.audit.connection import connect, on_own_schemas, secured
from supaevals.core.errors import HarnessError
from supaevals.toolchain.tools import tool

# Webhook triggers and functions often hold such secrets as literals.
_SECRETS = re.compile(
    r"eyJ[\w-]+\.[\w-]+\.[\w-]*|\b(?:sb_secret|sbp|sk|rk|whsec|re|xox\w)[_-][\w-]{12,}|(?<=Bearer )[\w.~+/=-]{8,}"
    r"|(?<=:)[^\s:/@']+(?=@[\w.-]+[:/])|(?<=password=)[^\s']+"
)
_PREAMBLE = "\\set ON_ERROR_STOP off\n" + "".join(
    # A dump's grants assume that new objects start with none.
    f"alter default privileges in schema public revoke all on {kind} from anon, authenticated, service_role;\n"
    for kind in ("tables", "functions", "sequences")
)


def schema_only(url: str) -> str:
    """Dump the schema. On loading, statements that fail here, such as for a missing extension, are skipped."""
    with connect(url) as connection:
        ((schemas, before, after),) = connection.execute(on_own_schemas("schema_copy.sql"))
    dump = re.sub(r"^\\(un)?restrict .*\n", "", _dump(secured(url), schemas), flags=re.MULTILINE)
    return _SECRETS.sub(
        "REDACTED", "\n".join([_PREAMBLE, *before, dump, "set search_path = public, extensions;", *after])
    )


def holds_secret(sql: str) -> bool:
    """Whether the SQL has what looks like a key, or the mark of one that was taken out of a copy."""
    return "REDACTED" in sql or bool(_SECRETS.search(sql))


def _dump(url: str, schemas: list[str]) -> str:
    given = conninfo_to_dict(url)
    password = {"PGPASSWORD": str(given.pop("password"))} if "password" in given else {}
    command = [str(tool("postgres").install() / "bin/pg_dump"), "--schema-only", "--no-owner", "--no-subscriptions"]
    command += ["--lock-wait-timeout=2s", *(f"--schema={schema}" for schema in schemas), make_conninfo("", **given)]
    done = subprocess.run(command, env=os.environ | password, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise HarnessError(f"could not copy the schema: {done.stderr.strip()[-500:]}")
    return done.stdout
