"""The real CLI against the docker stand-in. The tests of a module share one stack."""

import json

import jwt
import pytest

from supaevals.stack.local.stack import SERVE_FUNCTIONS
from tests.support.cli import write_files
from tests.support.machines import PSQL, laptop
from tests.support.projects import hosted_project

pytestmark = pytest.mark.slow

PORT = 54331
FILES = {
    "supabase/config.toml": f"""
        project_id = "notes"
        [api]
        port = {PORT}
        schemas = ["public", "extra"]
        max_rows = 2
        [db.settings]
        work_mem = "7MB"
        [auth]
        jwt_expiry = 600
        minimum_password_length = "env(PASSWORD_LENGTH)"
        [auth.email.template.recovery]
        subject = "Lost it?"
        content_path = "./supabase/recovery.html"
        [auth.sessions]
        timebox = "24h"
        [storage.buckets.pictures]
        public = true
        objects_path = "./pictures"
        [functions.greet]
        verify_jwt = false
    """,
    ".env": "PASSWORD_LENGTH=12\n",
    "supabase/recovery.html": "<p>Your own {{ .Token }}</p>",
    "supabase/pictures/cat.txt": "meow",
    "supabase/migrations/20240101000000_notes.sql": "create schema extra; create table notes (id int primary key);",
    "supabase/seed.sql": "insert into notes values (1), (2), (3);",
    "supabase/functions/.env": 'GREETING="hello\nthere"\n',
    "supabase/functions/_shared/mark.ts": 'export const mark = "!";',
    "supabase/functions/greet/index.ts": """
        import { mark } from "../_shared/mark.ts";
        Deno.serve(() => new Response(Deno.env.get("GREETING") + mark));
    """,
}


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    with laptop(write_files(tmp_path_factory.mktemp("local"), FILES)) as machine:
        yield machine


@pytest.fixture(autouse=True)
def _tidy_workspace(machine):
    yield
    machine.sh("git checkout -q .; git clean -qfd")


def post(machine, path, body):
    return machine.http(path, f"--json '{json.dumps(body)}'", PORT)


def test_the_machine_has_its_programs(machine):
    assert machine.sh("git log --format=%s; git status --short") == "Initial commit"
    machine.sh("node -v; npm -v; deno -v; psql -V; python -c 'from supabase import create_client'")


def test_status_gives_the_keys_that_checks_use(machine):
    status, at = json.loads(machine.sh("supabase status -o json")), machine.stack.projects["local"]
    names = "API_URL", "DB_URL", "ANON_KEY", "SERVICE_ROLE_KEY", "PUBLISHABLE_KEY", "SECRET_KEY"
    assert {name: status[name] for name in names} == {name: at.variables()[name] for name in names}


def test_the_api_follows_the_config_and_needs_no_key(machine):
    assert machine.http("/rest/v1/notes", port=PORT) == (200, [{"id": 1}, {"id": 2}])
    assert machine.stack.projects["local"].api_schemas == ("public", "extra")
    assert machine.sql("show work_mem") == "7MB"
    assert machine.http("/storage/v1/object/public/pictures/cat.txt", port=PORT) == (200, "meow")
    machine.sh(f"curl -sf kong:8000/rest/v1/notes; curl -sf host.docker.internal:{PORT}/rest/v1/notes")


def test_only_the_secret_key_is_the_service_role(machine):
    at = machine.stack.projects["local"]
    keys = at.secret_key, at.publishable_key, "sb_secret_wrong"
    assert [machine.http("/auth/v1/admin/users", f"-H 'apikey: {key}'", PORT)[0] for key in keys] == [200, 403, 401]


def test_auth_follows_the_config_and_dotenv(machine):
    assert post(machine, "/auth/v1/signup", {"email": "a@example.com", "password": "elevenchars"})[0] == 422
    _, session = post(machine, "/auth/v1/signup", {"email": "a@example.com", "password": "twelve-chars"})
    claims = jwt.decode(session["access_token"], options={"verify_signature": False})
    assert claims["exp"] - claims["iat"] == 600
    assert post(machine, "/auth/v1/recover", {"email": "a@example.com"})[0] == 200
    _, mail = machine.http("/api/v1/message/latest", port=54324)
    assert (mail["Subject"], mail["HTML"][:12]) == ("Lost it?", "<p>Your own ")


def test_a_function_runs_the_workspace_as_it_is_now(machine):
    assert machine.http("/functions/v1/greet", port=PORT) == (200, "hello\nthere!")
    machine.write("supabase/functions/_shared/mark.ts", 'export const mark = "?";')
    assert machine.http("/functions/v1/greet", port=PORT) == (200, "hello\nthere?")


def test_a_function_gets_no_file_from_outside_the_workspace(machine, tmp_path):
    write_files(tmp_path, {"mark.ts": 'export const mark = "outside";'})
    machine.sh(f"ln -sf {tmp_path}/mark.ts supabase/functions/_shared/mark.ts; mkfifo supabase/functions/pipe")
    assert machine.http("/functions/v1/greet", port=PORT)[1]["code"] == "BOOT_ERROR"
    machine.sh("rm supabase/functions/pipe")


