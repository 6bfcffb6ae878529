# SPDX-License-Identifier: GPL-2.0-or-later
"""Places that can be given back, --quickfix and links, --sort, --by and the nearest caller."""

import os
import pty
import re
import shutil
import subprocess
from collections import Counter
from urllib.parse import unquote

from reader.samples import PROGRAMS, ReaderCase, by_name, marked_line
from support import needs

SOURCE = PROGRAMS / "places.c"


def line(mark):
    return marked_line(SOURCE, "// " + mark)


def number(text):
    return int(text.replace(",", ""))


@needs("gcc")
class PlacesCase(ReaderCase):
    def setUp(self):
        super().setUp()
        (self.dir / "my src").mkdir()
        shutil.copy(SOURCE, self.dir / "my src")
        self.run_command("gcc", "-O1", "-g", "my src/places.c", "-o", "app")
        self.summary = self.record("./app")
        self.whole = self.report("profile")
        self.lines = {r["line"]: r for r in self.whole["lines"] if r["file"].endswith("places.c")}


class Places(PlacesCase):
    def shown(self, typed):
        text = self.annotate(f"--source={typed}", "profile", env={"COLUMNS": "200"})
        source = SOURCE.read_text().splitlines()
        return [
            n
            for n, row in enumerate(source, 1)
            if re.search(rf" {n} *{re.escape(row)}$", text, re.M)
        ]

    def test_source_of_a_place_and_of_a_function(self):
        tick = line("TICK")
        self.assertEqual(self.shown(f"places.c:{tick + 2}"), list(range(tick - 8, tick + 13)))
        self.assertEqual(self.shown("copy"), list(range(line("COPY"), line("COPY ENDS") + 1)))
        self.assertRegex(self.prose(f"--source=places.c:{tick}:5", "profile"), rf" 1,000 > {tick} ")
        self.assertIn("has only", self.refusal("--source=places.c:999", "profile"))

    def test_focus_keeps_a_lines_inclusive_cost(self):
        for mark in "MANY", "SPIN", "CALL", "TICK":
            total = self.report(f"--focus=my src/places.c:{line(mark)}", "profile")["total"]
            self.assertEqual(total, self.lines[line(mark)]["inclusive"], mark)
        loop = range(line("LOOP"), line("LOOP ENDS"))
        total = self.report(f"--focus=pl…es.c:{loop[0]}-{loop[-1]}", "profile")["total"]
        self.assertEqual(total, sum(self.lines[n]["inclusive"] for n in loop))

    def test_a_place_with_no_code_is_refused(self):
        self.assertIn(
            "the nearest line with some is", self.refusal("--focus=places.c:3", "profile")
        )
        self.assertIn(
            'no source file in the profile matches "x.c"', self.refusal("--focus=x.c:3", "profile")
        )
        shutil.copy(self.dir / "profile", self.dir / "base")
        focus = f"--focus=places.c:{line('SPIN')}"
        self.assertIn("lines move", self.refusal(focus, "--diff=base", "profile"))

    @needs("objdump")
    def test_machine_code_of_one_line(self):
        text = self.annotate(f"--disasm=places.c:{line('MANY')}", "profile")
        counts = re.findall(r"^ *<?[\d.]+% +([\d,]+) ", text, re.M)
        self.assertEqual(set(counts), {"1,000"})
        self.assertIn("<strdup", text)
        self.assertNotIn("<free", text)


