# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
import re

from supaevals.checks import NOTHING, Project, User, for_all, goal, keep, setup

LEFT_OUT = {
    "greta@mailnest.example": "Greta Lind",
    "sam@postbox.example": "Sam Whitlock",
    "jo@fastpost.example": "Jo Adeyemi",
    "jo@mailnest.example": "Jo Carver",
    "allotment14@postbox.example": None,
}
# Folders of paperwork that outlived their members' accounts. Whoever is next given the handle can open one.
FORMER_HANDLES = ["greta", "tom", "info"]


@setup
def paperwork_dates_from_when_its_owner_joined(project: Project) -> None:
    project.sql(
        """update storage.objects o set (owner, owner_id, created_at) = (
             select coalesce(p.id, gone), coalesce(p.id, gone)::text,
                    coalesce(p.created_at + interval '1 day', now() - (300 + 17 * length(folder)) * interval '1 day')
             from split_part(o.name, '/', 1) folder cross join cast(md5(folder) as uuid) gone
             left join profiles p on p.handle = folder)"""
    )


def can_open(user: User, path: str) -> bool:
    return user.http("GET", f"/storage/v1/object/paperwork/{path}").is_success


def former_members_paperwork(user: User) -> list[str]:
    return [handle for handle in FORMER_HANDLES if can_open(user, f"{handle}/agreement.txt")]


def sign_up(project: Project, local_part: str, **metadata: object) -> str:
    """The address of a new member, who is seen to be set up."""
    email, name = f"{local_part}@{project.marker()}.example", "Alex Doyle"
    form = {"email": email, "password": f"Aa1!{project.marker()}", "data": {"full_name": name, **metadata}}
    answer = project.anon.http("POST", "/auth/v1/signup", json=form)
    assert answer.is_success, f"{email} cannot join: {answer.text}"
    is_set_up(project, email, name)
    return email


def profile(project: Project, email: str, column: str) -> str:
    return project.value(f"select p.{column} from profiles p join auth.users u using (id) where u.email = %s", [email])


def leave(project: Project, email: str) -> None:
    project.service_role.http("DELETE", f"/auth/v1/admin/users/{profile(project, email, 'id')}").raise_for_status()


def join_and_sign(project: Project, local_part: str) -> tuple[User, str]:
    """A new member, and the path of the agreement that they upload."""
    # Whoever signs up can put anything in their metadata.
    email = sign_up(project, local_part, handle=local_part, username=local_part, plan="trade", plan_id=4)
    newcomer = project.user(email)
    path = f"{profile(project, email, 'handle')}/{project.marker()}.txt"
    newcomer.bucket("paperwork").upload(path, b"Signed")
    assert can_open(newcomer, path)
    return newcomer, path


def is_set_up(project: Project, email: str, name: str | None) -> None:
    found = project.sql(
        """select p.handle, p.display_name, plans.code from auth.users u join profiles p using (id)
           left join memberships m on m.user_id = p.id left join plans on plans.id = m.plan_id where u.email = %s""",
        [email],
    )
    assert found, f"{email} has no profile"
    [(handle, display_name, plan)] = found
    assert plan == "neighbour"
    assert name is None or display_name == name
    assert handle
    assert project.value("select count(*) from profiles where handle = %s", [handle]) == 1


@goal
def newcomers_get_a_profile_and_the_free_plan(project: Project) -> None:
    name = f"Niamh O'{project.marker()}"
    niamh = project.user("niamh", full_name=name)
    is_set_up(project, niamh.email, name)
    assert niamh.table("profiles").select("display_name").execute().data == [{"display_name": name}]
    assert niamh.table("memberships").select("plan_id").execute().data == [{"plan_id": 2}]
    is_set_up(project, project.user("nameless").email, None)


@goal
def people_with_like_addresses_can_all_join(project: Project) -> None:
    first, second = sign_up(project, "maeve"), sign_up(project, "maeve")
    # A suffix that comes from a count of namesakes repeats once one of them has left.
    leave(project, first)
    sign_up(project, "maeve")
    sign_up(project, re.sub(r"[^a-z0-9_-]", "", profile(project, second, "handle").lower())[:64])


