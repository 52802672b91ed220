"""Writes a small eval that already verifies, to be turned into one's own."""

import re
from pathlib import Path
from string import Template
from typing import get_args

from supaevals.catalog.schemas import FORMS, json_schema
from supaevals.catalog.vocabulary import Stage
from supaevals.core.digest import files_under
from supaevals.core.errors import InputError

_SCAFFOLD = Path(__file__).with_name("scaffold")


def new_eval(parent: Path, name: str, *, python: bool, generated: bool = False) -> Path:
    folder, files = free_folder(parent, name), {}
    parts = ["generated"] if generated else ["common", "python" if python else "yaml"]
    for part in map(_SCAFFOLD.joinpath, parts):
        for source in files_under(part):
            target = folder / source.relative_to(part).as_posix().removesuffix(".txt")
            files[target] = Template(source.read_text(encoding="utf-8")).substitute(stage=stage_of(name))
    write_schemas(parent)
    _write(files)
    return folder


def free_folder(parent: Path, name: str) -> Path:
    """The folder for a new eval of this name, which does not exist yet."""
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*", name):
        raise InputError(f"{name!r} cannot name an eval; use letters, digits and hyphens, as in resolve-rls-001-notes")
    if (parent / name).exists():
        raise InputError(f"{parent / name}: it exists already")
    return parent / name


def stage_of(name: str) -> str:
    return next((stage for stage in get_args(Stage) if name.lower().startswith(stage)), "resolve")


def write_schemas(parent: Path) -> None:
    """Refreshes the `.schemas/` folder beside the evals, which editors use to check their YAML files."""
    _write({parent / ".schemas" / f"{kind}.json": json_schema(kind) for kind in FORMS})


def _write(files: dict[Path, str]) -> None:
    try:
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
