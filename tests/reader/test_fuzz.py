# SPDX-License-Identifier: GPL-2.0-or-later
"""Damaged profiles under AddressSanitizer and UndefinedBehaviorSanitizer.

For a long run, set FLAMEGRIND_FUZZ to "SEED ROUNDS".
"""

import os
import re
import shlex

from reader.samples import CACHEGRIND, CALLGRIND, OURS, PROGRAMS, SEAL, XDEBUG, ReaderCase
from support import BUILD, SOURCE, TESTS

FOLDERS = ("util", "model", "read", "symbolise", "analyse", "report", "views")
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def configured(name):
    return shlex.split(re.search(rf"^{name} =(.*)", (BUILD / "Makefile").read_text(), re.M)[1])


class Fuzz(ReaderCase):
    def build(self):
        compiler = [*configured("CC"), *SANITIZERS, "-g1", "-D_GNU_SOURCE", *configured("CPPFLAGS")]
        self.write("int main(void) { return 0; }", "probe.c")
        if self.run_command(*compiler, "probe.c", status=None).returncode:
            self.skipTest("needs the compiler's sanitizer libraries")
        sources = [
            path for folder in FOLDERS for path in (SOURCE / "annotate" / folder).rglob("*.c")
        ]
        libraries = [
            BUILD / "annotate" / "libannotate.a",
            *configured("LDFLAGS"),
            *configured("COMMAND_LIBS"),
        ]
        includes = [f"-I{path}" for path in (SOURCE / "annotate", BUILD, BUILD / "annotate")]
        self.run_command(
            *compiler,
            *includes,
            TESTS / "reader" / "fuzz.c",
            *sources,
            *libraries,
            "-o",
            "fuzz",
            timeout=600,
        )

    def real_profile(self):
        """With no C library it is small, and `main` returns into a crash."""
        self.run_command(
            "cc",
            "-O2",
            "-g",
            "-static",
            "-nostdlib",
            "-e",
            "main",
            PROGRAMS / "loops.c",
            "-o",
            "app",
        )
        self.valgrind("--flamegrind-out-file=real", "--timeline=yes", "./app", status=None)
        rows = (self.dir / "real").read_text().splitlines(keepends=True)
        return "".join(row for row in rows if row.startswith("#"))

    def test_damaged_profiles_are_shown_or_refused(self):
        self.build()
        seed, rounds = os.environ.get("FLAMEGRIND_FUZZ", "1 800").split()
        unchecked = OURS.replace("totals: 45 700\n", "")  # so that changed counts get further
        samples = (
            unchecked,
            unchecked + SEAL,
            unchecked + SEAL + OURS,
            CALLGRIND,
            CACHEGRIND,
            XDEBUG,
        )
        samples += (self.real_profile(),)
        paths = [self.write(text, f"sample{index}") for index, text in enumerate(samples)]
        env = {"ASAN_OPTIONS": "detect_leaks=0:max_allocation_size_mb=1000"}
        done = self.run_command(
            "./fuzz", seed, rounds, *paths, status=None, env=env, capped=False, timeout=None
        )
        evidence = [path.read_text(errors="replace") for path in self.dir.glob("fuzz.[fl]*")]
        self.assertEqual(done.returncode, 0, "\n".join([done.stdout, done.stderr, *evidence]))
        shown, refused = map(int, re.findall(r"\d+", done.stdout))
        self.assertGreater(min(shown, refused), int(rounds) / 10)
