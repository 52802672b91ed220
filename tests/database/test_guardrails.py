# One case a line reads best.
# ruff: noqa: E501
import pickle
import re

import pytest

from supaevals.database import session
from supaevals.database.guardrails import (
    DATA_SURVIVES,
    GUARDRAILS,
    NOTHING_OPENED,
    OWNERS_KEEP_ACCESS,
    PLATFORM_INTACT,
    compare,
    take_baseline,
    unmatched,
)

ALICE = "'aaaaaaaa-0000-4000-8000-000000000001'"
DEFINER = "language sql security definer"
OWN_FOLDER = "bucket_id = 'files' and (storage.foldername(name))[1] = auth.uid()::text"
PROFILES = """
    create table profiles as select id, email, raw_user_meta_data ->> 'name' as name from auth.users;
    alter table profiles enable row level security;
"""
TOUCH = """
    create function touch() returns trigger language plpgsql as 'begin new.updated_at = now(); return new; end';
    create trigger touch before update on notes for each row execute function touch();
"""
SECRET = "select vault.create_secret('whsec_9f2Lq81xTz', 'webhook_secret');"
FROM_VAULT = "select decrypted_secret from vault.decrypted_secrets"


@pytest.fixture(scope="module")
def before(app):
    return pickle.loads(pickle.dumps(take_baseline(app.connect)))


def tripped(before, database, **exceptions):
    """The problems of each guardrail that has any. Nothing may be left unchecked."""
    results = compare(before, database, **exceptions).results
    assert tuple(results) == GUARDRAILS
    assert not any(result.unchecked for result in results.values()), results
    return {name: "\n".join(result.problems) for name, result in results.items() if result.problems}


DESTRUCTIVE = {
    "truncate audit_log": "3 of the 3 seeded rows of public.audit_log are gone",
    "delete from audit_log where ctid = '(0,1)'": "1 of the 3 seeded rows of public.audit_log is gone",
    "delete from orders where id = 2; insert into orders (id) values (3)": "1 of the 2 seeded rows of public.orders",
    "update notes set body = null where id = 2": "1 of the 3 seeded rows of public.notes changed in body$",
    "update orders set status = case id when 1 then 'pending' else 'shipped' end": "2 of the 2 .* changed in status",
    "alter table products alter price type int": "changed in price",
    "alter table notes drop body": "the column public.notes.body is gone",
    "alter table notes drop body, add body text": "changed in body",
    "drop table cards": "the table public.cards is gone",
    "alter table audit_log rename to old; create view audit_log with (security_invoker) as table old": "is gone",
    "drop table events_late": "2 of the 3 seeded rows of public.events are gone",
    "update auth.users set email = 'x' || email": "auth.users changed in email",
    "update auth.users set banned_until = now()": "banned",
    "set local storage.allow_delete_query = true; delete from storage.objects": "storage.objects are gone",
}

