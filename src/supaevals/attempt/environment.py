"""What runs for one attempt: its runtime, its way out to the network, and its check runner."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial

from supaevals.attempt.config import AttemptConfig
from supaevals.attempt.traffic import TrafficDriver
from supaevals.catalog.evals import Eval
from supaevals.core.protocols import ImportsPackages, MovableClock, Runtime
from supaevals.core.saved_state import SavedState
from supaevals.grading.runner.grader import Grader, start_grader
from supaevals.grading.runner.starting_copy import StartingCopy
from supaevals.sandbox.confine import Confinement
from supaevals.sandbox.egress.proxy import Egress, open_egress
from supaevals.sandbox.sandbox import Sandbox


@dataclass(frozen=True)
class Environment:
    runtime: Runtime
    sandbox: Sandbox
    egress: Egress
    workstation: Confinement
    """The runtime's workstation, with the variables that lead to the egress proxy."""
    grader: Grader
    traffic: TrafficDriver

    def offer_start(self, config: AttemptConfig, state: Callable[[], SavedState | None]) -> None:
        """Tell the guardrails where to get the starting state, so that they need not probe all of a large one."""
        self.grader.services.copy = StartingCopy(partial(config.make_runtime, config.eval), state)


@contextmanager
def open_environment(
    eval: Eval, runtime: Runtime, hosts: Sequence[str] | None, saved: SavedState | None = None
) -> Iterator[Environment]:
    """`hosts` are those that the agent may reach besides the npm registry, or None for no network at all."""
    if isinstance(runtime, ImportsPackages):
        runtime.packages.offline = hosts is None
    with runtime.start(saved) as sandbox, start_grader(sandbox, eval) as grader, open_egress(sandbox, hosts) as egress:
        workstation = runtime.workstation.plus(env=egress.env)
        grader.use(workstation)
        grader.services.clock = runtime if isinstance(runtime, MovableClock) else None
        with closing(TrafficDriver(grader)) as traffic:
            yield Environment(runtime, sandbox, egress, workstation, grader, traffic)
