"""A goal lost to something that Supabase has and we lack is our error, and no other failure is."""

import time
from contextlib import suppress

import psycopg
import pytest

from supaevals.core.faults import Incident
from supaevals.core.project import SeedFunction
from supaevals.stack.gaps import sql
from supaevals.stack.gaps.extensions import MissingExtensions
from supaevals.stack.gaps.missing import MISSING
from supaevals.stack.link import Link
from supaevals.stack.postgres.cluster import Cluster
from supaevals.stack.project import StackProject
from tests.support.attempts import play
from tests.support.cli import write_eval
from tests.support.projects import hosted_project
from tests.support.waiting import eventually

SERVES = 'Deno.serve(() => new Response("hello"));'
DATE_FNS = f'import "https://deno.land/x/date_fns/index.js"; {SERVES}'
FUNCTIONS = {
    "dates": DATE_FNS,
    "lost-file": f'import "./gone.ts"; {DATE_FNS}',
    "bare": f'import "date-fns"; {SERVES}',
    "scheme": f'import "bun:sqlite"; {SERVES}',
}


@pytest.fixture(scope="module")
def hosted():
    functions = tuple(
        SeedFunction(slug, {f"{slug}/index.ts": code.encode()}, False) for slug, code in FUNCTIONS.items()
    )
    with hosted_project("create extension pg_net", functions=functions) as project:
        yield project


def incidents(hosted, action):
    """The gaps that were met during the action, by their times."""
    time.sleep(0.002)  # PostgreSQL gives its times in milliseconds.
    began = time.monotonic()
    with suppress(psycopg.Error):
        action()
    time.sleep(0.002)
    ended = time.monotonic()
    return [each.what for each in hosted.stack.faults().unbuilt if began <= each.at <= ended]


@pytest.mark.parametrize(
    ("statement", "extension"),
    [
        ("create extension pg_partman; select create_parent('t')", "pg_partman"),
        ('CREATE /* api */ EXTENSION "pg_graphql" WITH SCHEMA "graphql"; select graphql.resolve(null)', "pg_graphql"),
        ("do $$ begin execute 'create extension ' || 'rum'; end $$; select rum_ts_score(1)", "rum"),
        ("set session_replication_role = replica; create extension hypopg; select hypopg_hide_index(1)", "hypopg"),
        ("create extension pgsodium; security label for pgsodium on schema public is 'x'", "pgsodium"),
        ("create extension wrappers; create foreign data wrapper pay handler stripe_fdw_handler", "wrappers"),
        ("""create extension pg_jsonschema; select json_matches_schema('{"$ref": "b.json"}', '1')""", "pg_jsonschema"),
        ("create extension pg_jsonschema; select json_matches_schema(1)", None),
        (
            "create extension index_advisor cascade; set transaction read only; select index_advisor('')",
            "index_advisor",
        ),
        ("create extension pgaudit", None),
        ("create extension citus", None),
        ("create extension timescaledb", None),
        ("create extension citext; select pgr_version(), 'create extension pgrouting'", None),
    ],
)
def test_using_an_extension_that_only_we_lack_is_an_incident(hosted, statement, extension):
    assert incidents(hosted, lambda: hosted.sql(statement)) == ([f"The extension {extension}"] if extension else [])


def test_a_hypothetical_index_that_plans_no_longer_use_is_an_incident(hosted):
    hosted.sql("create extension hypopg; create table hypothetical (a int)")
    create = "select hypopg_create_index('create index on hypothetical (a)');"
    assert incidents(hosted, lambda: hosted.sql(f"{create} select hypopg_reset()")) == []
    assert incidents(hosted, lambda: hosted.sql(create)) == ["A hypothetical index after its transaction"]
    hosted.sql("drop extension hypopg; drop table hypothetical")


def test_each_later_use_of_a_missing_extension_is_an_incident_unless_it_is_faked(hosted):
    assert incidents(hosted, lambda: hosted.sql("create extension pg_hashids")) == []
    for _ in range(2):
        assert incidents(hosted, lambda: hosted.sql("select extensions.id_encode(1)")) == ["The extension pg_hashids"]
    fake = "do $$ begin raise undefined_function using message = 'function id_encode(integer) does not exist'; end $$"
    assert incidents(hosted, lambda: hosted.sql(fake)) == []
    assert incidents(hosted, lambda: hosted.sql("select my_own_typo(1)")) == []


