"""The extensions that Supabase offers and we lack, and the errors that show a use of one."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

_TABLES: dict[str, dict[str, str]] = tomllib.loads(Path(__file__).with_name("extensions.toml").read_text("utf-8"))

MISSING = _TABLES["missing"]
LACKING = MISSING | _TABLES["partly_built"]
REFUSED_IN_STORED_ATTEMPTS = _TABLES["refused_in_stored_attempts"]

_NO_SUCH_OBJECT = re.compile(
    r'(?:function|procedure|type|schema|relation|role|access method|operator class) "?(?:(\w+)\.)?(\w+).* not exist'
    r"|operator does not exist: .*? (&\S+)"
    r'|security label provider "(\w+)" is not loaded'
    r"|permission denied to create (foreign-data wrapper)"
)


def extensions_lacked(error: str, created: Iterable[str]) -> list[str]:
    """Those of the created extensions whose absence would explain PostgreSQL's error message."""
    return [name for name in created if name in LACKING and lacks(error, LACKING[name])]


def lacks(error: str, names: str) -> bool:
    """Whether the error is for want of an object, whose name or schema fits the regular expression."""
    found = _NO_SUCH_OBJECT.match(error)
    return bool(found and any(re.fullmatch(names, name) for name in found.groups() if name))