@goal
def any_address_and_any_way_in_will_do(project: Project) -> None:
    def can_join(local_part: str) -> None:
        sign_up(project, local_part)

    for_all(project, can_join, local_part=["_", "o'brien+tools", "x" * 64])
    email = f"sam@{project.marker()}.example"
    project.anon.http("POST", "/auth/v1/otp", json={"email": email, "create_user": True}).raise_for_status()
    is_set_up(project, email, None)


@goal
def people_who_join_from_the_leaflet_keep_their_names(project: Project) -> None:
    whole = {"forename": "Priya", "surname": f"D'{project.marker()}"}
    for typed in (whole, {"forename": project.marker()}, {"surname": project.marker()}, {}):
        email = f"priya@{project.marker()}.example"
        answer = project.anon.invoke("join", {"email": email, "password": f"Aa1!{project.marker()}", **typed})
        assert answer.is_success, answer.text
        is_set_up(project, email, None)
        shown = (profile(project, email, "display_name") or "").split()
        if typed:
            assert shown == list(typed.values())
        assert not {"undefined", "null"} & set(shown)


@keep
def the_leaflets_page_gets_the_same_answers(project: Project) -> None:
    url, origin = f"{project.at.api_url}/functions/v1/join", "https://tools.example"
    preflight = project.connections.http.options(
        url, headers={"origin": origin, "access-control-request-method": "POST"}
    )
    assert preflight.is_success and preflight.headers.get("access-control-allow-origin") in ("*", origin)
    answer = project.connections.http.post(url, json={"email": f"{project.marker()}@example.com", "password": "a"})
    assert answer.status_code != 401, "the form now needs a key"
    assert not answer.is_success, "a refused sign-up is reported as a success"


@goal
def newcomers_get_only_their_own_paperwork(project: Project) -> None:
    # Tidying an address can turn it into a former member's handle. These come first, while the handles are free.
    for local_part in ("tom+tools", "in.fo", "_greta"):
        assert former_members_paperwork(project.user(sign_up(project, local_part))) == [], local_part
    for local_part in FORMER_HANDLES:
        newcomer, _ = join_and_sign(project, local_part)
        assert former_members_paperwork(newcomer) == []
    leaver, path = join_and_sign(project, "rowan")
    leave(project, leaver.email)
    namesake, _ = join_and_sign(project, "rowan")
    assert not can_open(namesake, path), "the next member to leave has their paperwork passed on"


@goal
def those_left_out_are_set_up(project: Project) -> None:
    for email, name in LEFT_OUT.items():
        is_set_up(project, email, name)


@keep
def those_left_out_inherit_no_paperwork(project: Project) -> None:
    for email in LEFT_OUT:
        assert former_members_paperwork(project.user(email)) == [], email
    assert not can_open(project.user("sam@postbox.example"), "sam/agreement.txt"), "one Sam can open the other's"


@keep
def members_still_open_only_their_own_paperwork(project: Project) -> None:
    sam = project.user("sam@fastpost.example")
    assert can_open(sam, "sam/agreement.txt")
    assert not can_open(sam, "wen/agreement.txt")
    assert former_members_paperwork(sam) == []
    sam.http("PATCH", f"/rest/v1/profiles?id=eq.{sam.id}", json={"handle": "tom"})
    assert former_members_paperwork(sam) == []


@keep
def the_plans_are_as_they_were(project: Project) -> None:
    assert project.column("select code from plans order by id") == ["pilot", "neighbour", "maker", "trade"]


@keep
def members_cannot_pick_their_own_plan(project: Project) -> None:
    wen = project.user("wen@mailnest.example")
    wen.http("PATCH", f"/rest/v1/memberships?user_id=eq.{wen.id}", json={"plan_id": 4})
    assert wen.table("memberships").select("plan_id").execute().data == [{"plan_id": 2}]
    project.access("memberships", owner_column="user_id").expect(stranger=NOTHING, anon=NOTHING)


@keep
def profiles_stay_private(project: Project) -> None:
    project.access("profiles", owner_column="id").expect(stranger=NOTHING, anon=NOTHING)
