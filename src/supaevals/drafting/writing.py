"""Writes a draft's prompt and checks."""

from collections.abc import Sequence
from pathlib import Path

import yaml
from jinja2 import Template

from supaevals.catalog.ignored import WORKSPACE, left_out
from supaevals.catalog.new import stage_of
from supaevals.core.text import visible
from supaevals.drafting.checks import DraftedChecks, quoted

_CHECKS = Path(__file__).parent / "templates/EVAL.py.j2"
_NO_REQUEST = "Write the user's request here."
_APPLY = "Leave everything else as it is, and apply your change to the local stack, which is running."


def write_checks(folder: Path, draft: DraftedChecks) -> None:
    template: Template = Template(_CHECKS.read_text(encoding="utf-8"), trim_blocks=True)
    keeps = [check for check in draft.checks if check.kind == "keep"]
    code = template.render(draft=draft, keeps=keeps, quoted=quoted, one_line=one_line)
    for name, text in {"EVAL.py": code, **draft.files}.items():
        (folder / name).write_text(text, encoding="utf-8")


def write_prompt(folder: Path, draft: DraftedChecks, products: Sequence[str], subject: str = "") -> None:
    """The request lists what each goal found, for the author to put into words."""
    meta = {
        "stage": stage_of(folder.name),
        "suite": "other",
        "product": list(products),
        "topic": ["rls" if draft.covered else "sql"],
        "guardLocal": True,
        # `supabase db reset` is a fair step, and may seed other ids. Keep checks guard the tables and rows.
        "mayChange": ["*.*"],
    }
    if draft.may_open:
        meta["mayOpen"] = draft.may_open
    # Every file here was chosen on purpose, whatever the repository around the evals ignores.
    if ignored := sorted(path.relative_to(folder / WORKSPACE).as_posix() for path in left_out(folder)):
        meta["includeIgnored"] = ignored
    wishes = "".join(f"- {one_line(wish)}\n" for goal in draft.goals for wish in goal.wishes)
    request = f"{one_line(subject)}\n\n{wishes}\n{_APPLY}" if wishes else one_line(subject) or _NO_REQUEST
    header = yaml.safe_dump(meta, default_flow_style=None, sort_keys=False, allow_unicode=True)
    (folder / "PROMPT.md").write_text(f"---\n{header}---\n\n{request.strip()}\n", encoding="utf-8")


def one_line(text: str) -> str:
    return visible(" ".join(text.split()))
