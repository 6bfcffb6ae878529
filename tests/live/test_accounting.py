# SPDX-License-Identifier: GPL-2.0-or-later
"""A sampled profile's total is the kernel's, and what the samples missed has a row of its own."""

from live import LiveCase, cost_under
from support.marks import reads_clocks

BUSY_US = 400000


@reads_clocks
class Accounting(LiveCase):
    def sample(self, *arguments, options=(), shell='exec "$@"'):
        """Sample family.c, and return the microseconds that it says it used."""
        command = "flamegrind", "--sample", *options, self.build("family.c"), *arguments
        self.done = self.run_command("bash", "-c", shell, "-", *command)
        return self.read(self.done.stdout)

    def read(self, printed):
        self.cpu = self.stacks("--event=cpu", *self.profiles())
        self.total, self.unseen = sum(self.cpu.values()), self.cpu.get(("[unseen]",), 0)
        return float(printed.split()[-1]) * 1e6

    def messages(self):
        return " ".join(self.report(*self.profiles())["messages"])

    def assert_busy_is_seen(self):
        self.assertSampled(cost_under(self.cpu, "busy"), BUSY_US, BUSY_US * 0.15)

    def test_a_busy_child_after_more_than_a_page_of_others(self):
        used = self.sample("idle_children", 900)
        self.assert_busy_is_seen()
        self.assertSampled(self.total, used, used * 0.1)

    def test_more_threads_than_descriptors(self):
        used = self.sample("idle_threads", 200, shell='ulimit -n 64; exec "$@"')
        self.assert_busy_is_seen()
        self.assertSampled(self.total, used, used * 0.1)

    def test_the_program_keeps_its_own_limit_on_descriptors(self):
        script = "ulimit -Sn 100; flamegrind --sample sh -c 'sleep 0.1; ulimit -n'"
        self.assertEqual(self.run_command("sh", "-c", script).stdout, "100\n")

    def test_children_that_end_between_samples(self):
        used = self.sample("brief_children", 1000, options=["--frequency=20"])
        self.assertSampled(self.total, used, used * 0.1)

    def test_threads_that_end_between_samples(self):
        used = self.sample("brief_threads", 2000, options=["--frequency=1"])
        self.assertSampled(self.total, used, used * 0.1)

    def test_attached_with_children_that_end_between_samples(self):
        target = self.start_ready(self.build("family.c"), "brief_children", 2000, "wait")
        sampler = self.start("flamegrind", f"--attach={target.pid}", "--trace-children=yes")
        self.assertIn("sampling process", sampler.stderr.readline())
        target.stdin.write("\n")
        target.stdin.flush()
        sampler.communicate(timeout=60)
        used = self.read(target.communicate()[0])
        self.assertSampled(self.total, used, used * 0.15)

    def test_a_daemon_is_followed(self):
        self.sample("daemon", 0)
        self.assert_busy_is_seen()

    def test_a_daemon_that_outlives_the_program_is_named(self):
        script = "setsid sleep 5 >/dev/null 2>&1 & echo $!"
        done = self.run_command("flamegrind", "--sample", "sh", "-c", script)
        self.assertIn(f"process {done.stdout.strip()} lives on", done.stderr)

    def test_a_child_of_the_shell_before_is_left_out(self):
        self.sample("none", 0, shell='./family daemon 0 >/dev/null & exec "$@"')
        self.assertLess(self.total, BUSY_US / 10)

    def test_children_that_the_kernel_reaps_are_seen_and_mentioned(self):
        self.sample("unreaped", 0)
        self.assert_busy_is_seen()
        self.assertIn("SIGCHLD", self.messages())

    def test_a_child_that_its_parent_traces(self):
        used = self.sample("traced", 0)
        self.assertRegex(self.done.stderr, r"its parent \d+ is tracing it")
        self.assertNotIn("forbids", self.done.stderr)
        self.assertSampled(self.unseen, used, used * 0.1)
        self.assertIn("[unseen]", self.messages())
        threads = self.report(*self.profiles())["threads"]
        self.assertLessEqual(sum(thread["count"] for thread in threads), 2)

    def test_nothing_is_unseen_of_a_plain_program(self):
        self.sample("idle_threads", 0)
        self.assertSampled(self.unseen, 0, BUSY_US * 0.03)


class MissingSupport(LiveCase):
    def test_a_kernel_without_what_sampling_needs(self):
        self.build("old_kernel.c", "-shared", "-fPIC", "-ldl", name="old.so")
        for missing in "/proc/PID/syscall", "PTRACE_SEIZE":
            old = {"LD_PRELOAD": str(self.dir / "old.so"), "MISSING": missing}
            for words in ["--sample", "echo", "ran"], [f"--attach={self.start('sleep', 9).pid}"]:
                done = self.run_command("flamegrind", *words, env=old, status=2)
                self.assertRegex(done.stderr, f"sampling needs {missing}.*WSL 2")
                self.assertEqual((done.stdout, self.profiles()), ("", []))
            self.assertIn(missing, self.run_command("flamegrind", "--doctor", env=old).stdout)
