#!/usr/bin/env python3
"""Run each program under several tools, interleaved, and print ratios to --tool=none.

Usage: [RUNS=3] [TOOLS=flamegrind,cachegrind,callgrind] run.py [NAME...]

Each figure is the least of its runs. File sizes are ratios to the first tool's file. Other tools:
`timeline`, `stopped` (--instr-atstart=no), and `stacks` (Callgrind with 30 callers and addresses).
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from measure import PROGRAMS, measure, prepare

FLAMEGRIND = "--tool=flamegrind --flamegrind-out-file=profile"
CALLGRIND = "--tool=callgrind --callgrind-out-file=profile"
TOOLS = {
    "none": "--tool=none",
    "flamegrind": FLAMEGRIND,
    "timeline": f"{FLAMEGRIND} --timeline=yes",
    "stopped": f"{FLAMEGRIND} --instr-atstart=no",
    "cachegrind": "--tool=cachegrind --cache-sim=no --cachegrind-out-file=profile",
    "callgrind": CALLGRIND,
    "stacks": f"{CALLGRIND} --separate-callers=30 --dump-instr=yes",
}


def run_once(tool, program, directory):
    result = measure(f"valgrind -q {TOOLS[tool]} {program.command}", directory)
    profile = Path(directory, "profile")
    size = profile.stat().st_size if profile.exists() else 0
    profile.unlink(missing_ok=True)
    return (result.cpu, result.memory, size), result.output


def compare(program, tools, directory):
    """Print one row, and return each tool's ratio of time."""
    rounds = [
        [run_once(tool, program, directory) for tool in ["none", *tools]]
        for _ in range(int(os.environ.get("RUNS", "3")))
    ]
    if len({output for runs in rounds for _, output in runs}) > 1:
        sys.exit(f"the output of {program.name} differs between runs")
    (time, memory, _), *others = (
        [min(column) for column in zip(*(figures for figures, _ in runs))] for runs in zip(*rounds)
    )
    first_size = others[0][2]
    cells = (f"{t / time:6.2f} {m / memory:6.2f} {s / first_size:6.2f}" for t, m, s in others)
    print(
        f"{program.name:8} {time:6.2f} {memory >> 20:5} {first_size / 1e6:7.2f} |",
        " | ".join(cells),
        flush=True,
    )
    return [t / time for t, _, _ in others]


def main():
    tools = os.environ.get("TOOLS", "flamegrind,cachegrind,callgrind").split(",")
    print(f"{'':8} {'none':>12} {'file':>7} |", " | ".join(f"{tool:>20}" for tool in tools))
    print(
        f"{'':8} {'s':>6} {'MiB':>5} {'MB':>7} |", " | ".join(["  time memory   file"] * len(tools))
    )
    rows = []
    for program in PROGRAMS:
        with tempfile.TemporaryDirectory() as directory:
            if program.name in (sys.argv[1:] or [program.name]) and prepare(program, directory):
                rows.append(compare(program, tools, directory))
    means = (f"{statistics.geometric_mean(column):6.2f}{'':14}" for column in zip(*rows))
    print(f"{'geometric mean':29} |", " | ".join(means))


if __name__ == "__main__":
    main()
