"""The attempt record: what is stored, and what `--json` prints."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, computed_field

from supaevals.core.surrogates import AgentText

FORMAT = 2
OWN_SOURCE = "supaevals"
NO_JUDGE = "skipped: there is no judge"
PARTLY_GRADED = "partly graded"
INTERRUPTED = "the attempt was interrupted before it was graded"

Outcome = Literal["passed", "failed", "error"]
StopReason = Literal["finished", "timeout", "steps", "budget", "crashed", "stopped"]


class CheckResult(BaseModel):
    name: str
    passed: bool | None
    """None if the check gave no answer: it had no judge, or it met a fault of ours."""
    notes: AgentText = ""
    kind: Literal["goal", "keep", "guardrail"] = "goal"
    weight: float = 1
    raised: bool = False
    """True if the check failed by raising an unexpected exception, such as a KeyError on the project's reply."""
    seconds: float | None = None

    @property
    def unanswered(self) -> bool:
        """Whether it broke or met a fault of ours. A check that was skipped for want of a judge did neither."""
        return self.passed is None and self.notes != NO_JUDGE


class Observation(BaseModel):
    """A habit that was seen. It is never scored."""

    name: str
    notes: AgentText = ""


class Limits(BaseModel):
    timeout_sec: float | None = None
    timeout_from_eval: bool = False
    """True if the time limit is the eval's own, because the user gave none."""
    max_steps: int | None = None
    max_cost: float | None = None
    retries: int = 1


class Usage(BaseModel):
    """Absent from a record where nothing was counted. `input_tokens` includes the cached ones."""

    model_calls: int = 0
    input_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    """In US dollars. None if the model's price is unknown."""

    def __add__(self, other: "Usage") -> "Usage":
        counts = {name: value + getattr(other, name) for name, value in vars(self).items() if name != "cost"}
        return Usage(**counts, cost=None if self.cost is None or other.cost is None else self.cost + other.cost)


class Behaviour(BaseModel):
    """Computed from the trajectory, in the same way for every agent."""

    steps: int | None = None
    calls_by_surface: dict[str, int] = {}
    """Tool calls by `mcp`, `cli`, `sdk`, `http` and `other`."""
    docs_calls: int | None = None
    docs_pages: list[AgentText] = []
    skills_offered: list[str] = []
    skills_loaded: list[str] = []
    repeated_failures: int | None = None
    """Calls that repeat a failed one unchanged."""


class RequestResult(BaseModel):
    """One request of a journey."""

    title: str
    outcome: Outcome
    seconds: float | None = None
    usage: Usage | None = None


class Journey(BaseModel):
    length: int
    """How many requests the instance has."""
    survived: int
    """How many were passed before the first that was not."""
    requests: list[RequestResult] = []
    """Those that were begun, in order."""


class Grade(BaseModel):
    """A grade that a regrade has replaced."""

    outcome: Outcome
    score: float | None
    checks: list[CheckResult] = []
    error: AgentText | None = None
    judge: str | None = None
    grading_digest: str | None = None
    graded_at: datetime | None = None


class Confirmation(BaseModel):
    """What a regrade on this machine made of a shared attempt. An import drops any that a file brings."""

    status: Literal["confirmed", "contradicted", "unconfirmed"]
    reason: AgentText = ""
    """Why it is not confirmed."""
    claimed: Grade
    """The sender's grade."""
    grading_digest: str | None = None
    judge: str | None = None
    """The local checks and judge. The record keeps the sender's, so that it stays pooled with the rest of its file."""


