"""`supaevals audit FOLDER`, and the disposable copy that it runs on."""

import json
import shutil
import socket
from pathlib import Path

import pytest

from supaevals.audit.intent import Intent
from supaevals.audit.project_copy import copy_of_database
from supaevals.core.errors import InputError
from tests.support.cli import supaevals, write_files
from tests.support.projects import hosted_project

pytestmark = pytest.mark.slow

NOTES = """
create table notes (id int primary key, user_id uuid references auth.users, body text);
alter table notes enable row level security;
create policy members on notes for select to authenticated using (true);
"""


def test_a_folder_is_audited_with_its_functions_and_nothing_leaves(tmp_path):
    app = shutil.copytree(Path(__file__).with_name("app"), tmp_path / "app")
    with socket.create_server(("127.0.0.1", 0)) as outside:
        calls_out = f"Deno.serve(() => fetch('http://127.0.0.1:{outside.getsockname()[1]}/'));"
        write_files(app, {"supabase/functions/calls-out/index.ts": calls_out})
        ran = supaevals("audit", app, "--json", "--out", tmp_path / "a.sarif", env={"SUPABASE_DB_URL": "unused"})
        outside.setblocking(False)
        with pytest.raises(BlockingIOError):
            outside.accept()
    assert (ran.status, ran.json["verdict"]) == (1, "needs-attention")
    found = {each["object"]: each for each in ran.json["findings"]}
    assert {name: each["in_plain_words"] for name, each in found.items() if each["kind"] == "function"} == {
        "functions.invoice": "Anyone who signs up can read other people's billing_address and total "
        "through the Edge Function invoice.",
        "functions.printout": "Anyone who signs up can read other people's billing_address "
        "through the Edge Function printout.",
        "functions.by-path": "Anyone on the internet, without signing in, can read other people's total "
        "through the Edge Function by-path.",
        "functions.rename": "Anyone on the internet, without signing in, can change other people's title "
        "through the Edge Function rename. They can also delete other people's data.",
    }
    assert found["public.orders"]["proved"]
    assert "functions.join" in {each["object"] for each in ran.json["questions"]}
    assert [line.split()[3] for line in ran.json["unchecked"]] == ["broken", "calls-out"]
    assert ("missing.ts" in ran.json["unchecked"][0], "outside service" in ran.json["unchecked"][1]) == (True, True)
    (run,) = json.loads((tmp_path / "a.sarif").read_text())["runs"]
    places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert {("supabase/migrations/2_orders.sql", 3), ("supabase/functions/invoice/index.ts", 1)} <= {
        (place["artifactLocation"]["uri"], place["region"]["startLine"]) for place in places
    }


def test_a_broken_migration_and_closed_sign_ups_leave_it_incomplete_until_settled(tmp_path):
    files = {
        "config.toml": "[auth]\nenable_signup = false\n",
        "migrations/1_broken.sql": "\nselect nonsense;",
        "migrations/2-notes.sql": NOTES,
    }
    folder = write_files(tmp_path / "supabase", files)
    ran = supaevals("audit", tmp_path, "--json")
    assert (ran.status, ran.json["verdict"], ran.json["findings"]) == (3, "incomplete", [])
    assert '1_broken.sql:2: column "nonsense" does not exist' in ran.json["unchecked"][0]
    assert ran.json["questions"][0]["question"].startswith("Any signed-in user can read")
    (folder / "migrations/1_broken.sql").unlink()
    ran = supaevals("audit", tmp_path, "--ask", stdin="y\n")
    assert (ran.status, ran.stdout.splitlines()[-1]) == (0, "OK.")
    assert (folder / "audit.yaml").read_text() == "signedIn:\n  read: [notes]\n"


def test_answers_in_the_terminal_lead_from_a_shared_question_to_a_proved_fix(tmp_path):
    sql = "".join(
        f"""create table {name} (id serial primary key, {columns});
        alter table {name} enable row level security;
        create policy shown on {name} for select using (true);"""
        for name, columns in {"opening_hours": "day text", "suppliers": "name text, discount int"}.items()
    )
    sql += "create table pets (id serial primary key, owner_id uuid not null references auth.users, phone text);"
    write_files(tmp_path / "supabase", {"migrations/1_vet.sql": sql})
    ran = supaevals("audit", tmp_path, "--ask", "--json", stdin="y\nn\ny\n")
    assert "id, name and discount in suppliers" in " ".join(ran.stderr.split())
    fixes = {each["object"]: each["fix"] for each in ran.json["findings"]}
    assert (set(fixes), ran.json["questions"]) == ({"public.pets", "public.suppliers"}, [])
    assert 'drop policy if exists "shown" on "public"."suppliers"' in fixes["public.suppliers"]
    assert '"Owners can read"' in fixes["public.pets"]


def test_sql_can_be_tried_on_a_copy_and_leaves_no_trace():
    with hosted_project(NOTES) as live, copy_of_database(live.at.db_url, Intent()) as copy:
        assert copy.audit("alter policy members on notes using (user_id = auth.uid())").verdict == "ok"
        assert [each.object for each in copy.audit().findings] == ["public.notes"]
        with pytest.raises(InputError, match='policy "other"'):
            copy.audit("drop policy other on notes")


@pytest.mark.parametrize(
    ("arguments", "message"), [([], "give your project's folder"), ([".", "--db-url", "x"], "leave it out")]
)
def test_it_takes_a_folder_or_a_database(arguments, message):
    ran = supaevals("audit", *arguments, env={"SUPABASE_DB_URL": ""})
    assert (ran.status, message in ran.stderr) == (2, True)
