"""An attempt's snapshot: all that grading needs besides the record and the trajectory, as a zip file."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from supaevals.core.errors import HarnessError
from supaevals.core.faults import Incident, StackFaults
from supaevals.core.saved_state import Layer, SavedState
from supaevals.core.surrogates import AgentText
from supaevals.results import store

FORMAT = 1
MAX_MEMBER_BYTES = 1 << 30

_MANIFEST, _SETUP, _BASELINE = "manifest.json", "setup.pickle", "baseline.pickle"
_TRAFFIC = "traffic.pickle"


@dataclass(frozen=True)
class Snapshot:
    start: SavedState
    """The projects and workspace as the agent found them. New guardrails take their baseline from this."""
    end: SavedState
    """The same, as the agent left them."""
    setup: bytes
    """What the check runner knew after the eval's `@setup`."""
    baseline: bytes
    """What it knew once it had also taken the baseline."""
    baseline_digest: str
    """Identifies the code that took the baseline."""
    faults: StackFaults
    """What had gone wrong on the platform's side while the agent worked."""
    flags: list[str]
    """The record's flags from before grading."""
    offline: bool
    """True if the attempt had no network."""
    traffic: bytes = b""
    """What the eval's `@traffic` functions met, if it has any."""

    def files(self) -> dict[str, bytes]:
        """The files to store, by their names for `results.store`."""
        manifest = _Manifest(
            start=_StateEntry.of(self.start),
            end=_StateEntry.of(self.end),
            baseline_digest=self.baseline_digest,
            unbuilt=list(dict.fromkeys(each.what for each in self.faults.unbuilt)),
            blocked=self.faults.blocked,
            crashes=[(each.what, each.lasting) for each in self.faults.crashes],
            flags=self.flags,
            offline=self.offline,
        )
        layers = {layer.name: layer for layer in (*self.start.layers, *self.end.layers)}.values()
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_MANIFEST, manifest.model_dump_json())
            archive.writestr(_SETUP, self.setup)
            archive.writestr(_BASELINE, self.baseline)
            if self.traffic:
                archive.writestr(_TRAFFIC, self.traffic)
            for layer in (each for each in layers if not each.shared):
                archive.writestr(f"layers/{layer.name}", layer.content, zipfile.ZIP_STORED)
        shared = {f"{store.SHARED_LAYERS}/{layer.name}": layer.content for layer in layers if layer.shared}
        return {**shared, store.SNAPSHOT: packed.getvalue()}


def read_snapshot(folder: Path, *, states_only: bool = False) -> Snapshot:
    """Read the snapshot in an attempt's folder. Raises HarnessError if it is damaged or a part is missing.

    `states_only` leaves out what the check runner kept, which a shared snapshot does not have.
    """
    path = folder / store.SNAPSHOT
    try:
        with zipfile.ZipFile(path) as archive:
            if any(member.file_size > MAX_MEMBER_BYTES for member in archive.infolist()):
                raise HarnessError(f"{path}: a part of it is over {MAX_MEMBER_BYTES >> 30} GiB")
            if (claimed := _Versioned.model_validate_json(archive.read(_MANIFEST)).format) > FORMAT:
                raise HarnessError(f"{path}: format {claimed} is newer than this supaevals reads; upgrade to read it")
            manifest = _Manifest.model_validate_json(archive.read(_MANIFEST))
            entries = {entry.name: entry for entry in (*manifest.start.layers, *manifest.end.layers)}
            layers = {name: entry.read(archive, folder) for name, entry in entries.items()}
            start, end = (
                SavedState(state.taken_at, tuple(layers[entry.name] for entry in state.layers))
                for state in (manifest.start, manifest.end)
            )
            setup, baseline = (b"", b"") if states_only else (archive.read(_SETUP), archive.read(_BASELINE))
            traffic = archive.read(_TRAFFIC) if _TRAFFIC in archive.namelist() and not states_only else b""
    except OSError as error:
        raise HarnessError(f"{error.filename or path}: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, ValidationError) as error:
        raise HarnessError(f"{path}: damaged: {error}") from error
    # These incidents came before any check, so they get the earliest time there is.
    unbuilt = [Incident(what, at=0) for what in manifest.unbuilt]
    faults = StackFaults(unbuilt, manifest.blocked, [Incident(what, 0, lasting) for what, lasting in manifest.crashes])
    return Snapshot(
        start, end, setup, baseline, manifest.baseline_digest, faults, manifest.flags, manifest.offline, traffic
    )


class _LayerEntry(BaseModel):
    name: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    shared: bool

    def read(self, archive: zipfile.ZipFile, folder: Path) -> Layer:
        if self.shared:
            return Layer(self.name, store.path_of(folder, f"{store.SHARED_LAYERS}/{self.name}").read_bytes(), True)
        return Layer(self.name, archive.read(f"layers/{self.name}"))


class _StateEntry(BaseModel):
    taken_at: datetime
    layers: list[_LayerEntry]

    @classmethod
    def of(cls, state: SavedState) -> "_StateEntry":
        return cls(taken_at=state.taken_at, layers=[_LayerEntry(name=x.name, shared=x.shared) for x in state.layers])


class _Versioned(BaseModel):
    format: int = FORMAT


class _Manifest(_Versioned):
    start: _StateEntry
    end: _StateEntry
    baseline_digest: str
    unbuilt: list[AgentText]
    blocked: list[AgentText]
    crashes: list[tuple[AgentText, bool]]
    flags: list[AgentText]
    offline: bool
