"""Running one program on the processor and on both engines, and comparing what comes out."""

import re
from collections import Counter
from itertools import islice
from pathlib import Path

from tool.harness import INCLUDE, ToolCase, valgrind_flags

PROGRAMS = Path(__file__).resolve().parent / "programs"
RECORD = re.compile(r"\n#:(flamegrind|region|[fbetgrck]) (.*)")


class Comparison:
    """Profiles subtracted by context and instruction, however each numbered and cut its blocks.

    A context is its path of frames from the thread, each with its call site and way of entry.
    """

    def __init__(self):
        self.paths = {}  # (parent's number, frame): number
        self.balance = {}  # (context's number, the places that one counter counts): excess

    def read(self, files, sign):
        self.sign = sign
        for file in files:
            for kind, rest in RECORD.findall(file.read_text(errors="replace")):
                getattr(self, "on_" + kind)(rest)

    def add(self, context, places, count):
        key = context, places
        self.balance[key] = self.balance.get(key, 0) + self.sign * int(count)

    def on_flamegrind(self, _):
        self.functions, self.contexts, self.regions = [None], [None], [None]

    def on_f(self, rest):
        _, address, _, name = rest.split(" ", 3)
        self.functions.append((f"{name}@{address}", []))

    def on_b(self, rest):
        offset, lengths = rest.split(" ")[:2]
        offsets = [int(offset)]
        for digit in lengths[:-1]:
            offsets.append(offsets[-1] + int(digit, 36))
        self.functions[-1][1].append(tuple(offsets))

    def on_e(self, rest):
        self.functions[-1][1].append((f"branch {rest}",))

    def on_region(self, rest):
        self.regions.append(rest.split(" ", 5)[5])

    def enter(self, up, frame):
        parent = self.contexts[-int(up)] if up else None
        self.contexts.append(self.paths.setdefault((parent, frame), len(self.paths)))
        return self.contexts[-1]

    def on_t(self, rest):
        self.enter(None, f"thread {rest.split()[0]}")

    def on_g(self, rest):
        self.enter(rest, "gap")

    def on_r(self, rest):
        up, region = rest.split(" ")
        self.enter(up, self.regions[int(region)])

    def on_c(self, rest):
        up, function, site, how, calls, *counts = rest.split(" ")
        name, counters = self.functions[int(function)]
        context, index = self.enter(up, f"{site}{how} {name}"), 0
        self.add(context, ("calls",), calls)
        for count in counts:
            if count[0] == "+":
                index += int(count)
            else:
                self.add(context, counters[index], count)
                index += 1

    def on_k(self, rest):
        origin, site, to, calls = rest.split(" ")
        self.add(self.contexts[int(origin)], ((site, self.contexts[int(to)]),), calls)

    def differences(self):
        by_place, steps = Counter(), list(self.paths)
        for (context, places), excess in self.balance.items():
            for place in places if excess else ():
                by_place[context, place] += excess
        for (context, place), excess in by_place.items():
            if excess:
                frames = []
                while context is not None and len(frames) < 4:
                    context, frame = steps[context]
                    frames.insert(0, frame)
                yield f"{' > '.join(frames)}, at {place}: {excess:+}"


class EngineCase(ToolCase):
    def build_program(self, source, *flags, output="app"):
        includes = f"-I{INCLUDE}", *valgrind_flags().split()
        self.build_once("gcc", "-O2", "-g", *includes, PROGRAMS / source, *flags, "-o", output)

    def run_on(self, engine, *arguments, **options):
        """Profile afresh, and make sure that the engine did not give way to the other."""
        for old in self.profiles():
            old.unlink()
        self.ran = self.valgrind(f"--engine={engine}", *arguments, **options)
        for path in self.profiles():
            self.assertTrue(f"#:note engine {engine}\n".encode() in path.read_bytes(), engine)

    def assert_like_processor(self, options, *command):
        """The native engine gives the processor's output and status. Returns its profile."""
        expected = self.run_command(*command, status=None)
        self.run_on("native", *options, *command, status=expected.returncode)
        self.assertEqual(self.ran.stdout, expected.stdout)
        return self.checked(*self.profiles())

    def assert_engines_agree(self, *arguments, **options):
        """Both give the same output and the same profile. VEX's is left in the directory."""
        comparison, outputs = Comparison(), []
        for engine, sign in ("native", 1), ("vex", -1):
            self.run_on(engine, *arguments, **options)
            comparison.read(self.profiles(), sign)
            outputs.append(self.ran.stdout)
        self.assertEqual(*outputs)
        self.assertTrue(comparison.balance, "nothing was counted")
        if differences := list(islice(comparison.differences(), 20)):
            self.fail("the native engine's counts, less VEX's:\n" + "\n".join(differences))
