"""The result file of Supabase Evals: a JSON array with a row for each run, which keeps its last attempt."""

import json
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from supaevals.catalog.files import read_text
from supaevals.core.digest import digest
from supaevals.core.errors import InputError
from supaevals.results import store
from supaevals.results.archive import first_problem
from supaevals.results.record import OWN_SOURCE, Behaviour, CheckResult, Journey, Limits, Record

PUBLISHED_URL = "https://raw.githubusercontent.com/supabase/evals/main/apps/web/src/data/eval-results.json"
MAX_JSON_BYTES = 64 << 20
MAX_ATTEMPTS = 100_000

ROW = "imported.json"
"""The row as it came, stored beside the record of its last attempt."""

_ONLY_THE_LAST = "The imported file says that this attempt failed, and keeps only the run's last one."
_FolderName = Annotated[str, Field(pattern=r"^\w[\w.@+ -]*$", max_length=120)]


class _Shape(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Check(_Shape):
    name: str
    passed: bool
    notes: str | None = None
    judge_notes: str | None = None


class _Display(_Shape):
    agent: str | None = None
    model_id: str | None = None
    reasoning_effort: str | None = None


class _Skills(_Shape):
    available: list[str] = []
    loaded: list[str] = []


class _Page(_Shape):
    url: str


class _DocsCall(_Shape):
    pages: list[_Page] = []


class _Docs(_Shape):
    calls: list[_DocsCall] = []


class _Row(_Shape):
    experiment: _FolderName
    eval: _FolderName
    passed: bool
    attempts: Annotated[int, Field(ge=1, le=100)] = 1
    experiment_suite: str | None = None
    experiment_display: _Display = _Display()
    stage: str | None = None
    suite: str = "benchmark"
    product: list[str] = []
    topic: list[str] = []
    prompt: str = ""
    checks: list[_Check] = []
    skills: _Skills | None = None
    docs: _Docs | None = None
    source: str = "Supabase Evals"
    agent: str | None = None
    score: Annotated[float, Field(ge=0, le=1)] | None = None
    unanswered_checks: list[str] = []
    supaevals_suite: str | None = None
    seed: int | None = None
    level: Annotated[int, Field(ge=1)] | None = None
    top_level: Annotated[int, Field(ge=1)] | None = None
    ratio: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    journey: Journey | None = None
    """The fields from `source` on appear only in a file that supaevals exported."""


@dataclass(frozen=True)
class Imported:
    sweep: str
    source: str
    runs: int
    new: bool


def import_file(path: Path, results: Path, day: date | None = None) -> Imported:
    """Import the whole file as one sweep, or import nothing. A file is known by its content, whatever its name."""
    given = _read(path)
    rows = [_row(path, number, each) for number, each in enumerate(given, 1)]
    if sum(row.attempts for row in rows) > MAX_ATTEMPTS:
        raise InputError(f"{path}: it holds over {MAX_ATTEMPTS:,} attempts")
    content = digest(json.dumps(given, sort_keys=True))[:8]
    for folder in results.glob(f"*-import-*-{content}"):
        for stored in folder.glob(f"*/*/*/{store.RECORD}"):
            try:
                return Imported(folder.name, Record.model_validate_json(stored.read_bytes()).source, len(rows), False)
            except ValidationError:
                continue
    day = day or day_in(path.name) or datetime.now(UTC).date()
    sweep = f"{day:%Y%m%d}-import-{len(list(results.glob('*-import-*'))) + 1:03}-{content}"
    try:
        results.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=".import-", dir=results))
    except OSError as error:
        raise InputError(f"{results}: cannot keep results there: {error.strerror}") from error
    try:
        limits = Limits(retries=max(row.attempts for row in rows) - 1)
        numbers = Counter[tuple[str, str]]()
        for row, original in zip(rows, given, strict=True):
            numbers[row.experiment, row.eval] += 1
            for record in _records(row, numbers[row.experiment, row.eval], sweep, day, limits):
                store.save(staging, record, {ROW: json.dumps(original)} if record.attempt == row.attempts else {})
        (staging / sweep).rename(results / sweep)
    finally:
        shutil.rmtree(staging)
    return Imported(sweep, _source(rows[0], day), len(rows), True)


