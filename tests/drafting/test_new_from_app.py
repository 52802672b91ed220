import subprocess

import jwt
import pytest
import yaml

from supaevals.catalog.app import read_app
from supaevals.catalog.evals import read_eval
from supaevals.core.digest import digest, files_under
from supaevals.core.errors import InputError
from supaevals.drafting.copy import Copy, File, copy_of
from supaevals.drafting.draft import draft_eval
from supaevals.drafting.history import open_history
from supaevals.drafting.incompatibilities import incompatibilities
from supaevals.drafting.secrets import redacted
from supaevals.drafting.solution import solution_between
from supaevals.toolchain.tools import tool
from supaevals.verify.proofs import verify
from tests.support.cli import write_files
from tests.support.git import git

# These are put together here, so that no scanner takes this file for a leak.
STRIPE_KEY = "sk_" + "live_" + "hunter2" * 4
SERVICE_KEY, ANON_KEY = (jwt.encode({"role": role}, "k" * 32) for role in ("service_role", "anon"))

BEFORE = {
    ".gitignore": "notes.txt",
    "notes.txt": "hunter2",
    ".env.production": "KEY=hunter2",
    "src/pay.ts": f"export const key = '{STRIPE_KEY}'\n",
    "supabase/config.toml": 'project_id = "notes"\n',
    "supabase/migrations/1_notes.sql": """
        create table books (id uuid primary key default gen_random_uuid(), user_id uuid not null references auth.users);
        create table notes (id serial primary key, book_id uuid not null references books, body text);
        alter table books enable row level security;
        create policy own on books using (user_id = auth.uid());
        create table colours as select 'red' as name;""",
    "supabase/functions/stats/index.ts": "Deno.serve(() => Response.json(1))\n",
}
FIX = {
    "supabase/migrations/2_close_notes.sql": """
        create function owns(book uuid) returns boolean language sql as 'select book in (select id from books)';
        alter table notes enable row level security, add pinned boolean not null default false;
        create index on notes (book_id);
        create policy own on notes using (owns(book_id));""",
    "supabase/functions/stats/index.ts": """
        Deno.serve((request) => Response.json(1, { status: request.method === 'GET' ? 405 : 200 }))\n""",
    "src/pay.ts": "export const key = process.env.KEY\n",
}
ANOTHER_WAY = """
steps:
  - sql: |
      alter table notes add pinned bool default false not null;
      alter table notes enable row level security;
      create policy mine on notes to authenticated
        using (exists (select from books where id = book_id and user_id = auth.uid()));
  - shell: |
      echo "Deno.serve((r) => new Response('', { status: r.method == 'GET' ? 400 : 201 }))" \\
        > supabase/functions/stats/index.ts
"""


def commit(folder, files, message):
    git(write_files(folder, files), "add", "--all")
    git(folder, "commit", "--message", message)


@pytest.fixture
def app(tmp_path):
    """Its config and hooks would leave a file named `ran`, if any of their programs were run."""
    folder = write_files(tmp_path / "app", BEFORE | {".gitattributes": "* filter=spy diff=spy"})
    git(folder, "init", "--template=")
    commit(folder, {}, "Start")
    commit(folder, FIX, "Keep notes private")
    spy = f"touch {tmp_path}/ran"
    for key in ("core.fsmonitor", "core.pager", "filter.spy.smudge", "filter.spy.clean", "diff.spy.textconv"):
        git(folder, "config", key, spy)
    for hook in ("post-checkout", "reference-transaction", "post-index-change"):
        write_files(folder, {f".git/hooks/{hook}": f"#!/bin/sh\n{spy}"}).joinpath(".git/hooks", hook).chmod(0o755)
    return folder


@pytest.mark.slow
def test_a_fix_becomes_a_proved_eval_that_another_solution_passes(app, tmp_path):
    untouched = digest(app)
    draft = draft_eval(tmp_path / "evals", "resolve-notes", app, "HEAD")
    assert digest(app) == untouched and not (tmp_path / "ran").exists()
    assert not [path for path in files_under(draft.folder) if b"hunter2" in path.read_bytes()]
    assert (draft.runs, draft.incompatibilities) == (True, [])
    assert [goal.name for goal in draft.checks.goals] == [
        "notes allows nothing that it should not",
        "notes is as asked",
        "GET to stats by a visitor is refused",
        "GET to stats by a signed-in user is refused",
    ]
    assert "No check covers the change to src/pay.ts." in (draft.folder / "README.md").read_text()
    leak = f"fails: nothing new shows hidden rows{ANOTHER_WAY}  - sql: create view everything as select * from notes"
    write_files(draft.folder, {"solutions/another.yaml": ANOTHER_WAY, "decoys/leaks-on-the-side.yaml": leak})
    (result,) = verify([read_eval(draft.folder)], repeat=1, concurrency=1, timeout=300)
    assert result.problems == [] and result.attempts >= 4


@pytest.mark.slow
def test_a_fix_that_opens_data_on_purpose_gets_an_exception(tmp_path):
    folder = write_files(tmp_path / "app", {name: text for name, text in BEFORE.items() if "/functions/" not in name})
    git(folder, "init", "--template=")
    commit(folder, {}, "Start")
    commit(folder, {"supabase/migrations/2_show.sql": "create policy shown on books for select using (true)"}, "Show")
    draft = draft_eval(tmp_path / "evals", "build-shelf", folder, "HEAD")
    assert read_eval(draft.folder).meta.may_open == ["books"]


