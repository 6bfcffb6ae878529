# SPDX-License-Identifier: GPL-2.0-or-later
"""Programs that fork, exec, daemonise and give up their rights."""

import os
import unittest
from pathlib import Path

from support import Case
from tool.records import Profile

PROGRAMS = Path(__file__).with_name("programs")
WORK = 2_000_000  # the instructions of one work() in actor.c, give or take a few

needs_root = unittest.skipIf(os.geteuid() != 0, "needs root")


class ProcessCase(Case):
    """Its directory holds `actor`, whose arguments are the steps that it takes."""

    def setUp(self):
        super().setUp()
        self.build_once("cc", "-O2", "-g", "-pthread", PROGRAMS / "actor.c", "-o", "actor")

    def launch(self, *arguments, name="out", **options):
        return self.run_command(
            "flamegrind", f"--flamegrind-out-file={name}", *arguments, **options
        )

    def files(self, pattern="out*"):
        return sorted(path.name for path in self.dir.glob(pattern))

    def notes(self, kind, name="out"):
        return Profile(self.dir / name).about[kind]

    def works(self, *arguments):
        """How many calls of work() flamegrind_annotate finds."""
        return sum(n for stack, n in self.stacks(*arguments).items() if "work" in stack) // WORK
