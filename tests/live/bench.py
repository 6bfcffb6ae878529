#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""What sampling at the default rate costs the benchmark's programs.

Usage, from the build directory: [RUNS=7] ../tests/live/bench.py [NAME...]

Native and sampled runs alternate. A shell around the program times it, so that writing the profile
and the report, which follow its exit, are given apart. Times are medians.
"""

import os
import re
import shlex
import statistics
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import support  # noqa: E402,F401 (puts the build on PATH)
from bench.measure import PROGRAMS, measure, prepare  # noqa: E402


def timed(prefix, command, directory):
    """The program's own wall time, and the measurement of the whole command."""
    script = f"TIMEFORMAT=%R; {{ time {command}; }} 2>seconds"
    whole = measure(f"{prefix} bash -c {shlex.quote(script)}", directory)
    return float((directory / "seconds").read_text().split()[-1]), whole


def compare(program, directory, runs):
    native, sampled, after, samples, cut = [], [], [], 0, 0
    for _ in range(runs):
        seconds, plain = timed("", program.command, directory)
        native.append(seconds)
        prefix = "flamegrind --sample --flamegrind-out-file=profile"
        seconds, whole = timed(prefix, program.command, directory)
        if whole.output != plain.output:
            sys.exit(f"{program.name}: the output differs under sampling")
        sampled.append(seconds)
        after.append(whole.wall - seconds)
        counts = re.search(rb"#:samples 0 (\d+) (\d+)", (directory / "profile").read_bytes())
        samples, cut = samples + int(counts[1]), cut + int(counts[2])
    print(
        f"{program.name:10} {statistics.median(native):8.3f}"
        f" {statistics.median(b / a for a, b in zip(native, sampled)):8.3f}"
        f" {samples / sum(sampled):10.0f} {100 - 100 * cut / samples:12.2f}%"
        f" {statistics.median(after):9.2f}",
        flush=True,
    )


def main():
    print("program    native s  sampled  samples/s  whole stacks  report s")
    for program in PROGRAMS:
        if program.name in (
            sys.argv[1:] or [each.name for each in PROGRAMS if each.name != "true"]
        ):
            with tempfile.TemporaryDirectory() as directory:
                if prepare(program, directory):
                    compare(program, Path(directory), int(os.environ.get("RUNS", "7")))


if __name__ == "__main__":
    main()
