"""The layout of a shared file, and its limits. docs/sharing.md states both."""

import re
from typing import Annotated

from pydantic import BaseModel, Field

from supaevals.results import store

FORMAT = 1
MAGIC = b"PK"
INDEX = "supaevals-share.json"
ATTEMPTS, LAYERS = "attempts", "layers"
TEXTS = (store.TRAJECTORY, store.EVENTS, store.NETWORK, store.DIFF)
NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9 ._-]{0,39}$"

MAX_FILE_BYTES = 2000 << 20
MAX_UNPACKED_BYTES = 4 << 30
MAX_EXPANSION = 100
"""How many times its own size a file may unpack to, once that is over `FREE_BYTES`."""
FREE_BYTES = 64 << 20
MAX_MEMBERS = 60_000
MAX_ATTEMPTS = 10_000
MAX_INDEX_BYTES = 16 << 20
MAX_RECORD_BYTES = 4 << 20
MAX_ALL_RECORDS_BYTES = 256 << 20
"""Every command that reads results holds all of the records in memory."""
MAX_TEXT_BYTES = 64 << 20
MAX_SNAPSHOT_BYTES = 512 << 20
MAX_LAYERS = 2000

SNAPSHOT_MANIFEST = "manifest.json"
LAYER = re.compile(rf"{LAYERS}/([0-9a-f]{{32}})")
_FILES = "|".join(map(re.escape, (store.RECORD, *TEXTS)))
ATTEMPT_FILE = re.compile(
    rf"{ATTEMPTS}/([1-9][0-9]{{0,4}})/((?:{store.REQUESTS}/[0-9]{{2,3}}/)?(?:{_FILES})|{re.escape(store.SNAPSHOT)})"
)


class Index(BaseModel):
    format: int
    name: Annotated[str, Field(pattern=NAME_PATTERN)]
    """Who sent it, by their own word."""
    files: dict[str, str]
    """The SHA-256 of every other member."""


def max_bytes(member: str) -> int:
    if member == INDEX:
        return MAX_INDEX_BYTES
    if member.endswith(store.RECORD):
        return MAX_RECORD_BYTES
    return MAX_TEXT_BYTES if member.endswith(TEXTS) else MAX_SNAPSHOT_BYTES
