"""Shows a regrade as it goes, and says which verdicts changed."""

from collections import Counter
from collections.abc import Iterable

from rich.text import Text

from supaevals.attempt.regrade import Regraded
from supaevals.cli.reading import say
from supaevals.cli.terminal import console, plain, status, table
from supaevals.results.archive import Archive, identity
from supaevals.results.record import Record
from supaevals.results.runs import runs_of
from supaevals.results.wording import count
from supaevals.sweep.regrading import RegradePlan

_WORDS = {True: "passes", False: "fails", None: "has no answer"}
_WHAT_IT_PROVES = (
    "Confirmed means that the state that was sent gets the same grade from your checks. It does not show who or what "
    "made that state, what it cost, or that every attempt was sent."
)


def show_regrades(archive: Archive, plan: RegradePlan, results: Iterable[Regraded], *, as_json: bool) -> bool:
    """Return False if an attempt that has a snapshot could not be regraded."""
    changed, done, failures = [], 0, 0
    statuses = Counter[str]()
    for each in results:
        show_regraded(each)
        if each.problem:
            failures += 1
            continue
        if each.after.confirmation:
            statuses[each.after.confirmation.status] += 1
        done += each.after.confirmation_status != "unconfirmed"
        if as_json:
            print(each.after.model_dump_json(ensure_ascii=True), flush=True)
        if (each.before.outcome, each.before.score) != (each.after.outcome, each.after.score):
            changed.append(each)

    if changed:
        rows = map(_row, sorted(changed, key=lambda each: identity(each.after)))
        headings = "eval", "experiment", "run", "attempt", "was", "now", "checks that changed"
        console(stderr=as_json).print("", table(headings, rows), "")
    verdicts = sum(each.before.outcome != each.after.outcome for each in changed)
    lines = [f"Regraded {count(done, 'attempt')}: {count(verdicts, 'verdict') if verdicts else 'no verdict'} changed."]
    if statuses:
        tallies = ", ".join(f"{number} {word}" for word, number in sorted(statuses.items()))
        lines += [f"Shared attempts: {tallies}.", *([_WHAT_IT_PROVES] if statuses["confirmed"] else [])]
    if plan.up_to_date:
        lines.append(f"Up to date already: {plan.up_to_date}")
    lines += [f"Not regraded, because {cause}: {number}" for cause, number in plan.passed_over.items()]
    if failures:
        lines.append(f"Could not be graded now, and keep their old grades: {failures}")
    if owed := _newly_owed(archive, changed):
        lines.append(f"Runs that now owe a retry, or the rest of a journey, which `supaevals resume` makes: {owed}")
    say(*lines, stderr=as_json)
    return not failures


def show_regraded(each: Regraded) -> None:
    record = each.after
    what = plain(f" {record.eval}  {record.experiment}  run {record.run}, attempt {record.attempt}")
    ending = f"  {each.problem}" if each.problem else ""
    if each.before.outcome != record.outcome:
        ending = f"  (was {each.before.outcome})"
    if record.confirmation and not each.problem:
        ending = "  " + ": ".join(filter(None, [record.confirmation.status, record.confirmation.reason]))
    line = Text.assemble(status("error" if each.problem else record.outcome), what, plain(ending))
    console(stderr=True).print(line, soft_wrap=True)


def _row(each: Regraded) -> tuple[object, ...]:
    def grade(record: Record) -> Text:
        return Text.assemble(status(record.outcome), "" if record.score is None else f" {record.score:.2f}")

    before, record = {check.name: check.passed for check in each.before.checks}, each.after
    moved = [f"{c.name} now {_WORDS[c.passed]}" for c in record.checks if before.pop(c.name, True) != c.passed]
    moved += [f"{name} is gone" for name, passed in before.items() if not passed]
    return record.eval, record.experiment, record.run, record.id, grade(each.before), grade(record), "; ".join(moved)


def _newly_owed(archive: Archive, changed: list[Regraded]) -> int:
    now = {identity(each.after): each.after for each in changed}
    runs = runs_of(now.get(identity(record), record) for record in archive.records)
    return sum(not run.finished and any(identity(record) in now for record in run.records) for run in runs)
