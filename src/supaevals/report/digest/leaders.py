"""Who has the best rate at each stage, and whether that is more than luck."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import comb

from supaevals.report.digest.movement import publisher
from supaevals.results.boards import Board, choose_boards
from supaevals.results.filters import Filters
from supaevals.results.record import Record
from supaevals.results.runs import grouped
from supaevals.results.standings import standings
from supaevals.results.statistics import paired_p

LEAD_ALPHA = 0.01
"""The chance that one digest calls any lead among equal agents more than luck."""


@dataclass(frozen=True)
class Leader:
    stage: str
    suite: str
    source: str
    experiments: list[str]
    """Several if they tie."""
    rate: float
    rivals: int
    """How many other experiments can be ranked."""
    beyond_luck: bool


def leaders(records: Sequence[Record], filters: Filters, wanted: Collection[tuple[str, str]]) -> list[Leader]:
    """`wanted` has the publishers and suites to report on. Each one's newest board is used."""
    boards: dict[tuple[str, str], Board] = {}
    for name, own in grouped(records, publisher).items():
        for board in choose_boards(own, filters):
            if board.rows and not board.unconfined and (name, board.suite) in wanted:
                boards.setdefault((name, board.suite), board)
    slices = [
        (stage, board.sliced(Filters({"stage": [stage]})))
        for board in boards.values()
        for stage in sorted({record.stage for record in board.evals.values()})
    ]
    return [leader for stage, board in slices if (leader := _leader(stage, board, LEAD_ALPHA / len(slices)))]


def _leader(stage: str, board: Board, alpha: float) -> Leader | None:
    rates = {each.experiment: round(each.rate or 0, 9) for each in standings(board) if each.rankable}
    if not rates:
        return None
    best = max(rates.values())
    first = sorted(name for name, rate in rates.items() if rate == best)

    def beats(other: str) -> bool:
        ours, theirs = board.rows[first[0]], board.rows[other]
        differences = [(cell.rate or 0) - (theirs[eval].rate or 0) for eval, cell in ours.items() if cell.total]
        # The leader was picked by these same results, so every pair is charged for.
        return paired_p(differences) < alpha / comb(len(rates), 2)

    is_real = len(first) == 1 < len(rates) and all(beats(other) for other in rates if other not in first)
    return Leader(stage, board.suite, board.source, first, best, len(rates) - len(first), is_real)
