"""The `network` key of an eval and of an experiment."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

REGISTRY_ONLY = "registry only"
"""The setting of a control, which no file can give. It overrides the hosts that an eval names."""

_HOST = re.compile(r"(?:https?://)?((?:\*\.)?[a-z0-9_-]+(?:\.[a-z0-9_-]+)*(?::(\d{1,5}))?)/?")


def _hosts(given: Any) -> Any:
    words = re.findall(r"[^\s,]+", " ".join(map(str, given if isinstance(given, list) else [given])).lower())
    if words == ["none"]:
        return "none"
    hosts = []
    for word in words:
        host = _HOST.fullmatch(word)
        if not host or word in ("none", "true", "false") or int(host[2] or 0) > 65535:
            raise ValueError(
                f"expected none, or hosts like example.com, *.example.com or example.com:8443; not {word!r}"
            )
        hosts.append(host[1])
    return hosts


Network = Annotated[Literal["none"] | list[str] | str, BeforeValidator(_hosts)]


def reachable(*networks: Network | None) -> list[str] | None:
    """The hosts that any of the settings names, or None if any setting is `none`."""
    if "none" in networks:
        return None
    return [] if REGISTRY_ONLY in networks else [host for hosts in networks for host in hosts or ()]
