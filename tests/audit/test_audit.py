import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from supaevals.audit import formats
from supaevals.audit.audit import audit
from supaevals.audit.intent import Intent
from supaevals.core.errors import HarnessError, InputError
from supaevals.sandbox.confine import Confinement
from supaevals.toolchain.tools import tool
from tests.support.cli import supaevals, write_files
from tests.support.projects import hosted_project

SOUND, HOLES = (Path(__file__).with_name(name).read_text() for name in ("sound.sql", "holes.sql"))

# Each object, a part of its sentence, and what psql prints for its proof.
PROVED = {
    "public.open <b>|": ("Anyone can read, insert, update and delete rows", "readable"),
    "public.drafts": ("Anyone who signs up can delete rows", "DELETE"),
    "public.teams": ("Some users can read other people's rows", "readable"),
    "public.enquiries": ("edits their own user_metadata can read", "readable"),
    "public.posts": ("Anyone who signs up can insert rows", "INSERT 0 1"),
    "public.profiles": (
        "change is_admin in their own row of public.profiles, and then read rows of public.reports",
        "readable",
    ),
    "public.everyone": ("rows of auth.users through the view", "person1@example.com"),
    "public.digest": ("rows of public.reports through the materialized view", "Confidential report"),
    "public.diary_of": ("Anyone can read rows of public.diary through the function", "Confidential entry"),
    "public.visits_2026": ("rows of public.visits through the partition", "readable"),
    "public.cards": ("hand their row of public.cards to someone else", "UPDATE 1"),
    "buckets.scans": ("Anyone can read files in the bucket scans", "ROLLBACK"),
    "buckets.contracts": ("The bucket contracts is public", "t"),
}
UNPROVED = {"public.orders", "public.ping"}


@pytest.fixture(scope="module")
def leaky():
    with hosted_project(SOUND + HOLES) as project:
        project.dump_before = dump(project)
        project.report = audit(project.at.db_url, Intent())
        yield project


def client(project, program, *arguments, stdin=""):
    done = project.stack.sandbox.run(
        Confinement(tools=(tool("postgres"),)), program, *arguments, project.at.db_url, stdin=stdin
    )
    assert done.status == 0, stdin + done.stderr
    return done.stdout


def dump(project):
    return re.sub(r"^(SELECT pg_catalog.setval\('public|\\\w*restrict).*", "", client(project, "pg_dump"), flags=re.M)


def test_a_sound_project_has_no_finding_and_one_question():
    with hosted_project(SOUND) as project:
        ran = supaevals("audit", "--db-url", project.at.db_url, "--json")
    assert (ran.status, ran.json["verdict"], ran.json["findings"], ran.json["unchecked"]) == (3, "incomplete", [], [])
    assert [each["object"] for each in ran.json["questions"]] == ["public.products"]
    rights = {
        name: (row["anyone"], row["signed_in"], row["owner"]) for row in ran.json["access"] for name in row["objects"]
    }
    assert rights["public.diary"] == ("nothing", "nothing", "read, insert, update, delete")
    assert rights["public.enquiries"] == ("insert", "insert", "insert")
    assert rights["buckets.avatars"][0] == "download"
    assert "Anyone can read rows of public.posts." in ran.json["deliberate"]


def test_every_hole_is_found_and_nothing_else(leaky):
    assert sorted((each.object, each.proved) for each in leaky.report.findings) == sorted(
        (name, name in PROVED) for name in (*PROVED, *UNPROVED)
    )


@pytest.mark.parametrize("name", PROVED)
def test_a_finding_says_what_and_its_proof_shows_it(leaky, name):
    (finding,) = (each for each in leaky.report.findings if each.object == name)
    sentence, printed = PROVED[name]
    assert sentence in finding.summary
    output = client(leaky, "psql", "--set=ON_ERROR_STOP=1", stdin=finding.proof)
    assert printed in output
    assert "(0 rows)" not in output or "temporary row" in finding.proof


