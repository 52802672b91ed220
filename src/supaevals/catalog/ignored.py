"""Finds the files in an eval's folder that are no part of the eval, and so go nowhere."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from supaevals.catalog.gitignore import Rule, is_ignored, rules_in, to_regex, users_rules
from supaevals.core.digest import files_under
from supaevals.core.litter import entries
from supaevals.toolchain.cache import cache_dir

WORKSPACE = "local"
GIT = ".git"
EVERYTHING = ("**",)

_PACKAGE = Path(__file__).resolve().parent.parent
_SHIPPED = (_PACKAGE / "shipped", _PACKAGE.parent.parent / "evals")


def left_out(folder: Path, named: Sequence[str] = ()) -> frozenset[Path]:
    """The files and folders to leave out, given the eval's folder and its `includeIgnored`.

    These are each `.git`, what git ignores in `local/` and the links there that lead elsewhere, and any ignored
    `.env` outside `local/` and `remote/`.
    """
    found = set(_stray(folder))
    if (folder / WORKSPACE).is_dir():
        real = (folder / WORKSPACE).resolve()
        found |= {folder / WORKSPACE / path.relative_to(real) for path in ignored_in(real, named)}
    return frozenset(found)


def ignored_in(root: Path, named: Sequence[str] = ()) -> set[Path]:
    """Each `.git` below a resolved folder, what git ignores there, and each link that leads to no file which stays."""
    found: set[Path] = set()
    kept: set[Path] = set()

    def is_named(path: Path) -> bool:
        return any(_names(name, path.relative_to(root)) for name in named)

    def visit(folder: Path, rules: list[Rule], env_rules: list[Rule], is_within_ignored: bool) -> None:
        own = rules_in(folder)
        # A repository has only its own rules. A `.env` that any rule ignores is still taken for a secret.
        rules, env_rules = own if os.path.lexists(folder / GIT) else rules + own, env_rules + own
        for path in entries(folder):
            is_folder = path.is_dir() and not path.is_symlink()
            ignored = is_within_ignored or is_ignored(env_rules if is_env_file(path) else rules, path, is_folder)
            if path.name == GIT or (ignored and not (is_named(path) or (is_folder and holds_named(path)))):
                found.add(path)
            elif is_folder:
                visit(path, rules, env_rules, ignored)
            else:
                kept.add(path)

    def holds_named(folder: Path) -> bool:
        return bool(named) and any(map(is_named, files_under(folder)))

    visit(root, *_rules_above(root), False)
    for link in filter(Path.is_symlink, kept):
        if not link.is_file() or not (link.resolve() in kept or is_named(link)):
            found.add(link)
    return found


def is_env_file(path: Path) -> bool:
    return path.name.startswith(".env") or path.suffix == ".env"


def names_nothing(folder: Path, name: str) -> bool:
    """Whether an entry of `includeIgnored` matches no file or folder in the eval's `local/`."""
    root = folder / WORKSPACE
    return name not in EVERYTHING and not any(_names(name, path.relative_to(root)) for path in files_under(root))


def _names(name: str, path: Path) -> bool:
    """Whether an entry of `includeIgnored` matches this relative path, or a folder that holds it."""
    pattern = to_regex(name.removeprefix("./").strip("/"))
    return any(each.as_posix() == name or pattern.fullmatch(each.as_posix()) for each in (path, *path.parents[:-1]))


def _stray(folder: Path, *, is_top: bool = True) -> Iterator[Path]:
    for path in entries(folder):
        if path.name == GIT:
            yield path
        elif is_top and path.name in (WORKSPACE, "remote"):
            yield from (path.glob(f"**/{GIT}") if path.name == "remote" else ())
        elif path.is_dir() and not path.is_symlink():
            yield from _stray(path, is_top=False)
        elif is_env_file(path):
            real = folder.resolve()
            rules = _rules_above(real)[1] + rules_in(real)
            yield from [path] if is_ignored(rules, real / path.name, False) else ()


def _rules_above(folder: Path) -> tuple[list[Rule], list[Rule]]:
    """The rules from outside a resolved folder: those for any file, and those for `.env` files.

    The user's own ignore file counts only for the latter, so that an eval is the same for the whole team. So does a
    .gitignore in the two folders above, such as the eval's, when they are in no repository.
    """
    if any(map(folder.is_relative_to, (*_SHIPPED, cache_dir().resolve()))):
        return [], []  # Where the package or the cache happens to lie says nothing about these evals.
    root = next((each for each in folder.parents if os.path.lexists(each / GIT)), None)
    above = [each for each in reversed(folder.parents) if each.is_relative_to(root)] if root else folder.parents[1::-1]
    way = [*above[1:], folder]

    def telling(rules: list[Rule]) -> list[Rule]:
        """A rule that ignores the whole eval, such as `evals/` or `*`, says nothing about the files in it."""
        return [rule for rule in rules if rule.negated or not any(rule.matches(each, True) for each in way)]

    rules = telling([rule for each in above for rule in rules_in(each)])
    in_repository = root or os.path.lexists(folder / GIT)
    return rules if root else [], (telling(users_rules(root or folder)) if in_repository else []) + rules
