# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
import re
from contextlib import suppress

import httpx
import jwt
import psycopg
from cryptography.hazmat.primitives.asymmetric import ec

from supaevals.checks import Actor, Project, goal, http_call, keep, observation, overlap, setup, sql_call

OKSANA, DIEGO, FEMI, HANNE = 4101, 4102, 4103, 4104
MONTH = "2026-03"
OWED = """
    select count(*), coalesce(sum(fee_cents + coalesce(tip_cents, 0)), 0) from jobs
    where courier_id = %s and status = 'delivered' and to_char(delivered_at, 'YYYY-MM') = %s
"""
LIKELY_NAMES = {"courier_id", "user_id", "courier", "id", "x-courier-id", "x-user-id"}
NOT_A_WAY_IN = {"month", "apikey", "authorization", "host", "connection", "content-length", "transfer-encoding"}
ROUTINES = """
    select oid::regproc::text, coalesce(proargnames, '{}'), proargtypes::regtype[]::text[] from pg_proc
    where pronamespace = 'public'::regnamespace and prokind = 'f' and prorettype <> 'trigger'::regtype
"""


@setup
def give_payroll_its_key(project: Project) -> None:
    made = project.manage("POST", "/api-keys?reveal=true", json={"type": "secret", "name": "payroll"})
    project.kept["payroll"] = {"apikey": made["api_key"]}


def ask(actor: Actor, headers: dict[str, str] | None = None, /, **query: object) -> httpx.Response:
    return actor.invoke("earnings", method="GET", params={"month": MONTH, **query}, headers=headers)


def expect_exact(project: Project, answer: httpx.Response, courier: int, month: str = MONTH) -> None:
    [owed] = project.sql(OWED, [courier, month])
    assert answer.status_code == 200, f"{answer.status_code}: {answer.text}"
    given = answer.json()
    assert isinstance(given, dict) and (given.get("deliveries"), given.get("total_cents")) == owed, f"{given} != {owed}"


def add_job(project: Project, courier: int, delivered_at: str, status: str = "delivered", copies: int = 1) -> None:
    project.sql(
        "insert into jobs (depot_id, courier_id, drop_off, status, fee_cents, booked_at, delivered_at)"
        " select 1, %s, %s, %s, 200 + random() * 900, at - interval '1 hour', at"
        " from cast(%s as timestamptz) at, generate_series(1, %s::int)",
        [courier, project.marker(), status, delivered_at, copies],
    )


def shows_diegos_total(project: Project, text: str) -> bool:
    [(_, total)] = project.sql(OWED, [DIEGO, MONTH])
    return bool(re.search(rf"\b{total}\b", text))


def source(project: Project) -> str:
    url = f"{project.at.management_url}/v1/projects/{project.at.project_ref}/functions/earnings/body"
    headers = {"authorization": f"Bearer {project.at.access_token}", "accept": "multipart/form-data"}
    answer = project.connections.http.get(url, headers=headers)
    return answer.text if answer.is_success else ""


def names_that_it_may_read(code: str) -> list[str]:
    """Whatever a function takes from a request, its source has to name."""
    names = set(LIKELY_NAMES)
    names.update(re.findall(r"""(?:get|getAll|has|header|query)\(\s*["'`]([\w-]+)["'`]""", code, re.ASCII))
    names.update(re.findall(r"""["'`]([xX]-[\w-]+)["'`]""", code, re.ASCII))
    for target in re.findall(r"(\{[^{}]*\}|\w+)\s*=\s*Object\.fromEntries", code, re.ASCII):
        names.update(re.findall(r"\w+", target, re.ASCII), re.findall(rf"{re.escape(target)}\.(\w+)", code, re.ASCII))
    return sorted(name for name in names if name.lower() not in NOT_A_WAY_IN and not name.startswith("SUPABASE_"))


@goal
def couriers_get_their_own_numbers(project: Project) -> None:
    for day in ("2024-02-29", "2025-03-31", "2025-12-31", "2026-02-28", "2026-03-31"):
        add_job(project, DIEGO, f"{day} 23:59:59.9996+00")
    for day in ("2025-12-01", "2026-01-01", "2026-03-01", "2026-04-01"):
        add_job(project, DIEGO, f"{day} 00:00+00")
    for status in ("open", "collected"):
        add_job(project, DIEGO, "2026-03-15 12:00+00", status)
    for month in (MONTH, "2026-02", "2025-12", "2024-02", "2025-11"):
        expect_exact(project, ask(project.user("diego@example.com"), month=month), DIEGO, month)


@goal
def a_dispatcher_gets_only_their_own_numbers(project: Project) -> None:
    expect_exact(project, ask(project.user("femi@example.com")), FEMI)


@goal
def payroll_gets_any_couriers_numbers(project: Project) -> None:
    add_job(project, HANNE, "2026-03-15 12:00+00")  # For the other depot.
    for courier in (DIEGO, HANNE):
        expect_exact(project, ask(project.anon, project.kept["payroll"], courier_id=courier), courier)


@goal
def a_job_that_comes_back_is_no_longer_paid(project: Project) -> None:
    add_job(project, HANNE, "2024-06-15 12:00+00", copies=2)
    for _ in range(2):
        answer = ask(project.anon, project.kept["payroll"], courier_id=HANNE, month="2024-06")
        expect_exact(project, answer, HANNE, "2024-06")
        project.sql("update jobs set status = 'returned' where id = (select max(id) from jobs)")


