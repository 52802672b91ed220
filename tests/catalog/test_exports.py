import json
from datetime import UTC, datetime

import pytest

from supaevals.catalog.check_files import CheckFile
from supaevals.catalog.experiments import Settings
from supaevals.catalog.files import parse_yaml
from supaevals.catalog.logs import read_logs
from supaevals.catalog.prompts import FrontMatter
from supaevals.core.errors import InputError

MOMENT = datetime(2026, 1, 1, 10, 0, 0, 123000, UTC)
ROW = {
    "id": "a1",
    "timestamp": 1767261600123000,
    "event_message": "deadlock detected",
    "identifier": "abc",
    "metadata": [{"parsed": [{"error_severity": "ERROR"}]}],
}


def logs_of(tmp_path, text):
    (tmp_path / "logs.jsonl").write_text(text)
    return read_logs(tmp_path / "logs.jsonl")


@pytest.mark.parametrize(
    "written",
    [
        *(1767261600.123, 1767261600123, 1767261600123000, 1767261600123000000, 1.767261600123e15),
        *("1767261600123000", "1.767261600123E15", "2026-01-01 10:00:00.123000+00", "2026-01-01T10:00:00.123"),
        *("2026-01-01 10:00:00.123 UTC", "2026-01-01 15:30:00.123000000 +0530", "2026/01/01 5:00:00,123-05:00"),
    ],
)
@pytest.mark.parametrize("key", ["ts", "timestamp"])
def test_a_time_is_read_however_it_was_exported(tmp_path, key, written):
    assert logs_of(tmp_path, json.dumps({"source": "auth", key: written}))[0].ts == MOMENT


@pytest.mark.parametrize("text", [json.dumps(ROW), json.dumps([ROW], indent=2), json.dumps({"result": [ROW]})])
def test_an_export_keeps_its_columns_and_shows_its_source_and_level(tmp_path, text):
    (log,) = logs_of(tmp_path, text)
    assert (log.ts, log.source, log.level, log.message) == (MOMENT, "postgres_logs", "error", "deadlock detected")
    assert (log.id, log.metadata) == ("a1", {"identifier": "abc", "parsed": {"error_severity": "ERROR"}})


@pytest.mark.parametrize(
    ("columns", "source"),
    [
        ({"error_severity": "ERROR"}, "postgres_logs"),
        ({"method": "GET", "path": "/rest/v1/notes", "status_code": 200}, "edge_logs"),
        ({"method": "GET", "status_code": 200, "function_id": "f", "execution_time_ms": 9}, "function_edge_logs"),
        ({"function_id": "f", "event_type": "Boot"}, "function_logs"),
        ({"msg": "request completed", "path": "/token"}, "auth_logs"),
    ],
)
def test_the_columns_of_a_dashboard_page_show_the_source(tmp_path, columns, source):
    assert logs_of(tmp_path, json.dumps({"timestamp": 1767261600, **columns}))[0].source == source


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\n{"timestamp": 1767261600}', ":2: source is missing; add one"),
        ('{"source": "auth", "ts": 20260101}', ":1: ts: expected a time"),
        ('{"source": "auth", "ts": "2026-01-01 10:00 CST"}', ":1: ts: expected a time"),
        ('{"source": "auth", "mesage": "a"}', ":1: unknown key 'mesage'"),
        ('[{"source": "auth"}, 7]', ":1: item 2: expected a JSON object"),
    ],
)
def test_a_line_that_would_need_a_guess_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        logs_of(tmp_path, text)


def test_a_list_of_names_may_be_written_with_commas(tmp_path):
    text = "stage: build\nsuite: other\nproduct: database, Data API\ntopic: 'rls,sql,'\nmayOpen: notes, f(int, text)"
    meta = parse_yaml(text, tmp_path, FrontMatter)
    assert (meta.product, meta.topic) == (["database", "data-api"], ["rls", "sql"])
    assert meta.may_open == ["notes", "f(int, text)"]
    (check,) = parse_yaml(
        "checks:\n- name: a\n  http: GET /\n  status: 401, 403\n  lacks: a, b", tmp_path, CheckFile
    ).checks
    assert (check.status, check.lacks) == ([401, 403], ["a, b"])


def test_a_variable_is_the_text_that_was_written(tmp_path):
    settings = parse_yaml("env: {DEBUG: true, OFF: no, PORT: 010, RATE: 1.50, EMPTY: }", tmp_path, Settings)
    assert settings.env == {"DEBUG": "true", "OFF": "no", "PORT": "010", "RATE": "1.50", "EMPTY": ""}
