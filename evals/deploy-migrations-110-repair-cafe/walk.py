# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Chooses calls, preferring situations that the walk has not met yet."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

from cafe import ANON, CATEGORIES, FIXERS, HOST, OLD_HAND, OPEN, REGULAR, RISKY_THINGS, THINGS, VISITORS, Cafe, Call

BROUGHT_BY = {
    "kiosk": "kiosk",
    "cancel_ticket": "cancel",
    "queue_position": "position",
    "add_part": "parts",
    "amount_due": "parts",
    "pause_ticket": "pause",
    "resume_ticket": "pause",
    "mark_urgent": "urgent",
    "join_ticket": "helpers",
    "forget_me": "forget",
}
BOOKINGS = ("book_repair", "kiosk")
PEOPLE = (*VISITORS, *FIXERS, HOST, ANON)
CANDIDATES, SHORTEST_QUEUE = 40, 4


def functions(cafe: Cafe) -> list[str]:
    return ["book_repair", "claim_ticket", "finish_ticket", *(name for name, by in BROUGHT_BY.items() if cafe.has(by))]


def walk(cafe: Cafe, random: Random, steps: int, names: list[str], *, with_refusals: bool) -> Iterator[Call]:
    """Each call must be played before the next is drawn. Every other one is to be refused, for just one reason."""
    met: Counter[tuple[Any, ...]] = Counter()
    for step in range(steps):
        objections = step % 2 if with_refusals else 0
        live = [id for id, ticket in cafe.tickets.items() if ticket.status in OPEN]
        busy = [id for id in live if cafe.tickets[id].status != "waiting"]
        pools = [pool for pool in (live, live, busy, busy, list(cafe.tickets)) if pool]
        must_book = not objections and len(live) - len(busy) < SHORTEST_QUEUE and step % 4 == 0
        choices = [name for name in names if name in BOOKINGS or not must_book]
        drawn = (draw_call(cafe, random, random.choice(choices), random.choice(pools)) for _ in range(CANDIDATES))
        fitting = [
            (call, situation(cafe, call, why)) for call in drawn if len(why := cafe.objections(call)) == objections
        ]
        if fitting:
            call, traits = max(fitting, key=lambda each: sum(1 / (1 + met[t]) ** 2 for t in each[1]) / len(each[1]))
            met.update(traits)
            yield call


def stories(cafe: Cafe) -> Iterator[Call]:
    """Sequences that a walk seldom completes: a ticket's whole life for each outcome, skills, and the limit."""

    def book(**more: str) -> Call:
        item = f"Valve radio {len(cafe.tickets):06}"
        return Call("book_repair", REGULAR, {"item": item, "category": cafe.rules["merged"], **more})

    outcomes = [{"outcome": each} for each in ("advised", "beyond_repair") if cafe.has("outcomes")]
    for outcome in (*outcomes, {"fixed": True}, {"fixed": False}):
        yield book()
        ticket = {"ticket": max(cafe.tickets)}
        life = [("claim_ticket", {}), ("add_part", {"pence": 640}), ("pause_ticket", {})]
        life += [("book_repair", {}), ("resume_ticket", {}), ("queue_position", {}), ("claim_ticket", {})]
        life += [("add_part", {"pence": 35}), ("finish_ticket", outcome), ("amount_due", {})]
        for name, arguments in life:
            if name in functions(cafe):
                yield book() if name == "book_repair" else Call(name, OLD_HAND, ticket | arguments)
    if cafe.has("skills"):
        yield from try_every_category(cafe)
    for venue in reversed(cafe.venues):
        for _ in range(cafe.rules["limit"] + 1):
            yield book(venue=venue) if cafe.has("venues") else book()


