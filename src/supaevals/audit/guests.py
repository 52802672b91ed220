"""Finds access that guests share with real accounts, since an anonymous sign-in has the same role as any user."""

from collections.abc import Iterator
from dataclasses import replace

from supaevals.audit import holes
from supaevals.audit.findings import Cause, Finding
from supaevals.audit.foreign_access import SIGNED_IN, AccessClassifier, ForeignAccess, path_of
from supaevals.audit.intent import Intent
from supaevals.audit.privacy import Privacy
from supaevals.audit.proofs import ProofWriter
from supaevals.audit.safe_session import Trial
from supaevals.database.catalog import USERS
from supaevals.database.probes.reach import ProbeContext, in_words
from supaevals.database.probes.tables import TableProbe
from supaevals.database.session import WITH_TRIGGERS, WITHOUT_TRIGGERS, Actor, literal
from supaevals.results.runs import grouped

_FIX = "Require a real account as well: (select (auth.jwt() ->> 'is_anonymous')::boolean) is false"


def findings(
    context: ProbeContext, classifier: AccessClassifier, privacy: Privacy, intent: Intent, proofs: ProofWriter
) -> Iterator[Finding]:
    """Run this after the other probes, because it turns the stranger's account into a guest account."""
    reserved = [each for each in classifier.all if each.audience == SIGNED_IN and classifier.is_for_accounts_only(each)]
    if not reserved or not (intent.has_guests or _has_had_guests(context)):
        return
    stranger = reserved[0].actor
    usual = {each.statement: _read(context, stranger, each) for each in reserved if each.statement}
    guest = replace(stranger, claims={**stranger.claims, "email": "", "app_metadata": {}, "is_anonymous": True})
    change = f"update auth.users set is_anonymous = true, email = null where id = {literal(guest.user_id)}"
    context.session.arrange(WITHOUT_TRIGGERS, change, WITH_TRIGGERS)

    def trial(access: ForeignAccess) -> Trial | None:
        if access.statement:
            same = usual[access.statement] and usual[access.statement] == _read(context, guest, access)
            return Trial(guest, access.statement) if same else None
        relation = context.catalog.relations[path_of(access.route)]
        probe = TableProbe(context, guest, relation, access.table, [access.row])
        return proofs.trial_of(probe, access.verb) if getattr(probe, access.verb)().rows else None

    for name, group in grouped(reserved, lambda access: access.object).items():
        shown = [(access, proof) for access in group if (proof := trial(access))]
        for access, proof in shown[:1]:
            verbs = in_words(each.verb for each, _ in shown)
            summary = f"A guest, signed in anonymously, can {verbs} {holes.what([access])}."
            yield Finding(
                name,
                summary,
                "guest",
                proofs.script(proof, access.row),
                why="A guest has the same role as a user with a real account.",
                exposures=tuple(replace(holes.exposure(each, context, privacy), who="guest") for each, _ in shown),
                cause=Cause(privacy.owner_column(access.table), table=access.table),
                advice=_FIX,
            )


def _has_had_guests(context: ProbeContext) -> bool:
    sample = context.samples.get(USERS)
    return bool(sample and any(row.values.get("is_anonymous") == "t" for row in sample.rows))


def _read(context: ProbeContext, actor: Actor, access: ForeignAccess) -> object:
    """Return the rows that the view or function shows the actor, or None if there are none."""
    if access.verb != "select":
        return None
    return context.session.attempt(actor, access.route, f"{access.statement} limit 1000").results or None
