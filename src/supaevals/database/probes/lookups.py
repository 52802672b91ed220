"""The value with which a function that looks rows up, or searches them, would find a given row."""

import re
from functools import lru_cache

from supaevals.database.catalog import Column, Parameter, Relation
from supaevals.database.samples import Row

SECRET = re.compile(r"token|secret|pass|code|hash|otp|nonce|signature|(^|_)(pin|ref|reference)($|_)")
"""The names of columns and parameters whose values an outsider cannot know."""

_GUESSABLE = re.compile(
    r"(name|(^|_)(title|label|subject|handle|login|phone|mobile|address|city|country|domain|host|url|tag|sku|plate))$"
)
_PRIVATE_LINK = re.compile(r"share|invit|sign|magic|link")
_WRAPPING = r"(?:\s*(?:\w+\s*)?\()*\s*"
_CLOSING = r"(?:\s*(?:::\w+|\)))*\s*"
_EQUALS = r"(?:=|is not distinct from\b)"
_SEARCHES = r"(?:\bi?like\b|@@|~|\s<?%>?\s|tsquery\b|similarity\b|\b(?:starts_with|strpos|position)\b)"
_DATE_PARTS = {"year": slice(0, 4), "month": slice(5, 7), "day": slice(8, 10)}


def looked_up(parameter: Parameter, source: str, table: Relation, row: Row) -> str | None:
    """The row's value in the column that the body compares the parameter with, if an outsider could guess it."""
    if not parameter.name or parameter.category not in "SN" or SECRET.search(parameter.name.lower()):
        return None
    given, lowered = _use_of(parameter), source.lower()
    for column in (each for each in table.columns.values() if each.name.lower() in lowered):
        value, stored = row.values[column.name], _mention_of(column)
        if not value or (table.is_identifier(column.name) and column.category != "S") or SECRET.search(column.name):
            continue
        if column.category == parameter.category and _is_guessable(table, column) and _compares(source, stored, given):
            return value if parameter.category == "S" or column.base == parameter.base or value.isdigit() else None
        for part, digits in _DATE_PARTS.items() if column.base.startswith(("date", "timestamp")) else ():
            extracted = rf"(?:{part}\s+from|'{part}'\s*,)\s*{stored}"
            if value[digits].isdigit() and _compares(source, extracted, given):
                return value[digits]
    return None


def is_compared(parameter: Parameter, column: Column, source: str) -> bool:
    return bool(parameter.name) and _compares(source, _mention_of(column), _use_of(parameter))


def searched_for(parameter: Parameter, source: str, table: Relation, row: Row) -> str | None:
    """The first words of the row's text, if the body searches the table's text for the parameter."""
    given, near = _use_of(parameter), r"[^;=]{0,60}?"
    is_search = _occurs(rf"{_SEARCHES}{near}{given}|{given}{near}{_SEARCHES}", source)
    if not parameter.name or SECRET.search(parameter.name.lower()) or not is_search:
        return None
    texts = [
        (column, value)
        for column in table.columns.values()
        if column.category == "S" and not table.is_identifier(column.name) and not SECRET.search(column.name)
        if (value := row.values[column.name])
    ]
    # A search may go through a column that is made from the text, such as a tsvector.
    named = [value for column, value in texts if _occurs(rf"{_mention_of(column)}[^;=,]{{0,20}}?{_SEARCHES}", source)]
    text = next(iter(named), None) or max((value for _, value in texts), key=len, default="")
    # The whole text would prove nothing when it came back.
    return " ".join(text.split()[:-1][:2]) or text[: max(3, len(text) // 2)] or None


def _use_of(parameter: Parameter) -> str:
    """A pattern for the parameter, for a JSON key of its name, and for the array that it is an element of."""
    name = re.escape(parameter.name)
    return rf"(?:(?:\w+\.)?\b{name}s?\b|\w+\s*->>\s*'{name}')"


def _mention_of(column: Column) -> str:
    return rf'(?:\w+\.)?"?\b{re.escape(column.name)}\b"?'


def _is_guessable(table: Relation, column: Column) -> bool:
    name = column.name.lower()
    if name.endswith("url") and _PRIVATE_LINK.search(f"{table.name} {name}"):
        return False
    return column.category == "N" or bool(_GUESSABLE.search(name))


def _compares(source: str, one: str, other: str) -> bool:
    orders = (f"{left}{_CLOSING}{_EQUALS}{_WRAPPING}{right}" for left, right in ((one, other), (other, one)))
    return any(_occurs(pattern, source) for pattern in orders)


@lru_cache(4096)
def _occurs(pattern: str, source: str) -> bool:
    """These searches are slow, and each is asked again for every actor and row."""
    return bool(re.search(pattern, source, re.IGNORECASE))
