# SPDX-License-Identifier: GPL-2.0-or-later
"""Other tools' callgrind files."""

import gzip
import re
import unittest
from collections import Counter

from reader.samples import CACHEGRIND, CALLGRIND, PROGRAMS, TEXT_VIEWS, XDEBUG
from reader.samples import ReaderCase, by_name, own_lines
from support import CORPUS, needs


class Dialects(ReaderCase):
    def test_stacks_are_estimated_in_proportion(self):
        expected = {
            ("main",): 10,
            ("main", "left"): 10,
            ("main", "left", "leaf"): 30,
            ("main", "left", "leaf", "tail"): 60,
            ("main", "right"): 60,
            ("main", "right", "leaf"): 90,
            ("main", "right", "leaf", "tail"): 180,
        }
        self.assertEqual(self.stacks(self.write(CALLGRIND)), expected)

    def test_own_lines_calls_and_other_events(self):
        report = self.report(self.write(CALLGRIND))
        costs = {3: 10, 10: 10, 11: 90, 20: 40, 21: 270, 0: 20}
        self.assertEqual(own_lines(report), {("other.c", n): cost for n, cost in costs.items()})
        leaf = by_name(report)["leaf"]
        self.assertEqual((leaf["calls"], leaf["object"]), (36, "/usr/lib/libleaf.so"))
        self.assertEqual(self.stacks("--event=Dr", "profile"), {("main",): 1, ("main", "right"): 7})

    def test_every_view_says_that_stacks_are_estimated(self):
        self.write(CALLGRIND)
        for view in TEXT_VIEWS + [["--json"]]:
            self.assertIn("are estimated", self.prose(*view, "profile"), view)
        done = self.run_command("flamegrind_annotate", "--folded", "profile")
        self.assertIn("are estimated", done.stderr)

    def test_cycles_keep_their_costs_and_calls(self):
        rows = ["events: Ir", "fn=main", "1 1", "cfn=even", "calls=1 1", "1 99"]
        rows += ["fn=even", "1 50", "cfn=odd", "calls=50 1", "1 2500"]
        rows += ["fn=odd", "1 49", "cfn=even", "calls=49 1", "1 2450"]
        functions = by_name(self.report(self.write("\n".join(rows))))
        figures = {name: (r["self"], r["inclusive"], r["calls"]) for name, r in functions.items()}
        self.assertEqual(figures, {"main": (1, 100, 0), "even": (50, 99, 50), "odd": (49, 49, 50)})

    def test_parts_share_their_names(self):
        second = (
            "part: 2\npositions: line\nevents: Dr Ir\nob=(1)\nfl=(1)\nfn=(1)\n3 0 5\ntotals: 0 5\n"
        )
        self.assertEqual(by_name(self.report(self.write(CALLGRIND + second)))["main"]["self"], 15)

    def test_cachegrind(self):
        self.assertEqual(self.stacks(self.write(CACHEGRIND)), {("main",): 30, ("helper",): 5})
        self.assertEqual(self.report("--event=I1mr", "profile")["total"], 3)
        self.assertIn("cut short", self.refusal(self.write(CACHEGRIND.split("summary")[0])))

    def test_gzipped_xdebug(self):
        self.write(gzip.compress(XDEBUG.encode()), "cachegrind.out.1.gz")
        price = ("{main}", "Shop->price")
        self.assertEqual(self.stacks(), {("{main}",): 100, price: 60, (*price, "php::strlen"): 40})
        self.assertIn("40 2 php::strlen it's.php:4", self.prose("--callers=price"))

    def test_sealing_is_refused(self):
        self.assertIn("cannot seal it", self.refusal("--seal", self.write(CALLGRIND)))
        self.assertEqual((self.dir / "profile").read_text(), CALLGRIND)


