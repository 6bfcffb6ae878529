"""Regions, Callgrind's requests and options, waiting, and the timeline."""

import shutil
from pathlib import Path

from support import CPU, SOURCE, directly, needs

from .harness import CASES, ToolCase, valgrind_flags
from .records import Body, Profile

OVERHEAD = 200  # instructions of the macros and calls within one region's runs


class Regions(ToolCase):
    def expect(self, profile, name, count, units, slack=OVERHEAD):
        region = profile.regions[name]
        self.assertEqual(region["count"], count, name)
        self.assertIn(region["total"] - 4 * units, range(slack), name)
        self.assertEqual(profile.under(name), region["total"], name)

    def test_from_c(self):
        for level in ("-O0", "-O2"):
            self.build("regions.c", "-pthread", level)
            profile = self.record("./app")
            slack = OVERHEAD * (1 if level == "-O2" else 4)
            self.expect(profile, "outer", 3, 150000, slack)
            self.expect(profile, "inner", 3, 120000, slack)
            self.expect(profile, "recursive", 5, 50000, slack)
            self.expect(profile, "long lived", 1, 30000, slack)
            self.expect(profile, "first", 1, 3000, slack)
            self.expect(profile, "second", 1, 6000, slack)
            self.expect(profile, "threaded", 2, 2000000, slack)
            self.assertIn(profile.regions["inner"]["least"] - 80000, range(slack))
            self.assertIn(profile.regions["inner"]["most"] - 240000, range(slack))
            so_far, unknown = map(int, self.ran.stdout.split())
            self.assertIn(so_far - 24000, range(slack))
            self.assertEqual(unknown, 0)

    def test_regions_are_frames_in_place(self):
        self.build("regions.c", "-pthread")
        stacks = self.record("./app").stacks
        works = {
            s[s.index("main") :]: n // 4000 for s, n in stacks.items() if {"main", "work"} <= {*s}
        }
        self.assertEqual(works["main", "outer", "inner", "work"], 120)
        self.assertEqual(works["main", "long lived", "work"], 30)
        self.assertEqual(works["main", "closes", "work"], 7)
        self.assertEqual(works["main", "second", "work"], 4)

    def test_mistakes_are_reported(self):
        self.build("regions.c", "-pthread")
        profile = self.record("-v", "./app")
        self.assertEqual(
            {*profile.notes}, {("unmatched-end", "never begun"), ("left-open", "never ended")}
        )
        self.assertIn('"never begun" was ended while it was not open', self.ran.stderr)
        self.assertIn('"never ended" was left open', self.ran.stderr)

    def test_macros_do_nothing_outside_the_tool(self):
        self.build("regions.c", "-pthread", "-Wall", "-Wextra", "-Werror")
        self.assertEqual(self.run_command(*directly("./app")).stdout, "0 0\n")
        self.assertEqual(self.valgrind("./app", tool="none").stdout, "0 0\n")
        (self.dir / "old.c").write_text(
            '#include <valgrind/flamegrind.h>\nint main(void) { FLAMEGRIND_MARK("a"); return 0; }\n'
        )
        dialect = "-masm=intel" if CPU == "amd64" else "-mgeneral-regs-only"
        for flags in (["-std=c89", "-pedantic"], [dialect], ["-DNVALGRIND"]):
            self.build(self.dir / "old.c", "-Wall", "-Wextra", "-Werror", *flags)
            self.run_command(*directly("./app"))

    @needs("g++")
    def test_from_cpp_with_exceptions(self):
        self.build("scope.cpp", "-Wall", "-Wextra", "-Werror", compiler="g++")
        profile = self.record("./app")
        self.expect(profile, "attempt's", 4, 4000000, slack=200000)  # throwing is inside
        self.assertFalse([s for s in profile.stacks if {"recover", "attempt's"} <= {*s}])
        self.assertEqual(profile.notes, [])

    @needs("rustc", "cargo")
    def test_from_rust(self):
        shutil.copytree(
            SOURCE / "flamegrind" / "rust", self.dir / "crate", copy_function=shutil.copyfile
        )
        (self.dir / "crate").chmod(0o755)
        (self.dir / "src").mkdir()
        shutil.copyfile(CASES / "regions.rs", self.dir / "src" / "main.rs")
        (self.dir / "Cargo.toml").write_text(
            '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n'
            '[dependencies]\nflamegrind = { path = "crate" }\n'
        )
        self.run_command(
            "cargo", "build", "--offline", "--release", "--target-dir=target", capped=False
        )
        profile = self.record("target/release/app")
        self.expect(profile, "outer", 3, 90000, slack=400)
        self.expect(profile, "inner", 3, 60000)
        self.expect(profile, "doomed", 1, 1000000, slack=200000)
        self.assertEqual(int(self.ran.stdout), profile.regions["inner"]["total"])

    def test_late_start_unwinds(self):
        self.build("late_start.c")
        self.record("--instr-atstart=no", "./app")
        last, first = map(Profile, self.profiles())
        works = {
            stack[stack.index("main") :]: n for stack, n in first.stacks.items() if "work" in stack
        }
        self.assertEqual(
            works, {("main", "outer", "inner", "work"): 4001, ("main", "outer", "work"): 8001}
        )
        self.assertEqual(first.triggers, ["Client Request: first"])
        self.assertEqual(last.self_costs["work"], 16001)


