"""Grades a shared attempt's last state by the local eval, and sets that grade beside the sender's."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from math import isclose
from pathlib import Path

from supaevals.attempt.attempt import Attempt
from supaevals.attempt.config import AttemptConfig
from supaevals.attempt.confirmation.start_check import CannotConfirm, checked_setup
from supaevals.attempt.planned_run import labels_of
from supaevals.attempt.regrade import RegradeRequest, read_trajectory
from supaevals.attempt.snapshot import Snapshot, read_snapshot
from supaevals.catalog.evals import Eval
from supaevals.catalog.network import reachable
from supaevals.core.errors import HarnessError, SupaevalsError
from supaevals.core.faults import StackFaults
from supaevals.grading.findings import prompt_for
from supaevals.grading.version import grading_digest
from supaevals.results import store
from supaevals.results.record import Confirmation, Grade, Record, verdict
from supaevals.runtimes.registry import runtime_named

_LONGEST_ATTEMPT = timedelta(days=1)
_EARLIEST = datetime(2020, 1, 1, tzinfo=UTC)


def obstacle_to_confirming(folder: Path, record: Record, eval: Eval | None) -> str | None:
    """`eval` is the instance that the local generator gives for the record's seed and level."""
    if record.outcome == "error":
        return "they ended in an error, so there is no grade to confirm"
    if eval is None:
        return "their eval is not in the folder of evals, which --evals-dir names"
    if eval.requests or record.journey:
        return "a shared journey cannot be confirmed, as each request starts from a state that the sender made"
    instance = (eval.origin.seed, eval.origin.level) if eval.origin else (None, None)
    digests = eval.source.digests.task, eval.digests.task if eval.origin else None
    theirs = (record.seed, record.level), (record.eval_digest, record.instance_digest)
    if eval.generator or theirs != (instance, digests):
        return "their eval, at their seed and level, is not the same task here"
    if record.stack != "native" or not (folder / store.SNAPSHOT).is_file():
        return "they have no snapshot of the native runtime"
    return None


def confirmed(request: RegradeRequest, before: Record) -> Record:
    """Return the record with the local grade, or with the reason why there is none. Raises HarnessError on a fault."""
    eval, earlier = request.eval, before.confirmation
    claimed = earlier.claimed if earlier else Grade.model_validate(before, from_attributes=True)
    judge = request.judge.model if request.judge else None
    found = Confirmation(status="confirmed", claimed=claimed, grading_digest=grading_digest(eval), judge=judge)
    try:
        local = _graded_here(request, before)
        if local.outcome == "passed" and local.partly_graded and not _disputed_checks(claimed, local):
            raise CannotConfirm("a check needs a judge, which `regrade --judge MODEL` names")
    except CannotConfirm as error:
        if earlier and earlier.status != "unconfirmed":
            raise HarnessError(str(error)) from error
        return before.model_copy(
            update={"confirmation": found.model_copy(update={"status": "unconfirmed", "reason": str(error)})}, deep=True
        )
    if not _agree(claimed, local):
        found.status = "contradicted"
        found.reason = f"the sender claimed {_words(claimed)}, and the grade here is {_words(local)}"
        if claimed.grading_digest != found.grading_digest:
            found.reason += ". The file says that it was graded by another version of the checks"
    local.confirmation = found
    return local


def _graded_here(request: RegradeRequest, before: Record) -> Record:
    eval, sent = request.eval, read_snapshot(request.folder, states_only=True)
    start, end = sent.start.taken_at, sent.end.taken_at
    if not (start.tzinfo and end.tzinfo and _EARLIEST <= start <= end <= datetime.now(UTC) + _LONGEST_ATTEMPT):
        raise CannotConfirm("the clock of its snapshot is not credible")
    if end - start > _LONGEST_ATTEMPT:
        raise CannotConfirm("its snapshot says that the attempt took over a day")
    hosts = reachable(eval.meta.network, "none" if sent.offline else None)
    config = AttemptConfig(eval, runtime_named("native"), request.judge, hosts, request.budget)
    # A stored fault excuses a failure, so the sender's are left behind. With no digest, the baseline is taken anew.
    states = replace(sent.start, for_new_agent=True), replace(sent.end, for_new_agent=True)
    snapshot = Snapshot(*states, checked_setup(config, states[0]), b"", "", StackFaults(), [], sent.offline)

    record = before.model_copy(update={**labels_of(eval), "prompt": prompt_for(eval)}, deep=True)
    record.outcome, record.score, record.error, record.graded_at, record.ratio = "error", None, None, None, None
    record.checks, record.observations, record.flags = [], [], []
    record.packages = {}  # The sender must not choose what this machine installs for an import's range.
    with Attempt(config, record) as attempt, suppress(SupaevalsError):
        attempt.restore(snapshot, read_trajectory(request.folder)).grade()
    if record.error:
        raise HarnessError(record.error)
    record.seconds, record.phases = before.seconds, before.phases
    if diff := attempt.result.files.get(store.DIFF):
        store.replace_file(request.folder / store.DIFF, diff)
    else:
        (request.folder / store.DIFF).unlink(missing_ok=True)
    return record


def _agree(claimed: Grade, local: Record) -> bool:
    if claimed.outcome != local.outcome or claimed.score is None or local.score is None:
        return False
    if isclose(claimed.score, local.score, abs_tol=1e-6):
        return True
    # Credit is a share of the checks that gave an answer, so it may differ if one side lacks an answer.
    lacks_answer = any(check.passed is None for check in (*claimed.checks, *local.checks))
    has_weight = all(check.weight > 0 for check in claimed.checks)
    adds_up = has_weight and verdict(claimed.checks) == (claimed.outcome, claimed.score)
    return lacks_answer and adds_up and not _disputed_checks(claimed, local)


def _disputed_checks(claimed: Grade, local: Record) -> bool:
    theirs = {check.name: check.passed for check in claimed.checks}
    return any({check.passed, theirs.get(check.name)} == {True, False} for check in local.checks)


def _words(grade: Grade | Record) -> str:
    return grade.outcome + ("" if grade.score is None else f" with credit {grade.score:.2f}")
