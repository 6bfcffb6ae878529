# SPDX-License-Identifier: GPL-2.0-or-later
"""Profiles written by the tests themselves, so that every cost is known."""

import re
from collections import namedtuple

LINES = 9
LIBRARY_FILE = "/usr/include/library/sort.h"

# Each would end a script, a string, a CDATA section, a comment or a label if it were not escaped.
NASTY = "</script><script>alert(1)</script>\"q\" 'a' ]]> <!-- &amp; &x; \\N \\"
NASTY_NAME = f"name {NASTY}"
NASTY_SOURCE = f"source {NASTY}"
NASTY_FILE = "<script>alert(2)</script>\"q\" 'a' ]]>.c"

Call = namedtuple("Call", "name site costs callees", defaults=[()])


def escaped(text):
    return re.sub(r"[\x00-\x1f\x7f\\]", lambda found: f"\\x{ord(found[0]):02x}", str(text))


class Profile:
    """Every function has the lines 1 to LINES of its own stretch of a file, an instruction each."""

    def __init__(self, directory, command="./app", sampled=False):
        self.directory, self.command, self.sampled = directory, command, sampled
        self.code, self.rest = ["#:object - 0 0 /nowhere/app"], []
        self.files, self.functions, self.sources = {}, {}, {}
        self.contexts = self.threads = self.total = 0
        self.context_of = {}

    def function(self, name, path="app.c", text=None):
        """Declare a function. Those that are not declared are in app.c."""
        if name not in self.functions:
            path = self.directory / path
            if path not in self.files:
                self.files[path], self.sources[path] = len(self.files) + 1, []
                self.code.append(f"#:file {escaped(path)}")
            source = self.sources[path]
            self.functions[name] = number = len(self.functions) + 1
            self.code.append(f"#:f 1 {number * 0x100:x} f {escaped(name)}")
            triples = (f"{at} {self.files[path]} {len(source) + at + 1}" for at in range(LINES))
            self.code.append("#:l " + " ".join(triples))
            if not self.sampled:
                self.code += [f"#:b {at} 1 f" for at in range(LINES)]
            source += [text or f"step_{line}_of_{name}();" for line in range(1, LINES + 1)]
        return self.functions[name]

    def thread(self, name, *calls):
        self.threads += 1
        self.contexts += 1
        self.rest.append(f"#:t {self.threads} 1 {escaped(name)}")
        root = self.contexts
        for call in calls:
            self.call(root, call, ())

    def call(self, parent, call, path):
        """`site` and the keys of `costs` are lines within a function. No name stands for a gap."""
        self.contexts += 1
        context, path = self.contexts, (*path, call.name)
        self.context_of[path] = context
        self.total += sum(call.costs.values())
        if call.name is None:
            self.rest.append(f"#:g {context - parent}")
        else:
            entry = f"{call.site - 1} c" if call.site else "- n"
            record = f"#:c {context - parent} {self.function(call.name)} {entry}"
            if self.sampled:
                self.rest.append(f"{record} 0")
                self.rest += [f"#:x {context} {at - 1} 0 {n}" for at, n in call.costs.items()]
            else:
                counts = " ".join(str(call.costs.get(line + 1, 0)) for line in range(LINES))
                self.rest.append(f"{record} 1 {counts}")
        for callee in call.callees:
            self.call(context, callee, path)

    def span(self, track, path, start, length, joined=False):
        context = self.context_of[tuple(path.split())]
        self.rest.append(f"#:span {track} {context} {start} {length} {int(joined)}")

    def write(self, name="app.profile", wait=0):
        for path, lines in self.sources.items():
            if self.directory in path.parents:
                path.parent.mkdir(exist_ok=True)
                path.write_text("\n".join(lines) + "\n")
        first = "#:event cpu us" if self.sampled else "#:event instructions instructions"
        records = [
            "# callgrind format\nversion: 1\ncreator: flamegrind-test\n#:flamegrind 1\npid: 7",
            f"cmd: {self.command}\npart: 1\npositions: instr line\nevents: Ir Wait",
            f"{first}\n#:event wait us" + ("\n#:sampled 321 0 250" if self.sampled else ""),
            *self.code,
            *self.rest,
            f"totals: {self.total} {wait}\n#:end\n",
        ]
        (self.directory / name).write_text("\n".join(records))
        return self.directory / name


