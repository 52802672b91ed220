"""Runs a generator and writes its instance. `python -m` runs this in a process of its own, with hashing fixed."""

import re
import runpy
import sys
import traceback
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any

import yaml
from jinja2 import TemplateNotFound
from pydantic import ValidationError

from supaevals.catalog.evals import Eval, read_eval
from supaevals.catalog.files import explain, fold, read_bytes, read_text
from supaevals.catalog.generation.instance import Instance
from supaevals.catalog.generation.literals import json_line
from supaevals.catalog.generation.sources import GENERATOR, TRUTH, named, source_files
from supaevals.catalog.ignored import EVERYTHING, WORKSPACE
from supaevals.catalog.prompts import FrontMatter
from supaevals.core.errors import InputError

_TEMPLATE = ".j2"
_PARTS = ("parts/", "solutions/parts/", "decoys/parts/")
_ONLY_COMMENTS = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*(?:#.*)?")
_COMMENT = re.compile(r"^#.*\n", re.MULTILINE)
_FIXED_KEYS = ("stage", "suite", "product", "topic", "motivation", "levels", "app", "timeoutSec", "maxSteps")


def render_instance(eval: Eval, seed: int, level: int, folder: Path) -> None:
    sources = source_files(eval.folders, eval.included)
    try:
        instance = _generate(eval, Instance(Random(f"{eval.id} {seed} {level}"), level, sources))
        files = {name: (content, mode) for name, content, mode in _files(eval, instance, sources)}
    except InputError:
        raise
    except Exception as error:
        raise InputError(_locate(error, eval, sources)) from error
    for name, (content, mode) in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        (folder / name).chmod(mode)


def _generate(eval: Eval, instance: Instance) -> Instance:
    sys.path[:0] = map(str, reversed(eval.folders))
    sys.dont_write_bytecode = True
    generate = runpy.run_path(str(eval.generator), run_name="GENERATE").get("generate")
    if not callable(generate):
        raise InputError(f"{eval.generator}: it must define `generate(instance)`")
    generate(instance)
    return instance


def _files(eval: Eval, instance: Instance, sources: dict[str, Path]) -> Iterator[tuple[str, bytes, int]]:
    """Yield each file's name, content and mode. A later file replaces an earlier one of the same name."""
    for name, path in sources.items():
        if name.startswith(_PARTS) or name.lower() in (GENERATOR, "prompt.md"):
            continue
        mode = 0o755 if path.stat().st_mode & 0o100 else 0o644
        if not name.lower().endswith(_TEMPLATE):
            yield name, read_bytes(path), mode
        elif not _ONLY_COMMENTS.fullmatch(text := instance.render(name)):
            yield name[: -len(_TEMPLATE)], text.encode(), mode
    yield from ((name, content, 0o644) for name, content in instance.written.items())
    yield TRUTH, json_line(instance.truth).encode(), 0o644
    prompt = named(sources, "prompt.md")
    assert prompt
    header = yaml.dump(_front_matter(eval, instance), Dumper=_Dumper, allow_unicode=True, sort_keys=False)
    comments = "".join(
        _COMMENT.findall(read_text(prompt).rstrip().removesuffix(eval.request))
    )  # A canary line is one of these.
    yield "PROMPT.md", f"---\n{comments}{header}---\n\n{instance.render_text(eval.request, prompt)}\n".encode(), 0o644


def _front_matter(eval: Eval, instance: Instance) -> dict[str, Any]:
    changes = {fold(key): value for key, value in instance.front_matter.items()}
    for key in (key for key in _FIXED_KEYS if fold(key) in changes):
        raise InputError(f"{eval.generator}: {key} is the same for every instance, so set it in PROMPT.md")
    own = eval.meta.model_dump(by_alias=True, exclude_defaults=True, exclude={"levels", "app"})
    if any((folder / WORKSPACE).is_dir() for folder in eval.folders) or any(
        name.startswith(f"{WORKSPACE}/") for name in instance.written
    ):
        own["includeIgnored"] = list(EVERYTHING)  # What was not meant to be there has been left out already.
    merged = {key: value for key, value in own.items() if fold(key) not in changes} | instance.front_matter
    try:
        meta = FrontMatter.model_validate(merged).model_dump(by_alias=True, exclude_defaults=True)
        for name, finding in meta.get("findings", {}).items():
            if "answer" not in finding:
                if instance.truth.get(name) is None:
                    raise InputError(f"{eval.generator}: set instance.truth[{name!r}], the answer to that finding")
                finding["answer"] = instance.truth[name]
        return FrontMatter.model_validate(meta).model_dump(by_alias=True, exclude_defaults=True)
    except ValidationError as error:
        raise InputError(f"{eval.generator}: in the front matter, {explain(error)[1]}") from error


class _Dumper(yaml.SafeDumper):
    """Writes a Decimal with the digits that it has."""


_Dumper.add_representer(Decimal, lambda dumper, value: dumper.represent_scalar("tag:yaml.org,2002:float", f"{value:f}"))


def _locate(error: Exception, eval: Eval, sources: dict[str, Path]) -> str:
    """The error, at the last line of the eval's own files that led to it."""
    ours = set(map(str, sources.values()))
    places = [f"{at.filename}:{at.lineno}" for at in traceback.extract_tb(error.__traceback__) if at.filename in ours]
    if isinstance(error, TemplateNotFound):
        cause = f"the eval has no file {error.name}"
    else:
        cause = f"{type(error).__name__}: {getattr(error, 'message', None) or error}"
    return f"{places[-1] if places else eval.generator}: {cause}"


if __name__ == "__main__":
    source, seed, level, target = sys.argv[1:]
    try:
        render_instance(read_eval(Path(source)), int(seed), int(level), Path(target))
    except InputError as error:
        sys.exit(str(error))
