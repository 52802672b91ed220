"""The static site: plain pages, from the standings down to each step of each attempt."""

import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from importlib.resources import files
from itertools import chain
from multiprocessing import get_context
from pathlib import Path

from supaevals.core.errors import InputError
from supaevals.core.text import visible
from supaevals.report import addresses, history_view, trajectory_view
from supaevals.report.digest import feed
from supaevals.report.folder import prepare, write_files
from supaevals.report.slices import Section, Slice, Slices
from supaevals.report.templating import make_templates
from supaevals.results import store
from supaevals.results.archive import Archive, identity
from supaevals.results.boards import Board, choose_boards
from supaevals.results.filters import Filters
from supaevals.results.health import health
from supaevals.results.history import history
from supaevals.results.record import INTERRUPTED, Record
from supaevals.results.runs import Cell, grouped, runs_of

Pages = Iterator[tuple[str, str]]
"""Each file's name and text."""

_ASSETS = ("site.css", "site.js", "icon.svg")
_MANY_ATTEMPTS = 500
_forked_sites: list["_Site"] = []


def build_site(archive: Archive, filters: Filters, folder: Path) -> Path:
    """Write the site, and return the path of its front page."""
    site = _Site(archive, filters)
    prepare(folder)
    if sys.platform == "linux" and len(site.records) >= _MANY_ATTEMPTS:
        # A fork has the records already, so a second core can write the attempts' pages meanwhile.
        with ProcessPoolExecutor(1, get_context("fork"), _forked_sites.append, (site,)) as pool:
            skipped = pool.submit(_write_attempts, folder)
            write_files(folder, site.summaries())
            archive.skipped[:] = skipped.result()
    else:
        write_files(folder, chain(site.summaries(), site.attempts()))
    return folder / addresses.FRONT_PAGE


def _write_attempts(folder: Path) -> list[str]:
    """Run in the forked process. Return the messages about files that could not be read."""
    [site] = _forked_sites
    write_files(folder, site.attempts())
    return site.archive.skipped


class _Site:
    def __init__(self, archive: Archive, filters: Filters) -> None:
        self.archive = archive
        boards = choose_boards(archive.records, filters)
        self.boards = [board for board in boards if board.rows]
        self.reasons = {identity(record): reason for board in boards for record, reason in board.uncounted()}
        self.counted = {identity(record) for board in self.boards for record in board.records()}
        self.records = [each for each in archive.records if identity(each) in self.counted or filters.allow(each)]
        self.running = filters.keep(archive.running)
        self.slices = Slices(self.boards, [*self.records, *self.running])
        self.templates = make_templates(self.slices)

    def summaries(self) -> Pages:
        for name in _ASSETS:
            yield name, files(__package__).joinpath(name).read_text(encoding="utf-8")
        yield from self._views()
        yield from self._experiments()
        yield from self._history()
        yield feed.FEED, feed.feed(self.records)
        yield from self._evals()

    def _render(self, template: str, **values: object) -> str:
        return visible(self.templates.get_template(f"{template}.html").render(values))

    def _reason(self, record: Record) -> str:
        """Why an attempt is left out of the standings."""
        return self.reasons.get(identity(record), "there is a newer version")

    def _views(self) -> Pages:
        for slice, panels in (self.slices.panels or {self.slices.front: []}).items():
            evals = self.slices.evals.get(slice, ())
            running = [each for each in self.running if each.suite == slice.suite and each.eval in evals]
            for view in ("standings", "evals", "skills", "cost"):
                text = self._render(view, view=view, slice=slice, panels=panels, running=running)
                yield self.slices.address(view, slice), text

    def _experiments(self) -> Pages:
        for slice, panels in self.slices.panels.items():
            sections = [section for panel in panels for section in panel.sections]
            if not slice.narrowing:
                for each in sections:
                    text = self._render("experiment", slice=slice, sections=[each], sweep=None)
                    yield addresses.experiment(each.record), text
            else:
                text = self._render("experiment", slice=slice, sections=sections, sweep=None)
                yield self.slices.address("experiments", slice), text

    def _history(self) -> Pages:
        found = history(self.records)
        alike = grouped(self.slices.panels or [self.slices.front], lambda s: (s.suite, self.slices.evals.get(s, ())))
        for (suite, evals), slices in alike.items():
            series = history_view.narrowed(found, suite, evals)
            for slice in slices:
                text = self._render("history", view="history", slice=slice, series=series)
                yield self.slices.address("history", slice), text
        for entry in (entry for entries in found for entry in entries):
            section = Section(entry.record, entry.row, entry.standing, [])
            text = self._render("experiment", slice=Slice(entry.record.suite), sections=[section], sweep=entry)
            yield addresses.sweep(entry.record), text

    def _evals(self) -> Pages:
        examined = [(board, each) for board in self.boards for each in health(board)]
        by_eval = grouped(examined, lambda pair: pair[1].eval)
        running = grouped(self.running, lambda record: record.eval)
        finished = grouped(self.records, lambda record: record.eval)
        for name, records in (running | finished).items():
            sections = [(each, _cells(board, name)) for board, each in by_eval.get(name, ())]
            earlier = [
                (record, self._reason(record))
                for record in reversed(finished.get(name, []))
                if identity(record) not in self.counted
            ]
            values = {"sections": sections, "earlier": earlier, "running": running.get(name, [])}
            # site.js carries any other suite here from the page that the reader came from.
            suites = [each.suite for each, _ in sections] or [records[-1].suite]
            slice = self.slices.front if self.slices.front.suite in suites else Slice(suites[0])
            yield addresses.eval(name), self._render("eval", record=records[-1], slice=slice, **values)

    def attempts(self) -> Pages:
        for run in runs_of(self.records):
            for record in run.records:
                left_out = None if identity(record) in self.counted else self._reason(record)
                others = [each for each in run.records if each is not record]
                yield from self._attempt(record, others=others, left_out=left_out, running=False)
        for record in self.running:
            yield from self._attempt(record, others=[], left_out=None, running=True)

    def _attempt(self, record: Record, *, others: list[Record], left_out: str | None, running: bool) -> Pages:
        """An attempt's page, and one for each stored request if it is a journey."""
        requests = {}
        for number in range(1, len(record.journey.requests) + 1) if record.journey else ():
            with suppress(InputError):  # An imported journey has no stored requests.
                requests[number] = self.archive.request(record, number)
        values = {"slice": Slice(record.suite), "whole": record, "stored": requests, "left_out": left_out}
        values["unfinished"] = running
        own = _contents(self.archive, record)
        text = self._render("attempt", request=None, others=others, running=running, **values, **own)
        yield addresses.attempt(record), text
        for number, (archive, part) in requests.items():
            own, is_open = _contents(archive, part), running and part.error == INTERRUPTED
            text = self._render("attempt", request=number, others=[], running=is_open, **values, **own)
            self.archive.skipped += archive.skipped
            yield addresses.request(record, number), text


def _contents(archive: Archive, record: Record) -> dict[str, object]:
    trajectory = archive.trajectory(record)
    steps = trajectory_view.steps(trajectory) if trajectory else []
    return {"record": record, "steps": steps, "diff": archive.attachment(record, store.DIFF)}


def _cells(board: Board, eval: str) -> list[Cell]:
    return sorted((row[eval] for row in board.rows.values() if eval in row), key=lambda cell: cell.latest.scripted)
