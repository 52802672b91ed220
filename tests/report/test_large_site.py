"""A large site's attempt pages are written by a second process."""

import subprocess
import sys

from benchmarks.results import write_results
from supaevals.results import store

BUILD = """
import sys
from supaevals.cli.main import main
from supaevals.report import site
site._MANY_ATTEMPTS = int(sys.argv.pop(1))
main()
"""


def test_two_processes_write_the_same_site_as_one_and_name_a_damaged_file(tmp_path):
    write_results(tmp_path / "results", 12)
    damaged = min(tmp_path.rglob(store.TRAJECTORY))
    damaged.write_text("{")
    sites = []
    for many in ("1", "1000"):
        command = [sys.executable, "-c", BUILD, many, "web", "--results", "results", "--out", many]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        assert ran.stderr.count("damaged") == 1
        sites.append({path.name: sorted(path.read_bytes().splitlines()) for path in (tmp_path / many).iterdir()})
    assert sites[0] == sites[1]