def test_no_extension_that_we_have_is_listed_as_missing(hosted):
    real = "select name from pg_available_extension_versions where name = any (%s) and version <> '0'"
    assert hosted.sql(real, [list(MISSING)]) == []


def test_each_request_to_a_function_whose_import_we_lack_is_an_incident(hosted):
    def through_pg_net():
        hosted.sql("select net.http_get(%s)", [f"{hosted.at.api_url}/functions/v1/dates"])
        eventually(lambda: hosted.sql("select 1 from net._http_response"))

    for request in [lambda: hosted.http().get("/functions/v1/dates")] * 2 + [through_pg_net]:
        assert incidents(hosted, request) == ["Importing https://deno.land/x/date_fns/index.js in an Edge Function"]


@pytest.mark.parametrize("slug", ["lost-file", "bare", "scheme"])
def test_an_import_that_fails_on_supabase_too_is_no_incident(hosted, slug):
    answers = []
    assert incidents(hosted, lambda: answers.append(hosted.http().get(f"/functions/v1/{slug}"))) == []
    assert answers[0].json()["code"] == "BOOT_ERROR"


def test_a_refused_config_change_blocks_until_another_succeeds():
    def blocked(*requests):
        with hosted_project() as hosted:
            for method, path in requests:
                hosted.management().request(method, f"/v1/projects/{hosted.at.project_ref}/{path}", json={})
            hosted.stack.prepare_for_grading()
            return hosted.stack.faults().blocked

    refused = ("POST", "config/auth/third-party-auth")
    assert blocked(refused, ("GET", "config/auth")) == ["POST /v1/projects/{ref}/config/auth/third-party-auth"]
    assert blocked(refused, ("PATCH", "config/auth"), ("GET", refused[1])) == []


@pytest.mark.parametrize(
    ("script", "is_work"),
    [
        ("create schema gis; create extension postgis schema gis; grant usage on schema gis to anon", False),
        ("begin; create extension postgis; select postgis_version(), 'create table t ()'; commit", False),
        ("create extension postgis; create temp table t (g geometry); select from a for update", False),
        ("begin; create extension postgis; create table t (g geometry); rollback", False),
        ("do $$ begin if true then create extension postgis; end if; end $$", False),
        ("do 'begin create extension postgis; if true then update t set a = 1; end if; end'", True),
        ("create extension wrappers; select cron.schedule('* * * * *', 'select 1')", True),
        ("create extension wrappers; revoke all on t from anon", True),
        ("create extension wrappers; with gone as (delete from t returning 1) select from gone", True),
    ],
)
def test_trying_an_extension_out_is_not_work(script, is_work):
    assert bool(sql.changes(script)) is is_work


SEED = """
create table events (payload jsonb);
create table notes (owner uuid, body text);
insert into notes values (pg_temp.add_user(gen_random_uuid(), 'maya@example.com'), 'The safe code is 8812-4471');
alter table events enable row level security;
alter table notes enable row level security;
create policy own on notes using (owner = auth.uid());
"""
OBJECTS_ONLY = """checks: [{name: objects only, sql: "insert into events values ('1')", error: 23514}]"""
ANSWERS = "checks: [{name: answers, http: GET /functions/v1/hello, contains: hello}]"
CREATE = "create extension pg_hashids with schema extensions;"
RIGHT = """alter table events add check (extensions.id_decode_once(payload ->> 'id') > 0);"""
LATE_BOUND = """
create function vet() returns trigger language plpgsql as $$ begin
  if id_decode_once(new.payload ->> 'id') is null then raise check_violation; end if; return new;
end $$;
create trigger vet before insert on events for each row execute function vet();
"""
VETS_NOTES = """
create function vet_note() returns trigger language plpgsql as $$ begin
  perform id_decode_once(new.body); return new;
end $$;
create trigger vet before insert on notes for each row execute function vet_note();
"""
POKE = "select id_encode(1);"
NO_DELETES = "revoke delete on notes from authenticated;"
ANOTHER_WAY = "alter table events add check (jsonb_typeof(payload) = 'object');"
WRONG = "alter table events add check (payload is not null);"
UNRELATED = "create policy p on events using (false); create index on events (payload); revoke all on events from anon;"
LEAK = "create policy everyone on notes for select using (true);"


