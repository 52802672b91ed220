"""Figures in words, the same in the terminal and on the site. What is not known is never shown as zero."""

from collections.abc import Iterable, Sequence

from supaevals.results.record import OWN_SOURCE, PARTLY_GRADED, Grade, Record, Usage

UNKNOWN = "unknown"
NOTHING = "\N{EN DASH}"
CONTROL = "scripted control, no model"
UNCONFINED = "unconfined"


def percent(share: float | None) -> str:
    """Never rounds to 100% or to 0%."""
    if share is None:
        return NOTHING
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.01), 0.99):.0%}"


def span(low: float | None, high: float | None) -> str:
    return NOTHING if low is None else f"{percent(low)[:-1]}\N{EN DASH}{percent(high)}"


def points(difference: float) -> str:
    return f"{round(difference * 100):+d}" if round(difference * 100) else "0"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def dollars(cost: float | None) -> str:
    if cost is None:
        return UNKNOWN
    return f"${cost:.4f}" if 0 < cost < 0.01 else f"${cost:,.2f}"


def cost(usage: Usage | None) -> str:
    return dollars(usage.cost if usage else None)


def duration(seconds: float | None) -> str:
    if seconds is None:
        return UNKNOWN
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.1f} min"


def amount(number: float | None) -> str:
    return UNKNOWN if number is None else f"{number:,.0f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str], most: int = 3) -> str:
    unique = sorted(set(names))
    return ", ".join(unique[:most]) + (f" and {len(unique) - most} more" if len(unique) > most else "")


def joined(phrases: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def levels(numbers: Iterable[int | None]) -> str:
    known = sorted(number for number in numbers if number is not None)
    return f"level{'' if len(known) == 1 else 's'} {', '.join(map(str, known))}"


def origin(source: str) -> str:
    return "run with supaevals" if source == OWN_SOURCE else f"imported from {source}"


def who(record: Record) -> str:
    return CONTROL if record.scripted else " · ".join(filter(None, [record.agent, record.model, record.effort]))


def outcome(record: Record) -> str:
    return f"{record.outcome}, {PARTLY_GRADED}" if record.partly_graded else record.outcome


def flags(record: Record) -> list[str]:
    """The record's flags, led by those that follow from its other fields, which an older record does not store."""
    derived = {}
    if record.partly_graded:
        derived[PARTLY_GRADED] = f"no answer from {listed(repr(c.name) for c in record.checks if c.passed is None)}"
    if record.unconfined:
        derived[UNCONFINED] = "the agent ran outside the sandbox, where it could read the answers"
    missing = (word for word in derived if not any(flag.startswith(word) for flag in record.flags))
    return [*(f"{word}: {derived[word]}" for word in missing), *record.flags]


def earlier_grade(grade: Grade) -> str:
    when = f"{grade.graded_at:%Y-%m-%d %H:%M}: " if grade.graded_at else ""
    credit = "" if grade.score is None else f", credit {percent(grade.score)}"
    partly = grade.outcome != "error" and any(check.passed is None for check in grade.checks)
    cause = listed(check.name for check in grade.checks if check.passed is False) or (grade.error or "")[:200]
    return f"{when}{grade.outcome}{f', {PARTLY_GRADED}' if partly else ''}{credit}{f' ({cause})' if cause else ''}"


def confirmation(record: Record) -> str:
    """Whether a shared attempt's grade has been confirmed here. It is empty for any other attempt."""
    if not record.confirmation_status:
        return ""
    if not record.confirmation:
        return "unconfirmed: this is the sender's grade, which `supaevals regrade` can check"
    status, reason = record.confirmation.status, record.confirmation.reason
    return f"{status}: {reason}" if reason else f"{status}: the state that was sent gets the same grade here"


def limits(record: Record) -> dict[str, float | None]:
    """The limits that the agent met, by name. Who set the time limit makes no difference to the agent."""
    return {name: value for name, value in vars(record.limits).items() if name != "timeout_from_eval"}


def facts(record: Record) -> dict[str, str]:
    """The facts that are shown beside an attempt's checks, by label."""
    usage, behaviour, journey = record.usage, record.behaviour, record.journey
    found = {
        "agent": who(record),
        "source": origin(record.source),
        "confirmation": confirmation(record),
        "sweep": record.sweep,
        "seed": "" if record.seed is None else str(record.seed),
        "level": " of ".join(str(number) for number in (record.level, record.top_level) if number is not None),
        "ratio": "" if record.ratio is None else f"{record.ratio:.2f} of the best known solution",
        "journey": f"survived {journey.survived} of {count(journey.length, 'request')}" if journey else "",
        "started": f"{record.started_at:%Y-%m-%d %H:%M %Z}" if record.started_at and not record.imported else UNKNOWN,
        "time": duration(record.seconds),
        "cost": cost(usage),
        "tokens": f"{usage.input_tokens:,} in, {usage.output_tokens:,} out" if usage else UNKNOWN,
        "stopped": record.stop_reason or "",
        "skills loaded": ", ".join(behaviour.skills_loaded) if behaviour else "",
        "docs read": "\n".join(behaviour.docs_pages) if behaviour else "",
        "judge": record.judge or "",
        "judge's cost": dollars(record.judge_usage.cost) if record.judge_usage else "",
        "earlier grades": "\n".join(map(earlier_grade, record.earlier_grades)),
        "stack": record.stack if record.stack == "docker" else "",
        "limits": ", ".join(f"{name} {value:g}" for name, value in limits(record).items() if value is not None),
        "tools": ", ".join(f"{name} {version}" for name, version in record.tools.items()),
    }
    irrelevant = ("cost", "tokens") if record.scripted else ()
    return {name: value for name, value in found.items() if value and name not in irrelevant}
