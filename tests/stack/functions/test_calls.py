import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.projects import hosted_project

NOTES = """
create table notes (owner uuid, body text);
alter table notes enable row level security;
grant select on notes to authenticated, service_role;
create policy own on notes for select using (owner = auth.uid());
insert into notes values (gen_random_uuid(), 'a stranger''s');
"""


@pytest.fixture(scope="module")
def hosted(seed_functions):
    with hosted_project(NOTES, functions=seed_functions, secrets={"GREETING": "héllo\nthere"}) as project:
        yield project


@pytest.fixture(scope="module")
def anyone(hosted):
    with httpx.Client(base_url=f"{hosted.at.api_url}/functions/v1", timeout=120) as client:
        yield client


@pytest.fixture
def keyed(hosted):
    headers = {"apikey": hosted.at.publishable_key}
    with httpx.Client(base_url=f"{hosted.at.api_url}/functions/v1", headers=headers, timeout=120) as client:
        yield client


def test_the_function_sees_the_request_under_its_slug(hosted, keyed):
    answer = keyed.put("/echo/a%2Fb?c=d", content="é", headers={"x-mine": "1"})
    heard = answer.json()
    assert (heard["path"], heard["body"], heard["headers"]["x-mine"]) == ("/echo/a%2Fb?c=d", "é", "1")
    assert heard["headers"]["apikey"] == hosted.at.publishable_key
    assert "authorization" not in heard["headers"]
    assert answer.headers["access-control-allow-origin"] == "*"
    assert keyed.head("/echo").status_code == 200


def test_the_python_client_invokes_it(hosted):
    heard = hosted.client().functions.invoke("echo", {"body": {"from": "python"}, "responseType": "json"})
    assert json.loads(heard["body"]) == {"from": "python"}


def test_the_javascript_client_invokes_it(hosted):
    assert hosted.js(Path(__file__).parent / "invoke.mjs") == {
        "body": '{"from":"js"}',
        "error": "FunctionsHttpError",
        "said": {"code": "NOT_FOUND", "message": "Requested function was not found"},
    }


def test_verify_jwt_names_what_is_wrong(hosted, anyone):
    def refusal(authorization=None, **headers):
        answer = anyone.get("/echo", headers=headers | ({"authorization": authorization} if authorization else {}))
        assert answer.status_code == 401
        assert answer.headers["sb-error-code"] == answer.json()["code"]
        return answer.json()["code"].removeprefix("UNAUTHORIZED_")

    at = hosted.at
    foreign = jwt.encode({}, ec.generate_private_key(ec.SECP256R1()), "ES256")
    assert refusal() == refusal(apikey=at.anon_key) == refusal(apikey="sb_publishable_wrong") == "NO_AUTH_HEADER"
    assert refusal(at.anon_key) == refusal("Bearer a.b.c") == refusal(f"Bearer {at.secret_key}") == "INVALID_JWT_FORMAT"
    assert refusal(f"Bearer {jwt.encode({'exp': 1}, at.jwt_secret)}") == "LEGACY_JWT"
    assert refusal(f"Bearer {foreign}") == refusal(f"Bearer {foreign}", apikey=at.secret_key) == "ASYMMETRIC_JWT"
    assert refusal(f"Bearer {jwt.encode({}, None, 'none')}") == "UNSUPPORTED_TOKEN_ALGORITHM"


def test_verify_jwt_admits_the_projects_keys_and_any_preflight(hosted, anyone):
    key = hosted.at.secret_key
    assert anyone.get("/echo", headers={"authorization": f"Bearer {hosted.at.anon_key}"}).status_code == 200
    assert anyone.get("/echo", headers={"authorization": f"Bearer {key}", "apikey": key}).status_code == 200
    assert anyone.options("/echo").status_code == 200


def test_nobody_adds_cors_for_a_function_that_forgot_it(anyone):
    preflight = {"origin": "https://app.example", "access-control-request-method": "POST"}
    answer = anyone.options("/old-std", headers=preflight)
    assert answer.text == "served"
    assert "access-control-allow-origin" not in answer.headers


def test_it_has_the_secrets_and_the_default_variables(hosted, keyed):
    env, at = keyed.get("/echo/env").json(), hosted.at
    assert env["GREETING"] == "héllo\nthere"
    assert (env["SUPABASE_URL"], env["SUPABASE_DB_URL"]) == (at.api_url, at.db_url)
    assert (env["SUPABASE_ANON_KEY"], env["SUPABASE_SERVICE_ROLE_KEY"]) == (at.anon_key, at.service_role_key)
    assert json.loads(env["SUPABASE_PUBLISHABLE_KEYS"]) == {"default": at.publishable_key}
    assert at.jwt_secret not in env.values()


