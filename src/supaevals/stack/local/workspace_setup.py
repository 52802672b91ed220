"""Puts the machine's files in place, inside the sandbox."""

import re
from pathlib import Path

from supaevals.core.digest import files_under
from supaevals.core.project import Endpoints, fill
from supaevals.sandbox import layout
from supaevals.stack.local.machine import PROFILE, STAND_INS, Machine
from supaevals.stack.management.lifecycle import DOMAIN
from supaevals.stack.ports import DOCKER_PORT, NETWORK_ADDRESS

_DOCKER = Path(__file__).with_name("docker.sh").read_text(encoding="utf-8")
_GIT_CONFIG = "[user]\n\tname = Developer\n\temail = dev@example.com\n[init]\n\tdefaultBranch = main\n"


def install_docker_stand_in() -> None:
    _write(STAND_INS / "docker", fill(_DOCKER, {"ADDRESS": NETWORK_ADDRESS, "PORT": str(DOCKER_PORT)}), 0o755)


def set_up_workspace(machine: Machine, hosted: Endpoints | None) -> None:
    layout.AGENT_WORKSPACE.mkdir(exist_ok=True)
    _write(layout.AGENT_HOME / ".gitconfig", _GIT_CONFIG)
    if machine.workspace:
        _copy(machine.workspace, machine.left_out, hosted.variables() if hosted else {})
    if machine.from_cli_2 and (config := layout.AGENT_WORKSPACE / "supabase/config.toml").is_file():
        config.write_bytes(for_cli_3(config.read_bytes(), explicit_grants=machine.explicit_grants))
    if hosted:
        _link(hosted)


def for_cli_3(config: bytes, *, explicit_grants: bool) -> bytes:
    """Rewrite a config.toml for version 2 of the CLI so that it means the same to version 3."""
    config = config.replace(b"[inbucket]", b"[local_smtp]")
    if not explicit_grants or re.search(rb"(?m)^\s*auto_expose_new_tables\b", config):
        return config
    setting = b"[api]\nauto_expose_new_tables = false"
    config, found = re.subn(rb"(?m)^[ \t]*\[api\]", setting, config)
    return config if found else b"%s\n%s\n" % (config, setting)


def _copy(folder: Path, left_out: frozenset[Path], variables: dict[str, str]) -> None:
    for path in files_under(folder, left_out):
        text = fill(path.read_bytes().decode(errors="surrogateescape"), variables)
        _write(layout.AGENT_WORKSPACE / path.relative_to(folder), text, 0o755 if path.stat().st_mode & 0o100 else 0o644)


def _link(hosted: Endpoints) -> None:
    """Write the files that `supabase login` and `supabase link` would leave."""
    url = hosted.management_url
    profile = f"name: supabase\napi_url: {url}\ndashboard_url: {url}\nproject_host: {DOMAIN}\n"
    _write(layout.AGENT_HOME / PROFILE, profile)
    _write(layout.AGENT_WORKSPACE / "supabase/.temp/project-ref", hosted.project_ref)


def _write(path: Path, text: str, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(errors="surrogateescape"))
    path.chmod(mode)
