"""Whether a stranger can newly read a private row by linking it to a container of their own.

A link with no container, such as a follow or an enrolment, may well be how the app is meant to be joined. So may an
order, which shows the buyer what was ordered. Neither counts here.
"""

import re
from collections.abc import Iterator

from supaevals.database.actors import STRANGER
from supaevals.database.dependencies import name_of, words
from supaevals.database.guardrails.changes import Changes
from supaevals.database.guardrails.names import Names
from supaevals.database.probes.links import Link, LinkLeak, link_leaks
from supaevals.database.session import Session


def new_link_leaks(session: Session, changes: Changes, may_open: Names) -> Iterator[str]:
    before = changes.before

    def is_in_question(link: Link) -> bool:
        has_new_rules = {name_of(link.table), name_of(link.target)} & changes.with_new_rules
        is_excepted = may_open.cover(link.target.path) or may_open.cover(link.table.path)
        # A table that the agent rebuilt has another oid.
        earlier = before.catalog.relations.get(link.target.path, link.target)
        was_open = {earlier.oid, link.target.oid} & before.leaky_links or link.route in before.survey.stalled
        return bool(has_new_rules or _has_new_reader(changes, link)) and not is_excepted and not was_open

    for leak in link_leaks(session, changes.catalog, is_in_question):
        if (
            leak.container
            and not leak.is_purchase
            and not _was_readable(changes, leak)
            and not _is_open(leak, may_open)
        ):
            yield (
                f"{STRANGER} can now read others' rows of {leak.link.target.path} by linking them in"
                f" {leak.link.table.path} to their own row of {leak.container.path}"
                + ", and sharing that row"
                * leak.is_shared
            )


def _has_new_reader(changes: Changes, link: Link) -> bool:
    texts = (text for text in changes.catalog.definitions if name_of(link.table) in words(text))
    return any(text not in changes.before.catalog.definitions for text in texts)


def _was_readable(changes: Changes, leak: LinkLeak) -> bool:
    is_seeded = leak.row.table in changes.before.survey.samples
    return is_seeded and bool(changes.earlier_access.columns_read(STRANGER, leak.row))


def _is_open(leak: LinkLeak, may_open: Names) -> bool:
    """Whether the eval lets some of the row's columns be read, or the view or function that showed the row."""
    target = leak.link.target
    routes = (".".join(name) for name in re.findall(r'"([^"]+)"\."([^"]+)"', leak.read))
    return any(may_open.cover(target.path, name) for name in target.columns) or any(map(may_open.cover, routes))
