import gc
import os
import sys
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from supaevals.cli import options
from supaevals.core.errors import InputError, SupaevalsError


class Format(StrEnum):
    terminal = "terminal"
    json = "json"
    markdown = "markdown"
    html = "html"
    sarif = "sarif"


_BY_SUFFIX = {
    ".json": Format.json,
    ".md": Format.markdown,
    ".html": Format.html,
    ".htm": Format.html,
    ".sarif": Format.sarif,
}
_EXIT_STATUS = {"ok": 0, "needs-attention": 1, "incomplete": 3}
_URL_VARIABLE = "SUPABASE_DB_URL"


def command(
    folder: Annotated[
        Path | None, Argument(help="A project's folder, which is run in a sandbox.", show_default=False)
    ] = None,
    db_url: Annotated[
        str | None, Option(metavar="URL", help=f"A live database, as the role postgres. By default, ${_URL_VARIABLE}.")
    ] = None,
    ssl_root_cert: Annotated[
        Path | None, Option(metavar="FILE", help="Supabase's certificate, from the dashboard's Database Settings.")
    ] = None,
    public: Annotated[
        Path | None,
        Option(metavar="FILE", help="Your answers on what is meant to be open. By default, supabase/audit.yaml."),
    ] = None,
    migrations: Annotated[Path | None, Option(metavar="DIR", help="Check the history, and look for drift.")] = None,
    allow_side_effects: Annotated[
        bool, Option("--allow-side-effects", help="Also run what a rollback may not undo.")
    ] = False,
    investigator: Annotated[
        str | None, Option(metavar="NAME", help="An experiment, or `best`, to explain the findings.")
    ] = None,
    form: Annotated[Format, Option("--format", case_sensitive=False, help="Of standard output.")] = Format.terminal,
    out: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Also write a .html, .md, .json or .sarif file. Repeatable.")
    ] = None,
    ask: Annotated[
        bool | None, Option("--ask/--no-ask", help="Ask the questions, and save the answers. On in a terminal.")
    ] = None,
    proofs: Annotated[bool, Option("--proofs", help="Show each finding's proof in the terminal.")] = False,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    results: options.Results = options.DEFAULT_RESULTS,
    evals_dir: options.UnusedDir = None,
    experiments_dir: options.ExperimentsDir = None,
    as_json: options.Json = False,
) -> None:
    """Find out who can read and write what in your own project, from its folder or its database."""
    from supaevals.audit import formats, sarif
    from supaevals.audit.audit import audit
    from supaevals.audit.connection import secured
    from supaevals.audit.fixes.live import add_fixes_for_database
    from supaevals.audit.intent import Intent
    from supaevals.catalog.files import load_dot_env
    from supaevals.cli.audit_questions import Interview
    from supaevals.cli.audit_view import show_report
    from supaevals.cli.reading import emit, say

    form = Format.json if as_json else form
    for path in out or ():
        if path.suffix.lower() not in _BY_SUFFIX:
            raise InputError(f"{path}: --out takes a .html, .md, .json or .sarif file")
    for option, value in {"--db-url": db_url, "--ssl-root-cert": ssl_root_cert, "--migrations": migrations}.items():
        if folder and value:
            raise InputError(f"{option} is for a live database; leave it out, or leave out the folder")
    db_url = db_url or os.environ.get(_URL_VARIABLE)
    if not folder and not db_url:
        raise InputError("give your project's folder, as in `supaevals audit .`, or a database with --db-url")
    experiment = None
    if investigator:
        from supaevals.audit.investigator import choose_investigator, investigate

        load_dot_env()
        experiment = choose_investigator(investigator, experiments_dir, results)
    gc.set_threshold(200_000)  # The samples are millions of objects with no cycles, which need no looking over.
    is_interactive = form == Format.terminal and sys.stdin.isatty() and sys.stdout.isatty()
    interview = Interview() if (is_interactive if ask is None else ask) else None
    with ExitStack() as stack:
        while True:
            if folder:
                from supaevals.audit.folder import audit_folder

                report, url = stack.enter_context(audit_folder(folder, public))
            else:
                url = secured(db_url or "", ssl_root_cert)
                intent = Intent(public)
                report = audit(url, intent, migrations, side_effects=allow_side_effects)
                add_fixes_for_database(report, url, intent)
            if not interview or not interview.ask(report):
                break
            if allow_side_effects and not folder:
                # What a rollback may not undo is never done a second time unasked.
                say("Your answers are saved. Audit again to have a fix tried.", "", stderr=True)
                break
            say("Auditing again with your answers, to try a fix.", "", stderr=True)
            stack.close()
        if experiment and report.findings:
            try:
                investigate(report, url, experiment, timeout)
            except SupaevalsError as error:
                report.notes.append(f"{experiment.name} could not be asked: {error}")

    writers = {
        Format.json: formats.as_json,
        Format.markdown: formats.as_markdown,
        Format.html: formats.as_html,
        Format.sarif: sarif.as_sarif,
    }
    # The files come first, so that they are written even if a pipe closes early.
    for path in out or ():
        emit(writers[_BY_SUFFIX[path.suffix.lower()]](report), path)
    if writer := writers.get(form):
        emit(writer(report))
    else:
        show_report(report, proofs=proofs)
    raise Exit(_EXIT_STATUS[report.verdict])