class Record(BaseModel):
    format: int = FORMAT
    eval: str
    experiment: str
    run: int
    attempt: int
    outcome: Outcome
    score: float | None
    """None for an error, which is never scored."""
    seconds: float | None
    seed: int | None = None
    level: int | None = None
    """With the seed, this names the instance of a generated eval. Both are None for a fixed eval."""
    instance_digest: str | None = None
    """Covers that instance's prompt and starting state. A regrade needs them unchanged."""
    top_level: int | None = None
    """The highest level that the eval has."""
    ratio: float | None = None
    """For an open-ended job: the best known solution's cost over this one's. It is 0 if the work broke something."""
    journey: Journey | None = None
    checks: list[CheckResult] = []
    observations: list[Observation] = []
    error: AgentText | None = None
    flags: list[AgentText] = []
    """What a reader should know before trusting the grade."""
    report: AgentText = ""
    stop_reason: StopReason | None = None
    usage: Usage | None = None
    behaviour: Behaviour | None = None
    judge_usage: Usage | None = None
    """What the judge used, which `usage` leaves out."""
    unconfined: bool = False
    """True if the agent ran outside our sandbox, where it could read the answers. Such an attempt is never ranked."""
    graded_at: datetime | None = None
    earlier_grades: list[Grade] = []
    """The grades that regrades have replaced, oldest first."""
    phases: dict[str, float] = {}
    """Seconds spent in `provision`, `agent`, `snapshot`, `grade` and `teardown`."""

    id: str
    sweep: str
    started_at: datetime | None = None

    stage: str
    suite: str
    product: list[str]
    topic: list[str]
    mode: str | None = None
    prompt: str = ""
    agent: str
    model: str | None = None
    effort: str | None = None
    experiment_suites: list[str] = []

    # Only records that agree on these are pooled.
    source: str = OWN_SOURCE
    eval_digest: str
    """Covers the task: the prompt and the starting state. In format 1 it also covers the checks."""
    grading_digest: str | None = None
    """Covers the eval's checks and our grading code, the guardrails included. Format 1 lacks it."""
    experiment_digest: str
    limits: Limits = Limits()
    judge: str | None = None
    stack: str = "native"

    tools: dict[str, str] = {}
    """The version of supaevals and of each program."""
    packages: dict[str, str] = {}
    """The version that the registry gave for each `NAME@RANGE` that the Edge Functions needed."""
    experiment_parts: dict[str, str] = {}
    """Each part that `experiment_digest` covers, such as a skill's text, so that a comparison can name what changed."""
    system_prompt_digest: str | None = None
    """None if the trajectory shows no system prompt."""
    shared_by: str | None = None
    """The name that the sender gave, if the attempt came in a shared file."""
    confirmation: Confirmation | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def partly_graded(self) -> bool:
        """True if the attempt has a verdict although a check gave no answer, as when the judge is skipped."""
        return self.outcome != "error" and None in [check.passed for check in self.checks]

    @property
    def imported(self) -> bool:
        return self.source != OWN_SOURCE

    @property
    def confirmation_status(self) -> str | None:
        """`confirmed`, `contradicted` or `unconfirmed` for a graded attempt from a shared file, and otherwise None."""
        if not self.shared_by or self.outcome == "error":
            return None
        return self.confirmation.status if self.confirmation else "unconfirmed"

    @property
    def graded_by(self) -> str | None:
        """The digest of the checks whose grade counts. For a shared attempt that was regraded, they are the local."""
        found = self.confirmation
        return found.grading_digest if found and found.status != "unconfirmed" else self.grading_digest

    @property
    def goes_on(self) -> bool:
        """True for what grading returns in an open journey that has a request left. No stored record is such."""
        return self.outcome == "passed" and self.journey is not None and self.journey.survived < self.journey.length

    @property
    def scripted(self) -> bool:
        """A control, and so no model's result."""
        return self.agent in ("reference", "noop")

    @property
    def why(self) -> str:
        """One line on why it did not pass."""
        if self.error:
            return self.error
        failed = [check for check in self.checks if check.passed is False]
        return "; ".join(f"{check.name}: {check.notes}" if check.notes else check.name for check in failed)


def verdict(checks: Sequence[CheckResult]) -> tuple[Outcome, float | None]:
    """The outcome, and the weighted share of goals passed, which is 0 if anything that had to hold did not."""
    if any(check.passed is False and check.kind != "goal" for check in checks):
        return "failed", 0.0
    goals = [check for check in checks if check.kind == "goal" and check.passed is not None]
    if not goals:
        return "error", None
    score = sum(goal.weight for goal in goals if goal.passed) / sum(goal.weight for goal in goals)
    return "passed" if all(goal.passed for goal in goals) else "failed", score
