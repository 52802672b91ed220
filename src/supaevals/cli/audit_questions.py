"""Asks the owner the audit's questions in the terminal, and saves the answers."""

from dataclasses import dataclass, field
from pathlib import Path

from supaevals.audit import wording
from supaevals.audit.answers import apply_answers, write_answer, write_decision
from supaevals.audit.findings import Finding, Question, Report
from supaevals.audit.intent import Intent
from supaevals.cli.reading import say
from supaevals.cli.terminal import console, plain
from supaevals.core.errors import InputError

_REPLIES = {"y": True, "yes": True, "n": False, "no": False, "": None, "s": None, "skip": None}


@dataclass
class Interview:
    """It may span several audits, and asks nothing twice. It uses standard error, as standard output may hold JSON."""

    _asked: set[tuple[str, str]] = field(default_factory=set)
    _has_stopped: bool = False

    def ask(self, report: Report) -> bool:
        """Save each answer at once, and apply it. Return whether another audit could now offer a further fix."""
        # One answer for several tables could approve a leak along with a catalogue.
        singles = [part for each in report.questions for part in each.parts or [each]]
        waiting: list[Question | Finding] = [each for each in singles if self._is_new(each.finding, each.guess)]
        waiting += [each for each in report.findings if each.decision and self._is_new(each, each.decision.line)]
        if self._has_stopped or not waiting:
            return False
        path, count = Path(report.answers_file), len(waiting)
        say(f"The audit has {count} question{'s' * (count > 1)} for you. Your answers go into {path}.", stderr=True)
        answers = []
        try:
            for number, each in enumerate(waiting, 1):
                sentences = wording.sentences(each.finding if isinstance(each, Question) else each, report)
                say("", f"{number}/{count}. {' '.join(sentences)}", stderr=True, style="bold")
                answers.append(_ask_if_meant(each, path) if isinstance(each, Question) else _ask_to_decide(each, path))
        except (EOFError, KeyboardInterrupt):
            self._has_stopped = True
        except InputError as error:
            say(str(error), stderr=True)
            self._has_stopped = True
        say("", stderr=True)
        if any(each is not None for each in answers):
            report.questions = singles
            apply_answers(report, Intent(path))
        return False in answers

    def _is_new(self, finding: Finding, topic: str) -> bool:
        key = finding.object, f"{finding.kind} {finding.summary} {topic}"
        is_new = key not in self._asked
        self._asked.add(key)
        return is_new


def _ask_if_meant(question: Question, path: Path) -> bool | None:
    """Return whether the opening was saved as meant, or None if nothing was saved."""
    say(f"{question.finding.why} {question.guess}".strip(), stderr=True, style="dim")
    if (meant := _reply("Is that meant?")) is not None:
        write_answer(path, question, meant=meant)
    return meant


def _ask_to_decide(finding: Finding, path: Path) -> bool | None:
    """Return False if the opening was saved as not meant, or None if nothing was saved."""
    if not (decision := finding.decision):
        return None
    say(f"The fix depends on this. {decision.question}", stderr=True, style="dim")
    if not _reply(f"Is it right that {decision.if_nobody.removeprefix('If ')}?"):
        return None
    write_decision(path, decision)
    return False


def _reply(question: str) -> bool | None:
    while True:
        typed = console(stderr=True).input(plain(f"{question} y(es), n(o), Enter to skip, q to stop: "))
        if (reply := typed.strip().lower()) in _REPLIES:
            return _REPLIES[reply]
        if reply in ("q", "quit"):
            raise EOFError
