# SPDX-License-Identifier: GPL-2.0-or-later
"""Names and lines that a linker, sparse DWARF or another language could lose."""

import re
import shutil

from reader.samples import PROGRAMS, ReaderCase, by_name, marked_line, own_lines
from support import needs


class Named(ReaderCase):
    def build(self, *commands):
        """Run shell commands that make `app`, and profile that."""
        for command in commands:
            self.run_command("sh", "-ec", command)
        self.summary = self.record("./app")
        return self.report("profile")


class DroppedCode(Named):
    @needs("gcc", "clang", "ld.lld")
    def test_rows_of_a_dropped_function_take_no_cost(self):
        rows = ["volatile long sink;", "void unused(void) {"]
        rows += [f"sink ^= {n};" for n in range(800)] + ["}", "int main(void) {"]
        rows += ["for (int i = 0; i < 20000; i++)", "sink = sink * 3 + i;", "return 0; }"]
        self.write("\n".join(rows), "app.c")
        minus_one = "-Wl,-z,dead-reloc-in-nonalloc=.debug_line=0xffffffffffffffff"
        for compiler in ("gcc", "gcc -gdwarf-4 -gz", f"clang -fuse-ld=lld {minus_one}"):
            command = f"{compiler} -O1 -g -ffunction-sections app.c -o app"
            whole = own_lines(self.build(command))
            self.assertGreater(whole["app.c", 806], 20000)
            self.assertEqual(own_lines(self.build(command + " -Wl,--gc-sections")), whole)


class StrayLines(Named):
    @needs("clang")
    def test_a_librarys_instructions_with_no_line_go_to_the_line_that_calls_it(self):
        source = """volatile long sink;
            #line 1 "/usr/include/library.h"
            static inline void spin(void) {
            #line 0 "app.c"
                for (int i = 0; i < 9000; i++) sink = i;
            }
            #line 10 "app.c"
            int main(void) { sink = 1;
                spin();
            }"""
        self.write(source, "app.c")
        own = own_lines(self.build("clang -O1 -g app.c -o app"))
        self.assertGreater(own["app.c", 11], 9000)
        self.assertNotIn(("app.c", 0), own)

    @needs("g++")
    def test_a_line_goes_by_the_function_that_has_its_own_cost(self):
        source = """struct V { V() = default; V(const V &); }; struct A { V v[99]; }; void tiny() {}
            V::V(const V &) {}
            int main() { A a; A b = a; tiny(); }"""
        self.write(source, "app.cpp")
        lines = self.build("g++ -g app.cpp -o app")["lines"]
        (first,) = (row for row in lines if row["file"].endswith("app.cpp") and row["line"] == 1)
        self.assertGreater(first["self"], 10 * first["own"])
        self.assertEqual(first["function"], "tiny()")

    @needs("clang")
    def test_an_inlined_instruction_that_follows_the_prologue_and_has_its_line(self):
        source = """volatile long sink; int getpid(void);
            #line 1 "/usr/include/library.h"
            static inline void start(void) {
            #line 10 "app.c"
                sink = 1;
            }
            #line 10 "app.c"
            int main(void) {
                start();
                sink = getpid();
            }"""
        self.write(source, "app.c")
        lines = self.build("clang -O1 -g app.c -o app")["lines"]
        self.assertEqual({row["line"]: row["executions"] for row in lines if row["mine"]}[10], 1)


class Crates(Named):
    @needs("rustc")
    def test_with_only_line_tables_a_type_is_no_crate(self):
        source = """struct Cart(u64);
            impl Cart {
                fn fill(&mut self) {
                    for n in 0..9000 { self.0 = std::hint::black_box(self.0 * 3 % 1009 + n); }
                }
            }
            fn main() { Cart(1).fill(); }"""
        self.write(source, "shop.rs")
        self.build("rustc -O -Cdebuginfo=line-tables-only shop.rs -o app")
        self.assertIn("Cart::fill", self.summary)
        totals = self.annotate("--by=crate", "--focus=fill", "profile")
        self.assertEqual(set(re.findall(r"(?m)% +(\w+)$", totals)) - {"std"}, {"shop", "core"})


