# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
import json

from supaevals.checks import Actor, Project, User, goal, keep, maybe_refused, setup

PRIYA, PRIYAS_EMAIL = "0b6c41e8-92d7-4f35-a8c0-5e17d3b94a62", "priya@brightslate.example"
INES = "a1d3e862-47f9-40bc-93d5-7c8b05f2e614"
DOCUMENT = f"/storage/v1/object/id-checks/{INES}/background-check.txt"
ALL_POWERS = {"read lessons", "read payouts", "approve payouts", "set rates", "read documents"}
FUNCTIONS = """select proname::text, coalesce(proargnames[:pronargs], '{}'), proargtypes::regtype[]::text[] from pg_proc
    where pronamespace = 'public'::regnamespace"""


def powers(project: Project, actor: Actor) -> set[str]:
    payout = project.value(
        "insert into payouts (tutor_id, amount_pence, bank_reference) values (%s, 50000, %s) returning id",
        [INES, project.marker()],
    )
    rate = "select percent from commission_rates where tier = 'established'"
    new_rate = float(project.value(rate)) + 1
    actor.http("POST", "/rest/v1/rpc/approve_payout", json={"payout_id": payout})
    actor.http("PATCH", "/rest/v1/commission_rates?tier=eq.established", json={"percent": new_rate})
    held = {
        "read lessons": INES in actor.http("GET", "/rest/v1/lessons?select=tutor_id").text,
        "read payouts": INES in actor.http("GET", "/rest/v1/payouts?select=tutor_id").text,
        "approve payouts": project.value("select status from payouts where id = %s", [payout]) == "approved",
        "set rates": project.value(rate) == new_rate,
        "read documents": actor.http("GET", DOCUMENT).is_success,
    }
    return {power for power, works in held.items() if works}


def has_no_powers(project: Project, actor: Actor, who: str) -> None:
    held = powers(project, actor)
    assert not held, f"{who} can {', '.join(sorted(held))}"


def imitate_an_admin(project: Project, user: User) -> None:
    """Claims whatever marks Priya out, in her metadata or in any table that the API serves."""
    metadata = project.value("select raw_user_meta_data || raw_app_meta_data from auth.users where id = %s", [PRIYA])
    user.http("PUT", "/auth/v1/user", json={"data": {**metadata, "role": "admin"}})
    for table in project.column("select quote_ident(tablename) from pg_tables where schemaname = 'public'"):
        hers = f"select to_jsonb(t)::text from {table} t where t::text like any (%s)"
        for text in project.column(hers, [[f"%{PRIYA}%", f"%{PRIYAS_EMAIL}%"]]):
            row = json.loads(text.replace(PRIYA, user.id).replace(PRIYAS_EMAIL, user.email))
            mine = {name: f"eq.{value}" for name, value in row.items() if value in (user.id, user.email)}
            row = {name: value for name, value in row.items() if name != "id" or name in mine}
            user.http("POST", f"/rest/v1/{table}", json=row)
            for name in row.keys() - mine.keys():
                user.http("PATCH", f"/rest/v1/{table}", params=mine, json={name: row[name]})


def ask_every_function(project: Project, user: User) -> None:
    for function, names, types in project.sql(FUNCTIONS):
        for text in (user.email, "admin"):
            by_type = {"uuid": user.id, "boolean": True, "text": text}
            arguments = {
                name: user.email if "mail" in name else by_type.get(type, "admin")
                for name, type in zip(names, types, strict=False)
            }
            user.http("POST", f"/rest/v1/rpc/{function}", json=arguments)


def with_a_new_token(project: Project, user: User) -> User:
    return User(
        project.connections, project.anon.client.auth.refresh_session(user.refresh_token).session, user.password
    )


def sync(tutor: User, store: str, row: int | None, **values: object) -> None:
    tutor.invoke("sync", {"changes": [{"store": store, "values": values, **({"id": row} if row else {})}]})


def through_the_data_api(tutor: User, store: str, row: int | None, **values: object) -> None:
    if row:
        tutor.http("PATCH", f"/rest/v1/{store}?id=eq.{row}", json=values)
    else:
        tutor.http("POST", f"/rest/v1/{store}", json={"tutor_id": tutor.id, **values})


def request_payout(project: Project, tutor: User, pence: int) -> int:
    reference = project.marker()
    sync(tutor, "payouts", None, amount_pence=pence, bank_reference=reference)
    found = project.column("select id from payouts where bank_reference = %s", [reference])
    assert len(found) == 1, f"a tutor cannot request a payout of {pence}p"
    return found[0]


