"""Cache and branch events against arithmetic, and against Callgrind."""

from support import needs
from tool.harness import CASES, valgrind_flags

from .harness import BOTH, BRANCH_EVENTS, CACHE_EVENTS, PROGRAMS, Costs, SimulationCase


def walk(access, count, step, passes=1, start=0):
    return f"""mov ${passes},%edx
        1: lea {start}(%rdi),%rsi; mov ${count},%ecx
        2: {access}; add ${step},%rsi; dec %ecx; jnz 2b
        dec %edx; jnz 1b"""


READ, WRITE, MODIFY = "add (%rsi),%rax", "mov %rax,(%rsi)", "incq (%rsi)"
COIN = "imul $1103515245,%ebx,%ebx; add $12345,%ebx; bt $30,%ebx"


@needs("gcc")
class KnownMisses(SimulationCase):
    def costs_of(self, body, *options):
        """Its `ret` is one read, which misses D1 if the body has filled the stack's set."""
        self.assemble({"f": body})
        return self.simulate("--cache-sim=yes", *options, "./app").own["f"]

    def test_data_that_fits_misses_once(self):
        costs = self.costs_of(walk(READ, 2048, 8, passes=5))
        self.assertCosts(costs, Dr=5 * 2048 + 1, D1mr=256, DLmr=256, Dw=0, I1mr=1, ILmr=1)

    def test_data_that_outgrows_d1_misses_it_in_every_pass(self):
        costs = self.costs_of(walk(WRITE, 1024, 64, passes=3))
        self.assertCosts(costs, Dw=3072, D1mw=3072, DLmw=1024, Dr=1, D1mr=1, DLmr=0)

    def test_data_that_outgrows_the_last_level(self):
        costs = self.costs_of(walk(WRITE, 4096, 64, passes=2), "--LL=131072,4,64")
        self.assertCosts(costs, D1mw=8192, DLmw=8192)

    def test_a_set_holds_as_many_lines_as_it_has_ways(self):
        for lines, options, misses in (
            (8, (), 8),
            (9, (), 90),
            (2, ("--D1=4096,1,64",), 20),
            (9, ("--D1=1024,16,64",), 9),
        ):
            with self.subTest(lines=lines, options=options):
                self.assertCosts(self.costs_of(walk(WRITE, lines, 4096, 10), *options), D1mw=misses)

    def test_the_least_recently_used_line_goes(self):
        costs = self.costs_of(walk("mov %rax,(%rdi); " + WRITE, 100, 4096, start=4096))
        self.assertCosts(costs, Dw=200, D1mw=101)

    def test_a_modification_is_one_write(self):
        self.assertCosts(self.costs_of(walk(MODIFY, 100, 64)), Dr=1, Dw=100, D1mr=0, D1mw=100)

    def test_an_access_in_two_lines_is_one_miss_and_brings_both(self):
        costs = self.costs_of(walk(READ, 50, 128, start=60) + "\n" + walk(WRITE, 100, 64))
        self.assertCosts(costs, D1mr=50, DLmr=50, D1mw=0)

    def test_code_that_outgrows_i1(self):
        costs = self.costs_of("mov $3,%edx; .balign 64; 1: .skip 65536 - 8,0x90; dec %edx; jnz 1b")
        self.assertCosts(costs, I1mr=1 + 3 * 1024 + 1, ILmr=1 + 1024 + 1)

    def test_each_turn_of_a_repeat(self):
        costs = self.costs_of("lea 8192(%rdi),%rsi; mov $640,%ecx; rep movsb; rep stosb")
        self.assertCosts(costs, Dr=641, Dw=640, D1mr=10, D1mw=10)

    def test_more_misses_than_a_word_counts(self):
        costs = self.costs_of(walk(WRITE, 4096, 64, passes=4100), "--D1=4096,1,64")
        self.assertCosts(costs, D1mw=4096 * 4100, DLmw=4096)
        self.assertEqual(self.stacks("--event=D1mw")["_start", "f"], 4096 * 4100)


@needs("gcc")
class Branches(SimulationCase):
    def test_what_is_predictable(self):
        def loop(body):
            return f"mov $20000,%ecx\n1: {body}\n2: dec %ecx; jnz 1b"

        dispatch = "lea 3f(%rip),%rdx; lea (%rdx,%rax,8),%rdx; jmp *%rdx\n.balign 8\n3:"
        dispatch += ".rept 8; jmp 2f; .balign 8; .endr"
        self.assemble(
            {
                "pattern": loop("mov %ecx,%eax; and $7,%eax; cmp $3,%eax; jb 2f; nop"),
                "coin": loop(f"{COIN}; jc 2f; nop"),
                "program": loop(f"imul $5,%ecx,%eax; and $7,%eax; {dispatch}"),
                "dice": loop(f"{COIN}; mov %ebx,%eax; shr $29,%eax; {dispatch}"),
            }
        )
        costs = self.simulate("--branch-sim=yes", "./app")
        self.assertEqual(costs.events, ["Ir", "Wait", *BRANCH_EVENTS])
        self.assertCosts(costs.own["pattern"], Bc=40000, Bi=0)
        self.assertCosts(costs.own["dice"], Bc=20000, Bi=20000)
        self.assertLess(costs.own["pattern"]["Bcm"], 100)
        self.assertLess(costs.own["program"]["Bim"], 100)
        self.assertAlmostEqual(costs.own["coin"]["Bcm"], 20000 / 2, delta=500)
        self.assertAlmostEqual(costs.own["dice"]["Bim"], 20000 * 7 / 8, delta=500)


