"""The stack process's link to the harness, for installing tools and reporting faults."""

import asyncio
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

from supaevals.core.errors import HarnessError
from supaevals.core.faults import Incident, StackFaults
from supaevals.stack.npm.installer import Installer
from supaevals.stack.npm.requests import Answer, Installed, InstallPackages, Wanted

T = TypeVar("T")


class Link:
    def __init__(self, installs: Connection) -> None:
        self.faults = StackFaults()
        self.package_versions: dict[str, str] = {}
        """The version that each `NAME@RANGE` got from the registry. A saved state holds these."""
        self._installed: dict[tuple[tuple[Wanted, ...], ...], Installed] = {}
        self._installs = installs
        self._lock = threading.Lock()

    def fault(self, error: BaseException, *, lasting: bool = False) -> None:
        self.faults.crashes.append(Incident("".join(traceback.format_exception(error)), lasting=lasting))

    async def supply(self, install: Callable[[], T]) -> T:
        """Have the harness, which has the network, call `install`, such as `tool("deno").install`. It must pickle."""
        return cast(T, await asyncio.to_thread(self._ask, install))

    async def install_packages(self, needed: tuple[Wanted, ...], optional: tuple[Wanted, ...]) -> Answer:
        if installed := self._installed.get((needed, optional)):
            return installed
        answer: Answer = await asyncio.to_thread(self._ask, InstallPackages(needed, optional, self.package_versions))
        if isinstance(answer, Installed):
            self._installed[needed, optional] = answer
            self.package_versions = self.package_versions | answer.versions
        return answer

    def _ask(self, install: object) -> Any:
        with self._lock:
            self._installs.send(install)
            answer = self._installs.recv()
        if isinstance(answer, HarnessError):
            self.fault(answer)
            raise answer
        return answer


def serve_installs(installs: Connection, packages: Installer) -> None:
    """The harness's side of `Link.supply`. Returns when the stack process is gone."""
    with installs:
        try:
            while True:
                install = installs.recv()
                try:
                    answer = packages.answer(install) if isinstance(install, InstallPackages) else install()
                except Exception as error:
                    answer = HarnessError(str(error))
                installs.send(answer)
        except (EOFError, OSError):
            return
