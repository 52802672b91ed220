"""Plans a sweep's runs. Bad input is refused here, before anything is installed, started or paid for."""

from collections.abc import Sequence

from supaevals.agents.registry import make_agent
from supaevals.attempt.planned_run import PlannedRun, limits_for
from supaevals.catalog.evals import Eval
from supaevals.catalog.experiments import Experiment
from supaevals.catalog.generation.instances import instance_of, instances_of, levels_of
from supaevals.grading.judge import judge_for
from supaevals.models.budget import Budget
from supaevals.results.record import Limits


def plan(
    evals: Sequence[Eval],
    experiments: Sequence[Experiment],
    limits: Limits,
    runs: int = 1,
    *,
    seed: int = 0,
    levels: Sequence[int] = (),
    judged: bool = True,
    budget: Budget | None = None,
) -> list[PlannedRun]:
    """Return the runs, ordered so that a sweep cut short has covered every eval and experiment about equally."""
    agents = [(experiment, make_agent(experiment)) for experiment in experiments]
    trials = _trials(evals, runs, seed, levels)
    for eval in {eval.path: eval for _, eval in trials}.values():
        eval.validate()
    judges = {
        (eval.id, experiment.name): judge_for(experiment, eval) if judged else None
        for eval in {eval.id: eval for _, eval in trials}.values()
        for experiment in experiments
    }
    return [
        PlannedRun(
            eval,
            experiment,
            agent,
            limits_for(eval, limits),
            judges[eval.id, experiment.name],
            number,
            budget=budget,
            store_snapshot=True,
        )
        for number, eval in trials
        for experiment, agent in agents
    ]


def _levels(eval: Eval, seed: int, asked: Sequence[int]) -> list[int]:
    """A journey's measure is how far the agent gets, so by default only its longest level is played."""
    levels = levels_of(eval, asked)
    return levels[-1:] if not asked and instance_of(eval, seed, levels[-1]).requests else levels


def _trials(evals: Sequence[Eval], runs: int, seed: int, levels: Sequence[int]) -> list[tuple[int, Eval]]:
    """Each run's number and instance. An eval's runs are numbered on through its levels."""
    chosen = [(eval, _levels(eval, seed, levels)) for eval in evals]
    wanted = [
        (turn * len(its_levels) + place, (eval, seed + turn, level))
        for turn in range(runs)
        for eval, its_levels in chosen
        for place, level in enumerate(its_levels, 1)
    ]
    return list(zip((number for number, _ in wanted), instances_of([each for _, each in wanted]), strict=True))
