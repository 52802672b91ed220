import json

import pytest

from supaevals.catalog.evals import read_eval
from tests.support.attempts import notes, play, results
from tests.support.cli import supaevals, write_eval, write_files

SEED = """\
    select pg_temp.add_user(gen_random_uuid(), 'maya@example.com');
    create table notes (id uuid primary key default gen_random_uuid(), user_id uuid references auth.users, title text);
    insert into notes (user_id, title) select id, 'Plans' from auth.users;
"""
FIX = "alter table notes enable row level security; create policy own on notes using (user_id = auth.uid())"
REFERENCE = f"steps: [sql: '{FIX}', say: Done.]"
PLAIN = """\
from supaevals.checks import goal
@goal
def scribbles(project):
    project.sql("update notes set user_id = null")
"""
WITH_TWIN = f"""{PLAIN}
from supaevals.checks import Twin
twin = Twin()
@goal
def alike(project):
    twin.expect_same()
"""
FILES = {"remote/project.sql": SEED, "EVAL.py": WITH_TWIN, "solutions/reference.yaml": REFERENCE}


@pytest.mark.parametrize(("checks", "counts"), [(PLAIN, False), (WITH_TWIN, True)])
def test_the_reference_is_part_of_the_grading_only_with_a_twin(tmp_path, checks, counts):
    def digests(reference):
        return read_eval(
            write_eval(tmp_path, FILES | {"EVAL.py": checks, "solutions/reference.yaml": reference})
        ).digests

    first = digests(REFERENCE)
    assert digests(f"# A comment.\n{REFERENCE.replace('Done', 'Mended')}") == first
    other = digests(REFERENCE.replace("own", "mine"))
    assert (other.task, other.checks != first.checks) == (first.task, counts)


@pytest.mark.slow
def test_a_twin_that_is_added_later_regrades_stored_attempts(tmp_path):
    folder = write_eval(tmp_path / "evals/notes", FILES | {"EVAL.py": PLAIN})
    assert supaevals("run", "--evals-dir", "evals", "--experiment", "reference,noop", cwd=tmp_path).status == 0
    write_files(folder, {"EVAL.py": WITH_TWIN})
    ran = supaevals("regrade", "--evals-dir", "evals", "--json", cwd=tmp_path)
    assert {each["experiment"]: each["outcome"] for each in ran.records} == {"reference": "passed", "noop": "failed"}
    assert "anon can read the notes row 'Plans'; in the reference they cannot" in ran.stdout
    assert ran.stderr.count("Surveying the twin") <= 1


@pytest.mark.slow
def test_a_twin_that_cannot_be_made_is_an_error(tmp_path):
    write_eval(tmp_path, FILES | {"solutions/reference.yaml": "steps: [sql: drop table nothing]"})
    record = play(tmp_path, {"sql": FIX}).record
    assert (record.outcome, results(record)) == ("error", {"scribbles": True, "alike": None})
    assert "the twin could not be made" in notes(record)["alike"]


@pytest.mark.slow
def test_a_reference_that_leaves_its_migration_unapplied_makes_no_twin(tmp_path):
    migrate = f"echo '{FIX}' > supabase/migrations/2_fix.sql"
    files = {
        "EVAL.py": WITH_TWIN,
        "local/supabase/config.toml": 'project_id = "notes"',
        "local/supabase/migrations/1_notes.sql": SEED.replace(
            "select pg_temp.add_user(", "insert into auth.users (id, email) values ("
        ),
    }
    write_eval(tmp_path, files | {"solutions/reference.yaml": json.dumps({"steps": [{"shell": migrate}]})})
    assert "does not apply supabase/migrations/2_fix.sql" in notes(play(tmp_path).record)["alike"]


LACKING = """
    create function valid() returns trigger language plpgsql as
      'begin perform extensions.id_encode(1); return new; end';
    create trigger valid before insert on notes for each row execute function valid();
"""
KEEPS_ACCESS = """\
from supaevals.checks import Twin, goal, keep
twin = Twin()
@goal
def is_closed(project):
    twin.expect_no_more()
@keep
def owners_go_on(project):
    twin.expect_no_less()
"""


@pytest.mark.slow
def test_a_refusal_for_want_of_an_extension_is_our_error(tmp_path):
    write_eval(tmp_path, FILES | {"EVAL.py": KEEPS_ACCESS})
    record = play(tmp_path, {"sql": "create extension pg_hashids"}, {"sql": f"{FIX}; {LACKING}"}).record
    assert (record.outcome, results(record)) == ("error", {"is closed": True, "owners go on": None})
