#!/usr/bin/env python3
"""Time the browser on a profile of cc1plus: opening beside the summary, and then each key.

Usage, with the commands on PATH: [RUNS=3] tests/bench/browser.py [PROFILE]

A key's time runs from writing it to a 160 by 50 pseudo-terminal until the browser has drawn and
sleeps again. Each figure is the least of its runs, as wall time and as the browser's CPU time.
"""

import fcntl
import os
import pty
import select
import struct
import sys
import tempfile
import termios
import time
from pathlib import Path
from typing import NamedTuple

from measure import PROGRAMS, measure, prepare

COMPILER = next(program for program in PROGRAMS if program.name == "cc1plus")
MOVES = "jjj\x06\x06\x02Ggk"

# What is timed, and its keys in the order of pressing. The slowest of each row's keys counts.
STEPS = [
    ("move in the functions", MOVES),
    ("sort them", "sss"),
    ("first opening of the tree", "4"),
    ("move in it", MOVES),
    ("expand and collapse", "g" + "l" * 30 + "*hh  G l"),
    ("first opening of the flame graph", "g6"),
    ("move in it, and zoom", "jjjjjjjjlh\rjjj\rk"),
    ("first opening of the calls", "5"),
    ("move in them, and go to a callee", MOVES + "G\r"),
    ("first opening of the loops", "2"),
    ("move in those", MOVES),
    ("go back", "\x7f" * 4),
    ("focus", "3f"),
]


class Took(NamedTuple):
    wall: float
    cpu: float


class Browser:
    def __init__(self, profile: str) -> None:
        start = time.monotonic()
        self.pid, self.terminal = pty.fork()
        if not self.pid:
            fcntl.ioctl(1, termios.TIOCSWINSZ, struct.pack("4H", 50, 160, 0, 0))
            command = ["flamegrind_annotate", "--browse", profile]
            os.execvpe(command[0], command, {**os.environ, "TERM": "xterm-256color"})
        shown = b""
        while b"quit" not in shown:
            shown += os.read(self.terminal, 1 << 16)
        self.wait_for_sleep(0)
        self.opening = Took(time.monotonic() - start, self.cpu())

    def cpu(self) -> float:
        return int(Path(f"/proc/{self.pid}/schedstat").read_text().split()[0]) / 1e9

    def wait_for_sleep(self, cpu_before: float) -> None:
        while True:
            state = Path(f"/proc/{self.pid}/stat").read_text().rsplit(")", 1)[1].split()[0]
            if select.select([self.terminal], [], [], 0.0005)[0]:
                os.read(self.terminal, 1 << 16)
            elif state == "S" and self.cpu() > cpu_before:
                return

    def press(self, key: str) -> Took:
        start, cpu = time.monotonic(), self.cpu()
        os.write(self.terminal, key.encode())
        self.wait_for_sleep(cpu)
        return Took(time.monotonic() - start, self.cpu() - cpu)

    def quit(self) -> None:
        os.write(self.terminal, b"q")
        if os.waitpid(self.pid, 0)[1]:
            sys.exit("the browser failed")
        os.close(self.terminal)


def one_round(profile: str, directory: str) -> list[Took]:
    summary = measure(f"flamegrind_annotate {profile}", directory)
    browser = Browser(profile)
    steps = [Took(*map(max, zip(*map(browser.press, keys)))) for _, keys in STEPS]
    browser.quit()
    return [Took(summary.wall, summary.cpu), browser.opening, *steps]


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        profile = os.path.abspath(sys.argv[1]) if sys.argv[1:] else f"{directory}/profile"
        if not sys.argv[1:]:
            if not prepare(COMPILER, directory):
                return
            measure(f"flamegrind -q --flamegrind-out-file=profile {COMPILER.command}", directory)
        rounds = [one_round(profile, directory) for _ in range(int(os.environ.get("RUNS", "3")))]
    least = [Took(*map(min, zip(*runs))) for runs in zip(*rounds)]
    print(f"{'ms':>42} {'CPU ms':>8}")
    for name, took in zip(["the summary", "opening", *(name for name, _ in STEPS)], least):
        print(f"{name:34} {took.wall * 1000:7.0f} {took.cpu * 1000:8.0f}")
    summary, opening = least[:2]
    print(f"{'opening / summary':34} {opening.wall / summary.wall:7.2f}", end=" ")
    print(f"{opening.cpu / summary.cpu:8.2f}")


if __name__ == "__main__":
    main()
