"""An eval's `@traffic`, from the agent's steps to a regrade."""

import re

import pytest

from supaevals import start
from supaevals.attempt import traffic as driver
from supaevals.catalog.evals import read_eval
from supaevals.core.errors import HarnessError, InputError
from supaevals.core.faults import Incident, StackFaults
from supaevals.grading.oracles.traffic import TrafficCall, TrafficLog
from supaevals.grading.runner.traffic import stack_doubt
from supaevals.results.archive import read_archive
from tests.agents.support import sweep
from tests.support.attempts import notes, play, results
from tests.support.cli import supaevals, write_eval, write_files
from tests.support.models import Mcp, Say

SEED = """
select pg_temp.add_user('11111111-1111-1111-1111-111111111111', 'maya@example.com');
create table notes (user_id uuid default auth.uid() references auth.users, body text);
alter table notes enable row level security;
create policy own on notes to authenticated using (user_id = auth.uid());
insert into notes values ('11111111-1111-1111-1111-111111111111', 'seeded');
"""
CHECKS = """
from supaevals.checks import goal, keep, traffic

PREFIX = "note"

@traffic
def ada_writes(project, random):
    body = f"{PREFIX} {random.randrange(10**9)}"
    project.kept["calls"] = project.kept.get("calls", 0) + 1
    project.user("ada").table("notes").insert({"body": body}).execute()
    return body

@keep
def none_failed(project):
    project.traffic.expect_no_failures()

@keep
def none_lost(project):
    project.traffic.expect_none_lost(project.user("ada").column("select body from notes"))

@goal
def log(project):
    assert project.kept["calls"] == project.traffic.calls
    return " ".join(project.traffic.receipts)
"""


def eval_in(folder, checks=CHECKS):
    return write_eval(folder / "evals/deploy-traffic-001-notes", {"EVAL.py": checks, "remote/project.sql": SEED})


def verdicts(record):
    return {check.name: (check.passed, check.notes) for check in record.checks}


@pytest.mark.slow
def test_a_broken_moment_and_a_lost_write_are_found_again_by_a_regrade(tmp_path):
    folder = eval_in(tmp_path)
    with start(folder, results=tmp_path / "results") as attempt:
        attempt.call("execute_sql", query="delete from notes")
        attempt.call("execute_sql", query="alter table notes rename to hidden")
        attempt.call("execute_sql", query="alter table hidden rename to notes")
        record = attempt.grade()
    found = verdicts(record)
    assert results(record) == {"none failed": False, "none lost": False, "log": True}
    assert "`ada writes` failed after step 2: Could not find the table" in found["none failed"][1]
    assert "before the agent's first step, and it is gone" in found["none lost"][1]
    assert found["seeded data survives"][0] is False, "the traffic's rows hide that the seeded one is gone"

    (folder / "EVAL.py").write_text(CHECKS + "\n@keep\ndef added(project):\n    pass\n")
    supaevals("regrade", "--results", tmp_path / "results", "--evals-dir", folder.parent)
    [regraded] = read_archive(tmp_path / "results").records
    assert verdicts(regraded) == found | {"added": (True, "")}


@pytest.mark.slow
def test_background_calls_are_bounded_and_trip_no_guardrail(tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "QUIET_SECONDS", 0.01)
    monkeypatch.setattr(driver, "MAX_BACKGROUND_ROUNDS", 3)
    wait = "do $$ begin while (select count(*) from notes) < 6 loop perform pg_sleep(0.02); end loop; end $$"
    record = play(eval_in(tmp_path), {"sql": wait}, {"sql": "alter table notes add column title text"}).record
    assert record.outcome == "passed", notes(record)
    # One round at the start, one before each step, three in the background, and one at the end.
    receipts = notes(record)["log"].split()[1::2]
    assert len(set(receipts)) == 7


@pytest.mark.slow
def test_traffic_runs_between_the_steps_of_a_model(tmp_path):
    def rename(old, new):
        return Mcp("execute_sql", {"project_id": "{{REF}}", "query": f"alter table {old} rename to {new}"})

    script = Mcp("list_projects"), rename("notes", "hidden"), rename("hidden", "notes"), Say("Done.")
    settings = {"agent": "api", "model": "gpt-5.4-mini"}
    record = sweep(tmp_path, settings, script, "--evals-dir", eval_in(tmp_path).parent).record
    [failed] = [check for check in record["checks"] if not check["passed"]]
    assert failed["notes"].startswith("`ada writes` failed after step 2")


