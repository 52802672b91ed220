from xml.etree import ElementTree

import pytest

from supaevals.core.errors import InputError
from supaevals.results import formats
from supaevals.results.comparison import gate_of
from supaevals.results.comparison_targets import compare_latest, compare_named
from supaevals.results.filters import Filters
from supaevals.results.gate import Gate
from supaevals.results.history import history
from supaevals.results.record import Behaviour, CheckResult
from tests.support.results import PARTLY, played


def compared(before, after, **changes):
    [found] = compare_latest(played("alpha", before) + played("alpha", after, day=2, **changes), Filters())
    return found


def test_it_gives_the_lift_and_what_flipped_on_shared_evals():
    records = played("alpha", "FF FF P P P") + played("beta", "P P FF P")
    [found] = compare_named(records, Filters(), "alpha", "beta")
    assert (found.overall.evals, found.overall.lift, found.overall.significant) == (4, 0.25, False)
    assert [(pair.eval, pair.movement) for pair in found.moved][:2] == [("eval-2", "worse"), ("eval-0", "better")]
    assert formats.cells(found.moved[0])[4] == "it works (1/1 → 0/1)"
    assert found.not_compared == {"eval-4": "only the first side ran it"}
    assert "more eval" in found.overall.verdict


@pytest.mark.parametrize(
    ("before", "after", "regressed"),
    [
        ("P", "FF", False),
        ("P " * 5, "FF " * 5, True),
        ("P,P,P,P,P " * 30, "FF,FF,FF,FF,FF " + "P,P,P,P,P " * 29, True),
        ("P,P,P,P,P " + "FF " * 9, "FF,FF,FF,FF,FF " + "P " * 9, True),
        ("P", "FP", False),
        ("P P", "P E", False),
        ("P,P,P", "P,P,FF", False),
        ("P,P,P,P,P", "P,FF,FF,FF,FF", True),
        ("P,P " * 6, "P,FF " * 6, True),
        ("FF " * 6, "P " * 6, False),
    ],
)
def test_what_counts_as_a_regression(before, after, regressed):
    found = compared(before, after)
    assert found.regressed is regressed
    assert bool(ElementTree.fromstring(formats.junit([found])).findall(".//failure")) is regressed


@pytest.mark.parametrize(
    ("before", "after", "changes", "cause"),
    [
        ("P P", "P E", {}, "no graded run"),
        ("P P", "P", {}, "only the first side"),
        ("P", "P P", {}, "only the second side"),
        ("P,P", "P,E", {}, "second side has unfinished runs"),
        ("P,P", "P,FE", {}, "second side has unfinished runs"),
        ("P,FE", "P,P", {}, "first side has many unfinished runs"),
        ("P", "P", {"grading_digest": "two"}, "supaevals regrade"),
        ("P", "P", {"checks": PARTLY}, "second side was only partly graded"),
    ],
)
def test_missing_evidence_is_never_a_pass(before, after, changes, cause):
    found = compared(before, after, **changes)
    assert found.gate == Gate.INCONCLUSIVE
    assert cause in formats.markdown([found])
    assert cause in formats.junit([found])


def test_a_judge_skipped_on_both_sides_is_missing_evidence():
    records = played("alpha", "P", checks=PARTLY) + played("alpha", "P", day=2, checks=PARTLY)
    assert gate_of(compare_latest(records, Filters())) == Gate.INCONCLUSIVE


def test_an_error_that_was_made_good_is_no_gap_and_a_regression_outweighs_a_gap():
    assert compared("P EP", "EP FEP").gate == Gate.PASSED
    assert compared("P " * 7, "FF " * 6 + "E").gate == Gate.REGRESSED


def test_an_experiment_or_suite_on_one_side_only_is_missing_evidence():
    both = played("alpha", "P") + played("alpha", "P", day=2)
    assert gate_of(compare_latest(both + played("beta", "P", day=2), Filters())) == Gate.INCONCLUSIVE
    assert gate_of(compare_named(played("beta", "P") + both, Filters(), "day-1", "day-2")) == Gate.INCONCLUSIVE
    records = played("alpha", "P") + played("beta", "P") + played("alpha", "P", day=2, suite="regression")
    assert gate_of(compare_named(records, Filters(), "alpha", "beta")) == Gate.INCONCLUSIVE
    assert gate_of(compare_named(records, Filters({"suite": ["benchmark"]}), "alpha", "beta")) == Gate.PASSED


