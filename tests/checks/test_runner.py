# SPDX-License-Identifier: GPL-2.0-or-later
"""A copy of tests/run.py, on made-up tests."""

import os
import shutil
import sys
import textwrap
import unittest
from pathlib import Path

from support import TESTS, Case

PREAMBLE = """
import os, subprocess, time
from support import Case, once
from support.marks import reads_clocks, slow, time_limit

def note(word):
    with open("notes", "a") as notes:
        print(word, file=notes)
    return open("notes").read().split().count(str(word))

def start_daemon(test):
    note(test.dir)
    note(subprocess.check_output("setsid sleep 600 >/dev/null & echo $!", shell=True, text=True))

class Made(Case):
"""


class Runner(Case):
    def run_tests(self, methods, status, ci=""):
        shutil.copytree(TESTS / "support", self.dir / "support", dirs_exist_ok=True)
        for name in "run.py", "allowed-skips.tsv":
            shutil.copy(TESTS / name, self.dir)
        body = textwrap.indent(textwrap.dedent(methods), "    ")
        (self.dir / "test_made.py").write_text(PREAMBLE + body)
        (self.dir / "notes").write_text("")
        (self.dir / "shared").mkdir(exist_ok=True)
        env = {"CI": ci, "FLAMEGRIND_TEST_SHARED": str(self.dir / "shared")}
        said = self.run_command(sys.executable, "run.py", env=env, status=status).stdout
        return said, (self.dir / "notes").read_text().split()

    def test_only_a_near_miss_of_a_sampled_figure_is_drawn_again(self):
        methods = """
            def test_lucky(self): self.assertSampled(7 if note("lucky") < 2 else 0, 0, 5)
            def test_near(self): self.assertSampled(7 + 0 * note("near"), 0, 5)
            def test_far(self): self.assertSampled(11 if note("far") < 2 else 0, 0, 5)
            @reads_clocks
            def test_race(self): self.assertGreater(note("race"), 1)
            def test_mixed(self):
                with self.subTest(): self.assertSampled(7, 0, 5)
                self.assertGreater(note("mixed"), 1)
        """
        said, notes = self.run_tests(methods, status=1)
        draws = {word: notes.count(word) for word in notes}
        self.assertEqual(draws, {"lucky": 2, "near": 3, "far": 1, "race": 1, "mixed": 1})
        self.assertRegex(said, r"ok .*test_lucky .*at draw 2")
        self.assertIn("1 passed, 4 failed", said)

    def test_nothing_outlives_a_test_or_its_time_limit(self):
        methods = """
            def test_leaves(self): start_daemon(self)
            @time_limit(3)
            def test_hangs(self): start_daemon(self), time.sleep(600)
            def test_dies(self): start_daemon(self), os._exit(0)
        """
        said, notes = self.run_tests(methods, status=1)
        self.assertRegex(said, r"(?s)test_hangs\nit did not end within 3 s.*in test_hangs")
        self.assertIn("test_dies\nits process died", said)
        self.assertIn("1 passed, 2 failed", said)
        self.assertEqual(len(notes), 6)
        self.assertEqual([left for left in notes if Path("/proc", left).exists()], [])

    def test_slow_tests_start_first_and_clock_readers_run_alone(self):
        methods = """
            def timed(self, name): note(name), time.sleep(0.2), note(name)
            @reads_clocks
            def test_a(self): self.timed("a")
            @reads_clocks
            def test_b(self): self.timed("b")
            def test_c(self): self.timed("c")
            @slow
            def test_d(self): self.timed("d")
        """
        self.assertEqual(self.run_tests(methods, status=0)[1][4:], list("aabb"))
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        self.assertEqual(self.run_tests(methods, status=0)[1], list("ddccaabb"))

    def test_a_program_is_built_once_for_all_tests(self):
        methods = """
            def test_a(self):
                self.build_once("sh", "-c", f"echo built >>{os.getcwd()}/notes; echo made >app")
                self.assertEqual((self.dir / "app").read_text(), "made\\n")
                (self.dir / "app").write_text("spoilt")
            test_b = test_c = test_a
        """
        self.assertEqual(self.run_tests(methods, status=0)[1], ["built"])

    @unittest.skipUnless(os.geteuid() == 0, "needs root")
    def test_in_ci_a_skip_fails_unless_it_is_listed_with_its_reason(self):
        methods = """
            def test_fine(self): pass
            def test_yama(self): self.skipTest("needs Yama's ptrace_scope to be 1")
            def test_one_run_needs_no_pid(self): self.skipTest("another reason")
            def test_other(self):
                with self.subTest(): self.skipTest("needs a PID namespace")
        """
        self.assertIn("1 passed, 0 failed, 3 skipped", self.run_tests(methods, status=0)[0])
        said, _ = self.run_tests(methods, status=1, ci="true")
        self.assertIn("1 passed, 2 failed, 1 skipped", said)
        self.assertIn("skip test_made.Made.test_yama", said)
