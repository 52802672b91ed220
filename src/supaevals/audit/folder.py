"""Audits a project from its folder, by running it in a sandbox."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import psycopg

from supaevals.audit.answers import apply_answers
from supaevals.audit.edge_functions.probe import probe_functions
from supaevals.audit.edge_functions.source import stand_in_secrets
from supaevals.audit.findings import Finding, Location, Question, Report
from supaevals.audit.fixes.proof import add_fixes
from supaevals.audit.intent import FUNCTIONS, Intent
from supaevals.audit.locations import add_locations, definitions, in_repository
from supaevals.audit.project_copy import ProjectCopy, copy_of_seed
from supaevals.catalog.app import App, read_app
from supaevals.catalog.app.database import groundwork
from supaevals.catalog.app.migrations import Migration, with_history
from supaevals.catalog.files import line_with
from supaevals.catalog.seeds import read_sql
from supaevals.core.litter import entries

_SCOPE = (
    "This audits a copy built from the folder. Whatever was changed only in the dashboard is not in it. "
    "To audit the live database, use --db-url."
)
_NO_SIGN_UPS = "The config turns sign-ups off, so every account may be one that you trust."
_HYPHENATED = re.compile(r"[0-9]+-.*\.sql")
_LEFT_OUT = re.compile(r": skipped|: functions\.[^:]*: (this function|there is no file)")


@contextmanager
def copy_of_app(app: App, intent: Intent) -> Iterator[ProjectCopy]:
    """The copy gets none of the app's secrets, and none of its Auth settings, which name outside services."""
    config = {name: settings for name, settings in app.seed.config.items() if name != "auth"}
    seed = replace(app.seed, secrets=stand_in_secrets(app.seed.functions), config=config)
    schemas = app.config.get("api.schemas", list, None) if app.config.get("api.enabled", bool, True) else []
    with copy_of_seed(seed, intent, schemas) as copy:
        yield copy


@contextmanager
def audit_folder(folder: Path, answers: Path | None = None) -> Iterator[tuple[Report, str]]:
    """Yield the report, and the URL of the copy's database, which lasts until the block ends."""
    app = _with_hyphenated_migrations(read_app(folder))
    intent = Intent(answers, default=app.folder / "audit.yaml")
    has_guests = app.config.get("auth.enable_anonymous_sign_ins", bool, False)
    intent.has_guests |= has_guests
    with copy_of_app(app, intent) as copy:
        intent.checks_names = not copy.left_out
        report = copy.audit()
        add_fixes(report, copy)
        # This comes last, because it commits its marked rows.
        try:
            probe_functions(report, copy.at, app.seed.functions)
        except psycopg.Error as error:
            cause = error.diag.message_primary or "the connection was lost"
            report.unchecked.append(f"Not every Edge Function was checked: {cause}.")
        report.database = str(folder.resolve().name or folder)
        report.unchecked[:0] = [*copy.left_out, *filter(_LEFT_OUT.search, app.warnings)]
        if not any(table.name.partition(".")[0] != "auth" for table in report.tables):
            report.unchecked.append("The folder's SQL makes no table. `supabase db pull` fetches your project's.")
        report.notes.append(_SCOPE)
        if not app.config.get("auth.enable_signup", bool, True):
            _without_sign_ups(report)
        elif has_guests:
            report.notes.append("The config allows anonymous sign-ins, so signing up takes no email or password.")
        add_locations(report, _places(app))
        apply_answers(report, intent)
        yield report, copy.at.db_url


def _with_hyphenated_migrations(app: App) -> App:
    """App builders such as Lovable have applied files named VERSION-name.sql, which the Supabase CLI skips."""
    paths = [path for path in entries(app.folder / "migrations") if _HYPHENATED.fullmatch(path.name) and path.is_file()]
    if not paths:
        return app
    added = [Migration(path.stem.partition("-")[0], path.stem.partition("-")[2], read_sql(path)) for path in paths]
    migrations = tuple(sorted([*app.migrations, *added], key=lambda each: Path(each.file.path).name))
    start = len(groundwork(app.config))
    sql = (*app.seed.sql[:start], *with_history(migrations), *app.seed.sql[start + len(with_history(app.migrations)) :])
    warnings = tuple(each for each in app.warnings if not each.startswith(tuple(f"{path}:" for path in paths)))
    return replace(app, seed=replace(app.seed, sql=sql), migrations=migrations, warnings=warnings)


def _without_sign_ups(report: Report) -> None:
    """What every account can do to a table may be meant, if the owner hands out the accounts."""

    def reworded(finding: Finding) -> Finding:
        summary = re.sub("([Aa])nyone who signs up", r"\1ny signed-in user", finding.summary)
        summary = summary.replace("signed-in user and edits", "signed-in user who edits")
        return replace(finding, summary=summary)

    def may_be_meant(finding: Finding) -> bool:
        callers = {(each.who, each.data == "secret") for each in finding.exposures}
        return finding.kind == "access" and callers == {("signed-in", False)}

    report.sign_ups = False
    report.notes.append("The config turns sign-ups off. Check that your hosted project's Auth settings do so too.")
    findings = list(map(reworded, report.findings))
    report.findings = [each for each in findings if not may_be_meant(each)]
    report.questions = [each.changed(reworded) for each in report.questions]
    report.questions += [Question(each, _NO_SIGN_UPS) for each in findings if may_be_meant(each)]


def _places(app: App) -> dict[str, Location]:
    places, config = definitions(app.seed.sql), app.config.path
    for name in app.config.names("storage.buckets"):
        places[f"buckets.{name}"] = Location(in_repository(config), line_with(config, f"buckets.{name}"))
    for function in app.seed.functions:
        home = app.folder / "functions" / function.slug
        written = app.config.get(("functions", function.slug, "entrypoint"), str, "")
        paths = (app.folder / written, home / "index.ts", home / "index.js")
        if path := next((path for path in paths if path.is_file()), None):
            places[f"{FUNCTIONS}.{function.slug}"] = Location(in_repository(path), 1)
    return places
