"""The npm registry that an agent sees: the pinned packages, over the user's own registry if it may be reached.

This registry only serves packages. No header, error or address of the user's registry is passed on.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

import httpx

from supaevals.sandbox.egress import pinned
from supaevals.sandbox.egress.npmrc import Npmrc
from supaevals.sandbox.egress.refusal import EgressRefused
from supaevals.sandbox.egress.upstream import Upstream

_LOCKED_TARBALL = re.compile(r"(?:/[\w.~-]+)*?(/(?:@[\w.-]+/)?[\w.~-]+/-/)(?:@[\w.-]+/)?([^/]+)", re.ASCII)
"""A lock file's address of a tarball may begin with the path of the registry that it was written against."""

_PATH = re.compile(r"/((?:@\w[\w.-]*/)?\w[\w.~-]*)(?:/-/(\w[\w.+~-]*\.tgz))?", re.ASCII)


@dataclass(frozen=True)
class RegistryResponse:
    content_type: str
    body: Iterable[bytes]
    source: str


class Registry:
    def __init__(self, url: str, upstream: Npmrc | None) -> None:
        self._url = url
        self._upstream = Upstream(upstream) if upstream else None
        self._tarballs: dict[tuple[str, str], str] = {}
        """The URL of each tarball in the user's registry, by package and file name."""

    @contextmanager
    def get(self, path: str) -> Iterator[RegistryResponse]:
        path = unquote(path.partition("?")[0])
        locked = _LOCKED_TARBALL.fullmatch(path)
        wanted = _PATH.fullmatch(locked[1] + locked[2] if locked else path)
        if not wanted:
            raise EgressRefused(403, "this registry only hands out packages")
        package, file = wanted.groups()
        kept = {_file(package, version): each.tarball for version, each in pinned.versions(package).items()}
        if not file:
            yield self._packument(package)
        elif file in kept and kept[file].exists():
            yield RegistryResponse("application/octet-stream", [kept[file].read_bytes()], "toolchain")
        else:
            with self._ask(package, self._tarballs.get((package, file), f"{package}/-/{file}")) as response:
                yield RegistryResponse("application/octet-stream", response.iter_bytes(), "registry")

    def _packument(self, package: str) -> RegistryResponse:
        """Build a package's metadata. A pinned version is `latest`, so installs match online, offline and over time."""
        ours = {version: each.manifest for version, each in pinned.versions(package).items()}
        theirs: dict[str, Any] = {"versions": {}}
        with suppress(*([EgressRefused] if ours else [])):
            theirs = self._their_packument(package)
        tags = theirs.get("dist-tags", {}) | ({"latest": list(ours)[-1]} if ours else {})
        versions = {}
        for version, manifest in (theirs["versions"] | ours).items():
            file, dist = _file(package, version), manifest.get("dist", {})
            if "tarball" in dist:
                self._tarballs[package, file] = dist["tarball"]
            hashes = {key: dist[key] for key in ("integrity", "shasum") if key in dist}
            public = {key: value for key, value in manifest.items() if not key.startswith("_")}
            versions[version] = public | {"dist": hashes | {"tarball": f"{self._url}{package}/-/{file}"}}
        body = json.dumps({"name": package, "dist-tags": tags, "versions": versions}).encode()
        return RegistryResponse("application/json", [body], "registry" if theirs["versions"] else "toolchain")

    def _their_packument(self, package: str) -> dict[str, Any]:
        with self._ask(package, quote(package, safe="@")) as response, suppress(ValueError):
            packument = json.loads(response.read())
            if isinstance(packument, dict):
                return {"versions": {}, **packument}
        raise EgressRefused(502, "the npm registry did not answer with JSON")

    def close(self) -> None:
        if self._upstream:
            self._upstream.close()

    def _ask(self, package: str, address: str) -> AbstractContextManager[httpx.Response]:
        if not self._upstream:
            raise EgressRefused(404, f"this machine has no network, and no copy of {package} at that version")
        return self._upstream.ask(package, address)


def _file(package: str, version: str) -> str:
    return f"{package.rpartition('/')[2]}-{version}.tgz"
