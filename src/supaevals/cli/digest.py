from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from supaevals.cli import options
from supaevals.cli.reading import emit, print_json, reads_results, say

if TYPE_CHECKING:
    from supaevals.results.archive import Archive
    from supaevals.results.filters import Filters


@reads_results
def command(
    archive: "Archive",
    filters: "Filters",
    since: Annotated[
        datetime | None,
        Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="By default, the last day that has results."),
    ] = None,
    markdown: Annotated[Path | None, Option(metavar="FILE", help="Also write Markdown there.")] = None,
    offline: Annotated[bool, Option("--offline", help="Do not look for new releases.")] = False,
    as_json: options.Json = False,
) -> None:
    """Say in plain words what moved, who leads, and what has a new release."""
    from supaevals.catalog.files import load_dot_env
    from supaevals.report.digest.digest import digest_of
    from supaevals.report.digest.releases import check_releases

    load_dot_env()
    found = digest_of(archive.records, filters, since.date() if since else None, None if offline else check_releases())
    if as_json:
        summary = {"quiet": found.quiet, "beyond_luck": found.beyond_luck, "lines": found.lines}
        print_json(summary | asdict(found) | {"day": found.day and found.day.isoformat()})
    else:
        say(*found.lines)
    if markdown:
        emit(found.markdown(), markdown)
