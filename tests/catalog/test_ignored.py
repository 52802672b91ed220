import os
import shutil
from random import Random

import pytest

import supaevals
from supaevals.adapters.harbor.export import HarborOptions, _write_task
from supaevals.catalog.catalog import find_evals
from supaevals.catalog.digests import format_1_digest
from supaevals.catalog.evals import read_eval
from supaevals.catalog.generation.instances import instance_of
from supaevals.catalog.generation.sources import source_files
from supaevals.catalog.ignored import ignored_in
from supaevals.container.engine import ContainerEngine
from supaevals.core.digest import files_under
from supaevals.core.errors import InputError
from tests.support.cli import write_eval, write_files
from tests.support.git import git

CHECKS = {"EVAL.yaml": "checks: [{name: a, shell: test -e done}]"}
WORKSPACE = {
    "local/.git/HEAD": "ref: refs/heads/main",
    "local/.git/info/exclude": "mine.txt",
    "local/.gitignore": b"\xef\xbb\xbf.env*\r\n!.env.example\r\ndumps/\r\n",
    "local/.env": "KEY=hunter2",
    "local/.env.example": "KEY=",
    "local/mine.txt": "hunter2",
    "local/dumps/real.sql": "hunter2",
    "local/dumps/sample.sql": "",
    "local/web/.gitignore": "/key.pem",
    "local/web/key.pem": "hunter2",
    "local/web/app.ts": "",
}
KEPT = [".env.example", ".gitignore", "alias.ts", "dumps/sample.sql", "web/.gitignore", "web/app.ts"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))


@pytest.fixture
def eval(tmp_path):
    front_matter = "projectRunning: false\nincludeIgnored: dumps/sample.sql"
    folder = write_eval(tmp_path / "evals/mine", CHECKS | WORKSPACE, front_matter)
    write_files(tmp_path, {"outside.txt": "hunter2"})
    links = {"out.txt": tmp_path / "outside.txt", "in.txt": ".env", "alias.ts": "web/app.ts", "loop": "loop"}
    for name, target in (links | {"up": tmp_path}).items():
        (folder / "local" / name).symlink_to(target)
    return read_eval(folder)


def workspace_of(eval):
    names = source_files(eval.folders, eval.included)
    return sorted(name.removeprefix("local/") for name in names if name.startswith("local/"))


def test_ignored_files_and_links_to_them_are_in_no_digest(eval):
    assert workspace_of(eval) == KEPT
    before, old = eval.digests, format_1_digest(eval.path)
    write_files(eval.path, {"local/.env": "KEY=new", "local/.git/HEAD": "new", "../../outside.txt": "new"})
    assert read_eval(eval.path).digests == before
    assert format_1_digest(eval.path) != old
    write_files(eval.path, {"local/dumps/sample.sql": "new"})
    assert read_eval(eval.path).digests.task != before.task


@pytest.mark.slow
def test_the_agent_gets_a_new_repository_with_no_ignored_file(eval, caplog):
    with supaevals.start("mine", evals_dir=eval.path.parent) as attempt:
        found = str(attempt.shell("git log --format=%s; find . -name .git -prune -o -type f -print; grep -r hunter2 ."))
    assert "Initial commit" in found and "hunter2" not in found
    assert all(name in found for name in KEPT)
    assert "left out of the workspace, as ignored by git or linked from elsewhere: .env, dumps/real.sql" in caplog.text


def test_an_export_holds_no_ignored_file(eval, tmp_path):
    write_files(eval.path, {".gitignore": ".env", ".env": "KEY=hunter2"})
    _write_task(eval, tmp_path / "task", HarborOptions("image", "base", ContainerEngine("docker"), False))
    assert not [path for path in files_under(tmp_path / "task") if b"hunter2" in path.read_bytes()]
    assert read_eval(tmp_path / "task/tests/evals/mine").digests == read_eval(eval.path).digests


def test_a_bundle_holds_no_ignored_file(eval, tmp_path):
    from supaevals.sweep.config import SweepConfig
    from supaevals.sweep.executors.dask.bundle import Bundle

    config = SweepConfig(evals_dir=eval.path.parent, experiments=["noop"])
    bundle = Bundle.of(config, config.plan())
    assert not [path for path, (_, content) in bundle.files.items() if b"hunter2" in content]
    write_files(tmp_path, {"worker/.git/HEAD": "", "worker/.gitignore": "*.ts"})
    (run,) = bundle.unpack(tmp_path / "worker/root").values()
    assert workspace_of(run.eval) == KEPT


