# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""What the coffee-shop evals' checks share."""

from supaevals.checks import Project

STAFF = "rob@kilnroasters.example"


def pass_nights(project: Project, nights: float) -> None:
    failures = [f"the job {run.name} failed: {run.error}" for run in project.pass_time(nights) if run.error]
    assert not failures, failures[0]


def mailed(project: Project, template: str) -> list[str]:
    """Who has a mail of this kind waiting to be sent."""
    project.wait_for_pg_net()
    waiting = "select recipient from email_outbox where template = %s and sent_at is null order by id"
    return project.column(waiting, [template])
