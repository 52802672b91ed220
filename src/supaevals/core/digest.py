"""Short, stable fingerprints of files and values."""

import hashlib
from collections.abc import Container
from pathlib import Path

from supaevals.core.litter import entries


def files_under(folder: Path, skip: Container[Path] = ()) -> list[Path]:
    """Every file below a folder, sorted and without litter. Links to folders are not followed."""
    files = []
    for path in entries(folder):
        if path in skip:
            continue
        if path.is_file():
            files.append(path)
        elif not path.is_symlink():
            files += files_under(path, skip)
    return files


def digest(*parts: str | bytes | Path) -> str:
    """Sixteen hex digits. A path stands for its content, and a folder for its files' names and contents."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path) and part.is_dir():
            part = "".join(digest(path.relative_to(part).as_posix(), path) for path in files_under(part))
        elif isinstance(part, Path):
            part = part.read_bytes()
        total.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return total.hexdigest()[:16]
