"""Runs every detector on a surveyed project, and makes sure that one cause is reported once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from supaevals.audit import former_members, guests, holes
from supaevals.audit.detectors import links, realtime, unseen
from supaevals.audit.detectors.buckets import Buckets
from supaevals.audit.detectors.causes import Causes
from supaevals.audit.detectors.function_writes import FunctionWrites
from supaevals.audit.detectors.judgement import HOLE, MEANT, Judgement
from supaevals.audit.detectors.openings import Openings
from supaevals.audit.detectors.own_values import OwnValues
from supaevals.audit.detectors.reads import DRAFTS, Reads
from supaevals.audit.detectors.rules import Rules
from supaevals.audit.detectors.sign_up import SignUp
from supaevals.audit.escalation import Escalations
from supaevals.audit.findings import Cause, Finding, Question, Report
from supaevals.audit.foreign_access import FORGER, USER, AccessClassifier, ForeignAccess, audience
from supaevals.audit.intent import Intent
from supaevals.audit.privacy import Privacy
from supaevals.audit.proofs import ProofWriter
from supaevals.audit.safe_session import SafeSession
from supaevals.audit.side_effects import SideEffects
from supaevals.audit.unproved import UntriedRights
from supaevals.database.actors import STRANGER
from supaevals.database.catalog import USERS, Catalog
from supaevals.database.guardrails.survey import Survey
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.samples import Row
from supaevals.database.session import ANON, Actor
from supaevals.results.runs import grouped


class Detectors:
    def __init__(
        self,
        context: ProbeContext,
        session: SafeSession,
        survey: Survey,
        effects: SideEffects,
        intent: Intent,
        added: set[Row],
    ) -> None:
        """`added` has the temporary rows other than the survey's canaries."""
        self._context, self._session, self._survey = context, session, survey
        self._effects, self._intent, self._added = effects, intent, added
        self._outsiders = [reach for reach in survey.probed.reaches if audience(reach.actor) != USER]
        self._stranger = next(reach.actor for reach in self._outsiders if reach.actor.name == STRANGER)
        self._former = former_members.find_former_members(context)
        self._privacy = privacy = Privacy(context, effects, self._stranger)
        self._proofs = ProofWriter(context, session, set(survey.canaries), added)
        self._rules = Rules(context, effects)
        self._readable = self._readable_tables()
        self._functions = FunctionWrites(context, effects, privacy, self._stranger, self._readable)
        self._writer = holes.FindingWriter(context, privacy, self._rules, self._functions, self._proofs)
        self._buckets = Buckets(context, self._rules, survey.buckets)
        self._sign_up = SignUp(context, privacy)
        survey.probed.reaches.extend(self._functions.reaches())
        self.classifier = AccessClassifier(context, survey, privacy, intent)

    def run(self, report: Report, full_catalog: Catalog) -> None:
        """`full_catalog` still has the rights that were not tried."""
        context, privacy, proofs = self._context, self._privacy, self._proofs
        reads = Reads(context, privacy, self._rules, self._is_readable, self._stranger, self._added)
        judged = self.classifier.classify(Openings(context, privacy, reads, self._buckets, self._functions).judge)
        results = _Results(report)
        results.add(self._accesses(judged))
        explained = {each.object for each in self.classifier.all if each.audience != USER}
        writable = {each.object for each, its in judged.items() if its == HOLE and each.verb in ("insert", "update")}
        editable = {each.object for each, its in judged.items() if its == HOLE and each.verb == "update"}
        results.add(self._buckets.public_ones(self._intent))
        results.add(self._own_rows(writable, editable))
        results.add(self._sign_up.chosen_values(), unless=results.objects)
        results.add(links.results(context, privacy, self._rules, proofs), unless=writable)
        results.add(unseen.unguarded_functions(self._functions, privacy), unless=results.objects | explained)
        results.add(unseen.outside_calls(context, self._functions), unless=results.objects)
        results.add(realtime.findings(context))
        open_tables = self._readable.get(self._stranger, set())
        results.add(unseen.owners_views(context, self._effects, open_tables), unless=explained)
        signs_up = not any(table.path == USERS for table in self._session.no_insert_tables)
        untried = UntriedRights(full_catalog, context, self._effects, privacy, self._intent, signs_up)
        results.add(former_members.findings(context, self._former, self._outsiders, proofs), unless=results.objects)
        results.add(guests.findings(context, self.classifier, privacy, self._intent, proofs), unless=results.objects)
        results.add(untried.findings(), unless=results.objects)
        open_ones = results.objects | {name for each in report.questions for name in each.finding.objects}
        report.deliberate = holes.sentences(
            [e for e, its in judged.items() if its == MEANT and e.object not in open_ones]
        )
        report.unchecked += untried.sentences()

    def _is_readable(self, actor: Actor, path: str) -> bool:
        return path in self._readable.get(actor, ())

    def _readable_tables(self) -> dict[Actor, set[str]]:
        """The tables in which each actor can read rows that are not theirs."""
        found: dict[Actor, set[str]] = {}
        for reach in self._survey.probed.reaches:
            if reach.verb == "select" and reach.rows - self._context.ownership.concerning(reach.actor.user_id):
                found.setdefault(reach.actor, set()).add(reach.table)
        return found

    def _accesses(self, judged: dict[ForeignAccess, Judgement]) -> Iterator[Finding | Question]:
        causes = Causes(self._context, self._rules, self._sign_up, self._writer)
        open_ones = [each for each, judgement in judged.items() if judgement != MEANT]
        shared = causes.of(open_ones)
        for cause, group in grouped(shared, shared.__getitem__).items():
            if any(judged[each] == HOLE for each in group):
                yield causes.finding(cause, sorted(group, key=lambda each: (judged[each] != HOLE, each.object)))
                open_ones = [each for each in open_ones if each not in group]
        found = [each for each in open_ones if judged[each] == HOLE]
        found += [each for each in judged if each not in (*found, *shared) and self._goes_with(each, found)]
        yield from map(
            self._writer.finding, grouped(found, lambda each: (each.object, each.audience == FORGER)).values()
        )
        # While an object has a hole, a question about it would only distract. Drafts stay open once it is closed.
        flawed = {each.object for each in judged if judged[each] == HOLE}
        asked = [each for each in open_ones if each.object not in flawed or judged[each] == DRAFTS]
        asked = [each for each in asked if each.audience != FORGER]
        by_object = grouped(asked, lambda each: (each.object, judged[each]))
        questions = [(Question(self._writer.finding(group), its.guess), its) for (_, its), group in by_object.items()]
        for (judgement, _), alike in grouped(questions, lambda each: (each[1], self._topic(*each))).items():
            yield _as_one([question for question, _ in alike], judgement)

    def _goes_with(self, access: ForeignAccess, found: list[ForeignAccess]) -> bool:
        """Whether an access that might be meant by itself is part of a hole, as under one open `for all` policy.

        What another policy lets anyone read is left out, so that closing the hole does not hide a catalogue.
        """
        alike = [each for each in found if (each.object, each.audience) == (access.object, access.audience)]
        if not any(each.verb in ("update", "delete") for each in alike):
            return False
        is_public = access.verb == "select" and access.table in self._readable.get(ANON, ())
        return not is_public or set(self._writer.policies([access])) <= set(self._writer.policies(alike))

    def _topic(self, question: Question, judgement: Judgement) -> str:
        """Questions with the same topic are asked as one. One that the owner has said no to stands alone."""
        finding = question.finding
        is_refused = any(
            self._intent.refuses(e.who, v, finding.object, e.columns) for e in finding.exposures for v in e.verbs
        )
        return "routine" if judgement.is_routine and not is_refused else finding.object

    def _own_rows(self, writable: set[str], editable: set[str]) -> Iterator[Finding | Question]:
        """What users gain by writing their own rows. Where they can write anyone's, that is the one finding."""
        context, privacy, proofs = self._context, self._privacy, self._proofs
        found = Escalations(context, self._session, self._survey, self._effects, privacy, proofs).findings()
        escalations = [each for each in found if each.object not in writable]
        promotions = {each.object: each for each in escalations if each.exposures[0].data == "rights"}
        for each in OwnValues(context, privacy, self._rules, self._functions, proofs, self._stranger).results():
            finding = each.finding if isinstance(each, Question) else each
            is_by_update = any("update" in exposure.verbs for exposure in finding.exposures)
            if finding.object in (editable if is_by_update else writable):
                continue
            if not (promotion := promotions.get(finding.object)):
                yield each
            elif each is finding:
                escalations[escalations.index(promotion)] = _with_values(promotion, finding)
        yield from escalations


