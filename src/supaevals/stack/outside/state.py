"""What the stand-ins remember, which a saved state holds."""

from dataclasses import dataclass, field

from supaevals.core.outside import OutsideRequest, OutsideRoute

MAX_REQUESTS = 20_000
MAX_BYTES = 32 << 20


@dataclass
class ChangedReply:
    id: str
    host: str
    route: OutsideRoute
    times: int | None
    """How many more requests it answers. None is all of them."""


@dataclass
class OutsideState:
    requests: list[OutsideRequest] = field(default_factory=list)
    changes: list[ChangedReply] = field(default_factory=list)
    """The replies that checks have set, newest first."""
    size: int = 0
    overflowed: bool = False
    """True once a request could not be kept."""

    def note(self, request: OutsideRequest) -> None:
        self.size += len(request.body) + len(f"{request.path}{request.query}{request.headers}")
        self.overflowed |= len(self.requests) >= MAX_REQUESTS or self.size > MAX_BYTES
        if not self.overflowed:
            self.requests.append(request)
