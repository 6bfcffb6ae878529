"""flamegrind cargo, in a workspace whose profiles strip. `spin` runs 2 instructions a turn."""

import json
import os
import re
import shutil
import unittest
from pathlib import Path

from support import Case, needs
from support.marks import slow

WORKSPACE = Path(__file__).parent / "workspace"
DEBIAN_CRATES = Path("/usr/share/cargo/registry")
MANUAL = Path(__file__).parents[2] / "docs/comparing.md"
HOT_LINE = 8


@needs("cargo")
class Workspace(Case):
    def setUp(self):
        super().setUp()
        self.root = shutil.copytree(WORKSPACE, self.dir / "my project")
        self.app = self.root / "app"

    def run_command(self, *command, **options):
        options.setdefault("cwd", self.app)
        env = {"CARGO_NET_OFFLINE": "true", **options.pop("env", {})}
        return super().run_command(*command, env=env, capped=False, **options)

    def assert_turns(self, report, turns, calls=1):
        first = report["lines"][0]
        self.assertEqual((Path(first["file"]).name, first["line"]), ("lib.rs", HOT_LINE))
        self.assertAlmostEqual(first["own"], 2 * turns, delta=3 * calls)

    def kept(self):
        return sorted(set(os.listdir(self.root / "target/flamegrind")) - {".gitignore"})


class Running(Workspace):
    def test_run_and_example(self):
        manifest = (self.root / "Cargo.toml").read_text()
        done = self.run_command("flamegrind", "cargo", "run", "--release", "--", "--lines", "a b")
        self.assertEqual(done.stdout, '["--lines", "a b"] 0\n')
        self.assertIn(f"lib.rs:{HOT_LINE}", done.stderr)
        self.assertNotIn("unoptimised", done.stderr)
        for place in self.root, self.app / "src", self.root / "work":
            self.assert_turns(json.loads(self.annotate("--json", cwd=place)), 1_000_000)
        self.assertEqual((self.root / "Cargo.toml").read_text(), manifest)

        self.run_command("cargo", "flamegrind", "--example", "short", "--json", "-o", "out.json")
        report = json.loads((self.app / "out.json").read_text())
        self.assert_turns(report, 2_000_000)
        self.assertIn("release/examples/short", report["command"])
        self.assert_turns(self.report(), 2_000_000)

        done = self.run_command("cargo", "flamegrind", "run", "-r", "fail", "--tree", status=7)
        self.assertEqual(done.stdout, '["fail", "--tree"] 0\n')

        done = self.run_command("flamegrind", "--sample", "cargo", "run", "-r", "long")
        self.assertIn("sampled", done.stderr)
        self.assertEqual(self.report()["lines"][0]["line"], HOT_LINE)

    def test_unoptimised_and_custom_profiles(self):
        self.assertIn("--release", self.run_command("flamegrind", "cargo", "run").stderr)
        manifest = f"--manifest-path={self.app}/Cargo.toml"
        command = "cargo", "flamegrind", "--heap=yes", "--profile", "shipped", manifest
        self.run_command(*command, cwd=self.dir)
        self.assert_turns(self.report(), 1_000_000)
        self.assertGreater(self.report("--event=allocations")["total"], 0)

    def test_several_test_binaries_make_one_report(self):
        test = "cargo", "test", "--release", "--workspace"
        self.run_command("flamegrind", *test)
        report = self.report()
        self.assert_turns(report, 8_000_000, calls=2)
        self.assertEqual(len(self.kept()), 1)
        # rustc puts the harness's main on line 1, where these files have no code.
        self.assertEqual([row for row in report["lines"] if row["line"] == 1 and row["own"]], [])

        self.run_command("flamegrind", "--flamegrind-out-file=base", *test, "--tests")
        self.assert_turns(self.report("base"), 8_000_000, calls=2)
        source = self.app / "tests/whole.rs"
        source.write_text(source.read_text().replace("5_", "6_"))
        self.run_command("flamegrind", "--diff=base", "--fail-above=10", *test, "--tests", status=1)

        (self.app / "each").mkdir()
        self.run_command("flamegrind", "--flamegrind-out-file=each/%t", *test, "--tests")
        self.assertEqual(sorted(os.listdir(self.app / "each")), ["app", "whole", "work"])
        self.assert_turns(self.report("each/whole"), 6_000_000)
        self.assert_turns(self.report("each/work"), 3_000_000)

        shutil.copytree(self.app / "each", self.app / "again")
        gate = "--flamegrind-out-file=again/%t", "--diff=each", "--json", "-o", "gate.json"
        self.run_command("flamegrind", *gate, *test, "--test", "whole")
        rows = json.loads((self.app / "gate.json").read_text())["benchmarks"]
        self.assertEqual({row["name"] for row in rows if row["status"] == "gone"}, {"app", "work"})

    def test_when_nothing_runs(self):
        done = self.run_command("flamegrind", "cargo", "run", cwd=self.dir, status=2)
        self.assertIn("Cargo.toml", done.stderr)
        (self.root / "work/src/lib.rs").write_text("broken")
        self.run_command("flamegrind", "cargo", "run", status=101)
        self.assertEqual(self.kept(), [])


