"""Grades a stored attempt again from its snapshot, with no agent."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from supaevals.attempt.attempt import Attempt
from supaevals.attempt.config import AttemptConfig
from supaevals.attempt.containment import failed_for_breach
from supaevals.attempt.planned_run import labels_of
from supaevals.attempt.snapshot import read_snapshot
from supaevals.catalog.evals import Eval
from supaevals.catalog.network import Network, reachable
from supaevals.core.errors import HarnessError, SupaevalsError
from supaevals.core.trajectory import Trajectory
from supaevals.grading.judge import Judge
from supaevals.grading.outcome import LACKING
from supaevals.grading.version import grading_digest
from supaevals.models.budget import Budget
from supaevals.results import store
from supaevals.results.archive import first_problem, read_record
from supaevals.results.record import Grade, Record
from supaevals.runtimes.registry import runtime_named


@dataclass(frozen=True)
class RegradeRequest:
    folder: Path
    """The attempt's folder in the results."""
    record: Record
    eval: Eval
    """The eval as it is today, or the record's instance of it."""
    judge: Judge | None
    network: Network | None = None
    """The experiment's own, if it is known."""
    budget: Budget | None = None
    only_outdated: bool = False
    """True leaves the requests of a journey whose grades are up to date as they are."""


@dataclass(frozen=True)
class Regraded:
    before: Record
    after: Record
    """The record that is stored now. It is `before` if there was a problem."""
    problem: str | None = None


def obstacle(folder: Path, record: Record, eval: Eval | None) -> str | None:
    """Why this attempt cannot be regraded, if it cannot."""
    if record.imported:
        return "they were imported, and have no snapshot"
    if record.format == 1:
        return "they were stored in format 1, which has no snapshot"
    if eval is None:
        return "their eval is not in the folder of evals, which --evals-dir names"
    if (record.instance_digest or record.eval_digest) != eval.digests.task:
        return "their eval's prompt, starting state or set-up has changed, so they need new attempts"
    if failed_for_breach(record) or store.snapshots_of(folder):
        return None
    if record.outcome == "error":
        return "they ended in an error before there was a state to grade"
    return "they have no snapshot: it was pruned, or could not be taken"


def regrade(request: RegradeRequest, grade: Callable[[RegradeRequest, Record], Record] | None = None) -> Regraded:
    """Replace the stored record by one rename. If the attempt cannot be graded now, its old grade stays.

    A journey needs its own `grade` in place of `graded_again`.
    """
    before = request.record
    try:
        with _locked_record(request.folder) as before:
            if before.shared_by and not grade:
                raise HarnessError("a shared attempt must be confirmed, since its snapshot cannot be trusted")
            after = note_earlier_grade(before, (grade or graded_again)(request, before))
            store.replace_file(request.folder / store.RECORD, store.encoded(after))
    except SupaevalsError as error:
        return Regraded(before, before, str(error))
    except OSError as error:
        return Regraded(before, before, f"{error.filename or request.folder}: {error.strerror}")
    return Regraded(before, after)


def relabelled(request: RegradeRequest, before: Record) -> Record:
    """A copy of the record that says that today's checks have graded it."""
    eval, judge = request.eval, request.judge
    today = {**labels_of(eval), "grading_digest": grading_digest(eval), "judge": judge and judge.model}
    if eval.origin:  # The generator may have changed in a way that leaves this instance's task as it was.
        today |= {"eval_digest": eval.source.digests.task, "top_level": eval.source.meta.levels}
    return before.model_copy(update=today, deep=True)


def graded_again(request: RegradeRequest, before: Record) -> Record:
    """Raises HarnessError if the attempt cannot be graded now."""
    eval, judge, record = request.eval, request.judge, relabelled(request, before)
    if failed_for_breach(before) and not (request.folder / store.SNAPSHOT).exists():
        return record  # No check had a say in that verdict, so it holds under any checks.

    snapshot = read_snapshot(request.folder)
    record.outcome, record.score, record.error, record.graded_at = "error", None, None, None
    record.checks, record.observations, record.flags = [], [], list(snapshot.flags)
    hosts = reachable(eval.meta.network, "none" if snapshot.offline else request.network)
    config = AttemptConfig(eval, runtime_named(before.stack), judge, hosts, request.budget)
    with Attempt(config, record) as attempt, suppress(SupaevalsError):
        attempt.restore(snapshot, read_trajectory(request.folder)).grade()
    if record.error and LACKING not in record.error:
        raise HarnessError(record.error)

    # The time was the first attempt's, and every judge that was asked has been paid.
    record.seconds, record.phases = before.seconds, before.phases
    if before.judge_usage:
        record.judge_usage = before.judge_usage + record.judge_usage if record.judge_usage else before.judge_usage
    if (diff := attempt.result.files.get(store.DIFF)) and not (request.folder / store.DIFF).exists():
        store.replace_file(request.folder / store.DIFF, diff)
    return record


def note_earlier_grade(before: Record, after: Record) -> Record:
    def grade(record: Record) -> object:
        return (
            record.outcome,
            record.score,
            record.grading_digest,
            record.judge,
            [(c.name, c.passed) for c in record.checks],
        )

    if grade(before) != grade(after) and before.graded_at:
        after.earlier_grades.append(Grade.model_validate(before, from_attributes=True))
    return after


def read_trajectory(folder: Path) -> Trajectory:
    path = folder / store.TRAJECTORY
    try:
        return Trajectory.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
    except ValidationError as error:
        raise HarnessError(f"{path}: damaged: {first_problem(error)}") from error


@contextmanager
def _locked_record(folder: Path) -> Iterator[Record]:
    """Read the record again under the lock, since another regrade may have replaced it."""
    try:
        with store.locked(folder):
            yield read_record(folder)
    except BlockingIOError:
        raise HarnessError("another process is writing this attempt") from None
    except ValueError as error:
        raise HarnessError(f"{folder / store.RECORD}: {error}") from error
