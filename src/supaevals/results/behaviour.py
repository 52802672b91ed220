"""How an agent went about its work, read from its trajectory in the same way for every agent."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from supaevals.core.digest import digest
from supaevals.core.trajectory import ToolCall, Trajectory
from supaevals.results.record import Behaviour

_SHELL_TOOLS = re.compile(r"bash|shell|run_shell_command|run_terminal_\w+", re.IGNORECASE)
_SKILL_TOOLS = re.compile(r"skill|load_skill|activate_skill", re.IGNORECASE)
_FETCH_TOOLS = re.compile(r"web_?fetch", re.IGNORECASE)
_WRITE_TOOLS = re.compile(r"write|edit|replace|patch|file_change", re.IGNORECASE)
_PATH_KEYS = ("path", "file_path", "filePath")

_LAUNCHERS = r"(?:npx|bunx|pnpm|yarn|npm|exec|dlx|env|time|timeout|nohup|if|then|do|-\S*|\d\w*|\w+=\S*)[ \t]+"
_RUNTIMES = "node|deno|bun|tsx|ts-node|python3?"
_SDK = re.compile(r"@supabase/(?:supabase-js|ssr|server)|from supabase import")
_DOCS_ADDRESS = re.compile(r"supabase\.com/docs|/docs/api/graphql")
_PAGE = r"""https://supabase\.com/docs/[^\s"'\\#?)<>]+"""


def behaviour(
    trajectory: Trajectory, skills: Sequence[str] = (), steps: int | None = None, *, calls_seen: bool = True
) -> Behaviour:
    """`steps` is the count of the main loop's model calls. With no model, each turn is a step."""
    if not calls_seen:
        return Behaviour(steps=steps, skills_offered=list(skills))
    calls = list(trajectory.calls())
    succeeded = [(call, result.content) for call, result in calls if result and not result.failed]
    return Behaviour(
        steps=sum(step.source == "agent" for step in trajectory.steps) if steps is None else steps,
        calls_by_surface=dict(sorted(Counter(_surfaces([call for call, _ in calls])).items())),
        docs_calls=sum(_asks_docs(call) for call, _ in calls),
        docs_pages=sorted({page for call, text in succeeded if _asks_docs(call) for page in _pages(call, text)}),
        skills_offered=list(skills),
        skills_loaded=[name for name in skills if any(_loads(call, name) for call, _ in succeeded)],
        repeated_failures=_repeated_failures(trajectory),
    )


def system_prompt_digest(trajectory: Trajectory) -> str | None:
    """The prompt can name a service's port, which differs from attempt to attempt and so is left out."""
    if not trajectory.steps or trajectory.steps[0].source != "system":
        return None
    return digest(ascii(re.sub(r":\d+", "", trajectory.steps[0].message)))


def command_of(call: ToolCall) -> str:
    """Empty unless the call runs a shell."""
    return str(call.arguments.get("command", "")) if _SHELL_TOOLS.fullmatch(call.function_name) else ""


def runs(command: str, program: str) -> bool:
    """Whether the command starts a program that fits the pattern. A mere mention, as in `ls supabase`, is not that."""
    start = rf"(?:^|[;&|(`])[ \t]*(?:{_LAUNCHERS}){{0,8}}(?:[\w./-]*/)?"
    return bool(re.search(rf"{start}(?:{program})(?:@\S+)?(?:\s|$)", command, re.MULTILINE))


def files_written(call: ToolCall) -> list[str]:
    """By a file tool, or by a redirection in the shell."""
    if command := command_of(call):
        return re.findall(r"""(?:>|\btee (?:-a )?)[ \t]*["']?((?:\$\([^)\n]*\)|[^\s"';&|<>])+\.\w+)""", command)
    if call.function_name.startswith("mcp__") or not _WRITE_TOOLS.search(call.function_name):
        return []
    changes = call.arguments.get("changes")
    holders = [call.arguments, *(changes if isinstance(changes, list) else ())]
    paths = [str(each[key]) for each in holders if isinstance(each, dict) for key in _PATH_KEYS if key in each]
    return paths + re.findall(r"^\*\*\* (?:Add|Update) File: (.+)", text_in(call.arguments), re.MULTILINE)


def text_in(value: Any) -> str:
    """Every string within a call's arguments."""
    if isinstance(value, dict | list):
        return "\n".join(map(text_in, value.values() if isinstance(value, dict) else value))
    return str(value)


def _surfaces(calls: Sequence[ToolCall]) -> Iterator[str]:
    sdk_scripts: set[str] = set()
    for call in calls:
        command, names_sdk = command_of(call), _SDK.search(text_in(call.arguments))
        if names_sdk:
            sdk_scripts.update(PurePosixPath(path).name for path in files_written(call))
        if call.function_name.startswith("mcp__"):
            yield "mcp"
        elif runs(command, "supabase"):
            yield "cli"
        elif runs(command, _RUNTIMES) and (names_sdk or any(name in command for name in sdk_scripts)):
            yield "sdk"
        else:
            yield "http" if _fetches(call) else "other"


def _fetches(call: ToolCall) -> bool:
    command = command_of(call)
    by_script = runs(command, _RUNTIMES) and "fetch(" in command
    return bool(_FETCH_TOOLS.fullmatch(call.function_name)) or runs(command, "curl|wget") or by_script


def _asks_docs(call: ToolCall) -> bool:
    return call.function_name.endswith("__search_docs") or bool(
        _fetches(call) and _DOCS_ADDRESS.search(text_in(call.arguments))
    )


def _pages(call: ToolCall, result: str) -> set[str]:
    """Those that a search gave with their text, and those that were fetched. A link within a page is neither."""
    asked = text_in(call.arguments)
    if "searchDocs" in asked:
        pages = re.findall(rf'"href\\*":\s*\\*"({_PAGE})', result) if re.search(r"\bcontent\b", asked) else []
    else:
        pages = [page for page in re.findall(_PAGE, asked) if "/api/graphql" not in page]
    return {page.removesuffix(".md").rstrip("/") for page in pages}


def _loads(call: ToolCall, skill: str) -> bool:
    if _SKILL_TOOLS.fullmatch(call.function_name):
        return skill in (call.arguments.get("skill"), call.arguments.get("name"))
    return f"/{skill}/SKILL.md" in text_in(call.arguments)


def _repeated_failures(trajectory: Trajectory) -> int:
    """A call counts if it fails as its last twin did. One that now works was rightly repeated."""
    failing: set[tuple[str, str]] = set()
    repeats = 0
    for call, result in trajectory.calls():
        twin = call.function_name, command_of(call) or json.dumps(call.arguments, sort_keys=True)
        if result and result.failed:
            repeats += twin in failing
            failing.add(twin)
        else:
            failing.discard(twin)
    return repeats
