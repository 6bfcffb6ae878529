#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Measure the page of cc1plus in Chromium, against its limits of size and time.

Usage, from the build directory: [RUNS=3] page.py [PROGRAM]

PROGRAM is another of the benchmark's programs, in place of cc1plus.
Each time is the median of its runs, each in a new browser. The status is 1 if a limit is passed.
The last two columns are CPU time of the page's thread, which a busy machine disturbs less.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from bench.measure import PROGRAMS, measure, prepare  # noqa: E402
from pictures.browser import Browser, missing_for_browsing  # noqa: E402

RUNS = int(os.environ.get("RUNS", "3"))
LIMITS = {"MB": 10, "usable ms": 2000, "zoom ms": 50}

# The recording's --timeline, and the views of its page: a name, a fragment and a chart.
VIEWS = {
    "no": [("flame graph", "", "#graph"), ("inverted", "#inverted=1", "#graph")],
    "yes": [("timeline", "#view=timeline", "#chart")],
}

# Milliseconds from the start of navigation until the page has been shown and answers.
READY = (
    "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
)

# Twenty turns of the wheel in and twenty out. Reading a pixel makes the canvas finish drawing.
ZOOMS = """async (canvas) => {
    const { x, y, width } = canvas.getBoundingClientRect();
    const times = [];
    for (let turn = 0; turn < 40; turn++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        const wheel = { clientX: x + width / 4, clientY: y, deltaY: turn < 20 ? -120 : 120 };
        canvas.dispatchEvent(new WheelEvent("wheel", wheel));
        canvas.getContext("2d").getImageData(0, 0, 1, 1);
        times.push(performance.now() - start);
    }
    return times;
}"""


def time_in_browser(url: str, chart: str) -> tuple[float, ...]:
    browser = Browser(viewport={"width": 1920, "height": 1080})
    browser.call(["threadTime"])
    browser.page.goto(url)
    ready = browser.page.evaluate(READY)
    loaded = browser.call(["threadTime"])
    zooms = browser.page.evaluate(f"({ZOOMS})(document.querySelector('{chart} canvas'))")
    zoom_cpu = (browser.call(["threadTime"]) - loaded) / len(zooms)
    errors = browser.errors()
    browser.close()
    if errors:
        sys.exit(f"the page failed: {errors}")
    return ready, statistics.median(zooms), max(zooms), loaded, zoom_cpu


def main(directory: Path, wanted: str = "cc1plus") -> bool:
    """Whether every figure is within its limit."""
    programs = {program.name: program for program in PROGRAMS}
    if wanted not in programs:
        sys.exit(f"page.py knows {', '.join(programs)}")
    program = programs[wanted]
    if missing_for_browsing():
        sys.exit(f"page.py needs {missing_for_browsing()}")
    if not prepare(program, directory):
        return False
    print(f"{wanted} in Chromium at 1920x1080")
    print(f"{'view':12}", *(f"{name:>10}" for name in (*LIMITS, "slowest", "load CPU", "zoom CPU")))
    print(f"{'limit':12}", *(f"{limit:10.1f}" for limit in LIMITS.values()))
    within = True
    for timeline, views in VIEWS.items():
        tool = f"--tool=flamegrind --timeline={timeline} --flamegrind-out-file=profile"
        measure(f"valgrind -q {tool} {program.command}", directory)
        measure("flamegrind_annotate -o page.html profile", directory)
        path = directory / "page.html"
        for name, fragment, chart in views:
            runs = [time_in_browser(path.as_uri() + fragment, chart) for _ in range(RUNS)]
            figures = (path.stat().st_size / 1e6, *map(statistics.median, zip(*runs)))
            passed = [it for it, figure in zip(LIMITS, figures) if figure > LIMITS[it]]
            within &= not passed
            cells = (f"{figure:10.1f}" for figure in figures)
            print(f"{name:12}", *cells, *(f" over: {it}" for it in passed), flush=True)
    return within


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if main(Path(scratch), *sys.argv[1:2]) else 1)
