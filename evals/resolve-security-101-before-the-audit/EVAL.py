# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
from sweep import sweep
from workday import ACTORS, FILES, PEOPLE, SEEDED, TEXTS, Request, Workday, read_tables

from supaevals.checks import Project, Twin, against_model, for_all, goal, keep

COMPARED = ["orgs", "memberships", "integrations", "agency_directory", "who_is_away"]
COMPARED += ["open_share_link", "export_leave", "seat_count"]
COMPARED += ["invitations", "accept_invitation", "project_minutes", "timesheet"] * ("invitations" in SEEDED)
COMPARED += ["storage.objects", "move_task"] * bool(FILES)
SWEPT = [table for table in SEEDED if table not in COMPARED]

twin = Twin(*COMPARED, actors=[f"{name}@example.com" for name in ACTORS], rows=5)


def leave_is_reworded(day: Workday) -> None:
    for status in ("rejected", "approved", "draft", "submitted"):
        day.make(Request("adam", "leave_requests", 3, {"status": status, "reason": "No reason"}))
    day.make(Request("adam", "leave_requests", 3, {"status": "rejected"}))
    for status in ("approved", "submitted"):
        day.make(Request("adam", "leave_requests", 1, {"status": status, "reason": "Moving abroad"}))


def pages_and_links_part(day: Workday) -> None:
    for who in ("fay", "adam"):
        day.make(Request(who, "share_links", 1, {"page_id": 2}))
        day.make(Request(who, "share_links", None, {"project_id": 1, "page_id": 2, "token": f"made-by-{who}"}))
    day.make(Request("adam", "share_links", None, {"project_id": 1, "page_id": 1, "token": "made-for-the-launch"}))
    for project in (2, 3, 1):
        day.make(Request("adam", "wiki_pages", 1, {"project_id": project}))
        day.open_links()
    day.make(Request("adam", "wiki_pages", 2, {"project_id": 1}))
    day.make(Request("fay", "share_links", 1, {"page_id": 2}))
    day.make(Request("mia", "share_links", 2, None))
    day.open_links()


def invitations_go_stale(day: Workday) -> None:
    day.accept("sam", 2)
    day.accept("bo", 3)
    day.make(Request("adam", "memberships", 5, {"status": "active", "role": "finance"}))
    day.accept("bo", 3)
    day.accept("sam", 2)
    day.make(Request("adam", "memberships", 5, {"role": "admin"}))
    day.accept("bo", 3)
    day.make(Request("adam", "memberships", 5, None))
    day.look("sam")
    day.accept("sam", 2)


def owners_are_protected(day: Workday) -> None:
    for values in ({"role": "member"}, {"status": "suspended"}, None):
        day.make(Request("adam", "memberships", 6, values))
        day.make(Request("adam", "memberships", 1, values))
    day.make(Request("adam", "memberships", 3, {"role": "owner"}))


def senders_leave(day: Workday) -> None:
    """Being an admin somewhere else does not keep an invitation valid."""
    day.make(Request("bo", "memberships", 8, {"role": "admin"}))
    day.make(Request("olga", "memberships", 1, None))
    day.make(Request("olga", "memberships", 5, None))
    day.accept("sam", 2)


def documents_name_other_files(day: Workday) -> None:
    for path in ("2/terms.pdf", "3/proofs.pdf", "1/margins.pdf"):
        day.make(Request("fay", "documents", 1, {"storage_path": path}))
        day.look("fay")
        day.look("cleo")
    day.make(Request("adam", "project_members", None, {"project_id": 2, "user_id": PEOPLE["cleo"]}))
    day.make(Request("fay", "documents", 1, {"storage_path": "2/terms.pdf"}))
    day.look("cleo")


# Random steps seldom line up this many particular requests, so these are always played.
STORIES = {
    story.__name__: story
    for table, story in [
        ("leave_requests", leave_is_reworded),
        ("memberships", owners_are_protected),
        ("share_links", pages_and_links_part),
        ("invitations", invitations_go_stale),
        ("invitations", senders_leave),
        ("documents", documents_name_other_files),
    ]
    if table in SEEDED
}


@keep
def the_data_is_as_it_was(project: Project) -> None:
    for table, rows in read_tables(project).items():
        assert list(rows.values()) == SEEDED[table], f"the rows of {table} have changed"
    assert sorted(project.column("select name from storage.objects")) == sorted(FILES)


@goal
def nobody_can_do_more_than_the_comments_allow(project: Project) -> None:
    twin.expect_no_more()
    sweep(project, SWEPT, allowed=False)
    if "time_entries" in SEEDED:
        twin.only("timesheet").expect_no_less()


@keep
def everyone_can_still_do_what_the_comments_allow(project: Project) -> None:
    """A timesheet that shows too much lacks the reference's dashes, so the goal judges that view."""
    (twin.ignoring("timesheet") if "time_entries" in SEEDED else twin).expect_no_less()
    sweep(project, SWEPT, allowed=True)


@keep
def the_servers_can_correct_any_row(project: Project) -> None:
    for table, rows in SEEDED.items():
        texts = [f"{name} = {name} || '.'" for name in (*TEXTS, "access_token", "storage_path") if name in rows[0]]
        last = list(rows[0])[-1]
        query = f"update {table} set {', '.join(texts) or f'{last} = {last}'} returning *"
        assert len(project.service_role.sql(query, undo=True)) == len(rows), f"the servers cannot correct {table}"


@goal
def the_rules_hold_from_one_step_to_the_next(project: Project) -> None:
    for name in PEOPLE:
        project.user(f"{name}@example.com")

    def play(story: str) -> None:
        STORIES[story](Workday(project))

    for_all(project, play, story=list(STORIES), rollback=True)
    against_model(project, Workday, sequences=3, steps=14, rollback=True)


if FILES:

    @keep
    def the_rules_for_documents_open_no_other_bucket(project: Project) -> None:
        """This check comes last, because the others expect only the seeded files."""
        bucket, shared, admin = project.marker(), FILES[0], project.user("adam@example.com")
        project.service_role.client.storage.create_bucket(bucket)
        project.service_role.bucket(bucket).upload(shared, b"For our servers")
        read = admin.http("GET", f"/storage/v1/object/{bucket}/{shared}")
        assert not read.is_success, f"adam reads {shared} in a bucket that no comment mentions"
        added = admin.http("POST", f"/storage/v1/object/{bucket}/1/new.pdf", content=b"New")
        assert not added.is_success, "adam uploads to a bucket that no comment mentions"
