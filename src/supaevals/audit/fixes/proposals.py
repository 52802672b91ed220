"""Chooses the kind of fix for a finding."""

from dataclasses import replace

from supaevals.audit.findings import Finding, Report
from supaevals.audit.fixes import columns, indirect, metadata
from supaevals.audit.fixes.baseline import USER_METADATA, Baseline
from supaevals.audit.fixes.fix import Fix, OwnerDecidesError, UnprovedError
from supaevals.audit.fixes.storage import StorageFixes
from supaevals.audit.fixes.tables import TableFix
from supaevals.audit.wording import short_name

_KINDS = ("access", "metadata", "escalation", "own-value", "function-write", "link", "sign-up", "helper", "bucket")


def is_fixable(finding: Finding) -> bool:
    """Whether SQL could close it. Other findings keep the advice that they came with."""
    return finding.kind in _KINDS and finding.object != "realtime.messages"


def explain_lack(report: Report, cause: str) -> None:
    """Tell the reader of each finding that could have had a fix why it has none."""
    sentence = f"No SQL is offered, because {cause.rstrip('.')}."
    report.findings = [
        replace(each, advice=f"{each.advice} {sentence}".strip()) if is_fixable(each) else each
        for each in report.findings
    ]


def is_about_files(finding: Finding) -> bool:
    return finding.object.startswith("buckets.") and finding.kind != "metadata"


def propose(baseline: Baseline, storage: StorageFixes, finding: Finding) -> Fix:
    """Raises OwnerDecidesError or UnprovedError if there is no fix to try."""
    relation = baseline.catalog.relations.get(finding.object)
    if finding.kind == "metadata":
        return metadata.for_rules(baseline, finding)
    if finding.kind == "sign-up":
        return metadata.for_sign_up(baseline, finding)
    if finding.kind == "helper":
        if any(
            USER_METADATA.search(baseline.catalog.source_with_helpers(r)) for r in baseline.routines(finding.object)
        ):
            return metadata.for_rules(baseline, finding)
        raise OwnerDecidesError(f"Whom should {short_name(finding.object)} let through? Several policies rely on it.")
    if is_about_files(finding):
        return storage.write(finding)
    if not relation:
        return indirect.for_function(baseline, finding)
    if relation.managed:
        raise UnprovedError("the table is one of Supabase's own")
    if relation.kind in "vmf":
        return indirect.for_view(baseline, finding, relation)
    if relation.root:
        return indirect.for_partition(relation)
    if finding.kind == "link":
        return indirect.for_link(baseline, finding, relation)
    if finding.kind in ("escalation", "own-value"):
        return columns.for_own_values(baseline, finding, relation)
    return TableFix(baseline, finding, relation).write()
