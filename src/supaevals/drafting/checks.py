"""What drafting has found out so far, in the form in which it is written down."""

import json
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class DraftedCheck:
    kind: Literal["goal", "keep"]
    name: str
    lines: list[str]
    """The body of the check's function."""
    wishes: list[str] = field(default_factory=list)
    """What the prompt must say for this check to be fair."""
    evidence: list[str] = field(default_factory=list)
    """What was seen before the fix."""


@dataclass
class DraftedChecks:
    checks: list[DraftedCheck] = field(default_factory=list)
    twin: str = ""
    """The arguments of the eval's `Twin`, as Python. Empty if it has none."""
    files: dict[str, str] = field(default_factory=dict)
    """The files that the checks read, by name."""
    covered: set[str] = field(default_factory=set)
    """The tables, views and functions whose change shows in the access comparison."""
    may_open: list[str] = field(default_factory=list)
    """What the fix opens up on purpose, which the guardrails must allow."""
    to_do: list[str] = field(default_factory=list)

    @property
    def goals(self) -> list[DraftedCheck]:
        return [check for check in self.checks if check.kind == "goal"]


def quoted(*texts: str) -> str:
    """Texts as Python arguments. A name from the app stays text in the code that is written."""
    return ", ".join(json.dumps(text, ensure_ascii=False) if text.isprintable() else ascii(text) for text in texts)


def short(path: str) -> str:
    return path.removeprefix("public.")
