"""An eval's two digests. A new task needs a new attempt, and new checks need only a regrade."""

import ast
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from supaevals.catalog.check_files import CheckFile
from supaevals.catalog.equivalents import lists_mutants
from supaevals.catalog.files import read_text, read_yaml
from supaevals.catalog.generation.sources import GENERATOR, source_files
from supaevals.catalog.ignored import EVERYTHING
from supaevals.catalog.prompts import Finding, FrontMatter
from supaevals.catalog.python_source import code_of, imported_names, names_read, setup_statements
from supaevals.catalog.requests import FOLDER as REQUESTS
from supaevals.catalog.requests import Request
from supaevals.catalog.scripts import read_script, yaml_files
from supaevals.core.digest import digest, files_under
from supaevals.core.errors import InputError

_STARTING_STATE = ("remote", "local", "outside")
_NEITHER = ("solutions", "decoys", "README.md")
_BASELINE_HOOKS = rb"\b(baseline|look_only)\b"
_TWIN = rb"\bTwin\b|@(\w+\.)*cost\b"
_REFERENCE_SOURCES = ("solutions/reference.", "solutions/parts/")
_LABELS = {"stage", "suite", "product", "topic", "motivation", "include_ignored"}
"""The keys that are in no digest. The files that `includeIgnored` brings in count by their content."""
_GRADING_KEYS = {"may_change", "may_open", "guard_local", "findings"}


@dataclass(frozen=True)
class EvalDigests:
    task: str
    """Covers all that the agent meets: the prompt, the starting state and the `@setup` and `@traffic` functions."""
    checks: str
    """Covers the eval's checks, answers and exceptions to the guardrails."""
    baseline: str
    """Changes whenever the eval may note something else about the starting state."""


def digests_of(
    folder: Path, meta: FrontMatter, request: str, check_file: Path | None, requests: Sequence[Request] = ()
) -> EvalDigests:
    """Comments, labels, solutions, decoys and the list of equivalent mutants are in neither digest.

    The exception is the reference solution of an eval with a `Twin` or a `@cost`, which is part of its checks.
    """
    sources = source_files([folder], included_by(meta, check_file))
    files = {name: path for name, path in _counted(sources).items() if _own_name(name).lower() != "prompt.md"}
    state = {name: path for name, path in files.items() if name.split("/")[0] in _STARTING_STATE}
    grading = {name: _code(path, path == check_file) for name, path in files.items() if name not in state}

    settings = meta.model_dump_json(exclude=_LABELS | _GRADING_KEYS, exclude_defaults=True)
    task = [request, _asked(meta.findings), settings]
    task += [digest(each.name, each.text, _asked(each.meta.findings)) for each in requests]
    task += [digest(name, _content(path)) for name, path in state.items()]
    if check_file and check_file.suffix.lower() == ".py":
        setup, uses_other_files = _setup_of(check_file, {name: files[name] for name in grading})
        others = (name for name in grading if uses_other_files and name != check_file.name)
        task += [setup, *(digest(name, grading[name]) for name in others if not name.startswith("tests/"))]
    checks = [meta.model_dump_json(include=_GRADING_KEYS, exclude_defaults=True)]
    checks += [each.meta.model_dump_json(include=_GRADING_KEYS, exclude_defaults=True) for each in requests]
    checks += [digest(name, code) for name, code in grading.items()]
    takes_notes = any(name.endswith(".py") and re.search(_BASELINE_HOOKS, _content(files[name])) for name in grading)
    baseline = digest(*checks) if takes_notes else ""
    if any(name.endswith(".py") and re.search(_TWIN, _content(files[name])) for name in grading):
        checks += [read_script(path).actions for path in yaml_files(folder / "solutions") if path.stem == "reference"]
    return EvalDigests(digest(*filter(None, task)), digest(*checks), baseline)


