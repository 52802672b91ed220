"""Reads git's ignore rules from their files, without running git."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_TOKEN = re.compile(r"(?<![^/])\*\*+(?:/|$)|\*+|\?|\[[!^]?+\]?+(?:\[:\w+:\]|\\.|[^\]])*+\]|\\.|.", re.DOTALL)
_MEMBER = re.compile(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_CLASSES = {"alpha": "a-zA-Z", "digit": "0-9", "alnum": "a-zA-Z0-9", "lower": "a-z", "upper": "A-Z", "space": r"\s"}
_NOTHING = "(?!)"


@dataclass(frozen=True)
class Rule:
    base: Path
    """The folder that the pattern is relative to."""
    pattern: re.Pattern[str]
    negated: bool
    folders_only: bool

    def matches(self, path: Path, is_folder: bool) -> bool:
        if (self.folders_only and not is_folder) or self.base not in path.parents:
            return False
        return bool(self.pattern.fullmatch(path.relative_to(self.base).as_posix()))


def is_ignored(rules: Sequence[Rule], path: Path, is_folder: bool) -> bool:
    """The last rule that matches decides. The folders above the path are not considered."""
    return next((not rule.negated for rule in reversed(rules) if rule.matches(path, is_folder)), False)


def rules_in(folder: Path) -> list[Rule]:
    """The rules of the folder's .gitignore, after those of its repository if it is the root of one."""
    files = [*(home / "info/exclude" for home in _git_folders(folder)), folder / ".gitignore"]
    return [rule for file in files for rule in _read_rules(file, folder)]


def users_rules(base: Path) -> list[Rule]:
    """The rules of the user's own ignore file, which git's settings or the repository's may name."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111  Path.home raises for a user who has none.
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git")
    configs = (settings / "config", home / ".gitconfig", *(each / "config" for each in _git_folders(base)))
    text = "\n".join(map(_read, configs))
    named = re.findall(r'(?im)^\s*excludesfile\s*=\s*"?([^"#;\r\n]*[^"#;\s])', text)
    return list(_read_rules(base / os.path.expanduser(named[-1]) if named else settings / "ignore", base))  # noqa: PTH111


def to_regex(glob: str) -> re.Pattern[str]:
    """`*` and `?` stay within one name, and `**` crosses folders."""
    return re.compile("".join(map(_translate, _TOKEN.finditer(glob))), re.DOTALL)


def _read_rules(file: Path, base: Path) -> Iterator[Rule]:
    for line in re.split(r"\r?\n", _read(file)):
        text = re.sub(r"(\\.)| +$", r"\1", line)
        glob = text.removeprefix("!").removesuffix("/")
        if glob and not text.startswith("#"):
            anchored = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
            yield Rule(base, to_regex(anchored), text.startswith("!"), text.endswith("/"))


def _translate(token: re.Match[str]) -> str:
    text = token[0]
    if text.startswith("**") and token.string[: token.start()][-1:] in ("", "/"):
        if text.endswith("/"):
            return "(?:.*/)?"
        if token.end() == len(token.string):
            return ".+"
    if text[0] in "*?":
        return "[^/]" if text == "?" else "[^/]*"
    if text in ("[", "\\"):
        return _NOTHING  # Git matches nothing with a pattern that breaks off.
    if text[0] == "[":
        negated = text[1] in "!^"
        members = "".join(map(_members, _MEMBER.finditer(text[1 + negated : -1])))
        return f"(?!/)[{'^' * negated}{members}]" if members else _NOTHING
    return re.escape(text[-1])


def _members(member: re.Match[str]) -> str:
    name, first, last = member.groups()
    if name:
        return _CLASSES.get(name, "")
    return re.escape(first) + (f"-{re.escape(last)}" if last and last >= first else "")


def _git_folders(folder: Path) -> Iterator[Path]:
    """In a worktree or a submodule, `.git` is a file that says where the repository is."""
    if (folder / ".git").is_dir():
        yield folder / ".git"
    elif named := _read(folder / ".git").partition("gitdir:")[2].strip():
        yield folder / named / _read(folder / named / "commondir").strip()


def _read(file: Path) -> str:
    with suppress(OSError, ValueError):
        if file.is_file():
            return file.read_bytes().decode("utf-8-sig", errors="surrogateescape")
    return ""
