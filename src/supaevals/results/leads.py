"""Which experiment is ahead on each measure, and whether that is more than chance."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from math import comb
from typing import Any

from supaevals.results.boards import Board
from supaevals.results.estimates import Estimate
from supaevals.results.measures import MEASURES, NO_PASS, PER_PASS, Measure, Reading, lead_p, readings
from supaevals.results.ranks import evals_needed
from supaevals.results.runs import Cell, Row
from supaevals.results.standings import Standing
from supaevals.results.statistics import ALPHA
from supaevals.results.wording import count, listed, p_value


@dataclass
class Column:
    """One measure, for the models of a board that have data for it."""

    measure: Measure
    estimates: dict[str, Estimate]
    compared: list[str] = field(default_factory=list)
    """The experiments that were set against each other, best first."""
    ahead: list[str] = field(default_factory=list)
    """The best of them, and any that tie with it."""
    beaten: list[str] = field(default_factory=list)
    """Those that the best leads by more than chance."""
    without_pass: list[str] = field(default_factory=list)
    """Those that passed nothing. They have no figure for each pass, whether or not their spending is known."""

    def words(self, experiment: str) -> tuple[str, str]:
        """The experiment's figure and its interval."""
        estimate = self.estimates.get(experiment)
        if not estimate and self.measure in PER_PASS and experiment in self.without_pass:
            return NO_PASS, ""
        return self.measure.value(estimate), self.measure.span(estimate)

    @property
    def sentence(self) -> str:
        if len(self.compared) < 2:
            return ""
        label, behind = self.measure.label.capitalize(), self.compared[len(self.ahead) :]
        if not behind:
            return f"{label}: nothing separates {listed(self.compared)}."
        first = f"{label}: {listed(self.ahead)} {'is' if len(self.ahead) == 1 else 'are'} ahead"
        evals, needed = self.estimates[self.ahead[0]].evals, evals_needed(len(self.compared))
        if evals < needed:
            return f"{first} of {listed(behind)}, on {count(evals, 'eval')}. To rule out chance takes {needed}."
        if not self.beaten:
            return f"{first} of {listed(behind)}, but that could be chance."
        close = [name for name in behind if name not in self.beaten]
        rest = f" The lead over {listed(close)} could be chance." if close else ""
        return f"{first} of {listed(self.beaten)} by more than chance.{rest}"


def columns(board: Board, found: Sequence[Standing]) -> list[Column]:
    """The experiments that could be first are compared. If only one could, all that are ranked are."""
    open_ended = _open_ended(*board.rows.values())
    read = {each.experiment: readings(board.rows[each.experiment], open_ended) for each in found if not each.scripted}
    ranked = [each for each in found if each.rank]
    first = [each for each in ranked if each.rank == 1]
    rivals = [each.experiment for each in (first if len(first) > 1 else ranked)]
    by_measure = {measure: {name: own[measure] for name, own in read.items() if measure in own} for measure in MEASURES}
    graded = {name: [cell for cell in board.rows[name].values() if cell.total] for name in read}
    without_pass = [name for name, cells in graded.items() if cells and not any(cell.passed for cell in cells)]
    return [_column(measure, own, rivals, without_pass) for measure, own in by_measure.items() if own]


def as_json(found: Sequence[Column], experiment: str) -> dict[str, dict[str, Any]]:
    """One experiment's `measures` in `leaderboard --json`."""
    return {
        each.measure.name: asdict(each.estimates[experiment])
        | {"ahead": experiment in each.ahead, "beats": each.beaten if experiment in each.ahead else []}
        for each in found
        if experiment in each.estimates
    }


def _column(measure: Measure, read: dict[str, Reading], rivals: Sequence[str], without_pass: list[str]) -> Column:
    column = Column(measure, {name: reading.estimate for name, reading in read.items()}, without_pass=without_pass)
    names = sorted((name for name in rivals if name in read), key=lambda name: read[name].merit, reverse=True)
    if len(names) > 1 and len({read[name].estimate.evals for name in names}) == 1:
        best = read[names[0]]
        column.compared, column.ahead = names, [name for name in names if read[name].merit == best.merit]
        if best.estimate.evals >= evals_needed(len(names)):
            # The leader was picked by these same results, so every pair is charged for, and not only its own.
            alpha = ALPHA / comb(len(names), 2)
            behind = names[len(column.ahead) :]
            column.beaten = [
                name for name in behind if all(lead_p(read[each], read[name]) < alpha for each in column.ahead)
            ]
    return column


@dataclass(frozen=True)
class Gap:
    """Two sides on one measure. It never moves the gate."""

    measure: str
    before: Estimate
    after: Estimate
    ahead: str | None
    """`before` or `after`, or None if they tie."""
    p: float
    significant: bool

    @property
    def sentence(self) -> str:
        measure = next(each for each in MEASURES if each.name == self.measure)
        start = f"{measure.label.capitalize()}: {measure.value(self.before)} → {measure.value(self.after)}"
        if not self.ahead:
            return f"{start}."
        start += f", which is {'better' if self.ahead == 'after' else 'worse'}"
        if self.after.evals < evals_needed(2):
            return f"{start}, on {count(self.after.evals, 'eval')}. To rule out chance takes {evals_needed(2)}."
        return f"{start}{' by more than chance' if self.significant else ', but could be chance'} ({p_value(self.p)})."


def gaps(cells: dict[str, tuple[Cell, Cell]]) -> Iterator[Gap]:
    """Takes the two sides' cells of each eval, on the levels that they share."""
    rows = [{eval: pair[side] for eval, pair in cells.items()} for side in (0, 1)]
    before, after = (readings(row, _open_ended(*rows)) for row in rows)
    for measure in MEASURES:
        old, new = before.get(measure), after.get(measure)
        if old and new and old.estimate.evals == new.estimate.evals:
            ahead = None if old.merit == new.merit else "after" if new.merit > old.merit else "before"
            p = 1.0 if not ahead else lead_p(new, old) if ahead == "after" else lead_p(old, new)
            yield Gap(measure.name, old.estimate, new.estimate, ahead, p, p < ALPHA)


def _open_ended(*rows: Row) -> set[str]:
    return {eval for row in rows for eval, cell in row.items() if cell.open_ended}
