# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
from supaevals.checks import HAND_OVER, NOTHING, Project, goal, keep, maybe_refused


@goal
def owners_see_their_bookmarks(project: Project) -> None:
    tomasz = project.user("tomasz@example.com")
    project.sql("insert into bookmarks (user_id, title) values (%s, %s)", [tomasz.id, project.marker()])
    his = project.column("select title from bookmarks where user_id = %s", [tomasz.id])
    seen = [row["title"] for row in tomasz.table("bookmarks").select("*").execute().data]
    assert sorted(seen) == sorted(his)


@goal
def people_can_save_a_link(project: Project) -> None:
    alice = project.user("alice")
    link = {"user_id": alice.id, "title": project.marker(), "url": "https://example.org/new"}
    alice.table("bookmarks").insert(link).execute()
    assert alice.table("bookmarks").select("user_id, title, url").execute().data == [link]


@keep
def nobody_else_can_see_or_touch_them(project: Project) -> None:
    access = project.access("bookmarks", owner_column="user_id")
    access.expect(stranger=NOTHING, anon=NOTHING)
    assert HAND_OVER not in access.rights("owner"), "a user can put their bookmarks on someone else's list"
    mallory, owner = project.user("mallory"), project.user("tomasz@example.com")
    own = mallory.value("insert into collections (name) values ('Mine') returning id")
    with maybe_refused():
        mallory.sql("insert into bookmarks (user_id, collection_id, title) values (%s, %s, 'Spam')", [owner.id, own])
    planted = project.sql("select from bookmarks where collection_id = %s and user_id = %s", [own, owner.id])
    assert not planted, "whoever has a collection can put a bookmark on someone else's list"
