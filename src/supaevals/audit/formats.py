"""A report as JSON, Markdown or one HTML page."""

import json
import re
from dataclasses import asdict

from jinja2 import Environment, PackageLoader, StrictUndefined

from supaevals.audit import drawing
from supaevals.audit.findings import AccessRow, Finding, Report
from supaevals.core.text import visible
from supaevals.results.formats import escaped

HEADINGS = ("", "anyone", "anyone who signs up", "a row's own user")
LEGEND = "The middle two are rights over other people's rows. A right that was not tried has a question mark."

_MAX_NAMES = 6


def cells(rights: AccessRow) -> tuple[str, ...]:
    names = [name.removeprefix("public.") for name in rights.objects]
    more = f" and {len(names) - _MAX_NAMES} more" if len(names) > _MAX_NAMES else ""
    return ", ".join(names[:_MAX_NAMES]) + more, rights.anyone, rights.signed_in, rights.owner


def as_json(report: Report) -> str:
    parts = {name: value for name, value in asdict(report).items() if name != "tables"}
    parts["findings"] = [_finding(each) for each in report.findings]
    return json.dumps({"verdict": report.verdict, **parts}, indent=2) + "\n"


def _finding(finding: Finding) -> dict[str, object]:
    return {"severity": finding.severity, "columns": finding.columns, **asdict(finding)}


def as_markdown(report: Report) -> str:
    return _render("report.md", report, autoescape=False)


def as_html(report: Report) -> str:
    return _render("report.html", report, autoescape=True)


def _render(template: str, report: Report, *, autoescape: bool) -> str:
    loader = PackageLoader(__package__, "templates")
    pages = Environment(loader=loader, autoescape=autoescape, undefined=StrictUndefined, trim_blocks=True)
    pages.filters |= {"text": escaped, "fenced": _fenced}
    shown = {"headings": HEADINGS, "legend": LEGEND, "rows": map(cells, report.access), "drawing": drawing}
    return visible(pages.get_template(template).render(report=report, **shown)) + "\n"


def _fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
