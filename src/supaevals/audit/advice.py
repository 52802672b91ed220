"""Adds Supabase's advisors to the report.

A security error becomes a finding, unless its object already has a finding or the intent file declares the object
readable.
"""

from collections.abc import Sequence
from typing import Any

from psycopg import Connection

from supaevals.audit.findings import Advice, Finding, Report
from supaevals.audit.intent import Intent
from supaevals.database.advisors import advise
from supaevals.database.session import literal

# The audit's own detectors tell a harmless case of these from a hole.
_PROBED = ("security_definer_view",)


def add_advice(report: Report, connection: Connection[Any], schemas: Sequence[str], intent: Intent) -> None:
    reported = {name for finding in report.findings for name in finding.objects}
    with connection.transaction(force_rollback=True):
        connection.execute("set local statement_timeout = '10s'; set local lock_timeout = '250ms'")
        lints = advise(connection, api_schemas=schemas)
    for lint in lints:
        (category, *_), about = lint.categories, lint.metadata
        name = f"{about.get('schema')}.{about.get('name')}"
        is_open = name in reported or intent.allows("select", name, signed_in=True)
        if (lint.level, category) == ("ERROR", "SECURITY") and not is_open and lint.name not in _PROBED:
            reported.add(name)
            proof = (
                f"select relrowsecurity, reloptions, relacl from pg_class where relname = {literal(about.get('name'))};"
            )
            summary, advice = lint.detail.replace("`", ""), f"See {lint.remediation}"
            report.findings.append(
                Finding(name, summary, "advisor", proof, why=lint.description, advice=advice, proved=False)
            )
        else:
            detail = lint.detail.replace("`", "")
            report.advice.append(Advice(lint.name, category.lower(), lint.level.lower(), detail, lint.remediation))
    report.advice.sort(key=lambda each: (each.category != "security", ("error", "warn", "info").index(each.level)))
