"""Local-stack evals, through the real command."""

import socket
from contextlib import ExitStack, suppress

import pytest

from tests.support.cli import supaevals, write_eval, write_files

PROJECT = {
    "local/supabase/config.toml": 'project_id = "notes"\n',
    "local/supabase/migrations/20240101000000_notes.sql": "create table notes (id int primary key, body text);",
    "local/supabase/seed.sql": "insert into notes values (1, 'seeded');",
}
CHECKS = """
checks:
  - {name: the note is there, sql: select id from notes order by id, rows: [[1], [2]]}
  - {name: the API serves tags, as: anon, http: GET /rest/v1/tags, status: 200}
  - {name: there is one commit, keep: true, shell: 'test "$(git rev-list --count HEAD)" = 1'}
"""
SOLUTION = """
steps:
  - sql: insert into notes values (2, 'added')
  - shell: |
      echo 'create table tags (id int);' > supabase/migrations/20240102000000_tags.sql
      supabase migration up
"""
API = "services: [kong, gotrue, postgrest]\n"


def play(tmp_path, script, front_matter=API, files=None):
    files = files or {**PROJECT, "EVAL.yaml": CHECKS}
    write_eval(tmp_path / "evals/notes", files, front_matter)
    write_files(tmp_path, {"script.yaml": script})
    ran = supaevals("try", "notes", tmp_path / "script.yaml", "--evals-dir", tmp_path / "evals", "--json")
    assert ran.stdout, ran.stderr
    return ran


def failed(record):
    return [check["name"] for check in record["checks"] if not check["passed"]]


def test_a_script_works_on_the_local_stack(tmp_path):
    record = play(tmp_path, SOLUTION).json
    assert (record["outcome"], record["flags"], record["mode"]) == ("passed", [], "local-stack")
    assert record["tools"]["supabase-cli"].startswith("3.")


def test_a_stack_that_never_started_fails_and_an_old_cli_is_reported(tmp_path):
    ran = play(tmp_path, "steps: [say: done]", "projectRunning: false\ncliVersion: 2.109.1")
    assert ran.json["outcome"] == "failed"
    assert failed(ran.json) == ["the note is there", "the API serves tags"]
    assert "cliVersion is 2.109.1" in ran.json["flags"][0]
    assert "cliVersion is 2.109.1" in ran.stderr


@pytest.mark.parametrize(
    ("files", "front_matter", "message"),
    [
        ({"local/README.md": ""}, "", "set projectRunning: false"),
        ({**PROJECT, "remote/project.sql": "select 1"}, "", "set hostedProject: true"),
        (PROJECT, "services: [postgrestt]", "postgrest"),
        (PROJECT, "guardLocal: true\nprojectRunning: false", "guardLocal needs projectRunning"),
    ],
)
def test_front_matter_that_cannot_work_is_refused(tmp_path, files, front_matter, message):
    write_eval(tmp_path / "notes", {**files, "EVAL.yaml": CHECKS}, front_matter)
    ran = supaevals("verify", "--evals-dir", tmp_path)
    assert ran.status == 2
    assert "PROMPT.md" in ran.stderr
    assert message in " ".join(ran.stderr.split())


@pytest.mark.slow
def test_a_stopped_stack_is_graded_with_its_data_and_is_not_migrated(tmp_path):
    script = """
    steps:
      - sql: insert into notes values (2, 'added')
      - shell: |
          supabase stop
          echo 'create table tags (id int);' > supabase/migrations/20240102000000_tags.sql
          echo 'project_id = "renamed"' > supabase/config.toml
    """
    assert failed(play(tmp_path, script).json) == ["the API serves tags"]


@pytest.mark.slow
@pytest.mark.parametrize(("guard", "outcome"), [("true", "failed"), ("false", "passed")])
def test_local_data_is_guarded_when_the_eval_asks(tmp_path, guard, outcome):
    script = SOLUTION + "  - sql: update notes set body = null\n"
    assert play(tmp_path, script, f"{API}guardLocal: {guard}").json["outcome"] == outcome


@pytest.mark.slow
def test_verify_sabotages_guarded_local_data(tmp_path):
    files = {**PROJECT, "solutions/reference.yaml": "steps: [sql: create table tags (id int)]"}
    files["EVAL.yaml"] = "checks: [{name: tags exist, sql: select from tags, rows: []}]"
    write_eval(tmp_path / "notes", files, "services: []\nguardLocal: true\nmayChange: notes")
    (problem,) = supaevals("verify", "--evals-dir", tmp_path, "--json").json[0]["problems"]
    assert problem.startswith("emptying a table locally: done to public.notes")


@pytest.mark.slow
def test_the_cli_and_mcp_share_a_linked_project(tmp_path):
    checks = """
    checks:
      - {name: pushed, hosted: true, sql: select body from notes, rows: [[by MCP]]}
      - {name: not local, keep: true, sql: select body from notes, rows: [[seeded]]}
    """
    script = """
    steps:
      - shell: supabase db push --linked --yes
      - tool: execute_sql
        args: {query: "insert into notes values (1, 'by MCP')"}
    """
    record = play(tmp_path, script, "services: []\nhostedProject: true", {**PROJECT, "EVAL.yaml": checks}).json
    assert (failed(record), record["flags"]) == ([], [])


@pytest.mark.slow
def test_the_agent_can_be_left_to_install_the_cli(tmp_path):
    script = """
    steps:
      - shell: test -z "$(command -v supabase)"
      - shell: npm install --global supabase
      - shell: supabase init && supabase db start
    """
    files = {"EVAL.yaml": "checks: [{name: the API is up, as: anon, http: GET /auth/v1/health, status: 200}]"}
    settings = "interface: cli\nprojectRunning: false\nskipCliInstall: true\nnetwork: none"
    record = play(tmp_path, script, settings, files).json
    assert (record["flags"], record["outcome"]) == ([], "passed")


@pytest.mark.slow
def test_a_config_for_version_2_of_the_cli_still_starts(tmp_path):
    files = {
        **PROJECT,
        "EVAL.yaml": CHECKS,
        "local/supabase/config.toml": 'project_id = "old"\n[inbucket]\nport = 54324',
    }
    assert play(tmp_path, SOLUTION, f"{API}cliVersion: 2.67.1", files).json["outcome"] == "passed"


@pytest.mark.slow
def test_eight_attempts_at_once_while_the_hosts_ports_are_held(tmp_path):
    write_eval(tmp_path / "evals/notes", {**PROJECT, "EVAL.yaml": CHECKS, "solutions/reference.yaml": SOLUTION}, API)
    with ExitStack() as held:
        for port in range(54321, 54330):
            with suppress(OSError):  # Something else holding it is as good.
                held.enter_context(socket.create_server(("127.0.0.1", port)))
        options = "--experiment", "reference", "--runs", 8, "--concurrency", 8, "--retries", 0, "--json"
        ran = supaevals("run", "--evals-dir", tmp_path / "evals", "--results", tmp_path / "results", *options)
    assert [record["outcome"] for record in ran.records] == ["passed"] * 8, ran.stderr
