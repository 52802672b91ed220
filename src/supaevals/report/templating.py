"""The templates, and all that they can call."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import starmap

from jinja2 import Environment
from markupsafe import Markup

from supaevals.report import addresses, charts, explanations, history_view, markdown, trajectory_view
from supaevals.report.environment import SiteEnvironment
from supaevals.report.slices import Slices
from supaevals.results import wording
from supaevals.results.guidance import Use
from supaevals.results.health import FINDINGS
from supaevals.results.pairing import check_tallies
from supaevals.results.runs import Cell, Row
from supaevals.results.statistics import Tally

_VIEWS = {"standings": "Standings", "evals": "Evals", "skills": "Skills and docs", "cost": "Cost", "history": "History"}
_CACHED_MACROS = ("tabs", "choice", "runs", "why", "outcome", "bar", "meter", "origin", "eval_row", "moved_eval")
_CACHED_FILTERS = ("square", "sweep_heading", "score_cells", "change_words", "differences")


def make_templates(slices: Slices) -> Environment:
    templates = SiteEnvironment()
    templates.globals.update(
        words=wording,
        explain=explanations,
        address=addresses,
        slices=slices,
        slice=slices.front,
        view=None,
        views=_VIEWS,
        findings=FINDINGS,
        cost_chart=charts.cost_chart,
        diff_lines=trajectory_view.diff_lines,
        failed_calls=trajectory_view.failed_calls,
        history_summary=history_view.summary,
        models_checks=_models_checks,
        pages_read=_pages_read,
    )
    templates.filters.update(
        dollars=wording.dollars,
        amount=wording.amount,
        duration=wording.duration,
        span=cache(wording.span),
        experiment_page=slices.experiment_address,
        attempt_page=addresses.attempt,
        anchor=addresses.anchor,
        percent=cache(wording.percent),
        points=wording.points,
        counted=wording.count,
        who=wording.who,
        clipped=trajectory_view.clipped,
        markdown=markdown.as_html,
        moment=_moment,
        place=cache(lambda share: f"{share:.1%}"),
    )
    # These macros give the same markup on many pages, and calling a macro is slow.
    parts = vars(templates.get_template("parts.html").module)
    macros = {name: cache(parts[name]) for name in _CACHED_MACROS}
    templates.globals.update(macros)
    # A filter is called directly, which is several times faster than a call from a template.
    link = cache(parts["link"])
    templates.filters.update(
        {name: cache(parts[name]) for name in _CACHED_FILTERS},
        choice_links=lambda choices: Markup("".join(starmap(macros["choice"], choices))),
        badge=macros["outcome"],
        named=lambda record, href: link(record.experiment, wording.who(record), href),
        source=lambda of: macros["origin"](of.source, of.imported, of.unconfined),
        moved_evals=lambda moved: Markup("".join(map(macros["moved_eval"], moved))),
        eval_rows=lambda row: Markup("".join(map(macros["eval_row"], _weakest_first(row)))),
    )
    return templates


def _moment(time: datetime | None, *, date_only: bool = False) -> str:
    if time is None:
        return "Date unknown"
    return f"{time:%Y-%m-%d}" if date_only else f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _weakest_first(row: Row) -> list[Cell]:
    """The evals with no graded run come last."""
    return sorted(row.values(), key=lambda cell: (not cell.total, cell.rate or 0, cell.first_try_rate or 0))


def _models_checks(cells: Sequence[Cell]) -> list[tuple[str, Tally]]:
    """Each check's tally over the models' runs, with the most failed check first."""
    tallies = check_tallies(run for cell in cells if not cell.latest.scripted for run in cell.scored)
    return sorted(tallies.items(), key=lambda item: item[1][0] / item[1][1])


def _pages_read(uses: Sequence[Use]) -> Counter[str]:
    pages = Counter[str]()
    for use in uses:
        pages.update(use.pages)
    return pages
