"""Random assembly programs of calls, tail calls, recursion, longjmp and signals.

Each step of a function is both written as assembly and acted out here, so the true cost of every
stack is known without running anything.
"""

import random
from collections import Counter

PROLOGUE = """
    .text
    .globl _start
    .type _start,@function
_start:
    lea action(%rip),%rsi; mov $10,%edi; xor %edx,%edx; mov $8,%r10d; mov $13,%eax; syscall
    mov $39,%eax; syscall; mov %rax,pid(%rip)
.Lagain:
    call f0
    decq rounds(%rip); jnz .Lagain
    mov $60,%eax; xor %edi,%edi; syscall
    .size _start,.-_start
    .type restorer,@function
restorer:
    mov $15,%eax; syscall
    .size restorer,.-restorer
    .data
action: .quad {handler}, 0x44000000, restorer, 0  # SA_NODEFER | SA_RESTORER
pid: .quad 0
rounds: .quad {rounds}
fuel: .quad {fuel}
catcher: .quad 0
    .text
"""
# Every step that may recur takes fuel, and is skipped once there is none.
GUARD = "decq fuel(%rip); js 1f\n"
ASSEMBLY = {
    "work": ".rept {0}; nop; .endr",
    "loop": "mov ${0},%ecx; 2: dec %ecx; jnz 2b",
    "call": GUARD + "call f{0}; 1:",
    "computed_call": GUARD + "lea f{0}(%rip),%rax; call *%rax; 1:",
    "tail": GUARD + "jmp f{0}; 1:",
    "computed_tail": GUARD + "lea f{0}(%rip),%rax; jmp *%rax; 1:",
    "conditional_tail": "decq fuel(%rip); jns f{0}",
    "signal": GUARD + "mov pid(%rip),%rdi; mov $10,%esi; mov $62,%eax; syscall; 1:",
    "setjmp": GUARD + "push catcher(%rip); lea 2f(%rip),%rax; push %rax; mov %rsp,catcher(%rip)\n"
    "call f{0}; pop %rax; 2: pop catcher(%rip); 1:",
    "longjmp": "mov catcher(%rip),%rax; test %rax,%rax; jz 1f\n"
    "mov %rax,%rsp; pop %rax; jmp *%rax; 1:",
}


class LongJump(Exception):
    pass


class Program:
    """With `recursive` false, a function reaches only later ones, so no stack is ever folded."""

    def __init__(self, seed, recursive, fuel=600, rounds=30):
        self.random, self.fuel, self.rounds = random.Random(seed), fuel, rounds
        self.count = self.random.randint(3, 5) if recursive else self.random.randint(6, 14)
        self.handler = self.count - 2
        self.bodies = [self.make_body(i, recursive) for i in range(self.count)]
        self.assembly = PROLOGUE.format(handler=f"f{self.handler}", rounds=rounds, fuel=fuel)
        for i, body in enumerate(self.bodies):
            steps = "\n".join(ASSEMBLY[kind].format(argument) for kind, argument in body)
            self.assembly += f".type f{i},@function\nf{i}:\n{steps}\nret\n.size f{i},.-f{i}\n"
        self.stacks, self.catchers = Counter(), 0
        self.stacks["_start",] = 12 + 3 * rounds
        for _ in range(rounds):
            self.run(("_start", "f0"))

    def make_body(self, index, recursive):
        body = []
        for _ in range(self.random.randint(3, 6)):
            kind = self.random.choice([*ASSEMBLY, "call", "call", "setjmp"])
            callees = range(0 if recursive else index + 1, self.count)
            if "tail" in kind:
                callees = [callee for callee in callees if callee != index]
            if kind in ("work", "loop") or not callees:
                body.append((kind if kind == "loop" else "work", self.random.randint(1, 70)))
            elif kind != "signal" or index < self.handler:
                body.append((kind, self.random.choice(callees)))
        return body

    def run(self, stack):
        steps = iter(self.bodies[int(stack[-1][1:])])
        while step := next(steps, None):
            callee = self.act(stack, *step)
            if callee:
                stack = (*stack, callee)
                steps = iter(self.bodies[int(callee[1:])])
        self.stacks[stack] += 1

    def act(self, stack, kind, argument):
        """Returns the function that a tail call goes to, if there is one."""
        callee = f"f{argument}"
        if kind in ("work", "loop"):
            self.stacks[stack] += argument if kind == "work" else 1 + 2 * argument
            return None
        if kind == "longjmp":
            self.stacks[stack] += 6 if self.catchers else 3
            if self.catchers:
                raise LongJump
            return None
        self.fuel -= 1
        self.stacks[stack] += 2
        if self.fuel < 0:
            return None
        own = {"conditional_tail": 0, "signal": 4, "setjmp": 6}
        self.stacks[stack] += own.get(kind, 2 if kind.startswith("computed") else 1)
        if "tail" in kind:
            return callee
        if kind == "signal":
            self.run((*stack, f"f{self.handler}"))
            self.stacks[(*stack, "restorer")] += 2
        elif kind == "setjmp":
            self.catch(stack, callee)
        else:
            self.run((*stack, callee))
        return None

    def catch(self, stack, callee):
        self.catchers += 1
        try:
            self.run((*stack, callee))
            self.stacks[stack] += 1
        except LongJump:
            pass
        self.catchers -= 1
