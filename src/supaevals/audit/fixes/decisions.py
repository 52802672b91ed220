"""The owner's answer that nobody but the server needs an opening, which is given in audit.yaml."""

import re

import yaml

from supaevals.audit.findings import Finding
from supaevals.audit.fixes.baseline import Baseline
from supaevals.audit.fixes.fix import OwnerDecidesError
from supaevals.audit.intent import KEYS, Intent, key_of
from supaevals.audit.severity import Who


def is_settled(intent: Intent, finding: Finding, name: str, verb: str) -> bool:
    """Whether the file says of the narrowest callers, and not just of visitors, what they may do."""
    if intent.allows(verb, name, signed_in=True):
        return intent.refuses("anyone", verb, name)
    return intent.refuses(_narrowest(finding), verb, name, finding.columns)


def is_all_settled(intent: Intent, finding: Finding) -> bool:
    exposures = finding.exposures
    return all(is_settled(intent, finding, e.object or finding.object, verb) for e in exposures for verb in e.verbs)


def team_question(baseline: Baseline, finding: Finding) -> OwnerDecidesError | None:
    """What to ask if tying each row to its owner could take an app away from the team that shares it."""
    is_for_accounts = all(each.who == "signed-in" for each in finding.exposures)
    if is_for_accounts and not is_all_settled(baseline.intent, finding) and baseline.is_one_team:
        return OwnerDecidesError(
            "Is everyone with an account one of your own team? The app looks built for that. If so, turn off sign-ups "
            "and invite people instead.",
            "If each user should reach only what is theirs",
        )
    return None


def settling_line(finding: Finding, verbs: tuple[str, ...] = ()) -> str:
    """The answer as one line of YAML. `verbs` are named besides the finding's own."""
    entries: dict[str, list[str]] = {}
    for exposure in finding.exposures:
        schema, _, name = (exposure.object or finding.object).partition(".")
        columns = [[column] for column in exposure.columns] if exposure.who == "owner" else []
        for verb in (*verbs, *exposure.verbs):
            for column in columns or [[]]:
                parts = [schema] * (schema != "public") + [name, *column]
                # `?` matches any one character, so it stands for those that mean something in a name.
                entry = ".".join(re.sub(r'[.*"]|[^\S ]|^ | $|\)$', "?", part) for part in parts)
                entries[key_of(verb)] = list(dict.fromkeys([*entries.get(key_of(verb), []), entry]))
    text = yaml.safe_dump({KEYS[_narrowest(finding)]: entries}, default_flow_style=True, width=10**6, sort_keys=False)
    return f"notMeant: {text.strip()}"


def _narrowest(finding: Finding) -> Who:
    callers = {each.who for each in finding.exposures}
    return "owner" if "owner" in callers else "user" if "user" in callers else "signed-in"
