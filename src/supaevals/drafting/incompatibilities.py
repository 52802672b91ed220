"""Finds all that keeps an app from running here as it does on Supabase, in one go."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import httpx

from supaevals.catalog.app import App
from supaevals.core.errors import InputError
from supaevals.core.project import Seed, SeedFunction, SqlFile
from supaevals.sandbox.confine import Confinement
from supaevals.stack.gaps.missing import LACKING, MISSING
from supaevals.stack.gaps.sql import extensions_created
from supaevals.stack.postgres import automatic_rls, dumps
from supaevals.stack.postgres.statements import Unterminated, statements
from supaevals.stack.stack import Served, serve
from supaevals.toolchain.tools import tool

_SECONDS = 300
_ERROR = re.compile(r"^psql:<stdin>:(\d+): (?:ERROR|error|FATAL): +(.*)", re.MULTILINE)
_REMOTE_IMPORT = re.compile(
    rb"""(?:\b(?:from|import)\s*\(?|":)\s*["']((?:npm:|jsr:|https?://)[^"'\s\\]*[^"'\s\\/])["']"""
)
_SECRET = re.compile(rb"""\benv\.get\(\s*["'](?!SUPABASE_|SB_REGION|SB_EXECUTION_ID|DENO_)(\w+)""")
_NOT_BUILT = 501
_REGISTRY_ERROR = "REGISTRY_ERROR"


def incompatibilities(app: App) -> list[str]:
    specifiers = sorted({name for function in app.seed.functions for name in _remote_imports(function)})
    probes = {name: _importing(name, number) for number, name in enumerate(specifiers)}
    seed = replace(app.seed, functions=(*app.seed.functions, *probes.values()))
    known = [*app.warnings, *_lacking_extensions(app)]
    try:
        with serve(seed) as served:
            return [*known, *_of_functions(served, app, probes)]
    except InputError as error:
        first = " ".join(str(error).split("\n"))
    # The loader stops at the first fault. So the SQL is run again, going on past each statement that fails.
    is_in_sql = first.startswith(tuple(file.path for file in seed.sql))
    with serve(Seed(functions=seed.functions if is_in_sql else ())) as served:
        files = (*automatic_rls.files_before(seed.sql, is_on=False), *seed.sql)
        failures = [each for file in files for each in _failures(served, file)]
        of_functions = list(_of_functions(served, app, probes)) if is_in_sql else []
    is_listed = any(first.startswith(each) for each in failures)
    return [*known, *([] if is_listed else [first]), *failures, *of_functions]


def secrets_read(app: App) -> list[str]:
    """The variables that the functions read, and that the project does not set."""
    files = (content for function in app.seed.functions for content in function.files.values())
    return sorted({name.decode() for content in files for name in _SECRET.findall(content)} - app.seed.secrets.keys())


def _lacking_extensions(app: App) -> Iterator[str]:
    """Such an extension can be created, so loading the app does not show that a part of it is missing."""
    for file in app.seed.sql:
        for name in sorted(extensions_created(file.text) & LACKING.keys()):
            yield f"{file.path}: the extension {name} is {'not built' if name in MISSING else 'only partly built'} here"


def _failures(served: Served, file: SqlFile) -> Iterator[str]:
    with suppress(Unterminated):
        file = replace(file, text=dumps.adapted(file, list(statements(file.text))))
    options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_ROLLBACK=on", "--output=/dev/null", "--file=-"]
    psql, url = Confinement(tools=(tool("postgres"),)), served.endpoints.db_url
    done = served.stack.sandbox.run(psql, "psql", *options, url, stdin=file.text, timeout=_SECONDS)
    yield from (f"{file.path}:{line}: {message}" for line, message in _ERROR.findall(done.stderr))
    if done.timed_out:
        yield f"{file.path}: it ran for over {_SECONDS} s"


def _of_functions(served: Served, app: App, probes: dict[str, SeedFunction]) -> Iterator[str]:
    """A function stops at its first missing import, so each import of one that stops is then tried alone."""
    with httpx.Client(base_url=f"{served.endpoints.api_url}/functions/v1/", timeout=_SECONDS, trust_env=False) as api:
        faults: dict[str, str | None] = {}
        unfetched: set[str] = set()

        def fault(slug: str) -> str | None:
            if slug not in faults:
                try:
                    answer = api.options(slug)
                    code = answer.headers.get("sb-error-code")
                    is_broken = answer.status_code == _NOT_BUILT or code in ("BOOT_ERROR", _REGISTRY_ERROR)
                    unfetched.update([slug] if code == _REGISTRY_ERROR else [])
                    faults[slug] = answer.json().get("message") if is_broken else None
                except (httpx.HTTPError, ValueError) as error:
                    faults[slug] = f"it gave no proper answer ({type(error).__name__})"
            return faults[slug]

        for function in (function for function in app.seed.functions if fault(function.slug)):
            # A registry's failure says nothing about any one import.
            suspects = [] if function.slug in unfetched else _remote_imports(function)
            missing = [name for name in suspects if fault(probes[name].slug)]
            causes = [f"{name} cannot be imported here" for name in missing] or [str(fault(function.slug))]
            yield from (f"{app.folder}/functions/{function.slug}: {cause}" for cause in causes)


def _remote_imports(function: SeedFunction) -> list[str]:
    files = (content for name, content in function.files.items() if not re.search(r"[._]test\.|lock", name))
    return sorted({name.decode(errors="replace") for content in files for name in _REMOTE_IMPORT.findall(content)})


def _importing(specifier: str, number: int) -> SeedFunction:
    slug = f"supaevals-import-{number}"
    return SeedFunction(slug, {f"{slug}/index.ts": f'import "{specifier}"\nDeno.serve(() => new Response())'.encode()})
