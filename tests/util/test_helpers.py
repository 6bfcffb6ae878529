# SPDX-License-Identifier: GPL-2.0-or-later
"""The helpers in annotate/util and annotate/os, through driver.c."""

import bisect
import json
import os

from support import BUILD, Case

DRIVER = BUILD / "tests" / "util" / "driver"


class Helpers(Case):
    def drive(self, *words, **options):
        return self.run_command(DRIVER, *words, **options).stdout

    def test_each_invalid_byte_is_a_replacement_character_in_any_locale(self):
        bad = "\ufffd"
        shown = {
            "é漢😀".encode(): "é漢😀 5",
            b"caf\xe9!": f"caf{bad}! 5",
            b"\x9b2J": f"{bad}2J 3",
            b"cut\xe6\xbc": f"cut{bad * 2} 5",
            b"\xc0\xaf": f"{bad * 2} 2",  # overlong
            b"\xed\xa0\x80": f"{bad * 3} 3",  # a surrogate
            b"\xf4\x90\x80\x80": f"{bad * 4} 4",  # past the last character
            b"\xf8\x88\x80\x80\x80": f"{bad * 5} 5",
            "\x1b\x9b".encode(): "?? 2",
        }
        for locale in "C", "C.UTF-8", "de_DE.ISO-8859-1":
            # Unlike the usual decoding of a test's output, od hides no invalid byte.
            script = '"$0" text "$@" | od -An -v -tx1'
            words = map(os.fsdecode, shown)
            dump = self.run_command("sh", "-c", script, DRIVER, *words, env={"LC_ALL": locale})
            self.assertEqual(bytes.fromhex(dump.stdout).decode().splitlines(), [*shown.values()])

    def test_json_has_its_commas_breaks_and_escapes(self):
        self.assertEqual(
            self.drive("json", "a", "b"),
            '{"least": -9223372036854775808,\n "none": [],\n "rows": [\n'
            '  {"a": "a", "before": 1},\n  {"b": "b", "before": 1}\n ],\n "nothing": null}\n',
        )
        awkward = '</script>]]>&"\\\n\x1b\u2028\uffffé😀'
        text = self.drive("json", awkward)
        self.assertEqual(json.loads(text)["rows"], [{awkward: awkward, "before": 1}])
        self.assertNotRegex(text, "[<>&\x1b\u2028\uffff]")

    def test_rank_agrees_with_bisect(self):
        for letters in "", "c", "bd", "bbbdffh":
            ranks = [int(rank) for rank in self.drive("ranks", letters, "abcdefghi").split()]
            self.assertEqual(ranks, [bisect.bisect(letters, key) for key in "abcdefghi"])

    def test_patterns(self):
        names = {"a.%p.%n": "a.42.1", "%%p%q{WHERE}/x": "%p%p/x", "%q{UNSET}": "variable UNSET"}
        names.update({"a%": "has `%`", "%z": "has `%z`", "%q{open": "has `%q`", "": "needs a"})
        rows = self.drive("patterns", *names, env={"WHERE": "%p"}).splitlines()
        self.assertEqual(len(rows), len(names))
        for (pattern, name), row in zip(names.items(), rows):
            self.assertIn(name, row.split("|")[0])
            self.assertEqual(row.split("|")[1], pattern)

    def test_a_program_runs_with_our_streams_closed_and_children_ignored(self):
        script = "cat; echo out; echo error >&2; head -c 200000 /dev/zero | tr '\\0' x; exit 3"
        done = self.run_command("env", "--ignore-signal=CHLD", DRIVER, "output", "sh", "-c", script)
        self.assertEqual(done.stdout, f"{3 << 8} out\nerror\n" + "x" * 200000)
        self.assertEqual(self.drive("output", "./absent"), "-1 No such file or directory")
