"""The options that commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from supaevals.core.errors import InputError
from supaevals.core.limits import DEFAULT_TIMEOUT as DEFAULT_TIMEOUT

DEFAULT_RESULTS = Path("results")

OneEval = Annotated[str, Argument(metavar="EVAL", help="An eval's id, or its folder.")]
Stack = Annotated[
    str,
    Option(
        metavar="NAME",
        help="`docker` runs local stacks on your Docker, and gives the agent its daemon. Or your own module:factory.",
        parser=lambda name: name if ":" in name else name.lower(),
    ),
]
Full = Annotated[bool, Option("--full", help="Cut nothing short.")]
Json = Annotated[bool, Option("--json", help="Print JSON alone on standard output.")]
Results = Annotated[Path, Option("--results", metavar="DIR", help="Where results are kept.")]
EvalsDir = Annotated[Path | None, Option("--evals-dir", metavar="DIR", help="Evals, in place of the shipped ones.")]
ExperimentsDir = Annotated[
    Path | None, Option("--experiments-dir", metavar="DIR", help="Experiments, in place of the shipped ones.")
]
UnusedDir = Annotated[Path | None, Option(hidden=True)]
"""A record describes its own eval and experiment, but a script may pass every command the same folders."""
Evals = Annotated[list[str] | None, Option("--eval", metavar="ID", help="Repeatable, or comma-separated.")]
Suites = Annotated[
    list[str] | None, Option("--suite", metavar="NAME", help="benchmark, frontier, regression or other.")
]
Stages = Annotated[list[str] | None, Option("--stage", metavar="NAME", help="build, deploy, investigate or resolve.")]
Products = Annotated[list[str] | None, Option("--product", metavar="NAME", help="Such as auth or edge-functions.")]
Topics = Annotated[list[str] | None, Option("--topic", metavar="NAME", help="Such as rls or migrations.")]
Experiments = Annotated[
    list[str] | None, Option("--experiment", metavar="NAME", help="Repeatable, or comma-separated.")
]
ExperimentSuites = Annotated[
    list[str] | None, Option("--experiment-suite", metavar="NAME", help="Such as benchmark or no-skills.")
]
Seed = Annotated[
    int | None, Option("--seed", min=0, metavar="N", help="Chooses a generated eval's instance. By default, a new one.")
]
Level = Annotated[int | None, Option(min=1, metavar="N", help="A generated eval's size. By default, 1.")]
Request = Annotated[str | None, Option(metavar="N", help="One request of a journey, by its number or name.")]
Levels = Annotated[
    list[int] | None,
    Option("--level", min=1, metavar="N", help="A generated eval's size. Repeatable. By default, every level."),
]
Concurrency = Annotated[int | None, Option(min=1, metavar="N", help="Attempts at a time. By default, what fits.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run the attempts on this Dask cluster.")]
Timeout = Annotated[float, Option("--timeout-sec", min=0.001, metavar="N", help="For the agent, in each attempt.")]


def names(values: list[str] | None) -> list[str]:
    """A filter's names. An empty one, as an unset shell variable gives, must not come to mean everything."""
    found = [name.strip() for value in values or () for name in value.split(",") if name.strip()]
    if values and not found:
        raise InputError("a filter is empty, so it matches nothing")
    return found