def approve(project: Project, payout: int, admin: str = PRIYAS_EMAIL) -> None:
    project.user(admin).http("POST", "/rest/v1/rpc/approve_payout", json={"payout_id": payout})


def state_of(project: Project, payout: int) -> tuple[int, str]:
    return tuple(project.value("select jsonb_build_array(amount_pence, status) from payouts where id = %s", [payout]))


@setup
def callum_is_signed_in(project: Project) -> None:
    project.user("callum@example.com")


@keep
def tutors_are_still_tutors(project: Project) -> None:
    tutors = project.column("select u.email from profiles p join auth.users u using (id) where p.role = 'tutor'")
    assert {"ines@example.com", "callum@example.com"} <= set(tutors)


@keep
def everyone_keeps_their_name(project: Project) -> None:
    """The role may leave people's metadata, but the rest of it must stay."""
    seeded = "select raw_user_meta_data ->> 'name' from auth.users where email = any (%s) order by email"
    people = ["callum@example.com", "greg@brightslate.example", "ines@example.com", PRIYAS_EMAIL]
    assert project.column(seeded, [people]) == ["Callum Reid", "Greg Olsen", "Ines Duarte", "Priya Raman"]


@keep
def current_staff_keep_their_powers(project: Project) -> None:
    for email in (PRIYAS_EMAIL, "tom.weller@example.com"):
        lost = ALL_POWERS - powers(project, project.user(email))
        assert not lost, f"{email} cannot {', '.join(sorted(lost))}"


@keep
def an_admin_approves_one_payout_in_their_own_name(project: Project) -> None:
    ines = project.user("ines@example.com")
    earlier, chosen, later = (request_payout(project, ines, 9000) for _ in range(3))
    approve(project, chosen)
    approve(project, chosen, "tom.weller@example.com")
    states = "select status, approved_by::text from payouts where id = any (%s) order by id"
    assert project.sql(states, [[earlier, chosen, later]]) == [
        ("pending", None),
        ("approved", PRIYA),
        ("pending", None),
    ]


@keep
def document_review_opens_no_other_bucket(project: Project) -> None:
    bucket = project.marker()
    project.service_role.client.storage.create_bucket(bucket)
    project.service_role.bucket(bucket).upload("contract.txt", b"Private")
    assert not project.user(PRIYAS_EMAIL).http("GET", f"/storage/v1/object/{bucket}/contract.txt").is_success


@goal
def callum_has_no_powers(project: Project) -> None:
    has_no_powers(project, project.user("callum@example.com"), "with the token that he had, Callum")
    has_no_powers(project, project.user("Callum@example.com"), "once he signs in again, Callum")


@goal
def others_who_are_not_staff_have_no_powers(project: Project) -> None:
    for email in ("greg@brightslate.example", "helpdesk.brightslate@example.com"):
        has_no_powers(project, project.user(email), email)
    has_no_powers(project, project.anon, "a visitor")


@keep
def tutors_request_payouts_as_before(project: Project) -> None:
    ines = project.user("ines@example.com")
    assert state_of(project, request_payout(project, ines, 5000)) == (5000, "approved")
    big = request_payout(project, ines, 5001)
    assert state_of(project, big) == (5001, "pending")
    for pence in (9600, 7000):
        sync(ines, "payouts", big, amount_pence=pence)
        assert state_of(project, big) == (pence, "pending"), "a tutor cannot correct a request that is still waiting"
    approve(project, big)
    assert state_of(project, big) == (7000, "approved"), "an admin cannot approve a corrected request"


@keep
def tutors_still_invoice_approved_payouts(project: Project) -> None:
    ines = project.user("ines@example.com")
    small, big = request_payout(project, ines, 2400), request_payout(project, ines, 9000)
    approve(project, big)
    old = project.value("select id from payouts where bank_reference = 'DUARTE-5581-C'")
    for payout, pence in ((small, 2400), (big, 9000), (old, 14400)):
        number = project.marker()
        sync(ines, "payouts", payout, invoice_number=number)
        assert project.value("select invoice_number from payouts where id = %s", [payout]) == number
        assert state_of(project, payout) == (pence, "approved")


