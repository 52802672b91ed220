import shlex
from dataclasses import asdict
from datetime import datetime
from typing import Annotated

from typer import Argument, Option

from supaevals.cli import options
from supaevals.cli.reading import print_json, say


def command(
    place: Annotated[str, Argument(metavar="FILE|URL", help="Results of Supabase Evals, or a shared sweep.")],
    date: Annotated[
        datetime | None,
        Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="By default the date in its name, or today."),
    ] = None,
    results: options.Results = options.DEFAULT_RESULTS,
    evals_dir: options.UnusedDir = None,
    experiments_dir: options.UnusedDir = None,
    as_json: options.Json = False,
) -> None:
    """Import results of Supabase Evals or of another team, labelled with their source."""
    from supaevals.results.sharing.unpacking import Unpacked
    from supaevals.results.wording import count
    from supaevals.upstream.importing import import_from

    done = import_from(place, results, date.date() if date else None)
    if as_json:
        print_json(asdict(done))
    elif done.new:
        say(f"Imported {count(done.runs, 'run')} from {done.source}, as the sweep {done.sweep}.")
        if isinstance(done, Unpacked):
            where = "" if results == options.DEFAULT_RESULTS else f" --results {shlex.quote(str(results))}"
            how = f"`supaevals regrade --sweep {done.sweep}{where}` checks them."
            say(f"Its grades are unconfirmed. {how if done.snapshots else 'It has no snapshots to check them by.'}")
    else:
        say(f"Nothing changed: these results from {done.source} are already the sweep {done.sweep}.")
