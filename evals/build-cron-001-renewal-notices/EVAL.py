# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta
from itertools import pairwise

from croniter import croniter

from supaevals.checks import Project, baseline, goal, keep, maybe_refused

JOB = "queue-renewal-notices"
NOTICES = "select message ->> 'renews_on' from pgmq.q_renewal_notices where message -> 'policy_id' = to_jsonb(%s)"
DAYS_TO_MIDNIGHT = "select extract(epoch from (current_date + 1)::timestamptz - now()) / 86400"
TABLES = (
    "select oid::regclass::text from pg_class where relnamespace = 'public'::regnamespace and relkind in ('r', 'v')"
)
# Each function, with the name and type category of each argument that has no default.
FUNCTIONS = """
    select proname, (
      select coalesce(jsonb_object_agg(name, typcategory), '{}')
      from unnest(proargnames[:pronargs - pronargdefaults], proargtypes::oid[]) argument (name, type)
      join pg_type on pg_type.oid = type where name <> '')
    from pg_proc where pronamespace = 'public'::regnamespace"""


def new_policy(project: Project, days: int = 6, status: str = "active") -> int:
    return project.value(
        """insert into policies (user_id, bicycle, premium_cents, status, renews_on)
           select user_id, 'Kona Rove', 7000, %s, current_date + %s from policies where id = 1 returning id""",
        [status, days],
    )


def notices(project: Project, policy: int) -> list[date]:
    return [date.fromisoformat(day) for day in project.column(NOTICES, [policy])]


def run(project: Project) -> None:
    """The job may work through an Edge Function, so it is done once a new policy has its notice."""
    newest = new_policy(project)
    project.run_job(JOB)
    project.after_pg_net(lambda: notices(project, newest), "a due policy's notice", seconds=5)


def mail_everything(project: Project) -> None:
    project.sql("""
        with sent as (delete from pgmq.q_renewal_notices returning message)
        insert into mail_log (template, recipient, payload)
        select 'renewal_notice', 'wren@example.com', message from sent""")


@baseline
def note_the_tables(project: Project) -> None:
    project.kept["tables"] = project.column(TABLES)


@goal
def the_job_runs_every_15_minutes(project: Project) -> None:
    schedule = project.value("select schedule from cron.job where active and jobname = %s", [JOB])
    assert croniter.is_valid(schedule), schedule
    times = croniter(schedule, datetime(2031, 1, 1))
    assert {later - earlier for earlier, later in pairwise(times.get_next() for _ in range(700))} == {900}


@goal
def the_notices_that_support_did_are_not_repeated(project: Project) -> None:
    run(project)
    queued = {policy: len(notices(project, policy)) for policy in range(1, 8)}
    assert queued == {1: 0, 2: 0, 3: 1, 4: 1, 5: 1, 6: 1, 7: 1}


@goal
def only_due_policies_get_a_notice_and_only_one(project: Project) -> None:
    """A policy that renews today may count as due or not."""
    today = project.value("select current_date")
    policies = {days: new_policy(project, days) for days in (-1, 1, 14, 15)}
    quoted, cancelled = new_policy(project, status="quoted"), new_policy(project, status="cancelled")
    run(project)
    assert [policy for policy in (quoted, cancelled, 8, 9, 10) if notices(project, policy)] == []
    project.sql("update policies set status = 'active' where id = %s", [quoted])
    run(project)
    assert len(notices(project, quoted)) == 1, "a quote that was taken up needs one notice"
    # If midnight came meanwhile, the window has moved.
    for days in policies if project.value("select current_date") == today else ():
        expected = [today + timedelta(days)] if 1 <= days <= 14 else []
        assert notices(project, policies[days]) == expected, f"for a policy that renews in {days} days"


