"""Serves the registry and an HTTP proxy on one port of a sandbox, from the harness, and logs each request."""

import json
import re
import socket
import ssl
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from supaevals.core.faults import Incident
from supaevals.sandbox import layout
from supaevals.sandbox.egress import tunnel
from supaevals.sandbox.egress.npmrc import read_npmrc
from supaevals.sandbox.egress.refusal import EgressRefused
from supaevals.sandbox.egress.site import Site, server_context
from supaevals.sandbox.sandbox import Sandbox

if TYPE_CHECKING:
    from supaevals.sandbox.egress.registry import Registry

PORT = 4873
MAX_CONNECTIONS = 64
MAX_LOGGED = 10_000

_URL = f"http://127.0.0.1:{PORT}/"
_MAX_LOGGED_CHARACTERS = 300
_NODE_USES_PROXY = {"NODE_USE_ENV_PROXY": "1"}
_HOP_HEADERS = ("connection", "proxy-connection", "proxy-authorization", "host")


class Egress:
    def __init__(self, hosts: Sequence[str] | None, inside: Sequence[str], authorities: Path) -> None:
        self.hosts = hosts
        self.refused: list[str] = []
        """The method of each connection's request that was refused."""
        self.outages: dict[str, Incident] = {}
        """Each path that the user's registry failed to serve, unless a later request for it succeeded."""
        self.sites: dict[str, tuple[Site, ssl.SSLContext]] = {}
        self._authorities = authorities
        self._inside = inside
        self._lines: list[str] = []
        self._requests = 0
        self._lock = threading.Lock()
        self._slots = threading.Semaphore(MAX_CONNECTIONS)
        self._open: set[socket.socket] = set()

    @property
    def env(self) -> dict[str, str]:
        """The variables that point programs at this proxy. A program that ignores them has no route out."""
        routes = dict.fromkeys(("http_proxy", "https_proxy", "npm_config_registry"), _URL)
        routes["no_proxy"] = ",".join(self._inside)
        quiet = {f"npm_config_{key}": "false" for key in ("audit", "fund", "update_notifier")}
        # With no other host in reach, a lock file's addresses can only be meant for the registry.
        node = _NODE_USES_PROXY if self.hosts else {"npm_config_replace_registry_host": "always"}
        # Both cases are set: curl reads one variable only in lower case, and Deno another only in upper case.
        return routes | {name.upper(): value for name, value in routes.items()} | quiet | node

    @property
    def log(self) -> str:
        """A line of JSON for each request."""
        unlogged = self._requests - len(self._lines)
        return "".join(self._lines) + (json.dumps({"unlogged": unlogged}) + "\n" if unlogged else "")

    @cached_property
    def registry(self) -> "Registry":
        from supaevals.sandbox.egress.registry import Registry

        return Registry(_URL, None if self.hosts is None else read_npmrc())

    @contextmanager
    def serving(self, site: Site) -> Iterator[dict[str, str]]:
        """Answer for the site's hosts, and yield the variables that programs need besides `env`.

        Enter before the programs start, since they read the trusted authorities once. A host that `hosts` allows is
        still reached directly.
        """
        self.sites = dict.fromkeys(site.hosts, (site, server_context(site.hosts, self._authorities)))
        try:
            yield dict(_NODE_USES_PROXY)
        finally:
            self.sites = {}

    def note(self, method: str, target: str, status: int, notes: str) -> None:
        words = {"method": method, "target": target, "notes": notes}
        entry = {"at": datetime.now(UTC).isoformat(timespec="milliseconds"), "status": status}
        with self._lock:
            self._requests += 1
            if self._requests <= MAX_LOGGED:
                short = {key: text[:_MAX_LOGGED_CHARACTERS] for key, text in words.items()}
                self._lines.append(json.dumps(entry | short) + "\n")

    def serve(self, listener: socket.socket) -> None:
        with suppress(OSError):
            while self._slots.acquire():
                connection, _ = listener.accept()
                self._open.add(connection)
                threading.Thread(target=self._answer, args=(connection,), daemon=True).start()

    def close(self) -> None:
        for connection in list(self._open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        if "registry" in vars(self):
            self.registry.close()

    def _answer(self, connection: socket.socket) -> None:
        try:
            with connection, suppress(OSError):
                _RequestHandler(connection, self)
                connection.shutdown(socket.SHUT_WR)
                # Closing with an unread body would reset the connection and lose the answer.
                while connection.recv(1 << 16):
                    pass
        finally:
            self._open.discard(connection)
            self._slots.release()


class _RequestHandler(BaseHTTPRequestHandler):
    """Handles one request and then closes the connection, so that no request goes unlogged or to another host."""

    rbufsize = 0  # What follows the headers is relayed from the socket.
    timeout = 60

    def __init__(self, connection: socket.socket, egress: Egress, tls_host: str = "") -> None:
        self.egress = egress
        self.tls_host = tls_host
        """The site's host, if this request came within a TLS connection that the proxy itself answered."""
        self.answered = False
        super().__init__(connection, ("", 0), None)  # type: ignore[arg-type]

    def answer(self) -> None:
        try:
            if self.tls_host:
                path, self.path = self.path, f"https://{self.tls_host}{self.path}"
                self._serve_page(self.tls_host, path)
            elif self.path.startswith(("/", _URL)):
                self._serve_package("/" + self.path.removeprefix(_URL).removeprefix("/"))
            else:
                self._forward()
        except EgressRefused as refusal:
            if not self.answered:
                self.egress.refused.append(self.command)
                self._begin(refusal.status, str(refusal), {"content-type": "application/json"})
                self.wfile.write(json.dumps({"error": str(refusal)}).encode() + b"\n")

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_CONNECT = answer

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        self.egress.note(self.command or "", self.requestline, code, "it is not a request that a proxy takes")
        super().send_error(code, message, explain)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _serve_package(self, path: str) -> None:
        if self.command != "GET":
            raise EgressRefused(403, "this registry only hands out packages")
        try:
            with self.egress.registry.get(path) as answer:
                self.egress.outages.pop(path, None)
                self._begin(200, f"from the {answer.source}", {"content-type": answer.content_type})
                for chunk in answer.body:
                    self.connection.sendall(chunk)
        except EgressRefused as refusal:
            if refusal.status == 502 and len(self.egress.outages) < MAX_LOGGED:
                self.egress.outages[path] = Incident(str(refusal))
            raise

    def _forward(self) -> None:
        form = r"([\w.-]+):(\d{1,5})()" if self.command == "CONNECT" else r"http://([\w.-]+)(?::(\d{1,5}))?(/.*|)"
        if not (target := re.fullmatch(form, self.path, re.ASCII)):
            raise EgressRefused(403, "this machine reaches hosts by name, over HTTP and HTTPS")
        host, port = target[1].lower(), int(target[2] or 80)
        if tunnel.is_allowed(host, port, self.egress.hosts or ()):
            self._relay(host, port, target[3] or "/")
        elif host in self.egress.sites and self.command == "CONNECT" and port == 443:
            self._answer_tls(host)
        elif host in self.egress.sites and self.command != "CONNECT" and port == 80:
            self._serve_page(host, target[3] or "/")
        else:
            raise EgressRefused(403, f"this machine may not reach {host}:{port}")

    def _site(self, host: str) -> tuple[Site, ssl.SSLContext]:
        if not (served := self.egress.sites.get(host)):
            raise EgressRefused(403, f"this machine may no longer reach {host}")
        return served

    def _answer_tls(self, host: str) -> None:
        _, context = self._site(host)
        self._begin(200, "answered by the proxy")
        with context.wrap_socket(self.connection.dup(), server_side=True) as opened:
            _RequestHandler(opened, self.egress, host)
            opened.unwrap()

    def _serve_page(self, host: str, path: str) -> None:
        site, _ = self._site(host)
        if self.command not in ("GET", "HEAD"):
            raise EgressRefused(403, f"this machine may only read pages of {host}")
        page = site.get(path, {name.lower(): value for name, value in self.headers.items()})
        self._begin(page.status, page.notes, {**page.headers, "content-length": str(len(page.body))})
        if self.command == "GET":
            self.connection.sendall(page.body)

    def _relay(self, host: str, port: int, path: str) -> None:
        with tunnel.connect(host, port) as remote:
            if self.command == "CONNECT":
                self._begin(200, "connected")
            else:
                self.egress.note(self.command, self.path, 200, "connected")
                remote.sendall(self._head(path))
            tunnel.relay(self.connection, remote)

    def _head(self, path: str) -> bytes:
        kept = [f"{name}: {value}" for name, value in self.headers.items() if name.lower() not in _HOP_HEADERS]
        lines = [f"{self.command} {path} HTTP/1.1", f"Host: {urlsplit(self.path).netloc}", *kept, "Connection: close"]
        return "\r\n".join([*lines, "", ""]).encode("latin-1")

    def _begin(self, status: int, notes: str, headers: Mapping[str, str] | None = None) -> None:
        self.answered = True
        self.egress.note(self.command, self.path, status, notes)
        self.send_response_only(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()


@contextmanager
def open_egress(sandbox: Sandbox, hosts: Sequence[str] | None) -> Iterator[Egress]:
    """Serve the sandbox's proxy.

    The agent may reach `hosts` and the user's npm registry. If `hosts` is None it may reach neither, and only pinned
    packages install.

    Call before the agent starts, and once the sandbox's own servers have their names.
    """
    inside = [*sandbox.reach(layout.ETC / "hosts").read_text().split(), "0.0.0.0", "::1"]
    egress = Egress(hosts, inside, sandbox.reach(layout.AUTHORITY))
    if hosts:
        with sandbox.reach(layout.AUTHORITY).open("ab", buffering=0) as trusted:
            trusted.write(tunnel.public_authorities())
    with sandbox.listen(PORT) as listener:
        thread = threading.Thread(target=egress.serve, args=(listener,), daemon=True)
        thread.start()
        try:
            yield egress
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            egress.close()
            thread.join()
