"""Results as flat rows, in the columns of tables.sql."""

from collections.abc import Iterator, Sequence
from datetime import UTC
from typing import Any

from supaevals.results import wording
from supaevals.results.archive import Archive, identity
from supaevals.results.boards import choose_boards
from supaevals.results.filters import Filters
from supaevals.results.record import Record

Fields = dict[str, Any]

_KEYS = ("id", "sweep", "experiment", "eval", "source")
_OWN = ("run", "attempt", "outcome", "score", "why", "stop_reason", "suite", "stage", "product", "topic", "mode")
_AGENT = ("agent", "model", "effort", "scripted", "seconds")
_USAGE = ("cost", "input_tokens", "output_tokens", "model_calls")
_BEHAVIOUR = ("steps", "docs_calls", "docs_pages", "skills_offered", "skills_loaded", "repeated_failures")
_REST = ("report", "eval_digest", "experiment_digest", "judge", "stack", "tools")
_GRADING = ("partly_graded", "unconfined", "grading_digest")


def attempts(archive: Archive, records: Sequence[Record]) -> Iterator[Fields]:
    boards = choose_boards(archive.records, Filters())
    current = {identity(record) for board in boards if not board.unconfined for record in board.records()}
    left_out = {identity(record): reason for board in boards for record, reason in board.uncounted()}
    for record in records:
        started = record.started_at and record.started_at.astimezone(UTC).replace(tzinfo=None).isoformat(" ")
        yield {
            **_fields(record, *_KEYS, *_OWN, *_AGENT),
            **_fields(record.usage, *_USAGE),
            **_fields(record.behaviour, *_BEHAVIOUR),
            "started_at": started,
            "current": identity(record) in current,
            "observations": [each.name for each in record.observations],
            "flags": wording.flags(record),
            **_fields(record, *_REST),
            "limits": record.limits.model_dump(),
            **_fields(record, *_GRADING),
            "judge_cost": record.judge_usage.cost if record.judge_usage else None,
            "left_out": left_out.get(identity(record)),
            **_fields(record, "seed", "level", "top_level", "ratio"),
            "journey_length": record.journey.length if record.journey else None,
            "journey_survived": record.journey.survived if record.journey else None,
            "journey_requests": record.journey
            and [f"{each.title}: {each.outcome}" for each in record.journey.requests],
            "confirmation": record.confirmation_status,
        }


def checks(_: Archive, records: Sequence[Record]) -> Iterator[Fields]:
    for record in records:
        keys = _fields(record, *_KEYS)
        for check in record.checks:
            yield keys | _fields(check, "name", "kind", "passed", "weight", "notes", "raised", "seconds")


def requests(_: Archive, records: Sequence[Record]) -> Iterator[Fields]:
    """A row for each request of a journey that was begun."""
    for record in records:
        for number, request in enumerate(record.journey.requests if record.journey else (), 1):
            own = {"request": number, **_fields(request, "title", "outcome", "seconds")}
            yield _fields(record, *_KEYS) | own | _fields(request.usage, *_USAGE)


def steps(archive: Archive, records: Sequence[Record]) -> Iterator[Fields]:
    """A row for each tool call, and one for each step that makes none."""
    for record in records:
        if trajectory := archive.trajectory(record):
            keys, calls = _fields(record, *_KEYS), enumerate(trajectory.calls(), 1)
            for step in trajectory.steps:
                said = keys | {"step": step.step_id, "speaker": step.source, "message": step.message}
                if not step.tool_calls:
                    yield said
                for _ in step.tool_calls or ():
                    number, (call, result) = next(calls)
                    asked = {"call": number, "tool": call.function_name, "arguments": call.arguments}
                    yield said | asked | ({"result": result.content, "failed": result.failed} if result else {})


def _fields(model: object | None, *names: str) -> Fields:
    return {name: None if model is None else getattr(model, name) for name in names}
