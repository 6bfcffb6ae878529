#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Measure the page of cc1plus in Chromium, and how every picture scales.

Usage, from the build directory: tests/pictures/bench.py [page] [scaling]
"""

import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from bench.measure import PROGRAMS, measure, prepare  # noqa: E402
from pictures import profiles  # noqa: E402
from pictures.browser import Browser, missing_for_browsing  # noqa: E402

RUNS = 3
CONTEXTS = (100_000, 1_000_000)
VIEWS = ["--svg", "--html", "--dot", "--speedscope", "--pprof", "--trace"]
VIEWS += ["--svg --diff=profile", "--html --diff=profile"]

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


def time_in_browser(url, chart):
    browser = Browser(viewport={"width": 1920, "height": 1080})
    browser.page.goto(url)
    ready = browser.page.evaluate(READY)
    zooms = browser.page.evaluate(f"({ZOOMS})(document.querySelector('{chart} canvas'))")
    errors = browser.errors()
    browser.close()
    if errors:
        sys.exit(f"the page failed: {errors}")
    return ready, statistics.median(zooms), max(zooms)


def page(directory):
    program = next(program for program in PROGRAMS if program.name == "cc1plus")
    if missing_for_browsing():
        print(f"page: skipped, needs {missing_for_browsing()}")
        return
    if not prepare(program, directory):
        return
    print(f"cc1plus at 1920x1080, the median of {RUNS} new browsers")
    print(f"{'view':12} {'MB':>5} {'usable ms':>10} {'zoom ms':>8} {'slowest':>8}")
    flame = [("flame graph", "", "#graph"), ("inverted", "#inverted=1", "#graph")]
    for timeline, views in (("no", flame), ("yes", [("timeline", "#view=timeline", "#chart")])):
        tool = f"--tool=flamegrind --timeline={timeline} --flamegrind-out-file={timeline}"
        measure(f"valgrind -q {tool} {program.command}", directory)
        measure(f"flamegrind_annotate -o page.html {timeline}", directory)
        path = directory / "page.html"
        for name, fragment, chart in views:
            runs = [time_in_browser(path.as_uri() + fragment, chart) for _ in range(RUNS)]
            ready, usual, slowest = map(statistics.median, zip(*runs))
            size = path.stat().st_size / 1e6
            print(f"{name:12} {size:5.1f} {ready:10.0f} {usual:8.1f} {slowest:8.1f}", flush=True)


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
    for part in (page, scaling):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
