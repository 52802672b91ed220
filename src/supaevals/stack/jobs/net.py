"""pg_net's worker: sends what has been committed to its queue, and records each answer."""

import asyncio
import socket
import ssl
import time
from contextlib import suppress
from dataclasses import astuple, dataclass

import httpx
import psycopg
from psycopg.types.json import Jsonb

from supaevals.core.project import PG_NET_LOCK
from supaevals.sandbox import layout
from supaevals.stack.postgres.pool import Connection

MAX_RESPONSE_BYTES = 10 << 20

_USER_AGENT = "pg_net/0.20.4"
_POLL_SECONDS = 1
"""Polling finds rows that were put in the queue without a notification."""

_TAKE = """
    with taken as (select id from net.http_request_queue order by id limit 200)
    delete from net.http_request_queue request using taken where request.id = taken.id
    returning request.id, upper(method), url, body, timeout_milliseconds,
      array(select array[key, value] from jsonb_each_text(
        case jsonb_typeof(headers) when 'object' then headers end) where value is not null)"""
_EXPIRE = "delete from net._http_response where created < now() - interval '6 hours'"
_RECORD = """
    insert into net._http_response (id, status_code, content_type, headers, content, timed_out, error_msg)
    values (%s, %s, %s, %s, %s, %s, %s)"""


@dataclass(frozen=True)
class NetRequest:
    id: int
    method: str
    url: str
    body: bytes | None
    timeout_milliseconds: int
    headers: list[list[str]]


@dataclass(frozen=True)
class NetResponse:
    status_code: int | None = None
    content_type: str | None = None
    headers: Jsonb | None = None
    content: str | None = None
    timed_out: bool = False
    error_msg: str | None = None


class Sender:
    def __init__(self) -> None:
        self._sending = asyncio.Lock()

    async def work(self, connection: Connection) -> None:
        """Sends batch after batch until the connection fails."""
        await connection.execute("listen pg_net")
        while True:
            async with self._sending:
                await connection.execute("select pg_catalog.pg_advisory_lock(%s)", [PG_NET_LOCK])
                if batch := [NetRequest(*row) for row in await (await connection.execute(_TAKE)).fetchall()]:
                    async with new_client() as client:
                        await asyncio.gather(*(_deliver(request, client, connection) for request in batch))
                    await connection.execute(_EXPIRE)
                await connection.execute("select pg_catalog.pg_advisory_unlock(%s)", [PG_NET_LOCK])
            if not batch:
                async for _ in connection.notifies(timeout=_POLL_SECONDS, stop_after=1):
                    pass

    async def is_idle(self, connection: Connection) -> bool:
        """Waits for the batch that is under way, and returns whether the queue is empty."""
        async with self._sending:
            return not (await connection.execute("select from net.http_request_queue limit 1")).rowcount


def new_client(max_redirects: int = 20) -> httpx.AsyncClient:
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if authority := layout.AUTHORITY.read_text():
        trust.load_verify_locations(cadata=authority)
    headers = {"user-agent": _USER_AGENT, "accept-encoding": "identity"}
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    return httpx.AsyncClient(
        verify=trust,
        headers=headers,
        limits=limits,
        timeout=None,
        follow_redirects=True,
        max_redirects=max_redirects,
        trust_env=False,
    )


async def _deliver(request: NetRequest, client: httpx.AsyncClient, connection: Connection) -> None:
    began = time.monotonic()
    try:
        async with asyncio.timeout(request.timeout_milliseconds / 1000 or None):
            answer = await _send(request, client)
    except TimeoutError:
        took = (time.monotonic() - began) * 1000
        message = f"Timeout of {request.timeout_milliseconds} ms reached. Total time: {took:f} ms"
        answer = NetResponse(timed_out=True, error_msg=message)
    except Exception as error:  # Below httpx, a bad address raises anything from OverflowError to an ExceptionGroup.
        answer = NetResponse(error_msg=curl_message(error))
    with suppress(psycopg.Error):  # A user's trigger that refuses one answer must not lose the others.
        await connection.execute(_RECORD, [request.id, *astuple(answer)])


async def _send(request: NetRequest, client: httpx.AsyncClient) -> NetResponse:
    headers = [(name.encode(), value.strip().encode()) for name, value in request.headers]
    async with client.stream(request.method, request.url, headers=headers, content=request.body) as response:
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > MAX_RESPONSE_BYTES:
                return NetResponse(error_msg="Maximum file size exceeded")
    received = {name.decode("latin-1"): value.decode("latin-1") for name, value in response.headers.raw}
    text = body.partition(b"\0")[0].decode(errors="replace")
    return NetResponse(response.status_code, response.headers.get("content-type"), Jsonb(received), text or None)


def curl_message(error: BaseException) -> str:
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    for kind, words in (
        (socket.gaierror, "Couldn't resolve host name"),
        (ssl.SSLCertVerificationError, "SSL peer certificate or SSH remote key was not OK"),
        (ssl.SSLError, "SSL connect error"),
        (httpx.ConnectError, "Couldn't connect to server"),
        (httpx.UnsupportedProtocol, "Unsupported protocol"),
        (httpx.TooManyRedirects, "Number of redirects hit maximum amount"),
        (httpx.LocalProtocolError, "A libcurl function was given a bad argument"),
        (httpx.TransportError, "Failure when receiving data from the peer"),
    ):
        if any(isinstance(each, kind) for each in causes):
            return words
    return "URL using bad/illegal format or missing URL"
