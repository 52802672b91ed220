"""What `supaevals try` does with a journey."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from supaevals.agents.scripted import ScriptedAgent
from supaevals.agents.slow import SlowAgent
from supaevals.attempt.attempt import AttemptResult
from supaevals.attempt.journey.log import JourneyLog, Progress
from supaevals.attempt.journey.play import play_journey
from supaevals.attempt.journey.reference import run_request
from supaevals.attempt.planned_run import PlannedRun, prepare, scripted_run
from supaevals.catalog.evals import Eval
from supaevals.catalog.scripts import Script, find_script, read_script
from supaevals.cli.steps import PrintingJournal, StepPrinter
from supaevals.cli.terminal import plain, status
from supaevals.core.errors import InputError
from supaevals.core.protocols import Journal
from supaevals.results.record import Record


def try_journey(
    out: Console, journey: Eval, names: Sequence[Path], timeout: float, traffic_rounds: int, *, full: bool
) -> Record:
    """Each request plays its own scripts of these names, or else its reference. With no name, it plays nothing."""
    for name in names:
        if name.is_file() or not any(find_script(each.scripts_folder, name).is_file() for each in journey.parts()):
            raise InputError(f"no request has a script named {name}; to play a file, name its request with --request")

    def scripts_for(request: Eval) -> list[Script]:
        paths = filter(Path.is_file, (find_script(request.scripts_folder, name) for name in names))
        return [read_script(path) for path in paths] or ([request.reference()] if names else [])

    def play(run: PlannedRun, _: Journal) -> AttemptResult:
        assert run.eval.current
        out.print(plain(f"\n{str(run.eval.current).capitalize()}: {run.eval.current.meta.title}"), style="bold")
        result = run_request(run, journal=PrintingJournal(StepPrinter(out, full=full, agent_only=True)))
        out.print(status(result.record.outcome), f"{result.record.seconds:.1f} s")
        return result

    agent = SlowAgent(ScriptedAgent("script", scripts_for), traffic_rounds)
    run = replace(scripted_run(journey, [], timeout), agent=agent)
    for request in journey.parts():
        run.agent.check(request)
    return play_journey(JourneyLog(prepare([run])[0], None, Progress()), play).record
