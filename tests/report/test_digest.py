import json
import os
import subprocess
from datetime import date
from random import Random
from urllib.parse import quote
from xml.etree import ElementTree

import pytest

from supaevals.report.digest import releases
from supaevals.report.digest.digest import Digest, digest_of
from supaevals.report.site import build_site
from supaevals.results.archive import read_archive
from supaevals.results.filters import Filters
from supaevals.results.record import Limits, Usage
from supaevals.toolchain.tools import tool
from tests.support.cli import supaevals
from tests.support.results import played, record, stored
from tests.support.servers import serving

ATOM = "{http://www.w3.org/2005/Atom}"


def said(records, **options):
    return digest_of(records, Filters(), **options).lines


def test_a_quiet_day_is_one_line_that_still_names_a_flip():
    [line] = said(played("alpha", "P P P P") + played("alpha", "P P P FF", day=2))
    assert line == (
        "A quiet day: nothing moved by more than luck in the results of 2026-01-03. "
        "Luck could explain this flip: eval-3 (down for alpha)."
    )


def test_a_real_drop_is_told_with_its_evals_its_cause_and_the_leader():
    steady = played("beta", "P " * 12) + played("alpha", "P " * 12)
    text = "\n".join(said(steady + played("beta", "P " * 12, day=2) + played("alpha", "FF " * 12, day=2, model="new")))
    assert "alpha fell from 100% to 0% on 12 evals of the benchmark suite. That is more than luck." in text
    assert "Flipped for the worse: eval-0" in text and "What changed for alpha: model: none became new." in text
    assert "beta leads build (100%). The lead in build is more than luck." in text
    assert "p =" not in text and "p <" not in text


def test_one_eval_can_move_by_more_than_luck():
    before, after = "P,P,P,P,P,P " * 9, "FF,FF,FF,FF,FF,FF " + "P,P,P,P,P,P " * 8
    assert "eval-0" in said(played("alpha", before) + played("alpha", after, day=2))[1]


def test_a_rise_in_cost_is_news():
    records = played("alpha", "P " * 12, usage=Usage(cost=1)) + played("alpha", "P " * 12, usage=Usage(cost=1.5), day=2)
    assert "alpha cost more (+50%). That is more than luck." in said(records)[1]


@pytest.mark.parametrize("today", [{"story": "E E"}, {"story": "P P", "eval_digest": "two"}])
def test_a_day_with_missing_evidence_is_not_quiet(today):
    lines = said(played("alpha", "P P") + played("alpha", day=2, **today))
    assert any(line.startswith("Evidence is missing for alpha") for line in lines)


def test_imports_are_followed_beside_ones_own_results():
    published = [
        played("alpha", story, day=day, source=f"Supabase Evals 2026-01-0{day}")
        for day, story in ((1, "F " * 9), (2, "P " * 9))
    ]
    found = digest_of([*published[0], *published[1], *played("alpha", "P", day=3)], Filters())
    assert [(each.before_rate, each.after_rate) for each in found.movements] == [(0, 1), (None, 1)]


def test_old_news_is_not_told_again():
    records = played("alpha", "P " * 9) + played("alpha", "FF " * 9, day=2)
    assert said(records, since=date(2026, 1, 4)) == ["A quiet day: there are no new results."]


def false_alarms(experiments, evals, runs, days):
    """The share of days on which identical agents are said to have moved, or one to lead, by more than luck."""
    random, alarms = Random(experiments), 0
    blank = record(limits=Limits(retries=0))
    sweeps = [{"sweep": each.sweep, "started_at": each.started_at} for each in (record(day=1), record(day=2))]
    for _ in range(days):
        chances = [random.betavariate(2, 1) for _ in range(evals)]
        records = [
            blank.model_copy(
                update={
                    **sweep,
                    "experiment": f"agent-{agent}",
                    "eval": f"eval-{eval}",
                    "run": run,
                    "outcome": "passed" if random.random() < chance else "failed",
                    "usage": Usage(cost=random.lognormvariate(0, 0.5), input_tokens=random.randrange(1, 999)),
                }
            )
            for sweep in sweeps
            for agent in range(experiments)
            for eval, chance in enumerate(chances)
            for run in range(runs)
        ]
        found = digest_of(records, Filters())
        alarms += found.beyond_luck or any(each.beyond_luck for each in found.leaders)
    return alarms / days