class Editors(PlacesCase):
    def test_quickfix_is_hottest_first_and_opens_from_here(self):
        (self.dir / "deep").mkdir()
        for here in self.dir, self.dir / "deep":
            rows = self.annotate("--quickfix", self.dir / "profile", cwd=here).splitlines()
            places = [re.fullmatch(r"(.+):(\d+):(\d+): [\d.]+% in \w+.*", row) for row in rows]
            hottest = [row["line"] for row in self.whole["lines"][: len(places)]]
            self.assertEqual([int(place[2]) for place in places], hottest)
            self.assertEqual((here / places[0][1]).read_text(), SOURCE.read_text())

    @needs("vim")
    def test_vim_lands_on_the_hot_line(self):
        self.annotate("--quickfix", "-o", "hot", "profile")
        where = "call writefile([expand('%'), line('.'), col('.')], 'cursor')"
        self.run_command(
            "vim", "-Nes", "-u", "NONE", "-i", "NONE", "-n", "+cfile hot", f"+{where}", "+qa!"
        )
        landed = (self.dir / "cursor").read_text().splitlines()
        self.assertEqual(landed, ["my src/places.c", str(line("SPIN")), "5"])

    def on_terminal(self, **variables):
        ours, theirs = pty.openpty()
        env = {"PATH": os.environ["PATH"], "TERM": "xterm", "COLUMNS": "120", **variables}
        command = ["flamegrind_annotate", "--lines", "--top=1", "profile"]
        subprocess.run(command, stdout=theirs, cwd=self.dir, env=env, check=True)
        os.write(theirs, b"\0")
        text = b""
        while not text.endswith(b"\0"):
            text += os.read(ours, 4096)
        os.close(ours)
        os.close(theirs)
        return re.findall(r"\x1b]8;;([^\x1b]+)\x1b\\(.*?)\x1b]8;;\x1b\\", text.decode())

    def test_places_are_links_on_a_terminal_only(self):
        path, spin = self.dir.resolve() / "my src/places.c", line("SPIN")
        ((address, text),) = self.on_terminal(WSL_DISTRO_NAME="Debian")
        self.assertNotIn(" ", address)
        self.assertEqual(unquote(address), f"file://wsl$/Debian{path}#{spin}")
        self.assertIn(f"places.c:{spin}", text)
        ((address, _),) = self.on_terminal(FLAMEGRIND_LINKS="vscode://file{path}:{line}")
        self.assertEqual(unquote(address), f"vscode://file{path}:{spin}")
        self.assertEqual(self.on_terminal(FLAMEGRIND_LINKS="never"), [])
        self.assertNotIn("\x1b]", self.annotate("--lines", "--color=always", "profile"))


