"""`--stack docker`: the local project runs in Supabase's own containers, on the user's Docker."""

import atexit
import logging
import shutil
import socket
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from supaevals.core.errors import HarnessError, InputError
from supaevals.core.project import Endpoints
from supaevals.core.saved_state import SavedState
from supaevals.runtimes.native import NativeRuntime
from supaevals.sandbox import layout
from supaevals.sandbox.sandbox import Sandbox, open_sandbox
from supaevals.stack.docker.daemon import DockerDaemon, find_daemon
from supaevals.stack.docker.forwarding import LOOPBACK, forwarded
from supaevals.stack.docker.stack import DockerStack
from supaevals.stack.stack import start_stack
from supaevals.toolchain.cache import cache_dir

PORTS = range(54320, 54330)

_WARNING = (
    "warning: --stack docker gives the agent your Docker daemon. With it, the agent can read and change any file on "
    "this machine, your keys and the evals' answers among them, and reach any host. Use a machine that you can discard."
)


class DockerRuntime(NativeRuntime):
    """For local-stack evals. The hosted project, if there is one, still runs on the native stack."""

    max_concurrent = 1
    """The containers take the host's ports."""

    def check(self) -> None:
        if self.eval.outside():
            raise InputError(f"{self.eval.id} has stand-ins for outside services, which containers cannot reach")
        _claim_daemon()

    def prepare(self, *, timed: bool) -> dict[str, str]:
        return super().prepare(timed=timed) | {"docker": _claim_daemon().version}

    @contextmanager
    def start(self, saved: SavedState | None = None) -> Iterator[Sandbox]:
        daemon, machine = _claim_daemon(), self.machine
        if not machine:
            raise InputError(f"{self.eval.id} has no local project, so it cannot run on Docker")
        daemon.clean()
        if obstacle := _obstacle(daemon):
            raise HarnessError(obstacle)
        with ExitStack() as held:
            workspace = Path(held.enter_context(TemporaryDirectory(dir=_workspaces(), ignore_cleanup_errors=True)))
            workspace.chmod(0o755)  # Not every container runs as root.
            held.callback(daemon.clean)
            sandbox = held.enter_context(open_sandbox())
            sandbox.reach(layout.AGENT_WORKSPACE).symlink_to(workspace)  # The daemon cannot see a sandbox's memory.
            seed = self.eval.seed() if self.eval.meta.hosted_project else None
            stopped = replace(machine, running=False)
            self.stack = held.enter_context(start_stack(sandbox, seed, machine=stopped, packages=self.packages))
            self._local = DockerStack(sandbox, daemon, machine, held.enter_context(forwarded(sandbox, daemon)))
            self._local.boot(workspace)
            self.workstation = self._local.with_docker(machine.workstation(self.stack.projects.get("hosted")))
            yield sandbox

    @property
    def projects(self) -> dict[str, Endpoints]:
        return self.stack.projects | {"local": self._local.endpoints(self.stack.projects["local"])}

    def prepare_for_grading(self) -> None:
        self.stack.prepare_for_grading()
        self.flags += self._local.prepare_for_grading()

    def move_clock(self, seconds: float, is_last: bool) -> None:
        raise HarnessError("the containers have the machine's clock, so `pass_time` needs the native runtime")

    def save(self, *, secrets: Collection[str] = ()) -> SavedState | None:
        """The containers' volumes belong to the daemon, so they cannot be stored."""
        return None


@cache
def _claim_daemon() -> DockerDaemon:
    """Take this machine's Docker for as long as this process lives."""
    daemon, lock = find_daemon(), FileLock(cache_dir() / "docker.lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError("another sweep is using --stack docker on this machine") from None
    daemon.clean()  # A killed sweep may have left containers.
    shutil.rmtree(_workspaces(), ignore_errors=True)
    _workspaces().mkdir(mode=0o700, exist_ok=True)
    if obstacle := _obstacle(daemon):
        raise InputError(obstacle)
    logging.getLogger("supaevals").warning(_WARNING)
    atexit.register(lock.release)
    atexit.register(daemon.clean)  # Ctrl-C does not wait for the attempt's own teardown.
    return daemon


def _workspaces() -> Path:
    return cache_dir() / "docker-workspaces"


def _obstacle(daemon: DockerDaemon) -> str | None:
    if projects := daemon.other_projects():
        return (
            f"this Docker holds Supabase projects of yours ({', '.join(sorted(projects))}), whose data an attempt "
            "could destroy; set DOCKER_HOST to a daemon that has none"
        )
    for port in PORTS:
        try:
            socket.create_server((LOOPBACK, port)).close()
        except OSError as error:
            return f"--stack docker needs the ports {PORTS[0]} to {PORTS[-1]}, and cannot have {port}: {error.strerror}"
    return None
