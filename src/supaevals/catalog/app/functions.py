"""An app's Edge Functions, each with the files that `supabase functions deploy` would upload."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from supaevals.catalog.app.config import Config
from supaevals.catalog.app.jsonc import read_jsonc
from supaevals.catalog.files import read_bytes, read_env
from supaevals.core.digest import files_under
from supaevals.core.errors import InputError
from supaevals.core.litter import entries
from supaevals.core.project import SeedFunction

_SLUG = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_IMPORT = re.compile(r"""\b(?:from|import)\s*\(?\s*["']([^"'\n]+)["']""")
_IMPORT_MAPS = ("deno.json", "deno.jsonc", "import_map.json")
_CODE = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs")


def read_functions(config: Config) -> tuple[SeedFunction, ...]:
    folders = [path.name for path in entries(config.folder / "functions") if path.is_dir()]
    slugs = sorted(slug for slug in {*folders, *config.names("functions")} if _SLUG.fullmatch(slug))
    return tuple(filter(None, (_read_function(config, slug) for slug in slugs)))


def read_secrets(config: Config) -> dict[str, str]:
    """As in the CLI, a name that starts with `SUPABASE_` is skipped, since the platform sets those."""
    names = config.names("edge_runtime.secrets")
    secrets = {name.upper(): config.get(("edge_runtime", "secrets", name), str, "") for name in names}
    if (file := config.folder / "functions/.env").is_file():
        try:
            secrets |= read_env(file)
        except InputError as error:
            config.warnings.append(f"{error}, so the file is left out")
    return {name: value for name, value in secrets.items() if value and not name.startswith("SUPABASE_")}


def _read_function(config: Config, slug: str) -> SeedFunction | None:
    key, functions = ("functions", slug), _absolute(config.folder / "functions")
    verify_jwt = config.get((*key, "verify_jwt"), bool, True)
    if not config.get((*key, "enabled"), bool, True):
        return None
    entrypoint = _chosen(config, (*key, "entrypoint"), [functions / slug / name for name in ("index.ts", "index.js")])
    if not entrypoint:
        if slug in config.names("functions"):
            config.warn(key, "this function has no entrypoint, so it is left out")
        return None
    maps = [home / name for home in (entrypoint.parent, functions) for name in _IMPORT_MAPS]
    import_map = _chosen(config, (*key, "import_map"), maps)
    paths = {entrypoint, *filter(None, [import_map]), *_imported(entrypoint, _local_imports(config, import_map))}
    paths.update(path for path in files_under(functions / slug) if not path.name.startswith(".env"))
    for pattern in config.get((*key, "static_files"), list, []):
        paths.update(_absolute(path) for path in config.glob(pattern) if path.is_file())
    root = Path(os.path.commonpath([functions, *paths]))
    names = {path: path.relative_to(root).as_posix() for path in sorted(paths)}
    files = {name: read_bytes(path) for path, name in names.items()}
    return SeedFunction(slug, files, verify_jwt, names[entrypoint], names[import_map] if import_map else None)


def _chosen(config: Config, key: tuple[str, ...], defaults: list[Path]) -> Path | None:
    """The file that the config names, or else the first default that exists."""
    if not (written := config.get(key, str, "")):
        return next((path for path in defaults if path.is_file()), None)
    if (path := _absolute(config.folder / written)).is_file():
        return path
    config.warn(key, f"there is no file {written}")
    return None


def _local_imports(config: Config, import_map: Path | None) -> dict[str, Path]:
    """The entries of an import map that lead to files or folders."""
    try:
        imports = dict(read_jsonc(import_map).get("imports", {})) if import_map else {}
    except InputError as error:
        config.warnings += [str(error)] if str(error) not in config.warnings else []
        return {}
    except (AttributeError, TypeError, ValueError):
        return {}  # Deno says what is wrong with the map when the function is called.
    return {name: import_map.parent / to for name, to in imports.items() if import_map and str(to).startswith(".")}


def _imported(entrypoint: Path, mapped: dict[str, Path]) -> list[Path]:
    """Every file that the entrypoint leads to. An import in a comment counts too, which does no harm."""
    found = [entrypoint]
    for path in found:  # The list grows as more files turn out to be imported.
        text = read_bytes(path).decode(errors="replace") if path.suffix in _CODE else ""
        for specifier in _IMPORT.findall(text):
            for target in map(_absolute, _targets(specifier, path, mapped)):
                if target not in found and os.path.isfile(target):  # noqa: PTH113  Path.is_file raises for a long name.
                    found.append(target)
    return found


def _targets(specifier: str, importer: Path, mapped: dict[str, Path]) -> Iterator[Path]:
    if specifier.startswith(("./", "../")):
        yield importer.parent / specifier
    for name, target in mapped.items():
        if specifier == name or (name.endswith("/") and specifier.startswith(name)):
            yield target / specifier.removeprefix(name)


def _absolute(path: Path) -> Path:
    """Links are not followed, since imports are relative to where a file seems to be."""
    return Path(os.path.normpath(path.absolute()))