class LikeCallgrind(ToolCase):
    def build_for_callgrind(self, *defines):
        self.build("callgrind_requests.c", "-static", *valgrind_flags().split(), *defines)

    def same_dumps(self, *options, defines=()):
        self.build_for_callgrind(*defines)
        files = {}
        for tool in ("callgrind", "flamegrind"):
            (self.dir / tool).mkdir()
            name = f"--callgrind-out-file={tool}/out"
            self.valgrind("--vex-guest-chase=no", name, *options, "./app", tool=tool)
            # Callgrind may leave an empty file, from checking that it can write.
            files[tool] = sorted(p for p in (self.dir / tool).iterdir() if p.stat().st_size)
        self.assertEqual(*([path.name for path in paths] for paths in files.values()))
        for theirs, ours in zip(*files.values()):
            self.assertEqual(Profile(ours).triggers, Profile(theirs).triggers)
            for function in ("main", "work", "prepare", "measured", "ignored", "quietly"):
                costs = [Body(path).functions[function] for path in (ours, theirs)]
                self.assertEqual(*costs, f"{function} in {ours.name}")
        return files

    def test_client_requests(self):
        files = self.same_dumps(defines=["-DREQUESTS"])
        totals = [[Profile(path).total for path in paths[1:]] for paths in files.values()]
        self.assertEqual(*totals)
        self.assertEqual(len(totals[0]), 3)

    def test_toggle_collect(self):
        files = self.same_dumps("--toggle-collect=meas*")
        self.assertEqual(*(Profile(*paths).total for paths in files.values()))
        profile = self.checked(*files["flamegrind"])
        self.assertEqual(profile.under("main"), profile.total)
        self.assertEqual(profile.calls["measured"], 6)

    def test_collect_atstart(self):
        self.same_dumps("--collect-atstart=no", defines=["-DREQUESTS"])

    def test_instr_atstart(self):
        self.same_dumps("--instr-atstart=no", defines=["-DREQUESTS"])

    def test_dump_before(self):
        self.same_dumps("--dump-before=measured")

    def test_dump_after_and_zero_before(self):
        self.same_dumps("--zero-before=measured", "--dump-after=measured")

    def test_separate_threads(self):
        self.same_dumps("--separate-threads=yes", "--dump-after=ignored")

    def test_dumps_sum_to_the_whole_run(self):
        self.build_for_callgrind()
        whole = self.record("./app")
        self.assertEqual(self.record("--dump-before=prepare", "./app").stacks, whole.stacks)
        self.assertEqual(len(self.profiles()), 3)
        combined = self.record("--dump-after=prepare", "--combine-dumps=yes", "./app")
        self.assertEqual((combined.stacks, len(combined.totals)), (whole.stacks, 3))
        self.assertEqual(self.report(*self.profiles())["total"], whole.total)

    def test_plain_spelling(self):
        self.build("shared_callee.c")
        self.record("./app")
        compressed = Body(self.profiles()[0])
        self.valgrind(
            "--compress-strings=no", "--compress-pos=no", "--callgrind-out-file=out", "./app"
        )
        lines = Path(self.dir / "out").read_text().splitlines()
        self.assertLessEqual({"fn=main", "positions: line", "events: Ir"}, {*lines})
        self.assertFalse([line for line in lines if line.startswith(("+", "-", "*", "0x", "fn=("))])
        self.assertEqual(Body(self.dir / "out").lines, compressed.lines)

    def test_unmatched_pattern_lists_near_names(self):
        self.build("shared_callee.c")
        profile = self.record("--toggle-collect=midle", "./app")
        self.assertRegex(self.ran.stderr, r"=midle matched no function(.|\n)*  middle\n")
        self.assertEqual((profile.total, profile.notes), (0, [("unmatched-pattern", "midle")]))

    def test_other_options_are_refused(self):
        self.build("shared_callee.c")
        for option in ("--cacheuse=yes", "--separate-callers=3", "--collect-bus=yes"):
            refusal = self.valgrind(option, "./app", status=1).stderr
            self.assertRegex(refusal, f"{option}\n.*Leave this Callgrind option out: Flamegrind")


