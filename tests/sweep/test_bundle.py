"""What goes to a cluster's workers."""

import pickle
import shutil

import pytest

from supaevals.core.errors import InputError
from supaevals.sweep.config import SweepConfig
from supaevals.sweep.executors.dask import bundle
from supaevals.sweep.executors.dask.bundle import Bundle
from tests.support.cli import write_eval, write_files

EXPERIMENT = """\
agent: command
folder: ../bot
command: /bin/sh bot.sh /no/such/file
skills: [../skills]
docs: ../docs
mcpServers: {mine: {command: node server.js}}
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    files = {"EVAL.yaml": "checks: [{name: done, shell: 'true'}]", "local/.env": "OPENAI_API_KEY=a-prop"}
    write_eval(tmp_path / "home/evals/one", files, "projectRunning: false")
    files = {
        "experiments/mine.yaml": EXPERIMENT,
        "experiments/server.js": "// A server",
        "bot/bot.sh": "echo hello",
        "bot/node_modules/left-pad/index.js": "",
        "docs/page.md": "# A page",
        "elsewhere/tidy/SKILL.md": "---\nname: tidy\ndescription: Sweeps the floor.\n---\n",
        "experiments/.env": "OPENAI_API_KEY=sk-beside",
        ".env": "ANTHROPIC_API_KEY=sk-own",
    }
    home = write_files(tmp_path / "home", files)
    (home / "bot/bot.sh").chmod(0o755)
    (home / "skills").mkdir()
    (home / "skills/tidy").symlink_to(home / "elsewhere/tidy")
    monkeypatch.chdir(home)
    return home


def pack(home):
    config = SweepConfig(evals_dir=home / "evals", experiments_dir=home / "experiments")
    return pickle.dumps(Bundle.of(config, config.plan()))


def test_it_unpacks_to_the_same_run_without_the_originals_or_the_keys(home, tmp_path):
    packed, there = pack(home), tmp_path / "root" / home.relative_to("/")
    assert b"sk-own" not in packed and b"sk-beside" not in packed
    shutil.rmtree(home)
    home.mkdir()
    (run,) = pickle.loads(packed).unpack(tmp_path / "root").values()
    settings = run.experiment.settings
    assert settings.command == ["/bin/sh", str(there / "bot/bot.sh"), "/no/such/file"]
    assert settings.mcp_servers["mine"].command == ["node", str(there / "experiments/server.js")]
    assert [skill.name for skill in run.agent.skills] == ["tidy"]
    assert (there / "bot/bot.sh").stat().st_mode & 0o777 == 0o755
    for name in ("bot/node_modules/left-pad/index.js", "docs/page.md", "evals/one/local/.env"):
        assert (there / name).is_file()


@pytest.mark.parametrize("place", ["bot/.env", "evals/one/.env.local", "elsewhere/tidy/.env"])
def test_a_file_of_model_keys_is_refused(home, place):
    write_files(home, {place: "\ufeffexport XAI_API_KEY=secret\r\n"})
    with pytest.raises(InputError, match=f"{place} would be sent to the workers"):
        pack(home)


def test_a_token_counts_as_a_model_key(home):
    write_files(home, {"bot/.env": "CLAUDE_CODE_OAUTH_TOKEN=secret"})
    with pytest.raises(InputError, match="would be sent to the workers"):
        pack(home)


def test_a_link_to_the_users_own_keys_is_left_out_or_else_refused(home):
    (home / "evals/one/local/settings").symlink_to(home / ".env")
    assert b"sk-own" not in pack(home)
    write_eval(home / "evals/one", {}, "projectRunning: false\nincludeIgnored: settings")
    with pytest.raises(InputError, match=r"home/\.env would be sent"):
        pack(home)


def test_too_much_is_refused(home, monkeypatch):
    monkeypatch.setattr(bundle, "MAX_BYTES", 1 << 20)
    write_files(home, {"bot/weights": bytes(1 << 20)})
    with pytest.raises(InputError, match="over 1 MiB"):
        pack(home)
