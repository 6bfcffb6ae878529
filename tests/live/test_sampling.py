# SPDX-License-Identifier: GPL-2.0-or-later
"""Sampled profiles say what the program did."""

import json
import os
import re
import shutil
from pathlib import Path

from live import LiveCase, cost_under
from support import TESTS, needs
from support.marks import reads_clocks

# 2,000 samples put five points at five standard errors.
SECONDS, OFTEN = 1, "--frequency=2000"
# On a crowded machine, the programs are often preempted where they read the clock.
CLOCK_SHARE = 15


def cores_are_crowded():
    runnable = int(re.search(r"procs_running (\d+)", Path("/proc/stat").read_text())[1])
    return runnable > len(os.sched_getaffinity(0))


def share_of(stacks, path):
    return 100 * cost_under(stacks, *path) / sum(stacks.values())


class SamplingCase(LiveCase):
    def sample(self, *arguments, **options):
        """Run `flamegrind --sample`, and return the CPU time's folded stacks."""
        for old in self.profiles():
            old.unlink()
        self.run_command("flamegrind", "--sample", "--frequency=1000", *arguments, **options)
        return self.stacks(*self.profiles())

    def assertShare(self, stacks, path, percent, delta=5):
        share = share_of(stacks, path)
        self.assertAlmostEqual(share, percent, delta=delta, msg=f"{path} in {stacks}")

    def assertSampledShare(self, stacks, path, percent, margin=5):
        self.assertSampled(share_of(stacks, path), percent, margin, f"for {path} in {stacks}")

    def record(self, name):
        """The numbers of the first such record of the profile."""
        text = self.profiles()[0].read_text(errors="replace")
        return [int(word) for word in re.search(f"^#:{name} (.*)", text, re.M)[1].split()]


@reads_clocks
class Shares(SamplingCase):
    def check_split(self, source, mode, attach):
        program = self.build(source), mode, SECONDS
        user, flamegrind = self.unprivileged()
        if attach:
            pid = self.start_ready(*program, **user).pid
            self.run_command(flamegrind, f"--attach={pid}", OFTEN, **user)
        else:
            self.run_command(flamegrind, "--sample", OFTEN, *program, **user)
        stacks = self.stacks(*self.profiles())
        root = "worker" if mode in ("threads", "crowd") else "main"
        self.assertSampledShare(stacks, (root, "spin"), 100, CLOCK_SHARE)
        work = {stack: cost for stack, cost in stacks.items() if cost_under({stack: 1}, "spin")}
        self.assertSampledShare(work, (root, "light", "spin"), 25)
        self.assertSampledShare(work, (root, "heavy", "spin"), 75)
        samples, cut, frequency = self.record("sampled")
        self.assertLess(cut, samples / 100)
        self.assertEqual(frequency, 2000)
        return sum(stacks.values()) / 1e6

    def test_launched(self):
        self.assertSampled(self.check_split("split.c", "one", False), SECONDS, 0.05)

    def test_attached(self):
        self.check_split("split.c", "one", True)

    def test_threads_launched(self):
        self.check_split("split.c", "threads", False)
        threads = {stack[0] for stack in self.stacks("--threads", *self.profiles())}
        for name in "lighter", "heavier":
            self.assertTrue([thread for thread in threads if name in thread], threads)

    def test_threads_attached(self):
        self.check_split("split.c", "threads", True)

    def test_time_queued_for_a_cpu_is_not_cpu_time(self):
        self.assertSampled(self.check_split("split.c", "crowd", False), SECONDS, 0.1)

    @needs("rustc")
    def test_rust_launched(self):
        self.check_split("split.rs", "one", False)

    @needs("rustc")
    def test_rust_attached(self):
        self.check_split("split.rs", "one", True)

    def test_work_in_bursts(self):
        binary, crowded = self.build("split.c"), cores_are_crowded()
        stacks = self.sample(OFTEN, binary, "bursts", SECONDS)
        if crowded or cores_are_crowded():
            self.skipTest("needs a free core: without one, shares within short bursts are skewed")
        light, heavy = cost_under(stacks, "light"), cost_under(stacks, "heavy")
        self.assertSampled(100 * light / (light + heavy), 25, 5)

    def test_sleeping_and_computing(self):
        # Unoptimised code needs its frame pointer, which /proc does not give.
        for flags in ["-O2"], ["-O0", "-fno-omit-frame-pointer"], ["-fno-omit-frame-pointer"]:
            with self.subTest(flags):
                cpu = self.sample(self.build("shapes.c", *flags), "sleep_and_compute")
                wait = self.stacks("--event=wait", *self.profiles())
                self.assertShare(cpu, ("main", "compute"), 100)
                self.assertShare(wait, ("main", "sleep_and_compute", "nap"), 100)
                self.assertSampled(cost_under(cpu, "compute"), 300000, 30000)
                self.assertGreater(cost_under(wait, "nap"), 250000)


