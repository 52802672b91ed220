"""Boots the local project inside the stack process, and readies it for grading. The real CLI does the starting."""

import asyncio
import re
from asyncio.subprocess import DEVNULL, PIPE, STDOUT
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from supaevals.core.errors import HarnessError, InputError
from supaevals.core.project import Endpoints, Seed
from supaevals.sandbox import layout
from supaevals.stack.jobs.service import Jobs
from supaevals.stack.keys import Keys
from supaevals.stack.link import Link
from supaevals.stack.local import docker
from supaevals.stack.local.call import DockerError
from supaevals.stack.local.containers import PROJECT_LABEL, WORKDIR_LABEL
from supaevals.stack.local.engine import StandInEngine
from supaevals.stack.local.logs import SERVING
from supaevals.stack.local.machine import Machine
from supaevals.stack.local.services import LOOPBACK, SERVED, STUBBED, Services, database_url
from supaevals.stack.local.workspace_setup import install_docker_stand_in, set_up_workspace
from supaevals.stack.ports import DOCKER_PORT, NETWORK_ADDRESS
from supaevals.stack.postgres.cluster import ADMIN, Cluster
from supaevals.stack.postgres.template import Template
from supaevals.stack.project import StackProject
from supaevals.stack.rest.service import DataApi
from supaevals.stack.state.layers import damaged
from supaevals.stack.state.services import LocalState, ProjectState

REF = "local"
MAX_COMMAND_SECONDS = 240

_API_PORT, _DB_PORT = 54321, 54322
_FIRST_COMMIT = Path(__file__).with_name("first_commit.sh").read_text(encoding="utf-8")

# The CLI removes its container whenever it gets to end by itself, which it does if it prints to a closed pipe.
# So the pipe stays open until the CLI has been killed.
SERVE_FUNCTIONS = f"""
if compgen -G 'supabase/functions/[A-Za-z]*/' || grep -qs entrypoint supabase/config.*; then
  exec 3< <(exec supabase functions serve 2>&1)
  grep -q -m1 '{SERVING}' <&3 && kill -KILL $!
  wait $! || true
fi"""


def wanted_services(machine: Machine) -> set[str]:
    return {name for name in SERVED if machine.services is None or name in machine.services}


def start_command(machine: Machine) -> str:
    wanted = wanted_services(machine)
    return f"supabase start --exclude {','.join(name for name in (*SERVED, *STUBBED) if name not in wanted)}"


def add_host_names(state: LocalState | None = None) -> None:
    """Make the names of Docker's network resolve, with those of a saved state's gateways."""
    gateways = [each.name for each in (state.containers if state else ()) if each.service == "kong"]
    layout.add_hosts(LOOPBACK, "host.docker.internal")
    layout.add_hosts(NETWORK_ADDRESS, "kong", "api.supabase.internal", *gateways)


