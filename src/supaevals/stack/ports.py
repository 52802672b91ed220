"""Where the hosted project listens."""

from dataclasses import dataclass

ADDRESS = "127.0.0.2"
"""The hosted project's address, which leaves 127.0.0.1 to the local stack."""


@dataclass(frozen=True)
class Ports:
    address: str = ADDRESS
    api: int = 54321
    db: int = 5432
    management: int = 54320
    mail: int = 54324


NETWORK_ADDRESS = "127.0.0.4"
"""This address stands for Docker's network. The local gateway (`kong:8000`) and the `docker` stand-in listen there."""

DOCKER_PORT = 2374

OUTSIDE_ADDRESS = "127.0.0.5"
"""The hosts of an eval's outside services resolve to this address."""
