"""Decides which commands run in the container. Every start imports this module, so its imports must stay light."""

import os
import sys
from collections.abc import Sequence

ENGINE_VARIABLE = "SUPAEVALS_CONTAINER"
PORTS_VARIABLE = "SUPAEVALS_PUBLISHED_PORTS"
"""Tells `serve`, inside the container, which ports are published to the host."""

NEED_LINUX = ("run", "resume", "regrade", "follow", "stop", "try", "verify", "shell", "serve", "doctor", "judge-check")
_AUDIT_FLAGS = ("--json", "--ask", "--no-ask", "--proofs", "--allow-side-effects", "--")


def needs_container(arguments: Sequence[str]) -> bool:
    if sys.platform == "linux" and not os.environ.get(ENGINE_VARIABLE):
        return False
    words = [word.partition("=")[0] for word in arguments]
    if not words or "--help" in words or "-h" in words:
        return False
    return (
        words[0] in NEED_LINUX
        or (words[0] == "new" and "--from" in words)
        or "--investigator" in words
        or (words[0] == "audit" and _has_folder(arguments[1:]))
    )


def _has_folder(arguments: Sequence[str]) -> bool:
    """Whether any word is neither an option nor an option's value."""
    before = ["--json", *arguments]
    return any(
        not word.startswith("-") and (not option.startswith("-") or "=" in option or option in _AUDIT_FLAGS)
        for option, word in zip(before, arguments, strict=False)
    )
