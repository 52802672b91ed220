"""Answers the requests to an eval's outside services, and keeps them for the checks."""

import asyncio
import socket
from dataclasses import replace
from datetime import UTC, datetime

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from supaevals.core.outside import OutsideRequest, OutsideRoute, OutsideServices
from supaevals.sandbox import layout, tls
from supaevals.stack import web
from supaevals.stack.outside.control import Control
from supaevals.stack.outside.replies import reply
from supaevals.stack.outside.state import OutsideState
from supaevals.stack.ports import OUTSIDE_ADDRESS
from supaevals.stack.project import Service, StackProject


class Outside(Service):
    """The hosted and the local project share one, which belongs to whichever comes first."""

    def __init__(self, project: StackProject, services: OutsideServices, state: OutsideState) -> None:
        super().__init__(project)
        self._services = services
        self._state = state

    def listen(self) -> None:
        """Call before any other program starts, since programs read the trusted authorities once."""
        certificate = layout.SCRATCH / "outside.pem"
        layout.add_hosts(OUTSIDE_ADDRESS, *self._services)
        # The first name goes into the certificate's subject, which is too short for some hosts.
        tls.issue(["outside.invalid", *self._services], certificate, layout.AUTHORITY)
        for_checks = socket.socket(socket.AF_UNIX)
        for_checks.bind(str(layout.OUTSIDE_SOCKET))
        for_checks.listen()
        app = web.service_app(self)
        for server, listener in (
            (web.server(app), web.listen(OUTSIDE_ADDRESS, 80)),
            (web.server(app, certificate), web.listen(OUTSIDE_ADDRESS, 443)),
            (web.server(web.service_app(Control(self.project, self._state))), for_checks),
        ):
            self.project.background(server.serve([listener]))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.project.not_built("A WebSocket to an outside service")(scope, receive, send)
            return
        request, delay = await _read(Request(scope, receive)), 0.0
        answer: Response
        if request.host not in self._services:
            answer = JSONResponse({"message": "No such host is served here"}, 421)
        elif found := self._route_for(request):
            answer, delay = reply(found[0], request, found[1]), found[0].delay
        else:  # The real service may well have this route, so a result that rests on it is not the agent's.
            answer = self.project.not_built(f"{request.method} {request.host}{request.path[:200]}")
        self._state.note(replace(request, status=answer.status_code))
        await asyncio.sleep(delay)
        await answer(scope, receive, send)

    def _route_for(self, request: OutsideRequest) -> tuple[OutsideRoute, dict[str, str]] | None:
        for change in self._state.changes:
            is_open = change.host == request.host and change.times != 0
            if is_open and (parameters := change.route.pattern.match(request)) is not None:
                change.times = change.times and change.times - 1
                return change.route, parameters
        for route in self._services[request.host]:
            if (parameters := route.pattern.match(request)) is not None:
                return route, parameters
        return None


async def _read(request: Request) -> OutsideRequest:
    headers = {name: ", ".join(request.headers.getlist(name)) for name in request.headers}
    host = headers.get("host", "").partition(":")[0].lower()
    path, query, body = request.scope["path"], dict(request.query_params), await request.body()
    return OutsideRequest(host, request.method, path, query, headers, body, datetime.now(UTC))
