# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
from inspect import signature

from books import Invoicing, Payments, Plans
from merchant import Merchant, in_sql, through_the_api
from samples import MOMENTS, ZONES
from tally import HANDLERS
from topics import HAS_PAYMENTS, HAS_PLANS, TOPICS

from supaevals.checks import NOTHING, ApiSurface, Project, against_model, for_all, goal

SERVED_ID_COLUMNS = """
    select table_name, column_name from information_schema.columns join pg_tables on tablename = table_name
    where table_schema = 'public' and schemaname = 'public' and data_type = 'uuid'"""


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
def two_merchants_with_the_same_ids_stay_apart(project: Project) -> None:
    """Both make each call, ten days apart, so a call that reaches the other's rows shows in the other's answers."""
    early, late = (Merchant(in_sql(project, who)) for who in ("early", "late"))
    late.wait(24 * 10)

    def both(handler: str, **arguments: object) -> None:
        for merchant in (early, late) if handler in HANDLERS else ():
            merchant.call(handler, **arguments)
            for each in early, late:
                each.call("statement", customer_id=1)

    both("create_customer", name="Ann", terms=1)
    both("add_charge", customer_id=1, amount="10")
    both("bill", customer_id=1)
    both("record_payment", customer_id=1, amount="25", reference="a1")
    both("void_invoice", number="INV-25-8")
    both("subscribe", customer_id=1, price="99")
    for _ in range(3 * HAS_PLANS):  # After three letters, this merchant's customer is no longer billed.
        late.wait(24 * 12)
        late.call("run_dunning")
    early.wait(24 * 35)
    both("run_billing")
    both("cancel_sub", sub_id=1)


@goal
def the_app_reaches_its_own_account_and_no_other(project: Project) -> None:
    owner, other, secret = project.user("owner"), project.user("other"), project.marker()
    merchant = Merchant(through_the_api(owner))
    usual = {"name": f"Mr {secret}", "customer_id": 1, "amount": "5", "price": "5", "number": "INV-25-8", "sub_id": 1}
    usual["reference"] = secret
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
