"""What the pages say."""

import re
from html import unescape

import pytest

from supaevals.report import addresses
from supaevals.report.site import build_site
from supaevals.results import store
from supaevals.results.archive import read_archive
from supaevals.results.filters import Filters
from supaevals.results.health import health
from supaevals.results.history import history
from supaevals.results.record import INTERRUPTED, Behaviour, Grade, Usage
from tests.support.results import climbed, only_board, played, record, stored, trajectory, travelled


class Site:
    def __init__(self, results):
        self.folder = build_site(read_archive(results), Filters(), results / ".site").parent

    def html(self, name):
        return (self.folder / name).read_text()

    def text(self, name):
        return " ".join(unescape(re.sub("<[^>]+>", " ", self.html(name))).split())


@pytest.fixture
def site_of(tmp_path):
    return lambda records: Site(stored(tmp_path, records))


def test_history_explains_a_rise_that_the_whole_rates_hide(site_of):
    site = site_of(played("alpha", "P P P FF") + played("alpha", "P P P P FF FF", day=2))
    text = site.text("history_suite-benchmark.html")
    assert "2026-01-03 00:00 UTC day-2 67%" in text and "2026-01-02 00:00 UTC day-1 75%" in text
    assert "75% → 100% on 4 shared evals: +25 points, which could be chance. better eval-3 0/1 → 1/1" in text
    assert "Not compared, being new, changed or ungraded: eval-4, eval-5" in text
    assert "1 eval moved. No experiment's rate changed by more than chance." in text


def test_history_follows_the_filters_and_names_a_real_drop(site_of):
    auth = [record("alpha", "login", day=day, product=["auth"]) for day in (1, 2)]
    site = site_of(played("alpha", "P " * 7) + played("alpha", "FF " * 7, day=2) + auth)
    assert "7 evals moved. alpha got worse by more than chance." in site.text("history_suite-benchmark.html")
    narrowed = site.text("history_suite-benchmark_product-auth.html")
    assert "No eval moved." in narrowed and "100% → 100% on 1 shared eval" in narrowed and "eval-0" not in narrowed


def test_historys_figures_are_those_of_compare_and_the_leaderboard():
    records = climbed("alpha", "P,F P F", evals=7) + climbed("alpha", "P P,P -", evals=8, day=2, seed=9)
    [[_, entry]] = history(records)
    (change, _), lift, standing = entry.change(entry.row), entry.lift, entry.standing
    assert change == (lift.evals, lift.before_rate, lift.after_rate, lift.significant)
    assert entry.score(entry.row) == pytest.approx(
        (standing.rate, standing.low, standing.high, standing.passed, standing.total)
    )


def test_a_failure_reads_as_one(site_of):
    idle = played("alpha", "FF", behaviour=Behaviour(steps=0), stop_reason="timeout")
    site = site_of(idle + played("beta", "FP") + played("gamma", "E", error="no provider"))
    text = site.text("eval_eval-0.html")
    assert "The agent took no step. The agent ran out of time. Failed the check “it works”" in text
    assert "Passed on a retry. At first: Failed the check" in text and "Error, not scored: no provider" in text
    assert "The agent took no step." in site.text(addresses.attempt(idle[0]))


def test_an_imported_try_with_no_checks_is_not_offered_as_a_link(site_of):
    first = record(outcome="failed", checks=[], source="Elsewhere 2026-01-01")
    last = record(outcome="failed", attempt=2, source=first.source)
    site = site_of([first, last])
    assert addresses.attempt(first) not in site.html("eval_eval-0.html")
    assert addresses.attempt(last) in site.html("eval_eval-0.html")
    assert "says only that this try failed" in site.text(addresses.attempt(first))


def test_an_eval_that_flips_is_not_one_that_everyone_passes():
    assert health(only_board(played("alpha", "FP") + played("beta", "P")))[0].findings == ["flips"]


def test_cells_show_journeys_ratios_spending_and_regrades(site_of):
    spent = {"usage": Usage(cost=0.25), "behaviour": Behaviour(steps=7)}
    job = record(suite="frontier", ratio=0.72, earlier_grades=[Grade(outcome="failed", score=0)], **spent)
    site = site_of([job, travelled("alpha", 12, limits=job.limits)])
    assert all(text in site.text("evals_suite-frontier.html") for text in ("0/1 survived 12 of 30", "1/1 ratio 0.72"))
    own = site.text(addresses.experiment(job))
    assert "ratio 0.72 · $0.25 · 7 steps · 1.0 s · regraded" in own and "ended at request 13 of 30" in own
    assert "regraded; it was failed" in site.text(addresses.attempt(job))


def test_each_request_of_a_journey_has_a_page(tmp_path):
    journey = travelled("alpha", 1)
    first = store.attempt_folder(stored(tmp_path, [journey]), journey) / store.request_folder(1)
    first.mkdir(parents=True)
    (first / store.RECORD).write_text(record(eval=journey.eval, id=journey.id, suite="frontier").model_dump_json())
    (first / store.TRAJECTORY).write_text(trajectory(request="Add `notes`."))
    site = Site(tmp_path)
    assert re.findall(r'href="(request_[^"]+)', site.html(addresses.attempt(journey))) == [
        addresses.request(journey, 1)
    ]
    assert "Add <code>notes</code>." in site.html(addresses.request(journey, 1))


def test_a_running_attempt_is_shown_as_running_and_not_as_an_error(tmp_path):
    running = record("beta", "new-eval", "error", error=INTERRUPTED, suite="regression")
    stored(tmp_path, [record(), running])
    with store.locked(store.attempt_folder(tmp_path, running)):
        site = Site(tmp_path)
    assert "1 attempt running when the site was built" in site.text("standings_suite-regression.html")
    page = site.text(addresses.attempt(running))
    assert f"supaevals follow {running.id}" in page and "interrupted" not in page
    links = {name for path in site.folder.glob("*.html") for name in re.findall('href="([^"#]+)', path.read_text())}
    assert all((site.folder / name).exists() for name in links)
