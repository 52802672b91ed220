"""What the stack process asks the harness for, and what it gets."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from supaevals.core.digest import digest
from supaevals.toolchain.tools import tool

JSR_SCOPE = "@jsr/"
"""JSR also serves its packages as an npm registry, where `@std/csv` is `@jsr/std__csv`."""

_NAME = re.compile(r"(?:@[\w~-][\w.~-]{0,99}/[\w~-]|[A-Za-z0-9])[\w.~-]{0,200}", re.ASCII)
_RANGE = re.compile(r"(?!\.)[\w.+*^~<>=| -]{0,200}", re.ASCII)


@dataclass(frozen=True, order=True)
class Wanted:
    name: str
    range: str
    """A version, a range or a tag. Empty text stands for any version."""

    def __str__(self) -> str:
        return f"{self.name}@{self.range or '*'}"

    @property
    def is_valid(self) -> bool:
        """False for all that is not a registry's package, such as a path, a git repository or a tarball's URL."""
        return bool(_NAME.fullmatch(self.name) and _RANGE.fullmatch(self.range))

    @property
    def alias(self) -> str:
        """The name under which a function imports the package. Two versions of one package get two names."""
        return f"package-{digest(str(self))}"

    @property
    def is_pinned(self) -> bool:
        """Whether the toolchain's copy will do."""
        pinned = pinned_versions().get(self.name)
        return pinned is not None and (self.range in ("latest", pinned.partition(".")[0]) or self.allows(pinned))

    def allows(self, version: str) -> bool:
        if not self.range:
            return "-" not in version
        import nodesemver  # It takes a while to load, and most functions do not need it.

        try:
            return bool(nodesemver.satisfies(version, self.range, loose=False))
        except ValueError:
            return False


@dataclass(frozen=True)
class InstallPackages:
    needed: tuple[Wanted, ...]
    optional: tuple[Wanted, ...]
    """These are left out if they do not exist."""
    versions: dict[str, str]
    """The version that each `NAME@RANGE` has had so far in this attempt."""


@dataclass(frozen=True)
class Installed:
    folder: Path
    """Holds `node_modules` and `package.json`."""
    places: dict[Wanted, str]
    """The path of each requested package within the folder."""
    versions: dict[str, str]


class Offline(Exception):
    """The attempt has `network: none`."""


class NoSuchPackage(Exception):
    """The registry has no such package or version, so Supabase would refuse the import too."""


class CannotInstall(Exception):
    """The package may well load on Supabase, but we do not install it."""


class RegistryFailed(Exception):
    """The registry could not be reached, or gave a broken answer. The text reveals none of the user's settings."""


Answer = Installed | Offline | NoSuchPackage | CannotInstall | RegistryFailed


@cache
def pinned_versions() -> dict[str, str]:
    pins = (package.rpartition("@") for package in tool("function-packages").packages)
    return {name: version for name, _, version in pins}
