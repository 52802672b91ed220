"""Files that real tools and real projects wrote load as a seed."""

import pytest

from supaevals.core.errors import InputError
from supaevals.core.project import SqlFile
from supaevals.sandbox.confine import Confinement
from supaevals.stack.gaps.missing import MISSING
from supaevals.stack.postgres import automatic_rls
from supaevals.toolchain.tools import tool
from tests.support.projects import hosted_project

ORIGINAL = """
create table kilns (id bigint generated always as identity primary key, name text);
create table wages (amount int);
alter table kilns enable row level security;
create policy anyone on kilns for select using (true);
revoke all on wages from anon, authenticated;
insert into kilns (name) values (e'create schema public;\\n\\\\.'), ('Anagama');
create function total() returns bigint language sql security definer as 'select sum(amount) from public.wages';
revoke all on function total from public, anon;
"""


def dump(project, *options):
    program = Confinement(tools=(tool("postgres"),))
    options = ("--schema=public", "--restrict-key=k", *options)
    done = project.stack.sandbox.run(program, "pg_dump", *options, project.at.db_url)
    assert done.status == 0, done.stderr
    return done.stdout


def test_a_project_made_from_a_dump_gives_the_same_dump():
    with hosted_project(ORIGINAL) as original:
        text = dump(original)
        others = [dump(original, "--clean", "--use-set-session-authorization"), dump(original, "-cC", "--if-exists")]
    assert all(part in text for part in ("CREATE SCHEMA public;", "\\restrict", "FOR ROLE supabase_admin", "COPY "))
    with hosted_project(text) as copy:
        assert dump(copy) == text
        assert copy.sql("select has_table_privilege('anon', 'wages', 'select')") == [(False,)]
    for other in others:
        with hosted_project(other) as copy:
            assert dump(copy) == text


def test_every_extension_line_of_a_schema_dump_loads():
    places = dict.fromkeys([*MISSING, "pgjwt", "pg_stat_statements", "moddatetime", "pg_net"], "extensions")
    places |= {"pg_graphql": "graphql", "pgsodium": "pgsodium", "pgmq": "pgmq", "pg_cron": "pg_catalog"}
    places |= {"supabase_vault": "vault", "pg_tle": "pgtle"}
    places |= {"postgis_topology": "topology", "postgis_tiger_geocoder": "tiger"}
    lines = [f'CREATE EXTENSION IF NOT EXISTS "{name}" WITH SCHEMA "{schema}";' for name, schema in places.items()]
    lines += ["create table hives ();", "revoke execute on function public.rls_auto_enable() from anon;"]
    with hosted_project("\n".join(lines)) as project:
        assert places.keys() <= {name for (name,) in project.sql("select extname from pg_extension")}
        assert project.stack.faults().unbuilt == []
        # Naming the platform's function does not turn automatic RLS on.
        assert project.sql("select relrowsecurity from pg_class where relname = 'hives'") == [(False,)]


def test_a_seed_that_uses_a_missing_extension_is_told_whose_fault_that_is():
    seed = "create extension pgsodium;\nselect pgsodium.create_key();"
    with pytest.raises(InputError, match=r"(?s)project.sql:2: .*needs the extension pgsodium"), hosted_project(seed):
        pass


@pytest.mark.parametrize(
    ("text", "is_added"),
    [
        ('REVOKE ALL ON FUNCTION "public"."rls_auto_enable"() FROM anon', True),
        ('CREATE OR REPLACE FUNCTION "public"."rls_auto_enable"() RETURNS event_trigger', False),
        ("-- Defines rls_auto_enable().\ncreate function rls_auto_enable() returns event_trigger", False),
        ("drop function if exists rls_auto_enable(); create function rls_auto_enable() returns event_trigger", True),
        ("select my_rls_auto_enable()", False),
    ],
)
def test_the_platforms_function_is_added_only_for_a_seed_that_expects_it(text, is_added):
    assert bool(automatic_rls.files_before([SqlFile("a.sql", text)], is_on=False)) is is_added
