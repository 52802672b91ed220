"""What macOS and Windows do by themselves."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from supaevals.cli import main, reading
from supaevals.container.need import ENGINE_VARIABLE, NEED_LINUX, needs_container
from supaevals.container.paths import inside, mounts, paths_needed, split
from supaevals.core.errors import InputError
from tests.support.cli import supaevals, write_files

# Windows has none of these, and whatever imports the sandbox imports `resource`.
WITHOUT_UNIX = """\
import sys
from supaevals.cli.main import main
sys.modules.update(dict.fromkeys(["resource", "pty", "tty", "supaevals.sandbox.kernel"]))
"""


def lazy_imports(module):
    """Those that a command always makes: not those under an `if`, such as for `audit --investigator`."""
    tree = ast.parse(Path(module.__file__).read_text())
    functions = (node for node in tree.body if isinstance(node, ast.FunctionDef))
    return {ast.unparse(node) for each in functions for node in each.body if isinstance(node, ast.ImportFrom)}


@pytest.mark.slow
def test_the_commands_that_run_natively_import_nothing_of_linuxs():
    commands = {each.callback for each in main.app.registered_commands if each.name not in NEED_LINUX}
    native = [
        reading,
        *(each for each in vars(main).values() if inspect.ismodule(each) and vars(each).get("command") in commands),
    ]
    lines = {line for module in native for line in lazy_imports(module)} | {"import supaevals.container.launch"}
    assert any("supaevals.report.site" in line for line in lines)
    done = subprocess.run([sys.executable, "-c", WITHOUT_UNIX + "\n".join(lines)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("line", "needed"),
    [
        *(("run --runs 2", True), ("run -h", False), ("web", False), ("", False), ("audit --investigator=best", True)),
        *(("audit --json app", True), ("audit . --out a.html", True), ("audit --db-url x --out a.html", False)),
    ],
)
def test_only_what_needs_a_sandbox_goes_to_the_container(monkeypatch, line, needed):
    monkeypatch.delenv(ENGINE_VARIABLE, raising=False)
    assert not needs_container(line.split())
    monkeypatch.setattr(sys, "platform", "darwin")
    assert needs_container(line.split()) == needed


def test_with_no_engine_it_says_what_to_install(tmp_path):
    ran = supaevals("doctor", env={ENGINE_VARIABLE: "docker", "PATH": str(tmp_path)}, cwd=tmp_path)
    assert (ran.status, "needs Docker or Podman" in ran.stderr, "docker is not installed" in ran.stderr) == (1, 1, 1)


def test_resume_mounts_what_its_sweep_named(tmp_path):
    order = f'{{"order": {{"evals_dir": "{tmp_path}/evals", "experiments_dir": "{tmp_path}/trials"}}}}'
    files = {"out/1/sweep.json": order, "out/2/sweep.json": "{", "evals/a": "", "skills/a": "", "unnamed/a": ""}
    write_files(tmp_path, files | {"trials/a.yaml": "agent: api\nskills: ../skills", "trials/broken.yaml": "["})
    needed = mounts(paths_needed(list(split(["resume", f"--results={tmp_path}/out"]))))
    assert needed == [tmp_path / name for name in ("evals", "out", "skills", "trials")]


def test_the_root_is_never_mounted():
    with pytest.raises(InputError, match="cannot be mounted"):
        mounts([Path("/")])


def test_windows_paths():
    assert inside(PureWindowsPath(r"C:\Users\Ada L\evals")) == "/mnt/c/Users/Ada L/evals"
    assert inside(PureWindowsPath(r"..\evals")) == "../evals"
