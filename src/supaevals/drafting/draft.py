"""Makes an eval's folder from an app, step by step."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from supaevals.catalog.app import App, read_app, supabase_folder
from supaevals.catalog.evals import read_eval
from supaevals.catalog.ignored import WORKSPACE
from supaevals.catalog.new import free_folder, write_schemas
from supaevals.core.errors import InputError
from supaevals.database.catalog import Catalog
from supaevals.database.recent_catalog import recent_catalog
from supaevals.database.session import open_session
from supaevals.drafting.access import draft_access, draft_side_routes
from supaevals.drafting.answers import draft_auth, draft_functions
from supaevals.drafting.checks import DraftedChecks
from supaevals.drafting.copy import Copy, copy_of, new_signing_keys
from supaevals.drafting.history import open_history
from supaevals.drafting.incompatibilities import incompatibilities, secrets_read
from supaevals.drafting.openings import allow_openings
from supaevals.drafting.schema import changes_between, draft_rows, draft_schema, note_unseen
from supaevals.drafting.side import Side, open_side
from supaevals.drafting.solution import changed_files, solution_between
from supaevals.drafting.writing import one_line, write_checks, write_prompt

_MAX_NAMES = 8
_log = logging.getLogger("supaevals")


@dataclass
class Draft:
    folder: Path
    copied: list[str] = field(default_factory=list)
    """How the workspace differs from the app."""
    incompatibilities: list[str] = field(default_factory=list)
    checks: DraftedChecks = field(default_factory=DraftedChecks)
    runs: bool = False
    """Whether the project starts, and the reference solution, if there is one, runs."""

    def report(self) -> str:
        sections = {
            "The copy": self.copied,
            "Incompatibilities": self.incompatibilities or ["None found."],
            "Drafted checks": [f"{c.kind}: {c.name}" for c in sorted(self.checks.checks, key=lambda c: c.kind)],
            "Still to do": self.checks.to_do,
        }
        listed = {title: "".join(f"- {one_line(each)}\n" for each in lines) for title, lines in sections.items()}
        return "\n".join(f"## {title}\n\n{text}" for title, text in listed.items() if text)


@dataclass(frozen=True)
class _Fix:
    copy: Copy
    subject: str


def draft_eval(parent: Path, name: str, app_folder: Path, commit: str | None = None) -> Draft:
    """Writes the eval, even if the app does not run here. Only a fault in the arguments or of ours leaves no folder."""
    draft = Draft(free_folder(parent, name))
    with TemporaryDirectory() as temporary, _removed_on_failure(draft.folder):
        scratch = Path(temporary).resolve()
        start, fix = _copies(app_folder, commit, scratch)
        workspace = draft.folder.resolve() / WORKSPACE
        start.write(workspace)
        write_schemas(parent)
        _draft(draft, workspace, start, fix, scratch / "fixed")
        for lines in (draft.incompatibilities, draft.checks.to_do):
            lines[:] = [line.replace(f"{workspace}/", "").replace(f"{scratch}/fixed/", "") for line in lines]
        (draft.folder / "README.md").write_text(f"# {name}\n\n{draft.report()}", encoding="utf-8")
    return draft


def _copies(given: Path, commit: str | None, scratch: Path) -> tuple[Copy, _Fix | None]:
    """Given the `supabase/` folder itself, only that folder is copied."""
    folder, prefix, keys = given.resolve(), "supabase" if supabase_folder(given) == given else "", new_signing_keys()
    if commit is None:
        return copy_of(folder, prefix, keys), None
    with open_history(folder) as history:
        found = history.commit(commit)
        submodules = history.write(found.parent, folder, scratch / "before")
        history.write(found.id, folder, scratch / "after")
    before, after = (copy_of(scratch / name, prefix, keys) for name in ("before", "after"))
    if not changed_files(before, after):
        raise InputError(f"{given}: {commit} changes no file here that an eval may hold")
    before.notes.insert(0, f"It starts from {found.parent[:10]}, the parent of {found.id[:10]}")
    before.notes += [f"Left out, as submodules: {', '.join(submodules)}"] if submodules else []
    return before, _Fix(after, found.subject)


def _draft(draft: Draft, workspace: Path, start: Copy, fix: _Fix | None, fixed_folder: Path) -> None:
    checks, app = draft.checks, read_app(workspace)
    draft.copied = start.notes
    _log.info("Loading the app ...")
    draft.incompatibilities = incompatibilities(app)
    write_checks(draft.folder, checks)
    write_prompt(draft.folder, checks, ["database"])
    fixed, slugs = app, []
    if fix:
        fix.copy.write(fixed_folder)
        fixed = read_app(fixed_folder)
        solution = solution_between(start, fix.copy, app, fixed)
        (draft.folder / "solutions").mkdir()
        (draft.folder / "solutions/reference.yaml").write_text(solution.as_yaml(fix.subject), encoding="utf-8")
        slugs = [function.slug for function in fixed.seed.functions if function not in app.seed.functions]
        checks.to_do += [f"Add {name} to solutions/reference.yaml: it was too large." for name in solution.too_large]
    with ExitStack() as running:
        try:
            eval = read_eval(workspace.parent)
            _log.info("Starting the local stack%s ...", ", before and after the fix" if fix else "")
            sides = [running.enter_context(open_side(eval, solved=solved)) for solved in (False, True)[: 1 + bool(fix)]]
            draft.runs = True
        except InputError as error:
            draft.incompatibilities.append(str(error).removeprefix(f"{workspace}: "))
        if fix and draft.runs:
            _compare(checks, sides[0], sides[1], slugs)
    if not checks.goals:
        checks.checks, checks.twin, checks.files = [], "", {}
    _list_the_rest(draft, app, fixed, changed_files(start, fix.copy) if fix else [])
    products = ["database", *["edge-functions"] * bool(slugs)]
    write_checks(draft.folder, checks)
    write_prompt(draft.folder, checks, products, fix.subject if fix else "")
    if fix and checks.goals:
        _log.info("Trying the guardrails on the fix ...")
        allow_openings(checks, read_eval(workspace.parent))
        write_prompt(draft.folder, checks, products, fix.subject)


def _compare(checks: DraftedChecks, before: Side, after: Side, slugs: list[str]) -> None:
    """Functions come last, since calling them may change the data."""
    catalogs = _catalog(before), _catalog(after)
    changes = changes_between(*catalogs)
    try:
        draft_access(checks, (before, after), catalogs, set(changes))
    except (AssertionError, InputError, psycopg.Error) as error:
        checks.to_do.append(f"Access could not be compared, so write those checks yourself: {error}")
    draft_schema(checks, before, after, catalogs[1])
    draft_rows(checks, (before, after), catalogs)
    note_unseen(checks, changes)
    draft_auth(checks, before, after)
    draft_functions(checks, before, after, slugs)
    draft_side_routes(checks, catalogs[1])
    for what in sorted({each.what for side in (before, after) for each in side.faults().unbuilt}):
        problem = f"Trying the app met something that is not built here: {what}."
        checks.to_do.insert(0, f"{problem} A goal may rest on that, and verify objects to any check that meets it.")


def _catalog(side: Side) -> Catalog:
    with open_session(side.connect) as session:
        return recent_catalog(session, side.at.api_schemas)


def _list_the_rest(draft: Draft, app: App, fixed: App, changed: list[str]) -> None:
    to_do = draft.checks.to_do
    if not draft.runs:
        first = ["It does not run yet. Mend the copy in local/, or the solution, as the incompatibilities say."]
        first += ["Then write the request in PROMPT.md and the checks in EVAL.py."]
    elif draft.checks.goals:
        first = ["Put PROMPT.md in a user's words. It must still ask for all that the goals grade."]
        first += ["Add a second solution and a decoy. The checks hold an agent to all that the fix does."]
    elif changed:
        first = ["No difference showed before and after the fix. Write the goal in EVAL.py, and the request."]
    else:
        first = ["Write the request in PROMPT.md, the checks in EVAL.py, and solutions/reference.yaml."]
    to_do[:0] = first
    if app.config.values != fixed.config.values:
        to_do.append("The fix changed the config. Goals cover only who can sign up, and how.")
    if others := [name for name in changed if not name.startswith("supabase/")]:
        more = f" and {len(others) - _MAX_NAMES} more" if others[_MAX_NAMES:] else ""
        to_do.append(f"No check covers the change to {', '.join(others[:_MAX_NAMES])}{more}.")
    if names := secrets_read(fixed):
        to_do.append(
            f"The functions read {', '.join(names)}. Give those that the job needs made-up values in "
            "local/supabase/functions/.env, and name that file in includeIgnored."
        )


@contextmanager
def _removed_on_failure(folder: Path) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"{error.filename}: {error.strerror}") from error
        raise
