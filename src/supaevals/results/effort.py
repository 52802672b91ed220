"""The paired change in what a run took: cost, tokens, steps, time, docs and skills. The eval is the unit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import exp, log, sqrt
from statistics import fmean, stdev

from supaevals.results import statistics, wording
from supaevals.results.estimates import difference_p, student
from supaevals.results.ranks import evals_needed
from supaevals.results.record import Record
from supaevals.results.runs import Cell, Run
from supaevals.results.statistics import ALPHA
from supaevals.results.wording import count, percent, points

NEARLY_EVERYTHING = 0.9
"""If both sides pass this share of their runs, the rate can hardly tell them apart."""

_WITHOUT_A_MODEL = ("steps", "seconds")
"""All that a scripted control has."""
_WIDEST = 50.0
"""The largest margin on the logarithmic scale, which keeps an interval within a float."""


@dataclass(frozen=True)
class _Quantity:
    label: str
    of_run: Callable[[Run], float | None]
    words: Callable[[float], str]
    down: str
    up: str
    """What the second side did, if the figure went down or up."""
    is_share: bool = False


def _agent_seconds(run: Run) -> float | None:
    """Booting and grading are not the agent's doing, and are left out where the record tells them apart."""
    parts = [record.phases.get("agent", record.seconds) for record in run.graded]
    return None if None in parts else round(sum(filter(None, parts)), 1)


def _in_any_attempt(did: Callable[[Record], bool | None]) -> Callable[[Run], float | None]:
    def of_run(run: Run) -> float | None:
        # An imported run keeps only its last attempt.
        answers = [did(record) for record in ([run.last] if run.last.imported else run.graded)]
        return 1.0 if any(answers) else None if None in answers else 0.0

    return of_run


def _read_docs(record: Record) -> bool | None:
    return None if not record.behaviour or record.behaviour.docs_calls is None else record.behaviour.docs_calls > 0


def _loaded_skill(record: Record) -> bool | None:
    seen = record.behaviour
    # Where the tool calls were not seen, an empty list of loaded skills says nothing.
    if not seen or (seen.skills_offered and seen.docs_calls is None and not record.imported):
        return None
    return bool(seen.skills_loaded)


QUANTITIES = {
    "cost": _Quantity("Cost", lambda run: run.cost, wording.dollars, "cost less", "cost more"),
    "tokens": _Quantity("Tokens", lambda run: run.tokens, wording.amount, "used fewer tokens", "used more tokens"),
    "steps": _Quantity("Steps", lambda run: run.steps, "{:,.1f}".format, "took fewer steps", "took more steps"),
    "seconds": _Quantity("Time", _agent_seconds, wording.duration, "took less time", "took more time"),
    "docs": _Quantity(
        "Docs use", _in_any_attempt(_read_docs), percent, "read the docs less often", "read the docs more often", True
    ),
    "skills": _Quantity(
        "Skill loading",
        _in_any_attempt(_loaded_skill),
        percent,
        "loaded a skill less often",
        "loaded a skill more often",
        True,
    ),
}


@dataclass(frozen=True)
class Shift:
    """One quantity on the two sides. Every figure is None if no eval has it on both."""

    measure: str
    evals: int
    unknown: int
    """The evals that are left out, because a run on either side lacks the figure."""
    before: float | None = None
    after: float | None = None
    relative: bool = False
    """True if `before` and `after` are geometric means, and `change` is the one over the other, less 1."""
    change: float | None = None
    low: float | None = None
    high: float | None = None
    p: float = 1
    significant: bool = False
    """Corrected for the number of quantities."""

    @property
    def phrase(self) -> str:
        """What the second side did, such as `cost less (-26%)`."""
        quantity, change = QUANTITIES[self.measure], self.change or 0
        return f"{quantity.up if change > 0 else quantity.down} ({self._amount(change)})"

    @property
    def sentence(self) -> str:
        quantity = QUANTITIES[self.measure]
        if self.before is None or self.after is None or self.change is None:
            return f"{quantity.label}: unknown on one side or both."
        scope = "of runs" if quantity.is_share else "a run"
        text = f"{quantity.label}: {quantity.words(self.before)} → {quantity.words(self.after)} {scope}"
        if self.change:
            text += f", {self._amount(self.change)}"
        if self.low is not None and self.high is not None and self.low < self.high:
            text += f" (95% interval {self._amount(self.low)} to {self._amount(self.high)})"
        if self.change and self.evals >= evals_needed(2):
            text += ", more than chance" if self.significant else ", which could be chance"
        elif self.change:
            text += ", on too few evals to rule out chance"
        return f"{text}." + (f" It is unknown on {count(self.unknown, 'other eval')}." if self.unknown else "")

    def _amount(self, change: float) -> str:
        quantity = QUANTITIES[self.measure]
        if self.relative:
            return f"{change + 1:,.1f} times as much" if change >= 1 else f"{points(change)}%"
        if quantity.is_share:
            return f"{points(change)} points"
        return ("-" if change < 0 else "+") + quantity.words(abs(change))


