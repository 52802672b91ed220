"""Calls each function as anon and as a stranger, and reports those that return or change the victim's data."""

import re
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

import httpx
import jwt

from supaevals.audit.connection import connect
from supaevals.audit.edge_functions.calls import Call, plausible_calls
from supaevals.audit.edge_functions.logs import logged_errors
from supaevals.audit.edge_functions.marked_rows import Effect, MarkedRows
from supaevals.audit.edge_functions.source import read_inputs
from supaevals.audit.findings import Finding, Question, Report
from supaevals.audit.intent import FUNCTIONS
from supaevals.audit.severity import Exposure, Verb, data_in
from supaevals.core.project import Endpoints, SeedFunction
from supaevals.database.probes.reach import in_words
from supaevals.database.session import ANON, Actor

MAX_SECONDS = 180
_FIRST_CALL_SECONDS, _CALL_SECONDS = 60, 20
"""The first call may have to install the function's packages."""
_STARTED_AHEAD = 2
_MAX_CALLS_OUTSIDE = 4
"""Clients retry an outside service before they give up, which makes such calls slow."""
_MAX_BYTES = 1 << 20
_REFUSAL = re.compile(r"unauthori[sz]ed|forbidden|denied|not (allowed|authori)|admin|permission|signature", re.I)
_NO_NETWORK = re.compile(r"error sending request|dns error|fetch failed|failed to (fetch|lookup)|connection to", re.I)
_ADVICE = (
    "In the function, find out who is calling with auth.getUser(), and check that the row is theirs. Or query with the "
    "caller's own token in place of the service key, so that the tables' rules apply. If only your own servers call "
    "it, have it require a secret."
)


@dataclass(frozen=True)
class Reply:
    status: int
    text: str
    failure: str = ""
    """Why the function's code gave no answer of its own."""


@dataclass(frozen=True)
class Hit:
    actor: Actor
    call: Call
    effect: Effect


def probe_functions(report: Report, at: Endpoints, functions: Sequence[SeedFunction]) -> None:
    """This commits rows, so it is only for a disposable copy."""
    if not functions:
        return
    with (
        connect(at.db_url) as connection,
        httpx.Client(base_url=at.api_url, trust_env=False) as client,
        ThreadPoolExecutor(_STARTED_AHEAD) as starter,
    ):
        for function in functions[:_STARTED_AHEAD]:
            starter.submit(_start, client, function)
        prober = _Prober(client, at, MarkedRows(connection, at.api_schemas))
        for place, function in enumerate(functions):
            for later in functions[place + _STARTED_AHEAD :][:1]:
                if not prober.is_out_of_time:
                    starter.submit(_start, client, later)
            hits, doubt = prober.probe(function)
            if doubt:
                report.unchecked.append(f"The Edge Function {function.slug} was not checked: {doubt}.")
            # Adding a row in someone's name is how a message or an invitation is sent.
            if harmful := [hit for hit in hits if hit.effect.verb != "insert"]:
                report.findings.append(_finding(function, harmful))
            elif hits:
                guess = "It may be there to send a message, or to let people join a team."
                report.questions.append(Question(_finding(function, hits), guess))


def _start(client: httpx.Client, function: SeedFunction) -> None:
    """Starting a function takes longer than probing it. A preflight request starts it, and does nothing else."""
    if read_inputs(function).answers_preflights:
        with suppress(httpx.HTTPError):
            client.options(f"/functions/v1/{function.slug}", timeout=_CALL_SECONDS)


