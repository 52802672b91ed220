"""Downloads a file of results, within limits of size and time."""

import asyncio
import re
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from supaevals.core.errors import InputError
from supaevals.results.sharing.format import MAGIC, MAX_FILE_BYTES
from supaevals.upstream.results import MAX_JSON_BYTES

MAX_SECONDS = 300
MAX_SILENT_SECONDS = 15
MAX_REDIRECTS = 5


def is_url(text: str) -> bool:
    return bool(re.match(r"[a-z][a-z0-9+.-]+://", text, re.IGNORECASE))


def without_secrets(url: str) -> str:
    """A URL's user and query can hold a token."""
    return re.sub(r"(?<=://)[^/?#]*@|[?#].*", "", url, flags=re.DOTALL)


def download(url: str, target: Path) -> None:
    shown = without_secrets(url)
    try:
        if urlsplit(url).scheme not in ("http", "https"):
            raise InputError(f"{shown}: expected a file, or an http or https address")
        asyncio.run(asyncio.wait_for(_download(_raw(url), target, shown), MAX_SECONDS))
    except TimeoutError:
        raise InputError(f"{shown}: the download took over {MAX_SECONDS} s") from None
    except httpx.TimeoutException:
        raise InputError(f"{shown}: the server was silent for {MAX_SILENT_SECONDS} s") from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, OSError, ExceptionGroup) as error:
        cause = without_secrets(str(error)) or type(error).__name__
        raise InputError(f"{shown}: could not download it: {cause}") from None


def _raw(url: str) -> str:
    """GitHub's page for a file is HTML. Its `raw` address is the file."""
    return re.sub(r"^(https://github\.com/[^/]+/[^/]+)/blob/", r"\1/raw/", url)


async def _download(url: str, target: Path, shown: str) -> None:
    # An answer is taken as it comes, since a compressed one could expand past the limit in a single piece.
    async with httpx.AsyncClient(timeout=MAX_SILENT_SECONDS, headers={"accept-encoding": "identity"}) as client:
        request = client.build_request("GET", url)
        for _ in range(MAX_REDIRECTS + 1):
            response = await client.send(request, stream=True)
            try:
                if not (following := response.next_request):
                    return await _save(response, target, shown)
            finally:
                await response.aclose()
            is_same_server = (following.url.scheme, following.url.netloc) == (request.url.scheme, request.url.netloc)
            if following.url.scheme != "https" and not is_same_server:
                raise InputError(f"{shown}: it redirects to another server without https")
            request = following
    raise InputError(f"{shown}: it redirects over {MAX_REDIRECTS} times")


async def _save(response: httpx.Response, target: Path, shown: str) -> None:
    if response.status_code != 200:
        raise InputError(f"{shown}: the server answered {response.status_code}")
    if response.headers.get("content-encoding", "identity") != "identity":
        raise InputError(f"{shown}: the server compressed its answer unasked; download the file, and import that")
    head, size = b"", 0
    with target.open("wb") as file:
        async for piece in response.aiter_raw():
            head, size = (head + piece[: len(MAGIC)])[: len(MAGIC)], size + len(piece)
            if size > (most := MAX_FILE_BYTES if head == MAGIC else MAX_JSON_BYTES):
                raise InputError(f"{shown}: it is over {most >> 20:,} MiB")
            file.write(piece)
