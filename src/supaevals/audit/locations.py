"""Finds the file and line where each finding's object was last defined."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from supaevals.audit.findings import Finding, Location, Report
from supaevals.core.project import SqlFile

_PART = r'(?:"(?:[^"]|"")+"|[\w$]+)'
_NAME = rf"(?:(?P<schema>{_PART})\s*\.\s*)?(?P<name>{_PART})"
_KIND = r"(?:(?:unlogged|foreign|materialized|recursive)\s+)?(?:table|view|function|procedure)"
_DEFINITION = re.compile(
    rf"\b(?:create\s+(?:or\s+replace\s+)?{_KIND}\s+(?:if\s+not\s+exists\s+)?{_NAME})", re.IGNORECASE
)
_RENAME = re.compile(
    rf"\balter\s+{_KIND}\s+(?:if\s+exists\s+)?(?:only\s+)?{_NAME}\s*(?:\([^;]*?\)\s*)?"
    rf"(?:rename\s+to\s+(?P<new_name>{_PART})|set\s+schema\s+(?P<new_schema>{_PART}))",
    re.IGNORECASE,
)
_BUCKETS = re.compile(r'\b(?:insert\s+into|update)\s+"?storage"?\s*\.\s*"?buckets\b[^;]*', re.IGNORECASE)
_JOB = re.compile(r'\bcron"?\s*\.\s*"?schedule\b', re.IGNORECASE)
_TEXT_OR_COMMENT = re.compile(r"""('[^'\n]*'|"[^"\n]*")|--[^\n]*|/\*.*?\*/""", re.DOTALL)


def definitions(files: Sequence[SqlFile]) -> dict[str, Location]:
    """Map each object's name to its last definition. A migration is also listed, under its file's name."""
    found = {}
    for file in files:
        path = Path(file.path)
        if path.suffix.lower() == ".sql":
            code = _TEXT_OR_COMMENT.sub(lambda match: match[1] or " " + "\n" * match[0].count("\n"), file.text)
            shown = in_repository(path)
            found[path.name] = Location(shown, 1)
            found |= {name: Location(shown, code.count("\n", 0, start) + 1) for start, name in sorted(_defined(code))}
    return found


def add_locations(report: Report, places: dict[str, Location]) -> None:
    def located(finding: Finding) -> Finding:
        return replace(finding, location=finding.location or places.get(finding.object))

    report.findings = [located(finding) for finding in report.findings]
    report.questions = [question.changed(located) for question in report.questions]


def in_repository(path: Path) -> str:
    """Return the path from the top of its Git repository, as code scanning wants it, or else from the project."""
    path = Path(os.path.normpath(path.absolute()))
    tops = [each for each in path.parents if (each / ".git").exists()]
    tops += [each.parent for each in path.parents if each.name == "supabase"]
    tops.append(Path.cwd() if path.is_relative_to(Path.cwd()) else path.parent.parent)
    return path.relative_to(tops[0]).as_posix()


def _defined(code: str) -> Iterator[tuple[int, str]]:
    for match in _DEFINITION.finditer(code):
        yield match.start(), _path(match["schema"], match["name"])
    for match in _RENAME.finditer(code):
        yield match.start(), _path(match["new_schema"] or match["schema"], match["new_name"] or match["name"])
    for match in _BUCKETS.finditer(code):
        yield from ((match.start() + each.start(), f"buckets.{each[1]}") for each in re.finditer("'([^']*)'", match[0]))
    yield from ((match.start(), "cron.job") for match in _JOB.finditer(code))


def _path(schema: str | None, name: str) -> str:
    parts = (schema or "public", name)
    return ".".join(part[1:-1].replace('""', '"') if part.startswith('"') else part.lower() for part in parts)
