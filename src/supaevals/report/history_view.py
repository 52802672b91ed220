"""The history of some evals, in the pieces that its page shows."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from supaevals.results.archive import age
from supaevals.results.history import Change, Entry, Score, SharedEval
from supaevals.results.record import Record
from supaevals.results.runs import grouped
from supaevals.results.wording import count, listed

_MAX_SUMMARY_EVALS = 8
_DAY = 86_400


class Line(NamedTuple):
    entry: Entry
    score: Score
    change: Change | None
    moved: list[SharedEval]
    not_compared: str
    """The evals that count towards the score but not towards the change."""


class Series(NamedTuple):
    record: Record
    lines: list[Line]
    """The newest first."""


class Summary(NamedTuple):
    sentence: str
    evals: list[tuple[str, int, int]]
    """The evals that moved for the most models: each id, and for how many models it got worse and better."""
    more: int
    """How many other evals moved."""


def narrowed(history: Sequence[Sequence[Entry]], suite: str, evals: Collection[str]) -> list[Series]:
    """The sweeps that ran some of `evals`. The models that ran on the latest day come first."""
    found = []
    for entries in history:
        if entries[0].record.suite == suite:
            lines = [_line(each, score, evals) for each in entries[::-1] if (score := each.score(evals))]
            if lines:
                found.append(Series(lines[0].entry.record, lines))
    return sorted(found, key=lambda each: (each.record.scripted, -(age(each.record)[0] // _DAY)))


def _line(entry: Entry, score: Score, evals: Collection[str]) -> Line:
    change, moved = entry.change(evals)
    apart = entry.row.keys() - entry.shared.keys() if change and len(entry.shared) < len(entry.row) else set()
    return Line(entry, score, change, moved, listed(apart.intersection(evals)) if apart else "")


def summary(series: Sequence[Series]) -> Summary:
    """What moved between each model's last two sweeps."""
    latest = [(each.record, each.lines[0]) for each in series if not each.record.scripted]
    compared = [(record.experiment, line.change) for record, line in latest if line.change]
    by_eval = grouped((each for _, line in latest for each in line.moved), lambda each: each.eval)
    evals = [(eval, sum(m.gain < 0 for m in own), sum(m.gain > 0 for m in own)) for eval, own in by_eval.items()]
    evals.sort(key=lambda each: (-each[1] - each[2], -each[1], each[0]))
    shown = evals[:_MAX_SUMMARY_EVALS]
    return Summary(_sentence(compared, len(evals)), shown, len(evals) - len(shown))


def _sentence(compared: Sequence[tuple[str, Change]], moved: int) -> str:
    if not compared:
        return "No model has two sweeps of these evals that can be compared yet."
    start = f"{count(len(compared), 'experiment')} can be compared with the sweep before."
    if not moved:
        return f"{start} No eval moved."
    real = {name: change.after_rate > change.before_rate for name, change in compared if change.significant}
    verdicts = [
        f"{listed(names)} got {word} by more than chance."
        for word, rose in (("worse", False), ("better", True))
        if (names := [name for name in real if real[name] == rose])
    ]
    verdict = " ".join(verdicts) or "No experiment's rate changed by more than chance."
    return f"{start} {count(moved, 'eval')} moved. {verdict}"
