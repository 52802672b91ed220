"""Works out which schemas the Data API serves."""

from collections.abc import Sequence

from supaevals.audit.intent import Intent
from supaevals.database.session import Session

_DEFAULT = ("public", "graphql_public")
_ROLE_SETTING = """
select substr(setting, 18) from pg_db_role_setting, unnest(setconfig) setting
where setrole = to_regrole('authenticator') and setting like 'pgrst.db\\_schemas=_%'
  and setdatabase in (0, (select oid from pg_database where datname = current_database()))
order by setdatabase desc limit 1
"""


def served_schemas(session: Session, intent: Intent, configured: Sequence[str] | None) -> frozenset[str]:
    """`configured` is the list in a folder's config. The role's setting overrides it, as in the Data API.

    The intent file stands for the dashboard, which the database cannot see. It can add to what is known, but takes
    nothing away from it.
    """
    intent.check_schemas(str(name) for (name,) in session.query("select nspname from pg_namespace")[0])
    known = configured
    for (setting,) in session.query(_ROLE_SETTING)[0]:
        known = [name.strip(' "') for name in str(setting).split(",")]
    if known is None and intent.only_schemas is None:
        known = _DEFAULT
    return frozenset([*(known or ()), *(intent.only_schemas or ()), *intent.schemas])
