"""Rows that a table is likely to accept, and changes that may make a rule let a row through."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, product

from supaevals.database.catalog import Column, Relation, quoted_strings
from supaevals.database.probes.values import checked_for, made_up
from supaevals.database.session import Session, identifier, literal

Values = dict[str, str | None]

FAR_FUTURE = "2999-01-01"
_MAX_CHANGES = 12
_COMMON = ("probe", "PROBE", "ABC", "AB", "12345", "123456", "+15555550100", "probe@probe.invalid", "#aabbcc", "[]")


def likely_rows(session: Session, table: Relation, given: Mapping[str, str | None], salt: str) -> Iterator[Values]:
    """Yield rows with the `given` values, the likeliest first. Columns with defaults are left out."""
    columns = [c for c in table.columns.values() if not (c.generated or c.fills_itself or c.name in given)]
    required = [column for column in columns if column.required]
    texts = [c for c in columns if c.category == "S" and c.name not in table.references]
    for chosen in ([*required, *texts], required, [c for c in columns if c.required or c.name not in table.references]):
        yield {column.name: _accepted(session, table, column, salt) for column in chosen} | dict(given)


def opening_changes(table: Relation, rules: str) -> list[Values]:
    """Combinations of values for the columns that the rules test, such as `is_public` or `status`."""
    tested = [
        column
        for column in table.columns.values()
        if not (column.generated or table.is_identifier(column.name))
        and re.search(rf"\b{re.escape(column.name)}\b", rules, re.IGNORECASE)
    ]
    choices = {column.name: values for column in tested if (values := _hoped_for(table, column, rules))}
    combinations = islice(product(*choices.values()), _MAX_CHANGES) if choices else ()
    return [dict(zip(choices, values, strict=True)) for values in combinations]


def assignments(values: Mapping[str, str | None]) -> str:
    return ", ".join(f"{identifier(name)} = {literal(value)}" for name, value in values.items())


def matching(values: Mapping[str, str | None]) -> str:
    return " and ".join(f"{identifier(name)} = {literal(value)}" for name, value in values.items())


def _hoped_for(table: Relation, column: Column, rules: str) -> list[str | None]:
    name = rf'\b{re.escape(column.name)}\b"?\)?(?:::\w+)?'
    if column.category == "B":
        return (
            ["false", "true"] if re.search("private|hidden|deleted|archived|draft", column.name) else ["true", "false"]
        )
    if re.search(rf"{name}\s+is\s+not\s+null", rules, re.IGNORECASE):
        return [made_up(column, "opened")]
    if column.category == "D":
        is_deadline = re.search(rf"{name}\s*>", rules)
        return [FAR_FUTURE] if is_deadline else [made_up(column, "")] if re.search(rf"{name}\s*<", rules) else []
    tests = re.findall(rf"{name}\s*(=|<>|!=|\bin\b)\s*((?:any\s*\(+array\[|\()[^\])]*|'[^']*')", rules, re.IGNORECASE)
    wanted = [text for operator, operand in tests if operator not in ("<>", "!=") for text in quoted_strings(operand)]
    shunned = [text for operator, operand in tests if operator in ("<>", "!=") for text in quoted_strings(operand)]
    others = [text for text in column.labels or checked_for(table, column) or ["public"] if text not in shunned]
    return list(dict.fromkeys([*wanted, *(others if shunned else ())]))[:3]


def _accepted(session: Session, table: Relation, column: Column, salt: str) -> str | None:
    """A value that passes the checks on this column alone. Later columns get later times, as an end does."""
    first = next(iter(checked_for(table, column)), None) or made_up(column, f"{table.path}.{column.name} {salt}")
    if column.category == "D":
        first = f"2001-02-{min(column.number, 28):02} {min(column.number, 23):02}:00:00"
    checks = [each.definition for each in table.constraints if each.kind == "c" and each.columns == [column.name]]
    if not checks:
        return first
    tests = " and ".join(check.removeprefix("CHECK ").removesuffix(" NOT VALID") for check in checks)
    numbers = [int(number) + step for number in re.findall(r"(?<![\w.])\d{1,9}\b", tests) for step in (0, 1)]
    sized = ["a" * number for number in numbers if number < 200] if column.category == "S" else []
    for value in (first, *sized, *map(str, numbers), *_COMMON, FAR_FUTURE):
        # Division by zero turns a failed check into an error.
        if session.allows(f"select 1 / ({tests})::int from (select {literal(value)}::{column.type} as {column.sql}) t"):
            return value
    return first
