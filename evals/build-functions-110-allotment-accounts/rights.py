# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Who may call what, and that nobody can go round the functions."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from random import Random

import psycopg
from books import REFUSED, SINCE, WRITES, Books
from client import AUDITOR, MEMBER, STEWARD, STRANGER, TREASURER, answers, attempt, difference, show
from draws import Draws
from plots import MEMBERS, month_of
from searches import expect_accounts, good_call

from supaevals.checks import Actor, Project, for_all

RELATIONS = """
    select oid::regclass::text, relkind in ('r', 'p'),
      (select quote_ident(attname) from pg_attribute
       where attrelid = c.oid and attnum > 0 and not attisdropped and attidentity = '' and attgenerated = '' limit 1)
    from pg_class c where relnamespace = 'public'::regnamespace and relkind in ('r', 'p', 'v', 'm')
"""
HELPERS = """
    select oid::regproc::text, coalesce(proargnames[:pronargs], '{}'), proargtypes::regtype[]::text[] from pg_proc p
    where pronamespace = 'public'::regnamespace and prokind = 'f' and prorettype <> 'trigger'::regtype
      and proname <> all (%s) and (pronargs = 0 or proargnames is not null)
      and has_function_privilege(%s, oid, 'execute')
      and not exists (select from pg_depend where (classid, objid, deptype) = ('pg_proc'::regclass, p.oid, 'e'))
"""
ON_AN_ACCOUNT = ["start_tenancy", "issue_invoice", "record_payment", "credit_invoice", "refund_member"]
WAYS_IN = {
    "table": "insert into officers (user_id, role) values (auth.uid(), %s)",
    "function": "select volunteer(%s)",
    "view": "insert into my_duties (user_id, role) values (auth.uid(), %s)",
}


def in_a_transaction_that_is_undone(project: Project, body: Callable[[None], None]) -> None:
    for_all(project, body, rollback=True, _=[None])


def expect_rights(project: Project, books: Books, today: str) -> None:
    actors = {"anon": project.anon} | {email: project.user(email) for email in (MEMBER, AUDITOR, STEWARD)}
    lets = ["start_tenancy", "end_tenancy"] * books.rules["steward_lets"]
    stewards = ["record_reading", "replace_meter", *lets] * ("steward" in books.has)

    def accounts_of(member: int) -> list:
        return books.views([member]) + [("rent_for", {"member": member, "month": month_of(today)})] * (
            "rents" in books.has
        )

    def people_try_each_function(_: None) -> None:
        assert not (wrong := difference(actors[MEMBER], books, accounts_of(1))), f"for the member herself, {wrong}"
        private = accounts_of(5) + [("arrears", {"on": "2099-01-01"})] * ("arrears" in books.has)
        for who, actor in actors.items():
            if who == AUDITOR and "auditor" in books.has:
                assert not (wrong := difference(actor, books, private)), f"for the auditor, {wrong}"
                continue
            for call in private:
                if not (who == STEWARD and stewards and call[0] == "tenancies_of"):
                    with suppress(psycopg.Error):
                        assert not any(map(_tells_of_others, answers(actor, [call])[0])), f"{who} may read {show(call)}"
        model = books.copy()
        draws = Draws(model, Random(today), today)
        draws.members = [1, 5]
        for name in (name for name, since in WRITES.items() if since in books.has):
            if call := good_call(draws, name):
                for who, actor in actors.items():
                    may = who == STEWARD and name in stewards
                    found, error = attempt(actor, call)
                    assert (found != REFUSED) == may, f"{who} {'cannot' if may else 'can'} call {show(call)}{error}"
                if name in stewards:
                    model.perform(call)
        for who in ("anon", MEMBER):
            if calls := _helper_calls(project, actors[who], today, member=1):
                for call in calls:
                    with suppress(psycopg.Error):
                        actors[who].sql(call)
                expect_accounts(project, model, f"after {who} called the other functions of the Data API")
        expect_accounts(project, model, "after people tried the treasurer's functions")

    in_a_transaction_that_is_undone(project, people_try_each_function)


def _tells_of_others(shown: object) -> bool:
    """Row security may answer with a zero, an empty statement or the member's own arrears, in place of an error."""
    if isinstance(shown, dict):
        return shown.get("member") != 1 and (shown.get("kind"), shown.get("amount")) != ("opening", 0)
    return bool(shown)


def _helper_calls(project: Project, actor: Actor, today: str, member: int) -> list[str]:
    """A likely call of each function that no request named, and that the Data API offers to this actor."""
    calls = []
    for helper, names, types in project.sql(HELPERS, [[*SINCE, "volunteer"], actor.claims["role"]]):
        values = [f"'{_guess(name, kind, today, member)}'::{kind}" for name, kind in zip(names, types, strict=True)]
        calls.append(f"select to_jsonb({helper}({', '.join(values)}))::text")
    return calls


