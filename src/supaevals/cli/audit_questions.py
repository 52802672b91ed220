"""Asks the owner the audit's questions in the terminal, and saves the answers."""

from pathlib import Path

from supaevals.audit import wording
from supaevals.audit.answers import apply_answers, write_answer
from supaevals.audit.findings import Report
from supaevals.audit.intent import Intent
from supaevals.cli.reading import say
from supaevals.cli.terminal import console, plain
from supaevals.core.errors import InputError

_REPLIES = {"y": True, "yes": True, "n": False, "no": False, "": None, "s": None, "skip": None}


def ask_questions(report: Report) -> None:
    """Each answer is saved at once. All of this goes to standard error, since standard output may hold JSON."""
    path, count = Path(report.answers_file), len(report.questions)
    say(f"The audit has {count} question{'s' * (count > 1)} for you. Your answers go into {path}.", stderr=True)
    has_saved = False
    try:
        for number, question in enumerate(report.questions, 1):
            sentences = " ".join(wording.sentences(question.finding, report))
            say("", f"{number}/{count}. {sentences}", stderr=True, style="bold")
            say(f"{question.finding.why} {question.guess}".strip(), stderr=True, style="dim")
            if (meant := _reply()) is not None:
                write_answer(path, question, meant=meant)
                has_saved = True
    except (EOFError, KeyboardInterrupt):
        pass
    except InputError as error:
        say(str(error), stderr=True)
    say("", stderr=True)
    if has_saved:
        apply_answers(report, Intent(path))


def _reply() -> bool | None:
    while True:
        typed = console(stderr=True).input(plain("Is that meant? y(es), n(o), Enter to skip, q to stop: "))
        if (reply := typed.strip().lower()) in _REPLIES:
            return _REPLIES[reply]
        if reply in ("q", "quit"):
            raise EOFError
