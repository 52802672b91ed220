"""Finds the user's files that a command needs. Each is mounted at its host path, so messages and `resume` agree."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath

from supaevals.catalog.catalog import SHIPPED
from supaevals.catalog.experiments import read_experiment
from supaevals.catalog.scripts import yaml_files
from supaevals.core.errors import InputError

Argument = tuple[str, str]
"""An option and its value. A word that is no known option's value has an empty option."""

_TAKE_PATHS = ("--results", "--evals-dir", "--experiments-dir", "--sql", "--from", "--out", "--public", "--migrations")
_OTHERS_TO_READ = ("--port", "--db-port", "--stack")


def inside(path: PurePath) -> str:
    r"""Return a host path as the container sees it: `C:\Users` becomes `/mnt/c/Users`."""
    return re.sub(r"^([A-Za-z]):/", lambda drive: f"/mnt/{drive[1].lower()}/", path.as_posix())


def _outside(path: str) -> Path:
    return Path(re.sub(r"^/mnt/([a-z])/", r"\1:/", path) if os.name == "nt" else path)


def split(words: Iterable[str]) -> Iterator[Argument]:
    remaining = iter(words)
    for word in remaining:
        option, equals, value = word.partition("=")
        if option in (*_TAKE_PATHS, *_OTHERS_TO_READ) and (equals or (value := next(remaining, ""))):
            yield option, value
        else:
            yield "", word


def words_inside(arguments: Iterable[Argument]) -> Iterator[str]:
    for option, value in arguments:
        yield from filter(None, [option])
        yield inside(Path(value)) if os.name == "nt" and _is_path(option, value) else value


def paths_needed(arguments: list[Argument]) -> Iterator[Path]:
    """Yield the paths that the command uses. Some may not exist, which the command itself will report."""
    for option, value in arguments:
        if _is_path(option, value):
            yield Path(value).parent if option == "--out" else Path(value)
    options = dict(arguments)
    experiments = [Path(options.get("--experiments-dir", SHIPPED / "experiments"))]
    if arguments[0] == ("", "resume"):
        for config in _sweep_configs(Path(options.get("--results", "results"))):
            yield from map(_outside, filter(None, [config.get("evals_dir"), config.get("experiments_dir")]))
            experiments += map(_outside, filter(None, [config.get("experiments_dir")]))
    for folder in set(experiments):
        for file in yaml_files(folder):
            yield from _named_by(file)


def mounts(paths: Iterable[Path]) -> list[Path]:
    """Return the fewest mounts that cover every path, both as written and with links resolved."""
    spellings = {each for path in paths for each in (Path(os.path.abspath(path)), path.resolve())}  # noqa: PTH100
    found = {path for path in spellings if path.exists()}
    if root := next((path for path in found if path == path.parent and not path.drive), None):
        raise InputError(f"{root} cannot be mounted in the container; work in a folder below it")
    return sorted(path for path in found if found.isdisjoint(path.parents))


def _is_path(option: str, value: str) -> bool:
    return bool(value) and (option in _TAKE_PATHS or (not option and os.path.lexists(value)))


def _sweep_configs(results: Path) -> Iterator[dict[str, str]]:
    for manifest in results.glob("*/sweep.json"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            yield dict(json.loads(manifest.read_bytes())["order"])


def _named_by(file: Path) -> Iterator[Path]:
    with suppress(InputError):
        experiment = read_experiment(file, SHIPPED / "experiments")
        yield from experiment.paths()
        yield from (source for source in experiment.skill_sources if isinstance(source, Path))
        yield from (file.parent / name for name in [experiment.settings.extends] if name)
