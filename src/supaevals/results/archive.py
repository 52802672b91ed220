"""Reads a results folder. What cannot be read is named and skipped."""

import gc
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from supaevals.core.errors import InputError
from supaevals.core.trajectory import Trajectory
from supaevals.results import store
from supaevals.results.record import FORMAT, INTERRUPTED, Record

Identity = tuple[str, str, str, int, int, str]

_ATTEMPT_FOLDER = re.compile(r"\d{1,3}-\d-[0-9a-f]{8}")


class NoResults(InputError):
    """The results folder does not exist."""


def identity(record: Record) -> Identity:
    return record.sweep, record.experiment, record.eval, record.run, record.attempt, record.id


def age(record: Record) -> tuple[float, str]:
    """Sorts the oldest first."""
    return record.started_at.timestamp() if record.started_at else 0, record.sweep


@dataclass
class Archive:
    records: list[Record] = field(default_factory=list)
    """Oldest first."""
    running: list[Record] = field(default_factory=list)
    """The attempts that are under way, as they stand. They are not among the records."""
    skipped: list[str] = field(default_factory=list)
    """Each file that could not be read, and why. Reading an attachment can add to it."""
    _folders: dict[Identity, str] = field(default_factory=dict)

    def folder(self, record: Record) -> Path:
        return Path(self._folders[identity(record)])

    def request(self, journey: Record, number: int) -> tuple["Archive", Record]:
        """One stored request of a journey, with an archive that holds it alone."""
        part, folder = Archive(), self.folder(journey) / store.request_folder(number)
        if not folder.is_dir():
            raise InputError(f"the attempt {journey.id} has no request {number}")
        part._add(str(folder))
        if not part.records:
            raise InputError(part.skipped[0])
        return part, part.records[0]

    def attachment(self, record: Record, name: str) -> str | None:
        path = Path(self._folders[identity(record)], name)
        try:
            return path.read_bytes().decode("utf-8-sig", errors="replace")
        except FileNotFoundError:
            return None
        except OSError as error:
            self.skipped.append(f"{path}: {error.strerror}")
            return None

    def trajectory(self, record: Record) -> Trajectory | None:
        text = self.attachment(record, store.TRAJECTORY)
        try:
            return None if text is None else Trajectory.model_validate_json(text)
        except ValidationError as error:
            self.skipped.append(f"{self.folder(record) / store.TRAJECTORY}: damaged: {first_problem(error)}")
            return None

    def _add(self, folder: str) -> None:
        path = f"{folder}{os.sep}{store.RECORD}"
        try:
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123  Making a Path costs as much as the read.
                record = parse_record(file.read().decode("utf-8-sig"))
        except OSError as error:
            self.skipped.append(f"{path}: {error.strerror}")
        except ValueError as error:
            self.skipped.append(f"{path}: {error}")
        else:
            # A sweep that was copied in twice counts once.
            if self._folders.setdefault(identity(record), folder) == folder:
                is_running = record.error == INTERRUPTED and store.is_running(Path(folder))
                (self.running if is_running else self.records).append(record)


def read_archive(results: Path) -> Archive:
    """Finds attempts at any depth, so `results` may as well be one sweep, or a folder of downloaded ones."""
    if not results.is_dir():
        raise NoResults(f"{results}: there is no such folder; `supaevals run` and `supaevals import` make results")
    archive = Archive()
    gc.disable()  # Records hold no cycles, and looking for some among them would double the time.
    try:
        for folder in _attempt_folders(str(results), archive.skipped):
            archive._add(folder)
    finally:
        gc.freeze()
        gc.enable()
    archive.records.sort(key=lambda record: (age(record), identity(record)))
    archive.running.sort(key=age)
    archive.skipped.sort()
    return archive


def read_record(folder: Path) -> Record:
    """One attempt's record as it is now. Raises OSError, or ValueError if it is damaged."""
    return parse_record((folder / store.RECORD).read_text(encoding="utf-8-sig"))


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))


def _attempt_folders(results: str, skipped: list[str]) -> Iterator[str]:
    """Takes a folder for an attempt's by its name where it can, since listing each would cost as much as reading it."""
    waiting = [results]
    while waiting:
        folder = waiting.pop()
        try:
            with os.scandir(folder) as listing:
                entries = [each for each in listing if each.name[0] != "."]  # The others are still being written.
        except OSError as error:
            skipped.append(f"{folder}: {error.strerror}")
            continue
        if any(each.name in (store.RECORD, store.TRAJECTORY) for each in entries):
            yield folder
            continue
        for entry in entries:
            if _ATTEMPT_FOLDER.fullmatch(entry.name):
                yield entry.path
            elif entry.is_dir(follow_symlinks=False):
                waiting.append(entry.path)


def parse_record(text: str) -> Record:
    try:
        record = Record.model_validate_json(text)
    except ValidationError as error:
        claimed = FORMAT
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            claimed = int(json.loads(text)["format"])
        _refuse_newer(claimed)
        raise ValueError(f"damaged: {first_problem(error)}") from error
    _refuse_newer(record.format)
    if record.score is not None and not 0 <= record.score <= 1:
        raise ValueError("damaged: score: expected a number from 0 to 1")
    return record


def _refuse_newer(claimed: int) -> None:
    if claimed > FORMAT:
        raise ValueError(f"format {claimed} is newer than this supaevals reads ({FORMAT}); upgrade to read it")
