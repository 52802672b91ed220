"""Imports a shared file as a new sweep. Nothing in the file is trusted, and it is imported whole or not at all."""

import hashlib
import json
import os
import re
import shutil
import tempfile
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import ValidationError

from supaevals.core.digest import digest
from supaevals.core.errors import InputError
from supaevals.results import store
from supaevals.results.archive import first_problem, identity, parse_record, read_archive
from supaevals.results.record import Behaviour, Record
from supaevals.results.runs import grouped, runs_of
from supaevals.results.sharing import format, zips
from supaevals.results.sharing.zips import Refused

_FOLDER_NAME = re.compile(r"\w[\w.@+ -]{0,119}")
_RESERVED = (store.SHARED_LAYERS, store.RECORD, store.TRAJECTORY, "sweep.json")
_EARLIEST = datetime(2020, 1, 1, tzinfo=UTC)
_CLOCK_ERROR = timedelta(hours=1)
_MAX_WHOLE_NUMBER, _MAX_FRACTION = 2**63 - 1, 1e12
_MAX_COUNT, _MAX_TALLY = 10_000, 1_000_000


@dataclass(frozen=True)
class Unpacked:
    sweep: str
    source: str
    runs: int
    new: bool
    snapshots: int


def unpack(path: Path, results: Path, label: str) -> Unpacked:
    """A file is known by its content, so a second import of it adds nothing. `label` names the file in messages."""
    try:
        with path.open("rb") as file, zips.opened(file) as archive:
            index = check_contents(archive, os.fstat(file.fileno()).st_size)
            return _Import(archive, index).into(results)
    except Refused as error:
        raise InputError(f"{label}: nothing was imported, because {error}") from error
    except OSError as error:
        raise InputError(f"{label}: nothing was imported: {error.filename or path}: {error.strerror}") from error


def check_contents(archive: zipfile.ZipFile, size: int) -> format.Index:
    """Check the members' names and stated sizes against the limits and the index, and return the index."""
    members = {each.filename: each.file_size for each in archive.infolist()}
    if size > format.MAX_FILE_BYTES:
        raise Refused(f"it is over {format.MAX_FILE_BYTES >> 20:,} MiB")
    most = min(format.MAX_UNPACKED_BYTES, max(format.FREE_BYTES, format.MAX_EXPANSION * size))
    if sum(members.values()) > most:
        raise Refused(f"it unpacks to over {most >> 20:,} MiB")
    try:
        index = format.Index.model_validate_json(zips.read(archive, format.INDEX, format.MAX_INDEX_BYTES))
    except ValidationError as error:
        raise Refused(f"{format.INDEX} is damaged: {first_problem(error)}") from error
    if index.format != format.FORMAT:
        raise Refused(f"it has format {index.format}, and this supaevals reads format {format.FORMAT}")
    for name in members.keys() - {format.INDEX}:
        if not (format.ATTEMPT_FILE.fullmatch(name) or format.LAYER.fullmatch(name)):
            raise Refused(f"{name[:100]!r} has no place in a shared file")
        if members[name] > format.max_bytes(name):
            raise Refused(f"{name} is over {format.max_bytes(name) >> 20} MiB")
    if odd := (members.keys() - {format.INDEX}) ^ index.files.keys():
        raise Refused(f"its index and its content differ in {min(odd)[:100]!r}")
    records = {name: each for name, each in members.items() if name.endswith(store.RECORD)}
    if sum(store.REQUESTS not in name for name in records) > format.MAX_ATTEMPTS:
        raise Refused(f"it holds over {format.MAX_ATTEMPTS:,} attempts")
    if sum(records.values()) > format.MAX_ALL_RECORDS_BYTES:
        raise Refused(f"its records are over {format.MAX_ALL_RECORDS_BYTES >> 20} MiB")
    return index


