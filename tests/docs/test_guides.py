"""The README and the guides are followed as written, in an empty folder."""

import re
from pathlib import Path

import pytest

from tests.support.guides import Command, File, follow, missing, steps

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/guides/*.md"))]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_commands_print_what_the_page_shows(page, tmp_path):
    compared = 0
    for command, done, status_is_shown in follow(page, tmp_path):
        transcript = f"$ {command.line}\n{done.stdout}"
        assert status_is_shown or done.returncode == 0, transcript
        assert missing(command.shown, done.stdout) is None, transcript
        compared += len(command.shown)
    assert compared


def test_the_manual_links_to_every_guide_and_to_no_missing_page():
    docs = ROOT / "docs"
    linked = {(docs / link).resolve() for link in re.findall(r"\]\(([^)#]+)", (docs / "README.md").read_text())}
    assert set(PAGES) <= linked
    assert [path for path in linked if not path.exists()] == []


def test_files_and_commands_are_read_from_the_markdown():
    markdown = (
        "Save it\nas `a.txt`:\n```text\nhi\n```\n```sh\nnot run\n```\n```console\n$ cat \\\n a.txt\nhi\n$ true\n```\n"
    )
    assert steps(markdown) == [File("a.txt", "hi\n"), Command("cat  a.txt", ["hi"]), Command("true")]


@pytest.mark.parametrize(
    ("shown", "lacked"),
    [
        (["passed mine 1.2 s in /home/you/results"], None),
        (["passed ... results", "...", "sweep 20260101-090000-ab12"], "results"),
        (["passed ...", "sweep 20260101-090000-ab12: 5/5"], None),
        (["4/5"], "4/5"),
        (["5/5", "passed"], "passed"),
    ],
)
def test_only_times_ids_paths_and_layout_may_differ(shown, lacked):
    output = "passed   mine  31.0 s\nin /tmp/x/results\nsweep 20261230-101010-ffff: 5/5\n"
    assert missing(shown, output) == lacked
