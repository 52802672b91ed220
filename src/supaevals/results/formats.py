"""Comparisons for CI: Markdown for people, and JUnit XML for test reporters."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from supaevals.core.text import visible
from supaevals.results.comparison import Comparison, EvalPair, gate_of
from supaevals.results.gate import MOST_RUNS, Gate, runs_to_tell
from supaevals.results.record import PARTLY_GRADED
from supaevals.results.statistics import Tally
from supaevals.results.wording import count, p_value

HEADINGS = ("eval", "before", "after", "movement", "checks that flipped", "attempt")
NOTHING_BEFORE = "No earlier sweep ran the same evals and experiments, so there is nothing to compare yet."

_GATE = {
    Gate.PASSED: "The gate passes: nothing dropped by more than chance.",
    Gate.REGRESSED: "The gate fails: there is a regression.",
    Gate.INCONCLUSIVE: "The gate is inconclusive: evidence is missing, so a regression cannot be ruled out.",
}


def cells(pair: EvalPair) -> tuple[str, ...]:
    flips = "; ".join(f"{each.name} ({_tally(each.before)} → {_tally(each.after)})" for each in pair.checks)
    movement = f"{pair.movement}, {PARTLY_GRADED}" if pair.partly_graded else pair.movement
    return pair.eval, _tally(pair.before), _tally(pair.after), movement, flips, pair.attempt


def conclusion(comparison: Comparison) -> str:
    """The lift asks about other evals like these, and the gate about these evals. Where they differ, this says so."""
    if not (overall := comparison.overall):
        return "No eval can be compared."
    worse, gate_p = overall.significant and overall.lift < 0, p_value(comparison.drop_p or 0)
    if comparison.worse_overall and not worse:
        here, elsewhere = "is more than chance", "it may not hold"
    elif worse and not comparison.worse_overall:
        here, elsewhere = "is within what the gate allows for its number of tests", "a drop looks likely"
    else:
        return f"{overall.change} (on other evals like these: {overall.uncertainty}). {overall.verdict}"
    return (
        f"{overall.change}. On these evals, the drop {here} ({gate_p}). "
        f"On other evals like them, {elsewhere} ({overall.uncertainty})."
    )


def gate_sentence(comparisons: Sequence[Comparison]) -> str:
    gate = gate_of(comparisons)
    worse = [pair for each in comparisons for pair in each.evals if pair.movement == "worse"]
    if gate != Gate.PASSED or not worse:
        return _GATE[gate]
    tests = len(worse) * len(comparisons)
    needed = [runs for pair in worse if (runs := runs_to_tell((pair.before, pair.after), tests))]
    advised = f"about {min(needed)}" if needed else f"over {MOST_RUNS}"
    return (
        f"The gate passes, but {count(len(worse), 'eval')} got worse, with too few runs to tell that from chance. "
        f"To tell{' for the clearest drop' * (len(worse) > 1)}, make {advised} runs on each side."
    )


def markdown(comparisons: Sequence[Comparison]) -> str:
    blocks = [block for each in comparisons for block in _blocks(each)] or [NOTHING_BEFORE]
    return "\n\n".join([f"**{gate_sentence(comparisons)}**", *blocks])


def junit(comparisons: Sequence[Comparison]) -> str:
    """A case for each eval and one for the whole. A regression is a `failure`, and missing evidence is an `error`."""
    suites = [(each.title, each.after, list(_cases(each))) for each in comparisons]
    root = Element("testsuites", name="supaevals compare")
    for title, classname, cases in suites or [
        ("nothing to compare", "compare", [("overall", "error", NOTHING_BEFORE)])
    ]:
        suite = SubElement(root, "testsuite", name=title)
        for name, problem, message in cases:
            case = SubElement(suite, "testcase", classname=classname, name=name)
            if problem:
                SubElement(case, problem, message=message).text = message
        for attribute, path in {"tests": "testcase", "failures": "*/failure", "errors": "*/error"}.items():
            suite.set(attribute, str(len(suite.findall(path))))
    indent(root)
    return visible(tostring(root, encoding="unicode"))


def _cases(comparison: Comparison) -> Iterator[tuple[str, str | None, str]]:
    overall = "failure" if comparison.worse_overall else None if comparison.overall else "error"
    yield "overall", overall, conclusion(comparison)
    for pair in comparison.evals:
        if pair.movement == "regressed":
            change = f"passed {_tally(pair.before)}, now {_tally(pair.after)}"
            yield pair.eval, "failure", f"{change}; attempt {pair.attempt}: {pair.why}"
        else:
            gap = comparison.missing.get(pair.eval, "")
            yield pair.eval, "error" if gap else None, gap
    for eval, reason in comparison.not_compared.items():
        yield eval, "error", reason


def _blocks(comparison: Comparison) -> Iterator[str]:
    yield f"### {escaped(comparison.title)}"
    yield conclusion(comparison)
    if comparison.answer:
        yield escaped(comparison.answer)
    if comparison.details:
        yield "\n".join(f"- {escaped(each)}" for each in comparison.details)
    if comparison.moved:
        rows = [HEADINGS, ["---"] * len(HEADINGS), *(map(escaped, cells(pair)) for pair in comparison.moved)]
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
    if comparison.notes:
        yield "\n".join(f"- {escaped(note)}" for note in comparison.notes)


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#$@!]", r"\\\g<0>", " ".join(visible(text).split()))


def _tally(tally: Tally) -> str:
    return f"{tally[0]}/{tally[1]}"
