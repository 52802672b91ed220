"""Records each use of an extension that Supabase offers and we lack."""

import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from supaevals.core.faults import Incident
from supaevals.stack.gaps import sql
from supaevals.stack.gaps.missing import LACKING, REFUSED_IN_STORED_ATTEMPTS, extensions_lacked, lacks
from supaevals.stack.logs.postgres import postgres_events
from supaevals.stack.logs.service import MAX_POSTGRES_LOG_BYTES
from supaevals.stack.postgres.extensions import REQUEST_FILES, SHADOW_LOGS
from supaevals.stack.project import LogEvent, Service, StackProject

_RAISED = re.compile(r" at RAISE$", re.MULTILINE)
_INDEX_OUTLIVED = "hypopg: in this environment, EXPLAIN uses "


@dataclass(frozen=True)
class FailedSql:
    """A statement, or a batch of them, that failed for want of a missing extension."""

    what: str
    text: str
    at: datetime


def gap_name(extension: str) -> str:
    return f"The extension {extension}"


class MissingExtensions(Service):
    def __init__(self, project: StackProject) -> None:
        super().__init__(project)
        self.created: list[str] = []
        """The extensions that we lack in whole or part, and that the seed or the agent has tried to create."""
        self.failures: list[FailedSql] = []
        self.log_bytes_read = 0

    def record_incidents(self) -> None:
        """Adds the uses since the last call to the stack's faults, each with the time at which it happened."""
        for path in sorted(self.project.db.sockets.glob(REQUEST_FILES)):
            if (content := path.read_text()).endswith("\n"):  # Otherwise PostgreSQL is still writing it.
                names = sql.extensions_created(bytes.fromhex(content).decode(errors="replace"))
                names |= {"hypopg"} if "index_advisor" in names else set()  # CASCADE creates it.
                self.created = sorted({*self.created, *names & LACKING.keys()})
                path.unlink()
        met = {incident.what for incident in self.project.link.faults.unbuilt}
        refused = [name for name in REFUSED_IN_STORED_ATTEMPTS if gap_name(name) in met and name not in self.created]
        for event in self._new_events() if self.created or refused else ():
            at = time.monotonic() - (time.time() - event.timestamp.timestamp())
            if event.message.startswith(_INDEX_OUTLIVED) and "hypopg" in self.created:
                self.project.link.faults.unbuilt.append(Incident("A hypothetical index after its transaction", at))
            if not _is_own_error(event):
                continue
            lacked = extensions_lacked(event.message, self.created)
            lacked += [name for name in refused if lacks(event.message, REFUSED_IN_STORED_ATTEMPTS[name])]
            for name in lacked:
                self.project.link.faults.unbuilt.append(Incident(gap_name(name), at, error=event.message))
                text = str(event.attributes.get("parsed.query", ""))
                self.failures.append(FailedSql(gap_name(name), text, event.timestamp))

    def _new_events(self) -> Iterable[LogEvent]:
        return postgres_events(b"".join(self._new_logs()).decode(errors="replace"), self.project.ref)

    def _new_logs(self) -> Iterator[bytes]:
        for path in sorted(self.project.db.sockets.glob(SHADOW_LOGS)):
            yield _read_end(path, 0)[0]
            path.unlink()
        if self.project.db.log.exists():
            text, self.log_bytes_read = _read_end(self.project.db.log, self.log_bytes_read)
            yield text


def _is_own_error(event: LogEvent) -> bool:
    """Whether it is PostgreSQL's own error, and not one from `raise exception`, which can imitate any error."""
    return event.severity == "ERROR" and not _RAISED.search(str(event.attributes.get("parsed.context", "")))


def _read_end(path: Path, start: int) -> tuple[bytes, int]:
    with path.open("rb") as log:
        log.seek(max(start, path.stat().st_size - MAX_POSTGRES_LOG_BYTES))
        return log.read(MAX_POSTGRES_LOG_BYTES), log.tell()
