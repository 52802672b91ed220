"""`logs.jsonl`: lines written by hand, or a log export as it comes."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from supaevals.catalog.files import Form, explain, fold, read_text
from supaevals.core.errors import InputError, unknown
from supaevals.core.log_sources import SEED_SOURCES
from supaevals.core.project import SeedLog

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NUMBER = re.compile(r"\d{9,19}(\.\d+)?|\d(\.\d+)?[eE]\+?\d\d?")
_MICROSECONDS_IN = {10**11: Decimal(10**6), 10**14: Decimal(1000), 10**17: Decimal(1), 10**20: Decimal("0.001")}
"""An epoch below each bound is in seconds, milliseconds, microseconds or nanoseconds. That holds from 1973 on."""
_ISO = re.compile(
    r"(\d{4})[-/](\d\d)[-/](\d\d)(?:[T_ ]+(\d\d?)(:\d\d(?::\d\d(?:[.,]\d+)?)?))?"
    r" *(?:Z|UTC|GMT)?([+-]\d\d(?::?\d\d)?)?(?: UTC)?",
    re.IGNORECASE,
)
_EXPORT_KEYS = {"timestamp", "eventmessage", "logattributes"}
_LEVEL_KEYS = ("level", "error_severity", "parsed.error_severity")
_SIGNS = (
    ("function_edge_logs", {"function_id", "execution_time_ms"}),
    ("function_logs", {"execution_id", "event_type"}),
    ("postgres_logs", {"parsed"}),
    ("edge_logs", {"request", "response"}),
    ("auth_logs", {"component", "msg"}),
    ("storage_logs", {"req", "res"}),
    # The dashboard's own pages select a few attributes as columns.
    ("function_logs", {"function_id", "event_type"}),
    ("postgres_logs", {"error_severity"}),
    ("edge_logs", {"method", "status_code"}),
    ("auth_logs", {"msg", "path"}),
)
"""An export of one table names no source. These attributes tell which it is."""
_WRAPPERS = ("result", "data")


def _moment(written: Any) -> datetime:
    text = str(written).strip()
    if _NUMBER.fullmatch(text):
        for bound, microseconds in _MICROSECONDS_IN.items():
            if Decimal(text) < bound:
                return _EPOCH + timedelta(microseconds=int(Decimal(text) * microseconds))
    if not (parts := _ISO.fullmatch(text)):
        raise ValueError(f"expected a time such as 2026-01-31T10:00:00Z, or an epoch; not {text[:40]!r}")
    year, month, day, hour, rest, zone = parts.groups()
    return datetime.fromisoformat(f"{year}-{month}-{day}T{hour or 0:0>2}{rest or ''}{zone or '+00'}")


def _known_source(source: str) -> str:
    if source.strip().lower() not in SEED_SOURCES:
        raise ValueError(unknown("source", source, SEED_SOURCES))
    return source.strip().lower()


def _unwrapped(value: Any) -> Any:
    """Supabase's exports put each nested object in a list of its own."""
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        value = value[0]
    return {key: _unwrapped(each) for key, each in value.items()} if isinstance(value, dict) else value


class _LogLine(Form):
    synonyms: ClassVar = {
        **dict.fromkeys(("timestamp", "time", "@timestamp"), "ts"),
        **{"eventmessage": "message", "severitytext": "level", "logattributes": "metadata"},
    }

    ts: Annotated[datetime, BeforeValidator(_moment)] = Field(default_factory=lambda: datetime.now(UTC))
    source: Annotated[str, AfterValidator(_known_source)]
    level: Annotated[str, AfterValidator(lambda level: level.strip().lower() or "info")] = "info"
    message: str = ""
    metadata: dict[str, Any] = {}
    id: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_export(cls, given: Any) -> Any:
        """In an export, the other columns are the line's attributes. In a line written by hand, they are slips."""
        if not isinstance(given, dict) or _EXPORT_KEYS.isdisjoint(map(fold, given)):
            return given
        own: dict[str, Any] = {}
        others = {}
        for key, value in given.items():
            name = cls.synonyms.get(fold(key), fold(key))
            if name in cls.model_fields and name not in own:
                own[name] = value
            else:
                others[key] = value
        metadata = own.get("metadata") or {}
        if isinstance(metadata, str) and metadata.startswith(("{", "[")):
            metadata = json.loads(metadata) or {}
        if not isinstance(metadata := _unwrapped(metadata), dict):
            return own
        metadata = _unwrapped(others) | metadata
        parsed = metadata["parsed"] if isinstance(metadata.get("parsed"), dict) else {}
        levels = (each[key] for each in (metadata, parsed) for key in _LEVEL_KEYS if isinstance(each.get(key), str))
        names = {key.split(".")[0] for key in metadata}
        source = own.get("source") or next((name for name, signs in _SIGNS if signs <= names), None)
        return own | {"metadata": metadata, "level": own.get("level") or next(levels, None), "source": source}


def read_logs(path: Path) -> list[SeedLog]:
    logs = []
    for place, row in _rows(path):
        try:
            logs.append(SeedLog(**dict(_LogLine.model_validate(row))))
        except ValidationError as error:
            problem = explain(error)[1] if isinstance(row, dict) else "expected a JSON object"
            hint = '; add one, such as "source": "edge_logs"' if problem == "source is missing" else ""
            raise InputError(f"{path}:{place}: {problem}{hint}") from error
    return logs


def _rows(path: Path) -> Iterator[tuple[str, Any]]:
    """Yields each JSON value with its line. A list, such as the dashboard or the API gives, stands for its items."""
    text, decoder = read_text(path), json.JSONDecoder()
    end = counted = 0
    line = 1
    while start := re.compile(r"\S").search(text, end):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            value, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}:{line}: Invalid JSON: {error}") from error
        if isinstance(value, dict) and "source" not in value:
            value = next((value[key] for key in _WRAPPERS if isinstance(value.get(key), list)), value)
        if isinstance(value, list):
            yield from ((f"{line}: item {number}", row) for number, row in enumerate(value, 1))
        else:
            yield str(line), value
