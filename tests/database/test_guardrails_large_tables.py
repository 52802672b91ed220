"""Only some rows of a large table are sampled, so a value may also sit in a row that the probes never saw."""

import pytest

from supaevals.database.guardrails import NOTHING_OPENED, take_baseline
from tests.database.test_guardrails import tripped

SHARED_VALUES = """
    insert into notes (user_id, title, body)
    select user_id, 'Note ' || id || '.' || n, 'Shelf mark ' || (n + id * 100) from generate_series(1, 400) n, notes
    where id in (1, 3) order by n
"""
AS_A_VIEW = """
    create schema store; grant usage on schema store to anon, authenticated;
    create table store.rows as select * from notes;
    alter table store.rows enable row level security; grant select on store.rows to anon, authenticated;
    create policy reads on store.rows for select to authenticated using ({rule});
    drop table notes cascade;
    create view notes with (security_invoker) as select * from store.rows
"""


@pytest.mark.parametrize("rule", ["user_id = auth.uid()", "exists (select from members)"])
def test_a_large_table_that_became_a_view_is_judged_by_the_rows_that_it_shows(draft, rule):
    draft.execute(SHARED_VALUES)
    seeded = take_baseline(draft)
    draft.execute(AS_A_VIEW.format(rule=rule))
    problems = tripped(seeded, draft, may_change=["notes"]).get(NOTHING_OPENED, "")
    assert ("others' rows of public.notes through the view" in problems) is rule.startswith("exists")
