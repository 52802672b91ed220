import json
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from supaevals.cli import options


def command(
    folder: Annotated[
        Path | None, Argument(help="An app, or its supabase/ folder: migrations, seed, functions and config.")
    ] = None,
    sql: Annotated[
        list[Path] | None, Option(metavar="PATH", help="A file, or a folder of migrations, to run. Repeatable.")
    ] = None,
    eval_name: Annotated[str | None, Option("--eval", metavar="ID", help="Start from this eval's remote/.")] = None,
    auto_rls: Annotated[bool, Option("--auto-rls", help="Enable RLS on each new table, as Supabase can.")] = False,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="For the APIs. 0 is any free port.")] = 0,
    db_port: Annotated[int, Option(min=0, max=65535, metavar="N", help="For PostgreSQL. 0 is any free port.")] = 0,
    instance_seed: options.Seed = None,
    level: options.Level = None,
    evals_dir: options.EvalsDir = None,
    experiments_dir: options.ExperimentsDir = None,
    results: options.Results = options.DEFAULT_RESULTS,
    as_json: options.Json = False,
) -> None:
    """Serve one hosted project on this machine's loopback, until stopped. Nothing is kept."""
    from contextlib import suppress
    from dataclasses import replace

    from supaevals.catalog.app import read_app
    from supaevals.catalog.app.migrations import read_file_or_migrations
    from supaevals.catalog.catalog import find_eval
    from supaevals.container.need import PORTS_VARIABLE
    from supaevals.core.errors import InputError
    from supaevals.core.project import Seed
    from supaevals.core.text import visible
    from supaevals.stack.stack import serve

    if folder and eval_name:
        raise InputError("give an app's folder or --eval, not both")
    found = find_eval(evals_dir, eval_name, instance_seed, level) if eval_name else None
    seed, services = (found.seed(), found.outside()) if found else (Seed(), {})
    warnings: list[str] = []
    if folder:
        app = read_app(folder, os.environ)
        seed, warnings = app.seed, list(app.warnings)
    for files, skipped in map(read_file_or_migrations, sql or ()):
        seed, warnings = replace(seed, sql=(*seed.sql, *files)), warnings + skipped
    if auto_rls:
        seed = replace(seed, config={**seed.config, "database": {"auto_rls": True}})
    for warning in warnings:
        print(f"warning: {visible(warning)}", file=sys.stderr)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    published = tuple(int(each) for each in os.environ.get(PORTS_VARIABLE, "").split(",") if each)
    with suppress(KeyboardInterrupt), serve(seed, port, db_port, published, services) as served:
        variables = served.endpoints.variables()
        print(json.dumps(variables) if as_json else "\n".join(f"{k}={v}" for k, v in variables.items()), flush=True)
        served.stack.wait()
