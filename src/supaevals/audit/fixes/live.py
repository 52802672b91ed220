"""Fixes for a live database, which are proved on a copy of its schema. The database itself is only read."""

import sys

import psycopg

from supaevals.audit.findings import Report
from supaevals.audit.fixes.proposals import explain_lack, is_fixable
from supaevals.audit.intent import Intent
from supaevals.core.errors import SupaevalsError

_HAS_SANDBOX = sys.platform == "linux"


def add_fixes_for_database(report: Report, url: str, intent: Intent) -> None:
    if not any(map(is_fixable, report.findings)):
        return
    if not _HAS_SANDBOX:
        explain_lack(report, "it is proved on a copy in a sandbox first, and a sandbox needs Linux or a container")
        return
    # These import the sandbox, which other systems cannot load.
    from supaevals.audit.fixes.proof import add_fixes
    from supaevals.audit.project_copy import copy_of_database

    try:
        with copy_of_database(url, intent) as copy:
            add_fixes(report, copy, copy.audit())
    except (psycopg.Error, SupaevalsError, OSError) as error:
        explain_lack(report, f"no copy could be made to prove it on: {str(error).partition(chr(10))[0]}")
