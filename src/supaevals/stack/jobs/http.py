"""Sends the requests of the `http` extension, whose SQL waits for each answer. See http--1.6.sql."""

import asyncio
import json
import os
import re
import time
from dataclasses import dataclass

import httpx
from pydantic import TypeAdapter

from supaevals.stack.jobs.net import MAX_RESPONSE_BYTES, curl_message, new_client
from supaevals.stack.project import StackProject

DEFAULT_MILLISECONDS = 5000

_MAX_REDIRECTS = 5
_KEPT_SECONDS = 120
"""How long an answer waits for a session that may have been cancelled."""

_LINE = re.compile(r"(send|done) ([0-9a-f]{32})")
_WITHOUT_EFFECT_HERE = re.compile(r"CURLOPT_(CONNECTTIMEOUT(_MS)?|TCP_\w+|IPRESOLVE|SSL_VERIFY\w+|CAINFO)")
_FOLLOWED = ("CURLOPT_TIMEOUT", "CURLOPT_TIMEOUT_MS", "CURLOPT_USERAGENT", "CURLOPT_USERPWD")


@dataclass(frozen=True)
class _Request:
    method: str
    uri: str
    headers: list[dict[str, str | None] | None] | None
    content_type: str | None
    content: str | None
    options: dict[str, str]
    user_agent: str

    @property
    def milliseconds(self) -> int:
        """Zero is no limit."""
        seconds = self.options.get("CURLOPT_TIMEOUT")
        return int(self.options.get("CURLOPT_TIMEOUT_MS") or (int(seconds) * 1000 if seconds else DEFAULT_MILLISECONDS))

    def sent_headers(self) -> list[tuple[bytes, bytes]]:
        given = [(each.get("field") or "", each.get("value") or "") for each in self.headers or () if each]
        headers = [(name, value.strip()) for name, value in given if name and value and name.lower() != "content-type"]
        if "user-agent" not in (name.lower() for name, _ in headers):
            headers.append(("user-agent", self.options.get("CURLOPT_USERAGENT", self.user_agent)))
        if self.content is not None:
            headers.append(("content-type", self.content_type or ""))
        return [(name.encode(), value.encode()) for name, value in headers]


class HttpSender:
    def __init__(self, project: StackProject) -> None:
        self._project = project
        self._folder = project.db.sockets
        self._unread = b""
        self._open: dict[str, asyncio.Task[None]] = {}

    def listen(self) -> None:
        """Call before the database starts, since a seed may send requests. Waiting on a pipe costs nothing."""
        self._folder.mkdir(parents=True, exist_ok=True)
        os.mkfifo(path := self._folder / "http.pipe")
        pipe = os.open(path, os.O_RDWR | os.O_NONBLOCK)
        asyncio.get_running_loop().add_reader(pipe, self._read, pipe)

    def _read(self, pipe: int) -> None:
        *lines, self._unread = (self._unread + os.read(pipe, 1 << 16)).split(b"\n")
        for found in filter(None, (_LINE.fullmatch(line.decode(errors="replace")) for line in lines)):
            if found[1] == "send":
                self._open[found[2]] = self._project.background(self._exchange(found[2]))
            elif found[2] in self._open:
                self._open[found[2]].cancel()

    async def _exchange(self, id: str) -> None:
        request, partial, response = (self._folder / f"http-{id}.{end}" for end in ("request", "partial", "response"))
        try:
            text = request.read_text()
            request.unlink()
            answer = json.dumps(await self._answer(text), ensure_ascii=False)
            partial.write_bytes(answer.encode(errors="replace"))
            partial.rename(response)
            await asyncio.sleep(_KEPT_SECONDS)
        finally:
            del self._open[id]
            response.unlink(missing_ok=True)

    async def _answer(self, text: str) -> dict[str, object]:
        began = time.monotonic()
        try:
            request = TypeAdapter(_Request).validate_json(bytes.fromhex(text))
            limit = request.milliseconds
        except ValueError:
            return {"error": "A libcurl function was given a bad argument"}
        for option in request.options.keys() - _FOLLOWED:
            if not _WITHOUT_EFFECT_HERE.fullmatch(option):
                return self._not_built(f"{option} in the http extension")
        try:
            async with asyncio.timeout(limit / 1000 or None):
                return await self._send(request)
        except TimeoutError:
            took = round((time.monotonic() - began) * 1000)
            return {"error": f"Operation timed out after {took} milliseconds with 0 bytes received"}
        except (
            Exception
        ) as error:  # Below httpx, a bad address raises anything from OverflowError to an ExceptionGroup.
            message = curl_message(error)
            if message == "Couldn't resolve host name":
                host = httpx.URL(_with_scheme(request.uri)).host[:200]
                self._project.not_built(f"Reaching {host} by http()")  # On Supabase the statement may well succeed.
                message = f"Could not resolve host: {host}"
            return {"error": message}

    async def _send(self, request: _Request) -> dict[str, object]:
        method, (user, colon, password) = (
            request.method.upper(),
            request.options.get("CURLOPT_USERPWD", "").partition(":"),
        )
        async with (
            new_client(_MAX_REDIRECTS) as client,
            client.stream(
                method,
                _with_scheme(request.uri),
                headers=request.sent_headers(),
                content=request.content,
                auth=(user, password) if user or colon else None,
                follow_redirects=method != "HEAD",
            ) as response,
        ):
            body = bytearray()
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_RESPONSE_BYTES:
                    return {"error": "Maximum file size exceeded"}
        try:
            content = body.decode(response.encoding or "utf-8")
        except (UnicodeError, LookupError):
            content = "\0"
        if "\0" in content:  # The real extension puts any bytes into a text value, which SQL cannot.
            return self._not_built("A binary response in the http extension")
        headers = [
            {"field": name.decode("latin-1"), "value": value.decode("latin-1")} for name, value in response.headers.raw
        ]
        kind = response.headers.get("content-type")
        return {"status": response.status_code, "content_type": kind, "headers": headers, "content": content or None}

    def _not_built(self, what: str) -> dict[str, object]:
        return {"error": json.loads(bytes(self._project.not_built(what).body))["message"]}


def _with_scheme(uri: str) -> str:
    return uri if "://" in uri else f"http://{uri}"
