#!/usr/bin/env python3
"""Run each program natively and under several tools, interleaved, and print the slowdowns.

Usage: [RUNS=3] [LONG=yes] [TOOLS=flamegrind,cachegrind,callgrind] run.py [NAME...]

Each cell is CPU time as a ratio to the native run's, peak memory in MiB, and the file's size in MB.
Each is the least of its runs. /bin/true shows the cost of starting, and is left out of the mean.
Other tools: `none`, `vex`, `timeline`, `heap`, `stopped` (--instr-atstart=no), and `stacks`
(Callgrind with 30 callers and addresses). `sim`, `callgrind-sim` and `cycles` simulate caches and
branches.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from measure import LONG_PROGRAMS, PROGRAMS, measure, prepare

FLAMEGRIND = "valgrind -q --tool=flamegrind --flamegrind-out-file=profile"
CALLGRIND = "valgrind -q --tool=callgrind --callgrind-out-file=profile"
SIMULATED = "--cache-sim=yes --branch-sim=yes --I1=32768,8,64 --D1=32768,8,64 --LL=8388608,16,64"
TOOLS = {
    "native": "",
    "none": "valgrind -q --tool=none",
    "flamegrind": FLAMEGRIND,
    "vex": f"{FLAMEGRIND} --engine=vex",
    "timeline": f"{FLAMEGRIND} --timeline=yes",
    "heap": f"{FLAMEGRIND} --heap=yes",
    "stopped": f"{FLAMEGRIND} --instr-atstart=no",
    "cachegrind": "valgrind -q --tool=cachegrind --cache-sim=no --cachegrind-out-file=profile",
    "callgrind": CALLGRIND,
    "sim": f"{FLAMEGRIND} {SIMULATED}",
    "cycles": f"{FLAMEGRIND} --cycles=yes",
    "callgrind-sim": f"{CALLGRIND} {SIMULATED}",
    "stacks": f"{CALLGRIND} --separate-callers=30 --dump-instr=yes",
}


def run_once(tool, program, directory):
    result = measure(f"{TOOLS[tool]} {program.command}", directory)
    profile = Path(directory, "profile")
    size = profile.stat().st_size if profile.exists() else 0
    profile.unlink(missing_ok=True)
    return (result.cpu, result.memory, size), result.output


def compare(program, tools, directory):
    """Print one row, and return each tool's ratio of time."""
    rounds = [
        [run_once(tool, program, directory) for tool in ["native", *tools]]
        for _ in range(int(os.environ.get("RUNS", "3")))
    ]
    if len({output for runs in rounds for _, output in runs}) > 1:
        sys.exit(f"the output of {program.name} differs between runs")
    (time, memory, _), *others = (
        [min(column) for column in zip(*(figures for figures, _ in runs))] for runs in zip(*rounds)
    )
    cells = (f"{t / time:7.2f} {m >> 20:5} {s / 1e6:6.1f}" for t, m, s in others)
    print(f"{program.name:8} {time:6.3f} {memory >> 20:5} |", " | ".join(cells), flush=True)
    return [t / time for t, _, _ in others]


def main():
    tools = os.environ.get("TOOLS", "flamegrind,cachegrind,callgrind").split(",")
    print(f"{'native':>21} |", " | ".join(f"{tool:>20}" for tool in tools))
    print(f"{'s':>15} {'MiB':>5} |", " | ".join(["  times   MiB     MB"] * len(tools)))
    rows = {}
    for program in LONG_PROGRAMS if os.environ.get("LONG") else PROGRAMS:
        with tempfile.TemporaryDirectory() as directory:
            if program.name in (sys.argv[1:] or [program.name]) and prepare(program, directory):
                rows[program.name] = compare(program, tools, directory)
    rows.pop("true", None)
    means = (f"{statistics.geometric_mean(column):7.2f}{'':13}" for column in zip(*rows.values()))
    print(f"{'geometric mean':21} |", " | ".join(means))


if __name__ == "__main__":
    main()
