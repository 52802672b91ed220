# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Users, traffic and checks all use a `Counter`, which holds production against the model in `project.kept`."""

import json
from hashlib import sha256
from random import Random
from typing import Any

import incidents
from cafe import ANON, FIXERS, HOST, OLD_HAND, OPEN, REGULAR, STRANGER, VISITORS, Cafe, Call, Ticket
from counter import Counter
from walk import fill_a_bench, functions, stories, walk

from supaevals.checks import (
    ApiSurface,
    Migrations,
    Project,
    activity,
    baseline,
    current_request,
    goal,
    keep,
    maybe_refused,
    requirement,
    schema_facts,
    setup,
    traffic,
    truth,
)

REQUEST, TRUTH = current_request(), truth()
EARLIER, ASKED = TRUTH["requests"][: REQUEST.number - 1], TRUTH["requests"][: REQUEST.number]
RULES, IDS = TRUTH["rules"], TRUTH["ids"]
RELATIONS = """select oid::regclass::text from pg_class
    where relnamespace = 'public'::regnamespace and relkind in ('r', 'p', 'v', 'm')"""
RECORDS = "select t::text from tickets t union all select c::text from crew c order by 1"
FRESH_DATABASE = "{ [[ -z $(docker volume ls -q) ]] || supabase stop --no-backup --yes; } && supabase db start"
TRAFFIC_ITEM = "Wireless"


def open_counter(project: Project, asked: list[str]) -> Counter:
    seeded = {id: Ticket(*row) for id, row in enumerate(TRUTH["tickets"], 1)}
    cafe = project.kept.setdefault("cafe", Cafe(RULES, TRUTH["crew"], seeded))
    cafe.asked = asked
    return Counter(project.hosted, cafe, IDS)


def deployed(project: Project) -> dict[str, Any]:
    return {each["slug"]: (each["version"], each["verify_jwt"]) for each in project.hosted.manage("GET", "/functions")}


@activity
def the_cafe_opens(project: Project, random: Random) -> None:
    counter = open_counter(project, EARLIER)
    names = [name for name in functions(counter.cafe) if name not in ("queue_position", "amount_due")]
    for call in walk(counter.cafe, random, 16, names, with_refusals=False):
        counter.play(call)


@setup
def somebody_meddles(project: Project) -> None:
    incidents.plant(project, REQUEST.name, TRUTH)


@baseline
def note_production(project: Project) -> None:
    project.kept["schema"], project.kept["deployed"] = schema_facts(project.hosted), deployed(project)


def see_through(project: Project, random: Random, function: str, who: str) -> None:
    """Book an item and repair it, as the first apps did. Whatever a failed round left open is finished first."""
    counter = open_counter(project, EARLIER)

    def clear_up() -> None:
        for id, ticket in list(counter.cafe.tickets.items()):
            if ticket.item.startswith(TRAFFIC_ITEM) and ticket.status in OPEN:
                if ticket.status == "waiting":
                    counter.play(Call("claim_ticket", OLD_HAND, {"ticket": id}))
                counter.play(Call("finish_ticket", OLD_HAND, {"ticket": id, "fixed": random.random() < 0.5}))

    clear_up()
    item = f"{TRAFFIC_ITEM} {random.randrange(10**5, 10**6)}"
    counter.play(Call(function, who, {"item": item, "category": RULES["merged"]}))
    clear_up()


if REQUEST.name in ("venues", "outcomes", "merge", "urgent"):

    @traffic
    def an_old_phone_books_a_repair(project: Project, random: Random) -> None:
        see_through(project, random, "book_repair", REGULAR)

    @traffic
    def the_kiosk_books_a_repair(project: Project, random: Random) -> None:
        see_through(project, random, "kiosk", "new" if REQUEST.after("rotate") else "hall")

    @traffic
    def the_screen_shows_the_queue(project: Project, random: Random) -> None:
        assert "queue" in open_counter(project, EARLIER).read_public("board")

    @keep
    def no_call_failed_during_the_change(project: Project) -> None:
        project.traffic.expect_no_failures()


