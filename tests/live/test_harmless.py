# SPDX-License-Identifier: GPL-2.0-or-later
"""The sampler leaves its target as it was, and says why when it cannot sample."""

import ctypes
import os
import random
import signal
import time
import unittest
from pathlib import Path

from live import LiveCase, cost_under, status_of, wait_until
from support.marks import reads_clocks, slow

UNHARMED = "busy 1, lost 0, garbled 0, missed 0, interrupted 0, wrong 0\n"
PTRACE_SEIZE = 0x4206


class AttachCase(LiveCase):
    def attach(self, target, *options):
        sampler = self.start("flamegrind", f"--attach={target.pid}", *options)
        self.assertIn("sampling process", sampler.stderr.readline())
        return sampler


class Harmless(AttachCase):
    @slow
    def test_two_hundred_attachments_some_killed(self):
        target = self.start_ready(self.build("storm.c"))
        chance = random.Random(8)
        for number in range(200):
            # Sealing each profile would take longer than all the rest.
            sampler = self.attach(target, "--frequency=10000", "--flamegrind-out-file=/dev/null")
            time.sleep(chance.uniform(0.015, 0.04))
            sampler.send_signal(signal.SIGKILL if number % 2 else signal.SIGINT)
            sampler.communicate(timeout=60)
        self.assertEqual(target.communicate(timeout=60)[0], UNHARMED)

    def test_calls_that_a_stop_would_interrupt(self):
        program = self.build("storm.c"), "with-waiter"
        sampler = self.start_ready("flamegrind", "--sample", "--frequency=10000", *program)
        time.sleep(1.5)
        self.assertEqual(sampler.communicate(timeout=60)[0], UNHARMED)

    @reads_clocks
    def test_a_blocked_thread_is_never_woken(self):
        target = self.start_ready(self.build("storm.c"))
        wait_until(lambda: status_of(target.pid, "State") == "S", "it reads")
        time.sleep(0.1)
        before = status_of(target.pid, "voluntary_ctxt_switches")
        self.run_command("flamegrind", f"--attach={target.pid}", "--duration=0.3")
        self.assertEqual(status_of(target.pid, "voluntary_ctxt_switches"), before)
        self.assertGreater(
            cost_under(self.stacks("--event=wait", *self.profiles()), "main"), 200000
        )

    def test_a_timeout_expires(self):
        done = self.run_command("flamegrind", "--sample", self.build("shapes.c"), "timed_wait")
        self.assertEqual(done.stdout, "ready\n0\n")

    def test_a_stopped_process_stays_stopped(self):
        target = self.start_ready(self.build("storm.c"))

        def stopped():
            threads = os.listdir(f"/proc/{target.pid}/task")
            try:
                return all(status_of(thread, "State") == "T" for thread in threads)
            except OSError:
                return False

        sampler = self.attach(target, "--frequency=10000")
        for _ in range(20):
            target.send_signal(signal.SIGCONT)
            time.sleep(0.02)
            target.send_signal(signal.SIGSTOP)
            wait_until(stopped, "it stops")
        sampler.send_signal(signal.SIGINT)
        sampler.communicate(timeout=60)
        self.run_command("flamegrind", f"--attach={target.pid}", "--duration=0.1")
        self.assertTrue(stopped())
        self.assertEqual(len(self.profiles()), 2)
        target.send_signal(signal.SIGCONT)
        self.assertEqual(target.communicate(timeout=60)[0], UNHARMED)

    def test_a_suspended_sampler_holds_nothing(self):
        target = self.start_ready(self.build("split.c"), "one", 60)
        sampler = self.attach(target, "--frequency=10000")
        for _ in range(20):
            time.sleep(0.01)
            sampler.send_signal(signal.SIGTSTP)
            wait_until(lambda: status_of(sampler.pid, "State") == "T", "the sampler stops")
            self.assertEqual(status_of(target.pid, "TracerPid"), "0")
            sampler.send_signal(signal.SIGCONT)

    def test_a_launched_program_outlives_its_sampler(self):
        sampler = self.start_ready(
            "flamegrind", "--sample", "--frequency=10000", self.build("storm.c")
        )
        time.sleep(0.1)
        sampler.kill()
        self.assertEqual(sampler.communicate(timeout=60)[0], UNHARMED)


