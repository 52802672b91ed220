"""Reads commits from an app's repository. Git never sees that repository's config, hooks or index."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from supaevals.core.errors import InputError
from supaevals.toolchain.tools import tool

_STORES = ("objects", "refs", "packed-refs", "shallow", "reftable")
_FORMAT = re.compile(r"^\s*(objectformat|refstorage)\s*=\s*(\w+)\s*$", re.IGNORECASE | re.MULTILINE)
_LINK, _EXECUTABLE = "120000", "100755"


class _Entry(NamedTuple):
    name: PurePosixPath
    mode: str
    kind: str
    id: str


@dataclass(frozen=True)
class Commit:
    id: str
    parent: str
    subject: str


@dataclass(frozen=True)
class History:
    root: Path
    """The top of the app's working tree."""
    _stand_in: Path
    """A git folder of our own, with links to the app's objects and refs."""

    def commit(self, name: str) -> Commit:
        """Of a merge, the parent is the first one."""
        found = self._git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}").decode().strip()
        if not re.fullmatch(r"[0-9a-f]{40,64}", found):
            raise InputError(f"{self.root}: there is no commit {name!r}")
        header, _, message = self._git("cat-file", "commit", found).decode(errors="replace").partition("\n\n")
        parent = re.search(r"^parent (\w+)$", header, re.MULTILINE)
        if not parent:
            raise InputError(f"{self.root}: {name} is the first commit, so there is nothing to start from")
        if not self._git("cat-file", "-t", parent[1]):
            raise InputError(f"{self.root}: this clone lacks the parent of {name}; run git fetch --unshallow")
        return Commit(found, parent[1], message.strip().partition("\n")[0].strip())

    def write(self, commit: str, within: Path, target: Path) -> list[str]:
        """Writes the commit's version of a folder of the working tree. Returns the submodules, which stay out."""
        prefix = within.relative_to(self.root).as_posix().removesuffix(".")
        rows = [row.split(b"\t", 1) for row in self._git("ls-tree", "-rz", f"{commit}:{prefix}").split(b"\0") if row]
        listed = [_Entry(PurePosixPath(os.fsdecode(name)), *about.decode().split()) for about, name in rows]
        blobs = [each for each in listed if each.kind == "blob" and {"/", "..", ".git"}.isdisjoint(each.name.parts)]
        blobs.sort(key=lambda each: each.mode == _LINK)  # With links made last, no file is written through one.
        contents = BytesIO(self._git("cat-file", "--batch", stdin="".join(f"{each.id}\n" for each in blobs)))
        target.mkdir(parents=True)
        for name, mode, _, _ in blobs:
            if len(header := contents.readline().split()) != 3:
                raise InputError(f"{self.root}: this clone lacks {name} of {commit[:10]}; use a full clone")
            content, path = contents.read(int(header[2]) + 1)[:-1], target / name
            if os.path.lexists(path) or any((target / up).is_symlink() for up in name.parents):
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            if mode == _LINK:
                path.symlink_to(os.fsdecode(content))
            else:
                path.write_bytes(content)
                path.chmod(0o755 if mode == _EXECUTABLE else 0o644)
        return [str(each.name) for each in listed if each.kind == "commit"]

    def _git(self, *words: str, stdin: str = "") -> bytes:
        """Git's output, which is empty if it failed."""
        env = {"GIT_DIR": str(self._stand_in), "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = [str(tool("git").install() / "bin/git"), *words]
        done = subprocess.run(command, env=env, cwd=self._stand_in, input=stdin.encode(), capture_output=True)
        return b"" if done.returncode else done.stdout


@contextmanager
def open_history(folder: Path) -> Iterator[History]:
    """`folder` is resolved, and anywhere in the working tree."""
    root = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    if not root:
        raise InputError(f"{folder}: --fix needs a git repository, and this folder is in none")
    own = root / ".git"
    if own.is_file():  # This is a worktree or a submodule.
        own = root / _text(own).partition("gitdir:")[2].strip()
    common = own / _text(own / "commondir").strip()
    formats = "".join(f"{key} = {value}\n" for key, value in _FORMAT.findall(_text(common / "config")))
    with TemporaryDirectory() as temporary:
        stand_in = Path(temporary)
        for name in (name for name in _STORES if (common / name).exists()):
            (stand_in / name).symlink_to(common / name)
        if not (stand_in / "refs").exists():
            (stand_in / "refs").mkdir()
        (stand_in / "HEAD").write_text(_text(own / "HEAD"), encoding="utf-8")
        config = f"[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\n{formats}"
        (stand_in / "config").write_text(config, encoding="utf-8")
        yield History(root, stand_in)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
