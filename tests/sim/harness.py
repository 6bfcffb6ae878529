"""Recording with the simulations on, and reading every event of a callgrind body."""

from collections import Counter, defaultdict
from pathlib import Path

from tool.harness import ToolCase

PROGRAMS = Path(__file__).resolve().parent / "programs"
CACHE_EVENTS = "Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw".split()
BRANCH_EVENTS = "Bc Bcm Bi Bim".split()
BOTH = "--cache-sim=yes", "--branch-sim=yes"


class Costs:
    """Any callgrind files: `own[function][event]`, `called[function][event]` and the totals."""

    def __init__(self, *paths):
        self.own, self.called, self.stated = defaultdict(Counter), defaultdict(Counter), Counter()
        for path in paths:
            self.read(Path(path).read_text(errors="replace").splitlines())
        self.total = sum(self.own.values(), Counter())

    def read(self, lines):
        names, current, is_call, width = {}, {}, False, 1
        for line in lines:
            key, _, value = line.partition("=")
            words = line.split()
            if line.startswith("events:"):
                self.events = words[1:]
            elif line.startswith("positions:"):
                width = len(words) - 1
            elif line.startswith("totals:"):
                self.stated += Counter(dict(zip(self.events, map(int, words[1:]))))
            elif key in ("fn", "cfn"):
                number, _, name = value.partition(" ")
                current[key] = names.setdefault(number, name).split("'")[0]
            elif key == "calls":
                is_call = True
            elif line[:1] and line[0] in "0123456789+-*":
                costs = self.called[current["cfn"]] if is_call else self.own[current["fn"]]
                costs.update(dict(zip(self.events, map(int, words[width:]))))
                is_call = False


class SimulationCase(ToolCase):
    def assemble(self, functions):
        """Each function starts a page of code, and _start calls them in turn. `data` is 16 MiB."""
        text = ".globl _start\n.type _start,@function\n_start: lea stack(%rip),%rsp\n"
        text += "".join(f"call {name}\n" for name in functions)
        text += "mov $60,%eax\nxor %edi,%edi\nsyscall\n.size _start,.-_start\n"
        for name, body in functions.items():
            text += f".balign 4096\n.type {name},@function\n{name}: lea data(%rip),%rdi\n"
            text += f"{body}\nret\n.size {name},.-{name}\n"
        text += ".bss\n.balign 4096\ndata: .skip (16 << 20) + 4096\nstack: .skip 8\n"
        (self.dir / "app.s").write_text(text + '.section .note.GNU-stack,"",@progbits\n')
        self.build(self.dir / "app.s", "-static", "-nostdlib", "-no-pie")

    def simulate(self, *arguments):
        """Profile afresh, and check that the body agrees with its totals."""
        self.record(*arguments)
        costs = Costs(*self.profiles())
        self.assertEqual(costs.total, costs.stated)
        return costs

    def assertCosts(self, costs, **expected):
        self.assertEqual({event: costs[event] for event in expected}, expected)
