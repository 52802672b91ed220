"""The folder that a site is written to. A rebuild removes the last build's files, and no others."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from supaevals.core.errors import InputError

_MANIFEST = ".supaevals-site"


def prepare(folder: Path) -> None:
    with _as_input_error(folder):
        folder.mkdir(parents=True, exist_ok=True)
        _clear(folder)
        (folder / _MANIFEST).write_bytes(b"")


def write_files(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    """Add files to a prepared folder. Several processes may do so at once."""
    # A name is listed before its file is written, so that a build cut short leaves no stray.
    with _as_input_error(folder), (folder / _MANIFEST).open("a", encoding="utf-8", buffering=1) as manifest:
        for name, text in files:
            manifest.write(f"{name}\n")
            (folder / name).write_bytes(text.encode(errors="replace"))


@contextmanager
def _as_input_error(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{folder}: cannot write the site there: {error.strerror}") from error


def _clear(folder: Path) -> None:
    present = {path.name for path in folder.iterdir() if not path.name.startswith(".")}
    if (folder / _MANIFEST).exists():
        for name in present.intersection((folder / _MANIFEST).read_text("utf-8", "replace").splitlines()):
            (folder / name).unlink()
    elif present:
        raise InputError(f"{folder}: it holds other files, such as {min(present)}; choose a new or empty folder")
