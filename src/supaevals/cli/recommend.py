from dataclasses import asdict
from functools import wraps
from typing import TYPE_CHECKING, Any

from supaevals.cli import options
from supaevals.cli.reading import print_json, reads_results, say
from supaevals.core.errors import InputError

if TYPE_CHECKING:
    from supaevals.results.archive import Archive
    from supaevals.results.filters import Filters
    from supaevals.results.standings import Standing


@reads_results
def _command(archive: "Archive", filters: "Filters", as_json: options.Json = False) -> None:
    """Name the best experiment in the results, for a --stage, --product or --topic."""
    from supaevals.results.recommendation import recommend
    from supaevals.results.standings import caveats, headline, standings
    from supaevals.results.wording import count

    found = recommend(archive.records, filters)
    best, cheapest = found.best, found.cheapest
    if as_json:
        tied = [asdict(each) for each in found.tied]
        print_json({**asdict(best), "tied": tied, "cheapest": cheapest and cheapest.experiment})
        return
    source = f"imported from {found.board.source}" if found.board.imported else "in your results"
    say(f"Best on {count(best.evals, 'eval')} {source}:", _line(best))
    if best.rank is None or best.too_few_evals:
        say(headline(standings(found.board)))
    if found.tied:
        say("These results cannot tell it from:", *map(_line, found.tied))
    if cheapest and cheapest is not best:
        say(f"The cheapest of them is {cheapest.experiment}.")
    say(*caveats(found.board, [best, *found.tied]))


@wraps(_command)
def command(**given: Any) -> None:
    from supaevals.results.archive import NoResults
    from supaevals.results.recommendation import HOW_TO_GET_RESULTS

    try:
        _command(**given)
    except NoResults as error:
        raise InputError(f"{error}.\n{HOW_TO_GET_RESULTS}") from error


def _line(each: "Standing") -> str:
    from supaevals.results.wording import dollars, percent, span

    cost = "cost unknown" if each.cost is None else f"{dollars(each.cost)} a run"
    return f"  {each.experiment}: {percent(each.rate)} (95% interval {span(each.low, each.high)}), {cost}" + "".join(
        f" ({tag})" for tag in each.tags
    )
