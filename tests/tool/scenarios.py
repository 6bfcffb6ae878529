"""The rows of scenarios.tsv, and how each is built. Ways that end in @CPU are for that one."""

from typing import NamedTuple

from support import CPU, IS_EMULATED, needs, once

from .harness import CASES, HERE, valgrind_flags

CXX = {"gcc": "g++", "clang": "clang++"}
# As distributions build for arm64: return addresses are signed, and branch targets marked.
FLAGS = {"protected": "-O2 -mbranch-protection=standard"}
OPTIMISED = ("O2", "protected" if CPU == "arm64" else "Os")
BUILDS = {
    "all": [(compiler, level) for compiler in CXX for level in ("O0", *OPTIMISED)],
    "optimised": [(compiler, level) for compiler in CXX for level in OPTIMISED],
    "clang": [("clang", "O2")],
}
PROGRAMS = {"go": "go", "musl": "musl-gcc", "rustc": "rustc", "lld": "ld.lld"}
# QEMU's user mode cannot start a program, and lacks the signal by which Valgrind ends a thread.
NOT_EMULATED = ("fork_exec", "spawning", "spawning_followed", "alive_at_exit")


class Scenario(NamedTuple):
    name: str
    ways: str
    compiler: str
    level: str
    command: str
    options: list
    expectations: list

    def build(self, case):
        """Leaves `app` in the case's directory."""
        flags = FLAGS.get(self.level, f"-{self.level}")
        env = {
            "SRC": str(CASES),
            "CC": f"{self.compiler} {flags} -g",
            "CXX": f"{CXX[self.compiler]} {flags} -g",
            "VALGRIND_FLAGS": valgrind_flags() if "$VALGRIND_FLAGS" in self.command else "",
            "GOCACHE": str(once("go-cache", make=lambda directory: None)),
        }
        case.build_once("sh", "-ec", self.command.replace("$SRC", '"$SRC"'), env=env)

    def add_test(self, cases):
        """Gives that class a test, which calls its `play` with this scenario."""
        compiler = CXX[self.compiler] if "$CXX" in self.command else self.compiler
        test = needs(compiler, PROGRAMS.get(self.ways, self.compiler))(lambda case: case.play(self))
        setattr(cases, f"test_{self.name}_{self.compiler}_{self.level}", test)


def each_scenario():
    for row in (HERE / "scenarios.tsv").read_text().splitlines()[1:]:
        name, ways, command, options, expectations = row.split("\t")
        ways, _, cpu = ways.partition("@")
        if cpu not in ("", CPU) or IS_EMULATED and (name in NOT_EMULATED or ways in PROGRAMS):
            continue
        options = [] if options == "-" else options.split()
        for compiler, level in BUILDS.get(ways, [("gcc", "O2")]):
            yield Scenario(name, ways, compiler, level, command, options, expectations.split("|"))
