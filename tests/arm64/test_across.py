"""One CPU's commands with the other's profiles, and the refusal of programs for another CPU."""

import os
import struct
import unittest

from support import BUILD, CPU, IS_EMULATED, SOURCE, Case
from tool.harness import HERE, ToolCase

X86_ANNOTATE = BUILD.parent / "build" / "bin" / "flamegrind_annotate"
X86_PROFILE = HERE / "released" / "version-1.profile"


class Refusals(Case):
    def write_program(self, elf_class, machine):
        header = (
            b"\x7fELF" + bytes([elf_class, 1, 1]) + bytes(9) + struct.pack("<HHI", 2, machine, 1)
        )
        (self.dir / "odd").write_bytes(header.ljust(4096, b"\0"))
        (self.dir / "odd").chmod(0o755)

    def expect_refusal(self, words):
        self.assertIn(words, self.run_command("flamegrind", "./odd", status=2).stderr)
        self.assertIn(words, self.valgrind("./odd", status=1).stderr)
        self.assertEqual(self.profiles(), [])

    def test_32_bits(self):
        self.write_program(1, {"amd64": 3, "arm64": 40}[CPU])
        self.expect_refusal("./odd is a 32-bit program")

    def test_the_other_cpu(self):
        machine, name = {"amd64": (183, "arm64"), "arm64": (62, "x86-64")}[CPU]
        self.write_program(2, machine)
        self.expect_refusal(f"./odd is an {name} program")

    if not IS_EMULATED:

        def test_sampling_32_bits(self):
            self.write_program(1, {"amd64": 3, "arm64": 40}[CPU])
            env = {"PATH": f"{os.environ['PATH']}:{self.dir}"}
            for name in "./odd", "odd":
                ran = self.run_command("flamegrind", "--sample", name, env=env, status=2)
                self.assertIn(f"flamegrind: {name} is a 32-bit program", ran.stderr)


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
            self.assertRegex(listing, r"subs +x0, x0, #0x1\n.* b\.gt +[0-9a-f]+ <work>\n")
            bare = self.on_x86("--disasm=work", "p", env={"PATH": str(self.dir)}, status=2)
            self.assertIn("binutils-aarch64-linux-gnu", bare.stderr)

        def hot_line_is_first(self, example, compiler, text):
            source = SOURCE / "docs" / "examples" / example
            rows = source.read_text().splitlines()
            line = next(number for number, row in enumerate(rows, 1) if text in row)
            self.build(source, compiler=compiler)
            self.run_command("flamegrind", "--flamegrind-out-file=p", "./app")
            first = self.report("p")["lines"][0]
            self.assertEqual((first["file"], first["line"]), (str(source), line))
            self.same_in_both("p", "--summary", "--json")

        def test_the_hot_line_in_c(self):
            self.hot_line_is_first("demo.c", "gcc", "strcmp(")

        def test_the_hot_line_in_cpp(self):
            self.hot_line_is_first("orders.cpp", "g++", "catalogue = shared")

        def test_an_x86_profile(self):
            self.same_in_both(X86_PROFILE, "--json", "--tree", "--folded")
