"""Folders in the user's cache that are built once and then only read."""

import logging
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

CACHE_VARIABLE = "SUPAEVALS_CACHE"

log = logging.getLogger("supaevals")


def cache_dir() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("supaevals")).expanduser().absolute()


def built(name: str, build: Callable[[Path], object], *, doing: str | None = None) -> Path:
    """Return the cache folder `name`, which `build` fills if it is absent. Put a digest of the inputs in the name.

    The folder appears by one rename, so an interrupted build is never mistaken for a finished build. A second process
    waits for the first.
    """
    folder = cache_dir() / name
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(cache_dir() / f"{name}.lock"):
        if not folder.is_dir():
            if doing:
                log.info("%s (once) ...", doing)
            partial = cache_dir() / f"{name}.partial"
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            build(partial)
            partial.rename(folder)
    return folder


def forget_unused(name: str, seconds: float) -> None:
    """Delete whatever in the cache folder `name` was last modified longer ago than this."""
    for path in (cache_dir() / name).glob("*"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > seconds:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def link_or_copy(source: str, target: str) -> None:
    """A `copy_function` for `shutil.copytree`. Cached files never change, so they can be shared."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
