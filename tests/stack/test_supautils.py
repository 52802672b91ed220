"""What Supabase's supautils allows `postgres`, and what it refuses."""

import psycopg
import pytest

from tests.support.projects import hosted_project

SEED = """
create table fired (who name, tag text);
create function note() returns event_trigger language plpgsql as $$ begin
  insert into public.fired values (current_user, tg_tag);
end $$;
create event trigger "#early" on ddl_command_start execute function note();
create event trigger late on ddl_command_end execute function note();
alter event trigger "#early" enable always;

create function nothing() returns trigger language plpgsql as 'begin return new; end';
create trigger welcome after insert on auth.users for each row execute function nothing();
create policy own on storage.objects using (false);
create role clerk;
"""
RESERVED = '"{}" is a reserved role, only superusers can modify it'
RESERVED_MEMBERSHIP = '"authenticator" role memberships are reserved, only superusers can grant them'


@pytest.fixture(scope="module")
def hosted():
    with hosted_project(SEED, config={"database": {"auto_rls": True}}) as project:
        yield project


@pytest.fixture
def session(hosted):
    """A connection as a user's psql makes it, whose changes are rolled back."""
    with psycopg.connect(hosted.at.db_url) as connection:
        yield connection
        connection.rollback()


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("alter role authenticated bypassrls", RESERVED.format("authenticated")),
        ("alter role anon nologin", RESERVED.format("anon")),
        ("alter role anon rename to visitor", RESERVED.format("anon")),
        ("alter user authenticator password 'mine'", RESERVED.format("authenticator")),
        ("do $$ begin execute 'alter role service_' || 'role nobypassrls'; end $$", RESERVED.format("service_role")),
        ("set session_replication_role = replica; alter role anon login", RESERVED.format("anon")),
        ("grant clerk to supabase_auth_admin", RESERVED.format("supabase_auth_admin")),
        ("grant authenticator to clerk", RESERVED_MEMBERSHIP),
        ("create role deputy in role authenticator", RESERVED_MEMBERSHIP),
        ("alter role postgres password 'mine'", "permission denied to alter role"),
        ("comment on trigger welcome on auth.users is 'Greets'", "must be owner of relation users"),
        ("alter trigger welcome on auth.users rename to hello", "must be owner of table users"),
        ("comment on table auth.users is 'People'", "must be owner of table users"),
        ("alter event trigger guard_managed_changes disable", "must be owner of event trigger guard_managed_changes"),
        ("set event_triggers = off", 'permission denied to set parameter "event_triggers"'),
        ("set role anon; create event trigger e on sql_drop execute function note()", "permission denied to create"),
    ],
)
def test_what_is_refused(session, statement, message):
    with pytest.raises(psycopg.errors.InsufficientPrivilege) as refusal:
        session.execute(statement)
    assert refusal.value.diag.message_primary.startswith(message)


def test_the_management_api_gives_the_same_refusal(hosted):
    path = f"/v1/projects/{hosted.at.project_ref}/database/query"
    answer = hosted.management().post(path, json={"query": "alter role anon bypassrls"})
    assert answer.status_code == 400
    assert RESERVED.format("anon") in answer.json()["message"]


@pytest.mark.parametrize("role", ["anon", "authenticator"])
def test_a_reserved_role_cannot_be_dropped(session, role):
    with pytest.raises(psycopg.errors.DependentObjectsStillExist):
        session.execute(f"drop owned by {role}; drop role {role}")


@pytest.mark.parametrize(
    "statement",
    [
        "alter role authenticated set statement_timeout = '20s'",
        "alter role authenticator set pgaudit.log = 'write'",
        "grant clerk to authenticator; grant anon to clerk; revoke clerk from authenticator",
        "alter role clerk login bypassrls; alter role clerk rename to teller; drop role teller",
        "comment on policy own on storage.objects is 'Nobody'",
        "create or replace trigger welcome after insert on auth.users for each row execute function nothing()",
        "create publication everything for all tables; drop publication everything",
        "alter publication supabase_realtime add tables in schema public",
        "do $$ begin create event trigger e on sql_drop execute function note(); end $$; drop event trigger e",
        "analyze",
        "alter role authenticator set auto_explain.log_analyze = on; alter role postgres set deadlock_timeout = '2s'",
        "alter role postgres set pg_stat_statements.track = 'all'; alter role postgres set log_temp_files = 0",
        "comment on extension pgcrypto is 'Hashes'; alter extension pgcrypto set schema public",
        'drop extension "uuid-ossp"; drop extension pgcrypto; select vault.create_secret(current_user)',
        "create extension pg_buffercache; create extension vector version '0.8.0'",
    ],
)
def test_what_is_allowed(session, statement):
    assert session.execute(statement).statusmessage


def test_an_event_trigger_fires_for_postgres_but_not_within_an_extensions_script(session):
    session.execute("truncate fired; create extension vector; create extension pg_net; create view v as select")
    fired = session.execute("select distinct who::text, tag from fired order by tag").fetchall()
    assert fired == [("postgres", "CREATE EXTENSION"), ("postgres", "CREATE VIEW")]


def test_an_event_trigger_never_fires_for_the_superuser(hosted):
    hosted.sql("create event trigger on_login on login execute function note()")
    try:
        hosted.sql("create temp table scratch ()", role="supabase_admin")
        with pytest.raises(psycopg.errors.InsufficientPrivilege, match="while event_triggers is on"):
            hosted.sql("set event_triggers = on; create temp table scratch ()", role="supabase_admin")
        assert hosted.sql("select distinct who::text from fired where who ~ 'postgres|supabase_admin'") == [
            ("postgres",)
        ]
    finally:
        hosted.sql("drop event trigger on_login")


def test_no_event_trigger_can_come_before_the_one_that_protects_the_superuser(session):
    with pytest.raises(psycopg.errors.ReservedName):
        session.execute('alter event trigger late rename to " first"')


def test_the_guard_holds_within_an_event_trigger(session):
    session.execute(
        """create function meddle() returns event_trigger language plpgsql as $$ begin
          alter table auth.users add column extra text;
        end $$;
        create event trigger a on ddl_command_end when tag in ('CREATE VIEW') execute function meddle()"""
    )
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="must be owner of table users"):
        session.execute("create view v as select")


def test_automatic_rls_covers_new_tables_in_public(session):
    session.execute("create table a (); create table b as select 1 n; create schema private; create table private.c ()")
    protected = "select relname::text from pg_class where relrowsecurity and relname in ('a', 'b', 'c', 'fired')"
    assert sorted(session.execute(protected)) == [("a",), ("b",), ("fired",)]