def test_functions_serve_shows_logs_and_takes_an_env_file(machine):
    machine.write(
        "supabase/functions/say/index.ts", 'Deno.serve(() => (console.log(Deno.env.get("A")), new Response()))'
    )
    machine.sh(f"""
        echo A=from-the-file > other.env
        supabase functions serve --env-file other.env --no-verify-jwt > served.log 2>&1 &
        until grep -q 'Serving functions' served.log; do sleep 0.2; jobs %1; done
        curl -sf 127.0.0.1:{PORT}/functions/v1/say
        until grep -q from-the-file served.log; do sleep 0.2; jobs %1; done
    """)


def test_settling_serves_new_functions_with_their_own_config(machine):
    machine.sh("supabase functions new fresh")
    machine.write("supabase/functions/locked/index.ts", "Deno.serve(() => new Response())")
    assert machine.http("/functions/v1/fresh", port=PORT) == (404, "Function not found")
    machine.stack.prepare_for_grading()
    key = f"-H 'apikey: {machine.stack.projects['local'].publishable_key}'"
    answer = machine.http("/functions/v1/fresh", f"""{key} --json '{{"name": "Ada"}}'""", PORT)
    assert answer == (200, {"message": "Hello Ada!"})
    assert [machine.http("/functions/v1/locked", each, PORT)[0] for each in ("", key)] == [401, 200]


def test_functions_stay_served_however_slowly_the_shell_that_served_them_ends(machine):
    machine.write("supabase/functions/say/index.ts", 'Deno.serve(() => (console.log("hello"), new Response()))')
    key = f"-H 'apikey: {machine.stack.projects['local'].publishable_key}'"
    # A CLI that outlives the script now has a line to print, and all the time that it needs to end.
    machine.sh(f"""{SERVE_FUNCTIONS}
        curl -sf {key} 127.0.0.1:{PORT}/functions/v1/say
        while grep -qsx supabase /proc/[0-9]*/comm; do sleep 0.05; done
    """)
    assert machine.http("/functions/v1/say", key, PORT)[0] == 200


def test_diff_then_reset_keeps_the_change_and_reseeds(machine):
    machine.sql("alter table notes add body text; delete from notes")
    diff = machine.sh("supabase db diff 2>diff.log | tee supabase/migrations/20240102000000_body.sql")
    assert "does not manage" not in machine.sh("cat diff.log")
    assert " ".join(diff.split()) == 'ALTER TABLE "public"."notes" ADD COLUMN "body" text;'
    machine.sh("supabase db reset")
    assert machine.http("/rest/v1/notes?id=eq.3", port=PORT) == (200, [{"id": 3, "body": None}])


def test_a_declarative_schema_gives_a_migration(machine):
    machine.write("supabase/schemas/notes.sql", "create schema extra; create table notes (id int primary key, n int);")
    machine.sh("supabase db schema declarative sync --name count --no-apply")
    assert 'ADD COLUMN "n" integer' in machine.sh("cat supabase/migrations/*_count.sql")


def test_pgtap_tests_pass_and_fail(machine):
    for name, table in (("good", "notes"), ("bad", "nothing")):
        test = f"begin; select plan(1); select has_table('{table}'); select * from finish(); rollback;"
        machine.write(f"supabase/tests/{name}.sql", test)
    done = machine.attempt("supabase test db")
    assert done.status == 1
    assert "good.sql .. ok" in done.stdout
    assert '# Failed test 1: "Table nothing should exist"' in done.stdout


def test_a_schema_dump_loads_as_a_seed(machine):
    with hosted_project(machine.sh("supabase db dump")) as copy:
        assert copy.sql("select count(*), has_table_privilege('anon', 'notes', 'select') from notes") == [(0, True)]


def test_types_are_generated(machine):
    assert "notes" in machine.sh("supabase gen types")


def test_docker_lists_inspects_and_runs_psql(machine):
    assert machine.sh("docker ps --filter name=supabase_db --format '{{.Names}}'") == "supabase_db_notes"
    assert machine.sh("docker inspect -f '{{.State.Health.Status}}' supabase_db_notes") == "healthy"
    assert machine.sh("docker exec -i supabase_db_notes psql -U postgres -At", "select 6 * 7") == "42"


def test_a_stopped_service_does_not_answer(machine):
    machine.sh("docker stop supabase_rest_notes")
    assert machine.http("/rest/v1/notes", port=PORT)[0] == 503
    machine.sh("docker start supabase_rest_notes")
    assert machine.http("/rest/v1/notes", port=PORT)[0] == 200


def test_cron_calls_a_function_after_a_reset_until_the_stack_settles(tmp_path):
    job = f"select net.http_get('http://host.docker.internal:{PORT}/functions/v1/greet')"
    jobs = f"create extension pg_cron; create extension pg_net; select cron.schedule('greet', '1 seconds', $${job}$$);"
    with laptop(write_files(tmp_path, {**FILES, "supabase/migrations/20240103000000_jobs.sql": jobs})) as fresh:
        fresh.sh("supabase db reset")
        answered = "select count(*) > 0 from net._http_response where content like 'hello%'"
        fresh.sh(f"""until [ "$({PSQL} -c "{answered}")" = t ]; do sleep 0.3; done""")
        fresh.stack.prepare_for_grading()
        runs = "select count(*) from cron.job_run_details"
        before, after = fresh.sql(f"{runs}; select pg_sleep(2.5); {runs}").split()
        assert before == after
