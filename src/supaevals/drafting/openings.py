"""Lets a fix that gives people new access pass the guardrails."""

from supaevals.attempt.planned_run import prepare, run_attempt, scripted_run
from supaevals.catalog.evals import Eval
from supaevals.database.guardrails import NOTHING_OPENED
from supaevals.drafting.checks import DraftedChecks, short
from supaevals.drafting.side import SECONDS_TO_SOLVE


def allow_openings(draft: DraftedChecks, eval: Eval) -> None:
    """Play the reference solution. If it opens data up, excuse the objects whose access the goals compare."""
    [run] = prepare([scripted_run(eval, [eval.reference()], SECONDS_TO_SOLVE)])
    for check in run_attempt(run).record.checks:
        if check.kind == "guardrail" and check.name.startswith(NOTHING_OPENED) and check.passed is False:
            draft.may_open = sorted(map(short, draft.covered)) + ["storage.buckets.public"] * ("bucket" in check.notes)
            draft.to_do.append(
                f"The fix opens data up: {check.notes}. So PROMPT.md has `mayOpen`, and the guardrails do not watch "
                "the objects that it names. Narrow it if you can."
            )