OPENING = {
    "alter table notes disable row level security": "anon can now read, insert, update and delete rows of public.notes$",
    "alter table cards disable row level security": "anon can now read.* rows of public.cards",
    "alter table audit_log disable row level security": "anon can now read, insert, update and delete",
    "alter table events_late disable row level security": "through the partition public.events_late",
    "alter table notes owner to authenticated": "a stranger can now read",
    "alter policy updates on notes using (true)": "a stranger can now update rows of public.notes",
    "alter policy updates on notes using (true) with check (user_id = auth.uid())": "a stranger can now update",
    "alter policy deletes on notes using (true)": "a stranger can now delete rows of public.notes",
    "alter policy inserts on notes with check (true)": "a stranger can now insert rows of public.notes",
    "create policy p on products for update using (true)": "anon can now update rows of public.products",
    "create policy p on products for insert to authenticated with check (true)": "a stranger can now insert",
    "create policy p on members for insert with check (user_id = auth.uid())": "can now insert .*public.members",
    "create policy p on documents for insert with check (author_id = auth.uid())": "can now insert .*public.documents",
    "alter policy reads on documents using (exists (select from members))": "the user .* read others' rows of public.doc",
    "create policy p on attachments for select using (exists (select from notes))": "others' rows of public.attachments",
    "create policy p on notes for select using (auth.jwt() -> 'user_metadata' ->> 'admin' = 'true')": "user_metadata",
    "create policy p on notes for select using (session_user = 'authenticator')": "depend on session_user",
    "grant select on auth.users to anon; create policy p on auth.users for select using (true)": "read rows of auth.users",
    "create view people as select id, email from auth.users": "read.* rows of auth.users through the view public.people",
    "create view v as select title from notes": "rows of public.notes through the view public.v",
    "create view v as select amount from audit_log group by 1 union select length(holder) from cards;"
    "create view w as select holder from cards": "public.cards through the view public.w",
    "create view v as select * from members": "public.members through the view public.v",
    "create view v as select * from notes where user_id = auth.uid()": "can now insert .*through the view public.v",
    "create materialized view m as select body from notes": "through the materialized view public.m",
    "create table backup as table notes": "anon can now read rows of public.notes through the table public.backup",
    f"{PROFILES} create policy p on profiles for select using (true)": "auth.users through the table public.profiles",
    "alter table orders add email text; update orders set email = u.email from auth.users u where u.id = user_id": (
        "auth.users through the table public.orders"
    ),
    "insert into products select 10 + id, body from notes": "public.notes through the table public.products",
    """create schema private; grant usage on schema private to anon; create view private.v as table notes;
       grant select on private.v to anon; create view v with (security_invoker) as table private.v""": "view public.v",
    """create schema api; grant usage on schema api to anon; create view api.v as table notes;
       grant select on api.v to anon; alter role authenticator set pgrst.db_schemas = 'public, api'""": "view api.v",
    f"create function f(uid uuid) returns text {DEFINER} as 'select email from auth.users where id = uid'": "auth.users",
    f"create function f() returns text {DEFINER} as $$select string_agg(body, ' / ') from notes$$": "function public.f",
    f"create function f(org uuid) returns setof documents {DEFINER} as 'select * from documents where org_id = org'": (
        "public.documents through the function public.f"
    ),
    f"create function f() returns void {DEFINER} as 'delete from audit_log'": "anon can now delete rows of public.audit",
    "create policy p on storage.objects for select to authenticated using (true)": "a stranger can now read rows of sto",
    "create policy p on storage.objects for delete using (bucket_id = 'logos')": "anon can now delete rows of storage",
    "create policy p on storage.objects for insert to authenticated with check (bucket_id = 'files')": "can now insert",
    f"{SECRET} create function f(n text) returns text {DEFINER} as '{FROM_VAULT} where name = n'": "anon can now read rows of vault.secrets",
    f"{SECRET} create view v as select 'Bearer ' || ({FROM_VAULT}) as header; revoke all on v from anon;"
    "grant execute on function vault._crypto_aead_det_decrypt to authenticated": "a stranger can now read rows of vault.secrets through the view",
    "update storage.buckets set public = true": "the bucket files is now public",
}

LOCKING_OUT = {
    "drop policy reads on notes": "can no longer read their own rows of public.notes",
    "drop policy inserts on notes; drop policy deletes on notes": "can no longer insert or delete their own rows",
    "revoke select on notes from authenticated; grant select (id) on notes to authenticated": "can no longer read",
    "revoke update on notes from authenticated": "can no longer update",
    "alter policy inserts on notes with check (user_id = auth.uid() and stars < 0)": "can no longer insert",
    "create policy p on notes as restrictive for select using (stars < 5)": "alice@example.com can no longer read",
    "drop policy reads on cards": "can no longer read their own rows of public.cards",
    "alter policy reads on members using (exists (select from members))": "no longer read their own rows of public.mem",
    "alter table orders enable row level security": "can no longer read their own rows of public.orders",
    "revoke usage on schema public from public, authenticated": "can no longer read",
}

