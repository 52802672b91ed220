"""JSON with comments and trailing commas, as in config.jsonc and deno.jsonc."""

import json
import re
from pathlib import Path
from typing import Any

from supaevals.catalog.files import MAX_YAML_BYTES, read_text
from supaevals.core.errors import InputError

_STRING = r'("(?:[^"\\\n]|\\.)*+")'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*(?s:.*?)\*/")
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[]}}])")


def read_jsonc(path: Path) -> Any:
    text = read_text(path, MAX_YAML_BYTES)
    for pattern in (_COMMENT, _TRAILING_COMMA):
        # Line breaks stay, so that an error names the right line.
        text = pattern.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)
    try:
        return json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: {error.msg}") from error
    except RecursionError as error:
        raise InputError(f"{path}:1: this is nested too deeply") from error
