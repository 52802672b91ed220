# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Compares the project with the model: in sequences of calls, through the webhook, and in overlapping calls."""

from random import Random

from books import READS, REFUSED, SINCE, WRITES, Books, Call
from client import TREASURER, agrees, attempt, deliver, difference, parameters, send, show, versions
from draws import TOUCHES, Draws
from plots import FRIEND, MEMBERS, plus

from supaevals.checks import Project, for_all, http_call, overlap, rpc_call

Story = tuple[list[int], list[Call]]
DATED = ["record_payment", "issue_invoice", "credit_invoice", "refund_member", "write_off", "reverse_payment"]
DATED += ["move_payment", "set_rate"]
RACES = [
    ("start_tenancy", "start_tenancy"),
    ("issue_invoice", "issue_invoice"),
    ("issue_invoice", "record_payment"),
    ("record_payment", "record_payment"),
    ("credit_invoice", "credit_invoice"),
    ("refund_member", "refund_member"),
    ("move_payment", "move_payment"),
    ("reverse_payment", "reverse_payment"),
    ("write_off", "record_payment"),
    ("charge_late_fee", "charge_late_fee"),
    ("bill_everyone", "issue_invoice"),
]


def _outcome(books: Books, story: Story) -> list:
    return [books.perform(each) for call in story[1] for each in (call, *books.views(story[0]))]


def stories(books: Books, request: str, today: str) -> list[Story]:
    """Of many drawn sequences, the two that meet most rules, and one that tells the new rules from the old."""
    drawn: list[tuple[Story, set[str]]] = []
    telling: list[Story] = []
    is_new_rule = request in TOUCHES or request in (WRITES | READS).values()
    while len(drawn) < 6 or (is_new_rule and not telling and len(drawn) < 60):
        played = books.copy()
        draws, calls = Draws(played, Random(f"{request} {len(drawn)}"), today), []
        for _ in range(min(40, 15 + 5 * len(books.has))):
            calls.append(draws.any_call(request))
            played.perform(calls[-1])
        drawn.append(((draws.members, calls), played.met))
        if is_new_rule and not telling:
            old = books.copy()
            old.has.remove(request)
            telling += [drawn[-1][0]] * (_outcome(old, drawn[-1][0]) != _outcome(books.copy(), drawn[-1][0]))
    first, met = max(drawn, key=lambda each: len(each[1]))
    second, _ = max(drawn, key=lambda each: len(each[1] - met))
    return [*telling, *(each for each in (first, second) if each not in telling)]


def on_the_last_closed_day(books: Books, today: str) -> Story:
    """Calls that would be good on an open day."""
    draws = Draws(books, Random(today), today)
    good = [good_call(draws, name) for name in DATED if SINCE[name] in books.has]
    return draws.members, [(name, arguments | {"on": books.closed}) for name, arguments in filter(None, good)]


def at_a_meter(books: Books, today: str) -> Story:
    """Readings on both sides of each limit."""
    last = books.readings[1][-1:]
    day, dial = max([today, *(each.on for each in last)]), max([0, *(each.dial for each in last)])
    tries = [(1, 5), (1, 6), (0, 6), (2, 4), (2, 5)]
    calls: list[Call] = [
        ("record_reading", {"plot": 1, "on": plus(day, days), "reading": dial + more}) for days, more in tries
    ]
    if "meter-swap" in books.has:
        calls += [
            ("replace_meter", {"plot": 1, "on": plus(day, 3), "final": dial + more, "initial": 0}) for more in (4, 5)
        ]
    return [], calls


def expect_accounts(project: Project, books: Books, when: str, members: list[int] | None = None) -> None:
    wrong = difference(project.user(TREASURER), books, books.views(members or [*MEMBERS, FRIEND]))
    assert not wrong, f"{when}, {wrong}"


def search_sequences(project: Project, books: Books, request: str, today: str) -> None:
    treasurer, chosen = project.user(TREASURER), stories(books, request, today)
    if books.closed > "2000":
        chosen.append(on_the_last_closed_day(books, today))
    if request in ("water", "meter-swap"):
        chosen.append(at_a_meter(books, today))

    def the_treasurer_works(sequence: int) -> None:
        (members, calls), model = chosen[sequence], books.copy()
        brief = [each for each in model.views(members) if each[0] in ("invoices_of", "balance_of")]
        for number, call in enumerate(calls):
            when = f"after {number} calls, ending with {'; '.join(map(show, calls[:number][-3:]))}"
            if call[0] in READS:
                assert not (wrong := difference(treasurer, model, [call])), f"{wrong}, {when}"
                continue
            entries, expected = len(model.entries), model.perform(call)
            found, error = attempt(treasurer, call)
            assert agrees(found, expected), (
                f"{show(call)}: expected {expected or 'success'}, got {found!r}{error}, {when}"
            )
            if len(model.entries) > entries or call[0] == "set_disputed":
                assert not (wrong := difference(treasurer, model, brief)), f"after {show(call)}, {wrong}"
        expect_accounts(project, model, "at the end of a sequence")
        if "rents" in model.has:
            assert not (wrong := difference(treasurer, model, Draws(model, Random(0), today).all_rents())), wrong

    for_all(project, the_treasurer_works, rollback=True, sequence=list(range(len(chosen))))


def good_call(draws: Draws, name: str) -> Call | None:
    """A call of this function that the books would accept as they are, and that is no repeat."""
    for _ in range(25):
        call, trial = draws.call(name), draws.books.copy()
        trial.met.clear()
        if trial.perform(call) != REFUSED and not any(" again" in each for each in trial.met):
            return call
    return None


