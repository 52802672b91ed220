"""Each page's file name. All are in one folder, so the site works from any path, and straight from the disk."""

import re
from functools import cache
from hashlib import sha256

from supaevals.results.archive import identity
from supaevals.results.record import Record

FRONT_PAGE = "index.html"

_SAFE = re.compile(r"[a-z0-9][a-z0-9.-]{0,79}")
_MAX_CHARACTERS = 200


@cache
def page(*parts: str) -> str:
    """A file name, readable if the parts allow it. Different parts get different names, even ignoring letter case."""
    name = "_".join(parts)
    if len(name) > _MAX_CHARACTERS or not all(map(_SAFE.fullmatch, parts)):
        name = f"{re.sub(r'[^a-z0-9]+', '-', name.lower())[:80]}__{_fingerprint(parts)}"
    return f"{name}.html"


def attempt(record: Record) -> str:
    """An id is short enough to type, and so too short to be unique among many."""
    return page("attempt", record.id, _fingerprint(identity(record)))


def request(journey: Record, number: int) -> str:
    return page("request", journey.id, _fingerprint(identity(journey)), str(number))


def eval(name: str) -> str:
    return page("eval", name)


def experiment(record: Record) -> str:
    return page("experiment", record.experiment, record.suite, *_origin(record))


def anchor(record: Record) -> str:
    """Names an experiment's section on a page that has several."""
    return experiment(record).removesuffix(".html")


def sweep(record: Record) -> str:
    return page("sweep", record.sweep, record.experiment, record.suite, *_origin(record))


def _origin(record: Record) -> tuple[str, ...]:
    return (record.source, "unconfined") if record.unconfined else (record.source,)


@cache
def _fingerprint(parts: tuple[object, ...]) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:10]
