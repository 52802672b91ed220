"""Every host here is a stand-in within the test's own sandbox."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from supaevals.attempt.start import start
from supaevals.catalog.evals import read_eval
from supaevals.catalog.outside import read_outside
from supaevals.core.errors import InputError
from supaevals.core.outside import OutsideRequest, RequestPattern
from supaevals.stack.outside import state
from supaevals.stack.outside.replies import reply
from tests.support.attempts import notes, play, results
from tests.support.cli import supaevals, write_eval, write_files

PAGE = (Path(__file__).parents[3] / "docs/outside-services.md").read_text().replace("api.resend.com", "mail.test")
ROUTES, CHECKS = re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL)
IMPORTS = "from supaevals.checks import *\n"
INVITE = """
Deno.serve(async (request) => {
  const body = JSON.stringify({ to: [(await request.json()).email] });
  const headers = { authorization: "Bearer re_test_123" };
  const send = () => fetch("https://mail.test/emails", { method: "POST", body, headers });
  const first = await send();
  return first.ok ? first : send();
});
"""
MORE_CHECKS = """
@setup
def the_service_is_down(project):
    project.outside("mail.test").reply("GET /health", status=503, times=2)

@goal
def everyone_reaches_it(project):
    project.sql("select net.http_post('https://mail.test/emails', '{\\"by\\": \\"pg_net\\"}')")
    project.wait_for_pg_net()
    sent = project.outside("mail.test").requests("POST /emails", contains="by")
    assert [(each.data["by"], each.status) for each in sent] == [("seed", 401), ("agent", 401), ("pg_net", 401)]

@goal
def a_changed_reply_lasts_as_long_as_was_asked(project):
    def status():
        return project.value("select status from http_get('http://mail.test/health')")

    with project.outside("mail.test").reply("* /*", status=429):
        assert [status(), status()] == [429, 429]
    assert [status(), status()] == [503, 204]
"""


def request(path="/", body=b"", method="POST", query=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return OutsideRequest("pay.test", method, path, query or {}, headers, body, datetime.now(UTC))


def routes(tmp_path, text, name="pay.test.yaml"):
    return read_outside(write_files(tmp_path, {name: text}))["pay.test"]


def test_a_reply_repeats_parts_of_the_request(tmp_path):
    body = "{id: '{{path.id}}', sum: '{{body.lines.0.sum}}', note: 'by {{query.by}}{{body.none}}', paid: true}"
    [route] = routes(tmp_path, f"\ufeffRoutes:\r\n- request: post /bills/{{id}}\r\n  body: {body}", "Pay.Test.YML")
    sent = request("/bills/b1", b'{"lines": [{"sum": 5}]}', query={"by": '"Al"'})
    answer = reply(route, sent, route.pattern.match(sent))
    assert answer.body == rb'{"id": "b1", "sum": 5, "note": "by \"Al\"", "paid": true}'
    assert (
        route.pattern.match(request("/bills/b1/lines"))
        is route.pattern.match(request("/bills/1", method="GET"))
        is None
    )


def test_text_is_found_however_it_was_escaped():
    form = request(body=b"to=a%40b.test", content_type="application/x-www-form-urlencoded")
    for sent in (form, request(body=rb'{"to": ["a\u0040b.test"]}'), request(query={"to": "a@b.test"})):
        assert sent.holds("a@b.test") and not sent.holds("c@b.test")


@given(st.text(st.characters(exclude_characters="{}*")), st.text(st.characters(exclude_characters="/"), min_size=1))
def test_a_path_is_literal_besides_its_parameters(literal, segment):
    pattern = RequestPattern(path=f"/{literal}/{{id}}")
    assert pattern.match(request(f"/{literal}/{segment}")) == {"id": segment}
    assert pattern.match(request(f"/{literal}/{segment}/more")) is None


@pytest.mark.parametrize(
    ("name", "route", "problem"),
    [
        ("pay.yaml", "request: GET /", "named after its service's host"),
        ("db.supabase.red.yaml", "request: GET /", "is taken"),
        ("pay.test.yaml", "request: /bills", "yaml:2: .*like POST /emails"),
        ("pay.test.yaml", "request: GET /, staus: 200", "yaml:2: .*staus"),
        ("pay.test.yaml", "request: GET /, body: '{{path.id}}'", "yaml:2: .*path.id"),
        ("pay.test.yaml", 'request: GET /, headers: {a: "b\\nc"}', "yaml:2: .*one line"),
    ],
)
def test_a_wrong_file_is_refused_with_its_place(tmp_path, name, route, problem):
    with pytest.raises(InputError, match=problem):
        routes(tmp_path, f"routes:\n- {{{route}}}", name)


def test_the_routes_are_part_of_the_task(tmp_path):
    def digests(text):
        return read_eval(write_eval(tmp_path, {"EVAL.py": "", "outside/mail.test.yaml": text})).digests

    before, after = digests(ROUTES), digests(ROUTES.replace("401", "403"))
    assert before.task != after.task and before.checks == after.checks


def test_a_flood_is_noted_and_pushes_no_request_out(monkeypatch):
    monkeypatch.setattr(state, "MAX_REQUESTS", 1)
    kept = state.OutsideState()
    for path in ("/first", "/second"):
        kept.note(request(path))
    assert ([each.path for each in kept.requests], kept.overflowed) == (["/first"], True)


@pytest.mark.slow
def test_the_documented_checks_pass_and_a_regrade_sees_the_same_requests(tmp_path):
    seed = """
        create extension pg_net; create extension http schema extensions;
        select http_post('https://mail.test/emails', '{"by": "seed"}'::jsonb);"""
    files = {
        "outside/mail.test.yaml": f"{ROUTES}  - {{request: GET /health, status: 204}}",
        "remote/project.sql": seed,
        "remote/functions/invite/index.ts": INVITE,
        "EVAL.py": IMPORTS + CHECKS + MORE_CHECKS,
    }
    folder, stored = write_eval(tmp_path / "evals/mail", files), tmp_path / "results"
    with start(folder, results=stored) as attempt:
        said = attempt.shell("curl -s https://mail.test/emails -d by=agent; curl -si mail.test/health; ls /dev/shm")
        record = attempt.grade()
    assert "API key is invalid" in said.text and "503" in said.text and "outside.sock" not in said.text
    assert (record.outcome, list(results(record).values())) == ("passed", [True] * 4), (record.error, notes(record))

    (folder / "EVAL.py").write_text(files["EVAL.py"].replace("everyone_reaches", "all_reach"))
    [again] = supaevals("regrade", "--results", stored, "--evals-dir", folder.parent, "--json").records
    assert again["outcome"] == "passed" and "all reach it" in [check["name"] for check in again["checks"]]


@pytest.mark.slow
def test_a_route_that_the_eval_lacks_is_not_the_agents_failure(tmp_path):
    files = {
        "outside/mail.test.yaml": ROUTES,
        "remote/functions/invite/index.ts": INVITE.replace("/emails", "/emails/batch"),
        "EVAL.py": IMPORTS + CHECKS,
    }
    record = play(write_eval(tmp_path, files)).record
    assert (record.outcome, record.flags) == ("error", ["not built: POST mail.test/emails/batch"])
