# SPDX-License-Identifier: GPL-2.0-or-later
"""The exports, as their real consumers read them."""

import json
import re
import shutil
import unittest
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from pictures import profiles
from pictures.browser import NODE_MODULES, BrowserCase
from pictures.profiles import NASTY, NASTY_FILE, NASTY_NAME, SAMPLE_STACKS, Call
from pictures.programs import profile_inlined
from support import Case, needs

SPEEDSCOPE = NODE_MODULES / "speedscope" / "dist" / "release" / "index.html"
FLAMEGRAPH = Path(shutil.which("flamegraph.pl") or "/usr/share/perl5/Devel/NYTProf/flamegraph.pl")
SVG = "{http://www.w3.org/2000/svg}"


def replay(events):
    """The time spent in each stack, from (opens, name, time) triples, which must nest."""
    stacks, stack, clock = Counter(), [], 0
    for opens, name, time in events:
        assert time >= clock, "time runs backwards"
        if stack and time > clock:
            stacks[tuple(stack)] += time - clock
        clock = time
        if opens:
            stack.append(name)
        else:
            assert stack.pop() == name, f"{name} ends out of turn"
    assert not stack, "calls are left open"
    return stacks


def speedscope_stacks(text):
    data = json.loads(text)
    frames, events = data["shared"]["frames"], data["profiles"][0]["events"]
    return replay((e["type"] == "O", frames[e["frame"]]["name"], e["at"]) for e in events)


def trace_calls(text, thread, per_microsecond=1000):
    events = json.loads(text)["traceEvents"]
    return [
        (event["ph"] == "B", event["name"], round(event["ts"] * per_microsecond))
        for event in events
        if event["ph"] in "BE" and event["tid"] == thread
    ]


@needs("go")
class Pprof(Case):
    def pprof(self, profile, *options):
        self.annotate("--full-names", "-o", "out.pb.gz", profile)
        done = self.run_command("go", "tool", "pprof", *options, "out.pb.gz", capped=False)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def traces(self, profile, *options):
        stacks = Counter()
        for trace in re.split(r"-+\+-+\n", self.pprof(profile, "-traces", *options))[1:-1]:
            cost, frames = trace.split(None, 1)
            stacks[tuple(row.strip() for row in reversed(frames.splitlines()))] += int(cost)
        return stacks

    def test_stacks_and_total(self):
        profile = profiles.sample(self.dir).write()
        self.assertEqual(self.traces(profile), SAMPLE_STACKS)
        self.assertIn("100% of 1000 total", self.pprof(profile, "-top"))

    def test_callers_are_at_the_lines_of_their_calls(self):
        stacks = self.traces(profiles.sample(self.dir).write(), "-lines")
        app = self.dir / "app.c"
        path = (f"main {app}:2", f"parse {app}:12", f"sort {profiles.LIBRARY_FILE}:1")
        self.assertEqual(stacks[path], 400)

    def test_inlined_frames_of_a_real_program(self):
        profile = profile_inlined(self)
        stacks = self.traces(profile)
        self.assertEqual(sum(stacks.values()), self.report(profile)["total"])
        hottest = max(stacks, key=stacks.get)
        self.assertEqual(hottest[-3:], ("main", "cook", "stir (inline)"))

    def test_markup_stays_text(self):
        raw = self.pprof(profiles.nasty(self.dir), "-raw")
        self.assertIn(f"{NASTY_NAME} {self.dir}/{NASTY_FILE}:1", raw)

    def test_sampled_time_is_labelled(self):
        top = self.pprof(profiles.sample(self.dir, sampled=True).write(), "-top")
        self.assertIn("321 samples", top)
        self.assertIn("of 1000us total", top)