@needs("gcc")
class AgainstCallgrind(SimulationCase):
    def setUp(self):
        super().setUp()
        self.build(PROGRAMS / "mixed.c", "-static", *valgrind_flags().split())

    def both(self, *options, geometry=("32768,8,64", "32768,8,64", "8388608,16,64")):
        sizes = [f"--{level}={size}" for level, size in zip(("I1", "D1", "LL"), geometry)]
        sides = []
        for tool in "flamegrind", "callgrind":
            for old in self.dir.glob("out*"):
                old.unlink()
            command = "--callgrind-out-file=out", "--vex-guest-chase=no", *BOTH, *sizes, *options
            self.valgrind(*command, "./app", tool=tool)
            sides.append(Costs(*self.dir.glob("out*")))
        return sides

    def assertAgree(self, ours, theirs, what):
        for event in [*CACHE_EVENTS, "Bc", "Bi"]:
            margin = theirs[event] / 100 + 5
            self.assertAlmostEqual(ours[event], theirs[event], None, (what, event), margin)

    def test_totals_and_hot_functions(self):
        for geometry in ("32768,8,64",) * 2 + ("8388608,16,64",), (
            "1024,2,32",
            "4096,1,64",
            "98304,6,128",
        ):
            ours, theirs = self.both(geometry=geometry)
            self.assertEqual(ours.events, theirs.events)
            self.assertAgree(ours.total, theirs.total, "total")
            hot = [name for name, it in theirs.own.items() if it["Ir"] > theirs.total["Ir"] / 100]
            self.assertGreater(len(hot), 4)
            for name in hot:
                self.assertAgree(ours.own[name], theirs.own[name], name)
            self.assertAgree(ours.called["sort"], theirs.called["sort"], "calls of sort")

    def test_part_of_a_run(self):
        for option in (
            "--toggle-collect=sort",
            "--collect-atstart=no",
            "--instr-atstart=no",
            "--zero-before=sort",
            "--dump-after=sort",
        ):
            with self.subTest(option):
                ours, theirs = self.both(option)
                self.assertGreater(ours.total["D1mr"], 100)
                self.assertAgree(ours.total, theirs.total, option)


@needs("gcc")
class OneAnswer(SimulationCase):
    def assertReaderAgrees(self, *arguments):
        costs = self.simulate("--cycles=yes", *arguments)
        for column in "Dw", "D1mr", "Cycles":
            stacks = self.stacks(f"--event={column}", *self.profiles())
            self.assertEqual(sum(stacks.values()), costs.total[column], column)
        return costs

    def test_hard_programs(self):
        for name in "many_threads.c", "fault_resume.c", "rewritten_code.c", "regions.c":
            with self.subTest(name):
                self.build(CASES / name, "-pthread", *valgrind_flags().split())
                self.assertReaderAgrees("./app")

    def test_simulating_moves_no_instruction_and_repeats(self):
        self.build(PROGRAMS / "mixed.c", *valgrind_flags().split())
        plain = self.simulate("--engine=vex", "./app")
        self.assertEqual(plain.events, ["Ir", "Wait"])
        first, second = self.assertReaderAgrees("./app"), self.simulate("--cycles=yes", "./app")
        self.assertEqual(first.total["Ir"], plain.total["Ir"])
        del first.total["Wait"], second.total["Wait"]
        self.assertEqual(first.total, second.total)

    def test_the_budget_loses_nothing(self):
        self.build(PROGRAMS / "bushy.c")
        whole = self.simulate("--cycles=yes", "./app")
        short = self.assertReaderAgrees("--context-memory=1", "./app")
        self.assertIn("[shortened]", self.annotate("--folded", "--event=cycles"))
        for name in "left", "right":
            self.assertEqual(short.own[name], whole.own[name])

    def test_closing_lines_and_bad_geometry(self):
        self.assemble({"f": walk(READ, 2000, 64)})
        log = self.valgrind("-v", *BOTH, "--callgrind-out-file=out", "./app").stderr
        self.assertIn(f"Events    : {' '.join(CACHE_EVENTS + BRANCH_EVENTS)}\n", log)
        self.assertIn("Collected : 8012 2001 1 2 2001 1 2 2000 1 2001 ", log)
        self.assertIn("D1  misses:    2,002  (2,001 rd + 1 wr)\n", log)
        self.assertIn("LL miss rate:   20.0% ( 20.0%   + 100.0%  )\n", log)
        self.assertIn("desc: LL cache: 8388608 B, 64 B, 16-way", (self.dir / "out").read_text())
        for geometry, reason in (
            ("1,2,3", "line size"),
            ("3072,1,64", "number of sets"),
            ("32768,8", "size,ways,line"),
            ("32768,0,64", "size,ways,line"),
        ):
            self.assertIn(reason, self.valgrind(f"--D1={geometry}", "./app", status=1).stderr)
