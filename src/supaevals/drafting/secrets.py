"""Recognises the secrets that apps commit: whole files by their names, and keys within files by their form."""

import base64
import re
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from supaevals.catalog.ignored import is_env_file

_SECRET_FILES = """
    *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.tfstate *.tfvars id_rsa id_ecdsa id_ed25519 .npmrc .netrc .pgpass
    .pypirc .git-credentials .dev.vars signing_key*.json credentials.json secrets.json secrets.y*ml secrets.toml
    *service?account*.json
""".split()  # noqa: SIM905
_SAMPLES = {"example", "sample", "template", "dist"}
_KEYS = re.compile(
    rb"(?<![\w-])(?:[sr]k_(?:live|test)_|sk-(?=[\w-]*\d)|sb_secret_|sbp_|whsec_|gh[pousr]_|github_pat_|xox[abpr]-"
    rb"|SG\.|re_(?=\w*\d)(?=\w*[A-Z])|AIza|npm_(?=[a-zA-Z]*\d))([\w.+/-]{20,})"
    rb"|\bAKIA([A-Z0-9]{16})\b"
    rb"|-----BEGIN [A-Z ]*PRIVATE KEY-----((?:[\w+/=\s]|\\n){60,})"
    rb"|hooks\.slack\.com/services/([\w/]{20,})"
    rb"|://[\w.%-]+:([^\s/@'\"`$<{\[]+)@(?!localhost\b|127\.0\.0\.1\b|host\.docker\.internal\b)[\w-]+\.\w"
)
_JWT = re.compile(rb"\beyJ[\w-]+\.(?P<claims>eyJ[\w-]+)\.([\w-]{20,})")
_SECRET_KEY = rb"(?:\w*(?:secrets?|token|_key)|pass|password)"
_LITERAL = rb"""["']?\s*[=:]\s*["'](?!env\()(?:v1,whsec_)?([^"'\n]+)"""
_SETTING = re.compile(rb"\b" + _SECRET_KEY + _LITERAL, re.IGNORECASE)
_SECRET_TABLE = re.compile(
    rb"(?ms)^\s*\[[\w.]*(?:db\.vault|edge_runtime\.secrets)\].*?(?=^\s*\[|\Z)|\"(?:vault|secrets)\"\s*:\s*\{[^}]*"
)


def is_secret_file(path: Path) -> bool:
    if is_env_file(path):
        return _SAMPLES.isdisjoint(path.name.lower().split("."))
    return any(fnmatchcase(path.name.lower(), pattern) for pattern in _SECRET_FILES)


def redacted(content: bytes, *, is_config: bool) -> bytes:
    """Overwrites the letters and digits of each key with `x`, so that its length and its form stay."""
    if b"\0" in content:
        return content
    content = _JWT.sub(lambda found: found[0] if _is_public(found["claims"]) else _overwritten(found), content)
    content = _KEYS.sub(_overwritten, content)
    if is_config:
        content = _SETTING.sub(_overwritten, content)
        content = _SECRET_TABLE.sub(lambda table: re.sub(rb"\w" + _LITERAL, _overwritten, table[0]), content)
    return content


def _overwritten(found: re.Match[bytes]) -> bytes:
    start, end = (place - found.start() for place in found.span(found.lastindex or 0))
    return found[0][:start] + re.sub(rb"(?<!\\)[A-Za-z0-9]", b"x", found[0][start:end]) + found[0][end:]


def _is_public(claims: bytes) -> bool:
    """An anon key is public, and so are the keys that every local stack shares."""
    with suppress(ValueError):
        return bool(re.search(rb'"role": ?"anon"|"iss": ?"supabase-demo"', base64.urlsafe_b64decode(claims + b"==")))
    return False
