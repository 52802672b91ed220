"""What a function's source says about its requests. These are guesses, and a wrong one costs only a refused call."""

import re
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from supaevals.core.project import SeedFunction

_CODE = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs")
_BODY = r"(?:body|payload|input|params|request(?:Data|Body)?|json|args|parsed(?:\.data)?|record)"
_DESTRUCTURED = re.compile(rf"\{{([^{{}};]*)\}}\s*(?::[^=;]+)?=\s*\(?(?:await\s+[\w.]+\.json\(|\w*{_BODY}\b)", re.I)
_NAMED = re.compile(
    rf"""\b\w*{_BODY}\??\.(\w+)\b(?!\() | (?:params\.get|\.query|\.param)\(\s*["'`](\w+) | (\w+)\s*:\s*z\.""",
    re.VERBOSE | re.IGNORECASE,
)
_ID = re.compile(r"\b(id|[a-z][a-z_]*_ids?|[a-z][A-Za-z]*I[dD]s?)\b(?!\()")
_FILTER = re.compile(r"""\.eq\(\s*["'`](\w+)["'`]\s*,\s*(?:(?:Number|String|parseInt)\()?([\w?.]+)""")
_PARSED = re.compile(r"(\w+)\s*(?::\s*\w+\s*)?=\s*await\s+req\w*\.json\(")
_FROM_QUERY = re.compile(r"""(\w+)\s*=[^=;\n]*?(?:[pP]arams\.get|\.query|\.param)\(\s*["'`](\w+)""")
_SWITCH = r"(?:action|type|op|operation|mode|command|event)"
_ACTION = re.compile(rf"""(?:\b{_SWITCH}\s*[!=]==?|\bcase)\s*["'`]([\w.:-]+)["'`]""")
_COMPARISON = re.compile(r"""(?<!typeof )(?<!typeof body\.)\b(\w+)\s*[!=]==?\s*["']([\w-]+)["']""")
_LIST = re.compile(r"Array\.isArray\([\w?.]*?(\w+)\)|\b(\w+)\s*:\s*z\.array|\b(\w+)\??\.(?:map|forEach)\(")
_ROUTE = re.compile(r"""(?:\.(?:get|post|put|patch|delete|all)\(|pathname:)\s*["'`](/[\w/:-]*)["'`]""")
_TABLE = re.compile(r"""\.from\(\s*["'`](\w+)|\b(?:from|update|into|join)\s+(?:\w+\.)?(\w+)""", re.IGNORECASE)
_VARIABLE = re.compile(r"""(?:env\w*(?:\.get)?\(\s*["'`]|process\.env\.)([A-Z][A-Z0-9_]{0,99})\b""", re.IGNORECASE)
_OWN_VALUES = {
    r"SERVICE_ROLE|SERVICE_KEY|^SB_SECRET": "{{SERVICE_ROLE_KEY}}",
    r"ANON_KEY|(SB|SUPABASE)_PUBLISHABLE": "{{ANON_KEY}}",
    r"(SUPABASE|PROJECT|SB)_URL|^URL$": "{{API_URL}}",
    r"(DATABASE|DB|POSTGRES)_URL": "{{DB_URL}}",
    r"URL|ORIGIN|ENDPOINT": "https://outside.invalid",
    r"HOST$": "outside.invalid",
    r"(PORT|LIMIT|SECONDS|_MS|DAYS)$|MAX_": "587",
}
_LISTED_VARIABLE = re.compile(r"""["']([A-Z][A-Z0-9]{0,30}(?:_[A-Z0-9]{1,30}){1,5})["']\s*[,\]]""")
_SETTING = re.compile(r"(^|_)(DEBUG|DEV|TEST|SKIP|DISABLE|BYPASS|MOCK|MODE|ENV|ENABLE|ALLOW|IS_|USE_|LOCAL|DEMO)")
"""A value for one of these could turn a check off."""
_CREDENTIAL = re.compile(r"KEY|SECRET|TOKEN|PASSWORD")
_MAX_SECRETS = 100
_MAX_NAMES = 40


@dataclass(frozen=True)
class Inputs:
    names: list[str]
    """The names that a body, a query or a path may hold."""
    actions: list[str]
    """The values that a name such as `action` is compared with."""
    methods: list[str]
    routes: list[str]
    """Paths below the function's own, in which `:name` stands for a value."""
    tables: list[str]
    compared_with: dict[str, str]
    """A value that the source accepts for a name."""
    lists: set[str]
    """The names whose values must be arrays."""
    answers_preflights: bool
    filters: dict[tuple[str, ...], str]
    """The column that a query compares an input with. The key is the input's path within the request."""


def read_inputs(function: SeedFunction) -> Inputs:
    code, own = _code(function), _code(function, f"{function.slug}/") or _code(function)
    fields = [part for match in _DESTRUCTURED.findall(own) for part in match.split(",")]
    names = [found[0] for field in fields if (found := re.search(r"\w+", field))]
    names += ["".join(groups) for groups in _NAMED.findall(own)] + _ID.findall(own)
    names += [name for body in _PARSED.findall(own) for name in re.findall(rf"\b{body}\??\.(\w+)\b(?!\()", own)]
    # A list of allowed methods in a CORS header is no sign that the function handles them.
    methods = [
        each
        for each in ("GET", "PUT", "PATCH", "DELETE")
        if re.search(rf"""["']{each}["']|app\.{each.lower()}\(""", own)
    ]
    routes = [route.removeprefix(f"/{function.slug}") for route in _ROUTE.findall(own)]
    if not routes and re.search(r"pathname|url\.split", own):
        routes = ["/:id"]
    return Inputs(
        _unique(names)[:_MAX_NAMES],
        _unique(action for action in _ACTION.findall(own) if not action.isupper() or action not in methods),
        _unique(["POST", *["GET"] * bool(routes or "searchParams" in own), *methods]),
        _unique([*routes, ""]),
        _unique("".join(groups) for groups in _TABLE.findall(own + code)),
        dict(reversed(_COMPARISON.findall(own))),
        {"".join(groups) for groups in _LIST.findall(own)},
        bool(re.search(r"""===?\s*["']OPTIONS["']""", code)),
        dict(_filters(own, names)),
    )


def _filters(code: str, names: list[str]) -> Iterator[tuple[tuple[str, ...], str]]:
    bodies, queried = _PARSED.findall(code), dict(_FROM_QUERY.findall(code))
    for column, expression in _FILTER.findall(code):
        root, *rest = expression.replace("?", "").split(".")
        if root in bodies and rest:
            yield tuple(rest), column
        elif (name := queried.get(root, root)) in names and (not rest or root not in ("user", "data")):
            yield (name, *rest), column


def is_switch(name: str) -> bool:
    return bool(re.fullmatch(_SWITCH, name))


def stand_in_secrets(functions: Iterable[SeedFunction]) -> dict[str, str]:
    """Make up a value for each variable that the functions read, since many refuse to start without one."""
    found = {}
    code = "\n".join(map(_code, functions))
    for name in _unique(_VARIABLE.findall(code) + _LISTED_VARIABLE.findall(code)):
        value = next((value for pattern, value in _OWN_VALUES.items() if re.search(pattern, name)), None)
        if not name.startswith("SUPABASE_") and (value or _CREDENTIAL.search(name) or not _SETTING.search(name)):
            found[name] = value or secrets.token_hex(16)
    return dict(list(found.items())[:_MAX_SECRETS])


def _code(function: SeedFunction, within: str = "") -> str:
    files = (content for name, content in function.files.items() if name.endswith(_CODE) and within in name)
    return "\n".join(content.decode(errors="replace") for content in files)


def _unique(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(items))
