"""Makes a script meet as much of an eval's traffic as a slow agent would."""

from dataclasses import dataclass

from supaevals.agents.agent import Task, Work
from supaevals.catalog.evals import Eval
from supaevals.core.protocols import Agent


@dataclass(frozen=True)
class SlowAgent:
    """Lets half of the extra rounds run before the agent's work, and half after it."""

    agent: Agent
    rounds: int

    def check(self, eval: Eval) -> None:
        self.agent.check(eval)

    def prepare(self) -> dict[str, str]:
        return self.agent.prepare()

    def run(self, task: Task) -> Work:
        _idle(task, self.rounds // 2)
        work = self.agent.run(task)
        _idle(task, self.rounds - self.rounds // 2)
        return work


def _idle(task: Task, rounds: int) -> None:
    for _ in range(rounds):
        if not task.stop.is_set():
            task.before_step()
