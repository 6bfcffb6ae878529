# SPDX-License-Identifier: GPL-2.0-or-later
"""Advice on waiting, on sanitizers and on launchers: given where it is true, and only there."""

import fcntl
import os
import subprocess
import threading
import time

from live import wait_until
from reader.samples import PROGRAMS, ReaderCase, marked_line
from support import SOURCE, needs
from support.marks import reads_clocks

WAITS = PROGRAMS / "waits.c"


@needs("gcc")
@reads_clocks
class Waiting(ReaderCase):
    def setUp(self):
        super().setUp()
        self.build_once("gcc", "-O1", "-g", "-pthread", WAITS, "-o", "app")

    def assertWaitsAt(self, summary, mark):
        line = marked_line(WAITS, "// " + mark)
        self.assertRegex(summary, rf"Waiting outweighs work.* from main at waits.c:{line}\.")

    def test_a_loaded_machine_is_no_wait(self):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        for _ in range(2):
            hog = subprocess.Popen(["sh", "-c", "while :; do :; done"])
            self.addCleanup(hog.wait)
            self.addCleanup(hog.kill)
        for mode in [], ["--sample"]:
            self.assertNotIn("Waiting outweighs", self.record(*mode, "./app", "busy"))
            self.assertGreater(self.report("--event=wait", "profile")["total"], 1000000)

    def test_idle_workers_do_not_hide_the_wait_that_matters(self):
        for mode in [], ["--sample"]:
            self.assertWaitsAt(self.record(*mode, "./app", "nap"), "NAP")

    def test_a_call_that_the_core_takes_not_to_block(self):
        def release(lock):
            wait_until((self.dir / "waiting").exists, "the program asks for the lock")
            time.sleep(0.7)
            fcntl.lockf(lock, fcntl.LOCK_UN)

        with open(self.dir / "lock", "w") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            releaser = threading.Thread(target=release, args=[lock])
            releaser.start()
            summary = self.record("./app", "lock")
            releaser.join()
        self.assertWaitsAt(summary, "LOCK")


@needs("gcc")
class Builds(ReaderCase):
    SPIN = "int main(void) { for (volatile int i = 0; i < ROUNDS; i++) continue; }"

    def build(self, name, *flags, rounds=10):
        self.write(self.SPIN, "spin.c")
        self.run_command("gcc", "-O1", f"-DROUNDS={rounds}", *flags, "spin.c", "-o", name)

    def test_address_sanitizer(self):
        for flags in [], ["-static-libasan"]:
            self.build("app", "-g", "-fsanitize=address", *flags)
            summary = self.record("./app", status=None)
            self.assertRegex(summary, r"! This is a build with AddressSanitizer, which cannot run")
            self.assertIn("Rebuild without -fsanitize=address", summary)
            self.assertNotIn("no debug information", summary)

    def test_source_in_a_system_directory_is_no_lack_of_lines(self):
        self.build("app", "-g", f"-fdebug-prefix-map={self.dir}=/usr/share/demo", rounds=500000)
        summary = self.record("./app")
        self.assertNotIn("no debug information", summary)
        self.assertIn("--mine='/usr/share/demo/*'", summary)
        self.assertNotIn(
            "--mine='/usr", self.annotate("--mine=/usr/share/demo/*", "--lines", "profile")
        )

    def test_a_region_that_a_signal_ends_lacks_no_end(self):
        body = 'FLAMEGRIND_BEGIN("job"); if (n > 1) raise(SIGTERM);'
        includes = "#include <signal.h>\n#include <valgrind/flamegrind.h>\n"
        self.write(f"{includes}int main(int n, char **v) {{ {body} }}", "job.c")
        self.run_command("gcc", "-O1", "-g", f"-I{SOURCE}/flamegrind/include", "job.c", "-o", "app")
        self.assertIn('"job" was left open; add', self.record("./app"))
        self.assertIn('"job" was cut short by', self.record("./app", "die", status=None))

    def test_a_launcher_without_lines_is_not_blamed(self):
        self.write("#include <unistd.h>\nint main(int n, char **v) { execv(v[1], v + 1); }", "go.c")
        self.run_command("gcc", "-O1", "go.c", "-o", "launch")
        self.build("app", "-g", rounds=5000000)
        self.build("bare", rounds=5000000)
        command = "--trace-children=yes", "./launch"
        self.assertNotIn("no debug information", self.record(*command, "./app"))
        self.assertIn("bare has no debug information", self.record(*command, "./bare"))
