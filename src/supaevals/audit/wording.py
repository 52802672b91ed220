"""A finding in everyday words, for someone who cannot read SQL. Every format uses these sentences."""

from collections.abc import Sequence

from supaevals.audit.findings import Finding, Report
from supaevals.audit.intent import FUNCTIONS, rank_of
from supaevals.audit.severity import WORST_FIRST, Data, Exposure, Verb, Who
from supaevals.results.wording import joined

AS_MIGRATION = "Run `supabase migration new close_hole`, paste the SQL into the new file, and run `supabase db push`."
IN_EDITOR = "Open your project's dashboard, choose SQL Editor, paste the SQL and press Run."
WITH_AGENT = "Give your coding agent this prompt."
ONE_ALONE = (
    "The lines below answer for all of these. To answer for one alone, keep only its name in the lines, "
    "or run the audit with `--ask`, which asks about each by itself."
)

_WHO: dict[Who, str] = {
    "anyone": "anyone on the internet, without signing in,",
    "guest": "any guest, who needs no email or password,",
    "signed-in": "anyone who signs up",
    "user": "some of your users",
    "former-member": "someone who has left",
    "owner": "a user",
}
_ON_ROWS: dict[Verb, str] = {"select": "read", "insert": "add", "update": "change", "delete": "delete", "call": "run"}
_ON_FILES: dict[Verb, str] = _ON_ROWS | {"select": "see", "insert": "upload", "update": "replace"}
_AT_STAKE: dict[Data, str] = {
    "secret": "passwords, keys or tokens",
    "rights": "what a user is allowed to do",
    "money": "money, or what is paid for",
    "personal": "personal data",
    "owned": "data that belongs to your users",
    "general": "your app's own data",
}
_MAX_COLUMNS = 8


def sentences(finding: Finding, report: Report) -> list[str]:
    """Say who can do what to which columns. What everyone can do is not said again for those who sign in."""
    if any(each.object for each in finding.exposures):
        return [finding.summary.replace("public.", "")]
    verbs: dict[tuple[Who, tuple[str, ...]], list[Verb]] = {}
    said: list[tuple[Verb, set[str]]] = []
    for each in sorted(finding.exposures, key=lambda each: rank_of(each.who)):
        for verb in each.verbs:
            columns = each.columns if verb in ("select", "update") or each.who == "owner" else ()
            if each.who == "owner" or not any(verb == known and set(columns) <= names for known, names in said):
                verbs.setdefault((each.who, columns), []).append(verb)
                said.append((verb, set(columns)))
    found, last = [], None
    for (who, columns), theirs in sorted(verbs.items(), key=lambda each: (rank_of(each[0][0]), not each[0][1])):
        subject = "they can also" if who == last else f"{_caller(finding, who, report)} can{' also' * bool(last)}"
        found.append(f"{subject[0].upper()}{subject[1:]} {_deed(finding, who, theirs, columns, brief=bool(last))}.")
        last = who
    return found or [finding.summary]


def at_stake(finding: Finding) -> str:
    worst_first: list[Exposure] = sorted(finding.exposures, key=lambda each: WORST_FIRST.index(each.severity))
    return _AT_STAKE[worst_first[0].data] if worst_first else ""


def short_name(name: str) -> str:
    return name.removeprefix("public.")


def agent_prompt(finding: Finding, report: Report) -> str:
    place = f" ({finding.location})" if finding.location else ""
    lines = [f"An audit of this Supabase project found a problem with {finding.object}{place}."]
    lines += [*dict.fromkeys([*sentences(finding, report), finding.summary]), f"Why: {finding.why}"]
    if decision := finding.decision:
        lines.append(f"Ask me this before you change anything: {decision.question}")
        lines.append(f"{decision.if_nobody}, I can say so in `supaevals audit --ask`, which then tries a fix.")
    else:
        lines.append(finding.advice)
    if finding.fix:
        lines += ["Put this SQL in a new migration:", finding.fix]
    elif finding.kind not in ("function", "history"):
        lines.append("Make any change to the database in a new migration.")
    lines.append("Keep what the app's own users need working, and ask me if it is unclear who should have access.")
    lines.append("Do not edit audit.yaml. Run `supaevals audit` again to check that the finding is gone.")
    return "\n".join(filter(None, lines))


def next_step(report: Report) -> str:
    if report.findings:
        return "Start with the first finding, which is the worst."
    if report.verdict == "incomplete":
        return "No hole was found, but that does not yet mean that there is none."
    return "The audit tried to reach other people's data, and could not."


def _caller(finding: Finding, who: Who, report: Report) -> str:
    if who == "signed-in" and finding.kind == "metadata":
        return f"{'anyone who signs up and' if report.sign_ups else 'any user who'} edits their own account's details"
    return "any signed-in user" if who == "signed-in" and not report.sign_ups else _WHO[who]


def _deed(finding: Finding, who: Who, verbs: Sequence[Verb], columns: Sequence[str], *, brief: bool) -> str:
    """With `brief`, an earlier sentence has named the object."""
    group, _, name = finding.object.partition(".")
    words = _ON_FILES if group == "buckets" else _ON_ROWS
    action = joined([word for verb, word in words.items() if verb in verbs])
    more = [f"{len(columns) - _MAX_COLUMNS} more columns"] * (len(columns) > _MAX_COLUMNS + 1)
    named = joined([*columns[:_MAX_COLUMNS], *more] if more else columns)
    is_owned = who == "signed-in" and any(each.data == "owned" for each in finding.exposures)
    whose = "other people's " * (is_owned or who in ("user", "former-member") or group == FUNCTIONS)
    is_routine = group == FUNCTIONS or f"the function {finding.object}" in finding.summary
    if group == "buckets":
        action = "download" if finding.kind == "bucket" else action
        whose = "" if list(verbs) == ["insert"] else whose
        return f"{action} {whose}files" + f" in the bucket {name}" * (not brief)
    place = (
        f"the Edge Function {name}" if group == FUNCTIONS else "the function " * is_routine + short_name(finding.object)
    )
    if list(verbs) == ["call"]:
        return f"run {place}"
    if who == "owner":
        return f"set {named or 'values'} in their own row {'through' if is_routine else 'of'} {place}"
    what = named or ("data" if is_routine else "rows")
    if whose and list(verbs) == ["insert"]:
        whose, what = "", f"{what} in other people's names"
    return f"{action} {whose}{what}" + f" {'through' if is_routine else 'in'} {place}" * (not brief)
