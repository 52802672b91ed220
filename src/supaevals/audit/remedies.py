"""What to do about a finding, in words. It stands unless a proved fix or a question takes its place."""

from supaevals.database.catalog import Relation

USE_APP_METADATA = (
    "Users can write their own user_metadata. Keep roles and tenants in app_metadata or in a table that they cannot "
    "write, and carry over only the values that you have checked."
)
FOR_FUNCTION = "Have the function check who is calling, or let only your server call it."
FOR_COLUMN = "Let only your server and your staff write this column, both when a row is added and when it is changed."
FOR_HAND_OVER = "Have the update policy check that the row is still the caller's afterwards."


def for_relation(relation: Relation, *, has_owner: bool = True) -> str:
    if relation.kind == "v" and not relation.invoker:
        return "Give the view its caller's rights (security_invoker), or let only your server read it."
    if relation.kind in "vmf" or relation.root:
        return "Let only your server use it."
    if not relation.row_security:
        return "Turn on row security, and add policies for those who should have access."
    if not has_owner:
        return "Drop every policy that lets these callers through, or narrow it to those who should have access."
    return "Have every policy that lets these callers through check whose row it is."
