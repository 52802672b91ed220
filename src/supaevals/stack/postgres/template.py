"""The data folder that every project's cluster is copied from."""

import os
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from supaevals.core.digest import digest
from supaevals.core.errors import HarnessError
from supaevals.core.saved_state import Layer
from supaevals.sandbox.confine import Confinement
from supaevals.sandbox.sandbox import open_sandbox
from supaevals.stack.postgres import postgis
from supaevals.stack.postgres.extensions import extensions_folder
from supaevals.stack.postgres.server_program import server_program
from supaevals.stack.state import layers
from supaevals.stack.state.tree import FILE_MODE, FOLDER, FROM_TEMPLATE, Entry, Tree
from supaevals.toolchain.cache import built
from supaevals.toolchain.tools import tool

_STACK = Path(__file__).parent.parent
_SETTINGS = ("postgres/build_template.sh", "postgres/postgresql.conf", "postgres/pg_hba.conf")
_SCHEMAS = (
    "postgres/roles.sql",
    "auth/schema.sql",
    "storage/schema.sql",
    "realtime/schema.sql",
    "rest/schema.sql",
    "jobs/schema.sql",
    "postgres/backup_functions.sql",
    "postgres/extensions.sql",
    "postgres/guard.sql",
    "postgres/event_triggers.sql",
    "postgres/reserved.sql",
)
_LAYER_LEVEL = 12


@dataclass(frozen=True)
class Template:
    data: Path
    extensions: Path
    server: Path
    """The `postgres` program."""

    def tree(self) -> Tree:
        """List the template's files as the first layer of a saved state holds them, without reading them."""
        entries, start = {}, len(str(self.data))
        for folder, _, names in os.walk(self.data):
            entries[place := layers.TEMPLATE + folder[start:]] = FOLDER
            if not folder.endswith("/pg_wal"):
                entries |= {f"{place}/{name}": Entry(FILE_MODE, f"{folder}/{name}") for name in names}
        return entries

    def copy_to(self, data: Path) -> None:
        """Copy the template.

        With a thousand small files, `shutil.copytree` spends more on stat calls than on copying.
        """
        for folder, _, names, source in os.fwalk(self.data):
            copy = data / Path(folder).relative_to(self.data)
            copy.mkdir(mode=0o700)
            target = os.open(copy, os.O_DIRECTORY)
            for name in names:
                _copy_file(name, source, target)
            os.close(target)


def _copy_file(name: str, source_folder: int, target_folder: int) -> None:
    source = os.open(name, os.O_RDONLY, dir_fd=source_folder)
    target = os.open(name, os.O_WRONLY | os.O_CREAT, 0o600, dir_fd=target_folder)
    while os.sendfile(target, source, None, 1 << 30):
        pass
    os.utime(target, ns=(FROM_TEMPLATE, FROM_TEMPLATE))
    os.close(source)
    os.close(target)


def postgres_confinement(extensions: Path, server: Path, data: Path, sockets: Path) -> Confinement:
    postgres = tool("postgres")
    return Confinement(
        tools=(postgres,),
        read={f"{postgres.mount}/share/extension": extensions, f"{postgres.mount}/bin/postgres": server},
        write={"/data": data, "/run/postgres": sockets},
        env=postgis.variables(),
    )


@cache
def template() -> Template:
    """Call outside a sandbox: the first call on a machine installs PostgreSQL."""
    extensions = extensions_folder()
    name = f"template-{digest(extensions.name, *(_STACK / file for file in _SETTINGS + _SCHEMAS))}"
    data = built(name, _build, doing="Preparing the database template") / "cluster"
    return Template(data, extensions, server_program())


@cache
def template_layer() -> Layer:
    """The first layer of every state that is saved on this machine. It is compressed once, beside the template."""
    own = template()

    def compress(folder: Path) -> None:
        (folder / "layer").write_bytes(layers.encode({}, own.tree(), shared=True, level=_LAYER_LEVEL).content)

    name = f"{own.data.parent.name}/layer-{layers.VERSION}"
    content = (built(name, compress, doing="Compressing the database template") / "layer").read_bytes()
    return Layer(layers.layer_name(content), content, shared=True)


def _build(folder: Path) -> None:
    server = postgres_confinement(extensions_folder(), server_program(), folder, sockets=folder)
    builder = replace(server, tools=(*server.tools, tool("shell")), read={**server.read, "/stack": _STACK})
    with open_sandbox() as sandbox:
        done = sandbox.run(builder, "bash", f"/stack/{_SETTINGS[0]}", *(f"/stack/{file}" for file in _SCHEMAS))
    if done.status:
        raise HarnessError(f"could not prepare the database template: {done.stderr.strip()[-1500:]}")
