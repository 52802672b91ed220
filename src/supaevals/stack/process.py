"""The stack process: boots or restores the projects in a sandbox, then answers the harness's requests."""

import asyncio
import socket
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from multiprocessing.connection import Connection
from pathlib import Path

# Imported for the fork server's sake: these would otherwise load afresh in every attempt.
import anyio._backends._asyncio  # noqa: F401
import cryptography.hazmat.backends.openssl  # noqa: F401
import uvicorn.lifespan.off
import uvicorn.protocols.http.httptools_impl
import uvicorn.protocols.websockets.websockets_sansio_impl  # noqa: F401
from psycopg.conninfo import timeout_from_conninfo

from supaevals.core.errors import HarnessError
from supaevals.core.outside import OutsideServices
from supaevals.core.project import Endpoints, Seed
from supaevals.stack import hosted
from supaevals.stack.auth.config import AuthConfig
from supaevals.stack.functions.service import Functions
from supaevals.stack.gaps.blocked import record_blocked
from supaevals.stack.gaps.extensions import MissingExtensions
from supaevals.stack.jobs.http import HttpSender
from supaevals.stack.jobs.service import Jobs
from supaevals.stack.link import Link
from supaevals.stack.local.machine import Machine
from supaevals.stack.local.stack import LocalStack, add_host_names
from supaevals.stack.messages import MoveClock, NotSaved, PrepareForGrading, Restore, Save, Saved
from supaevals.stack.moving_clock import move_clock
from supaevals.stack.outside.service import Outside
from supaevals.stack.outside.state import OutsideState
from supaevals.stack.ports import Ports
from supaevals.stack.postgres.template import Template
from supaevals.stack.project import StackProject
from supaevals.stack.rest.service import DataApi
from supaevals.stack.state.services import StackState
from supaevals.stack.state.store import Capture, StateStore
from supaevals.stack.state.tree import CannotSave

_WATCH_SECONDS = 0.05
_MAX_FETCH_SECONDS = 200

timeout_from_conninfo({})  # This has the driver read libpq's defaults once, in the fork server.


def main(
    channel: Connection,
    descriptors: list[int],
    start: Seed | Restore | None,
    machine: Machine | None,
    template: Template,
    ports: Ports,
    services: OutsideServices,
) -> None:
    """Run the stack process. A seed gives a hosted project, and a machine gives a local project."""
    link = Link(Connection(descriptors[0]))
    outside = [socket.socket(fileno=descriptor) for descriptor in descriptors[1:]]

    async def run() -> None:
        projects = _Projects(channel, machine, template, link, ports, services)
        await (projects.restore(start) if isinstance(start, Restore) else projects.boot(start, outside))
        answer = None
        while True:
            projects.record_incidents()
            channel.send((projects.endpoints(), link.faults, answer))
            request, answer = await _next_request(channel), None
            if isinstance(request, PrepareForGrading):
                await projects.prepare_for_grading()
            elif isinstance(request, MoveClock):
                await projects.move_clock(request)
            elif isinstance(request, Save):
                answer = await projects.save(request.secrets)

    # Not `asyncio.run`: on an error it would wait for every task to end, and the sandbox ends them faster.
    asyncio.new_event_loop().run_until_complete(run())