@reads_clocks
class Shapes(SamplingCase):
    def shape(self, *arguments):
        return self.sample(self.build("shapes.c"), *arguments)

    def test_handler_on_its_own_stack_is_under_the_interrupted_code(self):
        stacks = self.shape("in_handler")
        self.assertShare(stacks, ("main", "in_handler", "raise", "on_signal", "compute"), 100)
        self.assertEqual(cost_under(stacks, "__restore_rt"), 0)

    def test_recursion_deeper_than_the_copied_stack(self):
        stacks = self.shape("recursion")
        self.assertShare(stacks, ("main", "recursion", "descend", "compute"), 100)
        self.assertLess(max(len(stack) for stack in stacks), 30)

    def test_coroutine(self):
        stacks = self.shape("coroutine")
        self.assertShare(stacks, ("coroutine_body", "compute"), 100)
        self.assertEqual(cost_under(stacks, "main", "coroutine_body"), 0)

    def test_a_stack_that_cannot_be_unwound_is_marked(self):
        self.assertShare(self.shape("generated"), ("[cut]", "[generated]"), 100)
        samples, cut, _ = self.record("sampled")
        self.assertGreater(cut, samples * 0.8)
        self.assertIn("cut", self.annotate(*self.profiles()))

    def test_code_mapped_a_second_time(self):
        self.assertShare(self.shape("remapped"), ("main", "remapped", "[generated]"), 100)

    def test_libraries_that_take_each_others_place(self):
        names = "first_plugin", "other_plugin"
        libraries = [
            self.build("plugin.c", "-shared", "-fPIC", f"-DNAME={name}", name=f"{name}.so")
            for name in names
        ]
        stacks = self.shape("plugins", *libraries)
        for name in names:
            self.assertShare(stacks, ("main", "run", name, "spin"), 50, delta=10)

    def test_children_are_followed_unless_refused(self):
        self.assertGreater(cost_under(self.shape("forked"), "forked", "compute"), 150000)
        alone = self.sample("--trace-children=no", self.dir / "shapes", "forked")
        self.assertEqual(cost_under(alone, "compute"), 0)

    def test_threads_that_live_for_less_than_a_period(self):
        stacks = self.shape("many_threads")
        self.assertGreater(cost_under(stacks, "brief", "compute"), 0.5 * sum(stacks.values()))
        samples, cut = self.record("samples 0")
        self.assertLess(cut, samples / 50)
        roots = re.findall(r"^#:t \d+ [1-9]", self.profiles()[0].read_text(), re.M)
        self.assertLessEqual(len(roots), 502)

    def test_main_thread_ends_first(self):
        self.assertShare(self.shape("leader_exits"), ("outlive", "compute"), 100)

    def test_exec_from_a_thread_among_busy_ones(self):
        stacks = self.sample("--frequency=5000", self.build("shapes.c"), "exec_from_thread", 100)
        self.assertAlmostEqual(cost_under(stacks, "main", "compute"), 300000, delta=100000)

    def test_ways_to_link(self):
        for flags in ["-static"], ["-no-pie"], ["-Wl,-z,noseparate-code"], ["-Wl,--build-id=none"]:
            with self.subTest(flags):
                stacks = self.sample(self.build("split.c", *flags), "one", 0.2)
                self.assertShare(stacks, ("_start",), 100)
                self.assertSampledShare(stacks, ("_start", "main", "spin"), 100, CLOCK_SHARE)

    def test_stripped_functions_are_named_by_their_start(self):
        binary = self.build("split.c")
        symbols = self.run_command("nm", binary).stdout
        main, spin = (
            "split+" + hex(int(re.search(rf"(\w+) [tT] {name}\b", symbols)[1], 16))
            for name in ("main", "spin")
        )
        self.run_command("strip", binary)
        self.assertSampledShare(self.sample(binary, "one", 0.2), (main, spin), 100, CLOCK_SHARE)

    def test_binaries_deleted_since_they_were_loaded(self):
        library = self.build("plugin.c", "-shared", "-fPIC", name="plugin.so")
        binary = self.build("shapes.c")
        target = self.start_ready(
            binary, "plugins", *[library] * 100, env={"LD_PRELOAD": str(library)}
        )
        library.unlink()
        binary.unlink()
        self.run_command("flamegrind", f"--attach={target.pid}", "--duration=0.5")
        self.assertShare(self.stacks(*self.profiles()), ("main", "run", "plugin"), 100)


