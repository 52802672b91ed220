"""Chooses the instances on which `verify` proves a generated eval."""

from collections.abc import Sequence
from dataclasses import dataclass

from supaevals.catalog.evals import Eval
from supaevals.catalog.generation.instances import instance_of, instances_of, levels_of

FIRST_SEED = 1

_SEEDS_AT_EACH_LEVEL = 3
_SEEDS_AT_AN_ONLY_LEVEL = 8


@dataclass(frozen=True)
class InstanceChoice:
    seed: int | None = None
    """The first seed."""
    seeds: int | None = None
    """How many seeds to take at each level."""
    levels: Sequence[int] = ()
    request: str | None = None
    """The only request of a journey to prove."""

    @property
    def proves_each_in_full(self) -> bool:
        return self.seed is not None or self.seeds is not None

    def instances(self, eval: Eval) -> list[Eval]:
        if not eval.generator:
            return [eval]
        if (first := self.for_mutants(eval)).requests and not self.proves_each_in_full:
            levels = levels_of(eval, self.levels)
            others = [(eval, seed, level) for level in levels for seed in (FIRST_SEED, FIRST_SEED + 1)]
            others.remove((eval, FIRST_SEED, levels[-1]))
            return [first, *instances_of([] if self.request else others)]
        usual = _SEEDS_AT_EACH_LEVEL if eval.meta.levels > 1 else _SEEDS_AT_AN_ONLY_LEVEL
        seeds = range(self._first, self._first + (self.seeds or (usual if self.seed is None else 1)))
        return instances_of([(eval, seed, level) for seed in seeds for level in levels_of(eval, self.levels)])

    def for_mutants(self, eval: Eval) -> Eval:
        return instance_of(eval, self._first, levels_of(eval, self.levels)[-1]) if eval.generator else eval

    @property
    def _first(self) -> int:
        return FIRST_SEED if self.seed is None else self.seed


def has_listed_mutants(instance: Eval) -> bool:
    """Whether this is the instance whose mutants the eval's mutants.yaml names."""
    origin = instance.origin
    return not origin or (origin.seed, origin.level) == (FIRST_SEED, origin.source.meta.levels)
