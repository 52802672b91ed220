"""An app's `supabase/` folder, put together in the order that `supabase db reset` uses."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from supaevals.catalog.app import database
from supaevals.catalog.app.config import CONFIG_FILES, Config, read_config
from supaevals.catalog.app.functions import read_functions, read_secrets
from supaevals.catalog.app.migrations import Migration, read_migrations, with_history
from supaevals.catalog.app.settings import service_settings
from supaevals.core.errors import InputError
from supaevals.core.project import Seed

_SIGNS_OF_A_PROJECT = (*CONFIG_FILES, "migrations", "schemas", "functions", "seed.sql")


@dataclass(frozen=True)
class App:
    folder: Path
    """The app's `supabase/` folder."""
    seed: Seed
    """The whole project. Each of its SQL files keeps its path and its line numbers."""
    migrations: tuple[Migration, ...]
    """In the order in which they run, with their text as it is in the files."""
    config: Config
    warnings: tuple[str, ...]
    """What the seed leaves out: skipped files, unset variables and settings that are not honoured."""


def supabase_folder(folder: Path) -> Path:
    """Finds the `supabase/` folder, given that folder or the one that holds it."""
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder")
    if (folder / "supabase").is_dir():
        return folder / "supabase"
    if any((folder / name).exists() for name in _SIGNS_OF_A_PROJECT):
        return folder
    nested = [path for depth in ("*", "*/*") for path in sorted(folder.glob(f"{depth}/supabase/config.*"))]
    nested = [path.parent.parent for path in nested if "node_modules" not in path.relative_to(folder).parts]
    hint = f"; did you mean {' or '.join(map(str, dict.fromkeys(nested)))}?" if nested else ""
    raise InputError(f"{folder}: there is no Supabase project here, and no supabase/ folder{hint}")


def read_app(folder: Path, environ: Mapping[str, str] | None = None) -> App:
    """`env(NAME)` in the config is looked up in `environ`, and then in the app's own `.env` files."""
    folder = supabase_folder(folder)
    config = read_config(folder, environ or {})
    migrations, skipped = read_migrations(folder / "migrations")
    if not config.get("db.migrations.enabled", bool, True):
        migrations = ()
    declared = database.declared_schemas(config, needed=not migrations)
    buckets, objects = database.buckets(config)
    seed = Seed(
        sql=(*database.groundwork(config), *with_history(migrations), *declared, *database.seeds(config), *buckets),
        functions=read_functions(config),
        objects=objects,
        secrets=read_secrets(config),
        config=service_settings(config),
    )
    return App(folder, seed, migrations, config, (*skipped, *config.warnings, *config.unhonoured()))