class _Import:
    def __init__(self, archive: zipfile.ZipFile, index: format.Index) -> None:
        self._archive, self._index = archive, index
        self._content = digest(index.name, json.dumps(index.files, sort_keys=True))[:12]
        self._source = f"{index.name}'s shared file {self._content}"
        self._files = grouped(filter(None, map(format.ATTEMPT_FILE.fullmatch, index.files)), lambda found: found[1])
        self._now = datetime.now(UTC)

    def into(self, results: Path) -> Unpacked:
        sent = {number: self._record(f"{format.ATTEMPTS}/{number}/{store.RECORD}") for number in self._files}
        if len({record.sweep for record in sent.values()}) != 1:
            raise Refused("it does not hold exactly one sweep")
        if len(set(map(identity, sent.values()))) < len(sent):
            raise Refused("it holds an attempt twice")
        started = min(record.started_at or self._now for record in sent.values())
        sweep = f"{started.astimezone(UTC):%Y%m%d-%H%M%S}-shared-{self._content}"
        snapshots = sum(name.endswith(store.SNAPSHOT) for name in self._index.files)
        known = next(results.glob(f"*-shared-{self._content}"), None)
        if not known:
            results.mkdir(parents=True, exist_ok=True)
            staging = Path(tempfile.mkdtemp(prefix=".import-", dir=results))
            try:
                self._write(staging, sweep, sent)
                (staging / sweep).rename(results / sweep)
            finally:
                shutil.rmtree(staging)
        runs = len(runs_of(sent.values()))
        return Unpacked(known.name if known else sweep, self._source, runs, not known, snapshots)

    def _write(self, staging: Path, sweep: str, sent: dict[str, Record]) -> None:
        layers = {found[1]: found[0] for found in map(format.LAYER.fullmatch, self._index.files) if found}
        for number, record in sent.items():
            # The sender cannot choose an id, so none can stand in for one of the reader's own attempts.
            own = {"sweep": sweep, "id": digest(self._content, number)[:8], "source": self._source}
            own |= {"shared_by": self._index.name}
            folder = store.attempt_folder(staging, record.model_copy(update=own))
            for member, name in (found.group(0, 2) for found in self._files[number]):
                if name.endswith(store.RECORD):
                    part = record if name == store.RECORD else self._record(member)
                    content = store.encoded(part.model_copy(update={**own, "confirmation": None}))
                elif name == store.SNAPSHOT:
                    content = zips.states_only(self._read(member))
                    if lacking := zips.shared_in(content) - layers.keys():
                        raise Refused(f"{member} needs the layer {min(lacking)}, which is missing")
                else:
                    content = self._read(member)
                store.replace_file(folder / name, content, durable=False)
        for name, member in layers.items():
            zips.check_layer(name, content := self._read(member))
            store.replace_file(staging / sweep / store.SHARED_LAYERS / name, content, durable=False)
        written = read_archive(staging / sweep)
        if written.skipped or len(written.records) != len(sent):
            raise Refused("the names of its experiments or evals collide with those of stored files")

    def _read(self, member: str) -> bytes:
        content = zips.read(self._archive, member, format.max_bytes(member))
        if hashlib.sha256(content).hexdigest() != self._index.files[member]:
            raise Refused(f"{member} does not match its digest")
        return content

    def _record(self, member: str) -> Record:
        try:
            text = self._read(member).decode()
            record = parse_record(text)
            json.loads(text, parse_int=_number, parse_float=_number, parse_constant=_number)
        except (ValueError, RecursionError) as error:
            raise Refused(f"{member}: {error}") from error
        for name in (record.experiment, record.eval, record.suite, record.stage, *record.product, *record.topic):
            if not _FOLDER_NAME.fullmatch(name) or name.lower() in _RESERVED:
                raise Refused(f"{member}: {name[:100]!r} cannot be a name")
        counts = record.run, record.attempt, record.level, record.top_level, record.journey and record.journey.length
        if any(isinstance(each, int) and not 1 <= each <= _MAX_COUNT for each in counts):
            raise Refused(f"{member}: its run, attempt, level and length must be from 1 to {_MAX_COUNT:,}")
        seen = record.behaviour or Behaviour()
        tallies = [seen.steps, seen.docs_calls, seen.repeated_failures, record.journey and record.journey.survived]
        usages = [record.usage, *(each.usage for each in (record.journey.requests if record.journey else ()))]
        tallies += [usage.model_calls for usage in usages if usage]
        if any(isinstance(each, int) and each > _MAX_TALLY for each in tallies):
            raise Refused(f"{member}: it counts over {_MAX_TALLY:,} steps or calls")
        # The newest results hide older ones, so a date in the future would hide every later result.
        for moment in filter(None, (record.started_at, record.graded_at)):
            if not moment.tzinfo or not _EARLIEST <= moment <= self._now + _CLOCK_ERROR:
                raise Refused(f"{member}: its date lacks a time zone, or is in the future or before 2020")
        return record


def _number(text: str) -> None:
    if not 0 <= float(text) <= (_MAX_WHOLE_NUMBER if text.isdecimal() else _MAX_FRACTION):
        raise ValueError(f"no record holds a number like {text[:30]}")
