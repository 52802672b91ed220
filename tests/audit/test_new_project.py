"""A project as an agent has just built it, with no users and no rows."""

from pathlib import Path

import pytest

from supaevals.audit.audit import audit
from supaevals.audit.fixes.proof import add_fixes
from supaevals.audit.intent import Intent
from supaevals.audit.project_copy import ProjectCopy
from tests.support.projects import hosted_project

TABLES = """
create table profiles (
  id uuid primary key references auth.users, handle text not null unique, role text not null default 'member'
);
create table todos (id uuid primary key, user_id uuid not null references auth.users, title text);
create table notices (id uuid primary key, user_id uuid not null references auth.users, title text);
alter table profiles enable row level security;
alter table todos enable row level security;
alter table notices enable row level security;
create policy own on profiles for select using (id = auth.uid());
create policy own on todos using (user_id = auth.uid());
create policy admins on todos for select using (exists (select from profiles where role = 'admin'));
create policy members on notices for select using (exists (select from profiles where handle is not null));
"""
BY_THE_APP = "create policy writes on profiles using (id = auth.uid());"
BY_A_TRIGGER = """
create policy edits on profiles for update using (id = auth.uid());
create function welcome() returns trigger language plpgsql security definer set search_path = ''
as $$ begin insert into public.profiles values (new.id, new.email); return new; end $$;
create trigger welcome after insert on auth.users for each row execute function welcome();
"""


@pytest.mark.parametrize(
    ("profiles_are_made", "step"), [(BY_THE_APP, "choose role when they add"), (BY_A_TRIGGER, "change role in")]
)
def test_a_self_made_admin_is_found_and_the_suggested_fix_ends_it(profiles_are_made, step):
    with hosted_project(TABLES + profiles_are_made) as project:

        def escalations():
            return [each for each in audit(project.at.db_url, Intent()).findings if each.object == "public.profiles"]

        (finding,) = escalations()
        assert f"can {step} their own row of public.profiles, and then read rows of public.todos" in finding.summary
        report = audit(project.at.db_url, Intent())
        add_fixes(report, ProjectCopy(project.at, Intent(), None, []))
        project.sql(next(each.fix for each in report.findings if each.object == finding.object))
        assert escalations() == []


@pytest.mark.parametrize("accounts", ["", "select pg_temp.add_user(gen_random_uuid(), 'developer@example.com');"])
def test_a_leak_between_tenants_is_found_and_a_rank_is_no_leak(accounts):
    with hosted_project(Path(__file__).with_name("tenants.sql").read_text() + accounts) as project:
        assert audit(project.at.db_url, Intent()).findings == []
        project.sql(
            "create policy slip on projects for select using (exists (select from members m where m.team_id = team_id))"
        )
        found = [each.summary for each in audit(project.at.db_url, Intent()).findings]
    assert found == ["Some users can read other people's rows of public.projects."]
