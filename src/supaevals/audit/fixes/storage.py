"""Fixes a public bucket, and policies that open a bucket's files to outsiders."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from supaevals.audit.findings import Finding
from supaevals.audit.fixes.baseline import VERBS, Baseline, Rule, alternatives
from supaevals.audit.fixes.decisions import is_settled, team_question
from supaevals.audit.fixes.fix import Fix, OwnerDecidesError
from supaevals.audit.fixes.owners import CALLER, either
from supaevals.audit.fixes.policies import created, new_rule, rewritten
from supaevals.audit.holes import listed
from supaevals.audit.privacy import STAFF
from supaevals.database.catalog import OBJECTS, Relation
from supaevals.database.session import ANON, literal

_DEEDS = {"select": "list", "insert": "upload", "update": "replace", "delete": "delete"}
_IN_FOLDER = f"(storage.foldername(name))[1] = {CALLER}::text"
_UPLOADED = f"owner_id = {CALLER}::text"

Openings = set[tuple[str, str]]
"""Each bucket and verb."""


@dataclass
class StorageFixes:
    baseline: Baseline
    findings: Sequence[Finding]
    """One policy can open several buckets, so each fix writes such a policy as all of these findings need it."""

    def write(self, finding: Finding) -> Fix:
        if question := self._question(finding):
            raise question
        baseline, table, openings = self.baseline, self._table, _openings(finding)
        fix = Fix([], "", changed=[table])
        for rule in baseline.rules(table):
            terms = ((v, t) for v in rule.verbs for t in alternatives(rule.condition(v)))
            if any((bucket, verb) in openings for verb, term in terms for bucket in self._opened(rule, verb, term)):
                fix.statements += rewritten(baseline, table, rule, VERBS, partial(self._narrow, rule))
                opened = (pair for pair in self._all if pair[1] in rule.verbs)
                fix.closed |= {(f"buckets.{bucket}", verb) for bucket, verb in opened}
                fix.withdrawn |= fix.closed if self._is_staffs(rule) else set()
        buckets = sorted({bucket for bucket, _ in openings})
        who = "whoever a file belongs to" + " and your staff" * bool(baseline.admin_terms)
        deeds = listed(_DEEDS[verb] for verb in VERBS if any(verb == each for _, each in openings))
        fix.effect = (
            f"After this, only {'your staff' if fix.withdrawn else who} can {deeds} files in {listed(buckets)}."
        )
        if finding.kind == "bucket":
            self._make_private(fix, finding, buckets[0], who)
        return fix

    @cached_property
    def _table(self) -> Relation:
        return self.baseline.catalog.relations[OBJECTS]

    @cached_property
    def _all(self) -> Openings:
        return {pair for finding in self.findings if not self._question(finding) for pair in _openings(finding)}

    @cached_property
    def _only_public(self) -> Openings:
        """Where only the bucket's being public is fixed, signed-in users keep what its policies give them."""
        others = (each for each in self.findings if each.kind != "bucket" and not self._question(each))
        return self._all - {pair for finding in others for pair in _openings(finding)}

    def _make_private(self, fix: Fix, finding: Finding, bucket: str, who: str) -> None:
        fix.statements.append(f"update storage.buckets set public = false where id = {literal(bucket)};")
        condition = f"bucket_id = {literal(bucket)} and ({self._allowed(bucket, 'select', staff_only=False)})"
        label = "Owners and staff" if self.baseline.admin_terms else "Owners"
        rule = new_rule(self._table, "select", f"{label} of {bucket}", condition)
        fix.statements += created(self.baseline, self._table, "select", rule)
        fix.effect = (
            f"After this, the bucket is private. Those whom its policies let in can still download, as can {who}."
        )
        fix.warnings.append("Public links to the files stop working, so have the app use signed URLs.")
        fix.warnings.append("If config.toml lists the bucket, set `public = false` there too.")

    def _question(self, finding: Finding) -> OwnerDecidesError | None:
        if finding.kind != "bucket" and (about_team := team_question(self.baseline, finding)):
            return about_team
        visitors = {verb for each in finding.exposures if each.who == "anyone" for verb in each.verbs}
        for bucket, verb in sorted(_openings(finding)) if finding.kind != "bucket" else ():
            if self._goes_by_folder(bucket) or is_settled(self.baseline.intent, finding, f"buckets.{bucket}", verb):
                continue
            if not self.baseline.has_accounts:
                question = f"Who should use the files in {bucket}? Nothing shows that your app's users sign in."
                return OwnerDecidesError(question, "If each file is for the signed-in user who uploads it")
            if verb == "insert" and verb in visitors and not self._is_for_accounts(bucket):
                question = f"Should visitors be able to upload to {bucket} without signing in, as on a form?"
                return OwnerDecidesError(question, "If they should have to sign in")
            if verb == "select" and verb not in visitors:
                question = f"Who should see the files in {bucket}? Nothing shows whether users share them."
                return OwnerDecidesError(question, "If each user should see only their own")
        return None

    def _is_for_accounts(self, bucket: str) -> bool:
        """Whether an upload policy's name says that it was meant for those who sign in."""
        rules = (
            rule for rule in self.baseline.rules(self._table, "insert") if literal(bucket) in rule.condition("insert")
        )
        return any(self._is_staffs(rule) or re.search(r"authenticated|\busers\b", rule.name, re.I) for rule in rules)

    def _goes_by_folder(self, bucket: str) -> bool:
        """Whether the app keeps each user's files in a folder that has their id as its name."""
        texts = (f"{rule.using} {rule.check}" for rule in self.baseline.rules(self._table))
        return any(
            literal(bucket) in text and "auth.uid()" in text and re.search(r"foldername\(\S*name\)\)\[1\]", text)
            for text in texts
        )

    def _opened(self, rule: Rule, verb: str, term: str) -> list[str]:
        """The buckets with a finding in which the condition holds for an outsider."""
        baseline, found = self.baseline, []
        for bucket in sorted(bucket for bucket, each in self._all if each == verb):
            rows = [row for row in baseline.context.samples[OBJECTS].rows if row.values["bucket_id"] == bucket][-3:]
            visitors = [ANON] if {"public", "anon"} & set(rule.roles) else []
            actors = visitors if (bucket, verb) in self._only_public else [baseline.stranger, *visitors]
            if rows and any(baseline.holds(actor, term, self._table, rows) for actor in actors):
                found.append(bucket)
        return found

    def _narrow(self, rule: Rule, verb: str, term: str) -> str:
        for bucket in self._opened(rule, verb, term):
            allowed = self._allowed(bucket, verb, staff_only=self._is_staffs(rule))
            allowed = f"{CALLER} is not null" if (bucket, verb) in self._only_public else allowed
            is_only_one = re.search(rf"^\(+bucket_id = {re.escape(literal(bucket))}::text\)", term)
            term = f"({term} and ({'' if is_only_one else f'bucket_id <> {literal(bucket)} or '}{allowed}))"
        return term

    def _is_staffs(self, rule: Rule) -> bool:
        return bool(self.baseline.admin_terms and STAFF.search(rule.name) and not re.search("user", rule.name, re.I))

    def _allowed(self, bucket: str, verb: str, *, staff_only: bool) -> str:
        if self.baseline.intent.allows(verb, f"buckets.{bucket}", signed_in=True):
            return f"{CALLER} is not null"
        # Storage makes the uploader the owner, so only the folder can keep an upload out of someone else's files.
        is_written = verb in ("insert", "update") and self._goes_by_folder(bucket)
        own = [_IN_FOLDER] if is_written else [_UPLOADED] if verb in ("insert", "update") else [_UPLOADED, _IN_FOLDER]
        return either([*([] if staff_only else own), *self.baseline.admin_terms])


def _openings(finding: Finding) -> Openings:
    exposures = finding.exposures
    return {((e.object or finding.object).removeprefix("buckets."), verb) for e in exposures for verb in e.verbs}
