"""The three things that an opening can be."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Judgement:
    level: Literal["hole", "question", "meant"]
    guess: str = ""
    """For a question, why the opening may be meant."""
    is_routine: bool = False
    """Whether the question is so usual that it is asked once for all objects with the same guess."""


HOLE, MEANT = Judgement("hole"), Judgement("meant")


def question(guess: str, *, is_routine: bool = False) -> Judgement:
    return Judgement("question", guess, is_routine)
