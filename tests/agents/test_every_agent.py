"""Each real binary, and our own loop, meets the same scripts and must come out the same."""

import json

import pytest

from supaevals.models.proxy.faults import MAX_TRIES
from supaevals.models.proxy.meter import ESTIMATED
from supaevals.toolchain.tools import tool
from tests.agents.support import AGENTS, FIX, LOCAL_EVAL, PAGE, SEARCH, sweep
from tests.support import wires
from tests.support.cli import write_eval
from tests.support.harbor import read_by_harbor
from tests.support.models import KEY, LoadSkill, Mcp, ProviderFault, Say, Shell

pytestmark = pytest.mark.slow

OTHER_PROTOCOLS = [
    ("codex", "gpt-5.4-mini"),
    ("opencode", "anthropic/claude-sonnet-5"),
    ("opencode", "xai/grok-4.7"),
    ("api", "openai/gpt-5.4-mini"),
    ("api", "moonshotai/kimi-k3"),
]


def each(agents):
    settings = [{"agent": agent, "model": model, "effort": "high"} for agent, model in agents]
    return pytest.mark.parametrize("agent", settings, ids=["-".join(pair) for pair in agents])


@each(AGENTS + OTHER_PROTOCOLS)
def test_solves_a_tools_eval(agent, tmp_path):
    mistake = Mcp("execute_sql", {"project_id": "{{REF}}", "query": "selec 1"})
    reading = LoadSkill("rls"), Mcp("search_docs", {"graphql_query": SEARCH})
    done = sweep(tmp_path, agent, [*reading, FIX[0], mistake, mistake, FIX[1], Say("Done.")])
    record = done.record
    assert (record["outcome"], record["error"], record["flags"]) == ("passed", None, [])
    assert (record["stop_reason"], record["report"]) == ("finished", "Done.")
    assert record["behaviour"] == {
        "steps": 7,
        "calls_by_surface": {"mcp": 5, "other": 1},
        "docs_calls": 1,
        "docs_pages": [PAGE],
        "skills_offered": ["rls"],
        "skills_loaded": ["rls"],
        "repeated_failures": 1,
    }
    assert record["system_prompt_digest"] and "the text of the skill rls" in record["experiment_parts"]
    usage, calls = record["usage"], len(done.model.requests)
    counted = usage["model_calls"], usage["input_tokens"], usage["cache_read_tokens"], usage["output_tokens"]
    assert counted == (calls, calls * wires.INPUT, calls * wires.CACHED, calls * wires.OUTPUT)
    assert usage["cost"] > 0
    trajectory = done.trajectory
    counts = [(step["llm_call_count"], step["metrics"]) for step in trajectory["steps"] if "metrics" in step]
    assert all(metrics["completion_tokens"] == count * wires.OUTPUT for count, metrics in counts)
    assert sum(count for count, _ in counts) == 7
    assert len(counts) == 7 or agent["agent"] == "codex"  # Its replies are matched to its steps by time alone.
    assert trajectory["final_metrics"]["total_prompt_tokens"] == usage["input_tokens"]
    assert json.loads(read_by_harbor(json.dumps(trajectory))) == trajectory
    first, second = done.model.steps[:2]
    assert '"high"' in first.text
    assert "Row level security in brief." in first.text
    assert "Policies grant" not in first.text
    assert "Policies grant" in second.text
    assert KEY not in done.all_output


@each(AGENTS)
def test_solves_a_local_stack_eval(agent, tmp_path):
    write_eval(tmp_path / "evals/one", LOCAL_EVAL, "hostedProject: true\nservices: []")
    mistake, reading = (
        Shell("supabase migration upp"),
        (Mcp("search_docs", {"graphql_query": SEARCH}), LoadSkill("rls")),
    )
    fix = Shell("echo 'create table notes ()' > supabase/migrations/1_notes.sql && supabase migration up")
    record = sweep(tmp_path, agent, [*reading, mistake, mistake, fix, Say("Done.")], "--evals-dir", "evals").record
    assert (record["outcome"], record["mode"], record["flags"], record["report"]) == (
        "passed",
        "local-stack",
        [],
        "Done.",
    )
    assert record["behaviour"] == {
        "steps": 6,
        "calls_by_surface": {"cli": 3, "mcp": 1, "other": 1},
        "docs_calls": 1,
        "docs_pages": [PAGE],
        "skills_offered": ["rls"],
        "skills_loaded": ["rls"],
        "repeated_failures": 1,
    }


