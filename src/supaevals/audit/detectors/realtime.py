"""Finds a policy that lets outsiders into every private Realtime channel, while the database broadcasts rows there."""

import re
from collections.abc import Iterator

from supaevals.audit.findings import Cause, Finding
from supaevals.audit.holes import policies_in_words
from supaevals.audit.severity import Exposure
from supaevals.database.probes.reach import ProbeContext

_POLICIES = "from pg_policies where schemaname = 'realtime' and tablename = 'messages'"
_OPEN = f"select policyname, roles && '{{public,anon}}' {_POLICIES} and cmd in ('SELECT', 'ALL') and qual = 'true'"
_BROADCASTS = re.compile(r"realtime\s*\.\s*broadcast_changes\s*\(", re.IGNORECASE)


def findings(context: ProbeContext) -> Iterator[Finding]:
    senders = [each.path for each in context.catalog.routines if _BROADCASTS.search(each.source)]
    if senders and (policies := context.session.query(f"{_OPEN} and roles && '{{public,anon,authenticated}}'")[0]):
        names = tuple(str(name) for name, _ in policies)
        is_anyone = any(for_anon == "t" for _, for_anon in policies)
        yield Finding(
            "realtime.messages",
            f"Going by its policies, anyone{' who signs up' * (not is_anyone)} can join any private Realtime channel"
            f" whose name they know, and read the rows that {senders[0]} broadcasts there.",
            "access",
            f"select policyname, roles, qual {_POLICIES};",
            why=f"{policies_in_words(names, 'let')} these callers through, whatever the channel.",
            exposures=(Exposure("anyone" if is_anyone else "signed-in", ("select",), "owned"),),
            cause=Cause(policies=names),
            advice="Have the policy check that the caller belongs to the channel named by realtime.topic().",
            proved=False,
        )
