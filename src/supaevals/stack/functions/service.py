"""The Edge Functions service: it holds the deployed functions and secrets, and routes calls to workers."""

import asyncio
import time
import uuid
from collections.abc import Mapping

from pydantic import ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Message, Receive, Scope, Send

from supaevals.core.errors import InputError
from supaevals.core.project import Seed
from supaevals.stack.functions import errors
from supaevals.stack.functions.bundle import fetch_ahead
from supaevals.stack.functions.config import Limits
from supaevals.stack.functions.environment import MAX_SECRETS, Secret, check_secret, default_secrets
from supaevals.stack.functions.relay import relay
from supaevals.stack.functions.source import SLUG, EdgeFunction, Rejected, Source, now_in_milliseconds
from supaevals.stack.functions.verify import check_caller
from supaevals.stack.functions.worker import Worker
from supaevals.stack.project import Service, StackProject

MAX_WARM_WORKERS = 6
MAX_WORKERS = 24
MAX_REQUESTS = 200
"""The limit on concurrent requests. It also stops a function that calls itself forever."""

_GRACE_SECONDS = 5
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


def change_key(slug: str) -> str:
    """A function's key in `StackProject.refused_changes`."""
    return f"the function {slug}"


class Functions(Service):
    def __init__(self, project: StackProject) -> None:
        super().__init__(project)
        self.config = Limits()
        self.deployed: dict[str, EdgeFunction] = {}
        self.drafts: dict[str, EdgeFunction] = {}
        """Functions that are uploaded but not yet live, since the CLI deploys several functions in two steps."""
        self.secrets: dict[str, Secret] = {}
        self._workers: list[Worker] = []
        """The workers, with the most recently used last."""

    async def start(self, seed: Seed) -> None:
        place = "the functions config"
        try:
            self.config = Limits.model_validate(seed.config.get("functions", {}))
            place = "secrets"
            self.set_secrets(seed.secrets)
            for function in seed.functions:
                place = f"functions/{function.slug}"
                source = (
                    Source.of(function.files, function.entrypoint, function.import_map)
                    if function.entrypoint
                    else Source.from_functions_folder(function.slug, function.files)
                )
                self.deploy(function.slug, source, verify_jwt=function.verify_jwt)
        except (Rejected, ValidationError) as error:
            raise InputError(f"{place}: {error}") from error

    def deploy(self, slug: str, source: Source, *, verify_jwt: bool = True, name: str | None = None) -> EdgeFunction:
        """Deploy without running any code, so code that cannot load gives BOOT_ERROR when called. Raises `Rejected`."""
        return self.publish(self.draft(slug, source, verify_jwt=verify_jwt, name=name))

    def draft(self, slug: str, source: Source, *, verify_jwt: bool, name: str | None) -> EdgeFunction:
        """Create the function's next version, without making it live."""
        if not SLUG.fullmatch(slug):
            raise Rejected("Invalid Function name. Must start with a letter, and have only letters, digits, - and _.")
        if last := self.deployed.get(slug):
            function = EdgeFunction(
                last.id, slug, name or last.name, last.version + 1, source, verify_jwt, last.created_at
            )
        else:
            function = EdgeFunction(str(uuid.uuid4()), slug, name or slug, 1, source, verify_jwt, now_in_milliseconds())
        self.drafts[slug] = function
        return function

    def publish(self, function: EdgeFunction) -> EdgeFunction:
        last = self.deployed.get(function.slug)
        if not last or last.source.files != function.source.files:
            self.project.refused_changes.pop(change_key(function.slug), None)
        self.remove(function.slug)
        self.deployed[function.slug] = function
        return function

    def remove(self, slug: str) -> None:
        """Remove the function. Calls that are under way still finish."""
        self.deployed.pop(slug, None)
        self.drafts.pop(slug, None)
        for worker in self._workers:
            worker.retired |= worker.function.slug == slug

    def remove_all(self) -> None:
        """Remove every function and every secret."""
        for slug in [*self.deployed, *self.drafts]:
            self.remove(slug)
        self.secrets.clear()

    def set_secrets(self, values: Mapping[str, str]) -> None:
        """Add or replace all of these secrets, or raise `Rejected`. The next call to a function sees them."""
        for name, value in values.items():
            check_secret(name, value)
        if len(self.secrets.keys() | values.keys()) > MAX_SECRETS:
            raise Rejected(f"You can only store {MAX_SECRETS} secrets per project at maximum.")
        self.secrets |= {name: Secret(value) for name, value in values.items()}

    def environment(self, function: EdgeFunction) -> dict[str, str]:
        return {name: secret.value for name, secret in self.secrets.items()} | default_secrets(self.project)

    def sources(self) -> list[Source]:
        """The code of each function that a call could reach now."""
        return [function.source for function in self.deployed.values()]

    async def fetch_packages(self) -> None:
        for source in self.sources():
            await fetch_ahead(self.project, source)

    async def prepare_for_grading(self) -> None:
        """Ends the workers, so that no grade rests on what a function keeps in memory. Busy ones get a few seconds."""
        deadline = time.monotonic() + _GRACE_SECONDS
        while any(worker.busy for worker in self._workers) and time.monotonic() < deadline:
            await asyncio.sleep(0.02)
        await self.stop()

    async def stop(self) -> None:
        lives = [worker.life for worker in self._workers]
        for life in lives:
            life.cancel()
        await asyncio.gather(*lives, return_exceptions=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self.project.not_built("A WebSocket to an Edge Function")(scope, receive, send)
        elif scope["path"] == "/_internal/health" and not self.project.hosted:
            await JSONResponse({"message": "ok"})(scope, receive, send)
        else:
            await self._call(Request(scope, receive), send)

    async def _call(self, request: Request, send: Send) -> None:
        began = time.monotonic()
        function = self.deployed.get(request.scope["path"].split("/")[1])
        about = function.log_attributes(self.project.ref) if function else {}

        async def logging_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                about["execution_time_ms"] = round((time.monotonic() - began) * 1000)
                self._log(request, message["status"], about)
            await send(message)

        body = await request.body()
        answer: Response | None
        if function is None:
            answer = errors.NOT_FOUND.response()
        elif refusal := self._refusal(function, request):
            answer = refusal.response()
        elif worker := self._worker(function):
            about["execution_id"] = worker.execution_id
            with worker.held():
                answer = await relay(worker, request, body, logging_send)
            if answer and worker.unavailable:
                answer = self.project.not_built(str(worker.unavailable))
        else:
            answer = errors.RESOURCE_LIMIT.response()
        if answer:
            await answer(request.scope, request.receive, logging_send)

    def _refusal(self, function: EdgeFunction, request: Request) -> errors.PlatformResponse | None:
        if request.method not in _METHODS:
            return errors.BAD_METHOD
        if function.verify_jwt and request.method != "OPTIONS":
            return check_caller(request.headers, self.project.keys)
        return None

    def _worker(self, function: EdgeFunction) -> Worker | None:
        """Return a warm worker whose code and secrets are current, or else a new worker. None if at capacity."""
        workers = self._workers = [worker for worker in self._workers if not worker.life.done()]
        if sum(worker.requests for worker in workers) >= MAX_REQUESTS:
            return None
        for worker in workers:
            worker.retired |= worker.env != self.environment(worker.function)
        warm = [worker for worker in workers if not worker.retired]
        if chosen := next((worker for worker in warm if worker.function is function), None):
            workers.remove(chosen)
        elif len(workers) < MAX_WORKERS:
            chosen = Worker(self.project, function, self.environment(function), self.config)
            if len(warm) >= MAX_WARM_WORKERS:
                warm[0].retired = True
        else:
            return None
        workers.append(chosen)
        return chosen

    def _log(self, request: Request, status: int, about: Mapping[str, object]) -> None:
        path, query = f"/functions/v1{request.scope['path']}", request.scope["query_string"].decode(errors="replace")
        url = self.project.api_url + path + (f"?{query}" if query else "")
        attributes = {
            **about,
            "request.method": request.method,
            "request.url": url,
            "request.pathname": path,
            "request.headers.user_agent": request.headers.get("user-agent", ""),
            "response.status_code": status,
        }
        severity = "error" if status >= 500 else "warn" if status >= 400 else "info"
        self.project.log("function_edge_logs", f"{request.method} | {status} | {url}", attributes, severity)
