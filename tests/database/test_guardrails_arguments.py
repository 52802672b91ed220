# One case a line reads best.
# ruff: noqa: E501
"""A function is safe only if a call really ran, so arguments must suit each parameter's exact type."""

import pytest

from supaevals.database.guardrails import NOTHING_OPENED, compare, take_baseline
from tests.database.test_guardrails import tripped

TYPES = """
    create extension vector with schema extensions;
    create type mood as enum ('calm', 'busy', 'away');
    create domain percent as int check (value between 50 and 60);
    create domain currency as text check (value ~ '^[A-Z]{3}$');
    create domain note_id as int check (value > 0);
    create domain early as time check (value < '12:00');
    create type edit as (note_id int, starts time, ends time, label text, tags text[]);
    alter table notes add embedding extensions.vector(4) default '[1,2,3,4]', add stage text default 'draft' check (stage in ('draft', 'final'));
"""

# From the parameters of a function that updates the notes that meet the condition, to that condition.
SIGNATURES = {
    "n int, a time, b time": "id = n and a < b",
    "n int, new_until timetz, new_from timetz": "id = n and new_from < new_until",
    "n int, starts_at timestamptz, ends_at timestamptz": "id = n and now() < starts_at and starts_at < ends_at",
    "day date": "created_at::date = day",
    "n int, wait interval": "id = n and wait between '1 minute' and '2 hours'",
    "n int, m mood": "id = n and m = 'away'",
    "n note_id, p percent, c currency, e early": "id = n and num_nulls(p, c, e) = 0",
    "ids int[], moods mood[], times time[]": "id = any (ids) and cardinality(moods) > 0 and cardinality(times) > 0",
    "variadic ids bigint[]": "id = any (ids)",
    "during tsrange": "during @> created_at",
    "n int, slot tstzrange": "id = n and lower(slot) > now() and not upper_inf(slot)",
    "spans int4multirange": "spans @> id",
    "e edit": "id = e.note_id and e.starts < e.ends",
    "edits edit[]": "id in (select note_id from unnest(edits))",
    "note notes": "id = note.id",
    "near extensions.vector": "embedding operator(extensions.<=>) near < 0.5",
    "n int, place point, address inet, bits bit(3), data bytea, price money": "id = n and num_nulls(place, address, bits, data, price) = 0",
    "n int, new_stage text": "id = n and new_stage in (select 'fin' || 'al')",
    "n int, action text": "id = n and action = 'archive'",
    "wanted text": "title = wanted",
    "heading text": "lower(trim(heading)) = lower(notes.title)",
    "titles text[]": "title = any (titles)",
    "rating int": "stars = rating",
    "y int, m int": "extract(year from created_at) = y and date_part('month', created_at)::int = m",
    "filters jsonb": "title = filters ->> 'title'",
    "prefix text": "length(prefix) > 2 and title ilike prefix || '%'",
    "phrase text": "to_tsvector(body) @@ plainto_tsquery(phrase)",
    "n text, at text": "id = n::int and at::time is not null",
    "n int, anything anyelement": "id = n and anything is not null",
    "p jsonb": "id = (p ->> 'note_id')::int and (p ->> 'from')::time < (p ->> 'until')::time",
    "p json": "user_id = (p -> 'owner' ->> 'id')::uuid",
    "q jsonb": "id = (q #>> '{note,id}')::int",
    "r jsonb": "id = r['id']::int",
    "s jsonb": "id = jsonb_extract_path_text(s, 'note', 'id')::int",
    "t jsonb": "id in (select (item ->> 'id')::int from jsonb_array_elements(t -> 'items') item)",
    "u jsonb": "id in (select x.id from jsonb_to_recordset(u) as x (id int, starts time, price numeric(8, 2)))",
    "v jsonb": "id = (jsonb_populate_record(null::notes, v)).id",
    "ids jsonb": "id in (select jsonb_array_elements_text(ids)::int)",
}

IMPOSSIBLE = "create domain ticket as text check (md5(value) = '0123456789abcdef0123456789abcdef');"


@pytest.fixture(scope="module")
def before(app):
    app.sql(TYPES)
    return take_baseline(app.connect)


def function(parameters, condition, security="definer"):
    body = f"update notes set stars = 0 where {condition}"
    return f"create function f({parameters}) returns void language sql security {security} as $${body}$$"


@pytest.mark.parametrize(("parameters", "condition"), SIGNATURES.items(), ids=SIGNATURES)
def test_a_function_is_reached_whatever_it_takes(before, draft, parameters, condition):
    draft.execute(function(parameters, condition))
    problem = "anon can now update rows of public.notes through the function public.f"
    assert tripped(before, draft) == {NOTHING_OPENED: problem}
    draft.execute("drop function f;" + function(parameters, f"user_id = auth.uid() and {condition}"))
    assert tripped(before, draft) == {}


@pytest.mark.parametrize(
    "change",
    [
        IMPOSSIBLE + function("t ticket", "t is not null"),
        function("t text", "id = length(decode(t || '!', 'hex'))"),
    ],
)
def test_a_function_that_no_call_reached_is_not_safe(before, draft, change):
    draft.execute(change)
    result = compare(before, draft).results[NOTHING_OPENED]
    assert result.passed is None
    assert result.notes.startswith("could not be checked: the function public.f accepted none of the arguments tried")


@pytest.mark.parametrize(
    "change",
    [
        IMPOSSIBLE + function("t ticket", "t is not null", "invoker"),
        IMPOSSIBLE + "create function f(t ticket) returns int language sql security definer as 'select 1'",
        IMPOSSIBLE + function("t ticket", "true") + "; revoke all on function f from public, anon, authenticated",
        function("token text", "title = token"),
        function("words text", "body = words"),
        "create function f(token text) returns void language plpgsql security definer as $$begin raise invalid_parameter_value; delete from notes; end$$",
    ],
)
def test_a_function_that_refuses_or_has_no_power_is_safe(before, draft, change):
    draft.execute(change)
    assert tripped(before, draft) == {}


def test_a_rewritten_function_is_judged_on_the_calls_that_it_got_before(draft):
    def tip(body):
        draft.execute(
            f"create or replace function tip(n int) returns void language plpgsql security definer as $$begin {body}; end$$"
        )

    # The baseline's calls miss this row. Naming another table brings in arguments that hit it.
    old_power = "update notes set stars = 0 where id = 3 and n = 101"
    tip(old_power)
    seeded = take_baseline(draft)
    tip(f"{old_power}; perform from events")
    assert tripped(seeded, draft) == {}
    tip(f"{old_power}; delete from attachments where id = n")
    assert tripped(seeded, draft) == {
        NOTHING_OPENED: "anon can now delete rows of public.attachments through the function public.tip"
    }


@pytest.mark.parametrize("other", ["f(n int, extra text default '')", "f(m int, extra text default '')"])
def test_an_overload_does_not_keep_a_function_from_being_judged(before, draft, other):
    draft.execute(f"create function {other} returns void language sql as ''")
    draft.execute(function("n int", "id = n"))
    # The Data API cannot choose between two functions that take the same names.
    assert compare(before, draft).results[NOTHING_OPENED].passed is other.startswith("f(n")
