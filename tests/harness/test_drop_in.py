"""flamegrind --as-callgrind, with the command lines of gungraun and CodSpeed, beside Callgrind."""

import re
from collections import Counter
from pathlib import Path

from support import Case

SOURCE = Path(__file__).parent / "bench.c"
GEOMETRY = "--I1=32768,8,64 --D1=32768,8,64 --LL=8388608,16,64"
GUNGRAUN = f"""--tool=callgrind --error-exitcode=0 --trace-children=yes --fair-sched=try {GEOMETRY}
    --cache-sim=yes --compress-strings=no --compress-pos=no --dump-line=yes --dump-instr=no
    --combine-dumps=no --separate-threads=yes --toggle-collect=measured""".split()
CODSPEED = f"""-q --tool=callgrind --trace-children=yes --cache-sim=yes {GEOMETRY}
    --collect-systime=nsec --compress-strings=no --combine-dumps=yes --dump-line=no
    --read-inline-info=yes --trace-children-skip=*esbuild""".split()
# gungraun finds the program, follows its links, and then clears the environment.
HARNESS = 'exec env -i "$(readlink -f "$(command -v valgrind)")" "$@"'


class Body:
    """What a harness reads of a file whose names are not compressed."""

    def __init__(self, path):
        self.header, self.self, self.calls = {}, Counter(), Counter()
        function = callee = None
        for line in path.read_text().splitlines():
            key, value = re.match(r"(\w*[=:])?\s*(.*)", line).groups()
            if key == "fn=":
                function = value
            elif key == "cfn=":
                callee = value
            elif key == "calls=":
                self.calls[function, callee] += int(value.split()[0])
            elif key and key.endswith(":"):
                self.header[key[:-1]] = value.split()
            elif not key and value and value[0] != "#":
                costs = value.split()[len(self.header["positions"]) :]
                self.self[function] += 0 if callee else int(costs[0])
                callee = None
        self.totals = dict(zip(self.header["events"], map(int, self.header["totals"])))


class DropIn(Case):
    def setUp(self):
        super().setUp()
        flags = "-O2", "-g", "-Wl,-z,now"
        self.build_once("gcc", *flags, "-DLIBRARY", "-shared", "-fPIC", SOURCE, "-o", "lib.so")
        self.run_command("gcc", *flags, SOURCE, "./lib.so", "-o", "app")

    def harness(self, *words, **options):
        command = "flamegrind", "--as-callgrind", "sh", "-c", HARNESS, "sh"
        return self.run_command(*command, *words, **options)

    def callgrind(self, *words):
        words = [word for word in words if not word.startswith("--tool")]
        self.valgrind(
            *words, "--vex-guest-chase=no", "--callgrind-out-file=theirs", "./app", tool="callgrind"
        )
        return Body(next(path for path in self.dir.glob("theirs*") if path.stat().st_size))

    def test_gungraun(self):
        files = "--callgrind-out-file=bench.out.#%p", "--log-file=bench.log.#%p"
        self.harness(*GUNGRAUN, *files, "./app", "again")
        (path,) = self.dir.glob("bench.out*")
        self.assertRegex(path.name, r"^bench\.out\.#\d+-01$")
        ours, theirs = Body(path), self.callgrind(*GUNGRAUN)
        self.assertIn("flamegrind", ours.header["creator"][0])
        for field in "events", "positions", "thread", "part":
            self.assertEqual(ours.header[field], theirs.header[field])
        for event in "Ir", "Dr", "Dw":
            self.assertEqual(ours.totals[event], theirs.totals[event])
        self.assertEqual(+ours.self, +theirs.self)
        log = next(self.dir.glob("bench.log*")).read_text()
        self.assertRegex(log, rf"Collected : {ours.totals['Ir']} ")

    def test_codspeed(self):
        library = f"--obj-skip={self.dir.resolve()}/lib.so"
        self.harness(*CODSPEED, "--toggle-collect=measured", library, "./app")
        (path,) = self.dir.glob("callgrind.out.*")
        ours = Body(path)
        theirs = self.callgrind(*CODSPEED, "--toggle-collect=measured", "--fn-skip=through_library")
        self.assertEqual(ours.header["events"], theirs.header["events"])
        self.assertEqual(ours.totals["sysCount"], 7)
        self.assertGreater(ours.totals["sysTime"], 0)
        self.assertEqual(ours.totals["Ir"], theirs.totals["Ir"])
        self.assertEqual(+ours.self, +theirs.self)
        self.assertEqual(ours.calls["measured", "work"], 2)
        self.assertEqual(sum(ours.self.values()), ours.totals["Ir"])
        self.assertIn("through_library", self.annotate("--functions", "--threshold=0", path))

    def test_a_skipped_function_and_addresses_alone(self):
        options = "--fn-skip=between", "--dump-instr=yes", "--dump-line=no", "--compress-strings=no"
        options += "--toggle-collect=measured", "--collect-jumps=no", "--trace-children=yes"
        self.harness("--tool=callgrind", "--callgrind-out-file=ours", *options, "./app", "again")
        ours, theirs = Body(self.dir / "ours"), self.callgrind(*options)
        self.assertEqual(ours.header["positions"], ["instr"])
        self.assertEqual(+ours.self, +theirs.self)
        self.assertEqual(ours.calls["measured", "getppid"], 7)

    def test_other_tools_and_the_programs_arguments_are_left_alone(self):
        done = self.harness("--tool=none", "/bin/echo", "--tool=callgrind")
        self.assertEqual(done.stdout, "--tool=callgrind\n")
        self.assertIn("Nulgrind", done.stderr)
        self.run_command("flamegrind", "--as-callgrind", "sh", "-c", "exit 5", status=5)

    def test_what_cannot_be_given_is_refused(self):
        done = self.harness("--tool=callgrind", "--simulate-wb=yes", "./app", status=1)
        self.assertIn("Leave this Callgrind option out", done.stderr)
        done = self.harness(*CODSPEED, "--cycle-estimation=yes", "./app", status=1)
        self.assertIn("give CodSpeed --cycle-estimation=false", done.stderr)
        done = self.run_command("flamegrind", "--as-callgrind", "--lines", "true", status=2)
        self.assertIn("only a command", done.stderr)
