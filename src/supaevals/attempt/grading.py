"""Runs an attempt's checks, and writes what they come to into its record."""

from functools import partial

from supaevals.attempt.config import AttemptConfig
from supaevals.attempt.environment import Environment
from supaevals.attempt.twin import ask_twin
from supaevals.core.errors import HarnessError
from supaevals.core.faults import Incident, StackFaults
from supaevals.core.trajectory import Trajectory
from supaevals.grading.outcome import decide
from supaevals.grading.runner.messages import Evidence
from supaevals.results.habits import habits
from supaevals.results.record import NO_JUDGE, PARTLY_GRADED, Record


def grade_into(
    record: Record, config: AttemptConfig, environment: Environment, trajectory: Trajectory, earlier: StackFaults
) -> str:
    """Return the workspace's diff. `earlier` holds the faults from before the state was saved, in a regrade."""
    runtime = environment.runtime
    evidence = Evidence(record.report, trajectory, runtime.projects, config.stop_at_failure, config.skip_guardrails)
    services = environment.grader.services
    services.judge, services.budget, services.twin = config.judge, config.budget, partial(ask_twin, config)
    environment.egress.outages.clear()
    grades = environment.grader.grade(evidence)
    earlier += StackFaults(crashes=list(environment.egress.outages.values()))  # A check may install packages.
    try:
        faults = earlier + runtime.faults()
    except HarnessError as error:  # The checks may have run against a dead stack, so none of them is trusted.
        faults = earlier + StackFaults(crashes=[Incident(str(error), at=0, lasting=True)])
    decision = decide(grades.results, faults, grades.breakdown)

    record.outcome, record.score, record.error = decision.outcome, decision.score, decision.error
    record.checks = sorted(decision.checks, key=lambda check: check.kind != "guardrail")
    record.observations = grades.observations + habits(trajectory, config.eval.path / "local", grades.diff)
    broke = any(check.passed is False and check.kind != "goal" for check in record.checks)
    record.ratio = None if grades.ratio is None or record.error else 0 if broke else grades.ratio
    record.judge_usage = grades.judge_usage
    record.flags += grades.flags
    record.flags += dict.fromkeys(f"not built: {what}" for what in (*(e.what for e in faults.unbuilt), *faults.blocked))
    if any(check.notes == NO_JUDGE for check in record.checks):
        record.flags.append(f"{PARTLY_GRADED}: the checks that need a judge were skipped")
    return grades.diff
