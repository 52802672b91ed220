"""Replaces a policy that lets too many callers through, and keeps the parts of it that are sound."""

from collections.abc import Callable, Collection
from dataclasses import replace

from supaevals.audit.fixes.baseline import Baseline, Rule, alternatives
from supaevals.audit.fixes.fix import short_enough
from supaevals.audit.fixes.owners import either
from supaevals.database.catalog import Relation
from supaevals.database.session import identifier

Narrow = Callable[[str, str], str]
"""Takes a verb and one alternative of a condition, and returns what replaces that alternative."""

_IN_NAMES = {"select": "read", "insert": "add", "update": "change", "delete": "delete"}


def rewritten(baseline: Baseline, table: Relation, rule: Rule, verbs: Collection[str], narrow: Narrow) -> list[str]:
    """Drop the policy, and create one for each of its verbs, narrowed for `verbs`. Empty if nothing would change."""

    def narrowed(verb: str, condition: str | None) -> str | None:
        if condition is None or verb not in verbs:
            return condition
        before = alternatives(condition)
        after = [narrow(verb, term) for term in before]
        return condition if after == before else either([term for term in after if term != "false"])

    statements, is_changed = [f"drop policy if exists {identifier(rule.name)} on {table.sql};"], False
    for verb in rule.verbs:
        using = None if verb == "insert" else rule.using
        check = rule.condition(verb) if verb == "insert" else rule.check if verb == "update" else None
        new = replace(rule, using=narrowed(verb, using), check=narrowed(verb, check))
        is_narrowed = (new.using, new.check) != (using, check)
        is_changed |= is_narrowed
        name = f"{_IN_NAMES[verb].capitalize()}{', narrowed' * is_narrowed} from: {rule.name}"
        statements += created(baseline, table, verb, replace(new, name=name))
    return statements if is_changed else []


def created(baseline: Baseline, table: Relation, verb: str, rule: Rule, *, restrictive: bool = False) -> list[str]:
    """Create the policy under a name that no present policy has, in a way that can be run twice."""
    if rule.condition(verb) == "false":
        return []
    name, number = short_enough(rule.name), 1
    while name in baseline.policy_names:
        number += 1
        name = short_enough(f"{rule.name} {number}")
    target = f"{identifier(name)} on {table.sql}"
    clauses = [f"using ({rule.using})"] * bool(rule.using) + [f"with check ({rule.check})"] * bool(rule.check)
    head = f"create policy {target}{' as restrictive' * restrictive} for {verb} to {', '.join(rule.roles)}"
    return [f"drop policy if exists {target};", "\n  ".join([head, *clauses]) + ";"]


def new_rule(table: Relation, verb: str, label: str, condition: str, roles: str = "authenticated") -> Rule:
    using, check = (None, condition) if verb == "insert" else (condition, None)
    return Rule(table.oid, f"{label} can {_IN_NAMES[verb]}", "*", [roles], using, check)
