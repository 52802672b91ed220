"""Names what differs in how two sides ran: the agent, its model, skills, docs, servers, prompt and limits."""

from collections.abc import Iterable, Iterator

from supaevals.results.record import Record
from supaevals.results.runs import Cell, Row
from supaevals.results.wording import limits, listed

FINGERPRINT = "digest "
"""Begins the value of an experiment's part that is known by a digest of its content."""


def changes(before: Row, after: Row) -> list[str]:
    """What differs in how the two ran, on the evals that both have."""
    cells = [(cell, after[eval]) for eval, cell in before.items() if eval in after]
    found = dict.fromkeys(change for a, b in cells for change in _changes(a.latest, b.latest))
    skills = [_skills(pair[side] for pair in cells) for side in (0, 1)]
    if None not in skills and skills[0] != skills[1]:
        found[f"skills: {skills[0] or 'none'} → {skills[1] or 'none'}"] = None
    if any(old and new and old.isdisjoint(new) for old, new in (map(_system_prompts, pair) for pair in cells)):
        found["The system prompt changed."] = None
    return list(found)


def _changes(a: Record, b: Record) -> Iterator[str]:
    named = list(_differences(_conditions(a), _conditions(b)))
    if a.experiment_parts and b.experiment_parts:
        parts = list(_differences(dict(a.experiment_parts), dict(b.experiment_parts)))
        explained = bool(parts) or (a.agent, a.model, a.effort) != (b.agent, b.model, b.effort)
        named += parts
    else:
        explained = a.experiment != b.experiment and bool(named)
    if a.experiment_digest != b.experiment_digest and not explained and not (a.imported or b.imported):
        if a.experiment == b.experiment:
            yield "The experiment changed: its settings, or the content of its skills or docs."
        else:
            yield "The experiments differ in their settings, or in the content of their skills or docs."
    if a.eval_digest == b.eval_digest and a.graded_by != b.graded_by and "error" not in (a.outcome, b.outcome):
        yield "The checks or guardrails changed. `supaevals regrade` grades both alike."
    if a.source != b.source and not (a.shared_by or b.shared_by):
        yield "The sources differ, and an imported file does not say whether an eval's checks changed."
    yield from named


def _differences(old: dict[str, object], new: dict[str, object]) -> Iterator[str]:
    for name in old | new:
        was, now = old.get(name), new.get(name)
        if was == now:
            continue
        if not any(str(each).startswith(FINGERPRINT) for each in (was, now)):
            yield f"{name}: {_shown(was)} → {_shown(now)}"
        elif was is not None and now is not None and all(str(each).startswith(FINGERPRINT) for each in (was, now)):
            yield f"{name[0].upper()}{name[1:]} changed."
        elif " of the skill " not in name:  # The list of skills already says that one came or went.
            yield f"{name}: {_shown(was)} → {_shown(now)}"


def _shown(value: object) -> object:
    return "none" if value is None else "your own" if str(value).startswith(FINGERPRINT) else value


def _conditions(record: Record) -> dict[str, object]:
    named = {name: getattr(record, name) for name in ("agent", "model", "effort", "judge", "stack")}
    return {**record.tools, **named, **limits(record)}


def _skills(cells: Iterable[Cell]) -> str | None:
    known = [record.behaviour for cell in cells for record in cell.graded if record.behaviour]
    return listed((skill for each in known for skill in each.skills_offered), 10) if known else None


def _system_prompts(cell: Cell) -> set[str]:
    return {record.system_prompt_digest for record in cell.graded if record.system_prompt_digest}
