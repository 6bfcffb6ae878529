"""True counts per address and per stack of a small static program, from single-stepping it."""

from bisect import bisect_right
from collections import Counter


class Truth:
    """`symbols` is the output of nm -n, `listing` of objdump -d, `trace` of single_step."""

    def __init__(self, symbols, listing, trace):
        rows = [row.split() for row in symbols.splitlines()]
        self.functions = [(int(row[0], 16), row[2]) for row in rows if row[1] in "tT"]
        self.starts = [start for start, _ in self.functions]
        rows = [row.split("\t") for row in listing.splitlines()]
        self.text = {int(row[0].strip(" :"), 16): row[2] for row in rows if len(row) == 3}
        self.addresses, self.stacks = Counter(), Counter()
        self.frames = []  # (where its return address lies, the functions that ran in it)
        for kind, *numbers in map(str.split, trace.splitlines()):
            getattr(self, kind)(*map(int, numbers))

    def function(self, address):
        return self.functions[bisect_right(self.starts, address) - 1][1]

    def signal(self, ip, sp):
        self.frames.append((sp, [self.function(ip)]))

    def step(self, ip, sp, next_ip, next_sp):
        if not self.frames:
            self.frames.append((float("inf"), [self.function(ip)]))
        self.addresses[self.function(ip), ip] += 1
        self.stacks[tuple(name for _, names in self.frames for name in names)] += 1
        if not next_ip:
            return
        target = self.function(next_ip)
        if self.text[ip].startswith("call"):
            self.frames.append((next_sp, [target]))
        elif target == "restorer" and self.function(ip) != target:
            self.frames[-1] = (next_sp, [target])
        else:
            while self.frames[-1][0] < next_sp and self.text[ip].startswith(
                ("ret", "jmp", "syscall")
            ):
                self.frames.pop()
            if self.frames[-1][1][-1] != target:
                self.frames[-1][1].append(target)


def by_membership(stacks):
    """Folding may drop a stack's repeats, but never changes its leaf or who is on it."""
    costs = Counter()
    for stack, cost in stacks.items():
        costs[frozenset(stack), stack[-1]] += cost
    return costs
