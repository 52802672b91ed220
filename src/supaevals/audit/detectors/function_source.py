"""What a function's source says about its writes, and whether a write to other people's rows does any harm."""

import re
from dataclasses import dataclass
from functools import cached_property

from supaevals.audit.detectors.judgement import HOLE, MEANT, Judgement, question
from supaevals.audit.detectors.sql_writes import Write, plain, writes_in
from supaevals.audit.detectors.vocabulary import head, nouns, parts
from supaevals.audit.side_effects import words
from supaevals.database.catalog import Catalog, Parameter, Relation, Routine
from supaevals.database.guardrails.requests import is_log

_STAMP = re.compile(r"(updated|modified|changed|\w*(calculated|computed|counted|refreshed|synced))(_at|_on)?")
_CONSTANT = re.compile(r"(?:'[^']*'|[-\d.]+|true|false|null|default|current_\w+|auth\.uid\(\))(?:::[\w.]+)?")
_NOW = re.compile(r"now\(\)|current_timestamp|clock_timestamp\(\)")
_TOTAL = re.compile(r"\b(sum|count|avg|min|max|\w+_agg|to_tsvector) ?\(|\bloop (\w+) ?:= ?\2 ?\+")
_TALLY = re.compile(r"(^|_)(view|click|like|download|visit|play|share|(up|down)?vote|impression|hit|scan|read|helpful)")
_STALE = re.compile(r"now\(\)|current_(date|timestamp)|not in\b|not exists")
_SESSION = re.compile(r"\b(uid|jwt|claims|current_user|session_user|current_role|current_setting)\b|auth\.(role|email)")
_SIGNATURE = re.compile(r"(updated|modified|changed|edited|approved|reviewed|verified|deleted|cancell?ed)_by")
_FILLED = re.compile(r"(?<!insert )\binto (?:strict )?(\w+)|\bfor(?:each)? (\w+) in\b|(\w+)(?: uuid| text)? ?:=")
_ANALYTICS = nouns("views clicks visits impressions hits analytics")


@dataclass(frozen=True)
class Target:
    """The table that a function wrote, as its caller stands towards it."""

    table: Relation
    verb: str
    is_readable: bool
    is_signed_in: bool
    joins_a_tenant: bool = False
    """Whether the function added a row under someone else's closed parent."""


