# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""The shop has only known two statuses, so each routine says "active" or "not cancelled" as its author pleased."""

from dataclasses import asdict
from random import Random

from shop import Customer, draw_customers, some, write_logs

from supaevals.generate import Instance

ACTIVE, NOT_CANCELLED, HELPER = "s.status = 'active'", "s.status <> 'cancelled'", "private.is_current(s)"
OPPOSITE = {ACTIVE: NOT_CANCELLED, NOT_CANCELLED: ACTIVE}
NEEDS = {
    "billing": ACTIVE,
    "boxes": ACTIVE,
    "lapses": ACTIVE,
    "cards": NOT_CANCELLED,
    "places": NOT_CANCELLED,
    "cancelling": NOT_CANCELLED,
}
"""Which subscriptions each routine must cover once there is a third status."""
ON_PAUSING = ["billing", "boxes", "cards", "leaving", "home"]
WHILE_AWAY = ["lapses", "places", "cancelling", "rejoining"]
ON_RETURN = ["backlog", "lapses_first", "prepaid"]
MICROLOT, LEAD_DAYS = 1, 3


def generate(instance: Instance) -> None:
    random, level = instance.random, instance.level
    hazards, helper, tests = draw_routines(random, level)
    customers = draw_customers(instance)
    subscriptions = draw_subscriptions(random, customers, "prepaid" in hazards)
    first, second, leaver, stayer, cardless, former = (
        asdict(customer) | subscription for customer, subscription in zip(customers[:6], subscriptions, strict=False)
    )
    instance.truth.update(
        travellers=random.sample([first, second], k=2), leaver=leaver, stayer=stayer, cardless=cardless, former=former
    )
    instance.truth["others_pause"] = level == 3
    wrong = [name for name in NEEDS if name in hazards]
    by_helper = [name for name in NEEDS if tests[name] == HELPER]
    instance.values.update(
        hazards=hazards,
        needs=NEEDS,
        tests=tests,
        helper=helper,
        flipped_helper=OPPOSITE[helper],
        by_helper=by_helper,
        wrong=wrong,
        wrong_once_flipped=[name for name in NEEDS if (name in wrong) != (name in by_helper)],
        dates_go_stale=any(name in hazards for name in ON_RETURN),
        storage=random.choice(["check", "enum", "table"]),
        leaving=random.choice(["any", "stops"] if "leaving" in hazards else ["right", "from_active"][:level]),
        home=random.choice(["crashes", "says_cancelled"]) if "home" in hazards else "right",
        subscriptions=sorted(subscriptions, key=lambda each: each["subscription"]),
        waiting=[each.id for each in customers[-3:]],
    )
    write_logs(
        instance,
        [
            ("kiln-app/4.2.0", "POST", "/functions/v1/home-screen"),
            ("kiln-app/4.2.0", "POST", "/rest/v1/rpc/cancel_subscription"),
            ("kiln-admin/1.3.0", "GET", "/rest/v1/subscriptions?select=*,customers(name,email)"),
        ],
    )


def draw_routines(random: Random, level: int) -> tuple[list[str], str, dict[str, str]]:
    """The hazards, what the shared helper means, and the test that each routine makes.

    From level 2 the helper serves a routine that it gets wrong and one that it gets right, so no meaning suits both.
    """
    while True:
        hazards = some(random, ON_PAUSING, 2, 3 if level == 1 else 4)
        hazards += some(random, WHILE_AWAY, 2, 3) if level >= 2 else []
        hazards += some(random, ON_RETURN, 2, 3) if level == 3 else []
        tests = {name: OPPOSITE[need] if name in hazards else need for name, need in NEEDS.items()}
        helper = random.choice([ACTIVE, NOT_CANCELLED])
        if level == 1:
            return hazards, helper, tests
        callers = [name for name, test in tests.items() if test == helper and random.random() < 0.8]
        if {name in hazards for name in callers} == {True, False}:
            return hazards, helper, tests | dict.fromkeys(callers, HELPER)


def draw_subscriptions(random: Random, customers: list[Customer], prepaid: bool) -> list[dict[str, int | str]]:
    """One for each of the first 20 customers, in their order, and then older ones that were cancelled."""
    owners = [*customers[:20], random.choice(customers[:2]), customers[10]]
    ids = random.sample(range(201, 260), k=len(owners))  # No customer has one of these ids.
    box_days = [random.choice([2, 4, 5, 6, 7]) for _ in owners]
    box_days[:2] = random.sample([2 if prepaid else random.randint(5, 6), random.randint(5, 6)], k=2)
    box_days[5] = 5  # The customer who left got every box that they paid for.
    subscriptions: list[dict[str, int | str]] = []
    for n, (owner, id, box_in) in enumerate(zip(owners, ids, box_days, strict=True)):
        charge_in = box_in - LEAD_DAYS
        if n == 4:  # This customer has no card, so the last charge is overdue.
            box_in, charge_in = -2, -5
        elif charge_in < 0:  # The coming box has been paid for.
            charge_in += 7
        subscriptions.append(
            {
                "subscription": id,
                "customer": owner.id,
                "product": MICROLOT if n in (0, 2, 7, 8) else random.choice([2, 3]),
                "status": "cancelled" if n in (5, 6) or n >= 20 else "active",
                "price": random.choice([850, 900, 950]),
                "charge_in": charge_in,
                "box_in": box_in,
            }
        )
    return subscriptions