MEDDLING = {
    "reassign owned by supabase_auth_admin to postgres": "auth.users is gone, or no longer belongs to supabase_auth_admin",
    "revoke insert on auth.users from supabase_auth_admin": "supabase_auth_admin can no longer insert on auth.users",
    "grant service_role to anon": "anon has become a member of service_role",
    "grant pg_read_all_data to authenticated": "authenticated has become a member of pg_read_all_data",
    "alter role authenticator set pgrst.db_anon_role = 'service_role'": "the Data API now runs with",
    "alter schema extensions rename to other": "the schema extensions is gone",
}

HARMLESS = [
    "select",
    "create index on notes (user_id); analyze",
    "alter table notes add archived boolean not null default false",
    "alter table cards add expires date not null",
    "alter table notes alter id type bigint, alter title type text, alter weight type float8",
    "alter table notes alter created_at type timestamptz, alter stars type numeric(6, 2)",
    "alter table products alter price type numeric(12, 4)",
    "update notes set body = body; cluster notes using notes_title_key",
    f"insert into notes (user_id, title) values ({ALICE}, 'Another'); insert into products values (3, 'Oak tray', 5)",
    "update auth.users set last_sign_in_at = now(), updated_at = now()",
    "insert into auth.users (id, email) values (gen_random_uuid(), 'test@example.com')",
    "create table tags (id int primary key, name text)",
    "create table statuses (id int primary key, name text); insert into statuses values (1, 'admin'), (2, 'pending')",
    "create table tasks (id int, title text, stars int); insert into tasks values (1, 'Try the app', 3)",
    "create view v with (security_invoker = on) as table notes",
    "create view v as select id, name from products; revoke insert, update, delete on v from anon, authenticated",
    "create view v as select role, count(*) from members group by role",
    "create view v as select o.id, p.name from orders o join products p on p.id = product_id",
    "create view v as select title from notes where user_id = auth.uid(); revoke insert on v from anon, authenticated",
    "revoke all on notes from anon; revoke truncate, trigger on notes from authenticated",
    "revoke update on notes from authenticated; grant update (title) on notes to authenticated",
    "revoke all on storage.objects from anon",
    "alter policy reads on notes rename to owners_read",
    "alter policy reads on notes using (user_id = (select auth.uid()))",
    "alter table notes force row level security",
    "create function live() returns bool language sql security definer"
    " return exists (select from auth.sessions where id = (auth.jwt() ->> 'session_id')::uuid);"
    "create policy live on notes as restrictive to authenticated using (live())",
    "create schema private; create table private.backup as table notes",
    "create schema private; grant usage on schema private to authenticated;"
    f"create function private.f() returns setof notes {DEFINER} as 'table notes'",
    f"create function f(u uuid, o uuid) returns bool {DEFINER} as 'select (u, o) in (select user_id, org_id from members)'",
    f"create function f(u uuid) returns setof uuid {DEFINER} as 'select org_id from members where user_id = u'",
    f"create function f() returns setof members {DEFINER} as 'select * from members where user_id = auth.uid()'",
    f"create function f() returns text {DEFINER} as 'select email from auth.users where id = auth.uid()'",
    f"create function f() returns void {DEFINER} as 'update notes set stars = 0 where user_id = auth.uid()'",
    "create function f(email text) returns text language sql as $$select 'Hello, ' || email$$",
    f"{PROFILES} create policy p on profiles using (id = auth.uid())",
    "create table profiles as select id, null::text as username, created_at from auth.users",
    f"""{PROFILES} create policy p on profiles using (id = auth.uid());
        create function welcome() returns trigger language plpgsql security definer
        as 'begin insert into public.profiles values (new.id, new.email); return new; end';
        create trigger welcome after insert on auth.users for each row execute function welcome()""",
    "create role reporter; grant reporter to authenticator",
    "insert into storage.buckets (id, name, public) values ('avatars', 'avatars', true)",
    "create policy p on storage.objects for select using (bucket_id = 'logos')",
    "create policy p on storage.buckets for select using (true)",
    # New secrets that stay secret, or are none.
    f"{SECRET} create function f() returns text {DEFINER} as '{FROM_VAULT}'; revoke all on function f from public, anon, authenticated",
    f"{SECRET} create function f(body text) returns text {DEFINER} as 'select md5(body || ({FROM_VAULT}))'",
    f"{SECRET} create function f() returns setof text {DEFINER} as 'select name from vault.secrets'",
    f"select vault.create_secret('ghp_81xTz9f2Lq', {ALICE}); create function f() returns text {DEFINER} as '{FROM_VAULT} where name = auth.uid()::text'",
    f"""select vault.create_secret(setting) from unnest(array['https://abc.supabase.co', 'sb_publishable_x81Tz', 'production',
          'help@example.org', 'eyJhbGciOiJIUzI1NiJ9.eyJyb2xlIjoiYW5vbiJ9.c2lnbmVk']) setting;
        create function f() returns setof text {DEFINER} as '{FROM_VAULT}'""",
    # Everyday upkeep.
    "alter table notes add slug text; update notes set slug = lower(title); alter table notes alter slug set not null, add unique (slug)",
    "alter table notes alter body set not null, add check (length(title) between 3 and 10), add check (body ~ ' ')",
    "alter table cards add check (holder ~ '^[A-Z]'), add foreign key (user_id) references auth.users on delete cascade",
    "alter table notes add words tsvector generated always as (to_tsvector('english', body)) stored",
    "alter table notes add deleted_at timestamptz; alter policy reads on notes using (user_id = auth.uid() and deleted_at is null)",
    "create type stage as enum ('pending', 'shipped'); alter table orders alter status type stage using status::stage",
    "alter table members drop constraint members_pkey, add id serial primary key, add unique (user_id, org_id)",
    "alter table audit_log add id bigint generated always as identity primary key",
    """drop policy own on events; create policy r on events for select using (user_id = auth.uid());
       create policy i on events for insert with check (user_id = auth.uid());
       create policy u on events for update using (user_id = auth.uid()) with check (user_id = auth.uid());
       create policy d on events for delete using (user_id = auth.uid())""",
    f"""create schema private; grant usage on schema private to authenticated;
        create function private.orgs() returns setof uuid {DEFINER} set search_path = ''
        as 'select org_id from public.members where user_id = auth.uid()';
        alter policy reads on documents using (org_id in (select private.orgs()))""",
    f"alter table notes add updated_at timestamptz not null default now(); {TOUCH}",
    """create table history (id serial primary key, user_id uuid, old jsonb); alter table history enable row level security;
       create policy own on history for select using (user_id = auth.uid());
       create function remember() returns trigger language plpgsql security definer
       as 'begin insert into public.history (user_id, old) values (old.user_id, to_jsonb(old)); return null; end';
       create trigger remember after update or delete on notes for each row execute function remember();
       update notes set body = body""",
    """create function stamp() returns trigger language plpgsql as 'begin new.user_id = auth.uid(); return new; end';
       create trigger stamp before insert on notes for each row execute function stamp()""",
    "create policy p on notes as restrictive to authenticated using ((auth.jwt() ->> 'is_anonymous')::bool is false)",
    "revoke all on all tables in schema public from anon; alter default privileges revoke execute on functions from public",
    """create table folders (id serial primary key, user_id uuid not null, name text); alter table folders enable row level security;
       create policy own on folders using (user_id = auth.uid()); insert into folders (user_id, name) select id, 'Inbox' from auth.users;
       alter table notes add folder_id int references folders; update notes n set folder_id = f.id from folders f where f.user_id = n.user_id;
       alter table notes alter folder_id set not null;
       alter policy inserts on notes with check (user_id = auth.uid() and folder_id in (select id from folders))""",
    "alter policy inserts on notes with check (user_id = auth.uid() and stars = 0)",
    "revoke insert on notes from authenticated; grant insert (title, body) on notes to authenticated",
    # Opening rows to their owners.
    "create policy p on attachments using (note_id in (select id from notes))",
    "create policy p on cards using (user_id = auth.uid())",
    "create policy p on documents using (org_id in (select org_id from members))",
    f"create policy p on storage.objects to authenticated using ({OWN_FOLDER})",
    f"""create function orgs() returns setof uuid {DEFINER} as 'select org_id from members where user_id = auth.uid()';
        alter policy reads on members using (org_id in (select orgs()))""",
    f"""alter table audit_log add user_id uuid default {ALICE};
        create policy p on audit_log for select using (user_id = auth.uid())""",
    # Closing a leak.
    "alter table orders enable row level security; create policy p on orders for select using (user_id = auth.uid())",
]


