#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Measure how every picture scales.

Usage, from the build directory: tests/pictures/bench.py
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from bench.measure import measure  # noqa: E402
from pictures import profiles  # noqa: E402

RUNS = 3
CONTEXTS = (100_000, 1_000_000)
VIEWS = ["--svg", "--html", "--dot", "--speedscope", "--pprof", "--trace"]
VIEWS += ["--svg --diff=profile", "--html --diff=profile"]


def write_profile(directory, contexts):
    directory.mkdir()
    profiles.bushy(directory, contexts).write("profile")


def least_costs(view, directory):
    command = f"flamegrind_annotate {view} -o picture profile"
    runs = [measure(command, directory) for _ in range(RUNS)]
    return min(run.cpu for run in runs), min(run.memory for run in runs)


def scaling(directory):
    places = [directory / str(contexts) for contexts in CONTEXTS]
    # In another process, since a child's peak memory starts at its parent's.
    with ProcessPoolExecutor(1) as pool:
        list(pool.map(write_profile, places, CONTEXTS))
    print(f"{CONTEXTS[1]:,} contexts, and the growth from {CONTEXTS[0]:,}")
    print(f"{'view':22} {'CPU s':>6} {'growth':>7} {'MiB':>6} {'growth':>7}")
    for view in VIEWS:
        (time, memory), (more_time, more_memory) = (least_costs(view, it) for it in places)
        print(
            f"{view:22} {more_time:6.2f} {more_time / time:7.1f}",
            f"{more_memory >> 20:6} {more_memory / memory:7.1f}",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        scaling(Path(scratch))
