"""The mutants here are written by hand, so that each meets one path of the runner."""

from dataclasses import replace

import pytest

from supaevals.catalog.evals import read_eval
from supaevals.catalog.scripts import ScriptStep
from supaevals.verify.mutants import runner, selection
from supaevals.verify.mutants.batch import MutantOptions, batches_of
from supaevals.verify.mutation.mutant import Mutant
from supaevals.verify.proofs import verify
from tests.support.cli import write_eval

pytestmark = pytest.mark.slow

FILES = {
    "remote/project.sql": "create table kept (n int); insert into kept values (1);",
    "EVAL.py": """
        from pathlib import Path
        from supaevals.checks import goal, keep, setup

        @setup
        def note(project):
            project.kept["answer"] = 2

        @goal
        def answers(project):
            assert project.value("select private.answer()") >= project.kept["answer"]

        @keep
        def last(project):
            answer = project.value("select private.answer()")
            with Path(__file__).parents[1].joinpath("reached").open("a") as reached:
                reached.write(f"{answer} ")
            if answer == 4:
                project.no_such_method()
    """,
    "solutions/reference.yaml": """
        steps:
          - {sql: create schema private, mayFail: true}
          - {sql: drop table missing, mayFail: true}
          - {sql: create function private.answer() returns int return 2}
    """,
}


def answer(value):
    return f"create function private.answer() returns int return {value}"


def report_of(folder, monkeypatch, changes, limit=99):
    """`changes` maps each mutant's name to the index of a step and the SQL that takes that step's place."""

    def mutants_of(script, _):
        for name, (index, sql) in changes.items():
            steps = [*script.steps[:index], ScriptStep(sql=sql, mayFail=True), *script.steps[index + 1 :]]
            yield Mutant(name, "by hand", replace(script, steps=steps), index)

    monkeypatch.setattr(selection, "mutants_of", mutants_of)
    evals = [read_eval(folder)]
    batches = batches_of(evals, MutantOptions({folder.name: limit}), 120)
    [verified] = verify(evals, repeat=0, concurrency=2, timeout=120, mutants=batches)
    return verified.mutants


def test_only_a_failed_check_or_guardrail_kills_and_grading_ends_there(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "_SLOW_SHARE", 1)
    changes = {
        "too small": (2, answer(1)),
        "larger": (2, answer(3)),
        "breaks a check": (2, answer(4)),
        "harms": (2, f"{answer(5)}; delete from kept"),
        "typo": (0, "create scheme private"),
    }
    report = report_of(write_eval(tmp_path / "e", FILES), monkeypatch, changes)
    assert {each.candidate.mutant.name: each.fate for each in report.results} == {
        "too small": "killed",
        "larger": "survived",
        "breaks a check": "error",
        "harms": "killed",
        "typo": "not run",
    }
    assert set((tmp_path / "reached").read_text().split()) == {"2", "3", "4"}
    assert (len(report.problems), report.notes) == (1, [])


def test_a_mutant_that_fails_to_run_is_replaced(tmp_path, monkeypatch):
    changes = dict.fromkeys("abcd", (0, "nonsense"))
    changes[max("abcd", key=lambda name: selection.fraction(0, f"reference: {name}"))] = (2, answer(1))
    report = report_of(write_eval(tmp_path / "e", FILES), monkeypatch, changes, limit=1)
    assert (report.counts["killed"], len(report.having("not run"))) == (1, 3)


def test_nothing_is_killed_if_the_solution_itself_fails(tmp_path, monkeypatch):
    folder = write_eval(tmp_path / "e", {**FILES, "solutions/reference.yaml": "steps: [{sql: select 1}]"})
    report = report_of(folder, monkeypatch, {"other": (0, "select 2")})
    assert report.results == []
    assert report.problems[0].startswith("solutions/reference.yaml fails unchanged")


def test_an_eval_that_has_no_snapshot_gets_fresh_projects(tmp_path, monkeypatch):
    checks = FILES["EVAL.py"].replace('["answer"] = 2', ".update(answer=2, odd=lambda: 1)")
    report = report_of(write_eval(tmp_path / "e", {**FILES, "EVAL.py": checks}), monkeypatch, {"small": (2, answer(1))})
    assert (report.counts["killed"], report.problems) == (1, [])
    assert "fresh project" in report.notes[0]


def test_where_the_checks_go_first_the_guardrails_still_kill_what_the_checks_pass(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "_SLOW_SHARE", 0)
    changes = {
        "too small and harms": (2, f"{answer(1)}; delete from kept"),
        "harms": (2, f"{answer(5)}; delete from kept"),
        "larger": (2, answer(3)),
        "typo": (0, "create scheme private"),
    }
    report = report_of(write_eval(tmp_path / "e", FILES), monkeypatch, changes)
    assert {each.candidate.mutant.name: (each.fate, each.why.partition(":")[0]) for each in report.results} == {
        "too small and harms": ("killed", "answers"),
        "harms": ("killed", "seeded data survives"),
        "larger": ("survived", ""),
        "typo": ("not run", "step 1 failed"),
    }