class LocalStack:
    def __init__(self, machine: Machine, template: Template, link: Link) -> None:
        folder = layout.SCRATCH / "local"
        cluster = Cluster(template, folder / "db", LOOPBACK, _DB_PORT, link)
        api_url, db_url = f"http://{LOOPBACK}:{_API_PORT}", database_url(_DB_PORT)
        self.project = StackProject(REF, api_url, Keys(REF), cluster, folder, link, db_url, hosted=False)
        self._machine = machine
        self._services = Services(self.project)
        self._engine = StandInEngine(self._services)
        self._needed = {"postgres", *wanted_services(machine)}
        """The services that the checks can count on to be running."""

    async def boot(self, hosted: Endpoints | None) -> None:
        set_up_workspace(self._machine, hosted)
        add_host_names()
        await self._serve_docker()
        await self.project.service(Jobs).start(Seed())
        if failure := await self._run(_FIRST_COMMIT):
            raise HarnessError(f"could not commit the workspace: {failure}")
        if self._machine.running:
            if failure := await self._run(start_command(self._machine)):
                raise InputError(f"{self._machine.workspace}: `supabase start` failed: {failure}")
            self._needed = set(self._services.running)

    def state(self, project: ProjectState) -> LocalState:
        return LocalState.model_construct(
            project=project,
            containers=self._engine.containers,
            volumes=self._engine.volumes,
            networks=self._engine.networks,
            last_database=self._services.last_database,
            needed=sorted(self._needed),
            api_port=urlsplit(self.project.api_url).port or _API_PORT,
            db_port=self.project.db.port,
            mail_port=urlsplit(self._services.mail_url).port or 0,
        )

    async def restore(self, state: LocalState) -> None:
        """Call once the saved files are written. It runs no CLI, and starts neither cron nor pg_net."""
        project, services, engine = self.project, self._services, self._engine
        if not all(re.fullmatch("[0-9a-f]+", container.id) for container in state.containers):
            raise damaged("a container's id is not valid")
        await self._serve_docker()
        engine.containers, engine.volumes, engine.networks = state.containers, state.volumes, state.networks
        services.databases.restored_settings = state.project.db_settings
        try:
            for container in state.containers:
                if container.running and container.service == "postgres" and not state.project.db_running:
                    services.running["postgres"] = container  # The server had crashed.
                elif container.running:
                    await services.restore(container)
        except DockerError as error:
            raise HarnessError(f"could not restore the local stack: {error}") from error
        services.databases.restored_settings = None
        services.last_database, self._needed = state.last_database, set(state.needed)
        services.mail_url = f"http://{LOOPBACK}:{state.mail_port}"
        project.api_url = f"http://{LOOPBACK}:{state.api_port}"
        project.db.port, project.db_url = state.db_port, database_url(state.db_port)
        state.project.give_to(project)

    async def prepare_for_grading(self) -> None:
        """Restart what was merely stopped. What the agent broke or never started stays down, and fails its checks."""
        await self._engine.wait_for_changes()
        services, database = self._services, self._services.last_database
        if not database or not any(map(services.databases.has_data, database.binds.values())):
            return
        workdir = database.labels.get(WORKDIR_LABEL, layout.WORKSPACE)
        if not self._needed <= services.running.keys():
            # The CLI finds the data by the project's id. Under another id it would migrate a new database.
            restart, faults = f"supabase stop && {start_command(self._machine)}", self.project.link.faults
            known = len(faults.unbuilt)
            if await self._run(restart, workdir, database.labels[PROJECT_LABEL]):
                faults.blocked += [each.what for each in faults.unbuilt[known:]]  # The agent's config needs these.
        elif "edge-runtime" in self._needed:
            await self._run(SERVE_FUNCTIONS, workdir, database.labels[PROJECT_LABEL])
        if "postgres" in services.running:
            await self.project.prepare_for_grading()

    def endpoints(self) -> Endpoints:
        project, keys = self.project, self.project.keys
        return Endpoints(
            project_ref=REF,
            api_url=project.api_url,
            db_url=project.db_url,
            admin_db_url=project.db.url(ADMIN),
            anon_key=keys.anon,
            service_role_key=keys.service_role,
            publishable_key=keys.first("publishable"),
            secret_key=keys.first("secret"),
            jwt_secret=keys.jwt_secret,
            mail_url=self._services.mail_url,
            management_url="",
            access_token="",
            api_schemas=tuple(name.strip() for name in project.service(DataApi).config.db_schema.split(",")),
        )

    async def _serve_docker(self) -> None:
        install_docker_stand_in()
        answer = partial(docker.answer, self._engine)
        server = await asyncio.start_server(answer, NETWORK_ADDRESS, DOCKER_PORT, limit=docker.MAX_REQUEST_BYTES)
        self.project.background(server.serve_forever())

    async def _run(self, script: str, workdir: str = layout.WORKSPACE, project_id: str = "") -> str:
        """Run a script. Return the end of its output if it failed, and empty text if it succeeded."""
        machine = self._machine.with_cli().plus(env={"SUPABASE_PROJECT_ID": project_id} if project_id else {})
        command = replace(machine, cwd=workdir).command("bash", "-c", script)
        shell = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT)
        try:
            output, _ = await asyncio.wait_for(shell.communicate(), MAX_COMMAND_SECONDS)
        except TimeoutError:
            raise HarnessError(f"`{script.strip()}` did not end in {MAX_COMMAND_SECONDS} s") from None
        return f"{output.decode(errors='replace').strip()[-1500:]} ({shell.returncode})" if shell.returncode else ""
