# SPDX-License-Identifier: GPL-2.0-or-later
"""Building the test programs, and running commands in the background."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from support import Case, cap_memory

PROGRAMS = Path(__file__).with_name("programs")
NOBODY = 65534


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting until {what}")
        time.sleep(0.01)


def status_of(pid, key):
    rows = Path(f"/proc/{pid}/status").read_text().splitlines()
    return dict(row.split(":", 1) for row in rows)[key].split()[0]


class LiveCase(Case):
    def build(self, source, *flags, name=None):
        """Compile a copy of a program in the scratch directory, and return the binary's path."""
        for file in (source, "work.h"):
            shutil.copy(PROGRAMS / file, self.dir)
        binary = self.dir / (name or Path(source).stem)
        if source.endswith(".rs"):
            self.run_command("rustc", "-O", "-g", source, "-o", binary, capped=False)
        else:
            usual = ["-O2", "-g", "-fomit-frame-pointer", "-pthread"]
            self.run_command("cc", *usual, source, *flags, "-o", binary)
        return binary

    def unprivileged(self):
        """Options that run a command without root, and a `flamegrind` that it may run."""
        if os.geteuid() != 0:
            return {}, "flamegrind"
        self.dir.chmod(0o777)
        command = shutil.copy(shutil.which("flamegrind"), self.dir / "launcher")
        return {"user": NOBODY, "group": NOBODY, "extra_groups": []}, command

    def start(self, *command, env=None, **options):
        """Start a command in its own process group, which is killed when the test ends."""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [str(word) for word in command],
            cwd=self.dir,
            env={**os.environ, **(env or {})},
            text=True,
            preexec_fn=lambda: (
                os.setpgid(0, 0),
                signal.signal(signal.SIGINT, signal.SIG_DFL),
                cap_memory(),
            ),
            **{**streams, **options},
        )
        self.addCleanup(self.end, process)
        return process

    @staticmethod
    def end(process):
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        with process:
            pass

    def start_ready(self, *command, **options):
        process = self.start(*command, **options)
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process

    def line_of(self, source, text):
        rows = (PROGRAMS / source).read_text().splitlines()
        (number,) = [number for number, row in enumerate(rows, 1) if text in row]
        return number


def cost_under(stacks, *path):
    """The cost of the stacks that hold these frames in this order."""

    def holds(stack):
        frames = iter(frame.split("::")[-1].split(".constprop")[0] for frame in stack)
        return all(name in frames for name in path)

    return sum(cost for stack, cost in stacks.items() if holds(stack))
