"""Reads a zip file that a stranger made, within limits, and writes ones that depend on their content alone."""

import hashlib
import io
import os
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from pydantic import BaseModel, Field, ValidationError

from supaevals.results.archive import first_problem
from supaevals.results.sharing import format

_END = struct.Struct("<4s6xHL4xH")
_ZIP64_LOCATOR, _ZIP64_LOCATOR_BYTES = b"PK\x06\x07", 20
_MAX_DIRECTORY_BYTES = 8 << 20
_ENCRYPTED = 1


class Refused(Exception):
    """The file is damaged, or is past a limit. The message says which."""


@contextmanager
def opened(file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    """Nothing is unpacked before every member's kind and stated size have been checked."""
    try:
        _check_directory(file)
        with zipfile.ZipFile(file) as archive:
            _check_members(archive.infolist())
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError, struct.error) as error:
        raise Refused(f"it is damaged: {error}") from error


def read(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    try:
        member = archive.getinfo(name)
    except KeyError:
        raise Refused(f"it has no {name}") from None
    if member.file_size > most:
        raise Refused(f"{name} is over {most >> 20} MiB")
    with archive.open(member) as content:
        return content.read(member.file_size + 1)  # A member that lies about its size is not unpacked any further.


def write(archive: zipfile.ZipFile, name: str, content: bytes, *, compress: bool) -> None:
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFREG | 0o644) << 16
    archive.writestr(member, content, zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED)


def check_layer(name: str, content: bytes) -> None:
    if hashlib.sha256(content).hexdigest()[:32] != name:
        raise Refused(f"the layer {name} does not match its digest")


def states_only(snapshot: bytes) -> bytes:
    """A snapshot with its saved states alone. What the check runner pickled is dropped without being read."""
    with opened(io.BytesIO(snapshot)) as old, zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
        layers = [found for name in old.namelist() if (found := format.LAYER.fullmatch(name))]
        # Layers are compressed already, so they cannot honestly be larger than the file that holds them.
        if len(layers) > format.MAX_LAYERS or sum(old.getinfo(each[0]).file_size for each in layers) > len(snapshot):
            raise Refused("a snapshot has too many layers, or they expand")
        manifest = read(old, format.SNAPSHOT_MANIFEST, format.MAX_RECORD_BYTES)
        write(new, format.SNAPSHOT_MANIFEST, manifest, compress=True)
        for each in layers:
            check_layer(each[1], content := read(old, each[0], format.MAX_SNAPSHOT_BYTES))
            write(new, each[0], content, compress=False)
    return packed.getvalue()


def _check_directory(file: IO[bytes]) -> None:
    """`zipfile` reads the whole list of members at once, so the list's size is checked first."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - _END.size - _ZIP64_LOCATOR_BYTES))
    tail = file.read()
    signature, members, size, comment = _END.unpack(tail[-_END.size :].rjust(_END.size))
    if signature != b"PK\x05\x06" or comment:
        raise Refused("it is cut short, or `supaevals export-results` did not write it")
    if tail.startswith(_ZIP64_LOCATOR) or members > format.MAX_MEMBERS or size > _MAX_DIRECTORY_BYTES:
        raise Refused(f"it holds over {format.MAX_MEMBERS:,} files")


def _check_members(members: list[zipfile.ZipInfo]) -> None:
    if len(members) > format.MAX_MEMBERS:
        raise Refused(f"it holds over {format.MAX_MEMBERS:,} files")
    seen = set()
    for each in members:
        name = repr(each.orig_filename[:100])
        if each.filename in seen:
            raise Refused(f"it holds {name} twice")
        seen.add(each.filename)
        if stat.S_IFMT(each.external_attr >> 16) not in (0, stat.S_IFREG) or each.filename.endswith("/"):
            raise Refused(f"{name} is a link, a folder or a device")
        if each.flag_bits & _ENCRYPTED or each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refused(f"{name} is encrypted, or is compressed in another way than deflate")
        if each.header_offset < 0:
            raise Refused(f"it is damaged: {name} lies outside it")


class _Layer(BaseModel):
    name: str = Field(pattern=r"^[0-9a-f]{32}$")
    shared: bool


class _State(BaseModel):
    layers: list[_Layer] = Field(max_length=format.MAX_LAYERS)


class _States(BaseModel):
    start: _State
    end: _State


def shared_in(snapshot: bytes) -> set[str]:
    """The layers that a snapshot needs from its sweep."""
    with opened(io.BytesIO(snapshot)) as archive:
        try:
            states = _States.model_validate_json(read(archive, format.SNAPSHOT_MANIFEST, format.MAX_RECORD_BYTES))
        except ValidationError as error:
            raise Refused(f"a snapshot is damaged: {first_problem(error)}") from error
    return {layer.name for layer in (*states.start.layers, *states.end.layers) if layer.shared}
