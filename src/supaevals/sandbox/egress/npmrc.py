"""Where the user's npm gets its packages, and with what credentials."""

import base64
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from supaevals.toolchain.tools import tool

_JSR = "https://npm.jsr.io"
"""Where JSR serves its packages to npm clients, unless the user sets `@jsr:registry`."""

_SETTING = re.compile(r"""^[ \t]*([^\s=;#]+)[ \t]*=[ \t]*(?:"(.*)"|'(.*)'|([^;#\n]*))""", re.MULTILINE)


@dataclass(frozen=True)
class Npmrc:
    settings: Mapping[str, str] = field(repr=False)

    def registry(self, package: str) -> str:
        scoped = self.settings.get(f"{package.partition('/')[0]}:registry")
        scoped = scoped or (_JSR if package.startswith("@jsr/") else None)
        return (scoped or self.settings.get("registry") or _npms_default()).rstrip("/") + "/"

    def credentials(self, url: str) -> dict[str, str]:
        """Return the authorization header for the URL.

        As in npm, only credentials set for it or a parent path count.
        """
        place = url.partition(":")[2]
        while place := re.sub(r"([^/]+|/)$", "", place):
            token, basic, user, password = (
                self.settings.get(f"{place}:{key}") for key in ("_authToken", "_auth", "username", "_password")
            )
            if user and password and not basic:
                basic = base64.b64encode(f"{user}:".encode() + base64.b64decode(password)).decode()
            if token or basic:
                return {"authorization": f"Bearer {token}" if token else f"Basic {basic}"}
        return {}


def read_npmrc() -> Npmrc:
    """Read npm's settings from `npm_config_*` variables, the user's `.npmrc`, and the global file if one is named."""
    variables = {}
    for name, value in os.environ.items():
        if name.lower().startswith("npm_config_") and value:
            key = name[len("npm_config_") :]
            variables[key if key.startswith("//") else key.lower().replace("_", "-")] = value
    settings: dict[str, str] = {}
    for file in filter(None, (variables.get("globalconfig"), variables.get("userconfig", "~/.npmrc"))):
        with suppress(OSError):
            text = Path(file).expanduser().read_text(encoding="utf-8-sig", errors="replace")
            text = re.sub(r"\$\{(\w+)\??\}", lambda found: os.environ.get(found[1], ""), text)
            settings |= {key: "".join(value).strip() for key, *value in _SETTING.findall(text)}
    return Npmrc(settings | variables)


@cache
def _npms_default() -> str:
    from supaevals.toolchain.registries import npm

    node = tool("node").install()
    return npm(node, node, "config", "get", "registry").strip()
