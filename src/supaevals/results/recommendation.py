"""Which experiment to use for a kind of work, by the results at hand."""

from collections.abc import Sequence
from dataclasses import dataclass

from supaevals.core.errors import InputError
from supaevals.results.boards import Board, choose_boards
from supaevals.results.filters import Filters
from supaevals.results.record import Record
from supaevals.results.standings import Standing, standings
from supaevals.results.wording import listed
from supaevals.upstream.results import PUBLISHED_URL

HOW_TO_GET_RESULTS = f"""To use the results that Supabase publishes, which needs no model key:
  supaevals import {PUBLISHED_URL}
To measure an agent yourself:
  supaevals run --suite benchmark --experiment NAME"""


@dataclass(frozen=True)
class Recommendation:
    board: Board
    best: Standing
    """The experiment with the highest rate. The cheapest wins a tie."""
    tied: list[Standing]
    """The other experiments that no experiment beats by more than chance."""

    @property
    def cheapest(self) -> Standing | None:
        return min((each for each in (self.best, *self.tied) if each.cost is not None), key=_cost, default=None)


def recommend(records: Sequence[Record], filters: Filters) -> Recommendation:
    """Recommend from our own results if a model in them can be ranked, or else from the newest import."""
    if not records:
        raise InputError(f"there are no results to recommend from yet.\n{HOW_TO_GET_RESULTS}")
    if "suite" not in filters.wanted:
        filters = filters.replace("suite", "benchmark")
    for board in choose_boards(records, filters):
        if leaders := [each for each in standings(board) if each.rankable and each.rank in (1, None)]:
            best, *tied = sorted(leaders, key=lambda each: (-round(each.rate or 0, 9), _cost(each)))
            return Recommendation(board, best, tied)
    others = {record.suite for record in records}.difference(filters.wanted["suite"])
    hint = f". With --suite there are results for: {listed(others)}" if others else ""
    raise InputError(
        f"no model has a complete result on these evals; `supaevals run`, `resume` and `import` make some{hint}"
        + ("" if any(not record.scripted for record in records) else f"\n{HOW_TO_GET_RESULTS}")
    )


def _cost(standing: Standing) -> float:
    return float("inf") if standing.cost is None else standing.cost
