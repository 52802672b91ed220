"""The who-can-do-what table as people see it: in everyday words, with the dangerous cells marked and on top."""

import re
from dataclasses import dataclass
from typing import Literal

from supaevals.audit.findings import Finding, Report
from supaevals.audit.severity import Who
from supaevals.audit.wording import short_name
from supaevals.results.runs import grouped

LEGEND = (
    "The middle two columns are rights over other people's rows. "
    "[!] marks a finding, and [?] an opening that you are asked about."
)

Mark = Literal["finding", "question", ""]

_SIGNS: dict[Mark, str] = {"finding": "[!] ", "question": "[?] ", "": ""}
_COLUMNS: dict[Who, tuple[int, ...]] = {"anyone": (0, 1), "guest": (1,), "signed-in": (1,)}
_WORDS = {"insert": "add", "update": "change", "?": " (not tried)"}
_MAX_NAMES = 6


@dataclass(frozen=True)
class Cell:
    words: str
    mark: Mark = ""

    @property
    def sign(self) -> str:
        return _SIGNS[self.mark]

    def __str__(self) -> str:
        return self.sign + self.words


def headings(report: Report) -> tuple[str, ...]:
    accounts = "anyone who signs up" if report.sign_ups else "any signed-in user"
    return "data", "anyone, without signing in", accounts, "a user, with their own rows"


def rows(report: Report) -> list[tuple[Cell, ...]]:
    marks: dict[tuple[str, int], Mark] = {}
    marks |= {place: "question" for question in report.questions for place in _places(question.finding)}
    # The table does not show what forged metadata gains.
    shown = (finding for finding in report.findings if finding.kind != "metadata")
    marks |= {place: "finding" for finding in shown for place in _places(finding)}
    cells = {
        name: tuple(
            Cell(re.sub(r"insert|update|\?", lambda word: _WORDS[word[0]], rights), marks.get((name, column), ""))
            if rights != "nothing"
            else Cell(rights)
            for column, rights in enumerate((row.anyone, row.signed_in, row.owner))
        )
        for row in report.access
        for name in row.objects
    }
    alike = sorted(grouped(cells, lambda name: cells[name]).items(), key=lambda row: _rank(row[0]))
    return [(Cell(_names(names, in_full=any(cell.mark for cell in row))), *row) for row, names in alike]


def _places(finding: Finding) -> list[tuple[str, int]]:
    """Existing users' rights over other people's rows have no column of their own."""
    return [
        (each.object or finding.object, column)
        for each in finding.exposures
        for column in _COLUMNS.get(each.who, (2,) if each.who == "owner" else ())
    ]


def _rank(row: tuple[Cell, ...]) -> int:
    return min(list(_SIGNS).index(cell.mark) for cell in row)


def _names(names: list[str], *, in_full: bool) -> str:
    shown = names if in_full else names[:_MAX_NAMES]
    return ", ".join(map(short_name, shown)) + f" and {len(names) - len(shown)} more" * (shown != names)
