"""Checks the starting state that a sender stored against ones that are built here from the local eval."""

import threading
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from pathlib import Path

from supaevals.attempt.config import AttemptConfig
from supaevals.attempt.confirmation.facts import Facts
from supaevals.attempt.environment import Environment
from supaevals.attempt.set_up import enter
from supaevals.catalog.digests import parse_python
from supaevals.catalog.evals import Eval
from supaevals.catalog.python_source import setup_statements
from supaevals.core.errors import HarnessError
from supaevals.core.saved_state import SavedState
from supaevals.results.wording import listed
from supaevals.runtimes.native import NativeRuntime
from supaevals.sandbox.job import FunctionRef

_READER = FunctionRef("supaevals.attempt.confirmation.facts", "main")
_MAX_SECONDS = 600
_TIMES = (time(0, 0, 1), time(23, 45), time(8, 20), time(16, 10))
"""When in the sender's day the local states are built. What differs among them is random, or depends on the hour."""
_NOT_THE_CHECKS = ("local", "remote", "tests", "solutions", "decoys")


class CannotConfirm(Exception):
    """The grade can be neither confirmed nor contradicted. The message says why."""


@dataclass(frozen=True)
class _Build:
    facts: Facts
    setup: bytes
    """What the local check runner kept after the eval's set-up."""


_builds: dict[tuple[Path, str, date], list[_Build]] = defaultdict(list)
_locks: dict[tuple[Path, str, date], threading.Lock] = {}


def checked_setup(config: AttemptConfig, start: SavedState) -> bytes:
    """Raise CannotConfirm unless `start` is this eval's. Return what the checks know after the set-up, made here."""
    day = start.taken_at.astimezone(UTC).date()
    first = _build(config, day, 0)
    if (has_setup := _has_setup(config.eval)) and first.setup != _build(config, day, 1).setup:
        raise CannotConfirm("the eval's set-up keeps random values, for which there is only the sender's word")
    with ExitStack() as held:
        try:
            environment = enter(config, held, start)
        except Exception as error:  # A damaged state can fail in any way, and must not end the other confirmations.
            raise HarnessError(f"its starting state could not be restored: {error}") from error
        theirs = _facts(environment, start)
        # With no set-up to run, this only loads the checks, at the sender's time.
        setup = first.setup if has_setup else _setup(environment)
    differing = _differences(first.facts, theirs)
    for number in range(1, len(_TIMES)):
        if differing:
            differing -= _differences(first.facts, _build(config, day, number).facts)
    if differing:
        raise CannotConfirm(
            f"its starting state differs from the one that the eval builds here, in {listed(differing)}. "
            "Another release of supaevals can cause that, and so can forgery"
        )
    return setup


def _differences(one: Facts, other: Facts) -> set[str]:
    return {name for name in one.keys() | other.keys() if one.get(name) != other.get(name)}


def _build(config: AttemptConfig, day: date, number: int) -> _Build:
    """The attempts at one instance share its builds."""
    key = config.eval.path, config.eval.digests.task + config.eval.digests.checks, day
    with _locks.setdefault(key, threading.Lock()):
        builds = _builds[key]
        while len(builds) <= number:
            builds.append(_built_at(config, datetime.combine(day, _TIMES[len(builds)], UTC)))
        return builds[number]


def _built_at(config: AttemptConfig, moment: datetime) -> _Build:
    with ExitStack() as held:
        environment = enter(replace(config, make_runtime=lambda eval: NativeRuntime(eval, moment)), held, None)
        if environment.grader.has_traffic:
            raise CannotConfirm("the eval grades what its traffic met, for which there is only the sender's word")
        setup = _setup(environment)
        if not (state := environment.runtime.save()):
            raise HarnessError(f"the starting state could not be saved: {'; '.join(environment.runtime.flags)}")
        return _Build(_facts(environment, state), setup)


def _setup(environment: Environment) -> bytes:
    kept = environment.grader.run_setup(environment.runtime.projects, keep=True)
    if kept.problem:
        raise CannotConfirm(kept.problem)
    return kept.content


def _facts(environment: Environment, state: SavedState) -> Facts:
    with environment.sandbox.start([], _READER, environment.runtime.projects) as reader:
        try:
            reader.channel.send(state)
            facts: Facts = reader.receive(_MAX_SECONDS)
        except Exception as error:  # A damaged database can fail in any way.
            raise HarnessError(f"the starting state could not be read: {error}") from error
    return facts


def _has_setup(eval: Eval) -> bool:
    modules = (path for path in eval.path.rglob("*.py") if path.relative_to(eval.path).parts[0] not in _NOT_THE_CHECKS)
    return any(setup_statements(parse_python(path)) for path in modules)