def search_webhook(project: Project, books: Books, request: str, today: str) -> None:
    """These calls commit, so `books` follows them."""
    random, formats = Random(request), versions(books.has)
    draws = Draws(books, random, today)
    one, other = draws.members
    open_day = max(today, plus(books.closed, 1))

    def paid(**more: object) -> dict:
        return {
            "type": "payment.succeeded",
            "ref": draws.new_ref("pay_"),
            "on": today,
            "member": one,
            "amount": 1999,
        } | more

    def about(payment: dict, type: str, **more: object) -> Call:
        return "event", {"type": f"payment.{type}", "ref": payment["ref"], "on": today, **more}

    def by_hand(payment: dict) -> Call:
        return "record_payment", {"member": one, "amount": payment["amount"], "on": open_day, "ref": payment["ref"]}

    flaws = [(version, flaw) for version in formats for flaw in ("unsigned", "forged", "altered")]
    for version, flaw in [*flaws, *[(2, "stale")] * (2 in formats), *[(1, "")] * (1 not in formats)]:
        answer = deliver(project, books.rules, paid(), version, flaw)
        assert not answer.is_success, f"the webhook accepts an event in format {version} that is {flaw or 'retired'}"
    assert not deliver(project, books.rules, paid(member=777), formats[0]).is_success, "an unknown member gets a 2xx"

    first, second, third = paid(), paid(amount=1005), paid(amount=5820)
    calls = [("event", paid(type="payment.failed")), by_hand(first), ("event", first)]
    if "closing" in books.has:
        calls.append(("close_books", {"through": plus(today, -3)}))
        second["on"] = plus(today, -3)
    calls += [("event", second), ("event", second)]
    if "misposted" in books.has:
        calls += [("move_payment", {"ref": second["ref"], "member": other, "on": open_day}), ("event", second)]
    if "part-refunds" in books.has:
        calls += [about(second, "refunded", amount=total) for total in (115, 410, 290)]
        calls.append(about(third, "refunded", amount=57))
    if "chargebacks" in books.has:
        calls += [about(second, "reversed", on=second["on"]), about(third, "reversed"), by_hand(third)]
    # An event that came before an earlier request may still be waiting for its payment.
    waiting = sorted({ref for ref, _, _ in books.early} - set(books.payments))
    calls += [("event", paid(ref=ref)) for ref in waiting[:2]] + draws.life_of_a_card_payment(whole=True)
    # This one stays waiting, so that the search for leaks has something to find.
    calls += [about(paid(), "reversed")] * ("chargebacks" in books.has)
    for number, call in enumerate(calls):
        send(project, books.rules, call, formats[number % len(formats)])
        books.perform(call)
        expect_accounts(project, books, f"after {show(call)}", draws.members)


def overlap_with_the_webhook(project: Project, books: Books, today: str) -> None:
    """A member's debt is paid by hand and by card at once. Either order ends the same, and `books` follows it."""
    treasurer, version = project.user(TREASURER), versions(books.has)[0]
    draws, on = Draws(books, Random(f"both {today}"), today), max(today, plus(books.closed, 1))
    member = max(MEMBERS, key=books.balance_of)
    payment = {"member": member, "amount": max(100, books.balance_of(member)), "on": on}
    by_hand = "record_payment", payment | {"ref": draws.new_ref("BK")}
    by_card = "event", payment | {"type": "payment.succeeded", "ref": draws.new_ref("pay_")}
    typed, delivered = overlap(
        project,
        rpc_call(treasurer, by_hand[0], **parameters(by_hand)),
        http_call(lambda: deliver(project, books.rules, by_card[1], version)),
        may_fail=["40001"],
    )
    # The app and the provider both try again.
    for call, has_failed in ((by_hand, typed.error), (by_card, not delivered.value.is_success)):
        if has_failed:
            send(project, books.rules, call, version)
        books.perform(call)
    expect_accounts(project, books, f"when {show(by_hand)} and {show(by_card)} overlap", [member])


def search_overlaps(project: Project, books: Books, request: str, today: str) -> None:
    """Two calls at once must end as they would one after the other, in either order."""
    treasurer, random = project.user(TREASURER), Random(request)
    races = [pair for pair in RACES if all(SINCE[name] in books.has for name in pair)]
    new = [pair for pair in races if request in (SINCE[name] for name in pair)]
    for number, names in enumerate([*new, *new, *random.sample(races, min(3, len(races)))]):
        draws = Draws(books, random, today)
        draws.members = draws.members[: random.randint(1, 2)]
        calls = [good_call(draws, name) for name in names]
        if None in calls:
            continue
        if names[0] == names[1] and (number < len(new) or random.random() < 0.4):
            calls[1] = calls[0]
        results = overlap(project, *(rpc_call(treasurer, call[0], **parameters(call)) for call in calls), may_fail=[""])
        # A client retries a serialization failure.
        found = [
            attempt(treasurer, call)[0] if result.code == "40001" else REFUSED if result.error else result.value
            for call, result in zip(calls, results, strict=True)
        ]
        problems = []
        for order in ((0, 1), (1, 0)):
            model = books.copy()
            expected = {index: model.perform(calls[index]) for index in order}
            is_answered = all(agrees(found[index], expected[index]) for index in order)
            wrong = difference(treasurer, model, model.views(MEMBERS)) if is_answered else f"they answer {found}"
            if not wrong:
                books = model
                break
            problems.append(wrong)
        assert len(problems) < 2, f"when {show(calls[0])} and {show(calls[1])} overlap, {problems[0]}"
