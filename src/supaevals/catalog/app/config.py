"""An app's config.toml or config.jsonc. It notes which settings were read, so that the rest can be reported."""

import glob
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeVar, cast

from supaevals.catalog.app.jsonc import read_jsonc
from supaevals.catalog.files import MAX_YAML_BYTES, read_env, read_text
from supaevals.core.errors import InputError
from supaevals.core.litter import is_litter

T = TypeVar("T")
D = TypeVar("D")
Key = str | tuple[str, ...]

CONFIG_FILES = ("config.json", "config.jsonc", "config.toml")
"""The first of these that exists is the config."""

_ENV_FILES = (".env.development.local", ".env.local", ".env.development", ".env")
_VARIABLE = re.compile(r"env\((.*)\)")
_BOOLEANS = {"1": True, "t": True, "true": True, "0": False, "f": False, "false": False}
_KINDS = {bool: "true or false", int: "a whole number", str: "text", list: "a list of texts"}
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_DURATION_PART = r"(\d+(?:\.\d+)?)(ms|s|m|h)"
_ABOUT_THE_MACHINE = """
    $schema project_id remotes.* studio.* inbucket.* local_smtp.* analytics.* experimental.* *.port *_port
    api.enabled api.external_url api.tls.* auth.enabled storage.enabled realtime.enabled realtime.ip_version
    realtime.max_header_length db.pooler.* db.health_timeout db.network_restrictions.* db.ssl_enforcement.*
    edge_runtime.enabled edge_runtime.policy edge_runtime.deno_version auth.rate_limit.* auth.email.smtp.*
""".split()  # noqa: SIM905
"""Settings that only say how to run the services on a laptop, or that tune a limit which no eval should meet."""


@dataclass
class Config:
    path: Path
    """The file need not exist."""
    values: dict[str, Any]
    environ: Mapping[str, str] = field(repr=False)
    warnings: list[str] = field(default_factory=list)
    _read: set[tuple[str, ...]] = field(default_factory=set)

    @property
    def folder(self) -> Path:
        return self.path.parent

    def get(self, key: Key, kind: type[T], default: D) -> T | D:
        """A setting, given as `auth.site_url` or as its parts. One whose variable is unset counts as absent."""
        self._read.add(_parts(key))
        value = self._written(key)
        if kind is list and isinstance(value, str):
            value = self._expanded(key, value)
            value = value and [each.strip() for each in value.split(",")]
        if kind is list and isinstance(value, list) and all(isinstance(each, str) for each in value):
            return cast(T, [text for each in value if (text := self._expanded(key, each))])
        if isinstance(value, str):
            value = self._expanded(key, value)
        if value is None or (value == "" and kind is not str):
            return default
        if kind is bool and isinstance(value, str):
            value = _BOOLEANS.get(value.lower(), value)
        elif kind in (int, str) and re.fullmatch(r"-?[0-9]{1,18}", str(value)):
            value = value if isinstance(value, kind) else int(value) if kind is int else str(value)
        if type(value) is not kind or kind is list:
            raise InputError(self._about(key, f"expected {_KINDS[kind]}"))
        return value

    def names(self, key: Key) -> list[str]:
        """The keys of a table."""
        table = self._written(key)
        return list(table) if isinstance(table, dict) else []

    def size(self, key: Key) -> int | None:
        """Bytes. As in the CLI, `5MB` is 5 MiB."""
        if not (text := self.get(key, str, "")):
            return None
        if not (parts := re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmgt]?)i?b?", text.strip().lower())):
            raise InputError(self._about(key, 'expected a size, such as "50MiB"'))
        return int(float(parts[1]) * (1 << 10 * " kmgt".index(parts[2] or " ")))

    def seconds(self, key: Key) -> float | None:
        if not (text := self.get(key, str, "")):
            return None
        if not re.fullmatch(f"0|({_DURATION_PART})+", text):
            raise InputError(self._about(key, 'expected a duration, such as "90s" or "1h30m"'))
        return sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_DURATION_PART, text))

    def glob(self, pattern: str) -> list[Path]:
        """What a path or pattern of the config matches, in order of name."""
        names = glob.glob(pattern, root_dir=self.folder, recursive=True)  # noqa: PTH207  It may be absolute.
        paths = (Path(os.path.normpath(self.folder / name)) for name in sorted(names))
        return [path for path in paths if not is_litter(path)]

    def warn(self, key: Key, problem: str) -> None:
        if (warning := self._about(key, problem)) not in self.warnings:
            self.warnings.append(warning)

    def unhonoured(self) -> list[str]:
        """A warning for each setting that turns something on and was never read."""
        return [self._about(key, "this is not honoured here") for key in self._unread((), self.values)]

    def _unread(self, key: tuple[str, ...], value: Any) -> Iterator[tuple[str, ...]]:
        if key in self._read or not value or any(fnmatchcase(".".join(key), each) for each in _ABOUT_THE_MACHINE):
            return
        if not isinstance(value, dict):
            yield key
        elif value.get("enabled") is not False:
            unread = [each for name in value for each in self._unread((*key, name), value[name])]
            yield from [key] if (*key, "enabled") in unread else unread

    def _written(self, key: Key) -> Any:
        value: Any = self.values
        for part in _parts(key):
            value = value.get(part) if isinstance(value, dict) else None
        return value

    def _expanded(self, key: Key, text: str) -> str | None:
        if variable := _VARIABLE.fullmatch(text):
            if not self.environ.get(variable[1]):
                self.warn(key, f"{variable[1]} is not set, so this setting is left out")
                return None
            text = self.environ[variable[1]]
        if text.startswith("encrypted:"):
            self.warn(key, "an encrypted value is left out")
            return None
        return text

    def _about(self, key: Key, problem: str) -> str:
        return f"{self.path}:{self._line(_parts(key))}: {'.'.join(_parts(key))}: {problem}"

    def _line(self, key: tuple[str, ...]) -> int:
        """Finds each part of the key in turn, outside comments. That suits TOML and JSON alike."""
        text = re.sub(r"(?m)^[ \t]*(#|//).*", "", read_text(self.path))
        header = (re.search(rf"(?m)^\s*\[{re.escape('.'.join(key[:end]))}\]", text) for end in range(len(key), 0, -1))
        table = next(filter(None, header), None)
        position = table.end() if table else 0
        for part in key[table[0].count(".") + 1 :] if table else key:
            if found := re.compile(rf"(?<![\w-]){re.escape(part)}[\"']?\s*[=:.\]]").search(text, position):
                position = found.end()
        return text.count("\n", 0, position) + 1


def read_config(folder: Path, environ: Mapping[str, str]) -> Config:
    path = next((folder / name for name in CONFIG_FILES if (folder / name).is_file()), folder / "config.toml")
    values = {} if not path.is_file() else _read_toml(path) if path.suffix == ".toml" else read_jsonc(path)
    if not isinstance(values, dict):
        raise InputError(f"{path}:1: expected an object of settings")
    variables = dict(environ)
    config = Config(path, values, variables)
    if "env(" in str(values):
        for file in (home / name for home in (folder, folder.resolve().parent) for name in _ENV_FILES):
            try:
                variables |= (read_env(file) if file.is_file() else {}) | variables
            except InputError as error:  # The app's other programs may accept a line that we do not.
                config.warnings.append(f"{error}, so the file is left out")
    return config


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, MAX_YAML_BYTES))
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        raise InputError(f"{path}:{line[1] if line else read_text(path).count(chr(10)) or 1}: {problem}") from error


def _parts(key: Key) -> tuple[str, ...]:
    return tuple(key.split(".")) if isinstance(key, str) else key
