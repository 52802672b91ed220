"""A restored project answers as the saved one did, at the time at which it was saved."""

import json
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from supaevals.runtimes import native
from supaevals.sandbox.job import FunctionRef
from supaevals.sandbox.sandbox import open_sandbox
from supaevals.stack import hosted
from supaevals.stack.keys import Keys
from supaevals.stack.link import Link
from supaevals.stack.local.machine import Machine
from supaevals.stack.postgres.cluster import Cluster
from supaevals.stack.project import Service, StackProject
from supaevals.stack.state.services import SERVICES, ProjectState
from tests.support.runtimes import started

SEED = """
create table visits (at timestamptz default now());
grant all on visits to service_role;
create schema extra;
insert into storage.buckets (id, name) values ('docs', 'docs');
"""
FUNCTION = """
let calls = 0
Deno.serve(() => Response.json({ calls: ++calls, word: Deno.env.get('WORD'), now: Date.now() }))
"""
JOBS = """
create extension pg_cron;
create extension pg_net;
create table ticks (at timestamptz default now());
select cron.schedule('tick', '1 seconds', 'insert into ticks default values');
"""
USER = {"email": "ada@example.com", "password": "correct horse"}
SETTINGS = [
    *("", "/config/auth", "/postgrest", "/config/storage", "/functions", "/secrets"),
    *("/api-keys?reveal=true", "/api-keys/legacy", "/network-restrictions", "/ssl-enforcement"),
]
LOGS = "/analytics/endpoints/logs?sql=select+id,source,event_message+from+logs+order+by+id"


@pytest.fixture(scope="module")
def eval(make_eval):
    line = json.dumps({"ts": datetime.now(UTC).isoformat(), "source": "auth", "message": "seeded line"})
    return make_eval(
        {"remote/project.sql": SEED, "remote/functions/hello/index.ts": FUNCTION, "remote/logs.jsonl": line}
    )


def settings(project):
    return {path: project.manage(path) for path in SETTINGS}


