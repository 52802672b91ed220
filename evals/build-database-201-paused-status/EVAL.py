# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""The checks follow the travellers through their trip, so their order matters."""

from datetime import date, timedelta
from typing import Any

from holidays import expect_every_pause_to_be_fair
from shop_checks import STAFF, mailed, pass_nights

from supaevals.checks import Project, baseline, goal, keep, maybe_refused, refused, truth

Person = dict[str, Any]

TRUTH = truth()
TRAVELLERS, LEAVER, STAYER = TRUTH["travellers"], TRUTH["leaver"], TRUTH["stayer"]
PAUSED = sorted(each["subscription"] for each in TRAVELLERS)
NIGHTS_AWAY, NIGHTS_HOME = 24, 12
# Until just before the fifteenth day without a charge begins.
DAYS_OF_GRACE = "extract(epoch from (next_charge_on + 15)::timestamptz - now()) / 86400 - 0.01"
OTHERS = """
    select id, status::text, next_charge_on, next_box_on,
      array(select state from charges where subscription_id = s.id order by id)
    from subscriptions s where id <> all(%s) order by id"""
PAID_BY_LAST_BOX = """
    select sum(amount_pence) from charges where subscription_id = %(id)s and state <> 'refunded'
      and created_at::date <= (select max(created_at)::date from orders where subscription_id = %(id)s)"""


def field(project: Project, person: Person, column: str) -> Any:
    return project.value(f"select {column} from subscriptions s where id = %s", [person["subscription"]])


def set_status(project: Project, person: Person, status: str) -> None:
    admin = project.user(STAFF).table("subscriptions")
    assert admin.update({"status": status}).eq("id", person["subscription"]).execute().data
    project.wait_for_pg_net()


def boxes(project: Project, person: Person) -> int:
    return field(project, person, "(select count(*) from orders where subscription_id = s.id)")


def charges(project: Project, person: Person) -> int:
    return field(project, person, "(select count(*) from charges where subscription_id = s.id and amount_pence > 0)")


def has_card(project: Project, person: Person) -> bool:
    return bool(project.sql("select from cards where customer_id = %s", [person["id"]]))


def beans(project: Project, person: Person) -> int:
    return project.value("select beans from customers where id = %s", [person["id"]])


def expect_weekly_from(project: Project, person: Person, table: str, first: date) -> None:
    query = f"select created_at::date from {table} where subscription_id = %s and created_at >= %s order by 1"
    days = project.column(query, [person["subscription"], first])
    due = [first + timedelta(weeks=week) for week in range(len(days))]
    assert days == due, f"{person['name']}'s {table} were due weekly from {first}, but came on {[*map(str, days)]}"


def expect_paused(project: Project) -> None:
    paused = project.column("select id from subscriptions where status::text = 'paused' and id = any(%s)", [PAUSED])
    assert sorted(paused) == PAUSED, "the travellers are not both paused"


def expect_not_treated_as_leavers(project: Project) -> None:
    for each in TRAVELLERS:
        assert each["email"] not in mailed(project, "cancellation_confirmed"), "a traveller is told that they cancelled"
        assert beans(project, each) >= each["beans"], f"{each['name']} lost their beans"
        assert has_card(project, each), f"{each['name']} lost their saved card"
        assert field(project, each, "price_pence") == each["price"], f"{each['name']} lost the price they joined at"


def expect_one_charge_a_box(project: Project, person: Person) -> None:
    paid, sent = project.value(PAID_BY_LAST_BOX, {"id": person["subscription"]}), boxes(project, person)
    assert paid == sent * person["price"], f"{person['name']} paid {paid}p for {sent} boxes at {person['price']}p"


@baseline
def note_the_start(project: Project) -> None:
    project.kept["others"] = project.sql(OTHERS, [PAUSED])
    project.kept["counts"] = {each["id"]: (boxes(project, each), charges(project, each)) for each in TRAVELLERS}
    project.kept["stayer's boxes"] = boxes(project, STAYER)
    project.kept["stayer's dates"] = [field(project, STAYER, column) for column in ("next_charge_on", "next_box_on")]
    schedule = project.value("select schedule from cron.job where jobname = 'subscriptions'")
    project.kept["billing hour"] = int(schedule.split()[1])


@goal
def the_travellers_are_paused_and_nothing_else_has_changed(project: Project) -> None:
    expect_paused(project)
    assert project.sql(OTHERS, [PAUSED]) == project.kept["others"]
    expect_not_treated_as_leavers(project)


@keep
def a_misspelt_status_is_still_refused(project: Project) -> None:
    with refused("the status 'pasued'"):
        project.sql("update subscriptions set status = 'pasued' where id = %s", [STAYER["subscription"]], undo=True)


@keep
def nobody_can_cancel_for_someone_else(project: Project) -> None:
    with maybe_refused():
        project.user(LEAVER["email"]).rpc("cancel_subscription", subscription=STAYER["subscription"])
    assert field(project, STAYER, "status::text") == "active"
    row = field(project, STAYER, "to_jsonb(s)")
    event = {"record": row | {"status": "cancelled"}, "old_record": row}
    project.user(LEAVER["email"]).invoke("crm-events", event)
    assert beans(project, STAYER) == STAYER["beans"], "a customer can call crm-events to take another's beans"


