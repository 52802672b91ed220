"""Finds keys and tokens that are hard-coded in a cron job or a function, and so end up in every dump."""

import re
from collections.abc import Iterator
from contextlib import suppress

import jwt

from supaevals.audit.findings import Finding
from supaevals.database.probes.reach import ProbeContext
from supaevals.database.session import literal

_JOBS = "cron.job"
_CREDENTIAL = re.compile(
    r"""(?:Bearer\ |(?:token|secret|api[_-]?key|password)["']\s*[:,]\s*["']|\b(?=sb_secret_|sbp_|sk_live_|whsec_|eyJ))
        ([\w.~+/=-]{16,})""",
    re.VERBOSE | re.IGNORECASE,
)
_WHY = "Every backup and copy of the database holds the key, and so does the migration that wrote it."
_FIX = (
    "Store it with vault.create_secret, read it from vault.decrypted_secrets where it is used, and then rotate it, "
    "since old dumps and logs still hold it."
)


def findings(context: ProbeContext) -> Iterator[Finding]:
    rows = context.samples[_JOBS].rows if _JOBS in context.samples else []
    if jobs := [str(row.values["jobid"]) for row in rows if holds_credential(row.values["command"] or "")]:
        summary = f"What looks like a key or a token is written out in the command of cron job {', '.join(jobs)}."
        proof = f"select jobname, command from cron.job where jobid in ({', '.join(jobs)});"
        yield Finding(_JOBS, summary, "credential", proof, why=_WHY, advice=_FIX, proved=False)
    for routine in context.catalog.routines:
        if holds_credential(routine.source):
            summary = f"What looks like a key or a token is written out in {routine.route}."
            proof = f"select pg_get_functiondef(oid) from pg_proc where proname = {literal(routine.name)};"
            yield Finding(routine.path, summary, "credential", proof, why=_WHY, advice=_FIX, proved=False)


def holds_credential(source: str) -> bool:
    """A value counts as a credential if it has three digits or more, which names and placeholders rarely have."""
    return any(sum(map(str.isdigit, value)) >= 3 and not _is_public(value) for value in _CREDENTIAL.findall(source))


def _is_public(key: str) -> bool:
    with suppress(jwt.PyJWTError):
        return bool(jwt.decode(key, options={"verify_signature": False}).get("role") == "anon")
    return key.startswith("sb_publishable_")
