"""The measures beyond the rate: their figures, their intervals, and who is ahead."""

import csv
import io
import json
from dataclasses import astuple

import pytest
from scipy import stats

from supaevals.report.site import build_site
from supaevals.results import estimates, leads
from supaevals.results.archive import read_archive
from supaevals.results.comparison_targets import compare_named
from supaevals.results.filters import Filters
from supaevals.results.gate import Gate
from supaevals.results.query import query
from supaevals.results.recommendation import recommend
from supaevals.results.record import Behaviour, Usage
from supaevals.results.standings import standings
from supaevals.upstream.results import import_file
from tests.support import worlds
from tests.support.cli import supaevals
from tests.support.results import climbed, only_board, played, record, stored, travelled


def columns(records):
    board = only_board(records)
    return {each.measure.name: each for each in leads.columns(board, standings(board))}


def shown(records, name):
    column = columns(records)[name]
    return column.measure.value(column.estimates.get("alpha"))


def spending(cost):
    return {"usage": Usage(cost=cost, input_tokens=900, output_tokens=100), "behaviour": Behaviour(steps=10)}


@pytest.mark.parametrize(
    ("story", "level"),
    [
        ("P P F", "2.5"),
        ("P P,F F", "2"),
        ("P P,P,P,F F", "2.3"),
        ("P F P F", "2.5"),
        ("P - F", "2"),
        ("P P P", "above 3"),
        ("P P -", "above 2"),
        ("F F F", "below 1"),
    ],
)
def test_the_level_passed_half_the_time(story, level):
    assert shown(climbed("alpha", story, evals=3), "half_level") == level


def test_one_easy_eval_with_more_levels_does_not_raise_the_level():
    tall = [each.model_copy(update={"eval": "tall"}) for each in climbed("alpha", "P P P P")]
    assert shown(climbed("alpha", "P F F", evals=5) + tall, "half_level") == "1.6"


def test_a_level_that_was_never_reached_has_an_open_interval():
    many, one = (columns(climbed("alpha", "P P P", n))["half_level"].estimates["alpha"] for n in (12, 1))
    assert (astuple(many), astuple(one)) == ((3, 3, None, 12, "above"), (3, None, None, 1, "above"))


def test_journeys_weigh_the_same_and_a_finished_one_gives_only_a_floor():
    cut_short = [travelled("alpha", 2, run=run) for run in (1, 2, 3)]
    assert shown([*cut_short, travelled("alpha", 10, eval="journey-1")], "journey_length") == "6"
    assert shown([*cut_short, travelled("alpha", 30, eval="journey-1")], "journey_length") == "at least 16"
    assert list(columns(cut_short)) == ["journey_length"]


def test_a_failure_with_no_ratio_counts_as_zero_and_an_error_not_at_all():
    alpha = [
        record(ratio=1.2),
        record(run=2, outcome="error"),
        record(eval="eval-1", outcome="failed"),
        record(eval="x"),
    ]
    assert shown([*alpha, record("beta", "eval-1", ratio=0.5)], "ratio") == "0.60"


def test_what_failures_and_retries_spent_counts_towards_each_pass():
    records = played("alpha", "FP FF EP", **spending(2))
    names = ("cost_per_pass", "tokens_per_pass", "steps_per_pass")
    assert [shown(records, name) for name in names] == ["$5.00", "2.5k", "25"]


def test_one_unknown_price_leaves_the_cost_unknown_and_no_data_gives_no_column():
    records = [record(**spending(2)), record(run=2, **spending(None)), record("beta", **spending(1))]
    assert (shown(records, "cost_per_pass"), shown(records, "tokens_per_pass")) == ("unknown", "1k")
    assert columns(played("alpha", "P FF") + played("reference", "P P", **spending(0))) == {}


def test_an_agent_with_no_pass_is_shown_so_even_if_its_spending_is_unknown():
    records = played("alpha", "P", **spending(1)) + played("beta", "FF") + played("gamma", "P")
    column = columns(records)["cost_per_pass"]
    assert [column.words(name)[0] for name in ("alpha", "beta", "gamma")] == ["$1.00", "no pass", "unknown"]


def test_with_no_pass_the_cost_has_only_a_floor_and_is_behind_any_other():
    column = columns(played("alpha", "FF FF", **spending(1)) + played("beta", "P FF", **spending(9)))["cost_per_pass"]
    found = column.estimates["alpha"]
    assert (found.value, found.high, column.ahead) == (None, None, ["beta"])
    assert found.low > 2


@pytest.mark.parametrize(
    ("costs", "sentence"),
    [
        ([2] * 8, "alpha is ahead of beta by more than chance."),
        ([2, 0.5] * 4, "alpha is ahead of beta, but that could be chance."),
        ([2] * 3, "alpha is ahead of beta, on 3 evals. To rule out chance takes 6."),
        ([1] * 8, "nothing separates alpha, beta."),
    ],
)
def test_agents_that_both_pass_everything_are_compared_on_cost(costs, sentence):
    records = [record("alpha", f"eval-{n}", **spending(1)) for n in range(len(costs))]
    records += [record("beta", f"eval-{n}", **spending(cost)) for n, cost in enumerate(costs)]
    assert columns(records)["cost_per_pass"].sentence == f"Cost per pass: {sentence}"
    [found] = compare_named(records, Filters(), "alpha", "beta")
    assert (found.measures[0].significant, found.gate) == ("more than" in sentence, Gate.PASSED)


