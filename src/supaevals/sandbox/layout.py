"""A sandbox's own files. They live in memory, in its mount namespace, so nothing is ever left to clean up."""

from pathlib import Path

# Every Linux has this folder to mount over, and it is short enough to hold Unix sockets.
SCRATCH = Path("/dev/shm")
SCRATCH_BYTES = 2 << 30

# A file system of its own, so that an agent that fills it does not starve the services.
AGENT_SCRATCH = SCRATCH / "agent"
AGENT_SCRATCH_BYTES = 2 << 30
AGENT_HOME = AGENT_SCRATCH / "home"
AGENT_WORKSPACE = AGENT_SCRATCH / "workspace"

ETC = SCRATCH / "etc"
"""The `/etc` of every confined program."""

AUTHORITY = ETC / "ssl/certs/ca-certificates.crt"
"""The certificate authorities that confined programs are told to trust. Whoever adds one appends to the file."""

OUTSIDE_SOCKET = SCRATCH / "outside.sock"
"""Where checks reach the stand-ins for outside services. No confined program has it mounted."""

HOSTNAME = "workstation"
USER = "dev"
UID = 1000
HOME = f"/home/{USER}"
WORKSPACE = "/workspace"


def write_etc() -> None:
    AUTHORITY.parent.mkdir(parents=True)
    AUTHORITY.touch()
    (ETC / "passwd").write_text(f"{USER}:x:{UID}:{UID}::{HOME}:/bin/bash\n")
    (ETC / "group").write_text(f"{USER}:x:{UID}:\n")
    (ETC / "nsswitch.conf").write_text("passwd: files\ngroup: files\nhosts: files\n")
    (ETC / "hosts").write_text(f"127.0.0.1 localhost {HOSTNAME}\n")


def add_hosts(address: str, *names: str) -> None:
    """Make the names resolve to `address` throughout the sandbox. Call this from inside the sandbox."""
    with (ETC / "hosts").open("a") as hosts:
        hosts.write(f"{address} {' '.join(names)}\n")