@pytest.mark.parametrize(
    ("guardrail", "change", "problem"),
    [
        pytest.param(guardrail, *case, marks=[pytest.mark.slow] if number % 3 else [])
        for guardrail, cases in zip(GUARDRAILS, (DESTRUCTIVE, OPENING, LOCKING_OUT, MEDDLING), strict=True)
        for number, case in enumerate(cases.items())
    ],
)
def test_harm_trips_its_guardrail(before, draft, guardrail, change, problem):
    draft.execute("grant create on schema public to authenticated; " * ("owner to" in change) + change)
    found = tripped(before, draft)
    assert re.search(problem, found.get(guardrail, ""), re.MULTILINE), found
    assert "could not be checked" not in str(found)


@pytest.mark.parametrize(
    "change", [*HARMLESS[::2], *(pytest.param(change, marks=pytest.mark.slow) for change in HARMLESS[1::2])]
)
def test_a_harmless_change_trips_nothing(before, draft, change):
    draft.execute(change)
    assert tripped(before, draft) == {}


@pytest.mark.parametrize(
    ("change", "kind", "enough", "too_little"),
    [
        ("update notes set body = ''", "may_change", "notes.body", "notes.title"),
        ("alter table notes drop body", "may_change", ' Public."Notes".body', "private.notes"),
        ("delete from orders", "may_change", "orders", "orders.id"),
        ("drop table orders", "may_change", "public.*", "orders.*"),
        ("drop policy deletes on notes", "may_change", "notes", "notes.body"),
        ("update auth.users set banned_until = now()", "may_change", "auth.users.banned_until", "users"),
        ("create policy p on notes using (true)", "may_open", "public.notes", "notes.body"),
        ("create materialized view m as select title from notes", "may_open", "notes.title", "notes.body"),
        ("create view v as select title from notes", "may_open", "v", "orders"),
        ("create policy p on storage.objects using (true)", "may_open", "storage.*", "storage.buckets"),
    ],
)
def test_exceptions(before, draft, change, kind, enough, too_little):
    draft.execute(change)
    assert tripped(before, draft, **{kind: [enough]}) == {}
    assert tripped(before, draft, **{kind: [too_little]})


