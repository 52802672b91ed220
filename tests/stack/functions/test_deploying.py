import hashlib
import json

import httpx
import pytest

from supaevals.agents.mcp.client import supabase_mcp
from supaevals.core.errors import InputError
from supaevals.core.project import SeedFunction
from tests.support.projects import hosted_project

SAYS_SECRET = "Deno.serve(() => Response.json(Deno.env.get('WORD') ?? null))"


@pytest.fixture(scope="module")
def hosted(seed_functions):
    with hosted_project(functions=seed_functions) as project:
        yield project


@pytest.fixture(scope="module")
def api(hosted):
    with hosted.management() as client:
        client.base_url = f"{hosted.at.management_url}/v1/projects/{hosted.at.project_ref}"
        yield client


def deploy(api, slug, files, params=(), **metadata):
    parts = [("file", (path, text.encode())) for path, text in files.items()]
    form = {"metadata": json.dumps({"entrypoint_path": "index.ts", "verify_jwt": False, **metadata})}
    return api.post("/functions/deploy", params={"slug": slug, **dict(params)}, data=form, files=parts)


def call(hosted, path, **headers):
    return httpx.get(f"{hosted.at.api_url}/functions/v1/{path}", headers=headers, timeout=120)


def saying(text):
    return {"index.ts": f"Deno.serve(() => new Response({text!r}))"}


def test_the_mcp_server_deploys_lists_and_reads(hosted):
    files = {
        "index.ts": "import { word } from 'words'; import '../_shared/a.ts'; Deno.serve(() => new Response(word))",
        "deno.json": '{"imports": {"words": "./lib/my words.ts"}}',
        "lib/my words.ts": "export const word: string = 'héllo'",
        "../_shared/a.ts": "",
    }
    project = {"project_id": hosted.at.project_ref}
    with supabase_mcp(hosted.stack.sandbox, hosted.at, 300) as mcp:

        def ask(tool, **arguments):
            reply = mcp.call(tool, project | arguments)
            assert not reply.failed, reply.text
            return json.loads(reply.text)

        uploads = [{"name": name, "content": content} for name, content in files.items()]
        assert ask("deploy_edge_function", name="greet", files=uploads)["version"] == 1
        assert call(hosted, "greet").status_code == 401
        assert call(hosted, "greet", apikey=hosted.at.publishable_key).text == "héllo"
        listed = {each["slug"]: each for each in ask("list_edge_functions")["functions"]}
        assert (listed["greet"]["entrypoint_path"], listed["greet"]["import_map_path"]) == ("index.ts", "deno.json")
        read = {file["name"]: file["content"] for file in ask("get_edge_function", function_slug="greet")["files"]}
        assert read["lib/my words.ts"] == files["lib/my words.ts"]

        seeded = ask("get_edge_function", function_slug="echo")
        again = {key: seeded[key] for key in ("name", "files", "entrypoint_path")}
        assert ask("deploy_edge_function", **again)["version"] == 2


def test_a_new_version_serves_at_once_until_it_is_deleted(hosted, api):
    first = deploy(api, "versions", saying("one")).json()
    assert call(hosted, "versions").text == "one"
    second = deploy(api, "versions", saying("two")).json()
    assert (second["id"], second["version"], call(hosted, "versions").text) == (first["id"], 2, "two")
    assert api.patch("/functions/versions", json={"verify_jwt": True}).json()["verify_jwt"] is True
    assert call(hosted, "versions").status_code == 401
    assert api.delete("/functions/versions").status_code == 200
    assert call(hosted, "versions").status_code == api.get("/functions/versions").status_code == 404


def test_a_bundle_goes_live_only_with_the_bulk_update(hosted, api):
    draft = deploy(api, "staged", saying("staged"), {"bundleOnly": "true"}, import_map_path="").json()
    assert call(hosted, "staged").status_code == 404
    assert api.put("/functions", json=[{**draft, "version": 7}]).status_code == 404
    assert api.put("/functions", json=[draft]).json()["functions"][0]["id"] == draft["id"]
    assert call(hosted, "staged").text == "staged"


def test_the_old_route_creates_a_function_of_one_file(hosted, api):
    wanted = {"slug": "old", "name": "Old", "body": saying("old")["index.ts"], "verify_jwt": False}
    assert [api.post("/functions", json=wanted).status_code for _ in range(2)] == [201, 409]
    assert call(hosted, "old").text == "old"


