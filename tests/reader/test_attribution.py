# SPDX-License-Identifier: GPL-2.0-or-later
"""Inlined frames, own cost and loops, from real compilers."""

import os
import re
import shlex
import shutil
from collections import Counter
from pathlib import Path

from reader.samples import PROGRAMS, ReaderCase, by_name, marked_line, own_lines
from support import SOURCE, needs


class Built(ReaderCase):
    def build(self, program, *commands):
        """Copy a program here, run shell commands that make `app` from it, and profile that."""
        self.source = Path(shutil.copy(PROGRAMS / program, self.dir))
        for command in commands:
            self.run_command("sh", "-ec", command)
        self.summary = self.record("./app")
        return self.report("profile")

    def line(self, mark):
        return self.source.name, marked_line(self.source, "// " + mark)


class DebugFormats(Built):
    def check(self, *commands):
        report = self.build("inlined.c", *commands)
        in_strspn = sum(
            cost
            for stack, cost in self.stacks("profile").items()
            if re.search(r"main;outer;inner;[^;]*strspn", ";".join(stack))
        )
        own = own_lines(report)
        self.assertGreater(in_strspn, 0.9 * report["total"], commands)
        self.assertAlmostEqual(own[self.line("HOT")] / in_strspn, 1, delta=0.01)
        self.assertEqual(sum(own.values()) + report["runtime"], report["total"])
        tree = self.prose("--tree", "profile")
        for callee, mark in (("outer", "MAIN"), ("inner", "OUTER")):
            self.assertRegex(tree, f"inlined [│ ]*[├└] ?{callee} inlined.c:{self.line(mark)[1]} ")
        self.assertRegex(self.summary, r"// HOT └ [\d.]+% in \w*strspn")
        self.assertNotIn("! ", self.summary)

    @needs("gcc")
    def test_gcc(self):
        for flags in ("-gdwarf-4", "-gdwarf-5", "-g -flto", "-g -gz", "-g -static"):
            self.check(f"gcc -O2 {flags} inlined.c -o app")

    @needs("gcc")
    def test_gcc_split(self):
        for flags in ("-gdwarf-4", "-gdwarf-5"):
            self.check(f"gcc -O2 {flags} -gsplit-dwarf inlined.c -o app")

    @needs("clang")
    def test_clang(self):
        self.write("int spare(int n) { return n + 1; }", "spare.c")
        for flags in ("-gdwarf-4", "-gdwarf-5", "-g -gsplit-dwarf"):
            self.check(f"clang -O2 {flags} -c spare.c inlined.c", "clang spare.o inlined.o -o app")

    @needs("gcc", "objcopy")
    def test_zstd_sections(self):
        if "zstd" not in self.run_command("objcopy", "--help").stdout:
            self.skipTest("needs an objcopy that writes zstd")
        self.check("gcc -O2 -g inlined.c -o app", "objcopy --compress-debug-sections=zstd app")

    @needs("gcc", "objcopy")
    def test_debug_link(self):
        for build_id in ("sha1", "none"):
            self.check(
                f"gcc -O2 -g -Wl,--build-id={build_id} inlined.c -o app",
                "mkdir -p .debug; objcopy --only-keep-debug app .debug/app.dbg",
                "objcopy --strip-all --add-gnu-debuglink=.debug/app.dbg app",
            )

    @needs("gcc", "objcopy")
    def test_build_id_directory(self):
        self.build(
            "inlined.c",
            "gcc -O2 -g -Wl,--build-id=0xabcdef12 inlined.c -o app; mkdir -p store/.build-id/ab",
            "objcopy --only-keep-debug app store/.build-id/ab/cdef12.debug; objcopy -S app",
        )
        self.assertIn("app has no debug information", self.summary)
        (self.dir / "app").unlink()
        report = self.report("--debug-dir=store", "profile")
        self.assertEqual(report["lines"][0]["line"], self.line("HOT")[1])
        self.assertEqual(by_name(report)["main"]["calls"], 1)

    @needs("gcc")
    def test_missing_dwo_files_are_reported(self):
        self.build("inlined.c", "gcc -O2 -g -gsplit-dwarf inlined.c -o app", "rm *.dwo")
        self.assertIn("The .dwo files of app were not found", self.summary)


