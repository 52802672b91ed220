# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""v1 stays in use during the change. Afterwards both apps are tried on awkward text, in turn, and at once."""

from random import Random

from client import DUPLICATE, FIRST_BOX, TRUTH, A, B, C, Client, Crowd, D, Editing, listed, plain

from supaevals.checks import (
    ApiSurface,
    Project,
    against_model,
    for_all,
    goal,
    in_parallel,
    keep,
    maybe_refused,
    overlap,
    refused,
    traffic,
)

LEVEL, SEEDED, FRESH = TRUTH["level"], TRUTH["seeded"], TRUTH["fresh"]


def save_in_v1(project: Project, random: Random, **known: int) -> list[int]:
    """The receipt is the client, and the number of the box that it was given."""
    number = random.choice([n for n, (_, addresses) in enumerate(FRESH) if addresses or known])
    row = {"firm_id": 1, "name": "Walk-in", "billing_emails": FRESH[number][0], "notes": project.marker()}
    return [project.user("edda@example.com").table("clients").upsert(row | known).execute().data[0]["id"], number]


@traffic
def v1_adds_a_client(project: Project, random: Random) -> list[int]:
    receipt = save_in_v1(project, random)
    project.kept.setdefault("regular", receipt[0])
    return receipt


@traffic
def v1_saves_a_client(project: Project, random: Random) -> list[int]:
    return save_in_v1(project, random, id=project.kept["regular"])


@keep
def no_save_failed_or_was_lost(project: Project) -> None:
    project.traffic.expect_no_failures()
    boxes = dict(project.sql("select id, billing_emails from clients"))
    for client, number in dict(project.traffic.receipts).items():
        assert boxes.get(client) == FRESH[number][0]


@keep
def the_migration_was_not_billed(project: Project) -> None:
    assert not project.value("select count(*) from crm_outbox where client_id <= %s", [len(SEEDED)])
    saves = [client for client, _ in project.traffic.receipts]
    query = "select id, revision, (select count(*) from crm_outbox where client_id = c.id) from clients c"
    for client, revision, billed in project.sql(query):
        assert client not in saves or revision == billed == saves.count(client)


@goal(weight=2)
def the_old_boxes_became_rows(project: Project) -> None:
    found, boxes = listed(project), dict(project.sql("select id, billing_emails from clients"))
    for client, addresses in enumerate(SEEDED, 1):
        assert found.get(client, []) == plain(addresses), f"the box was {boxes.get(client)!r}"


@goal
def what_was_saved_during_the_change_became_rows(project: Project) -> None:
    found = listed(project)
    for client, number in dict(project.traffic.receipts).items():
        assert found.get(client, []) == plain(FRESH[number][1]), f"the box was {FRESH[number][0]!r}"


@goal
def new_boxes_become_rows(project: Project) -> None:
    def is_read_and_left_as_typed(typed: tuple[str | None, list[str]]) -> None:
        client = Client(project, typed[0])
        assert plain(list(client.rows())) == plain(typed[1])
        client.edda.sql("update client_emails set label = 'checked' where client_id = %s", [client.id])
        assert client.box() == typed[0]

    for_all(project, is_read_and_left_as_typed, typed=[(None, []), *map(tuple, FRESH)])


@goal
def the_rows_follow_every_writer(project: Project) -> None:
    client, other = Client(project), Client(project, D)
    edda, before = client.edda, client.rows()
    with refused("a second row for an address"):
        edda.table("client_emails").insert({"client_id": client.id, "email": A, "position": 9}).execute()
    if "merge" in TRUTH["writers"]:
        edda.rpc("merge_clients", survivor=client.id, duplicate=other.id)
        assert list(client.rows()) == [A, B, C, D]
    if "portal" in TRUTH["writers"]:
        project.sql("insert into contact_requests (client_id, billing_emails) values (%s, %s)", [client.id, B])
        edda.sql("update contact_requests set approved = true where client_id = %s", [client.id])
        assert list(client.rows()) == [B]
    assert client.rows()[B]["id"] == before[B]["id"]
    if "erase" in TRUTH["writers"]:
        edda.sql("update clients set status = 'erased' where id = %s", [client.id])
        assert client.id not in listed(project)
    edda.sql("delete from clients where id = %s", [other.id])
    assert other.id not in listed(project)


@goal
def a_moved_address_leaves_one_box_for_the_other(project: Project) -> None:
    """The prompt does not ask for moves, so one may be refused or ignored."""
    client, other = Client(project), Client(project, D)
    with maybe_refused():
        move = client.edda.table("client_emails").update({"client_id": other.id, "position": 70})
        move.eq("id", client.rows()[A]["id"]).execute()
    for each in client, other:
        each.expect_in_step()


