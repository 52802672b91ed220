"""A developer's machine: its programs, and the workspace that it starts with."""

import platform
from dataclasses import dataclass, field, replace
from pathlib import Path

from supaevals.core.project import Endpoints
from supaevals.sandbox import layout
from supaevals.sandbox.confine import Confinement
from supaevals.toolchain.tools import Tool, tool

TOOLS = ("shell", "node", "python", "python-packages", "git", "postgres", "deno", "compose")

STAND_INS = layout.SCRATCH / "machine"
PROFILE = ".supabase/profile.yaml"
_ENV = {
    "USER": layout.USER,
    "SHELL": "/bin/bash",
    "PAGER": "cat",
    "DO_NOT_TRACK": "1",
    "DENO_NO_UPDATE_CHECK": "1",
    "SUPABASE_NO_UPDATE_NOTIFIER": "1",
    "SUPABASE_NO_KEYRING": "1",
    "SUPABASE_SHADOW_CACHE": "false",  # Copying the template is faster than restoring the CLI's archive.
}


@dataclass(frozen=True)
class Machine:
    workspace: Path | None = None
    """The folder that the workspace starts as a copy of."""
    left_out: frozenset[Path] = frozenset()
    """The files and folders in it that are not copied."""
    services: tuple[str, ...] | None = None
    """The services to start besides the database. None means all of them."""
    running: bool = True
    cli: Tool = field(default_factory=lambda: tool("supabase-cli"))
    has_cli: bool = True
    from_cli_2: bool = False
    """Whether the workspace's config was written for version 2 of the CLI, and so needs bringing up to date."""
    explicit_grants: bool = False
    """Whether that CLI version closed new tables to the API by default. Version 3 opens them."""

    def install(self) -> None:
        for each in self.with_cli().tools:
            each.install()

    def workstation(self, hosted: Endpoints | None) -> Confinement:
        """Return the confinement in which the agent's commands run."""
        machine = self.with_cli() if self.has_cli else _without_cli()
        env = {"HOME": layout.HOME, "NPM_CONFIG_PREFIX": f"{layout.HOME}/.local"}
        if hosted:
            env |= {"SUPABASE_PROFILE": f"{layout.HOME}/{PROFILE}", "SUPABASE_ACCESS_TOKEN": hosted.access_token}
        write = {**machine.write, layout.HOME: layout.AGENT_HOME}
        return replace(machine.plus(env=env), write=write, bins=(f"{layout.HOME}/.local/bin", *machine.bins))

    def with_cli(self) -> Confinement:
        """Return the confinement that starts the stack. It has no home, where an agent could leave its own `docker`."""
        architecture = "arm64" if platform.machine() == "aarch64" else "x64"
        machine = _without_cli().plus(tools=(self.cli,))
        folder = f"{self.cli.mount}/node_modules/@supabase/cli-linux-{architecture}/bin"
        return replace(machine, bins=(*machine.bins, folder))


def _without_cli() -> Confinement:
    return Confinement(
        tools=tuple(map(tool, TOOLS)),
        read={"/usr/local/bin": STAND_INS},
        write={layout.WORKSPACE: layout.AGENT_WORKSPACE},
        env={**_ENV, "PYTHONPATH": str(tool("python-packages").mount)},
        cwd=layout.WORKSPACE,
        bins=("/usr/local/bin",),
    )
