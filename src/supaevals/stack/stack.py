"""The harness's handle on a stack process."""

import shutil
import socket
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from multiprocessing.connection import Pipe
from typing import Self

from supaevals.core.errors import InputError
from supaevals.core.faults import StackFaults
from supaevals.core.outside import OutsideServices
from supaevals.core.project import Endpoints, Seed
from supaevals.core.saved_state import Layer, SavedState
from supaevals.sandbox import clock, forkserver, layout
from supaevals.sandbox.job import FunctionRef, Job
from supaevals.sandbox.sandbox import Sandbox, open_sandbox
from supaevals.stack.link import serve_installs
from supaevals.stack.local.machine import Machine
from supaevals.stack.messages import MoveClock, NotSaved, PrepareForGrading, ReportFaults, Restore, Save, Saved
from supaevals.stack.npm.installer import Installer
from supaevals.stack.ports import Ports
from supaevals.stack.postgres.template import template, template_layer

MAX_BOOT_SECONDS = 300
MAX_REPLY_SECONDS = 300

_PROCESS = FunctionRef("supaevals.stack.process", "main")


class Stack:
    """A running stack process. Its methods are safe from any thread."""

    def __init__(self, sandbox: Sandbox, job: Job, layers: tuple[Layer, ...]) -> None:
        self.sandbox = sandbox
        self.flags: list[str] = []
        """Warnings about what a save left out."""
        self._job = job
        self._layers = layers
        self._projects: dict[str, Endpoints] | None = None
        self._announced = False
        self._pending_hosted: Endpoints | None = None
        self._faults = StackFaults()
        self._channel_lock = threading.RLock()

    @property
    def pending_hosted(self) -> Endpoints | None:
        """The hosted project's addresses and keys, which are known before the project is up."""
        with self._channel_lock:
            if not self._announced:
                self._pending_hosted, self._announced = self._job.receive(MAX_BOOT_SECONDS), True
        return self._pending_hosted

    @property
    def projects(self) -> dict[str, Endpoints]:
        """`hosted`, `local` or both. Waits until they are up."""
        return self._projects or self.booted()._projects or {}

    def booted(self) -> Self:
        with self._channel_lock:
            if self._projects is None:
                _ = self.pending_hosted  # That is the process's first message.
                self._projects, self._faults, _ = self._job.receive(MAX_BOOT_SECONDS)
        return self

    def prepare_for_grading(self) -> None:
        """Readies the projects for grading, and brings `projects` up to date."""
        self._ask(PrepareForGrading())

    def move_clock(self, seconds: float, is_last: bool) -> None:
        if not (library := self.sandbox.reach(clock.LIBRARY)).exists():
            shutil.copyfile(clock.library(), library)
        self._ask(MoveClock(seconds, is_last))

    def faults(self) -> StackFaults:
        self._ask(ReportFaults())
        return self._faults

    def save(self, secrets: Collection[str] = ()) -> SavedState | None:
        """The layers of the last save or restore, and those of the changes since. If None, `flags` says why."""
        with self._channel_lock:
            answer = self._ask(Save(tuple(secrets)))
            if isinstance(answer, NotSaved):
                self._flag(f"the state was not saved, because {answer.reason}")
                return None
            assert isinstance(answer, Saved)
            if answer.redacted:
                self._flag("the agent stored a secret of the experiment, which the snapshot has overwritten")
            self._layers = (*(self._layers or [template_layer()]), *answer.layers)
            return SavedState(answer.taken_at, self._layers)

    def wait(self) -> None:
        """Blocks for as long as the stack process lives, and then raises what it died of."""
        self._job.receive()

    def _ask(self, request: object) -> object:
        with self._channel_lock:
            self.booted()._job.channel.send(request)
            self._projects, self._faults, answer = self._job.receive(MAX_REPLY_SECONDS)
        return answer

    def _flag(self, warning: str) -> None:
        if warning not in self.flags:
            self.flags.append(warning)


@dataclass(frozen=True)
class Served:
    stack: Stack
    endpoints: Endpoints
    """These endpoints work both on the host and inside the stack's sandbox."""


def prepare() -> None:
    """Does ahead of time what only the first stack needs."""
    forkserver.preload(_PROCESS.module)
    template_layer()


@contextmanager
def start_stack(
    sandbox: Sandbox,
    seed: Seed | SavedState | None,
    ports: Ports | None = None,
    outside: Sequence[socket.socket] = (),
    machine: Machine | None = None,
    *,
    wait: bool = True,
    packages: Installer | None = None,
    services: OutsideServices | None = None,
) -> Iterator[Stack]:
    """Start a hosted project from a seed, and a local project from a machine.

    Without `wait`, they may still be booting.

    A saved state takes the place of the seed and of the machine's workspace.
    """
    layers = seed.layers if isinstance(seed, SavedState) else ()
    on_own_template = bool(layers) and layers[0].name == template_layer().name
    start = (
        Restore(layers[on_own_template:], on_own_template, seed.for_new_agent) if isinstance(seed, SavedState) else seed
    )
    ours, theirs = Pipe()
    with theirs:
        descriptors = [theirs.fileno(), *(listener.fileno() for listener in outside)]
        job = sandbox.start(descriptors, _PROCESS, start, machine, template(), ports or Ports(), services or {})
    threading.Thread(target=serve_installs, args=[ours, packages or Installer()], daemon=True).start()
    with job:
        stack = Stack(sandbox, job, layers)
        yield stack.booted() if wait else stack


@contextmanager
def serve(
    seed: Seed, port: int = 0, db_port: int = 0, published: Sequence[int] = (), services: OutsideServices | None = None
) -> Iterator[Served]:
    """A hosted project on the host's own loopback. Port 0 is any free one.

    In a container, pass the four ports that the container publishes. Their traffic does not arrive on its loopback.
    """
    address, wanted = ("0.0.0.0", published) if published else ("127.0.0.1", (port, db_port, 0, 0))
    prepare()
    with ExitStack() as cleanup:
        listeners = [cleanup.enter_context(_listen_on_host(address, each)) for each in wanted]
        ports = Ports("127.0.0.1", *(listener.getsockname()[1] for listener in listeners))
        sandbox = cleanup.enter_context(open_sandbox())
        stack = cleanup.enter_context(start_stack(sandbox, seed, ports, listeners, services=services))
        yield Served(stack, from_outside(sandbox, stack.projects["hosted"]))


def from_outside(sandbox: Sandbox, inside: Endpoints) -> Endpoints:
    """Return the endpoints with an `admin_db_url` that the harness itself can open."""
    admin_db_url = inside.admin_db_url.replace(str(layout.SCRATCH), str(sandbox.reach(layout.SCRATCH)))
    return replace(inside, admin_db_url=admin_db_url)


def _listen_on_host(address: str, port: int) -> socket.socket:
    from supaevals.stack import web

    try:
        return web.listen(address, port)
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from error
