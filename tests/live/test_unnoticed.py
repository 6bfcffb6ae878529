# SPDX-License-Identifier: GPL-2.0-or-later
"""A program that is blocked in a system call cannot tell that flamegrind_control spoke to it."""

import errno
import os
import signal
import time

from live import LiveCase, status_of, wait_until
from support.marks import reads_clocks

SIZE, HEAD, TIMEOUT_MS = 1 << 20, 1000, 3000
TIMED = {
    "epoll_timed": (0, 0),
    "signal_timed": (-1, errno.EAGAIN),
    "sleep_timed": (0, 0),
    "read_timed": (-1, errno.EAGAIN),
}
SENDERS = "write", "writev", "sendmsg"


class BlockedCase(LiveCase):
    def run_blocked(self, disturb, *arguments):
        """Returns each call's result and errno. The controller is given the launcher's PID."""
        binary = self.build("blocked.c")
        self.job = self.start_ready("flamegrind", "-q", binary, *arguments)
        self.pid = int(self.control("status").split()[1])
        disturb()
        rows = [row.split() for row in self.job.communicate("\n", timeout=60)[0].splitlines()]
        self.took = {row[0]: int(row[3]) for row in rows}
        return {row[0]: (int(row[1]), int(row[2])) for row in rows}

    def control(self, *words, **options):
        return self.run_command("flamegrind_control", self.job.pid, *words, **options).stdout

    def every_command(self):
        for words in "stack", "zero", "stop", "start", "dump", "top --count=1 --interval=0.1":
            self.control(*words.split())


class Unnoticed(BlockedCase):
    def test_every_call_ends_as_it_would_have(self):
        whole = [*SENDERS, *(f"{name}_arrived" for name in SENDERS), "recv"]
        expected = {**TIMED, "epoll": (1, 0), "read": (1, 0), **dict.fromkeys(whole, (SIZE, 0))}
        self.assertEqual(self.run_blocked(self.every_command), expected)

    def test_a_signal_still_interrupts_a_call_that_was_carried_on(self):
        results = self.run_blocked(lambda: self.control("stack"), "signal")
        for name in "epoll", "read":
            self.assertEqual(results[name], (-1, errno.EINTR))
        self.assertEqual(results["recv"], (HEAD, 0))
        for name in SENDERS:
            self.assertEqual(results[name], results[f"{name}_arrived"])
            self.assertIn(results[name][0], range(HEAD, SIZE))

    def test_so_does_a_stop_as_it_does_natively(self):
        def stop_and_continue():
            time.sleep(0.5)
            os.kill(self.pid, signal.SIGSTOP)
            threads = os.listdir(f"/proc/{self.pid}/task")
            wait_until(lambda: all(status_of(t, "State") == "T" for t in threads), "it stops")
            os.kill(self.pid, signal.SIGCONT)

        self.assertEqual(self.run_blocked(stop_and_continue, "signal")["epoll"], (-1, errno.EINTR))

    def test_without_memfd_create(self):
        old = {
            "LD_PRELOAD": str(self.build("old_kernel.c", "-shared", "-fPIC", "-ldl", name="old.so"))
        }
        self.run_blocked(lambda: self.assertIn("epoll_wait", self.control("stack", env=old)))


@reads_clocks
class Timeouts(BlockedCase):
    def test_a_timeout_does_not_start_afresh(self):
        def ask_late():
            time.sleep(1.2)
            self.control("status")

        self.run_blocked(ask_late)
        for name in TIMED:
            self.assertGreaterEqual(self.took[name], TIMEOUT_MS - 5, name)
            self.assertSampled(self.took[name], TIMEOUT_MS, 500, name)
