"""Results in the terminal."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from supaevals.cli.reading import say
from supaevals.cli.steps import StepPrinter, indented
from supaevals.cli.terminal import console, plain, status, table
from supaevals.cli.watch import show_checks
from supaevals.results import formats, store, wording
from supaevals.results.archive import Archive
from supaevals.results.boards import Board
from supaevals.results.comparison import Comparison
from supaevals.results.health import FINDINGS, Health
from supaevals.results.leads import Column
from supaevals.results.record import OWN_SOURCE, PARTLY_GRADED, Record
from supaevals.results.standings import Standing, headline, scored_evals
from supaevals.results.wording import count, percent

_MAX_DIFF_CHARACTERS = 6000
_ROOM_FOR_EVERY_COLUMN = 120
_MEASURES_IN_A_NARROW_TABLE = 3


def show_standings(board: Board, found: Sequence[Standing]) -> None:
    out, evals = console(), len(scored_evals(board))
    _title(board, evals)
    rows = [_standing(each) for each in sorted(found, key=lambda each: each.scripted)]
    headings = [heading for heading in rows[0] if any(row[heading] != wording.NOTHING for row in rows)]
    if out.width < _ROOM_FOR_EVERY_COLUMN:
        headings = [heading for heading in headings if heading not in ("credit", "cost", "time")]
    grid = table(headings, ([row[heading] for heading in headings] for row in rows))
    grid.collapse_padding = True
    out.print(grid)
    if headline(found):
        legend = " A rank spans the places that paired tests allow." if any(each.rank for each in found) else ""
        say(headline(found) + legend)


def show_measures(found: Sequence[Standing], columns: Sequence[Column]) -> None:
    if not columns:
        return
    out, models = console(), [each for each in found if not each.scripted]
    most = len(columns) if out.width >= _ROOM_FOR_EVERY_COLUMN else _MEASURES_IN_A_NARROW_TABLE
    for part in (columns[start : start + most] for start in range(0, len(columns), most)):
        rows = [[_name(each), *(_estimate(column, each.experiment) for column in part)] for each in models]
        grid = table(["experiment", *(column.measure.label for column in part)], rows)
        grid.collapse_padding = True
        out.print("", grid)
    say("Under each figure is its 95% interval.", *filter(None, (column.sentence for column in columns)))


def _estimate(column: Column, experiment: str) -> Text:
    value, span = column.words(experiment)
    return plain(value).append(f"\n{span}", "dim")


def _name(each: Standing) -> Text:
    name = plain(each.experiment)
    if each.scripted:
        name.append(f" ({wording.CONTROL})", "dim")
    for tag in each.tags:
        name.append(f" ({tag})", "yellow")
    return name


def _standing(each: Standing) -> dict[str, object]:
    return {
        "rank": Text("control", "dim") if each.scripted else each.place,
        "experiment": _name(each),
        "rate": percent(each.rate),
        "95%": wording.span(each.low, each.high),
        "runs": f"{each.passed}/{each.total}",
        "1st try": percent(each.first_try_rate),
        "credit": percent(each.score),
        "pass^k": f"{percent(each.pass_k)} k={each.k}" if each.k else wording.NOTHING,
        "errors": each.errors if each.source == OWN_SOURCE else wording.UNKNOWN,
        "cost": wording.NOTHING if each.scripted else wording.dollars(each.cost),
        "time": wording.duration(each.seconds),
    }


def show_health(board: Board, found: Sequence[Health]) -> None:
    _title(board, len(found))
    for finding, meaning in FINDINGS.items():
        if evals := [each for each in found if finding in each.findings]:
            say(f"\n{finding.capitalize()} ({len(evals)}). {meaning}")
            console().print(_raised_checks(evals) if finding == "checks raised" else _eval_results(evals))
    if partly := [each.eval for each in found if each.partly_graded]:
        say(f"\nSome attempts were only {PARTLY_GRADED}, in {wording.listed(partly, 10)}.")
    if not any(each.total for each in found):
        say("No model has a graded run here, so nothing is known of how hard these evals are.")
    elif not any(each.findings for each in found):
        say("Nothing stands out.")


def _eval_results(evals: Sequence[Health]) -> Table:
    rows = [(each.eval, f"{each.passed}/{each.total}", each.errors, wording.listed(each.flipped_by)) for each in evals]
    return table(("eval", "models' runs", "errors", "flipped by"), rows)


def _raised_checks(evals: Sequence[Health]) -> Table:
    return table(("eval", "check", "attempts"), [(each.eval, *item) for each in evals for item in each.raised.items()])


def show_comparisons(found: Sequence[Comparison]) -> None:
    if not found:
        say(formats.NOTHING_BEFORE)
    for comparison in found:
        say(f"\n{comparison.title}", style="bold")
        say(formats.conclusion(comparison), *filter(None, [comparison.answer]), *comparison.details)
        if comparison.moved:
            console().print("", table(formats.HEADINGS, map(formats.cells, comparison.moved)), "")
        say(*comparison.notes)


def show_attempt(archive: Archive, record: Record, *, full: bool) -> None:
    say(f"{record.eval}, {record.experiment}, run {record.run}, attempt {record.attempt} ({record.id})", style="bold")
    say(*(f"{name}: {value}" for name, value in wording.facts(record).items()), f"folder: {archive.folder(record)}", "")
    if record.journey and record.journey.requests:
        rows = [
            (number, each.title, status(each.outcome), wording.duration(each.seconds), wording.cost(each.usage))
            for number, each in enumerate(record.journey.requests, 1)
        ]
        console().print(table(("request", "title", "outcome", "time", "cost"), rows), "")
    if trajectory := archive.trajectory(record):
        StepPrinter(console(), full=full).show(trajectory, ended=True)
    if diff := archive.attachment(record, store.DIFF):
        console().print(Text("diff", "bold"), indented(diff, None if full else _MAX_DIFF_CHARACTERS))
    console().print()
    show_checks(console(), record)


def _title(board: Board, evals: int) -> None:
    origin = wording.UNCONFINED if board.unconfined else wording.origin(board.source)
    say(f"\n{board.suite.capitalize()} suite, {count(evals, 'eval')}, {origin}", style="bold")
