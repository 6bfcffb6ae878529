# SPDX-License-Identifier: GPL-2.0-or-later
"""What sampled code is called: as the tool calls it, or as a perf map does."""

import os
import unittest
from pathlib import Path

from live import NOBODY, LiveCase, cost_under
from support.marks import reads_clocks

OUTER = "JS:*outer /srv/app.js:1"


@reads_clocks
class AsTheToolDoes(LiveCase):
    def hot(self, profile):
        report = self.report(profile)
        return {row["name"] for row in report["functions"] if row["self"] > report["total"] / 20}

    def both(self, binary):
        self.run_command(
            "flamegrind", "--sample", "--frequency=2000", "--flamegrind-out-file=time", binary
        )
        self.run_command("flamegrind", "--flamegrind-out-file=count", binary)

    def test_aliases_cold_parts_and_labels(self):
        binary = self.build("aliased.c", "-g0")
        self.assertIn("has_a_cold_part.cold", self.run_command("nm", binary).stdout)
        self.both(binary)
        self.assertEqual(self.hot("time"), {"_zz", "part", "unsized"})
        self.assertEqual(self.hot("count"), self.hot("time"))
        screen = self.annotate("--against=time", "count")
        self.assertNotRegex(screen, r"(_zz|part|unsized|name|again).*\n *never ran")
        self.assertRegex(screen, r"\dx +_zz")

    def test_no_symbols_and_no_unwind_tables(self):
        binary = self.build("chase.c", "-g0", "-s", "-fno-asynchronous-unwind-tables")
        self.both(binary)
        counted = {row["name"] for row in self.report("count")["functions"]}
        sampled = {name for name in self.hot("time") if name.startswith("chase+0x")}
        # Nothing in the file says where main starts, as no instruction calls it.
        self.assertEqual(len(sampled & counted), 2, sampled)


class PerfMapCase(LiveCase):
    def sample(self, mode, prepare=None):
        command = "flamegrind", "--sample", "--frequency=1000", self.build("jit.c"), mode
        sampler = self.start(*command)
        pid, address = sampler.stdout.readline().split()
        path = Path(f"/tmp/perf-{pid}.map")
        self.addCleanup(path.unlink, missing_ok=True)
        if prepare:
            path.write_text(f"{address[2:]} 1000 planted\n")
            prepare(path)
        sampler.communicate("\n", timeout=60)
        self.cpu = self.stacks(*self.profiles())

    def share(self, *path):
        def holds(stack):
            return path in [stack[at : at + len(path)] for at in range(len(stack))]

        total = sum(self.cpu.values())
        return 100 * sum(cost for stack, cost in self.cpu.items() if holds(stack)) / total


@reads_clocks
class PerfMaps(PerfMapCase):
    def test_code_takes_the_name_that_it_had_when_it_ran(self):
        self.sample("early")
        self.assertSampled(self.share("run", OUTER, "first"), 25, 10)
        self.assertSampled(self.share("run", OUTER, "second"), 75, 10)

    def test_a_map_written_at_exit(self):
        self.sample("late")
        self.assertSampled(self.share("run", OUTER, "last"), 100, 10)
        self.assertEqual(cost_under(self.cpu, "[generated]"), 0)
        self.assertIn(" JS:*outer app.js:1", self.annotate("--tree", *self.profiles()))

    def test_a_map_of_the_programs_user_is_trusted(self):
        self.sample("wait", lambda path: None)
        self.assertSampled(self.share("planted"), 100, 10)

    def assert_ignored(self, prepare):
        self.sample("wait", prepare)
        self.assertEqual(self.share("planted"), 0)
        self.assertGreater(self.share("[generated]"), 50)

    @unittest.skipUnless(os.geteuid() == 0, "needs root, to be two users")
    def test_another_users_map_is_not(self):
        self.assert_ignored(lambda path: os.chown(path, NOBODY, NOBODY))

    def test_nor_one_that_an_earlier_process_left(self):
        self.assert_ignored(lambda path: os.utime(path, (0, path.stat().st_mtime - 60)))

    def test_nor_a_link(self):
        def make_link(path):
            (self.dir / "elsewhere").write_text(path.read_text())
            path.unlink()
            path.symlink_to(self.dir / "elsewhere")

        self.assert_ignored(make_link)
