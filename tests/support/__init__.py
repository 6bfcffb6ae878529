"""What every test module needs: paths, a scratch directory, and ways to build and profile."""

import fcntl
import hashlib
import json
import os
import platform
import re
import resource
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from .isolation import scratch_prefix
from .marks import ChanceMiss

TESTS = Path(__file__).resolve().parent.parent
SOURCE = TESTS.parent
BUILD = Path(os.environ.get("FLAMEGRIND_BUILD", ".")).resolve()
CORPUS = SOURCE.parent / "shared" / "corpus"
MEMORY_CAP = 8 << 30

# A build for another CPU has scripts there that start its programs under QEMU, and its compilers.
IS_EMULATED = (BUILD / "emulated").is_dir()
COMMANDS = BUILD / ("emulated/bin" if IS_EMULATED else "bin")
CPU = "arm64" if IS_EMULATED or platform.machine() == "aarch64" else "amd64"

os.environ["PATH"] = f"{COMMANDS}{os.pathsep}{os.environ['PATH']}"


def cap_memory():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if MEMORY_CAP and resource.getrlimit(resource.RLIMIT_DATA)[1] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


def configured(name, build=BUILD):
    """The value of one of configure's variables."""
    return re.search(rf"^{name} = ?(.*)$", (build / "Makefile").read_text(), re.M)[1]


def once(*key, make):
    """A directory that `make(directory)` filled, once in this run, for all who give this key."""
    name = hashlib.sha256(repr([str(part) for part in (CPU, *key)]).encode()).hexdigest()[:16]
    directory = Path(os.environ["FLAMEGRIND_TEST_SHARED"], name)
    with open(directory.with_suffix(".lock"), "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not directory.with_suffix(".done").exists():
            shutil.rmtree(directory, ignore_errors=True)
            directory.mkdir()
            make(directory)
            directory.with_suffix(".done").touch()
    return directory


def needs(*programs):
    """Skip a test or class, visibly, unless these programs are on PATH."""
    missing = [program for program in programs if not shutil.which(program)]
    return unittest.skipIf(missing, "needs " + ", ".join(missing))


def only_on(cpu):
    """Skip a test or class, visibly, on other CPUs."""
    return unittest.skipIf(cpu != CPU, f"is for {cpu}")


def directly(program):
    """The command that runs a compiled program without Valgrind."""
    return ("emulated", program) if IS_EMULATED else (program,)


def valgrind_environment():
    """The variables under which plain `valgrind` finds the tool."""
    libdir = subprocess.check_output(["flamegrind", "--libdir"], text=True)
    return {"VALGRIND_LIB": libdir.rstrip("\n")}


class Case(unittest.TestCase):
    """A test with its own scratch directory, `self.dir`, in which its commands run."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix=scratch_prefix(os.getpid()))
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)

    def run_command(self, *command, status=0, env=None, timeout=180, capped=True, **options):
        """Run a command and assert its exit status (None accepts any).

        Sanitizers and browsers reserve terabytes: run them with capped=False.
        """
        options.setdefault("cwd", self.dir)
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run(
            [str(word) for word in command],
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            preexec_fn=cap_memory if capped else None,
            **options,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, f"{command}\n{done.stderr[-2000:]}")
        return done

    def build_once(self, *command, env=None):
        """Copy here what a compiler's command makes. It runs once for all tests, elsewhere.

        So its inputs must be the project's own files, named by absolute path.
        """

        def make(directory):
            self.run_command(*command, env=env, cwd=directory, capped=False)

        built = once(*command, sorted((env or {}).items()), make=make)
        for path in built.iterdir():
            (self.dir / path.name).unlink(missing_ok=True)
            shutil.copy(path, self.dir)

    def assertSampled(self, value, expected, margin, message=""):
        """A figure that varies by chance. A near miss, within twice the margin, is drawn again.

        A test of a race must use assertAlmostEqual instead.
        """
        if abs(value - expected) > margin:
            kind = ChanceMiss if abs(value - expected) <= 2 * margin else AssertionError
            raise kind(f"{value} is not within {margin} of {expected} {message}")

    def valgrind(self, *arguments, tool="flamegrind", env=None, **options):
        """Run `valgrind -q --tool=TOOL ARGUMENTS`."""
        env = {**valgrind_environment(), **(env or {})}
        return self.run_command("valgrind", "-q", f"--tool={tool}", *arguments, env=env, **options)

    def profiles(self):
        return sorted(self.dir.glob("flamegrind.out.*"))

    def annotate(self, *arguments, **options):
        """Standard output of flamegrind_annotate."""
        return self.run_command("flamegrind_annotate", *arguments, **options).stdout

    def report(self, *arguments):
        """The --json view, parsed."""
        return json.loads(self.annotate("--json", *arguments))

    def stacks(self, *arguments):
        """The --folded view, as {(root, ..., leaf): cost}."""
        rows = (row.rsplit(" ", 1) for row in self.annotate("--folded", *arguments).splitlines())
        return {tuple(frames.split(";")): int(cost) for frames, cost in rows}
