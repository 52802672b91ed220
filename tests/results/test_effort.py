"""The paired change in what a run took, and what differed between the sides."""

from math import exp
from random import Random

import pytest

from supaevals.catalog.experiments import read_experiment
from supaevals.core.trajectory import AgentIdentity, Trajectory
from supaevals.results import effort, formats
from supaevals.results.behaviour import system_prompt_digest
from supaevals.results.changes import changes
from supaevals.results.comparison_targets import compare_named
from supaevals.results.experiment_parts import experiment_parts
from supaevals.results.filters import Filters
from supaevals.results.record import Behaviour, Usage
from supaevals.results.runs import row_of
from tests.support.cli import write_files
from tests.support.results import record


def side(name, costs, **seen):
    behaviour = Behaviour(**{"steps": 10, "docs_calls": 0} | seen)
    return [
        record(name, f"eval-{number}", usage=Usage(input_tokens=1000, cost=cost), behaviour=behaviour)
        for number, cost in enumerate(costs)
    ]


def compared(records):
    [found] = compare_named(records, Filters(), "a", "b")
    return found, {each.measure: each for each in found.effort}


def test_when_both_pass_everything_the_answer_is_what_the_work_took():
    loaded = {"skills_offered": ["rls"], "skills_loaded": ["rls"]}
    found, shifts = compared(side("a", range(1, 11)) + side("b", [n / 2 for n in range(1, 11)], **loaded))
    assert shifts["cost"].change == pytest.approx(-0.5) and not shifts["tokens"].significant
    assert "cost less (-50%) and loaded a skill more often (+100 points), by more than chance" in found.answer
    assert "cost less" in formats.markdown([found])


def test_a_failing_side_gets_no_such_answer():
    found, _ = compared(side("a", [1] * 4) + [record("b", f"eval-{n}", "failed") for n in range(4)])
    assert found.answer is None


def test_an_unknown_cost_is_not_zero():
    _, shifts = compared(side("a", [1, 1, 1]) + side("b", [1, None, None]))
    assert (shifts["cost"].evals, shifts["cost"].unknown, shifts["cost"].change) == (1, 2, 0)
    found, shifts = compared(side("a", [1, 1]) + side("b", [None, None], docs_calls=None, skills_offered=["rls"]))
    assert shifts["cost"].after is None
    assert "Unknown on one side or both: cost, docs use, skill loading." in found.details


def test_a_quantity_that_can_be_zero_changes_by_an_amount():
    _, shifts = compared(side("a", [1, 1], steps=0) + side("b", [1, 1], steps=3))
    assert (shifts["steps"].relative, shifts["steps"].change) == (False, 3)


_NOISES = {
    "lognormal": lambda random: random.gauss(0, 0.5),
    "one run in ten takes 10 times as much": lambda random: random.gauss(0, 0.2) + 2.3 * (random.random() < 0.1),
}


@pytest.mark.parametrize("evals", [3, 8, 22])
@pytest.mark.parametrize("noise", _NOISES)
def test_the_interval_of_a_ratio_covers_the_truth(evals, noise):
    random, draw, trials, held = Random(evals), _NOISES[noise], 500, 0
    for _ in range(trials):
        sizes = [random.gauss(0, 1.5) for _ in range(evals)]
        pairs = [(exp(size + draw(random)), 0.7 * exp(size + random.gauss(0, 0.3) + draw(random))) for size in sizes]
        found = effort.shift("cost", pairs)
        held += found.low <= -0.3 <= found.high
    print(f"ratio, {noise}, {evals} evals: {held / trials:.1%}")
    assert held / trials > 0.925


@pytest.mark.parametrize("evals", [3, 8, 22])
def test_the_interval_of_a_share_covers_the_truth(evals):
    random, trials, held = Random(evals), 500, 0
    for _ in range(trials):
        chances = [random.random() for _ in range(evals)]
        pairs = [[sum(random.random() < p * cut for _ in range(3)) / 3 for cut in (1, 0.6)] for p in chances]
        found = effort.shift("docs", pairs)
        held += found.low <= -0.2 <= found.high
    print(f"share, {evals} evals: {held / trials:.1%}")
    assert held / trials > 0.925


_SKILL = "---\nname: rls\ndescription: Policies.\n---\n"
_FILES = {
    "x.yaml": "agent: command\ncommand: sh run.sh\nskills: [rls]\ndocs: docs\n"
    "mcp_servers: {own: {command: node own.mjs}}\n",
    "rls/SKILL.md": _SKILL + "Old.",
    "rls/notes.md": "Old.",
    "docs/a.md": "Old.",
    "run.sh": "true",
    "own.mjs": "1",
}


def row_for(folder, name, files):
    experiment = read_experiment(write_files(folder / name, _FILES | files) / "x.yaml")
    return row_of([record(name, experiment_digest=experiment.digest, experiment_parts=experiment_parts(experiment))])


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, []),
        ({"rls/SKILL.md": _SKILL + "New."}, ["The text of the skill rls changed."]),
        ({"rls/notes.md": "New."}, ["A supporting file of the skill rls changed."]),
        ({"docs/a.md": "New."}, ["The docs changed."]),
        ({"run.sh": "false"}, ["The agent's own program changed."]),
        ({"own.mjs": "2"}, ["The MCP server own changed."]),
        ({"x.yaml": _FILES["x.yaml"].replace("docs: docs", "docs: none")}, ["the docs: your own → none"]),
        ({"x.yaml": _FILES["x.yaml"] + "env: {MY_TOKEN: hunter2}"}, ["the agent's `env`: none → your own"]),
        ({"x.yaml": _FILES["x.yaml"] + "network: none"}, ["network: default → none"]),
        (
            {"x.yaml": _FILES["x.yaml"].replace("{own:", "{supabase: none, own:")},
            ["the MCP server supabase: the pinned one → none"],
        ),
    ],
)
def test_each_part_of_an_experiment_is_named_when_it_changes(tmp_path, files, said):
    assert changes(row_for(tmp_path, "a", {}), row_for(tmp_path, "b", files)) == said


def test_records_without_parts_still_say_that_the_experiments_differ():
    [said] = changes(row_of([record("a")]), row_of([record("b", experiment_digest="two")]))
    assert said.startswith("The experiments differ")


def test_the_system_prompt_is_compared_without_its_ports():
    def row(prompt):
        trajectory = Trajectory(agent=AgentIdentity(name="made-up", version="0"))
        trajectory.add("system", prompt)
        return row_of([record(system_prompt_digest=system_prompt_digest(trajectory))])

    assert changes(row("Docs at localhost:1"), row("Docs at localhost:2")) == []
    assert changes(row("Be brief."), row("Be thorough.")) == ["The system prompt changed."]
