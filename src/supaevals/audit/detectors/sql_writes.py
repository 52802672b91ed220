"""Reads the inserts, updates and deletes in a function's body, well enough to tell what each one sets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

_COMMENT_OR_STRING = re.compile(r"('(?:[^']|'')*')|--[^\n]*|/\*.*?\*/", re.DOTALL)
_TABLE = r'(?:only\s+)?(?:(?:"[^"]+"|\w+)\s*\.\s*)?(?P<table>"[^"]+"|\w+)'
_WRITE = re.compile(rf"\b(?:(?P<verb>insert)\s+into|(?P<delete>delete)\s+from|(?<!do )(?<!for )update)\s+{_TABLE}")
_TOKEN = re.compile(r"'(?:[^']|'')*'|[()\[\],;]|(?<!distinct )\b(?:from|where|returning)\b")


@dataclass(frozen=True)
class Write:
    verb: str
    table: str
    """The table's bare name. This and all other text is in lower case."""
    assignments: dict[str, str]
    """The expression for each column that an update, or an insert's `on conflict`, sets."""
    text: str


@cache
def plain(source: str) -> str:
    """The source in lower case, without comments, and with single spaces."""
    return " ".join(_COMMENT_OR_STRING.sub(lambda match: match[1] or " ", source).lower().split())


@cache
def writes_in(source: str) -> list[Write]:
    found, text = [], plain(source)
    # A string is only data, unless the function runs strings as statements.
    code = text if re.search(r"\bexecute\b", _blanked(text)) else _blanked(text)
    for match in _WRITE.finditer(code):
        end = next((token.start() for token in _top_level(text, match.end()) if token[0] in ";)"), len(text))
        statement, verb = text[match.start() : end], match["verb"] or match["delete"] or "update"
        clause = re.search(r"\bdo update set " if verb == "insert" else r"\bset ", code[match.start() : end])
        if clause or verb != "update":
            assignments = dict(_assignments(statement[clause.end() :])) if clause and verb != "delete" else {}
            found.append(Write(verb, match["table"].strip('"'), assignments, statement))
    return found


def _blanked(text: str) -> str:
    """The text at the same length, with nothing in its strings."""
    return _COMMENT_OR_STRING.sub(lambda match: "'" * len(match[0]), text)


def _assignments(clause: str) -> Iterator[tuple[str, str]]:
    start = 0
    for token in _top_level(f"{clause};", 0):
        names, _, expression = clause[start : token.start()].partition("=")
        yield from ((name.strip(' "()'), expression.strip()) for name in names.split(","))
        if token[0] != ",":
            return
        start = token.end()


def _top_level(text: str, start: int) -> Iterator[re.Match[str]]:
    """Yield the commas, semicolons and keywords outside brackets, and a bracket that closes one opened earlier."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        if token[0] in "([":
            depth += 1
        elif depth and token[0] in ")]":
            depth -= 1
        elif not depth and token[0][0] != "'":
            yield token
