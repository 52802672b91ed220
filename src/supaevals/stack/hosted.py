"""Boots the hosted project, inside the stack process."""

import asyncio
import secrets
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from supaevals.core.project import Endpoints, Seed, fill
from supaevals.sandbox import layout, tls
from supaevals.stack import web
from supaevals.stack.auth.inbox import Inbox
from supaevals.stack.auth.service import Auth
from supaevals.stack.functions.service import Functions
from supaevals.stack.gateway import Gateway
from supaevals.stack.jobs.service import Jobs
from supaevals.stack.keys import Keys
from supaevals.stack.link import Link
from supaevals.stack.logs.service import Logs
from supaevals.stack.management.lifecycle import DOMAIN
from supaevals.stack.management.service import Management
from supaevals.stack.ports import Ports
from supaevals.stack.postgres import seeding
from supaevals.stack.postgres.cluster import ADMIN, Cluster
from supaevals.stack.postgres.template import Template
from supaevals.stack.project import StackProject
from supaevals.stack.realtime.service import Realtime
from supaevals.stack.rest.service import DataApi
from supaevals.stack.state.services import ProjectState
from supaevals.stack.storage.service import Storage

REF = "kqzvtmwrhbnpxdlcfsja"
"""The project ref is the same in every attempt, so that a seed or a script can name the project."""

SERVICES = (DataApi, Auth, Storage, Realtime, Functions, Jobs, Logs, Management)

_CERTIFICATE = "server.pem"
_NAMES = [f"{REF}.{DOMAIN}", f"db.{REF}.{DOMAIN}"]


def new_project(template: Template, link: Link, ports: Ports, db_password: str = "") -> StackProject:
    """Create the project with its names, addresses and keys chosen, and nothing running yet."""
    layout.add_hosts(ports.address, *_NAMES)  # The egress proxy reads them while the project boots.
    folder = layout.SCRATCH / "hosted"
    cluster = Cluster(template, folder / "db", ports.address, ports.db, link)
    project = StackProject(REF, f"http://{ports.address}:{ports.api}", Keys(REF), cluster, folder, link)
    db_password = db_password or secrets.token_hex(12)
    project.db_url = f"postgresql://postgres:{db_password}@{ports.address}:{ports.db}/postgres"
    return project


async def boot(project: StackProject, seed: Seed, ports: Ports, outside: Sequence[socket.socket]) -> None:
    """Start the project. `outside` is empty, or four host sockets to serve too: API, database, management and mail."""
    cluster, variables = project.db, endpoints(project, ports).variables()
    await cluster.start()
    await cluster.set_password("postgres", str(urlsplit(project.db_url).password))
    files = [replace(file, text=fill(file.text, variables)) for file in seed.sql]
    await seeding.load_all(cluster, files, auto_rls=seed.config.get("database", {}).get("auto_rls", False))
    seed = replace(seed, secrets={name: fill(value, variables) for name, value in seed.secrets.items()})
    auth = {k: fill(v, variables) if isinstance(v, str) else v for k, v in seed.config.get("auth", {}).items()}
    seed = replace(seed, config={**seed.config, "auth": auth})
    for service in SERVICES:
        await project.service(service).start(seed)
    tls.issue(_NAMES, project.folder / _CERTIFICATE, layout.AUTHORITY)
    await _listen(project, ports, outside)


async def restore(project: StackProject, state: ProjectState, ports: Ports) -> None:
    """Call once the project has its saved files and settings. Cron and pg_net are not started."""
    tls.issue(_NAMES, project.folder / _CERTIFICATE, layout.AUTHORITY)
    _give_certificate_to_database(project)
    await _listen(project, ports, ())
    if state.db_running:
        await project.db.resume(**state.db_settings)


def endpoints(project: StackProject, ports: Ports) -> Endpoints:
    """Return the endpoints with the project's current keys, since an agent may have replaced some."""
    return Endpoints(
        project_ref=REF,
        api_url=project.api_url,
        db_url=project.db_url,
        admin_db_url=project.db.url(ADMIN),
        anon_key=project.keys.anon,
        service_role_key=project.keys.service_role,
        publishable_key=project.keys.first("publishable"),
        secret_key=project.keys.first("secret"),
        jwt_secret=project.keys.jwt_secret,
        mail_url=f"http://{ports.address}:{ports.mail}",
        management_url=f"http://{ports.address}:{ports.management}",
        access_token=project.service(Management).access_token,
        api_schemas=tuple(name.strip() for name in project.service(DataApi).config.db_schema.split(",")),
    )


async def offer_tls(project: StackProject) -> None:
    """Turn on TLS in the database, since the CLI connects to a hosted database only over TLS."""
    _give_certificate_to_database(project)
    with (project.db.data / "postgresql.conf").open("a") as settings:
        settings.write(f"ssl = on\nssl_cert_file = '{_CERTIFICATE}'\nssl_key_file = '{_CERTIFICATE}'\n")
    async with await project.db.connect(ADMIN) as admin:
        await admin.execute("select pg_reload_conf()")


def _give_certificate_to_database(project: StackProject) -> None:
    certificate = project.db.data / _CERTIFICATE
    certificate.touch(0o600)
    certificate.write_bytes((project.folder / _CERTIFICATE).read_bytes())


async def _listen(project: StackProject, ports: Ports, outside: Sequence[socket.socket]) -> None:
    gateway = Gateway(project)
    for app, port, extra in (
        (gateway, ports.api, outside[0:1]),
        (web.service_app(project.service(Management)), ports.management, outside[2:3]),
        (web.service_app(project.service(Inbox)), ports.mail, outside[3:4]),
    ):
        project.background(web.server(app).serve([web.listen(ports.address, port), *extra]))

    certificate = project.folder / _CERTIFICATE
    project.background(web.server(gateway, certificate).serve([web.listen(ports.address, 443)]))

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            db_reader, db_writer = await asyncio.open_connection(ports.address, ports.db)
            await asyncio.gather(_copy_stream(reader, db_writer), _copy_stream(db_reader, writer))
        writer.close()

    for listener in outside[1:2]:
        project.background((await asyncio.start_server(relay, sock=listener)).serve_forever())


async def _copy_stream(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    writer.close()
