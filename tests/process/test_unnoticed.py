# SPDX-License-Identifier: GPL-2.0-or-later
"""A program does under flamegrind what it does alone, and sees the same files."""

import os
import re
import shlex
import shutil
import signal
import sys

from live import wait_until
from process import PROGRAMS, ProcessCase
from support import needs

MAKEFILE = "all: a b\n\t@ls -A\na b:\n\t@touch $@\n\t@echo made $@\nbad: a\n\t@exit 3\n"
SPAWN = "import os, subprocess as s; [s.run('true') for _ in range(30)]; print(os.listdir())"

# Each is run alone, under flamegrind, and under flamegrind with its children followed.
COMMANDS = {
    "a_shell": "sh -c '/bin/true; ls -A; (ls -A; exit 3); echo $?; exit 4'",
    "a_shell_that_execs": "sh -c '/bin/true; exec ls -A'",
    "a_missing_command": "sh -c './absent 2>/dev/null; echo $?; ./Makefile 2>/dev/null; ls -A'",
    "a_pipeline": "bash -c 'yes | head -n 2 | sort; echo ${PIPESTATUS[*]}; ls -A'",
    "background_jobs": "sh -c '(exit 5) & wait $!; echo $?; echo $(ls -A)'",
    "a_bare_environment": "sh -c 'env -i /bin/ls -A; cd /; /bin/pwd'",
    "make": "make",
    "a_failing_make": "make -s bad",
    "a_limit_in_a_shell": "bash -c 'ulimit -f 8; /bin/echo a; (echo b); echo $?; ls -A'",
    "a_limit_in_a_child": "../actor ( hard-limit work exit 6 ) ( soft-limit ) exec ls -A",
    "a_limit_and_no_children": "../actor hard-limit wait-for-all",
    "a_limit_in_a_subreaper": "../actor subreaper hard-limit wait-for-all",
    "no_descriptors": "../actor ( close-all work exit 7 ) exec ls -A",
    "a_crashing_child": "../actor ( fault ) ( raise 9 ) ( raise 15 ) exec ls -A",
    "a_daemon": "sh -c '../actor daemon work; ls -A'",
    "a_fatal_signal": "../actor ( work ) raise 6",
}


@needs("cc", "make")
class Alike(ProcessCase):
    def outcome(self, *command):
        place = self.dir / f"place{len(self.files('place*'))}"
        place.mkdir()
        (place / "Makefile").write_text(MAKEFILE)
        outside = dict.fromkeys(("MAKEFLAGS", "MAKELEVEL", "MFLAGS"), "")
        done = self.run_command(*command, cwd=place, status=None, env=outside)
        left = {name for name in os.listdir(place) if not re.match(r"\.?flamegrind", name)}
        return (done.stdout, done.returncode, left), done.stderr, place

    def compare(self, command):
        alone, _, _ = self.outcome(*command)
        for options in [], ["--trace-children=yes"]:
            seen, said, place = self.outcome("flamegrind", "-q", *options, *command)
            self.assertEqual(seen, alone, options)
            self.assertNotRegex(said, "flamegrind:|cannot write")
            self.assertGreater(self.report(*place.glob("flamegrind.out.*"))["total"], 0)


for title, line in COMMANDS.items():
    setattr(Alike, f"test_{title}", lambda self, line=line: self.compare(shlex.split(line)))


