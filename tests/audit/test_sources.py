"""What the audit reads from the source of SQL functions and Edge Functions."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from supaevals.audit.detectors.sql_writes import writes_in
from supaevals.audit.edge_functions.source import read_inputs
from supaevals.core.project import SeedFunction

NAMES = st.sampled_from(["a", "total", "set_at", "from_day", "updated", "where_to"])
DECOYS = [
    "update x set y = 1",
    "delete from x",
    "insert into x",
    ";",
    ",",
    ")",
    "(",
    "--",
    "/*",
    "''",
    " where ",
    "set ",
]
STRINGS = st.lists(st.sampled_from(DECOYS), max_size=3).map(lambda parts: f"'{''.join(parts).strip()}'")
EXPRESSIONS = st.recursive(
    NAMES | STRINGS,
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["f({}, {})", "array[{}, {}]", "(select {} from u where {})", "{} is distinct from {}"]),
        inner,
        inner,
    ),
    max_leaves=4,
)
FORMS = {
    "update {table} set {changes} where a = 1": "update",
    "with w as (update only public.{table} t set {changes} returning a) select 1": "update",
    'insert into "{table}" values ({text}) on conflict (a) do update set {changes}': "insert",
    "delete from {table} where a = {text}": "delete",
}
WRITES = st.tuples(
    st.sampled_from(list(FORMS)), NAMES, st.dictionaries(NAMES, EXPRESSIONS, min_size=1, max_size=3), STRINGS
)
GAPS = st.sampled_from([";", ";\r\n", "; -- it's; delete from x\n", "; /* update x set y = ' */ "])


@given(st.lists(WRITES, max_size=3), GAPS, st.booleans())
def test_comments_strings_and_case_change_no_write(writes, gap, is_upper):
    statements, wanted = [], []
    for form, table, changes, text in writes:
        clause = ", ".join(f"{name} = {value}" for name, value in changes.items())
        statements.append(form.format(table=table, changes=clause, text=text))
        spaced = {name: " ".join(value.split()) for name, value in changes.items()}
        wanted.append((FORMS[form], table, {} if FORMS[form] == "delete" else spaced))
    source = gap.join(statements)
    found = writes_in(source.upper() if is_upper else source)
    assert [(each.verb, each.table, each.assignments) for each in found] == wanted


@pytest.mark.parametrize(
    ("source", "writes"),
    [
        ("UPDATE ONLY public.\"Big Table\" t SET a = f(1, 2), b = 'x, where' WHERE c", [("update", "big table", "ab")]),
        ("select 1 from t for update; -- update t set a = 1\n/* delete from t */", []),
        ("insert into t values (1) on conflict (id) do update set a = 2", [("insert", "t", "a")]),
        (
            "with d as (delete from t returning *) update u set a = (select 1 from d)",
            [("delete", "t", ""), ("update", "u", "a")],
        ),
    ],
)
def test_writes_are_read_from_a_functions_source(source, writes):
    assert [(each.verb, each.table, "".join(each.assignments)) for each in writes_in(source)] == writes


def test_an_input_is_known_by_the_column_that_it_is_compared_with():
    code = b"""
        const who = new URL(req.url).searchParams.get("for");
        const job = await req.json();
        db.from("charts").select().eq("guardian", who).eq("chart_no", Number(job.target?.no)).eq("vet", user.id);
    """
    inputs = read_inputs(SeedFunction(slug="chart", files={"chart/index.ts": code}))
    assert inputs.filters == {("for",): "guardian", ("target", "no"): "chart_no"}