class _Projects:
    def __init__(
        self,
        channel: Connection,
        machine: Machine | None,
        template: Template,
        link: Link,
        ports: Ports,
        services: OutsideServices,
    ) -> None:
        self._channel = channel
        self._template = template
        self._link = link
        self._ports = ports
        self._services = services
        self._outside = OutsideState()
        self._hosted: StackProject | None = None
        self._local = LocalStack(machine, template, link) if machine else None
        self._store = StateStore(template)
        self._prepared_for_grading = False
        self._restored_for_grading = False
        self._resuming: asyncio.Task[None] | None = None

    def endpoints(self) -> dict[str, Endpoints]:
        found = {"hosted": hosted.endpoints(self._hosted, self._ports)} if self._hosted else {}
        return found | ({"local": self._local.endpoints()} if self._local else {})

    async def boot(self, seed: Seed | None, outside: list[socket.socket]) -> None:
        self._hosted = hosted.new_project(self._template, self._link, self._ports) if seed else None
        self._take_requests()
        self._channel.send(self.endpoints().get("hosted"))
        if self._hosted and seed:
            await hosted.boot(self._hosted, seed, self._ports, outside)
        if self._local:
            if self._hosted:
                await hosted.offer_tls(self._hosted)
            await self._local.boot(self.endpoints().get("hosted"))

    async def restore(self, saved: Restore) -> None:
        state = self._store.load(saved.layers, on_own_template=saved.on_own_template)
        if bool(state.local) != bool(self._local):
            raise HarnessError("the snapshot and the eval differ in whether there is a local stack")
        if saved.for_new_agent:
            state.forget_last_agent()
        if state.hosted:
            self._hosted = hosted.new_project(self._template, self._link, self._ports, state.hosted.db_password)
            state.hosted.give_to(self._hosted)
        if state.local:
            add_host_names(state.local)
        self._link.package_versions, self._outside = state.package_versions, state.outside
        self._take_requests()
        self._channel.send(self.endpoints().get("hosted"))
        self._store.write_for_start()
        starting = [hosted.restore(self._hosted, state.hosted, self._ports)] if self._hosted and state.hosted else []
        starting += [self._local.restore(state.local)] if self._local and state.local else []
        await asyncio.gather(*starting, asyncio.to_thread(self._store.write_rest))
        for project in self._projects():
            await project.service(DataApi).cache.listen_if_restored()

        faults, elapsed = state.faults, time.monotonic() - state.monotonic
        faults.unbuilt = [replace(each, at=each.at + elapsed) for each in faults.unbuilt]
        faults.crashes = [replace(each, at=each.at + elapsed) for each in faults.crashes]
        self._link.faults = faults
        self._restored_for_grading = state.prepared_for_grading
        self._resuming = asyncio.create_task(self._resume_jobs_once_used())

    async def prepare_for_grading(self) -> None:
        if self._resuming:
            self._resuming.cancel()
        is_prepared = self._restored_for_grading and not _has_been_used() and self._store.workspace_is_unchanged()
        for project in self._projects():  # Jobs come first, because they call the other services.
            await project.service(Jobs).prepare_for_grading()
        if not is_prepared:
            await record_blocked(self._projects())
            for each in (self._hosted, self._local):
                if each:
                    await each.prepare_for_grading()
        with suppress(TimeoutError):
            async with asyncio.timeout(_MAX_FETCH_SECONDS):
                for project in self._projects():
                    await project.service(Functions).fetch_packages()
        self._prepared_for_grading, self._restored_for_grading = True, False

    async def move_clock(self, move: MoveClock) -> None:
        await move_clock(self._projects(), move.seconds, is_last=move.is_last)

    def record_incidents(self) -> None:
        for project in self._projects():
            project.service(MissingExtensions).record_incidents()

    async def save(self, secrets: Collection[str]) -> Saved | NotSaved:
        self.record_incidents()
        capture = Capture()
        try:
            capture.add_agent_files()
            state = StackState.model_construct(
                hosted=await capture.add_project(self._hosted) if self._hosted else None,
                local=self._local.state(await capture.add_project(self._local.project)) if self._local else None,
                faults=self._link.faults,
                monotonic=time.monotonic(),
                prepared_for_grading=self._prepared_for_grading,
                package_versions=self._link.package_versions,
                outside=self._outside,
            )
            ours = f"{self.endpoints()} {AuthConfig()}"
            layers, redacted = self._store.save(capture, state, [secret for secret in secrets if secret not in ours])
            return Saved(layers, redacted, datetime.now(UTC))
        except CannotSave as error:
            return NotSaved(str(error))

    def _take_requests(self) -> None:
        """Call before the projects start, since a seed may send requests, and before the host names are read."""
        for project in self._projects():
            HttpSender(project).listen()
        if self._services:
            Outside(self._projects()[0], self._services, self._outside).listen()

    def _projects(self) -> list[StackProject]:
        return [each for each in (self._hosted, self._local and self._local.project) if each]

    async def _resume_jobs_once_used(self) -> None:
        """Cron and pg_net wait, so that a restored state that is only graded stays as it was saved."""
        while not _has_been_used():
            await asyncio.sleep(_WATCH_SECONDS)
        for project in self._projects():
            await project.service(Jobs).start(Seed())


def _has_been_used() -> bool:
    """Whether the sandbox has had a TCP connection. An agent can reach a project in no other way."""
    names, counts = (
        line.split() for line in Path("/proc/net/snmp").read_text().splitlines() if line.startswith("Tcp:")
    )
    return counts[names.index("PassiveOpens")] != "0"


async def _next_request(channel: Connection) -> object:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(channel.fileno(), readable.set)
    await readable.wait()
    loop.remove_reader(channel.fileno())
    return channel.recv()
