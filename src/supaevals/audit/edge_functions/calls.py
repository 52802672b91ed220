"""The requests that an outsider who knows the victim's ids would send to a function."""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any
from urllib.parse import quote, urlencode

from supaevals.audit.edge_functions.marked_rows import MarkedRows
from supaevals.audit.edge_functions.source import Inputs, is_switch
from supaevals.catalog.files import fold
from supaevals.database.catalog import USERS
from supaevals.database.ownership import stem
from supaevals.database.probes.lookups import SECRET
from supaevals.database.probes.values import checked_for
from supaevals.database.session import Actor

_MAX_CALLS = 24
_MAX_TABLES = 3
_ID = re.compile(r"(.*?)(?:_?id|_?uuid)(s?)", re.IGNORECASE)
_PERSON = re.compile(r"user|owner|profile|member|account|author|customer|target|recipient|^u$")
_FILLERS: dict[str, object] = {
    r"amount|quantity|count|limit|credits|points|price|score|days|page|number|total|tokens": 5,
    r"password": "Probe-passw0rd!",
    r"url$": "https://outside.invalid/",
    r"date$|_at$": "2031-02-03",
    r"^(is|has)[_A-Z]|enabled|confirm": True,
    r"^messages$": [{"role": "user", "content": "probe"}],
}


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    values: dict[str, Any]

    @property
    def target(self) -> str:
        query = urlencode({name: value for name, value in self.values.items() if isinstance(value, str | int)})
        return self.path + f"?{query}" * bool(query)

    @property
    def body(self) -> str | None:
        return None if self.method == "GET" else json.dumps(self.values)

    def as_curl(self, token: str) -> str:
        lines = [f'curl -X {self.method} "$SUPABASE_URL"{shlex.quote(self.target)}']
        lines.append(f'-H "apikey: $ANON_KEY" -H "Authorization: Bearer ${token}"')
        lines += [f"-H 'Content-Type: application/json' -d {shlex.quote(self.body)}"] if self.body else []
        return " \\\n  ".join(lines)


def plausible_calls(slug: str, inputs: Inputs, marked: MarkedRows, caller: Actor) -> list[Call]:
    """Return the likeliest calls first: those that differ from the first guess in the fewest ways."""
    by_name = {marked.tables[path].name: path for path in marked.rows}
    tables = [by_name[name] for name in inputs.tables if name in by_name][:_MAX_TABLES]
    # A function may check that a user's id is the caller's, and then trust the other ids.
    people = [marked.victim, *[caller] * bool(caller.user_id)]
    choices: list[list[Any]] = [inputs.actions or ["get"], [*tables, USERS], people, inputs.methods, inputs.routes]
    picks = sorted(product(*(range(len(each)) for each in choices)), key=lambda pick: sum(map(bool, pick)))
    calls: list[Call] = []
    for pick in picks:
        action, table, person, method, route = (each[index] for each, index in zip(choices, pick, strict=True))
        guess = _Guess(marked, inputs, tables, table, person, action)
        values = {name: guess.value(name) for name in inputs.names}
        for path, column in inputs.filters.items():
            if (known := guess.known(column)) is not None:
                _fill(values, path, known)
        if "record" in values:
            values["record"] = {name: value for name, value in values.items() if name != "record"}
        parts = (quote(str(guess.value(part[1:]))) if part.startswith(":") else part for part in route.split("/"))
        if (call := Call(method, f"/functions/v1/{slug}{'/'.join(parts)}", values)) not in calls:
            calls.append(call)
        if len(calls) == _MAX_CALLS:
            break
    return calls


def _fill(values: dict[str, Any], path: tuple[str, ...], value: object) -> None:
    """Put the value at the path, unless a name has already given a better guess."""
    name, rest = path[0], path[1:]
    if values.get(name, "probe") == "probe":
        values[name] = {} if rest else value
    if rest and isinstance(values[name], dict):
        _fill(values[name], rest, value)


@dataclass(frozen=True)
class _Guess:
    marked: MarkedRows
    inputs: Inputs
    named_tables: list[str]
    table: str
    """The table whose key goes into an id that names no table."""
    person: Actor
    action: str

    def value(self, name: str) -> object:
        if is_switch(name):
            return self.action
        if "email" in name.lower():
            return self.person.claims["email"]
        if (found := _ID.fullmatch(name)) and re.search(r"(^|_)(uu)?ids?$|I[dD]s?$|^uid$", name):
            value = next(self._ids(fold(name).removesuffix("s"), fold(found[1])))
            return [value] if found[2] else value
        if name in self.inputs.lists:
            return ["probe"]
        if name in self.inputs.compared_with:
            return self.inputs.compared_with[name]
        for table in (self.marked.tables[path] for path in self.named_tables):
            for column in table.columns.values():
                if fold(column.name) == fold(name) and (listed := column.labels or checked_for(table, column)):
                    return listed[-1]
        return next((value for words, value in _FILLERS.items() if re.search(words, name, re.IGNORECASE)), "probe")

    def known(self, column: str) -> object:
        """The victim's value in a key column of this name. An outsider may know an id, but not a token."""
        for path in (each for each in (self.table, *self.named_tables) if each in self.marked.rows):
            table, value = self.marked.tables[path], self.marked.rows[path].get(column)
            if not value or not table.is_identifier(column) or SECRET.search(column):
                continue
            if value == self.marked.victim.user_id:
                return self.person.user_id
            if table.columns[column].category != "S":
                return int(value) if value.isdigit() else value
        return None

    def _ids(self, name: str, noun: str) -> Iterator[object]:
        marked = self.marked
        paths = [*self.named_tables, *marked.rows]
        if noun in ("user", "u"):
            yield self.person.user_id
        for path in paths if noun else ():
            if stem(fold(marked.tables[path].name)) == stem(noun):
                yield from self._key(path)
        for path in paths if noun else ():
            yield from (value for column, value in marked.rows[path].items() if fold(column) == name and value)
        if _PERSON.search(noun):
            yield self.person.user_id
        yield from self._key(self.table)
        yield self.person.user_id

    def _key(self, path: str) -> Iterator[object]:
        table = self.marked.tables[path]
        for name in table.key[:1] if path in self.marked.rows else ():
            value = self.marked.rows[path].get(name) or ""
            yield int(value) if table.columns[name].category == "N" and value.isdigit() else value