@pytest.mark.slow
@pytest.mark.parametrize(("experiments", "evals", "runs", "days"), [(1, 12, 3, 200), (20, 12, 2, 40)])
def test_identical_agents_raise_no_alarm_however_many_there_are(experiments, evals, runs, days):
    assert false_alarms(experiments, evals, runs, days) <= 0.05


@pytest.fixture
def remote(tmp_path, monkeypatch):
    """A git remote and an npm registry of our own, in which everything is at its pinned version."""
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init", "-q"], [*identity, "commit", "-q", "--allow-empty", "-m", "one"], ["rev-parse", "HEAD"]):
        head = subprocess.check_output(["git", *command], cwd=tmp_path, text=True).strip()
    pinned = dict(tool(name).packages[0].rsplit("@", 1) for name in releases._TOOLS)
    answers = {
        f"/{quote(package, safe='@')}": json.dumps({"dist-tags": {"latest": version}}).encode()
        for package, version in pinned.items()
    }
    for name in [name for name in os.environ if name.lower().startswith("npm_config_")]:
        monkeypatch.delenv(name)
    with serving(answers) as url:
        monkeypatch.setenv("npm_config_registry", url)
        monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))
        monkeypatch.setenv("SUPAEVALS_SKILLS", f"file://{tmp_path}@{head}")
        monkeypatch.setattr(releases, "MAX_SECONDS", 60)
        yield answers


def test_new_releases_are_named(remote, tmp_path, monkeypatch):
    assert Digest(None, [], [], releases.check_releases()).lines == [
        "A quiet day: there are no new results. Nothing that is pinned has a new release."
    ]
    remote["/supabase/latest"] = b'{"version": "30.0.0"}'
    monkeypatch.setenv("SUPAEVALS_SKILLS", f"file://{tmp_path}")
    found = Digest(None, [], [], releases.check_releases())
    new = [each.name for each in found.releases if each.status == "new release"]
    assert new == ["the Supabase skills", "the Supabase CLI"]
    assert not found.quiet and "the Supabase CLI 30.0.0" in found.lines[-1]


@pytest.mark.parametrize("answer", [(500, {}), b"<html>", b'{"dist-tags": {"latest": "0.0.1"}}'])
def test_what_could_not_be_checked_is_never_up_to_date(remote, tmp_path, monkeypatch, answer):
    remote["/supabase"] = answer
    monkeypatch.setenv("SUPAEVALS_SKILLS", f"file://{tmp_path}/gone")
    [line] = Digest(None, [], [], releases.check_releases()).lines
    assert "Could not check the Supabase skills" in line and "Could not check the Supabase CLI" in line
    assert "Nothing that is pinned" not in line


def test_a_registry_that_hangs_is_given_up(remote, monkeypatch):
    remote["/supabase/latest"] = None
    monkeypatch.setattr(releases, "MAX_SECONDS", 0.1)
    assert {each.name: each.status for each in releases.check_releases()}["the Supabase CLI"] == "could not check"


def test_the_command_and_the_feed_say_the_same(tmp_path):
    results = stored(tmp_path / "results", played("a<b>", "P " * 9) + played("a<b>", "FF " * 9, day=2))
    ran = supaevals("digest", "--results", results, "--offline", "--json", "--markdown", tmp_path / "digest.md")
    assert (ran.json["quiet"], ran.json["beyond_luck"], ran.json["releases"]) == (False, True, None)
    assert r"- a\<b\> fell from 100% to 0%" in (tmp_path / "digest.md").read_text()
    build_site(read_archive(results), Filters(), tmp_path / "site")
    newest, first = ElementTree.parse(tmp_path / "site/feed.xml").findall(f"{ATOM}entry")
    assert f"{newest.findtext(f'{ATOM}title')}." == ran.json["lines"][0]
    assert "<p>a&lt;b&gt; fell from 100% to 0%" in newest.findtext(f"{ATOM}content")
    assert "First results" in first.findtext(f"{ATOM}content")
