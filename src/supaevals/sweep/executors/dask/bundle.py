"""Packs a sweep's evals and experiments for another machine, where each file keeps its path under a new root."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from supaevals.attempt.planned_run import PlannedRun
from supaevals.catalog.digests import EvalDigests
from supaevals.catalog.evals import read_eval
from supaevals.catalog.experiments import Experiment, Program, file_named
from supaevals.catalog.files import read_bytes, read_env
from supaevals.catalog.ignored import GIT
from supaevals.catalog.skills import is_url
from supaevals.core.errors import InputError
from supaevals.core.litter import is_litter
from supaevals.models.budget import Budget
from supaevals.models.providers import OTHER_SECRETS, PROVIDERS
from supaevals.sweep.config import SweepConfig
from supaevals.sweep.plan import plan

MAX_BYTES = 256 << 20

_SCENARIO = ("local", "remote")
"""A `.env` in these folders of an eval is part of the scenario, and the agent is meant to find it."""

Pair = tuple[str, str]
"""An eval's id and an experiment's name."""


def pair_of(run: PlannedRun) -> Pair:
    return run.eval.id, run.experiment.name


@dataclass
class Bundle:
    config: SweepConfig
    evals: list[Path]
    experiments: list[Experiment]
    digests: dict[Pair, tuple[EvalDigests, str]]
    folders: set[Path] = field(default_factory=set)
    files: dict[Path, tuple[int, bytes]] = field(default_factory=dict)
    """Each file's mode and content."""
    links: dict[Path, Path] = field(default_factory=dict)
    size: int = 0

    @classmethod
    def of(cls, config: SweepConfig, runs: Sequence[PlannedRun]) -> "Bundle":
        evals = list(dict.fromkeys(_real(run.eval.source.path) for run in runs))
        experiments = {run.experiment.name: _rooted(run.experiment, Path("/")) for run in runs}
        digests = {pair_of(run): (run.eval.source.digests, run.experiment.digest) for run in runs}
        bundle = cls(config, evals, list(experiments.values()), digests)
        for eval in {run.eval.source.path: run.eval.source for run in runs}.values():
            left_out = frozenset(map(_real, eval.left_out()))
            for folder in eval.folders:
                bundle._add(_real(folder), kept=(), left_out=left_out)
        for experiment in bundle.experiments:
            skills = (source for source in experiment.skill_sources if isinstance(source, Path))
            for path in (*experiment.paths(), *skills):
                bundle._add(_real(path), kept=("node_modules",))
        bundle._refuse_keys()
        return bundle

    def unpack(self, root: Path) -> dict[Pair, PlannedRun]:
        # This keeps the ignore rules of a repository around the worker's folder from applying to the evals.
        (root / GIT).mkdir(parents=True, exist_ok=True)
        for folder in self.folders | {path.parent for path in (*self.files, *self.links)}:
            _under(root, folder).mkdir(parents=True, exist_ok=True)
        for path, (mode, content) in self.files.items():
            _under(root, path).write_bytes(content)
            _under(root, path).chmod(mode)
        for path, target in self.links.items():
            _under(root, path).symlink_to(os.path.relpath(target, path.parent))
        evals = [read_eval(_under(root, folder)) for folder in self.evals]
        experiments = [_rooted(each, root) for each in self.experiments]
        budget = Budget(self.config.budget) if self.config.budget else None
        planned = plan(evals, experiments, self.config.limits, judged=self.config.judged, budget=budget)
        runs = {pair_of(run): run for run in planned if pair_of(run) in self.digests}
        for pair, run in runs.items():
            if (run.eval.source.digests, run.experiment.digest) != self.digests[pair]:
                cause = "a file changed while it was packed, or SUPAEVALS_SKILLS differs"
                raise InputError(f"{' with '.join(pair)} is not the same there as here: {cause}")
        return runs

    def _add(self, path: Path, kept: tuple[str, ...], left_out: frozenset[Path] = frozenset()) -> None:
        """Adds a file or a folder. Litter within it is left out, unless its name is in `kept`."""
        if path in self.folders or path in self.files or path in self.links or not path.exists():
            return
        if path.is_symlink():
            self.links[path] = path.resolve()
            self._add(path.resolve(), kept, left_out)
        elif path.is_dir():
            self.folders.add(path)
            for child in path.iterdir():
                if child not in left_out and (child.name in kept or not is_litter(child)):
                    self._add(child, kept, left_out)
        elif path.is_file():
            self.size += path.stat().st_size
            if self.size > MAX_BYTES:
                raise InputError(f"{path}: with this, the files for the workers come to over {MAX_BYTES >> 20} MiB")
            self.files[path] = path.stat().st_mode & 0o777, read_bytes(path, MAX_BYTES)

    def _refuse_keys(self) -> None:
        """Refuse files that may hold model keys.

        Skipping such a file would change its eval's or experiment's digest.
        """
        scenario_folders = [folder.resolve() / name for folder in self.evals for name in _SCENARIO]
        own = Path(".env").resolve()
        for path in self.files:
            if path == own or (_has_model_keys(path) and not any(map(path.is_relative_to, scenario_folders))):
                raise InputError(f"{path} would be sent to the workers, and may hold model keys; move it elsewhere")


def _has_model_keys(path: Path) -> bool:
    if not path.name.startswith(".env") or path.suffix in (".example", ".sample"):
        return False
    values = read_env(path)
    return any(map(values.get, (*(f"{provider.prefix}_API_KEY" for provider in PROVIDERS.values()), *OTHER_SECRETS)))


def _real(path: Path) -> Path:
    """Resolve a path's parent but not its last part, since evals and programs are identified by that name."""
    return path.parent.resolve() / path.name


def _under(root: Path, path: Path) -> Path:
    return root / path.relative_to("/")


def _rooted(experiment: Experiment, root: Path) -> Experiment:
    """Return the experiment with every path moved under the root."""

    def moved(path: Path | str) -> str:
        return str(_under(root, _real(Path(path))))

    def program(each: Program) -> dict[str, Any]:
        command = [moved(word) if _is_shipped(word, root) else word for word in each.command]
        return {"folder": each.folder and moved(each.folder), "command": command}

    settings, skills = experiment.settings, experiment.settings.skills
    if skills is None and isinstance(default := experiment.skill_sources[0], Path):
        skills = [str(default)]
    changes = program(settings) | {
        "skills": skills and [text if is_url(text) else moved(text) for text in skills],
        "docs": moved(settings.docs) if experiment.docs_folder else settings.docs,
        "mcp_servers": {
            name: each and each.model_copy(update=program(each)) for name, each in settings.mcp_servers.items()
        },
    }
    path = experiment.path and Path(moved(experiment.path))
    return replace(experiment, settings=settings.model_copy(update=changes), path=path)


def _is_shipped(word: str, root: Path) -> bool:
    return word.startswith("/") and bool(file_named(os.path.normpath(root / word.lstrip("/"))))
