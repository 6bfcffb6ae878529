# SPDX-License-Identifier: GPL-2.0-or-later
"""Small profiles whose every figure can be worked out by hand."""

from pathlib import Path

from support import Case

PROGRAMS = Path(__file__).resolve().parent / "programs"

# main (5 instructions) calls work from line 10, which loops 10 times (22), and memcpy from line 11
# through a stub (1 + 3). Inside the region "phase" main goes on (2) and calls work again (8).
# A second thread runs work below a gap (4).
OURS = """\
# callgrind format
version: 1
creator: flamegrind-0.1.0
#:flamegrind 1
pid: 7
cmd: ./app input
part: 1
positions: instr line
events: Ir Wait
#:run one
#:event instructions instructions
#:event wait us
#:time 1000 1000
#:object - 0 0 /project/app
#:object - 0 0 /usr/lib/libc.so.6
#:file /project/app.c
#:file ./string/memcpy.c
#:f 1 1000 f main
#:l 0 1 10 8 1 11 16 1 12
#:b 0 44 k
#:b 8 44 k
#:b 16 1 r
#:f 1 2000 f _ZN4shop4workEi
#:l 0 1 20 4 1 21 12 1 22
#:b 0 4 f
#:b 4 44 c 4
#:e 8 12
#:b 12 1 r
#:f 1 3000 s memcpy@plt
#:b 0 6 i
#:f 2 4000 f memcpy
#:l 0 2 5
#:b 0 111 r
#:region 2 10 4 6 1500 phase
#:t 1 1 first
#:c 1 1 - n 1 1 1 1
#:c 1 2 4 c 1 1 10 1 1
#:c 2 3 12 c 1 1
#:c 3 4 12 c 1 1
#:r 4 1
#:c 1 1 - = 0 1
#:c 1 2 4 c 2 2 2 2 2
#:t 2 1 second
#:g 1
#:c 1 2 - n 1 1 1 1 1
#:x 5 1 1 700
#:timeline 1
#:span 1 2 0 41 0
#:period 1 1 20 10 5 9
#:mark 1 3 4 here
#:blocked 1 5 9 10 700
totals: 45 700
#:end
"""

STACKS = {
    ("main",): 6,
    ("main", "shop::work(int)"): 22,
    ("main", "memcpy"): 3,
    ("main", "phase"): 2,
    ("main", "phase", "shop::work(int)"): 8,
    ("[shortened]", "shop::work(int)"): 4,
}

# Says that the loop of work is `step`, inlined from a library header at line 21.
SEAL = """\
#:seal 1
#:s-object d c x - 0 0 /project/app
#:s-file /project/app.c
#:s-text first line
#:s-file /usr/include/step.h
#:s-function 1 1 19 - shop::work(int)
#:s-function 1 2 3 - step
#:s-frame 1 1 20
#:s-frame 1 1 21
#:s-frame 2 2 4 2
#:s-frame 1 1 22
#:s-code 2 1 - 0 1 4 3 12 4
#:sealed
"""

# main spends 10 and calls left (100, of which 90 in leaf) and right (330, of which 270 in leaf).
# leaf spends a third itself and the rest in tail.
CALLGRIND = """\
# callgrind format
version: 1
creator: callgrind-3.19.0
pid: 9
cmd: ./other
positions: instr line
events: Ir Dr

ob=(1) /project/other
fl=(1) /project/other.c
fn=(1) main
0x1000 3 10 1
cfn=(2) left
calls=1 0x2000 10
+4 +1 100
cfn=(3) right
calls=3 0x3000 20
+4 +1 330 7
jcnd=1/2 +9 *
* *

fn=(2)
0x2000 10 10
cob=(2) /usr/lib/libleaf.so
cfi=(2) leaf.c
cfn=(4) leaf
calls=9 0x4000 1
+2 +1 90

fn=(3)
0x3000 20 40 7
fi=(3) /usr/include/inline.h
+1 7 20
fe=(1)
cob=(2)
cfi=(2)
cfn=(4)
calls=27 0x4000 1
+2 21 270

ob=(2)
fl=(2)
fn=(4)
0x4000 1 120
cfn=(5) tail'2
calls=36 0x5000 9
+1 * 240
fn=(5)
0x5000 9 240

totals: 440 8
"""

CACHEGRIND = """\
desc: I1 cache: 32768 B, 64 B, 8-way associative
cmd: ./other
events: Ir I1mr ILmr
fl=/project/other.c
fn=main
3 10 . 1
4 20 2
fl=/project/lib.c
fn=helper
7 5 1 1
summary: 35 3 2
"""

XDEBUG = """\
version: 1
creator: xdebug 3.2.0 (PHP 8.2.7)
cmd: /srv/it's.php
part: 1
positions: line

events: Time_(10ns) Memory_(bytes)

fl=(1) php:internal
fn=(1) php::strlen
4 10 0

fl=(1)
fn=(1)
4 30 -16

fl=(2) /srv/it's.php
fn=(2) Shop->price
3 60 32
cfl=(1)
cfn=(1)
calls=1 0 0
4 10 0
cfl=(1)
cfn=(1)
calls=1 0 0
4 30 -16

fl=(2)
fn=(3) {main}
1 100 64
cfl=(2)
cfn=(2)
calls=1 0 0
9 100 32

summary: 250 400
"""

TEXT_VIEWS = [
    ["--summary"],
    ["--lines"],
    ["--loops"],
    ["--functions"],
    ["--tree"],
    ["--tree", "--inverted"],
    ["--callers=main"],
    ["--source"],
    ["--flame"],
    ["--regions"],
]


def by_name(report):
    return {row["name"]: row for row in report["functions"]}


def own_lines(report):
    """{(file name, line): own cost}"""
    return {(Path(r["file"]).name, r["line"]): r["own"] for r in report["lines"] if r["own"]}


def marked_line(source, mark):
    """The number of the one line that ends with the comment `mark`."""
    rows = Path(source).read_text().splitlines()
    (number,) = [n for n, row in enumerate(rows, 1) if row.endswith(mark)]
    return number


class ReaderCase(Case):
    def write(self, content, name="profile"):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def refusal(self, *arguments):
        """The one line with which flamegrind_annotate refuses the arguments."""
        done = self.run_command("flamegrind_annotate", *arguments, status=2)
        self.assertEqual((done.stdout, done.stderr.count("\n")), ("", 1), done.stderr)
        return done.stderr

    def prose(self, *arguments):
        """A text view with its rows joined, so that wrapping does not matter."""
        return " ".join(self.annotate(*arguments).split())

    def record(self, *command, name="profile", **options):
        """Profile a command with the launcher, and give the summary with its rows joined."""
        done = self.run_command("flamegrind", f"--flamegrind-out-file={name}", *command, **options)
        return " ".join(done.stderr.split())
