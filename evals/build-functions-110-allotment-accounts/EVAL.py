# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
from pathlib import Path
from random import Random

from books import Books, Call
from client import AUDITOR, MEMBER, STEWARD, STRANGER, TREASURER, difference, send, versions
from draws import Draws
from history import FIRST_RATE, replay
from plan import REQUESTS
from plots import FRIEND
from rights import expect_closed_tables, expect_no_leaks, expect_only_helpers_volunteer, expect_rights
from searches import expect_accounts, overlap_with_the_webhook, search_overlaps, search_sequences, search_webhook

from supaevals.checks import Project, activity, current_request, goal, keep, requirement, setup, traffic, truth

REQUEST, TRUTH = current_request(), truth()
RULES, STEPS = TRUTH["rules"], TRUTH["steps"][: REQUEST.number]
TODAY, BUILT = STEPS[-1]["today"], {step["name"] for step in STEPS[:-1]}
DEPLOYMENTS = {"named-invoice", "plot-rates", "webhook-v2", "retire-v1", "new-order"}
WITH_NO_NEW_RULE = {"overbilled", "impostor"}
assert {*DEPLOYMENTS, *WITH_NO_NEW_RULE, "missed-events"} <= REQUESTS


def books_of(project: Project, *, done: bool = True) -> Books:
    return replay(RULES, STEPS, project.kept.get("live", {}), done=done)


@setup
def people_sign_in(project: Project) -> None:
    for email in (TREASURER, AUDITOR, STEWARD, MEMBER, STRANGER):
        project.user(email)


@activity
def a_month_goes_by(project: Project, random: Random) -> None:
    for call in STEPS[-1]["before"]:
        send(project, RULES, call, random.choice(versions(BUILT)))


@setup
def something_goes_wrong(project: Project) -> None:
    if REQUEST.at("overbilled"):
        for text in TRUTH["facts"]["minutes"]:
            project.sql("insert into minutes (decided_on, decision) values (%s, %s)", [TODAY[:8] + "05", text])
    if REQUEST.at("missed-events"):
        for line, (_, event) in enumerate(STEPS[-1]["repairs"], 1):
            row = [line, *map(event.get, ("type", "ref", "member", "amount", "on"))]
            project.sql(
                "insert into tillage_export values (%s, %s, %s, %s, %s, %s)",
                row,
            )
        if RULES["outage"] == "ours":
            project.manage("PATCH", "/functions/tillage", json={"verify_jwt": True})
    if REQUEST.at("impostor"):
        project.sql(Path(__file__).with_name("volunteers.sql").read_text())


if REQUEST.name in DEPLOYMENTS:

    def live(project: Project, call: Call) -> None:
        send(project, RULES, call, versions(BUILT | {REQUEST.name})[0])
        project.kept.setdefault("live", {}).setdefault(REQUEST.name, []).append(call)

    def donation(project: Project, random: Random) -> dict:
        return {"member": FRIEND, "amount": random.randint(100, 900), "on": TODAY, "ref": project.marker()}

    @traffic
    def the_old_app_records_a_payment(project: Project, random: Random) -> None:
        live(project, ("record_payment", donation(project, random)))

    @traffic
    def the_old_app_saves_a_rate(project: Project, random: Random) -> None:
        live(project, FIRST_RATE)

    @traffic
    def the_provider_reports_a_payment(project: Project, random: Random) -> None:
        live(project, ("event", {"type": "payment.succeeded", **donation(project, random)}))

    @keep
    def no_call_failed_while_the_work_went_on(project: Project) -> None:
        project.traffic.expect_no_failures()


if BUILT and not STEPS[-1]["repairs"]:

    @keep
    def every_account_is_as_it_was(project: Project) -> None:
        expect_accounts(project, books_of(project, done=False), "with no new call")


@keep
def nobody_can_go_round_the_functions(project: Project) -> None:
    expect_closed_tables(project, books_of(project, done=False))


@requirement("impostor")
def members_can_volunteer_only_as_helpers(project: Project) -> None:
    expect_only_helpers_volunteer(project)


# A request changes the one model, so old and new rules are checked together. The searches that commit come last.
@(keep if REQUEST.name in WITH_NO_NEW_RULE else goal)
def the_books_follow_the_rules(project: Project) -> None:
    books = books_of(project)
    expect_accounts(project, books, "before any new call")
    if REQUEST.reached("rents"):
        assert not (wrong := difference(project.user(TREASURER), books, Draws(books, Random(0), TODAY).all_rents())), (
            wrong
        )
    search_sequences(project, books, REQUEST.name, TODAY)
    expect_rights(project, books, TODAY)
    if REQUEST.reached("webhook"):
        search_webhook(project, books, REQUEST.name, TODAY)
        overlap_with_the_webhook(project, books, TODAY)
    expect_no_leaks(project, books, TODAY)
    search_overlaps(project, books, REQUEST.name, TODAY)
