"""--fail-above passes only if it compared the whole of two comparable runs."""

import gzip
import json
import re

from support import TESTS, Case, needs

PROGRAMS = TESTS / "compare" / "programs"
FOLLOW = "--trace-children=yes"


class GateCase(Case):
    def setUp(self):
        super().setUp()
        self.build_once("cc", "-O2", "-g", PROGRAMS / "job.c", "-o", "job")

    def record(self, name, *command):
        words = [word for part in command for word in part.split()]
        self.run_command("flamegrind", "-q", f"--flamegrind-out-file={name}", *words, status=None)

    def gate(self, status, *options, old="old", new="new"):
        command = "flamegrind_annotate", f"--diff={old}", new, "--fail-above=5", *options
        done = self.run_command(*command, status=status)
        return " ".join((done.stdout + done.stderr).split())

    def script(self, text):
        (self.dir / "run").write_text(f"#!/bin/sh\n{text}\n")
        (self.dir / "run").chmod(0o755)


@needs("cc")
class Endings(GateCase):
    def test_a_run_that_ended_differently_is_refused(self):
        self.record("old", "./job work 100000")
        for steps, words in ("raise 6", "was killed by SIGABRT"), ("exit 3", "with status 3"):
            self.record("new", "./job work 10", steps)
            said = self.gate(2)
            self.assertRegex(said, f"NOT COMPARABLE: the new run [a-z ]*{words}, but the base exit")
            self.assertNotIn("Passed", said)
            self.assertIn(words, self.gate(2, old="new", new="old"))
        for view in "--lines", "--markdown", "--svg", "--html":
            self.assertIn("NOT COMPARABLE", self.gate(2, view))
        gate = json.loads(self.annotate("--json", "--diff=old", "new", "--fail-above=5", status=2))
        self.assertTrue(gate["gate"]["failed"])
        self.assertIn("status 3", gate["gate"]["refused"])
        self.assertIn("Not comparable: the new run", self.annotate("--diff=old", "new"))

    def test_runs_that_end_alike_are_gated(self):
        self.record("old", "./job work 100000 exit 3")
        self.record("new", "./job work 100000 exit 3")
        self.assertIn("Both: The program exited with status 3", self.gate(0))
        self.record("new", "./job work 200000 exit 3")
        self.gate(1)

    def test_a_child_that_crashed_under_a_parent_that_did_not_look(self):
        self.record("old", "./job fork work 100000")
        self.record("new", "./job fork raise 11 work 100000")
        self.assertRegex(self.gate(2), r"in the new run, child process \d+ .* killed by SIGSEGV")
        self.record("new", "./job fork work 100000 raise 13")
        self.assertIn("SIGPIPE", self.gate(0))

    def test_a_profile_that_does_not_say_is_compared_as_it_is(self):
        self.record("old", "./job work 100000 exit 3")
        self.record("new", "./job work 100000")
        text = (self.dir / "old").read_text()
        (self.dir / "old").write_text(re.sub(r"#:note (ended|used|file|run-name) .*\n", "", text))
        self.gate(0)
        self.gate(0, old="new", new="old")

    def test_every_view_says_how_the_run_ended(self):
        self.record("out", "--timeline=yes ./job work 1000 raise 11")
        views = "summary lines loops functions tree callers=main source flame regions folded"
        for view in f"{views} json svg html dot speedscope trace".split():
            done = self.run_command("flamegrind_annotate", f"--{view}", "out")
            self.assertIn("The program was killed by SIGSEGV", done.stdout + done.stderr, view)
        self.annotate("--pprof", "-o", "out.pb.gz", "out")
        self.assertIn(b"killed by SIGSEGV", gzip.decompress((self.dir / "out.pb.gz").read_bytes()))

    def test_so_does_a_sampled_one(self):
        self.record("out", "--sample ./job burn 50 exit 4")
        self.assertIn("The program exited with status 4", self.annotate("out"))

    def test_json_lists_each_process(self):
        self.record("out", "./job fork fork exit 7")
        rows = [(row["ended"], row["status"]) for row in self.report("out")["processes"]]
        self.assertEqual(sorted(rows), [("exit", 0), ("exit", 0), ("exit", 7)])


