"""How much an agent's imports can make the harness fetch. docs/fidelity/edge-functions.md lists these."""

import threading
import time

from supaevals.stack.npm.requests import CannotInstall, RegistryFailed

MAX_PACKAGES = 500
MAX_FILES = 100_000
MAX_UNPACKED_BYTES = 512 << 20
"""These three hold for one function, with all that its packages depend on."""

MAX_RESPONSE_BYTES = 100 << 20
MAX_SECONDS = 180
MAX_REQUESTS_AN_ATTEMPT = 5000
MAX_BYTES_AN_ATTEMPT = 2 << 30

BYTES_A_LINK = 256
"""About what a hard link takes on a disk, with its share of the folders."""


class Allowance:
    """What one attempt may still ask of the registry and write to the cache. Its methods are safe from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._requests = self._bytes = 0
        self._deadline = 0.0

    def begin_install(self) -> None:
        self._deadline = time.monotonic() + MAX_SECONDS

    def spend(self, *, requests: int = 0, size: int = 0) -> None:
        with self._lock:
            self._requests += requests
            self._bytes += size
        if self._requests > MAX_REQUESTS_AN_ATTEMPT or self._bytes > MAX_BYTES_AN_ATTEMPT:
            raise CannotInstall(f"past {MAX_REQUESTS_AN_ATTEMPT} requests or {MAX_BYTES_AN_ATTEMPT >> 20} MiB in all")
        if time.monotonic() > self._deadline:
            raise RegistryFailed(f"the packages did not arrive in {MAX_SECONDS} s")
