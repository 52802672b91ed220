"""What a check can do with an eval's stand-in for an outside service."""

import secrets
from contextlib import ExitStack
from dataclasses import asdict
from datetime import datetime
from typing import Any

import httpx
from pydantic import ValidationError

from supaevals.catalog.files import explain
from supaevals.catalog.outside import RouteForm
from supaevals.core.errors import HarnessError, InputError
from supaevals.core.outside import OutsideRequest, RequestPattern, method_and_path
from supaevals.grading.api.connections import MAX_SECONDS
from supaevals.sandbox import layout


class OutsideService:
    def __init__(self, host: str) -> None:
        self.host = host

    def requests(self, request: str = "* /*", *, contains: str = "") -> list[OutsideRequest]:
        """The requests so far that fit, oldest first, whoever sent them and whatever the answer was."""
        try:
            pattern = RequestPattern(*method_and_path(request), contains=contains)
        except ValueError as error:
            raise InputError(str(error)) from None
        kept = _ask("GET", self.host)
        assert not kept["overflowed"], "the outside services got more requests than can be kept"
        requests = (
            OutsideRequest(**each | {"body": each["body"].encode("latin-1"), "at": datetime.fromisoformat(each["at"])})
            for each in kept["requests"]
        )
        return [each for each in requests if pattern.match(each) is not None]

    def reply(self, request: str, *, times: int | None = None, **route: Any) -> ExitStack:
        """Answer otherwise than the eval's routes do: `times` times, or until the `with` block ends if there is one.

        The other arguments are a route's keys: `when`, `status`, `headers`, `body` and `delay`.
        """
        if times is not None and times < 1:
            raise InputError("`times` must be at least 1")
        try:
            changed = RouteForm.model_validate({"request": request, **route}).route()
        except ValidationError as error:
            raise InputError(f"the reply to {request}: {explain(error)[1]}") from None
        id, undo = secrets.token_hex(8), ExitStack()
        _ask("POST", "", {"id": id, "host": self.host, "route": asdict(changed), "times": times})
        undo.callback(_ask, "DELETE", id)
        return undo


def _ask(method: str, path: str, body: object = None) -> Any:
    transport = httpx.HTTPTransport(uds=str(layout.OUTSIDE_SOCKET), verify=False)
    try:
        with httpx.Client(transport=transport, timeout=MAX_SECONDS) as client:
            return client.request(method, f"http://outside/{path}", json=body).raise_for_status().json()
    except httpx.HTTPError as error:
        raise HarnessError(f"this runtime does not serve the eval's outside services: {error}") from error