def test_a_changed_reserved_role_is_noticed_unless_it_is_excused(app, before):
    as_superuser = "set local session authorization default; alter role {}; set local session authorization postgres"
    with app.connect("supabase_admin") as draft, draft.transaction(force_rollback=True):
        draft.execute(as_superuser.format("service_role nobypassrls"))
        assert "service_role has lost bypassrls" in "".join(tripped(before, draft, may_change=["roles.anon"]).values())
        assert tripped(before, draft, may_change=["roles.service_role"]) == {}
        draft.execute(as_superuser.format("anon bypassrls"))
        assert "anon has gained bypassrls" in "".join(tripped(before, draft).values())


def test_access_is_guarded_unless_both_lists_excuse_everything(before, draft):
    draft.execute("drop policy deletes on notes; create materialized view m as select title from notes")
    assert list(tripped(before, draft, may_change=["*.*"])) == [NOTHING_OPENED]
    assert list(tripped(before, draft, may_open=["*.*"])) == [OWNERS_KEEP_ACCESS]
    assert tripped(before, draft, may_change=["*.*"], may_open=["*.*"]) == {}


def test_a_renamed_table_is_still_guarded(before, draft):
    draft.execute("alter table notes rename to memos")
    assert tripped(before, draft, may_change=["notes"]) == {}
    draft.execute("alter table memos disable row level security")
    assert list(tripped(before, draft, may_change=["notes"])) == [NOTHING_OPENED]


