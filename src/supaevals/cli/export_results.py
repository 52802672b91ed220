import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from supaevals.cli import options
from supaevals.cli.reading import emit, print_json, reads_results, say
from supaevals.core.errors import InputError

if TYPE_CHECKING:
    from supaevals.results.archive import Archive
    from supaevals.results.filters import Filters
    from supaevals.results.record import Record


@reads_results
def command(
    archive: "Archive",
    filters: "Filters",
    out: Annotated[Path | None, Option("--out", "--output", metavar="FILE", help="In place of printing.")] = None,
    as_csv: Annotated[bool, Option("--csv", help="A row for each attempt. The default for a .csv file.")] = False,
    share: Annotated[
        bool, Option("--snapshots", help="One sweep with its snapshots, to share. The default for a .zip file.")
    ] = False,
    name: Annotated[str, Option("--name", metavar="NAME", help="Who a shared sweep is from.")] = "another team",
    as_json: options.Json = False,
) -> None:
    """Export the graded runs in the JSON of Supabase Evals, every attempt as CSV, or a sweep to share."""
    from supaevals.results import tables
    from supaevals.results.boards import choose_boards
    from supaevals.upstream.export import original_row, to_csv

    records = filters.keep(archive.records)
    if not records:
        raise InputError("no results match, so there is nothing to export")
    if share or (out and out.suffix.lower() == ".zip"):
        if not out or as_csv:
            raise InputError("a shared sweep needs --out FILE.zip, and cannot be CSV")
        _share(archive, records, out, name, as_json=as_json)
        return
    if not as_json and (as_csv or (out and out.suffix.lower() == ".csv")):
        rows = list(tables.attempts(archive, records))
        emit(to_csv(list(rows[0]), (row.values() for row in rows)), out)
        return
    boards = choose_boards(archive.records, filters)
    runs = [run for board in boards for row in board.rows.values() for cell in row.values() for run in cell.runs]
    confined = [run for run in runs if not run.last.unconfined]
    graded = [run for run in confined if run.graded]
    emit(json.dumps([original_row(archive, run) for run in graded], indent=2) + "\n", out)
    counts = {
        "Unconfined runs, which are left out": len(runs) - len(confined),
        "Runs with no graded attempt, which this format cannot hold": len(confined) - len(graded),
        "Runs that owe a retry, which are exported as failed": sum(not run.finished for run in graded),
        "Runs that were only partly graded, which have `partlyGraded`": sum(run.last.partly_graded for run in graded),
    }
    say(*(note for board in boards for note in board.omissions()), stderr=True)
    say(*(f"{what}: {number}" for what, number in counts.items() if number), stderr=True)


def _share(archive: "Archive", records: "list[Record]", out: Path, name: str, *, as_json: bool) -> None:
    from supaevals.results.sharing.packing import pack
    from supaevals.results.wording import count

    done = pack(archive, records, out, name)
    if as_json:
        print_json(asdict(done))
    say(
        f"Wrote {count(done.attempts, 'attempt')} of the sweep {done.sweep}, with "
        f"{count(done.snapshots, 'snapshot')}, to {out} ({done.bytes / 1e6:.1f} MB).",
        "It holds the prompts, trajectories, workspaces and databases in full.",
        stderr=as_json,
    )
