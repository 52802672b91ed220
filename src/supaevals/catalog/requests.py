"""The requests of a journey: `requests/01-name/`, `requests/02-name/` and so on."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from supaevals.catalog.files import Form, Names, line_with
from supaevals.catalog.prompts import Finding, FindingName, read_prompt_as
from supaevals.core.errors import InputError
from supaevals.core.litter import entries

FOLDER = "requests"

_FOLDER_NAME = re.compile(r"(\d+)(?:-([A-Za-z][\w-]*))?")


class RequestFrontMatter(Form):
    title: Annotated[str, Field(min_length=1)]
    """Names the request in the results. The agent does not see it."""
    may_change: Names[str] = []
    may_open: Names[str] = []
    findings: dict[FindingName, Finding] = {}


@dataclass(frozen=True)
class Request:
    number: int
    name: str
    """The part of the folder's name after the number, or else the number."""
    path: Path
    meta: RequestFrontMatter
    text: str

    def __str__(self) -> str:
        return f"request {self.number} ({self.name})" if self.name != str(self.number) else f"request {self.number}"


def read_requests(folder: Path) -> tuple[Request, ...]:
    """Return the requests in the eval's folder, in order. An eval that is no journey has none."""
    if not (folder / FOLDER).is_dir():
        return ()
    paths = [path for path in entries(folder / FOLDER) if path.is_dir() and not path.name.startswith(".")]
    requests = sorted(map(_read_request, paths), key=lambda request: request.number)
    if not requests:
        raise InputError(f"{folder / FOLDER}: it holds no request; the first goes in a folder such as 01-notes")
    for number, request in enumerate(requests, 1):
        if request.number != number:
            raise InputError(f"{request.path}: expected request {number} here; number them from 1, with no gaps")
        if any(request.name == earlier.name for earlier in requests[: number - 1]):
            raise InputError(f"{request.path}: an earlier request is named {request.name} too")
    return tuple(requests)


def _read_request(folder: Path) -> Request:
    if not (parts := _FOLDER_NAME.fullmatch(folder.name)):
        raise InputError(f"{folder}: a request's folder has its number and then a name, as in 01-notes")
    prompt = next((path for path in folder.iterdir() if path.name.lower() == "prompt.md"), folder / "PROMPT.md")
    meta, text = read_prompt_as(prompt, RequestFrontMatter)
    for name, finding in meta.findings.items():
        if finding.answer is None:
            raise InputError(f"{prompt}:{line_with(prompt, f'{name}:')}: answer is missing")
    return Request(int(parts[1]), parts[2] or str(int(parts[1])), folder, meta, text)
