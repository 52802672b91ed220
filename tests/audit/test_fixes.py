"""The fixes that an audit offers: applied for real, and then tried as the app's own users."""

import json
import re
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from supaevals.audit.audit import audit
from supaevals.audit.fixes import live, proof
from supaevals.audit.fixes.baseline import alternatives
from supaevals.audit.fixes.fix import Fix, short_enough
from supaevals.audit.intent import Intent
from supaevals.audit.project_copy import ProjectCopy
from supaevals.audit.wording import short_name
from tests.support.cli import supaevals
from tests.support.projects import hosted_project

APP = Path(__file__).with_name("fixable.sql").read_text()
ANN, BEN, ADMIN = (f"00000000-0000-4000-8000-00000000000{number}" for number in (1, 2, 3))
PEOPLE = f"""
select pg_temp.add_user('{ANN}', 'ann@example.com'), pg_temp.add_user('{BEN}', 'ben@example.com'),
  pg_temp.add_user('{ADMIN}', 'admin@example.com');
insert into user_roles values ('{ADMIN}', 'admin');
update auth.users set raw_user_meta_data = '{{"desk": "payroll"}}' where id = '{ADMIN}';
insert into orders (user_id, shipping_address) values ('{ANN}', '1 Confidential Road');
insert into order_items (order_id, label) values (1, 'Confidential item');
insert into products (title, price) values ('Teapot', 20);
insert into posts (user_id, title, is_public) values ('{ANN}', 'Shown', true), ('{ANN}', 'Confidential draft', false);
insert into profiles (id, name) values ('{ANN}', 'Ann');
insert into riders (id, nickname) values ('{ANN}', 'Ann');
"""
NOTES = """
create table notes (id bigserial primary key, user_id uuid not null references auth.users, body text);
alter table notes enable row level security;
create policy open on notes using (true);
create table enquiries (id bigserial primary key, email text);
create function wipe(note bigint) returns void language sql security definer set search_path = ''
as $$ delete from public.enquiries where id = note $$;
"""
POLICIES = "select tablename, policyname, qual, with_check from pg_policies order by 1, 2"


@pytest.fixture(scope="module")
def fixed():
    """A live database, audited from the command line, with all of its fixes applied twice."""
    with hosted_project(APP + PEOPLE) as project:
        before = project.sql(POLICIES)
        findings = supaevals("audit", "--db-url", project.at.db_url, "--json").json["findings"]
        assert project.sql(POLICIES) == before
        with project.connect() as connection:
            for finding in [each for each in findings if each["fix"]] * 2:
                connection.execute(finding["fix"].encode())
        yield project, {short_name(each["object"]): each for each in findings}


@pytest.fixture(scope="module")
def notes():
    with hosted_project(NOTES) as project:
        yield project


@contextmanager
def signed_in(project, user):
    with project.connect() as connection, connection.transaction(force_rollback=True):
        claims = json.dumps({"sub": user, "role": "authenticated" if user else "anon"})
        connection.execute("select set_config('request.jwt.claims', %s, true)", [claims])
        connection.execute("set local role authenticated" if user else "set local role anon")
        yield connection


def audited(project, intent):
    copy = ProjectCopy(project.at, intent, None, [])
    report = copy.audit()
    proof.add_fixes(report, copy)
    return {short_name(each.object): each for each in report.findings}


@pytest.mark.slow
def test_each_hole_gets_sql_or_a_question_and_only_the_questions_remain(fixed):
    project, findings = fixed
    expected = {name: label for label, name in re.findall(r"^-- (fixed|asked): (.*)", APP, re.MULTILINE)}
    assert {name: "fixed" if each["fix"] else "asked" for name, each in findings.items()} == expected
    asked = {name for name in expected if expected[name] == "asked"}
    assert all("?" in findings[name]["advice"] for name in asked)
    assert {short_name(each.object) for each in audit(project.at.db_url, Intent()).findings} == asked


