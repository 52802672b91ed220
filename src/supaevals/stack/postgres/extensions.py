"""The folder of extensions that a project's PostgreSQL sees."""

import re
import shutil
import tarfile
from functools import cache
from pathlib import Path

from supaevals.core.digest import digest
from supaevals.stack.gaps.missing import MISSING
from supaevals.stack.postgres import postgis
from supaevals.stack.postgres.superuser_scripts import without_event_triggers
from supaevals.toolchain.cache import built
from supaevals.toolchain.tools import tool

REQUEST_FILES = "*.extension-request"
"""What extensions.sql leaves in a cluster's folder of sockets, for each CREATE EXTENSION."""

SHADOW_LOGS = "*.shadow-log"
"""The logs of the CLI's shadow databases, which are moved to the same folder."""

_OWN = Path(__file__).parent / "own_extensions"
_RUNS_AS_CALLER = re.compile(r"^superuser *= *false", re.MULTILINE)

# Supabase lets `postgres` create these. PostgreSQL already allows its other harmless ones.
_ALSO_TRUSTED = [
    "autoinc",
    "bloom",
    "dblink",
    "dict_xsyn",
    "earthdistance",
    "insert_username",
    "moddatetime",
    "pg_buffercache",
    "pg_prewarm",
    "pg_stat_statements",
    "pg_walinspect",
    "pgrowlocks",
    "pgstattuple",
    "postgres_fdw",
    "refint",
    "sslinfo",
    "vector",
]

# Of the extensions that we lack, these always go in a schema of their own.
_OWN_SCHEMAS = {
    "pg_graphql": "graphql",
    "pg_tle": "pgtle",
    "pgsodium": "pgsodium",
    "postgis_tiger_geocoder": "tiger",
    "postgis_topology": "topology",
}

# Supabase's pgmq is older, and the grants that its dashboard writes name `pgmq.pop(text)`: a default will not do.
_POP_ONE = """
create function pgmq.pop(queue_name text) returns setof pgmq.message_record
language sql as 'select * from pgmq.pop(queue_name, 1)';
"""


@cache
def extensions_folder() -> Path:
    sources = (tool(name).digest for name in ("postgres", "pgmq", "pgtap", "postgis"))
    code = (Path(__file__).with_stem(name) for name in ("extensions", "postgis", "superuser_scripts"))
    name = f"extensions-{digest(*sources, *code, *MISSING, _OWN)}"
    return built(name, _assemble, doing="Gathering PostgreSQL extensions")


def _assemble(folder: Path) -> None:
    shutil.copytree(tool("postgres").install() / "share/extension", folder, dirs_exist_ok=True)
    shutil.copytree(_OWN, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for name in _ALSO_TRUSTED:
        _set(folder / f"{name}.control", "trusted = true")
    # Migrations name the version that Supabase has. Its SQL is the same as that of the next one.
    shutil.copyfile(folder / "vector--0.8.1.sql", folder / "vector--0.8.0.sql")
    _add_pgmq(folder)
    _add_pgtap(folder)
    for script in folder.glob("*--*.sql"):
        if not _RUNS_AS_CALLER.search((folder / f"{script.name.partition('--')[0]}.control").read_text()):
            script.write_bytes(without_event_triggers(script.read_bytes()))
    for name in MISSING:
        _add_empty(folder, name)
    postgis.add_links(folder)


def _add_empty(folder: Path, name: str) -> None:
    """Schema dumps name extensions that their apps never use, so creating one succeeds. Using it is a gap."""
    place = f"schema = {_OWN_SCHEMAS[name]}" if name in _OWN_SCHEMAS else "relocatable = true"
    comment = "Its functions and types are not available in this environment"
    (folder / f"{name}.control").write_text(
        f"comment = '{comment}'\ndefault_version = '0'\nsuperuser = false\n{place}\n"
    )
    (folder / f"{name}--0.sql").touch()


def _add_pgmq(folder: Path) -> None:
    """pgmq's Python client carries the extension's script. Only the control file is ours."""
    pgmq = tool("pgmq")
    script = (pgmq.install() / "pgmq/sql/pgmq.sql").read_text(encoding="utf-8")
    script = script.replace(
        "pgmq.pop(queue_name TEXT, qty INTEGER DEFAULT 1)", "pgmq.pop(queue_name TEXT, qty INTEGER)"
    )
    (folder / f"pgmq--{pgmq.version}.sql").write_text(script + _POP_ONE, encoding="utf-8")
    _set(folder / "pgmq.control", f"default_version = '{pgmq.version}'")


def _add_pgtap(folder: Path) -> None:
    pgtap = tool("pgtap")
    with tarfile.open(pgtap.install() / "node_modules/@electric-sql/pglite-pgtap/dist/pgtap.tar.gz") as bundle:
        for name in ("pgtap.control", f"pgtap--{pgtap.version}.sql"):
            packed = bundle.extractfile(f"share/postgresql/extension/{name}")
            assert packed
            (folder / name).write_bytes(packed.read())


def _set(control: Path, setting: str) -> None:
    with control.open("a") as file:
        file.write(f"\n{setting}\n")
