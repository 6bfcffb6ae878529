"""Many benchmarks in one table, with the gate applied to each row."""

import gzip
import json
import shutil

from support import SOURCE, TESTS, Case, needs

HEADERS = SOURCE / "flamegrind" / "include"


class Tables(Case):
    def diff(self, status, *options):
        return self.run_command("flamegrind_annotate", "--diff=old", "new", *options, status=status)

    def table(self, status, *options):
        rows = json.loads(self.diff(status, "--json", *options).stdout)["benchmarks"]
        return [(row["name"], row["status"], row["change"]) for row in rows]


@needs("cc")
class Recorded(Tables):
    def setUp(self):
        super().setUp()
        source = TESTS / "compare" / "programs" / "suite.c"
        self.build_once("cc", "-O2", "-g", f"-I{HEADERS}", source, "-o", "suite")

    def record(self, name, steps, *before):
        (self.dir / name).parent.mkdir(exist_ok=True)
        command = "flamegrind", "-q", f"--flamegrind-out-file={name}", *before, "./suite"
        self.run_command(*command, *steps.split(), status=None)

    def test_a_region_that_doubles_fails_though_another_shrinks(self):
        self.record("old", "parse 10000 emit 50000 same 700 dropped 5")
        self.record("new", "parse 20000 emit 30000 same 700 added 5")
        self.diff(0, "--fail-above=5")
        expected = [
            ("parse", "failed", 20000),
            ("same", "passed", 0),
            ("emit", "passed", -40000),
            ("added", "new", None),
            ("dropped", "gone", None),
        ]
        self.assertEqual(self.table(1, "--regions", "--fail-above=5"), expected)
        self.assertEqual(self.table(0, "--regions", "--fail-above=101")[0][1], "passed")
        self.assertEqual(self.table(0, "--regions")[0], ("parse", "compared", 20000))
        text = self.diff(1, "--regions", "--fail-above=5", "--top=1").stdout
        self.assertRegex(text, r"FAILED: 1 of 3 regions .* parse \(\+100.0%\)")
        self.assertRegex(text, r"parse +20,0\d\d +40,0\d\d +\+20,000 +\+100.0% +1 +FAILED\n")
        self.assertRegex(text, r"added .* new\n *dropped .* gone\nLeft out: 2 regions")
        done = self.diff(1, "--regions", "--fail-above=5", "-o", "table.md")
        self.assertIn("FAILED: 1 of 3", done.stderr)
        self.assertRegex((self.dir / "table.md").read_text(), r"\| `parse` \| .* \| \+20,000 \|")
        self.diff(0, "--regions", "-o", "table.json")
        self.assertEqual(len(json.loads((self.dir / "table.json").read_text())["benchmarks"]), 5)

    def test_regions_are_refused_where_nothing_can_be_compared(self):
        self.record("old", "parse 1000")
        for steps, words in (
            ("parse 10 crash -3", "exited with status 3"),
            ("other 1000", "no region is on both sides"),
            ("", "no region is on both sides"),
        ):
            self.record("new", steps)
            said = self.diff(2, "--regions", "--fail-above=5").stdout
            self.assertRegex(" ".join(said.split()), f"NOT COMPARABLE: .*{words}")

    def test_directories_of_whole_runs(self):
        shell = "--trace-children=yes", "sh", "-c", '"$0" "$@"; exit'
        for side, rounds in ("old", 1000000), ("new", 2000000):
            self.record(f"{side}/wrapped", f"parse {rounds} emit 7", *shell)
            self.record(f"{side}/flamegrind.out.%p", "a 5")
            self.record(f"{side}/crash", "a 5" if side == "old" else "a -1")
        rows = self.table(2, "--fail-above=5", "--focus=work")
        self.assertEqual(
            rows,
            [
                ("crash", "refused", None),
                ("wrapped", "failed", 2000000),
                ("suite a 5", "passed", 0),
            ],
        )
        self.assertIn("exited with status 1", self.diff(2, "--fail-above=5").stdout)
        (self.dir / "new" / "crash").unlink()
        self.assertIn("wrapped grew most at suite.c:", self.diff(1, "--fail-above=5").stdout)
        rows = self.table(1, "--fail-above=5", "--regions")
        self.assertEqual(rows[0], ("wrapped: parse", "failed", 2000000))
        self.assertEqual(
            [row[0] for row in rows[1:]], ["suite a 5: a", "wrapped: emit", "crash: a"]
        )


class Directories(Tables):
    def write(self, **sides):
        for side, costs in sides.items():
            for name, cost in costs.items():
                path = self.dir / side / name
                path.parent.mkdir(parents=True, exist_ok=True)
                data = f"# callgrind format\nevents: Ir\nfn=main\n0 {cost}\n".encode()
                path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)

    def test_names_and_states(self):
        self.write(
            old={"a-0123456789abcdef": 100, "sub/b.gz": 1000, "c": 100, "was": 1},
            new={"a-fedcba9876543210": 106, "sub/b.gz": 10, "c": 105, "is": 1},
        )
        (self.dir / "new" / "notes.txt").write_text("no profile")
        expected = [
            ("a", "failed", 6),
            ("c", "passed", 5),
            ("sub/b.gz", "passed", -990),
            ("is", "new", None),
            ("was", "gone", None),
        ]
        self.assertEqual(self.table(1, "--fail-above=5"), expected)
        self.assertIn("New: is. Gone: was.", self.diff(0, "--fail-above=6").stdout)

    def test_a_damaged_profile_is_not_a_gone_one(self):
        self.write(old={"a": 1, "b": 1}, new={"a": 1})
        (self.dir / "new" / "b").write_text("")
        self.assertEqual(self.table(2, "--fail-above=5")[0], ("b", "refused", None))
        self.assertIn("the file is empty", " ".join(self.diff(2).stdout.split()))

    def test_names_stay_text(self):
        name = "a|`b`@c\033[2J"
        self.write(old={name: 1}, new={name: 2})
        for form in [], ["--markdown"]:
            done = self.diff(1, "--fail-above=5", *form)
            self.assertNotIn("\033", done.stdout + done.stderr)
        self.assertIn("| `` a\\|`b`@c?[2J `` |", done.stdout)

    def test_bad_usage(self):
        self.write(old={"a": 1}, new={"b": 1})
        self.assertIn("no benchmark is on both sides", self.diff(2, "--fail-above=5").stdout)
        self.assertIn("name one profile of each", self.diff(2, "--tree").stderr)
        for operands, words in (["old/"], "itself"), (["new/b"], "name one other"), ([], "other"):
            done = self.run_command("flamegrind_annotate", "--diff=old", *operands, status=2)
            self.assertIn(words, done.stderr)
        shutil.copy(self.dir / "new" / "b", self.dir / "new" / "b-0123456789abcdef")
        self.assertIn('both runs of "b"', self.diff(2).stderr)
        shutil.rmtree(self.dir / "new")
        (self.dir / "new").mkdir()
        self.assertIn("there is no profile in new", self.diff(2).stderr)