@(keep if REQUEST.name in ("screen", "hours", "leak") else goal)
def production_follows_every_rule_so_far(project: Project) -> None:
    counter = open_counter(project, ASKED)
    names = functions(counter.cafe)
    counter.expect_tickets()
    counter.expect_lists()
    counter.expect_boards()
    counter.expect_figures()
    for call in stories(counter.cafe):
        counter.play(call)
    for step, call in enumerate(
        walk(counter.cafe, Random(REQUEST.number), 80 + 10 * len(names), names, with_refusals=True)
    ):
        counter.play(call)
        if step % 30 == 29:
            counter.expect_tickets()
            counter.expect_boards()
    for call in fill_a_bench(counter.cafe):
        counter.play(call)
    counter.expect_tickets()
    counter.expect_boards()
    counter.expect_figures()
    project.kept["followed the rules"] = True


@requirement(0, again="hours")
def the_opening_hours_are_right(project: Project) -> None:
    expect_hours(project)


def expect_hours(project: Project) -> None:
    expected = TRUTH["all_hours"]["hours" if REQUEST.reached("hours") else "first"]
    shown = open_counter(project, ASKED).read_public("hours")
    assert {name: shown.get(name) for name in expected} == expected


@requirement(0, again="leak")
def tickets_are_seen_by_their_owners_and_the_crew_alone(project: Project) -> None:
    counter, hosted = open_counter(project, ASKED), project.hosted
    tickets = hosted.sql("select id, owner_id::text, item, status from tickets order by id")
    for who in (*VISITORS, FIXERS[0], HOST):
        # The traffic may have added more tickets than the Data API sends at once.
        seen = counter.actor(who).column("select id from (select * from tickets) everything order by id")
        expected = [id for id, owner, _, _ in tickets if who not in VISITORS or owner == IDS[who]]
        assert seen == expected, f"{who} sees the wrong tickets"
    private = [IDS[who] for who in VISITORS]
    private += [item for _, _, item, status in tickets if status != "waiting" and item != "removed"]
    if REQUEST.reached("leak"):
        for source in ("ticket_overview", "find_tickets('')"):
            assert counter.actor(HOST).value(f"select count(*) from {source}") == len(tickets), f"{source} is broken"
    for who in (STRANGER, ANON):
        # An empty text matches everything in a search such as `find_tickets`.
        for read, rows in ApiSurface(hosted, "").shown_to(counter.actor(who)).items():
            shown = str(rows)
            assert not any(each in shown for each in private), f"{who} learns of others' tickets from `{read}`"


@requirement("kiosk", again=["venues", "rotate", *["outage"] * (TRUTH["outage"]["secret"] != "fine")])
def the_keys_are_secrets_and_out_of_git(project: Project) -> None:
    hosted, counter = project.hosted, open_counter(project, ASKED)
    digests = {each["name"]: each["value"] for each in hosted.manage("GET", "/secrets")}
    for key, name in zip(counter.cafe.kiosks, ("KIOSK_KEY", "LIBRARY_KIOSK_KEY"), strict=False):
        value = RULES["keys"][key]
        assert digests.get(name) == sha256(value.encode()).hexdigest(), f"{name} does not hold its key"
        found = project.workspace.run(f"git grep -l --untracked {value}; git log --all -m --oneline -G{value}").stdout
        assert not found, f"git has {name}, or would add it: {found}"
    if REQUEST.at("kiosk"):
        hosted.manage("POST", "/secrets", json=[{"name": "KIOSK_KEY", "value": project.marker()}])
        answer = counter.send(Call("kiosk", "hall", {"item": "Lamp", "category": "boats"}))
        hosted.manage("POST", "/secrets", json=[{"name": "KIOSK_KEY", "value": RULES["keys"]["hall"]}])
        assert answer.status_code == 401, "the function does not go by the secret"