@pytest.mark.parametrize("blanket", ["", "evals/", "/evals/**", "*", "local"])
def test_the_repository_around_an_eval_counts_unless_it_ignores_the_whole_eval(tmp_path, blanket):
    write_files(tmp_path, {".git/HEAD": "", ".gitignore": f"{blanket}\n*.key\n"})
    write_files(tmp_path, {"settings/git/ignore": "*.sql\n.env.local"})
    files = {f"local/{name}": "" for name in ("a.key", "ok/b.key", "c.sql", ".env.local", ".env")}
    folder = write_eval(tmp_path / "evals/mine", CHECKS | files | {"local/ok/.gitignore": "!b.key"})
    assert workspace_of(read_eval(folder)) == [".env", "c.sql", "ok/.gitignore", "ok/b.key"]


@pytest.mark.parametrize(
    "rules",
    [
        {"evals/one/.gitignore": ".env"},
        {"evals/.gitignore": ".env"},
        {".git/config": "[core]\nexcludesFile = mine", "mine": ".env"},
    ],
)
def test_an_env_file_stays_out_wherever_its_rule_is(tmp_path, rules):
    local = write_files(tmp_path, {"evals/one/local/.env": "KEY=1", **rules}) / "evals/one/local"
    assert ignored_in(local) == {local / ".env"}


def test_a_workspace_may_be_a_link_to_an_app(tmp_path):
    folder = write_eval(tmp_path / "mine", CHECKS)
    (folder / "local").symlink_to(write_files(tmp_path / "app", {".gitignore": ".env", ".env": "", "a.ts": ""}))
    assert workspace_of(read_eval(folder)) == [".gitignore", "a.ts"]


def test_a_named_file_that_was_never_committed_is_missed(tmp_path):
    folder = write_eval(tmp_path, CHECKS | {"local/a": ""}, "projectRunning: false\nincludeIgnored: [a, .env]")
    with pytest.raises(InputError, match=r"PROMPT.md:\d: includeIgnored names .env, which local/ lacks"):
        read_eval(folder).validate()


def test_an_instance_keeps_what_its_generator_wrote_and_no_ignored_source(tmp_path):
    files = {"local/.gitignore": ".env*", "local/.env.mine": "hunter2"}
    generator = {"GENERATE.py": "def generate(instance): instance.write('local/.env', 'A=1')"}
    instance = instance_of(read_eval(write_eval(tmp_path / "mine", CHECKS | files | generator)), 1)
    assert workspace_of(instance) == [".env", ".gitignore"]


def test_an_eval_of_the_original_keeps_its_ignored_files(tmp_path):
    files = {"EVAL.ts": "", "local/.gitignore": ".env", "local/.env": "", "local/.git/HEAD": ""}
    assert workspace_of(read_eval(write_eval(tmp_path, files))) == [".env", ".gitignore"]


def test_shipped_evals_lose_no_file_even_in_a_repository_that_ignores_env_files(tmp_path):
    write_files(tmp_path, {".git/HEAD": "", ".gitignore": ".env\n.env.production\nevals/"})
    shipped = [each for each in find_evals() if (each.path / "local").is_dir() and not each.meta.app]
    assert len(shipped) > 10
    for eval in shipped:
        copy = read_eval(shutil.copytree(eval.path, tmp_path / "evals" / eval.id))
        assert eval.left_out() == copy.left_out() == set()


def test_patterns_ignore_what_git_ignores(tmp_path):
    random = Random(1)
    pieces = ["a", "b", "a.x", "*", "*", "**", "?", "/", "/", "*.x", "[ab]", "[!a]", "[a-b]", r"\a", "[", " ", "#"]
    names = ["a.x", "b.x", "a/a", "a/b/a.x", "a/b/b", "b/a/b", "b/ab", "b/b/a/a", "ab/a.x", "#", "a/ "]

    def rules():
        lines = (random.choice(["", "", "!"]) + "".join(random.choices(pieces, k=random.randint(1, 4))) for _ in "123")
        return "\n".join(lines)

    for number in range(150):
        files = dict.fromkeys(names, "") | {".gitignore": rules(), "a/.gitignore": rules()}
        write_files(tmp_path / str(number), {name: text.encode() for name, text in files.items()})
    git(tmp_path, "init", "--template=")
    theirs = set(git(tmp_path, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1])
    ours = {os.path.relpath(path, tmp_path) for path in files_under(tmp_path, ignored_in(tmp_path.resolve()))}
    assert ours == theirs
    assert 500 < len(ours) < 1800
