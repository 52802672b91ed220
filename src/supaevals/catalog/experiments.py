"""An experiment: one agent with its model, skills and docs, in one YAML file."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field

from supaevals.catalog.files import Form, Names, Variables, read_yaml
from supaevals.catalog.network import REGISTRY_ONLY, Network
from supaevals.catalog.price import Price
from supaevals.catalog.scripts import yaml_files
from supaevals.catalog.skills import Repository, Source, default_source, is_url, source_named
from supaevals.catalog.vocabulary import Token
from supaevals.core.digest import digest
from supaevals.core.errors import InputError, unknown

PYPI = "pypi:"

_VERSION = r"\d+\.\d+\.\d+(-[\w.-]+)?"
_PACKAGE = rf"(@[\w.-]+/)?\w[\w.-]*@{_VERSION}|{PYPI}\w[\w.-]*(\[[\w,.-]+\])?(==|@)\d[\w.!+]*"
_DOCS_WORDS = ("live", "none")


def _exact(pattern: str, example: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"expected something like {example}, not {text!r}")
        return text

    return AfterValidator(check)


def _skill_source(text: str) -> str:
    source_named(text)
    return text


def _word(*words: str) -> BeforeValidator:
    return BeforeValidator(lambda given: given.lower() if str(given).lower() in words else given)


class Program(Form):
    """A user's program that runs on the agent's machine."""

    command: Annotated[list[str], BeforeValidator(lambda v: shlex.split(v) if isinstance(v, str) else v)] = []
    """A word that is the path of a file, relative to the experiment's folder, makes that file available."""
    folder: str | None = None
    """A folder that is made available whole, for a program of many files. A Python project's needs are installed."""
    package: Annotated[str, _exact(_PACKAGE, "name@1.2.3 or pypi:name==1.2.3")] | None = None
    """An npm or PyPI package to install. `command` may start with one of the package's commands."""
    env: Variables = {}


class Server(Program):
    """An MCP server: a program on the agent's machine, or a remote server's address."""

    url: str | None = None
    """The address of a remote server that speaks Streamable HTTP. `${NAME}` stands for a variable of yours."""
    headers: Variables = {}
    """Sent to `url` from outside the agent's machine. `${NAME}` stands for a variable of yours."""


class Settings(Program):
    """`command`, `folder` and `package` are for `command` and `acp`. `env` is for any agent's machine."""

    synonyms: ClassVar = {"reasoningeffort": "effort", "suites": "suite"}

    extends: str | None = None
    """Another experiment, by name or path, whose keys this one starts from."""
    agent: str = ""
    version: Annotated[str, _exact(_VERSION, "1.2.3")] | None = None
    """The version of the agent's program, in place of the pinned version."""
    model: Annotated[str, Field(min_length=1)] | None = None
    effort: Annotated[Token[str], _exact(r"\w+", "high")] | None = None
    """Reasoning effort, in the agent's own words."""
    price: Price | None = None
    """The model's price, in place of that in genai-prices. It is not inherited by another model."""
    helper_models: Names[str] = []
    """Other models of the same provider that the agent may call. `*` stands for part of a name."""
    allow_fields: Names[str] = []
    """Top-level fields of a model request that the proxy relays although it does not know them."""
    suite: Names[Token[str]] = []
    """The experiment suites that it belongs to. Not inherited."""
    skills: Names[Annotated[str, AfterValidator(_skill_source)]] | None = None
    """Folders, or git URLs with a commit."""
    docs: Annotated[str, _word(*_DOCS_WORDS)] = "live"
    """`live`, `none`, or a folder of Markdown."""
    mcp_servers: dict[
        Annotated[str, _exact(r"[A-Za-z][A-Za-z0-9-]*", "my-server")],
        Annotated[Server | None, BeforeValidator(lambda given: None if str(given).lower() == "none" else given)],
    ] = {}
    """MCP servers besides `supabase`. An entry named `supabase` replaces that server, and `none` removes it."""
    judge: str | None = None
    """A model, or `none`."""
    network: Network | None = None
    """`none`, or a list of hosts. The default is the user's npm registry."""


