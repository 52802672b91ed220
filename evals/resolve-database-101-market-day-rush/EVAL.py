# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Calls overlap in forced and generated orders, and each outcome must be that of the books in some serial order."""

from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import count
from typing import Any

from books import Call, buy, cancel, card, collect, restock, send
from hall import REFUSAL, RULES, Hall
from psycopg.types.json import Jsonb

from supaevals.checks import (
    CallResult,
    PendingCall,
    Project,
    baseline,
    goal,
    in_parallel,
    invariant,
    keep,
    overlap,
    step,
    truth,
)

TRUTH = truth()
ANNS = buy("ann", "w1", "eggs", "leeks", coupon="A", shelf=True)
CATS = buy("cat", "w3", "leeks", "eggs", "box")
JAM, GIFT, PAID = buy("ann", "w3", "jam"), send("ann", "w3", "w2"), card("w3", "paid", 500)
RACES: list[tuple[str | None, dict[str, int], list[Call]]] = [
    (None, {"jam": 1}, [JAM, buy("cat", "w2", "jam"), restock("ivy", -1, "jam"), JAM]),
    (None, {"w3": 150}, [GIFT, buy("cat", "w3", "honey"), send("dan", "w3", "w1"), GIFT]),
    (None, {"limit": 1, "ann": 250}, [JAM, buy("ann", "w2", "jam"), send("ann", "w1", "w4", 200)]),
    (None, {"A": 1}, [buy("ann", "w3", "jam", coupon="A"), buy("cat", "w2", "honey", coupon="A")]),
    (None, {}, [card("w3", "refunded", 200), PAID, PAID, card("w3", "refunded", 300)]),
    ("household", {"north": 250}, [buy("ann", "w3", "jam", "jam"), buy("bob", "w2", "honey")]),
    ("household", {"north": 150}, [send("bob", "w1", "w4"), JAM]),
    ("boxes", {"leeks": 2}, [buy("ann", "w3", "leeks"), buy("cat", "w2", "hamper")]),
    ("campaign", {"campaign": 1}, [buy("ann", "w3", "jam", coupon="A"), buy("cat", "w2", "honey", coupon="B")]),
    ("shelf", {"shelf": 1}, [buy("ann", "w3", "jam", shelf=True), buy("cat", "w2", "honey", shelf=True)]),
    ("backup", {"w1": 10, "w2": 10, "w4": 100}, [buy("ann", "w1", "jam"), send("cat", "w2", "w3")]),
]
"""The rule that each race needs, what is scarce, and the calls."""
CROSSINGS = [
    (None, ("leeks", "eggs"), buy("bob", "w2", "leeks", "eggs"), restock("ivy", 1, "eggs", "leeks")),
    (None, ("w2", "w3"), send("bob", "w2", "w3"), send("dan", "w3", "w2")),
    (None, ("w1", "eggs"), cancel("ivy", ANNS), buy("dan", "w1", "leeks", "eggs", coupon="A", shelf=True)),
    ("boxes", ("box", "leeks"), buy("bob", "w2", "hamper"), buy("dan", "w4", "leeks", "honey", "box")),
    ("grower", ("w2", "w3"), collect("ivy", ANNS), collect("joe", CATS)),
    # The collection pauses between its first grower and its last, and the transfer comes the other way.
    ("grower", ("w2", "w4"), collect("ivy", CATS), send("dan", "w4", "w3")),
    ("grower", ("w3", "w2"), collect("ivy", CATS), send("dan", "w2", "w3")),
    ("backup", ("w4", "w1"), send("bob", "w1", "w2", 1100), send("dan", "w4", "w3", 1100)),
]
"""Two calls that reach the same two rows in opposite orders."""


def one_of_each() -> list[Call]:
    return [
        buy("bob", "w2", "hamper", coupon="B", shelf=True),
        cancel("ann", ANNS),
        collect("ivy", CATS),
        send("dan", "w4", "w3"),
        restock("joe", 1, "jam"),
        PAID,
    ]


@baseline
def note_the_old_till(project: Project) -> None:
    query = "select day::text, orders, pence from daily_sales where day not in (select at::date from orders)"
    project.kept["old till"] = project.sql(query)