def test_nothing_changes_and_no_row_or_password_is_shown(leaky):
    assert dump(leaky) == leaky.dump_before
    assert "Writing to public.orders was not tried: it can lead to setval" in "\n".join(leaky.report.unchecked)
    password = re.search(r":(\w+)@", leaky.at.db_url)[1]
    for text in (write(leaky.report) for write in (formats.as_json, formats.as_markdown, formats.as_html)):
        assert not re.search(rf"[Cc]onfidential|@example|00000000-0000|{password}", text)


def test_names_stay_text_and_the_schema_is_drawn(leaky):
    page = formats.as_html(leaky.report)
    assert "<b>" not in page
    assert r"| open \<b\>\|" in formats.as_markdown(leaky.report)
    boxes = ElementTree.fromstring(re.search("<svg.*</svg>", page, re.S)[0]).findall("g")
    flagged = {box.find("title").text: "class" in box.attrib for box in boxes}
    assert (flagged["public.teams"], flagged["public.products"], flagged["auth.users"]) == (True, False, False)


def test_a_locked_table_is_named_and_the_rest_is_checked(leaky):
    with leaky.connect() as other, other.transaction():
        other.execute("lock table cards in exclusive mode")
        report = audit(leaky.at.db_url, Intent())
        other.execute("lock table products")
        with pytest.raises(HarnessError, match=r"gave way.*holds a lock on public.cards, public.products"):
            audit(leaky.at.db_url, Intent())
    said = "\n".join(report.unchecked)
    assert "The table public.cards was not fully tried" in said
    assert "public.drafts" in {each.object for each in report.findings}


def test_the_file_declares_what_is_public_and_the_flag_runs_side_effects(leaky, tmp_path):
    declared = "\ufeffAnyone:\r\n  Read: [Digest, buckets.contracts, diary_of]\r\n"
    declared += "signed_in: {delete: drafts}\r\naccept: cards\r\n"
    write_files(tmp_path, {"supabase/audit.yaml": declared.encode()})
    ran = supaevals("audit", "--db-url", leaky.at.db_url, "--allow-side-effects", "--out", "a.json", cwd=tmp_path)
    found = {each["object"]: each["proved"] for each in json.loads((tmp_path / "a.json").read_text())["findings"]}
    quiet = {"public.digest", "buckets.contracts", "public.diary_of", "public.drafts", "public.cards"}
    assert found == dict.fromkeys({*PROVED, "public.orders"} - quiet, True)
    assert (ran.status, f"Needs attention: {len(found)} findings (" in ran.stdout) == (1, True)
    assert leaky.sql("select last_value from private.outside") == [(7,)]


def test_a_name_that_matches_nothing_is_refused(leaky, tmp_path):
    path = write_files(tmp_path, {"a.yaml": "anyone:\n  read:\n    - prodcts"}) / "a.yaml"
    with pytest.raises(InputError, match=r"a.yaml:3: unknown object 'prodcts'; did you mean 'products'"):
        audit(leaky.at.db_url, Intent(path))


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("hunter2", "expected postgresql://"),
        ("https://hunter2.supabase.co", "expected postgresql://"),
        ("postgresql://postgres:a@hunter2@{place}/postgres", "percent-encoded"),
        ("postgresql://postgres:hunter2/a@{place}/postgres", "percent-encoded"),
        ("postgresql://postgres:hunter2@{place}/postgres", "the password, or the role's name, was refused"),
        ("postgresql://postgres:{password}@{place}/other", "there is no such database"),
        ("postgresql://postgres:{password}@{place}/template1", "not a Supabase database"),
        ("postgresql://reader:hunter2@{place}/postgres", "the role reader cannot see every row"),
        ("{admin}", "is a superuser"),
    ],
)
def test_a_wrong_url_password_or_role_is_explained_without_the_password(leaky, url, message):
    leaky.sql("drop role if exists reader; create role reader login password 'hunter2'")
    password, place = re.search(r":(\w+)@([^/]+)", leaky.at.db_url).groups()
    with pytest.raises(InputError, match=message) as refusal:
        audit(url.format(place=place, password=password, admin=leaky.at.admin_db_url), Intent())
    assert not re.search(f"hunter2|{password}", str(refusal.value))