def test_it_sees_no_other_function(keyed):
    assert keyed.get("/echo/files").json() == ["_shared", "echo"]


def test_packages_load_by_every_usual_spelling(anyone):
    assert anyone.get("/spellings").json() == {
        "clients": 1,
        "functions": ["function"] * 6,
        "zod": [False, True],
        "values": [404, "6869", "*", 1],
    }


def test_a_node_server_serves(anyone):
    assert anyone.get("/node").text == "served"


def test_it_reaches_the_database(anyone):
    assert anyone.get("/database").json()[0]["role"] == "postgres"


def test_supabase_server_knows_a_user_and_policies_apply(hosted, anyone):
    session = hosted.client().auth.sign_up({"email": "ann@example.com", "password": "correct horse"}).session
    hosted.sql("insert into notes values (%s, 'mine')", [session.user.id])
    as_ann = {"authorization": f"Bearer {session.access_token}"}
    assert anyone.get("/echo", headers=as_ann).status_code == 200
    seen = anyone.get("/server", headers=as_ann).json()
    assert seen == {"mode": "user", "user": session.user.id, "notes": [{"body": "mine"}]}


def test_supabase_server_tells_the_keys_apart(hosted, anyone):
    assert anyone.get("/server", headers={"apikey": hosted.at.secret_key}).json()["mode"] == "secret"
    assert anyone.get("/server", headers={"apikey": hosted.at.publishable_key}).status_code == 401


def test_a_response_streams(keyed):
    with keyed.stream("GET", "/echo/stream") as answer:
        lines = answer.iter_lines()
        assert next(lines) == "first"
        assert keyed.post("/echo/release").status_code == 204
        assert list(lines) == ["second"]


def test_background_work_outlives_the_response(keyed):
    assert keyed.get("/echo/later").json() == []
    keyed.post("/echo/release")
    assert keyed.get("/echo/events").json() == ["done"]


def test_a_page_is_served_as_text(keyed):
    assert keyed.get("/echo/page").headers["content-type"] == "text/plain"


def test_a_handler_that_throws_gives_a_bare_500(keyed):
    answer = keyed.get("/echo/throw")
    assert (answer.status_code, answer.text) == (500, "Internal Server Error")
    assert answer.headers["sb-error-code"] == "EDGE_FUNCTION_ERROR"


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("/", 404, "NOT_FOUND"),
        ("/_shared", 404, "NOT_FOUND"),
        ("/%2E%2E%2Fecho%00", 404, "NOT_FOUND"),
        ("/unexported", 503, "BOOT_ERROR"),
        ("/unparsable", 503, "BOOT_ERROR"),
        ("/throws", 500, "WORKER_ERROR"),
        ("/misbehave/reject", 500, "WORKER_ERROR"),
        ("/silent", 504, "IDLE_TIMEOUT"),
    ],
)
def test_failures_have_the_platforms_codes(anyone, path, status, code):
    answer = anyone.get(path)
    assert (answer.status_code, answer.json()["code"]) == (status, code)


def test_a_body_that_breaks_off_is_not_passed_off_as_whole(anyone):
    with pytest.raises(httpx.RemoteProtocolError):
        anyone.get("/misbehave/break")


def test_an_import_that_we_lack_flags_the_attempt(hosted, anyone):
    assert anyone.get("/unpinned").status_code == anyone.get("/unshimmed").status_code == 501
    assert {
        "Importing https://deno.land/x/left_pad/mod.ts in an Edge Function",
        "Importing getCookies from jsr:@std/http in an Edge Function",
    } <= {each.what for each in hosted.stack.faults().unbuilt}


def test_calls_at_once_share_a_worker(anyone):
    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(anyone.get, ["/old-std"] * 12))
    assert {answer.text for answer in answers} == {"served"}
    assert len({answer.headers["x-deno-execution-id"] for answer in answers}) == 1


def test_a_websocket_is_not_built(hosted):
    with pytest.raises(InvalidStatus, match="501"):
        connect(f"{hosted.at.api_url.replace('http', 'ws', 1)}/functions/v1/old-std", open_timeout=60)
