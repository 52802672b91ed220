"""The owner's answers to the audit's questions: the lines that give them, and their effect on a report."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from supaevals.audit.findings import Decision, Finding, Question, Report
from supaevals.audit.intent import KEYS, WIDEST_FIRST, Declared, Intent, key_of, rank_of
from supaevals.audit.severity import WORST_FIRST, Who
from supaevals.audit.yaml_edit import with_entry
from supaevals.catalog.files import parse_yaml, read_bytes
from supaevals.core.errors import InputError

_BOM = "\ufeff"
_Entry = tuple[Who, str, str]
"""The callers, the verb and the name."""


def apply_answers(report: Report, intent: Intent) -> None:
    """Drop what is meant or accepted, turn what is not meant into findings, and put the worst first."""
    questions = []
    for question in report.questions:
        finding = question.finding
        if _is_refused(finding, intent):
            why = f"{finding.why} You have said in {intent.path.name} that this is not meant."
            report.findings.append(replace(finding, why=why))
        elif not _is_meant(finding, intent) and not intent.accepts(finding.object):
            questions.append(question)
    findings = [each for each in report.findings if not intent.accepts(each.object)]
    findings = [each for each in findings if _is_refused(each, intent) or not _is_meant(each, intent)]
    report.findings = sorted(findings, key=lambda each: WORST_FIRST.index(each.severity))
    report.questions = sorted(questions, key=lambda each: WORST_FIRST.index(each.finding.severity))


def answer_lines(question: Question, *, meant: bool) -> str:
    """Return the answer as the text of an intent file that holds nothing else."""
    return _answered("", _entries(question.finding), meant).rstrip()


def write_answer(path: Path, question: Question, *, meant: bool) -> None:
    _write(path, _entries(question.finding), meant)


def write_decision(path: Path, decision: Decision) -> None:
    refused = parse_yaml(decision.line, path, Declared).not_meant
    _write(path, ((WIDEST_FIRST[rank], verb, name) for rank, verb, name in refused.entries()), meant=False)


def _write(path: Path, entries: Iterable[_Entry], meant: bool) -> None:
    """Add the answer to the file, and keep the file's comments, layout and line ends."""
    before = read_bytes(path).decode() if path.exists() else ""
    after = _answered(before.removeprefix(_BOM).replace("\r\n", "\n"), entries, meant, path)
    after = _BOM * before.startswith(_BOM) + (after.replace("\n", "\r\n") if "\r\n" in before else after)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(after.encode())
    except OSError as error:
        raise InputError(f"{path}: cannot write there: {error.strerror}") from error


def _answered(text: str, entries: Iterable[_Entry], meant: bool, path: Path = Path()) -> str:
    expected = _content(text, path)
    for who, verb, name in entries:
        if (not meant, rank_of(who), verb, name) in expected:
            raise InputError(f"{path}: it gives the opposite answer for {name}; delete that answer first")
        if (entry := (meant, rank_of(who), verb, name)) not in expected:
            keys = ["notMeant"] * (not meant) + [KEYS[who], verb]
            text = with_entry(text, keys, name, {**Declared.synonyms, "select": "read"})
            expected.add(entry)
    if _content(text, path) != expected:
        raise InputError(f"{path}: the answer cannot be added safely, as the file uses anchors; add it by hand")
    return text


def _content(text: str, path: Path) -> set[tuple[bool, int, str, str]]:
    declared = parse_yaml(text, path, Declared)
    return {(True, *each) for each in declared.entries()} | {(False, *each) for each in declared.not_meant.entries()}


def _entries(finding: Finding) -> Iterator[_Entry]:
    """An answer for the widest callers speaks for the narrower ones, so each verb is listed once."""
    seen = set()
    for exposure in sorted(finding.exposures, key=lambda each: rank_of(each.who)):
        schema, _, name = (exposure.object or finding.object).partition(".")
        parts = [name] if schema == "public" else [schema, name]
        columns = [[column] for column in exposure.columns] if exposure.who == "owner" else []
        for verb in exposure.verbs:
            for column in columns or [[]]:
                # `?` matches any one character, so it stands for those that mean something in a name.
                entry = ".".join(re.sub(r'[.*"]|[^\S ]|^ | $|\)$', "?", part) for part in (*parts, *column))
                if (verb, entry) not in seen:
                    seen.add((verb, entry))
                    yield exposure.who, key_of(verb), entry


def _is_refused(finding: Finding, intent: Intent) -> bool:
    exposures = finding.exposures
    return any(
        intent.refuses(e.who, verb, e.object or finding.object, e.columns) for e in exposures for verb in e.verbs
    )


def _is_meant(finding: Finding, intent: Intent) -> bool:
    return bool(finding.exposures) and all(
        intent.means(each.who, verb, each.object or finding.object, column)
        for each in finding.exposures
        for verb in each.verbs
        for column in each.columns or (None,)
    )
