"""The platform's option that enables row level security on each new table in `public`."""

import re
from collections.abc import Sequence
from pathlib import Path

from supaevals.core.project import SqlFile

_FUNCTION = SqlFile("automatic RLS", Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))
_TRIGGER = SqlFile(
    "automatic RLS",
    "create event trigger ensure_rls on ddl_command_end when tag in ('CREATE TABLE', 'CREATE TABLE AS', 'SELECT INTO')"
    " execute function public.rls_auto_enable();",
)
_MENTION = re.compile(
    r'--[^\n]*|(?P<defines>\bcreate\s+(or\s+replace\s+)?function\s+)?("?public"?\.)?"?(?P<name>\brls_auto_enable)"?\s*\(',
    re.IGNORECASE,
)


def files_before(seed: Sequence[SqlFile], *, is_on: bool) -> tuple[SqlFile, ...]:
    """What the project must have before its seed runs.

    A seed that uses the function before defining it was written for a project with the option. It gets the function,
    but not the trigger: nothing says since when the option was on, and RLS that we made up could hide a leak.
    """
    if is_on:
        return _FUNCTION, _TRIGGER
    texts = (file.text for file in seed if "rls_auto_enable" in file.text.lower())
    first = next((each for text in texts for each in _MENTION.finditer(text) if each["name"]), None)
    return (_FUNCTION,) if first and not first["defines"] else ()
