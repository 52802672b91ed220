"""Only like is pooled with like. A board holds the results that may be averaged and ranked together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from supaevals.results.filters import Filters
from supaevals.results.pooling import EvalVersions, reasons_to_leave_out
from supaevals.results.record import OWN_SOURCE, Record
from supaevals.results.runs import Row, grouped, row_of
from supaevals.results.wording import count, listed


@dataclass(frozen=True)
class Board:
    """One source and one suite, with the newest version of each eval and of each experiment."""

    source: str
    suite: str
    rows: dict[str, Row]
    """Each experiment's cells, by its name."""
    left_out: dict[str, list[Record]] = field(default_factory=dict)
    """The records that are not pooled with these, by the reason."""
    unconfined: bool = False
    """True on the separate board of attempts whose agent ran outside the sandbox. Nothing on it is ranked."""

    @property
    def imported(self) -> bool:
        return self.source != OWN_SOURCE

    @property
    def shared_by(self) -> str | None:
        return next((record.shared_by for record in self.records()), None)

    @property
    def evals(self) -> dict[str, Record]:
        """A record that describes each eval, by the eval's id."""
        return dict(sorted({eval: cell.latest for row in self.rows.values() for eval, cell in row.items()}.items()))

    def records(self) -> Iterator[Record]:
        return (record for row in self.rows.values() for cell in row.values() for record in cell.records)

    def uncounted(self) -> Iterator[tuple[Record, str]]:
        """Each record that counts towards no rate on this board, with the reason."""
        for reason, records in self.left_out.items():
            yield from ((record, reason) for record in records)
        for run in (run for row in self.rows.values() for cell in row.values() for run in cell.runs):
            yield from ((record, "a regrade made this attempt needless") for record in run.ignored)

    def sliced(self, filters: Filters) -> "Board":
        if not filters.wanted:
            return self
        rows = {
            experiment: {eval: cell for eval, cell in row.items() if filters.allow(cell.latest)}
            for experiment, row in self.rows.items()
        }
        left_out = {reason: filters.keep(records) for reason, records in self.left_out.items()}
        return replace(self, rows={name: row for name, row in rows.items() if row}, left_out=left_out)

    def omissions(self) -> list[str]:
        return [
            f"Left out, because {reason}: {count(len(records), 'attempt')} by "
            f"{listed(record.experiment for record in records)}, on {listed(record.eval for record in records)}."
            for reason, records in self.left_out.items()
            if records
        ]


def all_boards(records: Sequence[Record]) -> list[Board]:
    """Our own boards, then the imports from the newest, then the unconfined. `records` are oldest first."""
    by_origin = grouped(reversed(records), lambda record: (record.source, record.unconfined))
    origins = sorted(by_origin, key=lambda origin: (origin[1], origin[0] != OWN_SOURCE))
    return [board for origin in origins for board in _boards_of(*origin, by_origin[origin])]


def choose_boards(records: Sequence[Record], filters: Filters) -> list[Board]:
    """Versions are settled before slicing, so that a slice never brings an old one back."""
    boards = all_boards(filters.only("sweep", "source").keep(records))
    boards = [board for board in boards if board.suite in filters.wanted.get("suite", [board.suite])]
    if not filters.only("sweep", "source").wanted:
        boards = list(_without_older_imports(boards))
    slices = filters.only("stage", "product", "topic", "eval", "experiment", "experiment suite")
    return [board.sliced(slices) for board in boards]


def _without_older_imports(boards: Sequence[Board]) -> Iterator[Board]:
    shown: set[tuple[str | None, str, str]] = set()
    for board in boards:
        if board.imported:
            series = board.shared_by, board.suite  # One sender's file must not hide another's results.
            older = replace(board, rows={name: row for name, row in board.rows.items() if (*series, name) in shown})
            shown.update((*series, name) for name in board.rows)
            reason = f"there is a newer import than {board.source} (--source shows it)"
            rows = {name: row for name, row in board.rows.items() if name not in older.rows}
            board = replace(board, rows=rows, left_out={**board.left_out, reason: list(older.records())})
        yield board


def _boards_of(source: str, unconfined: bool, newest_first: list[Record]) -> Iterator[Board]:
    evals = EvalVersions(newest_first)
    for suite, records in sorted(grouped(newest_first, lambda record: record.suite).items()):
        rows, left_out = {}, defaultdict(list)
        for experiment, own in sorted(grouped(records, lambda record: record.experiment).items()):
            reasons = reasons_to_leave_out(own, evals)
            for record in own:
                if reason := reasons.get(id(record)):
                    left_out[reason].append(record)
            if row := row_of(record for record in reversed(own) if id(record) not in reasons):
                rows[experiment] = row
        yield Board(source, suite, rows, dict(left_out), unconfined)
