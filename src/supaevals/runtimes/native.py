"""The default runtime: our own Supabase services on real PostgreSQL, with no Docker."""

import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime

from supaevals.catalog.evals import Eval
from supaevals.catalog.ignored import GIT, WORKSPACE
from supaevals.core.digest import files_under
from supaevals.core.faults import StackFaults
from supaevals.core.project import Endpoints
from supaevals.core.saved_state import SavedState
from supaevals.core.text import visible
from supaevals.runtimes.workstation import plain_workstation
from supaevals.sandbox.confine import Confinement
from supaevals.sandbox.sandbox import Sandbox, open_sandbox
from supaevals.stack import stack
from supaevals.stack.local.machine import Machine
from supaevals.stack.npm.installer import Installer
from supaevals.toolchain.supabase_cli import supabase_cli
from supaevals.toolchain.tools import tool

_MAX_NAMES = 5


class NativeRuntime:
    max_concurrent: int | None = None
    workstation: Confinement

    def __init__(self, eval: Eval, seeded_at: datetime | None = None) -> None:
        """With `seeded_at`, a start from the seed takes place at that time, in place of the machine's."""
        self.eval = eval
        self._seeded_at = seeded_at
        self.machine = machine_for(eval)
        self.flags = cli_flags(eval, self.machine)
        self.packages = Installer()

    def check(self) -> None:
        """The native runtime needs nothing that `prepare` cannot install."""

    def prepare(self, *, timed: bool) -> dict[str, str]:
        stack.prepare()
        tool("shell").install()
        versions = {"postgres": tool("postgres").version}
        if self.machine:
            self.machine.install()
            versions["supabase-cli"] = self.machine.cli.version
        for flag in self.flags + _left_out_warnings(self.eval.source):
            logging.getLogger("supaevals").warning("%s: %s", self.eval.id, flag)
        if timed:
            _install_optional_services()
        return versions

    @contextmanager
    def start(self, saved: SavedState | None = None) -> Iterator[Sandbox]:
        machine = self.machine
        start = saved or (self.eval.seed() if not machine or self.eval.meta.hosted_project else None)
        with (
            open_sandbox(saved.taken_at if saved else self._seeded_at) as sandbox,
            stack.start_stack(
                sandbox, start, machine=machine, wait=False, packages=self.packages, services=self.eval.outside()
            ) as self.stack,
        ):
            plain = plain_workstation(sandbox)
            # The egress proxy reads the sandbox's host names next, so wait until the stack has added them all.
            hosted = self.projects.get("hosted") if machine and not saved else self.stack.pending_hosted
            self.workstation = machine.workstation(hosted) if machine else plain
            yield sandbox

    @property
    def projects(self) -> dict[str, Endpoints]:
        return self.stack.projects

    def prepare_for_grading(self) -> None:
        self.stack.prepare_for_grading()

    def move_clock(self, seconds: float, is_last: bool) -> None:
        self.stack.move_clock(seconds, is_last)

    def save(self, *, secrets: Collection[str] = ()) -> SavedState | None:
        saved = self.stack.save(self._without_public_values(secrets))
        self.flags += [flag for flag in self.stack.flags if flag not in self.flags]
        return saved

    def faults(self) -> StackFaults:
        return self.stack.faults()

    def _without_public_values(self, secrets: Collection[str]) -> set[str]:
        """A value that the eval's starting state holds is no secret, and overwriting it would change the grade."""
        remaining = set(secrets)
        for folder in ("local", "remote", "outside") if remaining else ():
            for path in files_under(self.eval.path / folder, self.machine.left_out if self.machine else ()):
                text = path.read_bytes().decode(errors="replace")
                remaining = {secret for secret in remaining if secret not in text}
        return remaining


def machine_for(eval: Eval) -> Machine | None:
    """None in tools mode."""
    if eval.mode == "tools":
        return None
    meta, workspace = eval.meta, eval.path / "local"
    return Machine(
        workspace=workspace if workspace.is_dir() else None,
        left_out=eval.left_out(),
        services=None if meta.services is None else tuple(meta.services),
        running=meta.project_running,
        cli=supabase_cli(meta.cli_version),
        has_cli=not meta.skip_cli_install,
        from_cli_2=eval.is_original or (meta.cli_version or "").startswith("2."),
        explicit_grants=(2, 106) <= tuple(map(int, (meta.cli_version or "0").split("."))) < (3,),
    )


def cli_flags(eval: Eval, machine: Machine | None) -> list[str]:
    wanted = eval.meta.cli_version
    if not machine or wanted in (None, machine.cli.version):
        return []
    return [f"cliVersion is {wanted}, which needs Docker's socket, so the CLI is {machine.cli.version} in its place"]


def _left_out_warnings(eval: Eval) -> list[str]:
    paths = sorted(path for path in eval.left_out() if path.name != GIT)
    roots = [folder / WORKSPACE for folder in eval.folders]
    names = [visible(str(path.relative_to(root))) for root in roots for path in paths if path.is_relative_to(root)]
    if not names:
        return []
    listed = ", ".join(names[:_MAX_NAMES]) + (f" and {len(names) - _MAX_NAMES} more" if names[_MAX_NAMES:] else "")
    return [f"left out of the workspace, as ignored by git or linked from elsewhere: {listed}. See includeIgnored"]


def _install_optional_services() -> None:
    from supaevals.stack.functions import deno
    from supaevals.stack.logs import clickhouse

    deno.install_runtime()
    clickhouse.install()
