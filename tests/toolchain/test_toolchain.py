import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from supaevals.toolchain.cache import built
from supaevals.toolchain.pin import drop_unresolved
from supaevals.toolchain.tools import PINS, all_tools
from tests.support.cli import supaevals

INSTALL = "from supaevals.toolchain.tools import tool; print(tool('bubblewrap').install())"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SUPAEVALS_CACHE", str(tmp_path))
    return tmp_path


def test_of_several_builds_at_once_only_one_runs(cache):
    builds, start = [], threading.Barrier(4)

    def build(folder):
        builds.append(folder)
        (folder / "made").touch()

    def need(_):
        start.wait()
        return (built("thing", build, doing="Building") / "made").exists()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(need, range(4)))
    assert len(builds) == 1


def test_a_build_that_was_killed_is_done_again_from_nothing(cache):
    die = "lambda folder: ((folder / 'half').touch(), os.kill(os.getpid(), 9))"
    script = f"import os; from supaevals.toolchain.cache import built; built('thing', {die}, doing='')"
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert not (cache / "thing").exists()
    folder = built("thing", lambda folder: (folder / "whole").touch(), doing="Building")
    assert [path.name for path in folder.iterdir()] == ["whole"]


@pytest.mark.slow
def test_two_processes_install_one_working_tool(cache):
    installs = [subprocess.Popen([sys.executable, "-c", INSTALL], stdout=subprocess.PIPE, text=True) for _ in range(2)]
    [folder] = {install.communicate()[0].strip() for install in installs}
    assert subprocess.check_output([f"{folder}/bin/bwrap", "--version"], text=True).startswith("bubblewrap 0.11")


def test_doctor_names_a_failed_install_and_a_cache_that_cannot_be_written(cache):
    offline = supaevals("doctor", "--json", env={"SUPAEVALS_CONDA_CHANNEL": (cache / "empty").as_uri()})
    [broken] = [finding for finding in offline.json if finding["state"] == "broken"]
    assert offline.status == 1
    assert "could not install bubblewrap" in broken["detail"]

    (cache / "file").touch()
    unwritable = supaevals("doctor", env={"SUPAEVALS_CACHE": str(cache / "file/cache")})
    assert unwritable.status == 1
    assert "set SUPAEVALS_CACHE" in unwritable.stdout


def test_doctor_passes_this_machine():
    ran = supaevals("doctor", "--json")
    assert ran.status == 0
    assert {"state": "ok", "what": "sandbox", "detail": "namespaces and bubblewrap work"} in ran.json


@pytest.mark.parametrize("tool", all_tools(), ids=lambda tool: tool.name)
def test_a_lock_file_holds_the_pinned_versions_and_no_address(tool):
    [lock] = tool.pins.glob("*lock*")
    versions = [version for package in tool.packages for version in re.findall(r"(?:==|.@)(\d.*)", package)]
    assert versions
    assert all(version in lock.read_text() for version in versions)
    assert "://" not in lock.read_text()


@pytest.mark.parametrize("lock", sorted(PINS.glob("*/package-lock.json")), ids=lambda lock: lock.parent.name)
def test_an_npm_lock_leaves_nothing_for_the_registry_to_decide(lock):
    packages = json.loads(lock.read_text())["packages"]
    assert [path for path, each in packages.items() if path and not {"integrity", "inBundle"} & set(each)] == []
    assert drop_unresolved(packages) == []


def test_pinning_drops_an_optional_package_that_the_registry_lacks():
    linux = {"version": "1.0.0", "optional": True}
    packages = {
        "": {"dependencies": {"cli": "1.0.0"}},
        "node_modules/cli": {"version": "1.0.0", "optionalDependencies": {"@cli/linux": "1.0.0", "@cli/mac": "1.0.0"}},
        "node_modules/@cli/linux": linux,
        "node_modules/cli/node_modules/@cli/mac": {"optional": True},
    }
    assert drop_unresolved(packages) == ["@cli/mac"]
    assert packages == {
        "": {"dependencies": {"cli": "1.0.0"}},
        "node_modules/cli": {"version": "1.0.0", "optionalDependencies": {"@cli/linux": "1.0.0"}},
        "node_modules/@cli/linux": linux,
    }
