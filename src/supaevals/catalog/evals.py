"""An eval's folder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from supaevals.catalog.check_files import CheckFile
from supaevals.catalog.digests import EvalDigests, digests_of, digests_of_generated, included_by, parse_python
from supaevals.catalog.files import line_with, read_yaml
from supaevals.catalog.generation.sources import APPS, GENERATOR
from supaevals.catalog.ignored import left_out, names_nothing
from supaevals.catalog.outside import read_outside
from supaevals.catalog.prompts import FrontMatter, read_prompt
from supaevals.catalog.requests import Request, read_requests
from supaevals.catalog.scripts import Script, read_script, yaml_files
from supaevals.catalog.seeds import read_seed
from supaevals.catalog.vocabulary import Mode
from supaevals.core.errors import InputError, unknown
from supaevals.core.outside import OutsideServices
from supaevals.core.project import Seed
from supaevals.upstream.seeds import read_original_seed

_CHECK_FILES = ("eval.py", "eval.yaml", "eval.yml", "eval.ts")


@dataclass(frozen=True)
class Origin:
    """What an instance was generated from."""

    source: "Eval"
    seed: int
    level: int

    def __str__(self) -> str:
        return f"seed {self.seed}, level {self.level}"


@dataclass(frozen=True)
class Eval:
    """A fixed eval, a generated one, or one instance of a generated one. A generated one cannot be played as it is."""

    path: Path
    meta: FrontMatter
    request: str
    """What the user asks."""
    check_file: Path | None
    """Absent where the findings are all that is graded."""
    generator: Path | None = None
    origin: Origin | None = None
    requests: tuple[Request, ...] = ()
    """A journey's requests. A journey is played one request at a time, each as the eval that `at` returns."""
    current: Request | None = None
    journey: "Eval | None" = None
    """In what `at` returns, these two are the request and the whole journey."""

    @property
    def id(self) -> str:
        return self.path.name

    @property
    def source(self) -> "Eval":
        """The eval as its author wrote it. Its digests are the ones that decide which results are pooled."""
        return self.origin.source if self.origin else self

    @property
    def folders(self) -> list[Path]:
        """The folder of the app that it shares, if any, and then its own."""
        return _folders(self.path, self.meta)

    @property
    def included(self) -> Sequence[str]:
        """Patterns for the files in `local/` that belong to it although git ignores them."""
        return included_by(self.meta, self.check_file)

    def left_out(self) -> frozenset[Path]:
        """What lies in its folders and is no part of it."""
        return frozenset(path for folder in self.folders for path in left_out(folder, self.included))

    @property
    def scripts_folder(self) -> Path:
        """The folder that holds `solutions/`, `decoys/` and `mutants.yaml`."""
        return self.current.path if self.current else self.path

    @property
    def earlier_requests(self) -> tuple[Request, ...]:
        return self.journey.requests[: self.current.number - 1] if self.journey and self.current else ()

    @property
    def asked_so_far(self) -> str:
        """What the user asks, with what they asked earlier in a journey."""
        return "\n\n".join([*(each.text for each in self.earlier_requests), self.request])

    def at(self, request: int | str) -> "Eval":
        """One request of this journey, given its number or name, as an eval of its own."""
        if not self.requests:
            raise InputError(f"{self.id} is no journey, so it has no request {request}")
        wanted = str(int(request)) if str(request).isdecimal() else request
        for each in self.requests:
            if wanted in (str(each.number), each.name):
                own, meta = each.meta, self.meta
                exceptions = {"may_change": meta.may_change + own.may_change, "may_open": meta.may_open + own.may_open}
                meta = meta.model_copy(update={**exceptions, "findings": own.findings})
                text = f"{self.request}\n\n{each.text}"
                return replace(self, meta=meta, request=text, requests=(), current=each, journey=self)
        if str(request).isdecimal():
            level = f" at level {self.origin.level}" if self.origin else ""
            raise InputError(f"{self.id} has no request {request}; it has {len(self.requests)}{level}")
        raise InputError(unknown("request", str(request), (each.name for each in self.requests)))

    def parts(self) -> list["Eval"]:
        """Each request of a journey, or else the eval itself."""
        return [self.at(each.number) for each in self.requests] or [self]

    @property
    def mode(self) -> Mode:
        has_workspace = any((folder / "local").is_dir() for folder in self.folders)
        return "local-stack" if self.meta.interface == "cli" or has_workspace else "tools"

    @property
    def guarded(self) -> list[str]:
        """The projects that the guardrails watch."""
        if self.mode == "tools":
            return ["hosted"]
        return [name for name, on in (("hosted", self.meta.hosted_project), ("local", self.meta.guard_local)) if on]

    @cached_property
    def digests(self) -> EvalDigests:
        if self.journey:
            return self.journey.digests
        if self.generator:
            return digests_of_generated(self.folders, self.meta, self.request, self.check_file)
        return digests_of(self.path, self.meta, self.request, self.check_file, self.requests)

    @property
    def is_original(self) -> bool:
        """Whether it was written for supabase/evals, whose checks are an EVAL.ts."""
        return self.check_file is not None and self.check_file.suffix.lower() == ".ts"

    def seed(self) -> Seed:
        if self.is_original:
            return read_original_seed(self.path / "remote", self.request)
        return read_seed(self.path / "remote", shift_logs=self.meta.shift_logs)

    def outside(self) -> OutsideServices:
        return read_outside(self.path / "outside")

    def solutions(self) -> list[Script]:
        return [read_script(path) for path in yaml_files(self.scripts_folder / "solutions")]

    def decoys(self) -> list[Script]:
        return [read_script(path) for path in yaml_files(self.scripts_folder / "decoys")]

    def reference(self) -> Script:
        for path in yaml_files(self.scripts_folder / "solutions"):
            if path.stem == "reference":
                return read_script(path)
        raise InputError(f"{self.scripts_folder / 'solutions/reference.yaml'}: there is no such file to play")

    def validate(self) -> None:
        """Raises InputError for all that can be found wrong without starting anything."""
        if self.generator:  # The rest can be told only of an instance.
            parse_python(self.generator)
            return
        self.seed()
        self.outside()
        if self.mode == "local-stack":
            self._validate_local_stack()
        if self.check_file and self.check_file.suffix.lower() == ".py":
            parse_python(self.check_file)
        elif self.check_file and not self.is_original:
            read_yaml(self.check_file, CheckFile)

    def _validate_local_stack(self) -> None:
        prompt = self.path / "PROMPT.md"
        if self.meta.project_running and not any((self.path / "local/supabase").glob("config.*")):
            raise InputError(f"{prompt}: local/supabase has no config to start; add one, or set projectRunning: false")
        for name in (name for name in self.meta.include_ignored or () if names_nothing(self.path, name)):
            problem = f"includeIgnored names {name}, which local/ lacks; if git ignores it, commit it with git add -f"
            raise InputError(f"{prompt}:{line_with(prompt, name)}: {problem}")
        if (self.path / "remote").is_dir() and not self.meta.hosted_project and not self.is_original:
            raise InputError(f"{prompt}: remote/ would go unused; set hostedProject: true")