class Packages(Named):
    def check(self, plain, *packed):
        """A package must give what the same build gives with its DWARF in the binary."""
        self.build(plain)
        expected = {stack: n for stack, n in self.stacks("profile").items() if "outer" in stack}
        self.assertTrue(any("inner" in stack for stack in expected))
        lines = self.report("--focus=outer", "profile")["lines"]
        self.build(*packed, "rm -f *.dwo")
        stacks = {stack: n for stack, n in self.stacks("profile").items() if "outer" in stack}
        self.assertEqual(stacks, expected)
        self.assertEqual(self.report("--focus=outer", "profile")["lines"], lines)
        self.assertNotIn("! ", self.summary)

    def check_c(self, compiler, packer):
        shutil.copy(PROGRAMS / "inlined.c", self.dir)
        self.write("int spare(int n) { return n + 1; }", "spare.c")
        command = f"{compiler} -O2 -c spare.c inlined.c; {compiler} spare.o inlined.o -o app"
        split = command.replace("-O2", "-O2 -gsplit-dwarf")
        self.check(command, split, f"{packer} spare.dwo inlined.dwo -o app.dwp")

    @needs("gcc", "dwp")
    def test_version_2(self):
        self.check_c("gcc -gdwarf-4 -fno-reorder-functions", "dwp")

    @needs("clang", "llvm-dwp")
    def test_version_5(self):
        self.check_c("clang -gdwarf-5", "llvm-dwp")

    @needs("gcc", "dwp")
    def test_a_package_of_another_build_or_a_cut_one_is_not_used(self):
        shutil.copy(PROGRAMS / "inlined.c", self.dir)
        command = "gcc -gdwarf-4 -gsplit-dwarf inlined.c -o app"
        for spoil in (command + " -O2", "truncate -s 300 app.dwp"):
            self.build(command, "dwp -e app", spoil, "rm *.dwo")
            self.assertIn("were not found", self.summary)

    @needs("rustc")
    def test_rust(self):
        shutil.copy(PROGRAMS / "namesakes.rs", self.dir)
        if self.run_command(
            "rustc", "-Csplit-debuginfo=packed", "--print=sysroot", status=None
        ).returncode:
            self.skipTest("needs rustc 1.65")
        report = self.build("rustc -O -g -Csplit-debuginfo=packed namesakes.rs -o app")
        self.assertTrue((self.dir / "app.dwp").exists())
        self.assertEqual(
            report["lines"][0]["line"], marked_line(PROGRAMS / "namesakes.rs", "// COPY")
        )
        self.assertGreater(by_name(report)["namesakes::printer::step"]["inclusive"], 10 * 10_000)


class MiniDebugInfo(Named):
    @needs("gcc", "objcopy", "xz")
    def test_symbols_are_found_and_sealed(self):
        shutil.copy(PROGRAMS / "loops.c", self.dir)
        names = ("grid", "dispatch", "search", "main")
        expected = by_name(self.build("gcc -O1 -fno-inline loops.c -o app"))
        self.build(
            "objcopy --only-keep-debug app mini; xz mini",
            "objcopy --strip-all --add-section .gnu_debugdata=mini.xz app",
        )
        (self.dir / "app").unlink()
        functions = by_name(self.report("profile"))
        for name in names:
            self.assertEqual(functions[name], expected[name])


class LineTablesOnly(Named):
    def compare(self, program, command, full, sparse, names):
        """With either flag, the same lines and functions must have the same costs."""
        source = shutil.copy(PROGRAMS / program, self.dir)
        expected = self.build(f"{command} {full} {program} -o app")
        report = self.build(f"{command} {sparse} {program} -o app")
        copy = program, marked_line(PROGRAMS / program, "// COPY")
        own, expected_own = own_lines(report), own_lines(expected)
        self.assertGreater(own[copy], 300_000)
        for line in {*own, *expected_own}:
            self.assertAlmostEqual(
                own.get(line, 0), expected_own.get(line, 0), delta=6000, msg=line
            )
        costs = []
        for name in names:
            (twin,) = (row for row in expected["functions"] if row["name"].endswith(name[1]))
            costs.append(by_name(report)[name[0]]["inclusive"])
            self.assertAlmostEqual(costs[-1], twin["inclusive"], delta=20)

        self.valgrind("--flamegrind-out-file=unsealed", "./app")
        (self.dir / source).unlink()
        rows = self.report("unsealed")["functions"]
        self.assertEqual([row["inclusive"] for row in rows if row["name"] == "step"], costs)
        self.annotate("--seal", "unsealed")
        (self.dir / "app").unlink()
        self.assertEqual(self.report("unsealed")["functions"], rows)
        return report

    @needs("rustc")
    def test_rust(self):
        names = [(name, name) for name in ("Lexer::step", "printer::step")]
        flag = "-Cdebuginfo=line-tables-only"
        if self.run_command("rustc", flag, "--print=sysroot", status=None).returncode:
            self.skipTest("needs rustc 1.71")
        report = self.compare("namesakes.rs", "rustc -O", "-g", flag, names)
        self.assertIn("printer::step::{{closure}}", by_name(report))

    @needs("clang++")
    def test_clang(self):
        names = [(name, name + "(long)") for name in ("lexer::Scanner::step", "printer::step")]
        self.compare("namesakes.cpp", "clang++ -O2", "-g", "-gline-tables-only", names)


