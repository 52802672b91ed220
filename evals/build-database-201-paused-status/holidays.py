# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Pauses of several lengths that begin on every day of the weekly cycle, all lived through side by side."""

from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise, product

from shop_checks import STAFF, pass_nights

from supaevals.checks import Project

PLANS = [[(0, 0)], [(0, 1)], [(0, 3)], [(0, 8)], [(0, 18)], [(0, 1), (3, 8)], [(0, 8), (9, 18)]]
"""Each plan lists the days on which its pauses begin and end."""
LAST_DAY, PRICE = 31, 900
NEWCOMER = """
    with customer as (insert into customers (name, email) values (%(email)s, %(email)s) returning id),
      card as (insert into cards (customer_id, last4) select id, '4242' from customer)
    insert into subscriptions (customer_id, product_id, price_pence, next_charge_on, next_box_on)
    select id, 2, %(price)s, current_date + %(days)s, current_date + %(days)s + 3 from customer returning id"""
DAYS_UNTIL = "select extract(epoch from (current_date + 1 + make_time(%s, 0, 30))::timestamptz - now()) / 86400"
CHARGED = "select created_at from charges where subscription_id = %s and amount_pence > 0 and state <> 'refunded'"
PAID = "select coalesce(sum(amount_pence), 0) from charges where subscription_id = %s and state <> 'refunded'"
SENT = "select created_at from orders where subscription_id = %s"


@dataclass(frozen=True)
class Holidaymaker:
    subscription: int
    pauses: list[tuple[int, int]]


def expect_every_pause_to_be_fair(project: Project, billing_hour: int) -> None:
    # Statuses change just before the day's billing, so that the verdict is the same at any hour of the attempt.
    pass_nights(project, float(project.value(DAYS_UNTIL, [billing_hour])))
    people = [
        Holidaymaker(
            project.value(NEWCOMER, {"email": f"away{n}@example.com", "price": PRICE, "days": first_charge}), plan
        )
        for n, (plan, first_charge) in enumerate(product(PLANS, range(1, 8)))
    ]
    pass_nights(project, 7)
    began = project.value("select now()")
    days = sorted({day for plan in PLANS for pause in plan for day in pause} | {LAST_DAY})
    for day, next_day in pairwise(days):
        for side, status in enumerate(["paused", "active"]):
            for each in people:
                if any(pause[side] == day for pause in each.pauses):
                    admin = project.user(STAFF).table("subscriptions")
                    admin.update({"status": status}).eq("id", each.subscription).execute()
        pass_nights(project, next_day - day)
    for each in people:
        expect_fair(project, each, began)


def expect_fair(project: Project, person: Holidaymaker, began: datetime) -> None:
    charged, sent = (
        sorted((at - began).days for at in project.column(query, [person.subscription])) for query in (CHARGED, SENT)
    )
    story = f"paused on the days {person.pauses}, a subscriber was charged on {charged} and sent boxes on {sent}"
    assert not any(start <= day < end for day in charged + sent for start, end in person.pauses), story
    assert all(later - day >= 7 for day, later in pairwise(charged)), f"two charges came within a week: {story}"
    assert sent and sent[-1] >= LAST_DAY - 8, f"the boxes did not carry on: {story}"
    is_waiting = bool(charged) and charged[-1] > sent[-1]
    paid = project.value(PAID, [person.subscription])
    assert paid == PRICE * (len(sent) + is_waiting), f"{paid}p was paid for boxes at {PRICE}p: {story}"
