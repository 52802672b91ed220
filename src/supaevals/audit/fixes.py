"""Suggests fixes. Each is only a starting point, because only the project's owner knows who should have access."""

from typing import TypedDict

from supaevals.audit.side_effects import SideEffects
from supaevals.database.catalog import OBJECTS, Relation
from supaevals.database.session import identifier

USE_APP_METADATA = (
    "Users can write their own user_metadata. Keep roles and tenants in app_metadata or in a table that they cannot "
    "write, and carry over only the values that you have checked."
)


class Remedy(TypedDict):
    """The fields of a finding that say what to do."""

    fix: str | None
    advice: str


def for_relation(relation: Relation, effects: SideEffects, verb: str, role: str, owner_column: str | None) -> Remedy:
    if relation.kind == "v" and not relation.invoker:
        return Remedy(fix=f"alter view {relation.sql} set (security_invoker = true);", advice="")
    if relation.kind in "vmf" or relation.root:
        return Remedy(fix=f"revoke all on {relation.sql} from anon, authenticated;", advice="")
    owns = owner_column and f"{identifier(owner_column)} = (select auth.uid())"
    if relation.path == OBJECTS:
        owns = "(storage.foldername(name))[1] = (select auth.uid())::text"
    if not effects.row_security(relation):
        policy = f'create policy "owners" on {relation.sql} to authenticated using ({owns});'
        lacks_policy = owns and not effects.policies(relation, verb, "authenticated")
        sql = f"alter table {relation.sql} enable row level security;" + (f"\n{policy}" if lacks_policy else "")
        return Remedy(fix=sql, advice="")
    names = [identifier(policy.name) for policy in effects.policies(relation, verb, role) if policy.permissive]
    example = f", such as with {owns}" if owns else ""
    which = f"the policy {names[0]}" if len(names) == 1 else f"each {verb} policy ({', '.join(names)})"
    return Remedy(fix=None, advice=f"Tie {which} to the caller and to the row{example}.")


def for_function(schema: str, name: str, role: str) -> Remedy:
    roles = "public, anon" if role == "anon" else "public, anon, authenticated"
    return Remedy(
        fix=None,
        advice="Make it security invoker, or have it check auth.uid(). If these callers do not need it: "
        f"revoke execute on function {identifier(schema, name)} from {roles};",
    )


def for_column(table: Relation, column: str) -> str:
    """Revoke both insert and update on the column, because closing only one leaves the hole open."""
    lines = []
    for verb in ("insert", "update"):
        if table.allows("authenticated", verb):
            kept = [each for each in table.granted("authenticated", verb) if each.name != column]
            names = [each.sql for each in kept if verb == "insert" or not table.is_identifier(each.name)]
            lines.append(f"revoke {verb} on {table.sql} from anon, authenticated;")
            lines += [f"grant {verb} ({', '.join(names)}) on {table.sql} to authenticated;"] * bool(names)
    return "\n".join(lines)
