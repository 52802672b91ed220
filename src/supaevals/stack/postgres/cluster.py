"""One project's PostgreSQL server."""

import asyncio
import os
import signal
import socket
import struct
from asyncio.subprocess import DEVNULL, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

from psycopg import sql

from supaevals.core.errors import HarnessError
from supaevals.stack.link import Link
from supaevals.stack.postgres.pool import Connection, Pool
from supaevals.stack.postgres.postgis import Supplier
from supaevals.stack.postgres.template import Template, postgres_confinement

ADMIN = "supabase_admin"


class Cluster:
    def __init__(self, template: Template, folder: Path, address: str, port: int, link: Link) -> None:
        self.template = template
        self.link = link
        self.folder = folder
        self.data = folder / "data"
        self.sockets = folder / "run"
        self.log = folder / "postgres.log"
        self.address = address
        self.port = port
        self._server: Process | None = None
        self.settings: dict[str, str] = {}
        """What the server was last started with."""
        self._pools: dict[str, Pool] = {}
        self._postgis: Supplier | None = None

    @property
    def running(self) -> bool:
        return self._server is not None and self._server.returncode is None

    def url(self, role: str) -> str:
        """Return a URL that connects through the Unix socket, which takes no password."""
        return f"postgresql://{role}@/postgres?host={self.sockets}&port={self.port}"

    async def connect(self, role: str) -> Connection:
        """Open a new autocommit session, which the caller must close."""
        return await Connection.connect(self.url(role), autocommit=True, prepare_threshold=None)

    @asynccontextmanager
    async def session(self, role: str) -> AsyncIterator[Connection]:
        """A pooled session, in autocommit. Change its settings only within a transaction."""
        if role not in self._pools:
            self._pools[role] = Pool(lambda: self.connect(role))
        async with self._pools[role].lease() as connection:
            yield connection

    def copy_template(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.template.copy_to(self.data)

    async def start(self, **settings: str) -> None:
        """Starts the server: on a fresh copy of the template the first time, and on its own data after that."""
        if not self.data.exists():
            self.copy_template()
        self.sockets.mkdir(exist_ok=True)
        status = self.data / "postmaster.pid"
        status.unlink(missing_ok=True)
        self.settings = settings = {"listen_addresses": self.address, "port": str(self.port), **settings}
        self._postgis = self._postgis or Supplier(self.template.extensions, self.sockets, self.link)
        await self._postgis.start(self.data)
        confinement = postgres_confinement(self.template.extensions, self.template.server, self.data, self.sockets)
        confinement = replace(confinement, follows_clock=True)
        command = confinement.command("postgres", "-D", "/data", *(f"--{k}={v}" for k, v in settings.items()))
        with self.log.open("ab") as output:
            self._server = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=output, stderr=output)
        while not (status.exists() and "ready" in status.read_text()):
            if not self.running:
                raise HarnessError(f"PostgreSQL did not start: {self.log.read_text(errors='replace')[-1000:]}")
            await asyncio.sleep(0.002)

    async def resume(self, **settings: str) -> None:
        """Starts the server on restored data, and keeps that start out of its log."""
        logged = self.log.stat().st_size if self.log.exists() else 0
        await self.start(**settings)
        os.truncate(self.log, logged)

    async def stop(self) -> None:
        """A clean shutdown, which keeps the data."""
        for pool in self._pools.values():
            await pool.close_idle()
        if self._server and self.running:
            with suppress(ProcessLookupError):
                os.kill(self._postmaster(), signal.SIGINT)
            await self._server.wait()
        if self._postgis:
            self._postgis.stop()

    async def set_password(self, role: str, password: str) -> None:
        async with await self.connect(ADMIN) as admin:
            await admin.execute(sql.SQL("alter role {} password {}").format(sql.Identifier(role), password))

    async def end_busy_sessions(self) -> None:
        """Rolls back what `postgres` and its own roles still have under way, which may hold locks."""
        async with await self.connect(ADMIN) as admin:
            await admin.execute(
                "select pg_terminate_backend(pid, 5000) from pg_stat_activity where backend_type = 'client backend'"
                " and state <> 'idle' and usename !~ '^(supabase_.*admin|authenticator)$'"
            )

    def _postmaster(self) -> int:
        """Return the postmaster's PID as we see it.

        The PID file holds the PID within the postmaster's own namespace.
        """
        with socket.socket(socket.AF_UNIX) as probe:
            probe.connect(str(self.sockets / f".s.PGSQL.{self.port}"))
            return int(struct.unpack("3i", probe.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0])
