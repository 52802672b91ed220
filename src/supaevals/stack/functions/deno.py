"""Deno, confined to one function's files."""

import asyncio
import os
import signal
import tempfile
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from supaevals.sandbox.confine import Confinement
from supaevals.stack.functions.source import Source
from supaevals.stack.project import StackProject
from supaevals.toolchain.tools import tool

ROOT = PurePosixPath("/var/tmp/sb-compile-edge-runtime")
"""Where Deno sees the deployment's folder. The platform's stack traces name the same place."""

RUNTIME = PurePosixPath("/runtime")
"""Where Deno sees our `runtime` folder."""

PACKAGES = PurePosixPath("/var")
"""Where Deno sees the packages from the registry. Those of the toolchain are one folder further up."""

_TOOLS = ("deno", "function-packages")
_ENV = {"NO_COLOR": "1", "DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PROMPT": "1", "DENO_DIR": "/tmp/.deno"}
_TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")
_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


def install_runtime() -> None:
    """Installs Deno and the packages that functions can import. The first deploy or call does so if need be."""
    for name in _TOOLS:
        tool(name).install()


@dataclass(frozen=True)
class ResourceUsage:
    cpu_seconds: float = 0
    memory_bytes: int = 0


class Deno:
    def __init__(self, bubblewrap: Process) -> None:
        assert bubblewrap.stdout and bubblewrap.stderr
        self.stdout, self.stderr = bubblewrap.stdout, bubblewrap.stderr
        self._bubblewrap = bubblewrap
        self._pid: int | None = None

    def usage(self) -> ResourceUsage:
        """Return the main thread's CPU time and the memory not mapped from files. Both are zero after Deno ends."""
        if self._pid is None:
            self._pid = next((pid for init in _children(self._bubblewrap.pid) for pid in _children(init)), None)
        try:
            user, system = _stat(Path(f"/proc/{self._pid}/task/{self._pid}"))[11:13]
            resident, shared = Path(f"/proc/{self._pid}/statm").read_bytes().split()[1:3]
        except OSError:
            return ResourceUsage()
        return ResourceUsage((int(user) + int(system)) / _TICKS_A_SECOND, (int(resident) - int(shared)) * _PAGE_BYTES)

    def kill(self) -> None:
        if self._bubblewrap.returncode is None:
            # Kill PID 1 of the namespace too, because early in start-up that process outlives bubblewrap.
            for pid in [*_children(self._bubblewrap.pid), self._bubblewrap.pid]:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


@asynccontextmanager
async def run_deno(
    project: StackProject,
    source: Source,
    *arguments: str,
    serving: Mapping[str, str] | None = None,
    packages: Path | None = None,
) -> AsyncIterator[Deno]:
    """Run Deno.

    `serving` holds files to put at `/`; without it, Deno has no network or packages and only reads code.
    """
    if not all(tool(name).installed for name in _TOOLS):
        await project.link.supply(install_runtime)
    with tempfile.TemporaryDirectory(prefix="function-", dir=project.folder) as temporary:
        read = {str(ROOT): Path(temporary, "deployment")}
        source.write(read[str(ROOT)])
        if serving:
            for name in ("node_modules", "package.json"):
                read[f"/{name}"] = tool("function-packages").folder / name
                read |= {str(PACKAGES / name): packages / name} if packages else {}
            read[str(RUNTIME)] = Path(__file__).parent / "runtime"
            for name, text in serving.items():
                read[f"/{name}"] = Path(temporary, PurePosixPath(name).name)
                read[f"/{name}"].write_text(text, encoding="utf-8")
        confinement = Confinement((tool("deno"),), read, env=_ENV, cwd=str(ROOT / source.home), network=bool(serving))
        command = confinement.command("deno", *arguments)
        process = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, limit=1 << 17)
        deno = Deno(process)
        try:
            yield deno
        finally:
            deno.kill()
            await process.communicate()


def _stat(process: Path) -> list[bytes]:
    """Return the fields of /proc/PID/stat that follow the program's name."""
    return (process / "stat").read_bytes().rpartition(b")")[2].split()


def _children(parent: int) -> list[int]:
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if int(_stat(process)[1]) == parent:
                found.append(int(process.name))
    return found
