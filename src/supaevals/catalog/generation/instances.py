"""Makes a generated eval's instances, and keeps them in the user's cache."""

import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from supaevals.catalog.evals import Eval, Origin, read_eval
from supaevals.catalog.generation.sources import source_files
from supaevals.catalog.ignored import EVERYTHING
from supaevals.core.digest import digest
from supaevals.core.errors import HarnessError, InputError
from supaevals.toolchain.cache import built, forget_unused

MAX_SECONDS = 120
MAX_SEED = 2**53 - 1
"""JavaScript and DuckDB read every seed up to this one exactly."""

_FOLDER = "instances"
_KEPT_SECONDS = 7 * 24 * 3600


def new_seed() -> int:
    return secrets.randbits(48)


def instance_of(eval: Eval, seed: int | None = None, level: int | None = None) -> Eval:
    """By default, a new instance at level 1. A fixed eval is its own only instance."""
    if not eval.generator:
        return eval
    seed, [level] = new_seed() if seed is None else seed, levels_of(eval, [1 if level is None else level])
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"the seed {seed} is not from 0 to {MAX_SEED}")
    _forget_old_instances()
    sources = source_files(eval.folders, eval.included)
    files = [digest(name, path, str(path.stat().st_mode)) for name, path in sources.items()]
    key = digest(eval.id, *files, str(seed), str(level), _renderer_digest())
    try:
        folder = built(f"{_FOLDER}/{key}", partial(_render, eval, seed, level))
        os.utime(folder)
    except OSError as error:
        raise HarnessError(f"could not keep an instance in {error.filename}: {error.strerror}") from error
    return replace(read_eval(folder / eval.id), origin=Origin(eval, seed, level))


def instances_of(wanted: Sequence[tuple[Eval, int, int]]) -> list[Eval]:
    """Make several at once. Each is given as an eval, a seed and a level."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda each: instance_of(*each), wanted))


def levels_of(eval: Eval, asked: Sequence[int] = ()) -> list[int]:
    """The levels that were asked for, or else all that the eval has. A fixed eval has one, whatever was asked."""
    if not eval.generator:
        return [1]
    top = eval.meta.levels
    for level in asked:
        if not 1 <= level <= top:
            has = f"levels 1 to {top}" if top > 1 else "level 1 only"
            raise InputError(f"{eval.id} has no level {level}; it has {has}")
    return sorted(set(asked or range(1, top + 1)))


def files_that_vary(instance: Eval) -> list[str]:
    """Make the instance a second time, and name the files that come out otherwise."""
    assert instance.origin
    with TemporaryDirectory() as folder:
        _render(instance.source, instance.origin.seed, instance.origin.level, Path(folder))
        first, second = (
            {name: digest(path) for name, path in source_files([each], EVERYTHING).items()}
            for each in (instance.path, Path(folder, instance.id))
        )
    return sorted(name for name in first | second if first.get(name) != second.get(name))


def copy_instance(instance: Eval, folder: Path) -> None:
    try:
        shutil.copytree(instance.path, folder)
    except OSError as error:
        raise InputError(f"{error.filename or folder}: {error.strerror or error}") from error


def _render(eval: Eval, seed: int, level: int, parent: Path) -> None:
    """The generator gets a process of its own, so that its modules clash with none and its sets have one order."""
    command = [sys.executable, "-P", "-m", f"{__package__}.render", eval.path, str(seed), str(level), parent / eval.id]
    env = {**os.environ, "PYTHONHASHSEED": "0", "TZ": "UTC", "PYTHONUTF8": "1"}
    which = f"with seed {seed} at level {level}"
    try:
        done = subprocess.run(
            list(map(str, command)),
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{eval.generator}: it ran for over {MAX_SECONDS} s, {which}") from None
    if done.returncode or not (parent / eval.id).is_dir():
        raise InputError(f"{done.stderr.strip() or f'{eval.generator}: it ended early'} ({which})")


@cache
def _renderer_digest() -> str:
    return digest(Path(__file__).parent)


@cache
def _forget_old_instances() -> None:
    forget_unused(_FOLDER, _KEPT_SECONDS)