def sample(directory, **options):
    """1,000 in all. main has lines 1 to 9 of app.c, parse 10 to 18, emit 19 to 27.

    main 900: parse 600 (sort 400), emit 200 (sort 50); on a second thread, worker 100.
    """
    profile = Profile(directory, **options)
    for name in ("main", "parse", "emit", "worker"):
        profile.function(name)
    profile.function("sort", LIBRARY_FILE)
    parse = Call("parse", 2, {1: 50, 5: 150}, [Call("sort", 3, {1: 400})])
    emit = Call("emit", 4, {2: 150}, [Call("sort", 6, {1: 50})])
    profile.thread("app", Call("main", 0, {1: 100}, [parse, emit]))
    profile.thread("helper", Call("worker", 0, {1: 100}))
    return profile


SAMPLE_STACKS = {
    ("main",): 100,
    ("main", "parse"): 200,
    ("main", "parse", "sort"): 400,
    ("main", "emit"): 150,
    ("main", "emit", "sort"): 50,
    ("worker",): 100,
}


def timed_sample(directory):
    """The sample with its calls in order, a region, a mark and a wait of 2.5 ms."""
    profile = sample(directory)
    profile.rest += ["#:timeline 20", "#:region 1 600 600 600 900 loading"]
    profile.span(1, "main parse sort", 100, 400)
    profile.span(1, "main parse", 50, 600)
    profile.span(1, "main emit sort", 750, 50)
    profile.span(1, "main emit", 700, 200)
    profile.span(1, "main", 0, 900)
    profile.span(2, "worker", 900, 100)
    emit = profile.context_of["main", "emit"]
    profile.rest += ["#:period 1 1 50 600 10 900", "#:mark 1 675 950 loaded"]
    profile.rest += [f"#:blocked 1 {emit} 850 1000 2500", f"#:x {emit} 1 1 2500"]
    return profile.write(wait=2500)


def nasty(directory, cost=900):
    """Markup in the command, a thread, a region, a mark, a function, its path and its source."""
    profile = Profile(directory, command=f"./app {NASTY}")
    profile.function(NASTY_NAME, NASTY_FILE, NASTY_SOURCE)
    profile.thread(NASTY, Call("main", 0, {1: 100}, [Call(NASTY_NAME, 2, {1: cost})]))
    profile.rest += ["#:timeline 1", f"#:region 1 9 9 9 9 {escaped(NASTY)}"]
    profile.rest += [f"#:span 1 3 100 {cost} 0", f"#:span 1 2 0 {100 + cost} 0"]
    profile.rest += ["#:period 1 1 0 500 0 9", f"#:mark 1 500 9 {escaped(NASTY)}"]
    return profile.write(f"nasty{cost}.profile")


def changed_pair(directory):
    """`gone` (300) is removed, `fresh` (100) is new, `grew` doubles and `steady` stays."""
    sides = {
        "before": {"steady": 400, "gone": 300, "grew": 100},
        "after": {"steady": 400, "grew": 200, "fresh": 100},
    }
    for side, costs in sides.items():
        profile = Profile(directory)
        for name in ("main", "steady", "gone", "grew", "fresh"):
            profile.function(name)
        callees = [Call(name, 2, {1: cost}) for name, cost in costs.items()]
        profile.thread("app", Call("main", 0, {}, callees))
        yield profile.write(side)


def bushy(directory, contexts):
    """A tree of about this many contexts, ten calls wide, with uneven costs and a timeline."""
    profile = Profile(directory)
    spans = []
    clock = 0

    def grow(number, path):
        nonlocal clock
        name, start, cost = f"f{len(path)}_{number % 997}", clock, 1000 + number * 7919 % 1009
        clock += cost
        children = range(10 * number + 1, min(10 * number + 11, contexts))
        callees = [grow(child, (*path, name)) for child in children]
        spans.append((" ".join((*path, name)), start, clock - start))
        return Call(name, 1 + number % LINES if path else 0, {1 + number % LINES: cost}, callees)

    profile.thread("app", grow(0, ()))
    profile.rest.append("#:timeline 1")
    for span in spans:
        profile.span(1, *span)
    return profile
