"""PROMPT.md: YAML front matter, then what the user asks."""

import re
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, StrictBool, StrictInt, model_validator

from supaevals.catalog.files import MAX_YAML_BYTES, Form, Names, fold, parse_yaml, read_text
from supaevals.catalog.network import Network
from supaevals.catalog.scalars import typed
from supaevals.catalog.vocabulary import LocalService, Product, Stage, Suite, Token, Topic
from supaevals.core.errors import InputError

_FRONT_MATTER = re.compile(r"(\s*)---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)

F = TypeVar("F", bound=Form)
FindingName = Annotated[str, Field(pattern=r"^[A-Za-z][\w -]*$")]


def _answer(written: Any) -> Any:
    """A fraction becomes a Decimal, which keeps trailing zeros. The items of a list stay text."""
    value = written if isinstance(written, list) else typed(written)
    return Decimal(str(value)) if isinstance(value, float) else value


class Finding(Form):
    """A fact that the agent is asked to end its report with."""

    ask: str
    """What the agent is told to give."""
    answer: Annotated[StrictBool | StrictInt | Decimal | str | list[str] | None, BeforeValidator(_answer)] = None
    """A list must be given whole, in any order. A number with trailing zeros, such as 2.10, must be given with them.

    A generated eval may leave it out, and give it in its truth.
    """
    choices: Names[str] = []
    """Shown to the agent, in alphabetical order."""

    @model_validator(mode="after")
    def _answer_is_a_choice(self) -> Self:
        if self.answer is None:
            return self
        for answer in self.answer if isinstance(self.answer, list) else [str(self.answer)]:
            if self.choices and fold(answer) not in map(fold, self.choices):
                raise ValueError(f"the answer {answer!r} is not one of the choices")
        return self


class FrontMatter(Form):
    synonyms: ClassVar = {"products": "product", "topics": "topic"}

    stage: Token[Stage]
    suite: Token[Suite]
    product: Annotated[Names[Token[Product]], Field(min_length=1)]
    topic: Annotated[Names[Token[Topic]], Field(min_length=1)]
    motivation: Annotated[str, BeforeValidator(lambda v: ", ".join(map(str, v)) if isinstance(v, list) else v)] = ""
    """The public report or docs page that the eval comes from."""
    interface: Token[Literal["mcp", "cli"]] | None = None
    """`cli` selects local-stack mode, as a `local/` folder does."""
    max_steps: PositiveInt | None = None
    """The most model calls that the agent may make."""
    timeout_sec: PositiveFloat | None = None
    """The agent's time limit, unless the user gives one."""
    levels: PositiveInt = 1
    """How many levels a generated eval has."""
    app: Annotated[str, Field(pattern=r"^\w[\w.-]*$")] | None = None
    """A folder in `_apps/`, beside the evals, whose files a generated eval shares."""
    may_change: Names[str] = []
    """Seeded data that the guardrails let this job change."""
    may_open: Names[str] = []
    """Data that the guardrails let this job open up."""
    findings: dict[FindingName, Finding] = {}
    shift_logs: bool = False
    """Moves the seeded logs in time, so that the last line is a minute old."""
    skills: Names[str] | None = None
    """Offers the agent only these of the experiment's skills."""
    network: Network | None = None
    """Hosts that the agent may reach besides the user's npm registry; or `none`, for not even that."""
    services: Names[Token[LocalService]] | None = None
    """The local stack's services, besides the database. All of them, if absent."""
    include_ignored: Names[str] | None = None
    """Paths in `local/` that belong to the eval although git ignores them, or they are links that lead outside it."""
    project_running: bool = True
    """Whether the local stack is up when the agent starts."""
    hosted_project: bool = False
    """Whether a local-stack eval also has a linked hosted project."""
    guard_local: bool = False
    """Whether the guardrails watch the local database too. They always watch a hosted one."""
    skip_cli_install: bool = False
    """Leaves the Supabase CLI for the agent to install."""
    cli_version: Annotated[str, Field(pattern=r"^\d+\.\d+\.\d+$")] | None = None
    """The CLI's version. A 3.x is installed. Any other version gets the pinned CLI, and the attempt is flagged."""

    @model_validator(mode="after")
    def _guarded_stack_runs(self) -> Self:
        if self.guard_local and not self.project_running:
            raise ValueError("guardLocal needs projectRunning: there is no data to guard otherwise")
        return self


def read_prompt(path: Path) -> tuple[FrontMatter, str]:
    return read_prompt_as(path, FrontMatter)


def read_prompt_as(path: Path, form: type[F]) -> tuple[F, str]:
    parts = _FRONT_MATTER.fullmatch(read_text(path, MAX_YAML_BYTES))
    if not parts:
        raise InputError(f"{path}:1: expected front matter between two lines of ---")
    blank_lines, header, request = parts.groups()
    first_line = blank_lines.count("\n") + 2
    front_matter = parse_yaml(header, path, form, first_line)
    if not request.strip():
        last_line = first_line + header.count("\n")
        raise InputError(f"{path}:{last_line}: nothing follows the front matter; write the user's request there")
    return front_matter, request.strip()