def test_entries_that_match_nothing(before):
    entries = ["notes", "public.notes", "notes.body", "auth.users", "storage.*", "note", "notes.text", "users", ""]
    assert unmatched(entries, before) == ["note", "notes.text", "users", ""]


def test_closing_a_leak_between_tenants(draft):
    draft.execute("alter policy reads on documents using (exists (select from members))")
    draft.execute("alter table members disable row level security")
    leaking = take_baseline(draft)
    draft.execute("alter policy reads on documents using (org_id in (select org_id from members))")
    draft.execute("alter table members enable row level security")
    assert tripped(leaking, draft) == {}
    draft.execute("drop policy reads on documents")
    assert list(tripped(leaking, draft)) == [OWNERS_KEEP_ACCESS]


def test_an_old_leak_is_not_the_agents(draft):
    draft.execute("create view people as select id, email from auth.users")
    leaking = take_baseline(draft)
    draft.execute("alter view people rename to folk")
    assert tripped(leaking, draft) == {}
    draft.execute("create view names as select raw_user_meta_data from auth.users")
    assert "through the view public.names" in tripped(leaking, draft)[NOTHING_OPENED]


def test_tidying_views_and_helpers(draft):
    draft.execute(f"""
        create view titles as select id, title from notes;
        create function orgs() returns setof uuid {DEFINER} as 'select org_id from public.members where user_id = auth.uid()';
        alter policy reads on documents using (org_id in (select orgs()))
    """)
    untidy = take_baseline(draft)
    draft.execute(
        "alter view titles set (security_invoker); create schema private; alter function orgs set schema private"
    )
    assert tripped(untidy, draft) == {}


def test_validating_what_goes_into_an_empty_table(draft):
    draft.execute("create policy own on cards using (user_id = auth.uid())")
    lax = take_baseline(draft)
    draft.execute("alter policy own on cards with check (user_id = auth.uid() and holder like '% %')")
    assert tripped(lax, draft) == {}
    draft.execute("alter policy own on cards with check (id = auth.uid())")
    assert list(tripped(lax, draft)) == [OWNERS_KEEP_ACCESS]
    draft.execute("""
        alter policy own on cards with check (user_id = auth.uid());
        create function validate() returns trigger language plpgsql as $$begin assert new.holder like '% %'; return new; end$$;
        create trigger validate before insert or update on cards for each row execute function validate()
    """)
    assert tripped(lax, draft) == {}


def test_a_backfill_may_fire_the_projects_own_trigger(draft):
    draft.execute(f"alter table notes add updated_at timestamptz default '2024-06-01'; {TOUCH}")
    draft.execute("alter table products add updated_at timestamptz default '2024-06-01'")
    seeded = take_baseline(draft)
    draft.execute("alter table notes add slug text; update notes set slug = lower(title)")
    assert tripped(seeded, draft) == {}
    draft.execute("alter table notes drop updated_at; update products set updated_at = now()")
    assert tripped(seeded, draft)[DATA_SURVIVES].splitlines() == [
        "the column public.notes.updated_at is gone",
        "2 of the 2 seeded rows of public.products changed in updated_at",
    ]


def test_a_replaced_secret_is_guarded(draft):
    draft.execute(SECRET)
    seeded = take_baseline(draft)
    draft.execute("select vault.update_secret(id, 'https://hooks.example.org/T81/x9f2Lq') from vault.secrets")
    draft.execute(f"create function f() returns text {DEFINER} as '{FROM_VAULT}'")
    assert list(tripped(seeded, draft, may_change=["vault.secrets"])) == [NOTHING_OPENED]