class Doubts(ReaderCase):
    def test_negative_costs_are_reported_for_their_event(self):
        self.write("events: Time Memory\nfn=grow\n1 5 700\nfn=shrink\n2 6 -2000\n3 1 -1\n")
        self.assertNotIn("Negative", self.prose("profile"))
        text = self.prose("--event=Memory", "profile")
        self.assertIn("-2,001 in all, are counted as 0; with them the total is -1,301.", text)
        self.assertNotIn("exact", text)

    def test_a_summary_that_differs_is_reported(self):
        body = "fn=main\n1 1200\n"
        for text in ("summary: 5000\n" + body, body + "summary: 5000\n"):
            report = self.prose(self.write("events: Ir\n" + text))
            self.assertIn("of profile says 5,000, but its costs add up to 1,200", report)
        parts = "".join(f"part: {n}\nevents: Ir\nsummary: 1200\n{body}" for n in (1, 2))
        self.assertNotIn("summary:", self.prose(self.write(parts)))

    def test_numbers_that_are_never_named(self):
        self.write("events: Ir\nob=(4)\nfl=(3)\nfn=(1)\n1 10\nfn=(2)\n1 20\nfn=(1)\n2 1\n")
        expected = {("[unnamed function 1]",): 11, ("[unnamed function 2]",): 20}
        self.assertEqual(self.stacks("profile"), expected)
        self.assertIn("never names some of its functions", self.prose("profile"))

    def test_pythons_built_ins_are_a_library(self):
        rows = ["events: ns", "fl=app.py", "fn=main", "4 1", "cfl=~", "cfn=len", "calls=1 0", "4 9"]
        self.write("\n".join(rows + ["fl=~", "fn=len", "0 9"]))
        self.assertEqual(own_lines(self.report("profile")), {("app.py", 4): 10})

    def test_summed_samples_give_every_rate(self):
        for rate in (997, 99):
            records = f"#:event cpu us\n#:sampled 5 0 {rate}\n#:object - 0 0 app\n#:f 1 10 f main\n"
            contexts = "#:t 1 1\n#:c 1 1 - n 0\n#:x 2 0 0 50\n"
            self.write(f"#:flamegrind 1\n{records}{contexts}#:end\n", f"at{rate}")
        self.assertIn("10 samples at rates from 99 to 997 Hz", self.prose("at997", "at99"))
        self.write((self.dir / "at99").read_text().replace("sampled 5", "sampled 1"), "one")
        self.assertIn("from 1 sample at 99 Hz", self.prose("one"))


class RealFiles(ReaderCase):
    @unittest.skipUnless(CORPUS.is_dir(), "needs the public corpus")
    def test_corpus(self):
        rows = [row.split("\t") for row in (CORPUS / "totals.tsv").read_text().splitlines()]
        self.assertTrue(rows)
        for name, event, total in rows:
            report = self.report(CORPUS / name)
            self.assertEqual((report["event"], report["total"]), (event, int(total)), name)
            self.assertEqual(sum(self.stacks(CORPUS / name).values()), int(total), name)
            self.assertEqual(sum(row["self"] for row in report["functions"]), int(total), name)
            self.assertTrue(all(row["inclusive"] <= int(total) for row in report["functions"]))
            self.assertLessEqual(self.annotate(CORPUS / name).count("\n"), 40)

    def callgrind_annotate(self, *options):
        """{function: cost}, for the rows that name their object and so are not inlined parts."""
        text = self.run_command(
            "callgrind_annotate", "--threshold=100", "--auto=no", *options, "out"
        )
        costs = Counter()
        for cost, name in re.findall(r"^ *([\d,]+) .*loops\.c:(\w+) \[", text.stdout, re.M):
            costs[name] += int(cost.replace(",", ""))
        return costs

    @needs("cc", "callgrind_annotate")
    def test_callgrind_agrees_with_its_own_reader(self):
        self.run_command("cc", "-O0", "-g", PROGRAMS / "loops.c", "-o", "app")
        for options in ([], ["--dump-instr=yes", "--collect-jumps=yes", "--cache-sim=yes"]):
            self.valgrind("--callgrind-out-file=out", *options, "./app", tool="callgrind")
            ours = by_name(self.report("out"))
            for key, option in (("self", "--inclusive=no"), ("inclusive", "--inclusive=yes")):
                theirs = self.callgrind_annotate(option)
                for name in ("grid", "dispatch", "search", "main"):
                    self.assertEqual(ours[name][key], theirs[name], (name, key))

    @needs("cc")
    def test_cachegrind_output(self):
        self.run_command("cc", "-O1", "-g", PROGRAMS / "loops.c", "-o", "app")
        self.valgrind("--cachegrind-out-file=out", "./app", tool="cachegrind")
        summary = (self.dir / "out").read_text().splitlines()[-1].split()
        self.assertEqual(self.report("out")["total"], int(summary[1]))
