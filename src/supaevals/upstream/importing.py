"""Imports a file or a URL, which holds either the JSON of Supabase Evals or a shared sweep."""

import tempfile
from contextlib import suppress
from datetime import date
from pathlib import Path

from supaevals.core.errors import InputError
from supaevals.results.sharing.format import MAGIC
from supaevals.results.sharing.unpacking import Unpacked, unpack
from supaevals.upstream.download import download, is_url, without_secrets
from supaevals.upstream.results import Imported, day_in, import_file


def import_from(place: str, results: Path, day: date | None = None) -> Imported | Unpacked:
    if not is_url(place):
        return _import(Path(place), place, results, day)
    label = without_secrets(place)
    with tempfile.TemporaryDirectory() as folder:
        download(place, path := Path(folder, "download"))
        try:
            return _import(path, label, results, day or day_in(label.rpartition("/")[2]))
        except InputError as error:
            raise InputError(str(error).replace(str(path), label)) from error


def _import(path: Path, label: str, results: Path, day: date | None) -> Imported | Unpacked:
    return unpack(path, results, label) if _is_shared_file(path) else import_file(path, results, day)


def _is_shared_file(path: Path) -> bool:
    with suppress(OSError):  # Reading it as JSON then gives the message.
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(MAGIC)) == MAGIC
    return False
