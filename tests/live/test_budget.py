# SPDX-License-Identifier: GPL-2.0-or-later
"""A long sampled run stays within its budgets."""

import unittest

from support import BUILD, Case

PROGRAM = BUILD / "tests" / "live" / "budget"
PHASE_US = 100_000 * 4000


@unittest.skipUnless(PROGRAM.exists(), "needs `make check` to build its program")
class Budget(Case):
    def kept(self, choices):
        rows = self.run_command(PROGRAM, choices).stdout.splitlines()
        return {name: int(value) for name, value in map(str.split, rows)}

    def test_short_calls_merge_and_long_ones_keep_their_length(self):
        kept = self.kept(2)
        self.assertEqual(kept["cut"], 0)
        self.assertTrue(20_000 < kept["spans"] <= 100_000, kept)
        self.assertGreater(kept["resolution"], 4000)
        for phase in range(4):
            self.assertAlmostEqual(kept[f"phase{phase}"], PHASE_US, delta=4 * kept["resolution"])

    def test_stacks_past_the_context_limit_are_cut(self):
        kept = self.kept(100)
        self.assertAlmostEqual(kept["contexts"], 1 << 20, delta=200)
        self.assertGreater(kept["cut"], 250_000)
