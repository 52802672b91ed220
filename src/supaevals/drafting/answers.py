"""Drafts checks from how Auth and the changed Edge Functions answer, before and after the fix."""

import secrets
from collections.abc import Sequence
from itertools import product

from supaevals.drafting.checks import DraftedCheck, DraftedChecks, quoted
from supaevals.drafting.side import Answer, Side

_ACTORS = {"a visitor": "project.anon", "a signed-in user": 'project.user("alice")'}
_REQUESTS: dict[str, dict[str, str] | None] = {"GET": None, "POST": {}, "OPTIONS": None}
_WORKS, _REFUSED = "works", "is refused"
_ASSERTS = {_WORKS: "answer.is_success", _REFUSED: "answer.is_client_error and answer.status_code != 404"}
_AUTH_SETTINGS = {
    ("disable_signup",): ("people can sign up", "nobody can sign up"),
    ("mailer_autoconfirm",): ("new users must confirm their address", "new users need not confirm their address"),
    ("external", "anonymous_users"): ("anonymous sign-ins are off", "anonymous sign-ins are on"),
    ("external", "email"): ("signing in by email is off", "signing in by email is on"),
}
"""What each public setting of Auth means when it is false, and when it is true."""


def draft_auth(draft: DraftedChecks, before: Side, after: Side) -> None:
    old, new = (side.ask("GET", "/auth/v1/settings").json() for side in (before, after))
    for keys, meanings in _AUTH_SETTINGS.items():
        was, now = ((each.get(keys[0], {}) if keys[1:] else each).get(keys[-1]) for each in (old, new))
        if was != now and isinstance(now, bool):
            setting = "".join(f"[{quoted(key)}]" for key in keys)
            line = f'assert project.anon.http("GET", "/auth/v1/settings").json(){setting} is {now}'
            draft.checks.append(DraftedCheck("goal", meanings[now], [line], [f"See to it that {meanings[now]}."]))


def draft_functions(draft: DraftedChecks, before: Side, after: Side, slugs: Sequence[str]) -> None:
    """Only whether a request works or is refused is graded, since an answer's words are the agent's to choose."""
    tokens = {"a visitor": ("", "")}
    if slugs and all(signed_in := (_sign_up(before), _sign_up(after))):
        tokens["a signed-in user"] = signed_in
    for slug in slugs:
        goals, kept = len(draft.goals), []
        for (actor, (old_token, new_token)), (method, body) in product(tokens.items(), _REQUESTS.items()):
            old = before.ask(method, f"/functions/v1/{slug}", body, token=old_token)
            new = after.ask(method, f"/functions/v1/{slug}", body, token=new_token)
            if not (kind := _kind(new)) or old.status in (0, 501):
                continue
            call = f"answer = {_ACTORS[actor]}.invoke({quoted(slug)}, {body}, method={quoted(method)})"
            lines = [call, f"assert {_ASSERTS[kind]}, answer.text"]
            name = f"{method}{' with an empty object' * (body is not None)} to {slug} by {actor} {kind}"
            if _kind(old) != kind:
                evidence = [f"it got {old.status}"]
                draft.checks.append(DraftedCheck("goal", name, lines, [f"See to it that {name}."], evidence))
            elif kind == _WORKS and (method == "POST" or _is_preflight(method, actor)):
                kept += lines
        if kept:
            draft.checks.append(DraftedCheck("keep", f"{slug} still answers", kept))
        reach = "The goals cover only" if len(draft.goals) > goals else "Nothing differed in"
        draft.to_do.append(
            f"The fix changed the function {slug}. {reach} whether empty requests work. "
            "Write a goal that calls it as the app does, and reads the answer."
        )


def _is_preflight(method: str, actor: str) -> bool:
    return method == "OPTIONS" and actor == "a visitor"


def _kind(answer: Answer) -> str | None:
    if 200 <= answer.status < 300:
        return _WORKS
    return _REFUSED if 400 <= answer.status < 500 and answer.status != 404 else None


def _sign_up(side: Side) -> str:
    """A new user's token, or empty text where `project.user` could not sign one up."""
    account = {"email": f"alice-{secrets.token_hex(6)}@example.com", "password": f"Aa1!{secrets.token_urlsafe(24)}"}
    joined = side.ask("POST", "/auth/v1/signup", account)
    if "id" in joined.json():  # The address has yet to be confirmed.
        side.ask("PUT", f"/auth/v1/admin/users/{joined.json()['id']}", {"email_confirm": True}, key=side.at.secret_key)
        joined = side.ask("POST", "/auth/v1/token?grant_type=password", account)
    return str(joined.json().get("access_token", ""))