@unittest.skipUnless(FLAMEGRAPH.exists(), "needs flamegraph.pl (libdevel-nytprof-perl)")
class Folded(Case):
    def test_flamegraph_pl_reads_names_with_separators(self):
        profile = profiles.Profile(self.dir)
        callees = [Call("<[u8; 4] as Hash>::hash", 2, {1: 300}), Call("lambda 7", 3, {1: 600})]
        profile.thread("app", Call("main", 0, {1: 100}, callees))
        folded = self.annotate("--folded", profile.write())
        drawn = self.run_command("perl", FLAMEGRAPH, input=folded)
        self.assertEqual(drawn.stderr, "")
        titles = [title.text for title in ElementTree.fromstring(drawn.stdout).iter(f"{SVG}title")]
        self.assertEqual(len(titles), 4, titles)
        self.assertIn("all (1,000 samples, 100%)", titles)
        self.assertRegex("\n".join(titles), r"lambda.7 \(600 samples, 60.00%\)")


class Speedscope(Case):
    def test_stacks(self):
        text = self.annotate("--speedscope", profiles.sample(self.dir).write())
        self.assertEqual(speedscope_stacks(text), SAMPLE_STACKS)

    def test_markup_stays_text(self):
        text = self.annotate("--speedscope", "--full-names", profiles.nasty(self.dir))
        frames = json.loads(text)["shared"]
        wanted = {"name": NASTY_NAME, "file": f"{self.dir}/{NASTY_FILE}"}
        self.assertLessEqual(wanted.items(), frames["frames"][1].items())


class Trace(Case):
    def test_calls_regions_marks_and_waits(self):
        text = self.annotate("--trace", profiles.timed_sample(self.dir))
        stacks = replay(trace_calls(text, 1)) + replay(trace_calls(text, 2))
        self.assertEqual(stacks, SAMPLE_STACKS)
        events = json.loads(text)["traceEvents"]
        others = [(e["ph"], e["cat"], e["name"], e["ts"]) for e in events if e["ph"] in "bei"]
        region = [("b", "region", "loading", 0.05), ("e", "region", "loading", 0.65)]
        wait = [("b", "blocked", "emit", 0.85), ("e", "blocked", "emit", 0.85)]
        self.assertCountEqual(others, [*region, *wait, ("i", "mark", "loaded", 0.675)])
        names = [e["args"]["name"] for e in events if e["name"] == "thread_name"]
        self.assertEqual(names, ["thread 1: app", "thread 2: helper"])

    def test_filters(self):
        profile = profiles.timed_sample(self.dir)
        self.assertEqual(trace_calls(self.annotate("--trace", "--thread=2", profile), 1), [])
        hidden = replay(trace_calls(self.annotate("--trace", "--hide=parse", profile), 1))
        self.assertEqual((hidden["main",], hidden["main", "sort"]), (300, 400))
        focused = replay(trace_calls(self.annotate("--trace", "--focus=emit", profile), 1))
        self.assertEqual(focused, {("main", "emit"): 150, ("main", "emit", "sort"): 50})

    def calls_of(self, spans, **options):
        """(name, start, end) of each call on the first thread, in order of their ends."""
        profile = profiles.sample(self.dir, **options)
        profile.rest.append("#:timeline 1")
        for span in spans:
            profile.span(1, *span)
        text = self.annotate("--trace", profile.write())
        starts, calls = [], []
        for opens, name, time in trace_calls(text, 1, 1 if profile.sampled else 1000):
            if opens:
                starts.append(time)
            else:
                calls.append((name, starts.pop(), time))
        return calls

    def test_joined_samples_share_their_frames(self):
        spans = [("main parse", 0, 10), ("main parse sort", 10, 10, True)]
        spans += [("main emit sort", 20, 10, True), ("main emit", 30, 10)]
        first = [("sort", 10, 20), ("parse", 0, 20), ("sort", 20, 30), ("emit", 20, 30)]
        second = [("main", 0, 30), ("emit", 30, 40), ("main", 30, 40)]
        self.assertEqual(self.calls_of(spans, sampled=True), first + second)

    def test_folded_recursion_adds_one_frame_for_each_call(self):
        spans = [("main parse", 30, 10), ("main parse", 20, 40), ("main parse sort", 10, 60)]
        spans += [("main parse", 0, 100), ("main", 0, 100)]
        inner = [("parse", 30, 40), ("parse", 20, 60), ("sort", 10, 70)]
        self.assertEqual(self.calls_of(spans), inner + [("parse", 0, 100), ("main", 0, 100)])

    def test_one_run_of_a_region_is_one_frame(self):
        profile = profiles.Profile(self.dir)
        work = profile.function("work")
        profile.thread("app", Call("main", 0, {1: 60}))
        profile.rest += ["#:region 2 70 20 50 9 step", "#:r 1 1", f"#:c 1 {work} - c 3 40"]
        profile.rest += ["#:timeline 1", "#:period 1 1 5 50 0 1", "#:period 1 1 60 20 1 1"]
        profile.rest += [f"#:span 1 4 {start} 10 0" for start in (10, 40, 65)]
        profile.span(1, "main", 0, 100)
        profile.total += 40
        calls = trace_calls(self.annotate("--trace", profile.write()), 1)
        self.assertEqual([time for _, name, time in calls if name == "step"], [5, 55, 60, 80])

    def test_markup_stays_text(self):
        text = self.annotate("--trace", "--full-names", profiles.nasty(self.dir))
        events = json.loads(text)["traceEvents"]
        names = {event["name"] for event in events if event["ph"] != "M"}
        self.assertEqual(names, {"main", NASTY_NAME, NASTY})

    def test_no_timeline_is_refused(self):
        profile = profiles.sample(self.dir).write()
        done = self.run_command("flamegrind_annotate", "-o", "out.trace.json", profile, status=2)
        self.assertIn("--timeline=yes", done.stderr)
        self.assertEqual(list(self.dir.glob("out*")), [])