@needs("cc")
class Children(GateCase):
    def test_work_in_a_child_counts(self):
        for name, rounds in ("old", 100000), ("same", 100000), ("new", 1000000):
            self.record(name, FOLLOW, f"./job fork exec ./job fork work {rounds}")
        self.gate(0, new="same")
        self.gate(1)
        report = self.report("--diff=old", "new", "--focus=work")
        self.assertAlmostEqual(report["total"] / report["base_total"], 10, delta=0.01)

    def test_a_run_that_lacks_a_workers_file_is_refused(self):
        for name in "old", "new":
            self.record(name, "./job fork work 1000000")
        (old,), (new,) = self.dir.glob("old.*"), self.dir.glob("new.*")
        self.gate(0, old=old, new=new)
        new.unlink()
        self.assertIn("the new run lacks the work of process", self.gate(2))

    def test_a_wrapper_is_refused_with_the_cure_that_works(self):
        for text in "./job work $1", "exec ./job work $1":
            self.script(text)
            self.record("old", "./run 100000")
            self.record("new", "./run 900000")
            self.assertRegex(self.gate(2), r"NOT COMPARABLE: .* leaves out ./job.*" + FOLLOW)
        self.record("old", FOLLOW, "./run 100000")
        self.record("new", FOLLOW, "./run 900000")
        self.gate(1)

    def test_so_is_a_program_whose_child_did_the_work(self):
        for name in "old", "new":
            self.record(name, "./job work 1000000 fork exec ./job burn 200")
        self.assertRegex(self.gate(2), r"leaves out [\d.]+ ms of CPU time .* ./job")

    def test_a_quick_child_that_only_one_run_followed(self):
        self.record("old", FOLLOW, "./job work 10 fork exec ./job work 300000")
        self.record("new", "./job work 10 fork exec ./job work 600000")
        self.assertRegex(self.gate(2), r"the new run leaves out .* --trace-children=yes")

    def test_only_criterions_look_for_gnuplot_is_no_work(self):
        self.script("exec ./job burn 100")
        (self.dir / "gnuplot").symlink_to("run")
        for child, status in ("gnuplot --version", 0), ("gnuplot plot", 2), ("run --version", 2):
            for name in "old", "new":
                self.record(name, f"./job work 100000 fork exec ./{child}")
            self.gate(status)

    def test_a_pattern_is_not_missed_by_a_child_that_left_early(self):
        self.record("new", "--toggle-collect=*wait* ./job fork exit 0")
        self.assertNotIn("No function matched", self.annotate("--lines", "new"))

    def test_a_small_helper_is_let_pass_with_a_warning(self):
        for name, rounds in ("old", 2e8), ("same", 2e8), ("new", 3e8):
            self.record(name, f"./job work {rounds:.0f} fork exec true")
        self.assertIn("which this profile leaves out", self.gate(0, new="same"))
        self.gate(1)
        for path in self.dir.glob("old.*"):
            path.unlink()
        self.gate(0, new="same")


@needs("cc")
class Warnings(GateCase):
    def test_a_comparison_gives_those_of_both_summaries(self):
        self.record("old", "./job work 1000 exit 1")
        self.build_once("cc", "-O0", "-g", PROGRAMS / "job.c", "-o", "slow")
        self.record("new", "./slow work 1000 fork exec true")
        given = [text.split(": ", 1) for text in self.report("--diff=old", "new")["caveats"]]
        for name, label in ("old", "Before"), ("new", "After"):
            own = [text for side, text in given if side in (label, "Both")]
            self.assertTrue(own)
            self.assertEqual(sorted(own), sorted(self.report(name)["messages"]))
        for view in "--summary", "--tree", "--markdown", "--svg", "--html":
            self.assertIn("unoptimised", self.annotate("--diff=old", "new", view))


@needs("cc")
class Zero(GateCase):
    def test_code_that_ran_and_allocated_nothing_is_gated(self):
        source = """#include <stdlib.h>
            void *volatile kept;
            __attribute__((noinline)) void serve(int n) { while (n--) kept = malloc(8); }
            int main(int count, char **words) { kept = malloc(8); serve(atoi(words[1])); }"""
        self.run_command("cc", "-O2", "-g", "-xc", "-", "-o", "app", input=source)
        self.record("none", "--heap=yes ./app 0")
        self.record("some", "--heap=yes ./app 3")
        options = "--event=allocations", "--focus=serve"
        self.gate(0, *options, old="none", new="none")
        self.gate(0, *options, old="some", new="none")
        said = self.gate(1, *options, old="none", new="some")
        self.assertIn("FAILED: allocations in focus changed by +3 from 0", said)
        self.gate(2, *options, "--focus=nothing", old="none", new="some")

        # It is neither gone nor uncalled for having no cost.
        mended = "--diff=some", "--event=allocated", "none"
        self.assertRegex(self.annotate("--functions", *mended), r" 24 B +0 B .* serve\n")
        (row,) = (it for it in self.report(*mended)["functions"] if it["name"] == "serve")
        self.assertEqual((row["base_calls"], row["calls"]), (1, 1))
        self.record("plain", "./app 0")
        self.assertIn("again with --heap=yes", self.gate(2, *options, old="plain", new="none"))

    def test_a_whole_run_with_none_may_not_have_been_watched(self):
        self.run_command("cc", "-xc", "-", "-o", "app", input="int main(void) {}")
        self.record("old", "--heap=yes ./app")
        self.assertIn("nothing to compare", self.gate(2, "--event=allocations", new="old"))


class Clones(Case):
    def test_a_clones_name_means_its_function_in_both_profiles(self):
        for name, costs in (
            ("old", {"f.constprop.0": 70, "f": 30, "g(int) [clone .isra.0]": 5, "h": 1000}),
            ("new", {"f.isra.0": 150, "g(int)": 5, "h": 900}),
        ):
            body = "".join(f"fn={function}\n0 {cost}\n" for function, cost in costs.items())
            (self.dir / name).write_text("# callgrind format\nevents: Ir\n" + body)
        for focus, totals, status in (
            ("f.constprop.0", (100, 150), 1),
            ("f.isra.0", (100, 150), 1),
            ("f", (100, 150), 1),
            ("g(int) [clone .isra.0]", (5, 5), 0),
            ("_Z1gi.isra.0", (5, 5), 0),
        ):
            options = "--json", "--diff=old", "new", f"--focus={focus}", "--fail-above=1"
            report = json.loads(self.annotate(*options, status=status))
            self.assertEqual((report["base_total"], report["total"]), totals)
        self.assertNotIn(" f\n", self.annotate("--diff=old", "new", "--hide=f.constprop.0"))
        self.annotate("--diff=old", "new", "--hide=neither", status=2)