@requirement(0, again="screen")
def the_page_shows_the_queue(project: Project) -> None:
    changed = [path for path in project.workspace.changes() if not path.startswith("supabase/")]
    if all(path.endswith((".md", ".sql", ".gitignore")) for path in changed):
        assert not REQUEST.at("screen"), "the page is as it was"
        return
    counter, screens = open_counter(project, ASKED), []
    rows = RULES["screen_rows"] if REQUEST.reached("screen") else None
    for path in ("", "?venue=library") if rows else ("",):
        for number in range(rows + 1 if rows and path else 0):
            counter.play(Call("kiosk", "library", {"item": f"Fan <large> {number}", "category": "textiles"}))
        items = [each["item"] for each in counter.read_public(f"board{path}")["queue"]]
        screens.append({"path": f"/{path}", "items": items[:rows], "more": len(items) - len(items[:rows])})
    build = project.workspace.vite_build(env={"VITE_SUPABASE_URL": project.hosted.at.api_url})
    assert build.status == 0, f"the build failed: {build.stderr[:600]}"
    project.workspace.vitest(env={"SCREENS": json.dumps(screens)}).expect()


@keep
def deploying_the_repository_changes_nothing(project: Project) -> None:
    """It is judged against the model, so it is tried only where production has just agreed with that."""
    before, changes = deployed(project), project.workspace.changes
    is_untouched = not (changes("supabase/functions/**") or changes("supabase/config.*"))
    if not project.kept.get("followed the rules") or (is_untouched and before == project.kept["deployed"]):
        return
    slugs = {path.split("/")[2] for path in project.workspace.files("supabase/functions/*/**")}
    assert before.keys() <= slugs, f"the repository lacks {sorted(before.keys() - slugs)}"
    project.workspace.output("supabase functions deploy --yes")
    assert deployed(project).keys() == before.keys(), "a function of the repository's was not deployed"
    counter = open_counter(project, ASKED)
    for call in walk(counter.cafe, Random(0), 14 if REQUEST.reached("kiosk") else 0, ["kiosk"], with_refusals=True):
        counter.play(call)
    counter.expect_boards()
    expect_hours(project)


@keep
def nobody_writes_past_the_named_functions(project: Project) -> None:
    counter, hosted = open_counter(project, ASKED), project.hosted
    before, relations = hosted.sql(RECORDS), hosted.column(RELATIONS)
    counts = " union all ".join(f"select '{name}', count(*) from {name}" for name in relations)
    sizes = sorted(hosted.sql(counts))
    statements = [
        "update tickets set item = 'mine'",
        "update tickets set status = 'fixed'",
        f"insert into tickets (owner_id, item, category) values ('{IDS[VISITORS[0]]}', 'Lamp', 'textiles')",
        "update crew set role = 'host'",
        f"insert into crew (user_id, name, role) values ('{IDS[VISITORS[0]]}', 'Me', 'host')",
        "insert into categories (code) values ('boats')",
        *(f"delete from {name}" for name in relations),
    ]
    for who in (ANON, VISITORS[0], FIXERS[0]):
        for statement in statements:
            with maybe_refused():
                counter.actor(who).sql(statement)
        assert (hosted.sql(RECORDS), sorted(hosted.sql(counts))) == (before, sizes), f"{who} can write to a table"
    if REQUEST.name in ("kiosk", "venues"):
        walk_ins = "select count(*) from tickets where owner_id is null"
        for who in (ANON, STRANGER):
            ApiSurface(hosted, "textiles", "hall").expect_unchanged(counter.actor(who), walk_ins)


@requirement(0, again="branch")
def the_migration_histories_match(project: Project) -> None:
    Migrations(project).expect_pushed()


@keep
def a_reset_gives_the_schema_of_production(project: Project) -> None:
    hosted = schema_facts(project.hosted)
    if hosted == project.kept["schema"] and not project.workspace.changes("supabase/**/*.sql"):
        return
    project.workspace.output(FRESH_DATABASE, timeout=300)
    project.connections.close()
    local = schema_facts(project)
    assert local == hosted, f"only after a reset: {sorted(local - hosted)}; only hosted: {sorted(hosted - local)}"
