"""Makes a function's `node_modules` in the cache. Each release is there once, with links to what it depends on."""

import json
import os
import shutil
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from supaevals.core.digest import digest
from supaevals.sandbox.egress.npmrc import read_npmrc
from supaevals.sandbox.egress.upstream import Upstream
from supaevals.stack.npm import limits
from supaevals.stack.npm.graph import Graph, resolve
from supaevals.stack.npm.releases import Release, Releases
from supaevals.stack.npm.requests import Installed, InstallPackages
from supaevals.stack.npm.tarballs import Unpacked, check_size, unpacked
from supaevals.toolchain.cache import built, link_or_copy

_THREADS = 8
_STORE = "node_modules/.store"


def install(request: InstallPackages, known: Mapping[str, str], allowance: limits.Allowance) -> Installed:
    allowance.begin_install()
    with closing(Upstream(read_npmrc())) as upstream, ThreadPoolExecutor(_THREADS) as pool:
        releases = Releases(upstream, allowance)
        graph = resolve(request, known, releases, pool)
        fetch = partial(unpacked, releases=releases, allowance=allowance)
        packages = dict(zip(graph.releases, pool.map(fetch, graph.releases.values()), strict=True))
    check_size(sum(each.files for each in packages.values()), sum(each.size for each in packages.values()))
    folders = [each.folder.parent.name for each in packages.values()]
    key = digest(Path(__file__), *folders, repr(graph.links), repr(graph.roots))
    folder = built(f"npm/installs/{key}", partial(_lay_out, graph, packages, allowance))
    return Installed(folder, {wanted: _place(graph.releases[id]) for wanted, id in graph.roots.items()}, graph.versions)


def _lay_out(graph: Graph, packages: Mapping[str, Unpacked], allowance: limits.Allowance, folder: Path) -> None:
    def link(path: str, to: str) -> None:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        if to in graph.releases:
            (folder / path).symlink_to(os.path.relpath(folder / _place(graph.releases[to]), (folder / path).parent))
        else:  # Deno sees the toolchain's packages there.
            (folder / path).symlink_to(f"/node_modules/{to}")

    (folder / _STORE).mkdir(parents=True)
    shared: dict[str, str] = {}
    for id, release in graph.releases.items():
        allowance.spend(size=packages[id].files * limits.BYTES_A_LINK)
        shutil.copytree(packages[id].folder, folder / _place(release), copy_function=link_or_copy)
        shared.setdefault(release.name, id)
        for name, to in graph.links[id].items():
            link(f"{_modules_of(release)}/{name}", to)
    for name, id in shared.items():  # A package finds its optional peers here.
        link(f"{_STORE}/node_modules/{name}", id)
    for wanted, id in graph.roots.items():
        link(f"node_modules/{wanted.alias}", id)
    (folder / "package.json").write_text(json.dumps({"dependencies": {each.alias: "*" for each in graph.roots}}))


def _modules_of(release: Release) -> str:
    return f"{_STORE}/{release.id.replace('/', '+')}/node_modules"


def _place(release: Release) -> str:
    return f"{_modules_of(release)}/{release.name}"
