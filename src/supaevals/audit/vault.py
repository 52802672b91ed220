"""Keeps Vault's secrets on the server.

A probe may call a function that returns a secret, encodes it, or puts it in an error. So the probes' transaction first
gives every secret a random stand-in. A leak then shows, and only the stand-in travels.
"""

from collections.abc import Iterator
from dataclasses import replace

from supaevals.audit.findings import Finding
from supaevals.audit.severity import Exposure
from supaevals.audit.side_effects import SideEffects, words
from supaevals.core.errors import HarnessError
from supaevals.database.catalog import Catalog, Relation
from supaevals.database.session import Session, literal

# Such a value is also valid as hex, as base64 and as a uuid.
REPLACE_SECRETS = (
    "select count(*) from (select vault.update_secret(id, replace(gen_random_uuid()::text, '-', ''))"
    " from vault.secrets) replaced"
)


def replace_secrets(session: Session) -> bool:
    """Return whether Vault holds any secret."""
    has_vault = session.query("select 1 from pg_extension where extname = 'supabase_vault'")[0]
    if has_vault and not session.arrange(REPLACE_SECRETS):
        raise HarnessError(
            "the audit gave way, and has changed nothing: it could not keep Vault's secrets from its probes. "
            "Connect as postgres, and try again when no secret is being changed"
        )
    return bool(has_vault and session.query("select 1 from vault.secrets limit 1")[0])


def without_stored_secrets(catalog: Catalog, effects: SideEffects) -> Catalog:
    """Return the catalog without the ways to read a materialized view of Vault, which holds the real values."""
    stored = effects.names_that_use(*(view.name for view in _stored_copies(catalog, effects)))
    relations = {
        path: replace(each, rights=[]) if each.kind in "vm" and each.name.lower() in stored else each
        for path, each in catalog.relations.items()
    }
    routines = [replace(each, callers=[]) if each.name.lower() in stored else each for each in catalog.routines]
    return replace(catalog, relations=relations, routines=routines)


def stored_secret_findings(catalog: Catalog, effects: SideEffects) -> Iterator[Finding]:
    for view in _stored_copies(catalog, effects):
        is_open = view.schema in catalog.api_schemas and view.rights
        who = Exposure("anyone" if view.allows("anon", "select") else "signed-in", ("select",), "secret")
        yield Finding(
            view.path,
            f"The materialized view {view.path} is made from Vault's decrypted secrets.",
            "credential",
            f"select pg_get_viewdef(oid), relacl from pg_class where oid = {literal(view.sql)}::regclass;",
            why="A materialized view stores its rows, so what it takes from Vault is no longer encrypted.",
            exposures=(who,) if is_open else (),
            advice="Drop it and rotate the secrets. The audit did not read it, nor any view or function that uses it.",
            proved=False,
        )


def _stored_copies(catalog: Catalog, effects: SideEffects) -> list[Relation]:
    readers = effects.names_that_use("decrypted_secrets")
    views = (each for each in catalog.relations.values() if each.kind == "m")
    return [view for view in views if words(view.definition) & readers]