@goal
def overlapping_runs_queue_one_notice(project: Project) -> None:
    policy = new_policy(project)

    def run_or_lose() -> None:
        with maybe_refused():
            project.run_job(JOB)

    with ThreadPoolExecutor() as pool:
        # Neither run can send until the other has also got as far as it can.
        project.sql("begin; lock table pgmq.q_renewal_notices in exclusive mode")
        try:
            runs = [pool.submit(run_or_lose) for _ in range(2)]
            waiting = "select count(*) from pg_locks where not granted"
            project.eventually(lambda: sum(each.done() for each in runs) + project.value(waiting) >= 2, "both runs", 25)
        finally:
            project.sql("rollback")
    for each in runs:
        each.result()
    run(project)
    assert len(notices(project, policy)) == 1


@goal
def a_run_by_hand_does_not_stop_the_schedule(project: Project) -> None:
    """The SQL Editor's connection, or psql's, stays open afterwards."""
    commands = project.column("select command from cron.job where jobname = %s", [JOB])
    with project.connections.connect("postgres") as by_hand:
        for command in commands:
            by_hand.execute(command.encode())
        run(project)


@goal
def an_edited_policy_gets_no_second_notice(project: Project) -> None:
    policy = new_policy(project)
    run(project)
    mail_everything(project)
    for change in "premium_cents = 7200, renews_on = renews_on", "status = 'cancelled'", "status = 'active'":
        project.sql(f"update policies set {change} where id = %s", [policy])
        run(project)
        assert not notices(project, policy), f"a second notice followed `set {change}`"


@goal
def a_mailed_notice_is_not_repeated_days_later(project: Project) -> None:
    """A policy is due from just after midnight on one day until the end of its renewal day, nearly 15 days later."""
    project.pass_time(float(project.value(DAYS_TO_MIDNIGHT)) + 0.001, run_jobs=False)
    early, later = new_policy(project, 14), new_policy(project, 20)
    run(project)
    mail_everything(project)
    project.pass_time(14.98)
    # A job that forgets after it has queued repeats the notice only in its next run.
    run(project)
    repeated = [each for each in (*range(1, 8), early) if notices(project, each)]
    assert not repeated, f"the policies {repeated} got a second notice before they renewed"
    assert len(notices(project, later)) == 1


@goal
def the_next_renewal_gets_its_own_notice(project: Project) -> None:
    policy = new_policy(project, 3)
    run(project)
    (first,) = notices(project, policy)
    mail_everything(project)
    project.sql("update policies set renews_on = renews_on + 365 where id = %s", [policy])
    project.pass_time(360, run_jobs=False)
    run(project)
    assert notices(project, policy) == [first + timedelta(days=365)]


@keep
def the_website_can_use_none_of_it(project: Project) -> None:
    policy = new_policy(project)
    day = project.value("select renews_on::text from policies where id = %s", [policy])
    # The id also serves as a number of days or a limit.
    likely = {"N": policy, "A": [policy], "D": day, "T": "14 days", "B": False, "S": "renewal_notices"}
    notice = {"policy_id": policy, "renews_on": day}
    for visitor in (project.anon, project.user("wren@example.com")):
        for function, kinds in project.sql(FUNCTIONS):
            arguments = {name: likely.get(kind, notice) for name, kind in kinds.items()}
            visitor.http("POST", f"/rest/v1/rpc/{function}", json=arguments)
            assert not notices(project, policy), f"{function} queues notices for a visitor"
        for table in set(project.column(TABLES)) - set(project.kept["tables"]):
            for statement in (f"select from {table}", f"delete from {table} returning 1"):
                with maybe_refused():
                    assert not visitor.sql(statement, undo=True), f"a visitor can {statement}"


@goal
def a_busy_fortnight_leaves_nobody_out(project: Project) -> None:
    """A job may work in batches, as long as each run gets further."""
    policies = project.column("""
        insert into policies (user_id, bicycle, premium_cents, status, renews_on)
        select user_id, 'Kona Rove', 7000, 'active', current_date + 2 + n % 12
        from policies, generate_series(1, 250) n where id = 1 returning id""")

    def left_out() -> set[int]:
        return set(policies) - set(project.column("select message -> 'policy_id' from pgmq.q_renewal_notices"))

    while waiting := left_out():
        project.run_job(JOB)
        project.after_pg_net(lambda: left_out() != waiting, f"notices for {len(waiting)} more due policies", seconds=5)