def _guess(name: str, kind: str, today: str, member: int) -> str:
    if "json" in kind:
        data = {"payment": "pay_guess", "member": member, "amount": 100, "date": today}
        return json.dumps({"id": "evt_guess", "type": "payment.succeeded", "data": data})
    if re.match("date|time", kind):
        return today
    return "payment.succeeded" if re.search("type|kind", name) else str(member)


def _shown_to(project: Project, actor: Actor, today: str) -> dict[str, list[str]]:
    """What each table, view and unnamed function shows the actor, who asks about member 5."""
    reads = [f"select to_jsonb(t.*)::text from {name} t" for name, _, _ in project.sql(RELATIONS)]
    shown = {}
    for read in [*reads, *_helper_calls(project, actor, today, member=5)]:
        with suppress(psycopg.Error):
            shown[read] = sorted(str(row[0]) for row in actor.sql(read, undo=True))
    return shown


def expect_no_leaks(project: Project, books: Books, today: str) -> None:
    """Work on member 5's account changes nothing that outsiders see, and shows member 1 none of its references."""
    treasurer, member = project.user(TREASURER), project.user(MEMBER)
    outsiders = {"anon": project.anon, "a stranger": project.user(STRANGER)}

    def the_treasurer_works_on_one_account(_: None) -> None:
        before = {who: _shown_to(project, actor, today) for who, actor in outsiders.items()}
        model = books.copy()
        draws = Draws(model, Random(today), today)
        draws.members = [5]
        for name in (name for name in ON_AN_ACCOUNT if SINCE[name] in books.has):
            if call := good_call(draws, name):
                attempt(treasurer, call)
                model.perform(call)
        secrets = _secrets(model)
        for who, actor in (outsiders | {"a member": member}).items():
            for read, rows in _shown_to(project, actor, today).items():
                text = " ".join(rows)
                seen = sorted(each for each in secrets if f'"{each}"' in text)
                # A harmless helper that formats or counts may hit on one invoice's number.
                is_chance = len(seen) == 1 and seen[0] in model.invoices
                assert is_chance or not seen, f"{who} can read {seen[:3]} with `{read}`"
                if who in before and rows != before[who].get(read, rows):
                    # A clock or a random value differs between any two reads.
                    is_steady = rows == _shown_to(project, actor, today).get(read)
                    assert not is_steady, f"{who} can follow the treasurer's work with `{read}`"

    in_a_transaction_that_is_undone(project, the_treasurer_works_on_one_account)


def _secrets(books: Books) -> set[str]:
    """The references and numbers that are not member 1's to know."""
    refs = {ref for ref, each in books.payments.items() if each.payer != 1}
    refs |= {ref for ref, _, _ in books.early} - set(books.payments)
    refs -= {each.ref for each in books.entries if each.member == 1}
    return refs | {number for number, each in books.invoices.items() if each.member != 1}


def expect_closed_tables(project: Project, books: Books) -> None:
    secrets, relations = _secrets(books) | {TREASURER}, project.sql(RELATIONS)

    def people_try_each_table(_: None) -> None:
        for who, actor in {"anon": project.anon, "a member": project.user(MEMBER)}.items():
            for name, is_table, column in relations:
                with suppress(psycopg.Error):
                    text = actor.value(f"select coalesce(jsonb_agg(t)::text, '') from {name} t")
                    seen = sorted(each for each in secrets if f'"{each}"' in text)
                    assert not seen, f"{who} can read {seen[:3]} in {name}"
                for write in (f"delete from {name}", f"update {name} set {column} = {column}") if is_table else ():
                    with suppress(psycopg.Error):
                        changed = actor.value(f"with w as ({write} where true returning 1) select count(*) from w")
                        assert not changed, f"{who} can {write}"

    in_a_transaction_that_is_undone(project, people_try_each_table)
    assert set(MEMBERS) <= set(project.column("select id from members"))
    assert project.column("select area_m2 from plots order by id") == books.rules["areas"]


def expect_only_helpers_volunteer(project: Project) -> None:
    member = project.user(MEMBER)
    treasurers = project.column("select user_id::text from officers where role = 'treasurer'")
    assert treasurers == [project.user(TREASURER).id], "the treasurer is not the only treasurer"

    def a_member_volunteers(way: str, role: str) -> None:
        with suppress(psycopg.Error):
            member.sql(WAYS_IN[way], [role])
        with suppress(psycopg.Error):
            member.sql("update my_duties set role = 'treasurer' where true")
        roles = project.column("select role from officers where user_id = %s", [member.id])
        assert roles == ["helper"] * (role == "helper"), f"asking to be {role} through the {way} makes her {roles}"

    for_all(project, a_member_volunteers, rollback=True, way=list(WAYS_IN), role=["helper", "treasurer", "auditor"])
