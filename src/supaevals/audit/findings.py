"""The audit's report and its parts. No part holds a row's contents."""

from collections import Counter
from collections.abc import Callable, Sized
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal

from supaevals.audit.severity import WORST_FIRST, Exposure, Severity, worst

Kind = Literal[
    "access",
    "metadata",
    "escalation",
    "own-value",
    "function-write",
    "link",
    "sign-up",
    "helper",
    "leaver",
    "guest",
    "credential",
    "bucket",
    "function",
    "advisor",
    "history",
    "drift",
]
Verdict = Literal["ok", "incomplete", "needs-attention"]

_WITHOUT_EXPOSURE: dict[Kind, Severity] = {"credential": "high", "history": "low", "drift": "low"}


@dataclass(frozen=True)
class Location:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Cause:
    """The parts of the project that are responsible for a finding, as far as they are known."""

    owner_column: str | None = None
    """The column that names a row's owner."""
    policies: tuple[str, ...] = ()
    """The names of the policies that let the caller through."""
    trigger: str | None = None
    function: str | None = None
    table: str | None = None
    """The table that is reached or written, if that is not the finding's object."""
    link_column: str | None = None
    """For a link, the column that points at a row of `table`."""


@dataclass(frozen=True)
class Decision:
    """What the owner must decide before a finding can have a fix."""

    question: str
    if_nobody: str
    """The answer after which SQL can be written, as in `If only your server should`."""
    line: str
    """That answer as a line of audit.yaml."""


@dataclass(frozen=True)
class Finding:
    object: str
    summary: str
    kind: Kind
    proof: str
    """A psql script that rolls back. For an unproved finding, the script shows the evidence that was used."""
    _: KW_ONLY
    why: str
    """The cause in everyday words, naming the policy, grant or trigger."""
    exposures: tuple[Exposure, ...] = ()
    """Who can do what. The severity, the page's plain sentences and the lines for audit.yaml all come from these."""
    cause: Cause = Cause()
    fix: str | None = None
    """SQL that runs as it is, and that was proved on a copy. Only `fixes` sets it. Prose belongs in `advice`."""
    advice: str = ""
    """What to do if there is no SQL, or what to know before running it."""
    proved: bool = True
    location: Location | None = None
    """Where the object was last defined, if the audit has the project's files."""
    decision: Decision | None = None
    """Set if an answer in audit.yaml would lead to a fix. `advice` then says the same in words."""

    @property
    def severity(self) -> Severity:
        if not self.exposures:
            return _WITHOUT_EXPOSURE.get(self.kind, "medium")
        return worst(each.severity for each in self.exposures)

    @property
    def objects(self) -> list[str]:
        """The finding's object, followed by the others that it opens."""
        return list(dict.fromkeys([self.object, *(each.object for each in self.exposures if each.object)]))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.exposures for name in each.columns))


@dataclass(frozen=True)
class Question:
    """An opening that may be meant, which only the owner knows.

    A detector need not look for the answer: the audit drops a question that audit.yaml answers with yes, and reports
    its finding if the answer is no.
    """

    finding: Finding
    """What to report if the opening is not meant. It needs at least one exposure."""
    guess: str = ""
    """Why the opening may be meant."""
    parts: tuple["Question", ...] = ()
    """The question on each object by itself, if this one stands for several."""

    def changed(self, change: Callable[[Finding], Finding]) -> "Question":
        return replace(self, finding=change(self.finding), parts=tuple(each.changed(change) for each in self.parts))


@dataclass(frozen=True)
class AccessRow:
    """A row of the who-can-do-what table."""

    objects: list[str]
    anyone: str
    signed_in: str
    """What any signed-in user can do to other people's rows."""
    owner: str


@dataclass(frozen=True)
class Advice:
    """An advisor's message that does not count as a finding."""

    key: str
    category: str
    level: str
    detail: str
    link: str


@dataclass(frozen=True)
class DiagramTable:
    """A table as the schema diagram shows it."""

    name: str
    columns: list[tuple[str, str]]
    parents: list[str]
    row_security: bool


@dataclass
class Report:
    database: str
    findings: list[Finding] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    access: list[AccessRow] = field(default_factory=list)
    deliberate: list[str] = field(default_factory=list)
    """Sentences on access that the project itself shows to be intended. A mere guess is a question instead."""
    unchecked: list[str] = field(default_factory=list)
    """What should have been checked, and was not."""
    notes: list[str] = field(default_factory=list)
    """What the reader should know about this audit's scope. Notes leave the verdict alone."""
    advice: list[Advice] = field(default_factory=list)
    tables: list[DiagramTable] = field(default_factory=list)
    explanation: str | None = None
    investigator: str | None = None
    answers_file: str = "supabase/audit.yaml"
    sign_ups: bool = True
    """False if a folder's config lets nobody make an account."""

    @property
    def verdict(self) -> Verdict:
        return "needs-attention" if self.findings else "incomplete" if self.questions or self.unchecked else "ok"

    @property
    def headline(self) -> str:
        counts = Counter(finding.severity for finding in self.findings)
        severities = ", ".join(f"{counts[each]} {each}" for each in WORST_FIRST if counts[each])
        left = [_counted(self.questions, "question", " for you"), _counted(self.unchecked, "thing", " not checked")]
        if self.findings:
            rest = f" Also {' and '.join(filter(None, left))}." * any(left)
            return f"Needs attention: {_counted(self.findings, 'finding')} ({severities}).{rest}"
        return f"Incomplete: {' and '.join(filter(None, left))}." if any(left) else "OK."


def _counted(items: Sized, noun: str, rest: str = "") -> str:
    return f"{len(items)} {noun}{'s' * (len(items) > 1)}{rest}" if len(items) else ""
