import re
from html import escape
from itertools import combinations, product
from math import dist

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from supaevals.core.errors import InputError
from supaevals.report import addresses, environment
from supaevals.report.charts import cost_chart
from supaevals.report.site import build_site
from supaevals.results.archive import read_archive
from supaevals.results.filters import Filters
from supaevals.results.record import Usage
from supaevals.results.standings import standings
from tests.support.cli import supaevals
from tests.support.results import only_board, played


@pytest.fixture(scope="module")
def pages(results, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert supaevals("web", "--results", results, "--out", folder, "--json").json == {
        "url": (folder / "index.html").as_uri()
    }
    return {path.name: path.read_text() for path in folder.glob("[!.]*")}


def test_links_lead_to_every_page_and_nowhere_else(pages, results):
    reached, waiting = set(), {"index.html"}
    while waiting:
        reached.add(name := waiting.pop())
        waiting |= set(re.findall(r'(?:href|src)="([^"#]+)', pages[name])) - reached
    assert reached == set(pages)
    assert sum(name.startswith("attempt") for name in pages) == len(read_archive(results).records)


def test_markup_stays_text_on_every_page(pages):
    assert not [name for name, text in pages.items() if "<script>" in text or "<img id" in text]
    assert any(escape("</pre><script>") in text for text in pages.values())


@given(st.text("&<>\"'a;# é") | st.integers() | st.text("<a>").map(Markup))
def test_our_escaping_is_jinjas(value):
    assert environment.escape(value) == Markup.escape(value)


def test_long_output_is_cut_with_a_way_to_the_rest(pages):
    assert any("Cut short at 20,000 of 30,000 characters" in text for text in pages.values())


def test_a_rebuild_removes_its_own_stale_pages_and_nothing_else(results, tmp_path):
    archive = read_archive(results)
    build_site(archive, Filters(), tmp_path)
    (tmp_path / "CNAME").write_text("mine")
    build_site(archive, Filters({"experiment": ["reference"]}), tmp_path)
    assert (tmp_path / "CNAME").read_text() == "mine"
    assert not any("alpha" in path.read_text() for path in tmp_path.iterdir())


def test_someone_elses_folder_is_refused(results, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        build_site(read_archive(results), Filters(), tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"


def test_no_results_make_a_site_that_says_so(tmp_path):
    assert "no results yet" in build_site(read_archive(tmp_path), Filters(), tmp_path / "site").read_text()


def test_the_cost_chart_marks_the_frontier_and_plots_no_unknown_cost():
    stories = {"cheap": ("P FF", 0.1), "wasteful": ("P FF", 5), "best": ("P P", 1), "unpriced": ("P P", None)}
    records = [each for name, (story, cost) in stories.items() for each in played(name, story, usage=Usage(cost=cost))]
    points = cost_chart(standings(only_board(records))).points
    assert [(each.standing.experiment, each.frontier) for each in points] == [
        ("cheap", True),
        ("best", True),
        ("wasteful", False),
    ]
    assert 0 < points[0].x < points[1].x < points[2].x < 1


@given(
    st.lists(st.tuples(st.sampled_from([0.1, 0.101, 0.11, 3]), st.sampled_from(["P P", "P FF", "FF FF"])), max_size=14)
)
def test_no_number_on_the_cost_chart_covers_another_or_a_dot(experiments):
    played_all = (played(f"e{n}", story, usage=Usage(cost=cost)) for n, (cost, story) in enumerate(experiments))
    records = played("first", "P P", usage=Usage(cost=1)) + [each for own in played_all for each in own]
    points = cost_chart(standings(only_board(records))).points
    labels = [(each.label[0] * 230, each.label[1] * 320) for each in points]
    dots = [(each.x * 230, each.standing.rate * 320) for each in points]
    assert all(dist(*pair) >= 18 for pair in combinations(labels, 2))
    assert all(dist(*pair) >= 13 for pair in product(labels, dots))


@given(st.lists(st.lists(st.text("aA_-./ é", max_size=3), max_size=3).map(tuple), unique=True))
def test_page_names_are_safe_and_never_shared(lists):
    names = {addresses.page("kind", *parts) for parts in lists}
    assert len(names) == len(lists) and all(re.fullmatch(r"kind[a-z0-9._-]*", name) for name in names)


def test_every_experiment_link_opens_the_figures_that_stood_beside_it(pages):
    row = re.compile(r'<th scope="row" class="name"><a href="([^"#]+)#?([^"]*)".*?"rate">(.*?)<.*?"runs">(.*?)<', re.S)
    rows = [each for name in pages if name.startswith(("index", "standings")) for each in row.findall(pages[name])]
    assert len({(rate, runs) for _, _, rate, runs in rows}) > 4
    for name, anchor, rate, runs in rows:
        section = pages[name].split(f'<article id="{anchor}')[1]
        assert f"<dd>{rate}<small>" in section and f"<dt>Runs passed</dt><dd>{runs}<" in section
