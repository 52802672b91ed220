"""The measures that still tell experiments apart when they all pass: levels, journeys, ratios and spending."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from math import isfinite

from supaevals.results import estimates, statistics
from supaevals.results.estimates import Estimate
from supaevals.results.runs import Cell, Row, Run, mean
from supaevals.results.wording import UNKNOWN, dollars

NO_PASS = "no pass"


@dataclass(frozen=True, eq=False)
class Measure:
    name: str
    """Its key in JSON."""
    label: str
    figure: Callable[[float], str]

    def value(self, estimate: Estimate | None) -> str:
        if not estimate:
            return UNKNOWN
        if estimate.value is None:
            return NO_PASS
        return f"{estimate.bound} {self.figure(estimate.value)}" if estimate.bound else self.figure(estimate.value)

    def span(self, estimate: Estimate | None) -> str:
        if not estimate:
            return ""
        low, high = (None if end is None else self.figure(end) for end in (estimate.low, estimate.high))
        if low and high:
            return f"{low}\N{EN DASH}{high}{'+' if estimate.bound == 'at least' else ''}"
        return f"{low} or more" if low else f"{high} or less" if high else "too few evals"


def _short(number: float) -> str:
    for power, letter in enumerate(("", "k", "M", "B")):
        if (scaled := number / 1000**power) < 999.5:
            return (f"{scaled:.0f}" if scaled >= 100 else f"{scaled:.1f}".removesuffix(".0")) + letter
    return f"{number:.0e}"


HALF_LEVEL = Measure("half_level", "level passed half the time", _short)
JOURNEY_LENGTH = Measure("journey_length", "journey length", _short)
RATIO = Measure("ratio", "ratio to the best known", "{:.2f}".format)
_SPENDING = {
    "cost": Measure("cost_per_pass", "cost per pass", lambda x: dollars(x) if x < 1e3 else f"${_short(x)}"),
    "tokens": Measure("tokens_per_pass", "tokens per pass", _short),
    "steps": Measure("steps_per_pass", "steps per pass", _short),
}
PER_PASS = tuple(_SPENDING.values())
MEASURES = (HALF_LEVEL, JOURNEY_LENGTH, RATIO, *PER_PASS)


@dataclass(frozen=True)
class Reading:
    """One experiment on one measure."""

    estimate: Estimate
    values: list[float]
    """Each eval's own figure, in the order of their ids."""
    rates: list[float] | None = None
    """Each eval's rate, if the measure is for each pass."""

    @property
    def merit(self) -> tuple[float, int]:
        """Higher is better."""
        value = self.estimate.value
        if self.rates is not None:
            return float("-inf") if value is None else -round(value, 9), 0
        return round(value or 0, 9), {"above": 1, "below": -1}.get(self.estimate.bound or "", 0)


def readings(row: Row, open_ended: Collection[str]) -> dict[Measure, Reading]:
    """The measures that the row has data for. `open_ended` names the evals on which anyone has a ratio."""
    cells = [cell for cell in row.values() if cell.total]
    found = {
        HALF_LEVEL: _half_level(cells),
        JOURNEY_LENGTH: _journey_length([cell for cell in cells if cell.is_journey]),
        RATIO: _ratio([row[eval] for eval in sorted(open_ended) if eval in row and row[eval].total]),
    }
    return {measure: reading for measure, reading in found.items() if reading} | dict(_spending(cells))


def lead_p(leader: Reading, other: Reading) -> float:
    """The paired test of a lead. Both readings must be on the same evals."""
    differences = [a - b for a, b in zip(leader.values, other.values, strict=True)]
    if leader.rates is not None and other.rates is not None:
        # A pass is valued at the two sides' common price. The sum then has the sign of the gap in cost for each pass.
        price = (sum(leader.values) + sum(other.values)) / (sum(leader.rates) + sum(other.rates) or 1)
        differences = [price * (a - b) - d for a, b, d in zip(leader.rates, other.rates, differences, strict=True)]
    return estimates.difference_p(differences) if sum(differences) > 1e-12 else 1.0


def _half_level(cells: Sequence[Cell]) -> Reading | None:
    """Evals differ in their levels, so this takes the levels and the evals that make the largest full table."""
    laddered = [cell for cell in cells if cell.generated and (cell.latest.top_level or 1) > 1 and not cell.is_journey]
    if not laddered:
        return None
    ladders = sorted({tuple(cell.by_level) for cell in laddered}, key=lambda levels: (-len(levels), levels))
    tables = {levels: [cell for cell in laddered if cell.by_level.keys() >= set(levels)] for levels in ladders}
    levels, chosen = max(tables.items(), key=lambda table: len(table[0]) * len(table[1]))
    estimate = estimates.half_level({level: [cell.by_level[level].sample for cell in chosen] for level in levels})
    return Reading(estimate, [mean(cell.by_level[level].rate for level in levels) or 0 for cell in chosen])


def _journey_length(cells: Sequence[Cell]) -> Reading | None:
    journeys = [record.journey for cell in cells for record in cell.graded if record.journey]
    if not journeys:
        return None
    survived = [cell.mean(_survived) or 0 for cell in cells]
    finished = any(each.survived >= each.length for each in journeys)
    longest = max(each.length for each in journeys)
    return Reading(estimates.journey_length(survived, longest, any_finished=finished), survived)


def _survived(run: Run) -> float:
    return run.last.journey.survived if run.last.journey else 0


def _ratio(cells: Sequence[Cell]) -> Reading | None:
    means = [cell.mean(best_ratio) for cell in cells]
    known = [each for each in means if each is not None and isfinite(each)]
    return Reading(estimates.mean_ratio(known), known) if known and len(known) == len(means) else None


def best_ratio(run: Run) -> float | None:
    """The best attempt counts, as in the rate. An unmeasured failure is 0, or else it would raise the mean."""
    return max((record.ratio for record in run.graded if record.ratio is not None), default=None if run.passed else 0)


def _spending(cells: Sequence[Cell]) -> Iterator[tuple[Measure, Reading]]:
    if not cells or cells[0].latest.scripted:
        return
    rates = [cell.rate or 0 for cell in cells]
    rate, rate_interval = sum(rates) / len(rates), statistics.interval([cell.sample for cell in cells])
    for name, measure in _SPENDING.items():
        spent = [value for cell in cells if (value := cell.spent[name]) is not None]
        if len(spent) == len(cells) and isfinite(sum(spent)):
            yield measure, Reading(estimates.per_pass(spent, rate, rate_interval), spent, rates)