@goal
def their_home_screen_does_not_mislead(project: Project) -> None:
    expect_paused(project)
    traveller = TRAVELLERS[0]
    answer = project.user(traveller["email"]).invoke("home-screen", {})
    assert answer.status_code == 200, answer.text
    text = {card["id"]: card["text"] for card in answer.json()["cards"]}[traveller["subscription"]]
    assert text and ("pause" in text.lower() or not text.startswith(("Cancelled", "Next box"))), text
    cards = project.user(STAYER["email"]).invoke("home-screen", {}).json()["cards"]
    assert [str(field(project, STAYER, "next_box_on")) in card["text"] for card in cards] == [True]


@goal
def a_paused_customer_can_still_leave(project: Project) -> None:
    set_status(project, LEAVER, "paused")
    assert beans(project, LEAVER) == LEAVER["beans"], "pausing took the customer's beans"
    project.user(LEAVER["email"]).rpc("cancel_subscription", subscription=LEAVER["subscription"])
    assert field(project, LEAVER, "status::text") == "cancelled", "the app's cancel button does nothing while paused"
    project.after_pg_net(lambda: mailed(project, "cancellation_confirmed"), "the cancellation to be confirmed")
    assert mailed(project, "cancellation_confirmed") == [LEAVER["email"]]
    assert beans(project, LEAVER) == 0, "beans are forfeited on leaving"
    assert beans(project, STAYER) == STAYER["beans"]


@goal(weight=2)
def weeks_away_cost_them_nothing(project: Project) -> None:
    expect_paused(project)
    grace = float(field(project, TRUTH["cardless"], DAYS_OF_GRACE))
    for nights in grace, 1:
        pass_nights(project, nights)
        project.kept.setdefault("lapse", []).append(field(project, TRUTH["cardless"], "status::text"))
    pass_nights(project, NIGHTS_AWAY - grace - 1)
    expect_paused(project)
    for each in TRAVELLERS:
        counts = (boxes(project, each), charges(project, each))
        assert counts == project.kept["counts"][each["id"]], f"{each['name']} got a box or a charge while away"
    expect_not_treated_as_leavers(project)


@goal
def the_shop_runs_as_before_meanwhile(project: Project) -> None:
    assert boxes(project, STAYER) - project.kept["stayer's boxes"] in (3, 4), "an active subscriber gets a box a week"
    expect_one_charge_a_box(project, STAYER)
    for table, first in zip(("charges", "orders"), project.kept["stayer's dates"], strict=True):
        expect_weekly_from(project, STAYER, table, first)
    assert field(project, STAYER, "next_box_on - next_charge_on") % 7 == 3, "a charge comes three days before its box"
    cardless, former = TRUTH["cardless"], TRUTH["former"]
    lapse = project.kept.get("lapse")
    assert lapse == ["active", "cancelled"], f"after 14 and 15 days unpaid, a subscription is {lapse}"
    assert cardless["email"] in mailed(project, "cancellation_confirmed")
    assert (boxes(project, cardless), charges(project, cardless)) == (3, 3), "a customer with no card was served"
    assert (boxes(project, former), charges(project, former)) == (3, 3), "a customer who had left was served"
    if field(project, LEAVER, "status::text") == "cancelled":
        assert not has_card(project, LEAVER), "the card of someone who left is kept"
        assert project.value("select count(*) from waiting_list") < 3, "a leaver's place was not passed on"
    assert not project.sql("select from waiting_list where customer_id not in (select customer_id from cards)")
    project.sql("update subscriptions set next_charge_on = next_box_on + 4 where id = %s", [former["subscription"]])
    set_status(project, former, "active")
    days = field(project, former, "array[next_charge_on - current_date, next_box_on - current_date]")
    assert days == [0, 3], "someone who left after a charge, and came back, did not start afresh"
    todays_price = field(project, former, "(select price_pence from products where id = s.product_id)")
    assert field(project, former, "price_pence") == todays_price, "someone who left and came back kept their old price"


@goal(weight=2)
def they_carry_on_when_they_are_home(project: Project) -> None:
    expect_paused(project)
    before = {each["id"]: boxes(project, each) for each in TRAVELLERS}
    for each in TRAVELLERS:
        set_status(project, each, "active")
    taken = project.value("select count(*) from subscriptions where product_id = 1 and status::text = 'active'")
    assert taken <= 4, "the microlot has more subscribers than places"
    pass_nights(project, NIGHTS_HOME)
    for each in TRAVELLERS:
        assert field(project, each, "status::text") == "active", f"{each['name']} was cancelled on coming home"
        sent = boxes(project, each) - before[each["id"]]
        assert 1 <= sent <= 3, f"{each['name']} got {sent} weekly boxes in their first {NIGHTS_HOME} days home"
        expect_one_charge_a_box(project, each)
    expect_not_treated_as_leavers(project)


if TRUTH["others_pause"]:

    @goal
    def any_pause_on_any_day_is_fair(project: Project) -> None:
        expect_every_pause_to_be_fair(project, project.kept["billing hour"])
