"""Reads the files that users write, and says where one is wrong."""

import io
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

import yaml
from dotenv import dotenv_values
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetJsonSchemaHandler,
    GetPydanticSchema,
    ValidationError,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, PydanticCustomError

from supaevals.catalog.scalars import Unquoted
from supaevals.core.errors import InputError, unknown

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")

MAX_FILE_BYTES = 64 << 20
MAX_YAML_BYTES = 1 << 20

_NULL = "tag:yaml.org,2002:null"
_UNQUOTED = "!unquoted"


def _one_or_many(schema: CoreSchema, describe: GetJsonSchemaHandler) -> JsonSchemaValue:
    many = describe(schema)
    return {"anyOf": [many, many["items"]]}


OneOrMany = Annotated[
    list[T],
    BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
    GetPydanticSchema(get_pydantic_json_schema=_one_or_many),
]


def _split_at_commas(value: Any) -> Any:
    """A comma within brackets, as in a function's signature, or within double quotes does not split."""
    if not isinstance(value, str):
        return value if isinstance(value, list) else [value]
    parts = re.findall(r'(?:\([^()]*\)|\{[^{}]*\}|"[^"]*"|[^,])+', value)
    return [type(value)(part.strip()) for part in parts if part.strip()] or [value]


Names = Annotated[list[T], BeforeValidator(_split_at_commas), GetPydanticSchema(get_pydantic_json_schema=_one_or_many)]
"""Like `OneOrMany`, for items that hold no comma: `a, b` is the same as `[a, b]`."""

Variables = dict[str, Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]]
"""Environment variables or headers. `true` and `1.50` are that text, and a name with no value is empty."""


def fold(name: str) -> str:
    """A name without its letter case and separators, for comparing."""
    return re.sub(r"[\s_-]+", "", name).casefold()


class Form(BaseModel):
    """A mapping in a user's file. `maxSteps`, `max_steps` and `MaxSteps` are one key, and an unknown one is refused."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )
    synonyms: ClassVar[dict[str, str]] = {}
    never_blank: ClassVar[tuple[str, ...]] = ()
    """The keys that must have a value if they are written. Any other key with no value counts as absent."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        spellings = {fold(key): key for key in keys} | cls.synonyms
        known: dict[str, Any] = {}
        for written, value in given.items():
            key = spellings.get(fold(str(written)))
            if key is None or key in known:
                problem = f"{key} is given twice" if key else unknown("key", str(written), keys)
                raise PydanticCustomError("key", "{problem}", {"problem": problem, "key": str(written)})
            if value is not None:
                known[key] = value
            elif key in cls.never_blank:
                raise PydanticCustomError("key", "{problem}", {"problem": f"{key} has no value", "key": key})
        return known


def read_bytes(path: Path, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path}: the file is over {max_bytes >> 20} MiB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    data = read_bytes(path, max_bytes)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8") from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}:{line}: this is not UTF-8 text (it holds a NUL); save the file as UTF-8")
    return re.sub(r"\r\n?", "\n", text)


def line_with(path: Path, text: str) -> int:
    """The number of the first line that holds the text, for a message about a value in a file already read."""
    return next((number for number, line in enumerate(read_text(path).split("\n"), 1) if text in line), 1)


def read_env(path: Path) -> dict[str, str]:
    """A `.env` file's variables. A line that is no assignment is refused, as it may be a mistyped one."""
    from dotenv.parser import parse_stream

    text = read_text(path, MAX_YAML_BYTES)
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and binding.value is None):
            blank_lines = len(binding.original.string) - len(binding.original.string.lstrip("\n"))
            raise InputError(f"{path}:{binding.original.line + blank_lines}: expected NAME=value")
    return {name: value or "" for name, value in dotenv_values(stream=io.StringIO(text), interpolate=False).items()}


def load_dot_env() -> None:
    """Adds the variables of `.env` in the current folder to the process's own, which win."""
    if Path(".env").is_file():
        for name, value in read_env(Path(".env")).items():
            os.environ.setdefault(name, value)


class _Loader(yaml.SafeLoader):
    """Reads every unquoted value but null as `Unquoted` text, and every key as text. Refuses a repeated key."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
            if key.tag in (_UNQUOTED, _NULL):
                key.tag = self.DEFAULT_SCALAR_TAG
        return super().construct_mapping(node, deep)


_Loader.add_implicit_resolver(_NULL, re.compile("(?:~|null|Null|NULL|)$"), None)
_Loader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile("<<$"), None)
_Loader.add_implicit_resolver(_UNQUOTED, re.compile(""), None)
_Loader.add_constructor(_UNQUOTED, lambda _, node: Unquoted(node.value))


def read_yaml(path: Path, form: type[M]) -> M:
    return parse_yaml(read_text(path, MAX_YAML_BYTES), path, form)


def parse_yaml(text: str, path: Path, form: type[M], first_line: int = 1) -> M:
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
        return form.model_validate(loader.construct_document(root) if root else {})
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        problem = " ".join(filter(None, [error.context, error.problem]))
        if "\N{NO-BREAK SPACE}" in "".join(text.split("\n")[max(line - 1, 0) : line + 1]):
            problem += "; this line or the one before holds a no-break space, which YAML does not take for a space"
        raise InputError(f"{path}:{first_line + line}: {problem}") from error
    except yaml.reader.ReaderError as error:
        line = first_line + text.count("\n", 0, error.position)
        raise InputError(f"{path}:{line}: {error.reason}") from error
    except RecursionError as error:
        raise InputError(f"{path}:{first_line}: this is nested too deeply") from error
    except ValidationError as error:
        place, problem = explain(error)
        raise InputError(f"{path}:{first_line + _line(root, place)}: {problem}") from error


def explain(error: ValidationError) -> tuple[list[str | int], str]:
    """The keys that lead to the first fault, and a sentence about it."""
    first = error.errors()[0]
    place: list[str | int] = [part for part in first["loc"] if not re.search(r"[\[(]", str(part))]
    name = next((part for part in reversed(place) if isinstance(part, str)), None)
    if first["type"] == "key":
        return [*place, first["ctx"]["key"]], first["msg"]
    if first["type"] == "missing":
        return place, f"{name} is missing"
    if first["type"] == "literal_error":
        return place, unknown(name or "value", str(first["input"]), re.findall("'([^']*)'", first["ctx"]["expected"]))
    message = "expected `key: value` lines" if first["type"] == "model_type" else first["msg"]
    return place, (f"{name}: " if name else "") + message.removeprefix("Value error, ")


def _line(node: yaml.Node | None, place: Sequence[str | int]) -> int:
    """The line, counted from 0, of the deepest key in `place` that the document has."""
    line = node.start_mark.line if node else 0
    for part in place:
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if fold(str(key.value)).removesuffix("s") == fold(str(part)).removesuffix("s"):
                    node, line = value, key.start_mark.line
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            node = node.value[part]
            line = node.start_mark.line
    return line
