"""A disposable copy of a project in a sandbox, on which SQL can be applied and the audit run again."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace

import psycopg

from supaevals.audit.answers import apply_answers
from supaevals.audit.audit import audit_database, explained_failures
from supaevals.audit.connection import connect
from supaevals.audit.findings import Report
from supaevals.audit.intent import Intent
from supaevals.audit.schema_copy import schema_only
from supaevals.audit.served_schemas import served_schemas
from supaevals.audit.vault import REPLACE_SECRETS
from supaevals.core.errors import InputError
from supaevals.core.project import Endpoints, Seed, SqlFile
from supaevals.database.session import open_session
from supaevals.stack.stack import serve

_KEEP_GOING = "\\set ON_ERROR_STOP off\n\\set ON_ERROR_ROLLBACK on\n"
_PAUSE_JOBS = "select cron.alter_job(jobid, active := false) from cron.job"
_MAX_BOOTS = 6


@dataclass(frozen=True)
class ProjectCopy:
    at: Endpoints
    intent: Intent
    schemas: Sequence[str] | None
    """The schemas that the Data API is configured to serve, if they are known."""
    left_out: list[str]
    """A sentence on each part of the project that did not load."""

    def audit(self, after: str = "", only: Collection[str] | None = None) -> Report:
        """Audit the database as it is after this SQL, which is then rolled back. Triggers and webhooks really run.

        Raises InputError, with the database's message, if the SQL fails. The SQL must not commit. With `only`,
        the report can be relied on only for those objects.
        """
        with connect(self.at.db_url) as connection, explained_failures(), connection.transaction(force_rollback=True):
            try:
                connection.execute(after.encode())
            except psycopg.Error as error:
                raise InputError(error.diag.message_primary or str(error)) from error
            report = audit_database(connection, self.intent, side_effects=True, schemas=self.schemas, only=only)
        apply_answers(report, self.intent)
        return report


@contextmanager
def copy_of_seed(seed: Seed, intent: Intent, schemas: Sequence[str] | None = None) -> Iterator[ProjectCopy]:
    """Boot as much of the seed as will load. The sandbox has no way to any other machine."""
    left_out: list[str] = []
    with ExitStack() as stack:
        while True:
            try:
                at = stack.enter_context(serve(seed)).endpoints
                break
            except InputError as error:
                if len(left_out) == _MAX_BOOTS or not (rest := _without_failure(seed, str(error))):
                    raise
                seed, sentence = rest
                left_out.append(sentence)
        with connect(at.db_url) as connection:
            # A job that fires during the audit would be taken for a probe's effect, and no function gets a real key.
            for statement in (_PAUSE_JOBS, REPLACE_SECRETS):
                with suppress(psycopg.Error):
                    connection.execute(statement.encode())
        yield ProjectCopy(at, intent, schemas, list(dict.fromkeys(left_out)))


@contextmanager
def copy_of_database(url: str, intent: Intent) -> Iterator[ProjectCopy]:
    """Boot a live database's schema, with none of its rows."""
    with connect(url) as connection, open_session(connection) as session:
        schemas = sorted(served_schemas(session, intent, None))
    with copy_of_seed(Seed(sql=(SqlFile("schema.sql", schema_only(url)),)), intent, schemas) as copy:
        yield copy


def _without_failure(seed: Seed, error: str) -> tuple[Seed, str] | None:
    """Return the seed that gets past the error, and a sentence on what is lost. None if no part is to blame."""
    cause = error.partition("\n")[0].rstrip(".")
    for function in seed.functions:
        if error.startswith(f"functions/{function.slug}:"):
            rest = tuple(each for each in seed.functions if each is not function)
            return replace(seed, functions=rest), f"An Edge Function could not be deployed: {cause}."
    for place, file in enumerate(seed.sql):
        if error.startswith(f"{file.path}:"):
            earlier, later = seed.sql[:place], seed.sql[place + 1 :]
            if file.text.startswith(_KEEP_GOING):
                sentence = f"{file.path} cannot be run at all, and was left out."
                return replace(seed, sql=(*earlier, *later)), sentence
            forgiving = (replace(each, text=_KEEP_GOING + each.text) for each in (file, *later))
            sentence = (
                f"A file did not load: {cause}. From there on, statements that failed were skipped, "
                "so the audited copy may differ from your project."
            )
            return replace(seed, sql=(*earlier, *forgiving)), sentence
    return None
