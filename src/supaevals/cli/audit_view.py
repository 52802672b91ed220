"""An audit in the terminal."""

from collections import Counter
from textwrap import fill, indent

from rich.text import Text

from supaevals.audit import access_table, wording
from supaevals.audit.answers import answer_lines
from supaevals.audit.findings import Finding, Question, Report
from supaevals.cli.reading import say
from supaevals.cli.terminal import console, plain, table

_STYLES = {
    "critical": "bold red",
    "high": "bold red",
    "medium": "bold yellow",
    "low": "bold",
    "finding": "bold red",
    "question": "yellow",
    "needs-attention": "bold red",
    "incomplete": "bold yellow",
    "ok": "bold green",
}


def show_report(report: Report, *, proofs: bool = False) -> None:
    for number, finding in enumerate(report.findings, 1):
        _show_finding(number, finding, report, proofs)
    if report.findings:
        say("Where to apply a fix", style="bold")
        if any(finding.fix for finding in report.findings):
            _wrapped(f"As a migration: {wording.AS_MIGRATION}", f"In the SQL Editor: {wording.IN_EDITOR}")
        _wrapped("With your coding agent: --out audit.html writes a page with a prompt for each finding.")
        _wrapped(f"If something is open on purpose, say so in {report.answers_file}.")
        say(*["  --proofs shows how each finding was proved."] * (not proofs), "", style="dim")
    if report.questions:
        say("Questions for you", style="bold")
        _wrapped(f"Answer them with --ask, or merge an answer's lines into {report.answers_file}.", "")
        for question in report.questions:
            _show_question(question, report)
    if report.access:
        rows = [
            [Text(plain(cell).plain, _STYLES.get(cell.mark, "")) for cell in row] for row in access_table.rows(report)
        ]
        console().print(table(access_table.headings(report), rows))
        say(access_table.LEGEND, "", style="dim")
    counts = Counter(f"{each.key} ({each.category}, {each.level})" for each in report.advice)
    sections = {
        f"What {report.investigator} makes of it": [report.explanation] if report.explanation else [],
        "Open by design": report.deliberate,
        "Advice, which the other formats give in full": [f"{count:>3} {what}" for what, count in counts.items()],
        "Not checked": report.unchecked,
        "Good to know": report.notes,
    }
    for title, lines in sections.items():
        if lines:
            say(title, style="bold")
            say(*(indent(line, "  ") for line in lines), "")
    say(report.headline, style=_STYLES[report.verdict])


def _show_finding(number: int, finding: Finding, report: Report, proofs: bool) -> None:
    title = f"{number}. {finding.severity.upper()}: {wording.short_name(finding.object)}"
    say(title + " (unproved)" * (not finding.proved), style=_STYLES[finding.severity])
    _wrapped(*wording.sentences(finding, report), style="bold")
    parts = {
        "At stake": wording.at_stake(finding) and f"{wording.at_stake(finding)}.",
        "The audit saw": finding.summary if finding.exposures else "",
        "Why": finding.why,
        "Defined in": finding.location,
        "What to do": finding.advice,
    }
    _wrapped(*(f"{label}: {text}" for label, text in parts.items() if text))
    _code("Fix", finding.fix)
    _code("Proof" if finding.proved else "Judged from", finding.proof if proofs else None)
    say("")


def _show_question(question: Question, report: Report) -> None:
    _wrapped(" ".join([*wording.sentences(question.finding, report), "Is that meant?"]), style="bold")
    _wrapped(f"{question.finding.why} {question.guess}")
    if question.parts:
        _wrapped(*(f"- {' '.join(wording.sentences(part.finding, report))}" for part in question.parts))
        _wrapped(wording.ONE_ALONE)
    _code("Yes", answer_lines(question, meant=True))
    _code(f"No, which makes it a {question.finding.severity} finding", answer_lines(question, meant=False))
    say("")


def _wrapped(*lines: str, style: str = "") -> None:
    width = console().width
    say(
        *(fill(line, width, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False) for line in lines),
        style=style,
    )


def _code(title: str, text: str | None) -> None:
    """Code is never wrapped, so that it can be copied."""
    if text:
        say(f"  {title}:", indent(text, "    "))
