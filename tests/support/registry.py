"""An npm registry on loopback, with packages that the test makes."""

import base64
import io
import json
import os
import secrets
import tarfile
import threading
from contextlib import contextmanager
from hashlib import sha512
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

TOKEN = "made-up-registry-token"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        registry, path = self.server, unquote(self.path).removeprefix(self.server.prefix)
        registry.seen.append(path)
        status, body = (200, registry.pages[path]) if path in registry.pages else (404, b"{}")
        if registry.down or self.headers["authorization"] != f"Bearer {TOKEN}":
            status, body = 503 if registry.down else 401, b"{}"
        self.send_response(status)
        self.send_header("content-length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Registry(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.prefix = f"/{secrets.token_hex(8)}/"  # The cache tells registries apart by address, and ports recur.
        self.url = f"http://127.0.0.1:{self.server_port}{self.prefix}"
        self.pages, self.seen, self.down = {}, [], False

    def publish(self, name, version="1.0.0", files=None, *, tag="latest", members=(), dist=None, **manifest):
        """By default the package is an ES module whose default export is its name and version."""
        manifest = {"name": name, "version": version, "type": "module", "main": "index.js", **manifest}
        files = {
            "package.json": json.dumps(manifest),
            "index.js": f"export default '{name} {version}'",
            **(files or {}),
        }
        with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as tar:
            for file, text in files.items():
                (about := tarfile.TarInfo(f"package/{file}")).size = len(text)
                tar.addfile(about, io.BytesIO(text.encode()))
            for member in members:
                tar.addfile(member)
        path = f"{name}/-/{name.rpartition('/')[2]}-{version}.tgz"
        self.pages[path] = packed.getvalue()
        integrity = "sha512-" + base64.b64encode(sha512(packed.getvalue()).digest()).decode()
        manifest["dist"] = {"tarball": self.url + path, "integrity": integrity, **(dist or {})}
        listing = json.loads(self.pages.get(name, '{"dist-tags": {}, "versions": {}}'))
        listing["dist-tags"][tag], listing["versions"][version] = version, manifest
        self.pages[name] = json.dumps(listing).encode()
        return manifest


@contextmanager
def own_registry():
    """Takes the place of this machine's npm settings, for JSR too. Install the toolchain's programs first."""
    with Registry() as registry, pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.lower().startswith("npm_config_") or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.setenv("npm_config_userconfig", os.devnull)
        patch.setenv("npm_config_registry", registry.url)
        patch.setenv("npm_config_@jsr:registry", registry.url)
        patch.setenv(f"npm_config_{registry.url.removeprefix('http:')}:_authToken", TOKEN)
        threading.Thread(target=registry.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield registry
        finally:
            registry.shutdown()
