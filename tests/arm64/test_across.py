"""One CPU's commands with the other's profiles, and the refusal of 32-bit programs on both."""

import struct
import unittest

from support import BUILD, CPU, IS_EMULATED, Case
from tool.harness import HERE, ToolCase

X86_ANNOTATE = BUILD.parent / "build" / "bin" / "flamegrind_annotate"
X86_PROFILE = HERE / "released" / "version-1.profile"


class ThirtyTwoBits(Case):
    def test_refused_in_plain_words(self):
        machine = {"amd64": 3, "arm64": 40}[CPU]
        header = b"\x7fELF\1\1\1" + bytes(9) + struct.pack("<HHI", 2, machine, 1)
        (self.dir / "old").write_bytes(header.ljust(4096, b"\0"))
        (self.dir / "old").chmod(0o755)
        for ran in self.run_command("flamegrind", "./old", status=2), self.valgrind(
            "./old", status=1
        ):
            self.assertIn("./old is a 32-bit program", ran.stderr)
        self.assertEqual(self.profiles(), [])


class Architecture(ToolCase):
    def test_recorded_and_held_by_the_gate(self):
        self.build("shared_callee.c", "-static", "-DUNIT=1000L")
        self.assertEqual(self.record("./app").about["architecture"], [CPU])
        other = {"amd64": "arm64", "arm64": "amd64"}[CPU]
        text = self.profiles()[0].read_text()
        (self.dir / "base").write_text(text.replace(f"architecture {CPU}", f"architecture {other}"))
        gate = "flamegrind_annotate", "--diff=base", "--fail-above=50", self.profiles()[0]
        ran = self.run_command(*gate, status=2)
        self.assertIn(f"the base ran on {other}", " ".join((ran.stdout + ran.stderr).split()))


if IS_EMULATED:

    @unittest.skipUnless(X86_ANNOTATE.exists(), "needs the x86 build, in build/")
    class BothBuilds(ToolCase):
        def on_x86(self, *arguments, **options):
            return self.run_command(X86_ANNOTATE, *arguments, **options)

        def same_in_both(self, profile, *views):
            for view in views:
                with self.subTest(view):
                    self.assertEqual(
                        self.annotate(view, profile), self.on_x86(view, profile).stdout
                    )

        def test_every_view_of_an_arm64_profile(self):
            self.build("shared_callee.c", "-DUNIT=100000L", "-mbranch-protection=standard")
            ran = self.run_command("flamegrind", "--flamegrind-out-file=p", "./app")
            self.assertIn("work.h:", ran.stderr)
            text = (
                "--lines --loops --functions --tree --callers=work --source --disasm=work --flame"
            )
            files = "--folded --json --svg --html --dot --speedscope"
            self.same_in_both("p", *text.split(), *files.split())
            listing = self.on_x86("--disasm=work", "p").stdout
            self.assertRegex(listing, r"subs +x0, x0, #0x1\n.* b\.gt +[0-9a-f]+\n")
            bare = self.on_x86("--disasm=work", "p", env={"PATH": str(self.dir)}, status=2)
            self.assertIn("binutils-aarch64-linux-gnu", bare.stderr)

        def test_an_x86_profile(self):
            self.same_in_both(X86_PROFILE, "--json", "--tree", "--folded")
