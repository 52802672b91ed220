"""An audit in the terminal."""

from collections import Counter
from textwrap import indent

from supaevals.audit.findings import Report
from supaevals.audit.formats import HEADINGS, LEGEND, cells
from supaevals.audit.intent import DEFAULT_PATH
from supaevals.cli.reading import say
from supaevals.cli.terminal import console, table


def show_report(report: Report) -> None:
    if report.access:
        console().print(table(HEADINGS, map(cells, report.access)))
        say(LEGEND, style="dim")
    for number, finding in enumerate(report.findings, 1):
        say("", f"{number}. {finding.summary}{'' if finding.proved else ' (unproved)'}", style="bold")
        for title, text in (
            ("Proof, for psql" if finding.proved else "Judged from", finding.proof),
            ("Fix", finding.fix or finding.advice),
        ):
            say(f"   {title}:", style="dim")
            say(indent(text, " " * 5))
    counts = Counter(f"{each.key} ({each.category}, {each.level})" for each in report.advice)
    sections = {
        f"What {report.investigator} makes of it": [report.explanation] if report.explanation else [],
        "Open, and taken to be meant": report.deliberate,
        "Not checked": report.unchecked,
        "Advice, which the other formats give in full": [f"{count:>3} {what}" for what, count in counts.items()],
    }
    for title, lines in sections.items():
        if lines:
            say("", title, style="bold")
            say(*(indent(line, "  ") for line in lines))
    say("", report.headline, style="bold red" if report.findings else "bold green")
    if report.findings:
        say(f"If something is open on purpose, say so in {DEFAULT_PATH}.", style="dim")