def test_drops_that_could_be_chance_are_named_to_run_again():
    found = compared("P,P,P P,P,P FF,FF,FF", "P,P,FF FF,FF,FF P,P,P")
    assert (found.gate, found.run_again) == (Gate.PASSED, ["eval-1", "eval-0"])
    assert "--eval eval-1,eval-0" in found.notes[-1]


def test_two_versions_of_an_agent_are_compared_and_unconfined_attempts_are_not():
    records = played("alpha", "P " * 6, tools={"codex": "1"}) + played("alpha", "FF " * 6, day=2, tools={"codex": "2"})
    [found] = compare_latest(records + played("alpha", "P " * 6, day=3, unconfined=True), Filters())
    assert (found.gate, found.changes) == (Gate.REGRESSED, ["codex: 1 → 2"])


def test_experiments_graded_differently_are_sent_to_regrade():
    records = played("alpha", "P", grading_digest="one") + played("beta", "P", day=2, grading_digest="two")
    with pytest.raises(InputError, match="supaevals regrade"):
        compare_named(records, Filters(), "alpha", "beta")
    [entries] = history(records[:1] + played("alpha", "FF", day=2, grading_digest="two"))
    assert (entries[1].lift, "supaevals regrade" in entries[1].changes[0]) == (None, True)


def test_a_changed_eval_is_not_compared():
    found = compared("P", "FF", eval_digest="two")
    assert (found.overall, found.regressed, found.not_compared) == (None, False, {"eval-0": "the eval itself changed"})


def test_the_last_sweep_meets_the_last_one_like_it_and_says_what_changed():
    def daily(day, cli, skills):
        seen = Behaviour(skills_offered=skills)
        return played("alpha", "P", day=day, suite="regression", tools={"cli": cli}, behaviour=seen)

    records = daily(1, "3.4", []) + played("alpha", "FF", day=2) + daily(3, "3.5", ["supabase"])
    [found] = compare_latest(records, Filters())
    assert (found.before, found.changes) == ("alpha (day-1)", ["cli: 3.4 → 3.5", "skills: none → supabase"])
    assert [[entry.record.sweep for entry in series] for series in history(records)] == [["day-2"], ["day-1", "day-3"]]


def test_names_that_cannot_be_compared_are_refused():
    records = played("alpha", "P") + played("alpha", "P", day=2)
    for first, second, message in [("alpah", "alpha", "did you mean"), ("alpha", "day-1", "one of each")]:
        with pytest.raises(InputError, match=message):
            compare_named(records, Filters(), first, second)


def test_a_checks_name_stays_text_in_markdown_and_xml():
    name = "<img src=x> | [a](b)\n\x1b"
    records = played("alpha", "P,P,P,P,P", checks=[CheckResult(name=name, passed=True)])
    records += played("alpha", "FF,FF,FF,FF,FF", day=2, checks=[CheckResult(name=name, passed=False)])
    found = compare_latest(records, Filters())
    assert r"\<img src=x\> \| \[a\](b)" in formats.markdown(found)
    assert "<img src=x>" in ElementTree.fromstring(formats.junit(found)).findall(".//failure")[-1].text


def test_each_p_value_says_which_evals_it_is_about():
    assert formats.conclusion(compared("P,P,P,P", "FF,FF,FF,FF")) == (
        "100% to 0% on 1 shared eval: -100 points. On these evals, the drop is more than chance (p = 0.014). "
        "On other evals like them, it may not hold (95% interval -100 to +51, p = 1.00)."
    )
    assert "(on other evals like these: 95% interval" in formats.conclusion(compared("P", "FF"))


@pytest.mark.parametrize(("after", "runs", "failures"), [("FF,FF,FF", 5, 5), ("P,FF,FF", 8, 5), ("P,P,FF", 18, 6)])
def test_a_passing_gate_owns_up_to_a_drop_and_names_runs_that_would_show_it(after, runs, failures):
    found = compared("P,P,P", after)
    assert found.gate == Gate.PASSED
    assert formats.gate_sentence([found]) == (
        "The gate passes, but 1 eval got worse, with too few runs to tell that from chance. "
        f"To tell, make about {runs} runs on each side."
    )
    again = compared(",".join(["P"] * runs), ",".join(["FF"] * failures + ["P"] * (runs - failures)))
    assert again.gate == Gate.REGRESSED


def test_a_gate_with_no_drop_passes_plainly():
    assert formats.gate_sentence([compared("P FF", "P P")]) == "The gate passes: nothing dropped by more than chance."
