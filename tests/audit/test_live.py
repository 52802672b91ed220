"""What an audit of a live database sends and trusts, and which schemas it takes to be served."""

import datetime
import hashlib
import ipaddress
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from select import select

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from supaevals.audit.audit import audit
from supaevals.audit.connection import connect, secured
from supaevals.audit.intent import Intent
from supaevals.core.errors import HarnessError, InputError
from tests.support.cli import write_files
from tests.support.projects import hosted_project

SECRET = b"the-real-value-4471"
SEEMS_REMOTE = "127.1"
"""The resolver takes this for 127.0.0.1, and the audit for the name of another machine."""


@pytest.fixture(scope="module")
def project():
    with hosted_project(Path(__file__).with_name("vault.sql").read_text()) as project:
        yield project


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in ("PGHOST", "PGHOSTADDR", "PGSSLMODE", "PGSSLROOTCERT", "PGSERVICE", "PGSERVICEFILE"):
        monkeypatch.delenv(name, raising=False)


@contextmanager
def relay(url, tls=None):
    """Yield a URL that leads to the database through one recorded connection, and the record."""
    wire = bytearray()

    def run():
        with suppress(OSError), listener.accept()[0] as client:
            if tls:
                client.recv(8)
                client.sendall(b"S")
                client = tls.wrap_socket(client, server_side=True)
            with client, socket.create_connection(("127.0.0.1", conninfo_to_dict(url)["port"])) as server:
                while data := (ready := select([client, server], [], [])[0][0]).recv(1 << 20):
                    wire.extend(data)
                    (server if ready is client else client).sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=run, daemon=True).start()
        yield make_conninfo(url, port=listener.getsockname()[1]), wire


def test_no_secret_crosses_the_wire_and_its_leaks_are_still_found(project):
    ((stored,),) = project.sql("select secret from vault.secrets")
    with relay(project.at.db_url) as (url, wire):
        report = audit(url, Intent())
    assert b"secret_of" in wire
    for form in (SECRET, SECRET.hex().encode(), hashlib.md5(SECRET).hexdigest().encode(), stored[:30].encode()):
        assert form not in wire
    severities = {each.object: each.severity for each in report.findings}
    assert [severities[f"public.{name}"] for name in ("secret_of", "settings", "cached")] == ["critical"] * 3
    assert project.sql("select secret from vault.secrets") == [(stored,)]
    assert "Edge Functions were not examined" in report.notes[0]


def test_the_audit_stops_if_a_secret_cannot_get_its_stand_in(project):
    with project.connect() as other, other.transaction(force_rollback=True):
        other.execute("delete from vault.secrets")
        with pytest.raises(HarnessError, match="could not keep Vault's secrets from its probes"):
            audit(project.at.db_url, Intent())


def test_public_is_judged_only_if_it_is_served(project, tmp_path):
    def schemas(declared):
        path = write_files(tmp_path, {"a.yaml": declared}) / "a.yaml"
        findings = audit(project.at.db_url, Intent(path)).findings
        return {each.object.partition(".")[0] for each in findings if each.kind != "credential"}

    assert schemas("schemas: api") == {"public", "api"}
    assert schemas("onlySchemas: api") == {"api"}
    with pytest.raises(InputError, match="unknown schema 'apj'"):
        schemas("onlySchemas: apj")
    project.sql("alter role authenticator set pgrst.db_schemas = 'api'")
    try:
        assert schemas("{}") == {"api"}
    finally:
        project.sql("alter role authenticator reset pgrst.db_schemas")


@pytest.mark.parametrize(
    ("url", "env", "mode"),
    [
        ("postgresql://u:p@db.invalid/x", {}, "verify-full"),
        (" postgres://u@localhost/x?host=db.invalid ", {}, "verify-full"),
        ("postgresql://u:sslmode=disable@db.invalid/x", {}, "verify-full"),
        ("postgresql://localhost:1,db.invalid:2/x", {}, "verify-full"),
        ("postgresql://127.0.0.1.invalid/x", {}, "verify-full"),
        ("host=localhost hostaddr=192.0.2.1", {}, "verify-full"),
        ("host=db.invalid sslmode=''", {}, "verify-full"),
        ("postgresql://", {"PGHOST": "db.invalid"}, "verify-full"),
        ("host=localhost", {"PGHOSTADDR": "192.0.2.1"}, "verify-full"),
        ("service=far", {}, "verify-full"),
        ("service=unknown", {}, "verify-full"),
        ("dbname=x", {"PGSERVICE": "far"}, "verify-full"),
        ("service=lax", {}, None),
        ("postgresql://db.invalid/x?sslmode=require", {}, "require"),
        ("host=db.invalid", {"PGSSLMODE": "disable"}, None),
        ("postgresql://LocalHost,127.0.0.2,[::1]/x", {"PGHOST": "db.invalid"}, None),
        ("postgresql://%2Frun%2Fpostgresql/x", {}, None),
        ("dbname=x", {}, None),
    ],
)
def test_a_remote_server_is_verified_unless_the_user_chose(monkeypatch, tmp_path, url, env, mode):
    write_files(tmp_path, {"services": "[far]\nhost=db.invalid\n[lax]\nhost=db.invalid\nsslmode=require\n"})
    for name, value in {**env, "PGSERVICEFILE": str(tmp_path / "services")}.items():
        monkeypatch.setenv(name, value)
    assert conninfo_to_dict(secured(url)).get("sslmode") == mode


def test_a_certificate_is_really_checked(project, tmp_path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    pem = (
        builder.add_extension(address, critical=False)
        .sign(key, hashes.SHA256())
        .public_bytes(serialization.Encoding.PEM)
    )
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    write_files(tmp_path, {"ca.crt": pem, "key.pem": private})
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ca.crt", tmp_path / "key.pem")

    with pytest.raises(InputError, match="it offers no encryption"):
        connect(make_conninfo(project.at.db_url, host=SEEMS_REMOTE))
    with relay(project.at.db_url, tls) as (url, wire), pytest.raises(InputError, match="--ssl-root-cert FILE"):
        connect(make_conninfo(url, host=SEEMS_REMOTE))
    assert not wire
    with (
        relay(project.at.db_url, tls) as (url, _),
        connect(secured(make_conninfo(url, host=SEEMS_REMOTE), tmp_path / "ca.crt")) as connection,
    ):
        assert connection.pgconn.ssl_in_use
    with pytest.raises(InputError, match="no certificate in PEM form"):
        secured(url, tmp_path / "key.pem")