def shifts(cells: Sequence[tuple[Cell, Cell]], measures: Sequence[str] = tuple(QUANTITIES)) -> list[Shift]:
    """Takes the two sides' cells of each eval, on the levels that they share."""
    no_model = all(cell.latest.scripted for pair in cells for cell in pair)
    found = [_shift_of(name, cells) for name in measures if cells and (name in _WITHOUT_A_MODEL or not no_model)]
    tested = sorted((each for each in found if each.change), key=lambda each: each.p)
    real = set()
    for done, each in enumerate(tested):  # This is Holm's method.
        if each.p >= ALPHA / (len(tested) - done):
            break
        real.add(each.measure)
    return [replace(each, significant=each.measure in real) for each in found]


def _shift_of(measure: str, cells: Sequence[tuple[Cell, Cell]]) -> Shift:
    quantity = QUANTITIES[measure]
    means = ((_mean(before, quantity), _mean(after, quantity)) for before, after in cells)
    known = [(old, new) for old, new in means if old is not None and new is not None]
    return shift(measure, known, unknown=len(cells) - len(known))


def _mean(cell: Cell, quantity: _Quantity) -> float | None:
    """One unknown run makes the mean unknown, since the runs that lack a figure are seldom typical."""
    if len(cell.scored) == 1:
        return quantity.of_run(cell.scored[0])
    values = {run: quantity.of_run(run) for run in cell.scored}
    return None if None in values.values() else cell.mean(values.__getitem__)


def shift(measure: str, pairs: Sequence[tuple[float, float]], unknown: int = 0) -> Shift:
    """`pairs` has each eval's mean on the first side and on the second."""
    if not pairs:
        return Shift(measure, 0, unknown)
    is_share = QUANTITIES[measure].is_share
    # Evals differ in size many times over, so a change is taken as a ratio wherever there is one.
    relative = not is_share and min(map(min, pairs)) > 0
    scaled = [(log(old), log(new)) for old, new in pairs] if relative else pairs
    differences = [round(new - old, 9) for old, new in scaled]
    before, after, change = fmean(old for old, _ in scaled), fmean(new for _, new in scaled), fmean(differences)
    p = statistics.paired_p(differences) if is_share else difference_p(differences)
    ends: list[float] = []
    if is_share:
        ends = list(statistics.lift_interval(differences))
    elif len(pairs) > 1:
        margin = student(len(pairs) - 1) * stdev(differences) / sqrt(len(pairs))
        # The interval must not rule out a tie that the exact test allows.
        covered = [change - margin, change + margin, *([0.0] if p >= ALPHA else [])]
        ends = [min(covered), max(covered)]
    if relative:
        before, after = exp(before), exp(after)
        change, *ends = (exp(min(each, _WIDEST)) - 1 for each in (change, *ends))
    low, high = ends or (None, None)
    return Shift(measure, len(pairs), unknown, before, after, relative, change, low, high, p)


def answer(found: Sequence[Shift]) -> str:
    """What tells apart two sides that both pass nearly everything."""
    start = "Both sides pass nearly everything, so the answer lies in what the work took."
    known = [each for each in found if each.evals]
    if real := [each.phrase for each in found if each.significant]:
        return f"{start} The second side {wording.joined(real)}, by more than chance."
    if not known:
        return f"{start} These results do not record that."
    if (evals := max(each.evals for each in known)) < evals_needed(2):
        return f"{start} To tell a difference in that from chance takes at least {evals_needed(2)} evals, not {evals}."
    labels = [QUANTITIES[each.measure].label.lower() for each in known]
    return f"{start} No difference in {wording.joined(labels, 'or')} is more than chance."