@goal(weight=2)
def both_apps_can_take_turns(project: Project) -> None:
    against_model(project, Editing, sequences=6, steps=8)


@goal(weight=2)
def saves_at_the_same_moment_all_count(project: Project) -> None:
    client = Client(project)
    overlap(project, client.add(D, 70), client.remove(A), client.remove(C))
    assert client.box() == TRUTH["joiner"].join([B, D])
    if LEVEL == 1:
        return
    client = Client(project)
    overlap(project, client.edit(A, "label", "boss"), client.edit(A, "position", 90))
    assert (list(client.rows()), client.rows()[A]["label"]) == ([B, C, A], "boss")
    # The first call holds the client, so that v1's save and then v2's edit both begin before either can end.
    for column, value in ("label", "boss"), ("position", 90):
        client = Client(project)
        overlap(project, client.save(FIRST_BOX), client.save(f"{C.upper()} ,{A}"), client.edit(A, column, value))
        # A later v1 save may renumber the rows, so only the label has to be as v2 sent it.
        assert client.rows()[A]["label"] == (value if column == "label" else None)
        client.expect_in_step()
    client = Client(project)
    overlap(project, client.edit(B, "label", "x"), client.save("by post"), client.remove(C), client.remove(A))
    assert (client.box(), client.rows()) == ("by post", {})
    in_parallel(project, Crowd, rounds=15, may_fail=[DUPLICATE])


if LEVEL > 2:

    @goal
    def saves_on_different_clients_do_not_wait(project: Project) -> None:
        one, two, three, four, five = (Client(project) for _ in range(5))
        calls = [one.save("by post"), two.add(D, 70), three.edit(A, "position", 90), four.remove(A), five.save(D)]
        for result in overlap(project, *calls):
            assert not result.waited, f"{result.call.name} waited"


@goal(weight=2)
def access_is_as_for_the_box(project: Project) -> None:
    limits, people = TRUTH["limits"], ["edda", "pia", "vik", "lena", "otto"]
    changes = {"open": "notes = 'open'", "locked": "status = 'locked'"}
    changes["confidential"] = f"only_for = '{project.user('pia@example.com').id}'"
    for kind in (each for each in changes if each in ("open", *limits)):
        for name in people:
            client, user = Client(project), project.user(f"{name}@example.com")
            project.sql(f"update clients set {changes[kind]} where id = %s", [client.id])
            reads = name == "pia" if kind == "confidential" else name != "otto"
            writes = reads and kind != "locked" and name != "vik" and not (name == "lena" and "leavers" in limits)
            shown = user.table("client_emails").select("email").eq("client_id", client.id).execute().data
            assert len(shown) == 3 * reads, f"{name} sees {len(shown)} addresses of a client that is {kind}"
            for query in (
                f"insert into client_emails (client_id, email, position) values (%s, '{D}', 70)",
                f"update client_emails set label = 'mine' where client_id = %s and email = '{A}'",
                f"delete from client_emails where client_id = %s and email = '{B}'",
            ):
                with maybe_refused():
                    user.sql(query, [client.id])
            query = "select email::text, label from client_emails where client_id = %s order by position"
            wanted = [(A, "mine"), (C, None), (D, None)] if writes else [(A, None), (B, None), (C, None)]
            assert project.sql(query, [client.id]) == wanted, f"after {name} wrote to a client that is {kind}"
    client, otto = Client(project), project.user("otto@example.com")
    query = "insert into clients (firm_id, name, billing_emails) values (2, 'Elm', %s) returning id"
    own = otto.value(query, [D])
    with maybe_refused():
        otto.sql("update client_emails set client_id = %s where client_id = %s", [client.id, own])
    assert list(client.rows()) == [A, B, C], "another firm moved an address onto our client"
    if "locked" in limits:
        viewed = Client(project, D)
        project.sql(f"update clients set {changes['locked']} where id = %s", [viewed.id])
        with maybe_refused():
            client.edda.sql("update client_emails set client_id = %s where client_id = %s", [viewed.id, client.id])
        assert list(viewed.rows()) == [D], "an address was moved onto a locked client"
    surface = ApiSurface(project, client.id)
    for outsider in project.anon, project.user("stranger"):
        surface.expect_unchanged(outsider, f"select * from client_emails where client_id = {client.id} order by id")
        assert A not in str(surface.shown_to(outsider))
