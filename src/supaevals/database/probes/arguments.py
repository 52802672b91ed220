"""Plausible calls of a function: with what an outsider could know or guess, never with a row's secrets.

Each call is built around one sampled row, in one of four turns. The first turn asks for as much as possible, the
second repeats the row's own values, and the last two are likely to pass a function's validation.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import islice

from supaevals.database.catalog import SECRETS, USERS, Column, Parameter, Relation, Routine, quoted_strings
from supaevals.database.probes.json_keys import JsonShape, read_shape
from supaevals.database.probes.lookups import SECRET, looked_up, searched_for
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.probes.values import VECTORS, checked_for, made_up
from supaevals.database.samples import Row, Sample
from supaevals.database.session import Actor, identifier, literal

_WIDE, _FROM_ROW, _VALID, _OTHER = _TURNS = range(4)
_CALLS_PER_TURN = (16, 8, 6, 6)
_ROWS_PER_TABLE = 3
_JSON_DEPTH = 3
_AMOUNT = re.compile(r"limit|count|size|max|top|days")
_START = re.compile(r"offset|skip|threshold|min(?!ute)")
_END = re.compile(r"(^|_)(end|ends|to|until|till|before|max|last|stop|finish|close|closes|out)($|_|date|time)")
_BEGINNING = re.compile(r"(^|_)(start|starts|from|since|after|begin|begins|first|open|opens|in)($|_|date|time)")
_CHOICE = re.compile(r"(^|_)(role|status|state|type|kind|category|plan|tier|level|visibility|currency|region)$")
_COMMON_TEXTS = ("probe", "PROBE", "ABC", "AB", "12345", "123456", "+15555550100", "https://probe.invalid/", "a")
_CASTS = {
    "N": (
        "int",
        "integer",
        "bigint",
        "smallint",
        "int2",
        "int4",
        "int8",
        "numeric",
        "decimal",
        "real",
        "float",
        "double",
    ),
    "B": ("bool", "boolean"),
    "D": ("date", "time", "timetz", "timestamp", "timestamptz"),
    "T": ("interval",),
    "U": ("uuid", *VECTORS),
}

Chosen = Callable[[Parameter, Row], str | None]
"""Gives the value for a parameter or a JSON key in a call about the row, or None to have the usual one."""


@dataclass(frozen=True)
class Call:
    sql: str
    arguments: tuple[str, ...]
    """Every value passed, including those inside arrays, composites and JSON."""
    is_complete: bool
    """False if some argument is null only because no value of its type is known."""


class PlausibleCalls:
    """The calls of one function. Actors are given many of the same rows, so each row's calls are built once."""

    def __init__(self, context: ProbeContext, routine: Routine, chosen: Chosen | None = None) -> None:
        self.source = context.catalog.source_with_helpers(routine)
        samples = [sample for sample in context.samples.values() if sample.rows]
        named = [sample for sample in samples if is_named(sample.table, self.source)]
        named.sort(key=lambda sample: not is_named(sample.table, routine.source))
        self._arguments = _Arguments(context, routine, named or samples, read_shape(self.source), chosen)
        self._built: dict[tuple[int, int], list[Call]] = {}

    def by(self, actor: Actor) -> list[Call]:
        context, samples = self._arguments.context, self._arguments.samples[: _CALLS_PER_TURN[0]]
        picked = [context.varied(sample.rows, actor, _ROWS_PER_TABLE) for sample in samples]
        rows = [each[position] for position in range(_ROWS_PER_TABLE) for each in picked if position < len(each)]
        calls: dict[Call, None] = {}
        for turn in _TURNS:
            fresh = (call for row in rows for call in self._around(row, turn) if call not in calls)
            for call in islice(fresh, _CALLS_PER_TURN[turn]):
                calls[call] = None
        return list(calls)

    def _around(self, row: Row, turn: int) -> list[Call]:
        if (key := (id(row), turn)) not in self._built:
            self._built[key] = list(self._arguments.calls(row, turn))
        return self._built[key]


