"""Every choice of filters is a page of its own: the address keeps them, and a browser computes no statistic."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from supaevals.report import addresses
from supaevals.results.boards import Board
from supaevals.results.guidance import skill_lifts, uses
from supaevals.results.leads import columns
from supaevals.results.record import Record
from supaevals.results.runs import Row, newest
from supaevals.results.standings import Standing, caveats, headline, standings

_SUITES_FIRST = ("benchmark", "frontier", "regression")


class Slice(NamedTuple):
    """An empty facet allows every eval."""

    suite: str
    stage: str = ""
    product: str = ""
    topic: str = ""

    @property
    def narrowing(self) -> tuple[str, ...]:
        """The chosen stage, product and topic."""
        return tuple(filter(None, self[1:]))

    @property
    def key(self) -> str:
        """The part of a file's name that stands for these filters. site.js builds the same names from it."""
        return _key(self)


class Choice(NamedTuple):
    label: str
    address: str | None
    """None if this choice would leave no eval."""
    chosen: bool


class Section(NamedTuple):
    """What an experiment's page shows."""

    record: Record
    row: Row
    standing: Standing
    figures: list[tuple[str, str, str]]
    """Each measure's label, value and interval in words."""


class Panel:
    """What the pages say of one board, or of some of its evals."""

    def __init__(self, board: Board, omissions: Sequence[str]) -> None:
        self.board = board
        found = standings(board)
        self.models = [each for each in found if not each.scripted]
        self.controls = [each for each in found if each.scripted]
        self.records = {name: newest(row) for name, row in board.rows.items()}
        self.partly_graded = any(each.partly_graded for each in found)
        self.headline = headline(found)
        self.columns = columns(board, found)
        self.notes = [*caveats(board, found), *omissions]
        self.uses = uses(board)
        self.lifts = list(skill_lifts(board, self.uses))

    @cached_property
    def figures(self) -> list[tuple[Standing, list[tuple[str, str, str]]]]:
        """Each model, with each measure's label, value and interval in words."""
        return [
            (each, [(own.measure.label, *own.words(each.experiment)) for own in self.columns]) for each in self.models
        ]

    @cached_property
    def costs_per_pass(self) -> dict[str, str]:
        """In words, by experiment. It is empty if no cost is known."""
        priced = (column for column in self.columns if column.measure.name == "cost_per_pass")
        return {each.experiment: column.words(each.experiment)[0] for column in priced for each in self.models}

    @cached_property
    def sections(self) -> list[Section]:
        described = [*self.figures, *((each, []) for each in self.controls)]
        return [
            Section(self.records[each.experiment], self.board.rows[each.experiment], each, figures)
            for each, figures in described
        ]

    @cached_property
    def evals(self) -> list[tuple[str, str]]:
        """Each eval's stage and id."""
        return sorted((record.stage, name) for name, record in self.board.evals.items())


class Slices:
    def __init__(self, boards: Sequence[Board], records: Iterable[Record]) -> None:
        """`records` include those that are on no board, since the history and the running attempts show them."""
        self.evals = _evals_by_slice(records)
        self.panels: dict[Slice, list[Panel]] = defaultdict(list)
        # A board of controls alone comes after those that have a model.
        for board in sorted(
            boards, key=lambda board: (board.unconfined, all(each.scripted for each in board.records()))
        ):
            made: dict[tuple[str, ...], Panel] = {}
            omissions = board.omissions()
            for slice, evals in _evals_by_slice(board.evals.values()).items():
                if evals not in made:
                    made[evals] = Panel(_narrowed(board, evals), omissions)
                self.panels[slice].append(made[evals])
        for slice in self.evals:
            self.panels.setdefault(slice, [])
        self._values = {facet: sorted({getattr(each, facet) for each in self.panels}) for facet in Slice._fields}
        self._values["suite"].sort(key=lambda suite: (not self.panels[Slice(suite)], suite not in _SUITES_FIRST))
        self.front = Slice(next(iter(self._values["suite"]), "benchmark"))

    @staticmethod
    def whole(suite: str) -> Slice:
        return Slice(suite)

    def address(self, view: str, slice: Slice) -> str:
        if (view, slice) == ("standings", self.front):
            return addresses.FRONT_PAGE
        return f"{view}_{_key(slice)}.html"

    def experiment_address(self, record: Record, slice: Slice) -> str:
        """With filters, all experiments share one page that shows one at a time. A page for each would be thousands."""
        if any(slice[1:]):
            return f"experiments_{_key(slice)}.html#{addresses.anchor(record)}"
        return addresses.experiment(record)

    def choices(self, view: str, current: Slice) -> dict[str, list[Choice]]:
        """The links that change one filter, by facet."""
        return {
            facet: [self._choice(view, current, facet, value) for value in values]
            for facet, values in self._values.items()
            if any(values)
        }

    def _choice(self, view: str, current: Slice, facet: str, value: str) -> Choice:
        target = current._replace(**{facet: value})
        if facet == "suite" and target not in self.panels:
            target = Slice(value)
        return Choice(value or "all", self.address(view, target) if target in self.panels else None, target == current)


@cache
def _key(slice: Slice) -> str:
    parts = (f"{facet}-{value}" for facet, value in slice._asdict().items() if value)
    return addresses.page(*parts).removesuffix(".html")


def _evals_by_slice(records: Iterable[Record]) -> dict[Slice, tuple[str, ...]]:
    found = defaultdict(set)
    labels = {(each.eval, each.suite, each.stage, tuple(each.product), tuple(each.topic)) for each in records}
    for name, suite, stage, products, topics in labels:
        for facets in product({"", stage}, {"", *products}, {"", *topics}):
            found[Slice(suite, *facets)].add(name)
    return {slice: tuple(sorted(evals)) for slice, evals in sorted(found.items())}


def _narrowed(board: Board, evals: Sequence[str]) -> Board:
    rows = {name: {eval: row[eval] for eval in evals if eval in row} for name, row in board.rows.items()}
    return replace(board, rows={name: row for name, row in rows.items() if row}, left_out={})
