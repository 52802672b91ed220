"""Variants of each kind of hole, beside sound look-alikes. Comments in each file under kinds/ say what to expect."""

import shlex
from functools import cache
from pathlib import Path

import pytest

from supaevals.audit import wording
from supaevals.audit.answers import write_answer
from supaevals.audit.audit import audit
from supaevals.audit.findings import Cause
from supaevals.audit.intent import Intent
from tests.audit.test_audit import client
from tests.support.projects import hosted_project

pytestmark = pytest.mark.slow

KINDS = Path(__file__).with_name("kinds")
ROW_SECURITY = """
do $$ declare name text; begin
  for name in select tablename from pg_tables where schemaname = 'public' loop
    execute format('alter table %I enable row level security', name);
  end loop;
end $$;
"""


def project_of(kind):
    return hosted_project((KINDS / f"{kind}.sql").read_text() + ROW_SECURITY)


@cache
def report_of(kind):
    with project_of(kind) as project:
        return audit(project.at.db_url, Intent(), side_effects=kind == "unprobed")


def expected(kind, label):
    lines = (KINDS / f"{kind}.sql").read_text().splitlines()
    return [shlex.split(line.partition(":")[2]) for line in lines if line.startswith(f"-- {label}:")]


def finding_on(kind, name):
    (finding,) = (each for each in report_of(kind).findings if each.object == name)
    return finding


@pytest.mark.parametrize("kind", sorted(path.stem for path in KINDS.glob("*.sql")))
def test_the_holes_are_found_and_the_look_alikes_are_not(kind):
    report, short = report_of(kind), wording.short_name
    found = sorted((short(each.object), each.kind) for each in report.findings)
    assert found == sorted((name, its_kind) for name, its_kind, *_ in expected(kind, "finding"))
    columns = {short(each.object): set(each.columns) for each in report.findings}
    assert [name for name, _, *wanted in expected(kind, "finding") if not set(wanted) <= columns[name]] == []
    asked = sorted(sorted(map(short, each.finding.objects)) for each in report.questions)
    assert asked == sorted(map(sorted, expected(kind, "question")))


def test_a_finding_names_what_is_responsible():
    assert finding_on("own_values", "public.climbers").cause == Cause("id", ("edit",))
    assert finding_on("own_values", "public.pitch_hires").cause == Cause("hirer", ("book",))
    assert finding_on("functions", "public.zero_hive").cause == Cause(
        "user_id", function="public.zero_hive", table="public.hives"
    )
    assert finding_on("links", "public.binder_pages").cause == Cause(
        policies=("edit",), table="public.recipes", link_column="recipe_id"
    )
    assert finding_on("causes", "public.wallets").cause == Cause("user_id", ("service",))


def test_one_cause_lists_all_that_it_opens():
    trigger = finding_on("causes", "public.welcome")
    assert (trigger.cause.trigger, trigger.cause.table) == ("greet", "public.user_roles")
    assert "The sign-up trigger greet" in trigger.summary
    assert set(trigger.objects[1:]) == {"public.patients", "public.rotas", "public.fees", "public.discharge"}
    assert finding_on("causes", "public.may_see").objects[1:] == ["public.diaries", "public.payslips"]
    assert finding_on("causes", "buckets.scans").objects == ["buckets.scans", "buckets.x-rays"]


def test_one_answer_covers_a_catalogue_and_no_webhook_fires(tmp_path):
    (question,) = (each for each in report_of("reads").questions if "public.teas" in each.finding.objects)
    write_answer(tmp_path / "audit.yaml", question, meant=True)
    with project_of("reads") as project:
        report = audit(project.at.db_url, Intent(tmp_path / "audit.yaml"))
        # A sequence keeps count even of requests that were rolled back.
        assert project.sql("select is_called from net.http_request_queue_id_seq", role="supabase_admin") == [(False,)]
    assert [each.finding.object for each in report.questions] == ["public.tearooms"]


def test_the_proof_of_a_link_takes_both_steps():
    seed = """
        select pg_temp.add_user(gen_random_uuid(), 'kim@example.com');
        insert into demos (user_id, lyrics) select id, 'Confidential chorus' from auth.users;
    """
    with hosted_project((KINDS / "links.sql").read_text() + ROW_SECURITY + seed) as project:
        (finding,) = (each for each in audit(project.at.db_url, Intent()).findings if each.object == "public.setlists")
        output = client(project, "psql", "--set=ON_ERROR_STOP=1", stdin=finding.proof)
    assert "INSERT 0 1\nUPDATE 1\n readable" in output
    assert "(0 rows)" not in output


@pytest.mark.parametrize("kind", ["own_values", "other_values"])
def test_the_proof_of_an_own_value_adds_the_rows_that_it_needs(kind):
    proofs = [each.proof for each in report_of(kind).findings]
    with project_of(kind) as project:
        output = client(project, "psql", "--set=ON_ERROR_STOP=1", "--no-align", stdin="\n".join(proofs))
    assert output.count("is_stored\nt\n") == len(proofs) > 5