@dataclass(frozen=True)
class Experiment:
    name: str
    settings: Settings
    """Every path in it is absolute."""
    path: Path | None = None
    is_control: bool = False

    @property
    def network(self) -> Network | None:
        """A control reaches the npm registry, so that a workspace installs as it does for an agent."""
        return REGISTRY_ONLY if self.is_control else self.settings.network

    @property
    def skill_sources(self) -> list[Source]:
        skills = self.settings.skills
        return [default_source()] if skills is None else [source_named(text) for text in skills]

    @property
    def docs_folder(self) -> Path | None:
        return None if self.settings.docs in _DOCS_WORDS else Path(self.settings.docs)

    @cached_property
    def digest(self) -> str:
        """A digest of the agent and of what it is given. Files count by their content, not by their path.

        A key left at its default does not count, so new keys change nothing.
        """
        text = self.settings.model_dump_json(exclude={"suite", "judge", "extends", "skills"}, exclude_defaults=True)
        paths = [path for path in self.paths() if path.exists()]
        for path in sorted(map(str, paths), key=len, reverse=True):
            text = text.replace(path, "")
        skills = (each.commit + each.within if isinstance(each, Repository) else each for each in self.skill_sources)
        return digest(text, *paths, *(each for each in skills if isinstance(each, str) or each.exists()))

    def paths(self) -> Iterator[Path]:
        """The user's files and folders that it names, besides its skills. Some may not exist."""
        if self.docs_folder:
            yield self.docs_folder
        if self.path and ":" in self.settings.agent:  # The user's own agent, if its module is beside this file.
            module = self.path.parent / re.split(r"[.:]", self.settings.agent)[0]
            yield from (module, module.parent / f"{module.name}.py")
        for program in filter(None, (self.settings, *self.settings.mcp_servers.values())):
            yield from map(Path, [program.folder] if program.folder else [])
            yield from filter(None, map(file_named, program.command))


def file_named(word: str) -> Path | None:
    """The user's file that a word of a command stands for. `/bin/sh` and the like are the agent's machine's own."""
    is_users = word.startswith("/") and not re.fullmatch(r"(/usr)?/bin/(env|sh|bash)", word)
    return Path(word) if is_users and _is_file(Path(word)) else None


def read_experiment(path: Path, shipped: Path | None = None) -> Experiment:
    """`extends` may name a file beside it, or one in the `shipped` folder."""
    settings = _read(path.absolute(), shipped, ())
    if not settings.agent:
        raise InputError(f"{path}:1: agent is missing")
    return Experiment(path.stem, settings, path)


def control(agent: str) -> Experiment:
    """An experiment with no model, judge, docs or outside hosts, such as `reference` or `noop`."""
    settings = {"agent": agent, "skills": [], "docs": "none", "judge": "none", "network": "none"}
    return Experiment(agent, Settings.model_validate(settings), is_control=True)


def with_overrides(agent: str | None, model: str | None, base: Experiment | None = None) -> Experiment:
    """What `--agent` and `--model` ask for: the base experiment, or the defaults, with those two changed."""
    changes = {key: value.strip() for key, value in {"agent": agent, "model": model}.items() if value is not None}
    if not all(changes.values()):
        raise InputError("--agent or --model is empty")
    if not base and "agent" not in changes:
        raise InputError("--model needs --agent, or an --experiment to change")
    name = re.sub(r"[^\w.]+", "-", "-".join([*([base.name] if base else []), *changes.values()])).strip(".-")
    base = base or Experiment(name, Settings())
    return Experiment(name, _changed(base.settings, changes), base.path)


def _changed(base: Settings, changes: dict[str, Any]) -> Settings:
    same_model = changes.get("model", base.model) == base.model
    return base.model_copy(update=changes if same_model else {"price": None} | changes)


def _read(path: Path, shipped: Path | None, extended_by: tuple[Path, ...]) -> Settings:
    if path.resolve() in extended_by:
        raise InputError(f"{extended_by[-1]}: extends goes round in a circle, through {path.name}")
    own = _with_absolute_paths(read_yaml(path, Settings), path.parent)
    if not own.extends:
        return own
    known = {
        each.stem: each for folder in (shipped, path.parent) if folder for each in yaml_files(folder) if each != path
    }
    parent = path.parent / own.extends if _is_file(path.parent / own.extends) else known.get(own.extends)
    if not parent:
        raise InputError(f"{path}: extends an {unknown('experiment', own.extends, known)}")
    base = _read(parent, shipped, (*extended_by, path.resolve()))
    changes = {key: getattr(own, key) for key in (*own.model_fields_set, "suite")}
    return _changed(base, changes | {"mcp_servers": base.mcp_servers | own.mcp_servers})


def _with_absolute_paths(settings: Settings, here: Path) -> Settings:
    """Resolves relative paths from `here`, the folder of the file that holds them."""

    def absolute(text: str) -> str:
        return str((here / Path(text).expanduser()).resolve())

    def located(program: Program) -> dict[str, Any]:
        folder = program.folder and absolute(program.folder)
        roots = [Path(folder), here] if folder else [here]
        command = [
            next((os.path.normpath(root / word) for root in roots if _is_file(root / word)), word)
            for word in program.command
        ]
        return {"folder": folder, "command": command}

    servers = {name: each and each.model_copy(update=located(each)) for name, each in settings.mcp_servers.items()}
    changes = located(settings) | {
        "skills": [text if is_url(text) else absolute(text) for text in settings.skills or ()],
        "docs": settings.docs if settings.docs in _DOCS_WORDS else absolute(settings.docs),
        "mcp_servers": servers,
    }
    return settings.model_copy(update={key: changes[key] for key in changes.keys() & settings.model_fields_set})


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  Path.is_file raises for a long word, such as an inline script.
