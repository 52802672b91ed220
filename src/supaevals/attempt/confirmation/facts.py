"""Describes a starting state as named digests. It runs in the state's sandbox, as a stranger may have made it."""

import json
import stat
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from importlib.resources import files
from multiprocessing.connection import Connection

from psycopg import sql

from supaevals.core.digest import digest
from supaevals.core.project import Endpoints
from supaevals.core.saved_state import SavedState
from supaevals.grading.api.connections import Connections
from supaevals.sandbox import layout
from supaevals.stack.state import layers
from supaevals.stack.state.tree import Tree

Facts = dict[str, str]

_WORKSPACE = f"{layout.AGENT_WORKSPACE.relative_to(layout.SCRATCH)}/"
_SETTINGS = ("auth", "data_api", "storage", "functions", "firewall", "paused", "db_running", "db_settings")
# The first digest keeps the rows' order, which ties the columns together. The second holds where the order is random.
_COLUMN = "md5(string_agg({0}, '' order by ctid)), md5(string_agg({0}, '' order by {0}))"


def main(channel: Connection, _: list[int], projects: dict[str, Endpoints]) -> None:
    state: SavedState = channel.recv()
    tree: Tree = {}
    layers.apply(tree, state.layers)
    found = [*_files(tree)]
    services = json.loads(tree["services.json"].read())
    for name, saved in {"hosted": services["hosted"], "local": (services["local"] or {}).get("project")}.items():
        for key in _SETTINGS if saved else ():
            found += _leaves(f"the {name} setting {key}", saved[key])
        if saved and saved["db_running"] and name in projects:
            found += ((f"{what} ({name})", text) for what, text in _database(projects[name]))
    texts = defaultdict(list)
    for what, text in found:
        texts[what].append(text)
    channel.send({what: digest(ascii(sorted(each))) for what, each in texts.items()})


def _files(tree: Tree) -> Iterator[tuple[str, str]]:
    for path, entry in tree.items():
        if stat.S_ISDIR(entry.mode):
            continue
        if path.startswith(_WORKSPACE) and "/.git/" not in path:  # Git names its objects by the time of a commit.
            yield f"the file {path.removeprefix(_WORKSPACE)}", digest(str(entry.mode), bytes(entry.read()))
        elif path.startswith(("hosted/storage/", "local/storage/")):  # These have random names.
            yield "Storage's files", digest(bytes(entry.read()))


def _leaves(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _leaves(f"{name}.{key}", each)
    else:
        yield name, json.dumps(value)


def _database(at: Endpoints) -> Iterator[tuple[str, str]]:
    with closing(Connections(at).connect("supabase_admin")) as session:
        session.execute("set statement_timeout = '5min'")
        yield from session.execute(files(__package__).joinpath("definitions.sql").read_bytes())
        for table, columns in session.execute(files(__package__).joinpath("tables.sql").read_bytes()).fetchall():
            values = (sql.SQL("md5(quote_nullable({}))").format(sql.Identifier(column)) for column in columns)
            digests = sql.SQL(", ").join(sql.SQL(_COLUMN).format(value) for value in values)
            query = sql.SQL("select count(*), {} from only {}").format(digests, sql.SQL(table))
            [(rows, *found)] = session.execute(query).fetchall()
            yield f"the number of rows in {table}", str(rows)
            for column, in_order, in_any_order in zip(columns, found[::2], found[1::2], strict=True):
                yield f"the rows of {table}.{column}", str(in_order)
                yield f"the values of {table}.{column}", str(in_any_order)
