"""An eval's `outside/` folder: a YAML file of routes for each outside service, named after its host."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator, model_validator

from supaevals.catalog.files import Form, read_yaml
from supaevals.catalog.scalars import Data
from supaevals.core.errors import InputError
from supaevals.core.litter import entries
from supaevals.core.outside import PLACEHOLDER, OutsideRoute, OutsideServices, RequestPattern, method_and_path

_HOST = re.compile(r"([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9-]*")
_SANDBOX_DOMAINS = (".supabase.red", ".supabase.internal", ".docker.internal", ".localhost")


def _request(written: str) -> str:
    return " ".join(method_and_path(written))


class _Conditions(Form):
    headers: dict[str, str] = {}
    query: dict[str, str] = {}
    contains: str = ""


class RouteForm(Form):
    request: Annotated[str, AfterValidator(_request)]
    when: _Conditions = Field(default_factory=_Conditions)
    status: int = Field(200, ge=200, le=599)
    headers: dict[str, str] = {}
    body: Data = None
    delay: float = Field(0, ge=0, le=600)

    @field_validator("headers")
    @classmethod
    def _can_be_sent(cls, headers: dict[str, str]) -> dict[str, str]:
        for name, value in headers.items():
            if not re.fullmatch(r"[\w-]+", name, re.ASCII) or not (value.isascii() and value.isprintable()):
                raise ValueError(f"{name!r} is no header's name, or its value is not one line of ASCII")
            if name.lower() in ("content-length", "transfer-encoding"):
                raise ValueError(f"the stand-in sets {name} by itself")
        return headers

    @model_validator(mode="after")
    def _known_placeholders(self) -> "RouteForm":
        for name in PLACEHOLDER.findall(json.dumps(self.body)):
            source, _, key = name.partition(".")
            in_path = source == "path" and f"{{{key}}}" in self.request
            if not (in_path or name == "uuid" or (source in ("query", "body") and key)):
                raise ValueError(f"{{{{{name}}}}} is not uuid, query.NAME, body.NAME, or path.NAME for a {{NAME}}")
        return self

    def route(self) -> OutsideRoute:
        method, path = method_and_path(self.request)
        plain: dict[str, Any] = json.loads(json.dumps({**dict(self), "when": dict(self.when)}))
        pattern = RequestPattern(method, path, **plain["when"])
        return OutsideRoute(pattern, self.status, plain["headers"], plain["body"], self.delay)


class _ServiceFile(Form):
    routes: list[RouteForm] = Field(min_length=1)


def read_outside(folder: Path) -> OutsideServices:
    services: OutsideServices = {}
    for path in entries(folder):
        if path.name.startswith(".") or path.name == "README.md":
            continue
        host = path.stem.lower()
        if path.suffix.lower() not in (".yaml", ".yml") or not _HOST.fullmatch(host):
            raise InputError(f"{path}: a file here is named after its service's host, like api.example.com.yaml")
        if host in services or host.endswith(_SANDBOX_DOMAINS):
            raise InputError(f"{path}: {host} is taken, by another file or by the project itself")
        services[host] = [each.route() for each in read_yaml(path, _ServiceFile).routes]
    return services
