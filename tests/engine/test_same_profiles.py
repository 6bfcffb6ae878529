"""The two engines write the same profile, by context and instruction."""

import os
import re
import shlex
import shutil

from bench.measure import PROGRAMS, SOURCES
from support import needs
from support.marks import slow
from tool.scenarios import each_scenario

from .harness import EngineCase

# Each benchmark's source or preparation, with less work: (what, what instead).
SMALLER = {
    "fib": (r"fib\(35\)", "fib(25)"),
    "bzip2": ("450000", "20000"),
    "lua": (r"build\(14\)", "build(9)"),
    "sqlite3": ("100000", "3000"),
    "python3": ("30000", "300"),
    "cc1plus": (r"(?s)#include <algorithm>.*", "int f(int n) { return n ? n * f(n - 1) : 1; }"),
    "words": ("600_000", "5_000"),
    "true": ("^true$", "true"),
}


@slow
class Benchmarks(EngineCase):
    """All but `shapes`, whose threads race for a mutex. FLAMEGRIND_WHOLE=1 keeps their size."""

    def compare(self, program):
        def shrunk(text):
            return (
                text if os.environ.get("FLAMEGRIND_WHOLE") else re.sub(*SMALLER[program.name], text)
            )

        sources = shutil.copytree(SOURCES, self.dir / "sources")
        for path in sources.glob("*.*"):
            path.write_text(shrunk(path.read_text()))
        env = {"SRC": str(sources)}
        self.run_command("sh", "-ec", shrunk(program.prepare), env=env, capped=False)
        self.build_program("steady.c", "-shared", "-fPIC", output="steady.so")
        env = {"LD_PRELOAD": str(self.dir / "steady.so"), "PYTHONHASHSEED": "0"}
        command = shlex.split(program.command)
        expected = self.run_command(*command).stdout  # and both engines find its files in place
        self.assert_engines_agree(*command, env=env)
        self.assertEqual(self.ran.stdout, expected)


def add_benchmark(program):
    test = needs(program.needs)(lambda self: self.compare(program))
    setattr(Benchmarks, f"test_{program.name}", test)


for benchmark in PROGRAMS:
    if benchmark.name != "shapes":
        add_benchmark(benchmark)


# The counts of these depend on when a thread gets its turn, or a timer fires.
VARYING = """alive_at_exit cancellation cancellation_by_exception goroutines many_threads
    migrating_coroutine musl_static_threads reused_threads timer_storm""".split()


class StackCases(EngineCase):
    def play(self, scenario):
        scenario.build(self)
        self.build_program("steady.c", "-shared", "-fPIC", output="steady.so")
        env = {"LD_PRELOAD": str(self.dir / "steady.so")} if scenario.ways != "musl" else {}
        status = self.run_command("./app", status=None).returncode
        self.assert_engines_agree(*scenario.options, "./app", status=status, env=env)


for each in each_scenario():
    if each.name not in VARYING and each.level == "O2":
        each.add_test(StackCases)
