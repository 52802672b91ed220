"""Follows a guide as its reader would.

A block is saved as a file if the text before it ends in "as `PATH`:". In a `console` block, each `$` line is run, and
the lines below it are the output that the guide shows. Other blocks, such as `sh` ones that need a key, are not run.
"""

import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

SAVED_AS = re.compile(r"\bas\s+`([^`]+)`:$")
OMITTED = "..."
# These differ from run to run: sweep ids, hashes and attempt ids, dates, durations and absolute paths.
VARYING = re.compile(
    r"\d{8}-\d{4,6}[-\w]*|\b[0-9a-f]{7,}\b|\d{4}-\d\d-\d\d|\b(\d+ ?m(in)? ?)?\d+(\.\d+)? ?m?s\b|file://\S+|(?<!\S)/\S+"
)
# Each command gets a new shell, so the folder and the variables are handed on in a file.
SCRIPT = """\
. "$0"
(exit {previous})
{command}
status=$?
{{ export -p; printf 'cd %q\\n' "$PWD"; }} > "$0"
exit $status
"""


@dataclass
class File:
    path: str
    text: str


@dataclass
class Command:
    line: str
    shown: list[str] = field(default_factory=list)


def steps(markdown):
    found, before = [], ""
    for token in MarkdownIt().parse(markdown):
        if token.type == "inline":
            before = token.content
        elif token.type == "fence":
            if token.info == "console":
                found += commands(token.content)
            elif saved := SAVED_AS.search(before):
                found.append(File(saved[1], token.content))
            before = ""
    return found


def commands(block):
    found = []
    for line in block.replace("\\\n", "").splitlines():
        if line.startswith("$ "):
            found.append(Command(line[2:]))
        else:
            found[-1].shown.append(line)
    return found


def stable(text):
    """Drops what varies, and the layout: spaces, line breaks and the rules of tables."""
    return " ".join(re.sub(r"[\u2500-\u257f]", " ", VARYING.sub("#", text)).split())


def missing(shown, output):
    """Returns the first shown piece that the output lacks. The pieces must come in the same order."""
    rest = stable(output)
    for line in shown:
        for piece in filter(None, map(stable, line.split(OMITTED))):
            _, found, rest = rest.partition(piece)
            if not found:
                return piece
    return None


def follow(guide, folder):
    """Every command must succeed, unless the guide goes on to show its status with `echo $?`."""
    state, cwd, status = folder / "shell-state", folder / "reader", 0
    cwd.mkdir()
    state.write_text(f"cd '{cwd}'\n")
    environment = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GIT_CONFIG_GLOBAL": os.devnull,
    }

    def run(line):
        script = SCRIPT.format(previous=status, command=line)
        return subprocess.run(
            ["bash", "-c", script, state],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    planned = steps(guide.read_text())
    for step, following in zip(planned, [*planned[1:], None], strict=True):
        if isinstance(step, File):
            Path(run("pwd").stdout.strip(), step.path).write_text(step.text)
            continue
        done = run(step.line)
        status = done.returncode
        yield step, done, isinstance(following, Command) and following.line == "echo $?"
