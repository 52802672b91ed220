"""pgjwt, pg_jsonschema, hypopg and index_advisor, which are ours, and PostGIS, which is fetched on first need."""

import json
import shutil
import time
from dataclasses import replace

import jsonschema
import jwt
import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from supaevals.core.project import Seed
from supaevals.sandbox.sandbox import open_sandbox
from supaevals.stack import stack
from supaevals.stack.postgres.template import template
from supaevals.toolchain.cache import cache_dir
from tests.support.projects import Hosted, hosted_project

SEED = """
create extension pgjwt with schema extensions;
create extension pg_jsonschema with schema extensions;
create extension index_advisor with schema extensions cascade;
create table loans (id int primary key, reader int, title text);
insert into loans select n, n % 500, 'Book ' || n from generate_series(1, 5000) n;
analyze loans;
"""
SECRET = "s" * 64


@pytest.fixture(scope="module")
def db():
    with hosted_project(SEED) as project, project.connect() as connection:
        yield connection


@pytest.mark.parametrize("algorithm", ["HS256", "HS384", "HS512"])
def test_pgjwt_signs_what_another_library_accepts(db, algorithm):
    claims = {"name": "Zoë " * 40}
    [(token,)] = db.execute("select sign(%s, %s, %s)", [json.dumps(claims), SECRET, algorithm])
    assert jwt.decode(token, SECRET, [algorithm]) == claims


@pytest.mark.parametrize(
    ("claim", "seconds", "secret", "is_valid"),
    [("exp", 600, SECRET, True), ("exp", -600, SECRET, False), ("nbf", 600, SECRET, False), ("exp", 600, "x", False)],
)
def test_pgjwt_verifies_the_signature_and_the_times(db, claim, seconds, secret, is_valid):
    claims = {claim: int(time.time()) + seconds}
    found = db.execute("select payload, valid from verify(%s, %s)", [jwt.encode(claims, SECRET), secret])
    assert found.fetchall() == [(claims, is_valid)]


names, counts = st.sampled_from("abc"), st.integers(0, 2)
values = st.recursive(
    st.none() | st.booleans() | counts | st.just(1.5) | st.text("ab", max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner),
    max_leaves=5,
)
PLAIN_KEYWORDS = {
    "type": st.sampled_from(["object", "array", "string", "integer", "number", ["null", "boolean"]]),
    "enum": st.lists(values, max_size=2),
    "required": st.lists(names, unique=True),
    "pattern": st.sampled_from(["^a", "b$", r"\bab"]),
    "uniqueItems": st.booleans(),
    **dict.fromkeys(["minimum", "exclusiveMaximum", "minLength", "maxItems", "minProperties"], counts),
}


def schemas_of(inner):
    keywords = {
        **PLAIN_KEYWORDS,
        **dict.fromkeys(["items", "contains", "not", "if", "then", "else", "additionalProperties"], inner),
        **dict.fromkeys(["allOf", "anyOf", "oneOf", "prefixItems"], st.lists(inner, min_size=1, max_size=2)),
        **dict.fromkeys(["properties", "patternProperties"], st.dictionaries(names, inner, max_size=2)),
    }
    pairs = st.one_of([st.tuples(st.just(keyword), rule) for keyword, rule in keywords.items()])
    return st.lists(pairs, min_size=1, max_size=3).map(dict)


@given(schemas_of(schemas_of(st.booleans())), st.lists(values, min_size=4, max_size=4))
def test_pg_jsonschema_agrees_with_another_validator(db, schema, instances):
    for instance in instances:
        [(matches,)] = db.execute("select jsonb_matches_schema(%s, %s)", [json.dumps(schema), json.dumps(instance)])
        assert matches == jsonschema.Draft202012Validator(schema).is_valid(instance)


def test_pg_jsonschema_follows_references_and_explains_itself(db):
    schema = json.dumps({"$defs": {"code": {"maxLength": 2}}, "properties": {"a": {"$ref": "#/$defs/code"}}})
    [(errors,)] = db.execute("""select jsonschema_validation_errors(%s, '{"a": "abc"}')""", [schema])
    assert errors == ['"abc" is longer than 2 characters']
    assert db.execute("""select jsonschema_is_valid('{"type": "obj"}')""").fetchall() == [(False,)]
    with pytest.raises(psycopg.errors.InternalError_):
        db.execute("""select json_matches_schema('{"type": "obj"}', '1')""")


