"""Stops users from setting their own role, balance or tier, and from handing a row to someone else."""

from collections.abc import Sequence

from supaevals.audit.detectors.sql_writes import writes_in
from supaevals.audit.findings import Finding
from supaevals.audit.fixes.baseline import Baseline, alternatives
from supaevals.audit.fixes.decisions import is_all_settled
from supaevals.audit.fixes.fix import Fix, OwnerDecidesError, dollar_quoted, short_enough
from supaevals.audit.fixes.owners import CALLER, Owners, either
from supaevals.audit.holes import listed
from supaevals.audit.wording import short_name
from supaevals.database.catalog import Column, Relation
from supaevals.database.session import identifier, literal

_VERBS = ("insert", "update")


def for_own_values(baseline: Baseline, finding: Finding, table: Relation) -> Fix:
    fix = Fix([], "", changed=[table])
    if all(each.data == "owned" for each in finding.exposures) and finding.columns == [finding.cause.owner_column]:
        return _for_hand_over(baseline, fix, table, finding.columns[0])
    lock(baseline, fix, table, finding.columns, [], is_settled=is_all_settled(baseline.intent, finding))
    return fix


def lock(
    baseline: Baseline, fix: Fix, table: Relation, names: Sequence[str], staff: list[str], *, is_settled: bool
) -> None:
    """Close both insert and update, since either would do for a cheat. `staff` are conditions that the fix adds."""
    can_add = table.allows("authenticated", "insert") or table.allows("anon", "insert")
    needed = [name for name in names if can_add and table.columns[name].required and not table.columns[name].default]
    writers = _writers(baseline, table, names)
    if not is_settled and (needed or any(writers.values())):
        caller = next(
            (f"Your function {name} sets it with the user's own rights" for name in writers if writers[name]), ""
        )
        raise OwnerDecidesError(
            f"Who should decide {listed(needed or names)} in {short_name(table.path)}? "
            f"{'No row can be added without it' if needed else caller}, so locking it would stop that part of your "
            "app. The usual answer is an Edge Function that works the value out and saves it.",
            "Once your server does that",
        )
    if needed:
        fix.withdrawn.add((table.path, "insert"))
    fix.locked[table.path] = set(names)
    exempt = {verb: [*staff, *_others(baseline, table, verb)] for verb in _VERBS}
    effect = f"Users can no longer set {listed(names)}, and can still write the other columns."
    if any(exempt.values()) or writers or any(map(_is_a_state, names)):
        # Staff have the same database role as users, so a column privilege would shut them out too.
        fix.statements += _guard(table, [table.columns[name] for name in names], exempt)
        effect += " They can still cancel." * any(map(_is_a_state, names))
        effect += " Your server can still set them, and so can anyone whom a policy lets edit other people's rows."
    else:
        fix.statements += _privileges(table, names)
        effect += " Your server can still set them. A column that you add later needs a grant of its own."
    fix.effect = f"{fix.effect} {effect}".strip()
    fix.warnings.append(
        f"A page that sets {listed(names)} from the browser will get an error, so move that to an Edge Function. "
        "Check the present values too, since someone may have set their own."
    )


def keep_owner(baseline: Baseline, fix: Fix, table: Relation, names: Sequence[str], staff: list[str]) -> None:
    exempt = {"update": [*staff, *baseline.staff_terms(baseline.rules(table, "update"))]}
    if names:
        fix.statements += _guard(table, [table.columns[name] for name in names], exempt)


def _for_hand_over(baseline: Baseline, fix: Fix, table: Relation, owner: str) -> Fix:
    fix.effect = f"After this, users can still edit their rows, but cannot change {owner} to someone else."
    rules, is_owner = baseline.rules(table, "update"), Owners(baseline).is_caller(table, owner)
    if all(rule.check == "true" and rule.using for rule in rules) and CALLER in is_owner and len(rules) == 1:
        (rule,) = rules
        if rule.command == "w" and len(alternatives(str(rule.using))) == 1 and _mentions(str(rule.using), owner):
            fix.statements.append(f"alter policy {identifier(rule.name)} on {table.sql} with check ({is_owner});")
            return fix
    keep_owner(baseline, fix, table, [owner], [])
    return fix


def _mentions(term: str, column: str) -> bool:
    return column in term.replace('""', '"')


