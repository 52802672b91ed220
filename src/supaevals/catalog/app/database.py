"""The SQL of an app besides its migrations: roles, Vault, declared schemas, seed files and buckets."""

from pathlib import Path

from supaevals.catalog.app.config import Config
from supaevals.catalog.app.migrations import in_transaction
from supaevals.catalog.files import read_bytes
from supaevals.catalog.generation.literals import sql_literal
from supaevals.catalog.seeds import read_sql
from supaevals.core.digest import files_under
from supaevals.core.project import SeedObject, SqlFile

_API_ROLES = "anon, authenticated, service_role"
_UNEXPOSED = {"tables": "select, insert, update, delete", "sequences": "usage, select", "functions": "execute"}


def groundwork(config: Config) -> list[SqlFile]:
    """What runs before the migrations."""
    statements = []
    if not config.get("api.auto_expose_new_tables", bool, True):
        statements += [
            f"alter default privileges in schema public revoke {rights} on {kind} from {_API_ROLES};"
            for kind, rights in _UNEXPOSED.items()
        ]
    for name in config.names("db.vault"):
        if secret := config.get(("db", "vault", name), str, ""):
            statements.append(f"select vault.create_secret({sql_literal(secret)}, {sql_literal(name)});")
    files = [SqlFile(str(config.path), "\n".join(statements))] if statements else []
    roles = config.folder / "roles.sql"
    return [*files, *([in_transaction(read_sql(roles))] if roles.is_file() else [])]


def declared_schemas(config: Config, *, needed: bool) -> list[SqlFile]:
    """An app that has migrations is built from those alone."""
    patterns = config.get("db.migrations.schema_paths", list, [])
    return _sql_files(config, patterns, "schemas") if needed else []


def seeds(config: Config) -> list[SqlFile]:
    if not config.get("db.seed.enabled", bool, True):
        return []
    patterns = config.get("db.seed.sql_paths", list, ["seed.sql"])
    return _sql_files(config, patterns, "seed.sql") if patterns else []


def buckets(config: Config) -> tuple[list[SqlFile], tuple[SeedObject, ...]]:
    statements, objects = [], []
    for name in config.names("storage.buckets"):
        key = ("storage", "buckets", name)
        types = config.get((*key, "allowed_mime_types"), list, [])
        values = [
            sql_literal(name),
            sql_literal(name),
            str(config.get((*key, "public"), bool, False)),
            str(config.size((*key, "file_size_limit")) or "null"),
            f"array[{', '.join(map(sql_literal, types))}]" if types else "null",
        ]
        statements.append(
            f"insert into storage.buckets (id, name, public, file_size_limit, allowed_mime_types) "
            f"values ({', '.join(values)}) on conflict (id) do update set public = excluded.public, "
            "file_size_limit = excluded.file_size_limit, allowed_mime_types = excluded.allowed_mime_types;"
        )
        if within := config.get((*key, "objects_path"), str, ""):
            root = config.folder / within
            if not root.is_dir():
                config.warn((*key, "objects_path"), f"there is no folder {within}")
            objects += [SeedObject(name, p.relative_to(root).as_posix(), read_bytes(p)) for p in files_under(root)]
    return [SqlFile(str(config.path), "\n".join(statements))] if statements else [], tuple(objects)


def _sql_files(config: Config, patterns: list[str], default: str) -> list[SqlFile]:
    """Patterns run in their own order, and a pattern's files in order of name. No file runs twice."""
    found: list[Path] = []
    for pattern in patterns or [default]:
        matches = config.glob(pattern)
        if not matches and pattern.removeprefix("./") != default:
            config.warnings.append(f"{config.path}: no file matches {pattern}")
        for path in matches:
            found += sorted((p for p in files_under(path) if p.suffix == ".sql"), key=str) if path.is_dir() else [path]
    return [in_transaction(read_sql(path)) for path in dict.fromkeys(found)]
