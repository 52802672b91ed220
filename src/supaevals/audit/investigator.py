"""Has a fresh agent explain an audit's findings, on a copy of the project that holds no rows."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from supaevals.attempt.planned_run import PlannedRun, check_ready, prepare, run_attempt
from supaevals.audit.findings import Report
from supaevals.audit.schema_copy import schema_only
from supaevals.catalog.catalog import find_experiments
from supaevals.catalog.evals import read_eval
from supaevals.catalog.experiments import Experiment
from supaevals.core.errors import InputError
from supaevals.results.archive import read_archive
from supaevals.results.filters import Filters
from supaevals.results.recommendation import recommend
from supaevals.results.record import Limits
from supaevals.sweep.plan import plan

BEST = "best"

_MAX_FINDINGS = 40
_PROMPT = Path(__file__).with_suffix(".md")


def choose_investigator(name: str, folder: Path | None, results: Path) -> Experiment:
    """Return the named experiment, or raise if its key is missing, so that the user learns that before the audit."""
    if name.lower() == BEST:
        found = recommend(read_archive(results).records, Filters({"stage": ["investigate"]}))
        leaders = [each.experiment for each in (found.best, *found.tied)]
        known = {each.name for each in find_experiments(folder)}
        if not (name := next((each for each in leaders if each in known), "")):
            raise InputError(f"the best investigator is {leaders[0]}, and there is no experiment of that name to run")
    (experiment,) = find_experiments(folder, [name])
    with TemporaryDirectory() as scratch:
        check_ready([_run(Path(scratch), experiment, "", "", 1)])
    return experiment


def investigate(report: Report, url: str, experiment: Experiment, timeout: float) -> None:
    """Add the agent's explanation to the report, or a note on why there is none. The agent never gets the URL."""
    listed = [
        f"{number}. {each.summary}\n\n```sql\n{each.proof}\n```"
        for number, each in enumerate(report.findings[:_MAX_FINDINGS], 1)
    ]
    with TemporaryDirectory() as scratch:
        (run,) = prepare([_run(Path(scratch), experiment, "\n\n".join(listed), schema_only(url), timeout)])
        record = run_attempt(run).record
    report.investigator = experiment.name
    report.explanation = record.report or None
    if not record.report or record.stop_reason != "finished":
        cause = record.error or f"it stopped ({record.stop_reason})"
        report.notes.append(f"{experiment.name} gave no whole explanation: {cause}")


def _run(folder: Path, experiment: Experiment, findings: str, schema: str, timeout: float) -> PlannedRun:
    """Plan the investigation as an eval that is never graded."""
    files = {
        "PROMPT.md": f"{_PROMPT.read_text(encoding='utf-8')}\n{findings}\n",
        "EVAL.yaml": "checks: [{name: unused, sql: select}]",
        "remote/project.sql": schema,
    }
    for name, text in files.items():
        path = folder / "investigation" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    (run,) = plan([read_eval(folder / "investigation")], [experiment], Limits(timeout_sec=timeout), judged=False)
    return replace(run, graded=False)
