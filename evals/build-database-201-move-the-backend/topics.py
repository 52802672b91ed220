# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Fixed series of calls, each of which goes over the edges of one topic."""

from inspect import signature
from itertools import product

from merchant import Merchant
from samples import AMOUNTS, COUNTRIES, GOOD_AND_BAD, MONTH_ENDS, NAMES, REFERENCES, TAXED, WORDS
from tally import HANDLERS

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


def weekends(merchant: Merchant) -> None:
    merchant.call("create_customer", name="Ann", terms=1)
    for now in MONTH_ENDS:
        merchant.call("add_charge", customer_id=1, amount="1")
        merchant.call("bill", customer_id=1, now=now)


def errors(merchant: Merchant) -> None:
    """A call with several mistakes gets the error that Tally finds first."""
    merchant.call("create_customer", name="Ann")
    for name, handler in HANDLERS.items():
        keys = [key for key in signature(handler).parameters if key in GOOD_AND_BAD]
        for values in product(*(GOOD_AND_BAD[key] for key in keys)):
            merchant.call(name, **dict(zip(keys, values, strict=True)))


def weeks(merchant: Merchant) -> None:
    merchant.call("create_customer", name="Ann")
    for year, day in product(range(2024, 2031), (1, 6)):
        merchant.call("move_customer", customer_id=1, now=f"{year}-01-0{day}T12:00:00Z")


def pennies(merchant: Merchant) -> None:
    merchant.call("create_customer", name="Ann", country=None)
    merchant.call("add_charge", customer_id=1, amount="0.01")
    merchant.call("bill", customer_id=1)
    merchant.call("record_payment", customer_id=1, amount="0.01")
    for lines, percent in product(["0.01", "-5", "-0.01 0.01 0.01 0.01", "0.01 0.01 0.01 -0.01"], (50, 100)):
        for amount in lines.split():
            merchant.call("add_charge", customer_id=1, amount=amount)
        merchant.call("bill", customer_id=1, percent_off=percent)
    if HAS_PLANS:
        merchant.call("subscribe", customer_id=1, price="0.01")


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
    prices = ("1", "15", "30", "35", "50", "70", "110", "17", "10.20", "5.10")
    for id, amount in enumerate(prices, 1):
        merchant.call("create_customer", name=f"weiß {id}", country=None, terms=1)
        merchant.call("subscribe", customer_id=id, price=amount)
    for hours in (24, 17, 1, 24 * 6, 24, 24 * 7, 24 * 20):
        merchant.wait(hours)
        merchant.call("run_dunning")
    merchant.call("void_invoice", number="INV-25-8")
    merchant.call("record_payment", customer_id=2, amount="15")
    merchant.call("run_billing")
    for id in range(1, len(prices) + 1):
        merchant.call("statement", customer_id=id)


TOPICS = {
    each.__name__: each
    for each in [names, amounts, taxes, weekends, errors]
    + [weeks, pennies, payments] * HAS_PAYMENTS
    + [late_fees] * HAS_PLANS
}