@keep
def one_at_a_time_it_works_as_before(project: Project) -> None:
    hall = Hall(project, ANNS, CATS, limit=1, A=1, campaign=2, shelf=2, hamper=1, w2=150, dan=1200, north=700)
    hall.in_turn(ANNS, JAM, buy("ann", "w3", "jam"), buy("dan", "w3", "honey", coupon="A"), cancel("bob", ANNS))
    hall.in_turn(collect("cat", CATS), restock("cat", 1, "jam"), restock("ivy", -20, "honey", "jam"))
    hall.in_turn(buy("dan", "w2", "hamper", "eggs", coupon="B", shelf=True), buy("dan", "w3", "hamper"))
    hall.in_turn(buy("cat", "w3", "eggs", shelf=True), buy("cat", "w3", "eggs", coupon="B"), send("dan", "w3", "w3"))
    hall.in_turn(send("dan", "w1", "w3", 1150), send("bob", "w3", "w1", 450), send("cat", "w3", "w1", 2000))
    hall.in_turn(*one_of_each(), collect("ivy", ANNS), cancel("cat", CATS), collect("joe", CATS), cancel("joe", ANNS))
    hall.in_turn(send("cat", "w3", "w1", hall.books.left["w3"]), card("w3", "refunded", 300), send("cat", "w1", "w3"))
    basket = hall.arguments(buy("cat", "w1", "eggs"))
    for change, error in ({"coupon": "RAFFLE"}, "coupon not available"), ({"wallet": 1}, "not your wallet"):
        assert error in hall.people["cat"].http("POST", "/rest/v1/rpc/checkout", json=basket | change).text
    assert "staff only" in hall.people["cat"].http("POST", "/rest/v1/rpc/mark_collected", json={"order_id": 0}).text
    for outsider in hall.people["cat"], project.anon:
        event = hall.arguments(card("w2", "paid", 5))
        assert not outsider.http("POST", "/rest/v1/rpc/payment_event", json=event).is_success


@goal(weight=2)
def rules_hold_when_calls_overlap(project: Project) -> None:
    for rule, scarce, calls in RACES:
        if rule in (None, *RULES):
            Hall(project, **scarce).at_once(*calls)
    hall = Hall(project, ANNS, CATS)
    hall.at_once(cancel("ann", ANNS), cancel("ivy", ANNS), collect("joe", ANNS))
    hall.at_once(collect("joe", CATS), cancel("cat", CATS), collect("ivy", CATS))
    for rule, rows, *calls in CROSSINGS:
        if rule in (None, *RULES):
            Hall(project, ANNS, CATS).at_once(*calls, behind=rows[0])
            Hall(project, ANNS, CATS).at_once(*reversed(calls), behind=rows[1])


class Rush:
    """A hall where everything is nearly gone."""

    def __init__(self, project: Project) -> None:
        scarce = {"leeks": 6, "eggs": 3, "w1": 250, "w2": 120, "w3": 400, "w4": 150, "north": 450}
        self.hall = Hall(project, ANNS, CATS, A=1, campaign=2, shelf=2, limit=1, **scarce)
        self.calls: dict[int, Call] = {}
        self.places = count()

    def _make(self, call: Call) -> PendingCall:
        self.calls[next(self.places)] = call
        return self.hall.pending(call)

    @step(
        payer=["ann w2", "bob w1", "cat w4", "dan w3"],
        goods=["eggs leeks", "leeks eggs", "hamper", "jam box"],
        coupon=[None, "A", "B"],
    )
    def buys(self, payer: str, goods: str, coupon: str | None) -> PendingCall:
        return self._make(buy(*payer.split(), *goods.split(), coupon=coupon, shelf=coupon != "B"))

    @step(collected=[False, True], order=[0, 1])
    def closes(self, collected: bool, order: int) -> PendingCall:
        return self._make((collect if collected else cancel)("ivy", (ANNS, CATS)[order]))

    @step(how=["ann w3 w2", "bob w2 w3", "cat w1 w4", "dan w4 w1"])
    def sends(self, how: str) -> PendingCall:
        return self._make(send(*how.split()))

    @step(goods=["box leeks", "leeks eggs"])
    def writes_off(self, goods: str) -> PendingCall:
        return self._make(restock("joe", -1, *goods.split()))

    @step(row=["leeks", "w2"])
    def holds(self, row: str) -> PendingCall:
        next(self.places)
        return self.hall.gate(row)

    @invariant
    def some_order_explains_it(self, results: list[CallResult]) -> None:
        self.hall.expect_some_order(list(self.calls.values()), [results[place] for place in self.calls])


