"""Decides which records are alike enough to be pooled with an experiment's newest ones."""

from collections.abc import Mapping, Sequence

from supaevals.core.limits import DEFAULT_TIMEOUT
from supaevals.results.record import Record
from supaevals.results.runs import Run, grouped, run_key

GRADING_CHANGED = "the checks or guardrails have changed since (`supaevals regrade` brings these back)"
FORMAT_1 = "an earlier release graded them, and kept no snapshot to regrade"

_LIMITS_CHANGED = "the limits have changed since"
_PARTLY_GRADED = "they passed while partly graded, and other attempts were fully graded"
_LONGER_JOURNEY = "the same journey has also run at a higher level"

_HARNESS_TOOLS = ("supaevals", "postgres", "docker")
"""These host the project, and are no part of the agent. `grading_digest` covers our own grading code."""
_TOOLS_BY_EVAL = ("supabase-cli",)
"""An eval can pin its own version of these."""

Reasons = dict[int, str]
"""Why each record is left out, by the record's `id()`."""


def changed_tool(old: Mapping[str, str], new: Mapping[str, str]) -> str | None:
    """The first of the agent's programs and skills that has a different version in the two sets of tools."""
    return next((name for name in old if name not in _HARNESS_TOOLS and new.get(name, old[name]) != old[name]), None)


class EvalVersions:
    """The newest task and the newest grading of each eval, across all experiments."""

    def __init__(self, newest_first: Sequence[Record]) -> None:
        self._newest = {record.eval: record for record in reversed(newest_first)}
        graded = [
            record
            for record in reversed(newest_first)
            if record.outcome != "error" and record.eval_digest == self._newest[record.eval].eval_digest
        ]
        # A regrade gives an old attempt the newest grading.
        self._grading = {record.eval: record.grading_digest for record in sorted(graded, key=_graded_at)}

    def objection(self, record: Record) -> str | None:
        newest = self._newest[record.eval]
        if record.eval_digest != newest.eval_digest:
            return (
                FORMAT_1 if record.format == 1 < newest.format and not record.imported else "the eval has changed since"
            )
        return None

    def grading_objection(self, record: Record) -> str | None:
        if record.outcome == "error" or record.grading_digest == self._grading[record.eval]:
            return None
        return FORMAT_1 if record.format == 1 else GRADING_CHANGED


class _ExperimentVersion:
    """An experiment as it last ran. Pass that experiment's records to `objection`, newest first.

    The step and time limits, the judge, the stack and the CLI can each depend on the eval, so they are compared eval by
    eval.
    """

    def __init__(self, newest: Record) -> None:
        self.sweeps_with_other_steps: set[str] = set()
        self._digest = newest.experiment_digest
        self._limits = _common_limits(newest)
        self._judge: str | None = None
        self._tools: dict[str, str] = {}
        self._tools_by_eval: dict[str, dict[str, str]] = {}
        self._by_eval: dict[str, Record] = {}
        self._judge_by_eval: dict[str, str | None] = {}

    def objection(self, record: Record) -> str | None:
        if record.experiment_digest != self._digest:
            return "a newer file was imported" if record.imported else "the experiment has changed since"
        if _common_limits(record) != self._limits:
            return _LIMITS_CHANGED
        seen = self._by_eval.get(record.eval)
        if not (seen and seen.tools == record.tools) and (tool := self._changed_tool(record)):
            return f"the version of {tool} has changed since"
        newest = self._by_eval.setdefault(record.eval, record)
        if record.stack != newest.stack:
            return "the eval has run on another stack since"
        if record.limits.max_steps != newest.limits.max_steps:
            if record.sweep != newest.sweep:
                self.sweeps_with_other_steps.add(record.sweep)
            return _LIMITS_CHANGED
        if record.limits.timeout_sec != newest.limits.timeout_sec:
            return _LIMITS_CHANGED
        if record.outcome == "error":  # A regrade can change the judge of graded attempts only.
            return None
        self._judge = self._judge or record.judge
        judge = self._judge_by_eval.setdefault(record.eval, record.judge)
        if record.judge != judge or record.judge not in (None, self._judge):
            return "the judge has changed since (`supaevals regrade` brings these back)"
        return None

    def _changed_tool(self, record: Record) -> str | None:
        of_eval = self._tools_by_eval.setdefault(record.eval, {})
        if tool := changed_tool(record.tools, self._tools) or (of_eval and changed_tool(record.tools, of_eval)):
            return tool
        for name, version in record.tools.items():
            (of_eval if name in _TOOLS_BY_EVAL else self._tools).setdefault(name, version)
        return None


def reasons_to_leave_out(newest_first: Sequence[Record], evals: EvalVersions) -> Reasons:
    """Takes one experiment's records on one suite."""
    version: _ExperimentVersion | None = None
    reasons: Reasons = {}
    for record in newest_first:
        if not (reason := evals.objection(record)):
            version = version or _ExperimentVersion(record)
            reason = version.objection(record) or evals.grading_objection(record)
        if reason:
            reasons[id(record)] = reason
    if version and (sweeps := version.sweeps_with_other_steps):
        reasons = {id(record): _LIMITS_CHANGED for record in newest_first if record.sweep in sweeps} | reasons
    reasons |= _partial_passes([record for record in newest_first if id(record) not in reasons])
    reasons |= _shorter_journeys([record for record in newest_first if id(record) not in reasons])
    if reasons:
        for records in grouped(newest_first, run_key).values():
            if 0 < sum(id(record) in reasons for record in records) < len(records):
                _settle_mixed_run(Run(records), reasons)
    return reasons


def _partial_passes(records: Sequence[Record]) -> Reasons:
    """The partly graded passes on evals that also have fully graded attempts.

    A partly graded failure stays: no answer to its other checks could pass it, and leaving it out would raise the rate.
    """
    partial = [record for record in records if record.outcome == "passed" and record.partly_graded]
    if not partial:
        return {}
    graded = (record for record in records if record.outcome != "error" and not record.partly_graded)
    whole = {record.eval for record in graded if record.outcome == "passed" or record.judge}
    return {id(record): _PARTLY_GRADED for record in partial if record.eval in whole}


def _shorter_journeys(records: Sequence[Record]) -> Reasons:
    """A journey counts at one level, since its length is the measure and a short one would cap it."""
    highest: dict[str, int] = {}
    for record in records:
        if record.journey and record.level and record.outcome != "error":
            highest[record.eval] = max(record.level, highest.get(record.eval, 0))
    return {id(each): _LONGER_JOURNEY for each in records if each.level and each.level < highest.get(each.eval, 0)}


def _settle_mixed_run(run: Run, reasons: Reasons) -> None:
    """A retry counts only together with the failure before it, and a needless retry needs no reason."""
    stale = next((record for record in run.graded if id(record) in reasons), None)
    if stale:
        for record in run.records[run.records.index(stale) :]:
            reasons.setdefault(id(record), reasons[id(stale)])
    else:
        for record in run.ignored:
            reasons.pop(id(record), None)


def _graded_at(record: Record) -> float:
    moment = record.graded_at or record.started_at
    return moment.timestamp() if moment else 0


def _common_limits(record: Record) -> tuple[object, ...]:
    """A time limit that is the eval's own counts as the default one, since the user gave neither."""
    limits = record.limits
    return DEFAULT_TIMEOUT if limits.timeout_from_eval else limits.timeout_sec, limits.max_cost, limits.retries
