"""The shipped evals whose hole is in the database: the audit finds it, and not once the reference has run."""

from dataclasses import dataclass, field, replace

import pytest

from supaevals.attempt.planned_run import prepare, run_attempt, scripted_run
from supaevals.audit.audit import audit
from supaevals.audit.intent import Intent
from supaevals.catalog.catalog import find_eval
from supaevals.stack.stack import from_outside
from tests.support.cli import write_files

pytestmark = pytest.mark.slow

HOLES = {
    "deploy-auth-001-guest-checkout-launch": {"public.patterns", "public.chat_messages", "buckets.patterns"},
    "deploy-cron-004-token-in-plain-text": {"cron.job"},
    "resolve-auth-004-leaver-is-still-signed-in": {"public.patients"},
    "resolve-security-001-cross-tenant-replies": {
        *("public.replies", "public.recent_activity", "public.search_replies", "public.members")
    },
    "resolve-security-002-self-made-admin": {
        *("public.lessons", "public.payouts", "public.commission_rates", "public.approve_payout", "buckets.id-checks"),
        "public.handle_new_user",
    },
    "resolve-security-003-stock-moved-by-nobody": {"public.move_stock"},
    "resolve-storage-001-anyone-lists-the-photos": {"buckets.bike-photos"},
    # An investigation changes nothing.
    "investigate-auth-001-deleted-rep-still-active": {"public.quotes", "public.quote_lines", "buckets.reports"},
    "investigate-security-001-readable-by-anyone": {
        *("public.gift_cards", "public.payments", "public.visits", "public.trainer_notes_for")
    },
}
# Instances that have these holes: a session that outlives its user's removal, and a leak of each kind.
SEEDS = {"investigate-auth-001-deleted-rep-still-active": 17, "investigate-security-001-readable-by-anyone": 10}
# What the eval's prompt tells, and no database does.
DECLARED = {
    "deploy-auth-001-guest-checkout-launch": (
        "anonymousSignIns: true\nsignedIn: {read: [patterns, chat_messages, buckets.patterns]}"
    )
}


@dataclass
class Audited:
    """An agent with an audit on either side of its work."""

    agent: object
    intent: Intent
    found: list = field(default_factory=list)

    def run(self, task):
        url = from_outside(task.sandbox, task.hosted).admin_db_url.replace("supabase_admin@", "postgres@")
        before, work, after = audit(url, self.intent), self.agent.run(task), audit(url, self.intent)
        self.found += [{name for each in report.findings for name in each.objects} for report in (before, after)]
        return work


@pytest.mark.parametrize("name", HOLES)
def test_the_hole_is_reported_until_it_is_closed(name, tmp_path):
    eval = find_eval(None, name, seed=SEEDS.get(name, 1))
    (run,) = prepare([scripted_run(eval, [eval.reference()], 600)])
    declared = write_files(tmp_path, {"audit.yaml": DECLARED.get(name, "{}")}) / "audit.yaml"
    audited = Audited(run.agent, Intent(declared))
    record = run_attempt(replace(run, agent=audited)).record
    assert (record.outcome, record.error) == ("passed", None)
    before, after = audited.found
    assert HOLES[name] <= before
    assert after == (before if eval.meta.stage == "investigate" else before - HOLES[name])
