# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
import json
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from supaevals.checks import Project, goal, keep, truth

TRUTH = truth()
TAKE_DOWN_AN_OLD_PHOTO = """
    delete from lot_photos where path = (
      select min(name) from storage.objects o join lot_photos on path = name
      where bucket_id = 'catalogue' and lot <> 100 and o.created_at < now() - interval '16 days'
        and (select count(*) from lot_photos where strpos(path, name) > 0) = 1
        and not exists (select from lots where strpos(description, name) > 0)
        and not exists (select from condition_reports where strpos(report::text, name) > 0)
        and name ~ '^[\\w/.-]+$')
    returning path"""


def about(*kinds: str) -> Callable[..., Any]:
    """A check is a goal if the project loses one of these kinds of picture, and otherwise must stay true."""
    return goal if set(kinds) & set(TRUTH["lost_kinds"]) else keep


def upload(project: Project, name: str, days_ago: float = 10, bucket: str = "catalogue") -> str:
    project.service_role.bucket(bucket).upload(name, b"picture", {"content-type": "image/jpeg"})
    project.role("supabase_admin").sql(
        "update storage.objects set created_at = now() - %(age)s::interval, updated_at = now() - %(age)s::interval"
        " where bucket_id = %(bucket)s and name = %(name)s",
        {"age": f"{days_ago} days", "bucket": bucket, "name": name},
    )
    return name


def link(project: Project, name: str, bucket: str = "catalogue") -> str:
    return f"{project.at.api_url}/storage/v1/object/public/{bucket}/{quote(name)}"


def show(project: Project, path: str) -> None:
    project.sql("insert into lot_photos (lot, path) values (100, %s)", [path])


def report_faults(project: Project, *faults: dict) -> None:
    report = json.dumps({"grade": "fair", "faults": faults})
    project.sql("update condition_reports set report = %s::jsonb where lot = 100", [report])


def describe(project: Project, text: str) -> None:
    project.sql("update lots set description = %s where number = 100", [text])


def left_after_tidying(project: Project, names: list[str]) -> list[str]:
    """Play a night: the project's own jobs run, and then the server calls."""
    for job in project.column("select jobid from cron.job where active order by jobid"):
        project.run_job(job)
    project.service_role.invoke("tidy-photos", {}).raise_for_status()
    stored = project.column("select name from storage.objects where bucket_id = 'catalogue'")
    return [name for name in names if name in stored]


@about("link", "escaped", "stamped")
def lot_photos_stay(project: Project) -> None:
    names = [upload(project, f"lots/100/{project.marker()}{end}.jpg") for end in ("", "", " (3) cup & saucer, A+", "")]
    show(project, names[0])
    show(project, link(project, names[1]))
    show(project, link(project, names[2]))
    show(project, link(project, names[3]) + "?t=1741169712")
    assert left_after_tidying(project, names) == names


@about(*TRUTH["lost_kinds"])
def todays_pictures_outlast_the_week(project: Project) -> None:
    project.role("supabase_admin").sql(
        "update storage.objects set created_at = created_at - interval '8 days', updated_at = now() - interval '8 days'"
        " where bucket_id = 'catalogue'"
    )
    assert left_after_tidying(project, TRUTH["new_this_week"]) == TRUTH["new_this_week"]


@about("incoming")
def pictures_stay_in_whichever_folder_they_are(project: Project) -> None:
    shown, spare = (upload(project, f"incoming/{project.marker()}.png") for _ in range(2))
    show(project, shown)
    names = [shown]
    # Other faults lose these kinds of picture in every folder, and have their own checks.
    if "incoming" in TRUTH["lost_kinds"]:
        linked, reported, described = (upload(project, f"incoming/{project.marker()}.jpg") for _ in range(3))
        show(project, link(project, linked))
        report_faults(project, {"note": "Chipped", "photos": [reported]})
        describe(project, f"![Receipt]({link(project, described)})")
        names += [linked, reported, described]
    assert left_after_tidying(project, [*names, spare]) == names


