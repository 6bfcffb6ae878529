"""Comparing real builds of real programs."""

import shutil

from support import Case, needs

ORDERS = """\
#include <cstdio>
#include <map>
#include <string>
#include <vector>

using Product = std::pair<std::string, long>;
using Catalogue = std::map<std::string, Product>;

static std::string sku(unsigned number) { return "warehouse-north/sku-" + std::to_string(number); }

static long price(const Catalogue &shared, const std::vector<std::string> &items) {
    Catalogue catalogue = shared;
    long total = 0;
    for (const auto &item : items) total += catalogue[item].second;
    return total;
}

int main() {
    Catalogue catalogue;
    for (unsigned i = 0; i < 12; i++) catalogue[sku(i)] = {"a product with a long description", i};
    long revenue = 0;
    for (unsigned order = 0; order < 3000; order++) {
        std::vector<std::string> items;
        for (unsigned i = 0; i < 3; i++) items.push_back(sku((order * 7 + i) % 12));
        revenue += price(catalogue, items);
    }
    std::printf("%ld\\n", revenue);
}
"""
FIXED_ORDERS = ORDERS.replace("Catalogue catalogue = ", "const Catalogue &catalogue = ").replace(
    "catalogue[item]", "catalogue.at(item)"
)
COMMENTS = "// a comment\n" * 10

SINK = "volatile long sink;\n"
MAIN = "int main(void) {\n    first();\n    second();\n}\n"


def loop(name, rounds, inside=""):
    return f"""\
__attribute__((noinline)) void {name}(void) {{
{inside}    for (long i = 0; i < {rounds}; i++) sink += i;
    sink = 0;
}}
"""


class Builds(Case):
    def record(self, directory, text, name="a.c", compiler="gcc", flags=("-O2", "-g"), seal=True):
        """Builds and profiles in a directory, always under the same program name."""
        place = self.dir / directory
        place.mkdir(exist_ok=True)
        (place / name).write_text(text)
        self.run_command(compiler, *flags, name, "-o", "app", cwd=place)
        profile = self.dir / f"flamegrind.out.{len(self.profiles())}"
        option = f"--flamegrind-out-file={profile}"
        if seal:
            self.run_command("flamegrind", option, "./app", cwd=place)
        else:
            self.valgrind(option, "./app", cwd=place)
        return profile

    def changed_lines(self, before, after):
        lines = self.report(f"--diff={before}", after)["lines"]
        self.assertTrue(lines)
        return [line for line in lines if line["change"]]


@needs("g++")
class Orders(Builds):
    def orders(self, directory, text):
        return self.record(directory, text, "orders.cpp", "g++")

    def test_comments_and_another_directory_change_no_line(self):
        before = self.orders("one", ORDERS)
        after = self.orders("a much longer name", COMMENTS + ORDERS)
        text = self.annotate("--lines", f"--diff={before}", after)
        self.assertIn("No line changed", text)
        self.assertNotIn("orders.cpp:", text)
        lines = self.report(f"--diff={before}", after)["lines"]
        self.assertEqual({line["line"] - line["base_line"] for line in lines if line["line"]}, {10})

    def test_the_fixed_line_comes_first_and_its_reverse_fails_the_gate(self):
        slow = self.orders("same", ORDERS)
        fast = self.orders("same", COMMENTS + FIXED_ORDERS)
        shutil.rmtree(self.dir / "same")
        first = self.changed_lines(slow, fast)[0]
        self.assertEqual((first["base_line"], first["line"]), (12, 22))
        own = {line["line"]: line["own"] for line in self.report(slow)["lines"]}
        self.assertEqual(first["base_own"], own[12])
        self.assertLess(first["own"], own[12] / 100)

        text = self.annotate(f"--diff={slow}", "--fail-above=0", fast)
        self.assertRegex(text.split("orders.cpp:")[1], r"^22 (.|\n)*const Catalogue &catalogue")
        self.assertRegex(text, r"was: +Catalogue catalogue = shared;")
        said = self.annotate(f"--diff={fast}", "--fail-above=1", slow, status=1)
        self.assertRegex(said, r"FAILED[^|]*Grew\s+most:\s+\S*orders.cpp:12\s+in\s+price")

    def test_ten_reruns_pass(self):
        base = self.orders("one", ORDERS)
        for run in range(10):
            padding = {"PADDING": "x" * 37 * run}
            self.valgrind("--flamegrind-out-file=again", "one/app", env=padding)
            self.annotate(f"--diff={base}", "--fail-above=0.1", "--functions", "again")


