"""How reading results scales: `leaderboard` and `web --out`, as whole commands, on made-up attempts.

    .venv/bin/python benchmarks/results.py [--attempts 1000 10000] [--keep DIR]

Each sweep is 20 experiments on 100 evals, with one retry. An attempt has 8 checks and 12 tool calls.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice, product
from pathlib import Path
from typing import get_args

from supaevals.catalog.vocabulary import Product, Stage, Topic
from supaevals.core.trajectory import AgentIdentity, ToolCall, Trajectory
from supaevals.results import store
from supaevals.results.record import Behaviour, CheckResult, Record, Usage, verdict

EXPERIMENTS, EVALS, CHECKS, CALLS = 20, 100, 8, 12
FRONT_PAGE = ("index.html", "site.css", "site.js", "icon.svg")
SENTENCE = "The policy on the notes table lets each user read only the rows that they own. "


def made_up_records() -> Iterator[Record]:
    chance = random.Random(0)
    for sweep in count():
        for eval, experiment in product(range(EVALS), range(EXPERIMENTS)):
            for attempt in (1, 2):
                record = made_up(chance, sweep, eval, experiment, attempt)
                yield record
                if record.outcome == "passed":
                    break


def made_up(chance: random.Random, sweep: int, eval: int, experiment: int, attempt: int) -> Record:
    passes = chance.random() < 0.2 + 0.5 * (eval % 7) / 6 + 0.25 * experiment / EXPERIMENTS
    checks = [CheckResult(name=f"check number {n}", passed=passes or n > 0, notes=SENTENCE) for n in range(CHECKS)]
    outcome, score = verdict(checks)
    filing, skills = random.Random(eval), ["supabase"] * (experiment % 2)
    return Record(
        eval=f"made-up-eval-{eval:03}",
        experiment=f"made-up-{experiment:02}",
        run=1,
        attempt=attempt,
        outcome=outcome,
        score=score,
        seconds=chance.uniform(30, 300),
        checks=checks,
        report=SENTENCE * 6,
        usage=Usage(input_tokens=200_000, output_tokens=4_000, cost=chance.uniform(0.02, 0.1) * (1 + experiment)),
        behaviour=Behaviour(steps=CALLS, docs_calls=chance.randrange(3), skills_offered=skills, skills_loaded=skills),
        id=f"{chance.getrandbits(32):08x}",
        sweep=f"sweep-{sweep:03}",
        started_at=datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=sweep),
        stage=filing.choice(get_args(Stage)),
        suite="benchmark",
        product=filing.sample(get_args(Product), 2),
        topic=filing.sample(get_args(Topic), 2),
        prompt=SENTENCE * 6,
        agent="command",
        model=f"made-up-model-{experiment // 2}",
        eval_digest=str(eval),
        experiment_digest=str(experiment),
        tools={"supaevals": "0.1.0", "postgres": "17.6", "mcp-server": "0.13.0", "node": "24.1.0"},
    )


def write_results(results: Path, attempts: int) -> None:
    trajectory = Trajectory(agent=AgentIdentity(name="made-up", version="0"))
    for number in range(CALLS):
        call = ToolCall(tool_call_id=str(number), function_name="execute_sql", arguments={"query": SENTENCE * 2})
        trajectory.add("agent", SENTENCE, [call])
        trajectory.answer(call.tool_call_id, SENTENCE * 10, failed=number == 3)
    steps = trajectory.to_json()
    for record in islice(made_up_records(), attempts):
        folder = store.attempt_folder(results, record)  # Not store.save, which waits for the disk each time.
        folder.mkdir(parents=True)
        (folder / store.RECORD).write_text(record.model_dump_json())
        (folder / store.TRAJECTORY).write_text(steps)


def timed(*arguments: object) -> str:
    started = time.monotonic()
    command = subprocess.Popen([sys.executable, "-m", "supaevals", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(command.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    cpu = used.ru_utime + used.ru_stime
    return f"{time.monotonic() - started:.2f} s, {cpu:.2f} CPU-s, {used.ru_maxrss / 1024:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--attempts", type=int, nargs="+", default=[1_000, 10_000])
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the results and the sites there")
    options = parser.parse_args()
    print("| attempts | `leaderboard` | `web --out` | front page |\n|---|---|---|---|")
    for attempts in options.attempts:
        with tempfile.TemporaryDirectory() as scratch:
            results, site = (Path(options.keep or scratch, f"{name}-{attempts}") for name in ("results", "site"))
            write_results(results, attempts)
            times = timed("leaderboard", "--results", results), timed("web", "--results", results, "--out", site)
            size = sum((site / name).stat().st_size for name in FRONT_PAGE)
            print(f"| {attempts:,} | {' | '.join(times)} | {size / 1000:.0f} kB |", flush=True)


if __name__ == "__main__":
    main()