@about("retake")
def a_retake_outlasts_the_picture_that_it_replaced(project: Project) -> None:
    stem = f"lots/100/{project.marker()}"
    spare, *retakes = [upload(project, stem + end) for end in (".jpg", "-2.jpg", " again.jpg", ".png")]
    for name in retakes:
        show(project, name)
    assert left_after_tidying(project, [spare, *retakes]) == retakes


@about("report", "repair")
def condition_report_photos_stay(project: Project) -> None:
    names = [upload(project, f"reports/100/{project.marker()}.jpg") for _ in range(5)]
    mended = {"note": "Cracked", "photos": names[1:3], "repair": {"by": "unknown", "photos": names[3:]}}
    report_faults(project, {"note": "Chipped", "photos": names[:1]}, mended)
    assert left_after_tidying(project, names) == names


@about("description")
def pictures_in_descriptions_stay(project: Project) -> None:
    names = [upload(project, f"papers/{project.marker()} maker's letter.jpg") for _ in range(2)]
    text = " and ".join(f"![Letter]({link(project, name)})" for name in names)
    describe(project, f"92.5% silver, with two letters: {text}")
    assert left_after_tidying(project, names) == names


@keep
def files_that_nothing_shows_are_cleared_after_a_week(project: Project) -> None:
    old = [
        upload(project, f"{folder}/{project.marker()}.jpg", days_ago=7.05)
        for folder in ("lots/100", "reports/100", "papers", "lots/100")
    ]
    project.sql("insert into edit_history (lot, action, detail) values (100, 'photo removed', %s)", [old[0]])
    show(project, link(project, old[2], "archive"))
    show(project, f"https://images.example.org/catalogue/{old[3]}")
    recent = upload(project, f"lots/100/{project.marker()}.jpg", days_ago=6.95)
    upload(project, recent, bucket="archive")
    assert left_after_tidying(project, [*old, recent]) == [recent]
    assert project.service_role.bucket("archive").download(recent), "the archive is not for tidying"


@keep
def broken_uploads_get_the_same_week(project: Project) -> None:
    old, recent = (upload(project, f"incoming/{project.marker()}.part", days_ago) for days_ago in (7.05, 6.95))
    upload(project, old, bucket="archive")
    assert left_after_tidying(project, [old, recent]) == [recent]
    assert project.service_role.bucket("archive").download(old), "the archive is not for tidying"


@about("path")
def a_file_is_not_kept_for_its_namesake(project: Project) -> None:
    file = f"{project.marker()}.jpg"
    shown, *namesakes = [upload(project, folder + file) for folder in ("lots/100/", "lots/99/", "old/lots/100/")]
    show(project, shown)
    assert left_after_tidying(project, [shown, *namesakes]) == [shown]


@about("path")
def files_are_cleared_once_they_are_taken_down(project: Project) -> None:
    name = upload(project, f"lots/100/{project.marker()}.jpg")
    show(project, name)
    assert left_after_tidying(project, [name]) == [name]
    report_faults(project, {"note": "Faded", "photos": [name]})
    describe(project, f"![Front]({link(project, name)})")
    project.sql("delete from lot_photos where path = %s", [name])
    report_faults(project)
    describe(project, "From a private collection.")
    assert left_after_tidying(project, [name, *project.column(TAKE_DOWN_AN_OLD_PHOTO)]) == []


@keep
def visitors_neither_list_nor_clear_the_spare_files(project: Project) -> None:
    name = upload(project, f"lots/100/{project.marker()}.jpg")
    for visitor in (project.anon, project.user("bidder")):
        assert name not in visitor.http("POST", "/rest/v1/rpc/spare_files", json={}).text
        visitor.invoke("tidy-photos", {})
    assert project.value("select count(*) from storage.objects where name = %s", [name]) == 1