class _Prober:
    def __init__(self, client: httpx.Client, at: Endpoints, marked: MarkedRows) -> None:
        self._client, self._at, self._marked = client, at, marked
        self._deadline = time.monotonic() + MAX_SECONDS

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() > self._deadline

    def probe(self, function: SeedFunction) -> tuple[list[Hit], str]:
        """Return what outsiders reached, and the reason, if any, why that may not be all."""
        marked, inputs = self._marked, read_inputs(function)
        hits: list[Hit] = []
        replies: list[Reply] = []
        seconds = _FIRST_CALL_SECONDS
        for actor in (ANON, marked.stranger):
            replies = []
            for call in plausible_calls(function.slug, inputs, marked, actor):
                if self.is_out_of_time:
                    return hits, f"the {MAX_SECONDS // 60} minutes for functions ran out"
                reply, seconds = self._send(call, actor, seconds), _CALL_SECONDS
                shown = marked.shown_in(reply.text, actor, f"{call.path} {call.values}")
                hits += [Hit(actor, call, effect) for effect in (*shown, *marked.undo_changes())]
                if reply.failure:
                    return hits, reply.failure + _detail(logged_errors(self._at, function.slug))
                replies.append(reply)
                if sum(bool(_NO_NETWORK.search(each.text)) for each in replies) == _MAX_CALLS_OUTSIDE:
                    break
        return hits, "" if hits else self._doubt(function, replies)

    def _doubt(self, function: SeedFunction, replies: list[Reply]) -> str:
        """A stranger's failed calls prove something only if they were refused, or if the same calls serve the owner."""
        errors = logged_errors(self._at, function.slug) if any(each.status >= 500 for each in replies) else []
        if any(map(_NO_NETWORK.search, [*errors, *(reply.text for reply in replies)])):
            return "it needs an outside service, which the sandbox cannot reach"
        if any(each.status < 400 or each.status in (401, 403) or _REFUSAL.search(each.text) for each in replies):
            return ""
        for call in plausible_calls(function.slug, read_inputs(function), self._marked, ANON):
            reply = self._send(call, self._marked.victim, _CALL_SECONDS)
            self._marked.undo_changes()
            if reply.failure or reply.status < 400:
                return reply.failure
        return "it accepted none of the audit's requests" + _detail([*errors, f"{replies[0].status} {replies[0].text}"])

    def _send(self, call: Call, actor: Actor, seconds: float) -> Reply:
        headers = {"apikey": self._at.anon_key, "authorization": f"Bearer {self._token(actor)}"}
        headers["content-type"] = "application/json"
        ends, content = time.monotonic() + seconds, b""
        try:
            with self._client.stream(
                call.method, call.target, content=call.body, headers=headers, timeout=seconds
            ) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > _MAX_BYTES or time.monotonic() > ends:
                        return Reply(response.status_code, content.decode(errors="replace"), "its answer did not end")
        except httpx.HTTPError as error:
            failure = "it timed out" if isinstance(error, httpx.TimeoutException) else "its answer broke off"
            return Reply(0, content.decode(errors="replace"), failure)
        text, code = content.decode(errors="replace"), response.headers.get("sb-error-code", "")
        if response.status_code == 501 or (code and response.status_code >= 500 and code != "EDGE_FUNCTION_ERROR"):
            is_logged = code in ("BOOT_ERROR", "WORKER_ERROR")
            causes = [] if is_logged else re.findall(r'"message":\s*"(.*)"', text)
            return Reply(response.status_code, text, "it could not run here" + _detail(causes))
        return Reply(response.status_code, f"{text}\n{response.headers.get('location', '')}")

    def _token(self, actor: Actor) -> str:
        if not actor.user_id:
            return self._at.anon_key
        now = int(time.time())
        claims = {"sub": actor.user_id, "role": actor.role, "aud": actor.role, "aal": "aal1", "is_anonymous": False}
        claims |= {"iss": f"{self._at.api_url}/auth/v1", "iat": now, "exp": now + 3600, **actor.claims}
        return jwt.encode(claims, self._at.jwt_secret)


def _detail(messages: list[str]) -> str:
    """Return the first line of the first message, in brackets."""
    return "".join(f" ({' '.join(line.split())[:200]})" for each in messages[:1] for line in each.splitlines()[:1])


def _finding(function: SeedFunction, hits: list[Hit]) -> Finding:
    first = hits[0]
    exposures = (
        Exposure(
            "signed-in" if hit.actor.user_id else "anyone",
            (cast(Verb, hit.effect.verb),),
            data_in([hit.effect.table, *hit.effect.columns], owned=True),
            hit.effect.columns,
        )
        for hit in hits
    )
    theirs = [hit.effect for hit in hits if hit.actor == first.actor]
    who, token = ("Anyone who signs up", "USER_TOKEN") if first.actor.user_id else ("Anyone", "ANON_KEY")
    tables = " and ".join(dict.fromkeys(effect.table for effect in theirs))
    verbs = in_words(effect.verb for effect in theirs)
    why = "It acts with more rights than its caller has, and does not check whose data is asked for."
    if not first.actor.user_id and function.verify_jwt:
        why += " verify_jwt does not help, since the anon key in your app passes it."
    return Finding(
        f"{FUNCTIONS}.{function.slug}",
        f"{who} can {verbs} someone else's rows of {tables} through the Edge Function {function.slug}.",
        "function",
        f"# The ids are those of a made-up user's rows. Put in ids from your own project.\n{first.call.as_curl(token)}",
        why=why,
        exposures=tuple(dict.fromkeys(exposures)),
        advice=_ADVICE,
    )
