"""An eval's `remote/` folder: the hosted project's starting state."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from supaevals.catalog.files import Form, read_bytes, read_env, read_text, read_yaml
from supaevals.catalog.logs import read_logs
from supaevals.catalog.scalars import Data
from supaevals.core.digest import files_under
from supaevals.core.errors import InputError, unknown
from supaevals.core.litter import entries
from supaevals.core.project import Seed, SeedFunction, SeedLog, SeedObject, SqlFile

_ENTRIES = ("project.sql", "logs.jsonl", "config.yaml", "functions", "storage", "README.md")


class FunctionSettings(Form):
    verify_jwt: bool = True


class DatabaseSettings(Form):
    auto_rls: bool = False
    """The platform's option that enables row level security on each new table in `public`."""


class RemoteConfig(Form):
    """`remote/config.yaml`. `auth`, `postgrest` and `storage` take the keys of the Management API's config routes."""

    auth: dict[str, Data] = {}
    postgrest: dict[str, Data] = {}
    storage: dict[str, Data] = {}
    database: DatabaseSettings = DatabaseSettings()
    functions: dict[str, FunctionSettings] = {}


def read_sql(path: Path) -> SqlFile:
    return SqlFile(str(path), read_text(path))


def read_seed(remote: Path, *, shift_logs: bool = False) -> Seed:
    present = {path.name for path in entries(remote) if not path.name.startswith(".")}
    for stray in sorted(present.difference(_ENTRIES)):
        raise InputError(f"{remote / stray}: {unknown('file', stray, _ENTRIES)}")
    config = read_yaml(remote / "config.yaml", RemoteConfig) if "config.yaml" in present else RemoteConfig()
    logs = read_logs(remote / "logs.jsonl") if "logs.jsonl" in present else []
    secrets = remote / "functions/.env"
    database = config.database.model_dump(exclude_defaults=True)
    services = {"auth": config.auth, "postgrest": config.postgrest, "storage": config.storage, "database": database}
    return Seed(
        sql=(read_sql(remote / "project.sql"),) if "project.sql" in present else (),
        logs=shifted(logs) if shift_logs else tuple(logs),
        functions=_read_functions(remote, config),
        objects=_read_objects(remote / "storage"),
        secrets=read_env(secrets) if secrets.exists() else {},
        config={service: settings for service, settings in services.items() if settings},
    )


def shifted(logs: Sequence[SeedLog]) -> tuple[SeedLog, ...]:
    """Moves the log lines in time, so that the last line is a minute old."""
    now = datetime.now(UTC)
    delay = now - timedelta(minutes=1) - max((log.ts for log in logs), default=now)
    return tuple(replace(log, ts=log.ts + timedelta(seconds=int(delay.total_seconds()))) for log in logs)


def _read_functions(remote: Path, config: RemoteConfig) -> tuple[SeedFunction, ...]:
    """Each folder is a function. A folder such as `_shared` is not: every function gets its files."""
    root = remote / "functions"
    files = {path.relative_to(root).as_posix(): read_bytes(path) for path in files_under(root)}
    slugs = sorted({name.split("/")[0] for name in files if "/" in name and not name.startswith(("_", "."))})
    for slug in sorted(config.functions.keys() - slugs):
        raise InputError(f"{remote / 'config.yaml'}: {unknown('function', slug, slugs)}")
    return tuple(
        SeedFunction(
            slug,
            {name: content for name, content in files.items() if name.startswith((f"{slug}/", "_"))},
            config.functions.get(slug, FunctionSettings()).verify_jwt,
        )
        for slug in slugs
    )


def _read_objects(root: Path) -> tuple[SeedObject, ...]:
    objects = []
    for path in files_under(root):
        bucket, _, name = path.relative_to(root).as_posix().partition("/")
        if not name:
            raise InputError(f"{path}: a stored file goes in a folder named after its bucket")
        objects.append(SeedObject(bucket, name, read_bytes(path)))
    return tuple(objects)
