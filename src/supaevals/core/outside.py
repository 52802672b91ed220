"""Stand-ins for outside services: what an eval declares, the stack serves and the checks read."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import parse_qsl

PLACEHOLDER = re.compile(r"\{\{ *([\w.[\]-]+) *\}\}")
"""In the body of a reply, such as `{{uuid}}` or `{{body.amount}}`."""

_REQUEST = re.compile(r"(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|\*) +(/[^\s?#]*)", re.IGNORECASE)
_PARAMETER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class OutsideRequest:
    host: str
    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    """Their names are in lower case."""
    body: bytes
    at: datetime
    status: int = 0
    """What the stand-in answered."""

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @property
    def data(self) -> Any:
        """The body as JSON, or a form's fields. None if it is neither."""
        if "application/x-www-form-urlencoded" in self.headers.get("content-type", "").lower():
            return dict(parse_qsl(self.text, keep_blank_values=True))
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None

    def holds(self, text: str) -> bool:
        """Whether the text is in the path, the query or the body, however JSON or a form has escaped it."""
        waiting: list[object] = [self.path, self.query, self.text, self.data]
        while waiting:
            part = waiting.pop()
            if isinstance(part, str) and text in part:
                return True
            waiting += [*part, *part.values()] if isinstance(part, dict) else part if isinstance(part, list) else []
        return False


@dataclass(frozen=True)
class RequestPattern:
    method: str = "*"
    path: str = "/*"
    """`{name}` stands for one segment, and a `*` at the end for all the rest."""
    headers: dict[str, str] = field(default_factory=dict)
    query: dict[str, str] = field(default_factory=dict)
    contains: str = ""

    def match(self, request: OutsideRequest) -> dict[str, str] | None:
        """Return the path's parameters if the request fits."""
        literals = _PARAMETER.split(self.path.removesuffix("*"))[::2]
        rest = ".*" if self.path.endswith("*") else ""
        found = re.fullmatch("([^/]+)".join(map(re.escape, literals)) + rest, request.path, re.DOTALL)
        fits = (
            self.method in ("*", request.method)
            and all(request.headers.get(name.lower()) == value for name, value in self.headers.items())
            and self.query.items() <= request.query.items()
        )
        if not (found and fits) or (self.contains and not request.holds(self.contains)):
            return None
        return dict(zip(_PARAMETER.findall(self.path), found.groups(), strict=True))


@dataclass(frozen=True)
class OutsideRoute:
    pattern: RequestPattern
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    body: Any = None
    """Text is sent as it is, and other data as JSON."""
    delay: float = 0


OutsideServices = dict[str, list[OutsideRoute]]
"""Each host's routes, in the order in which they are tried."""


def method_and_path(request: str) -> tuple[str, str]:
    if not (found := _REQUEST.fullmatch(request.strip())) or "*" in found[2][:-1]:
        raise ValueError(f"expected a request like POST /emails, GET /users/{{id}} or * /v1/*; not {request!r}")
    return found[1].upper(), found[2]