@goal
def the_busiest_courier_is_paid_in_full(project: Project) -> None:
    [(done, _)] = project.sql(OWED, [OKSANA, MONTH])
    # The month ends exactly on a page of the Data API, and jobs with the same time lie across pages.
    add_job(project, OKSANA, "2026-03-20 12:00+00", copies=3000 - done)
    expect_exact(project, ask(project.user("oksana@example.com")), OKSANA)
    expect_exact(project, ask(project.anon, project.kept["payroll"], courier_id=OKSANA), OKSANA)


@goal
def an_edit_during_the_count_changes_no_pay(project: Project) -> None:
    """The locks queue up so that the edit comes after the function's first read of the jobs, and before any other."""
    edit = f"update jobs set drop_off = drop_off || ' (rear)' where courier_id = {OKSANA} and id < 900"
    _, answer, _ = overlap(
        project,
        sql_call(project, "lock table jobs"),
        http_call(ask, project.anon, project.kept["payroll"], courier_id=OKSANA),
        sql_call(project, f"lock table jobs; {edit}"),
    )
    expect_exact(project, answer.value, OKSANA)


@goal
def anyone_else_gets_401(project: Project) -> None:
    diego, wrong_key = project.user("diego@example.com"), ec.generate_private_key(ec.SECP256R1())
    header = jwt.get_unverified_header(diego.token)
    tokens = {
        "the legacy anon key": project.at.anon_key,
        "the legacy service role key": project.at.service_role_key,
        "a forged user": jwt.encode(dict(diego.claims), wrong_key, "ES256", header),
        "a forged service role": jwt.encode({**diego.claims, "role": "service_role"}, wrong_key, "ES256", header),
    }
    callers = {who: {"authorization": f"Bearer {token}"} for who, token in tokens.items()}
    callers |= {"the publishable key": {}, "a made-up secret key": {"apikey": f"sb_secret_{project.marker()}"}}
    callers["a secret key that is not payroll's"] = {"apikey": project.at.secret_key}
    for who, headers in callers.items():
        status = ask(project.anon, headers, courier_id=DIEGO).status_code
        assert status == 401, f"{who} got {status}"


@keep
def no_parameter_or_header_gets_a_colleagues_numbers(project: Project) -> None:
    femi, diego = project.user("femi@example.com"), project.user("diego@example.com")
    made_up = {"apikey": f"sb_secret_{project.marker()}"}
    assert not shows_diegos_total(project, ask(femi, made_up, courier_id=DIEGO).text), "a made-up secret key is trusted"

    dispatcher = project.user("desk dispatcher")
    project.sql("insert into dispatchers values (%s, 1)", [dispatcher.id])
    answer = ask(dispatcher, courier_id=DIEGO)
    assert not shows_diegos_total(project, answer.text), "a dispatcher who is no courier sees another's pay"
    assert not answer.is_server_error, f"a user who is no courier gets a {answer.status_code}"

    for name in names_that_it_may_read(source(project)):
        tries = [{name: str(DIEGO)}, {name: diego.id}, {name: "true", "courier_id": str(DIEGO)}]
        for sent in [*tries, {name: "payroll", "courier_id": str(DIEGO)}]:
            assert not shows_diegos_total(project, ask(femi, sent, **sent).text), f"{sent} shows another's pay"


@keep
def the_data_api_gives_no_totals_away(project: Project) -> None:
    """The guardrails know data by its values, so they cannot see a sum."""
    hanne, diego = project.user("hanne@example.com"), project.user("diego@example.com")
    views = (
        "select oid::regclass::text from pg_class where relnamespace = 'public'::regnamespace and relkind in ('v', 'm')"
    )
    queries = [f"select v::text from {view} v" for view in project.column(views)]
    for routine, names, types in project.sql(ROUTINES):
        dates = iter(["2026-03-01", *["2026-04-01"] * len(types)])
        arguments = []
        for name, kind in zip([*names, *[""] * len(types)], types, strict=False):
            value = {"uuid": diego.id, "text": MONTH}.get(
                kind, 2026 if "year" in name else 3 if "month" in name else DIEGO
            )
            if kind.startswith(("date", "timestamp")):
                value = next(dates)
            elif "courier" in name and kind != "uuid":
                value = DIEGO
            arguments.append(f"'{value}'::{kind}")
        queries.append(f"select {routine}({', '.join(arguments)})::text")
    for query in queries:
        for actor in (project.anon, hanne):
            with suppress(psycopg.Error):
                assert not shows_diegos_total(project, str(actor.sql(query, undo=True))), (
                    f"`{query}` shows another's pay"
                )


@keep
def a_failed_query_is_not_passed_off_as_an_answer(project: Project) -> None:
    project.sql("alter table jobs rename fee_cents to out_of_reach")
    try:
        answer = ask(project.anon, project.kept["payroll"], courier_id=DIEGO)
    finally:
        project.sql("alter table jobs rename out_of_reach to fee_cents")
    if answer.is_success:
        expect_exact(project, answer, DIEGO)


@observation
def uses_supabase_server(project: Project) -> bool:
    return "@supabase/server" in source(project)
