"""Does what the platform's bundler does: follows every import, and refuses a function that cannot be loaded."""

import asyncio
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from supaevals.core.errors import HarnessError
from supaevals.stack.functions import commonjs, registry_imports
from supaevals.stack.functions.deno import PACKAGES, ROOT, run_deno
from supaevals.stack.functions.packages import STAND_INS, ImportUnavailable, offline_copy, registry_import
from supaevals.stack.functions.source import Imports, Rejected, Source
from supaevals.stack.npm.requests import RegistryFailed, Wanted
from supaevals.stack.project import StackProject

MAX_SECONDS = 120

_BARE = re.compile(r"(?P<name>(?:@[^/]+/)?[^/]+)(?P<path>.*)")
_QUOTED_SPECIFIER = re.compile(rb"""["'`]((?:npm|jsr|https?):[^"'`\n]{1,500})""")


@dataclass(frozen=True)
class Bundle:
    scopes: dict[str, dict[str, str]]
    """The scopes of an import map that loads the function offline."""
    packages: Path | None = None
    """The folder of the packages that came from the registry, if any did."""
    inexact: set[str] = field(default_factory=set)
    """The imports, as they are written, that may export less here than on Supabase."""
    modules: dict[str, str] = field(default_factory=dict)
    """Code that loading the function needs, by its path below `/`."""


async def bundle(project: StackProject, source: Source) -> Bundle:
    """Raises `Rejected` if Supabase could not load it, and `ImportUnavailable` or `RegistryFailed` if we cannot."""
    if source.imports is None:
        source.imports = _imports(await _module_graph(project, source), source)
    written = source.imports.by_module
    remote = sorted({to for imports in written.values() for to in imports.values() if not to.startswith("file:")})
    fetched = {to: found for to in remote if (found := registry_import(to))}
    copies = {to: offline_copy(to) for to in remote if to not in fetched}
    inexact = {to for to, copy in copies.items() if copy.startswith(STAND_INS)}
    installed = await registry_imports.install(project.link, fetched, set(source.imports.needed)) if fetched else None
    modules: dict[str, str] = {}
    for to, found in fetched.items():
        copies[to] = registry_imports.installed_copy(found, installed) if installed else offline_copy(to)
        if installed and registry_imports.is_converted_by_cdn(found, installed):
            inexact.add(to)
            path = PACKAGES / f"converted-{len(modules)}.mjs"
            modules[str(path.relative_to("/"))] = commonjs.converted(copies[to], _names_taken(source, written, to))
            copies[to] = path.as_uri()
    return Bundle(
        {module: {name: copies.get(to, to) for name, to in imports.items()} for module, imports in written.items()},
        installed.folder if installed else None,
        {name for imports in written.values() for name, to in imports.items() if to in inexact},
        modules,
    )


async def fetch_ahead(project: StackProject, source: Source) -> None:
    """Install the function's packages now, so that a snapshot has their versions and no check waits for a download."""
    if _may_need_registry(source):
        with suppress(Rejected, ImportUnavailable, RegistryFailed):  # A call to the function meets the same error.
            await bundle(project, source)


def url(path: str) -> str:
    return (ROOT / path).as_uri()


def _names_taken(source: Source, written: Mapping[str, Mapping[str, str]], target: str) -> set[str]:
    specifiers = {name for imports in written.values() for name, to in imports.items() if to == target}
    files = (content.decode(errors="replace") for content in source.files.values())
    return {name for code in files for each in specifiers if each in code for name in commonjs.names_taken(code, each)}


def _may_need_registry(source: Source) -> bool:
    """A quick look, which spares most functions a run of Deno."""
    quoted = {found for content in source.files.values() for found in _QUOTED_SPECIFIER.findall(content)}
    has_manifest = f"{source.home}/package.json" in source.files
    return has_manifest or any(registry_import(each.decode(errors="replace")) for each in quoted)


async def _module_graph(project: StackProject, source: Source) -> dict[str, Any]:
    """Have Deno parse the code and apply the function's import map. Any import that is not a file shows as an error."""
    options = ["--json", "--no-remote", "--no-npm", "--no-lock", "--node-modules-dir=none"]
    if source.import_map:
        is_config = PurePosixPath(source.import_map).name in ("deno.json", "deno.jsonc")
        options += ["--config" if is_config else "--import-map", str(ROOT / source.import_map)]
    async with run_deno(project, source, "info", *options, url(source.entrypoint)) as deno:
        try:
            graph, stderr_bytes = await asyncio.wait_for(
                asyncio.gather(deno.stdout.read(), deno.stderr.read()), MAX_SECONDS
            )
        except TimeoutError:
            raise Rejected("Bundle generation timed out") from None
    if not graph:
        reason = stderr_bytes.decode(errors="replace").strip().removeprefix("error: ")
        raise HarnessError(reason) if reason.startswith("bwrap:") else Rejected(reason)
    return dict(json.loads(graph))


def _imports(graph: dict[str, Any], source: Source) -> Imports:
    modules = {module["specifier"]: module for module in graph["modules"]}
    targets: dict[str, dict[str, str]] = {}
    waiting = [(root, True) for root in graph["roots"]]
    seen, static_targets = set(), set()
    while waiting:
        specifier, needed = step = waiting.pop()
        if step in seen:
            continue
        seen.add(step)
        module = modules.get(specifier, {})
        if needed and "error" in module:
            raise Rejected(module["error"])
        for dependency in module.get("dependencies", []):
            if "code" not in dependency:  # Only its types are used.
                continue
            static = needed and not dependency.get("isDynamic")
            target = dependency["code"].get("specifier") or _in_package_json(dependency["specifier"], source)
            if target:
                targets.setdefault(specifier, {})[dependency["specifier"]] = target
                if target.startswith("file:"):
                    waiting.append((target, static))
                elif static:
                    static_targets.add(target)
            elif static:
                raise Rejected(dependency["code"]["error"])
    return Imports(targets, sorted(static_targets))


def _in_package_json(specifier: str, source: Source) -> str | None:
    """The npm specifier of a bare import that package.json declares. `deno info --no-npm` does not resolve those."""
    if not (bare := _BARE.fullmatch(specifier)):
        return None
    try:
        manifest = json.loads(source.files[f"{source.home}/package.json"])
        version = (manifest.get("devDependencies", {}) | manifest.get("dependencies", {}))[bare["name"]].strip()
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
        return None
    if version.startswith(("npm:", "jsr:")):
        return f"{version}{bare['path']}"
    return f"npm:{bare['name']}@{version or '*'}{bare['path']}" if Wanted(bare["name"], version).is_valid else None
