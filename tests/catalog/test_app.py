import json
from pathlib import Path

import httpx
import jwt
import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from supaevals.catalog.app import read_app
from supaevals.catalog.app.jsonc import read_jsonc
from supaevals.catalog.app.migrations import read_file_or_migrations
from supaevals.core.errors import InputError
from supaevals.core.project import Seed
from supaevals.stack.stack import serve
from tests.support.cli import write_files

CONFIG = """\ufeff
project_id = "shop"
[api]
port = 54321
schemas = ["public", "shop"]
[db.seed]
sql_paths = ["./seeds/b.sql", "./seeds/*.sql"]
[db.vault]
token = "env(TOKEN)"
[auth]
enable_anonymous_sign_ins = "env(GUESTS)"
[auth.hook.custom_access_token]
enabled = true
uri = "pg-functions://postgres/public/add_claim"
[auth.external.github]
enabled = true
secret = "env(GITHUB_SECRET)"
[auth.external.apple]
enabled = false
secret = "env(APPLE_SECRET)"
[storage.buckets.logos]
public = true
file_size_limit = "1KiB"
objects_path = "./logos"
[functions.hello]
verify_jwt = false
[functions.off]
enabled = false
""".replace("\n", "\r\n")

APP = {
    ".env": "GUESTS=true\nTOKEN=it's secret\n",
    "lib/greeting.ts": "export const greeting = 'hi'",
    "supabase/config.toml": CONFIG,
    "supabase/roles.sql": "create role clerk;",
    "supabase/migrations/10_shop.sql": """
        create schema shop; grant usage on schema shop to anon, clerk;
        create table shop.items (id serial, name text); grant select on shop.items to anon;
        lock table shop.items -- This needs a transaction.""",
    "supabase/migrations/9_hook.sql": """
        create index concurrently on shop.items (name);
        create function add_claim(event jsonb) returns jsonb language sql
          as $$ select jsonb_set(event, '{claims,shop}', '"yes"') $$;""",
    "supabase/migrations/notes.sql": "not SQL",
    "supabase/schemas/unused.sql": "not SQL",
    "supabase/seeds/a.sql": "insert into shop.items (name) values ('a')",
    "supabase/seeds/b.sql": "insert into shop.items (name) values ('b')",
    "supabase/logos/small/a.txt": "logo",
    "supabase/functions/.env": "NAME=Maya\nSUPABASE_URL=elsewhere\n",
    "supabase/functions/_shared/say.ts": "export { greeting } from '../../../lib/greeting.ts'",
    "supabase/functions/hello/deno.jsonc": '{"imports": {"@shared/": "../_shared/",}} // A comment.',
    "supabase/functions/hello/index.ts": """
        import { greeting } from '@shared/say.ts'
        Deno.serve(() => new Response(`${greeting} ${Deno.env.get('NAME')}`))""",
    "supabase/functions/off/index.ts": "",
    "supabase/functions/tests/hello_test.ts": "",
}


def test_an_app_is_served_with_its_migrations_seeds_functions_and_config(tmp_path):
    app = read_app(write_files(tmp_path, APP))
    assert read_app(tmp_path / "supabase").seed == app.seed
    assert [function.slug for function in app.seed.functions] == ["hello"]
    assert [warning.removeprefix(f"{tmp_path}/supabase/") for warning in app.warnings] == [
        "migrations/notes.sql: skipped, as by the Supabase CLI; a migration is named VERSION_name.sql",
        "config.toml:15: auth.external.github: this is not honoured here",
    ]
    with serve(app.seed) as served, psycopg.connect(served.endpoints.db_url) as db:
        api = httpx.Client(base_url=served.endpoints.api_url, timeout=60)
        key = {"apikey": served.endpoints.anon_key}
        items = api.get("/rest/v1/items?order=id", headers=key | {"accept-profile": "shop"}).json()
        assert [item["name"] for item in items] == ["b", "a"]
        assert api.get("/functions/v1/hello").text == "hi Maya"
        assert api.get("/storage/v1/object/public/logos/small/a.txt").text == "logo"
        token = api.post("/auth/v1/signup", json={}, headers=key).json()["access_token"]
        assert jwt.decode(token, options={"verify_signature": False})["shop"] == "yes"
        history = db.execute("select version, name from supabase_migrations.schema_migrations order by 1").fetchall()
        assert history == [("10", "shop"), ("9", "hook")]
        assert db.execute("select decrypted_secret from vault.decrypted_secrets").fetchall() == [("it's secret",)]


def test_an_sql_error_names_the_migration_and_its_line(tmp_path):
    write_files(tmp_path, {"1_a.sql": "create table a ();", "2_b.sql": "-- Two.\n\nalter table b add c int;\n"})
    files, _ = read_file_or_migrations(tmp_path)
    with pytest.raises(InputError, match=r'2_b.sql:3: relation "b" does not exist'), serve(Seed(sql=files)):
        pass


def test_declared_schemas_stand_in_for_migrations(tmp_path):
    config = '{ // Ours.\n"db": {"migrations": {"schema_paths": ["schemas/z.sql", "schemas/**/*.sql", "no.sql",]}}}'
    write_files(tmp_path, {"config.jsonc": config, "schemas/z.sql": "", "schemas/a/b.sql": "", "seed.sql": ""})
    app = read_app(tmp_path)
    assert [Path(file.path).name for file in app.seed.sql] == ["z.sql", "b.sql", "seed.sql"]
    assert app.warnings == (f"{tmp_path}/config.jsonc: no file matches no.sql",)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"web/supabase/config.toml": ""}, r"no supabase/ folder; did you mean .*/web\?"),
        ({"config.toml": "[api]\nmax_rows = \n"}, r"config.toml:2: Invalid value"),
        ({"config.toml": "# max_rows = 1\n[api]\n\nmax_rows = true"}, r":4: api.max_rows: expected a whole number"),
        ({"config.toml": "[api]\nschemas = [1]"}, r":2: api.schemas: expected a list of texts"),
        ({"config.toml": "[storage]\nfile_size_limit = 'big'"}, r":2: storage.file_size_limit: expected a size"),
        ({"config.jsonc": '/*\n*/{\n"api" 1}'}, r"config.jsonc:3: Expecting ':'"),
        ({"migrations/1_a.sql": "", "migrations/1_b.sql": ""}, r"1_b.sql: .*1_a.sql has the same version"),
    ],
)
def test_a_faulty_app_is_refused_with_the_place(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_app(write_files(tmp_path, files))


def test_a_variable_comes_from_the_given_environment_first_and_an_unset_one_is_reported(tmp_path, monkeypatch):
    monkeypatch.setenv("SITE", "https://not-given.example.com")
    config = '[api]\nmax_rows = "env(ROWS)"\n[auth]\nsite_url = "env(SITE)"'
    app = read_app(write_files(tmp_path, {"supabase/config.toml": config, "supabase/.env": "ROWS=1"}), {"ROWS": "2"})
    assert app.seed.config == {"postgrest": {"max_rows": 2}}
    assert app.warnings[0].endswith(":4: auth.site_url: SITE is not set, so this setting is left out")


@given(st.dictionaries(st.text('/*,]}"\\\n a'), st.lists(st.text('/*,]}"\\\n a'), min_size=1), max_size=3))
def test_comments_and_trailing_commas_change_no_json_value(tmp_path_factory, value):
    lines = json.dumps(value, indent=1).replace('"\n ]', '",\n ]').split("\n")
    path = tmp_path_factory.getbasetemp() / "property.jsonc"
    path.write_text('/* " */' + ' // a "comment,]\n'.join(lines))
    assert read_jsonc(path) == value
