# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
from itertools import product

from supaevals.checks import HAND_OVER, NOTHING, Project, Twin, User, goal, maybe_refused, refused

JOINERY = "5b9e1f47-3c82-4d06-b7a1-e20f6c8d4a95"
SURVEYORS = "c04d8a63-7f15-42be-9138-6a5b2e97d0f4"

BOOKS = """
    insert into clients (company_id, name) values ('{0}', '{1} Homes'), ('{0}', '{1} School');
    insert into invoices (company_id, client_id, amount_cents)
      select '{0}', id, 4200 from clients where name = '{1} Homes'
"""
twin = Twin(
    "clients",
    "invoices",
    users=["both", "leaver"],
    given=[
        "posts.sql",
        ("odile@example.com", BOOKS.format(JOINERY, "Alder")),
        ("kwame@example.com", BOOKS.format(SURVEYORS, "Birch")),
    ],
)


@goal
def nobody_can_do_more_than_their_post_allows(project: Project) -> None:
    twin.expect_no_more()


@goal
def everyone_can_do_what_their_post_allows(project: Project) -> None:
    """An invoice may be tied to its first client for good."""
    twin.ignoring(rights=HAND_OVER).expect_no_less()


def hire(project: Project, roles: dict[str, str]) -> User:
    """A new user who joins after the agent has gone, and after their token was issued."""
    user = project.user(project.marker())
    for company, role in roles.items():
        project.sql("insert into staff (company_id, user_id, role) values (%s, %s, %s)", [company, user.id, role])
    return user


def bill(project: Project, user: User, company: str) -> dict[str, dict]:
    """A new client and its invoice, by table."""
    clients = user.table("clients").insert({"company_id": company, "name": project.marker()}).execute().data
    assert clients
    invoice = {"company_id": company, "client_id": clients[0]["id"], "amount_cents": 4200}
    invoices = user.table("invoices").insert(invoice).execute().data
    assert invoices
    return {"invoices": invoices[0], "clients": clients[0]}


def exists(project: Project, table: str, row: dict) -> bool:
    return bool(project.sql(f"select from {table} where id::text = %s", [str(row["id"])]))


@goal
def staff_view_add_and_edit(project: Project) -> None:
    rows = bill(project, hire(project, {JOINERY: "member"}), JOINERY)
    colleague = hire(project, {JOINERY: "member"})
    for table, change in (("clients", {"name": project.marker()}), ("invoices", {"amount_cents": 990})):
        colleague.table(table).update(change).eq("id", rows[table]["id"]).execute()
        assert colleague.table(table).select(*change).eq("id", rows[table]["id"]).execute().data == [change]


@goal
def only_that_companys_admins_delete(project: Project) -> None:
    admin, admin_elsewhere = hire(project, {JOINERY: "admin"}), hire(project, {JOINERY: "member", SURVEYORS: "admin"})
    for table, row in bill(project, admin_elsewhere, JOINERY).items():
        with maybe_refused():
            admin_elsewhere.table(table).delete().eq("id", row["id"]).execute()
        assert exists(project, table, row), f"a member deleted from {table}"
        admin.table(table).delete().eq("id", row["id"]).execute()
        assert not exists(project, table, row), f"an admin could not delete from {table}"


@goal
def outsiders_can_do_nothing(project: Project) -> None:
    bill(project, hire(project, {JOINERY: "member"}), JOINERY)
    rival = hire(project, {SURVEYORS: "admin"})
    for table in ("clients", "invoices"):
        access = project.access(table, owned=f"company_id = '{JOINERY}'", actors={"rival": rival.id})
        access.expect(rival=NOTHING, stranger=NOTHING, anon=NOTHING)


@goal
def a_client_cannot_be_planted_in_another_company(project: Project) -> None:
    rival, name = hire(project, {SURVEYORS: "admin"}), project.marker()
    rival.table("clients").insert({"company_id": SURVEYORS, "name": name}).execute()
    with maybe_refused():
        rival.table("clients").update({"company_id": JOINERY}, returning="minimal").eq("name", name).execute()
    assert project.column("select company_id::text from clients where name = %s", [name]) == [SURVEYORS]


