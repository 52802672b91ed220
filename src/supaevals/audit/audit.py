"""Runs an audit: probes the database, asks the advisors and compares the migrations."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import psycopg

from supaevals.audit import credentials
from supaevals.audit.advice import add_advice
from supaevals.audit.answers import apply_answers
from supaevals.audit.connection import connect, name_of, settings_in
from supaevals.audit.detectors.detect import Detectors
from supaevals.audit.detectors.temporary_rows import TemporaryRows
from supaevals.audit.findings import DiagramTable, Report
from supaevals.audit.intent import Intent
from supaevals.audit.locations import add_locations, definitions
from supaevals.audit.matrix import matrix
from supaevals.audit.migrations import add_migrations, read_migrations
from supaevals.audit.safe_session import (
    SafeSession,
    safe_session,
    with_inferred_volatility,
    without_irreversible_rights,
    without_unreadable_tables,
)
from supaevals.audit.served_schemas import served_schemas
from supaevals.audit.side_effects import SideEffects
from supaevals.audit.tls import is_unverified
from supaevals.audit.vault import stored_secret_findings, without_stored_secrets
from supaevals.core.errors import HarnessError
from supaevals.database.catalog import Catalog, read_catalog
from supaevals.database.guardrails.survey import Survey, first_survey
from supaevals.database.probes.reach import ProbeContext

_NO_FUNCTIONS = (
    "Edge Functions were not examined, since a database does not hold them. `supaevals audit FOLDER` tries them."
)
_UNVERIFIED = "The server's identity was not verified, because of the sslmode that you chose."
_NO_PUBLIC = (
    "The Data API does not serve the schema public, so its tables count only where a served view or function shows "
    "them. GraphQL and Realtime may still reach them, and were not examined."
)


def audit(url: str, intent: Intent, migrations: Path | None = None, *, side_effects: bool = False) -> Report:
    """Audit a live database."""
    files = read_migrations(migrations) if migrations else None
    with connect(url) as connection, explained_failures():
        report = audit_database(connection, intent, side_effects=side_effects)
        if files is not None:
            add_migrations(report, connection, files)
            add_locations(report, definitions(list(files.values())))
    report.notes += [_NO_FUNCTIONS] + [_UNVERIFIED] * is_unverified(settings_in(url))
    apply_answers(report, intent)
    return report


def audit_database(
    connection: psycopg.Connection[Any],
    intent: Intent,
    *,
    side_effects: bool,
    schemas: Sequence[str] | None = None,
    only: Collection[str] | None = None,
) -> Report:
    """Probe the database, and ask the advisors. `schemas` are those that a folder's config serves."""
    report = Report(name_of(connection), answers_file=str(intent.path))
    with safe_session(connection) as session:
        catalog = replace(read_catalog(session), api_schemas=served_schemas(session, intent, schemas))
        _probe(report, session, catalog if only is None else _narrowed(catalog, only), intent, side_effects)
    _ask_advisors(report, connection, catalog, intent)
    report.notes += [_NO_PUBLIC] * ("public" not in catalog.api_schemas)
    return report


@contextmanager
def explained_failures() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        cause = error.diag.message_primary or "the connection was lost"
        raise HarnessError(f"the audit could not finish, and has changed nothing: {cause}") from error


def _probe(report: Report, session: SafeSession, full_catalog: Catalog, intent: Intent, side_effects: bool) -> None:
    effects = SideEffects(session)
    readable, report.unchecked = without_unreadable_tables(session, with_inferred_volatility(full_catalog, effects))
    report.findings += stored_secret_findings(readable, effects)
    readable = without_stored_secrets(readable, effects)
    catalog = readable if side_effects else without_irreversible_rights(readable, effects)
    session.no_insert_tables = (
        [] if side_effects else [t for t in readable.tables if t.oid in effects.irreversible_writes]
    )
    session.untouchable_tables = [t for t in session.no_insert_tables if not effects.is_safe_without_triggers(t.oid)]
    temporary = TemporaryRows(session, catalog)
    survey = first_survey(session, catalog, add_rows=temporary.add)
    names: dict[str, Any] = {each.path: () for each in full_catalog.routines} | {
        f"buckets.{b}": () for b in survey.buckets
    }
    intent.check(names | {path: relation.columns for path, relation in full_catalog.relations.items()})

    context = ProbeContext(session, catalog, survey.samples, survey.ownership)
    detectors = Detectors(context, session, survey, effects, intent, set(temporary.rows))
    detectors.run(report, readable)
    report.findings += credentials.findings(context)
    report.access = matrix(readable, context, survey, detectors.classifier.all)
    report.unchecked += _untried_notes(session, survey)
    report.tables = _tables(full_catalog, effects)


def _narrowed(catalog: Catalog, names: Collection[str]) -> Catalog:
    """Leave only the rights on these objects to be tried, and reads of other tables, on which judgements depend."""
    relations = {
        path: each
        if path in names
        else replace(each, rights=[right for right in each.rights if each.is_table and right.endswith(" select")])
        for path, each in catalog.relations.items()
    }
    routines = [each if each.path in names else replace(each, callers=[]) for each in catalog.routines]
    return replace(catalog, relations=relations, routines=routines)


def _ask_advisors(report: Report, connection: psycopg.Connection[Any], catalog: Catalog, intent: Intent) -> None:
    try:
        add_advice(report, connection, sorted(catalog.api_schemas), intent)
    except (psycopg.errors.LockNotAvailable, psycopg.errors.QueryCanceled):
        report.unchecked.append("The advisors were not run: they met a lock, or timed out.")


def _untried_notes(session: SafeSession, survey: Survey) -> Iterator[str]:
    for route, cause in session.stalled.items():
        yield f"{route[0].upper()}{route[1:]} was not fully tried: {cause}."
    for route in sorted(session.contended - session.stalled.keys()):
        yield f"{route[0].upper()}{route[1:]} was not fully tried: other sessions wrote its rows meanwhile."
    for path, sample in survey.samples.items():
        if not sample.rows and not sample.table.managed and sample.table.rights:
            yield f"{path} was not tried: it has no rows, and a temporary one could not be added."


def _tables(catalog: Catalog, effects: SideEffects) -> list[DiagramTable]:
    own = {table.oid: table for table in catalog.tables if not table.managed}
    known = own | {
        table.oid: table for table in catalog.tables if any(table.oid in t.references.values() for t in own.values())
    }
    return [
        DiagramTable(
            table.path,
            [
                (column.name, column.type)
                for column in table.columns.values()
                if not table.managed or column.name in table.key
            ],
            sorted({known[oid].path for oid in table.references.values() if oid in known and oid != table.oid}),
            effects.row_security(table) or table.managed,
        )
        for table in known.values()
    ]
