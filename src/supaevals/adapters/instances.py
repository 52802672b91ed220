"""Chooses the instances that another harness will run, and leaves out the evals that it could not grade whole."""

import logging
from collections.abc import Sequence
from pathlib import Path

from supaevals.catalog.catalog import find_evals
from supaevals.catalog.evals import Eval
from supaevals.catalog.generation.instances import instance_of, instances_of, levels_of
from supaevals.core.errors import InputError
from supaevals.grading.judge import uses_judge

INSTRUCTIONS = (
    "You are working on a user's Supabase project, through the tools that you are given. They cannot answer questions "
    "until you are done, so use your own judgement and see the job through."
)


def choose_instances(
    evals_dir: Path | None,
    names: Sequence[str],
    suites: Sequence[str],
    seeds: Sequence[int],
    levels: Sequence[int],
    *,
    has_judge: bool,
) -> list[Eval]:
    """Each fixed eval once, and each generated eval at every seed and level. No `levels` means all that it has.

    An eval that cannot be run is an error if it was named, and is otherwise left out with a warning.
    """
    if not seeds:
        raise InputError("there must be at least one seed")
    chosen: list[Eval] = []
    for eval in find_evals(evals_dir, names, suites):
        its_levels = levels_of(eval, levels)
        if obstacle := _obstacle(instance_of(eval, seeds[0], its_levels[0]), has_judge):
            if names:
                raise InputError(f"{eval.id} {obstacle}")
            logging.getLogger("supaevals").warning("Left out: %s %s", eval.id, obstacle)
        elif eval.generator:
            chosen += instances_of([(eval, seed, level) for level in its_levels for seed in seeds])
        else:
            chosen.append(eval)
    if not chosen:
        raise InputError("every eval was left out")
    for instance in chosen:
        instance.validate()
    return chosen


def labels(instance: Eval) -> dict[str, str | int]:
    """What identifies an instance, for the other harness's own records."""
    origin = {"seed": instance.origin.seed, "level": instance.origin.level} if instance.origin else {}
    return {"eval": instance.id, "suite": instance.meta.suite, "mode": instance.mode, **origin}


def _obstacle(instance: Eval, has_judge: bool) -> str | None:
    if instance.requests:
        return "is a journey, which needs a fresh agent for each request; run it with `supaevals run`"
    if uses_judge(instance) and not has_judge:
        return "needs a judge, and without one a wrong answer could pass"
    return None
