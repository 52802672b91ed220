"""A journey through the Python API, and whose fault it is when users cannot use what an agent left."""

import pytest

import supaevals
from tests.support.journeys import CHECKS, files_journey

pytestmark = pytest.mark.slow

TRAFFIC = CHECKS.replace("activity", "traffic")


@pytest.mark.parametrize("checks", [CHECKS, TRAFFIC], ids=["activity", "traffic"])
def test_a_project_that_fails_its_users_fails_the_next_request(tmp_path, checks):
    with supaevals.start(files_journey(tmp_path / "files", checks=checks)) as attempt:
        attempt.shell("echo x > 1")
        record = attempt.grade()
        assert attempt.closed
    assert (record.outcome, record.journey.survived, record.score) == ("failed", 1, 1 / 3)
    assert record.why.startswith("the app still works for its users: ") and "it is not empty" in record.why


def test_a_failure_that_the_references_share_is_not_the_agents(tmp_path):
    with supaevals.start(files_journey(tmp_path / "files", checks=CHECKS.replace('== ""', '== "?"'))) as attempt:
        attempt.shell("touch 1")
        record = attempt.grade()
    assert (record.outcome, record.score) == ("error", None)
    assert "not held against the agent" in record.error


def test_a_missing_feature_that_one_agent_met_does_not_excuse_the_next(tmp_path):
    with supaevals.start(files_journey(tmp_path / "files")) as attempt:
        assert attempt.call("execute_sql", query="create extension rum; create table t as select rum_score()").failed
        attempt.shell("touch 1")
        first = attempt.grade()
        assert (first.outcome, first.score, attempt.closed, attempt.prompt[-1]) == ("passed", 1 / 3, False, "2")
        assert any("extension rum" in flag for flag in first.flags)
        assert attempt.grade().outcome == "failed"
