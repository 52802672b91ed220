"""Asks the user's npm registry and git remote whether the pinned tools and skills have new releases."""

import asyncio
import json
import os
import re
import shutil
import signal
import ssl
import subprocess
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal
from urllib.parse import quote

import httpx

from supaevals.catalog.skills import Repository, default_source
from supaevals.core.errors import InputError
from supaevals.sandbox.egress.npmrc import Npmrc, read_npmrc
from supaevals.toolchain.tools import tool

MAX_SECONDS = 10.0
"""All are asked at once, and each has this long."""

_TOOLS = ("mcp-server", "supabase-cli", "claude-code", "codex", "gemini-cli", "grok", "opencode")
_SKILLS = "the Supabase skills"
_MAX_ANSWER_BYTES = 64 << 20
_VERSION = re.compile(r"([0-9]{1,9})\.([0-9]{1,9})\.([0-9]{1,9})(-[\w.-]{1,60})?(?:\+[\w.-]{1,60})?", re.ASCII)
_SHOWN_DIGITS = 12


@dataclass(frozen=True)
class Release:
    name: str
    pinned: str
    latest: str | None
    status: Literal["new release", "up to date", "could not check"]
    why: str = ""
    """Why it could not be checked. It never holds an address, which could hold a secret."""


class _NoAnswer(Exception):
    pass


def check_releases() -> list[Release]:
    return asyncio.run(_check_all())


async def _check_all() -> list[Release]:
    npmrc, checks = await _with_registry(read_npmrc()), []
    try:
        if isinstance(skills := default_source(), Repository):  # A folder of skills has no releases.
            checks.append(_check(_SKILLS, skills.commit[:_SHOWN_DIGITS], partial(_head, skills.url), str.__ne__))
    except ValueError as error:
        raise InputError(str(error)) from error
    for each in map(tool, _TOOLS):
        package = each.packages[0].rpartition("@")[0]
        checks.append(_check(each.title, each.version, partial(_latest, npmrc, package), _is_newer))
    return list(await asyncio.gather(*checks))


async def _check(
    name: str, pinned: str, ask: Callable[[], Awaitable[str]], is_new: Callable[[str, str], bool]
) -> Release:
    try:
        latest = await asyncio.wait_for(ask(), MAX_SECONDS)
        return Release(name, pinned, latest, "new release" if is_new(latest, pinned) else "up to date")
    except TimeoutError:
        return Release(name, pinned, None, "could not check", f"no answer came in {MAX_SECONDS:g} s")
    except _NoAnswer as error:
        return Release(name, pinned, None, "could not check", str(error))


def _is_newer(latest: str, pinned: str) -> bool:
    def order(version: str) -> tuple[int, ...]:
        if not (parts := _VERSION.fullmatch(version)):
            raise _NoAnswer("the npm registry named no version")
        return *map(int, parts.group(1, 2, 3)), not parts[4]

    if order(latest) < order(pinned):  # A mirror that lags says nothing of what has been released since.
        raise _NoAnswer("the npm registry's latest version is older than the pinned one")
    return order(latest) > order(pinned)


async def _with_registry(npmrc: Npmrc) -> Npmrc:
    """If the user's settings name no registry, ask an npm that is already there for its default. Install nothing."""
    node = tool("node")
    own = [str(node.folder / "bin/node"), str(node.folder / "lib/node_modules/npm/bin/npm-cli.js")]
    if not npmrc.settings.get("registry"):
        with suppress(_NoAnswer, TimeoutError):
            asking = _output(*(own if node.installed else ["npm"]), "config", "get", "registry")
            return Npmrc({**npmrc.settings, "registry": (await asyncio.wait_for(asking, MAX_SECONDS)).strip()})
    return npmrc


async def _latest(npmrc: Npmrc, package: str) -> str:
    settings = npmrc.settings
    if not (settings.get("registry") or settings.get(f"{package.partition('/')[0]}:registry")):
        raise _NoAnswer("no npm registry is set")
    url = npmrc.registry(package) + quote(package, safe="@")
    proxy = next((each for key in ("https-proxy", "proxy") if "://" in (each := settings.get(key, ""))), None)
    try:
        authorities = ssl.create_default_context(cafile=settings["cafile"]) if settings.get("cafile") else True
        verify, headers = settings.get("strict-ssl") != "false" and authorities, npmrc.credentials(url)
        async with httpx.AsyncClient(
            verify=verify, proxy=proxy, headers=headers, follow_redirects=True, timeout=None
        ) as client:
            # The first answer is small, but some mirrors serve only the second.
            with suppress(_NoAnswer, ValueError, LookupError, TypeError):
                return str(json.loads(await _get(client, f"{url}/latest", "application/json"))["version"])
            whole = await _get(client, url, "application/vnd.npm.install-v1+json, application/json")
            return str(json.loads(whole)["dist-tags"]["latest"])
    except (httpx.HTTPError, httpx.InvalidURL, OSError):
        raise _NoAnswer("the npm registry could not be reached") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise _NoAnswer("the npm registry named no version") from None


async def _get(client: httpx.AsyncClient, url: str, accept: str) -> bytes:
    async with client.stream("GET", url, headers={"accept": accept}) as response:
        if response.status_code != 200:
            raise _NoAnswer(f"the npm registry answered {response.status_code}")
        body = bytearray()
        async for piece in response.aiter_bytes():
            body += piece
            if len(body) > _MAX_ANSWER_BYTES:
                raise _NoAnswer("the npm registry's answer is too large")
        return bytes(body)


async def _head(url: str) -> str:
    git, env = tool("git"), {"GIT_TERMINAL_PROMPT": "0"}
    if not (program := shutil.which("git")) and git.installed:
        program = str(git.folder / "bin/git")
        authorities = ssl.get_default_verify_paths().cafile or str(git.folder / "ssl/cacert.pem")
        env |= {"GIT_EXEC_PATH": str(git.folder / "libexec/git-core")}
        env |= {"GIT_SSL_CAINFO": os.environ.get("GIT_SSL_CAINFO", authorities)}
    listing = await _output(program or "git", "ls-remote", "--", url, "HEAD", env=env)
    if not (found := re.search(r"^([0-9a-f]{40})\tHEAD$", listing, re.MULTILINE)):
        raise _NoAnswer("the git remote named no commit")
    return found[1][:_SHOWN_DIGITS]


async def _output(*command: str, env: dict[str, str] | None = None) -> str:
    """The program gets a session of its own, so it cannot prompt, and its children end with it."""
    try:
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **(env or {})},
            start_new_session=True,
        )
    except OSError:
        raise _NoAnswer(f"{command[0]} is not installed") from None
    try:
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
            await process.wait()
    if process.returncode:
        raise _NoAnswer("the git remote could not be reached")
    return output.decode(errors="replace")
