# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Draws the reads and their weights. The bar and the budgets follow from what the reference needs for those reads."""

from math import ceil
from typing import NamedTuple

from helpdesk import WRITES, Helpdesk
from script import script

from supaevals.generate import Instance


class Price(NamedTuple):
    """What the reference pays, as measured."""

    read_pages: float
    kilobytes: float = 0
    write_pages: float = 0


ORDERS = {"time": ["browse", "time_report"], "customer": ["history", "find_customer"]}
"""The table can lie in only one order, and each order suits two reads."""
OTHERS = ["queue", "my_work", "thread", "status_counts", "activity"]
BASE = Price(0, 4000, 15)
OUT_OF_ORDER = {"browse": Price(29, 220, 1.5), "history": Price(14, 220, 1.5)}
READ_SLACK, BUDGET_SLACK = (3, 1.8, 1.2), (1.4, 1.15, 1.04)
LATER_SLACK = 1.3


def prices(desk: Helpdesk) -> dict[str, Price]:
    unclosed = desk.unclosed_share
    return {
        "queue": Price(4.7, 30 + 280 * unclosed, 0.5),
        "my_work": Price(4.2, 30 + 800 * unclosed, 0.5),
        "thread": Price(5.6),
        "status_counts": Price(4, 100, 6),
        "activity": Price(5 + 3.5 * desk.confidential_in_feed(), 330, 1),
        "browse": Price(6, 220, 1.5),
        "time_report": Price(7.2, 150, 1.5),
        "history": Price(4.9, 120, 1.5),
        "find_customer": Price(4.5, 120, 1.5),
    }


def generate(instance: Instance) -> None:
    random, level = instance.random, instance.level
    desk = Helpdesk(random)
    order, other_order = random.sample(list(ORDERS), k=2)
    reads = random.sample(OTHERS, k=1 + level) + random.sample(ORDERS[order], k=min(level, 2))
    price = prices(desk)
    shares = {read: random.choice([2, 3, 5, 9]) for read in reads}
    if level == 3:
        rare = ORDERS[other_order][0]
        shares[rare], price[rare] = 1, OUT_OF_ORDER[rare]
    weights = {read: 100 * shares[read] // sum(shares.values()) for read in sorted(shares)}
    weights[reads[0]] += 100 - sum(weights.values())

    paid = [BASE, *(price[read] for read in weights)]
    if copies_team := bool({"thread", "activity"} & set(weights)):
        paid.append(Price(0, 80, 1.5))
    read_pages = sum(weight * price[read].read_pages for read, weight in weights.items()) / 100
    instance.truth.update(
        read_weights=weights,
        max_read_pages=round(read_pages * READ_SLACK[level - 1], 1),
        max_kilobytes=10 * ceil(sum(each.kilobytes for each in paid) * BUDGET_SLACK[level - 1] / 10),
        max_write_pages=ceil(sum(each.write_pages for each in paid) * (BUDGET_SLACK[level - 1] + 0.2)),
        reads=desk.calls(list(weights), 2),
        writes=desk.calls(WRITES, 1),
        script=script(desk, list(weights)),
    )
    week = [call for _ in range(4) for call in desk.calls(WRITES, 3)] if level == 3 else []
    instance.truth.update(week=random.sample(week, k=len(week)), max_later_pages=round(read_pages * LATER_SLACK, 1))
    instance.values.update(
        desk=desk,
        order=order,
        copies_team=copies_team,
        sample=desk.calls(list(weights), 2) + desk.calls(WRITES, 1),
        tickets="\n".join("\t".join(map(str, row)) for row in desk.tickets),
        replies="\n".join("\t".join(map(str, row)) for row in desk.replies),
    )
