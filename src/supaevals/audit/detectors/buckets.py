"""Decides which openings of Storage's buckets are holes, and which are questions for the owner."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from supaevals.audit.detectors.judgement import HOLE, Judgement, question
from supaevals.audit.detectors.rules import Rules
from supaevals.audit.detectors.vocabulary import PRIVATE_THINGS, mentions, nouns
from supaevals.audit.findings import Finding, Question
from supaevals.audit.foreign_access import ANYONE, ForeignAccess
from supaevals.audit.intent import Intent
from supaevals.audit.severity import Exposure
from supaevals.database.actors import NEW_IDS
from supaevals.database.catalog import OBJECTS
from supaevals.database.ownership import UUID
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.session import literal

_PUBLIC = re.compile(
    r"avatar|public|asset|image|photo|picture|logo|brand|media|static|cover|thumb|poster|banner|icon|galler", re.I
)
_PRIVATE = (PRIVATE_THINGS - nouns("students")) | nouns(
    "private documents docs attachments id ids kyc passports licenses licences resumes cvs scans reports statements"
    " proofs backups exports verification signatures"
)
_LISTED = question("The bucket is public, but listing it also gives away every file's path.", is_routine=True)


@dataclass(frozen=True)
class Buckets:
    context: ProbeContext
    rules: Rules
    is_public: dict[str, bool]

    def judge(self, access: ForeignAccess) -> Judgement:
        bucket = access.object.removeprefix("buckets.")
        folders = (str(row.values["name"]).partition("/")[0] for row in access.rows)
        has_users_folders = any(UUID.fullmatch(folder) and not folder.startswith(NEW_IDS) for folder in folders)
        if access.verb == "select" and not mentions(bucket, _PRIVATE):
            if self.is_public.get(bucket):
                return HOLE if has_users_folders and "avatar" not in bucket else _LISTED
            if not has_users_folders and not self._goes_by_user(bucket):
                return question("Nothing shows that the bucket's files belong to particular users.")
        is_an_upload = access.verb == "insert" and access.audience != ANYONE
        if is_an_upload and not has_users_folders and not self._goes_by_user(bucket):
            return question("Users may be meant to upload anywhere in this bucket.")
        return HOLE

    def public_ones(self, intent: Intent) -> Iterator[Finding | Question]:
        for bucket, is_public in self.is_public.items():
            if is_public and not intent.allows("select", f"buckets.{bucket}", signed_in=False):
                # A policy that lets only owners read shows that the files were meant to be private.
                is_restricted = self._goes_by_user(bucket, "r") and not self._lets_all_read(bucket)
                if mentions(bucket, _PRIVATE) or (is_restricted and not _PUBLIC.search(bucket)):
                    yield _public(bucket)
                elif not _PUBLIC.search(bucket):
                    yield Question(
                        _public(bucket), "A bucket is often made public so that pages can link to its files."
                    )

    def _lets_all_read(self, bucket: str) -> bool:
        policies = self.rules.permissive(self.context.samples[OBJECTS].table, "select", "anon")
        return any(literal(bucket) in (each.using or "") and "auth." not in (each.using or "") for each in policies)

    def _goes_by_user(self, bucket: str, commands: str = "*rawd") -> bool:
        """Whether a policy for the bucket ties a file's folder or owner to the caller."""
        policies = (each for each in self.context.samples[OBJECTS].table.policies if each[0] in commands)
        tie = re.compile(r"\b(name|owner|owner_id)\b")
        return any(literal(bucket) in each and "auth.uid()" in each and tie.search(each) for each in policies)


def _public(bucket: str) -> Finding:
    return Finding(
        f"buckets.{bucket}",
        f"The bucket {bucket} is public: anyone with a file's path can download it, whatever the policies say.",
        "bucket",
        f"select public from storage.buckets where id = {literal(bucket)};",
        why="The bucket is marked as public.",
        exposures=(Exposure("anyone", ("select",), "owned"),),
        advice="Make the bucket private. Links to its files then stop working, so have the app use signed URLs.",
    )
