"""The figures of Supabase Evals' published results (github.com/supabase/evals, Apache-2.0, by Supabase).

The files are not ours to ship. docs/statistics.md says where to get them.
"""

import json
import os
from itertools import combinations
from pathlib import Path

import pytest

from supaevals.results.archive import read_archive
from supaevals.results.comparison import lift
from supaevals.results.filters import Filters
from supaevals.results.health import health
from supaevals.results.runs import runs_of
from supaevals.results.standings import standings
from supaevals.results.wording import percent, span
from supaevals.upstream.export import original_row
from supaevals.upstream.results import import_file
from tests.support.results import only_board

FOLDER = Path(os.environ.get("PUBLISHED_RESULTS") or Path(__file__).parents[3] / "shared" / "data")
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="PUBLISHED_RESULTS names no folder")


def imported(name, results):
    import_file(FOLDER / f"published-{name}.json", results)
    return read_archive(results)


def test_july(tmp_path):
    board = only_board(imported("results-2026-07-30", tmp_path).records)
    assert sum(each.total for each in standings(board)) == 190
    assert all(lift(a, b).p >= 0.05 for a, b in combinations(board.rows.values(), 2))
    build = {each.experiment: each for each in standings(board.sliced(Filters({"stage": ["build"]})))}
    assert {each.total for each in build.values()} == {9}
    names = [name for name in build if not name.endswith("-no-skills")]
    assert {name: (percent(build[f"{name}-no-skills"].rate), percent(build[name].rate)) for name in names} == {
        "claude-code-opus-5": ("100%", "100%"),
        "opencode-kimi-k3": ("100%", "100%"),
        "claude-code-sonnet-5": ("78%", "100%"),
        "codex-gpt-5.6": ("89%", "100%"),
        "codex-gpt-5.4-mini": ("78%", "89%"),
    }


def test_august(tmp_path):
    board = only_board(imported("results-2026-08-22", tmp_path).records)
    found = standings(board)
    assert (sum(each.total for each in found), sum(each.passed for each in found)) == (220, 194)
    assert sum(each.first_try_rate * each.total for each in found) == pytest.approx(184)
    assert (len(board.evals), sum("everyone passes" in each.findings for each in health(board))) == (22, 11)
    assert (found[0].passed, span(found[0].low, found[0].high)) == (21, "78\N{EN DASH}99%")


def test_regression_and_its_export(tmp_path):
    archive = imported("regression-2026-08-22", tmp_path)
    found = standings(only_board(archive.records))
    assert (sum(each.total for each in found), sum(each.passed for each in found)) == (27, 25)
    given = json.loads((FOLDER / "published-regression-2026-08-22.json").read_text())
    exported = [original_row(archive, run) for run in runs_of(archive.records)]
    assert len(exported) == len(given)
    assert all(row | {"source": "Supabase Evals 2026-08-22"} in exported for row in given)
