# SPDX-License-Identifier: GPL-2.0-or-later
"""The reports as a library: errors come back, and selections leave the profile alone."""

import gzip
import re
import shlex

from reader.samples import CALLGRIND, OURS, SEAL, ReaderCase
from support import BUILD, SOURCE, TESTS, configured

DAMAGED = {
    "empty": "",
    "cut": OURS[: OURS.index("#:timeline")],
    "totals": OURS.replace("totals: 45", "totals: 46"),
    "seal": OURS + SEAL.replace("#:s-frame 1 1 22", "#:s-frame 9 1 22"),
    "foreign": CALLGRIND.replace("0x5000 9 240", "0x5000 9 what"),
    "gzip": gzip.compress(OURS.encode())[:-40],
}


class FrontEnd(ReaderCase):
    def steps(self, *steps):
        self.build_once(
            *shlex.split(configured("CC")),
            "-D_GNU_SOURCE",
            *shlex.split(configured("CPPFLAGS")),
            f"-I{SOURCE / 'annotate'}",
            TESTS / "reader" / "front_end.c",
            BUILD / "annotate" / "libannotate.a",
            *shlex.split(configured("LDFLAGS")),
            *shlex.split(configured("COMMAND_LIBS")),
            "-o",
            "front_end",
        )
        self.write(OURS + SEAL)
        # Chunks in glibc's cache count as in use.
        done = self.run_command(
            "./front_end", *steps, env={"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
        )
        self.assertEqual(done.stderr, "")
        return done.stdout.splitlines()

    def test_survives_mistyped_filters_and_views(self):
        mistakes = {
            "focus=mian": '--focus: no function that ran matches "mian"; the nearest are main',
            "hide=mian": "--hide: no function",
            "event=cycles": "it has instructions, wait",
            "thread=9": "the highest is 2",
            "view=callers=mian": "--callers: no function",
            "view=disasm=mian": "--disasm: no function",
            "view=disasm=work": "/project/app is not there",
            "view=source=other.c": "--source: no file",
            "view=against=absent": "absent: cannot open it",
            "view=against=profile": "profile is not sampled",
        }
        _, _, *answers, totals = self.steps("load=profile", "thread=2", *mistakes, "totals")
        self.assertEqual(len(answers), len(mistakes))
        for answer, expected in zip(answers, mistakes.values()):
            self.assertIn(expected, answer)
        self.assertEqual(totals, "4 shop::work=2 step=2")

    def test_survives_damaged_profiles_and_keeps_nothing_of_them(self):
        for name, content in DAMAGED.items():
            self.write(content, name)
        loads = [f"load={name}" for name in DAMAGED]
        said = self.steps(*loads, "heap", *loads * 3, "heap", "load=profile")
        for name, answer in zip(DAMAGED, said):
            self.assertRegex(answer, rf"^{name}:\d+: ")
        self.assertEqual((said[-2], said[-1]), (said[len(loads)], "ok"))

    def test_selections_stand_side_by_side(self):
        filters = ["focus=step", "hide=work", "event=wait", "thread=1"]
        self.assertEqual(
            self.steps("load=profile", *filters, "totals")[-1].split("; "),
            [
                "26 step=26",
                "45 step=26 main=14 memcpy=3 [shortened]=2",
                "700 memcpy=700",
                "41 step=24 main=8 shop::work=6 memcpy=3",
            ],
        )

    def test_nothing_changes_the_profile(self):
        work = ["focus=step", "hide=work", "mine=*", "view=dot", "view=html", "compare"]
        _, before, *answers, after = self.steps("load=profile", "checksum", *work, "checksum")
        self.assertEqual((answers, after), (["ok"] * len(work), before))

    def test_only_the_commands_exit(self):
        folders = ("model", "read", "symbolise", "analyse", "report", "compare", "views")
        sources = [path for name in folders for path in (SOURCE / "annotate" / name).rglob("*.c")]
        ending = re.compile(r'\b(fail|exit|_exit|abort|assert)\((?!"out of memory")')
        self.assertGreater(len(sources), len(folders))
        self.assertEqual([path for path in sources if ending.search(path.read_text())], [])


class Events(ReaderCase):
    def test_the_first_event_need_not_be_instructions(self):
        self.write(OURS)
        self.assertIn("13 iterations of 2 instructions", self.prose("profile"))
        self.write(OURS.replace("#:event instructions instructions", "#:event ticks ticks"))
        for view in ("--summary", "--loops"):
            text = self.prose(view, "profile")
            self.assertIn("45 ticks", text)
            self.assertIn("iterations", text)
            self.assertNotIn("instructions", text)

    def test_a_call_that_costs_nothing_is_not_called_recursive(self):
        free = "fn=(2)\n0x2000 10 10\ncfn=(3)\ncalls=2 0x3000 20\n* * 0\n"
        self.write(CALLGRIND.replace("fn=(2)\n0x2000 10 10\n", free))
        self.assertRegex(self.prose("--callers=left", "profile"), r" 0 2 right ")
        self.assertNotIn("recursion", self.annotate("--dot", "profile"))
