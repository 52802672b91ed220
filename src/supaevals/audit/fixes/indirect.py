"""Fixes the ways around a table's policies: views, functions, partitions and links."""

import re
from dataclasses import replace

from supaevals.audit.detectors import vocabulary
from supaevals.audit.detectors.valuables import Valuables
from supaevals.audit.findings import Finding
from supaevals.audit.fixes.baseline import VERBS, Baseline
from supaevals.audit.fixes.decisions import is_all_settled
from supaevals.audit.fixes.fix import Fix, OwnerDecidesError, UnprovedError
from supaevals.audit.fixes.owners import Owners
from supaevals.audit.fixes.policies import created, new_rule
from supaevals.audit.wording import short_name
from supaevals.database.catalog import Relation

_FOR_SHOW = vocabulary.nouns("public leaderboard ranking directory feed stats top search")
_SHARES = re.compile("share|permission|access|collaborator")
_AS_CALLER = "After this, {} has its caller's rights, so each user gets what your policies allow them."


def for_view(baseline: Baseline, finding: Finding, view: Relation) -> Fix:
    name = short_name(view.path)
    fix = Fix([], _AS_CALLER.format(name), changed=[view], closed={(view.path, verb) for verb in VERBS})
    if is_all_settled(baseline.intent, finding):
        roles = _roles(baseline, finding)
        fix.statements = [f"revoke all on {view.sql} from {roles};"]
        fix.effect, fix.withdrawn = f"After this, {_left_with(roles)} can use {name}.", fix.closed
    elif view.kind != "v" or view.invoker or vocabulary.mentions(view.name, _FOR_SHOW):
        raise unclear(finding)
    else:
        fix.statements = [f"alter view {view.sql} set (security_invoker = true);"]
    return fix


def for_partition(partition: Relation) -> Fix:
    effect = "After this, the partition's rows can be reached only through its table, whose policies then apply."
    statement = f"alter table {partition.sql} enable row level security;"
    return Fix([statement], effect, changed=[partition], withdrawn={(partition.path, verb) for verb in VERBS})


def for_function(baseline: Baseline, finding: Finding) -> Fix:
    routines, name = baseline.routines(finding.object), short_name(finding.object)
    signatures = [each.signature for each in baseline.functions(finding.object)]
    fix = Fix([], _AS_CALLER.format(name), changed=[*routines], closed={(finding.object, "call")})
    if is_all_settled(baseline.intent, finding):
        roles = _roles(baseline, finding)
        kept = "service_role" if "authenticated" in roles else "authenticated, service_role"
        for signature in signatures:
            fix.statements.append(f"revoke execute on function {signature} from {roles};")
            fix.statements.append(f"grant execute on function {signature} to {kept};")
        fix.effect, fix.withdrawn = f"After this, {_left_with(roles)} can call {name}.", fix.closed
    elif (
        _sets_valuables(baseline, finding)
        or not any(r.definer for r in routines)
        or vocabulary.mentions(name, _FOR_SHOW)
    ):
        raise unclear(finding)
    else:
        fix.statements = [f"alter function {signature} security invoker;" for signature in signatures]
    return fix


def unclear(finding: Finding) -> OwnerDecidesError:
    return OwnerDecidesError(
        f"What is {short_name(finding.object)} for, and who should be able to use it? It does more than your policies "
        "let its callers do, so your app may rely on that. If users need it, it must check who they are, and give "
        "each only what is theirs or is meant for all.",
        "If only your server uses it",
    )


def for_link(baseline: Baseline, finding: Finding, table: Relation) -> Fix:
    target = baseline.catalog.relations.get(finding.cause.table or "")
    if not target or len(target.key) != 1 or not finding.cause.link_column:
        raise UnprovedError("the rows that are linked have no single key")
    column, key, name = table.columns[finding.cause.link_column], target.columns[target.key[0]], short_name(target.path)
    if baseline.context.ownership.is_membership(table.path) and not _SHARES.search(table.name):
        raise OwnerDecidesError(
            f"How are people meant to join one of your {name}: by invitation, or with a code? For now anyone can add "
            "themselves, and closing that without another way in would stop everyone from joining."
        )
    owners = Owners(baseline)
    query = f"select exists (select from {target.sql} where {key.sql} = $1)"
    may_read = owners.helper(f"may_read_{name}", key.type, "boolean", query, definer=False)
    condition = f"{column.sql} is null or {may_read}({column.sql}::{key.type})"
    if column.category == "A":
        condition = f"not exists (select from unnest({column.sql}) each where not {may_read}(each::{key.type}))"
    statements = owners.statements
    for verb in ("insert", "update"):
        rule = new_rule(table, "insert", f"Only with a readable {column.name}, users", condition, "anon, authenticated")
        if verb == "update":
            rule = replace(rule, name=rule.name.removesuffix("add") + "change", using="true")
        statements += created(baseline, table, verb, rule, restrictive=True)
    effect = f"After this, a user can link only those rows of {name} that they can already read."
    return Fix(statements, effect, ["Links made before now stay, so look them over."], changed=[table])


def _sets_valuables(baseline: Baseline, finding: Finding) -> bool:
    """With its caller's rights, a function that adds credit would either fail or add it for whoever asks."""
    sample = baseline.context.samples.get(finding.cause.table or "")
    valuables = Valuables(baseline.context, baseline.privacy).of(sample.table) if sample else []
    is_written = finding.kind == "function-write" and any(each.column.name in finding.columns for each in valuables)
    return finding.kind == "own-value" or is_written


def _roles(baseline: Baseline, finding: Finding) -> str:
    verbs = (verb for each in finding.exposures for verb in each.verbs)
    is_for_users = all(baseline.intent.allows(verb, finding.object, signed_in=True) for verb in verbs)
    return "public, anon" if is_for_users else "public, anon, authenticated"


def _left_with(roles: str) -> str:
    return "only your server" if "authenticated" in roles else "only signed-in users and your server"