@needs("cc")
class Children(ProcessCase):
    def test_those_that_only_exec_share_a_file(self):
        self.assertEqual(self.launch("-q", sys.executable, "-Sc", SPAWN).stdout, "['actor']\n")
        first, shared = self.files()
        self.assertEqual(self.notes("ended", shared), ["exec true"] * 30)
        totals = re.findall(r"^totals: (\d+)", (self.dir / shared).read_text(), re.M)
        totals += re.findall(r"^totals: (\d+)", (self.dir / first).read_text(), re.M)
        self.assertEqual(self.report("out")["total"], sum(map(int, totals)))

    def test_one_that_works_first_has_its_own(self):
        self.launch("-q", "./actor", *"( exec true ) ( work work work exec true )".split())
        self.assertEqual(sorted(self.works(name) for name in self.files("out.*")), [0, 3])

    def test_one_that_cannot_write_goes_on(self):
        steps = "( exit 5 ) ( exec echo ran ) say end".split()
        ran = self.valgrind("--flamegrind-out-file=/dev/full", "./actor", *steps, status=2)
        self.assertEqual(ran.stdout, "child exit 5\nran\nchild exit 0\nend\n")

    def test_a_variable_in_the_name_may_go(self):
        steps = "unset NAME ( work exit 5 ) exec ./actor work".split()
        done = self.launch(
            "--trace-children=yes", "./actor", *steps, name="%q{NAME}", env={"NAME": "out"}
        )
        self.assertEqual((done.stdout, self.works("out")), ("child exit 5\n", 2))

    def test_a_dump_that_passes_the_limit_raises_no_signal(self):
        command = "flamegrind -q --dump-before=milestone ./actor milestone say alive"
        done = self.run_command("sh", "-c", f"ulimit -f 16; exec {command}", status=2)
        self.assertEqual(done.stdout, "alive\n")
        self.assertIn("File too large. Raise the limit", done.stderr)
        self.assertEqual(os.listdir(self.dir), ["actor"])


@needs("cc", "objcopy")
class DebugFiles(ProcessCase):
    def test_one_that_is_rewritten_in_mid_run(self):
        self.run_command("objcopy", "--only-keep-debug", "actor", "kept")
        self.run_command("objcopy", "--strip-all", "--add-gnu-debuglink=kept", "actor")
        shutil.copy(self.dir / "kept", self.dir / "whole")
        for damage in "cp /dev/null kept", "dd if=/dev/zero of=kept conv=notrunc count=99":
            shutil.copy(self.dir / "whole", self.dir / "kept")
            self.valgrind(
                "--flamegrind-out-file=out", "./actor", "(", "exec", *damage.split(), ")", "work"
            )
            self.assertEqual(self.works("out"), 1)
            self.assertIn(f"#:file {PROGRAMS}/actor.c\n", (self.dir / "out").read_text())

    def test_none_is_fetched(self):
        fetcher = self.dir / "debuginfod-find"
        fetcher.write_text("#!/bin/sh\n: >asked\nexit 1\n")
        fetcher.chmod(0o755)
        self.run_command("objcopy", "--strip-all", "actor")
        env = {"PATH": f"{self.dir}:{os.environ['PATH']}", "DEBUGINFOD_URLS": "file:///absent"}
        self.valgrind("./actor", env=env)
        self.assertEqual(self.files("asked"), [])
        self.valgrind("./actor", env=env, tool="none")
        if not self.files("asked"):
            self.skipTest("this Valgrind fetches nothing in any case")


@needs("cc", "tmux")
class InTmux(ProcessCase):
    def tmux(self, *words):
        return self.run_command("tmux", "-f", "/dev/null", "-S", "socket", *words).stdout

    def press(self, *keys, until):
        self.tmux("send-keys", *keys)
        wait_until(lambda: re.search(until, self.tmux("capture-pane", "-pJ"), re.S), until)

    def test_ctrl_z_bg_fg_and_ctrl_c(self):
        for number in signal.SIGINT, signal.SIGTSTP:
            signal.signal(number, signal.SIG_DFL)
        self.tmux("new-session", "-d", "-y", "200", "LC_ALL=C HISTFILE= bash --norc -b")
        self.addCleanup(self.tmux, "kill-server")
        job = self.dir / "job"
        job.write_text("echo pid $$.; while :; do :; done\n")
        for prefix in "", "flamegrind", "flamegrind --sample":
            self.press(f"clear; {prefix} sh job", "Enter", until=r"^\s*pid \d+\.\s*$")
            pid = int(re.search(r"pid (\d+)", self.tmux("capture-pane", "-p"))[1])

            def stat(pid=pid):
                return open(f"/proc/{pid}/stat").read().rsplit(")", 1)[1].split()

            self.press("C-z", until="Stopped")
            self.assertEqual(stat()[0], "T")
            self.press("bg", "Enter", until=r"sh job &")
            wait_until(lambda: stat()[0] != "T", "it runs")
            self.press("fg", "Enter", until="fg\n")
            wait_until(lambda: stat()[2] == stat()[5], "it has the terminal")
            self.press("C-c", until=r"\^C.*bash-")
            self.press("echo status $?", "Enter", until="status 130")
        self.assertEqual(len(self.profiles()), 2)
