# SPDX-License-Identifier: GPL-2.0-or-later
"""The timelines of real programs, in a browser. test_browser.py has one with known figures."""

import json
import re
from collections import Counter
from pathlib import Path

from pictures.test_browser import PictureCase
from support import SOURCE, TESTS

PROGRAMS = Path(__file__).with_name("timelines")


def milliseconds(text):
    number, unit = re.search(r"([\d.]+) (µs|ms|s)\b", text).groups()
    return float(number) * {"µs": 0.001, "ms": 1, "s": 1000}[unit]


class TimelineCase(PictureCase):
    def compile(self, source):
        compiler = "c++" if source.endswith(".cpp") else "cc"
        include = f"-I{SOURCE}/flamegrind/include"
        self.run_command(compiler, "-O2", "-g", "-pthread", include, PROGRAMS / source, "-o", "app")

    def record(self, source, *arguments, options=()):
        self.compile(source)
        self.valgrind("--timeline=yes", *options, "--flamegrind-out-file=out", "./app", *arguments)

    def search(self, text):
        self.page.fill("#search", text)
        self.page.press("#search", "Enter")
        return self.page.textContent("#found")

    def selected(self):
        """What is said below the chart about the selected box."""
        return self.page.innerText("#timeline-details").splitlines()

    def fact(self, name):
        (line,) = [line for line in self.selected() if line.startswith(name + " ")]
        return line[len(name) + 1 :]

    def fact_count(self, name):
        return int(self.fact(name).split()[0].replace(",", ""))


class Regions(TimelineCase):
    def totals(self):
        records = re.findall(r"(?m)^#:region \d+ (\d+) \d+ \d+ \d+ (.*)", self.profile)
        return {name: int(total) for total, name in records}

    def test_a_region_among_the_calls_is_as_long_as_its_runs(self):
        self.record("scopes.cpp")
        self.profile = (self.dir / "out").read_text()
        drawn = Counter()
        for event in json.loads(self.annotate("--trace", "out"))["traceEvents"]:
            sign = {"B": -1, "E": 1}.get(event["ph"], 0)
            drawn[event["name"]] += sign * round(event["ts"] * 1000)
        totals = self.totals()
        self.assertEqual(set(totals), {"<frame>", "draw", "upload", "nested"})
        self.assertEqual({name: drawn[name] for name in totals}, totals)

        self.show("app.html", "out", fragment="#view=timeline")
        self.assertNotIn("slow", self.page.innerText("#timeline-legend"))
        whole = self.report("out")["total"]
        for name, total in totals.items():
            self.assertEqual(self.search(f"^{name}$"), f"{100 * total / whole:.1f}% matched")
        self.search("^draw$")
        self.keys("n")
        self.assertEqual(self.selected()[:2], ["draw", "region"])
        self.assertEqual(self.fact_count("duration"), totals["draw"] / 20)
        names = [line.rsplit(" ", 2)[0] for line in self.selected()[-2:]]
        self.assertEqual(names, ["began after", "wall time"])


class Waits(TimelineCase):
    def test_a_wait_for_a_mutex_on_both_axes_and_by_keyboard(self):
        self.record("queue.c")
        waits = re.findall(r"(?m)^#:blocked 2 \d+ \d+ \d+ (\d+)", (self.dir / "out").read_text())
        longest = max(map(int, waits)) / 1000
        line = (PROGRAMS / "queue.c").read_text().splitlines().index("    has_arrived = 1;") + 2
        page = self.show("app.html", "out", fragment="#view=timeline&thread=2")
        self.assertEqual(page.innerText("#timeline-legend").split(), ["wait"])

        self.keys("ArrowDown", "ArrowDown")
        wanted = ["pthread_mutex_lock", f"from save queue.c:{line}", "pthread_mutex_lock(&mutex);"]
        said = [text.replace(f"{PROGRAMS}/", "") for text in self.selected()]
        self.assertEqual([said[0], *said[2:4]], wanted)
        self.assertAlmostEqual(milliseconds(self.fact("blocked for")), longest, delta=longest / 100)
        self.assertIn("more near here", said[-1])
        self.keys("ArrowDown", "ArrowDown")
        self.assertEqual(self.selected()[0], "work")
        self.keys("ArrowRight")
        self.assertEqual(self.selected()[0], "save")
        self.assertLess(self.fact_count("duration"), 10000)

        self.keys("w", "ArrowDown", "ArrowDown", "Enter")
        self.assertEqual(self.of("#axis-wall", "ariaPressed"), "true")
        self.assertEqual(self.selected()[0], "pthread_mutex_lock")
        selected = page.textContent("#range-title").rsplit(": ", 1)[1]
        self.assertAlmostEqual(milliseconds(selected), longest, delta=longest / 100)
        self.keys("Enter")
        for share in (0.02, 0.98):
            self.assertEqual(
                [self.tip(share, row, "#chart")[0] for row in (1, 3)], [said[0], "save"]
            )
        page.focus("#range-graph")
        self.keys("ArrowDown")
        self.await_fragment("frame=1")

    def test_processes_share_the_wall_clock(self):
        script = "sleep 0.3; sleep 0.1; true"
        self.valgrind("--timeline=yes", "--trace-children=yes", "sh", "-c", script)
        self.annotate("-o", "app.html", *self.profiles())
        text = (self.dir / "app.html").read_text()
        data = json.loads(re.search(r'(?s)type="application/json">(.*?)</script>', text)[1])
        tracks, causes = data["timeline"]["tracks"], data["timeline"]["causes"]
        first, second = sorted(
            (tracks[track]["origin"] + wall, length)
            for track, _, _, wall, length, cause in data["timeline"]["waits"]
            if "sleep" in data["frames"][causes[cause]["innermost"]]["name"]
        )
        self.assertGreaterEqual(first[1], 250000)
        self.assertGreater(second[0], sum(first))
        self.assertEqual(sum(" of sleep, pid " in track["name"] for track in tracks), 2)

    def test_a_thread_number_that_processes_share(self):
        self.compile("queue.c")
        self.valgrind("--timeline=yes", "--trace-children=yes", "sh", "-c", "./app; true")
        page = self.show("app.html", *self.profiles(), fragment="#view=timeline&thread=1")
        first, second = self.texts("#thread option")[1:3]
        self.assertRegex(first, r"^thread 1 of every process \(")
        self.assertRegex(second, r"^thread 2 of app, pid \d+")
        total = self.report("--thread=1", *self.profiles())["total"]
        self.assertIn(f"thread 1 of every process: {total:,} ", page.textContent("#range-title"))