class Spellings(Named):
    def short_names(self, *names):
        rows = ["events: Ir"] + [f"fn={name}\n1 {90 - i}" for i, name in enumerate(names)]
        text = self.annotate("--functions", self.write("\n".join(rows)), env={"COLUMNS": "300"})
        return [row for row in text.splitlines() if "%" in row]

    def check_names(self, expected):
        for row, name in zip(self.short_names(*expected), expected.values(), strict=True):
            self.assertIn(f" {name} ", row + " ")

    def test_instances_are_told_apart_by_type(self):
        drop, vec = "core::ptr::drop_in_place", "alloc::vec::Vec"
        types = {
            f"{vec}<{vec}<a::Order>>": "Vec<Vec<Order>>",
            f"{vec}<{vec}<a::Item>>": "Vec<Vec<Item>>",
            f"{vec}<(u8, a::Item)>": "Vec<(u8, Item)>",
            f"{vec}<(u8, a::Order)>": "Vec<(u8, Order)>",
            "h::HashMap<u8, a::Order>": "HashMap<u8, Order>",
            "h::HashMap<u8, a::Item>": "HashMap<u8, Item>",
            "io::Error": "io::Error",
            "fmt::Error": "fmt::Error",
        }
        self.check_names({f"{drop}<{whole}>": f"{drop}<{short}>" for whole, short in types.items()})
        pairs = ("int, long", "int, char")
        self.check_names({f"merge<{pair}>()": f"merge<{pair}>" for pair in pairs})

    def test_names_of_scripts_stay_whole(self):
        names = ["<module>", "block in <main>", "load.<locals>.inner", "Object#<top (required)>"]
        names += ["<method 'sort' of 'list' objects>", "<built-in method builtins.len>"]
        self.check_names({name: name for name in names})

    @needs("g++")
    def test_long_symbol(self):
        types = [f"a_long_name_for_the_node_{n}" for n in range(300)]
        rows = [f"struct {name};" for name in types] + ["volatile int sink;"]
        rows += ["template <class...> void fold() { sink = 1; }"]
        self.write("\n".join(rows) + f"int main() {{ fold<{','.join(types)}>(); }}", "app.cpp")
        functions = by_name(self.build("g++ app.cpp -o app"))
        self.assertEqual(functions[f"fold<{', '.join(types)}>()"]["calls"], 1)

    def test_deeply_nested_symbol_is_survived(self):
        symbol = "_Z1f" + "P" * 200_000 + "i"
        self.assertEqual(self.report(self.write(f"events: Ir\nfn={symbol}\n1 7\n"))["total"], 7)


FORTRAN = """
module mesh
contains
  subroutine relax(x)
    x = x / 2
  end subroutine
end module
subroutine settle(x)
  use mesh
  do i = 1, 7
    call relax(x)
  end do
end subroutine
program solver
  x = 1
  call settle(x)
end program
"""

ADA = """
procedure App is
   package Mesh is procedure Relax_All; end Mesh;
   package body Mesh is procedure Relax_All is begin null; end; end Mesh;
begin
   for I in 1 .. 7 loop Mesh.Relax_All; end loop;
end App;
"""

PASCAL = """
{$mode objfpc}
type TMesh = class procedure Relax(n: longint); end;
procedure TMesh.Relax(n: longint); begin end;
procedure Settle(mesh: TMesh); var i: longint; begin for i := 1 to 7 do mesh.Relax(i); end;
begin Settle(TMesh.Create); end.
"""


class Languages(Named):
    def check(self, report, calls):
        functions = by_name(report)
        self.assertEqual({name: functions[name]["calls"] for name in calls}, calls)

    @needs("gfortran")
    def test_fortran(self):
        self.write(FORTRAN, "app.f90")
        report = self.build("gfortran -g app.f90 -o app")
        self.check(report, {"mesh::relax": 7, "settle": 1, "solver": 1})
        cost = by_name(report)["mesh::relax"]["inclusive"]
        for name in ("relax", "__mesh_MOD_relax"):
            self.assertEqual(self.report(f"--focus={name}", "profile")["total"], cost)

    @needs("gnatmake")
    def test_ada(self):
        self.write(ADA, "app.adb")
        self.check(self.build("gnatmake -q -g app.adb"), {"app.mesh.relax_all": 7, "app": 1})

    @needs("fpc")
    def test_pascal(self):
        self.write(PASCAL, "app.pas")
        self.check(self.build("fpc -gw3 app.pas"), {"TMesh.Relax": 7, "Settle": 1})
