"""Questions, the answers in audit.yaml, and the verdict. Nothing here needs a database."""

import io
import json
import random

import pytest
import yaml

from supaevals.audit import formats, sarif, wording
from supaevals.audit.answers import answer_lines, apply_answers, write_answer
from supaevals.audit.findings import AccessRow, Decision, Finding, Location, Question, Report
from supaevals.audit.intent import Intent
from supaevals.audit.locations import definitions
from supaevals.audit.severity import Exposure
from supaevals.cli.audit_questions import Interview
from supaevals.cli.audit_view import show_report
from supaevals.core.errors import InputError
from supaevals.core.project import SqlFile
from tests.support.cli import write_files


def finding(name="public.orders", who="anyone", verb="select", data="personal", columns=("address",), **more):
    exposures = (Exposure(who, (verb,), data, columns),)
    return Finding(name, "A summary.", "access", "select 1;", why="A cause.", exposures=exposures, **more)


def settled(path, *questions):
    report = Report("db", questions=list(questions))
    apply_answers(report, Intent(path))
    return report


def test_only_a_report_with_nothing_left_open_is_ok():
    assert (Report("db", notes=["Scope."]).verdict, Report("db").headline) == ("ok", "OK.")
    for report in (Report("db", unchecked=["It timed out."]), Report("db", questions=[Question(finding())])):
        assert (report.verdict, report.headline[:11]) == ("incomplete", "Incomplete:")
        report.findings.append(finding())
        assert report.verdict == "needs-attention"


def test_findings_come_worst_first():
    by_severity = {
        "low": finding(who="user", verb="insert", data="general"),
        "medium": finding(data="general"),
        "high": finding(who="owner", verb="update", data="money"),
        "critical": finding(who="signed-in"),
    }
    report = Report("db", findings=list(by_severity.values()))
    apply_answers(report, Intent())
    assert [(each.severity, each) for each in report.findings] == list(by_severity.items())[::-1]


FILES = [
    "",
    "# only a remark",
    "{} # a remark\n",
    "# a remark\nanyone:\n    read:\n    - a # one\n    - b # two\n# three\nschemas: api",
    "\ufeffAnon: # a remark\r\n  Select: a # one\r\nnot_meant: # two\r\n",
    "anyone: {read: [a, b,], insert: } # a remark\nsignedIn:\n  read:\n  update: ~ # one\nnotMeant: {}\n",
    "ownRow:\n  update: [\n    a.b, # a remark\n    c.d # one\n  ]\n",
]
NAMES = ["public.orders", "api.items", "public.null", "public.a: b #c", "public.a.b*", 'public."é"', "buckets.x-y"]


@pytest.mark.parametrize("text", FILES)
def test_answers_are_added_to_any_file_and_its_remarks_stay(tmp_path, text):
    dice = random.Random(text)
    path = write_files(tmp_path, {"audit.yaml": text.encode()}) / "audit.yaml"
    questions = [
        Question(
            finding(name, dice.choice(["anyone", "signed-in", "user", "owner"]), dice.choice(["select", "update"]))
        )
        for name in dice.sample(NAMES, len(NAMES))
    ]
    answers = [dice.random() < 0.5 for _ in questions]
    for count, (question, meant) in enumerate(zip(questions, answers, strict=True), 1):
        write_answer(path, question, meant=meant)
        assert len(settled(path, *questions).questions) == len(questions) - count
    refused = {each.finding.object for each, meant in zip(questions, answers, strict=True) if not meant}
    assert {each.object for each in settled(path, *questions).findings} == refused
    after = path.read_bytes().decode()
    assert all(remark in after for remark in ("a remark", "# one", "# two", "# three", "\ufeff") if remark in text)
    assert after.count("\r\n") == (after.count("\n") if "\r" in text else 0)


def test_an_answer_covers_only_what_was_asked(tmp_path):
    path = tmp_path / "audit.yaml"
    path.write_text(answer_lines(Question(finding(who="signed-in")), meant=True))
    wider = [Question(finding()), Question(finding(who="signed-in", verb="delete"))]
    assert len(settled(path, Question(finding(who="signed-in")), *wider).questions) == 2
    path.write_text(answer_lines(Question(finding(who="signed-in")), meant=False))
    assert settled(path, Question(finding())).verdict == "needs-attention"


def test_a_shared_list_or_a_contradiction_is_refused(tmp_path):
    text = "anyone:\n  read: &both [a]\n  delete: *both\n"
    path = write_files(tmp_path, {"audit.yaml": text}) / "audit.yaml"
    with pytest.raises(InputError, match="by hand"):
        write_answer(path, Question(finding()), meant=True)
    assert path.read_text() == text
    path.write_text("anyone: {read: a}\nnotMeant: {anyone: {read: a}}")
    with pytest.raises(InputError, match="both meant and not meant"):
        Intent(path)


