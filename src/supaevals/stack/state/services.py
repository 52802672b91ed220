"""What the services hold in memory, as JSON."""

import json
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Self
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from pydantic import BaseModel, Field

from supaevals.core.faults import StackFaults
from supaevals.core.project import SeedLog
from supaevals.stack.auth.config import AuthConfig
from supaevals.stack.auth.inbox import Inbox, Message
from supaevals.stack.auth.service import Auth
from supaevals.stack.functions.config import Limits
from supaevals.stack.functions.environment import Secret
from supaevals.stack.functions.service import Functions
from supaevals.stack.functions.source import EdgeFunction
from supaevals.stack.gaps.extensions import FailedSql, MissingExtensions
from supaevals.stack.keys import ApiKey
from supaevals.stack.local.containers import ContainerInfo
from supaevals.stack.logs.service import Logs
from supaevals.stack.management.connections import Firewall
from supaevals.stack.management.lifecycle import Lifecycle
from supaevals.stack.management.service import Management
from supaevals.stack.outside.state import OutsideState
from supaevals.stack.project import LogEvent, Service, StackProject
from supaevals.stack.rest.cache import Loaded
from supaevals.stack.rest.service import DataApi
from supaevals.stack.rest.settings import Config
from supaevals.stack.state.layers import damaged
from supaevals.stack.storage.config import StorageConfig
from supaevals.stack.storage.service import Storage

_BYTES = "\0bytes"
"""The only key of a JSON object that stands for bytes. They stay readable, so that secrets in them can be found."""


class _Attributes(BaseModel):
    """Some attributes of an object, under their own names."""

    @classmethod
    def of(cls, owner: object) -> Self:
        return cls.model_construct(**{name: getattr(owner, name) for name in cls.model_fields})

    def give_to(self, owner: object) -> None:
        for name, value in self:
            setattr(owner, name, value)


class _Keys(_Attributes):
    jwt_secret: str
    key_id: str
    api_keys: list[ApiKey]
    legacy_enabled: bool
    anon: str
    service_role: str


class _Auth(_Attributes):
    config: AuthConfig


class _DataApi(_Attributes):
    config: Config


class _Storage(_Attributes):
    config: StorageConfig


class _Functions(_Attributes):
    config: Limits
    deployed: dict[str, EdgeFunction]
    drafts: dict[str, EdgeFunction]
    secrets: dict[str, Secret]


class _Logs(_Attributes):
    seeded: tuple[SeedLog, ...]
    boot_bytes: int = Field(ge=0)


class _Management(_Attributes):
    access_token: str


class _Lifecycle(_Attributes):
    name: str
    created_at: datetime
    status: str


class _Firewall(_Attributes):
    networks: dict[str, list[str]]
    needs_tls: bool


class _MissingExtensions(_Attributes):
    created: list[str] = []
    failures: list[FailedSql]
    log_bytes_read: int = Field(ge=0)


SERVICES: dict[str, tuple[type[Service], type[_Attributes]]] = {
    "auth": (Auth, _Auth),
    "data_api": (DataApi, _DataApi),
    "storage": (Storage, _Storage),
    "functions": (Functions, _Functions),
    "logs": (Logs, _Logs),
    "management": (Management, _Management),
    "lifecycle": (Lifecycle, _Lifecycle),
    "firewall": (Firewall, _Firewall),
    "missing_extensions": (MissingExtensions, _MissingExtensions),
}


class ProjectState(BaseModel):
    keys: _Keys
    signing_key: int
    db_password: str = Field(pattern=r"^\w+$")
    db_running: bool
    db_settings: dict[str, str]
    """The settings in force that a restart would change."""
    paused: bool
    refused_changes: dict[str, str]
    events: list[LogEvent]
    mail: list[Message]
    schema_cache: Loaded | None
    """A cache that nobody told to reload stays out of date."""

    auth: _Auth
    data_api: _DataApi
    storage: _Storage
    functions: _Functions
    logs: _Logs
    management: _Management
    lifecycle: _Lifecycle
    firewall: _Firewall
    missing_extensions: _MissingExtensions

    @classmethod
    async def of(cls, project: StackProject, db_settings: dict[str, str]) -> Self:
        services: dict[str, Any] = {name: kept.of(project.service(kind)) for name, (kind, kept) in SERVICES.items()}
        return cls.model_construct(
            keys=_Keys.of(project.keys),
            signing_key=project.keys.signing_key.private_numbers().private_value,
            db_password=str(urlsplit(project.db_url).password),
            db_running=project.db.running,
            db_settings=db_settings,
            paused=project.paused,
            refused_changes=project.refused_changes,
            events=list(project.events),
            mail=list(project.service(Inbox).messages),
            schema_cache=await project.service(DataApi).cache.loaded(),
            **services,
        )

    def give_to(self, project: StackProject) -> None:
        self.keys.give_to(project.keys)
        try:
            project.keys.signing_key = ec.derive_private_key(self.signing_key, ec.SECP256R1())
        except ValueError as error:
            raise damaged("its signing key is not valid") from error
        for function in (*self.functions.deployed.values(), *self.functions.drafts.values()):
            if not function.source.stays_in_its_folder():
                raise damaged(f"the function {function.slug!r} has a file outside its folder")
        for name, (kind, _) in SERVICES.items():
            getattr(self, name).give_to(project.service(kind))
        project.paused, project.refused_changes = self.paused, self.refused_changes
        # An event's id is a digest of its `repr`, which shows the class of the time zone.
        project.events.extend(replace(event, timestamp=event.timestamp.astimezone(UTC)) for event in self.events)
        project.service(Inbox).messages.extend(self.mail)
        project.service(DataApi).cache.restore(self.schema_cache)


class LocalState(BaseModel):
    project: ProjectState
    containers: list[ContainerInfo]
    volumes: dict[str, dict[str, str]]
    networks: dict[str, dict[str, str]]
    last_database: ContainerInfo | None
    needed: list[str]
    api_port: int
    db_port: int
    mail_port: int


class StackState(BaseModel):
    hosted: ProjectState | None
    local: LocalState | None
    faults: StackFaults
    monotonic: float
    """`time.monotonic` at the save, which the times of `faults` are relative to."""
    prepared_for_grading: bool
    package_versions: dict[str, str] = {}
    outside: OutsideState = Field(default_factory=OutsideState)

    def forget_last_agent(self) -> None:
        """Keep what the last agent met from excusing the next one's failure."""
        self.faults, self.prepared_for_grading = StackFaults(), False
        for project in filter(None, (self.hosted, self.local.project if self.local else None)):
            project.refused_changes, project.missing_extensions.failures = {}, []

    def to_json(self) -> bytes:
        # Unlike pydantic's encoder, this one can write lone surrogates, which a request can put in any text.
        return json.dumps(self.model_dump(warnings=False), default=_plain, separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, text: bytes | bytearray) -> Self:
        try:
            return cls.model_validate(json.loads(text, object_hook=_with_bytes))
        except (ValueError, RecursionError) as error:
            raise damaged(f"its settings cannot be read ({str(error)[:300]})") from error


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        return {_BYTES: value.decode("latin-1")}
    return value.isoformat() if isinstance(value, datetime) else str(value)


def _with_bytes(value: dict[str, object]) -> object:
    text = value.get(_BYTES)
    return text.encode("latin-1") if isinstance(text, str) else value
