"""What happened in an attempt or a cell, in words. A check's name says what should hold, so it never stands alone."""

from supaevals.results import wording
from supaevals.results.measures import best_ratio
from supaevals.results.record import Record
from supaevals.results.runs import Cell

_KINDS = {"goal": "goal", "keep": "had to keep working", "guardrail": "guardrail"}
_STOPS = {
    "timeout": "The agent ran out of time.",
    "steps": "The agent reached its limit of steps.",
    "budget": "The agent reached its limit of cost.",
    "crashed": "The agent crashed.",
}
_ANSWERS = {False: "failed", True: "passed", None: "skipped"}


def circumstances(record: Record) -> list[str]:
    """What a reader needs to know before reading the checks."""
    found = []
    if (journey := record.journey) and record.outcome == "failed":
        found.append(f"The journey ended at request {journey.survived + 1} of {journey.length}.")
    if record.outcome != "error" and record.behaviour and record.behaviour.steps == 0:
        found.append(f"The {'script' if record.scripted else 'agent'} took no step.")
    if record.stop_reason in _STOPS:
        found.append(_STOPS[record.stop_reason])
    return found


def failure(cell: Cell) -> tuple[str, str] | None:
    """A heading that says that something failed, and the detail. None if nothing did."""
    record = cell.representative
    if record.outcome == "error":
        return "Error, not scored:", record.error or "no cause was recorded"
    if record.outcome == "passed":
        return ("Passed on a retry.", "") if False in cell.first_tries else None
    failed = [check for check in record.checks if check.passed is False]
    start = ["Passed on a retry. At first:"] if cell.rate == 1 else []
    heading = " ".join([*start, *circumstances(record)])
    if not failed:
        return f"{heading} Failed.".strip(), "No failed check was recorded."
    what = "the check" if len(failed) == 1 else f"{len(failed)} checks, such as"
    notes = f": {failed[0].notes}" if failed[0].notes else ""
    return f"{heading} Failed {what}".strip(), f"“{failed[0].name}”{notes}"


def labelled_checks(record: Record) -> list[tuple[str, str, str, str]]:
    """Each check's outcome in a word, its name, its kind and its notes. The failed ones come first."""
    return [
        (
            "error" if passed is None and check.unanswered else word,
            check.name,
            _KINDS[check.kind] + (", raised an exception" if check.raised else ""),
            check.notes,
        )
        for passed, word in _ANSWERS.items()
        for check in record.checks
        if check.passed is passed
    ]


def mark_title(record: Record) -> str:
    """Names an attempt among those of its cell."""
    seed = "" if record.seed is None else f", seed {record.seed}"
    return f"Run {record.run}, attempt {record.attempt}{seed}: {wording.outcome(record)}"


def progress(cell: Cell) -> str:
    """How far the journeys got, or how good the open-ended work was. A count of passes shows neither."""
    if journeys := [run.last.journey for run in cell.scored if run.last.journey]:
        survived = cell.mean(lambda run: run.last.journey.survived if run.last.journey else 0) or 0
        return f"survived {round(survived, 1):g} of {max(each.length for each in journeys)}"
    if cell.open_ended:
        ratio = cell.mean(best_ratio)
        return "" if ratio is None else f"ratio {ratio:.2f}"
    return ""


def details(cell: Cell) -> str:
    """The progress, the mean cost, steps and time of a finished run as far as they are known, and any regrade."""
    steps = cell.mean(lambda run: run.steps if run.finished else None)
    known = [
        progress(cell),
        "" if cell.cost is None else wording.dollars(cell.cost),
        "" if steps is None else wording.count(round(steps), "step"),
        "" if cell.seconds is None else wording.duration(cell.seconds),
        "regraded" if any(record.earlier_grades for record in cell.records) else "",
    ]
    return " · ".join(filter(None, known))
