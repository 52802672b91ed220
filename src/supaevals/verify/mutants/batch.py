"""The mutants of one eval that a run of `verify` plays."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from supaevals.attempt.planned_run import prepare, scripted_run
from supaevals.catalog.equivalents import read_equivalents
from supaevals.catalog.evals import Eval
from supaevals.catalog.requests import Request
from supaevals.core.errors import InputError, SupaevalsError, unknown
from supaevals.verify.chain import ReferenceChain
from supaevals.verify.instances import has_listed_mutants
from supaevals.verify.mutants.report import MutantReport, MutantResult, report_on
from supaevals.verify.mutants.runner import MutantRunner
from supaevals.verify.mutants.selection import Candidate, candidates_of, default_limit, named

Job = Callable[[], object]


@dataclass(frozen=True)
class MutantOptions:
    limits: dict[str, int] = field(default_factory=dict)
    """The most mutants to play, by the eval's id. An eval that is not here has the default of its mode."""
    seed: int = 0
    names: Sequence[str] = ()
    """If there are any, just the mutants that these name are played."""
    request: str | None = None
    """The only request of a journey whose mutants are played."""


class Batch:
    def __init__(self, eval: Eval, options: MutantOptions, timeout: float) -> None:
        self.eval = eval
        self.candidates = candidates_of(eval, options.seed)
        folders = dict.fromkeys([eval.path, *(part.scripts_folder for part in eval.parts())])
        listed = [entry for folder in folders for entry in read_equivalents(folder).entries]
        self._listed = replace(read_equivalents(eval.path), entries=listed)
        self._runs = {_number(part.current): scripted_run(part, part.solutions(), timeout) for part in eval.parts()}
        self._runners: dict[int, MutantRunner] = {}
        self._unreached: set[str] = set()
        self._results: list[MutantResult] = []
        wanted = {each.name for text in options.names for each in named(self.candidates, text)}
        self._waiting = deque(each for each in self.candidates if each.name in wanted or not options.names)
        if options.request:
            only = eval.at(options.request).current
            self._waiting = deque(each for each in self._waiting if each.request == only)
        limit = options.limits.get(eval.id, len(wanted) if options.names else default_limit(eval))
        self.chosen = list(self._waiting)[:limit]
        """The mutants that will be played. Each one that fails to run is replaced by the next in line."""

    def jobs(self) -> tuple[list[Job], list[Job]]:
        """Return the jobs that play the solutions, which are best started early, and those that play the mutants."""
        if not self.chosen:
            return [], []
        chain = ReferenceChain(self.eval)
        for number, run in zip(self._runs, prepare(list(self._runs.values())), strict=True):
            self._runners[number] = MutantRunner(run, partial(chain.before, number))
        in_order = sorted(self.chosen, key=lambda each: _number(each.request))
        solutions = {each.solution.path: each for each in in_order}.values()
        return [partial(self._control, each) for each in solutions], [self._play_one] * len(self.chosen)

    def finish(self) -> MutantReport:
        report = report_on(self.candidates, self._results, self._listed, strict=has_listed_mutants(self.eval))
        report.problems += sorted(self._unreached)
        for runner in self._runners.values():
            report.notes += runner.notes
            report.problems += [
                f"{path.relative_to(self.eval.path)} fails unchanged, so its mutants were not played: "
                f"{control.record.why}"
                for path, control in sorted(runner.controls.items())
                if not control.passed
            ]
            runner.close()
        return report

    def _control(self, candidate: Candidate) -> MutantRunner | None:
        """Return None if the reference solutions of a journey do not lead to the candidate's request."""
        runner = self._runners[_number(candidate.request)]
        try:
            runner.control(candidate.solution)
        except SupaevalsError as error:
            self._unreached.add(f"the mutants of later requests were not played: {error}")
            return None
        return runner

    def _play_one(self) -> None:
        while candidate := self._next():
            is_listed = candidate.name in self._listed.names
            if (runner := self._control(candidate)) and (result := runner.play(candidate, is_listed=is_listed)):
                self._results.append(result)
                if result.fate != "not run":
                    return

    def _next(self) -> Candidate | None:
        with suppress(IndexError):
            return self._waiting.popleft()
        return None


def _number(request: Request | None) -> int:
    return request.number if request else 1


def batches_of(evals: Sequence[Eval], options: MutantOptions, timeout: float) -> list[Batch]:
    """With names, an eval that has no such mutant is left out."""
    batches = [Batch(eval, options, timeout) for eval in evals]
    for text in options.names:
        if not text.strip() or not any(named(batch.candidates, text) for batch in batches):
            raise InputError(unknown("mutant", text, {each.name for batch in batches for each in batch.candidates}))
    return [batch for batch in batches if batch.chosen or not options.names]