def is_named(table: Relation, source: str) -> bool:
    name, source = table.name.lower(), source.lower()
    return name in source and bool(re.search(rf"{re.escape(name)}\b", source))


@dataclass
class _Arguments:
    context: ProbeContext
    routine: Routine
    samples: list[Sample]
    """The tables that the function names, or all tables if it names none."""
    shape: JsonShape
    chosen: Chosen | None
    given: list[str | None] = field(default_factory=list)
    """The values in the call that is being built."""
    accepted: dict[tuple[str, str], bool] = field(default_factory=dict)
    """Whether a domain accepts a value."""

    def calls(self, row: Row, turn: int) -> Iterator[Call]:
        routine, count = self.routine, len(self.routine.parameters)
        for parameters in (routine.parameters[: count - routine.optional], routine.parameters):
            self.given = []
            values = self._values(parameters, row, turn)
            # A polymorphic parameter takes its type from the argument.
            types = [("text[]" if "array" in p.base else "text") if p.category == "P" else p.type for p in parameters]
            # Without a length, these two types cut a value down to one character.
            types = [{"character": "bpchar", "bit": "varbit"}.get(each, each) for each in types]
            typed = [f"{literal(value)}::{each}" for value, each in zip(values, types, strict=True)]
            if all(each.name for each in parameters):
                # The Data API calls by name, which tells apart overloads that a call by position cannot.
                typed = [f"{identifier(each.name)} => {value}" for each, value in zip(parameters, typed, strict=True)]
            if routine.variadic and len(values) == count:
                typed[-1] = f"variadic {typed[-1]}"
            call = f"{identifier(routine.schema, routine.name)}({', '.join(typed)})"
            yield Call(call, tuple(dict.fromkeys(filter(None, self.given))), None not in values)

    def _values(self, parameters: Sequence[Parameter], row: Row, turn: int) -> list[str | None]:
        """Of two parameters of one type, the second gets the later value, unless their names say otherwise."""
        types = [parameter.base for parameter in parameters]
        return [self._value(each, row, turn, each.base in types[:place]) for place, each in enumerate(parameters)]

    def _value(self, parameter: Parameter, row: Row, turn: int, is_second: bool = False) -> str | None:
        value = self._of_base_type(parameter, row, turn, is_second)
        if parameter.checks:
            candidates = [value, *self._domain_candidates(parameter, row, is_second)]
            value = next((each for each in candidates if each is not None and self._accepts(parameter, each)), None)
        self.given.append(value)
        return value

    def _of_base_type(self, parameter: Parameter, row: Row, turn: int, is_second: bool) -> str | None:
        name = _plain_name(parameter.name)
        is_late = bool(_END.search(name)) or (is_second and not _BEGINNING.search(name))
        if parameter.category in "ACR" and parameter.parts:
            return self._container(parameter, row, turn)
        if parameter.base in ("json", "jsonb"):
            return json.dumps(self._json(parameter, row, turn))
        if self.chosen and (value := self.chosen(parameter, row)) is not None:
            return value
        if parameter.base in VECTORS:
            return self._vector(parameter, row)
        if parameter.category == "P":
            return "{1}" if "array" in parameter.base else "1"
        if turn == _FROM_ROW and (match := looked_up(parameter, self.routine.source, self._table(row), row)):
            return match
        if parameter.category == "N" and (_AMOUNT.search(name) or _START.search(name)) and not name.endswith("id"):
            return "0" if _START.search(name) else "100" if turn < _VALID else "1"
        if parameter.category == "S":
            return self._text(parameter, name, row, turn)
        if (found := self._identifier(parameter, name, row, turn)) is not None:
            return found
        if parameter.category == "B":
            return "false" if turn % 2 else "true"
        if turn == _FROM_ROW and (own := self._from_row(parameter, name, row, is_late)) is not None:
            return own
        if parameter.labels:
            return parameter.labels[(0, 0, 1, -1)[turn] % len(parameter.labels)]
        if parameter.category in "DT":
            return _moment(parameter.base, turn, is_late)
        if parameter.category == "N":
            return str((1, 1, 1, 10)[turn] + is_late)
        if parameter.base == "regclass":
            return self._table(row).sql
        return made_up(parameter, "argument")

    def _container(self, parameter: Parameter, row: Row, turn: int) -> str:
        first = parameter.parts[0]
        if parameter.category == "C":
            return f"({','.join(map(_quoted, self._values(parameter.parts, row, turn)))})"
        if parameter.category == "A":
            own = self._from_row(parameter, _plain_name(parameter.name), row, False) if turn == _FROM_ROW else None
            element = replace(first, name=first.name.removesuffix("s"))
            return own or f"{{{_quoted(self._value(element, row, turn)) or 'NULL'}}}"
        if first.category == "R":
            return f"{{{self._value(first, row, turn)}}}"
        if turn == _WIDE:
            return "(,)"
        # The row's own values may be in either order, which a range would refuse.
        bounds = self._values([replace(first, name="from"), replace(first, name="until")], row, max(turn, _VALID))
        return f"[{_quoted(bounds[0])},{_quoted(bounds[1])}]"

    def _identifier(self, parameter: Parameter, name: str, row: Row, turn: int) -> str | None:
        """An id from the row, or from another table if the parameter is named after that table."""
        table = self._table(row)
        ids = [
            column.name
            for column in table.columns.values()
            if table.is_identifier(column.name) and row.values[column.name] and not SECRET.search(column.name)
            if column.base == parameter.base
            or column.category == parameter.category == "N"
            or parameter.category == "S"
        ]
        best = [each for each in ids if each.lower() in (name, f"{name}_id")]
        if not best and re.search("user|owner|uid", name):
            best = [each for each in self.context.ownership.user_columns(row.table) if each in ids][:1]
        if not best and _is_named_after(name, table):
            best = [each for each in ids if [each] == table.key]
        if not best and turn != _OTHER:
            for sample in self.samples:
                key = [sample.table.columns[each] for each in sample.table.key]
                fits = len(key) == 1 and parameter.category in (key[0].category, "S") and not SECRET.search(key[0].name)
                if fits and _is_named_after(name, sample.table):
                    return sample.rows[turn % len(sample.rows)].values[key[0].name]
        is_quantity = parameter.category == "N" and name and not name.endswith("id") and turn in (_FROM_ROW, _VALID)
        candidates = best or ([] if is_quantity else ids)
        return row.values[candidates[turn % len(candidates)]] if candidates else None

    def _text(self, parameter: Parameter, name: str, row: Row, turn: int) -> str | None:
        table = self._table(row)
        if row.table == SECRETS:
            return row.values["name"]
        if "email" in name:
            accounts = self.context.samples[USERS].rows if USERS in self.context.samples else []
            known = (account.values["email"] for account in accounts if account.values["id"] in row.values.values())
            return row.values.get("email") or next(known, None) or made_up(replace(parameter, name="email"), "argument")
        cast = re.search(rf"\b{re.escape(parameter.name or '$')}\s*::\s*(\w+)", self.routine.source, re.IGNORECASE)
        if cast and (typed := _cast_to(parameter.name, cast[1].lower())).category != "S":
            return self._of_base_type(typed, row, turn, False)
        if re.search(r"(id|key|slug)$", name) and (found := self._identifier(parameter, name, row, turn)):
            return found
        column = _column_for(name, table)
        if column and turn != _WIDE and (choices := self._choices(table, column, row)):
            return choices[(turn - 1) % len(choices)]
        if turn == _VALID and (phrase := searched_for(parameter, self.routine.source, table, row)):
            return phrase
        if turn == _OTHER and not SECRET.search(name):
            # The body may compare the parameter with the words that it accepts.
            compared = rf"\b{re.escape(parameter.name or '$')}\s*(?:=|<>|!=|(?:not\s+)?in\s*\(|when)\s*'([a-z_ ]+)'"
            if word := re.search(compared, self.routine.source, re.IGNORECASE):
                return word[1]
        return ("", "%", table.name, made_up(parameter, "argument"))[turn]

    def _choices(self, table: Relation, column: Column, row: Row) -> list[str]:
        """The values of a column that holds one of a few choices, which are no secret."""
        listed = checked_for(table, column) or column.labels
        if not listed and not _CHOICE.search(column.name):
            return []
        return list(dict.fromkeys(filter(None, [row.values[column.name], *listed])))

    def _from_row(self, parameter: Parameter, name: str, row: Row, is_late: bool) -> str | None:
        table = self._table(row)
        alike = [
            column
            for column in table.columns.values()
            if column.base == parameter.base and row.values[column.name] and not SECRET.search(column.name)
        ]
        if not alike and parameter.category == "D":  # Postgres reads a date or a time out of a timestamp's text.
            alike = [c for c in table.columns.values() if c.base.startswith("timestamp") and row.values[c.name]]
        named = _column_for(name, table)
        if named in alike and named and parameter.base != "uuid":
            return row.values[named.name]
        if alike and parameter.category in "DTE":
            return row.values[alike[-1 if is_late else 0].name]
        return None

    def _vector(self, parameter: Parameter, row: Row) -> str | None:
        """A function's parameter does not record its dimensions, so they come from a column or from the body."""
        columns = ((each, c) for each in self.samples for c in each.table.columns.values() if c.base in VECTORS)
        for sample, column in sorted(columns, key=lambda pair: pair[0].table.path != row.table):
            stored = (each.values[column.name] for each in (row, *sample.rows) if each.table == sample.table.path)
            return next(filter(None, stored), None) or made_up(column, "argument")
        everywhere = (c.type for table in self.context.catalog.tables for c in table.columns.values())
        sized = re.search(r"vec(tor)?\(\d+\)", " ".join([self.routine.source, *everywhere]))
        return made_up(replace(parameter, type=sized[0] if sized else ""), "argument")

    def _json(self, parameter: Parameter, row: Row, turn: int) -> object:
        shape, table = self.shape, self._table(row)
        keys = dict.fromkeys(table.columns if shape.fills_row else (), "") | shape.leaves
        if not keys and turn == _FROM_ROW:  # The body may hand the JSON on to another function.
            keys = dict.fromkeys(filter(table.is_identifier, table.columns), "")
        fields = [self._field(key, cast, table) for key, cast in keys.items()]
        values = self._values(fields, row, turn)
        leaves = {each.name: _as_json(each, value) for each, value in zip(fields, values, strict=True)}
        scalars = {key: value for key, value in leaves.items() if key not in shape.objects | shape.lists}

        def element(name: str, inner: dict[str, object]) -> object:
            bare = Parameter(name.removesuffix("s"), "text", "text", "S", [])
            wants_text = "_array_elements_text" in self.routine.source.lower() and (turn % 2 == 0 or not scalars)
            return self._identifier(bare, _plain_name(bare.name), row, turn) if wants_text else inner

        document = scalars
        for _ in range(_JSON_DEPTH if len(shape.objects) < 8 else 1):
            # `->` reads an object or a plain value, so turns alternate where the body does not say which.
            nested = {key: leaves[key] if key in leaves and turn % 2 else document for key in sorted(shape.objects)}
            lists = {key: [element(key, document)] for key in sorted(shape.lists & (shape.objects | leaves.keys()))}
            document = scalars | nested | lists
        is_list = parameter.name.lower() in shape.lists or any(name.startswith("$") for name in shape.lists)
        return [element(parameter.name, document)] if is_list else document

    def _field(self, key: str, cast: str, table: Relation) -> Parameter:
        """A key of the JSON as a parameter, with the type of its cast or else of the column that it is named after."""
        typed = _cast_to(key, cast)
        columns = [*table.columns.values(), *(c for each in self.samples for c in each.table.columns.values())]
        by_type = (column for column in columns if cast and column.base == cast and column.labels)
        by_name = (column for column in columns if column.name == key and column.base not in ("json", "jsonb"))
        column = next(by_type, None) or next(by_name, None)
        return replace(column, name=key) if column and typed.category == "S" else typed

    def _domain_candidates(self, parameter: Parameter, row: Row, is_second: bool) -> Iterable[str | None]:
        checks = " ".join(parameter.checks)
        numbers = [float(number) for number in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", checks)]
        stored = [
            each.values[column.name]
            for sample in self.context.samples.values()
            for column in sample.table.columns.values()
            if column.type == parameter.type and not SECRET.search(f"{column.name} {column.type}")
            for each in sample.rows[:1]
        ]
        return [
            *(self._of_base_type(parameter, row, turn, is_second) for turn in _TURNS),
            *stored[:3],
            *quoted_strings(checks),
            *(f"{number + step:g}" for number in numbers for step in (0, 1, -1)),
            *("a" * int(number) for number in numbers if 0 < number < 100),
            made_up(replace(parameter, name="email"), "argument"),
            *_COMMON_TEXTS,
        ]

    def _accepts(self, domain: Parameter, value: str) -> bool:
        if (domain.type, value) not in self.accepted:
            cast = f"select {literal(value)}::{domain.type}"
            self.accepted[domain.type, value] = self.context.session.allows(cast)
        return self.accepted[domain.type, value]

    def _table(self, row: Row) -> Relation:
        return self.context.samples[row.table].table


def _plain_name(name: str) -> str:
    """The parameter's name in snake case, without the affixes that keep it apart from a column's."""
    snake = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return re.sub(r"^(p|v|in|arg|target|input|the)?_|_(param|arg|input)$", "", snake)


def _column_for(name: str, table: Relation) -> Column | None:
    """The column that a parameter is named after, as `new_status` is after `status`."""
    bare = re.sub(r"^(new|old|on|for|with|filter)_|_filter$", "", name)
    ending = (column for column in table.columns.values() if column.name.endswith(f"_{bare}"))
    return table.columns.get(name) or table.columns.get(bare) or next(ending, None)


def _is_named_after(name: str, table: Relation) -> bool:
    thing = name.removesuffix("_id")
    return bool(thing) and table.name.lower() in (thing, f"{thing}s", f"{thing}es", f"{thing[:-1]}ies")


def _cast_to(name: str, cast: str) -> Parameter:
    category = next((category for category, casts in _CASTS.items() if cast in casts), "S")
    return Parameter(name, cast, cast if category != "S" else "text", category, [])


def _moment(base: str, turn: int, is_late: bool) -> str:
    if base == "interval":
        return ("100 years", "1 hour", "30 minutes", "1 day")[turn]
    if base in ("time", "timetz"):
        return (("00:00", "23:59"), ("09:00", "11:00"), ("10:00", "11:00"), ("14:00", "16:00"))[turn][is_late]
    if turn == _WIDE:
        return "2999-01-01" if is_late else "1970-01-01"
    day = datetime.now(UTC).date() + timedelta(days=(0, 0, 2, 30)[turn])
    return str(day + timedelta(days=is_late)) if base == "date" else f"{day} {10 + is_late}:00"


def _as_json(parameter: Parameter, value: str | None) -> object:
    if value is not None and parameter.category == "B":
        return value in ("t", "true")
    return int(value) if value and parameter.category == "N" and re.fullmatch(r"-?\d+", value) else value


def _quoted(value: str | None) -> str:
    """The value as a part of an array, a composite or a range."""
    return "" if value is None else '"' + re.sub(r'["\\]', r"\\\g<0>", value) + '"'
