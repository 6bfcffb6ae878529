# SPDX-License-Identifier: GPL-2.0-or-later
"""Functions that a linker or a compiler found identical."""

import shutil

from reader.samples import PROGRAMS, by_name, marked_line
from reader.test_names import Named
from support import needs

LLD = "clang -O2 -g -ffunction-sections -fuse-ld=lld"

RUST = """
#[inline(never)]
fn apples(n: u64) -> u64 {
    let mut hash = 1;
    for i in 0..n { hash = hash * 31 % 1009 + i }
    hash
}
#[inline(never)]
fn pears(count: u64) -> u64 {
    let mut h = 1;
    for k in 0..count { h = h * 31 % 1009 + k }
    h
}
fn main() {
    for _ in 0..3 { std::hint::black_box(apples(std::hint::black_box(9000))); }
    for _ in 0..5 { std::hint::black_box(pears(std::hint::black_box(9000))); }
}
"""

METHODS = """
volatile long sink;
struct Heap { [[gnu::noinline]] void fill(); };
struct Ring { [[gnu::noinline]] void fill(); };
void Heap::fill() { for (int i = 0; i < 200000; i++) sink = i; }
void Ring::fill() { int i = 0; do sink = i; while (++i < 200000); }
int main() { Heap heap; Ring ring; heap.fill(); ring.fill(); ring.fill(); }
"""


class Folding(Named):
    def setUp(self):
        super().setUp()
        shutil.copy(PROGRAMS / "folded.c", self.dir)

    def figures(self, report):
        functions = [row for row in report["functions"] if row["file"].endswith("folded.c")]
        lines = [row for row in report["lines"] if row["file"].endswith("folded.c")]
        return (
            {row["name"]: (row["self"], row["inclusive"], row["calls"]) for row in functions},
            {row["line"]: row["own"] for row in lines},
        )

    def check(self, command, unfolded, folded):
        """Folding must change no figure, sealed or not."""
        expected = self.figures(self.build(f"{command} {unfolded} folded.c -o app"))
        self.assertNotIn("shares its machine code", self.summary)
        self.assertEqual(expected[0]["scan_columns"][2], 7)
        self.assertIn(marked_line(PROGRAMS / "folded.c", "// COLUMNS"), expected[1])
        report = self.build(f"{command} {folded} folded.c -o app")
        self.assertRegex(self.summary, "_columns shares its machine code with [a-z]+_rows; each")
        self.assertEqual(self.figures(report), expected)
        focused = self.report("--focus=scan_rows", "profile")
        self.assertEqual(focused["total"], expected[0]["scan_rows"][1])
        self.valgrind("--flamegrind-out-file=unsealed", "./app")
        self.assertEqual(self.figures(self.report("unsealed")), expected)
        (self.dir / "app").unlink()
        twice = by_name(self.report("profile", shutil.copy(self.dir / "profile", self.dir / "2")))
        self.assertEqual(twice["scan_columns"]["calls"], 14)

    @needs("clang", "ld.lld")
    def test_lld(self):
        self.check(LLD, "", "-Wl,--icf=all")

    @needs("gcc", "ld.gold")
    def test_gold(self):
        command = "gcc -O2 -g -fno-ipa-icf -ffunction-sections -fuse-ld=gold"
        self.check(command, "", "-Wl,--icf=all")

    @needs("gcc")
    def test_gcc_leaves_no_symbol(self):
        self.check("gcc -O2 -g -DLOCAL=static", "-fno-ipa-icf", "")

    @needs("rustc")
    def test_rustc(self):
        self.write(RUST, "app.rs")
        report = self.build("rustc -O -g app.rs")
        self.assertIn("shares its machine code", self.summary)
        calls = {name: by_name(report)[f"app::{name}"]["calls"] for name in ("apples", "pears")}
        self.assertEqual(calls, {"apples": 3, "pears": 5})
        self.assertEqual([row["line"] for row in report["lines"][:2]], [11, 5])

    @needs("rustc")
    def test_a_vanished_function_that_is_written_differently(self):
        self.write(RUST.replace("\n    h\n", "\n    return h;\n"), "app.rs")
        report = self.build("rustc -O -g app.rs")
        self.assertIn("calls that may have meant either", " ".join(self.summary.split()))
        (kept,) = (row for row in report["functions"] if row["name"].endswith(("apples", "pears")))
        self.assertEqual(kept["calls"], 3 + 5)
        for name in "apples", "pears":
            self.assertEqual(self.report(f"--focus={name}", "profile")["total"], kept["inclusive"])

    @needs("gcc")
    def test_a_function_that_became_a_constant_is_not_suspected(self):
        source = """volatile int s;
            static int size(void) { return 90000; }
            void work(int n) { for (int i = 0; i < n; i++) s = i; }
            void (*volatile task)(int) = work;
            int main(void) { task(size()); }"""
        self.write(source, "app.c")
        self.build("gcc -O2 -g app.c -o app")
        self.assertNotIn("shares its machine code", self.summary)

    @needs("clang++", "ld.lld")
    def test_methods_of_one_name_on_one_line(self):
        self.write(METHODS, "app.cpp")
        report = self.build(LLD.replace("clang", "clang++") + " -Wl,--icf=all app.cpp -o app")
        self.assertIn("Ring::fill shares its machine code with Heap::fill", self.summary)
        calls = [by_name(report)[f"{name}::fill()"]["calls"] for name in ("Heap", "Ring")]
        self.assertEqual(calls, [1, 2])

    @needs("clang++", "ld.lld")
    def test_a_librarys_namesakes_are_mentioned_only_where_they_dominate(self):
        main = """int main() {
            Ring ring; auto volatile method = &Ring::fill; (ring.*method)(); Heap().fill();
            for (int i = 0; i < 3000000; i++) sink = i; }"""
        self.write(METHODS[: METHODS.index("int main")] + main, "app.cpp")
        self.build(LLD.replace("clang", "clang++") + " -Wl,--icf=all app.cpp -o app")
        self.assertIn("calls that may have meant", " ".join(self.summary.split()))
        library = "--not-mine=app.cpp", "profile"
        self.assertNotIn("shares its machine code", self.annotate(*library))
        self.assertIn("shares its machine code", self.annotate("--focus=Ring::fill", *library))

    @needs("clang", "ld.lld")
    def test_a_call_through_a_pointer_may_mean_either(self):
        report = self.build(f"{LLD} -DPOINTER -Wl,--icf=all folded.c -o app")
        self.assertIn("with scan_columns; its figures include calls that may", self.summary)
        both = sum(by_name(report)[f"scan_{name}"]["inclusive"] for name in ("rows", "columns"))
        self.assertEqual(self.report("--focus=scan_columns", "profile")["total"], both)

    @needs("gcc")
    def test_a_second_name_is_not_folding(self):
        text = "volatile int s; void work(void) { for (int i = 0; i < 90000; i++) s = i; }\n"
        text += 'void another(void) __attribute__((alias("work")));\n'
        self.write(text + "int main(void) { another(); }", "app.c")
        self.assertEqual(self.build("gcc -g app.c -o app")["functions"][0]["name"], "work")
        self.assertNotIn("shares its machine code", self.summary)
