"""One running copy of a function: its Deno process, its limits and its logs."""

import asyncio
import json
import re
import time
import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from pydantic import BaseModel, Field, ValidationError
from starlette.responses import Response

from supaevals.core.errors import HarnessError
from supaevals.stack.functions import errors
from supaevals.stack.functions.bundle import bundle, url
from supaevals.stack.functions.config import Limits
from supaevals.stack.functions.deno import RUNTIME, Deno, ResourceUsage, run_deno
from supaevals.stack.functions.packages import STAND_INS, ImportUnavailable
from supaevals.stack.functions.source import EdgeFunction, Rejected
from supaevals.stack.npm.requests import RegistryFailed
from supaevals.stack.project import StackProject

ADDRESS = "127.0.0.3"
"""Workers have their own address, so that a worker's port never clashes with one that a project needs."""

MAX_LOG_EVENTS_IN_TEN_SECONDS = 100

_BOOT_CPU_SECONDS = 10
"""Extra CPU time for booting. The platform compiles a function when it is deployed, and we do when it boots."""

_MAX_OUTPUT_LINES = 400_000
"""Reading output costs the stack process time, so a worker that prints more lines counts as out of CPU."""

_DENO_MEGABYTES = 64
_WATCH_SECONDS = 0.05
_NEVER_SERVED = "EventLoopCompleted"
_PERMISSIONS = ("--allow-net", "--allow-env", "--allow-sys", "--allow-read", "--allow-write=/tmp")
_MISSING_EXPORT = re.compile(r"module '(.+)' does not provide an export named '(.+)'")


class _Report(BaseModel):
    """A line from `runtime/reports.js`. The function can forge one, so a report may affect only its own worker."""

    event: Literal["linked", "listening", "log", "tasks", "unbuilt"]
    level: Literal["debug", "info", "warning", "error"] = "info"
    message: str = ""
    number: int = Field(default=0, ge=0, le=65535)


