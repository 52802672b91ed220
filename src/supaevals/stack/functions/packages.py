"""Maps an import from a registry or a CDN to our offline copy, or to the package that the registry must supply."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from supaevals.stack.functions.deno import RUNTIME
from supaevals.stack.functions.source import Rejected
from supaevals.stack.npm.requests import JSR_SCOPE, Wanted, pinned_versions

_CDN = (
    r"https?://(?:(?:cdn\.)?esm\.sh/(?:v\d+/|stable/)?\*?|(?:ga\.jspm\.io|jspm\.dev|dev\.jspm\.io)/(?:npm:)?"
    r"|(?:esm\.run|cdn\.skypack\.dev|cdn\.jsdelivr\.net/npm|unpkg\.com)/)"
)
_NAME_VERSION_PATH = r"(?P<name>(?:@[^/@]+/)?[^/@]+)(?:@(?P<version>[^/]+))?(?P<path>/.*)?"
_PACKAGE = re.compile(
    rf"(?:(?P<jsr>jsr:/?|https://esm\.sh/jsr/)|(?P<land>https?://deno\.land/(?:x/)?)|npm:/?|{_CDN}){_NAME_VERSION_PATH}"
)
_MAIN_FILE = re.compile(r"/(\+esm|(mod|index)\.[jt]s|dist/(module|main)/index\.js)?$")
_CDN_BUILD = re.compile(r"/(\+esm|(es20\d\d|esnext|deno|denonext)/[^/]+\.m?js)?$")
_NOT_NPM_ON_CDN = ("gh", "pr", "pin", "new", "build", "run", "tsx", "node")

_ON_JSR = {"@hono/hono": "hono", "@panva/jose": "jose", "@zod/zod": "zod"}
_ON_DENO_LAND = {"hono": "hono", "jose": "jose", "postgresjs": "postgres", "zod": "zod"}
_STD = {
    "http": "std-http.js",
    "http/server": "std-http.js",
    "http/status": "std-http-status.js",
    "http/http_status": "std-http-status.js",
    "encoding": "std-encoding.js",
    "encoding/base64": "std-encoding.js",
    "encoding/base64url": "std-encoding.js",
    "encoding/hex": "std-encoding.js",
    "dotenv/load": "nothing.js",
}

STAND_INS = f"file://{RUNTIME}/stand-ins/"


class ImportUnavailable(Exception):
    """We have no copy of an import that Supabase would fetch from its registry or URL."""

    def __init__(self, specifier: str) -> None:
        super().__init__(f"Importing {specifier} in an Edge Function")


@dataclass(frozen=True)
class PackageImport:
    package: Wanted
    path: str
    from_cdn: bool


def registry_import(specifier: str) -> PackageImport | None:
    """What to fetch for the import. None if we have the version that it asks for, or if no registry has it."""
    found = _PACKAGE.fullmatch(unquote(re.split(r"[?#&]", specifier)[0]))
    if not found or found["land"]:
        return None
    name, path, from_cdn = found["name"], found["path"] or "", specifier.startswith("http")
    if name == "@supabase/functions-js" and path.endswith("edge-runtime.d.ts"):
        return None
    if found["jsr"] and name.startswith("@std/") and name.removeprefix("@std/") + path in _STD:
        return None
    if found["jsr"] and not (name.startswith("@supabase/") and name in pinned_versions()):
        name = _ON_JSR.get(name) or JSR_SCOPE + name.removeprefix("@").replace("/", "__")
    wanted = Wanted(name, found["version"] or "")
    if from_cdn and (not wanted.is_valid or (name in _NOT_NPM_ON_CDN and not wanted.range)):
        return None
    if wanted.is_valid and wanted.is_pinned:
        return None
    if from_cdn:
        path = (_MAIN_FILE if name in pinned_versions() else _CDN_BUILD).sub("", _CDN_BUILD.sub("", path))
    return PackageImport(wanted, path.rstrip("/"), from_cdn)


def offline_copy(specifier: str) -> str:
    """The specifier that loads the import with no registry. A pinned package then stands in for its older versions."""
    if specifier.startswith(("node:", "data:")):
        return f"{STAND_INS}node-http.js" if specifier == "node:http" else specifier
    if not specifier.startswith(("npm:", "jsr:", "http:", "https:")):
        raise Rejected(f'Unsupported scheme for module "{specifier}"')
    found = _PACKAGE.fullmatch(re.split(r"[?#&]", specifier)[0])
    if not found:
        raise ImportUnavailable(specifier)
    name, path = found["name"], _MAIN_FILE.sub("", found["path"] or "")
    number = re.match(r"(?:[v^~=]|%5E)*(\d{1,9})", found["version"] or "")
    major = int(number[1]) if number else None

    if found["land"] and name == "std":
        copy = _std(path.removeprefix("/").removesuffix(".ts"))
    elif found["jsr"] and name.startswith("@std/"):
        copy = _std_on_jsr(name.removeprefix("@std/") + path, major)
    elif (found["land"] and name == "xhr") or (name == "@supabase/functions-js" and path.endswith("edge-runtime.d.ts")):
        copy = f"{STAND_INS}nothing.js"
    elif found["land"]:
        copy = None if path else _pinned(_ON_DENO_LAND.get(name, ""), major, path)
    elif found["jsr"] and not name.startswith("@supabase/"):
        copy = _pinned(_ON_JSR.get(name, ""), major, path)
    else:
        copy = _pinned(name, major, path)
    if copy is None:
        raise ImportUnavailable(specifier)
    return copy


def _std(module: str) -> str | None:
    return STAND_INS + _STD[module] if module in _STD else None


def _std_on_jsr(module: str, major: int | None) -> str | None:
    """Version 1 of `@std/http` dropped `serve`."""
    if module == "http/server" and major != 0:
        raise Rejected("Unknown export './server' for '@std/http@1'.")
    return _std("http/status" if module == "http" and major != 0 else module)


def _pinned(name: str, major: int | None, path: str) -> str | None:
    if name not in pinned_versions() or (major or 0) > int(pinned_versions()[name].partition(".")[0]):
        return None
    if name == "@supabase/supabase-js" and major == 1:  # Version 1 has a completely different API.
        return None
    if name == "zod" and major == 3 and not path:
        path = "/v3"
    return f"npm:{name}{path}"