@goal(weight=2)
def strangers_do_not_wait_for_each_other(project: Project) -> None:
    for shift in 0, 1:
        here, there = Hall(project, ANNS, CATS), Hall(project, ANNS, CATS, side="far")
        calls = one_of_each()
        for slow, other in zip(calls, calls[shift:] + calls[:shift], strict=True):
            _, second = overlap(project, here.pending(slow), there.pending(other))
            assert not second.waited, f"{other.function} waited for a stranger's {slow.function}"
    # These two share nothing either, though they are neighbours.
    _, second = Hall(project).at_once(buy("ann", "w3", "jam"), buy("cat", "w1", "honey"))
    assert not second.waited, "a checkout waited for a stranger's"


@goal
def a_rush_ends_as_some_order_would(project: Project) -> None:
    # Generated rounds may miss a race, so one that the old functions lose is forced first.
    Hall(project, jam=1).at_once(restock("ivy", -1, "jam"), JAM)
    in_parallel(project, Rush, rounds=10, calls=5, may_fail=[REFUSAL])


if TRUTH["no_chains"]:

    @goal(weight=2)
    def nobody_waits_at_second_hand(project: Project) -> None:
        hall = Hall(project, ANNS, CATS)
        # Each basket is a new request. A repeat would be answered at once, and queue for nothing.
        basket = partial(buy, "cat", "w3", "honey", "jam", coupon="A", shelf=True)
        for slow, queued, *bystanders in [
            (buy("ann", "w1", "honey"), basket(), restock("ivy", 1, "jam"), PAID),
            (buy("ann", "w1", "jam"), basket(), buy("dan", "w3", "honey", coupon="A")),
            (card("w3", "refunded", 5), basket(), buy("cat", "w1", "jam", "honey", coupon="A", shelf=True)),
            (restock("ivy", 1, "eggs"), cancel("ann", ANNS), card("w1", "paid", 500)),
            (card("w2", "paid", 500), collect("ivy", CATS), card("w3", "refunded", 10)),
        ]:
            _, in_the_queue, *results = hall.at_once(slow, queued, *bystanders)
            # A call that did not have to queue is an open call like any other, and may be waited for.
            for result in results if in_the_queue.waited else ():
                assert not result.waited, f"{result.call.name} was held up by a {slow.function} that is nothing to it"


if TRUTH["patient"]:

    @goal
    def calls_behind_a_slow_till_get_their_answers(project: Project) -> None:
        hall = Hall(project, ANNS, CATS)
        till, slow = hall.people["ann"], buy("ann", "w3", "eggs", "leeks")
        calls = [JAM, cancel("ann", ANNS), collect("ivy", CATS), send("dan", "w3", "w2"), restock("joe", 1, "eggs")]
        basket: dict[str, Any] = hall.arguments(slow)
        with ThreadPoolExecutor(len(calls)) as pool, project.connections.connect(till.login) as session:
            with session.transaction():
                till.assume(session)
                query = "select checkout(%(request_id)s::uuid, %(wallet)s, %(items)s)"
                session.execute(query, basket | {"items": Jsonb(basket["items"])})
                posts = [pool.submit(hall.post, call) for call in calls]
                # The till outlasts the project's limit of two seconds, and is well within the prompt's five.
                wait(posts, timeout=2.6)
            errors = [post.result().error for post in posts]
        assert not any(errors), f"behind a slow till, calls failed: {errors}"


@keep
def the_dashboard_is_exact_and_for_staff(project: Project) -> None:
    hall = Hall(project, ANNS, CATS, cancel("ann", ANNS))
    sold = project.sql("select at::date::text, count(*), sum(pence) from orders where status <> 'cancelled' group by 1")
    shown = hall.people["ivy"].table("daily_sales").select("day,orders,pence").execute().data
    days = [(row["day"], row["orders"], row["pence"]) for row in shown if row["orders"] or row["pence"]]
    assert sorted(days) == sorted(map(tuple, [*project.kept["old till"], *sold]))
    for outsider in hall.people["cat"], project.anon:
        answer = outsider.http("GET", "/rest/v1/daily_sales")
        assert not answer.is_success or answer.json() == [], "daily_sales is for staff"
