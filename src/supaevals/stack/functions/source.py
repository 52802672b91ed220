"""What is deployed: a function's files, and its record."""

import hashlib
import posixpath
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

SLUG = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
MAX_PATH_BYTES = 250

_IMPORT_MAPS = ("deno.json", "deno.jsonc", "import_map.json")


class Rejected(Exception):
    """The platform would refuse this function or secret, with this message."""


@dataclass(frozen=True)
class Imports:
    by_module: dict[str, dict[str, str]]
    """Where each import leads, by the function's own import map."""
    needed: list[str]
    """The packages and URLs that the function loads when it boots, and not only by `import()`."""


@dataclass
class Source:
    """A function's files, by path from the deployment's folder. As on the platform, uploads are under `source/`."""

    files: dict[str, bytes]
    entrypoint: str
    import_map: str | None
    imports: Imports | None = None
    """Known once Deno has read the code."""

    @classmethod
    def of(cls, files: Mapping[str, bytes], entrypoint: str, import_map: str | None = None) -> "Source":
        placed = {_place(path): content for path, content in files.items()}
        folders = {str(parent) for path in placed for parent in PurePosixPath(path).parents}
        if both := folders & placed.keys():
            raise Rejected(f"{min(both)} is both a file and a folder")
        source = cls(placed, _place(entrypoint), _place(import_map) if import_map else None)
        if source.entrypoint not in placed:
            raise Rejected(f"Entrypoint path does not exist - {source.entrypoint}")
        if source.import_map and source.import_map not in placed:
            raise Rejected(f"import map path does not exist - {source.import_map}")
        return source

    @classmethod
    def from_functions_folder(cls, slug: str, files: Mapping[str, bytes]) -> "Source":
        """Finds the entrypoint and the import map as the CLI does, among paths such as `hello/index.ts`."""
        home = f"{slug}/"
        if all(path.startswith(home) for path in files):
            files, home = {path.removeprefix(home): content for path, content in files.items()}, ""
        entrypoint = f"{home}index.js" if f"{home}index.js" in files else f"{home}index.ts"
        import_maps = [*(home + name for name in _IMPORT_MAPS), "import_map.json"]
        return cls.of(files, entrypoint, next((path for path in import_maps if path in files), None))

    @property
    def home(self) -> str:
        return posixpath.dirname(self.entrypoint)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(repr(sorted(self.files.items())).encode()).hexdigest()

    def stays_in_its_folder(self) -> bool:
        """Whether every path stays inside the deployment's folder, which is always true of a source made by `of`."""
        return all(path == posixpath.normpath(path) and path.split("/")[0] not in ("", "..") for path in self.files)

    def write(self, folder: Path) -> None:
        for path, content in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)


def _place(path: str) -> str:
    """One `..` is allowed, so that `../_shared/cors.ts` can be uploaded beside `index.ts`."""
    if not path.isprintable() or len(path.encode()) > MAX_PATH_BYTES:
        raise Rejected(f"A file's path must be printable, and at most {MAX_PATH_BYTES} bytes: {path[:80]!r}")
    placed = posixpath.normpath(f"source/{path}")
    if placed in (".", "source") or placed.split("/")[0] == "..":
        raise Rejected(f"The path {path!r} is outside the function's folder")
    return placed


def now_in_milliseconds() -> int:
    return int(time.time() * 1000)


@dataclass(eq=False)
class EdgeFunction:
    id: str
    slug: str
    name: str
    version: int
    source: Source
    verify_jwt: bool
    created_at: int
    updated_at: int = field(default_factory=now_in_milliseconds)

    def deployment_id(self, ref: str) -> str:
        return f"{ref}_{self.id}_{self.version}"

    def log_attributes(self, ref: str) -> dict[str, object]:
        return {"function_id": self.id, "deployment_id": self.deployment_id(ref), "version": self.version}