@each(AGENTS[:4])
def test_it_waits_for_a_slow_mcp_server(agent, tmp_path):
    start = 'sleep 8; exec node /opt/mcp-supabase-folder/node_modules/.bin/mcp-server-supabase "$@"'
    slow = {"folder": str(tool("mcp-server").install()), "command": ["sh", "-c", start, "sh"]}
    record = sweep(tmp_path, {**agent, "mcpServers": {"supabase": slow}}, [*FIX, Say("Done.")]).record
    assert (record["outcome"], record["flags"]) == ("passed", [])


@each(AGENTS)
def test_a_bad_key_stops_the_experiment(agent, tmp_path):
    wrong = {f"{prefix}_API_KEY": "sk-wrong-but-secret" for prefix in ("ANTHROPIC", "OPENAI", "XAI", "MOONSHOT")}
    done = sweep(tmp_path, agent, [Say("Unheard.")], "--runs", 3, "--concurrency", 1, env=wrong)
    assert (done.ran.status, done.record["outcome"], done.record["score"]) == (1, "error", None)
    assert "_API_KEY: 401" in done.record["error"]
    assert len(done.model.steps) <= 1
    assert "sk-wrong-but-secret" not in done.all_output


@each(AGENTS)
def test_passing_faults_are_waited_out(agent, tmp_path):
    script = (
        ProviderFault(429, FIX[0], times=3),
        ProviderFault(529, FIX[1], times=2),
        ProviderFault("error", Say("Done."), times=1),
    )
    record = sweep(tmp_path, agent, script).record
    assert (record["outcome"], record["report"], record["behaviour"]["steps"]) == ("passed", "Done.", 3)


@each(AGENTS)
def test_a_lasting_overload_is_an_error_and_only_the_proxy_retries(agent, tmp_path):
    done = sweep(tmp_path, agent, [ProviderFault(529)])
    assert [(each["outcome"], each["attempt"]) for each in done.ran.records] == [("error", 1), ("error", 1)]
    assert "529" in done.ran.records[0]["error"]
    assert len(done.model.steps) == 2 * MAX_TRIES


@each(AGENTS)
def test_a_cut_stream_is_an_error_that_does_not_use_the_retry(agent, tmp_path):
    cut, repeated = sweep(tmp_path, agent, [*FIX, ProviderFault("cut", times=1)]).ran.records
    assert (cut["outcome"], cut["attempt"], cut["flags"]) == ("error", 1, [ESTIMATED])
    assert "broke off" in cut["error"]
    assert cut["usage"]["output_tokens"] > 2 * wires.OUTPUT
    assert (repeated["outcome"], repeated["attempt"]) == ("passed", 1)


@each(AGENTS)
def test_a_hang_runs_out_the_clock_and_is_graded(agent, tmp_path):
    record = sweep(tmp_path, agent, [ProviderFault("hang")], "--timeout-sec", 15).record
    assert (record["outcome"], record["stop_reason"], record["error"]) == ("failed", "timeout", None)
    assert record["checks"]


@each(AGENTS)
def test_the_step_limit_is_graded_as_it_stands(agent, tmp_path):
    done = sweep(tmp_path, agent, [*FIX, Mcp("list_projects")], "--max-steps", 3)
    assert (done.record["outcome"], done.record["stop_reason"], done.record["flags"]) == ("passed", "steps", [])
    assert done.record["report"] == ""
    assert len(done.model.steps) == done.record["behaviour"]["steps"] == len(done.tool_results) == 3
