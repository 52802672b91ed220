"""A proposed fix, and the two reasons for having none."""

import hashlib
from dataclasses import dataclass, field

from supaevals.database.catalog import Relation, Routine

_MAX_NAME_BYTES = 63


class OwnerDecidesError(Exception):
    """Only the project's owner knows what is right. The message is a question for them."""

    def __init__(self, question: str, if_nobody: str = "") -> None:
        """`if_nobody` is the answer after which SQL can be written, as in `If only your server does`."""
        super().__init__(question)
        self.if_nobody = if_nobody


class UnprovedError(Exception):
    """The message says what went wrong with a fix, in a clause that follows `because`."""


@dataclass
class Fix:
    statements: list[str]
    """Each can be run twice."""
    effect: str
    """What the fix changes, in everyday words."""
    warnings: list[str] = field(default_factory=list)
    changed: list[Relation | Routine] = field(default_factory=list)
    closed: set[tuple[str, str]] = field(default_factory=set)
    """Each object and verb that is meant to stop working on other people's rows."""
    withdrawn: set[tuple[str, str]] = field(default_factory=set)
    """Each object and verb that is meant to stop working on a user's own rows too."""
    locked: dict[str, set[str]] = field(default_factory=dict)
    """For each table, the columns that users are meant to stop writing."""
    published: dict[str, str] = field(default_factory=dict)
    """For each table, the column that marks the rows which must stay readable."""
    metadata_keys: list[str] = field(default_factory=list)
    """The keys of user_metadata that are no longer trusted."""

    doubt: OwnerDecidesError | None = None
    """What to ask if the fix, having left something open on purpose, turns out not to close the hole."""

    @property
    def sql(self) -> str:
        return "\n".join(dict.fromkeys(self.statements))


def combined(fixes: list[Fix]) -> Fix:
    whole = Fix([fix.sql for fix in fixes], "")
    for fix in fixes:
        whole.changed += fix.changed
        whole.published |= fix.published
        whole.closed |= fix.closed
        whole.withdrawn |= fix.withdrawn
        whole.metadata_keys += fix.metadata_keys
        whole.locked |= {path: names | whole.locked.get(path, set()) for path, names in fix.locked.items()}
    return whole


def short_enough(name: str) -> str:
    """Postgres would cut a long name off, which could make two names the same."""
    encoded = name.encode()
    if len(encoded) <= _MAX_NAME_BYTES:
        return name
    return f"{encoded[: _MAX_NAME_BYTES - 7].decode(errors='ignore')}_{hashlib.sha256(encoded).hexdigest()[:6]}"


def dollar_quoted(body: str) -> str:
    tag = "$fix$"
    while tag in body:
        tag = f"{tag[:-1]}x$"
    return f"{tag}\n{body}\n{tag}"
