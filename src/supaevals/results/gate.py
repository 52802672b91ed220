"""The regression gate: whether a drop between two sets of runs is more than chance."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from itertools import accumulate
from math import ceil, comb, prod

from supaevals.results.statistics import Tally

OVERALL_ALPHA = 0.035
EVAL_ALPHA = 0.015
"""The chances of a false alarm on the overall rate, and on any single eval. Together they make 5%."""

Pair = tuple[Tally, Tally]
"""The tallies of one stratum, before and after. A fixed eval is one stratum, and a generated eval has several."""

MOST_RUNS = 100
"""The most runs of one eval that are ever advised."""

_FEWEST_RUNS = 5
_ROUNDING = 1 + 1e-9


class Gate(IntEnum):
    """The gate's verdict. Each value is the exit status of `compare --fail-on-regression`."""

    PASSED = 0
    REGRESSED = 1
    INCONCLUSIVE = 2


def drop_p(pairs: Sequence[Pair]) -> float:
    """The exact one-sided test, over these strata, that the second side passes less often. On one it is Fisher's."""
    chances, observed = _combined(pairs)
    return min(1.0, sum(chances[: observed + 1]))


def runs_to_tell(pair: Pair, tests: int) -> int | None:
    """The runs on each side at which these same rates would fail the gate, if this many evals are tested."""
    (passed_before, before), (passed_after, after) = pair
    for runs in range(max(_FEWEST_RUNS, min(before, after) + 1), MOST_RUNS + 1):
        # Both counts are rounded towards a smaller drop, so that rounding never makes the advice too low.
        scaled = (passed_before * runs // before, runs), (ceil(passed_after * runs / after), runs)
        if drop_p([scaled]) < EVAL_ALPHA / tests:
            return runs
    return None


def _combined(pairs: Sequence[Pair]) -> tuple[list[float], int]:
    """The chance of each number of passes on the second side, from the fewest up, and the observed one's index."""
    chances, observed = [1.0], 0
    for before, after in pairs:
        fewest, own = _chances(before, after)
        observed += after[0] - fewest
        combined = [0.0] * (len(chances) + len(own) - 1)
        for extra, weight in enumerate(own):
            for passes, chance in enumerate(chances, extra):
                combined[passes] += chance * weight
        chances = combined
    return chances, observed


def corrected_drop_ps(evals: Sequence[Sequence[Pair]]) -> list[float]:
    """For each eval's strata, the chance that luck alone gives any of these evals a drop as unlikely as its own.

    This is the minimum-p correction. Unlike Bonferroni's, it charges nothing for evals that could not show such a drop.
    """
    attainable = [list(accumulate(_combined(strata)[0])) for strata in evals]

    @cache
    def corrected(p: float) -> float:
        return 1 - prod(1 - max((each for each in ps if each <= p * _ROUNDING), default=0) for ps in attainable)

    return [corrected(drop_p(strata)) for strata in evals]


def _chances(before: Tally, after: Tally) -> tuple[int, list[float]]:
    """The fewest passes that the second side can get, and each count's chance if passes fall on runs at random."""
    passes = before[0] + after[0]
    counts = range(max(0, passes - before[1]), min(passes, after[1]) + 1)
    ways = comb(before[1] + after[1], passes)
    return counts.start, [comb(after[1], kept) * comb(before[1], passes - kept) / ways for kept in counts]
