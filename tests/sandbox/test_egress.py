"""Every registry, host and proxy here is served on loopback by the test itself."""

import base64
import io
import json
import os
import socket
import ssl
import tarfile
import threading
from contextlib import contextmanager
from hashlib import sha512
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from supaevals.catalog.evals import read_eval
from supaevals.catalog.network import reachable
from supaevals.core.errors import InputError
from supaevals.sandbox import tls
from supaevals.sandbox.confine import Confinement
from supaevals.sandbox.egress import proxy, tunnel
from supaevals.sandbox.egress.npmrc import Npmrc, read_npmrc
from supaevals.sandbox.sandbox import open_sandbox
from supaevals.toolchain.tools import tool
from tests.support.attempts import play
from tests.support.cli import write_eval

TOKEN = "made-up-token"
CURL = "curl --silent --show-error --noproxy ''"


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.seen.append((self.command, self.path, self.headers["authorization"], body))
        status, content = self.server.pages.get(self.path, (404, f"you sent {self.headers}".encode()))
        self.send_response(status)
        self.send_header("location", content.decode("latin-1") if status == 302 else "/")
        self.send_header("content-length", len(content))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PUT = do_GET

    def do_CONNECT(self):
        self.server.seen.append((self.command, self.path, self.headers["proxy-authorization"], b""))
        with socket.create_connection(("127.0.0.1", int(self.path.partition(":")[2]))) as remote:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            tunnel.relay(self.connection, remote)

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    servers = []

    def start(pages=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
        server.pages, server.seen, server.at = pages or {}, [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="module", autouse=True)
def installed():
    """While npm still has this machine's own settings."""
    for name in ("bubblewrap", "shell", "node", "web-packages"):
        tool(name).install()


@pytest.fixture
def upstream(site, tmp_path, monkeypatch):
    """The user's registry, in place of this machine's own settings."""
    for name in list(os.environ):
        if name.lower().startswith("npm_config_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    registry = site()
    lines = ["\ufeff; work", f"registry = http://{registry.at}/npm", f"//{registry.at}/npm/:_authToken=${{NPM_TOKEN}}"]
    (tmp_path / "npmrc").write_text("\r\n".join(lines))
    monkeypatch.setenv("NPM_CONFIG_USERCONFIG", str(tmp_path / "npmrc"))
    monkeypatch.setenv("NPM_TOKEN", TOKEN)
    return registry


@pytest.fixture
def machine(upstream):
    @contextmanager
    def start(hosts):
        with open_sandbox() as sandbox, proxy.open_egress(sandbox, hosts) as egress:

            def run(command):
                confinement = Confinement((tool("shell"), tool("node")), env=egress.env)
                done = sandbox.run(confinement, "bash", "-ec", command, timeout=400)
                return done.stdout + done.stderr

            yield run, egress

    return start


def publish(registry, name, version, files_at):
    manifest = {"name": name, "version": version}
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as tar:
        for file, text in {"package.json": json.dumps(manifest), "index.js": f"console.log('I am {name}')"}.items():
            (about := tarfile.TarInfo(f"package/{file}")).size = len(text)
            tar.addfile(about, io.BytesIO(text.encode()))
    path = f"/npm/files/{len(files_at.pages)}"
    files_at.pages[path] = 200, packed.getvalue()
    integrity = "sha512-" + base64.b64encode(sha512(packed.getvalue()).digest()).decode()
    manifest["dist"] = {"tarball": f"http://{files_at.at}{path}", "integrity": integrity}
    packument = {"name": name, "dist-tags": {"latest": version}, "versions": {version: manifest}}
    registry.pages[f"/npm/{name.replace('/', '%2F')}"] = 200, json.dumps(packument).encode()


def statuses(egress):
    return [json.loads(line)["status"] for line in egress.log.splitlines()]


def test_npm_installs_from_the_users_registry_and_never_sees_its_credentials(machine, upstream, site):
    store = site()
    publish(upstream, "@acme/greet", "1.0.0", upstream)
    publish(upstream, "elsewhere", "2.0.0", store)
    with machine([]) as (run, egress):
        said = run("npm install @acme/greet elsewhere; node -r @acme/greet -r elsewhere -e ''; cat package-lock.json")
        said += run(f"env; {CURL} -i ${{npm_config_registry}}missing; {CURL} -i ${{npm_config_registry}}elsewhere")
    assert "I am @acme/greet\nI am elsewhere" in said
    assert {credentials for _, _, credentials, _ in upstream.seen} == {f"Bearer {TOKEN}"}
    assert [credentials for _, _, credentials, _ in store.seen] == [None]
    assert sorted(statuses(egress)) == [200] * 5 + [404]
    for secret in (TOKEN, upstream.at, store.at):
        assert secret not in said + egress.log


def test_the_registry_only_hands_out_packages(machine, upstream):
    requests = ["-/whoami", "-/npm/v1/tokens", "a/../../admin", "%2e%2e/admin", "greet -X PUT -d {}", "greet -X DELETE"]
    with machine([]) as (run, egress):
        run("\n".join(f"{CURL} --path-as-is ${{npm_config_registry}}{each}" for each in requests))
        run(f"{CURL} http://{upstream.at}/npm/greet")
    assert statuses(egress) == [403] * 7
    assert upstream.seen == []


def test_a_pinned_version_is_the_latest_and_outlasts_the_registry(machine, upstream):
    publish(upstream, "postgres", "99.0.0", upstream)
    ask = f"{CURL} ${{npm_config_registry}}postgres"
    with machine([]) as (run, _):
        online = json.loads(run(ask))
        upstream.pages["/npm/postgres"] = 200, b"<html>"
        broken = json.loads(run(ask))
    [pinned] = broken["versions"]
    assert f"postgres@{pinned}" in tool("web-packages").packages
    assert (online["dist-tags"], set(online["versions"])) == ({"latest": pinned}, {pinned, "99.0.0"})


@pytest.mark.slow
def test_with_no_network_only_pinned_packages_install(machine, upstream):
    publish(upstream, "greet", "1.0.0", upstream)
    with machine(None) as (run, _):
        said = run("npm install pg; node -p \"'has ' + typeof require('pg').Client\"; npm install greet")
    assert "has function" in said
    assert "no network, and no copy of greet" in said
    assert upstream.seen == []


@pytest.mark.slow
def test_every_pinned_package_installs_with_no_network(machine):
    names = " ".join(package.rpartition("@")[0] for package in tool("web-packages").packages)
    with machine(None) as (run, _):
        said = run(f"npm install {names}; echo '<p>Hi' > index.html; node_modules/.bin/vite build; cat dist/index.html")
    assert "<p>Hi" in said


def test_only_named_hosts_are_reached_and_every_request_is_logged(machine, site):
    named, other = site({"/a?b": (200, b"hello")}), site({"/": (200, b"hello")})
    with machine([named.at]) as (run, egress):
        assert run(f"{CURL} -d body 'http://{named.at}/a?b'") == "hello"
        assert run(f"{CURL} --proxytunnel 'http://{named.at}/a?b'") == "hello"
        assert f"may not reach {other.at}" in run(f"{CURL} http://{other.at}/")
        assert "403" in run(f"{CURL} --proxytunnel http://{other.at}/")
        run(f"{CURL} --request-target http://{named.at}@{other.at}/ http://{other.at}/")
        run(f"exec 3<>/dev/tcp/127.0.0.1/{proxy.PORT}; printf 'nonsense\\r\\n\\r\\n' >&3; cat <&3")
    assert named.seen == [("POST", "/a?b", None, b"body"), ("GET", "/a?b", None, b"")]
    assert other.seen == []
    assert statuses(egress) == [200, 200, 403, 403, 403, 400]


def test_a_named_host_is_reached_through_the_users_own_proxy(machine, site, monkeypatch):
    named, theirs = site({"/": (200, b"hello")}), site()
    monkeypatch.setenv("https_proxy", f"http://me:p%40ss@{theirs.at}")
    with machine([named.at]) as (run, _):
        assert run(f"{CURL} http://{named.at}/") == "hello"
    assert theirs.seen == [("CONNECT", named.at, f"Basic {base64.b64encode(b'me:p@ss').decode()}", b"")]


def test_a_named_host_is_trusted_over_https_as_the_user_trusts_it(machine, site, tmp_path, monkeypatch):
    named = site({"/": (200, b"hello")})
    tls.issue(["localhost"], tmp_path / "server.pem", tmp_path / "trusted.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "server.pem")
    accept = named.get_request
    named.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("", 0))
    at = f"localhost:{named.server_port}"
    with machine([at]) as (run, _):
        assert "certificate" in run(f"{CURL} https://{at}/")
    with (tmp_path / "trusted.pem").open("a") as trusted:
        trusted.write((tmp_path / "server.pem").read_text())
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    with machine([at]) as (run, _):
        assert run(f"{CURL} https://{at}/") == "hello"
        assert "PRIVATE" not in run("cat $SSL_CERT_FILE")


def test_the_log_is_bounded(tmp_path):
    egress = proxy.Egress(None, [], tmp_path / "authorities")
    for _ in range(proxy.MAX_LOGGED + 2):
        egress.note("GET", "/" + "x" * 5000, 403, "")
    assert len(egress.log) < 5 << 20
    assert egress.log.endswith('{"unlogged": 2}\n')


def test_an_attempt_keeps_the_log_and_a_script_reaches_no_named_host(tmp_path, site):
    named = site()
    checks = "checks: [{name: reached, shell: cat reply, contains: may not reach}]"
    folder = write_eval(tmp_path, {"EVAL.yaml": checks}, f"network: {named.at}")
    own_project = "curl -sS https://{{PROJECT_REF}}.supabase.red/auth/v1/health"
    done = play(folder, {"shell": f"{CURL} http://{named.at}/ > reply; {own_project}"})
    assert (done.record.outcome, done.record.flags, named.seen) == ("passed", [], [])
    assert json.loads(done.files["network.jsonl"].decode())["target"] == f"http://{named.at}/"


@given(st.text("abc-", min_size=1), st.integers(1, 65535))
def test_a_name_covers_no_lookalike_and_no_other_port(word, port):
    named = ["one.test", "*.two.test", "three.test:8443"]
    assert tunnel.is_allowed("one.test", port, named) == (port in (80, 443))
    assert tunnel.is_allowed("three.test", port, named) == (port == 8443)
    assert tunnel.is_allowed(f"{word}.two.test", 443, named)
    for host in (f"{word}one.test", f"{word}.one.test", f"one.test.{word}", f"{word}two.test"):
        assert not tunnel.is_allowed(host, 443, named)


def test_npm_settings_are_read_as_npm_reads_them(upstream, monkeypatch):
    monkeypatch.setenv("npm_config_@acme:registry", "https://acme.test/a/")
    assert read_npmrc().registry("@acme/x") == "https://acme.test/a/"
    assert read_npmrc().registry("@other/x") == f"http://{upstream.at}/npm/"
    npmrc = Npmrc({"//acme.test/a/:username": "me", "//acme.test/a/:_password": "cHc="})
    assert npmrc.credentials("https://acme.test/a/x/-/x.tgz") == {"authorization": "Basic bWU6cHc="}
    assert npmrc.credentials("https://acme.test/ab/x") == npmrc.credentials("https://acme.test.evil.test/a/x") == {}


def test_network_is_read_as_people_write_it(tmp_path):
    def read(text):
        return read_eval(write_eval(tmp_path, {"EVAL.yaml": ""}, f"network: {text}")).meta.network

    assert reachable(read("HTTPS://One.test/, *.two.test"), None, read("[a.test:1]")) == [
        "one.test",
        "*.two.test",
        "a.test:1",
    ]
    assert reachable(read("one.test"), read("None")) is None
    for wrong in ("[none, one.test]", "one.test/path", "'*'", "false"):
        with pytest.raises(InputError, match=r"PROMPT.md:6: .*expected none, or hosts"):
            read(wrong)
