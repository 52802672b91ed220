"""The messages between the harness and the check runner, besides the judge's questions."""

from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from supaevals.core.errors import HarnessError
from supaevals.core.faults import StackFaults
from supaevals.core.project import Endpoints
from supaevals.core.trajectory import Trajectory
from supaevals.results.record import CheckResult


def ask(harness: Connection, request: object) -> Any:
    """Send the check runner's request for a service, and return the reply. A reply that is a fault is raised."""
    harness.send(request)
    if isinstance(reply := harness.recv(), HarnessError):
        raise reply
    return reply


@dataclass(frozen=True)
class RunSetup:
    """Asks for the eval's `@setup` functions to be run. The reply is a `Kept`."""

    projects: dict[str, Endpoints]
    keep: bool
    """False if no snapshot will be stored, so that nothing needs to be serialised."""
    earlier: tuple[bytes, bytes] | None = None
    """In a journey, what was kept after the last request's set-up and after its traffic."""


@dataclass(frozen=True)
class TakeBaseline:
    """Asks for the starting state to be noted, for the guardrails and the `@baseline` functions. Replies `Kept`."""

    keep: bool


@dataclass(frozen=True)
class Kept:
    """What the check runner has learned so far, in a form that `Recall` takes."""

    content: bytes = b""
    problem: str | None = None
    """Why it cannot be stored."""


@dataclass(frozen=True)
class Recall:
    """Gives a new check runner what an earlier one kept. The reply is None."""

    projects: dict[str, Endpoints]
    content: bytes


@dataclass(frozen=True)
class RunTraffic:
    """Asks for each `@traffic` function to be called once. The reply is None."""

    steps: int
    """How many steps the agent has begun."""
    between_steps: bool
    """False if a step may be under way."""
    is_last: bool = False
    """True once the agent has stopped."""


@dataclass(frozen=True)
class EndTraffic:
    """Says that the traffic is over. The reply is a `Kept`, whose content `RecallTraffic` takes."""

    faults: StackFaults
    keep: bool


@dataclass(frozen=True)
class RecallTraffic:
    content: bytes


@dataclass(frozen=True)
class MoveClock:
    """A check asks for the projects' clock to be moved on. The reply is None, or a HarnessError."""

    seconds: float
    is_last: bool


@dataclass(frozen=True)
class Evidence:
    """Asks for grading. The replies are a `Diff`, then results and flags, and last None."""

    report: str
    trajectory: Trajectory
    projects: dict[str, Endpoints]
    stop_at_failure: bool = False
    skip_guardrails: bool = False


@dataclass(frozen=True)
class Ratio:
    """The reference solution's cost over the agent's, in an open-ended job."""

    value: float


@dataclass(frozen=True)
class TwinRequest:
    """Asks what the reference solution allows. The reply is bytes or a `HarnessError`.

    A check runner sends this to the harness, which passes it on to the twin's own check runner unless it has the reply.
    """

    scope: bytes


@dataclass(frozen=True)
class Diff:
    """What the agent changed in the workspace."""

    text: str


@dataclass(frozen=True)
class Flag:
    """A warning for the record."""

    text: str


@dataclass(frozen=True)
class TimedResult:
    """A check's result and when it ran, by `time.monotonic`, which tells whether it met a fault of the stack."""

    result: CheckResult
    started: float
    ended: float


@dataclass(frozen=True)
class EarlyFailure:
    """What a guardrail found before the checks. It stands unless that guardrail's full result follows."""

    timed: TimedResult