def try_every_category(cafe: Cafe) -> Iterator[Call]:
    """The fixer whose skill is the one to be merged clears their bench, and then tries a ticket of each category."""
    [who] = [each for each in FIXERS if cafe.rules["merged"] in cafe.crew[each][1]]
    for category in CATEGORIES:
        bench = cafe.bench_of(who)
        for id in [id for id, ticket in cafe.tickets.items() if ticket in bench]:
            yield Call("finish_ticket", who, {"ticket": id, "fixed": True})
        booking = {"item": f"Heirloom {len(cafe.tickets):06}", "category": category}
        yield Call("kiosk", next(iter(cafe.kiosks)), booking)
        ticket = {"ticket": max(cafe.tickets)}
        if cafe.has("helpers"):
            yield Call("claim_ticket", OLD_HAND, ticket)
            yield Call("join_ticket", who, ticket)
            yield Call("add_part", who, ticket | {"pence": 700})
            yield Call("pause_ticket", OLD_HAND, ticket)
            yield Call("resume_ticket", OLD_HAND, ticket)
        yield Call("claim_ticket", who, ticket)


def fill_a_bench(cafe: Cafe) -> Iterator[Call]:
    """The fixer who has every skill claims one ticket more than a bench holds."""
    name, who = ("kiosk", next(iter(cafe.kiosks))) if cafe.has("kiosk") else ("book_repair", REGULAR)
    for _ in range(cafe.rules["bench"] + 1):
        yield Call(name, who, {"item": f"Mangle {len(cafe.tickets):06}", "category": "textiles"})
        for id in cafe.queue("hall")[:1]:
            yield Call("claim_ticket", OLD_HAND, {"ticket": id})


def draw_call(cafe: Cafe, random: Random, name: str, ids: list[int]) -> Call:
    if name == "forget_me":
        return Call(name, random.choice([*VISITORS, ANON]), {})
    if name in BOOKINGS:
        thing = random.choice(THINGS if random.random() < 0.7 else RISKY_THINGS).capitalize()
        given = {"item": f"{thing} {random.randrange(10**5, 10**6)}", "category": random.choice([*CATEGORIES, "boats"])}
        if name == "kiosk":
            return Call(name, random.choice([*cafe.kiosks, "hall", "library", "none"]), given)
        if cafe.has("venues") and random.random() < 0.7:
            given["venue"] = random.choice([*cafe.venues, "library", "pub"])
        return Call(name, random.choice([*VISITORS, *VISITORS, ANON]), given)
    id = random.choice(ids)
    ticket, arguments = cafe.tickets[id], dict[str, Any](ticket=id)
    involved = [who for who in (ticket.owner, ticket.fixer, ticket.helper) if who in PEOPLE]
    if name == "add_part":
        arguments["pence"] = random.choice([0, -50, 1, 120, 260, 390, 640])
    elif name == "finish_ticket" and cafe.has("outcomes") and random.random() < 0.7:
        arguments["outcome"] = random.choice(["fixed", "advised", "advised", "beyond_repair", "cancelled"])
    elif name == "finish_ticket":
        arguments["fixed"] = random.random() < 0.6
    return Call(name, random.choice(involved if involved and random.random() < 0.5 else PEOPLE), arguments)


def situation(cafe: Cafe, call: Call, objections: list[str]) -> list[tuple[Any, ...]]:
    """The traits of a call that some rule turns on, or that a careless one might."""
    who, given = call.who, call.arguments
    if "ticket" in given:
        ticket = cafe.tickets[given["ticket"]]
        relation = (cafe.role(who), who == ANON, who == ticket.owner, who == ticket.helper, ticket.owner is None)
        traits = [relation, ticket.status, (ticket.was_paused, ticket.is_urgent)]
        if call.name in ("claim_ticket", "join_ticket"):
            is_helping = any(each.helper == who for each in cafe.bench_of(who))
            own_skill = bool(cafe.role(who)) and cafe.category(ticket.category) in cafe.crew[who][1]
            traits += [(cafe.role(who), cafe.is_skilled(who, ticket), own_skill), is_helping]
        elif not objections:
            traits += [(given.get("outcome"), given.get("fixed"), ticket.pence > 0), bool(ticket.helper)]
    else:
        held, venue = cafe.open_of(who), given.get("venue")
        here = sum(ticket.venue == (venue or "hall") for ticket in held)
        traits = [
            who if call.name == "kiosk" else venue,
            given.get("category") == cafe.rules["merged"],
            (len(held) >= cafe.rules["limit"], here >= cafe.rules["limit"]),
            any(ticket.status == "paused" for ticket in held),
        ]
    return [(call.name, *objections, *trait) for trait in enumerate(traits)]
