"""Counts against independent answers: arithmetic, the ptrace oracle, a generator, and Callgrind."""

import signal
from collections import Counter

from support import needs

from .generator import Program
from .harness import HERE, ToolCase
from .oracle import Truth, by_membership
from .records import GAP, Body

BARE = ("-static", "-nostdlib", "-no-pie")


class CountCase(ToolCase):
    def assemble(self, text):
        (self.dir / "app.s").write_text(text + '\n.section .note.GNU-stack,"",@progbits\n')
        self.build(self.dir / "app.s", *BARE)

    def truth(self):
        if not (self.dir / "single_step").exists():
            self.build(HERE / "native" / "single_step.c", output="single_step")
        # A busy hypervisor now and then lets two instructions pass in one step.
        seen = set()
        while True:
            trace = self.run_command("./single_step", "./app", status=None)
            if trace.returncode == 1:
                self.skipTest("this system does not allow ptrace")
            path = tuple(line.split()[1] for line in trace.stdout.splitlines())
            if path in seen:
                break
            seen.add(path)
            self.assertLess(len(seen), 10, "single-stepping does not repeat on this machine")
        listing = self.run_command("objdump", "-d", "app").stdout
        return Truth(self.run_command("nm", "-n", "app").stdout, listing, trace.stdout)


class KnownCounts(CountCase):
    def total_of(self, body):
        exit_call = "mov $60,%eax; xor %edi,%edi; syscall"
        self.assemble(f".globl _start\n_start:\n{body}\n{exit_call}\n.data\nbytes: .fill 64")
        return self.record("./app").total - 3

    def test_loop(self):
        self.assertEqual(self.total_of("mov $1000000,%ecx; 1: nop; dec %ecx; jnz 1b"), 3000001)

    def test_count_past_32_bits(self):
        body = "mov $90000000,%ecx; 1: .rept 48; nop; .endr; dec %ecx; jnz 1b"
        self.assertEqual(self.total_of(body), 4500000001)

    def test_skipped_instructions_do_not_count(self):
        # Valgrind's branch chasing would run the second test whatever the first said.
        body = (
            "mov $1000,%ecx; 1: test $1,%ecx; jz 2f; test $2,%ecx; jz 2f; nop; 2: dec %ecx; jnz 1b"
        )
        self.assertEqual(self.total_of(body), 1 + 4 * 1000 + 2 * 500 + 250)

    def test_rep_counts_each_repeat_and_its_last_check(self):
        self.assertEqual(self.total_of("lea bytes(%rip),%rdi; mov $10,%ecx; rep stosb"), 2 + 11)

    def test_function_with_thousands_of_blocks(self):
        # Each is a jump over a nop.
        body = "mov $3,%ecx; 1: .fill 12000,3,0x9001eb; dec %ecx; jnz 1b"
        self.assertEqual(self.total_of(body), 1 + 3 * 12002)


class Oracle(CountCase):
    def agree(self, status=0, exactly=True):
        truth, profile = self.truth(), self.record("./app", status=status)
        self.assertEqual(profile.addresses, truth.addresses)
        self.assertEqual(by_membership(profile.stacks), by_membership(truth.stacks))
        if exactly:
            self.assertEqual(profile.stacks, truth.stacks)

    def test_faults_that_resume(self):
        self.build("faults.S", *BARE)
        self.agree()

    def test_fatal_faults(self):
        fatal = {"divides": signal.SIGFPE, "undefined": signal.SIGILL}
        for function in ("bad_load", "bad_store", "misaligned", "long_block", *fatal):
            with self.subTest(function):
                self.build("faults.S", *BARE, f"-DFATAL={function}")
                self.agree(status=-fatal.get(function, signal.SIGSEGV))

    def compiled(self, compiler):
        for level in ("-O0", "-O2", "-Os"):
            with self.subTest(level):
                self.build(
                    "freestanding.c", *BARE, level, "-fno-stack-protector", compiler=compiler
                )
                self.agree(exactly=False)

    def test_gcc(self):
        self.compiled("gcc")

    @needs("clang")
    def test_clang(self):
        self.compiled("clang")

    def test_generated_programs(self):
        for seed in range(4):
            with self.subTest(seed=seed):
                self.assemble(Program(seed, recursive=False, fuel=150).assembly)
                self.agree()


class Properties(CountCase):
    def test_stacks_without_recursion_are_exact(self):
        for seed in range(100, 140):
            with self.subTest(seed=seed):
                program = Program(seed, recursive=False)
                self.assemble(program.assembly)
                self.assertEqual(self.record("./app").stacks, +program.stacks)

    def test_recursion_keeps_who_is_on_the_stack(self):
        for seed in range(200, 260):
            with self.subTest(seed=seed):
                program = Program(seed, recursive=True, fuel=250)
                self.assemble(program.assembly)
                stacks = Counter()
                for stack, cost in self.record("./app").stacks.items():
                    stacks[tuple(frame for frame in stack if frame != GAP)] += cost
                self.assertEqual(by_membership(stacks), by_membership(+program.stacks))

    def test_repeatable(self):
        self.build("long_parse.c")
        self.assertEqual(self.record("./app").stacks, self.record("./app").stacks)


class AgainstCallgrind(ToolCase):
    def agree(self, source, *flags, compiler="gcc"):
        self.build(source, "-static", "-gdwarf-4", *flags, compiler=compiler)
        peer = ("--vex-guest-chase=no", "--show-below-main=yes", "--callgrind-out-file=peer")
        self.valgrind(*peer, "./app", tool="callgrind")
        self.record("./app")
        ours, theirs = Body(self.profiles()[0]), Body(self.dir / "peer")
        own_lines = [line for line in theirs.lines | ours.lines if line[0] in (source, "work.h")]
        self.assertGreater(len(own_lines), 3)
        for line in own_lines:
            self.assertEqual(ours.lines[line], theirs.lines[line], line)
        return ours, theirs

    def test_functions_and_lines(self):
        for source in ("long_parse.c", "shared_callee.c", "jump_table.c", "long_jump.c"):
            with self.subTest(source):
                ours, theirs = (self.comparable(body) for body in self.agree(source))
                # Callgrind never charges the last block, which makes the exit system call.
                self.assertIn(ours.pop("_Exit") - theirs.pop("_Exit"), range(1, 6))
                self.assertEqual(ours, theirs)

    def comparable(self, body):
        """Costs per function, less the differences that docs/recording.md lists."""
        rows = map(str.split, self.run_command("nm", "-S", "app").stdout.splitlines())
        unsized = {row[2] for row in rows if len(row) == 3}
        costs = Counter()
        for name, cost in body.functions.items():
            if name in unsized or name.startswith("0x"):
                name = "no size"
            costs[name.removesuffix(".cold").replace("mempcpy", "memcpy")] += cost
        return costs

    def test_calls_and_their_costs(self):
        ours, theirs = self.agree("shared_callee.c")
        for call in (("main", "light"), ("heavy", "middle"), ("middle", "left"), ("right", "work")):
            self.assertEqual(ours.calls[call], 1)
            self.assertEqual(ours.call_costs[call], theirs.call_costs[call], call)
