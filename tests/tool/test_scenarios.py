"""Each row of scenarios.tsv, built in each of its ways.

A PATH is frame names joined by '>', matched anywhere in a stack. A name may hold * and ?, and '...'
stands for any run of frames. A stripped program's frames are named from its copy, `named`.

    share PATH LOW HIGH   percent of all instructions in stacks that hold PATH
    never PATH            no stack holds PATH
    same PATH PATH        both hold the same instructions, and some
    calls FUNCTION N      the function was called N times
    depth N, stacks N     at most N frames in a stack, at most N distinct stacks
"""

from collections import Counter
from fnmatch import fnmatchcase
from functools import lru_cache

from support import directly

from .harness import ToolCase
from .scenarios import each_scenario

matches = lru_cache(maxsize=None)(fnmatchcase)


def holds(stack, path):
    states = {0}
    for frame in stack:
        states |= {state + 1 for state in states if path[state] == "..."}
        stepped = {state + 1 for state in states if matches(frame, path[state])}
        states = {0} | stepped | {state for state in states if path[state] == "..."}
        if len(path) in states:
            return True
    return False


class Scenarios(ToolCase):
    def name_stripped_frames(self, profile):
        rows = (row.split() for row in self.run_command("nm", "named").stdout.splitlines())
        names = {f"app+{int(row[0], 16):#x}": row[2] for row in rows if len(row) == 3}
        stacks = Counter()
        for stack, cost in profile.stacks.items():
            stacks[tuple(names.get(frame, frame) for frame in stack)] += cost
        profile.stacks = stacks
        profile.calls = Counter({names.get(name, name): n for name, n in profile.calls.items()})

    def expect(self, profile, expectation):
        def cost(path):
            return sum(n for stack, n in profile.stacks.items() if holds(stack, path.split(">")))

        kind, *words = expectation.split()
        if kind == "share":
            share = 100 * cost(words[0]) / profile.total
            self.assertTrue(float(words[1]) <= share <= float(words[2]), f"{expectation}: {share}")
        elif kind == "never":
            self.assertEqual(cost(words[0]), 0, expectation)
        elif kind == "same":
            self.assertEqual(cost(words[0]), cost(words[1]), expectation)
            self.assertGreater(cost(words[0]), 0, expectation)
        elif kind == "calls":
            self.assertEqual(profile.calls[words[0]], int(words[1]), expectation)
        else:
            seen = {"depth": max(map(len, profile.stacks)), "stacks": len(profile.stacks)}[kind]
            self.assertLessEqual(seen, int(words[0]), expectation)

    def play(self, scenario):
        scenario.build(self)
        native = self.run_command(*directly("./app"), status=None)
        profile = self.record(*scenario.options, "./app", status=native.returncode)
        self.assertEqual(self.ran.stdout, native.stdout)
        if (self.dir / "named").exists():
            self.name_stripped_frames(profile)
        for expectation in scenario.expectations:
            self.expect(profile, expectation)


for each in each_scenario():
    each.add_test(Scenarios)
