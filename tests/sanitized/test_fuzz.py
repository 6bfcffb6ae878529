# SPDX-License-Identifier: GPL-2.0-or-later
"""Damaged profiles, shown and compared under the sanitizers.

For a long run, set FLAMEGRIND_FUZZ to "SEED ROUNDS".
"""

import os
import re
import shutil

from reader.samples import CACHEGRIND, CALLGRIND, OURS, PROGRAMS, SEAL, XDEBUG, ReaderCase
from support import BUILD, TESTS, once
from support.marks import time_limit
from support.sanitizers import SANITIZED, SanitizedCase

SEED, ROUNDS = map(int, os.environ.get("FLAMEGRIND_FUZZ", "1 800").split())
FUZZER = "bin/flamegrind_annotate-fuzz"
FAILED = BUILD / "sanitized" / "failed"


@time_limit(600 + ROUNDS)
class Fuzz(SanitizedCase, ReaderCase):
    def build_fuzzer(self, scratch):
        """The Makefile links the command once more, under another name and with fuzz.c."""
        driver = scratch / "fuzz.o"
        source = TESTS / "sanitized" / "fuzz.c"
        self.compile_sanitized("-Wall", "-Wextra", "-c", source, "-o", driver)
        (SANITIZED / FUZZER).unlink(missing_ok=True)
        self.make_sanitized(FUZZER, "EXEEXT=-fuzz", f"LIBS={driver} -Wl,--wrap=main")

    def real_profile(self):
        """With no C library it is small, and `main` returns into a crash."""
        flags = "-O2", "-g", "-static", "-nostdlib", "-e", "main"
        self.run_command("cc", *flags, PROGRAMS / "loops.c", "-o", "app")
        self.valgrind("--flamegrind-out-file=real", "--timeline=yes", "./app", status=None)
        rows = (self.dir / "real").read_text().splitlines(keepends=True)
        return "".join(row for row in rows if row.startswith("#"))

    def samples(self):
        unchecked = OURS.replace("totals: 45 700\n", "")  # so that changed counts get further
        ours = unchecked, unchecked + SEAL, unchecked + SEAL + OURS, self.real_profile()
        sampled = (TESTS / "tool" / "released" / "version-1-sampled.profile").read_text()
        texts = *ours, sampled, CALLGRIND, CACHEGRIND, XDEBUG
        return [self.write(text, f"sample{index}") for index, text in enumerate(texts)]

    def fuzz(self, mode, rounds):
        once("fuzzer", BUILD, make=self.build_fuzzer)
        command = SANITIZED / FUZZER, mode, SEED, rounds, *self.samples()
        # Remembering where each block was allocated would dirty many pages in every fork.
        env = {"ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":malloc_context_size=0"}
        done = self.run_command(*command, status=None, timeout=None, env=env)
        if done.returncode:
            shutil.copytree(self.dir, FAILED / mode, dirs_exist_ok=True)
            self.fail(f"{done.stdout}{done.stderr}Its files are in {FAILED / mode}.")
        shown, refused = map(int, re.findall(r"\d+", done.stdout))
        self.assertGreater(min(shown, refused), rounds / 10)

    def test_damaged_profiles_are_shown_or_refused(self):
        self.fuzz("views", ROUNDS)

    def test_damaged_profiles_are_compared_or_refused(self):
        self.fuzz("diff", ROUNDS // 2)