def _writers(baseline: Baseline, table: Relation, names: Sequence[str]) -> dict[str, bool]:
    """The functions that set these columns with their caller's rights, and whether users call each directly."""
    wanted = {name.lower() for name in names}
    return {
        routine.name: bool(routine.callers)
        for routine in baseline.catalog.routines
        if not routine.definer
        for write in writes_in(routine.source)
        if write.table == table.name.lower() and wanted & set(write.assignments)
    }


def _others(baseline: Baseline, table: Relation, verb: str) -> list[str]:
    """The conditions under which someone other than a row's owner writes it, such as an admin or a seller."""
    rules = baseline.rules(table, verb)
    found = baseline.staff_terms(rules)
    owners = Owners(baseline)
    for owner in owners.columns(table, "insert"):
        is_owner = owners.is_caller(table, owner)
        rows = baseline.context.samples[table.path].rows[:3]
        for term in (term for rule in rules for term in alternatives(rule.condition(verb))):
            asks_who = "auth.uid()" in baseline.catalog.with_helpers(term)
            is_direct = f"({owner} = " in term.replace('"', "") or f"= {owner})" in term.replace('"', "")
            if asks_who and not is_direct and not owners.statements and baseline.admits_outsiders(term) is None:
                found += [f"({term} and not ({is_owner}))"] * (not baseline.holds(baseline.stranger, term, table, rows))
    return found


def _privileges(table: Relation, names: Sequence[str]) -> list[str]:
    """Revoking a privilege on the table also revokes it on each column. An upsert needs update on the key too."""
    statements = []
    for verb in _VERBS:
        statements.append(f"revoke {verb} on {table.sql} from public, anon, authenticated;")
        grants: dict[str, list[str]] = {}
        for role in ("anon", "authenticated"):
            if kept := [column.sql for column in table.granted(role, verb) if column.name not in names]:
                grants.setdefault(", ".join(kept), []).append(role)
        statements += [f"grant {verb} ({kept}) on {table.sql} to {', '.join(roles)};" for kept, roles in grants.items()]
    return statements


def _guard(table: Relation, columns: list[Column], exempt: dict[str, list[str]]) -> list[str]:
    """A trigger that refuses a user's own change. It lets through the server, definer functions and other triggers."""
    label = "_".join(column.name for column in columns)
    function = identifier(table.schema, short_enough(f"guard_{table.name}_{label}"))
    # Triggers fire in the order of their names, and this one must see the row before the project's own amend it.
    trigger = identifier(short_enough(f"0_guard_{label}"))
    message = literal(f"You may not set {listed((column.name for column in columns), most=len(columns))}.")
    lines = [
        "begin",
        "  if current_user not in ('anon', 'authenticated') or pg_trigger_depth() > 1 then",
        "    return new;",
    ]
    lines.append("  end if;")
    for verb, terms in exempt.items():
        differs = either([_differs(column, verb) for column in columns])
        lines.append(f"  if tg_op = '{verb.upper()}' and ({differs}) then")
        refusal = f"raise insufficient_privilege using message = {message};"
        if terms:
            row = f"(select {'new' if verb == 'insert' else 'old'}.*) as {identifier(table.name)}"
            lines += [
                f"    if not exists (select from {row} where {either(terms)}) then",
                f"      {refusal}",
                "    end if;",
            ]
        else:
            lines.append(f"    {refusal}")
        lines.append("  end if;")
    body = dollar_quoted("\n".join(["#variable_conflict use_column", *lines, "  return new;", "end"]))
    return [
        f"create or replace function {function}() returns trigger\n"
        f"language plpgsql set search_path = public, extensions as {body};",
        f"create or replace trigger {trigger} before {' or '.join(exempt)} on {table.sql}\n"
        f"  for each row execute function {function}();",
    ]


def _differs(column: Column, verb: str) -> str:
    cast = "::jsonb" if column.base == "json" else ""
    usual = (
        f"old.{column.sql}" if verb == "update" else f"({column.default})::{column.type}" if column.default else "null"
    )
    differs = f"new.{column.sql}{cast} is distinct from {usual}{cast}"
    if verb == "update" and _is_a_state(column.name):
        return f"({differs} and (new.{column.sql}::text ilike 'cancel%') is not true)"
    return differs


def _is_a_state(name: str) -> bool:
    """A user may cancel their order, although they may not mark it as paid."""
    return name.lower() in ("status", "state")
