"""Opens the user's database. Errors never repeat the driver's message, which can quote part of the password."""

import os
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from supaevals.audit.tls import tls_settings
from supaevals.catalog.files import read_bytes
from supaevals.core.errors import InputError

_URL_FORMAT = "postgresql://postgres:PASSWORD@HOST:5432/postgres, with any @, /, # or % in the password percent-encoded"
_GET_CERTIFICATE = (
    "Download Supabase's certificate from your project's dashboard (Database Settings, SSL Configuration), "
    "and pass it with --ssl-root-cert FILE"
)
_CAUSES = {
    "certificate verify failed|root certificate": f"its certificate could not be verified. {_GET_CERTIFICATE}",
    "does not match host name|host name must be specified": "its certificate is not for this host's name",
    "does not support SSL": "it offers no encryption. On a network that you trust, add sslmode=disable to the URL",
    "password authentication failed|SASL|Wrong password": "the password, or the role's name, was refused",
    "no password supplied": "it wants a password: put one in the URL or in PGPASSWORD",
    r'role ".*" does not exist|[Tt]enant.*not found': "there is no such role; through the pooler it is postgres.REF",
    "not permitted to log in": "that role may not log in",
    r'database ".*" does not exist': "there is no such database",
    "resolve host|translate host": "the host's name is not known",
    "Connection refused": "nothing listens on that port",
    "unreachable": "it is out of reach; a direct address needs IPv6, and the session pooler's does not",
    "timeout": "it did not answer",
    "SSL|certificate": "no TLS connection could be made as the URL asks",
    "pg_hba|allow.?list": "it does not admit this machine",
    "too many|slots are reserved": "it has no connection to spare",
}
_REQUIREMENTS = """
select to_regclass('auth.users') is not null, rolsuper, rolbypassrls and (
  select count(*) = 2 from pg_roles where rolname in ('anon', 'authenticated') and pg_has_role(oid, 'member')
), pg_is_in_recovery() from pg_roles where rolname = current_user
"""


def settings_in(url: str) -> dict[str, str]:
    try:
        given = {key: str(value) for key, value in conninfo_to_dict(url.strip()).items()}
    except (psycopg.Error, UnicodeError):
        raise InputError(f"--db-url: expected {_URL_FORMAT}") from None
    if not url.strip() or "@" in f"{given.get('host')}{given.get('dbname')}" or not _is_port(given.get("port", 0)):
        raise InputError(f"--db-url: expected {_URL_FORMAT}")
    return given


def secured(url: str, certificate: Path | None = None) -> str:
    """Return the URL as a connection string that verifies a remote server, against this certificate if one is given."""
    if certificate and b"-----BEGIN CERTIFICATE-----" not in read_bytes(certificate):
        raise InputError(f"{certificate}: this is no certificate in PEM form. {_GET_CERTIFICATE}")
    given = settings_in(url)
    return make_conninfo("", **given | tls_settings(given, certificate)) or url


def connect(url: str) -> psycopg.Connection[Any]:
    given = settings_in(url := secured(url))
    try:
        connection = psycopg.connect(
            url, autocommit=True, prepare_threshold=None, connect_timeout=10, application_name="supaevals audit"
        )
    except psycopg.Error as error:
        cause = next(
            (message for pattern, message in _CAUSES.items() if re.search(pattern, str(error))), "it does not answer"
        )
        host = given.get("host") or os.environ.get("PGHOST", "localhost")
        place = f"{host}:{given.get('port') or os.environ.get('PGPORT', 5432)}"
        raise InputError(f"could not connect to the database at {place}: {cause}") from None
    if problem := _unmet_requirement(connection):
        connection.close()
        raise InputError(problem)
    # A row that someone else changes meanwhile must not look as if a probe had changed it.
    connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
    return connection


def name_of(connection: psycopg.Connection[Any]) -> str:
    return f"{connection.info.host}:{connection.info.port}/{connection.info.dbname}"


def _is_port(text: object) -> bool:
    return bool(re.fullmatch(r"\d{0,5}(,\d{0,5})*", str(text)))


def _unmet_requirement(connection: psycopg.Connection[Any]) -> str | None:
    user = connection.info.user
    try:
        ((is_supabase, is_superuser, can_probe, is_replica),) = connection.execute(_REQUIREMENTS)
    except psycopg.errors.InsufficientPrivilege:
        is_supabase, is_superuser, can_probe, is_replica = True, False, False, False
    if not is_supabase:
        return f"{name_of(connection)} is not a Supabase database: it has no auth.users"
    if is_superuser:
        return f"the role {user} is a superuser, and probes run the project's own code; connect as postgres"
    if not can_probe:
        return f"the role {user} cannot see every row and act as anon and authenticated; connect as postgres"
    return "this is a read replica, where no write can be tried; connect to the primary" if is_replica else None


def on_own_schemas(query_file: str) -> bytes:
    return b"".join(files(__package__).joinpath(name).read_bytes() for name in ("own_schema.sql", query_file))
