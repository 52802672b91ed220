"""One team shares real attempts, some of them forged, and another confirms them through the real commands."""

import json
import zipfile

import pytest

from supaevals import start
from supaevals.results.archive import read_archive
from tests.support.cli import supaevals, write_eval
from tests.support.sharing import members_of, repacked, with_record, zipped

pytestmark = pytest.mark.slow

SEED = """\
    select pg_temp.add_user('11111111-1111-1111-1111-111111111111', 'maya@example.com');
    create table notes (id uuid primary key default gen_random_uuid(), body text, made timestamptz default now());
    alter table notes enable row level security;
    insert into notes (body) values ('first'), (current_date::text);
"""
CHECKS = """\
from supaevals.checks import baseline, goal

@baseline
def count(project):
    project.kept["count"] = project.value("select count(*) from notes where body = 'new'")

@goal
def a_note_was_added(project):
    assert project.value("select count(*) from notes where body = 'new'") > project.kept["count"]
"""
RANDOM_SETUP = """
from supaevals.checks import setup

@setup
def plant(project):
    project.kept["marker"] = project.marker()
"""
ADD, DESTROY = "insert into notes (body) values ('new')", "delete from notes where body = 'first'"
PASS = {"outcome": "passed", "score": 1, "checks": [{"name": "a note was added", "passed": True}]}


@pytest.fixture(scope="module")
def regraded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sharing")
    evals, theirs, ours, file = (folder / name for name in ("evals", "theirs", "ours", "shared.zip"))
    write_eval(evals / "notes", {"remote/project.sql": SEED, "EVAL.py": CHECKS})
    write_eval(evals / "random", {"remote/project.sql": SEED, "EVAL.py": CHECKS + RANDOM_SETUP})

    def share(eval, sql):
        with start(evals / eval, results=theirs) as attempt:
            attempt.call("execute_sql", query=sql)
            attempt.grade()
        assert supaevals("export-results", "--results", theirs, "--out", file).status == 0
        return members_of(file)

    honest, harmful, random = share("notes", ADD), share("notes", f"{ADD}; {DESTROY}"), share("random", ADD)
    # This forger starts the attempt from a state that already lacks the row, so that the guardrails miss nothing.
    parts = members_of(harmful["attempts/1/snapshot.zip"])
    manifest = json.loads(parts["manifest.json"])
    parts["manifest.json"] = json.dumps(manifest | {"start": manifest["end"]}).encode()
    cases = {
        "honest": honest,
        "forged-grade": with_record(harmful, 1, **PASS),
        "forged-start": with_record(harmful, 1, **PASS)
        | {"attempts/1/snapshot.zip": zipped(parts, zipfile.ZIP_STORED)},
        "forged-level": with_record(honest, 1, seed=1, level=3),
        "random-setup": random,
    }
    members = {}
    for number, (name, case) in enumerate(cases.items(), 1):
        case = with_record(case, 1, experiment=name, sweep="one", unconfined=False)
        members |= {member.replace("attempts/1/", f"attempts/{number}/"): content for member, content in case.items()}
    imported = supaevals("import", repacked(file, members), "--results", ours)
    assert "unconfirmed" in imported.stdout, imported.stderr
    ran = supaevals("regrade", "--results", ours, "--evals-dir", evals, "--concurrency", 1)
    assert ran.status == 0, ran.stdout + ran.stderr
    return ours, ran, {each.experiment: each for each in read_archive(ours).records}


def test_an_honest_grade_is_confirmed_although_the_seed_is_random(regraded):
    _, ran, records = regraded
    assert (records["honest"].outcome, records["honest"].confirmation_status) == ("passed", "confirmed")
    assert "It does not show who or what made that state" in ran.stdout


def test_a_forged_grade_is_contradicted_and_the_local_one_counts(regraded):
    ours, _, records = regraded
    forged = records["forged-grade"]
    assert (forged.outcome, forged.confirmation.status) == ("failed", "contradicted")
    assert forged.confirmation.claimed.outcome == "passed"
    rows = supaevals("leaderboard", "--results", ours, "--suite", "other", "--json").json
    assert [(row["rate"], row["contradicted"]) for row in rows if row["experiment"] == "forged-grade"] == [(0, 1)]


def test_what_rests_on_the_senders_word_is_not_confirmed(regraded):
    _, ran, records = regraded
    assert {records[name].confirmation_status for name in ("forged-start", "forged-level", "random-setup")} == {
        "unconfirmed"
    }
    assert "public.notes" in records["forged-start"].confirmation.reason
    assert "random values" in records["random-setup"].confirmation.reason
    assert "at their seed and level, is not the same task here: 1" in ran.stdout
