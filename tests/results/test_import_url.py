import json

import pytest

from supaevals.core.errors import InputError
from supaevals.upstream import download
from supaevals.upstream.importing import import_from
from supaevals.upstream.results import PUBLISHED_URL
from tests.support.cli import supaevals
from tests.support.servers import serving

ROWS = json.dumps([{"experiment": "alpha", "eval": "build-one", "passed": True}]).encode()


def test_a_url_is_imported_once_and_recommend_follows_it(tmp_path):
    results = tmp_path / "results"
    assert f"supaevals import {PUBLISHED_URL}" in supaevals("recommend", "--results", results).stderr
    with serving({"/r-2026-08-22.json": ROWS, "/latest": (302, {"location": "/r-2026-08-22.json"})}) as url:
        first = import_from(f"{url}/r-2026-08-22.json?token=1", results)
        again = import_from(f"{url}/latest", results)
    assert (first.source, first.new, again.new, again.sweep) == ("Supabase Evals 2026-08-22", True, False, first.sweep)
    assert supaevals("recommend", "--results", results, "--json").json["experiment"] == "alpha"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((404, {}), "answered 404"),
        (b"<html>", r"/r:1: this is not JSON"),
        (b" " * 2000, "it is over"),
        ((302, {"location": "/r"}), "redirects over 5 times"),
        ((200, {"content-encoding": "gzip"}), "compressed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_answer_imports_nothing_and_shows_no_secret(tmp_path, monkeypatch, answer, message):
    monkeypatch.setattr(download, "MAX_JSON_BYTES", 1000)
    with serving({"/r": answer}) as url, pytest.raises(InputError, match=message) as raised:
        import_from(f"{url.replace('//', '//me:hunter2@')}/r?token=hunter2", tmp_path)
    assert "hunter2" not in str(raised.value) and not list(tmp_path.iterdir())


def test_a_server_that_never_answers_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MAX_SECONDS", 0.1)
    with serving({"/r": None}) as url, pytest.raises(InputError, match="took over"):
        import_from(f"{url}/r", tmp_path)


def test_a_redirect_to_another_server_needs_https(tmp_path):
    with (
        serving({"/r": ROWS}) as other,
        serving({"/r": (302, {"location": f"{other}/r"})}) as url,
        pytest.raises(InputError, match="without https"),
    ):
        import_from(f"{url}/r", tmp_path)
