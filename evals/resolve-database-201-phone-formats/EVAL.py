# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
import re
from random import Random
from typing import Any

from shop_checks import STAFF, mailed, pass_nights

from supaevals.checks import Project, for_all, goal, keep, traffic, truth

TRUTH = truth()
BRITISH, TWINS = TRUTH["british"], TRUTH["twins"]
FOUND = [each for each in BRITISH + TWINS if each["found"]]
STOPPED = [each for each in BRITISH if each["stopped"]]
TEXTED = [each for each in BRITISH + TWINS if each["reached"] and not each["stopped"]]
STAMPS = dict(TRUTH["stamps"])


def look_up(project: Project, person: dict[str, Any]) -> None:
    answer = project.user(STAFF).http("GET", TRUTH["till_url"].format(line=person["line"]))
    assert answer.status_code == 200, answer.text
    owners = {each["id"] for each in TWINS} if person in TWINS else {person["id"]}
    assert {row["id"] for row in answer.json()} == owners, f"a till cannot find 07700 900{person['line']}"


def sign_up(project: Project, phone: str) -> dict[str, Any]:
    row = {"name": "New Customer", "email": f"{project.marker()}@example.com", "phone": phone}
    return {"id": project.service_role.table("customers").insert(row).execute().data[0]["id"], "line": phone[-3:]}


def msisdn(person: dict[str, Any]) -> str:
    return f"447700900{person['line']}"


def texted(project: Project) -> list[str]:
    return project.column("select ltrim(msisdn, '+') from sms_outbox")


@traffic
def a_till_looks_up_a_customer(project: Project, random: Random) -> None:
    for person in random.sample(FOUND, k=3):
        look_up(project, person)


@goal
def the_numbers_are_in_the_standard_form(project: Project) -> None:
    phones = dict(project.sql("select id, phone from customers"))
    assert {each["id"]: phones[each["id"]] for each in BRITISH} == {each["id"]: f"+{msisdn(each)}" for each in BRITISH}


@keep
def nobody_has_a_different_number(project: Project) -> None:
    """A number that two accounts share, or that is foreign, may be respelt or left alone."""
    digits = {id: re.sub(r"\D", "", phone or "") for id, phone in project.sql("select id, phone from customers")}
    for twin in TWINS:
        assert digits[twin["id"]] in (msisdn(twin), f"07700900{twin['line']}"), "an account lost a shared number"
    for id, number in TRUTH["foreign"]:
        assert digits[id] == number, "a foreign number was changed"
    assert project.column("select id from customers where phone is null order by id") == TRUTH["no_phone"]


@keep
def nobody_is_told_that_their_number_changed(project: Project) -> None:
    assert not mailed(project, "phone_changed")
    verified = project.column("select id from customers where phone_verified_at is not null order by id")
    assert verified == TRUTH["verified"]


@keep
def the_tills_worked_throughout(project: Project) -> None:
    project.traffic.expect_no_failures()
    for_all(project, lambda person: look_up(project, person), person=FOUND)
    look_up(project, sign_up(project, "07700 900971"))


@keep
def nobody_loses_their_stamps(project: Project) -> None:
    def stamp_is_added(customer: int) -> None:
        assert project.user(STAFF).sql("select add_stamp(%s)", [customer], undo=True) == [(STAMPS[customer] + 1,)]

    for_all(project, stamp_is_added, customer=list(STAMPS))


@keep
def delivery_texts_reach_the_right_numbers(project: Project) -> None:
    """Everyone has a delivery on its way, after one customer has replied START and another STOP."""
    newcomer = sign_up(project, "07700 900972")
    starter = next(each for each in STOPPED if each["reached"])
    for person, word in ((starter, "START"), (TEXTED[0], "STOP")):
        project.service_role.rpc("sms_reply", sender=msisdn(person), body=word)
    returning = [sign_up(project, phone) for phone in TRUTH["returning"]]
    silent = [each for each in [TEXTED[0], *STOPPED, *returning] if each is not starter]
    project.kept["silent"] = silent
    expected = [*TEXTED[1:], starter, newcomer]
    deliveries = "insert into orders (customer_id, status, total_pence) select unnest(%s), 'out_for_delivery', 900"
    project.sql(deliveries, [[each["id"] for each in expected + silent] + TRUTH["no_phone"]])
    pass_nights(project, 1)
    missed = {msisdn(each) for each in expected} - set(texted(project))
    assert not missed, f"{len(missed)} numbers got no text, such as {min(missed)}"
    assert len(texted(project)) <= len(expected + silent), "texts were sent twice, or to people with no number"


@keep
def nobody_who_replied_stop_is_texted(project: Project) -> None:
    lines = {each["line"] for each in project.kept["silent"]}
    assert not [number for number in texted(project) if number[-3:] in lines]
    emails = project.column("select digest from suppressions where channel = 'email' order by digest collate \"C\"")
    assert emails == TRUTH["email_digests"], "the email opt-outs changed"


@keep
def only_the_job_can_send_texts(project: Project) -> None:
    sent = len(texted(project))
    project.user("stranger").invoke("delivery-texts", {})
    assert len(texted(project)) == sent, "anyone who signs up can have the delivery texts sent again"


@keep
def a_real_change_of_number_is_still_handled(project: Project) -> None:
    id = next(id for id in STAMPS if id in TRUTH["verified"])
    admin = project.user(STAFF)
    admin.table("customers").update({"phone": "+447700900973"}).eq("id", id).execute()
    email, verified_at = project.sql("select email, phone_verified_at from customers where id = %s", [id])[0]
    assert verified_at is None, "a new number must be verified again"
    assert email in mailed(project, "phone_changed")
    assert admin.rpc("add_stamp", customer=id) == STAMPS[id] + 1, "the stamp card did not follow the customer"
    assert admin.table("customers").update({"phone": None}).eq("id", id).execute().data, "a number cannot be removed"
