"""Describes an experiment part by part, so that a comparison can name the part that changed."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from supaevals.catalog.experiments import Experiment, Program, Server, file_named
from supaevals.catalog.skills import read_skills
from supaevals.core.digest import digest
from supaevals.core.errors import InputError
from supaevals.results.changes import FINGERPRINT

_PLAIN_SETTINGS = ("price", "helper_models", "allow_fields", "network")


def experiment_parts(experiment: Experiment) -> dict[str, str]:
    """Files count by their content. What could hold a secret appears only within a digest."""
    settings, docs = experiment.settings, experiment.docs_folder
    parts = dict(_local_skills(experiment))
    parts["the docs"] = _fingerprint(docs) if docs else settings.docs
    # A Python agent's module lies beside the experiment's file.
    named = {docs, *(path for each in settings.mcp_servers.values() if each for path in _files(each))}
    own_files = [path for path in experiment.paths() if path not in named or path in _files(settings)]
    if settings.command or settings.folder or own_files:
        parts["the agent's own program"] = _fingerprint(_words(settings), *own_files)
    if settings.package:
        parts["the agent's package"] = settings.package
    if settings.env:
        parts["the agent's `env`"] = _fingerprint(json.dumps(settings.env, sort_keys=True))
    for name, server in ({"supabase": Server()} | settings.mcp_servers).items():
        if server:
            parts[f"the MCP server {name}"] = _server(server)
    plain = dict.fromkeys(_PLAIN_SETTINGS, "default")
    plain |= settings.model_dump(mode="json", include=set(_PLAIN_SETTINGS), exclude_defaults=True)
    return parts | {name: value if isinstance(value, str) else json.dumps(value) for name, value in plain.items()}


def _local_skills(experiment: Experiment) -> Iterator[tuple[str, str]]:
    """A skill from git is known by its commit, which the record's `tools` has."""
    with suppress(InputError):  # An agent that takes no skills runs even if their folder is missing.
        for skill in read_skills([source for source in experiment.skill_sources if isinstance(source, Path)]):
            files = [part for path in skill.resources() for part in (path.relative_to(skill.folder).as_posix(), path)]
            yield f"the text of the skill {skill.name}", _fingerprint(skill.text)
            yield f"a supporting file of the skill {skill.name}", _fingerprint(*files)


def _server(server: Server) -> str:
    given = server.model_dump(exclude_defaults=True)
    if given.keys() <= {"package"}:
        return server.package or "the pinned one"
    settings = server.model_dump_json(exclude={"command", "folder"}, exclude_defaults=True)
    return _fingerprint(settings, _words(server), *_files(server))


def _files(program: Program) -> list[Path]:
    return [*map(Path, [program.folder] if program.folder else []), *filter(None, map(file_named, program.command))]


def _words(program: Program) -> str:
    """The command without the paths of its files, so that moving them changes nothing."""
    return json.dumps(["" if file_named(word) else word for word in program.command])


def _fingerprint(*parts: str | Path) -> str:
    return FINGERPRINT + digest(*(part for part in parts if isinstance(part, str) or part.exists()))