@pytest.mark.slow
@pytest.mark.parametrize(
    ("user", "statement", "rows"),
    [
        (None, "select from products", 1),
        (BEN, "update products set price = 0", 0),
        (ADMIN, "update products set price = 25", 1),
        (None, "select from posts", 1),
        (ANN, "select from posts", 2),
        (ANN, "update orders set shipping_address = 'New'", 1),
        (ADMIN, "select from orders", 1),
        (BEN, "select from orders", 0),
        (ANN, "select from order_items", 1),
        (BEN, "select from order_items", 0),
        (ANN, "update profiles set name = 'Anne', tier = 'free'", 1),
        (ANN, "update profiles set tier = 'gold'", None),
        (BEN, f"insert into profiles (id, tier) values ('{BEN}', 'gold')", None),
        (BEN, f"insert into profiles (id, name) values ('{BEN}', 'Ben')", 1),
        (ADMIN, "update profiles set tier = 'gold'", 1),
        (ANN, f"insert into riders (id) values ('{ANN}') on conflict (id) do update set id = excluded.id", 1),
        (ANN, "update riders set credits = 99", None),
        (BEN, f"insert into riders (id, credits) values ('{BEN}', 99)", None),
    ],
)
def test_after_the_fixes_people_can_do_just_what_they_should(fixed, user, statement, rows):
    with signed_in(fixed[0], user) as connection:
        if rows is None:
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                connection.execute(statement)
        else:
            assert connection.execute(statement).rowcount == rows


@pytest.mark.slow
def test_staff_keep_their_metadata_and_a_later_claim_is_not_carried_over(fixed):
    project, findings = fixed
    with project.connect() as connection, connection.transaction(force_rollback=True):
        connection.execute("""update auth.users set raw_user_meta_data = '{"desk": "payroll"}'""")
        connection.execute(findings["payslips"]["fix"].encode())
        assert connection.execute("select id::text from auth.users where raw_app_meta_data ? 'desk'").fetchall() == [
            (ADMIN,)
        ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("create table if not exists unrelated ();", "the hole stayed open"),
        ("drop policy if exists open on notes;", "users could no longer"),
        ("drop policy open on notes;", "a copy refused"),
        ("alter policy open on notes using (user_id = auth.uid()) with check (true);", "the hole stayed open"),
    ],
)
def test_sql_that_fails_its_proof_is_not_offered(notes, monkeypatch, sql, reason):
    def propose(baseline, _, finding):
        closed = {("public.notes", verb) for verb in ("select", "insert", "update", "delete")}
        statements = [sql] * (finding.object == "public.notes")
        return Fix(statements, "", changed=[baseline.catalog.relations["public.notes"]], closed=closed)

    monkeypatch.setattr(proof, "propose", propose)
    finding = audited(notes, Intent())["notes"]
    assert finding.fix is None
    assert reason in finding.advice


@pytest.mark.slow
@pytest.mark.parametrize("name", ["enquiries", "wipe"])
def test_the_answer_that_a_question_offers_leads_to_sql(notes, tmp_path, name):
    asked = audited(notes, Intent())[name]
    assert asked.fix is None
    (tmp_path / "audit.yaml").write_text(re.search("`(notMeant.*)`", asked.advice)[1])
    assert audited(notes, Intent(tmp_path / "audit.yaml"))[name].fix


@pytest.mark.slow
def test_without_a_sandbox_there_is_advice_and_no_sql(notes, monkeypatch):
    report = audit(notes.at.db_url, Intent())
    monkeypatch.setattr(live, "_HAS_SANDBOX", False)
    live.add_fixes_for_database(report, notes.at.db_url, Intent())
    assert {(each.fix, "a sandbox needs Linux" in each.advice) for each in report.findings} == {(None, True)}


@pytest.mark.parametrize(
    ("condition", "parts"),
    [
        ("true", ["true"]),
        ("((a = 1) OR ((b = ') OR (') OR f(c)))", ["(a = 1)", "(b = ') OR (')", "f(c)"]),
        ('((a OR b) AND "x OR y")', ['((a OR b) AND "x OR y")']),
        ("f((a OR b))", ["f((a OR b))"]),
        ("( SELECT (a OR b))", ["( SELECT (a OR b))"]),
    ],
)
def test_a_condition_is_split_only_at_its_outermost_ors(condition, parts):
    assert alternatives(condition) == parts


def test_long_names_stay_apart():
    names = {short_enough("é" * 40 + end) for end in "ab"}
    assert len(names) == 2
    assert all(len(name.encode()) <= 63 for name in names)