def digests_of_generated(
    folders: Sequence[Path], meta: FrontMatter, request: str, check_file: Path | None
) -> EvalDigests:
    """The digests that all of a generated eval's instances share. Any file but the checks' code may shape the task."""
    sources = source_files(folders, included_by(meta, check_file))
    files = {name: path for name, path in _counted(sources).items() if name.lower() != "prompt.md"}
    state = {name for name in files if name.split("/")[0] in _STARTING_STATE}
    code = {name: _content(path) if name in state else _code(path, path == check_file) for name, path in files.items()}
    modules = {name: path for name, path in files.items() if name.endswith(".py") and name not in state}
    roots = [name for name in modules if name.lower() == GENERATOR]
    task = [request, meta.model_dump_json(exclude=_LABELS | {"may_change", "may_open"}, exclude_defaults=True)]
    if check_file and check_file.suffix.lower() == ".py":
        setup, uses_other_files = _setup_of(check_file, modules)
        task.append(setup)
        roots += _imported(check_file, modules) if uses_other_files else []
    for name in roots:  # The list grows as more modules turn out to be imported.
        roots += [each for each in _imported(modules[name], modules) if each not in roots]
    checks_only = {name for name, path in files.items() if name.startswith("tests/") or path == check_file}
    checks_only |= modules.keys() - roots
    task += [digest(name, code[name]) for name in sorted(code.keys() - checks_only)]
    checks = [meta.model_dump_json(include=_GRADING_KEYS, exclude_defaults=True)]
    checks += [digest(name, code[name]) for name in sorted(code)]
    if any(re.search(_TWIN, _content(path)) for path in modules.values()):
        checks += [digest(_content(sources[name])) for name in sorted(sources) if name.startswith(_REFERENCE_SOURCES)]
    return EvalDigests(digest(*task), digest(*checks), baseline="")


def format_1_digest(folder: Path) -> str:
    """The one digest that format 1 had, by which its sweeps know their evals."""
    files = {path.relative_to(folder).as_posix(): path for path in files_under(folder)}
    return digest(*(digest(name, _content(path)) for name, path in _counted(files).items()))


def included_by(meta: FrontMatter, check_file: Path | None) -> Sequence[str]:
    """The ignored files that belong to an eval. One that was written for supabase/evals has no way to name them."""
    is_original = check_file is not None and check_file.suffix.lower() == ".ts"
    return EVERYTHING if is_original and meta.include_ignored is None else meta.include_ignored or ()


def parse_python(path: Path) -> ast.Module:
    try:
        return ast.parse(read_text(path), path)
    except SyntaxError as error:
        raise InputError(f"{path}:{error.lineno}: {error.msg}") from error


def _asked(findings: Mapping[str, Finding]) -> str:
    """The agent is shown each finding's question and choices, and whether its answer is a list or a yes or no."""
    return ascii(
        [
            (name, each.ask, sorted(each.choices), isinstance(each.answer, list), isinstance(each.answer, bool))
            for name, each in findings.items()
        ]
    )


def _own_name(name: str) -> str:
    """The path of a file within its request's folder, or within the eval's if it belongs to no request."""
    return re.sub(rf"^{REQUESTS}/[^/]+/", "", name)


def _imported(path: Path, modules: dict[str, Path]) -> list[str]:
    """The eval's own modules that this file imports. A package counts whole."""
    tops = {origin.split(".")[0] for origin in imported_names(parse_python(path)).values()}
    return [name for name in modules if name.split("/")[0].removesuffix(".py") in tops]


def _counted(files: dict[str, Path]) -> dict[str, Path]:
    return {
        name: path
        for name, path in files.items()
        if _own_name(name).split("/")[0] not in _NEITHER and not lists_mutants(_own_name(name))
    }


def _content(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n")


def _code(path: Path, is_check_file: bool) -> str | bytes:
    if is_check_file and path.suffix.lower() in (".yaml", ".yml"):
        return read_yaml(path, CheckFile).model_dump_json(exclude_defaults=True)
    if path.suffix.lower() == ".py":
        with suppress(InputError):  # A file that only looks like Python counts by its bytes.
            return code_of(parse_python(path))
    return _content(path)


def _setup_of(check_file: Path, files: dict[str, Path]) -> tuple[str, bool]:
    """Return the code that `@setup` depends on, and whether that may reach the other files of the eval's checks."""
    tree = parse_python(check_file)
    helpers = {name: path for name, path in files.items() if name.endswith(".py") and path != check_file}
    modules = {name.split("/")[0].removesuffix(".py") for name in helpers}
    imported = {name: origin for name, origin in imported_names(tree).items() if origin.split(".")[0] in modules}
    declared_elsewhere = any(map(_declares_setup, helpers.values()))
    statements = setup_statements(tree, makers=imported if declared_elsewhere else ())
    read = {name for each in statements for name in (*names_read(each), *imported_names(each))}
    # An imported set-up runs only if EVAL.py names it, and a star can bring in any name.
    used = sorted(
        origin for name, origin in imported.items() if name in read or declared_elsewhere or (name == "*" and read)
    )
    code = code_of([*statements, *used]) if statements or used else ""
    return code, bool(used) or not read.isdisjoint(("__file__", "truth")) or declared_elsewhere


def _declares_setup(path: Path) -> bool:
    with suppress(InputError):
        return bool(setup_statements(parse_python(path)))
    return False
