"""Finds what moved on a day of results, and whether that is more than luck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date
from functools import cached_property
from itertools import islice

from supaevals.results import effort, gate
from supaevals.results.boards import all_boards
from supaevals.results.changes import changes
from supaevals.results.comparison import comparable, obstacle_to_comparing
from supaevals.results.pairing import strata
from supaevals.results.record import Record
from supaevals.results.runs import Cell, Row, grouped, mean, newest, too_unfinished
from supaevals.results.statistics import Tally
from supaevals.results.wording import listed

RATE_ALPHA, EVAL_ALPHA, EFFORT_ALPHA = 0.025, 0.01, 0.005
"""The chances of a false alarm in one day's digest, shared among all of its experiments and both directions."""

_FLIP = 0.5
"""An eval has flipped if its rate moved by this much."""
_WORTH_A_MENTION = 0.1
"""A smaller change in what the work took is no news, however certain it is."""
_EFFORTS = ("cost", "tokens", "steps", "docs", "skills")
"""Time is left out, because a busy machine moves it on every eval at once."""

Series = tuple[str, str, str]
"""Whose results they are, the experiment and the suite."""


@dataclass(frozen=True)
class Flip:
    eval: str
    before: Tally
    after: Tally
    better: bool
    beyond_luck: bool


@dataclass(frozen=True)
class Movement:
    """One experiment on one suite, against its previous sweep of some of the same evals."""

    experiment: str
    suite: str
    source: str
    sweep: str
    previous_sweep: str | None
    evals: int
    before_rate: float | None
    after_rate: float | None
    """Both rates are over the evals that could be compared. With no previous sweep, this is over all that ran."""
    beyond_luck: bool
    flips: list[Flip]
    effort: list[str]
    """The changes in cost, tokens, steps, docs use and skill loading that are more than luck."""
    changes: list[str]
    gaps: list[str]
    """What could not be compared, and why."""


@dataclass(frozen=True)
class Sweep:
    """One series' records in one sweep."""

    day: date
    records: list[Record]

    @cached_property
    def row(self) -> Row:
        return next(row for board in all_boards(self.records) for row in board.rows.values())


def publisher(record: Record) -> str:
    """Each import has a source of its own, so a series is known by what its sources have in common."""
    if record.shared_by:
        return f"shared by {record.shared_by}"
    return record.source.rstrip("0123456789- ") + " (imported)" if record.imported else record.source


def sweeps_by_series(records: Sequence[Record]) -> dict[Series, list[Sweep]]:
    """Oldest first. A sweep belongs to the day, in UTC, on which it began."""
    found: dict[Series, list[Sweep]] = {}
    for ran in grouped((record for record in records if not record.unconfined), lambda record: record.sweep).values():
        day = ran[0].started_at.astimezone(UTC).date() if ran[0].started_at else date.min
        for series, own in grouped(ran, lambda record: (publisher(record), record.experiment, record.suite)).items():
            found.setdefault(series, []).append(Sweep(day, own))
    return found


def movements(series: Sequence[Sequence[Sweep]]) -> list[Movement]:
    """Set the last sweep of each series against the one before."""
    pairs = [(_previous(sweeps), sweeps[-1]) for sweeps in series]
    share = 1 / max(1, sum(previous is not None for previous, _ in pairs))
    return [_movement(previous.row if previous else {}, last.row, share) for previous, last in pairs]


def _previous(sweeps: Sequence[Sweep]) -> Sweep | None:
    evals = {record.eval for record in sweeps[-1].records}
    earlier = islice(reversed(sweeps), 1, None)
    return next((each for each in earlier if any(r.eval in evals and r.outcome != "error" for r in each.records)), None)


def _movement(before: Row, after: Row, share: float) -> Movement:
    cells, record = comparable(before, after), newest(after)
    drops = [list(strata(old, new)) for old, new in cells.values()]
    rises = [[(new, old) for old, new in each] for each in drops]
    was, now = (mean(pair[side].rate for pair in cells.values()) for side in (0, 1))
    gain = round((now or 0) - (was or 0), 9)
    p = gate.drop_p([pair for each in (rises if gain > 0 else drops) for pair in each]) if gain else 1
    return Movement(
        record.experiment,
        record.suite,
        record.source,
        record.sweep,
        newest(before).sweep if before else None,
        len(cells) if before else sum(bool(cell.total) for cell in after.values()),
        was,
        now if before else mean(cell.rate for cell in after.values()),
        p < RATE_ALPHA * share / 2,
        list(_flips(list(cells.values()), drops, rises, EVAL_ALPHA * share / 2)),
        _effort(list(cells.values()), EFFORT_ALPHA * share / len(_EFFORTS)),
        # The sources of two imports always differ, and a change in the grading is among the gaps.
        [each for each in changes(before, after) if not each.startswith(("The sources", "The checks"))],
        list(_gaps(before, after)),
    )


def _flips(
    cells: list[tuple[Cell, Cell]], drops: list[list[gate.Pair]], rises: list[list[gate.Pair]], alpha: float
) -> Iterator[Flip]:
    for (old, new), drop, rise in zip(cells, gate.corrected_drop_ps(drops), gate.corrected_drop_ps(rises), strict=True):
        gain = round((new.rate or 0) - (old.rate or 0), 9)
        is_real = bool(gain) and (rise if gain > 0 else drop) < alpha
        if is_real or abs(gain) >= _FLIP:
            yield Flip(new.latest.eval, (old.passed, old.total), (new.passed, new.total), gain > 0, is_real)


def _effort(cells: list[tuple[Cell, Cell]], alpha: float) -> list[str]:
    found = (each for each in effort.shifts(cells, _EFFORTS) if each.p < alpha)
    return [each.phrase for each in found if abs(each.change or 0) >= _WORTH_A_MENTION]


def _gaps(before: Row, after: Row) -> Iterator[str]:
    if unfinished := too_unfinished(after):
        yield f"it has {unfinished}"
    # A sweep may well run only some of the evals, and one that has no graded run is among the unfinished.
    shared = (eval for eval in after if eval in before and before[eval].total and after[eval].total)
    for why, evals in grouped(shared, lambda eval: obstacle_to_comparing(before[eval], after[eval])).items():
        if why:
            yield f"{listed(evals)} could not be compared, because {why}"