def _read(path: Path) -> list[Any]:
    try:
        given = json.loads(read_text(path, MAX_JSON_BYTES))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: this is not JSON: {error.msg}") from error
    except RecursionError as error:
        raise InputError(f"{path}: the JSON is nested too deeply") from error
    if not isinstance(given, list) or not given:
        raise InputError(f"{path}: expected a JSON array of results, such as Supabase Evals' eval-results.json")
    return given


def _row(path: Path, number: int, given: Any) -> _Row:
    if not isinstance(given, dict):
        raise InputError(f"{path}: row {number}: expected an object")
    present = {key: value for key, value in given.items() if value is not None}
    try:
        # A note that JavaScript cut short can end in half of a character, which UTF-8 cannot hold.
        return _Row.model_validate_json(json.dumps(present, ensure_ascii=False).encode(errors="replace"))
    except ValidationError as error:
        raise InputError(f"{path}: row {number}: {first_problem(error)}") from error


def day_in(name: str) -> date | None:
    found = re.search(r"(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)", name)
    try:
        return date(*map(int, found.groups())) if found else None
    except ValueError:
        return None


def _source(row: _Row, day: date) -> str:
    if row.source != OWN_SOURCE and day_in(row.source):
        return row.source
    return f"{row.source} {day}"


def _records(row: _Row, run: int, sweep: str, day: date, limits: Limits) -> Iterator[Record]:
    for attempt in range(1, row.attempts + 1):
        record = Record(
            eval=row.eval,
            experiment=row.experiment,
            run=run,
            attempt=attempt,
            outcome="failed",
            score=None,
            seconds=None,
            id=digest(sweep, row.experiment, row.eval, f"{run}-{attempt}")[:8],
            sweep=sweep,
            started_at=datetime.combine(day, time(), UTC),
            stage=row.stage or row.eval.partition("-")[0],
            suite=row.supaevals_suite or row.suite,
            product=row.product,
            topic=row.topic,
            prompt=row.prompt,
            agent=row.experiment_display.agent or row.agent or "unknown",
            model=row.experiment_display.model_id,
            effort=row.experiment_display.reasoning_effort,
            experiment_suites=[row.experiment_suite] if row.experiment_suite else [],
            source=_source(row, day),
            seed=row.seed,
            level=row.level,
            top_level=row.top_level,
            # Each instance of a generated eval has a prompt of its own.
            eval_digest=digest(row.eval, row.prompt if row.level is None else "generated"),
            # A file does not say what changed since the last one, so no two are pooled.
            experiment_digest=sweep.rpartition("-")[2],
            limits=limits,
            stack="unknown",
        )
        yield record.model_copy(update=_ending(row) if attempt == row.attempts else {"flags": [_ONLY_THE_LAST]})


def _ending(row: _Row) -> dict[str, Any]:
    checks = [
        CheckResult(name=each.name, passed=each.passed, notes="\n".join(filter(None, [each.notes, each.judge_notes])))
        for each in row.checks
    ]
    behaviour = Behaviour(
        docs_calls=len(row.docs.calls) if row.docs else None,
        docs_pages=list(dict.fromkeys(page.url for call in row.docs.calls for page in call.pages)) if row.docs else [],
        skills_offered=row.skills.available if row.skills else [],
        skills_loaded=row.skills.loaded if row.skills else [],
    )
    share = 1.0 if row.passed else sum(check.passed for check in row.checks) / max(len(checks), 1)
    return {
        "outcome": "passed" if row.passed else "failed",
        "score": share if row.score is None else row.score,
        "checks": checks + [CheckResult(name=name, passed=None) for name in row.unanswered_checks],
        "ratio": row.ratio,
        "journey": row.journey,
        "behaviour": behaviour if row.docs or row.skills else None,
    }
