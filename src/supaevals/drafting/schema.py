"""Drafts checks from the schema's guarantees and the seeded rows, and notes the changes that no check covers."""

from collections import defaultdict
from pathlib import Path

from supaevals.database.catalog import USERS, Catalog
from supaevals.drafting.checks import DraftedCheck, DraftedChecks, quoted, short
from supaevals.drafting.side import Side

FACTS_FILE = "facts.sql"

_FACTS = (Path(__file__).parent / "templates" / FACTS_FILE).read_text(encoding="utf-8")
_INDEXED = " can be looked up by an index"
_OPPOSITES = {
    " exists": " is gone",
    " is required": " is optional",
    " is public": " is private",
    " is published to Realtime": " is not published to Realtime",
}


def draft_schema(draft: DraftedChecks, before: Side, after: Side, catalog: Catalog) -> None:
    """A fact that the fix brought about or ended is a goal. One that only follows from another is left out."""
    old, new = _facts(before), _facts(after)
    gone = sorted(fact for _, _, fact in old - new if fact.endswith(" exists") and not fact.endswith("() exists"))
    left = f'project.kept["stored"] - {{{quoted(*gone)}}}' if gone else 'project.kept["stored"]'
    draft.files[FACTS_FILE] = _FACTS
    draft.checks.append(DraftedCheck("keep", "nothing is dropped", [f"assert not {left} - facts(project)"]))
    hidden = {name for name, _, _ in old ^ new if _is_a_means(name, catalog, is_new=all(name != n for n, _, _ in old))}
    old, new = ({each for each in facts if each[0] not in hidden} for facts in (old, new))
    if draft.goals or any(not fact.endswith(_INDEXED) for _, _, fact in old ^ new):
        new = {each for each in new if not each[2].endswith(_INDEXED)}  # An index is a goal only where it is the point.
    lines, wishes = defaultdict(list), defaultdict(list)
    for name, _, fact in sorted(new - old):
        lines[name].append(f"assert {quoted(fact)} in found")
        wishes[name].append(fact)
    remaining = {(name, part) for name, part, _ in new}
    for name, part, fact in sorted(old - new):
        ending = next((each for each in _OPPOSITES if fact.endswith(each)), "")
        is_implied = (name, part) not in remaining and (ending != " exists" or (part and (name, "") not in remaining))
        if not is_implied and (ending or " is unique in " in fact):
            lines[name].append(f"assert {quoted(fact)} not in found")
            if ending and ending != " exists":  # Dropping the object would end the fact too.
                lines[name].append(f"assert {quoted(fact.removesuffix(ending) + ' exists')} in found")
            opposite = (
                fact.removesuffix(ending) + _OPPOSITES[ending] if ending else fact.replace(" is ", " need not be ")
            )
            wishes[name].append(opposite)
    for name, asserts in lines.items():
        wish = f"See to it that {', '.join(wishes[name])}."
        draft.checks.append(DraftedCheck("goal", f"{name} is as asked", ["found = facts(project)", *asserts], [wish]))


def draft_rows(draft: DraftedChecks, sides: tuple[Side, Side], catalogs: tuple[Catalog, Catalog]) -> None:
    """Rows are counted, not compared, since a seed may give other ids and times after a fair `supabase db reset`."""
    tables = [t for t in catalogs[0].tables if (not t.managed and t.schema != "supabase_migrations") or t.path == USERS]
    with sides[0].connect() as old, sides[1].connect() as new:
        lines = []
        for table in (table for table in tables if table.path in catalogs[1].relations):
            query = f"select count(*) from {table.sql}"
            if count := min(each.execute(query.encode()).fetchall()[0][0] for each in (old, new)):
                lines.append(f"assert project.value({query!r}) >= {count}")
    if lines:
        draft.checks.append(DraftedCheck("keep", "the seeded rows are still there", lines))


def changes_between(before: Catalog, after: Catalog) -> dict[str, list[str]]:
    """For each table, view and function that both have, the parts of its definition that differ."""
    old, new = _definitions(before), _definitions(after)
    changes = {
        path: [part for part in new[path] if old[path].get(part) != new[path][part]] for path in old if path in new
    }
    return {path: parts for path, parts in changes.items() if parts}


def note_unseen(draft: DraftedChecks, changes: dict[str, list[str]]) -> None:
    for path, parts in sorted(changes.items()):
        unseen = [part for part in parts if path not in draft.covered or part in ("triggers", "defaults")]
        if unseen:
            what = f"the {' and '.join(unseen)} of {short(path)}"
            draft.to_do.append(f"The fix changed {what}, and no goal covers that. Write one if it matters.")


def _is_a_means(name: str, catalog: Catalog, *, is_new: bool) -> bool:
    """Whether an object only serves the fix's own way of doing things: a policy's helper, or one that no API serves."""
    path = name if "." in name else f"public.{name}"
    if path in catalog.relations:
        return is_new and catalog.relations[path].schema not in catalog.api_schemas
    if name.startswith("the bucket "):
        return False
    policies = " ".join(policy for each in catalog.relations.values() for policy in each.policies)
    return path.partition(".")[0] not in catalog.api_schemas or f"{path.partition('.')[2]}(" in policies


def _definitions(catalog: Catalog) -> dict[str, dict[str, object]]:
    found: dict[str, dict[str, object]] = {}
    for path, each in catalog.relations.items():
        found[path] = {
            "policies": (each.row_security, sorted(each.policies)),
            "rights": (sorted(each.rights), sorted({right for c in each.columns.values() for right in c.rights})),
            "query": (each.definition, each.invoker),
            "triggers": sorted(each.triggers),
            "defaults": {name: column.default for name, column in each.columns.items() if column.default},
            "check constraints": sorted(check.definition for check in each.constraints if check.kind == "c"),
        }
    for path in {routine.path for routine in catalog.routines}:
        overloads = [routine for routine in catalog.routines if routine.path == path]
        found.setdefault(path, {})["code"] = sorted((each.source, each.definer) for each in overloads)
        found[path]["callers"] = sorted(sorted(each.callers) for each in overloads)
    return found


def _facts(side: Side) -> set[tuple[str, str, str]]:
    with side.connect() as connection:
        return set(connection.execute(_FACTS.encode()))
