"""--heap=yes against known answers, on both engines."""

import gzip
import json
import re
from pathlib import Path

from support import Case, needs

PROGRAMS = Path(__file__).parent / "programs"
EVENTS = ("allocations", "allocated", "peak")


class HeapCase(Case):
    def build(self, compiler, source, *flags):
        self.source = PROGRAMS / source
        self.build_once(compiler, "-g", self.source, *flags, "-o", "app")

    def record(self, *options, arguments=()):
        return self.valgrind("--heap=yes", "--flamegrind-out-file=p", *options, "./app", *arguments)

    def by_line(self, profile="p"):
        """{line: (allocations, allocated, peak)}"""
        figures = {}
        for index, event in enumerate(EVENTS):
            for row in self.report(f"--event={event}", "--threshold=0", profile)["lines"]:
                if row["own"] and Path(row["file"]).name == self.source.name:
                    figures.setdefault(row["line"], [0, 0, 0])[index] = row["own"]
        return {line: tuple(amounts) for line, amounts in figures.items()}

    def totals(self, profile="p"):
        return tuple(self.report(f"--event={event}", profile)["total"] for event in EVENTS)


class KnownAnswers(HeapCase):
    def check(self, *build):
        self.build(*build)
        commented = {
            number: tuple(map(int, found.groups()))
            for number, line in enumerate(self.source.read_text().splitlines(), 1)
            if (found := re.search(r"// (\d+) (\d+) (\d+)$", line))
        }
        for engine in "native", "vex":
            with self.subTest(engine):
                rows = self.record(f"--engine={engine}").stdout.splitlines()
                printed = {int(row.split()[0]): tuple(map(int, row.split()[1:])) for row in rows}
                figures = self.by_line()
                if printed:  # the C library allocates for main's threads and its output
                    figures = {line: it for line, it in figures.items() if line <= max(printed)}
                self.assertGreater(len(figures), 4)
                self.assertEqual(figures, printed or commented)

    def test_c(self):
        self.check("gcc", "bookkeeper.c", "-O2", "-pthread")

    def test_c_linked_statically(self):
        self.check("gcc", "bookkeeper.c", "-O2", "-pthread", "-static")

    @needs("musl-gcc")
    def test_musl(self):
        self.check("musl-gcc", "bookkeeper.c", "-O2", "-pthread", "-static")

    def library(self, name):
        path = self.run_command("gcc", f"-print-file-name={name}").stdout.strip()
        if path == name:
            self.skipTest(f"needs {name}")
        return path

    def test_jemalloc_linked_statically(self):
        self.check("gcc", "bookkeeper.c", "-O2", "-pthread", self.library("libjemalloc.a"), "-lm")

    def test_mimalloc(self):
        self.check("gcc", "bookkeeper.c", "-O2", "-pthread", self.library("libmimalloc.so"))

    def test_an_allocator_whose_strdup_calls_no_malloc(self):
        self.check("gcc", "copies.c", "-fno-builtin")

    @needs("g++")
    def test_cpp(self):
        self.check("g++", "layers.cpp", "-O2", "-std=c++17")

    @needs("clang++")
    def test_cpp_unoptimised_and_static(self):
        self.check("clang++", "layers.cpp", "-std=c++17", "-static")

    @needs("rustc")
    def test_rust(self):
        self.check("rustc", "layers.rs", "-O")

    @needs("rustc")
    def test_rust_with_its_own_allocator(self):
        self.check("rustc", "layers.rs", "--cfg=padded")


class InlinedAllocators(HeapCase):
    def check(self, compiler, source, optimising):
        for flags in [], [optimising]:
            with self.subTest(flags):
                self.build(compiler, source, *flags)
                self.record()
                report = self.report("--event=allocations", "p")
                self.assertEqual(report["total"] < 1000, bool(flags))
                self.assertEqual("was inlined" in " ".join(report["messages"]), bool(flags))

    @needs("rustc")
    def test_rust(self):
        self.check("rustc", "pooled.rs", "-O")

    @needs("g++")
    def test_cpp(self):
        self.check("g++", "pooled.cpp", "-O2")


class Stretches(HeapCase):
    def setUp(self):
        super().setUp()
        self.build("gcc", "stretches.c", "-O2", "-fno-optimize-sibling-calls")

    def warnings(self, *arguments):
        return " ".join(self.report(*arguments)["messages"])

    def test_instructions_do_not_move(self):
        self.record()
        watched = self.stacks("p")
        self.record("--heap=no")
        self.assertEqual(watched, self.stacks("p"))

    def test_whole_run(self):
        self.record("--timeline=yes")
        self.assertEqual(self.totals(), (4, 5321, 5300))
        self.assertEqual(self.warnings("--event=peak", "p"), "")

    def test_only_collected_blocks_count(self):
        self.record("--toggle-collect=measured")
        self.assertEqual(self.totals(), (2, 320, 300))

    def test_each_dump_has_its_own_peak(self):
        self.record("--dump-before=measured", "--dump-after=measured")
        self.assertEqual(self.totals("p.1"), (1, 5000, 5000))
        self.assertEqual(self.totals("p.2"), (2, 320, 5300))
        self.assertIn("sum of the peaks", self.warnings("--event=peak", "p.1", "p.2"))
        self.assertEqual(self.warnings("--event=allocated", "p.1", "p.2"), "")

    def test_an_event_in_a_column_has_its_caveats_too(self):
        self.record("--dump-after=measured")
        for events in "Ir,peak", "peak,allocated":
            text = " ".join(self.annotate("--lines", f"--events={events}", "p").split())
            self.assertEqual(text.count("sum of the peaks"), 1)

    def test_exports_have_bytes_for_their_unit(self):
        self.record()
        options = "--event=allocated", "p"
        speedscope = json.loads(self.annotate("--speedscope", *options))
        self.assertEqual(speedscope["profiles"][0]["unit"], "bytes")
        self.annotate("--pprof", "-o", "out", *options)
        self.assertIn(b"\x05bytes", gzip.decompress((self.dir / "out").read_bytes()))
        for view in "--svg", "--dot":
            self.assertIn("5.20 KiB allocated", self.annotate(view, *options))

    def test_a_child_starts_with_nothing(self):
        self.record(arguments=["fork"])
        (child,) = self.dir.glob("p.*")
        self.assertEqual(self.totals(child), (1, 77, 77))

    def test_says_when_no_allocator_is_known(self):
        self.build("gcc", "stretches.c", "-static", "-s")
        self.record()
        self.assertEqual(self.totals(), (0, 0, 0))
        self.assertIn("No allocator was recognised", self.warnings("--event=allocations", "p"))
        self.assertNotIn("allocator", self.warnings("p"))

    def test_says_when_memory_is_mapped_past_the_allocator(self):
        self.record(arguments=["map"])
        self.assertRegex(self.warnings("--event=peak", "p"), r"mapped 32\.\d MiB")

    def test_the_event_turns_recording_on(self):
        self.run_command("flamegrind", "--event=allocations", "--json", "-o", "json", "./app")
        self.assertEqual(self.totals(*self.profiles()), (4, 5321, 5300))
