"""An attempt's trajectory and diff, in the pieces that its page shows."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from supaevals.core.trajectory import Trajectory

_MAX_CHARACTERS = 20_000
_MAX_DIFF_CHARACTERS = 200_000
_DIFF_MARKS = {"diff ": "file", "+++ ": "file", "--- ": "file", "@@": "hunk", "+": "added", "-": "removed"}


class Call(NamedTuple):
    number: int
    tool: str
    arguments: list[tuple[str, str]]
    result: str | None
    failed: bool


class ShownStep(NamedTuple):
    number: int
    source: str
    reasoning: str
    message: str
    calls: list[Call]


def steps(trajectory: Trajectory) -> list[ShownStep]:
    """Long text is cut short here."""
    calls = (
        Call(
            number,
            call.function_name,
            [(name, clipped(_as_text(value))) for name, value in call.arguments.items()],
            clipped(result.content) if result else None,
            bool(result and result.failed),
        )
        for number, (call, result) in enumerate(trajectory.calls(), 1)
    )
    return [
        ShownStep(
            step.step_id,
            step.source,
            clipped(step.reasoning_content or ""),
            clipped(step.message),
            [next(calls) for _ in step.tool_calls or ()],
        )
        for step in trajectory.steps
    ]


def failed_calls(shown: list[ShownStep]) -> list[tuple[int, int]]:
    """The number of each failed call's step, and its own."""
    return [(step.number, call.number) for step in shown for call in step.calls if call.failed]


def diff_lines(diff: str) -> Iterator[tuple[str, str]]:
    """Each line's kind and text."""
    for line in clipped(diff, _MAX_DIFF_CHARACTERS).splitlines():
        yield next((kind for mark, kind in _DIFF_MARKS.items() if line.startswith(mark)), ""), line


def clipped(text: str, most: int = _MAX_CHARACTERS) -> str:
    if len(text) <= most:
        return text
    return (
        f"{text[:most]}\n[Cut short at {most:,} of {len(text):,} characters. `supaevals show ID --full` has them all.]"
    )


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
