import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option


def command(
    name: Annotated[str, Argument(help="Such as resolve-rls-001-empty-notes.")],
    python: Annotated[bool, Option("--python", help="Write the checks in EVAL.py, not EVAL.yaml.")] = False,
    generated: Annotated[bool, Option("--generated", help="Add a generator, so that each run differs.")] = False,
    app: Annotated[Path | None, Option("--from", metavar="APP", help="Start from this app's folder.")] = None,
    fix: Annotated[
        str | None, Option(metavar="COMMIT", help="Start before this commit of the app, and draft the rest from it.")
    ] = None,
    evals_dir: Annotated[Path, Option(metavar="DIR", help="Where to put it.")] = Path("evals"),
) -> None:
    """Start an eval from a small one that already verifies, or from a real app."""
    from supaevals.catalog.new import new_eval
    from supaevals.core.errors import InputError

    if fix is not None and not app:
        raise InputError("--fix names a commit of an app, so it needs --from APP")
    if app and generated:
        raise InputError("--from makes a fixed eval, so it does not go with --generated")
    if app:
        from supaevals.drafting.draft import draft_eval

        draft = draft_eval(evals_dir, name, app, fix)
        print(f"{draft.report()}\nWrote {draft.folder}. Its README.md has these lists.\n")
        print(shlex.join(["supaevals", "verify", "--evals-dir", str(evals_dir), "--eval", name]))
        raise Exit(0 if draft.runs else 1)
    folder = new_eval(evals_dir, name, python=python, generated=generated)
    print(f"Wrote {folder}. Make it your own, and then prove it.")
    print("A mutant that survives needs a better check, or a reason in mutants.yaml.\n")
    print(shlex.join(["supaevals", "verify", "--mutants", "--evals-dir", str(evals_dir), "--eval", name]))
