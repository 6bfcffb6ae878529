"""The estimate of cycles, its causes, and the reports of several events."""

import re

from support import needs

from .harness import PROGRAMS, SimulationCase

SOURCE = PROGRAMS / "causes.c"
LINES = {
    found[1]: number
    for number, text in enumerate(SOURCE.read_text().splitlines(), 1)
    if (found := re.search(r"; /\* (\w+) \*/$", text))
}


@needs("gcc")
class Cycles(SimulationCase):
    def setUp(self):
        super().setUp()
        self.build(SOURCE, "-fno-tree-vectorize", "-fno-math-errno")

    def launch(self, *options, name="run", status=0):
        command = "flamegrind", f"--flamegrind-out-file={name}", *options, "./app"
        return self.run_command(*command, status=status, env={"COLUMNS": "140"}).stderr

    def by_function(self, event):
        return {
            it["name"]: it["self"] for it in self.report(f"--event={event}", "run")["functions"]
        }

    def test_the_slow_one_has_more_cycles_and_fewer_instructions(self):
        self.launch("--event=cycles")
        cycles, instructions = self.by_function("cycles"), self.by_function("instructions")
        for slow, quick in (
            ("follow", "scan"),
            ("flip", "alternate"),
            ("divide", "plain"),
            ("roots", "plain"),
            ("alternate", "fill"),
        ):
            self.assertLess(instructions[slow], instructions[quick], slow)
            self.assertGreater(cycles[slow], 1.5 * cycles[quick], slow)
        filling = self.by_function("rep-cycles")["fill"]
        self.assertAlmostEqual(filling / 512, 20 + 4096 / 32, delta=1)
        misses = self.by_function("DLmr")
        self.assertGreater(misses["scan"], misses["follow"])

    def test_the_summary_says_why(self):
        summary = self.launch("--event=cycles", "--top=12")
        self.assertIn("estimated cycles", summary)
        for mark, why in (
            ("memory", r"9\d% waiting for memory"),
            ("coin", r"mispredicted 1 branch in 2,"),
            ("division", r"[89]\d% in division"),
            ("root", r"9\d% in square roots"),
            ("atomic", r"9\d% in atomic instructions"),
            ("plain", r"no stall"),
        ):
            self.assertRegex(summary, rf"causes\.c:{LINES[mark]} .*\n +└ {why}")
        for view in "--lines", "--functions", "--tree", "--source", "--json", "--svg", "--html":
            self.assertIn("estimate", self.annotate("--event=cycles", view, "run"), view)

    def test_a_plain_run_suggests_cycles_and_has_none(self):
        self.assertIn("flamegrind --event=cycles ./app", self.launch())
        done = self.run_command("flamegrind_annotate", "--event=cycles", "run", status=2)
        self.assertIn("Record it with --cycles=yes", done.stderr)
        self.assertIn("cannot be sampled", self.launch("--sample", "--event=D1mr", status=2))

    def test_events_side_by_side(self):
        events = "--events=D1mr,Ir,Bcm"
        lines = self.launch(events)
        figures = [self.report(f"--event={name}", "run") for name in ("D1mr", "Ir", "Bcm")]

        def cells(table, key, value, cost):
            costs = (sum(it[cost] for it in one[table] if it[key] == value) for one in figures)
            return " +".join(f"{cost:,}" for cost in costs)

        line = LINES["memory"]
        own = cells("lines", "line", line, "own")
        self.assertRegex(lines, rf"D1mr +instructions +Bcm(.|\n)* {own} .*causes\.c:{line}")
        self.assertRegex(self.annotate(events, "--source", "run"), rf" {own} .* {line} ")
        self_costs = cells("functions", "name", "follow", "self")
        self.assertRegex(self.annotate(events, "--functions", "run"), rf" {self_costs} .* follow")
        for bad in (events, "--tree"), ("--events=Ir,,Dr",), ("--events=Ir,cycles",):
            self.run_command("flamegrind_annotate", *bad, "run", status=2)

    def test_the_gate(self):
        gate = "--event=D1mr", "--fail-above=1", "--diff=base"
        self.launch("--event=cycles", name="base")
        same = self.annotate("--event=cycles", "--diff=base", "base")
        self.assertIn("Both: Cycles are an estimate", same)
        self.assertIn("Passed", self.launch(*gate))
        self.assertIn("caches", self.launch(*gate, "--D1=65536,8,64", status=2))
        self.build(SOURCE, "-O0", "-fno-math-errno", "-lm")
        self.launch("--event=Dr", "--fail-above=1", "--diff=base", status=1)

    def test_a_sum_with_a_profile_that_lacks_the_event_says_so(self):
        self.launch("--event=Bcm")
        self.launch(name="plain")
        self.assertIn("Only 1 of the 2", self.annotate("--event=Bcm", "--lines", "run", "plain"))
