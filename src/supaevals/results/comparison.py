"""Two rows, eval by eval: the lift, what flipped, and what else was different."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from supaevals.results import effort, gate, leads, statistics
from supaevals.results.changes import changes as changes
from supaevals.results.effort import Shift
from supaevals.results.gate import Gate
from supaevals.results.pairing import CheckFlip, check_flips, on_shared_levels, strata
from supaevals.results.record import PARTLY_GRADED
from supaevals.results.runs import Cell, Row, grouped, newest, too_unfinished
from supaevals.results.statistics import ALPHA, Tally
from supaevals.results.wording import count, levels, listed, p_value, percent, points

Movement = Literal["regressed", "worse", "same", "better"]


@dataclass(frozen=True)
class EvalPair:
    eval: str
    before: Tally
    after: Tally
    movement: Movement
    """`regressed` is a drop that is more than chance, and `worse` is any other drop."""
    checks: list[CheckFlip]
    """The checks that pass more or less often than they did, on each run's last attempt."""
    attempt: str
    """The id of the attempt to read, on the second side."""
    why: str
    partly_graded: bool


@dataclass(frozen=True)
class Lift:
    """The second side's gain over the first, on the evals and levels that both ran with the same task and grading."""

    evals: int
    before_rate: float
    after_rate: float
    lift: float
    low: float
    high: float
    p: float
    significant: bool
    more_runs: int | None
    """How many more runs of each eval, on each side, would show whether the gap is real."""
    more_evals: int | None

    @property
    def change(self) -> str:
        rates = f"{percent(self.before_rate)} to {percent(self.after_rate)}"
        return f"{rates} on {count(self.evals, 'shared eval')}: {points(self.lift)} points"

    @property
    def uncertainty(self) -> str:
        """These figures are about other evals like the ones that were run."""
        return f"95% interval {points(self.low)} to {points(self.high)}, {p_value(self.p)}"

    @property
    def verdict(self) -> str:
        if self.significant:
            return f"That is {'better' if self.lift > 0 else 'worse'} by more than chance."
        if self.more_evals is None:
            return "There is no gap to settle."
        evals = count(self.more_evals, "more eval")
        if self.more_runs is None:
            return f"That could be chance. To show that it holds beyond these evals takes about {evals}."
        runs = count(self.more_runs, "more run")
        return f"That could be chance. To settle it takes about {runs} of each eval on each side, or {evals}."


@dataclass(frozen=True)
class Sides:
    """Two rows to compare. A row is empty if that side has no results in the suite."""

    before: Row
    after: Row
    labels: tuple[str, str]
    omissions: Sequence[str] = ()


@dataclass(frozen=True)
class Comparison:
    before: str
    after: str
    suite: str
    overall: Lift | None
    evals: list[EvalPair]
    changes: list[str] = field(default_factory=list)
    not_compared: dict[str, str] = field(default_factory=dict)
    """Why an eval could not be compared, by eval."""
    missing: dict[str, str] = field(default_factory=dict)
    """What evidence the gate lacks, by eval. It includes `not_compared`."""
    drop_p: float | None = None
    """The gate's p-value for a drop in the overall rate."""
    worse_overall: bool = False
    """True if the overall rate dropped by more than chance."""
    run_again: list[str] = field(default_factory=list)
    """The evals whose drop could be chance, with the least likely to be chance first."""
    measures: list[leads.Gap] = field(default_factory=list)
    effort: list[Shift] = field(default_factory=list)
    """The paired change in cost, tokens, steps, time, docs use and skill loading."""
    answer: str | None = None
    """What tells the sides apart, if both pass nearly everything."""

    @property
    def details(self) -> list[str]:
        """A sentence for each figure beyond the rate."""
        known = [each.sentence for each in self.effort if each.evals]
        unknown = [effort.QUANTITIES[each.measure].label.lower() for each in self.effort if not each.evals]
        lacking = [f"Unknown on one side or both: {', '.join(unknown)}."] if unknown else []
        return [*known, *lacking, *(each.sentence for each in self.measures)]

    @property
    def title(self) -> str:
        return f"{self.before} → {self.after}, {self.suite} suite"

    @property
    def regressed(self) -> bool:
        return self.worse_overall or any(pair.movement == "regressed" for pair in self.evals)

    @property
    def gate(self) -> Gate:
        return Gate.REGRESSED if self.regressed else Gate.INCONCLUSIVE if self.missing else Gate.PASSED

    @property
    def moved(self) -> list[EvalPair]:
        order = ("regressed", "worse", "better", "same")
        moved = [pair for pair in self.evals if pair.movement != "same" or pair.checks]
        return sorted(moved, key=lambda pair: order.index(pair.movement))

    @property
    def notes(self) -> list[str]:
        notes = list(self.changes)
        for (compared, why), evals in grouped(self.missing, self._lack).items():
            notes.append(
                f"{'Evidence is missing' if compared else 'Not compared'}, because {why}: {listed(evals, 10)}."
            )
        if partly := [pair.eval for pair in self.evals if pair.partly_graded and pair.eval not in self.missing]:
            notes.append(f"Some attempts were {PARTLY_GRADED}, in {listed(partly, 10)}.")
        if self.run_again:
            notes.append(
                f"To tell these drops from chance, run them again on both sides: --eval {','.join(self.run_again)}"
            )
        return notes

    def _lack(self, eval: str) -> tuple[bool, str]:
        return eval not in self.not_compared, self.missing[eval]


def gate_of(comparisons: Sequence[Comparison]) -> Gate:
    """A regression anywhere decides. Otherwise any missing evidence, or having nothing to compare, is inconclusive."""
    verdicts = {each.gate for each in comparisons}
    return Gate.REGRESSED if Gate.REGRESSED in verdicts else max(verdicts, default=Gate.INCONCLUSIVE)


