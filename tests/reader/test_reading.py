# SPDX-License-Identifier: GPL-2.0-or-later
"""Our own format: what it means, and how bad files are refused."""

import gzip
import os

from reader.samples import CALLGRIND, OURS, SEAL, STACKS, ReaderCase, by_name, own_lines


class Meaning(ReaderCase):
    def test_stacks_have_regions_and_gaps_but_no_stubs(self):
        self.assertEqual(self.stacks(self.write(OURS)), STACKS)

    def test_functions(self):
        rows = by_name(self.report(self.write(OURS)))
        figures = {name: (r["self"], r["inclusive"], r["calls"]) for name, r in rows.items()}
        expected = {
            "shop::work(int)": (34, 34, 4),
            "main": (8, 41, 1),
            "memcpy": (3, 3, 1),
            "phase": (0, 10, 2),
            "[shortened]": (0, 4, 0),
        }
        self.assertEqual(figures, expected)

    def test_own_cost_takes_in_libraries_and_stubs(self):
        report = self.report(self.write(OURS))
        costs = {21: 26, 11: 6, 10: 4, 20: 4, 22: 4, 12: 1}
        self.assertEqual(own_lines(report), {("app.c", n): cost for n, cost in costs.items()})
        self.assertEqual([row["own"] for row in report["lines"]], [26, 6, 4, 4, 4, 1, 0])
        line = next(row for row in report["lines"] if row["line"] == 10)
        self.assertEqual((line["inclusive"], line["executions"]), (34, 2))
        self.assertEqual((report["total"], report["runtime"], report["shortened"]), (45, 0, 4))

    def test_loops_and_regions(self):
        report = self.report(self.write(OURS))
        (loop,) = report["loops"]
        self.assertEqual([loop[key] for key in ("line", "entries", "iterations")], [21, 4, 13])
        (region,) = report["regions"]
        self.assertEqual(
            (region["name"], region["count"], region["instructions"]), ("phase", 2, 10)
        )
        self.assertIn("phase 22.2% 2 10 5 4 6 1.50 ms", self.prose("--regions", "profile"))

    def test_recursion_counts_once(self):
        again = OURS.replace("#:x 5", "#:c 1 2 8 c 1 1 1 1 1\n#:k 12 8 11 5\n#:x 5")
        work = by_name(self.report(self.write(again.replace("totals: 45", "totals: 49"))))
        self.assertEqual([work["shop::work(int)"][key] for key in ("inclusive", "calls")], [38, 10])

    def test_files_and_parts_are_summed(self):
        self.write(OURS + SEAL + OURS, "two parts")
        report = self.report("two parts", self.write(OURS))
        self.assertEqual((report["total"], report["regions"][0]["count"]), (135, 6))
        self.assertEqual(self.stacks("profile", "profile"), {k: 2 * v for k, v in STACKS.items()})

    def test_ours_and_callgrinds_are_summed(self):
        self.assertEqual(self.report(self.write(OURS), self.write(CALLGRIND, "cg"))["total"], 485)

    def test_unknown_records_are_skipped(self):
        newer = OURS.replace("#:t 1 ", "#:colour blue\n#:note novel text\n#:t 1 ")
        self.assertEqual(self.stacks(self.write(newer)), STACKS)

    def test_the_newest_run_is_read_whole(self):
        files = {"1": "old", "2": "new", "2.1": "new", "2.run2": "new", "9.html": "other"}
        for age, (suffix, run) in enumerate(files.items()):
            path = self.write(OURS.replace("run one", f"run {run}"), f"flamegrind.out.{suffix}")
            os.utime(path, (1000 + age, 1000 + age))
        done = self.run_command("flamegrind_annotate", "--json")
        self.assertIn('"total": 135,', done.stdout)
        self.assertIn("reading flamegrind.out.2 and 2 more", done.stderr)

    def test_another_name_is_the_last_resort(self):
        self.write(OURS, "named.out")
        self.write("notes", "newer.txt")
        self.assertEqual(self.stacks(), STACKS)


class Spellings(ReaderCase):
    def test_line_ends_marks_and_compression_change_nothing(self):
        for sample in (OURS + SEAL, CALLGRIND):
            text = sample.replace("/project", "/my projëct 漢").encode()
            expected = self.report(self.write(text))
            self.assertIn("/my projëct 漢/", expected["lines"][0]["file"])
            for variant in (
                text.replace(b"\n", b"\r\n"),
                b"\xef\xbb\xbf" + text,
                text.rstrip(b"\n"),
                text.replace(b"\n", b" \n"),
                gzip.compress(text),
            ):
                self.assertEqual(self.report(self.write(variant, "ä copy")), expected)

    def test_standard_input(self):
        self.assertIn("main;memcpy 3\n", self.annotate("--folded", "-", input=OURS))


