"""The commands under AddressSanitizer and UndefinedBehaviorSanitizer.

They are a second configuration of the same Makefile, in sanitized/ under the build directory.
"""

import os
import shlex
import tempfile
from pathlib import Path
from unittest import mock

from . import BUILD, SOURCE, Case, configured, once
from .marks import slow

SANITIZED = BUILD / "sanitized"
SANITIZE = "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
# Linked dynamically, gcc's UBSan ignores log_path. Clang links statically anyway.
STATIC_RUNTIMES = "-static-libasan", "-static-libubsan"
FINDING_STATUS = 99


@slow
class SanitizedCase(Case):
    """A test whose commands are the sanitized ones. Any report fails it, even from the background.

    To run a class of tests again in this way: `class Again(SanitizedCase, module.Tests): pass`.
    """

    def setUp(self):
        reports = tempfile.TemporaryDirectory(prefix="flamegrind-reports-")
        self.addCleanup(reports.cleanup)
        self.reports = Path(reports.name)
        self.reports.chmod(0o777)
        self.addCleanup(self.assert_no_findings)
        self.dir = self.reports
        once("sanitized", BUILD, make=self.build_commands)
        common = f"log_path={self.reports / 'report'}:exitcode={FINDING_STATUS}"
        variables = {
            "PATH": f"{SANITIZED / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "ASAN_OPTIONS": f"{common}:detect_leaks=0:max_allocation_size_mb=1000:handle_abort=1",
            "UBSAN_OPTIONS": f"{common}:print_stacktrace=1",
        }
        for patch in mock.patch.dict(os.environ, variables), mock.patch("support.MEMORY_CAP", None):
            patch.start()
            self.addCleanup(patch.stop)
        super().setUp()

    def take_findings(self):
        paths = sorted(self.reports.glob("report.*"))
        findings = "".join(path.read_text(errors="replace") for path in paths)
        for path in paths:
            path.unlink()
        return findings

    def assert_no_findings(self):
        if findings := self.take_findings():
            self.fail(findings)

    def linker_flags(self, scratch):
        (scratch / "probe.c").write_text("int main(void) { return 0; }\n")
        for runtimes in STATIC_RUNTIMES, ():
            probe = *shlex.split(configured("CC")), *SANITIZE, *runtimes, "probe.c"
            if self.run_command(*probe, cwd=scratch, status=None).returncode == 0:
                return " ".join([configured("LDFLAGS"), *runtimes])
        self.skipTest("needs the compiler's sanitizer libraries")

    def build_commands(self, scratch):
        if (SOURCE / "config.status").exists():
            self.skipTest("the source directory is configured, which rules out a second build")
        if not (SANITIZED / "Makefile").exists():
            SANITIZED.mkdir(exist_ok=True)
            self.run_command(
                os.path.relpath(SOURCE / "configure", SANITIZED),
                f"--with-valgrind={configured('VALGRIND_ROOT')}",
                f"CC={configured('CC')}",
                f"CPPFLAGS={configured('CPPFLAGS')}",
                f"CFLAGS=-g1 {' '.join(SANITIZE)}",
                f"LDFLAGS={self.linker_flags(scratch)}",
                cwd=SANITIZED,
                capped=False,
            )
        for name in "libexec", "lib":
            if (BUILD / name).exists() and not (SANITIZED / name).exists():
                (SANITIZED / name).symlink_to(f"../{name}")
        self.make_sanitized("--eval=.SECONDEXPANSION:\ncommands: $$(bin_PROGRAMS)", "commands")

    def make_sanitized(self, *arguments):
        jobs = f"-j{len(os.sched_getaffinity(0))}"
        options = {"cwd": SANITIZED, "env": {"MAKEFLAGS": ""}, "timeout": None}
        self.run_command("make", "-s", jobs, *arguments, **options)

    def compile_sanitized(self, *arguments, **options):
        flags = " ".join(configured(name, SANITIZED) for name in ("CC", "CFLAGS", "LDFLAGS"))
        self.run_command(*shlex.split(flags), *arguments, **options)
