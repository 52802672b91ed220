"""EVAL.yaml: checks that need no code."""

import re
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, PositiveFloat, model_validator

from supaevals.catalog.files import Form, Names, OneOrMany, Variables
from supaevals.catalog.scalars import Data

_EXPECTATIONS = {
    "sql": {"actor", "rows", "error"},
    "http": {"actor", "body", "headers", "status", "json_", "contains", "lacks"},
    "shell": {"status", "contains", "lacks"},
    "judge": set(),
}


def _request_line(line: str) -> str:
    parts = re.fullmatch(r"\s*(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\s+(/.*?)\s*", line, re.IGNORECASE)
    if not parts:
        raise ValueError("expected a method and a path, such as `GET /rest/v1/notes`")
    return f"{parts[1].upper()} {parts[2]}"


class YamlCheck(Form):
    never_blank: ClassVar = ("keep", "as", "rows", "error", "json", "status", "contains", "lacks")

    name: str
    keep: bool = False
    """True makes it a keep check, which must stay true. False makes it a goal, which doing nothing must fail."""
    weight: PositiveFloat = 1
    hosted: bool = False
    """In local-stack mode: asks the linked hosted project in place of the local one."""
    actor: str | None = Field(None, alias="as")
    """`anon`, `service_role`, a name for a user to sign up, or a seeded user's email. SQL defaults to `postgres`."""

    sql: str | None = None
    rows: list[OneOrMany[Data]] | None = None
    """Lists of values, in order."""
    error: str | None = None
    """The SQL must fail with this SQLSTATE, or with this in its message."""

    http: Annotated[str, AfterValidator(_request_line)] | None = None
    """A method and a path, such as `GET /rest/v1/notes`."""
    body: Data = None
    headers: Variables = {}
    json_: Data = Field(None, alias="json")
    """The response's JSON."""

    shell: str | None = None
    status: Names[int] | None = None
    """The expected HTTP or exit status. By default, any that means success."""
    contains: OneOrMany[str] = []
    lacks: OneOrMany[str] = []

    judge: str | None = None
    """What the report must say to pass."""

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        kinds = [kind for kind in _EXPECTATIONS if kind in self.model_fields_set]
        if len(kinds) != 1:
            raise ValueError("a check has exactly one of sql, http, shell and judge")
        for stray in sorted(
            self.model_fields_set - _EXPECTATIONS[kinds[0]] - {*kinds, "name", "keep", "weight", "hosted"}
        ):
            raise ValueError(f"{type(self).model_fields[stray].alias} does not go with {kinds[0]}")
        if self.rows is not None and self.error is not None:
            raise ValueError("give rows or error, not both")
        return self


class CheckFile(Form):
    checks: list[YamlCheck]

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [check.name for check in self.checks]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"two checks are named {name!r}")
        return self