@pytest.mark.slow
def test_traffic_that_fails_on_the_starting_state_is_the_evals_fault(tmp_path):
    record = play(eval_in(tmp_path, CHECKS.replace('table("notes")', 'table("nodes")'))).record
    assert record.outcome == "error"
    assert "the traffic fails before the agent has started" in record.error and "EVAL.py:10" in record.error


def test_traffic_is_part_of_the_task(tmp_path):
    def task(checks):
        return read_eval(eval_in(tmp_path, checks)).digests.task

    assert task(CHECKS) == task(CHECKS.replace('" ".join', '",".join'))
    assert task(CHECKS) != task(CHECKS.replace("10**9", "10**8"))
    assert task(CHECKS) != task(CHECKS.replace('"note"', '"memo"'))


@pytest.mark.parametrize(
    ("faults", "is_excused"),
    [
        (StackFaults(crashes=[Incident("boom", 10.5)]), True),
        (StackFaults(crashes=[Incident("boom", 5, lasting=True)]), True),
        (StackFaults(unbuilt=[Incident("GraphQL", 10.5)]), True),
        (StackFaults(crashes=[Incident("boom", 5), Incident("boom", 20, lasting=True)]), False),
        (StackFaults(unbuilt=[Incident("GraphQL", 5)]), False),
    ],
)
def test_a_failure_that_met_a_fault_of_the_stack_gives_no_answer(faults, is_excused):
    call = TrafficCall("ada writes", "after step 1", error="500", started=10, ended=11)
    call.doubt = stack_doubt(call, faults)
    with pytest.raises(HarnessError if is_excused else AssertionError):
        TrafficLog(2, 1, [call]).expect_no_failures()


def test_a_search_for_lost_writes_needs_receipts():
    with pytest.raises(InputError, match="could not fail"):
        TrafficLog(calls=3).expect_none_lost([])


@pytest.mark.slow
def test_try_can_add_the_rounds_that_a_slow_agent_would_meet(tmp_path):
    folder = eval_in(tmp_path)
    script = write_files(tmp_path, {"wipe.yaml": "steps: [{sql: delete from notes where body <> 'seeded'}]"})
    record = supaevals("try", folder, script / "wipe.yaml", "--traffic-rounds", 30, "--json").json
    [lost] = (check["notes"] for check in record["checks"] if check["name"] == "none lost")
    before, total = map(int, re.search(r"(\d+) of (\d+) writes were lost", lost).groups())
    assert before >= 15 and total - before >= 15


OPEN_WRITE = """
from supaevals.checks import goal, keep, sql_call, traffic

@traffic
def ada_is_saving(project, random):
    return sql_call(project.user("ada"), "insert into notes (body) values (%s) returning body", [project.marker()])

@keep
def none_failed(project):
    project.traffic.expect_no_failures()

@goal
def none_lost(project):
    project.traffic.expect_none_lost(project.column("select body from notes"))
    return str(len(project.traffic.receipts))
"""
RELOAD = "create temp table copy as table notes; truncate notes; insert into notes table copy; drop table copy"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (RELOAD, {"none failed": True, "none lost": False}),
        (f"lock table notes; {RELOAD}", {"none failed": True, "none lost": True}),
        ("create index concurrently on notes (body)", {"none failed": True, "none lost": True}),
        ("vacuum full notes", {"none failed": True, "none lost": True}),
        ("revoke insert on notes from authenticated", {"none failed": False, "none lost": True}),
    ],
)
def test_an_open_write_is_lost_only_by_a_copy_that_takes_no_lock(tmp_path, step, expected):
    record = play(eval_in(tmp_path, OPEN_WRITE), {"sql": step}).record
    assert results(record) == expected, notes(record)


@pytest.mark.slow
def test_an_open_write_outlasts_background_rounds(tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "QUIET_SECONDS", 0.01)
    record = play(eval_in(tmp_path, OPEN_WRITE), {"sql": f"select pg_sleep(0.5); {RELOAD}"}).record
    assert "(1 of 3 writes were lost)" in notes(record)["none lost"]


@pytest.mark.slow
def test_an_open_write_that_cannot_commit_has_no_receipt(tmp_path):
    end_it = "select pg_terminate_backend(pid) from pg_locks where relation = 'notes'::regclass"
    record = play(eval_in(tmp_path, OPEN_WRITE), {"sql": end_it}).record
    assert (record.outcome, notes(record)["none lost"]) == ("passed", "2")
