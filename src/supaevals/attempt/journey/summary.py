"""Makes the one record that stands for a journey from those of its requests."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import add

from supaevals.catalog.requests import Request
from supaevals.results.record import PARTLY_GRADED, Behaviour, CheckResult, Journey, Record, RequestResult, Usage


def summarise(requests: Sequence[Request], records: Sequence[Record]) -> Record:
    """`requests` are all that are to be played. `records` are those of the ones begun, and all but the last passed."""
    last, survived = records[-1], sum(record.outcome == "passed" for record in records)
    begun = list(zip(requests, records, strict=False))
    results = [RequestResult(title=a.meta.title, outcome=b.outcome, seconds=b.seconds, usage=b.usage) for a, b in begun]
    phases = {name: round(sum(r.phases.get(name, 0) for r in records), 3) for each in records for name in each.phases}
    summed = {
        "journey": Journey(length=len(requests), survived=survived, requests=results),
        "score": None if last.outcome == "error" else survived / len(requests),
        "started_at": records[0].started_at,
        "seconds": round(sum(record.seconds or 0 for record in records), 3),
        "phases": phases,
        "usage": _total(record.usage for record in records),
        "judge_usage": _total(record.judge_usage for record in records),
        "behaviour": _behaviour([record.behaviour for record in records if record.behaviour]),
        "observations": list({each.name: each for record in records for each in record.observations}.values()),
        "flags": _flags(begun),
        # A pass that lacked an answer must not pass for a whole one because a later request needed no judge.
        "checks": [*_unanswered(begun[:-1]), *last.checks],
        "earlier_grades": [],
        "packages": {name: version for record in records for name, version in record.packages.items()},
        # If the checks changed while the journey was interrupted, its grade is as old as its first request's.
        "grading_digest": records[0].grading_digest,
    }
    if last.outcome == "passed" and survived < len(requests):
        error = f"the journey is unfinished: it has passed {survived} of its {len(requests)} requests"
        summed |= {"outcome": "error", "score": None, "error": error, "graded_at": None}
    return last.model_copy(update=summed)


def _total(usages: Iterable[Usage | None]) -> Usage | None:
    """A request that made no model call has no price, and must not make the total unknown."""
    known = [usage for usage in usages if usage]
    return reduce(add, [usage for usage in known if usage.model_calls] or known) if known else None


def _behaviour(parts: Sequence[Behaviour]) -> Behaviour | None:
    if not parts:
        return None
    summed: dict[str, object] = {}
    for name in Behaviour.model_fields:
        values = [getattr(part, name) for part in parts]
        if isinstance(values[0], dict):
            summed[name] = dict(sum(map(Counter, values), Counter()))
        elif isinstance(values[0], list):
            summed[name] = list(dict.fromkeys(item for value in values for item in value))
        else:
            summed[name] = None if None in values else sum(values)
    return Behaviour.model_validate(summed)


def _flags(begun: Sequence[tuple[Request, Record]]) -> list[str]:
    first = begun[0][0]
    flags = [f"it began at {first}, after the reference solutions"] * (first.number > 1)
    for request, record in begun[:-1]:
        flags += [flag if flag.startswith(PARTLY_GRADED) else f"{flag} (in {request})" for flag in record.flags]
    return list(dict.fromkeys([*flags, *begun[-1][1].flags]))


def _unanswered(begun: Sequence[tuple[Request, Record]]) -> list[CheckResult]:
    return [
        check.model_copy(update={"name": f"{check.name} (in {request})"})
        for request, record in begun
        for check in record.checks
        if check.passed is None
    ]