class Refusals(ReaderCase):
    def test_no_file(self):
        self.assertIn("absent: cannot open it: No such file", self.refusal("absent"))
        self.assertIn("Is a directory", self.refusal("."))
        self.assertIn("record one with flamegrind ./app", self.refusal())

    def test_not_a_profile(self):
        for content, cause in (
            (b"", "profile:1: the file is empty"),
            (b"# notes\nhello there\n", "profile:2: not a callgrind file"),
            (b"1,2,3\n", "profile:1: not a callgrind file"),
            (
                b"name: value\n",
                'profile:1: not a callgrind file, or cut short: it has no "events:"',
            ),
            (b"\0" * 100, "profile:1: not a callgrind file"),
            (b"\x7fELF\2\1", "this is a program"),
            (OURS.encode("utf-16"), "UTF-16"),
            (gzip.compress(OURS.encode())[:-30], "gzip data is cut short"),
        ):
            self.assertIn(cause, self.refusal(self.write(content)))

    def test_every_cut_is_noticed(self):
        for text, last in ((OURS, "#:end"), (CALLGRIND, "totals:")):
            for size in range(1, text.index(last) + len(last), 7):
                self.assertRegex(self.refusal(self.write(text[:size])), r"profile:\d+: ")

    def test_damage_is_named_with_its_line(self):
        for old, new, cause in (
            ("#:flamegrind 1", "#:flamegrind 2", ":4: the profile has format 2"),
            ("#:f 2 4000", "#:f 3 4000", ":31: there is no object 3"),
            ("#:c 3 4 12", "#:c 9 4 12", ":39: there is no parent"),
            ("#:c 2 3 12 c 1 1", "#:c 2 3 12 c 1 1 1", ":38: more counts than"),
            ("1 1 10 1 1", "1 1 11 1 1", 'sum to 47 but "totals:" says 45'),
            ("1 1 10 1 1", "1 1 ten 1 1", ':37: expected a number, not "ten'),
        ):
            self.assertIn(cause, self.refusal(self.write(OURS.replace(old, new))))

    def test_limits(self):
        deep = OURS.replace("#:x 5", "#:g 1\n" * 100000 + "#:x 5")
        for content, cause in (
            (gzip.compress(b"#" * (20 << 20), 1), "limit of 16 MiB"),
            (deep, "limit of 100000 frames"),
            (OURS.replace("1 10 1", f"1 {2 ** 64} 1"), "limit of 64 bits"),
            (OURS.replace("1 1 10 1 1", f"1 1 {2 ** 62} 1 1"), "limit of 63 bits"),
            ("events: " + " ".join(f"e{n}" for n in range(65)), "limit of 64"),
        ):
            self.assertIn(cause, self.refusal(self.write(content)))

    def test_a_deep_stack_within_the_limit_is_read(self):
        deep = OURS.replace("#:x 5", "#:c 1 1 4 c 1\n" * 99000 + "#:x 99011 0 0 5\n#:x 5")
        self.write(deep.replace("totals: 45", "totals: 50"))
        self.assertEqual(max(map(len, self.stacks("profile"))), 99002)
        for view in ("--summary", "--tree", "--flame", "--json"):
            self.assertIn("main", self.annotate(view, "profile"))

    def test_different_events_are_not_summed(self):
        self.write(OURS.replace("#:event instructions instructions", "#:event cpu us"), "timed")
        self.assertIn("cannot be summed", self.refusal(self.write(OURS), "timed"))

    def test_a_failure_leaves_the_output_file_alone(self):
        self.write("precious", "out")
        self.refusal("--callers=nothing", "-o", "out", self.write(OURS))
        self.assertIn("would overwrite the profile", self.refusal("-o", "profile", "profile"))
        self.assertIn("No space left", self.refusal("--json", "-o", "/dev/full", "profile"))
        contents = {path.name: path.read_text() for path in self.dir.iterdir()}
        self.assertEqual(contents, {"out": "precious", "profile": OURS})

    def test_bad_usage(self):
        self.write(OURS)
        for option, cause in (
            ("--frobnicate", "unknown option --frobnicate"),
            ("--top=-1", "--top takes a whole number"),
            ("--threshold=lots", "--threshold takes a number"),
            ("--tree", "both views"),
            ("--focus=", "--focus needs a value"),
            ("--event=cycles", "it has instructions, wait"),
            ("--thread=3", "no thread 3"),
            ("--fail-above=1", "add --diff=BASE"),
            ("--path-map=old", "OLD=NEW"),
        ):
            self.assertIn(cause, self.refusal("--lines", option, "profile"))
