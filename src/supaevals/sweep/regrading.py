"""Chooses the stored attempts to regrade and the judge for each, and regrades them in parallel."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from supaevals.attempt.confirmation.confirm import confirmed, obstacle_to_confirming
from supaevals.attempt.journey.stored import journey_graded_again
from supaevals.attempt.regrade import Regraded, RegradeRequest, obstacle, regrade
from supaevals.catalog.catalog import eval_folders, find_experiments
from supaevals.catalog.evals import Eval, read_eval
from supaevals.catalog.experiments import Experiment
from supaevals.catalog.generation.instances import MAX_SEED, instance_of
from supaevals.core.errors import InputError
from supaevals.grading.judge import Judge, judge_for, judge_named, uses_judge
from supaevals.grading.runner import grader
from supaevals.grading.version import grading_digest
from supaevals.results import store
from supaevals.results.record import NO_JUDGE, Record
from supaevals.runtimes.registry import RUNTIMES, runtime_named
from supaevals.sweep.parallel import in_parallel
from supaevals.sweep.progress import read_manifest


@dataclass(frozen=True)
class RegradeConfig:
    evals_dir: Path | None = None
    experiments_dir: Path | None = None
    judge: str | None = None
    """A model or `none`, in place of each attempt's own judge."""
    stack: str = "native"
    """A runtime of the user's own is imported only if it is named here, never because a record names it."""
    only_outdated: bool = False


@dataclass
class RegradePlan:
    requests: list[RegradeRequest] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)
    """How many attempts cannot be regraded, by cause."""
    up_to_date: int = 0


def plan_regrade(stored: Iterable[tuple[Path, Record]], config: RegradeConfig) -> RegradePlan:
    folders = eval_folders(config.evals_dir)

    @cache
    def eval_named(name: str) -> Eval | None:
        return read_eval(folders[name]) if name in folders else None

    @cache
    def instance_named(name: str, seed: int | None, level: int | None) -> Eval | None:
        """An eval that has since become generated, or lost this level, is returned whole, and so matches no task."""
        eval = eval_named(name)
        if eval and level and level <= eval.meta.levels and (seed or 0) <= MAX_SEED:
            return instance_of(eval, seed, level)
        return eval

    @cache
    def experiment_named(name: str) -> Experiment | None:
        with suppress(InputError):  # The experiment may have come from flags, or be in another folder.
            return find_experiments(config.experiments_dir, [name])[0]
        return None

    @cache
    def was_judged(sweep: Path) -> bool | None:
        with suppress(InputError):  # An attempt from the Python API or the shell has no sweep.json.
            return read_manifest(sweep).config.judged
        return None

    plan = RegradePlan()
    for folder, record in stored:
        if record.shared_by:
            _plan_confirmation(plan, folder, record, instance_named(record.eval, record.seed, record.level), config)
            continue
        eval = None if record.imported else instance_named(record.eval, record.seed, record.level)
        cause = obstacle(folder, record, eval)
        if not cause and record.stack not in (*RUNTIMES, config.stack):
            cause = f"they ran on another runtime; name it with --stack {record.stack}"
        if cause or not eval:
            plan.passed_over[cause or ""] += 1
            continue
        experiment = experiment_named(record.experiment)
        judge = _judge(record, eval, experiment, config.judge, was_judged(store.sweep_folder(folder)))
        is_current = (record.grading_digest, record.judge) == (grading_digest(eval), judge and judge.model)
        is_current &= record.eval_digest == eval.source.digests.task
        if config.only_outdated and is_current and record.graded_at:
            plan.up_to_date += 1
        else:
            network = experiment.network if experiment else None
            plan.requests.append(
                RegradeRequest(folder, record, eval, judge, network, only_outdated=config.only_outdated)
            )
    return plan


def _plan_confirmation(
    plan: RegradePlan, folder: Path, record: Record, eval: Eval | None, config: RegradeConfig
) -> None:
    """Only the user chooses the judge, since the user pays for it. The sender's experiment is not looked up."""
    if (cause := obstacle_to_confirming(folder, record, eval)) or not eval:
        plan.passed_over[cause or ""] += 1
        return
    judge, last = judge_named(config.judge) if config.judge and uses_judge(eval) else None, record.confirmation
    is_current = last and (last.grading_digest, last.judge) == (grading_digest(eval), judge and judge.model)
    if config.only_outdated and is_current:
        plan.up_to_date += 1
    else:
        plan.requests.append(RegradeRequest(folder, record, eval, judge))


def regrade_all(requests: Sequence[RegradeRequest], concurrency: int) -> Iterator[Regraded]:
    """Refuse a wrong eval or a judge with no key before any record is replaced. Then yield each result as it comes."""
    needs = {(each.eval.path, each.record.stack): each.eval for each in requests}
    for judge in {each.judge for each in requests if each.judge}:
        judge.connect()
    for (_, stack), eval in needs.items():
        eval.validate()
        runtime_named(stack)(eval).prepare(timed=False)
    grader.prepare(needs.values())
    return in_parallel(_regraded, requests, concurrency)


def _regraded(request: RegradeRequest) -> Iterator[Regraded]:
    if request.record.shared_by:
        yield regrade(request, confirmed)
    else:
        yield regrade(request, journey_graded_again if request.eval.requests else None)


def _judge(
    record: Record, eval: Eval, experiment: Experiment | None, asked: str | None, was_judged: bool | None
) -> Judge | None:
    """Choose the judge. `was_judged` is False if the attempt's sweep ran with `--no-judge`, and None if unknown."""
    if not uses_judge(eval):
        return None
    if asked:
        return judge_named(asked)
    if record.judge is None and not was_judged:
        return None
    if experiment and experiment.settings.judge:
        return judge_for(experiment, eval)
    if experiment and record.judge is None and not any(check.notes == NO_JUDGE for check in record.checks):
        return judge_for(experiment, eval)  # The eval has gained a check that needs a judge.
    return judge_named(record.judge or "none")