@dataclass
class FunctionSource:
    """All the functions of one name, with the helpers that they call."""

    catalog: Catalog
    path: str

    @cached_property
    def text(self) -> str:
        return plain(
            ";\n".join(self.catalog.source_with_helpers(r) for r in self.catalog.routines if r.path == self.path)
        )

    @cached_property
    def parameters(self) -> list[Parameter]:
        return [each for routine in self.catalog.routines if routine.path == self.path for each in routine.parameters]

    @property
    def asks_who_calls(self) -> bool:
        return bool(_SESSION.search(self.text))

    def writes(self, table: Relation | None = None) -> list[Write]:
        return [each for each in writes_in(self.text) if not table or each.table == table.name.lower()]

    def columns(self, table: Relation) -> list[str]:
        """The columns that it sets, other than a time stamp."""
        changes = self._changes(table)
        return [name for name in table.columns if name.lower() in changes]

    def steered_by(self, routine: Routine) -> set[str]:
        """The names of the routine's parameters, and of the variables that it fills with their help."""
        names = {each.name.lower() for each in routine.parameters}
        for statement in plain(routine.source).split(";"):
            if names & words(statement):
                names |= {"".join(groups) for groups in _FILLED.findall(statement)}
        return names

    def judge(self, target: Target) -> Judgement:
        table, changes = target.table, self._changes(target.table)
        if self._recomputes(table, changes):
            return MEANT
        untimed = {name: expression for name, expression in changes.items() if not _NOW.fullmatch(expression)}
        if untimed and self._recomputes(table, untimed):
            return question("It only recomputes values from stored rows, and notes the time.")
        if target.verb == "update" and changes and all(_is_a_tally(*each) for each in changes.items()):
            return question("It only adds one to a counter, such as of views or likes.")
        if target.verb == "insert" and head(table.name) in _ANALYTICS:
            return question("It only records a view or a click.")
        if self.writes(table) and not self.parameters and _STALE.search(self.text.partition("where")[2]):
            return question("It takes no arguments, and seems to clear away only what has expired.")
        if self._is_an_exchange(target):
            return question("The caller takes part themselves, as in a purchase, a transfer or a booking.")
        return HOLE

    def _changes(self, table: Relation) -> dict[str, str]:
        pairs = (pair for write in self.writes(table) for pair in write.assignments.items())
        return {name: expression for name, expression in pairs if not _STAMP.fullmatch(name)}

    def _recomputes(self, table: Relation, changes: dict[str, str]) -> bool:
        """Whether every value comes from stored rows, so that a call can only bring a row up to date."""
        writes = self.writes(table)
        if not writes or not all(map(self._is_an_id, self.parameters)):
            return False
        if not all(write.assignments for write in writes):
            rebuilds = [write for write in writes if write.verb == "insert" and _TOTAL.search(write.text)]
            return bool(rebuilds) and [write.verb for write in writes] == ["delete", "insert"]
        given = {each.name.lower() for each in self.parameters}
        for name, expression in changes.items():
            outer = expression.partition("(select")[0]
            if (
                _CONSTANT.fullmatch(expression)
                or _adjusts(name, outer)
                or words(outer) & {*given, "random", "now", "uid"}
            ):
                return False
        is_arithmetic = all(re.search(r"[\w)] ?[*+/-] ?[\w(]", expression) for expression in changes.values())
        return is_arithmetic or bool(_TOTAL.search(self.text))

    def _is_an_id(self, parameter: Parameter) -> bool:
        """An id is named or typed as one, or else is only ever compared with one."""
        if parts(parameter.name)[-1] in ("id", "ids", "slug") or "uuid" in parameter.type:
            return True
        uses = re.findall(rf"(\S+ ?= ?)?\b{re.escape(parameter.name.lower())}\b", self.text)
        return bool(parameter.name) and all(re.search(r"id ?= ?$", each) for each in uses)

    def _is_an_exchange(self, target: Target) -> bool:
        """Whether other people's rows change only as the result of something that the caller does for themselves."""
        writes, changes = self.writes(target.table), self._changes(target.table)
        if target.joins_a_tenant or any(write.verb == "delete" for write in writes):
            return False
        records = [write for write in self.writes() if not is_log(write.table)]
        takes_part = target.is_signed_in and any(self._names_caller(write.text) for write in records)
        only_adjusts = all(_adjusts(*each) or "(select" in each[1] for each in changes.items())
        if target.is_readable:
            # Stock goes down when anyone orders, and a free slot is taken by whoever books it.
            is_an_order = any(write.verb == "insert" and write not in writes for write in records)
            is_claimed = any(self._names_caller(text) and not _SIGNATURE.search(name) for name, text in changes.items())
            if any(text in (each.name.lower() for each in self.parameters) for text in changes.values()):
                return takes_part and is_claimed
            return (takes_part and (only_adjusts or is_claimed or is_an_order)) or (is_an_order and only_adjusts)
        theirs = (pair for write in writes if not self._names_caller(write.text) for pair in write.assignments.items())
        return takes_part and only_adjusts and not any(_adjusts(*each) and "-" in each[1] for each in theirs)

    def _names_caller(self, text: str) -> bool:
        holders = re.findall(r"(\w+)(?: uuid)? ?:?= ?\(?(?:select )?auth\.uid\(\)\)? ?;", self.text)
        used = re.sub(r"\S+ is (not )?null", "", text)
        return bool(
            words(used) & {"uid", *(name for name in holders if not re.search(rf"(where|and) {name} ?=", self.text))}
        )


def _adjusts(column: str, expression: str) -> bool:
    """Whether the new value is worked out from the old one."""
    name = re.escape(column)
    return bool(re.search(rf"\b{name}\b[\d,) ]*([*+/-]|\|\|)|(\bnot|[*+-]) ?(\w+\.)?{name}\b", expression))


def _is_a_tally(column: str, expression: str) -> bool:
    return bool(_TALLY.search(column) and _adjusts(column, expression) and re.search(r"[+-] ?1\b", expression))
