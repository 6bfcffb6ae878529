"""The benchmark's programs, and how one run is measured."""

import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

SOURCES = Path(__file__).resolve().parent / "programs"
MEMORY_CAP = 16 << 30


class Program(NamedTuple):
    name: str
    needs: str
    prepare: str
    command: str


PROGRAMS = [
    Program("fib", "gcc", 'gcc -O2 -g "$SRC/fib.c" -o fib', "./fib"),
    Program("bzip2", "bzip2", "seq 1 450000 > numbers", "bzip2 -c numbers"),
    Program("lua", "lua5.4", 'cp "$SRC/trees.lua" .', "lua5.4 trees.lua"),
    Program("sqlite3", "sqlite3", 'cp "$SRC/orders.sql" .', "sqlite3 :memory: '.read orders.sql'"),
    Program("python3", "/usr/bin/python3", 'cp "$SRC/records.py" .', "/usr/bin/python3 records.py"),
    Program(
        "cc1plus",
        "g++",
        'g++ -E "$SRC/unit.cpp" -o unit.ii && ln -s "$(g++ -print-prog-name=cc1plus)" cc1plus',
        "./cc1plus -quiet -O2 unit.ii -o unit.s",
    ),
    Program("shapes", "g++", 'g++ -O2 -g -pthread "$SRC/shapes.cpp" -o shapes', "./shapes"),
    Program("words", "rustc", 'rustc --edition=2021 -O -g "$SRC/words.rs" -o words', "./words"),
    Program("true", "/bin/true", "true", "/bin/true"),
]

# The first five with about eight times the work, so that start-up hardly counts.
LONG_PROGRAMS = [
    Program("fib", "gcc", 'sed s/35/40/ "$SRC/fib.c" | gcc -O2 -g -xc - -o fib', "./fib"),
    Program("bzip2", "bzip2", "seq 1 3200000 > numbers", "bzip2 -c numbers"),
    Program(
        "lua",
        "lua5.4",
        'cp "$SRC/trees.lua" .',
        "lua5.4 -e 'for i = 1, 8 do dofile\"trees.lua\" end'",
    ),
    Program(
        "sqlite3",
        "sqlite3",
        'for i in $(seq 8); do cat "$SRC/orders.sql"; echo .open; done > all.sql',
        "sqlite3 :memory: '.read all.sql'",
    ),
    Program(
        "python3",
        "/usr/bin/python3",
        'cp "$SRC/records.py" .',
        "/usr/bin/python3 -c 'import runpy\n"
        'for _ in range(8): runpy.run_path("records.py", run_name="__main__")\'',
    ),
]


class Measurement(NamedTuple):
    cpu: float  # seconds, user and system
    wall: float
    memory: int  # peak resident bytes
    output: bytes


def prepare(program, directory):
    """Make a program ready to run in `directory`. False, after saying so, if that cannot be."""
    if not shutil.which(program.needs):
        print(f"{program.name}: skipped, needs {program.needs}")
        return False
    env = {**os.environ, "SRC": str(SOURCES)}
    subprocess.run(["sh", "-ec", program.prepare], cwd=directory, env=env, check=True)
    return True


def measure(command, directory):
    """Run one shell command, with the tool where `valgrind` finds it."""
    libdir = subprocess.check_output(["flamegrind", "--libdir"], text=True).rstrip("\n")
    start = time.monotonic()
    run = subprocess.Popen(
        ["sh", "-c", f"exec {command} </dev/null >output 2>errors"],
        cwd=directory,
        env={**os.environ, "VALGRIND_LIB": libdir},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP)),
    )
    _, run.returncode, usage = os.wait4(run.pid, 0)
    wall = time.monotonic() - start
    if run.returncode:
        sys.exit(f"{command} failed: {Path(directory, 'errors').read_text()[-500:]}")
    output = Path(directory, "output").read_bytes()
    return Measurement(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss << 10, output)
