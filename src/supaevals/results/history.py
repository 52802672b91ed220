"""Each experiment, sweep by sweep. Sweeps are set side by side and never pooled."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import NamedTuple

from supaevals.results import statistics
from supaevals.results.boards import all_boards
from supaevals.results.comparison import Lift, changes, lift
from supaevals.results.pairing import on_shared_levels
from supaevals.results.record import Record
from supaevals.results.runs import Cell, Row, grouped, newest
from supaevals.results.standings import Standing, standing


@dataclass(frozen=True, eq=False)
class SharedEval:
    """One eval in two sweeps, on the levels that both ran."""

    eval: str
    before: Cell
    after: Cell
    gain: float


class Score(NamedTuple):
    rate: float | None
    low: float | None
    high: float | None
    passed: int
    total: int


class Change(NamedTuple):
    """The rates of two sweeps on the evals that they share. They differ from each sweep's rate on all its evals."""

    evals: int
    before_rate: float
    after_rate: float
    significant: bool


@dataclass(frozen=True, eq=False)
class Entry:
    row: Row
    record: Record
    before: Row
    """The previous entry's row. It is empty in the first entry."""
    changes: list[str]

    @cached_property
    def standing(self) -> Standing:
        return standing(self.row)

    @cached_property
    def lift(self) -> Lift | None:
        """The gain over the previous entry, on the evals that the two share."""
        return lift(self.before, self.row)

    @cached_property
    def started_at(self) -> datetime | None:
        known = [record.started_at for cell in self.row.values() for record in cell.records if record.started_at]
        return min(known, key=datetime.timestamp, default=None)

    @cached_property
    def shared(self) -> dict[str, SharedEval]:
        """The evals that can be compared with the previous entry."""
        return {
            eval: SharedEval(eval, *on_shared_levels(self.before[eval], cell), round(gain.lift, 9))
            for eval, cell in self.row.items()
            if eval in self.before and (gain := lift({eval: self.before[eval]}, {eval: cell}))
        }

    def score(self, evals: Collection[str]) -> Score | None:
        """The rate on those of `evals` that the sweep ran, or None if it ran none."""
        cells = [self.row[eval] for eval in evals if eval in self.row]
        return _score(tuple(sorted([(cell.sample, cell.passed, cell.total) for cell in cells]))) if cells else None

    def change(self, evals: Collection[str]) -> tuple[Change | None, list[SharedEval]]:
        """The change on `evals` since the previous entry, and the evals that moved, with the worst drop first."""
        if not (shared := [self.shared[eval] for eval in evals if eval in self.shared]):
            return None, []
        moved = sorted([each for each in shared if each.gain], key=lambda each: each.gain)
        change = Change(
            len(shared),
            sum([each.before.rate or 0 for each in shared]) / len(shared),
            sum([each.after.rate or 0 for each in shared]) / len(shared),
            _is_significant(tuple([each.gain for each in moved])),
        )
        return change, moved


# The site asks for every choice of filters, and those with few evals give the same few tallies again and again.
@lru_cache(maxsize=4096)
def _score(tallies: tuple[tuple[statistics.Sample, int, int], ...]) -> Score:
    """Takes each eval's sample, runs passed and runs graded."""
    if not (samples := [sample for sample, _, total in tallies if total]):
        return Score(None, None, None, 0, 0)
    rate = sum(passed / size for passed, size in samples) / len(samples)
    passed, total = sum(each[1] for each in tallies), sum(each[2] for each in tallies)
    return Score(rate, *statistics.interval(samples), passed, total)


@lru_cache(maxsize=4096)
def _is_significant(gains: tuple[float, ...]) -> bool:
    return statistics.paired_p(gains) < statistics.ALPHA


def history(records: Sequence[Record]) -> list[list[Entry]]:
    """A series, oldest first, for each experiment on each suite. Imports and unconfined attempts have their own."""
    series: dict[tuple[str, bool, bool, bool, str, str], list[Entry]] = defaultdict(list)
    for sweep in grouped(records, lambda record: record.sweep).values():
        for board in all_boards(sweep):
            for name, row in board.rows.items():
                record = newest(row)
                entries = series[
                    board.suite, board.unconfined, record.scripted, board.imported, name, record.shared_by or ""
                ]
                before = entries[-1].row if entries else {}
                entries.append(Entry(row, record, before, changes(before, row)))
    return [entries for _, entries in sorted(series.items())]
