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
