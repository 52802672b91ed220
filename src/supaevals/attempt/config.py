"""What an attempt is told when it is made."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from supaevals.catalog.evals import Eval
from supaevals.core.saved_state import SavedState
from supaevals.grading.judge import Judge
from supaevals.models.budget import Budget
from supaevals.runtimes.registry import RuntimeFactory


@dataclass(frozen=True)
class Handover:
    """What one request of a journey leaves for the next. None of it has met the request's checks."""

    state: SavedState
    setup: bytes
    traffic: bytes
    """`setup` and `traffic` are what the check runner kept after each."""


@dataclass(frozen=True)
class AttemptConfig:
    eval: Eval
    make_runtime: RuntimeFactory
    judge: Judge | None = None
    hosts: Sequence[str] | None = None
    """The hosts that the agent may reach besides the npm registry, or None for no network at all."""
    budget: Budget | None = None
    store_snapshot: bool = False
    secrets: Collection[str] = ()
    """Values of the user's that a snapshot must not hold."""
    stop_at_failure: bool = False
    """True ends grading at the first failure. The outcome is then known, but the score is not."""
    skip_guardrails: bool = False
    """True runs the eval's checks alone. A failure then stands, but a pass shows nothing."""
    handover: Handover | None = None
    """Where a journey's request begins, unless it is the first."""
