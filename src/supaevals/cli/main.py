"""The `supaevals` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import logging
import sys

import typer

from supaevals.cli import (
    audit,
    compare,
    digest,
    doctor,
    export_harbor,
    export_results,
    follow,
    generate,
    health,
    import_results,
    judge_check,
    leaderboard,
    list_evals,
    new,
    prune,
    query,
    recommend,
    regrade,
    resume,
    run,
    schema,
    serve,
    shell,
    show,
    stop,
    try_scripts,
    verify,
    web,
)
from supaevals.container.need import needs_container
from supaevals.core.errors import InputError, SupaevalsError
from supaevals.core.text import visible

app = typer.Typer(
    help="Measure how well coding agents do real Supabase work.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("list")(list_evals.command)
app.command("run")(run.command)
app.command("resume")(resume.command)
app.command("follow")(follow.command)
app.command("stop")(stop.command)
app.command("regrade")(regrade.command)
app.command("prune")(prune.command)
app.command("try")(try_scripts.command)
app.command("verify")(verify.command)
app.command("new")(new.command)
app.command("generate")(generate.command)
app.command("shell")(shell.command)
app.command("schema")(schema.command)
app.command("judge-check")(judge_check.command)
app.command("leaderboard")(leaderboard.command)
app.command("show")(show.command)
app.command("compare")(compare.command)
app.command("digest")(digest.command)
app.command("query")(query.command)
app.command("health")(health.command)
app.command("import")(import_results.command)
app.command("export-results")(export_results.command)
app.command("export-harbor")(export_harbor.command)
app.command("web")(web.command)
app.command("recommend")(recommend.command)
app.command("audit")(audit.command)
app.command("serve")(serve.command)
app.command("doctor")(doctor.command)


class _VisibleFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return visible(super().format(record))


def main() -> None:
    # Imports make many objects and little garbage. Looking for it would take a quarter of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    log = logging.getLogger("supaevals")
    log.setLevel(logging.INFO)
    handler = logging.StreamHandler()
    handler.setFormatter(_VisibleFormatter())
    log.addHandler(handler)
    log.propagate = False
    try:
        if needs_container(sys.argv[1:]):
            from supaevals.container.launch import launch_supaevals

            launch_supaevals(sys.argv[1:])
        app()
    except SupaevalsError as error:
        print(visible(f"error: {error}"), file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