class OwnCost(Built):
    def check_copies(self, report):
        own, total = own_lines(report), report["total"]
        self.assertGreater(own[self.line("COPY")], 0.25 * total)
        self.assertGreater(own[self.line("LAMBDA")], 4000 * 20)
        declaration = range(5, 10)
        self.assertEqual([line for line in own if line[1] in declaration], [])
        runs = {row["line"]: row["executions"] for row in report["lines"] if row["own"]}
        self.assertEqual((runs[self.line("COPY")[1]], runs[self.line("LAMBDA")[1]]), (300, 4000))

    @needs("g++")
    def test_gcc_charges_the_line_that_copies(self):
        for level in ("-O0", "-O2"):
            report = self.build("copies.cpp", f"g++ {level} -g copies.cpp -o app")
            self.check_copies(report)
            self.assertEqual("unoptimised build" in self.summary, level == "-O0")
            self.assertRegex(
                self.summary,
                r"new Order.* in (malloc, via Order::Order|Order::Order \([\d.]+% in malloc\))",
            )

    @needs("clang++")
    def test_clang_charges_the_line_that_copies(self):
        for level in ("-O0", "-O2"):
            self.check_copies(self.build("copies.cpp", f"clang++ {level} -g copies.cpp -o app"))
            self.assertEqual("unoptimised build" in self.summary, level == "-O0")

    @needs("rustc")
    def test_rust_charges_the_lines_that_clone_and_drop(self):
        for flags in ("-O", "-O -C symbol-mangling-version=v0", "-C opt-level=0"):
            report = self.build("copies.rs", f"rustc {flags} -g copies.rs -o app")
            self.check_copies(report)
            self.assertGreater(own_lines(report)[self.line("DROP")], 30000 * 20)
            self.assertIn("copies::main", by_name(report))
            self.assertEqual(
                [name for name in by_name(report) if re.search(r"^_R|^_ZN|::h[0-9a-f]{16}", name)],
                [],
            )
            self.assertEqual("cargo run --release" in self.summary, "level=0" in flags)

    @needs("gcc")
    def test_a_callback_is_your_code_again(self):
        report = self.build("inlined.c", "gcc -O2 -g inlined.c -o app")
        lines = {(Path(row["file"]).name, row["line"]): row for row in report["lines"]}
        sort, callback = lines[self.line("SORT")], by_name(report)["compare"]
        self.assertGreater(callback["own"], 500)
        self.assertEqual(sort["own"], sort["inclusive"] - callback["own"])

    @needs("g++", "addr2line")
    def test_lines_agree_with_addr2line(self):
        """The innermost line of each instruction of the program, counted from the raw records."""
        report = self.build("copies.cpp", "g++ -O2 -g -gdwarf-4 -fno-plt copies.cpp -o app")
        counts = self.instruction_counts()
        rows = self.run_command("addr2line", "-e", "app", *map(hex, counts)).stdout.splitlines()
        expected = Counter()
        for row, count in zip(rows, counts.values()):
            if found := re.match(r"(/.*?):(\d+)", row):
                expected[os.path.normpath(found[1]), int(found[2])] += count
        seen = {(row["file"], row["line"]): row["self"] for row in report["lines"]}
        self.assertGreater(len(expected), 30)
        self.assertEqual({place: seen.get(place) for place in expected}, expected)

    def instruction_counts(self):
        """{address: count} for the functions of `app`."""
        objects, functions, counts = [], [], Counter()
        for kind, *fields in filter(
            None, map(str.split, (self.dir / "profile").read_text().splitlines())
        ):
            if kind == "#:object":
                objects.append(fields[-1].endswith("/app"))
            elif kind == "#:f":
                functions.append(
                    (objects[int(fields[0]) - 1] and fields[2] == "f", int(fields[1], 16), [])
                )
            elif kind in ("#:b", "#:e"):
                functions[-1][2].append((int(fields[0]), fields[1] if kind == "#:b" else ""))
            elif kind == "#:c" and functions[int(fields[1]) - 1][0]:
                _, start, blocks = functions[int(fields[1]) - 1]
                values = [
                    v for f in fields[5:] for v in ([0] * int(f) if f[0] == "+" else [int(f)])
                ]
                for (offset, sizes), value in zip(blocks, values):
                    for size in sizes if value else "":
                        counts[start + offset] += value
                        offset += int(size, 36)
        return counts


class Regions(Built):
    @needs("gcc")
    def test_a_region_stands_below_the_inlined_function_that_opens_it(self):
        include = shlex.quote(str(SOURCE / "flamegrind" / "include"))
        self.build("regions.c", f"gcc -O2 -g -I{include} regions.c -o app")
        stacks = {s[s.index("main") :]: c for s, c in self.stacks("profile").items() if "main" in s}
        outer = ("main", "load", "loading")
        hot = {stack for stack, cost in stacks.items() if cost > 10000}
        self.assertEqual(hot, {(*outer, "spin"), (*outer, "parse", "parsing", "spin")})
        inverted = self.stacks("--inverted", "profile")
        self.assertEqual(
            {stack[::-1]: cost for stack, cost in inverted.items()}, self.stacks("profile")
        )
        self.assertRegex(
            self.prose("--callers=parsing", "profile"), r"called by.* parse .*calls to.* spin "
        )


