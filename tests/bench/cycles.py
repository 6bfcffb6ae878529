#!/usr/bin/env python3
"""How far the functions' shares of instructions, and of estimated cycles, are from sampled time.

Usage, from the build directory: [RUNS=3] ../tests/bench/cycles.py [NAME...]

A distance is the share of the whole that would have to move to other functions for two profiles to
agree: 0 for equal shares, 100 for no function in common. RUNS sampled runs are summed.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter

from measure import PROGRAMS, measure, prepare


def plain(name: str) -> str:
    """Under Valgrind's cpuid, the C library picks other variants of its string functions."""
    return re.sub(r"^__(\w+?)_(sse|avx|evex).*", r"\1", name)


def shares(directory: str, event: str, files: list[str]) -> dict[tuple[str, str], float]:
    command = ["flamegrind_annotate", "--json", "--top=0", f"--event={event}", *files]
    costs: Counter[tuple[str, str]] = Counter()
    for function in json.loads(subprocess.check_output(command, cwd=directory))["functions"]:
        if "[unseen]" not in (function["name"], function["object"]):
            key = plain(function["name"]), os.path.basename(function["object"] or "")
            costs[key] += function["self"]
    total = sum(costs.values())
    return {key: cost / total for key, cost in costs.items()}


def distances(command: str, directory: str) -> list[float]:
    samples = [f"time{run}" for run in range(int(os.environ.get("RUNS", "3")))]
    for name in samples:
        sample = f"flamegrind -q --sample --frequency=2000 --flamegrind-out-file={name}"
        measure(f"{sample} {command}", directory)
    count = "valgrind -q --tool=flamegrind --cycles=yes --flamegrind-out-file=counts"
    measure(f"{count} {command}", directory)
    time = shares(directory, "cpu", samples)
    return [
        50 * sum(abs(time.get(key, 0) - counted.get(key, 0)) for key in {*time, *counted})
        for counted in (shares(directory, event, ["counts"]) for event in ("Ir", "cycles"))
    ]


def main() -> None:
    print(f"{'':8} instructions cycles")
    rows = []
    for program in PROGRAMS:
        with tempfile.TemporaryDirectory() as directory:
            is_wanted = program.name in sys.argv[1:] or (
                program.name != "true" and not sys.argv[1:]
            )
            if is_wanted and prepare(program, directory):
                rows.append(distances(program.command, directory))
                print(f"{program.name:8} {rows[-1][0]:12.1f} {rows[-1][1]:6.1f}", flush=True)
    means = [statistics.mean(column) for column in zip(*rows)]
    print(f"{'mean':8} {means[0]:12.1f} {means[1]:6.1f}")


if __name__ == "__main__":
    main()