class Worker:
    def __init__(self, project: StackProject, function: EdgeFunction, env: dict[str, str], limits: Limits) -> None:
        self.project = project
        self.function = function
        self.env = env
        self.limits = limits
        self.execution_id = str(uuid.uuid4())
        self.requests = 0
        self.retired = False
        """A retired worker takes no new request, and ends when its work is done."""
        self.port: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self.failure: Response = errors.WORKER_ERROR.response()
        """The response for the requests that were still open when the worker ended."""
        self.unavailable: ImportUnavailable | None = None
        """The import that failed because we lack the package, if any. Each request then counts as a use of that gap."""
        self._started_at = time.monotonic()
        self._linked = False
        self._inexact_imports: set[str] = set()
        self._output_lines = 0
        self._background_tasks = 0
        self._deno: Deno | None = None
        self._usage = ResourceUsage()
        self._cpu_allowance: float = _BOOT_CPU_SECONDS
        self._log_window, self._logged = self._started_at, 0
        self.life = project.background(self._run())

    @property
    def busy(self) -> bool:
        return bool(self.requests or self._background_tasks) and not self.life.done()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Count a request as open while the block runs."""
        self.requests += 1
        try:
            yield
        finally:
            self.requests -= 1

    def grant_cpu(self) -> None:
        """Renew the worker's CPU allowance. Call this as each request is handed to the worker."""
        if self._deno:
            self._cpu_allowance = self._deno.usage().cpu_seconds + self.limits.cpu_seconds * self.requests

    async def _run(self) -> None:
        source = self.function.source
        try:
            bundled = await bundle(self.project, source)
            self._inexact_imports = bundled.inexact
            self._started_at = time.monotonic()  # Installing Deno is not the function's time.
            # A package such as Express listens through `node:http`, and no import map reaches into a package.
            before = STAND_INS + ("node-http.js" if bundled.packages else "nothing.js")
            imports = {"entrypoint": url(source.entrypoint), "before-packages": before}
            config = {"nodeModulesDir": "manual", "imports": imports, "scopes": bundled.scopes}
            serving = {"deno.json": json.dumps(config), "worker.json": json.dumps(self._settings()), **bundled.modules}
            deno = run_deno(self.project, source, *self._arguments(), serving=serving, packages=bundled.packages)
            async with deno as self._deno:
                await self._supervise(self._deno)
        except Rejected as error:
            self._fail_to_boot(str(error))
        except ImportUnavailable as error:
            self.unavailable = error
        except RegistryFailed as error:
            self.project.link.fault(error)
            self.failure = errors.registry_failed(str(error)).response()
        finally:
            self.retired = True

    def _settings(self) -> dict[str, object]:
        own = {
            "SB_EXECUTION_ID": self.execution_id,
            "SB_REGION": "us-east-1",
            "DENO_DEPLOYMENT_ID": self.function.deployment_id(self.project.ref),
            "SUPABASE_FUNCTION_SLUG": self.function.slug,
        }
        return {"hostname": ADDRESS, "env": {**self.env, **own}}

    def _arguments(self) -> list[str]:
        heap = f"--v8-flags=--max-old-space-size={self.limits.memory_megabytes}"
        offline = ["--config=/deno.json", "--cached-only", "--no-remote", "--no-lock", "--no-code-cache"]
        return ["run", "--quiet", heap, *offline, *_PERMISSIONS, str(RUNTIME / "main.js")]

    async def _supervise(self, deno: Deno) -> None:
        output = asyncio.gather(self._read_reports(deno.stdout), _tail(deno.stderr))
        reason = None
        try:
            while not (reason or output.done()):
                await asyncio.wait([output], timeout=_WATCH_SECONDS)
                reason = None if output.done() else self._reason_to_end(deno)
        finally:
            self.retired = True
            deno.kill()
            error_output = (await output)[1]
        if reason or "out of memory" in error_output.lower():
            self._shut_down(reason or "Memory")
        else:
            self._explain_exit(error_output)

    def _reason_to_end(self, deno: Deno) -> str | None:
        self._usage, age = deno.usage(), time.monotonic() - self._started_at
        if self._usage.cpu_seconds > self._cpu_allowance or self._output_lines > _MAX_OUTPUT_LINES:
            return "CPUTime"
        if self._usage.memory_bytes > (self.limits.memory_megabytes + _DENO_MEGABYTES) << 20:
            return "Memory"
        if age > self.limits.wall_clock_seconds:
            return "WallClockTime"
        if age > self.limits.idle_seconds and not self.port.done():
            return _NEVER_SERVED
        self.retired |= age > self.limits.wall_clock_seconds / 2
        return "EarlyDrop" if self.retired and not self.busy else None

    def _shut_down(self, reason: str) -> None:
        refusal = errors.idle_timeout(self.limits.idle_seconds) if reason == _NEVER_SERVED else errors.RESOURCE_LIMIT
        self.failure = refusal.response()
        if message := {"CPUTime": "CPU Time exceeded", "Memory": "Memory limit exceeded"}.get(reason):
            self._log("Shutdown", message, "error", reason=reason)
        used = {"cpu_time_used": round(self._usage.cpu_seconds * 1000), "memory_used.total": self._usage.memory_bytes}
        self._log("Shutdown", "shutdown", "log", reason=reason, **used)

    def _explain_exit(self, error_output: str) -> None:
        if error_output.startswith("bwrap:") and not self._linked:
            raise HarnessError(f"Deno did not start: {error_output}")
        error_output = error_output.removeprefix("error: ")
        if not self._linked:
            self._fail_to_boot(error_output)
        elif error_output or self.port.done():
            error = re.sub(r"^Uncaught (\(in promise\) )?", "", error_output) or "The function exited"
            self._log("UncaughtException", f"event loop error: {error}", "error")
        else:  # The function never began to serve. The platform would keep the caller waiting.
            self._shut_down(_NEVER_SERVED)

    def _fail_to_boot(self, reason: str) -> None:
        self._log("BootFailure", f"worker boot error: {reason}", "error")
        self.failure = errors.BOOT_ERROR.response()
        if missing := _MISSING_EXPORT.search(reason):
            specifier, name = missing.groups()
            if specifier in self._inexact_imports:
                self.unavailable = ImportUnavailable(f"{name} from {specifier}")

    async def _read_reports(self, stdout: asyncio.StreamReader) -> None:
        async for line in _lines(stdout):
            self._output_lines += 1
            if line.strip() and self._output_lines <= _MAX_OUTPUT_LINES:
                self._handle_report(_parse(line))
            if self._output_lines % 1000 == 0:
                await asyncio.sleep(0)

    def _handle_report(self, report: _Report) -> None:
        if report.event == "linked" and not self._linked:
            self._linked = True
            milliseconds = round((time.monotonic() - self._started_at) * 1000)
            self._log("Boot", f"booted (time: {milliseconds}ms)", "log", boot_time=milliseconds)
        elif report.event == "listening" and not self.port.done():
            self.port.set_result(report.number)
        elif report.event == "tasks":
            self._background_tasks = report.number
        elif report.event == "unbuilt":
            self.project.not_built("Supabase.ai in an Edge Function")
        elif report.event == "log" and self._may_log():
            self._log("Log", report.message, report.level)

    def _may_log(self) -> bool:
        if time.monotonic() - self._log_window > 10:
            self._log_window, self._logged = time.monotonic(), 0
        self._logged += 1
        return self._logged <= MAX_LOG_EVENTS_IN_TEN_SECONDS

    def _log(self, event_type: str, message: str, level: str, **more: object) -> None:
        about = {"event_type": event_type, "level": level, "execution_id": self.execution_id, **more}
        severity = {"log": "info", "warning": "warn"}.get(level, level)
        self.project.log("function_logs", message, self.function.log_attributes(self.project.ref) | about, severity)


def _parse(line: bytes) -> _Report:
    try:
        return _Report.model_validate_json(line)
    except ValidationError:
        return _Report(event="log", message=line.decode(errors="replace"))


async def _lines(stream: asyncio.StreamReader) -> AsyncIterator[bytes]:
    while not stream.at_eof():
        with suppress(ValueError):  # A line that is longer than any report is dropped.
            yield await stream.readline()


async def _tail(stream: asyncio.StreamReader) -> str:
    kept = b""
    while chunk := await stream.read(1 << 16):
        kept = (kept + chunk)[-(1 << 14) :]
    return kept.decode(errors="replace").strip()
