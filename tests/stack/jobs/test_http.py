"""The `http` extension, against a stand-in within the test's own sandbox."""

import json

import psycopg
import pytest

from supaevals.core.outside import OutsideRoute, RequestPattern
from supaevals.core.project import Seed, SqlFile
from supaevals.stack.stack import serve
from tests.support.projects import Hosted

SQL = """
create extension http with schema extensions;
create function public.relay() returns int stable language sql
as $$ select status from http_get('https://api.test/echo') $$;
"""
ROUTES = [
    OutsideRoute(RequestPattern(path="/echo"), 201, {"x-kind": "echo"}, {"body": "{{body.a}}", "query": "{{query.a}}"}),
    OutsideRoute(RequestPattern("PATCH", "/key", {"x-key": "é".encode().decode("latin-1")}), body="it's \\ é"),
    OutsideRoute(RequestPattern(path="/moved"), 302, {"location": "/echo"}),
    OutsideRoute(RequestPattern(path="/slow"), delay=600),
    OutsideRoute(RequestPattern(path="/binary"), body="a\0b"),
]


@pytest.fixture(scope="module")
def hosted():
    with serve(Seed(sql=(SqlFile("project.sql", SQL),)), services={"api.test": ROUTES}) as served:
        project = Hosted(served.stack, served.endpoints)
        project.sql(
            "alter database postgres set http.curlopt_timeout = 60", role="supabase_admin"
        )  # For busy machines.
        yield project
        assert served.stack.faults().crashes == []


@pytest.mark.parametrize(
    ("call", "echo"),
    [
        ("""http_get('https://api.test/echo', '{"a": "b &é"}')""", {"body": None, "query": "b &é"}),
        ("http_get('api.test/moved')", {"body": None, "query": None}),
        ("""http_post('https://api.test/echo', '{"a": 1.50}')""", {"body": "1.5", "query": None}),
        *(
            (
                f"""http_{method}('https://api.test/echo', '{{"a": 1}}', 'application/json')""",
                {"body": 1, "query": None},
            )
            for method in ("post", "put", "patch", "delete")
        ),
    ],
)
def test_a_request_returns_its_response(hosted, call, echo):
    kind = "(select value from unnest(headers) where field = 'x-kind')"
    [(*about, content)] = hosted.sql(f"select status, content_type, {kind}, content from {call}")
    assert (about, json.loads(content)) == ([201, "application/json", "echo"], echo)


def test_a_request_takes_any_method_and_headers(hosted):
    request = "('PATCH', 'https://api.test/key', array[http_header('X-Key', 'é')], null, null)::http_request"
    assert hosted.sql(f"select content from http({request})") == [("it's \\ é",)]
    assert hosted.sql("select status, content from http_head('https://api.test/moved')") == [(302, None)]


def test_anon_can_send_from_a_read_only_transaction(hosted):
    assert hosted.http().get("/rest/v1/rpc/relay").json() == 201


def test_values_are_encoded_as_a_form_needs(hosted):
    data = """'{"b": [1], "a": null, "on": true}'::jsonb"""
    assert hosted.sql(f"select urlencode('a b~*/é'), urlencode({data})") == [("a+b~%2A%2F%C3%A9", "a=&on=true")]


def test_options_last_for_the_session(hosted):
    with hosted.connect() as session:
        session.execute("select http_set_curlopt('CURLOPT_TIMEOUT_MS', '50')")
        assert ("CURLOPT_TIMEOUT_MS", "50") in session.execute("select * from http_list_curlopt()").fetchall()
        with pytest.raises(psycopg.InternalError, match="Operation timed out after"):
            session.execute("select http_get('https://api.test/slow')")
        session.execute("select http_reset_curlopt()")
        assert session.execute("select * from http_list_curlopt()").fetchall() == []


@pytest.mark.parametrize(
    ("statement", "message", "gaps"),
    [
        ("select http_get(null)", "uri is NULL", []),
        ("select http_post('https://api.test/echo', 'a', null)", "content_type is NULL", []),
        ("select http_get('file:///data/PG_VERSION')", "Unsupported protocol", []),
        ("select http_set_curlopt('CURLOPT_URL', 'a')", "not available for run-time configuration", []),
        ("set statement_timeout = 50; select http_get('https://api.test/slow')", "statement timeout", []),
        ("select http_get('https://api.test/binary')", "not available", ["A binary response in the http extension"]),
        ("select http_get('https://none.test')", "Could not resolve host: none.test", ["Reaching none.test by http()"]),
    ],
)
def test_a_request_fails_with_its_cause(hosted, statement, message, gaps):
    known = len(hosted.stack.faults().unbuilt)
    with pytest.raises(psycopg.Error, match=message):
        hosted.sql(statement)
    assert [each.what for each in hosted.stack.faults().unbuilt[known:]] == gaps
