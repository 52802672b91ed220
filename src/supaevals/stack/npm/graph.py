"""Chooses a version for each of a function's packages, and for all that they depend on."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Literal

from supaevals.stack.npm import limits
from supaevals.stack.npm.releases import Release, Releases
from supaevals.stack.npm.requests import CannotInstall, InstallPackages, NoSuchPackage, Wanted


@dataclass
class Graph:
    releases: dict[str, Release] = field(default_factory=dict)
    """By id, with the function's own imports first."""
    roots: dict[Wanted, str] = field(default_factory=dict)
    links: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each release, the id that each name it imports leads to. A name alone stands for the toolchain's copy."""
    versions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Need:
    wanted: Wanted
    kind: Literal["needed", "optional", "peer"]
    by: str = ""
    """The id of the release that needs it, unless the function does."""
    as_name: str = ""


def resolve(request: InstallPackages, known: Mapping[str, str], releases: Releases, pool: Executor) -> Graph:
    """`known` has the version that the attempt has already chosen for a `NAME@RANGE`."""

    def find(wanted: Wanted) -> Release | NoSuchPackage:
        try:
            return releases.find(wanted, known.get(str(wanted)))
        except NoSuchPackage as error:
            return error

    graph, found = Graph(), dict[Wanted, Release | NoSuchPackage]()
    needs = [_Need(each, "needed") for each in request.needed] + [_Need(each, "optional") for each in request.optional]
    while needs := [need for need in needs if not _link_without_registry(need, graph)]:
        asked = sorted({need.wanted for need in needs} - found.keys())
        if len(graph.releases.keys() | {each.name for each in asked}) > limits.MAX_PACKAGES:
            raise CannotInstall(f"over {limits.MAX_PACKAGES} packages")
        found |= zip(asked, pool.map(find, asked), strict=True)
        needs = [more for need in needs for more in _add(need, found[need.wanted], graph)]
        if len(graph.releases) > limits.MAX_PACKAGES:
            raise CannotInstall(f"over {limits.MAX_PACKAGES} packages")
    return graph


def _link_without_registry(need: _Need, graph: Graph) -> bool:
    """Return whether the need is dealt with. A peer shares the copy that the function or another package has."""
    wanted = need.wanted
    if not (wanted.is_valid and (not need.by or Wanted(need.as_name, "").is_valid)):
        if need.kind == "optional":
            return True
        if need.by:
            raise CannotInstall(f"{need.by} depends on {str(wanted)[:100]!r}, which is not a registry's package")
        raise NoSuchPackage(f"Invalid package specifier {str(wanted)[:100]!r}")
    if not need.by:
        return False
    peers = (each for each in graph.releases.values() if need.kind == "peer" and each.name == wanted.name)
    shared = next((each.id for each in peers if wanted.allows(each.version)), None)
    if shared or wanted.is_pinned:
        graph.links[need.by][need.as_name] = shared or wanted.name
        return True
    return False


def _add(need: _Need, release: Release | NoSuchPackage, graph: Graph) -> list[_Need]:
    """Put the release in the graph, and return what it needs in turn."""
    if isinstance(release, NoSuchPackage):
        if need.kind == "optional":
            return []
        # The function's own import exists, so this is more likely a gap in a mirror than a broken package.
        raise CannotInstall(f"the registry lacks {need.wanted}, which {need.by} needs") if need.by else release
    graph.versions[str(need.wanted)] = release.version
    if not need.by:
        graph.roots[need.wanted] = release.id
    elif need.kind == "optional" and (release.os or release.cpu):  # No function can load a native program.
        return []
    else:
        graph.links[need.by][need.as_name] = release.id
    if release.id in graph.releases:
        return []
    graph.releases[release.id], graph.links[release.id] = release, {}
    return list(_needs_of(release))


def _needs_of(release: Release) -> Iterator[_Need]:
    optional, needed = release.optional or {}, release.dependencies or {}
    bundled = list(needed) if release.bundled is True else release.bundled or []
    for name, written in sorted(((release.peers or {}) | needed | optional).items()):
        wanted, settings = Wanted(name, written.strip()), (release.peer_settings or {}).get(name)
        if written.startswith("npm:"):  # The package is imported under another name than its own.
            other, _, its_range = written[5:].partition("@")
            wanted = Wanted(written[4:5] + other, its_range)
        if name in bundled or name == release.name:
            continue
        if name in optional or name in needed:
            yield _Need(wanted, "optional" if name in optional else "needed", release.id, name)
        elif not (isinstance(settings, dict) and settings.get("optional")):
            yield _Need(wanted, "peer", release.id, name)