class ManyFrames(TimelineCase):
    FRAMES, COLLECTING, SLEEPING = 30000, 29001, 7777

    def test_what_is_rare_stands_out_and_lanes_reach_the_end(self):
        arguments = self.FRAMES, self.COLLECTING, self.SLEEPING
        self.record("frames.c", *arguments)
        self.assertIn("#:note marks-dropped", (self.dir / "out").read_text())
        page = self.show("app.html", "out", fragment="#view=timeline")
        legend = page.innerText("#timeline-legend").splitlines()
        self.assertEqual(legend, ["region", "slow run", "mark", "wait"])

        # The rows: heading, rare marks, common marks, waits, slow runs, regions.
        self.keys("ArrowDown", "ArrowDown")
        at = self.fact_count("start") / self.report("out")["total"]
        self.assertAlmostEqual(at, self.COLLECTING / self.FRAMES, delta=0.001)
        self.assertEqual(self.tip(at, 1, "#chart")[0], "sweep")
        self.assertRegex(self.tip(at, 4, "#chart")[1], r"^region, (9\.\d|10) times its mean")
        for share in (0.01, 0.5, 0.99):
            names = [self.tip(share, row, "#chart")[0] for row in (2, 5)]
            self.assertEqual(names, ["vsync", "frame"])

        self.keys("Escape")
        self.assertEqual(self.search("sweep"), "1 mark")
        self.keys("n")
        self.assertEqual(self.selected()[:2], ["sweep", "mark"])
        self.assertEqual(self.tip(0.5, 1, "#chart")[0], "sweep")

        self.keys("Escape", "w")
        slow = []
        for _ in range(20):
            self.keys("n")
            slow.append(milliseconds(self.fact("wall time")))
            if slow[-1] >= 250:
                break
        self.assertGreaterEqual(slow[-1], 250)

        for width in (600, 390):
            page.setViewportSize({"width": width, "height": 700})
            self.keys("n")
            beyond = "(it) => it.getBoundingClientRect().right > innerWidth"
            everything = "[...document.querySelectorAll('body *:not(#ruler span)')]"
            self.assertEqual(page.evaluate(f"{everything}.filter({beyond}).length"), 0)
            self.assertGreater(self.of("#chart", "clientHeight"), 200)
            self.assertLessEqual(
                self.of("#timeline-details", "getBoundingClientRect().bottom"), 701
            )

    def test_the_least_budget_keeps_a_rare_mark_and_a_short_run_that_slept(self):
        self.record("frames.c", 60000, 59001, 7777, options=["--timeline-memory=1"])
        text = (self.dir / "out").read_text()
        marks = re.findall(r"(?m)^#:mark 1 (\d+) \d+ (.*)", text)
        self.assertEqual([name for _, name in marks].count("sweep"), 1)
        self.assertEqual(len(marks) + int(re.search(r"marks-dropped (\d+)", text)[1]), 60001)
        clocks = [int(clock) for clock, name in marks if name == "vsync"]
        self.assertAlmostEqual(clocks[len(clocks) // 2] / self.report("out")["total"], 0.5, 1)
        runs = re.findall(r"(?m)^#:period 1 1 \d+ \d+ \d+ (\d+)", text)
        self.assertGreaterEqual(max(map(int, runs)), 250000)
        self.assertLess(len(re.findall("(?m)^#:(span|period|mark|blocked) ", text)), (1 << 20) / 56)


class OtherTimelines(TimelineCase):
    def test_sampled_and_released_profiles(self):
        self.compile("frames.c")
        sampling = "flamegrind", "--sample", "--timeline=yes", "--flamegrind-out-file=out"
        self.run_command(*sampling, "./app", 100, 1, 2)
        self.assertIn("Sampling sees no regions", self.annotate("--regions", "out"))
        page = self.show("app.html", "out", fragment="#view=timeline")
        notice = page.innerText("#timeline-notice")
        self.assertRegex(notice, "no regions or marks, and cannot part successive calls")
        self.assertFalse(page.isVisible("#axes"))

        for name in ("version-1.profile", "version-1-sampled.profile"):
            self.annotate("-o", f"{name}.html", TESTS / "tool/released" / name)
            page.goto((self.dir / f"{name}.html").as_uri() + "#view=timeline")
            self.assertEqual(page.isVisible("#timeline-notice"), "sampled" in name)
            for _ in ("its own clock", "wall time"):
                self.assertRegex(page.textContent("#range-title"), r"^The whole .*: [1-9]")
                self.keys("w")