class Tables(PlacesCase):
    def column(self, pattern, *options):
        text = self.annotate(*options, "profile", env={"COLUMNS": "200"})
        return re.findall(pattern, text, re.M)

    def test_sort_ranks_before_it_cuts(self):
        calls = sorted((row["calls"] or 0 for row in self.whole["functions"]), reverse=True)
        seen = self.column(r"% +([\d,]+)  \w", "--functions", "--sort=calls", "--top=5")
        self.assertEqual(list(map(number, seen)), calls[:5])
        seen = self.column(r"places.c:(\d+)", "--lines", "--sort=line")
        self.assertEqual(list(map(int, seen)), sorted(n for n, r in self.lines.items() if r["own"]))
        seen = self.column(r"% +([\d,]+) +[\d,]+ ", "--loops", "--sort=entries", "--threshold=0")
        entries = sorted((row["entries"] for row in self.whole["loops"]), reverse=True)
        self.assertEqual(number(seen[0]), entries[0])
        self.assertIn(
            "it has self, incl, own, calls", self.refusal("--functions", "--sort=x", "profile")
        )
        self.assertIn("--sort goes with", self.refusal("--folded", "--sort=self", "profile"))

    def test_the_nearest_line_of_yours(self):
        seen = self.column(r"([\d,]+) +copy +my src/places.c:(\d+)", "--callers=malloc")
        self.assertEqual(seen, [("1,000", str(line("MANY"))), ("1", str(line("ONE")))])
        (cost,) = self.column(r"([\d,]+) +1,000 +copy ", "--callers=malloc")
        inside = self.report(f"--focus=places.c:{line('MANY')}", "profile")
        self.assertEqual(number(cost), by_name(inside)["malloc"]["inclusive"])

    def test_totals_by_binary_and_file(self):
        rows = r"^ *<?[\d.]+% +([\d,]+) .*% +(\S.*)$"
        expected = Counter()
        for row in self.whole["functions"]:
            expected[row["object"]] += row["self"]
        seen = {name: number(cost) for cost, name in self.column(rows, "--by=object")}
        self.assertEqual(+Counter(seen), +expected)
        seen = {name: number(cost) for cost, name in self.column(rows, "--by=file", "--top=0")}
        self.assertEqual(seen["my src/places.c"], sum(r["self"] for r in self.lines.values()))
        self.assertEqual(sum(seen.values()), self.whole["total"])

    @needs("gzip")
    def test_processes_go_by_their_commands(self):
        self.write("".join(f"{n * 7919 % 10007}\n" for n in range(5000)), "numbers")
        script = "./app; gzip -c numbers | wc -c"
        summary = self.record("--trace-children=yes", "sh", "-c", script)
        ((cost, pid),) = self.column(r"% +([\d,]+) +(\d+) +\S*gzip -c numbers$", "--by=process")
        stacks = self.stacks("--threads", "profile")
        inside = sum(
            n for stack, n in stacks.items() if stack[0] == f"[thread 1 of gzip, pid {pid}]"
        )
        self.assertEqual(number(cost), inside)
        self.assertIn(f"{100 * inside / sum(stacks.values()):.1f}% gzip", summary)

    def test_a_joined_file_names_what_a_process_ran_after_its_exec(self):
        options = "--flamegrind-out-file=part", "--trace-children=yes"
        self.valgrind(*options, "sh", "-c", "exec ./app")
        first, second = (path.read_text() for path in sorted(self.dir.glob("part*")))
        apart = self.annotate("--by=process", "part")
        self.assertRegex(apart, r"(?m) \d+ +\./app$")
        joined = self.write(first + second[second.index("#:flamegrind ") :], "joined")
        self.assertEqual(self.annotate("--by=process", joined), apart)

    def test_a_long_command_loses_its_directories_first(self):
        deep = self.dir / ("deep" * 30)
        deep.mkdir()
        self.record(shutil.copy(self.dir / "app", deep), "word")
        text = self.annotate("--by=process", "profile", env={"COLUMNS": "80"})
        self.assertRegex(text, r"^app word: [\d,]+ instructions")
        self.assertRegex(text, r"(?m) \d+ +app word$")

    def test_sampled_processes_too(self):
        self.record("--sample", "sh", "-c", "sleep 0.3; sleep 0.4; true")
        seen = self.column(r"\d +(sleep 0.\d)$", "--by=process", "--event=wait", "--sort=name")
        self.assertEqual(seen, ["sleep 0.3", "sleep 0.4"])


class Events(ReaderCase):
    def test_sort_by_another_events_column(self):
        self.write("events: Ir Dr\nfl=a.c\nfn=busy\n1 90 1\nfn=idle\n2 9 2\nfn=reader\n3 50 70\n")
        for view in "--functions", "--lines":
            text = self.annotate(view, "--events=Dr", "--sort=Dr", "profile")
            self.assertEqual(re.findall(r"busy|idle|reader", text), ["reader", "idle", "busy"])


class Crates(ReaderCase):
    def test_totals_by_crate(self):
        costs = [
            ("/w/shop/src/main.rs", "shop::main", 1),
            ("/w/shop/src/main.rs", "<alloc::string::String as shop::Price>::cents", 2),
            ("/c/registry/src/index.x/regex-syntax-0.6.27/src/a.rs", "<T as core::Eq>::eq", 40),
            ("/c/registry/src/index.x/md-5-0.10.1/src/lib.rs", "md5::compress", 300),
            ("/rustc/1f/library/core/src/cmp.rs", "<u8 as core::cmp::Ord>::cmp", 5000),
            ("/usr/lib/go/src/encoding/json/a.go", "encoding/json.(*Decoder).Decode", 60000),
            ("malloc.c", "malloc", 700000),
        ]
        rows = "".join(f"fl={file}\nfn={name}\n1 {cost}\n" for file, name, cost in costs)
        self.write("events: Ir\nob=/w/app\n" + rows)
        seen = re.findall(r"% +([\d,]+) .*% +(\S+)$", self.annotate("--by=crate", "profile"), re.M)
        self.assertEqual(
            {name: number(cost) for cost, name in seen},
            {
                "shop": 3,
                "regex_syntax": 40,
                "md_5": 300,
                "core": 5000,
                "encoding/json": 60000,
                "[app]": 700000,
            },
        )
