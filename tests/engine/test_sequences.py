"""Random instruction sequences leave the same registers, flags and memory as on the processor.

FLAMEGRIND_SEQUENCES="FIRST COUNT" chooses other seeds, or more of them.
"""

import os
import re
from pathlib import Path

from support import once

from . import sequences
from .harness import PROGRAMS, EngineCase

FIRST, COUNT = map(int, os.environ.get("FLAMEGRIND_SEQUENCES", "1 400").split())
FEATURES = set("avx2 bmi2 fma adx aes abm xsave".split())
PLACES = {
    "static": ("static", 0),
    "generated": ("generated", 0x20000000),
    "generated_above_2_gib": ("generated", 0x90000000),
    "generated_above_4_gib": ("generated", 0x200000000),
    "mapped_above_4_gib": ("file", 0x200000000),
}
MODES = {"counting": (), "timeline": ("--timeline=yes",), "stopped": ("--instr-atstart=no",)}


class Sequences(EngineCase):
    def program(self, has_faults):
        def make(directory):
            text = sequences.assembly(range(FIRST, FIRST + COUNT), has_faults)
            (directory / "sequences.s").write_text(text)
            sources = PROGRAMS / "run_sequences.c", PROGRAMS / "world.S"
            self.run_command("gcc", "-O2", "-static", *sources, "-o", "app", cwd=directory)

        return once("sequences", FIRST, COUNT, has_faults, make=make) / "app"

    def compare(self, options, place, has_faults):
        """With no faults there are no handlers either, which frees the engine to spoil flags."""
        if not FEATURES <= set(Path("/proc/cpuinfo").read_text().split()):
            self.skipTest("needs a processor with AVX2, BMI2 and ADX")
        command = self.program(has_faults), *place, "handlers" if has_faults else "no-handlers"
        expected = self.run_command(*command).stdout.splitlines()
        self.assertEqual(sum(" end " in line for line in expected), COUNT)
        self.assertEqual(len(expected) > COUNT, has_faults)
        self.run_on("native", *options, *command, status=None)
        ran = self.ran
        for ours, theirs in zip([*ran.stdout.splitlines(), "nothing"], expected):
            if ours != theirs:
                pairs = zip(ours.split(), theirs.split())
                wrong = ", ".join(f"{got} for {wanted}" for got, wanted in pairs if got != wanted)
                text = sequences.sequence(int(theirs.split()[0]), has_faults)
                self.fail(f"{text}\n{ran.stderr[-2000:]}\nexpected {theirs}\ngot {wrong}")
        self.assertEqual(ran.returncode, 0, ran.stderr)
        self.assertGreater(int(re.search(r"(\d+) ticks", ran.stderr)[1]), 0)
        if place == PLACES["static"]:
            self.checked(*self.profiles())


def add_test(name, *arguments):
    setattr(Sequences, f"test_{name}_with_faults", lambda self: self.compare(*arguments, True))
    setattr(Sequences, f"test_{name}_without", lambda self: self.compare(*arguments, False))


for place in PLACES:
    for mode in MODES:
        add_test(f"{place}_{mode}", MODES[mode], PLACES[place])
add_test("small_cache", ("--code-cache=1",), PLACES["generated"])
