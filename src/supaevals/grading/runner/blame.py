"""Decides whether an exception in a check fails the agent, or shows that the check itself is broken."""

from types import ModuleType

from supaevals.core.errors import SupaevalsError
from supaevals.core.outside import OutsideRequest
from supaevals.grading.api.actors import SqlRole
from supaevals.grading.api.connections import Connections
from supaevals.grading.api.outside import OutsideService
from supaevals.grading.api.workspace import Workspace


class CheckTimeout(BaseException):
    """A check ran past its time limit. It is no `Exception`, so that the check cannot catch it."""


def is_projects_fault(error: BaseException) -> bool:
    """Almost any exception can come from a reply of the wrong shape, so only a plain slip in the check is excused."""
    if isinstance(error, SupaevalsError | CheckTimeout | ImportError | SystemExit):
        return False
    if isinstance(error, NameError):
        return isinstance(error, UnboundLocalError)  # A loop over no rows leaves its variable unset.
    if isinstance(error, AttributeError):
        is_an_oracles = type(error.obj).__module__.startswith("supaevals.grading.oracles.")
        return not (
            is_an_oracles
            or isinstance(error.obj, ModuleType | SqlRole | Workspace | Connections | OutsideService | OutsideRequest)
        )
    return True
