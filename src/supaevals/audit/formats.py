"""A report as JSON, Markdown or one HTML page."""

import json
import re
from dataclasses import asdict

from jinja2 import Environment, PackageLoader, StrictUndefined

from supaevals.audit import access_table, drawing, wording
from supaevals.audit.answers import answer_lines
from supaevals.audit.findings import Finding, Question, Report
from supaevals.core.text import visible
from supaevals.results.formats import escaped


def as_json(report: Report) -> str:
    parts = {name: value for name, value in asdict(report).items() if name != "tables"}
    parts["findings"] = [_finding(each, report) for each in report.findings]
    parts["questions"] = [_question(each, report) for each in report.questions]
    return json.dumps({"verdict": report.verdict, **parts}, indent=2) + "\n"


def as_markdown(report: Report) -> str:
    return _render("report.md", report, autoescape=False)


def as_html(report: Report) -> str:
    return _render("report.html", report, autoescape=True)


def _finding(finding: Finding, report: Report) -> dict[str, object]:
    return {
        "object": finding.object,
        "severity": finding.severity,
        "in_plain_words": " ".join(wording.sentences(finding, report)),
        "columns": finding.columns,
        "objects": finding.objects,
        **{name: value for name, value in asdict(finding).items() if name != "decision"},
        "agent_prompt": wording.agent_prompt(finding, report),
    }


def _question(question: Question, report: Report) -> dict[str, object]:
    finding = question.finding
    return {
        "object": finding.object,
        "question": " ".join([*wording.sentences(finding, report), "Is that meant?"]),
        "columns": finding.columns,
        "objects": finding.objects,
        "why": finding.why,
        "guess": question.guess,
        "severity_if_not_meant": finding.severity,
        "if_meant": answer_lines(question, meant=True),
        "if_not_meant": answer_lines(question, meant=False),
        "location": finding.location and asdict(finding.location),
    }


def _render(template: str, report: Report, *, autoescape: bool) -> str:
    loader = PackageLoader(__package__, "templates")
    pages = Environment(loader=loader, autoescape=autoescape, undefined=StrictUndefined, trim_blocks=True)
    pages.filters |= {"text": _text, "fenced": _fenced}
    helpers = {"table": access_table, "wording": wording, "drawing": drawing, "answer_lines": answer_lines}
    return visible(pages.get_template(template).render(report=report, **helpers)) + "\n"


def _text(text: object) -> str:
    """GitHub also makes links of bare addresses."""
    return re.sub(r":(?=//)|(?<=www)\.", r"\\\g<0>", escaped(str(text)))


def _fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