class Waiting(ToolCase):
    reads_clocks = True

    def waited_in(self, profile, function):
        return sum(time for stack, time in profile.waits.items() if function in stack)

    def test_sleep_and_work_fall_under_their_own_events(self):
        self.build("sleeper.c", "-pthread")
        profile = self.record("./app")
        self.assertGreater(self.waited_in(profile, "sleeps"), 297000)
        self.assertEqual(self.waited_in(profile, "computes"), 0)
        self.assertGreater(profile.under("computes"), 4000000)
        self.assertLess(profile.under("sleeps"), 2000)

    def test_waiting_for_valgrinds_lock_does_not_count(self):
        self.build("sleeper.c", "-pthread")
        profile = self.record("--fair-sched=yes", "./app", "threaded")
        self.assertLess(self.waited_in(profile, "polls"), self.waited_in(profile, "main") / 10)


class Timeline(ToolCase):
    def assert_nested(self, spans):
        open_ends = {}
        for track, _, start, length in sorted(spans, key=lambda span: (span[2], -span[3])):
            ends = open_ends.setdefault(track, [])
            while ends and ends[-1] <= start:
                ends.pop()
            self.assertTrue(not ends or start + length <= ends[-1], (track, start, length))
            ends.append(start + length)

    def test_spans_have_the_calls_order_and_lengths(self):
        self.build("shared_callee.c")
        profile = self.record("--timeline=yes", "./app")
        spans = {stack[-1]: (start, length) for _, stack, start, length in profile.spans}
        for function in ("main", "light", "heavy", "left", "right"):
            self.assertEqual(spans[function][1], profile.under(function), function)
        self.assertLessEqual(sum(spans["light"]), spans["heavy"][0])
        self.assertEqual(max(start + length for *_, start, length in profile.spans), profile.total)

    def test_spans_nest_and_counts_stay_the_same(self):
        for source in (
            "long_jump.c",
            "coroutines.c",
            "switch_in_handler.c",
            "odd_jumps.c",
            "tail_dispatch.c",
        ):
            with self.subTest(source):
                self.build(source)
                plain, timed = self.record("./app"), self.record("--timeline=yes", "./app")
                self.assertEqual((timed.stacks, timed.calls), (plain.stacks, plain.calls))
                self.assert_nested(timed.spans)
                self.assertEqual(
                    max(start + length for *_, start, length in timed.spans), timed.total
                )

    def test_regions_marks_and_threads(self):
        self.build("regions.c", "-pthread")
        profile = self.record("--timeline=yes", "./app")
        periods = [other for other in profile.others if other[0] == "period"]
        self.assertEqual(len(periods), sum(region["count"] for region in profile.regions.values()))
        self.assertEqual({period[1] for period in periods}, {"1", "2", "3"})
        self.assertEqual(
            [other[4:] for other in profile.others if other[0] == "mark"], [("threads;", "next")]
        )
        self.assert_nested(profile.spans)

    def test_a_long_run_stays_within_the_budget(self):
        resolutions = []
        for scale in (1, 10):
            self.build("long_parse.c", f"-DSCALE={scale}")
            profile = self.record("--timeline=yes", "--timeline-memory=1", "./app")
            resolution = int(profile.others[0][1])
            self.assertLess(len(profile.spans), (1 << 20) / 48)
            self.assertGreaterEqual(min(length for *_, length in profile.spans), resolution)
            self.assert_nested(profile.spans)
            resolutions.append(resolution)
        self.assertGreater(resolutions[1], resolutions[0])