class Endings(AttachCase):
    @reads_clocks
    def test_ctrl_c_detaches_and_reports(self):
        target = self.start_ready(self.build("split.c"), "one", 60)
        sampler = self.attach(target)
        time.sleep(0.3)
        sampler.send_signal(signal.SIGINT)
        self.assertIn("work.h:", sampler.communicate(timeout=60)[1])
        self.assertEqual(sampler.returncode, 0)
        self.assertIsNone(target.poll())

    def test_streams_and_status_pass_through(self):
        script = "cat; echo said >&2; exit 7"
        done = self.run_command("flamegrind", "--sample", "sh", "-c", script, input="x\n", status=7)
        self.assertEqual(done.stdout, "x\n")
        self.assertTrue(done.stderr.startswith("said\n"))
        self.assertEqual(len(self.profiles()), 1)

    @reads_clocks
    def test_a_signal_is_passed_on_and_leaves_a_profile(self):
        sampler = self.start_ready("flamegrind", "--sample", self.build("split.c"), "one", 60)
        time.sleep(0.3)
        sampler.terminate()
        sampler.communicate(timeout=60)
        self.assertIn(sampler.returncode, (-signal.SIGTERM, 128 + signal.SIGTERM))
        self.assertGreater(cost_under(self.stacks(*self.profiles()), "spin"), 0)

    @reads_clocks
    def test_duration_lets_a_launched_program_finish(self):
        program = self.build("shapes.c"), "sleep_and_compute"
        self.run_command("flamegrind", "--sample", "--duration=0.2", *program)
        self.assertEqual(cost_under(self.stacks(*self.profiles()), "compute"), 0)
        self.assertGreater(cost_under(self.stacks("--event=wait", *self.profiles()), "nap"), 0)

    def test_output_name(self):
        pattern = "--flamegrind-out-file=a b.%q{WORD}.%p%%"
        done = self.run_command(
            "flamegrind", "--sample", pattern, "sh", "-c", "echo $$", env={"WORD": "w"}
        )
        self.assertTrue((self.dir / f"a b.w.{done.stdout.strip()}%").is_file())


class Refusals(LiveCase):
    def refused(self, *arguments, command="flamegrind", status=2, **options):
        done = self.run_command(command, *arguments, status=status, **options)
        self.assertEqual(done.stdout, "")
        self.assertEqual(self.profiles(), [])
        return done.stderr

    def test_bad_usage_is_refused_before_the_program_runs(self):
        for option, cause in [
            ("--frequency=0", "--frequency"),
            ("--frequency=1000000", "--frequency"),
            ("--duration=0", "--duration"),
            ("--toggle-collect=main", "does not apply"),
            ("--timeline=maybe", "yes or no"),
            ("--flamegrind-out-file=missing/out", "missing/out"),
            ("--flamegrind-out-file=%z", "%z"),
            ("--flamegrind-out-file=%q{NO_SUCH_VARIABLE}", "NO_SUCH_VARIABLE"),
        ]:
            with self.subTest(option):
                self.assertIn(cause, self.refused("--sample", option, "echo", "ran"))

    def test_missing_program(self):
        self.assertIn("./absent", self.refused("--sample", "./absent", status=127))

    def test_ended_process(self):
        ended = self.start("true")
        os.waitid(os.P_PID, ended.pid, os.WEXITED | os.WNOWAIT)
        self.assertIn("no process", self.refused(f"--attach={ended.pid}"))

    def test_thread_instead_of_process(self):
        target = self.start_ready(self.build("storm.c"))
        thread = os.listdir(f"/proc/{target.pid}/task")[1]
        self.assertIn(f"--attach={target.pid}", self.refused(f"--attach={thread}"))

    def test_another_tracer(self):
        target = self.start_ready(self.build("shapes.c"), "timed_wait")
        self.assertEqual(ctypes.CDLL(None).ptrace(PTRACE_SEIZE, target.pid, None, None), 0)
        said = self.refused(f"--attach={target.pid}")
        self.assertIn(f"process {os.getpid()} is already tracing", said)
        self.assertIn("--sample", said)

    @unittest.skipUnless(os.geteuid() == 0, "needs root, to be two users")
    def test_another_users_process(self):
        target = self.start("sleep", 60)
        user, flamegrind = self.unprivileged()
        said = self.refused(f"--attach={target.pid}", command=flamegrind, **user)
        self.assertIn("another user", said)
        self.assertIn("--sample", said)

    def test_yama(self):
        scope = Path("/proc/sys/kernel/yama/ptrace_scope")
        if not scope.exists() or scope.read_text() != "1\n":
            self.skipTest("needs Yama's ptrace_scope to be 1")
        user, flamegrind = self.unprivileged()
        target = self.start("sleep", 60, **user)
        said = self.refused(f"--attach={target.pid}", command=flamegrind, **user)
        self.assertIn("Yama", said)
        self.assertIn("--sample", said)