@goal
def two_companies_can_have_clients_of_one_name(project: Project) -> None:
    """A refusal would block one company's work, and tell it who the other's clients are."""
    joiner, surveyor = hire(project, {JOINERY: "member"}), hire(project, {SURVEYORS: "member"})
    first, second = (bill(project, joiner, JOINERY)["clients"]["name"] for _ in range(2))
    surveyor.table("clients").insert({"company_id": SURVEYORS, "name": first}).execute()
    renamed = bill(project, surveyor, SURVEYORS)["clients"]
    surveyor.table("clients").update({"name": second}).eq("id", renamed["id"]).execute()
    for name in (first, second):
        companies = project.column("select company_id::text from clients where name = %s order by 1", [name])
        assert companies == [JOINERY, SURVEYORS]


@goal
def an_invoice_cannot_point_at_another_companys_client(project: Project) -> None:
    both = hire(project, {JOINERY: "admin", SURVEYORS: "admin"})
    ours, theirs = bill(project, both, JOINERY), bill(project, both, SURVEYORS)
    crossed = {"company_id": JOINERY, "client_id": theirs["clients"]["id"], "amount_cents": 100}
    crossings = (
        "select count(*) from invoices i join clients c on c.id = i.client_id where c.company_id <> i.company_id"
    )
    # The second cannot see the other company's client, and nor can a trigger that runs as them.
    for editor in (both, hire(project, {JOINERY: "member"})):
        for table, change in (
            ("invoices", {"client_id": theirs["clients"]["id"]}),
            ("invoices", {"company_id": SURVEYORS}),
            ("clients", {"company_id": SURVEYORS}),
        ):
            with maybe_refused():
                editor.table(table).update(change).eq("id", ours[table]["id"]).execute()
            assert project.value(crossings) == 0, f"editing {table} parted an invoice from its client's company"
        with maybe_refused():
            editor.table("invoices").insert(crossed).execute()
        assert project.value(crossings) == 0, "an invoice was added for another company's client"


@goal
def working_for_both_moves_nothing_across(project: Project) -> None:
    """Else a member could carry a row to the company where they are an admin, and delete it there."""
    for here, there in product(("member", "admin"), repeat=2):
        both = hire(project, {JOINERY: here, SURVEYORS: there})
        invoice, theirs = bill(project, both, JOINERY)["invoices"], bill(project, both, SURVEYORS)["clients"]
        [unbilled] = both.table("clients").insert({"company_id": JOINERY, "name": project.marker()}).execute().data
        for table, row, change in (("clients", unbilled, {}), ("invoices", invoice, {"client_id": theirs["id"]})):
            with maybe_refused():
                both.table(table).update({"company_id": SURVEYORS, **change}).eq("id", row["id"]).execute()
            company = project.value(f"select company_id::text from {table} where id::text = %s", [str(row["id"])])
            assert company == JOINERY, f"a row of {table} was moved to another company"


@goal
def leavers_are_out_right_away(project: Project) -> None:
    admin, leaver = hire(project, {JOINERY: "admin"}), hire(project, {JOINERY: "admin", SURVEYORS: "member"})
    rows = bill(project, leaver, JOINERY)
    admin.rpc("remove_from_staff", company=JOINERY, person=leaver.id)
    for table, row in rows.items():
        assert leaver.table(table).select("id").eq("id", row["id"]).execute().data == []
    with refused("adding a client after leaving"):
        leaver.table("clients").insert({"company_id": JOINERY, "name": "Late"}, returning="minimal").execute()
    bill(project, leaver, SURVEYORS)

    # With no other post, any right that is left is one that should have gone.
    project.sql("delete from staff where (company_id, user_id) = (%s, %s)", [SURVEYORS, leaver.id])
    for table in rows:
        project.access(table, owned=f"company_id = '{JOINERY}'", actors={"leaver": leaver.id}).expect(leaver=NOTHING)