def test_the_terminal_asks_and_saves(tmp_path, monkeypatch):
    path = tmp_path / "supabase/audit.yaml"
    report = Report("db", questions=[Question(finding(f"public.{name}")) for name in "abcd"], answers_file=str(path))
    monkeypatch.setattr("sys.stdin", io.StringIO("what\nY\nno\n\n"))
    assert Interview().ask(report)
    assert yaml.safe_load(path.read_text()) == {"anyone": {"read": ["a"]}, "notMeant": {"anyone": {"read": ["b"]}}}
    assert ([each.object for each in report.findings], len(report.questions)) == (["public.b"], 2)


def test_a_question_on_several_tables_names_their_columns_and_is_asked_for_each(tmp_path, monkeypatch, capsys):
    parts = tuple(Question(finding(f"public.{name}", columns=(f"{name}_column",))) for name in "ab")
    both = Question(finding("public.a"), parts=parts)
    report = Report("db", questions=[both], answers_file=str(tmp_path / "audit.yaml"))
    show_report(report)
    for text in (capsys.readouterr().out, formats.as_html(report), formats.as_markdown(report).replace("\\", "")):
        assert all(words in " ".join(text.split()) for words in ("a_column in a", "b_column in b", "for one alone"))
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n\nn\n"))
    interview = Interview()
    assert not interview.ask(report)
    assert not interview.ask(report), "What was skipped is not asked again."
    assert (report.questions, (tmp_path / "audit.yaml").read_text()) == ([parts[1]], "anyone:\n  read: [a]\n")


@pytest.mark.parametrize(
    ("before", "typed", "is_saved"), [("", "y", True), ("", "n", False), ("signedIn: {read: orders}\n", "y", False)]
)
def test_a_decision_is_the_owners_and_never_contradicts_the_file(tmp_path, monkeypatch, before, typed, is_saved):
    path = write_files(tmp_path, {"audit.yaml": before}) / "audit.yaml"
    decision = Decision("Who should?", "If only your server should", "notMeant: {signedIn: {read: [orders]}}")
    hole = finding(decision=decision, advice=f"Add {decision.line}.")
    report = Report("db", [hole], answers_file=str(path))
    prompt = wording.agent_prompt(hole, report)
    assert ("Who should?" in prompt, "notMeant" in prompt) == (True, False)
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{typed}\n"))
    assert Interview().ask(report) == is_saved
    assert Intent(path).refuses("signed-in", "select", "public.orders") == is_saved


def test_every_format_speaks_plainly_and_keeps_names_as_text(capsys):
    name = "public.<i>[x](y){0}\x1b[31m"
    hole = finding(name, fix="select '```';", location=Location("a b.sql", 3))
    access = [AccessRow(["public.fine", name], "read", "read", "read")]
    report = Report("db", [hole], [Question(finding(name + "2"))], access)
    assert wording.sentences(finding(), report) == [
        "Anyone on the internet, without signing in, can read address in orders."
    ]
    show_report(report)
    terminal, page, markdown = capsys.readouterr().out, formats.as_html(report), formats.as_markdown(report)
    for text in (terminal, page, markdown, formats.as_json(report), sarif.as_sarif(report)):
        assert "without signing in" in text
        assert "\x1b" not in text
    assert "<i>" not in page
    assert "````sql\nselect '```';\n````" in markdown
    assert "| fine | read | read | read |" in markdown
    assert (terminal.count("[!] read"), page.count("[!] read"), markdown.count(r"**\[\!\] read**")) == (2, 2, 2)
    result, question = json.loads(sarif.as_sarif(report))["runs"][0]["results"]
    assert r"\[x\](y){{0}}" in result["message"]["text"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "a%20b.sql"}
    assert (result["level"], question["level"]) == ("error", "note")


def test_an_object_is_placed_where_it_was_last_defined(tmp_path):
    first = 'create table a ();\nCREATE TABLE IF NOT EXISTS "api"."B b" ();\ncreate function f() returns int;'
    second = "-- create table a ();\n/* create\nview a */\ncreate or replace function public.F();\n"
    second += "alter table old rename to c;\ninsert into storage.buckets (id)\nvalues ('scans');"
    folder = tmp_path / "supabase/migrations"
    found = definitions([SqlFile(str(folder / "1_a.sql"), first), SqlFile(str(folder / "2_b.sql"), second)])
    names = ("public.a", "api.B b", "public.f", "public.c", "buckets.scans")
    assert [str(found[name]).removeprefix("supabase/migrations/") for name in names] == [
        *("1_a.sql:1", "1_a.sql:2", "2_b.sql:4", "2_b.sql:5", "2_b.sql:7")
    ]
