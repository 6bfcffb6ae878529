#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Measure the reader: against callgrind_annotate, beside the run itself, and as profiles grow.

Usage, with the commands on PATH: tests/reader/bench.py [peer] [summary] [growth]
"""

import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from bench.measure import PROGRAMS, Measurement, measure, prepare  # noqa: E402

EXAMPLES = Path(__file__).resolve().parents[2] / "docs" / "examples"
COMPILER = next(program for program in PROGRAMS if program.name == "cc1plus")
ROUNDS = 3
WORKLOADS = {
    "logstats.rs": ["rustc", "-O", "-g"],
    "orders.cpp": ["g++", "-O2", "-g"],
    "demo.c": ["gcc", "-O2", "-g"],
}
VIEWS = [
    "--summary", "--lines", "--loops", "--functions", "--tree", "--tree --inverted", "--callers=f1",
    "--source", "--flame", "--regions", "--folded", "--json",
]  # fmt: skip


def best(command: str, directory: str) -> Measurement:
    return min((measure(command, directory) for _ in range(ROUNDS)), key=lambda run: run.cpu)


def peer(directory: str) -> None:
    if not prepare(COMPILER, directory):
        return
    print("A Callgrind profile of cc1plus, CPU seconds")
    for options in ("", "--dump-instr=yes"):
        measure(
            f"valgrind --tool=callgrind --callgrind-out-file=cg {options} {COMPILER.command}",
            directory,
        )
        ours = best("flamegrind_annotate --functions cg", directory).cpu
        theirs = best("callgrind_annotate cg", directory).cpu
        name = options or "default"
        print(f"  {name:17} ours {ours:.3f}, callgrind_annotate {theirs:.2f}: {ours / theirs:.3f}x")


def sealing_and_summary(name: str, command: str, directory: str) -> None:
    runs, reports = [], []
    for _ in range(ROUNDS):
        runs.append(
            measure(f"valgrind --tool=flamegrind --flamegrind-out-file=fg {command}", directory).cpu
        )
        reports.append(measure("flamegrind_annotate --seal --summary fg", directory).cpu)
    run, report = min(runs), min(reports)
    print(f"  {name:12} run {run:.2f}, report {report:.2f}: +{report / run:.1%}")


def summary(directory: str) -> None:
    print("Sealing and the summary, CPU seconds")
    if prepare(COMPILER, directory):
        sealing_and_summary(COMPILER.name, COMPILER.command, directory)
    for source, compiler in WORKLOADS.items():
        if not shutil.which(compiler[0]):
            print(f"  {source}: skipped, needs {compiler[0]}")
            continue
        subprocess.run([*compiler, str(EXAMPLES / source), "-o", "app"], cwd=directory, check=True)
        sealing_and_summary(source, "./app", directory)


def write_profile(path: Path, contexts: int) -> None:
    """A random tree over 2,000 functions, each with a loop. Its depth does not grow with it."""
    functions, depth = 2000, 20
    chance = random.Random(1)
    rows = [
        "#:flamegrind 1",
        "#:event instructions instructions",
        "#:object - 0 0 /app",
        "#:file /app.c",
    ]
    for number in range(functions):
        rows += [
            f"#:f 1 {number + 1:x}00 f f{number}",
            f"#:l 0 1 {3 * number + 1} 4 1 {3 * number + 2}",
        ]
        rows += ["#:b 0 4 f", "#:b 4 44 k", "#:b 12 4 c 4", "#:e 12 16", "#:b 16 1 r"]
    rows.append("#:t 1 1")
    stack = [0]
    for context in range(1, contexts):
        if len(stack) > depth:
            del stack[-min(depth, 1 + int(chance.expovariate(0.5))) :]
        turns = chance.randint(2, 99)
        rows.append(
            f"#:c {context - stack[-1]} {chance.randint(1, functions)} 8 c 1 1 {turns} {turns} 1 1"
        )
        stack.append(context)
    path.write_text("\n".join([*rows, "#:end", ""]))


def growth(directory: str) -> None:
    print("From 100,000 to 1,000,000 contexts")
    for name, contexts in (("small", 100_000), ("large", 1_000_000)):
        subprocess.run(
            [sys.executable, __file__, "write", f"{directory}/{name}", str(contexts)], check=True
        )
    for view in VIEWS:
        small, large = (
            best(f"flamegrind_annotate -o /dev/null {view} {name}", directory)
            for name in ("small", "large")
        )
        print(
            f"  {view:18} time {large.cpu / small.cpu:4.1f}x ({large.cpu:.2f} s),"
            f" memory {large.memory / small.memory:4.1f}x ({large.memory >> 20} MiB)"
        )


def main() -> None:
    if sys.argv[1:2] == ["write"]:  # apart, since a child starts with its parent's peak memory
        write_profile(Path(sys.argv[2]), int(sys.argv[3]))
        return
    for part in (peer, summary, growth):
        if not sys.argv[1:] or part.__name__ in sys.argv[1:]:
            with tempfile.TemporaryDirectory() as directory:
                part(directory)


if __name__ == "__main__":
    main()
