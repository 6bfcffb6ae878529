"""The tool's logic outside Valgrind, under AddressSanitizer and UBSan."""

from support import CPU, SOURCE
from support.marks import slow

from .harness import HERE, ToolCase

TOOL = SOURCE / "flamegrind"
SANITIZE = ("-std=c11", "-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
WITHOUT_VALGRIND = ("base", f"cpu/{CPU}", "image", "track", "engine", "write")
NO_LEAK_CHECK = {"ASAN_OPTIONS": "detect_leaks=0"}


@slow
class Native(ToolCase):
    def compile(self, driver):
        (self.dir / "trial.c").write_text("int main(void) { return 0; }\n")
        if self.run_command("gcc", *SANITIZE, "trial.c", status=None).returncode:
            self.skipTest("needs gcc's sanitizer libraries")
        sources = sorted(path for folder in WITHOUT_VALGRIND for path in TOOL.glob(f"{folder}/*.c"))
        compiler = "gcc", *SANITIZE, f"-I{TOOL}"
        self.build_once(*compiler, "-r", *sources, HERE / "native" / "fake_host.c", "-o", "logic.o")
        self.build_once(*compiler, "-c", HERE / "native" / driver, "-o", "driver.o")
        self.run_command(*compiler, "driver.o", "logic.o", "-o", "driver")

    def drive(self, *arguments):
        return self.run_command("./driver", *arguments, env=NO_LEAK_CHECK, capped=False).stdout

    def test_random_events_against_a_naive_model(self):
        self.compile("random_events.c")
        roomy, tight = 1 << 20, 600
        runs = [
            (1, roomy),
            (2, roomy),
            (4, roomy),
            (9, roomy),
            (60, roomy),
            (5, tight),
            (60, tight),
        ]
        for seed, (functions, budget) in enumerate(runs * 2):
            with self.subTest(seed=seed, functions=functions, budget=budget):
                truth = self.drive(seed, functions, budget, "profile")
                profile = self.checked(self.dir / "profile")
                for name, cost, calls in map(str.split, truth.splitlines()):
                    self.assertEqual(profile.self_costs[name], int(cost))
                    self.assertEqual(profile.calls[name], int(calls))

    def test_damaged_elf_files_are_read_safely(self):
        self.compile("damaged_elf.c")
        for version in (4, 5):
            self.build("jump_table.c", f"-gdwarf-{version}", "-Wl,-z,noseparate-code")
            ranges, lines = map(int, self.drive(version, "app").split())
            self.assertGreater(ranges, 8)
            self.assertGreater(lines, 10)
