"""Intervals for the measures beyond the rate. The eval is the unit; docs/statistics.md gives the simulated coverage."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil, copysign, exp, log, sqrt
from statistics import NormalDist
from typing import Literal

from supaevals.results.statistics import ALPHA, Sample, interval, sign_flip_p

_RATIO_HEADROOM = 2
"""An agent can beat the best known solution, so the ratio's ceiling is set this far above the highest one seen."""
_WIDEST = 50.0
"""The largest margin on the logarithmic scale, which keeps an interval within a float."""
_FINENESS = 200


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval. An end of the interval is None where the evidence sets no limit."""

    value: float | None
    """None if nothing passed, so that there is no cost for each pass."""
    low: float | None
    high: float | None
    evals: int
    bound: Literal["above", "below", "at least"] | None = None
    """Set if the trials ended before the figure showed, so that `value` is only a limit of it."""


def half_level(samples: dict[int, list[Sample]]) -> Estimate:
    """Where the rate falls through a half, given the same evals' samples at each level, lowest level first.

    The interval runs between the places where the two ends of the rates' own intervals do so.
    """
    levels, evals = list(samples), len(next(iter(samples.values())))
    rates = [sum(passed / total for passed, total in each) / evals for each in samples.values()]
    lows, highs = zip(*map(interval, samples.values()), strict=True)
    (value, bound), (low, low_bound), (high, high_bound) = (_crossing(levels, each) for each in (rates, lows, highs))
    return Estimate(value, None if low_bound == "below" else low, None if high_bound == "above" else high, evals, bound)


def _crossing(levels: Sequence[int], rates: Sequence[float]) -> tuple[float, Literal["above", "below"] | None]:
    falling = [round(rate, 9) for rate in _never_rising(rates)]
    if falling[-1] > 0.5:
        return levels[-1], "above"
    if falling[0] < 0.5:
        return levels[0], "below"
    if even := [level for level, rate in zip(levels, falling, strict=True) if rate == 0.5]:
        return (even[0] + even[-1]) / 2, None
    at = sum(rate > 0.5 for rate in falling) - 1
    return levels[at] + (levels[at + 1] - levels[at]) * (falling[at] - 0.5) / (falling[at] - falling[at + 1]), None


def _never_rising(rates: Sequence[float]) -> list[float]:
    """Isotonic regression: neighbours that rise are replaced by their mean."""
    blocks: list[list[float]] = []
    for rate in rates:
        block = [rate]
        while blocks and sum(blocks[-1]) / len(blocks[-1]) < sum(block) / len(block):
            block = blocks.pop() + block
        blocks.append(block)
    return [sum(block) / len(block) for block in blocks for _ in block]


def journey_length(survived: Sequence[float], longest: int, *, any_finished: bool) -> Estimate:
    """The mean of each journey's requests survived. A finished journey could have gone on, so it gives only a floor."""
    value, low, high = _bounded_mean(survived, max(longest, *survived, 1))
    return Estimate(value, low, high, len(survived), "at least" if any_finished else None)


def mean_ratio(ratios: Sequence[float]) -> Estimate:
    return Estimate(*_bounded_mean(ratios, max(1, _RATIO_HEADROOM * max(ratios))), len(ratios))


def _bounded_mean(values: Sequence[float], ceiling: float) -> tuple[float, float, float]:
    """A value between 0 and a ceiling varies no more than a pass or a failure, so the interval of a rate serves."""
    low, high = interval([(value / ceiling, 1) for value in values])
    return sum(values) / len(values), low * ceiling, high * ceiling


def per_pass(spent: Sequence[float], rate: float, rate_interval: tuple[float, float]) -> Estimate:
    """The mean of what a run of each eval spent, over the rate.

    The margins of the two are joined on a logarithmic scale, as if failures went with high spending, which they do.
    """
    count = len(spent)
    mean = sum(spent) / count
    if count == 1 or not mean:
        return Estimate(mean / rate if rate else None, None, None, count)
    variation = sqrt(sum((each / mean - 1) ** 2 for each in spent) / (count - 1))
    down = student(count - 1) * variation / sqrt(count)
    # A sample from a heavy tail usually lacks the dearest evals, and then its mean and its spread are both too low.
    up = down * (1 + variation)
    worst, best = rate_interval
    if not rate:
        return Estimate(None, mean * exp(-down) / best, None, count)
    value = mean / rate
    return Estimate(value, value / _joined(down, log(best / rate)), value * _joined(up, log(rate / worst)), count)


def _joined(one: float, other: float) -> float:
    return exp(min(_WIDEST, sqrt(one**2 + other**2 + one * other)))


@cache
def student(freedom: int) -> float:
    """The 97.5% point of Student's t. From three degrees of freedom on, this series is within 1% of it."""
    if freedom < 3:
        return (12.706, 4.303)[freedom - 1]
    z = NormalDist().inv_cdf(1 - ALPHA / 2)
    terms = z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return sum(term / freedom**power for power, term in enumerate(terms))


def difference_p(differences: Sequence[float]) -> float:
    """The sign-flip test, on per-eval differences of any scale. Rounding is upwards, so a small one still counts."""
    unit = max(map(abs, differences), default=0) / _FINENESS
    return sign_flip_p([int(copysign(ceil(abs(each) / unit - 1e-6), each)) for each in differences]) if unit else 1.0
