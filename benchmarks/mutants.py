"""Mutants a minute from `verify`, against `try` on each of the same mutants. Run it on an idle machine.

.venv/bin/python -m benchmarks.mutants [EVAL...] [--concurrency N] [--every N]

By default it takes every eval in tools mode that has mutants and no generator.
"""

import argparse
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.meters import COMMAND, own_cpu_meter
from supaevals.catalog.catalog import find_evals
from supaevals.sweep.executors.capacity import mutant_concurrency
from supaevals.verify.mutants.selection import candidates_of


def output_of(*arguments: object) -> object:
    return json.loads(subprocess.run([COMMAND, *map(str, arguments), "--json"], capture_output=True).stdout)


def write_scripts(verified: list[dict], folder: Path) -> list[tuple[str, Path, dict]]:
    """Write each mutant that `verify` played to a file. Return the eval, the file and what became of the mutant."""
    scripts = []
    for row in verified:
        mutants = {each.name: each.mutant for each in candidates_of(find_evals(names=[row["eval"]])[0])}
        for played in row["mutants_played"]:
            steps = [step.model_dump(exclude_defaults=True) for step in mutants[played["name"]].script.steps]
            path = folder / f"{len(scripts)}.yaml"
            path.write_text(json.dumps({"steps": steps}, ensure_ascii=False), encoding="utf-8")
            scripts.append((row["eval"], path, played))
    return scripts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("evals", nargs="*")
    parser.add_argument("--concurrency", type=int, default=mutant_concurrency(), help="for both ways")
    parser.add_argument("--every", type=int, default=30, help="give try only every Nth mutant, to save time")
    options = parser.parse_args()
    library = [eval for eval in find_evals() if eval.mode == "tools" and not eval.generator]
    names = options.evals or [eval.id for eval in library if candidates_of(eval)]
    evals, cpu_seconds = ",".join(names), own_cpu_meter()
    output_of("try", names[0], "reference")

    def now() -> tuple[float, float]:
        return time.monotonic(), cpu_seconds()

    started = now()
    verified = output_of("verify", "--only-mutants", "--eval", evals, "--concurrency", options.concurrency)
    spans = {"verify": (started, now())}
    with TemporaryDirectory() as folder, ThreadPoolExecutor(options.concurrency) as pool:
        scripts = write_scripts(verified, Path(folder))
        counts = {"verify": len(scripts), "try": len(scripts := scripts[:: options.every])}
        started = now()
        records = list(pool.map(lambda script: output_of("try", *script[:2]), scripts))
        spans["try"] = (started, now())

    expected = {"killed": "failed", "survived": "passed", "equivalent": "passed"}
    graded = [(played, each) for (*_, played), each in zip(scripts, records, strict=True) if played["fate"] in expected]
    disputed = [(played, record) for played, record in graded if record["outcome"] != expected[played["fate"]]]
    print(f"{evals}\n{counts} mutants, {options.concurrency} at a time; the two ways disagree on {len(disputed)}\n")
    for played, record in disputed:
        failed = [check for check in record["checks"] if not check["passed"]]
        print(f"{played}, but with try: {record['outcome']} {failed}\n")
    print(f"{'':<8}{'a minute':>10}{'CPU s each':>12}")
    rates, costs = {}, {}
    for way, ((began, cpu_before), (ended, cpu_after)) in spans.items():
        rates[way], costs[way] = 60 * counts[way] / (ended - began), (cpu_after - cpu_before) / counts[way]
        print(f"{way:<8}{rates[way]:>10.0f}{costs[way]:>12.2f}")
    print(f"{'ratio':<8}{rates['verify'] / rates['try']:>10.1f}{costs['try'] / costs['verify']:>12.1f}")


if __name__ == "__main__":
    main()
