"""Works out how bad an opening is, from who can use it, what they can do, and the kind of data."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

Severity = Literal["critical", "high", "medium", "low"]
WORST_FIRST: tuple[Severity, ...] = get_args(Severity)

Who = Literal["anyone", "guest", "signed-in", "user", "former-member", "owner"]
"""`signed-in` is any new account, `user` is some existing users, and `owner` is a user who acts on their own row."""
Verb = Literal["select", "insert", "update", "delete", "call"]
Data = Literal["secret", "rights", "money", "personal", "owned", "general"]
"""`rights` decides what a user may do, `owned` is any other data of someone's, and `general` belongs to nobody."""

_NAMES: dict[Data, str] = {
    "secret": r"password|passwd|secrets?|token|api_?keys?|private_key|credentials?",
    "personal": r"e?mail|phone|mobile|address|ssn|iban|salary|birth\w*|dob|passport|patients|customers?|messages",
    "money": r"balance|credits?|payments?|paid|invoices?|payouts?|payroll|tier",
}
_SENSITIVE = ("secret", "rights", "money", "personal")


@dataclass(frozen=True)
class Exposure:
    """Who can do what to which columns of one object."""

    who: Who
    verbs: tuple[Verb, ...]
    data: Data
    columns: tuple[str, ...] = ()
    """Empty if whole rows or files are concerned, or if the columns are not known."""
    object: str = ""
    """Empty for the finding's own object. One cause, such as a trigger, can open many others."""

    @property
    def severity(self) -> Severity:
        return worst(_severity(self.who, verb, self.data) for verb in self.verbs)


def worst(severities: Iterable[Severity]) -> Severity:
    return min(severities, key=WORST_FIRST.index, default="low")


def data_in(names: Iterable[str], *, owned: bool) -> Data:
    """Guess the kind of data from the names of a table and its columns."""
    text = " ".join(names).replace(".", " ")
    named = (data for data, words in _NAMES.items() if re.search(rf"(?<![^\s_])({words})(?![^\s_])", text, re.I))
    return next(named, "owned" if owned else "general")


def _severity(who: Who, verb: Verb, data: Data) -> Severity:
    if who == "owner":
        return "critical" if data == "rights" else "high" if data in ("money", "secret") else "medium"
    destroys = verb in ("update", "delete")
    if data in _SENSITIVE:
        level = 1 if verb == "call" or (verb == "insert" and data == "personal") else 0
    elif data == "owned":
        level = 0 if destroys else 1 if verb == "select" else 2
    else:
        level = 1 if destroys else 2
    # Anyone can get a new account, but nobody can choose to be an insider.
    return WORST_FIRST[level + (who in ("user", "former-member"))]