@unittest.skipUnless(SPEEDSCOPE.exists(), "needs speedscope (run `npm ci` in tests/)")
class RealSpeedscope(BrowserCase):
    def exported(self, path):
        """The stacks that speedscope itself saves after it has imported a file."""
        page = self.browse(SPEEDSCOPE)
        page.setInputFiles("input[type=file]", str(path))
        page.waitForSelector("text=Left Heavy")
        page.evaluate("URL.createObjectURL = (blob) => ((window.saved = blob), '#'), 0")
        page.click("text=Export")
        page.waitForFunction("window.saved")
        return page.evaluate("saved.text()")

    def test_reads_a_real_profile_with_its_total(self):
        profile = profile_inlined(self)
        self.annotate("--full-names", "-o", "out.speedscope.json", profile)
        stacks = speedscope_stacks(self.exported(self.dir / "out.speedscope.json"))
        self.assertEqual(sum(stacks.values()), self.report(profile)["total"])
        self.assertEqual(stacks, self.stacks(profile))

    def test_reads_a_trace_with_its_nesting(self):
        self.annotate("-o", "out.trace.json", profiles.timed_sample(self.dir))
        stacks = speedscope_stacks(self.exported(self.dir / "out.trace.json"))
        found = {
            tuple(name.split()[0] for name in stack): round(time * 1000)
            for stack, time in stacks.items()
        }
        self.assertEqual(found, {key: n for key, n in SAMPLE_STACKS.items() if key[0] == "main"})

    def test_reads_the_trace_of_a_real_program(self):
        profile = profile_inlined(self, "--timeline=yes")
        self.annotate("-o", "out.trace.json", profile)
        stacks = speedscope_stacks(self.exported(self.dir / "out.trace.json"))
        report = self.report(profile)
        self.assertEqual(round(1000 * sum(stacks.values())), report["total"])
        in_cook = 0
        for stack, time in stacks.items():
            names = [name.split()[0] for name in stack]
            if "cook" in names:
                self.assertEqual(names[names.index("cook") - 1], "main")
                in_cook += time
        cook = next(row for row in report["functions"] if row["name"] == "cook")
        self.assertEqual(round(1000 * in_cook), cook["inclusive"])