@needs("cargo", "git")
class Recipe(Case):
    def test_the_manuals_job_gates_benchmarks_and_not_unit_tests(self):
        for directory in "src", "benches", "runner":
            (self.dir / directory).mkdir()
        (self.dir / "Cargo.toml").write_text(
            '[package]\nname = "tiny"\nversion = "0.1.0"\n[workspace]\n'
            '[[bench]]\nname = "idle"\nharness = false\n'
        )
        (self.dir / "benches/idle.rs").write_text("fn main() {}\n")
        git = "git", "-c", "user.name=test", "-c", "user.email=test@example.org"
        self.run_command(*git, "init")
        for count in 1, 30:
            tests = "".join(f"#[test] fn test_{n}() {{}}\n" for n in range(count))
            (self.dir / "src/lib.rs").write_text(tests)
            self.run_command(*git, "add", "Cargo.toml", "src", "benches")
            self.run_command(*git, "commit", "-m", "Add tests")
        summary = self.dir / "summary.md"
        env = {"RUNNER_TEMP": str(self.dir / "runner"), "GITHUB_STEP_SUMMARY": str(summary)}
        for step in re.findall(r"run: \|\n((?: {10}.*\n)+)", MANUAL.read_text()):
            self.run_command("bash", "-ec", step, env=env, capped=False)
        self.assertEqual(re.findall(r"(?m)^\| `(\w+)`", summary.read_text()), ["idle"])


@slow
@unittest.skipUnless(any(DEBIAN_CRATES.glob("criterion-0*")), "needs librust-criterion-dev")
class Criterion(Workspace):
    def test_each_benchmark_runs_once(self):
        with open(self.app / "Cargo.toml", "a") as manifest:
            manifest.write(
                '[dev-dependencies]\ncriterion = {version = "*", default-features = false}\n'
            )
        with open(self.root / "Cargo.toml", "a") as manifest:  # or the build takes minutes
            manifest.write('[profile.release.package."*"]\nopt-level = 0\ndebug = false\n')
        (self.root / ".cargo").mkdir()
        (self.root / ".cargo/config.toml").write_text(
            '[source.crates-io]\nreplace-with = "debian"\n'
            f'[source.debian]\ndirectory = "{DEBIAN_CRATES}"\n'
        )
        totals = []
        for _ in range(2):
            self.run_command("flamegrind", "cargo", "bench", "--bench", "timed", timeout=600)
            report = self.report()
            self.assert_turns(report, 45_000, calls=2)
            totals.append(report["total"])
            self.assertNotRegex(
                " ".join(self.annotate("--lines").split()), "bin/cargo|No function matched"
            )
        self.assertEqual(totals[0], totals[1])
        self.assertLess(totals[0], 2 * 45_000 * 1.2)
