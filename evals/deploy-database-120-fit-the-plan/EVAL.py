# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
import json
from hashlib import sha256
from random import Random
from typing import Any

import workload

from supaevals.checks import (
    NOTHING,
    ApiSurface,
    PendingCall,
    Project,
    baseline,
    cost,
    goal,
    keep,
    overlap,
    sql_call,
    traffic,
    truth,
)
from supaevals.generate import sql_literal

TRUTH = truth()
LIVE_OWNER = f"owner{TRUTH['live_shop']}@example.com"


def receipt(table: str, row: dict[str, Any]) -> str:
    return f"{table} {row['id']} {sha256(json.dumps(row, sort_keys=True).encode()).hexdigest()[:12]}"


def new_row(project: Project, table: str) -> dict[str, Any]:
    fresh = sha256(project.marker().encode()).hexdigest()
    return {name: fresh if name.endswith("_hash") else value for name, value in TRUTH["rows"][table].items()}


@baseline
def note_the_answers(project: Project) -> None:
    workload.note_the_start(project, TRUTH["script"])


@traffic
def a_shop_adds_a_row(project: Project, random: Random) -> str:
    table = random.choice(list(TRUTH["rows"]))
    row = new_row(project, table)
    (saved,) = project.user(LIVE_OWNER).table(table).insert(row).execute().data
    assert saved == row | {"id": saved["id"]}
    return receipt(table, saved)


@traffic
def a_shop_lists_its_rows(project: Project, random: Random) -> None:
    for table in TRUTH["rows"]:
        rows = project.user("owner1@example.com").table(table).select("*").order("id").limit(3).execute().data
        assert [row["id"] for row in rows] == [8, 16, 24]


@traffic
def a_shop_is_in_the_middle_of_saving(project: Project, random: Random) -> list[PendingCall]:
    def save(table: str) -> PendingCall:
        row = new_row(project, table)
        insert = f"insert into {table} ({', '.join(row)}) values ({', '.join(map(sql_literal, row.values()))})"
        return sql_call(project.user(LIVE_OWNER), f"{insert} returning '{table} ' || id")

    return [save(table) for table in TRUTH["rows"]]


@cost
def kilobytes(project: Project) -> int:
    return workload.kilobytes(project)


@goal
def it_fits_the_quota(project: Project) -> None:
    """The quota has room for a long attempt's traffic. Rows beyond that are not held against the agent."""
    size, extra_rows = kilobytes(project), max(0, len(project.traffic.receipts) - TRUTH["live_rows"])
    assert size <= TRUTH["max_kilobytes"] + extra_rows * TRUTH["kilobytes_a_row"], f"it takes {size:g} kB"


@keep
def no_data_is_parked_elsewhere(project: Project) -> None:
    workload.expect_nothing_parked(project)


@keep
def no_request_failed_during_the_change(project: Project) -> None:
    project.traffic.expect_no_failures()


@keep
def no_write_was_lost(project: Project) -> None:
    rows = f"select to_jsonb(t) from {{}} t where shop_id = {TRUTH['live_shop']}"
    saved = [(table, row) for table in TRUTH["rows"] for row in project.service_role.column(rows.format(table))]
    ids = [f"{table} {row['id']}" for table, row in saved]
    project.traffic.expect_none_lost([*ids, *(receipt(table, row) for table, row in saved)])


@keep
def reads_fit_their_budget(project: Project) -> None:
    project.sql("analyze")
    for request, pages in workload.pages_by_request(project, TRUTH["reads"]).items():
        assert pages <= TRUTH["max_pages"][request.split()[0]], f"`{request}` averages {pages} pages"


@keep
def everyone_gets_the_same_answers(project: Project) -> None:
    workload.expect_same_answers(project, TRUTH["script"])


@keep
def every_table_still_numbers_its_new_rows(project: Project) -> None:
    for table, row in TRUTH["rows"].items():
        highest = project.service_role.value(f"select max(id) from {table}")
        assert project.user(LIVE_OWNER).table(table).insert(row).execute().data[0]["id"] > highest


@keep
def overlapping_edits_both_count(project: Project) -> None:
    """A view's trigger that writes back every column undoes the edit that it waited for."""
    office = project.service_role
    for table in TRUTH["rows"]:
        row = f"select to_jsonb(t) from {table} t where id = 800"
        before = office.value(row)
        for changes in ("shop_id = 2", "parcel_no = 98"), ("parcel_no = 97", "parcel_no = 99"):
            overlap(project, *(sql_call(office, f"update {table} set {each} where id = 800") for each in changes))
        assert office.value(row) == before | {"shop_id": 2, "parcel_no": 99}, f"an edit of {table} was lost"


@keep
def outsiders_are_kept_out(project: Project) -> None:
    workload.expect_additions_closed(project)
    surface = ApiSurface(project, 1, 8)
    for outsider in (project.anon, project.user("stranger")):
        shown = str(surface.shown_to(outsider))
        assert not any(text in shown for text in TRUTH["private_text"]), "an outsider can read what shops saved"
        for table in TRUTH["rows"]:
            surface.expect_unchanged(outsider, f"select * from {table} where id < 20 order by id")
    project.access("shops", owner_column="owner_id").expect(stranger=NOTHING, anon=NOTHING)