class Loops(Built):
    def check(self, compiler, level):
        flags = "-fno-unroll-loops -fno-inline-functions"
        report = self.build("loops.c", f"{compiler} {level} {flags} -g loops.c -o app")
        loops = {row["line"]: row for row in report["loops"] if row["file"].endswith("loops.c")}
        expected = {
            "ROWS": (0, 1, 30),
            "COLUMNS": (1, 30, 1500),
            "DISPATCH": (0, 1, 600),
            "SEARCH": (0, 2, 41),
            "DESCEND": (0, 206, 325),
        }
        found = {mark: loops.pop(self.line(mark)[1]) for mark in expected}
        seen = {
            mark: (row["depth"], row["entries"], row["iterations"]) for mark, row in found.items()
        }
        self.assertEqual((seen, loops), (expected, {}), (compiler, level))
        functions = by_name(report)
        self.assertGreaterEqual(found["COLUMNS"]["last_line"], self.line("CELL")[1])
        calls = found["SEARCH"]["inclusive"] - found["SEARCH"]["self"]
        self.assertEqual(calls, functions["is_wanted"]["inclusive"])
        self.assertAlmostEqual(
            found["DESCEND"]["inclusive"], functions["descend"]["inclusive"], delta=30
        )

    @needs("gcc")
    def test_gcc(self):
        for level in ("-O0", "-O1", "-O2", "-Os"):
            self.check("gcc", level)

    @needs("clang")
    def test_clang(self):
        for level in ("-O0", "-O2"):
            self.check("clang", level)

    @needs("gcc", "clang")
    def test_stray_instructions_do_not_move_or_lengthen_a_loop(self):
        for compiler in ("clang -O1", "gcc -Os -fno-inline"):
            report = self.build("strays.c", f"{compiler} -g strays.c -o app")
            loops = {row["line"]: row for row in report["loops"] if "strays.c" in row["file"]}
            seen = [loops[self.line(mark)[1]]["iterations"] for mark in ("ROWS", "COLUMNS")]
            self.assertEqual(seen, [2000, 600000], compiler)

    @needs("gcc", "objdump")
    def test_machine_code_has_counts_and_source(self):
        report = self.build("loops.c", "gcc -O1 -g loops.c -o app")
        text = self.annotate("--disasm=search", "profile")
        self.assertRegex(
            text, r"if \(is_wanted\(i\)\) return i;\n(.*\n){0,2}.* 41 .*call .*<is_wanted>"
        )
        counts = re.findall(r"^ *<?[\d.]+% +([\d,]+) ", text, re.M)
        self.assertEqual(
            sum(int(n.replace(",", "")) for n in counts), by_name(report)["search"]["self"]
        )
        self.run_command("gcc", "-O2", "-g", "loops.c", "-o", "app")
        self.assertIn("has been rebuilt", self.refusal("--disasm=search", "profile"))

    @needs("gcc", "objdump")
    def test_a_computed_call_names_its_callee(self):
        self.write(
            "void small(void) {}\n"
            "void large(void) { for (volatile int i = 0; i < 1000; i++) {} }\n"
            "void (*volatile table[])(void) = {small, large};\n"
            "int main(void) {\n"
            "    table[0]();\n"
            "    for (volatile int i = 0; i < 2; i++) table[i]();\n"
            "}\n",
            "table.c",
        )
        self.run_command("gcc", "-O1", "-g", "table.c", "-o", "app")
        self.record("./app")
        text = self.annotate("--disasm=main", "profile")
        self.assertEqual(re.findall(r"→ (.*)", text), ["small", "large and others"])

    @needs("gcc", "objdump")
    def test_a_call_in_a_stripped_binary_names_its_callee(self):
        self.build("loops.c", "gcc -O1 -g loops.c -o app")
        self.run_command("objcopy", "--only-keep-debug", "app", "app.debug")
        self.run_command("objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", "app")
        self.record("./app")
        self.assertRegex(self.annotate("--disasm=search", "profile"), r" 41 .*call .*→ is_wanted")


@needs("rustc")
class Prologue(Built):
    def test_an_inlined_call_does_not_take_the_prologue(self):
        report = self.build("prologue.rs", "rustc -O -g prologue.rs -o app")
        head = marked_line(self.source, "Result<u16, u16> {")
        (row,) = (r for r in report["lines"] if r["mine"] and r["line"] == head)
        self.assertEqual(row["function"], "prologue::Table::step")
        widening = self.report("--focus=usize::from", "profile")
        self.assertEqual(widening["total"], 1000)  # one movzwl a call

        # What --functions prints of the inlined `at`, whose first line has no code.
        whole = self.report("--focus=Table::at", "profile")["total"]
        for typed in f"prologue.rs:{self.line('FIRST')[1] - 1}", "prologue::Ta…::at", "Table::a…":
            self.assertEqual(self.report(f"--focus={typed}", "profile")["total"], whole)
