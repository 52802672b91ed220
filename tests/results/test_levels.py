"""Generated evals in the standings and in comparisons."""

import random

import pytest

from supaevals.core.limits import DEFAULT_TIMEOUT
from supaevals.results import wording
from supaevals.results.comparison_targets import compare_named
from supaevals.results.filters import Filters
from supaevals.results.gate import Gate
from supaevals.results.health import health
from supaevals.results.record import Limits
from supaevals.results.standings import caveats, standings
from tests.support.results import climbed, only_board, record, travelled


def table(records):
    return {each.experiment: each for each in standings(only_board(records))}


def compared(records):
    [found] = compare_named(records, Filters(), "alpha", "beta")
    return found


def repeated(experiment, outcome, times, seed):
    own = {"level": 1, "top_level": 1, "seed": seed, "limits": Limits(retries=0)}
    return [record(experiment, "eval-0", outcome, day=seed * 100 + day, **own) for day in range(times)]


def test_a_default_sweep_pools_whole_whatever_time_limits_its_evals_have():
    limits = [Limits(timeout_sec=DEFAULT_TIMEOUT), *(Limits(timeout_sec=n, timeout_from_eval=True) for n in (60, 3600))]
    records = [record(eval=f"eval-{n}", limits=each) for n, each in enumerate(limits)]
    board = only_board(records)
    assert (len(board.rows["alpha"]), board.left_out) == (3, {})
    assert wording.facts(records[2])["limits"] == "timeout_sec 3600, retries 1"


def test_an_evals_own_time_limit_is_not_pooled_with_another_on_that_eval():
    own = record(limits=Limits(timeout_sec=3600, timeout_from_eval=True))
    for given in (DEFAULT_TIMEOUT, 60):
        board = only_board([own, record(day=2, limits=Limits(timeout_sec=given))])
        assert board.left_out == {"the limits have changed since": [own]}


def test_levels_weigh_the_same_however_often_each_ran():
    alpha = table(climbed("alpha", "P,P,P,P,P,P,P,P F E,F"))["alpha"]
    assert (alpha.passed, alpha.total, alpha.evals) == (8, 10, 1)
    assert [alpha.rate, alpha.first_try_rate, alpha.score, alpha.worst_rate] == pytest.approx([1 / 3] * 4)


def test_easy_levels_alone_get_no_rank_and_stand_below_the_rest():
    board = only_board(climbed("easy", "P - -", 8) + climbed("all", "P F F", 8) + climbed("also", "F F F", 8))
    found = standings(board)
    assert [(each.experiment, each.rank) for each in found] == [("all", 1), ("also", 2), ("easy", None)]
    assert (found[2].unranked, found[2].missing_levels["eval-0"]) == ("incomplete: lacks 16 levels", [2, 3])
    assert "easy lacks levels that another experiment has: eval-0 (levels 2, 3)" in caveats(board, found)[0]


def test_a_level_lost_to_errors_is_missing_and_runs_at_another_do_not_make_up_for_it():
    board = only_board(climbed("alpha", "P E") + climbed("alpha", "P,P -", day=2, seed=9) + climbed("beta", "P F"))
    assert board.rows["alpha"]["eval-0"].lost == 1
    assert [(each.experiment, each.complete) for each in standings(board)] == [("beta", True), ("alpha", False)]


def test_models_that_all_skipped_the_top_level_are_ranked_with_a_note_whatever_a_control_ran():
    board = only_board(climbed("alpha", "P -") + climbed("beta", "F -") + climbed("reference", "P P"))
    found = standings(board)
    assert all(each.rank for each in found if not each.scripted)
    assert caveats(board, found) == ["No model has a graded run at the top level of eval-0."]


def test_a_short_journey_neither_outranks_nor_unranks_a_long_one():
    trial = travelled("alpha", 5, 5, level=1, day=2)
    records = [travelled("alpha", 9), travelled("beta", 20), travelled("short", 5, 5, level=1), trial]
    assert {name: each.complete for name, each in table(records).items()} == {
        "alpha": True,
        "beta": True,
        "short": False,
    }
    assert only_board(records).left_out == {"the same journey has also run at a higher level": [trial]}


