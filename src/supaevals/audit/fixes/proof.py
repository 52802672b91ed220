"""Proves fixes on a copy: each by itself for the access that it keeps, then all together for the holes that close."""

from dataclasses import dataclass, field, replace

import psycopg

from supaevals.audit.connection import connect
from supaevals.audit.findings import Decision, Finding, Report
from supaevals.audit.fixes import indirect
from supaevals.audit.fixes.baseline import VERBS, Baseline
from supaevals.audit.fixes.decisions import settling_line
from supaevals.audit.fixes.fix import Fix, OwnerDecidesError, UnprovedError, combined
from supaevals.audit.fixes.kept_access import KeptAccess
from supaevals.audit.fixes.proposals import explain_lack, is_about_files, is_fixable, propose
from supaevals.audit.fixes.staff import made_up_staff
from supaevals.audit.fixes.storage import StorageFixes
from supaevals.audit.holes import listed
from supaevals.audit.project_copy import ProjectCopy
from supaevals.audit.safe_session import safe_session
from supaevals.audit.schema_copy import holds_secret
from supaevals.audit.served_schemas import served_schemas
from supaevals.audit.wording import short_name
from supaevals.core.errors import InputError, SupaevalsError
from supaevals.database.catalog import OBJECTS, read_catalog

_MAX_ROUNDS = 4
_BY_ROUTE = ("access", "function-write")
_PROVED = "It was tried on a copy: the hole closed, and those who should have access kept it."


@dataclass
class _Proof:
    copy: ProjectCopy
    known: list[Finding]
    """What the audit of the copy reported before any fix, whether as a finding or as a question."""
    fixes: dict[Finding, Fix] = field(default_factory=dict)
    reached: dict[Finding, set[str]] = field(default_factory=dict)
    """The objects on which each fix can have an effect, and the tables that it relies on."""
    refusals: dict[Finding, str] = field(default_factory=dict)
    decisions: dict[Finding, Decision] = field(default_factory=dict)

    def one_by_one(self, findings: list[Finding]) -> None:
        copy = self.copy
        with connect(copy.at.db_url) as connection, safe_session(connection) as session:
            catalog = replace(read_catalog(session), api_schemas=served_schemas(session, copy.intent, copy.schemas))
            baseline = Baseline(session, catalog, copy.intent)
            storage = StorageFixes(baseline, list(filter(is_about_files, findings)))
            flawed = {name for finding in findings for name in finding.objects}
            staff = made_up_staff(baseline, [table for table in catalog.tables if table.path in flawed])
            kept = KeptAccess(baseline, staff, flawed)
            for finding in findings:
                try:
                    fix = propose(baseline, storage, finding)
                    if not fix.statements:
                        raise UnprovedError("the audit could not tell which rule to change")
                    if holds_secret(fix.sql):
                        raise UnprovedError("it would repeat a key that is written in your SQL")
                    kept.prove(fix)
                    reached = {each.path for each in baseline.dependents(fix.changed)} | set(finding.objects)
                    if near := [each for each in self.fixes if self.reached[each] & reached]:
                        shared = {name for each in near for name in self.reached[each] & reached}
                        kept.prove(combined([*(self.fixes[each] for each in near), fix]), only=shared)
                except (OwnerDecidesError, UnprovedError) as error:
                    relation = catalog.relations.get(finding.object)
                    is_route = bool(baseline.routines(finding.object)) or bool(relation and relation.kind == "v")
                    is_unclear = is_route and isinstance(error, UnprovedError) and finding.kind in _BY_ROUTE
                    verbs = VERBS if relation and relation.is_table and not relation.row_security else ()
                    self._refuse(finding, indirect.unclear(finding) if is_unclear else error, verbs)
                else:
                    self.fixes[finding], self.reached[finding] = fix, reached | baseline.trusted(fix.changed, fix.sql)

    def together(self) -> None:
        """Audit the copy with all fixes applied twice, and drop those that fail, until the rest hold up."""
        unproved = set(self.fixes)
        for _ in range(_MAX_ROUNDS):
            if not unproved:
                return
            scope = {name for finding in unproved for name in self.reached[finding]}
            failed = self._failures(scope, unproved)
            disturbed = {name for finding in failed for name in self.reached[finding]}
            for finding, cause in failed.items():
                self._refuse(finding, self.fixes.pop(finding).doubt or UnprovedError(cause))
            unproved = {finding for finding in self.fixes if self.reached[finding] & disturbed}
        for finding in unproved:
            del self.fixes[finding]
            self._refuse(finding, UnprovedError("it depends on another fix that failed"))

    def _failures(self, scope: set[str], unproved: set[Finding]) -> dict[Finding, str]:
        script = "\n".join(fix.sql for fix in self.fixes.values())
        try:
            after = self.copy.audit(f"{script}\n{script}", only=scope)
        except InputError as error:
            return {self._first_to_fail(): f"it cannot be applied after the fixes above it: {error}"}
        failed: dict[Finding, str] = {}
        for left in after.findings:
            names = set(left.objects) | ({OBJECTS} if left.object.startswith("buckets.") else set())
            same = [finding for finding in unproved if _is_alike(finding, left)]
            failed |= dict.fromkeys(same, "the hole stayed open when a fix was tried on a copy")
            if not any(_is_alike(each, left) for each in self.known):
                suspects = [finding for finding in unproved if self.reached[finding] & names]
                named = {*left.objects, *left.summary.split()}
                direct = [finding for finding in suspects if set(finding.objects) & named]
                cause = f"the fix that was tried on a copy left another hole: {left.summary.rstrip('.')}"
                failed |= dict.fromkeys(direct or suspects, cause)
        for finding in unproved:
            if any(f" {name} " in f" {note}" for note in after.unchecked for name in finding.objects):
                failed[finding] = "the copy could not be fully checked after a fix"
        return failed

    def _first_to_fail(self) -> Finding:
        with connect(self.copy.at.db_url) as connection, connection.transaction(force_rollback=True):
            for finding, fix in [*self.fixes.items()] * 2:
                try:
                    with connection.transaction():
                        connection.execute(fix.sql.encode())
                except psycopg.Error:
                    return finding
        return next(reversed(self.fixes))

    def _refuse(self, finding: Finding, error: Exception, verbs: tuple[str, ...] = ()) -> None:
        if not isinstance(error, OwnerDecidesError):
            self.refusals[finding] = f"{finding.advice} No SQL is offered, because {error}.".strip()
            return
        intent = self.copy.intent
        verbs = tuple(verb for verb in verbs if not intent.allows(verb, finding.object, signed_in=True))
        self.refusals[finding] = f"Only you can decide this. {error}"
        if error.if_nobody:
            line = settling_line(finding, verbs)
            self.decisions[finding] = Decision(str(error), error.if_nobody, line)
            self.refusals[finding] += (
                f" {error.if_nobody}, run the audit with `--ask` and say so, "
                f"or add `{line}` to {intent.path.name} and audit again for SQL."
            )


