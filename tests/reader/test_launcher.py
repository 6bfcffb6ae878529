# SPDX-License-Identifier: GPL-2.0-or-later
"""The one command: what it passes through, and its advice."""

import json
import signal
import subprocess

from reader.samples import PROGRAMS, ReaderCase, marked_line, own_lines
from support import needs


@needs("cc")
class Launcher(ReaderCase):
    def setUp(self):
        super().setUp()
        self.run_command("cc", "-O2", "-g", PROGRAMS / "mirror.c", "-o", "app")

    def test_streams_arguments_and_status_pass_through(self):
        done = self.run_command("flamegrind", "./app", "7", "--top=1", "-o", input="in\n", status=7)
        self.assertEqual(done.stdout, "in\n--top=1\n-o\n")
        (profile,) = self.profiles()
        first, summary = done.stderr.split("\n", 1)
        self.assertEqual(first, f"flamegrind: recorded {profile.name}")
        self.assertEqual(summary, self.annotate())
        self.assertLessEqual(done.stderr.count("\n"), 40)
        self.assertTrue(profile.read_text().endswith("#:sealed\n"))

    def test_a_fatal_signal_ends_the_launcher_too(self):
        self.assertIn("Your hottest lines", self.record("./app", "abort", status=-signal.SIGABRT))

    def test_signals_reach_the_program(self):
        for number, status in ((signal.SIGTERM, 15), (signal.SIGINT, -signal.SIGINT)):
            with subprocess.Popen(
                ["flamegrind", "./app", "pause"],
                cwd=self.dir,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            ) as run:
                self.assertEqual(run.stdout.readline(), "ready\n")
                run.send_signal(number)
                self.assertIn("Your hottest lines", run.communicate(timeout=60)[1])
            self.assertEqual(run.returncode, status)

    def test_a_missing_program(self):
        done = self.run_command("flamegrind", "./absent", status=127)
        self.assertIn("./absent: No such file", done.stderr)
        self.assertIn("name a program", self.run_command("flamegrind", status=2).stderr)

    def test_other_views_go_to_a_file(self):
        self.assertEqual(self.run_command("flamegrind", "--json", "./app").stdout, "")
        (written,) = self.dir.glob("flamegrind-*.json")
        self.assertEqual(json.loads(written.read_text())["total"], self.report()["total"])
        self.assertEqual(self.record("-q", "-o", "out.folded", "./app"), "")
        self.assertEqual(
            (self.dir / "out.folded").read_text(), self.annotate("--folded", "profile")
        )

    def test_a_bad_destination_is_refused_before_the_run(self):
        done = self.run_command("flamegrind", "-o", "absent/out.svg", "./app", "0", "ran", status=2)
        self.assertEqual((done.stdout, self.profiles()), ("", []))

    def test_a_pattern_names_the_profile(self):
        (self.dir / "100% sure").mkdir()
        summary = self.record("./app", name="%q{WHERE}/run.%p", env={"WHERE": "100% sure"})
        self.assertRegex(summary, r"recorded 100% sure/run\.\d+ ./app: ")

    def test_a_script_whose_child_is_not_followed(self):
        self.write('#!/bin/sh\ncd /\n"$OLDPWD/app"\nexit 0\n', "wrapper").chmod(0o755)
        self.assertRegex(
            self.record("./wrapper"), r"not of \S*app, which it ran.* --trace-children=yes"
        )
        done = self.run_command("flamegrind", "--trace-children=yes", "./wrapper")
        self.assertIn("in 2 processes", done.stderr)
        self.assertIn("mirror.c:", done.stderr)
        self.assertNotIn("! ", done.stderr)

    def test_cargo_with_a_command_that_is_not_ours(self):
        self.write("#!/bin/sh\nexec ./app\n", "cargo").chmod(0o755)
        self.assertIn("flamegrind cargo run", self.record("./cargo", "xtask"))

    def test_no_debug_information(self):
        self.run_command("cc", "-O2", PROGRAMS / "mirror.c", "-o", "app")
        summary = self.record("./app")
        self.assertIn(
            "app has no debug information, so its lines are unknown. Compile it with -g", summary
        )
        self.assertNotIn("???", summary)

    @needs("rustc")
    def test_no_debug_information_in_rust(self):
        self.run_command("rustc", "-O", "-Cstrip=symbols", PROGRAMS / "copies.rs", "-o", "app")
        self.assertIn("debug = true under [profile.release]", self.record("./app"))

    def test_an_instruction_that_valgrind_cannot_run(self):
        summary = self.record("./app", "avx512", status=-signal.SIGILL)
        self.assertRegex(
            summary, "main has an instruction that Valgrind cannot run.* -march=native"
        )

    def test_waiting(self):
        line = marked_line(PROGRAMS / "mirror.c", "// NAP")
        self.assertNotIn("Waiting", self.record("./app"))
        self.assertRegex(
            self.record("./app", "nap"), rf"Waiting outweighs work.* from nap at mirror.c:{line}\."
        )
        waited = own_lines(self.report("--event=wait", "profile"))["mirror.c", line]
        self.assertGreaterEqual(waited, 300000)
