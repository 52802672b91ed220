"""Loads the imports that the toolchain has no copy of, through the user's registry."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from supaevals.stack.functions.deno import PACKAGES
from supaevals.stack.functions.packages import ImportUnavailable, PackageImport
from supaevals.stack.functions.source import Rejected
from supaevals.stack.link import Link
from supaevals.stack.npm.requests import CannotInstall, Installed, NoSuchPackage, Offline, RegistryFailed

_SCRIPT = re.compile(r".*\.[cm]?js")


async def install(link: Link, imports: Mapping[str, PackageImport], needed: set[str]) -> Installed | None:
    """Return None if the attempt has no network. `needed` names the imports without which the function cannot load."""
    wanted = {imports[specifier].package for specifier in imports.keys() & needed}
    optional = {each.package for each in imports.values()} - wanted
    answer = await link.install_packages(tuple(sorted(wanted)), tuple(sorted(optional)))
    if isinstance(answer, NoSuchPackage):
        raise Rejected(str(answer))
    if isinstance(answer, CannotInstall):
        raise ImportUnavailable(f"{', '.join(sorted(imports))[:300]} ({answer})")
    if isinstance(answer, RegistryFailed):
        raise answer
    return None if isinstance(answer, Offline) else answer


def installed_copy(imported: PackageImport, installed: Installed) -> str:
    """The specifier that loads the import here. Unlike `npm:`, a CDN serves any file of a package."""
    place, path = installed.places.get(imported.package), imported.path
    if place and imported.from_cdn and path and ".." not in path.split("/"):
        has_exports = "exports" in _manifest(installed.folder / place)
        endings = [""] if has_exports else ["", ".mjs", ".js", "/index.mjs", "/index.js"]
        for file in (place + path + ending for ending in endings):
            with suppress(OSError, ValueError):
                if _SCRIPT.fullmatch(file) and (installed.folder / file).is_file():
                    return (PACKAGES / file).as_uri()
    return f"npm:{imported.package.alias}{path}"


def is_converted_by_cdn(imported: PackageImport, installed: Installed) -> bool:
    """Whether a CDN would turn the package's CommonJS into a module, and so may export names that Deno misses."""
    place = None if imported.path.endswith(".json") else installed.places.get(imported.package)
    return bool(place and imported.from_cdn and _manifest(installed.folder / place).get("type") != "module")


def _manifest(package: Path) -> dict[str, object]:
    try:
        return dict(json.loads((package / "package.json").read_bytes()))
    except (OSError, ValueError, TypeError, RecursionError):
        return {}