def test_repeats_of_a_seed_are_one_instance():
    once = table(repeated("alpha", "passed", 1, seed=1) + repeated("alpha", "failed", 1, seed=2))["alpha"]
    often = table(repeated("alpha", "passed", 9, seed=1) + repeated("alpha", "failed", 1, seed=2))["alpha"]
    assert (often.rate, often.low, often.high, often.k, often.pass_k) == (0.5, once.low, once.high, 2, 0)
    assert only_board(repeated("alpha", "passed", 9, seed=1)).rows["alpha"]["eval-0"].size == 1


def test_compare_keeps_to_shared_levels_and_the_rest_is_missing_evidence():
    found = compared(climbed("alpha", "P F F", 8) + climbed("beta", "P - -", 8))
    assert (found.overall.lift, found.moved, found.gate) == (0, [], Gate.INCONCLUSIVE)
    assert found.missing["eval-0"] == "only the first side has a graded run at levels 2, 3"
    apart = compared(climbed("alpha", "- F") + climbed("beta", "P -"))
    assert (apart.overall, apart.not_compared) == (None, {"eval-0": "the sides ran different levels of it"})


def test_more_runs_at_a_hard_level_are_no_regression_and_more_at_an_easy_one_hide_none():
    many_passes, many_failures = ",".join("P" * 20), ",".join("F" * 20)
    same = compared(climbed("alpha", f"{many_passes} F", 3) + climbed("beta", f"P {many_failures}", 3, seed=50))
    assert (same.overall.lift, same.drop_p, same.gate) == (0, 1, Gate.PASSED)
    worse = compared(climbed("alpha", "P P,P,P,P,P F,F,F,F,F") + climbed("beta", f"{many_passes} F,F,F,F,F F"))
    assert (worse.evals[0].movement, worse.gate) == ("regressed", Gate.REGRESSED)


def test_the_gate_takes_repeats_as_evidence_only_of_a_seed_that_both_sides_ran():
    before = repeated("alpha", "passed", 10, seed=1)
    assert compared(before + repeated("beta", "failed", 10, seed=2)).gate == Gate.PASSED
    assert compared(before + repeated("beta", "failed", 10, seed=1)).gate == Gate.REGRESSED


def test_identical_agents_rarely_fail_the_gate_with_uneven_levels():
    chance = random.Random(0)

    def side(name, runs):
        levels = zip((0.9, 0.5, 0.1), runs, strict=True)
        story = (",".join("FP"[chance.random() < rate] for _ in range(times)) for rate, times in levels)
        return climbed(name, " ".join(story))

    failed = sum(compared(side("alpha", (8, 4, 2)) + side("beta", (2, 4, 8))).regressed for _ in range(200))
    assert failed <= 10


def test_only_the_same_instance_can_flip():
    [varied] = health(only_board(climbed("alpha", "P,F P,F")))
    [flaky] = health(only_board(climbed("alpha", "P,F") + climbed("alpha", "F,F", day=2)))
    assert (varied.findings, flaky.findings) == ([], ["flips"])
    other_seeds = compared(climbed("alpha", "P,P") + climbed("beta", "P,F", seed=9))
    same_seeds = compared(climbed("alpha", "P,P") + climbed("beta", "P,F"))
    assert [[flip.name for flip in each.evals[0].checks] for each in (other_seeds, same_seeds)] == [[], ["it works"]]


@pytest.mark.parametrize(
    ("records", "findings"),
    [
        (climbed("alpha", "P P"), ["everyone passes"]),
        (climbed("alpha", "P,P -"), []),
        (climbed("alpha", "P P", ratio=0.7), []),
        (repeated("alpha", "passed", 5, seed=1), []),
    ],
)
def test_an_eval_is_too_easy_only_if_nothing_harder_is_left_of_it(records, findings):
    assert health(only_board(records))[0].findings == findings
