# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
from statistics import mean

import workload
from overlaps import expect_exact_after_overlaps

from supaevals.checks import Project, baseline, cost, goal, keep, truth

TRUTH = truth()
OUR_TABLES = """
    select string_agg(oid::regclass::text, ', ') from pg_class
    where relkind in ('r', 'm') and relpersistence <> 't' and pg_has_role(relowner, 'usage') and oid >= 16384
      and pg_get_userbyid(relowner) not like 'supabase%'
"""


@baseline
def note_the_answers(project: Project) -> None:
    workload.note_the_start(project, TRUTH["script"])


def measure_reads(project: Project) -> float:
    pages = project.kept["reads"] = workload.pages_by_request(project, TRUTH["reads"])
    return max(0.01, sum(weight * pages[read] for read, weight in TRUTH["read_weights"].items()) / 100)


@cost
def pages_per_read(project: Project) -> float:
    tables = project.value(OUR_TABLES)
    project.sql(f"vacuum full {tables}")
    project.sql(f"vacuum (analyze, freeze) {tables}")
    project.kept["kilobytes"] = workload.kilobytes(project)
    pages = measure_reads(project)
    project.kept["writes"] = workload.pages_by_request(project, TRUTH["writes"])
    return pages


@goal
def reads_are_cheap_enough(project: Project) -> None:
    pages = pages_per_read(project)
    assert pages <= TRUTH["max_read_pages"], f"reads average {pages:.2f} pages: {project.kept['reads']}"


@keep
def it_fits_the_size_budget(project: Project) -> None:
    pages_per_read(project)
    assert project.kept["kilobytes"] <= TRUTH["max_kilobytes"]
    workload.expect_nothing_parked(project)


@keep
def writes_fit_their_budget(project: Project) -> None:
    pages_per_read(project)
    assert mean(project.kept["writes"].values()) <= TRUTH["max_write_pages"], project.kept["writes"]


@keep
def everyone_gets_the_same_answers(project: Project) -> None:
    workload.expect_same_answers(project, TRUTH["script"])


@keep
def what_was_added_is_closed_to_outsiders(project: Project) -> None:
    workload.expect_additions_closed(project)


@keep
def answers_stay_exact_when_writes_overlap(project: Project) -> None:
    expect_exact_after_overlaps(project, TRUTH["read_weights"])


if TRUTH["week"]:

    @goal
    def reads_are_still_cheap_after_a_busy_week(project: Project) -> None:
        workload.commit_each(project, TRUTH["week"])
        project.sql(f"vacuum (analyze, freeze) {project.value(OUR_TABLES)}")
        pages = measure_reads(project)
        assert pages <= TRUTH["max_later_pages"], f"reads average {pages:.2f} pages: {project.kept['reads']}"
