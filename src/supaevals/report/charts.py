"""Where things go in the chart of cost against score. Places run from 0 to 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from supaevals.results.standings import Standing

_MARGIN = 0.15
_MAX_TICKS = 6
# The plot's size on a phone, in pixels. Labels that are apart at this width are apart at any greater one.
_WIDTH, _HEIGHT = 230, 320
_LABEL, _DOT_AND_LABEL = 20, 15
"""How far a label's centre keeps from another label's, and from a dot's."""
# The nearest places first. A step sideways counts for more, because it grows with the screen.
_OFFSETS = sorted(
    ((across * _LABEL, up * _LABEL) for across in range(-11, 12) for up in range(-16, 17) if across or up),
    key=lambda offset: ((2.5 * offset[0]) ** 2 + offset[1] ** 2, -offset[1]),
)


@dataclass(frozen=True)
class Point:
    standing: Standing
    x: float
    frontier: bool
    """True if no other experiment is at least as good in both cost and rate, and better in one."""
    label: tuple[float, float]
    """The place of the point's number, which covers no dot and no other number."""


@dataclass(frozen=True)
class CostChart:
    points: list[Point]
    """The points, cheapest first."""
    ticks: list[tuple[float, float]]
    """Dollars, and their place on a logarithmic axis."""


def cost_chart(models: Sequence[Standing]) -> CostChart | None:
    """Plots the rankable experiments only, as the costs and rates of the rest are for different work."""
    priced = [(each.cost, each.rate, each) for each in models if each.rankable and each.cost and each.rate is not None]
    priced = sorted((each for each in priced if 0 < each[0] < float("inf")), key=lambda each: each[0])
    if not priced:
        return None
    least, most = log10(priced[0][0]) - _MARGIN, log10(priced[-1][0]) + _MARGIN

    def place(cost: float) -> float:
        return (log10(cost) - least) / (most - least)

    def beaten(cost: float, rate: float) -> bool:
        return any(c <= cost and r >= rate and (c, r) != (cost, rate) for c, r, _ in priced)

    round_costs = (digit * 10.0**power for power in range(floor(least), ceil(most)) for digit in (1, 2, 5))
    ticks = [(cost, place(cost)) for cost in round_costs if 0 <= place(cost) <= 1]
    labels = _labels([(place(cost), rate) for cost, rate, _ in priced])
    points = [Point(each, place(cost), not beaten(cost, rate), next(labels)) for cost, rate, each in priced]
    return CostChart(points, ticks[:: ceil(len(ticks) / _MAX_TICKS) or 1])


def _labels(places: Sequence[tuple[float, float]]) -> Iterator[tuple[float, float]]:
    """The nearest free place for each dot's label. If the chart is full, the label goes just above its dot."""
    dots = [complex(x * _WIDTH, y * _HEIGHT) for x, y in places]
    taken = [(dot, _DOT_AND_LABEL) for dot in dots]

    def is_free(spot: complex) -> bool:
        inside = 0 <= spot.real <= _WIDTH and 0 <= spot.imag <= _HEIGHT + _LABEL
        return inside and all(abs(spot - other) >= gap - 1e-6 for other, gap in reversed(taken))

    for dot in dots:
        spot = next(filter(is_free, (dot + complex(*offset) for offset in _OFFSETS)), dot + _LABEL * 1j)
        taken.append((spot, _LABEL))
        yield spot.real / _WIDTH, spot.imag / _HEIGHT
