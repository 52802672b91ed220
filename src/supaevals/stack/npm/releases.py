"""Asks the user's registry which versions a package has, and keeps the answers in the cache."""

import time
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from urllib.parse import quote, urlsplit

import nodesemver
from pydantic import BaseModel, Field, ValidationError

from supaevals.core.digest import digest
from supaevals.sandbox.egress.refusal import EgressRefused
from supaevals.sandbox.egress.upstream import Upstream
from supaevals.stack.npm import limits
from supaevals.stack.npm.requests import JSR_SCOPE, CannotInstall, NoSuchPackage, RegistryFailed, Wanted
from supaevals.toolchain.cache import cache_dir

FRESH_SECONDS = 3600
"""How long a cached list of versions decides what a range means."""

_TRIES = 2


class Dist(BaseModel):
    tarball: str = ""
    integrity: str = ""
    shasum: str = ""


class Release(BaseModel):
    name: str
    version: str
    dist: Dist = Dist()
    dependencies: dict[str, str] | None = None
    optional: dict[str, str] | None = Field(None, alias="optionalDependencies")
    peers: dict[str, str] | None = Field(None, alias="peerDependencies")
    peer_settings: dict[str, Any] | None = Field(None, alias="peerDependenciesMeta")
    bundled: list[str] | bool | None = Field(None, alias="bundleDependencies")
    os: Any = None
    cpu: Any = None

    @property
    def id(self) -> str:
        return f"{self.name}@{self.version}"


class _Listing(BaseModel):
    tags: dict[str, Any] = Field({}, alias="dist-tags")
    versions: dict[str, dict[str, Any]] = {}

    def best(self, wanted: Wanted) -> str | None:
        """As npm chooses: a tag's version, else the latest if it is allowed, else the highest that is."""
        if str(tagged := self.tags.get(wanted.range or "latest")) in self.versions:
            return str(tagged)
        if (latest := str(self.tags.get("latest"))) in self.versions and wanted.allows(latest):
            return latest
        allowed = [version for version in self.versions if nodesemver.valid(version, False) and wanted.allows(version)]
        return str(nodesemver.rsort(allowed, False)[0]) if allowed else None


class Releases:
    def __init__(self, upstream: Upstream, allowance: limits.Allowance) -> None:
        self._upstream = upstream
        self._allowance = allowance

    def find(self, wanted: Wanted, earlier: str | None) -> Release:
        """Return the release that the range means, or that of the `earlier` version if the attempt has chosen one."""
        try:
            listing, version = self._choose(wanted, earlier)
        except RegistryFailed as error:
            if wanted.name.startswith(JSR_SCOPE) and not earlier:  # Many machines reach an npm mirror and no JSR.
                raise CannotInstall(f"from JSR: {error}") from None
            raise
        except NoSuchPackage:
            if earlier:
                raise RegistryFailed(f"the registry no longer has {wanted.name}@{earlier}") from None
            raise
        if not nodesemver.valid(version, False):
            raise RegistryFailed(f"the registry lists a version of {wanted.name} that is not valid")
        try:
            return Release.model_validate(listing.versions[version] | {"name": wanted.name, "version": version})
        except ValidationError:
            raise CannotInstall(f"the manifest of {wanted.name}@{version} cannot be read") from None

    def tarball(self, release: Release) -> bytes:
        """Only the registry is asked, whichever host the release names."""
        address, registry = release.dist.tarball, self._upstream.registry(release.name)
        if not address.startswith("{}://{}/".format(*urlsplit(registry))):
            address = f"{release.name}/-/{release.name.rpartition('/')[2]}-{release.version}.tgz"
        try:
            return self._get(release.name, address)
        except NoSuchPackage:
            raise RegistryFailed(f"the registry lists {release.id}, and does not have its files") from None

    def cache_key(self, name: str) -> str:
        return digest(self._upstream.registry(name), name)

    def _choose(self, wanted: Wanted, earlier: str | None) -> tuple[_Listing, str]:
        def chosen(listing: _Listing) -> str | None:
            return (earlier if earlier in listing.versions else None) if earlier else listing.best(wanted)

        path = cache_dir() / "npm/versions" / self.cache_key(wanted.name)
        with suppress(OSError, ValidationError):
            listing, age = _Listing.model_validate_json(path.read_bytes()), time.time() - path.stat().st_mtime
            if (version := chosen(listing)) and (earlier or version == wanted.range or age < FRESH_SECONDS):
                return listing, version
        answer = self._get(wanted.name, quote(wanted.name, safe="@"))
        try:
            listing = _Listing.model_validate_json(answer)
        except ValidationError:
            raise RegistryFailed(f"the registry did not answer with the versions of {wanted.name}") from None
        _store(listing, path)
        if not (version := chosen(listing)):
            raise NoSuchPackage(f"Could not find npm package '{wanted.name}' matching '{wanted.range or '*'}'")
        return listing, version

    def _get(self, name: str, address: str) -> bytes:
        for _ in range(_TRIES):
            self._allowance.spend(requests=1)
            body = bytearray()
            try:
                with self._upstream.ask(name, address) as response:
                    for chunk in response.iter_bytes():
                        self._allowance.spend(size=len(chunk))
                        body += chunk
                        if len(body) > limits.MAX_RESPONSE_BYTES:
                            raise CannotInstall(f"{name} is over {limits.MAX_RESPONSE_BYTES >> 20} MiB")
                return bytes(body)
            except EgressRefused as refusal:
                if refusal.status == 404:
                    raise NoSuchPackage(f"npm package '{name}' does not exist") from None
                failure = str(refusal)
        raise RegistryFailed(failure)


def _store(listing: _Listing, path: Path) -> None:
    used = {field.alias or name for name, field in Release.model_fields.items()}
    versions = {
        version: {key: about[key] for key in used & about.keys()} for version, about in listing.versions.items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as partial:
        partial.write(listing.model_copy(update={"versions": versions}).model_dump_json(by_alias=True))
    Path(partial.name).replace(path)
