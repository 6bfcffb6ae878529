# SPDX-License-Identifier: GPL-2.0-or-later
"""A real terminal for tests: one pane of a tmux server of its own.

    terminal = Terminal(directory, "flamegrind_annotate --browse", columns=80)
    terminal.press("Down", "Enter")
    terminal.wait_for(r"^>.* 42 ")
"""

import os
import re
import subprocess
import time
import uuid

PATIENCE = 60  # seconds


class Terminal:
    def __init__(self, directory, command, columns=80, rows=24, env=None):
        self.name = f"flamegrind-{uuid.uuid4().hex[:12]}"
        self.env = {**os.environ, "LC_ALL": "C.UTF-8", "SHELL": "/bin/sh"}
        for name in "TMUX", "NO_COLOR", "EDITOR", "VISUAL", "COLUMNS", "LINES":
            self.env.pop(name, None)
        settings = [f"{name}={value}" for name, value in (env or {}).items()]
        script = f'{command}; echo "status $?"; exec cat'
        self.tmux(
            *("-f", "/dev/null", "start-server", ";", "set", "-g", "status", "off", ";"),
            *("new-session", "-d", "-x", columns, "-y", rows, "-c", directory),
            *("env", "TERM=tmux-256color", *settings, "sh", "-c", script),
        )
        self.socket = self.show("#{socket_path}")

    def tmux(self, *words):
        command = ["tmux", "-u", "-L", self.name, *map(str, words)]
        return subprocess.check_output(command, env=self.env, encoding="utf-8", errors="replace")

    def close(self):
        self.tmux("kill-server")
        os.unlink(self.socket)

    def show(self, template):
        return self.tmux("display-message", "-p", template).strip()

    def press(self, *keys):
        """Keys by tmux's names. Any other word is typed."""
        self.tmux("send-keys", "--", *keys)

    def mouse(self, column, row, button=0):
        """Press and release, in the encoding that the program asked for. The wheel is 64 and 65."""
        if self.show("#{mouse_sgr_flag}") == "1":
            press = f"\033[<{button};{column + 1};{row + 1}M".encode()
            release = press[:-1] + b"m"
        else:
            press, release = (
                b"\033[M" + bytes([32 + code, 33 + column, 33 + row]) for code in (button, 3)
            )
        codes = press + (release if button < 64 else b"")
        self.tmux("send-keys", "-H", *(f"{code:02x}" for code in codes))

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)

    def screen(self, styled=False):
        return self.tmux("capture-pane", "-p", *(["-e", "-N"] if styled else []))

    def wait_until(self, holds, what):
        """The first screen for which `holds` is true. Keys take a while, so tests always wait."""
        deadline = time.monotonic() + PATIENCE
        while not holds(screen := self.screen()):
            if time.monotonic() > deadline:
                raise AssertionError(f"the screen never showed {what}:\n{screen}")
            time.sleep(0.02)
        return screen

    def wait_for(self, *patterns):
        """The first screen that matches all the patterns, in which ^ and $ are of a row."""
        return self.wait_until(
            lambda screen: all(re.search(pattern, screen, re.M) for pattern in patterns), patterns
        )