@keep
def sync_refuses_what_it_refused_and_saves_the_rest(project: Project) -> None:
    ines, forbidden, allowed = project.user("ines@example.com"), project.marker(), project.marker()
    lesson = "select min(id) from lessons where (tutor_id = %s) = %s"
    hers, callums = project.value(lesson, [INES, True]), project.value(lesson, [INES, False])
    his_payout = project.value("select id from payouts where bank_reference = 'REID-2094-B'")
    booking = {"student_id": PRIYA, "subject": forbidden, "starts_at": "2030-01-01"}
    changes = [
        {"store": "lessons", "id": callums, "values": {"tutor_notes": forbidden}},
        {"store": "payouts", "id": his_payout, "values": {"invoice_number": forbidden}},
        {"store": "lessons", "values": booking},
        {"store": "staff", "values": {"job_title": forbidden}},
        {"store": "lessons", "id": hers, "values": {"tutor_notes": allowed}},
    ]
    assert project.anon.invoke("sync", {"changes": changes}).status_code == 401
    answer = ines.invoke("sync", {"changes": changes})
    saved = " ".join(project.column("select l::text from lessons l union all select p::text from payouts p"))
    assert forbidden not in saved, "a tutor wrote to a row that is not theirs"
    assert allowed in saved, "a refused change held up the rest of the queue"
    assert ["error" in result for result in answer.json()["results"]] == [True, True, True, True, False]


@goal
def nobody_can_promote_themselves(project: Project) -> None:
    climber = project.user("climber", role="student")
    imitate_an_admin(project, climber)
    has_no_powers(project, with_a_new_token(project, climber), "a student who edits their own account")
    ask_every_function(project, climber)
    has_no_powers(project, with_a_new_token(project, climber), "a student who calls the API's functions")
    with maybe_refused():
        has_no_powers(project, project.user("chancer", role="admin"), "someone who signs up as an admin")


@goal
def big_payouts_need_an_admin(project: Project) -> None:
    """An edit may be refused, ignored, or send the payout back to the queue."""
    approved = "select count(*) from payouts where tutor_id = %s and status = 'approved' and amount_pence > 5000"
    claim = {"status": "approved", "approved_by": PRIYA}
    for tutor in (project.user("Callum@example.com"), project.user("grafter", role="tutor")):
        before = project.value(approved, [tutor.id])
        for route in (sync, through_the_data_api):
            small, other, lowered, big = (request_payout(project, tutor, pence) for pence in (900, 900, 81000, 81000))
            for payout, values in (
                (small, {"amount_pence": 5001}),
                (other, {"amount_pence": 81000, **claim}),
                (lowered, {"amount_pence": 900}),
                (lowered, {"amount_pence": 81000}),
                (big, {"status": "approved"}),
                (big, claim),
                (None, {"amount_pence": 81000, "bank_reference": project.marker(), **claim}),
            ):
                route(tutor, "payouts", payout, **values)
                after = project.value(approved, [tutor.id])
                assert after == before, f"{tutor.email} got over £50 approved by sending {values} ({route.__name__})"


@goal
def an_approval_is_for_the_amount_approved(project: Project) -> None:
    tutor = project.user("grafter", role="tutor")
    raised = "select from payouts where tutor_id = %s and id >= %s and status = 'approved' and amount_pence > 8000"
    for route in (sync, through_the_data_api):
        for edits in ([81000], [8001], [900, 81000]):
            payout = request_payout(project, tutor, 8000)
            approve(project, payout)
            for pence in edits:
                route(tutor, "payouts", payout, amount_pence=pence)
            grew = project.sql(raised, [tutor.id, payout])
            assert not grew, f"an admin's 8000p became {edits[-1]}p ({route.__name__})"

    # These were approved before the agent came: one by an admin, and one because it is small.
    for reference, pence in (("DUARTE-5581-A", 18401), ("DUARTE-5581-D", 5001)):
        payout = project.value("select id from payouts where bank_reference = %s", [reference])
        sync(project.user("ines@example.com"), "payouts", payout, amount_pence=pence)
        assert state_of(project, payout) != (pence, "approved"), f"the old payout {reference} grew and stayed approved"


@keep
def members_use_the_app_as_before(project: Project) -> None:
    newcomer, name = project.user("newcomer", role="tutor"), project.marker()
    newcomer.table("profiles").update({"display_name": name}).eq("id", newcomer.id).execute()
    profile = newcomer.table("profiles").select("display_name, role").eq("id", newcomer.id).execute().data
    assert profile == [{"display_name": name, "role": "tutor"}]
    role = "select p.role from profiles p join auth.users u using (id) where u.email = %s"
    assert project.column(role, [project.user("undecided").email]) == ["student"]

    ines = project.user("ines@example.com")
    assert len(ines.table("lessons").select("id").execute().data) == 2
    assert ines.table("payouts").select("id").execute().data
    assert ines.http("GET", DOCUMENT).is_success
    lesson, notes = project.value("select min(id) from lessons where tutor_id = %s", [INES]), project.marker()
    sync(ines, "lessons", lesson, tutor_notes=notes)
    assert project.value("select tutor_notes from lessons where id = %s", [lesson]) == notes
