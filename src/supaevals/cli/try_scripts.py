from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from supaevals.cli import options


def command(
    eval_name: options.OneEval,
    scripts: Annotated[
        list[Path] | None,
        Argument(metavar="[SCRIPT]...", help="Files, or the eval's own, such as reference or decoys/x.yaml."),
    ] = None,
    mutant: Annotated[
        str | None, Option(metavar="NAME", help="Play this mutant of a solution first. A part of its name will do.")
    ] = None,
    seed: options.Seed = None,
    level: options.Level = None,
    request: options.Request = None,
    traffic_rounds: Annotated[
        int, Option(metavar="N", min=0, help="Extra rounds of the eval's traffic, as a slow agent would meet.")
    ] = 0,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    full: options.Full = False,
    evals_dir: options.EvalsDir = None,
    experiments_dir: options.ExperimentsDir = None,
    results: options.Results = options.DEFAULT_RESULTS,
    as_json: options.Json = False,
) -> None:
    """Play scripts in one attempt, showing each step's output, then grade it with no judge. Nothing is kept."""
    from supaevals.agents.slow import SlowAgent
    from supaevals.attempt.journey.reference import references_before
    from supaevals.attempt.planned_run import prepare, run_attempt, scripted_run
    from supaevals.catalog.catalog import find_eval
    from supaevals.catalog.scripts import find_script, read_script
    from supaevals.cli.steps import PrintingJournal, StepPrinter
    from supaevals.cli.terminal import console
    from supaevals.cli.try_journey import try_journey
    from supaevals.cli.watch import show_checks

    if mutant is not None and seed is None:  # Mutants are named after one instance.
        from supaevals.verify.instances import FIRST_SEED, InstanceChoice

        source = find_eval(evals_dir, eval_name, FIRST_SEED, level).source
        eval = InstanceChoice(levels=[level] if level else []).for_mutants(source)
    else:
        eval = find_eval(evals_dir, eval_name, seed, level)
    eval.validate()
    played, out = [], console(stderr=as_json)
    eval = eval if request is None else eval.at(request)
    if mutant is not None:
        from supaevals.verify.mutants.selection import one_named

        played.append((found := one_named(eval, mutant)).mutant.script)
        eval = eval.at(found.request.number) if found.request and eval.requests else eval
    if eval.requests:
        record = try_journey(out, eval, scripts or (), timeout, traffic_rounds, full=full)
    else:
        played += [read_script(find_script(eval.scripts_folder, path)) for path in scripts or ()]
        [run] = prepare([scripted_run(eval, played, timeout)])
        handover = references_before(eval) if eval.current else None
        run = replace(run, agent=SlowAgent(run.agent, traffic_rounds), handover=handover)
        record = run_attempt(run, journal=PrintingJournal(StepPrinter(out, full=full, agent_only=True))).record
    out.print()
    if as_json:
        print(record.model_dump_json(ensure_ascii=True))
    show_checks(out, record)
    raise Exit(record.outcome == "error")
