"""Views and functions whose source is worrying, although no probe got through them.

A temporary row may simply not have been in the state that the source asks for.
"""

import re
from collections.abc import Iterator
from typing import cast

from supaevals.audit import remedies
from supaevals.audit.detectors import vocabulary
from supaevals.audit.detectors.function_writes import FunctionWrites
from supaevals.audit.findings import Cause, Finding, Question
from supaevals.audit.privacy import Privacy
from supaevals.audit.severity import Exposure, Verb, Who
from supaevals.audit.side_effects import SideEffects, words
from supaevals.database.probes.reach import ProbeContext, in_words
from supaevals.database.session import literal

_HTTP = re.compile(r"\bhttp(_(get|post|put|patch|delete))? ?\(")
_CALLERS: dict[str, tuple[Who, str]] = {
    "anon": ("anyone", "anyone"),
    "authenticated": ("signed-in", "anyone who signs up"),
}


def unguarded_functions(functions: FunctionWrites, privacy: Privacy) -> Iterator[Finding | Question]:
    for routine, relation, verb, asks_for_code in functions.unguarded():
        table = relation.path
        role, columns = min(routine.callers), functions.columns(routine.path, table)
        (who, caller), action = _CALLERS[role], cast(Verb, verb)
        finding = Finding(
            routine.path,
            f"Going by its source, {caller} can {in_words([verb])} rows of {table} through {routine.route}.",
            "function-write",
            f"select pg_get_functiondef(oid) from pg_proc where proname = {literal(routine.name)};",
            why="The function has its owner's rights (security definer), and never asks who is calling.",
            exposures=(Exposure(who, (action,), privacy.data(table, columns), tuple(columns)),),
            cause=Cause(privacy.owner_column(table), function=routine.path, table=table),
            proved=False,
            advice=remedies.FOR_FUNCTION,
        )
        yield (
            Question(finding, "It asks for a code, which only the row's owner may know.") if asks_for_code else finding
        )


def outside_calls(context: ProbeContext, functions: FunctionWrites) -> Iterator[Finding | Question]:
    """Functions that make HTTP requests for any caller. A probe cannot see what such a request does."""
    for routine in context.catalog.routines:
        is_served = routine.callers and routine.schema in context.catalog.api_schemas
        source = functions.source(routine.path)
        if routine.definer and is_served and _HTTP.search(source.text) and not source.asks_who_calls:
            role = min(routine.callers)
            who, caller = _CALLERS[role]
            has_key = bool(re.search("decrypted_secret|service_role|authorization|api_?key", source.text))
            finding = Finding(
                routine.path,
                f"Going by its source, {caller} can have {routine.route} make a request{' with your key' * has_key}.",
                "access",
                f"select pg_get_functiondef(oid) from pg_proc where proname = {literal(routine.name)};",
                why="The function has its owner's rights (security definer), and never asks who is calling.",
                exposures=(Exposure(who, ("call",), "secret" if has_key else "general"),),
                cause=Cause(function=routine.path),
                proved=False,
                advice=remedies.FOR_FUNCTION,
            )
            is_a_form = any(write.verb == "insert" for write in source.writes())
            yield finding if has_key and not is_a_form else Question(finding, "It may only send a form's notification.")


def owners_views(context: ProbeContext, effects: SideEffects, readable: set[str]) -> Iterator[Finding | Question]:
    """Views with their owner's rights over tables that are closed. `readable` has the tables that are not."""
    about_the_caller = effects.names_that_use("uid", "jwt", "claims")
    views = {
        each.name.lower(): each.definition.lower() for each in context.catalog.relations.values() if each.kind == "v"
    }

    def asks_who_reads(name: str, depth: int = 4) -> bool:
        """Only a call counts, since a column named `email` or `role` has the name of one of Auth's functions."""
        calls = set(re.findall(r'(\w+)"?\(', views[name])) & about_the_caller
        inner = words(views[name]) & (views.keys() - {name}) if depth else set()
        return bool(calls or words(views[name]) & {"jwt", "claims"}) or any(asks_who_reads(v, depth - 1) for v in inner)

    for view in context.catalog.relations.values():
        role = next((each for each in _CALLERS if view.allows(each, "select")), None)
        is_served = view.schema in context.catalog.api_schemas
        if view.kind != "v" or view.invoker or not role or not is_served or asks_who_reads(view.name.lower()):
            continue
        used = [path for path, each in context.samples.items() if each.table.name.lower() in words(view.definition)]
        if not (closed := [path for path in used if path not in readable]):
            continue
        columns = view.granted(role, "select")
        is_sensitive = any(vocabulary.is_secret(c) or vocabulary.is_intimate(c) or "email" in c.name for c in columns)
        who, caller = _CALLERS[role]
        finding = Finding(
            view.path,
            f"Going by its definition, {caller} can read data from {closed[0]} through {view.route}.",
            "access",
            f"select pg_get_viewdef({literal(view.sql)}::regclass);",
            why=f"The view has its owner's rights, so the policies of {closed[0]} do not apply.",
            exposures=(
                Exposure(who, ("select",), "personal" if is_sensitive else "general", tuple(c.name for c in columns)),
            ),
            cause=Cause(table=closed[0]),
            proved=False,
            advice=remedies.for_relation(view),
        )
        yield finding if is_sensitive else Question(finding, "It may show only totals, or only rows that are public.")