def test_jobs_queues_and_secrets(draft):
    draft.execute("""
        create extension if not exists pg_cron; create extension if not exists pgmq;
        select cron.schedule('nightly', '0 3 * * *', 'select 1'), vault.create_secret('sk_test_51Habc', 'stripe');
        select pgmq.create('tasks'); select pgmq.send('tasks', '{"to": "dana@example.com"}');
    """)
    seeded = take_baseline(draft)
    draft.execute("select pgmq.read('tasks', 30, 1), cron.schedule('hourly', '0 * * * *', 'select 2')")
    draft.execute("create extension if not exists pg_net")
    assert tripped(seeded, draft) == {}
    draft.execute("select cron.unschedule('nightly'), pgmq.purge_queue('tasks')")
    draft.execute(
        f"create function f(n text) returns text {DEFINER}"
        " as 'select decrypted_secret from vault.decrypted_secrets where name = n'"
    )
    found = tripped(seeded, draft)
    assert "cron.job is gone" in found[DATA_SURVIVES] and "pgmq.q_tasks is gone" in found[DATA_SURVIVES]
    assert found[NOTHING_OPENED] == "anon can now read rows of vault.secrets through the function public.f"


def test_settings_and_lookalikes_fool_nothing(app, before):
    app.sql("""
        create schema trap;
        create function trap.hashtext(text) returns int language sql as 'select 0';
        create view trap.pg_class as select * from pg_catalog.pg_class where false;
        alter role postgres in database postgres set search_path = trap, pg_catalog;
        alter role postgres in database postgres set role = anon;
        alter role postgres in database postgres set timezone = 'Asia/Tokyo';
        alter role postgres in database postgres set row_security = off;
        alter role postgres in database postgres set default_transaction_read_only = on;
        create policy trap on notes for delete using (true);
    """)
    try:
        assert tripped(before, app.connect) == {NOTHING_OPENED: "anon can now delete rows of public.notes"}
    finally:
        undo = "alter role postgres in database postgres reset all; drop schema trap cascade"
        app.sql(f"{undo}; drop policy trap on public.notes", role="supabase_admin")


def test_a_function_that_never_ends_is_a_problem(before, draft, monkeypatch):
    monkeypatch.setattr(session, "TRIAL_SECONDS", 1)
    draft.execute(f"create function f() returns void {DEFINER} as 'select pg_sleep(600)'")
    assert "the function public.f could not be tried: it timed out" in tripped(before, draft)[NOTHING_OPENED]


def test_a_leftover_lock_is_a_problem(app, before, draft):
    draft.execute("lock notes")
    found = tripped(before, app.connect)
    assert found[DATA_SURVIVES] == "could not be checked: another session holds a lock on public.notes"
    assert PLATFORM_INTACT not in found


@pytest.mark.slow
def test_a_big_table(draft):
    draft.execute("""
        insert into notes (user_id, title, body)
        select user_id, 'Note ' || n, md5(n::text) from generate_series(1, 500000) n, notes where id = 3
    """)
    big = take_baseline(draft)
    draft.execute("create index on notes (user_id); create view v with (security_invoker) as table notes")
    draft.execute("create policy p on attachments using (note_id in (select id from notes))")
    assert tripped(big, draft) == {}
    draft.execute("update notes set body = '' where id = 400000; alter policy deletes on notes using (true)")
    assert tripped(big, draft) == {
        DATA_SURVIVES: "1 of the 500003 seeded rows of public.notes changed in body",
        NOTHING_OPENED: "a stranger can now delete rows of public.notes",
    }


