"""Reads from SQL which extensions it creates, and what else it would have changed."""

import re
from collections.abc import Iterator
from contextlib import suppress

from supaevals.stack.postgres.statements import Unterminated, statements

Target = tuple[str, str]
"""A kind of change, as in `changed_since.sql`, and the name of the table or function, without its schema."""

_NAME = r"(?:if (?:not )?exists )?(?:only )?(?:\S+ \. )?(\S+)"
_EXTENSION = re.compile(rf"\bcreate extension {_NAME}")
_PREPARATION = re.compile(
    r"\b(create|alter|drop|comment on) (extension|schema|temp|temporary)\b|\bgrant .* on (schema|all .* in schema)\b"
)
_CHANGE = re.compile(
    r"(^|[()] |\b(begin|then|else|loop) )(create|alter|drop|insert|update|delete|merge|truncate|grant|revoke|call)\b"
    r"|\b(cron \. (schedule|unschedule|alter_job)|pgmq \. create|vault \. (create|update)_secret)"
)
_TARGETS = [
    ("function", re.compile(rf"\bcreate (?:or replace )?(?:function|procedure) {_NAME}")),
    ("table", re.compile(rf"\bcreate (?:or replace |unlogged |foreign |materialized )?(?:table|view) {_NAME}")),
    ("table", re.compile(rf"\balter table {_NAME} (?:add|alter)\b")),
    ("table", re.compile(rf"\bcreate (?:or replace )?(?:constraint )?trigger .*? on {_NAME}")),
    ("policy", re.compile(rf"\b(?:create|alter) policy .*? on {_NAME}")),
    ("index", re.compile(rf"\bcreate (?:unique )?index\b.*? on {_NAME}")),
]


def extensions_created(script: str) -> set[str]:
    return {name for statement in _simplified(script) for name in _EXTENSION.findall(statement)}


def contains(script: str, part: str) -> bool:
    """Whether the script has each statement of the part, apart from case, spacing and strings."""
    wanted = set(_simplified(part))
    return bool(wanted) and wanted.issubset(_simplified(script))


def changes(script: str) -> list[str]:
    """The statements that change the project, other than by making an extension or a schema ready for use."""
    found = list(_simplified(script))
    if found[-1:] == ["rollback"]:
        return []
    return [each for each in found if _CHANGE.search(each) and not _PREPARATION.search(each)]


def targets(script: str) -> set[Target]:
    return {(kind, name) for each in changes(script) for kind, pattern in _TARGETS for name in pattern.findall(each)}


def _simplified(script: str, *, in_block: bool = False) -> Iterator[str]:
    """Each statement in lower case, with one space between tokens and without strings. A DO block gives its body's."""
    with suppress(Unterminated):  # The log cuts a long statement short.
        for statement in statements(script):
            strings = {token for token in statement.tokens if len(token) > 1 and token[-1] in "'$"}
            if statement.keyword == "do" and strings and not in_block:
                yield from _simplified(_unquoted(max(strings, key=len)), in_block=True)
            else:
                words = (re.sub(r'["\s]', "", token) for token in statement.tokens if token not in strings)
                yield " ".join(words).lower()


def _unquoted(string: str) -> str:
    if tag := re.match(r"\$\w*\$", string):
        return string[tag.end() : -tag.end()]
    return string.lstrip("eE")[1:-1].replace("''", "'")
