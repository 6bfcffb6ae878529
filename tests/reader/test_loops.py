# SPDX-License-Identifier: GPL-2.0-or-later
"""Loops that are suspended, and those of iterators."""

from reader.test_attribution import Built
from support import needs


class LoopCase(Built):
    def loops_at(self, report, mark, below=0):
        """(entries, iterations) of each loop that a report places at the marked line."""
        name, number = self.line(mark)
        return [
            (row["entries"], row["iterations"])
            for row in report["loops"]
            if row["file"].endswith(name) and row["line"] == number + below
        ]


class Coroutines(LoopCase):
    @needs("rustc")
    def test_rust(self):
        for flags in ("-g -C opt-level=1", "-g -O", "-C debuginfo=line-tables-only -O"):
            report = self.build("awaits.rs", f"rustc --edition 2021 {flags} awaits.rs -o app")
            self.assertEqual(self.loops_at(report, "ROWS", below=1), [(5, 100)], flags)
            self.assertEqual(self.loops_at(report, "COLUMNS", below=1), [(100, 10000)], flags)

    @needs("rustc")
    def test_a_test_that_suspends_is_no_exit(self):
        source = "awaits_in_test.rs"
        for level in range(3):
            command = f"rustc --edition 2021 -g -C opt-level={level} {source} -o app"
            loops = self.loops_at(self.build(source, command), "ITEMS", below=1)
            self.assertEqual(loops, [(1, 700)], level)

    @needs("g++", "clang++")
    def test_optimised_cpp_gets_a_warning(self):
        for compiler in ("g++", "clang++"):
            self.build("awaits.cpp", f"{compiler} -std=c++20 -O2 -g awaits.cpp -o app")
            said = self.prose("--loops", "--focus=main", "profile")
            self.assertIn("optimised coroutine, such as grid", said, compiler)

    @needs("g++", "clang++")
    def test_cpp(self):
        for compiler in ("g++", "clang++"):
            report = self.build("awaits.cpp", f"{compiler} -std=c++20 -g awaits.cpp -o app")
            self.assertEqual(self.loops_at(report, "ROWS"), [(1, 20)], compiler)
            self.assertEqual(self.loops_at(report, "COLUMNS"), [(20, 2000)], compiler)
            self.assertNotIn("optimised coroutine", self.prose("--focus=main", "profile"))


class Iterators(LoopCase):
    @needs("rustc")
    def test_nested_loops_stay_apart_and_a_line_runs_once_for_each(self):
        report = self.build("iterators.rs", "rustc --edition 2021 -O -g iterators.rs -o app")
        text = self.annotate("--loops", "--threshold=0", "profile")
        for mark, counts in ("ROWS", "1 +300"), ("CELLS", "300 +2,100"), ("ALL", "300 +2,100"):
            self.assertRegex(text, rf" {counts} +\S+ +(└ )?iterators.rs:{self.line(mark)[1]} ")
        runs = {r["line"]: r["executions"] for r in report["lines"] if "iterators.rs" in r["file"]}
        expected = {"CELLS": 300, "ALL": 300, "SPLIT": 200, "SORT": 1}
        self.assertEqual({mark: runs[self.line(mark)[1]] for mark in expected}, expected)
