"""A report as SARIF 2.1.0, in the subset that GitHub's code scanning reads."""

import hashlib
import json
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from supaevals.audit import wording
from supaevals.audit.answers import answer_lines
from supaevals.audit.findings import Finding, Location, Report
from supaevals.audit.locations import in_repository
from supaevals.audit.severity import Severity
from supaevals.core.text import visible

_LEVELS: dict[Severity, tuple[str, str]] = {
    "critical": ("error", "9.5"),
    "high": ("error", "8.0"),
    "medium": ("warning", "5.5"),
    "low": ("note", "2.0"),
}
"""SARIF's level, and the score from which GitHub works out the same severity as ours."""
_TITLES: dict[str, str] = {
    "access": "Data is open to the wrong people",
    "metadata": "A rule trusts details that users can edit",
    "escalation": "A user can give themselves more",
    "own-value": "A user can set a value that they should not",
    "function-write": "A function writes for anyone",
    "link": "A user can link and share someone else's row",
    "sign-up": "Signing up grants too much",
    "helper": "A helper function lets the wrong people in",
    "leaver": "Someone who has left keeps access",
    "guest": "Guests have the rights of real accounts",
    "credential": "A key is stored in plain text",
    "bucket": "A bucket is public",
    "function": "An Edge Function reaches other people's data",
    "advisor": "A security advisor reports an error",
    "history": "The migrations differ from the database's history",
    "drift": "The database has drifted from the migrations",
}
_HELP = "Run `supaevals audit` with `--out audit.html` for the proof, and for where to apply the fix."


def as_sarif(report: Report) -> str:
    rules, results = {}, []
    for finding in report.findings:
        # GitHub takes the severity from the rule, so each kind has a rule for each severity.
        name, (level, score) = f"{finding.kind}/{finding.severity}", _LEVELS[finding.severity]
        properties = {"tags": ["security"], "security-severity": score}
        rules[name] = _rule(name, _TITLES.get(finding.kind, finding.kind), level) | {"properties": properties}
        remedy = [finding.why, finding.advice, f"Fix:\n{finding.fix}" if finding.fix else ""]
        results.append(_result(name, level, finding, [*wording.sentences(finding, report), *remedy], report))
    for question in report.questions:
        rules["question"] = _rule("question", "Is this opening meant?", "note")
        answer = f"If this is meant, add to audit.yaml:\n{answer_lines(question, meant=True)}"
        lines = [*wording.sentences(question.finding, report), answer]
        results.append(_result("question", "note", question.finding, lines, report))
    notices = [("warning", f"Not checked: {line}") for line in report.unchecked] + [("note", n) for n in report.notes]
    run = {
        "tool": {"driver": {"name": "supaevals", "version": version("supaevals"), "rules": list(rules.values())}},
        "results": results,
        "invocations": [
            {
                "executionSuccessful": True,
                "toolExecutionNotifications": [{"level": level, "message": _message(line)} for level, line in notices],
            }
        ],
        "properties": {"verdict": report.verdict},
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _rule(name: str, title: str, level: str) -> dict[str, Any]:
    return {
        "id": name,
        "shortDescription": {"text": title},
        "fullDescription": {"text": f"{title}."},
        "help": {"text": _HELP},
        "defaultConfiguration": {"level": level},
    }


def _result(rule: str, level: str, finding: Finding, lines: list[str], report: Report) -> dict[str, Any]:
    # Code scanning refuses a result that has no file.
    place = finding.location or Location(in_repository(Path(report.answers_file)), 1)
    identity = json.dumps([finding.kind, finding.object, sorted({each.who for each in finding.exposures})])
    return {
        "ruleId": rule,
        "level": level,
        "message": _message("\n".join(filter(None, lines))),
        "locations": [
            {
                "physicalLocation": {
                    "artifactLocation": {"uri": quote(place.file, errors="surrogateescape")},
                    "region": {"startLine": place.line},
                },
                "logicalLocations": [{"fullyQualifiedName": finding.object}],
            }
        ],
        "partialFingerprints": {"supaevalsObject/v1": hashlib.sha256(identity.encode()).hexdigest()[:32]},
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, brackets make links and braces make placeholders."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", visible(text)).replace("{", "{{").replace("}", "}}")}
