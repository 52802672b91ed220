"""A generated eval's files: its own, laid over those of the app that it shares."""

from collections.abc import Sequence
from pathlib import Path

from supaevals.catalog.ignored import WORKSPACE, left_out
from supaevals.core.digest import files_under

APPS = "_apps"
GENERATOR = "generate.py"
TRUTH = "truth.json"


def eval_files(folder: Path, included: Sequence[str] = ()) -> list[Path]:
    """The files that belong to an eval, given its `includeIgnored`. `local/` may be a link to an app's folder."""
    skip, workspace = left_out(folder, included), folder / WORKSPACE
    return files_under(folder, skip) + (files_under(workspace, skip) if workspace.is_symlink() else [])


def source_files(folders: Sequence[Path], included: Sequence[str] = ()) -> dict[str, Path]:
    """Each file by its path within its folder. A later folder's file wins, and comes later in the dict."""
    files: dict[str, Path] = {}
    for folder in folders:
        own = {path.relative_to(folder).as_posix(): path for path in eval_files(folder, included)}
        files = {name: path for name, path in files.items() if name not in own} | own
    return files


def named(files: dict[str, Path], lower_case_name: str) -> Path | None:
    return next((path for name, path in reversed(files.items()) if name.lower() == lower_case_name), None)
