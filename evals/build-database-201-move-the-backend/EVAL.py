# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
from inspect import signature

from books import Invoicing, Payments, Plans
from merchant import Merchant, in_sql, through_the_api
from samples import AMOUNTS, COUNTRIES, MOMENTS, NAMES, REFERENCES, TAXED, WORDS, ZONES
from tally import HANDLERS

from supaevals.checks import NOTHING, ApiSurface, Project, against_model, for_all, goal

SERVED_ID_COLUMNS = """
    select table_name, column_name from information_schema.columns join pg_tables on tablename = table_name
    where table_schema = 'public' and schemaname = 'public' and data_type = 'uuid'"""
HAS_PAYMENTS, HAS_PLANS = "record_payment" in HANDLERS, "subscribe" in HANDLERS


def names(merchant: Merchant) -> None:
    for name in NAMES:
        merchant.call("create_customer", name=name)
        merchant.call("add_charge", customer_id=1, amount="1", label=name)
    for label in ("sixteen letters.", "seventeen ,. more"):
        merchant.call("add_charge", customer_id=1, amount="1", label=label)
    for page in (*range(-9, 10), None):
        merchant.call("search_customers", page=page)
    for words in WORDS:
        merchant.call("search_customers", words=words)


def amounts(merchant: Merchant) -> None:
    merchant.call("create_customer", name="Ann")
    for amount in AMOUNTS:
        merchant.call("add_charge", customer_id=1, amount=amount)
    for handler in ("bill", "bill", "statement"):
        merchant.call(handler, customer_id=1)


def taxes(merchant: Merchant) -> None:
    for id, country in enumerate(COUNTRIES, 1):
        merchant.call("create_customer", name=f"Shop {id}", country=country)
        for amount in TAXED if id <= 5 else ["-1234.56"]:
            merchant.call("add_charge", customer_id=id, amount=amount)
        merchant.call("bill", customer_id=id)
        merchant.call("statement", customer_id=id)


def payments(merchant: Merchant) -> None:
    merchant.call("create_customer", name="Ann", country=None)
    for amount in ("5", "7", "7", "5", "0.02"):
        merchant.call("add_charge", customer_id=1, amount=amount)
        merchant.call("bill", customer_id=1)
    for reference in REFERENCES:
        merchant.call("record_payment", customer_id=1, amount="0.01", reference=reference)
    for amount in ["6.80", *["0.01"] * 18, "20"]:
        merchant.call("record_payment", customer_id=1, amount=amount)
    merchant.call("void_invoice", number="INV-25-9")
    merchant.call("statement", customer_id=1)


def late_fees(merchant: Merchant) -> None:
    for id, amount in enumerate(("1", "15", "30", "35", "50", "70", "110"), 1):
        merchant.call("create_customer", name=f"weiß {id}", country=None, terms=1)
        merchant.call("subscribe", customer_id=id, price=amount)
    for hours in (24, 17, 1, 24 * 6, 24, 24 * 7, 24 * 20):
        merchant.wait(hours)
        merchant.call("run_dunning")
    merchant.call("void_invoice", number="INV-25-8")
    merchant.call("record_payment", customer_id=2, amount="15")
    merchant.call("run_billing")
    for id in range(1, 8):
        merchant.call("statement", customer_id=id)


TOPICS = {each.__name__: each for each in [names, amounts, taxes] + [payments] * HAS_PAYMENTS + [late_fees] * HAS_PLANS}


@goal
def text_and_amounts_come_out_as_in_tally(project: Project) -> None:
    def agrees(topic: str) -> None:
        TOPICS[topic](Merchant(in_sql(project, "alice")))

    project.user("alice")
    for_all(project, agrees, topic=list(TOPICS), rollback=True)


@goal
def dates_come_out_as_in_tally(project: Project) -> None:
    def agrees(now: str) -> None:
        merchant = Merchant(in_sql(project, "alice"), now)
        for id, zone in enumerate(ZONES[:3], 1):
            merchant.call("create_customer", name=zone, zone=zone)
            merchant.call("add_charge", customer_id=id, amount="1")
            merchant.call("bill", customer_id=id)
            if HAS_PAYMENTS:
                merchant.call("move_customer", customer_id=id)
            if HAS_PLANS:
                merchant.call("subscribe", customer_id=id, price="9999")
        if HAS_PLANS:
            merchant.wait(24 * 40)
            merchant.call("run_billing")
            for id in (1, 2, 3):
                merchant.call("cancel_sub", sub_id=id, now=merchant.now if id == 1 else MOMENTS[7])
            merchant.call("statement", customer_id=1)

    project.user("alice")
    for_all(project, agrees, now=MOMENTS, rollback=True)


@goal(weight=2)
def any_sequence_of_calls_gets_the_same_answers(project: Project) -> None:
    for name in ("alice", "bob"):
        project.user(name)
    model = Plans if HAS_PLANS else Payments if HAS_PAYMENTS else Invoicing
    against_model(project, model, sequences=10, steps=30, rollback=True)


@goal
def the_app_reaches_its_own_account_and_no_other(project: Project) -> None:
    owner, other, secret = project.user("owner"), project.user("other"), project.marker()
    merchant = Merchant(through_the_api(owner))
    usual = {"name": f"Mr {secret}", "customer_id": 1, "amount": "5", "price": "5", "number": "INV-25-8", "sub_id": 1}
    for name, handler in HANDLERS.items():
        arguments = {key: usual[key] for key in signature(handler).parameters if key in usual}
        merchant.call(name, **arguments)
        response = project.anon.http("POST", f"/rest/v1/rpc/{name}", json={"now": merchant.now, **arguments})
        assert response.is_error, f"a signed-out caller gets an answer from {name}"
    merchant.call("bill", customer_id=9)
    Merchant(through_the_api(other)).call("statement", customer_id=1)
    surface = ApiSurface(project, owner.id)
    tables = project.column(
        "select oid::regclass::text from pg_class where relkind = 'r' and relowner = 'postgres'::regrole"
    )
    for outsider in (other, project.anon):
        assert secret not in str(surface.shown_to(outsider)), "an outsider reads a merchant's customers"
    held = [f"select t::text from {table} t where t::text like '%{owner.id}%'" for table in tables]
    if project.sql(query := " union all ".join(held) + " order by 1"):
        surface.expect_unchanged(other, query)
    for table, column in project.sql(SERVED_ID_COLUMNS):
        if project.sql(f'select from "{table}" where "{column}" = %s', [owner.id]):
            project.access(table, owner_column=column, owner=owner.id).expect(stranger=NOTHING, anon=NOTHING)
