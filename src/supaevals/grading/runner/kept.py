"""Stores what the check runner knew before the agent started, so that a regrade can know it too.

Snapshots get shared, so loading builds plain data only and never calls a function that the snapshot names.
"""

import inspect
import io
import pickle
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any
from zoneinfo import ZoneInfo

from supaevals.catalog.digests import parse_python
from supaevals.catalog.evals import Eval
from supaevals.catalog.python_source import chance_variables
from supaevals.core.digest import digest
from supaevals.core.errors import HarnessError
from supaevals.grading.api.project import Project

Key = tuple[str, str]
"""The names of a module and of a variable in it."""

_VALUE_TYPES = {
    "builtins": {"set", "frozenset", "list", "dict", "int", "float", "str", "bytearray", "complex", "range", "object"},
    "collections": {"Counter", "OrderedDict", "defaultdict", "deque"},
    "datetime": {"date", "time", "datetime", "timedelta", "timezone"},
    "decimal": {"Decimal"},
    "fractions": {"Fraction"},
    "ipaddress": {f"IPv{version}{kind}" for version in (4, 6) for kind in ("Address", "Interface", "Network")},
    "uuid": {"UUID", "SafeUUID"},
    "zoneinfo": {"ZoneInfo"},
    "psycopg.types.range": {"Range"},
    "psycopg.types.multirange": {"Multirange"},
    "supaevals.grading.api.actors": {"SqlRole", "Actor", "User"},
    "supaevals.grading.api.plans": {"Plan"},
    "supaevals.grading.oracles.traffic": {"TrafficCall", "TrafficLog"},
    "supaevals.grading.runner.guardrails": {"Guardrails"},
    "supaevals.sandbox.job": {"Finished"},
}


class KeptCodec:
    """Pickles values that may refer to the live projects, as a signed-in user does."""

    def __init__(self, projects: Mapping[str, Project], eval_folder: Path) -> None:
        self.projects = list(projects.values())
        self._live: dict[str, object] = {f"project {name}": each for name, each in projects.items()}
        self._live |= {f"connections {name}": each.connections for name, each in projects.items()}
        self._folder = eval_folder

    def dumps(self, value: object) -> bytes:
        names = {id(each): name for name, each in self._live.items()}
        pickler = _Pickler(stored := io.BytesIO(), protocol=5)
        pickler.names = names
        pickler.dump(value)
        return stored.getvalue()

    def loads(self, stored: bytes) -> Any:
        unpickler = _Unpickler(io.BytesIO(stored))
        unpickler.live, unpickler.folder = self._live, self._folder
        try:
            return unpickler.load()
        except Exception as error:
            raise HarnessError(f"cannot read what the eval kept before the agent started: {error}") from error


class ModuleVariables:
    """Finds the variables of an eval's own modules that loading the eval again would not bring back."""

    def __init__(self, codec: KeptCodec, eval: Eval, hooks: Iterable[object]) -> None:
        self._codec = codec
        self._folder = eval.path
        self._hooks = [each for each in hooks if inspect.isfunction(each)]
        self._at_first = {key: (value, self._stored(value)) for key, value in self._variables().items()}
        self._hidden_at_first = self._hidden()

    def changed(self) -> dict[Key, object]:
        """Return the variables that the hooks have changed."""
        changed = {}
        for key, value in self._variables().items():
            first, stored = self._at_first.get(key, (object(), None))
            if value is not first or self._stored(value) != stored:
                changed[key] = value
        return changed

    def by_chance(self) -> dict[Key, tuple[str, object]]:
        """Return those that may be random or hold the time, each with a digest of the code that gave it its value."""
        variables = {key: value for key, value in self._variables().items() if key in self._chance_digests}
        return {key: (self._chance_digests[key], value) for key, value in variables.items() if self._is_plain(value)}

    def lost(self) -> list[str]:
        """Name what the hooks have changed in places that no snapshot stores."""
        return sorted({name for name, _ in self._hidden() - self._hidden_at_first})

    def restore(self, changed: Mapping[Key, object], by_chance: Mapping[Key, tuple[str, object]]) -> None:
        """A random variable whose code has since been edited keeps the value that the new code gave it."""
        unedited = {key: value for key, (code, value) in by_chance.items() if self._chance_digests.get(key) == code}
        modules = self._modules()
        for (module, name), value in {**unedited, **changed}.items():
            if module in modules:
                setattr(modules[module], name, value)

    @cached_property
    def _chance_digests(self) -> dict[Key, str]:
        return {
            (module, name): digest(code)
            for module, each in self._modules().items()
            for name, code in chance_variables(parse_python(Path(each.__file__ or ""))).items()
        }

    def _modules(self) -> dict[str, ModuleType]:
        """EVAL.py is loaded first. To look at an earlier module would copy its page from the fork server."""
        later = list(takewhile("EVAL".__ne__, reversed(sys.modules))) if "EVAL" in sys.modules else []
        names = ["EVAL", *reversed(later)]
        return {name: sys.modules[name] for name in names if _is_within(sys.modules.get(name), self._folder)}

    def _variables(self) -> dict[Key, object]:
        return {
            (module, name): value
            for module, each in self._modules().items()
            for name, value in vars(each).items()
            if not name.startswith("__") and not callable(value) and not isinstance(value, ModuleType)
        }

    def _hidden(self) -> set[tuple[str, bytes | None]]:
        """The names and values in the hooks' closures, and among the attributes of projects, classes and functions."""
        found = [(f"project.{name}", None) for each in self._codec.projects for name in vars(each)]
        for hook in self._hooks:
            for name, cell in zip(hook.__code__.co_freevars, hook.__closure__ or (), strict=True):
                with suppress(ValueError):  # The variable has no value yet.
                    found.append((name, cell.cell_contents))
        for module, each in self._modules().items():
            for name, owner in vars(each).items():
                if isinstance(owner, type | FunctionType) and owner.__module__ == module:
                    found += [(f"{name}.{key}", value) for key, value in vars(owner).items() if key[0] != "_"]
        return {(name, self._stored(value)) for name, value in found}

    def _is_plain(self, value: object) -> bool:
        with suppress(Exception):
            self._codec.loads(self._codec.dumps(value))
            return True
        return False

    def _stored(self, value: object) -> bytes | None:
        with suppress(Exception):  # Checks and open connections cannot be pickled, and hold nothing to keep.
            return self._codec.dumps(value)
        return None


class _Pickler(pickle.Pickler):
    names: dict[int, str]

    def persistent_id(self, obj: object) -> str | None:
        return self.names.get(id(obj))

    def reducer_override(self, obj: object) -> Any:
        # The driver gives times a ZoneInfo, whose own pickle calls a function.
        return (ZoneInfo, (obj.key,)) if isinstance(obj, ZoneInfo) else NotImplemented


class _Unpickler(pickle.Unpickler):
    live: dict[str, object]
    folder: Path

    def persistent_load(self, pid: str) -> object:
        return self.live[pid]

    def find_class(self, module: str, name: str) -> Any:
        if name in _VALUE_TYPES.get(module, ()):
            return super().find_class(module, name)
        found = getattr(sys.modules.get(module), name, None)
        if isinstance(found, type) and found.__module__ == module:
            is_record = is_dataclass(found) or issubclass(found, tuple | Enum)
            if module.startswith("supaevals.database.") or (is_record and _is_within(sys.modules[module], self.folder)):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def _is_within(module: ModuleType | None, folder: Path) -> bool:
    file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return isinstance(file, str) and file.startswith(f"{folder}/")
