"""Decides when an eval's `@traffic` functions are called: between every two steps, and while the agent is slow."""

import threading
import time

from supaevals.core.errors import HarnessError, SupaevalsError
from supaevals.core.protocols import Runtime
from supaevals.grading.runner.grader import Grader
from supaevals.grading.runner.messages import Kept, RunTraffic

QUIET_SECONDS = 2
"""The pause after one round before a background round."""
MAX_BACKGROUND_ROUNDS = 400
IDLE_ROUNDS = 20
"""The rounds for an agent that took no step. `verify` plays one, and so meets the rarer branches of the traffic."""


class TrafficDriver:
    """Safe from several threads. For an eval with no traffic, it does nothing."""

    def __init__(self, grader: Grader) -> None:
        self._grader = grader
        self._lock = threading.RLock()
        self._ended = threading.Event()
        self._started = False
        self._steps = 0
        self._quiet_since = 0.0
        self._error: SupaevalsError | None = None

    def start(self) -> None:
        """Run the first round, which raises InputError if the traffic fails on the starting state."""
        with self._lock:
            if self._started or self._ended.is_set() or not self._grader.has_traffic:
                return
            self._started = True
            self._round(between_steps=True)
            if self._error:
                raise self._error
            threading.Thread(target=self._run_in_background, daemon=True).start()

    def before_step(self) -> None:
        """Return once the traffic has met the state that the last step left."""
        with self._lock:
            if self._started:
                self._round(between_steps=True)
                self._steps += 1

    def finish(self) -> None:
        """Run the last round and stop. This raises whatever kept an earlier round from running."""
        with self._lock:
            self.start()
            for _ in range(1 if self._steps else IDLE_ROUNDS) if self._started else ():
                self._round(between_steps=True, is_last=True)
            self.close()
            if self._error:
                raise self._error

    def log(self, runtime: Runtime, *, keep: bool) -> Kept:
        """Call after `finish`. With `keep`, the result holds what `recall` takes."""
        return self._grader.end_traffic(runtime.faults(), keep=keep) if self._started else Kept()

    def recall(self, content: bytes) -> None:
        """Give the checks an earlier attempt's log. No traffic then runs."""
        self.close()
        if content:
            self._grader.recall_traffic(content)

    def close(self) -> None:
        self._ended.set()

    def _run_in_background(self) -> None:
        rounds = 0
        while rounds < MAX_BACKGROUND_ROUNDS and not self._ended.wait(self._seconds_to_wait()):
            with self._lock:
                if not self._seconds_to_wait():
                    self._round(between_steps=False)
                    rounds += 1

    def _seconds_to_wait(self) -> float:
        return max(0, self._quiet_since + QUIET_SECONDS - time.monotonic())

    def _round(self, *, between_steps: bool, is_last: bool = False) -> None:
        """A failure here must not reach the agent, which would take it for its tool's."""
        try:
            if not self._ended.is_set():
                self._grader.run_traffic(RunTraffic(self._steps, between_steps, is_last))
        except Exception as error:
            self._error = error if isinstance(error, SupaevalsError) else HarnessError(f"the traffic broke: {error!r}")
            self.close()
        self._quiet_since = time.monotonic()