class Views(SamplingCase):
    def setUp(self):
        super().setUp()
        self.cpu = self.sample(self.build("split.c"), "one", 0.3)
        (self.profile,) = self.profiles()

    @reads_clocks
    def test_own_lines_and_call_sites(self):
        report = self.report(self.profile)
        self.assertEqual(report["total"], sum(self.cpu.values()))
        hottest = report["lines"][0]
        self.assertEqual(hottest["file"], str(self.dir.resolve() / "work.h"))
        self.assertEqual(hottest["line"], self.line_of("work.h", "i < rounds"))
        self.assertFalse([function for function in report["functions"] if function["calls"]])
        site = self.line_of("split.c", "spin(3L * ROUNDS)")
        self.assertRegex(self.annotate("--tree", self.profile), rf"spin.*split\.c:{site}\b")

    def test_every_view_says_how_many_samples(self):
        samples = self.record("samples 0")[0]
        views = "lines functions loops tree callers=spin source flame folded svg html dot trace"
        for view in [[]] + [[f"--{view}"] for view in [*views.split(), "speedscope", "json"]]:
            with self.subTest(view):
                done = self.run_command("flamegrind_annotate", *view, self.profile)
                said = " ".join((done.stdout + done.stderr).split())
                self.assertTrue(re.search(rf"\b{samples}( \w+)? samples", said), said[:500])

    def test_the_gate_refuses_it(self):
        gate = f"--diff={self.profile}", "--fail-above=5", self.profile
        self.assertIn("sampled", self.run_command("flamegrind_annotate", *gate, status=2).stderr)

    @needs("callgrind_annotate")
    def test_callgrind_annotate_agrees(self):
        # It shortens paths in the current directory, but not in call records.
        done = self.run_command("callgrind_annotate", "--inclusive=yes", self.profile, cwd="/proc")
        self.assertEqual(done.stderr, "")
        self.assertRegex(done.stdout, rf"{sum(self.cpu.values()):,} .*PROGRAM TOTALS")
        self.assertRegex(done.stdout, rf"{cost_under(self.cpu, 'heavy'):,} .*split\.c:heavy")

    @needs("kcachegrind", "xvfb-run", "xdotool", "dbus-run-session")
    def test_kcachegrind_opens_it(self):
        self.run_command(TESTS / "tool" / "kcachegrind-check", self.profile, capped=False)


@reads_clocks
class Timeline(SamplingCase):
    def test_order_and_length(self):
        self.sample(self.build("shapes.c"), "sleep_and_compute")
        events = json.loads(self.annotate("--trace", *self.profiles()))["traceEvents"]
        times = {
            name: [event["ts"] for event in events if event["name"] == name]
            for name in ("nap", "compute")
        }
        for name in times:
            self.assertGreater(max(times[name]) - min(times[name]), 250000)
        self.assertGreaterEqual(min(times["compute"]), max(times["nap"]))


@reads_clocks
class Against(SamplingCase):
    def both(self, *flags):
        binary = self.binary = self.build("chase.c", *flags)
        self.run_command("flamegrind", "--sample", OFTEN, "--flamegrind-out-file=time", binary)
        self.run_command("flamegrind", "--flamegrind-out-file=count", binary)
        return self.annotate("--against=time", "count")

    def test_pointer_chasing_is_slow_for_its_count(self):
        screen = self.both()
        slow = re.findall(r"chase\.c:(\d+) .*\n *slow for its count", screen)
        self.assertIn(str(self.line_of("chase.c", "at = next[at]")), slow, screen)
        arithmetic = str(self.line_of("chase.c", "i < ROUNDS"))
        self.assertIn(f"chase.c:{arithmetic} ", screen)
        self.assertNotIn(arithmetic, slow)

        self.assertIn("--cycles=yes", screen)
        self.run_command("flamegrind", "--cycles=yes", "--flamegrind-out-file=why", self.binary)
        screen = self.annotate("--against=time", "why")
        self.assertRegex(screen, r" chase .*\n *slow for its count: (9\d|100)% waiting for memory")
        screen = self.annotate("--against=time", "--event=atomic-cycles", "why")
        self.assertRegex(screen, r" chase .*\n *no estimated cycles in atomic instructions in the")
        self.assertNotIn("memory", self.annotate("--against=time", "--event=cycles", "why"))

        shutil.copy(self.dir / "count", self.dir / "other")
        for sampled, counted, cause in ("other", "count", "not sampled"), (
            "time",
            "time",
            "counted",
        ):
            done = self.run_command(
                "flamegrind_annotate", f"--against={sampled}", counted, status=2
            )
            self.assertIn(cause, done.stderr)

    def test_functions_stand_in_without_debug_information(self):
        self.assertRegex(self.both("-g0"), r" chase\b.*\n *slow for its count")
