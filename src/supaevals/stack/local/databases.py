"""The local database, whose data lives in its volume, and the shadow databases in which the CLI compares schemas."""

import re
import shutil
from pathlib import Path

from psycopg import sql

from supaevals.core.digest import digest
from supaevals.core.errors import HarnessError
from supaevals.stack.local.call import DockerError, DockerUnsupported
from supaevals.stack.local.containers import ContainerInfo
from supaevals.stack.postgres.cluster import ADMIN, Cluster
from supaevals.stack.postgres.control_file import renew_identifier
from supaevals.stack.postgres.extensions import REQUEST_FILES, SHADOW_LOGS

PASSWORD = "postgres"

_DATA = "/var/lib/postgresql/data"
_LOGINS = ("postgres", "authenticator", "supabase_auth_admin", "supabase_storage_admin", "supabase_read_only_user")
_SETTINGS_HEADING = "# supabase [db.settings] configuration"
_SETTING = re.compile(
    r"^((?:max|log|track|wal|session|shared_buffers|effective)\w*|\w+_(?:mem|timeout)) = '?([\w. ]+)'?$", re.MULTILINE
)


class Databases:
    def __init__(self, main: Cluster) -> None:
        self.main = main
        self.restored_settings: dict[str, str] | None = None
        """Set while a saved state is restored: the settings in force that a restart would change."""
        self._shadows: dict[ContainerInfo, Cluster] = {}

    def has_data(self, volume: str) -> bool:
        return self._folder(volume).exists()

    def erase(self, volume: str) -> None:
        shutil.rmtree(self._folder(volume), ignore_errors=True)

    def forget(self, container: ContainerInfo) -> None:
        if shadow := self._shadows.pop(container, None):
            self.main.sockets.mkdir(parents=True, exist_ok=True)
            for request in shadow.sockets.glob(REQUEST_FILES):
                request.rename(self.main.sockets / request.name)
            if shadow.log.exists():
                shadow.log.rename(self.main.sockets / SHADOW_LOGS.replace("*", shadow.folder.name))
            shutil.rmtree(shadow.folder, ignore_errors=True)

    async def start(self, container: ContainerInfo) -> None:
        cluster = self._cluster(container)
        if fresh := not cluster.data.exists():
            cluster.copy_template()
            renew_identifier(cluster.data)
        settings = dict(_SETTING.findall("".join(container.command).partition(_SETTINGS_HEADING)[2]))
        try:
            if self.restored_settings is None:
                await cluster.start(**settings)
            else:
                await cluster.resume(**settings | self.restored_settings)
        except HarnessError as error:
            raise DockerError(str(error)) from error
        if fresh:
            await _initialise(cluster, container.env)

    async def stop(self, container: ContainerInfo) -> None:
        await self._shadows.get(container, self.main).stop()

    def _cluster(self, container: ContainerInfo) -> Cluster:
        main, port = self.main, container.port(5432)
        if container.service == "shadow":
            shadow = Cluster(main.template, main.folder / container.id[:12], main.address, port, main.link)
            return self._shadows.setdefault(container, shadow)
        if list(container.binds) != [_DATA]:
            raise DockerUnsupported("A database that starts from a backup file")
        main.data, main.port = self._folder(container.binds[_DATA]), port
        return main

    def _folder(self, volume: str) -> Path:
        return self.main.folder / f"volume-{digest(volume)}"


async def _initialise(cluster: Cluster, env: dict[str, str]) -> None:
    password = env.get("POSTGRES_PASSWORD", PASSWORD)
    statements = [sql.SQL("alter role {} password {}").format(sql.Identifier(role), password) for role in _LOGINS]
    for name in ("jwt_secret", "jwt_exp"):
        setting = sql.Identifier(f"app.settings.{name}")
        statements.append(sql.SQL("alter database postgres set {} to {}").format(setting, env.get(name.upper(), "")))
    async with await cluster.connect(ADMIN) as admin:
        await admin.execute(sql.SQL(";").join(statements))
