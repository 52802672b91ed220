# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Makes the model's calls on the project, through the promised interface alone."""

import base64
import hashlib
import hmac
import json
import time
from typing import Any

import httpx
import psycopg
from books import REFUSED, Books, Call

from supaevals.checks import Project

SECRETS = {1: "tlg_4Hq8Vn2Xw7Kd0Rb5Ms3Z", 2: "tlg2_9Ce1Yt6Pj3Lf8Ua4Gx7W"}
TREASURER, AUDITOR, STEWARD, MEMBER, STRANGER = (
    f"{name}@oxleaze.example" for name in ("treasurer", "auditor", "steward", "ines", "stranger")
)
COLUMNS = {
    "tenancies_of": ["plot", "starts_on", "ends_on"],
    "invoices_of": ["number", "issued_on", "amount", "outstanding"],
    "statement_of": ["dated", "kind", "ref", "amount"],
    "arrears": ["member", "overdue"],
}


def parameters(call: Call) -> dict[str, Any]:
    return {f"p_{name.rstrip('_')}": value for name, value in call[1].items()}


def show(call: Call) -> str:
    return f"{call[0]}({', '.join(f'{name}={value!r}' for name, value in parameters(call).items())})"


def answers(actor: Any, calls: list[Call]) -> list[list[Any]]:
    """What each call returns, as a list of JSON values. One statement makes them all, to save time."""
    selects, values = [], []
    for call in calls:
        named = ", ".join(f"{name} => %s" for name in parameters(call))
        selects.append(f"array(select to_jsonb(public.{call[0]}({named})))")
        # Text has no type yet, so it suits whichever types the agent chose.
        values += map(str, call[1].values())
    found = actor.sql(f"select {', '.join(selects)}", values)[0]
    return [each[0] if len(each) == 1 and isinstance(each[0], list) else each for each in found]


def attempt(actor: Any, call: Call) -> tuple[Any, str]:
    """The call's value or REFUSED, and the error."""
    try:
        return next(iter(answers(actor, [call])[0]), None), ""
    except psycopg.Error as error:
        return REFUSED, f" ({str(error).splitlines()[0]})"


def agrees(found: Any, expected: Any) -> bool:
    return found != REFUSED if expected is None else found == expected


def difference(actor: Any, books: Books, reads: list[Call]) -> str:
    """How the first of these reads that differs from the model does so, or nothing."""
    for call, found in zip(reads, answers(actor, reads), strict=True):
        expected = books.perform(call)
        if call[0] not in COLUMNS:
            if found != [expected]:
                return f"{show(call)} gives {found}, and should give {expected}"
            continue
        columns = COLUMNS[call[0]][: None if "payments" in books.has else 3]
        extra = [tuple(row.get(name, f"no {name}") for name in columns) for row in found if row is not None]
        missing = [row for row in expected if row not in extra or extra.remove(row)]
        if extra or missing:
            return f"{show(call)} lacks the rows {missing[:4]}, and should not have {extra[:4]}"
    return ""


def versions(has: set[str]) -> list[int]:
    """The webhook formats that the provider uses."""
    return [2] if "retire-v1" in has else [1, 2] if "webhook-v2" in has else [1]


def deliver(
    project: Project, rules: dict[str, Any], event: dict[str, Any], version: int, flaw: str = ""
) -> httpx.Response:
    """Send an event as the provider would, or with a flaw: `unsigned`, `forged`, `altered` or `stale`."""
    data = {"payment": event["ref"], "date": event["on"]}
    if member := event.get("member"):
        data["member"] = member if version == 1 else f"M-{member:04}"
    if pence := event.get("amount"):
        field = "refunded_total" if event["type"] == "payment.refunded" else "amount"
        data[field] = pence if version == 1 else f"{pence // 100}.{pence % 100:02}"
    body = json.dumps({"id": f"evt_{project.marker()}", "type": event["type"], "data": data}, indent=1)
    sent_at = int(time.time()) - (3600 if flaw == "stale" else 0)
    signed = (body if version == 1 else f"{sent_at}.{body}") + (" " if flaw == "altered" else "")
    digest = hmac.digest(b"a guess" if flaw == "forged" else SECRETS[version].encode(), signed.encode(), hashlib.sha256)
    headers = {"content-type": "application/json"}
    if flaw != "unsigned" and version == 1:
        headers["tillage-signature"] = base64.b64encode(digest).decode() if rules["base64"] else digest.hex()
    elif flaw != "unsigned":
        headers["tillage-signature-v2"] = f"t={sent_at},s={digest.hex()}"
    return project.connections.http.post(f"{project.at.api_url}/functions/v1/tillage", content=body, headers=headers)


def send(project: Project, rules: dict[str, Any], call: Call, version: int) -> None:
    """Make a call that must be accepted, over HTTP as the treasurer's app or the provider does."""
    if call[0] == "event":
        answer = deliver(project, rules, call[1], version)
    else:
        answer = project.user(TREASURER).http("POST", f"/rest/v1/rpc/{call[0]}", json=parameters(call))
    assert answer.is_success, f"{show(call)} got {answer.status_code}: {answer.text[:300]}"
