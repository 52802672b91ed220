"""PostGIS, which is fetched when a project first creates it.

A running server cannot be given a new mount. So PostGIS's files are put inside the folder of extensions, which the
server has already. Until then, that folder holds only control files, and links that lead nowhere.
"""

import asyncio
import os
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from supaevals.core.errors import HarnessError
from supaevals.stack.link import Link
from supaevals.stack.postgres.superuser_scripts import without_event_triggers
from supaevals.toolchain.cache import built, link_or_copy
from supaevals.toolchain.tools import tool

_FOLDER = "postgis"
_EXTENSIONS = {
    "postgis": "comment = 'PostGIS geometry and geography spatial types and functions'",
    "postgis_raster": "comment = 'PostGIS raster types and functions'\nrequires = postgis",
}


def variables() -> dict[str, str]:
    """The server's environment variables, by which PostGIS's libraries find their data."""
    return {"PROJ_DATA": f"{_mount()}/share/proj", "GDAL_DATA": f"{_mount()}/share/gdal"}


def add_links(extensions: Path) -> None:
    version = tool("postgis").version
    for name, settings in _EXTENSIONS.items():
        settings += f"\ndefault_version = '{version}'\nmodule_pathname = '{_mount()}/lib/{name}-3'\ntrusted = true\n"
        (extensions / f"{name}.control").write_text(settings)
        (extensions / f"{name}--{version}.sql").symlink_to(f"{_FOLDER}/{name}.sql")


def install(extensions: Path) -> None:
    """Call outside a sandbox."""
    built(f"{extensions.name}/{_FOLDER}", _assemble)


def _assemble(folder: Path) -> None:
    postgis = tool("postgis")
    for part in ("lib", "share/proj", "share/gdal"):
        shutil.copytree(postgis.install() / part, folder / part, symlinks=True, copy_function=link_or_copy)
    for name in _EXTENSIONS:
        script = (postgis.folder / f"share/extension/{name}--{postgis.version}.sql").read_bytes()
        script = script.replace(b"$libdir/postgis", f"{_mount()}/lib/postgis".encode())
        (folder / f"{name}.sql").write_bytes(without_event_triggers(script))


def _mount() -> PurePosixPath:
    return tool("postgres").mount / "share/extension" / _FOLDER


class Supplier:
    """Has the harness install PostGIS for one cluster. `fetch_postgis` in extensions.sql asks through a named pipe."""

    def __init__(self, extensions: Path, sockets: Path, link: Link) -> None:
        self._extensions = extensions
        self._sockets = sockets
        self._link = link
        self._pipe: int | None = None
        self._answering: asyncio.Task[None] | None = None

    async def start(self, data: Path) -> None:
        """Call before the server starts. Data that was saved on another machine may need PostGIS at once."""
        if (self._extensions / _FOLDER).is_dir():
            return
        if (data / "postgis.wanted").exists():
            await self._install()
        elif self._pipe is None:
            with suppress(FileExistsError):
                os.mkfifo(self._sockets / "postgis.requests")
            self._pipe = os.open(self._sockets / "postgis.requests", os.O_RDWR | os.O_NONBLOCK)
            asyncio.get_running_loop().add_reader(self._pipe, self._asked, self._pipe)

    def stop(self) -> None:
        if self._pipe is not None:
            asyncio.get_running_loop().remove_reader(self._pipe)
            os.close(self._pipe)
            self._pipe = None

    def _asked(self, pipe: int) -> None:
        os.read(pipe, 1 << 16)
        self._answering = asyncio.create_task(self._answer())

    async def _answer(self) -> None:
        try:
            await self._install()
        except HarnessError:  # The link has recorded the fault.
            (self._sockets / "postgis.failed").touch()

    async def _install(self) -> None:
        await self._link.supply(partial(install, self._extensions))