def compare_all(asked: Sequence[Sides]) -> list[Comparison]:
    """The comparisons share the gate's chance of a false alarm equally."""
    tested = sum(bool(each.before and each.after) for each in asked)
    return [_compare(each, 1 / max(tested, 1)) for each in asked]


def comparable(before: Row, after: Row) -> dict[str, tuple[Cell, Cell]]:
    """The two cells of each eval that can be compared, on the levels that they share."""
    evals = (eval for eval in sorted(before) if not obstacle_to_comparing(before[eval], after.get(eval)))
    return {eval: on_shared_levels(before[eval], after[eval]) for eval in evals}


def _compare(sides: Sides, share: float) -> Comparison:
    before, after = sides.before, sides.after
    obstacles = {eval: obstacle_to_comparing(before.get(eval), after.get(eval)) for eval in sorted(before | after)}
    not_compared = {eval: obstacle for eval, obstacle in obstacles.items() if obstacle}
    cells = comparable(before, after)
    tallies = {eval: list(strata(*pair)) for eval, pair in cells.items()}
    ps = dict(zip(tallies, gate.corrected_drop_ps(list(tallies.values())), strict=True))
    pairs = [_pair(*cells[eval], significant=ps[eval] < gate.EVAL_ALPHA * share) for eval in tallies]
    overall, drop_p = lift(before, after), gate.drop_p([pair for each in tallies.values() for pair in each])
    weak_baseline = bool(too_unfinished(before))
    gaps = {eval: gap for eval in tallies if (gap := _gap(before[eval], after[eval], weak_baseline=weak_baseline))}
    worse = (pair.eval for pair in pairs if pair.movement == "worse")
    shifts = effort.shifts(list(cells.values()))
    both_pass = overall and round(min(overall.before_rate, overall.after_rate), 9) >= effort.NEARLY_EVERYTHING
    rate_decides = any(pair.movement == "regressed" for pair in pairs) or (overall and overall.significant)
    worse_overall = bool(overall and overall.lift < 0 and drop_p < gate.OVERALL_ALPHA * share)
    return Comparison(
        *sides.labels,
        suite=newest(after or before).suite,
        overall=overall,
        evals=pairs,
        changes=[*changes(before, after), *sides.omissions],
        not_compared=not_compared,
        missing=not_compared | gaps,
        drop_p=drop_p if overall else None,
        worse_overall=worse_overall,
        run_again=sorted(worse, key=lambda eval: gate.drop_p(tallies[eval])),
        measures=list(leads.gaps(cells)),
        effort=shifts,
        answer=effort.answer(shifts) if both_pass and not (rate_decides or worse_overall) else None,
    )


def lift(before: Row, after: Row) -> Lift | None:
    shared = list(comparable(before, after).values())
    if not shared:
        return None
    tallies = [(a.sample, b.sample) for a, b in shared]
    differences = [(b.rate or 0) - (a.rate or 0) for a, b in shared]
    p = statistics.paired_p(differences)
    return Lift(
        len(shared),
        sum(a.rate or 0 for a, _ in shared) / len(shared),
        sum(b.rate or 0 for _, b in shared) / len(shared),
        sum(differences) / len(shared),
        *statistics.lift_interval(differences),
        p,
        p < ALPHA,
        *((0, 0) if p < ALPHA else statistics.to_settle(tallies)),
    )


def obstacle_to_comparing(before: Cell | None, after: Cell | None) -> str | None:
    """Why the eval cannot be compared."""
    if not before or not after:
        return f"only the {'first' if before else 'second'} side ran it"
    if before.latest.eval_digest != after.latest.eval_digest:
        if before.latest.format != after.latest.format and not (before.latest.imported or after.latest.imported):
            return "an earlier release graded one side, and kept no snapshot to regrade"
        return "the eval itself changed"
    if not before.total or not after.total:
        return f"the {'second' if before.total else 'first'} side has no graded run of it"
    if before.levels.keys().isdisjoint(after.levels):
        return "the sides ran different levels of it"
    if _gradings(before) != _gradings(after):
        return "the checks or guardrails changed (`supaevals regrade` grades both sides alike)"
    if (before.provisional and after.whole) or (after.provisional and before.whole):
        return f"the {'first' if before.provisional else 'second'} side was only {PARTLY_GRADED}"
    return None


def _gradings(cell: Cell) -> set[str | None]:
    return {record.graded_by for record in (cell.graded if cell.latest.shared_by else cell.graded[-1:])}


def _gap(before: Cell, after: Cell, *, weak_baseline: bool) -> str | None:
    """What could hide a regression in an eval that was compared."""
    if after.lost or after.owed_retry:
        return "the second side has unfinished runs (`supaevals resume` finishes them)"
    for side, own, other in (("first", before, after), ("second", after, before)):
        if alone := own.levels.keys() - other.levels.keys():
            return f"only the {side} side has a graded run at {levels(alone)}"
    if weak_baseline and (before.lost or before.owed_retry):
        return "the first side has many unfinished runs (`supaevals resume` finishes them)"
    return f"attempts were only {PARTLY_GRADED}" if before.provisional or after.provisional else None


def _pair(before: Cell, after: Cell, *, significant: bool) -> EvalPair:
    gain = round((after.rate or 0) - (before.rate or 0), 9)
    movement: Movement = "better" if gain > 0 else "same" if gain == 0 else "regressed" if significant else "worse"
    tallies = (before.passed, before.total), (after.passed, after.total)
    shown, partly = after.representative, bool(before.partly_graded or after.partly_graded)
    return EvalPair(shown.eval, *tallies, movement, check_flips(before, after), shown.id, shown.why, partly)
