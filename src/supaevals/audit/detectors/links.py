"""Reports the two steps to someone else's row: link it to something of your own, then share that."""

from collections.abc import Iterator

from supaevals.audit.detectors.rules import Rules
from supaevals.audit.findings import Cause, Finding, Question
from supaevals.audit.privacy import Privacy
from supaevals.audit.proofs import ProofWriter
from supaevals.audit.safe_session import Trial
from supaevals.audit.severity import Exposure
from supaevals.database.probes.links import LinkLeak, link_leaks
from supaevals.database.probes.reach import ProbeContext


def results(context: ProbeContext, privacy: Privacy, rules: Rules, proofs: ProofWriter) -> Iterator[Finding | Question]:
    for leak in link_leaks(context.session, context.catalog):
        finding = _finding(leak, privacy, rules, proofs)
        path = leak.link.table.path
        # A row with a giver and a taker shares something, whereas a follow or an enrolment names one user.
        is_a_grant = context.ownership.is_membership(path) or len(context.ownership.user_columns(path)) > 1
        if (leak.container or leak.is_shared or is_a_grant) and not leak.is_purchase:
            yield finding
        else:
            yield Question(finding, "Users may be meant to see whatever they order, follow or join.")


def _finding(leak: LinkLeak, privacy: Privacy, rules: Rules, proofs: ProofWriter) -> Finding:
    table, column, target = leak.link.table, leak.link.column, leak.link.target
    steps = f"point a row of their own in {table.path} at someone else's row of {target.path}"
    if leak.container:
        steps = (
            f"use {table.path} to link someone else's row of {target.path} to their own row of {leak.container.path}"
        )
    verb = (
        "insert"
        if any(step.startswith(f"insert into {table.sql} ") and str(leak.row.key[0]) in step for step in leak.steps)
        else "update"
    )
    policies = tuple(policy.name for policy in rules.permissive(table, verb))
    return Finding(
        table.path,
        f"Anyone who signs up can {steps}, {'share it, ' * leak.is_shared}and so read that row.",
        "link",
        proofs.script(Trial(leak.actor, leak.read), leak.row, first=";\n".join(leak.steps)),
        why=f"No policy of {table.path} checks that {column} points at a row that the user may read, and the rules for"
        f" {target.path} trust the link.",
        exposures=(
            Exposure("signed-in", ("select",), privacy.data(target.path, ()), tuple(target.columns), target.path),
        ),
        cause=Cause(privacy.owner_column(table.path), policies, table=target.path, link_column=column),
        advice=f"Have the insert and update policies of {table.path} check that the user owns the row in {column}.",
    )
