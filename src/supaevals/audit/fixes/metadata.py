"""Fixes rules that trust user_metadata, which users write themselves."""

import re
from importlib.resources import files

from supaevals.audit.findings import Finding
from supaevals.audit.fixes.baseline import USER_METADATA, Baseline
from supaevals.audit.fixes.fix import Fix, OwnerDecidesError, UnprovedError
from supaevals.audit.holes import listed
from supaevals.audit.privacy import STAFF
from supaevals.audit.side_effects import words
from supaevals.database.catalog import OBJECTS, USERS, quoted_strings
from supaevals.database.probes.values import checked_for
from supaevals.database.session import identifier, literal

_KEY = r"""(?:::[\w\[\]]+|['\s)])*(?:->>?\s*'|,\s*)([\w-]+)"""
_COPIED = r"\bnew\s*\.\s*raw_user_meta_data\s*->>\s*'{}'"


def for_rules(baseline: Baseline, finding: Finding) -> Fix:
    """Have the rules read app_metadata, which only the server writes, and carry the present values over."""
    catalog = baseline.catalog
    paths = {OBJECTS if name.startswith("buckets.") else name for name in finding.objects}
    tables = [each for path, each in catalog.relations.items() if path in paths and each.kind in "rp"]
    fix, texts, keys = Fix([], "", changed=[*tables]), [], []
    for table in tables:
        for rule in baseline.rules(table):
            clauses = {"using": rule.using, "with check": rule.check}
            text = " ".join(f"{clause} ({condition})" for clause, condition in clauses.items() if condition)
            texts.append(text)
            if USER_METADATA.search(text):
                keys += _keys(text, USER_METADATA.pattern)
                fix.statements.append(f"alter policy {identifier(rule.name)} on {table.sql}\n  {_trusted(text)};")
    called = words(catalog.with_helpers(" ".join(texts)))
    for routine in catalog.routines:
        if (routine.name.lower() in called or routine.path in paths) and USER_METADATA.search(routine.source):
            keys += _keys(routine.source, USER_METADATA.pattern)
            fix.changed.append(routine)
            fix.statements += [f"{_trusted(each.definition).strip()};" for each in baseline.functions(routine.path)]
    fix.metadata_keys = keys = list(dict.fromkeys(keys))
    if not keys:
        raise UnprovedError("the audit cannot tell which values of user_metadata the rules read")
    if set(keys) & {key for text in catalog.definitions for key in _keys(text, "app_metadata|raw_app_meta_data")}:
        raise OwnerDecidesError(
            f"Which of your users should really have their {listed(keys)}? Other rules already trust the same name in "
            "app_metadata, so copying what users have claimed would give them more rights."
        )
    fix.statements[:0] = map(_carried_over, keys)
    fix.effect = (
        f"After this, the rules read {listed(keys)} from app_metadata, which only your server can write. Present "
        "accounts keep their value, once they sign in again. Your server must set it for new ones."
    )
    fix.warnings.append("Someone may already have given themselves a value, so check your users' under Authentication.")
    return fix


def for_sign_up(baseline: Baseline, finding: Finding) -> Fix:
    """Have the trigger ignore a privileged value that a new account asks for, and keep its other choices."""
    chosen = [each for each in finding.exposures if each.who == "owner"]
    if not chosen:
        raise OwnerDecidesError(
            "Who should get the role that every new account gets now, and what should the others be able to do? "
            "Without it, nobody who signs up could use those parts of your app."
        )
    (function,) = baseline.functions(finding.object)
    fix, definition = Fix([], "", changed=[baseline.catalog.relations[USERS]]), function.definition
    asked = [key for key in _keys(definition, "raw_user_meta_data") if f'"{key}":' in finding.proof]
    for exposure in chosen:
        table = baseline.catalog.relations[exposure.object]
        column = table.columns[exposure.columns[0]]
        known = column.labels or checked_for(table, column)
        named = known or [text for each in baseline.catalog.definitions for text in quoted_strings(each)]
        refused = sorted({each for each in named if STAFF.search(each) and each.isidentifier()})
        for key in [column.name] if column.name in _keys(definition, "raw_user_meta_data") else asked:
            # For a balance or a tier, there is no harmless choice to keep.
            replacement = "null::text"
            if exposure.data == "rights" and refused and column.category != "B":
                replacement = f"new.raw_user_meta_data ->> {literal(key)}"
                for value in refused:
                    replacement = f"nullif({replacement}, {literal(value)})"
            elif column.default:
                replacement = f"({column.default})::text"
            pattern = _COPIED.format(re.escape(key))
            definition = re.sub(pattern, replacement.replace("\\", "\\\\"), definition, flags=re.IGNORECASE)
            fix.metadata_keys.append(key)
    fix.statements = [f"{definition.strip()};"]
    fix.effect = (
        f"After this, people can still sign up, but cannot give themselves a privileged {listed(finding.columns)}."
    )
    fix.warnings.append("Check the accounts made so far, since someone may have done so.")
    return fix


def _keys(text: str, holder: str) -> list[str]:
    return list(dict.fromkeys(re.findall(f"(?:{holder}){_KEY}", text)))


def _trusted(text: str) -> str:
    return text.replace("user_metadata", "app_metadata").replace("raw_user_meta_data", "raw_app_meta_data")


def _carried_over(key: str) -> str:
    """A second run must not carry over what someone has claimed since the first."""
    is_read = literal(f"(app_metadata|raw_app_meta_data).{{0,24}}[',]{key}")
    template = files(__package__).joinpath("carry_over.sql").read_text(encoding="utf-8")
    return template.strip().format(key=literal(key), is_read=is_read)