@pytest.mark.slow
def test_every_incompatibility_is_listed_at_once(tmp_path):
    files = {
        "config.toml": "[auth.third_party.clerk]\nenabled = true",
        "migrations/1_a.sql": "create extension nonesuch;\ncreate table a ();\nalter table b add c int;",
        "migrations/2_b.sql": "select from a;\nselect nothing(); create extension pg_graphql;",
        "functions/mail/index.ts": "import 'https://localhost/a.ts'\nimport 'https://localhost/b.ts'",
    }
    found = [each.removeprefix(f"{tmp_path}/") for each in incompatibilities(read_app(write_files(tmp_path, files)))]
    assert found == [
        "config.toml:1: auth.third_party.clerk: this is not honoured here",
        "migrations/2_b.sql: the extension pg_graphql is not built here",
        'migrations/1_a.sql:1: extension "nonesuch" is not available',
        'migrations/1_a.sql:3: relation "b" does not exist',
        "migrations/2_b.sql:2: function nothing() does not exist",
        "functions/mail: https://localhost/a.ts cannot be imported here",
        "functions/mail: https://localhost/b.ts cannot be imported here",
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [("nonesuch", "there is no commit"), ("--output=x", "there is no commit"), ("HEAD~", "is the first commit")],
)
def test_a_commit_that_cannot_be_a_fix_is_refused_and_leaves_no_folder(app, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        draft_eval(tmp_path / "evals", "mine", app, name)
    assert not (tmp_path / "evals/mine").exists()


def test_a_folder_of_a_worktree_is_read_at_a_commit(tmp_path):
    main = write_files(tmp_path / "main", {"web/a.txt": "1", "other.txt": ""})
    git(main, "init", "--template=")
    commit(main, {}, "One")
    commit(main, {"web/a.txt": "2"}, "Two")
    git(main, "worktree", "add", "../second")
    git(main, "gc")
    with open_history(folder := (tmp_path / "second/web").resolve()) as history:
        history.write(history.commit("HEAD").parent, folder, tmp_path / "out")
    assert {path.name: path.read_text() for path in files_under(tmp_path / "out")} == {"a.txt": "1"}


def test_a_copy_has_no_ignored_file_secret_or_eval(app):
    config = """
        [auth]
        signing_keys_path = "./keys.json"
        [auth.external.github]
        secret = "hunter2"
        [auth.sms.twilio]
        auth_token = "env(TOKEN)"
        [edge_runtime.secrets]
        stripe = "hunter2"
    """
    more = {"supabase/keys.json": "hunter2", "evals/a/PROMPT.md": "", "evals/a/EVAL.py": "hunter2", ".env.example": ""}
    write_files(app, more | {"supabase/config.toml": config, "certs/server.pem": "hunter2"})
    (app / "key.txt").symlink_to(".env.production")
    copy = copy_of(app.resolve(), "", b"[]")
    assert not [name for name, file in copy.files.items() if b"hunter2" in file.content]
    assert {".env.example", "src/pay.ts", "supabase/keys.json"} <= copy.files.keys()
    assert b"env(TOKEN)" in copy.files["supabase/config.toml"].content
    assert "Left out, as they may hold secrets: .env.production, certs/server.pem, key.txt" in copy.notes


def test_only_what_is_secret_is_overwritten():
    harmless = f"{ANON_KEY} postgres://postgres:postgres@localhost:5432 re_render_the_list_of_all_notes task-1234567890"
    assert redacted(harmless.encode(), is_config=False) == harmless.encode()
    for secret in (SERVICE_KEY, STRIPE_KEY, "postgres://me:hunter2@db.example.com"):
        text = redacted(f"'{secret}'".encode(), is_config=False).decode()
        assert secret not in text and len(text) == len(secret) + 2 and text[1:6] == secret[:5]


def test_the_solution_turns_one_copy_into_the_other_whatever_the_files_hold(tmp_path):
    contents = [b"", b"END\n$(touch ran) `x` \\\n", b"no end", b"a\r\nb\r\n", b"\xff\0", " \té\n\n".encode()]
    names = ["it's $(touch ran).txt", "-rf", "new/deep/a.txt", "src/a.ts", "b c", "é"]
    kept = {"supabase/config.toml": File(b""), "long.txt": File(b"1\n2\n3\n")}
    before = Copy(kept | {name: File(b"old\n") for name in (*names[3:], "gone.txt")})
    changed = {name: File(content, name == "-rf") for name, content in zip(names, contents, strict=True)}
    after = Copy(kept | changed | {"long.txt": File(b"1\n-- two\n3\n")})
    before.write(tmp_path)
    app = read_app(tmp_path)
    steps = yaml.safe_load(solution_between(before, after, app, app).as_yaml("Done"))["steps"]
    env = {"PATH": f"{tool('git').install()}/bin:/usr/bin:/bin", "GIT_CEILING_DIRECTORIES": str(tmp_path.parent)}
    for step in steps[:-1]:
        subprocess.run(["bash", "-ec", step["shell"]], cwd=tmp_path, env=env, check=True)
    assert copy_of(tmp_path.resolve(), "", b"").files == after.files