@pytest.fixture(scope="module")
def last_week(eval):
    """A project that was worked on nine days ago, and what it then answered."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(native, "open_sandbox", lambda _: open_sandbox(datetime.now(UTC) - timedelta(days=9)))
        with started(eval) as original:
            token = original.api("/auth/v1/signup", USER)[1]["access_token"]
            original.api("/auth/v1/recover", {"email": USER["email"]})
            original.api("/storage/v1/object/docs/a.json", {"kept": True})
            original.api("/rest/v1/visits", {})
            original.sql("alter role authenticator set pgrst.db_schemas = 'extra'")
            original.manage("", {"name": "renamed"}, "PATCH")
            original.manage("/config/auth", {"site_url": "https://app.example.com", "smtp_host": "mail"}, "PATCH")
            original.manage("/config/storage", {"fileSizeLimit": 1234}, "PATCH")
            original.manage("/secrets", [{"name": "WORD", "value": "sésame"}])
            original.manage("/functions/hello", {"verify_jwt": False}, "PATCH")
            original.manage("/api-keys", {"type": "secret", "name": "second"})
            original.manage("/network-restrictions/apply", {"dbAllowedCidrs": ["10.0.0.0/8"]})
            original.manage("/ssl-enforcement", {"requestedConfig": {"database": True}}, "PUT")
            assert original.api("/functions/v1/hello")[1]["calls"] == 1
            assert original.api("/graphql/v1")[0] == 501
            original.runtime.prepare_for_grading()
            seen = {
                "token": token,
                "projects": original.runtime.projects,
                "settings": settings(original),
                "mail": original.curl(f"{original.hosted.mail_url}/api/v1/messages"),
                "logs": original.manage(LOGS),
            }
            saved = original.runtime.save()
            assert original.api("/functions/v1/hello")[1]["calls"] == 1
    return saved, seen


def test_keys_settings_mail_logs_and_files_come_back(eval, last_week):
    saved, seen = last_week
    with started(eval, saved) as restored:
        restored.runtime.prepare_for_grading()
        assert restored.runtime.projects == seen["projects"]
        assert f"{hosted.REF}.supabase.red" in restored.host_names
        assert restored.manage(LOGS) == seen["logs"]
        assert "edge_logs" in {row["source"] for row in seen["logs"]["result"]}
        assert settings(restored) == seen["settings"]
        assert restored.curl(f"{restored.hosted.mail_url}/api/v1/messages") == seen["mail"]
        assert seen["mail"][1]["total"] == 1
        assert restored.api("/storage/v1/object/docs/a.json") == (200, {"kept": True})
        assert restored.api("/auth/v1/user", token=seen["token"])[1]["email"] == USER["email"]
        assert restored.curl(f"https://{hosted.REF}.supabase.red/functions/v1/hello")[1]["word"] == "sésame"
        assert [each.what for each in restored.runtime.faults().unbuilt] == ["GraphQL"]


def test_a_schema_cache_that_was_not_told_to_reload_stays_out_of_date(eval, last_week):
    with started(eval, last_week[0]) as restored:
        assert restored.api("/rest/v1/visits")[0] == 200
        restored.sql("notify pgrst")
        assert restored.api("/rest/v1/visits")[0] == 404


def test_the_clock_runs_on_from_the_save(eval, last_week):
    saved = last_week[0]
    assert timedelta(days=8.9) < datetime.now(UTC) - saved.taken_at < timedelta(days=9.1)
    with started(eval, saved) as restored:
        times = [
            restored.sql("select now()")[0][0].timestamp(),
            restored.api("/functions/v1/hello")[1]["now"] / 1000,
            float(restored.sh("date +%s.%N")),
            restored.api("/auth/v1/token?grant_type=password", USER)[1]["expires_at"] - 3599,
            restored.runtime.save().taken_at.timestamp(),
        ]
    assert all(0 < each - saved.taken_at.timestamp() < 120 for each in times), times


def test_a_timeout_does_not_fire_early_on_last_weeks_clock(eval, last_week):
    with started(eval, last_week[0]) as restored:
        restored.sql("alter database postgres set statement_timeout = '60s'")
        restored.sql("alter database postgres set client_connection_check_interval = '20ms'")
        assert restored.sql("select 1 from pg_sleep(0.2)") == [(1,)]


@pytest.mark.parametrize("days", [-400, 30])
def test_programs_and_jobs_share_the_shifted_clock_and_can_still_wait(days):
    now, machine = datetime.now(UTC) + timedelta(days=days), Machine()
    machine.install()
    script = """
        python -c 'import threading, time; threading.Event().wait(0.01); time.sleep(0.01); print(time.time())'
        node -e 'setTimeout(() => console.log(Date.now() / 1000), 10)'
        deno eval 'setTimeout(() => console.log(String(Date.now() / 1000)), 10)'
        python -c 'import time; print(time.monotonic())'"""
    with open_sandbox(now) as sandbox:
        began = time.monotonic()
        done = sandbox.run(replace(machine.with_cli(), read={}, write={}, cwd="/tmp"), "bash", "-ec", script)
        assert done.status == 0, done.stderr
        *walls, monotonic = map(float, done.stdout.split())
        with sandbox.start([], FunctionRef("tests.support.runtimes", "report_clocks")) as job:
            *job_walls, job_monotonic = job.receive(60)
    assert len(walls) == 3 and all(0 < each - now.timestamp() < 120 for each in walls + job_walls)
    assert began < monotonic < job_monotonic < time.monotonic()


def test_cron_waits_until_the_restored_project_is_used(make_eval):
    eval, count = make_eval({"remote/project.sql": JOBS}), "select count(*) from ticks"
    with started(eval) as original:
        original.sql(f"select net.http_get('{original.hosted.api_url}/auth/v1/health')")
        original.runtime.prepare_for_grading()
        saved, ticks = original.runtime.save(), original.sql(count)
    with started(eval, saved) as graded, started(eval, saved) as continued:
        assert graded.sql("select status_code from net._http_response") == [(401,)]
        continued.manage("")
        while continued.sql(count)[0][0] < ticks[0][0] + 2:
            time.sleep(0.1)
        graded.runtime.prepare_for_grading()
        assert graded.sql(count) == ticks
        graded.sql(f"select net.http_get('{graded.hosted.api_url}/auth/v1/health')")
        graded.runtime.prepare_for_grading()
        assert graded.sql("select count(*) from net._http_response") == [(2,)]


def test_a_paused_project_stays_paused_and_keeps_its_data(eval):
    with started(eval) as original:
        original.sql("insert into visits default values")
        original.manage("/pause", method="POST")
        original.runtime.prepare_for_grading()
        saved = original.runtime.save()
    with started(eval, saved) as restored:
        restored.runtime.prepare_for_grading()
        assert restored.api("/rest/v1/visits")[0] == 540
        restored.manage("/restore", method="POST")
        assert len(restored.api("/rest/v1/visits")[1]) == 1


def test_every_attribute_of_a_service_is_saved_or_known_to_need_no_saving():
    """A service that gains an attribute must add it to `stack/state/services.py`, or to this list."""
    handled_elsewhere = {
        "DataApi": {"cache"},
        "Functions": {"_workers"},
        "Inbox": {"messages"},
        "Jobs": {"_scheduler", "_sender", "_watching"},
        "Lifecycle": {"_lock"},
        "Logs": {"_clickhouse", "_postgres_log"},
        "Realtime": {"hub", "connections"},
    }
    project = StackProject("ref", "", Keys("ref"), Cluster(None, Path("db"), "", 0, None), Path(), Link(None))
    saved = {kind: set(kept.model_fields) for kind, kept in SERVICES.values()}
    for kind in Service.__subclasses__():
        expected = {"project", *saved.get(kind, ()), *handled_elsewhere.get(kind.__name__, ())}
        assert set(vars(kind(project))) == expected, kind
    made_anew = {"ref", "api_url", "db", "folder", "link", "db_url", "hosted", "services", "_tasks"}
    assert set(vars(project)) - made_anew <= set(ProjectState.model_fields)