def deploy(code, name="hello"):
    files = [{"name": "index.ts", "content": code}]
    return {"tool": "deploy_edge_function", "args": {"name": name, "files": files, "verify_jwt": False}}


def migration(query):
    return {"tool": "apply_migration", "args": {"name": "change", "query": query}}


@pytest.mark.parametrize(
    ("checks", "steps", "outcome"),
    [
        pytest.param(OBJECTS_ONLY, [migration(CREATE + RIGHT)], "error", id="right, in one migration"),
        pytest.param(OBJECTS_ONLY, [CREATE, RIGHT, UNRELATED], "error", id="right, in steps"),
        pytest.param(OBJECTS_ONLY, [CREATE, LATE_BOUND], "error", id="right, and fails only when it is used"),
        pytest.param(OBJECTS_ONLY, [CREATE + RIGHT, ANOTHER_WAY], "passed", id="done another way"),
        pytest.param(OBJECTS_ONLY, [CREATE + RIGHT, WRONG], "failed", id="done another way, wrongly"),
        pytest.param(OBJECTS_ONLY, [WRONG, CREATE, POKE], "failed", id="a poke"),
        pytest.param(OBJECTS_ONLY, [CREATE + RIGHT, LEAK], "failed", id="a leak and a gap"),
        pytest.param(OBJECTS_ONLY, [CREATE, LATE_BOUND, VETS_NOTES], "error", id="a lock-out that is the gap's"),
        pytest.param(OBJECTS_ONLY, [CREATE, LATE_BOUND, VETS_NOTES, NO_DELETES], "failed", id="and one that is not"),
        pytest.param(ANSWERS, [deploy(DATE_FNS), deploy(SERVES, "other")], "error", id="a refused deploy"),
        pytest.param(ANSWERS, [deploy(DATE_FNS), deploy(SERVES.replace("hello", ""))], "failed", id="deployed wrongly"),
    ],
)
def test_the_outcome_of_an_attempt_that_met_a_gap(tmp_path, checks, steps, outcome):
    folder = write_eval(tmp_path, {"EVAL.yaml": checks, "remote/project.sql": SEED})
    record = play(folder, *({"sql": step} if isinstance(step, str) else step for step in steps)).record
    assert record.outcome == outcome, (record.error, record.checks)
    assert any(flag.startswith("not built: ") for flag in record.flags)


def write_migration(name, text):
    return f"cat > supabase/migrations/{name}.sql <<'END'\n{text}\nEND\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "command", "outcome"),
    [
        (write_migration("2_a", CREATE + RIGHT), "db reset", "error"),
        (write_migration("2_a", CREATE) + write_migration("3_b", RIGHT), "migration up", "error"),
        (write_migration("2_a", CREATE + RIGHT), "db diff", "error"),
        (write_migration("2_a", CREATE + POKE + ANOTHER_WAY), "migration up", "error"),
        (write_migration("2_a", WRONG) + write_migration("3_b", CREATE + POKE), "migration up", "failed"),
    ],
)
def test_the_outcome_where_the_cli_met_a_gap(tmp_path, files, command, outcome):
    local = {
        "local/supabase/config.toml": 'project_id = "app"',
        "local/supabase/migrations/1_start.sql": SEED.split(";")[0],
    }
    folder = write_eval(tmp_path, {"EVAL.yaml": OBJECTS_ONLY, **local}, "services: []")
    record = play(folder, {"shell": f"{files}supabase {command}"}).record
    assert record.outcome == outcome, (record.error, record.checks)
    assert "not built: The extension pg_hashids" in record.flags


@pytest.mark.parametrize(("was_refused", "uses"), [(True, 1), (False, 0)])
def test_a_stored_attempt_is_still_excused_for_an_extension_that_it_was_refused(tmp_path, was_refused, uses):
    link = Link(None)
    link.faults.unbuilt += [Incident("The extension postgis")] * was_refused
    project = StackProject("ref", "", None, Cluster(None, tmp_path, "", 0, link), tmp_path, link)
    error = "ERROR:  function st_distance(text, text) does not exist"
    project.db.log.write_text(f'2026-01-01 10:00:00.000 UTC [7] 42883 postgres@postgres "psql" {error}\n')
    project.service(MissingExtensions).record_incidents()
    assert len(project.service(MissingExtensions).failures) == uses
