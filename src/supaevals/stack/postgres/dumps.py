"""Adapts the output of `pg_dump` or `supabase db dump`, so that a new project ends up as the dumped one was."""

import re
from pathlib import PurePath

from supaevals.core.project import SqlFile
from supaevals.stack.postgres.statements import ScriptStatement

_DUMP_MARK = "SELECT pg_catalog.set_config('search_path', '', false);"

# The project has all these already, and postgres may not set them up.
_ALREADY_THERE = re.compile(
    r"create schema public$"
    r"|alter default privileges for role supabase_(admin|auth_admin|storage_admin) "
    r"|alter schema public owner to supabase_admin$"
    r"|drop schema (if exists )?public$"
    r"|(create|drop) database (if exists )?postgres\b|\\connect postgres\s*$"
    r"|comment on extension (pg_stat_statements|plpgsql|supabase_vault) "
    r"|set session authorization '(pg_database_owner|supabase_admin)'$"
)
_CLEANS = re.compile(r"drop |alter table .* drop ")
_SETS_DEFAULT_GRANTS = re.compile(r"alter default privileges for role postgres in schema public grant ")
_CLEAR_DEFAULT_GRANTS = "".join(
    f"alter default privileges in schema public revoke all on {kind} from postgres, anon, authenticated, service_role; "
    for kind in ("tables", "sequences", "functions")
)


def adapted(file: SqlFile, found: list[ScriptStatement]) -> str:
    """Return the file's text, with every line keeping its number. A migration runs as it would on Supabase."""
    if _DUMP_MARK not in file.text or PurePath(file.path).parent.name == "migrations":
        return file.text
    words = [" ".join(each.tokens[:12]).replace('"', "").lower() for each in found]
    ends = [each.start for each in found[1:]] + [len(file.text)]
    parts = [file.text[: found[0].start]] if found else [file.text]
    # With `--clean` and no `--if-exists`, a dump begins by dropping objects that a new project does not have.
    is_cleaning = "drop schema public" in words
    for statement, opening, end in zip(found, words, ends, strict=False):
        is_cleaning &= opening != "create schema public"
        is_skipped = _ALREADY_THERE.match(opening) or (is_cleaning and _CLEANS.match(opening))
        text = file.text[statement.start : end]
        parts.append("\n" * text.count("\n") if is_skipped else text)
    # A dump lists each object's grants, and ends with the default ones. Left on meanwhile, the defaults would give
    # back all that had been revoked.
    return (_CLEAR_DEFAULT_GRANTS if any(map(_SETS_DEFAULT_GRANTS.match, words)) else "") + "".join(parts)