def test_an_experiment_that_ran_only_the_cheap_levels_is_never_ahead():
    records = climbed("easy", "P -", 8, **spending(1))
    records += climbed("alpha", "P P", 8, **spending(2)) + climbed("beta", "P P", 8, **spending(3))
    assert columns(records)["cost_per_pass"].compared == ["alpha", "beta"]


def test_students_t_agrees_with_scipy():
    for freedom in (1, 2, 3, 5, 11, 59):
        assert estimates.student(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.01)


@pytest.mark.parametrize(
    ("world", "settings"),
    [
        (worlds.levels, (12, 3, 2.5)),
        (worlds.levels, (3, 1, 8)),
        (worlds.levels, (12, 1, -3)),
        (worlds.journeys, (3, 3, 0.08)),
        (worlds.journeys, (3, 1, 0.003)),
        (worlds.journeys, (3, 1, 0.9)),
        (worlds.ratios, (2, 3, 0.8, 0.3)),
        (worlds.ratios, (6, 1, 1.5, 0)),
        (worlds.costs, (3, 1, 1, "lognormal(1)")),
        (worlds.costs, (12, 1, 1, "lognormal(1.5)")),
        (worlds.costs, (12, 3, 0.6, "Pareto(2)")),
        (worlds.costs, (6, 1, 0.05, "lognormal(1)")),
    ],
)
def test_the_intervals_hold_the_truth(world, settings):
    assert worlds.coverage(world(*settings), 400) >= 0.93


def test_equal_agents_are_rarely_told_apart_on_cost_and_unequal_ones_usually_are():
    assert worlds.leads(12, 1, 0.6, "lognormal(1.5)", 1, 400) < 0.07
    assert worlds.leads(12, 3, 1, "lognormal(1)", 1.5, 100) > 0.9


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    records = []
    for name, cost, survived in (("alpha", 1, 30), ("beta", 2, 1)):
        ladder = climbed(name, "P F", 8, seed=2**47, **spending(cost))
        records += [each.model_copy(update={"prompt": f"Mend table {each.seed}."}) for each in ladder]
        records += [travelled(name, survived, id=f"{name}-trip", **spending(cost))]
        records += [
            each.model_copy(update={"eval": "open-0"}) for each in climbed(name, "P", ratio=1 / cost, **spending(cost))
        ]
    return stored(tmp_path_factory.mktemp("frontier"), records)


def test_the_leaderboard_shows_the_measures(results):
    asked = ("leaderboard", "--results", results, "--suite", "frontier")
    alpha, beta = (row["measures"] for row in supaevals(*asked, "--json").json)
    assert (alpha["cost_per_pass"]["beats"], beta["cost_per_pass"]["ahead"]) == (["beta"], False)
    assert (alpha["half_level"]["value"], alpha["journey_length"]["bound"]) == (1.5, "at least")
    assert "at least 30" in supaevals(*asked).stdout


def test_the_site_shows_the_measures_and_each_attempts_instance(results, tmp_path):
    front = build_site(read_archive(results), Filters(), tmp_path).read_text()
    assert "Cost per pass: alpha is ahead of beta by more than chance." in front and "at least 30" in front
    [trip] = (path.read_text() for path in tmp_path.glob("attempt_beta-trip_*"))
    assert all(text in trip for text in ("2. request 2", "survived 1 of 30 requests", "<dt>seed</dt>", "3 of 3"))
    assert "<small>level 2</small>" in (tmp_path / "eval_eval-0.html").read_text()


def test_sql_and_csv_have_the_instance_and_the_requests(results):
    archive = read_archive(results)
    sql = "select request, outcome, (select max(seed) from attempts) from requests where id = 'beta-trip' order by 1"
    assert query(archive, archive.records, sql)[1] == [(1, "passed", 2**47 + 2), (2, "failed", 2**47 + 2)]
    rows = csv.DictReader(io.StringIO(supaevals("export-results", "--results", results, "--csv").stdout))
    [trip] = (row for row in rows if row["id"] == "beta-trip")
    assert (trip["level"], trip["journey_requests"]) == ("3", "request 1: passed; request 2: failed")


def test_an_export_comes_back_with_its_suite_levels_and_journeys(results, tmp_path):
    supaevals("export-results", "--results", results, "--out", tmp_path / "out.json")
    assert {row["suite"] for row in json.loads((tmp_path / "out.json").read_text())} == {"other"}
    import_file(tmp_path / "out.json", tmp_path / "results")
    ours, back = (read_archive(folder).records for folder in (results, tmp_path / "results"))
    for name in ("half_level", "journey_length", "ratio"):
        assert columns(back)[name].estimates == columns(ours)[name].estimates
    assert recommend(back, Filters({"suite": ["frontier"]})).best.experiment == "alpha"