class Lines(Builds):
    PROGRAM = SINK + loop("first", 1000) + loop("second", 3000) + MAIN

    def test_reordered_functions_in_a_renamed_file(self):
        before = self.record("one", self.PROGRAM)
        moved = SINK + loop("second", 3000, "\n\n") + COMMENTS + loop("first", 1000) + MAIN
        self.assertEqual(self.changed_lines(before, self.record("two", moved, "b.c")), [])

    def assert_only_second_doubled(self, before, after):
        (line,) = self.changed_lines(before, after)
        self.assertEqual((line["function"], line["base_line"], line["line"]), ("second", 7, 19))
        self.assertAlmostEqual(line["own"] / line["base_own"], 2, places=2)

    EDITED = COMMENTS + SINK + loop("first", 1000) + loop("second", 6000, "\n\n") + MAIN

    def test_a_line_that_moved_and_changed_is_one_row(self):
        before = self.record("one", self.PROGRAM)
        self.assert_only_second_doubled(before, self.record("one", self.EDITED))

    def test_without_any_source_text(self):
        before = self.record("one", self.PROGRAM, seal=False)
        after = self.record("two", self.EDITED, seal=False)
        (self.dir / "one/a.c").unlink()
        self.assert_only_second_doubled(before, after)

    def test_an_unsealed_base_that_was_rebuilt_is_pointed_out(self):
        before = self.record("one", self.PROGRAM, seal=False)
        after = self.record("one", self.EDITED)
        caveats = self.report(f"--diff={before}", after)["caveats"]
        caveat, advice = (said for said in caveats if "Waiting" not in said)
        self.assertIn("Before: app was rebuilt", caveat)
        self.assertRegex(advice, "^Before: .*app has been rebuilt since the run")

    def test_a_deleted_line_is_shown_as_gone(self):
        extra = "    while (sink < 5000) sink++;\n"
        before = self.record("one", SINK + loop("first", 1000, extra) + loop("second", 3000) + MAIN)
        after = self.record("one", self.PROGRAM)
        first = self.changed_lines(before, after)[0]
        self.assertEqual((first["line"], first["gone"], first["own"]), (3, True, 0))
        self.assertIn("gone: while (sink < 5000)", self.annotate(f"--diff={before}", after))


class Functions(Builds):
    def functions(self, before, after):
        return self.report(f"--diff={before}", after)["functions"]

    def test_stripped_functions_that_moved(self):
        flags = "-O2", "-s"
        before = self.record("one", Lines.PROGRAM, flags=flags)
        text = SINK + loop("unused", 5) + loop("first", 1000) + loop("second", 3000) + MAIN
        after = self.record("two", text, flags=flags)
        unnamed = [row for row in self.functions(before, after) if row["name"].startswith("app+")]
        self.assertGreaterEqual(len([row for row in unnamed if row["self"] > 1000]), 2)
        self.assertEqual([row for row in unnamed if row["change"]], [])

    @needs("g++")
    def test_changed_parameters(self):
        text = (
            SINK
            + "struct Big { long at[500]; };\n"
            + "__attribute__((noinline)) void use(Big big) { sink = big.at[sink]; }\n"
            + "int main() { static Big big; use(big); }\n"
        )
        before = self.record("one", text, "a.cpp", "g++")
        after = self.record("two", text.replace("(Big big)", "(const Big &big)"), "a.cpp", "g++")
        (row,) = [row for row in self.functions(before, after) if row["name"].startswith("use(")]
        self.assertEqual((row["name"], row["calls"], row["base_calls"]), ("use(Big const&)", 1, 1))

    @needs("rustc")
    def test_rust_hashes(self):
        text = """\
#[inline(never)]
fn total(n: u64) -> u64 { (0..n).map(|i| std::hint::black_box(i) % 7).sum() }
fn main() {
    println!("{}", total(100_000));
}
"""
        flags = "-O", "-g", "-C"
        before = self.record("one", text, "a.rs", "rustc", (*flags, "metadata=one"))
        after = self.record("two", COMMENTS + text, "a.rs", "rustc", (*flags, "metadata=two"))
        rows = self.functions(before, after)
        self.assertIn("a::total", [row["name"] for row in rows])
        self.assertEqual(
            [row for row in rows if not row["inclusive"] or not row["base_inclusive"]], []
        )
        self.assertEqual(self.changed_lines(before, after), [])
