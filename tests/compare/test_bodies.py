"""A function's name means its body too, wherever the compiler put it and whoever runs it."""

from support import TESTS, Case, needs

PROGRAMS = TESTS / "compare" / "programs"
CPP = {
    "produce": 300,
    "produce(int)": 100,
    "app::produce(double)": 200,
    "spawn": 1200,
    "app::spawn(int)": 400,
    "spawn(double)": 800,
    "share": 1600,
    "share_more": 3200,
    "deal": 40,
    "deal<long>": 30,
}
RUST = {"fetch": 100, "fetch_all": 300, "plan": 400, "Pool::spawn": 800}


class Bodies(Case):
    def record(self, *command):
        self.build_once(*command, "-o", "app")
        self.run_command("flamegrind", "-q", "--flamegrind-out-file=out", "./app")

    def works(self, name):
        rows = self.report(f"--focus={name}", "out")["functions"]
        return sum(row["calls"] for row in rows if row["name"] == "work")

    def check(self, expected):
        self.assertEqual({name: self.works(name) for name in expected}, expected)

    def record_cpp(self, compiler, *flags):
        self.record(compiler, "-std=c++20", "-fopenmp", "-O2", *flags, PROGRAMS / "parts.cpp")

    @needs("g++")
    def test_gcc(self):
        self.record_cpp("g++", "-g")
        self.check(CPP)
        self.assertRegex(self.annotate("--callers=share", "out"), r"1,600 +work")
        frames = {frame for stack in self.stacks("--hide=app::spawn", "out") for frame in stack}
        self.assertFalse([frame for frame in frames if frame.startswith(("app::spawn", "spawn"))])

    @needs("clang++")
    def test_clang(self):
        self.record_cpp("clang++", "-g")
        self.check(CPP)
        lines = self.annotate("--lines", "--threshold=0", "--top=0", "out")
        self.assertRegex(lines, r"parts.cpp:\d+ +share_more +REPEAT")
        self.assertRegex(lines, r"parts.cpp:\d+ +spawn::\{lambda\} +std::thread")
        self.assertNotRegex(lines, r"omp_outl| operator\(\) ")

    @needs("clang++")
    def test_clangs_outlines_without_debug_information(self):
        self.record_cpp("clang++")
        self.check({"share": 1600, "share_more": 3200, "produce(int)": 100})

    @needs("rustc")
    def test_rust(self):
        for mangling in [], ["-Csymbol-mangling-version=v0"]:
            self.record("rustc", "--edition=2021", "-O", "-g", *mangling, PROGRAMS / "parts.rs")
            self.check(RUST)

    @needs("rustc")
    def test_rust_with_only_line_tables(self):
        self.record(
            "rustc", "--edition=2021", "-O", "-Cdebuginfo=line-tables-only", PROGRAMS / "parts.rs"
        )
        self.check(RUST)

    @needs("gcc")
    def test_the_gate_sees_an_outline_on_another_thread(self):
        source = """#include <omp.h>
            #include <stdlib.h>
            volatile int sink;
            __attribute__((noinline)) void relax(int rounds) {
            #pragma omp parallel num_threads(2)
                for (int i = 0; i < rounds * omp_get_thread_num(); i++) sink = i;
            }
            int main(int count, char **words) { relax(atoi(words[1])); }"""
        self.run_command("gcc", "-O2", "-g", "-fopenmp", "-xc", "-", "-o", "app", input=source)
        for name, rounds in ("old", 200000), ("new", 1800000):
            self.run_command("flamegrind", "-q", f"--flamegrind-out-file={name}", "./app", rounds)
        self.annotate("--diff=old", "new", "--focus=relax", "--fail-above=300", status=1)

    def test_names_of_other_compilers_and_of_no_part(self):
        costs = {
            "main.serve.func1": 1,
            "main.serve.gowrap2": 2,
            "serve.omp_outlined_debug__": 4,
            "serve(int)::'lambda'()::operator()() const": 8,
            "main.serve.function": 16,
            "std::invoke<serve()::{lambda()#1}>(serve()::{lambda()#1})": 32,
            "serve()::{lambda()#1} std::move<int>(int)": 64,
            "core::ptr::drop_in_place<app::serve::{{closure}}>": 128,
            "app::serve::helper": 256,
            "app::observe::{{closure}}": 512,
            "Key::operator<(Key const&)::{lambda()#1}::operator()() const": 1024,
        }
        body = "".join(f"fn={name}\n0 {cost}\n" for name, cost in costs.items())
        (self.dir / "out").write_text("# callgrind format\nevents: Ir\n" + body)
        self.assertEqual(self.report("--focus=serve", "out")["total"], 15)
        self.assertEqual(self.report("--focus=operator<", "out")["total"], 1024)