@pytest.mark.parametrize(
    ("files", "metadata", "reason"),
    [
        ({"index.ts": "import './absent.ts'"}, {}, "Module not found"),
        ({"index.ts": "const x = ;"}, {}, "Expression expected"),
        ({"index.ts": "import '@supabase/supabase-js'"}, {}, "not a dependency"),
        ({"index.ts": "", "deno.json": "{"}, {"import_map_path": "deno.json"}, "Failed to bundle"),
        ({"main.ts": ""}, {}, "Entrypoint path does not exist"),
        ({"index.ts": ""}, {"import_map_path": "deno.json"}, "import map path does not exist"),
        ({"index.ts": "", "../../x.ts": ""}, {}, "outside the function's folder"),
        ({"index.ts": "", "index.ts/x.ts": ""}, {}, "both a file and a folder"),
        ({"index.ts": ""}, {"verify_jwt": "no"}, "verify_jwt"),
    ],
)
def test_what_cannot_be_loaded_is_not_deployed(api, files, metadata, reason):
    answer = deploy(api, "broken", files, **metadata)
    assert answer.status_code == 400
    assert reason in answer.json()["message"]
    assert api.get("/functions/broken").status_code == 404


def test_malformed_requests_are_refused(api):
    assert deploy(api, "../up", saying("")).status_code == 400
    for kind in ("multipart/form-data", "multipart/form-data; boundary=b", "application/json"):
        assert (
            api.post("/functions/deploy?slug=a", content=b"\xff\0", headers={"content-type": kind}).status_code == 400
        )
    for body in ({"name": "A"}, [{"name": "A=", "value": ""}], [{"name": "A", "value": "\0"}]):
        assert api.post("/secrets", json=body).status_code == 400


def test_deploying_an_import_that_we_lack_says_so_and_flags_the_attempt(hosted, api):
    answer = deploy(api, "needy", {"index.ts": "import 'https://deno.land/x/oak/mod.ts'"})
    assert answer.status_code == 501
    assert "deno.land/x/oak" in answer.json()["message"]
    flagged = [each.what for each in hosted.stack.faults().unbuilt]
    assert "Importing https://deno.land/x/oak/mod.ts in an Edge Function" in flagged


def test_a_changed_secret_reaches_the_next_call(hosted, api):
    deploy(api, "secretive", {"index.ts": SAYS_SECRET})
    for word in ("one", "two"):
        assert api.post("/secrets", json=[{"name": "WORD", "value": word}]).status_code == 201
        assert call(hosted, "secretive").json() == word
    digests = {secret["name"]: secret["value"] for secret in api.get("/secrets").json()}
    assert digests["WORD"] == hashlib.sha256(b"two").hexdigest()
    assert "SUPABASE_URL" in digests
    assert [api.request("DELETE", "/secrets", json=["WORD"]).status_code for _ in range(2)] == [200, 404]
    assert call(hosted, "secretive").json() is None


def test_the_platforms_prefix_is_refused_with_the_whole_batch(api):
    answer = api.post("/secrets", json=[{"name": "FINE", "value": "1"}, {"name": "SUPABASE_URL", "value": "1"}])
    assert answer.status_code == 400
    assert "FINE" not in [secret["name"] for secret in api.get("/secrets").json()]


@pytest.mark.slow
def test_calls_and_console_output_are_logged(hosted, api):
    call(hosted, "echo", apikey=hosted.at.publishable_key)
    call(hosted, "throws")
    call(hosted, "misbehave/flood")
    query = "select event_message, log_attributes['event_type'] as type from logs where source like 'function%'"
    rows = api.get("/analytics/endpoints/logs", params={"sql": query}).json()["result"]
    logged = [(row["type"], row["event_message"]) for row in rows]
    assert ("", f"GET | 500 | {hosted.at.api_url}/functions/v1/throws") in logged
    assert ("Log", "heard { method: 'GET' }\n") in logged
    assert any(type == "UncaughtException" and "thrown at the top level" in text for type, text in logged)
    assert sum(text.startswith("xxx") for _, text in logged) < 300


def test_a_seed_with_no_entrypoint_names_the_function():
    empty = SeedFunction("empty", {"empty/main.ts": b""})
    with pytest.raises(InputError, match="functions/empty: Entrypoint"), hosted_project(functions=(empty,)):
        pass


@pytest.mark.slow
def test_pausing_ends_the_workers_and_restoring_starts_fresh_ones(hosted, api):
    before = call(hosted, "old-std").headers["x-deno-execution-id"]
    assert api.post("/pause").is_success
    assert call(hosted, "old-std").status_code == 540
    assert api.post("/restore").is_success
    after = call(hosted, "old-std")
    assert after.text == "served"
    assert after.headers["x-deno-execution-id"] != before
