"""Writes one sweep's records, trajectories and snapshots as a shared file."""

import hashlib
import re
import secrets
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from supaevals.core.errors import InputError
from supaevals.results import store
from supaevals.results.archive import Archive, read_record
from supaevals.results.record import Record
from supaevals.results.sharing import format, zips
from supaevals.results.sharing.unpacking import check_contents
from supaevals.results.sharing.zips import Refused


@dataclass(frozen=True)
class Packed:
    file: str
    sweep: str
    attempts: int
    snapshots: int
    bytes: int


def pack(archive: Archive, records: Sequence[Record], out: Path, name: str) -> Packed:
    """Pack the newest sweep among the records. The file appears whole, and only if an import would take its size."""
    if not re.fullmatch(format.NAME_PATTERN, name):
        raise InputError("--name takes up to 40 letters, digits, spaces, dots and dashes")
    if not (own := [record for record in records if not record.imported]):
        raise InputError("only your own sweeps can be shared; pass on an imported file as it came")
    chosen = [record for record in own if record.sweep == own[-1].sweep]
    partial, digests = out.with_name(f".{out.name}.{secrets.token_hex(4)}"), {}
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(partial, "w") as packed:
            for member, content in _members(archive, chosen, name):
                digests[member] = hashlib.sha256(content).hexdigest()
                zips.write(packed, member, content, compress=member.endswith((store.RECORD, *format.TEXTS)))
            index = format.Index(format=format.FORMAT, name=name, files=digests)
            zips.write(packed, format.INDEX, index.model_dump_json().encode(), compress=True)
        with partial.open("rb") as file, zips.opened(file) as packed:
            check_contents(packed, partial.stat().st_size)
        partial.replace(out)
    except (Refused, ValueError) as error:
        raise InputError(f"{out}: not written, because {error}. Use the filters to share a part.") from error
    except OSError as error:
        raise InputError(f"{error.filename or out}: {error.strerror}") from error
    finally:
        if partial.is_file():
            partial.unlink()
    snapshots = sum(member.endswith(store.SNAPSHOT) for member in digests)
    return Packed(str(out), own[-1].sweep, len(chosen), snapshots, out.stat().st_size)


def _members(archive: Archive, records: Sequence[Record], name: str) -> Iterator[tuple[str, bytes]]:
    layers: dict[str, Path] = {}
    for number, record in enumerate(records, 1):
        folder = archive.folder(record)
        for part in (folder, *store.request_folders(folder)):
            place = Path(format.ATTEMPTS, str(number), part.relative_to(folder)).as_posix()
            # With another source, the records stay apart from the reader's own even if the file is unzipped by hand.
            marked = read_record(part).model_copy(update={"source": f"{name}'s shared file", "shared_by": name})
            yield f"{place}/{store.RECORD}", store.encoded(marked)
            yield from ((f"{place}/{each}", (part / each).read_bytes()) for each in _texts_in(part))
        if (folder / store.SNAPSHOT).is_file():
            try:
                snapshot = zips.states_only((folder / store.SNAPSHOT).read_bytes())
            except Refused as error:
                raise InputError(f"{folder / store.SNAPSHOT}: {error}") from error
            yield f"{format.ATTEMPTS}/{number}/{store.SNAPSHOT}", snapshot
            layers |= {
                each: store.path_of(folder, f"{store.SHARED_LAYERS}/{each}") for each in zips.shared_in(snapshot)
            }
    yield from ((f"{format.LAYERS}/{each}", layers[each].read_bytes()) for each in sorted(layers))


def _texts_in(folder: Path) -> list[str]:
    return [name for name in format.TEXTS if (folder / name).is_file()]
