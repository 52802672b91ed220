"""Which evals still tell experiments apart, which are noisy, and which are broken."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from supaevals.results.boards import Board
from supaevals.results.runs import Cell, instance

FINDINGS = {
    "control is wrong": "The reference solution failed, or doing nothing passed. Fix the eval.",
    "everyone passes": "Every run here passed at its first try, so the rate does not tell experiments apart.",
    "no one passes": "It is very hard, or unfair. Read some attempts.",
    "flips": "The same experiment has both passed and failed the same instance of it.",
    "checks raised": "A check failed by raising an exception. Make sure that the fault is not the check's own.",
    "errors": "Attempts ended in a fault that was not the agent's.",
    "ready to graduate": "This regression eval is steady enough to join the benchmark.",
}

_FEWEST_RUNS = 2
_SWEEPS_TO_GRADUATE = 3
_RUNS_TO_GRADUATE = 6


@dataclass(frozen=True)
class Health:
    """One eval's health. The scripted controls say nothing of its difficulty, so `passed` and `total` omit them."""

    eval: str
    suite: str
    source: str
    experiments: int
    passed: int
    total: int
    errors: int
    flipped_by: list[str]
    findings: list[str]
    raised: dict[str, int]
    """The number of attempts in which each check raised an exception, by the check's name."""
    partly_graded: int
    unconfined: bool


def health(board: Board) -> list[Health]:
    return [_examine([row[eval] for row in board.rows.values() if eval in row]) for eval in board.evals]


def _flips(cell: Cell) -> bool:
    """Different outcomes on different seeds or levels are what a generated eval is for."""
    return len({(instance(each), each.outcome) for each in cell.graded}) > len(set(map(instance, cell.graded)))


def _examine(cells: Sequence[Cell]) -> Health:
    record = cells[0].latest
    models = [cell for cell in cells if not cell.latest.scripted]
    passed, total = sum(cell.passed for cell in models), sum(cell.total for cell in models)
    errors = sum(cell.errors for cell in cells)
    flipped_by = [cell.latest.experiment for cell in cells if _flips(cell)]
    wrong = {("reference", "failed"), ("noop", "passed")}
    broken = any((each.agent, each.outcome) in wrong for cell in cells for each in cell.graded)
    sweeps = {run.last.sweep for cell in models for run in cell.scored}
    proven = len(sweeps) >= _SWEEPS_TO_GRADUATE and total >= _RUNS_TO_GRADUATE and passed > 0
    unproved = record.unconfined or any(cell.provisional for cell in models)
    raised = Counter(check.name for cell in cells for each in cell.records for check in each.checks if check.raised)
    tried = {instance(run.last) for cell in models for run in cell.scored}
    enough = (len(tried) if cells[0].generated else total) >= _FEWEST_RUNS
    # A higher level, or the ratio of an open-ended job, can still tell apart experiments that pass.
    room = any(cell.open_ended for cell in models) or all((level or 1) < (record.top_level or 1) for level, _ in tried)
    holds = {
        "control is wrong": broken,
        "everyone passes": enough and passed == total and not (room or flipped_by),
        "no one passes": enough and passed == 0 and not flipped_by,
        "flips": bool(flipped_by),
        "checks raised": bool(raised),
        "errors": errors > 0,
        "ready to graduate": record.suite == "regression"
        and proven
        and not (flipped_by or errors or broken or unproved),
    }
    findings = [finding for finding in FINDINGS if holds[finding]]
    experiments = sum(cell.total > 0 for cell in models)
    return Health(
        record.eval,
        record.suite,
        record.source,
        experiments,
        passed,
        total,
        errors,
        flipped_by,
        findings,
        dict(raised),
        sum(cell.partly_graded for cell in cells),
        record.unconfined,
    )
