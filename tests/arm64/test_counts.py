"""arm64 programs whose counts follow from their text, and compiled ones against Callgrind."""

import signal
from bisect import bisect
from collections import Counter

from sim.harness import Costs
from support import only_on
from tool.harness import ToolCase
from tool.records import Body

EXIT = "mov x0,#0; mov x8,#93; svc #0; udf #0"
ENTER, LEAVE = "stp x29,x30,[sp,#-16]!", "ldp x29,x30,[sp],#16"


@only_on("arm64")
class AssemblyCase(ToolCase):
    def assemble(self, start, **functions):
        text = ".arch armv8.1-a\n.globl _start\n"
        for name, body in {"_start": f"{start}\n{EXIT}", **functions}.items():
            text += f".type {name},@function\n{name}:\n{body}\n.size {name},.-{name}\n"
        text += ".bss\n.balign 4096\ndata: .skip 1 << 20\n"
        (self.dir / "app.s").write_text(text)
        self.build(self.dir / "app.s", "-static", "-nostdlib", "-no-pie")

    def stacks_of(self, start, *options, status=0, **functions):
        """By the frames below _start, joined by spaces; without the three that exit."""
        self.assemble(start, **functions)
        stacks = self.record(*options, "./app", status=status).stacks
        stacks["_start",] -= 0 if status else 3
        return {" ".join(stack[1:]): cost for stack, cost in stacks.items()}


class KnownCounts(AssemblyCase):
    def test_loop(self):
        stacks = self.stacks_of("mov x1,#50000; 1: nop; subs x1,x1,#1; b.ne 1b")
        self.assertEqual(stacks, {"": 150001})

    def test_skipped_instructions_do_not_count(self):
        body = "mov x1,#1000; 1: tbz x1,#0,2f; tbz x1,#1,2f; nop; 2: sub x1,x1,#1; cbnz x1,1b"
        self.assertEqual(self.stacks_of(body), {"": 1 + 3 * 1000 + 500 + 250})

    def test_a_plain_branch_is_no_call(self):
        stacks = self.stacks_of(
            "mov x1,#1000; bl f; nop", f="b 2f; 1: b 2f; 2: subs x1,x1,#1; b.ne 1b; ret"
        )
        self.assertEqual(stacks, {"": 3, "f": 3001})
        self.assertEqual(self.checked(*self.profiles()).calls["f"], 1)

    def test_one_return_ends_a_chain_of_tail_calls(self):
        stacks = self.stacks_of(
            "bl a; bl c", a="nop; b b", b="adr x16,c; br x16", c="nop; nop; ret"
        )
        self.assertEqual(stacks, {"": 2, "a": 2, "a b": 2, "a b c": 3, "c": 3})

    def test_calls_that_share_a_stack_pointer(self):
        stacks = self.stacks_of(
            "bl a; bl c",
            a="mov x19,x30; bl b; ret x19",
            b="mov x20,x30; adr x0,c; blr x0; br x20",
            c="ret",
        )
        self.assertEqual(stacks, {"": 2, "a": 3, "a b": 4, "a b c": 1, "c": 1})

    def test_a_return_past_its_caller(self):
        stacks = self.stacks_of("bl a; bl c", a="mov x19,x30; bl b; nop", b="ret x19", c="ret")
        self.assertEqual(stacks, {"": 2, "a": 2, "a b": 1, "c": 1})

    def test_a_jump_that_restores_the_callers_stack_pointer(self):
        stacks = self.stacks_of(
            "mov x19,sp; adr x20,1f; bl a; nop; 1: bl c",
            a=f"{ENTER}; b 1f; 1: mov sp,x19; br x20",
            c="ret",
        )
        self.assertEqual(stacks, {"": 4, "a": 4, "c": 1})

    def test_calls_that_never_return_do_not_pile_up(self):
        self.assemble("ldr x1,=1000000; 1: bl 2f; nop; 2: bl 3f; nop; 3: subs x1,x1,#1; b.ne 1b")
        self.assertEqual(self.record("./app").stacks, {("_start",): 1 + 4000000 + 3})

    def test_signed_returns_and_marked_targets(self):
        stacks = self.stacks_of(
            "adr x0,a; blr x0", a=f"hint 25; {ENTER}; bl b; {LEAVE}; hint 29; ret", b="hint 34; ret"
        )
        self.assertEqual(stacks, {"": 2, "a": 6, "a b": 2})

    def test_an_exclusive_pair_succeeds_across_blocks(self):
        pair = "1: ldaxr x2,[x0]; cbz x0,1b; add x2,x2,#1; stlxr w3,x2,[x0]; cbnz w3,1b"
        body = f"adr x0,data; mov x1,#100; {pair}; subs x1,x1,#1; b.ne 1b"
        for options in (), ("--cache-sim=yes", "--timeline=yes"):
            # The pair is tried again when Valgrind translates or links a block in its midst.
            retries = (self.stacks_of(body, *options)[""] - 2 - 7 * 100) / 5
            self.assertIn(retries, range(4))
        translated = self.valgrind("--trace-flags=10000000", "--trace-notbelow=0", "./app").stderr
        self.assertIn("CASle", translated)
        self.assertNotIn("Cond(", translated)

    def test_atomics(self):
        body = (
            "adr x0,data; mov x1,#100; 1: ldadd x1,x2,[x0]; cas x2,x1,[x0]; subs x1,x1,#1; b.ne 1b"
        )
        self.assertEqual(self.stacks_of(body), {"": 2 + 4 * 100})

    def test_a_fault_ends_its_block(self):
        for fault, number in ("str x0,[x0]", signal.SIGSEGV), ("udf #0", signal.SIGILL):
            stacks = self.stacks_of("bl a", a=f"mov x0,#8; nop; {fault}; nop; ret", status=-number)
            self.assertEqual(stacks, {"": 1, "a": 2})

    def test_a_handler_returns_to_the_leaf_that_it_interrupted(self):
        stacks = self.stacks_of(
            "adr x1,data; adr x0,handler; mov x2,#0x4000000; adr x3,restorer\n"
            "stp x0,x2,[x1]; str x3,[x1,#16]; mov x0,#10; mov x2,#0; mov x3,#8; mov x8,#134\n"
            "svc #0; bl leaf; bl other",
            leaf="mov x8,#172; svc #0; mov x1,#10; mov x8,#129; svc #0\n"
            "mov x1,#1000; 1: subs x1,x1,#1; b.ne 1b; ret",
            handler="nop; ret",
            restorer="mov x8,#139; svc #0",
            other="ret",
        )
        expected = {"": 13, "leaf": 2007, "leaf handler": 2, "leaf restorer": 2, "other": 1}
        self.assertEqual(stacks, expected)


