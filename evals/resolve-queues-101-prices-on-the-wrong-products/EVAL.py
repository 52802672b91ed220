# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Prices and credits are held against the generated truth, and then the feed gets new messages."""

from supaevals.checks import Project, for_all, goal, keep, truth

TRUTH = truth()
ZEROS, ALIASES, SUFFIX, OWNER, BOUGHT = (
    TRUTH["roles"][role] for role in ("zeros", "aliases", "suffix", "takeover", "bought")
)
NOW = 56 * 86400
SEND = """select pgmq.send('price_feed', jsonb_build_object('supplier_id', %s, 'sku', %s::text, 'price_pence', %s,
    'issued_at', (select min(taken_at) from ops.product_snapshots) + %s * interval '1 second'))"""


def add_product(project: Project, supplier: int, sku: str, pinned: bool = False) -> int:
    query = """insert into products (supplier_id, sku, pinned, name, category, price_pence)
        values (%s, %s, %s, 'New', 'tools', 100) returning id"""
    return project.value(query, [supplier, sku, pinned])


def feed(project: Project, *messages: tuple[int, str, int, int]) -> dict[int, int]:
    """Run the job on these messages (supplier, code, price, when issued), and give the prices that moved."""
    before = dict(project.sql("select id, price_pence from products"))
    for message in messages:
        project.sql(SEND, list(message))
    project.run_job("price-feed")
    return {key: price for key, price in project.sql("select id, price_pence from products") if price != before[key]}


@goal(weight=2)
def every_price_is_what_it_should_be(project: Project) -> None:
    now = dict(project.sql("select id::text, price_pence from products"))
    wrong = [(key, now.get(key), price) for key, price in TRUTH["prices"].items() if now.get(key) != price]
    assert not wrong, f"{len(wrong)} prices are wrong. (product, is, should be): {wrong[:5]}"


@goal(weight=2)
def the_credits_are_right_to_the_penny(project: Project) -> None:
    query = "select order_line_id::text, sum(pence) from credits where id > %s group by 1"
    added, owed = dict(project.sql(query, [TRUTH["credits_given"]])), TRUTH["owed"]
    wrong = [(n, added.get(n), owed.get(n)) for n in sorted({*added, *owed}) if added.get(n) != owed.get(n)]
    assert not wrong, f"{len(wrong)} lines are wrong. (line, credited, owed): {wrong[:5]}"


@keep
def the_job_is_still_paused(project: Project) -> None:
    assert project.column("select active from cron.job where jobname = 'price-feed'") == [False]


if TRUTH["level"] > 1:

    @goal
    def late_messages_are_judged_by_the_true_history(project: Project) -> None:
        prices = {late["product"]: TRUTH["prices"][str(late["product"])] + 7 for late in TRUTH["late"]}
        moved = feed(project, *((*late["to"], prices[late["product"]], late["issued"]) for late in TRUTH["late"]))
        for late in TRUTH["late"]:
            assert (late["product"] in moved) == late["applies"], f"a late message for product {late['product']}"


@goal(weight=2)
def messages_reach_the_right_product(project: Project) -> None:
    codes = [(BOUGHT, "070001"), (ZEROS, "070001"), (OWNER, "070001"), (BOUGHT, "070002"), (ALIASES, "070003")]
    codes += [(OWNER, "070004"), (OWNER, "70004"), (ALIASES, "70005"), (ALIASES, "070005"), (OWNER, "070009")]
    codes += [(SUFFIX, "070006"), (SUFFIX, "070006-BX"), (OWNER, "070007"), (OWNER, "070007-BX")]
    ids = {code: add_product(project, *code) for code in codes}
    query = "insert into sku_aliases (supplier_id, alias, product_id) values (%s, '070009', %s)"
    project.sql(query, [ALIASES, ids[ALIASES, "070003"]])
    targets: dict[tuple[int, str], int | None] = {
        code: key for code, key in ids.items() if code[0] in (OWNER, ALIASES) or code[1].endswith("-BX")
    }
    targets |= {
        (ZEROS, "70001"): ids[ZEROS, "070001"],
        (OWNER, "070002"): ids[BOUGHT, "070002"],
        (ALIASES, "070009"): ids[ALIASES, "070003"],
        (SUFFIX, "070006-EA"): ids[SUFFIX, "070006"],
        **dict.fromkeys([(ALIASES, "070002"), (ZEROS, "70004"), (SUFFIX, "070009-EA"), (OWNER, "070002-BX")]),
        (SUFFIX, "070009"): None,  # This is another supplier's alias.
    }
    sent: list[tuple[int, str]] = []

    def moves_that_product_alone(address: tuple[int, str]) -> None:
        sent.append(address)
        price, target = 100 + len(sent), targets[address]
        assert feed(project, (*address, price, NOW - 500 + len(sent))) == ({target: price} if target else {})

    for_all(project, moves_that_product_alone, address=list(targets))


@keep
def the_feed_keeps_its_rules(project: Project) -> None:
    pinned, plain, slipped = (add_product(project, OWNER, f"08000{n}", pinned=n == 0) for n in range(3))
    expected = {plain: 120} | ({slipped: 900} if TRUTH["level"] == 1 else {})
    if TRUTH["level"] > 2:
        pack = add_product(project, OWNER, "PK80001")
        project.sql("update products set pack_of = %s, pack_units = 10 where id = %s", [plain, pack])
        expected[pack] = 1140
    messages = [("080000", 110, NOW), ("080001", 120, NOW), ("080001", 130, NOW - 60), ("080002", 900, NOW)]
    assert feed(project, *((OWNER, *message) for message in messages)) == expected, f"product {pinned} is pinned"
    assert not project.value("select count(*) from pgmq.q_price_feed"), "messages stay in the queue"
    assert project.value("select count(*) from ops.product_audit where product_id = %s", [plain]), "the audit is off"
