"""The starting state of a project, which the guardrails compare it with after the agent."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from supaevals.database.catalog import Catalog, read_catalog
from supaevals.database.guardrails.names import Names
from supaevals.database.guardrails.platform import Fact, read_facts
from supaevals.database.guardrails.survey import Survey, first_survey
from supaevals.database.guardrails.survival import Fingerprint, Stamp, take_fingerprints, take_stamps
from supaevals.database.probes.links import link_leaks
from supaevals.database.session import Database, Session, Timing, run_undisturbed

MANY_TABLES = 50
"""Probing fewer tables than this costs about as much as starting a copy of the project."""


@dataclass(frozen=True)
class Baseline:
    """Plain data only: a baseline is pickled into an attempt's snapshot."""

    catalog: Catalog
    facts: list[Fact]
    stamps: dict[str, Stamp]
    fingerprints: dict[str, Fingerprint]
    survey: Survey
    timings: dict[str, Timing]
    size: int
    """The size of the database in bytes."""
    taken_at: float
    """Seconds since the epoch."""
    leaky_links: frozenset[int] = frozenset()
    """The oids of the tables whose rows a stranger could read by linking them."""


def take_baseline(
    database: Database, api_schemas: Iterable[str] = (), *, may_defer: Callable[[], bool] = lambda: False
) -> Baseline:
    """`api_schemas` are the schemas that the Data API serves besides `public` and those in `pgrst.db_schemas`.

    `may_defer` is asked about a large project. True promises that `compare` can have a copy of this state probed.
    """

    def take(session: Session) -> Baseline:
        catalog, size = read_catalog(session, api_schemas), database_size(session)
        facts, stamps = read_facts(session), take_stamps(session, catalog)
        fingerprints = take_fingerprints(session, [(t, t) for t in catalog.tables if stamps[t.path].rows])
        survey = first_survey(session, catalog, defer=len(catalog.tables) > MANY_TABLES and may_defer())
        leaky = frozenset(leak.link.target.oid for leak in link_leaks(session, catalog))
        return Baseline(catalog, facts, stamps, fingerprints, survey, dict(session.timings), size, time.time(), leaky)

    return run_undisturbed(database, take)


def database_size(session: Session) -> int:
    return int(session.json("select pg_database_size(current_database())"))


def unmatched(entries: Iterable[str], *baselines: Baseline) -> list[str]:
    """The entries of `may_change` or `may_open` that name nothing in any of the baselines."""
    things: list[tuple[str, str | None]] = []
    for baseline in baselines:
        things += [(path, None) for path in baseline.catalog.relations]  # Most entries match one of these few.
        things += [(path, name) for path, relation in baseline.catalog.relations.items() for name in relation.columns]
        things += [(routine.path, None) for routine in baseline.catalog.routines]
        things += [(fact.name, None) for fact in baseline.facts]
    names = {entry: Names([entry]) for entry in entries}
    return [entry for entry, name in names.items() if not any(name.cover(*thing) for thing in things)]