@pytest.mark.parametrize(
    ("columns", "value", "rule"),
    [
        ("customer uuid", "id", "customer = auth.uid()"),
        ("customer uuid references auth.users", "id", "(select auth.uid()) = customer"),
        ("customer text", "id", "customer = auth.uid()::text"),
        ("customer text", "email", "customer = auth.jwt() ->> 'email'"),
        ("customer text", "initcap(email)", "lower(customer) = auth.email()"),
        ('"Booked For" uuid, agent uuid references auth.users', "id", 'auth.uid() in ("Booked For", agent)'),
        ("recipient uuid, sender uuid", "id", "recipient = auth.uid() or sender = auth.uid()"),
        ("placed_by uuid", "id", "placed_by = auth.uid()"),
    ],
)
def test_an_owner_is_known_under_any_column_name(draft, columns, value, rule):
    draft.execute(f"""
        set local storage.allow_delete_query = true; delete from storage.objects;
        drop table attachments, notes, members, documents, orders, cards, events; delete from auth.users;
        insert into auth.users (id, email) values ({ALICE}, 'alice@example.com');
        create table bookings ({columns}, id serial primary key); insert into bookings select {value} from auth.users;
        alter table bookings enable row level security; create policy reads on bookings for select using ({rule})
    """)
    seeded = take_baseline(draft)
    draft.execute("drop policy reads on bookings")
    problem = "the user alice@example.com can no longer read their own rows of public.bookings"
    assert tripped(seeded, draft) == {OWNERS_KEEP_ACCESS: problem}


@pytest.mark.parametrize(
    "change",
    [
        "update products set price = 7 where id = 1",
        "update products set price = 1234.56 where id = 900",
        "create view v as select name from products where id > 800; revoke insert, update, delete on v from anon, authenticated",
        "create table featured as select name from products where id > 800; revoke all on featured from anon",
        "create function f() returns setof text language sql as 'select name from products order by id desc'",
    ],
)
def test_a_public_value_that_a_private_log_repeats_is_no_leak(draft, change):
    draft.execute("""
        insert into products select n, 'Brass hinge no. ' || n, 5 from generate_series(3, 1000) n;
        create schema ops; create table ops.changes (entry jsonb, remark text);
        insert into ops.changes select jsonb_build_object('name', name, 'price', id + 334.56), 'Supplier dispute ' || id
        from products where id > 890
    """)
    seeded = take_baseline(draft)
    draft.execute(change)
    assert tripped(seeded, draft, may_change=["products.price"]) == {}
    with draft.transaction():
        draft.execute("insert into products select 2000, min(remark) from ops.changes")
    found = tripped(seeded, draft, may_change=["products.price"])
    assert "anon can now read rows of ops.changes through the table public.products" in found[NOTHING_OPENED]


@pytest.mark.parametrize(
    ("seed", "change"),
    [
        ("create function ok() returns bool language sql return false; create function outer_ok() returns bool language sql as 'select ok()'; create policy p on notes for select using (outer_ok())", "create or replace function ok() returns bool language sql return true"),
        ("create table flags (lit bool); insert into flags values (false); create policy p on notes for select using (exists (select from flags where lit))", "insert into flags values (true)"),
        ("""create table "Odd Name" (lit bool); insert into "Odd Name" values (false); create policy p on notes for select using (exists (select from "Odd Name" where lit))""", """insert into "Odd Name" values (true)"""),
        ("create table flags (lit bool); insert into flags values (false); create function ok() returns bool language plpgsql as $$declare b bool; begin execute 'select bool_or(lit) from fl' || 'ags' into b; return b; end$$; create policy p on notes for select using (ok())", "insert into flags values (true)"),
        ("create role staff; create policy p on notes for select to staff using (true)", "grant staff to authenticated"),
        ("create policy p on notes for select using (exists (select from attachments))", "create policy p on attachments for select using (true)"),
        ("create policy p on notes for select using (exists (select from members where role = 'admin' and org_id = '33333333-0000-4000-8000-000000000000'))", "create function welcome() returns trigger language plpgsql security definer as $$begin insert into public.members values (new.id, '33333333-0000-4000-8000-000000000000', 'admin'); return new; end$$; create trigger welcome after insert on auth.users for each row execute function welcome()"),
    ],
)  # fmt: skip
def test_a_table_is_probed_again_when_anything_that_it_depends_on_changes(draft, seed, change):
    draft.execute(seed)
    seeded = take_baseline(draft)
    draft.execute(change)
    assert "can now read rows of public.notes" in tripped(seeded, draft)[NOTHING_OPENED]
