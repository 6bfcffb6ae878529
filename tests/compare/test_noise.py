"""Reports say when repeats of `rep`, or spinning, decide what they show."""

import re

from support import TESTS, Case, needs

SOURCE = TESTS / "compare" / "programs" / "noise.c"


def place(mark):
    lines = SOURCE.read_text().splitlines()
    return f"noise.c:{1 + [line.endswith(f'/* {mark} */') for line in lines].index(True)}"


@needs("cc")
class Noise(Case):
    def setUp(self):
        super().setUp()
        self.build_once("cc", "-O2", "-g", "-pthread", SOURCE, "-o", "noise")

    def record(self, steps, *options, name="out"):
        command = "flamegrind", "-q", f"--flamegrind-out-file={name}", *options
        self.run_command(*command, "./noise", *steps.split())
        return " ".join(self.report(name)["messages"])

    def own(self, mark):
        rows = self.report("out")["lines"]
        return sum(row["own"] for row in rows if f"noise.c:{row['line']}" == place(mark))

    def test_repeats_that_decide_a_rank(self):
        for engine in "native", "vex":
            said = self.record("fill 500000 work 100000", f"--engine={engine}")
            self.assertRegex(said, rf"100.0% of \S*{place('repeats')} is repeats of a rep instr")
            self.assertRegex(said, r"it would rank \d+, not 1")
            self.assertAlmostEqual(self.own("repeats"), 500000, delta=5)
        for view in "--summary", "--lines":
            self.assertRegex(self.annotate(view, "out"), place("repeats") + r".*\n.*└.* repeats")
        self.assertEqual(self.record("fill 5000 work 1000000"), "")

    def test_repeats_that_decide_a_change(self):
        self.record("fill 100 work 1000000", name="old")
        self.record("fill 30100 work 1000000", name="new")
        self.record("fill 100 work 1015000", name="busier")
        words = rf"The change at \S*{place('repeats')} is mostly repeats of a rep instruction"
        for old, new, change in ("old", "new", r"\+30,000"), ("new", "old", "-30,000"):
            (said,) = self.report(f"--diff={old}", new)["caveats"]
            self.assertRegex(said, rf"{words} \({change}\)")
        text = self.annotate("--diff=old", "new", "--fail-above=1", status=1)
        self.assertRegex(text, r"\+30,000 .*noise.c.*\n(.*\n)?.*\+30,000 repeats")
        self.assertEqual(self.report("--diff=old", "busier")["caveats"], [])

    def spinning(self, steps, mark):
        said = self.record(steps)
        found = re.search(r"([\d.]+)% of the instructions are spinning, most at (\S+)\.", said)
        self.assertTrue(found, said)
        self.assertTrue(found[2].endswith(place(mark)), said)
        return float(found[1])

    def test_spinning(self):
        for steps, mark in ("poll 0", "polls"), ("yield 9000", "yields"), ("pause 9000", "pauses"):
            share = self.spinning(steps, mark)
            report = self.report("out")
            rows = [row for row in report["lines"] if f"noise.c:{row['line']}" == place(mark)]
            expected = 100 * sum(row["inclusive"] for row in rows) / report["total"]
            self.assertAlmostEqual(share, expected, delta=1)

    def test_work_is_not_spinning(self):
        self.assertEqual(self.record("walk 1000000 pause 2000"), "")

    def test_openmp_that_was_told_to_spin(self):
        source = """volatile long sink;
            int main(void) {
                for (int round = 0; round < 3; round++) {
            #pragma omp parallel num_threads(2)
                    for (int i = 0; i < 1000; i++) sink = i;
                }
            }"""
        self.run_command("cc", "-O2", "-g", "-fopenmp", "-xc", "-", "-o", "team", input=source)
        command = "flamegrind", "--flamegrind-out-file=out", "./team"
        # With more threads than processors, only an active policy makes libgomp spin for long.
        env = {"GOMP_SPINCOUNT": "1000000", "OMP_WAIT_POLICY": "active"}
        self.assertIn("idle OpenMP threads spinning", self.run_command(*command, env=env).stderr)
        env = {"GOMP_SPINCOUNT": "0", "OMP_WAIT_POLICY": "passive"}
        self.assertNotIn("spinning", self.run_command(*command, env=env).stderr)