class Simulation(AssemblyCase):
    def test_known_misses_and_branches(self):
        sweep = "adr x0,data; mov x1,#{}; 1: ldr x2,[x0],#64; subs x1,x1,#1; b.ne 1b; ret"
        self.assemble("bl small; bl small; bl big", small=sweep.format(64), big=sweep.format(8192))
        caches = "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"
        self.record("--cache-sim=yes", "--branch-sim=yes", *caches, "./app")
        own = Costs(*self.profiles()).own
        events = "Dr", "D1mr", "DLmr", "Bc", "Bi"
        self.assertEqual([own["small"][event] for event in events], [128, 64, 64, 128, 0])
        self.assertEqual([own["big"][event] for event in events], [8192, 8128, 8128, 8192, 0])

    def test_a_division_costs_more_cycles_than_an_addition(self):
        loop = "mov x1,#1000; 1: {} x2,x2,x1; subs x1,x1,#1; b.ne 1b; ret"
        self.assemble("bl adds; bl divides", adds=loop.format("add"), divides=loop.format("udiv"))
        self.record("--cycles=yes", "./app")
        cycles = {row["name"]: row["self"] for row in self.report("--event=cycles")["functions"]}
        self.assertGreater(cycles["divides"], 3 * cycles["adds"])


@only_on("arm64")
class AgainstCallgrind(ToolCase):
    """Callgrind takes each B for a call there, and loses its place. So its counts by address are
    the answer, and nm says which function holds each."""

    def read_symbols(self):
        rows = map(str.split, self.run_command("nm", "-nS", "app").stdout.splitlines())
        self.symbols = [(int(row[0], 16), int(row[1], 16), row[3]) for row in rows if len(row) == 4]

    def holder(self, address):
        """The start and a name of its function."""
        start, size, name = self.symbols[bisect(self.symbols, (address + 1,)) - 1]
        return (start, name) if 0 <= address - start < size else (None, "")

    def agree(self, source, compiler="gcc"):
        self.build(source, "-static", "-gdwarf-4", "-DUNIT=10000L", compiler=compiler)
        alike = "--vex-guest-chase=no", "--sim-hints=fallback-llsc", "--skip-plt=no"
        self.valgrind(
            *alike, "--dump-instr=yes", "--callgrind-out-file=peer", "./app", tool="callgrind"
        )
        profile, theirs = self.record("./app"), Body(self.dir / "peer").addresses
        self.read_symbols()
        starts = {(each.name, each.address) for each in profile.functions[1:]}
        ours = Counter()
        for (name, address), count in profile.addresses.items():
            ours[address] += count
            start, _ = self.holder(address)
            self.assertTrue(start is None or (name, start) in starts, f"{address:x} in {name}")
        self.assertGreater(len(ours), 2000)

        # Callgrind never charges the last block, which makes the exit system call. In libgcc's
        # atomics it counts the branch after a failed store-exclusive twice.
        differing = {self.holder(at)[1] for at in ours | theirs if ours[at] != theirs[at]}
        self.assertEqual({name for name in differing if "__aarch64_" not in name}, {"_exit"})
        self.assertAlmostEqual(profile.total, sum(theirs.values()), delta=20)

    def test_jump_table(self):
        self.agree("jump_table.c")

    def test_long_jump(self):
        self.agree("long_jump.c")

    def test_exceptions(self):
        self.agree("unwind_cleanup.cpp", "g++")