def add_fixes(report: Report, copy: ProjectCopy, of_copy: Report | None = None) -> None:
    """Give each finding a proved fix, a question or the reason for neither.

    `of_copy` is the audit of the copy, if the report is of another database. The copy is left as it was.
    """
    before = of_copy or report
    report.questions = [each.changed(_for_next_audit) for each in report.questions]
    proof = _Proof(copy, [*before.findings, *(each.finding for each in before.questions)])
    wanted = list(filter(is_fixable, report.findings))
    shown = [finding for finding in wanted if any(_is_alike(each, finding) for each in before.findings)]
    try:
        if shown:
            proof.one_by_one(shown)
            proof.together()
    except (psycopg.Error, SupaevalsError) as error:
        explain_lack(report, f"the copy on which fixes are proved failed: {str(error).splitlines()[0]}")
        return

    def answered(finding: Finding) -> Finding:
        if fix := proof.fixes.get(finding):
            others = [short_name(each.object) for each in report.findings if each != finding and _gives_rights(each)]
            needs = [f"Fix {listed(others)} too, or users may make themselves staff."] if others else []
            sentences = [fix.effect, *dict.fromkeys(fix.warnings), *(needs * ("your staff" in fix.effect)), _PROVED]
            return replace(finding, fix=fix.sql, advice=" ".join(sentences))
        if finding in wanted:
            unseen = f"{finding.advice} No SQL is offered, because a copy without your rows does not show this hole."
            advice = proof.refusals.get(finding, unseen.strip())
            return replace(finding, advice=advice, decision=proof.decisions.get(finding))
        return finding

    report.findings = list(map(answered, report.findings))


def _for_next_audit(finding: Finding) -> Finding:
    """An answer of no makes a finding of a question, when the copy is already gone."""
    return replace(finding, advice=f"{finding.advice} Audit again to have a fix tried.".strip())


def _gives_rights(finding: Finding) -> bool:
    return any(each.data == "rights" and each.who != "user" for each in finding.exposures)


def _is_alike(known: Finding, other: Finding) -> bool:
    """Whether two findings are about one hole. A user's own row can have several, in different columns."""
    if not set(known.objects) & set(other.objects):
        return False
    if all(each.who == "owner" for finding in (known, other) for each in finding.exposures):
        return bool(set(known.columns) & set(other.columns))
    return known.kind == other.kind