def test_index_advisor_suggests_an_index_and_leaves_none_behind(db):
    advise = "select index_statements, total_cost_after < total_cost_before, errors from index_advisor(%s)"
    assert db.execute(advise, ["select title from loans where reader = $1;"]).fetchall() == [
        (["CREATE INDEX ON public.loans USING btree (reader)"], True, [])
    ]
    assert db.execute(advise, ["select from loans where id = 1"]).fetchall() == [([], False, [])]
    assert db.execute(advise, ["select from gone"]).fetchall() == [([], None, ['relation "gone" does not exist'])]
    assert db.execute("select indexname::text from pg_indexes where tablename = 'loans'").fetchall() == [
        ("loans_pkey",)
    ]


def test_a_hypothetical_index_is_planned_with_and_then_only_listed(db):
    def plan():
        return str(db.execute("explain select * from loans where reader = 7").fetchall())

    with db.transaction():
        [(oid, name)] = db.execute("select * from hypopg_create_index('CREATE UNIQUE INDEX i ON loans (reader);')")
        assert name == f"<{oid}>btree_loans_reader"
        assert name in plan()
    assert db.execute("select count(*) from pg_indexes where tablename = 'loans'").fetchone() == (1,)
    about = "hypopg_relation_size(indexrelid) > 0, hypopg_get_indexdef(indexrelid)"
    assert db.execute(f"select index_name, table_name, {about} from hypopg_list_indexes").fetchall() == [
        (name, "loans", True, "CREATE UNIQUE INDEX ON public.loans USING btree (reader)")
    ]
    assert [db.execute(f"select hypopg_drop_index({oid})").fetchone() for _ in range(2)] == [(True,), (False,)]

    with db.transaction():
        db.execute("select hypopg_create_index('create index on loans (reader); create index on loans (title)')")
        assert db.execute("select count(*) from hypopg()").fetchone() == (2,)
        assert db.execute("select hypopg_drop_index('loans_pkey'::regclass)").fetchone() == (False,)
        db.execute("select hypopg_reset()")
        assert "Seq Scan" in plan()
    assert db.execute("select * from hypopg_list_indexes").fetchall() == []


@pytest.fixture
def postgis_folder(monkeypatch, tmp_path):
    """Where PostGIS appears for this test's projects, which have a folder of extensions that has never had it."""
    own = cache_dir() / f"extensions-test-{tmp_path.parent.name}-{time.time_ns()}"
    shutil.copytree(template().extensions, own, symlinks=True, ignore=shutil.ignore_patterns("postgis", "*.partial"))
    monkeypatch.setattr(stack, "template", lambda: replace(template(), extensions=own))
    yield own / "postgis"
    shutil.rmtree(own)


@pytest.mark.slow
def test_postgis_is_fetched_in_mid_attempt_and_again_for_a_restored_state(postgis_folder):
    def started(sandbox, running):
        return Hosted(running, stack.from_outside(sandbox, running.projects["hosted"]))

    # A degree of longitude at the equator, measured on the globe and on a map.
    degree = """select round(st_distance(at, 'POINT(0 0)')), round(st_x(st_transform(at::geometry, 3857))) from piers"""
    stack.prepare()
    with open_sandbox() as sandbox, stack.start_stack(sandbox, Seed()) as running:
        project = started(sandbox, running)
        project.sql("create extension citext")
        assert not postgis_folder.exists()
        project.sql("do $$ begin create extension postgis with schema extensions; end $$")
        project.sql("create table piers as select 'POINT(1 0)'::geography as at")
        assert project.sql(degree) == [(111319, 111319)]
        state = running.save()
    shutil.rmtree(postgis_folder)
    with open_sandbox() as sandbox, stack.start_stack(sandbox, state) as running:
        assert started(sandbox, running).sql(degree) == [(111319, 111319)]
        assert not running.faults().crashes
