# SPDX-License-Identifier: GPL-2.0-or-later
"""Job control and signals work, counted or sampled, as they do for the program alone."""

import os
import pty
import re
import select
import signal
import time

from live import LiveCase, cost_under, status_of, wait_until

CTRL_C, CTRL_Z = "\x03", "\x1a"


def is_stopped(pid):
    return status_of(pid, "State") == "T"


class Alone(LiveCase):
    """The program by itself, which shows that the expectations are the shell's own."""

    prefix = ()

    def setUp(self):
        super().setUp()
        self.build("job.c")

    def check_profile(self):
        pass

    def open_shell(self):
        shell, self.terminal = pty.fork()
        if not shell:
            os.chdir(self.dir)
            for number in signal.SIGINT, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU:
                signal.signal(number, signal.SIG_DFL)
            settings = {"PS1": "prompt> ", "TERM": "dumb", "LC_ALL": "C", "HISTFILE": "/dev/null"}
            os.execvpe("bash", ["bash", "--norc", "-b", "-i"], {**os.environ, **settings})
        self.addCleanup(os.close, self.terminal)
        self.screen = ""
        self.expect("prompt> ")

    def expect(self, pattern):
        deadline = time.monotonic() + 60
        while not (found := re.search(pattern, self.screen, re.S)):
            self.assertLess(time.monotonic(), deadline, f"no {pattern!r} in {self.screen!r}")
            if select.select([self.terminal], [], [], 0.1)[0]:
                self.screen += os.read(self.terminal, 9999).decode(errors="replace")
        self.screen = self.screen[found.end() :]
        return found

    def type(self, keys, pattern=""):
        os.write(self.terminal, keys.encode())
        return self.expect(pattern)

    def start_job(self, words=""):
        self.open_shell()
        return int(self.type(f"{' '.join(self.prefix)} ./job {words}\n", r"pid (\d+)\.")[1])

    def resume(self, command, pid):
        self.type(f"{command}\n", r"\./job")
        wait_until(lambda: not is_stopped(pid), "it runs")

    def interrupt(self):
        self.type(CTRL_C, "prompt> ")
        self.type("echo status $?\n", "status 130")

    def test_suspend_background_foreground_interrupt(self):
        pid = self.start_job()
        for _ in range(3):
            self.type(CTRL_Z, "Stopped.*prompt> ")
            self.assertTrue(is_stopped(pid))
            self.type("echo status $?\n", "status 148")
            self.resume("bg", pid)
            self.type("jobs\n", "Running.*prompt> ")
            self.type("fg\n", r"\./job")
            job = os.getpgid(pid)
            wait_until(lambda job=job: os.tcgetpgrp(self.terminal) == job, "it has the terminal")
        time.sleep(0.1)
        self.interrupt()
        self.check_profile()

    def test_a_program_that_stops_itself(self):
        pid = self.start_job("stop")
        self.expect("Stopped.*prompt> ")
        self.type("echo status $?\n", "status 147")
        self.resume("fg", pid)
        self.expect("working")
        self.interrupt()

    def test_a_program_that_ignores_ctrl_z(self):
        pid = self.start_job("ignore")
        self.type(CTRL_Z)
        time.sleep(0.3)
        self.assertFalse(is_stopped(pid) or is_stopped(os.getpgid(pid)))
        self.interrupt()

    def test_a_program_that_tidies_up_before_it_stops(self):
        pid = self.start_job("editor")
        self.type(CTRL_Z, "tidied.*Stopped.*prompt> ")
        self.resume("fg", pid)
        self.interrupt()

    def test_reading_in_the_background(self):
        pid = self.start_job("read &")
        self.expect("Stopped")
        self.resume("fg", pid)
        self.type("x\n", "read x")
        self.interrupt()

    def start_outside_a_shell(self, *words):
        job = self.start(*self.prefix, "./job", *words)
        return job, int(job.stdout.readline().strip("pid .\n"))

    def test_it_goes_on_whichever_process_is_continued(self):
        job, pid = self.start_outside_a_shell()
        for continued in pid, job.pid, -job.pid:
            for stopped, number in (pid, signal.SIGSTOP), (job.pid, signal.SIGTSTP):
                os.kill(stopped, number)
                self.assertEqual(os.WSTOPSIG(os.waitpid(job.pid, os.WUNTRACED)[1]), number)
                self.assertTrue(is_stopped(pid))
                os.kill(continued, signal.SIGCONT)
                wait_until(lambda: not is_stopped(pid) and not is_stopped(job.pid), "both run")

    def test_each_signal_arrives_once(self):
        job, _ = self.start_outside_a_shell()
        self.assertEqual(job.stdout.readline(), "working\n")
        time.sleep(0.1)
        # Real-time signals queue, so none hides another.
        for _ in range(5):
            os.killpg(job.pid, signal.SIGRTMIN + 1)
            os.kill(job.pid, signal.SIGRTMIN + 1)
        os.kill(job.pid, signal.SIGRTMIN + 2)
        self.assertEqual(job.communicate(timeout=60)[0], "caught 10\n")

    def test_any_fatal_signal_ends_the_program(self):
        for number in signal.SIGABRT, signal.SIGXCPU, signal.SIGPIPE, signal.SIGRTMIN:
            job, _ = self.start_outside_a_shell()
            time.sleep(0.2)
            job.send_signal(number)
            job.communicate(timeout=60)
            self.assertEqual(job.returncode, -number)
            self.check_profile()


class Sampled(Alone):
    prefix = "flamegrind", "--sample"

    def check_profile(self):
        (profile,) = self.profiles()
        self.assertGreater(cost_under(self.stacks(profile), "main", "spin"), 0)
        profile.unlink()


class Counted(Sampled):
    prefix = ("flamegrind",)