def read_eval(folder: Path) -> Eval:
    files = {path.name.lower(): path for path in folder.iterdir()}
    prompt = files.get("prompt.md", folder / "PROMPT.md")
    meta, request = read_prompt(prompt)
    for app in _folders(folder, meta)[:-1]:
        if not app.is_dir():
            raise InputError(f"{prompt}:{line_with(prompt, app.name)}: there is no folder {app}")
        files = {path.name.lower(): path for path in app.iterdir()} | files
    check_files = [files[name] for name in _CHECK_FILES if name in files]
    if len(check_files) > 1:
        raise InputError(f"{folder}: it has both {check_files[0].name} and {check_files[1].name}; keep one")
    check_file = check_files[0] if check_files else None
    if GENERATOR in files:
        return Eval(folder, meta, request, check_file, files[GENERATOR])
    _require_fixed(prompt, meta)
    if requests := read_requests(folder):
        if meta.findings:
            raise InputError(f"{prompt}: in a journey, findings go in the PROMPT.md of their request")
        if not check_file or check_file.suffix.lower() != ".py":
            raise InputError(f"{folder}: a journey's checks go in an EVAL.py")
    if not check_file and not meta.findings:
        raise InputError(f"{folder}: it has no checks; add EVAL.py or EVAL.yaml")
    return Eval(folder, meta, request, check_file, requests=requests)


def _folders(folder: Path, meta: FrontMatter) -> list[Path]:
    return [folder.parent / APPS / meta.app, folder] if meta.app else [folder]


def _require_fixed(prompt: Path, meta: FrontMatter) -> None:
    if key := "app" if meta.app else "levels" if meta.levels > 1 else None:
        raise InputError(f"{prompt}:{line_with(prompt, f'{key}:')}: {key} needs a GENERATE.py in the eval's folder")
    for name, finding in meta.findings.items():
        if finding.answer is None:
            raise InputError(f"{prompt}:{line_with(prompt, f'{name}:')}: answer is missing")
