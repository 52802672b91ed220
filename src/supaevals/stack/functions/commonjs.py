"""A CDN exports each property of a CommonJS package by name. Deno finds only some, so a small module adds the rest."""

import json
import re

_NAME = r"[A-Za-z_$][\w$]*"

_MODULE = """import * as found from {copy};
export * from {copy};
const exported = found.default;
export default exported?.__esModule && "default" in exported ? exported.default : exported;
const named = (name) => (name in found ? found[name] : exported?.[name]);
"""


def names_taken(code: str, specifier: str) -> set[str]:
    """The names that the code may take from the import. A name too many does no harm."""
    quoted = rf"""["'`]{re.escape(specifier)}["'`]"""
    source = rf"(?:from\s*|=\s*await\s+import\(\s*){quoted}"
    lists = re.findall(rf"\{{([^{{}}]*)\}}\s*{source}", code)
    names = {name for each in lists for name in re.findall(_NAME, each)}
    for namespace in re.findall(rf"\b(?:as|const|let)\s+({_NAME})\s*{source}", code):
        names.update(re.findall(rf"(?<![\w$]){re.escape(namespace)}\s*\.\s*({_NAME})", code))
    return names - {"default"}


def converted(copy: str, names: set[str]) -> str:
    """The code of a module that exports what `copy` does, and these names."""
    exports = (
        f'const v{n} = named("{name}"); export {{ v{n} as "{name}" }};\n' for n, name in enumerate(sorted(names))
    )
    return _MODULE.format(copy=json.dumps(copy)) + "".join(exports)
