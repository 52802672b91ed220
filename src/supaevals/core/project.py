"""Describes a Supabase project from outside: its starting state and its endpoints."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

PG_NET_LOCK = 0x70675F6E6574
"""The advisory lock that our pg_net worker holds from taking requests until it has recorded their answers."""


@dataclass(frozen=True)
class SqlFile:
    path: str
    text: str


@dataclass(frozen=True)
class SeedLog:
    """One line of `logs.jsonl`."""

    ts: datetime
    source: str
    level: str = "info"
    message: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    id: str | None = None


@dataclass(frozen=True)
class SeedFunction:
    slug: str
    files: dict[str, bytes]
    """File contents by path below `functions/`, such as `hello/index.ts` and `_shared/cors.ts`."""
    verify_jwt: bool = True
    entrypoint: str | None = None
    import_map: str | None = None
    """Both are among `files`. With no entrypoint, both are found by their usual names."""


@dataclass(frozen=True)
class SeedObject:
    bucket: str
    name: str
    content: bytes


@dataclass(frozen=True)
class Seed:
    """A hosted project's starting state."""

    sql: tuple[SqlFile, ...] = ()
    logs: tuple[SeedLog, ...] = ()
    functions: tuple[SeedFunction, ...] = ()
    objects: tuple[SeedObject, ...] = ()
    secrets: dict[str, str] = field(default_factory=dict)
    config: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For `auth`, `postgrest` and `storage`: what a PATCH of that config in the Management API would hold.

    `database` may have `auto_rls`.
    """


@dataclass(frozen=True)
class Endpoints:
    """Everything that a client needs to reach one project."""

    project_ref: str
    api_url: str
    db_url: str
    """Connects as `postgres`, which is not a superuser."""
    admin_db_url: str
    """Connects as `supabase_admin`, or as any login role if the user name is swapped. Agents never see this URL."""
    anon_key: str
    service_role_key: str
    publishable_key: str
    secret_key: str
    jwt_secret: str
    mail_url: str
    """The inbox, which speaks Mailpit's API."""
    management_url: str
    access_token: str
    api_schemas: tuple[str, ...] = ()
    """The schemas that the Data API serves, according to the project's settings."""

    def public(self) -> dict[str, str]:
        """Return the variables that any client of the project may know."""
        return {
            "API_URL": self.api_url,
            "PROJECT_REF": self.project_ref,
            "ANON_KEY": self.anon_key,
            "PUBLISHABLE_KEY": self.publishable_key,
        }

    def variables(self) -> dict[str, str]:
        """Return the variables that the project's owner may know."""
        return {
            **self.public(),
            "DB_URL": self.db_url,
            "SERVICE_ROLE_KEY": self.service_role_key,
            "SECRET_KEY": self.secret_key,
            "MANAGEMENT_URL": self.management_url,
            "ACCESS_TOKEN": self.access_token,
            "MAIL_URL": self.mail_url,
        }


def fill(text: str, variables: dict[str, str]) -> str:
    """Replace each `{{NAME}}` with the variable's value. Keys are new in every attempt, so files cannot hold them."""
    for name, value in variables.items():
        text = text.replace("{{" + name + "}}", value)
    return text