class _Results:
    def __init__(self, report: Report) -> None:
        self._report = report

    @property
    def objects(self) -> set[str]:
        """The objects that have a finding so far."""
        return {name for finding in self._report.findings for name in finding.objects}

    def add(self, results: Iterable[Finding | Question], unless: Iterable[str] = ()) -> None:
        left_out = set(unless)
        for each in results:
            if isinstance(each, Question) and each.finding.object not in left_out:
                self._report.questions.append(each)
            elif isinstance(each, Finding) and each.object not in left_out:
                self._report.findings.append(each)


def _as_one(questions: Sequence[Question], judgement: Judgement) -> Question:
    findings = [each.finding for each in questions]
    if len(findings) == 1:
        return questions[0]
    exposures = tuple(replace(each, object=finding.object) for finding in findings for each in finding.exposures)
    everyones = [each.object for each in exposures if each.who == "anyone"]
    members = [each.object for each in exposures if each.object not in everyones]
    clauses = [
        f"{who} can read {holes.listed(names, most=len(names))}"
        for who, names in (("anyone", everyones), ("anyone who signs up", members))
        if names
    ]
    summary = f"A{', and '.join(clauses)[1:]}."
    why = "A policy on each of them lets these callers through."
    merged = replace(findings[0], summary=summary, why=why, exposures=exposures, cause=Cause(), advice="")
    return Question(merged, judgement.guess, tuple(questions))


def _with_values(promotion: Finding, values: Finding) -> Finding:
    """Add the other columns that the same policy leaves open. A fix for the one column would then not be enough."""
    if not (others := [name for name in values.columns if name not in promotion.columns]):
        return promotion
    summary = f"{promotion.summary} They can also set {holes.listed(others)}."
    exposures = tuple(dict.fromkeys([*promotion.exposures, *values.exposures]))
    return replace(promotion, summary=summary, exposures=exposures, cause=values.cause, advice=values.advice)
