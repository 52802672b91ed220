"""Turns the difference between two copies of an app into a solution's steps."""

import base64
import difflib
import re
import shlex
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import yaml

from supaevals.catalog.app import App
from supaevals.drafting.copy import Copy, File

_MAX_STEP_BYTES = 100_000
_MAX_BYTES = 700_000
_PLAIN = re.compile("(?:[^\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\udc80-\udcff]*\n)?")


@dataclass
class Solution:
    commands: list[str] = field(default_factory=list)
    too_large: list[str] = field(default_factory=list)
    """The changed files that no step could hold."""

    def as_yaml(self, report: str) -> str:
        steps = [*({"shell": command} for command in self.commands), {"say": report}]
        text = yaml.dump({"steps": steps}, Dumper=_Dumper, allow_unicode=True, width=120)
        return f"# yaml-language-server: $schema=../../.schemas/script.json\n{text}"


def changed_files(before: Copy, after: Copy) -> list[str]:
    """Those of the Supabase project come first."""
    names = [name for name in before.files | after.files if before.files.get(name) != after.files.get(name)]
    return sorted(names, key=lambda name: (not name.startswith("supabase/"), name))


def solution_between(before: Copy, after: Copy, old: App, new: App) -> Solution:
    solution, names = Solution(), changed_files(before, after)
    if removed := [name for name in names if name not in after.files]:
        solution.commands.append(shlex.join(["rm", "--", *removed]))
    for name in (name for name in names if name in after.files):
        command = _writing(name, before.files.get(name), after.files[name])
        size = len(command.encode(errors="surrogateescape"))
        if size > _MAX_STEP_BYTES or size + sum(map(len, solution.commands)) > _MAX_BYTES:
            solution.too_large.append(name)
        else:
            solution.commands.append(command)
    if old.config.values != new.config.values:
        solution.commands.append("supabase stop && supabase start")
    solution.commands += _applying(old, new)
    return solution


def _applying(old: App, new: App) -> list[str]:
    """New migrations at the end are applied to the data that is there. Any other change to the SQL needs a reset."""
    was, now = ([(each.version, each.file.text) for each in app.migrations] for app in (old, new))
    if now != was and now[: len(was)] == was:
        return ["supabase migration up"]
    return ["supabase db reset"] if [f.text for f in old.seed.sql] != [f.text for f in new.seed.sql] else []


def _writing(name: str, old: File | None, new: File) -> str:
    """The project's own files are written whole, so that `verify --mutants` can change them."""
    path, folder = shlex.quote(f"./{name}" if name[0] == "-" else name), str(PurePosixPath(name).parent)
    was, text = _plain(old.content) if old else None, _plain(new.content)
    if text is None and name.startswith("supabase/") and name.endswith((".sql", ".ts")):
        # Code means the same with other line ends, and stays readable this way.
        text = _plain(new.content.replace(b"\r\n", b"\n").rstrip(b"\n") + b"\n")
        was = None
    is_whole = name.startswith("supabase/") and len(new.content) < _MAX_STEP_BYTES // 2
    if text is None:
        command = _fed(f"base64 -d > {path}", base64.encodebytes(new.content).decode())
    elif was and text and was != text and not is_whole and path == name:
        lines = difflib.unified_diff(was.splitlines(True), text.splitlines(True), f"a/{name}", f"b/{name}")
        command = _fed("git apply --whitespace=nowarn", "".join(lines))
    else:
        command = _fed(f"cat > {path}", text)
    if not old and folder not in (".", "supabase"):
        command = f"mkdir -p -- {shlex.quote(folder)}\n{command}"
    if new.executable != bool(old and old.executable):
        command += f"chmod {'+' if new.executable else '-'}x {path}\n"
    return command


def _plain(content: bytes) -> str | None:
    """The text, if a here-document in a YAML file can hold it exactly."""
    text = content.decode(errors="surrogateescape")
    return text if _PLAIN.fullmatch(text) else None


def _fed(command: str, text: str) -> str:
    mark = "END"
    while mark in text.split("\n"):
        mark += "_"
    return f"{command} <<'{mark}'\n{text}{mark}\n"


class _Dumper(yaml.SafeDumper):
    """Writes text of several lines as a block."""


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)
