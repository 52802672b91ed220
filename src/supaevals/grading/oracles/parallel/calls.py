"""Calls that have not been made yet, and what came of them."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql

from supaevals.grading.api.actors import Actor, Params, SqlRole
from supaevals.grading.oracles.model.steps import checked_call, name_of

SqlSession = psycopg.Connection[tuple[Any, ...]]

_FUNCTION = Path(__file__).with_name("function.sql").read_bytes()
_ROLE_ISOLATION = Path(__file__).with_name("role_isolation.sql").read_bytes()


@dataclass(frozen=True)
class PreparedSql:
    query: bytes
    params: Params
    isolation: str | None
    read: Callable[[list[tuple[Any, ...]]], object]
    """Turns the rows into the call's value."""


@dataclass(frozen=True)
class SqlCall:
    """A call that runs in a transaction of its own, which can be held open."""

    name: str
    actor: SqlRole
    prepare: Callable[[SqlSession], PreparedSql]
    """Takes a session that can read the catalog."""


@dataclass(frozen=True)
class HttpCall:
    """A call that runs in a thread, and commits when it pleases."""

    name: str
    send: Callable[[], object]


PendingCall = SqlCall | HttpCall


@dataclass(eq=False)
class CallResult:
    call: PendingCall
    value: Any = None
    """The rows of an `sql_call`, the JSON of an `rpc_call`, or what an `http_call` returned."""
    error: str | None = None
    """The message, if the project refused the call."""
    code: str | None = None
    waited: bool = False
    waited_for: list["CallResult"] = field(default_factory=list, repr=False)
    """The SQL calls whose locks this SQL call waited for."""


def sql_call(actor: SqlRole, query: str, params: Params = None) -> SqlCall:
    """SQL as `actor.sql` would run it."""

    def prepare(catalog: SqlSession) -> PreparedSql:
        return PreparedSql(query.encode(), params, _role_isolation(catalog, actor), list)

    return SqlCall(" ".join(query.split()) + (f" with {params}" if params else ""), actor, prepare)


def rpc_call(actor: SqlRole, function: str, /, **arguments: Any) -> SqlCall:
    """A call of a public function as `actor.rpc` would make it, but in SQL, so that it can be held open."""
    shown = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
    return SqlCall(f"{function}({shown})", actor, partial(_rpc_statement, actor, function, arguments))


def http_call(send: Callable[..., object], /, *arguments: Any, **options: Any) -> HttpCall:
    """`send(*arguments, **options)`, such as `http_call(alice.invoke, "checkout", order)`. It must not run SQL."""
    checked_call(send, *arguments, **options)
    shown = ", ".join(repr(each) for each in arguments if isinstance(each, str | int | float | dict | list))
    return HttpCall(f"{name_of(send)}({shown})", partial(send, *arguments, **options))


def execute_uncommitted(session: SqlSession, call: SqlCall, statement: PreparedSql) -> object:
    """Do all that the call does except to commit. Deferred triggers run now, since they may wait for locks too."""
    isolation = sql.SQL("begin; set local transaction_isolation = {}").format(statement.isolation or "read committed")
    session.execute(isolation)
    call.actor.assume(session)
    cursor = session.execute(statement.query, statement.params)
    while cursor.nextset():
        pass
    rows = cursor.fetchall() if cursor.description is not None else []
    session.execute("set constraints all immediate")
    return statement.read(rows)


def _rpc_statement(actor: SqlRole, function: str, arguments: Mapping[str, Any], catalog: SqlSession) -> PreparedSql:
    found = catalog.execute(_FUNCTION, {"function": function, "arguments": list(arguments)}).fetchall()
    if len(found) != 1:
        raise AssertionError(f"{len(found) or 'no'} functions match public.{function}({', '.join(arguments)})")
    columns, returns_set, returns_nothing, isolation = found[0]
    named = sql.SQL(", ").join(sql.SQL("{0} => given.{0}").format(sql.Identifier(name)) for name in arguments)
    query = sql.SQL("select pg_catalog.to_jsonb(public.{}({}))").format(sql.Identifier(function), named).as_string()
    if arguments:
        body = sql.Literal(json.dumps(arguments, default=str)).as_string()
        query += f" from pg_catalog.json_to_record({body}) as given ({', '.join(columns)})"

    def read(rows: list[tuple[Any, ...]]) -> object:
        return [row[0] for row in rows] if returns_set else None if returns_nothing else rows[0][0]

    return PreparedSql(query.encode(), None, isolation or _role_isolation(catalog, actor), read)


def _role_isolation(catalog: SqlSession, actor: SqlRole) -> str | None:
    rows = catalog.execute(_ROLE_ISOLATION, [actor.claims["role"]]).fetchall() if isinstance(actor, Actor) else []
    return rows[0][0] if rows else None
