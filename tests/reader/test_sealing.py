# SPDX-License-Identifier: GPL-2.0-or-later
"""Seals, and binaries and sources that change after the run."""

import os
import resource
import shutil
import subprocess
import time

from reader.samples import OURS, PROGRAMS, SEAL, STACKS, ReaderCase, by_name
from support import needs


@needs("cc")
class Sealing(ReaderCase):
    def setUp(self):
        super().setUp()
        self.source = self.dir / "inlined.c"
        self.profile = self.dir / "profile"
        shutil.copy(PROGRAMS / "inlined.c", self.source)

    def run_unsealed(self, *flags):
        self.run_command("cc", "-O2", "-g", *flags, "inlined.c", "-o", "app")
        self.valgrind("--flamegrind-out-file=profile", "./app")

    def rebuild_with_moved_lines(self, *flags):
        self.source.write_text("\n" * 100 + self.source.read_text().replace("2000;", "2001;"))
        self.run_command("cc", "-O2", "-g", *flags, "inlined.c", "-o", "app")

    def views(self):
        return [self.annotate(view, "profile") for view in ("--json", "--folded", "--source")]

    def test_a_sealed_profile_needs_no_binary_or_source(self):
        self.run_unsealed()
        before, unsealed, modified = (
            self.views(),
            self.profile.read_bytes(),
            self.profile.stat().st_mtime_ns,
        )
        self.assertEqual(self.annotate("--seal", "profile"), "")
        sealed = self.profile.read_bytes()
        self.assertEqual(
            (sealed[: len(unsealed)], self.profile.stat().st_mtime_ns), (unsealed, modified)
        )
        self.rebuild_with_moved_lines()
        self.assertEqual(self.views(), before)
        self.source.unlink()
        (self.dir / "app").unlink()
        self.assertEqual(self.views(), before)
        self.annotate("--seal", "profile")
        self.assertEqual(self.profile.read_bytes(), sealed)

    def test_source_text_can_be_left_out(self):
        self.run_unsealed()
        self.annotate("--seal", "--no-seal-source", "profile")
        self.assertNotIn("// HOT", self.profile.read_text())
        (self.dir / "app").unlink()
        self.assertIn("inner", by_name(self.report("profile")))

    def test_another_build_is_never_read(self):
        for build_id in ("sha1", "none"):
            shutil.copy(PROGRAMS / "inlined.c", self.source)
            self.run_unsealed(f"-Wl,--build-id={build_id}")
            (self.dir / "old").mkdir(exist_ok=True)
            shutil.copy2(self.dir / "app", self.dir / "old")
            self.rebuild_with_moved_lines(f"-Wl,--build-id={build_id}")
            os.utime(self.dir / "app", (time.time() + 5,) * 2)
            report = self.report("profile")
            self.assertLess(max(row["line"] for row in report["lines"] if row["mine"]), 100)
            self.assertNotIn("inner", by_name(report))
            self.assertIn("app has been rebuilt since the run", self.prose("profile"))
            self.assertIn("been rebuilt", self.refusal("--seal", "profile"))
            (self.dir / "app").unlink()
            self.assertIn("app has gone since the run", self.prose("profile"))
            self.annotate("--seal", "--debug-dir=old", "profile")
            self.assertIn("inner", by_name(self.report("profile")))

    def test_newer_source_is_reported_and_not_sealed(self):
        self.run_unsealed()
        os.utime(self.source, (time.time() + 5,) * 2)
        self.assertIn(
            "inlined.c is newer than the binary", self.prose("--seal", "--lines", "profile")
        )
        self.assertNotIn("// HOT", self.profile.read_text())

    def test_an_interrupted_seal_is_replaced(self):
        self.run_unsealed()
        size = self.profile.stat().st_size
        self.annotate("--seal", "profile")
        sealed = self.profile.read_bytes()
        for kept in (size - 1, size + 3, size + 8, size + 500, len(sealed) - 3):
            self.write(sealed[:kept])
            self.annotate("--seal", "profile")
            self.assertEqual(self.profile.read_bytes().count(b"\n#:sealed\n"), 1, kept - size)
            self.assertTrue(self.profile.read_bytes().endswith(sealed[size - 1 :]), kept - size)

    def test_a_full_disk_leaves_the_profile_as_it_was(self):
        self.run_unsealed()
        before = self.profile.read_bytes()
        done = subprocess.run(
            ["flamegrind_annotate", "--seal", self.profile],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 99,) * 2),
            capture_output=True,
            text=True,
        )
        self.assertEqual((done.returncode, self.profile.read_bytes()), (2, before))
        self.assertIn("cannot seal it: File too large", done.stderr)


class CutSeals(ReaderCase):
    def test_a_cut_or_newer_seal_is_ignored(self):
        seals = [SEAL[:size] for size in range(1, len(SEAL) - 1, 5)] + [
            SEAL.replace("seal 1", "seal 2")
        ]
        for seal in seals + [SEAL[:90] + "\0" * 50]:
            self.assertEqual(self.stacks(self.write(OURS + seal)), STACKS, seal)


class Ties(ReaderCase):
    def test_namesakes_keep_their_places_whatever_the_order_of_reading(self):
        for name in "ab":
            rows = ["events: Ir", "ob=app", "fl=main.c", "fn=main", "1 1"]
            rows += [f"cob=lib{name}.so", "cfl=util.h", "cfn=twin", "calls=1 3", "2 50"]
            rows += [f"ob=lib{name}.so", "fl=util.h", "fn=twin", "3 50"]
            self.write("\n".join(rows) + "\n", name)
        forwards, backwards = self.report("a", "b"), self.report("b", "a")
        self.assertEqual(
            [row["object"] for row in backwards["functions"]][:2], ["liba.so", "libb.so"]
        )
        self.assertEqual(forwards["functions"], backwards["functions"])
