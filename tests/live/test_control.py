# SPDX-License-Identifier: GPL-2.0-or-later
"""flamegrind_control's commands, on a server that is mostly blocked in accept()."""

import os
import pty
import random
import re
import shutil
import signal
import time
import unittest
from pathlib import Path

from live import NOBODY, status_of, wait_until
from live.runs import RunCase


class Commands(RunCase):
    def status(self):
        return dict(row.split(None, 1) for row in self.control("status").stdout.splitlines())

    def dump(self, *label):
        return self.control("dump", *label).stdout.rstrip("\n")

    def test_list_status_and_stack_while_blocked(self):
        server = self.start_server()
        listed = self.run_command("flamegrind_control", "list").stdout
        self.assertRegex(listed, rf"(?m)^{server.pid} +\./server$")
        before = self.status()
        self.assertEqual(
            (before["pid"], before["threads"], before["counting"]), (str(server.pid), "2", "yes")
        )
        main, other = self.control("stack").stdout.split("\n\n")
        accept = self.line_of("server.c", "= accept(")
        self.assertRegex(
            main, rf"(?s)^Thread 1.*blocked\n.*await_client +server.c:{accept}\n +main "
        )
        self.assertRegex(other, r"(?s)^Thread 2.*pause.* idle ")
        self.quit()

    def test_dumps_sum_to_the_whole_run(self):
        self.start_server()
        self.send("pp")
        first = self.dump("--", "-a label")
        self.send("rrr")
        second = self.dump()
        self.send("pr")
        self.quit()
        self.assertEqual((self.calls(first), self.calls(second)), ((2, 0), (0, 3)))
        self.assertIn("-a label", Path(first).read_text())
        parts = self.profiles()
        self.assertEqual((len(parts), self.calls(*parts)), (3, (3, 4)))

        self.start_server("--flamegrind-out-file=whole")
        self.send("pprrrpr")
        self.quit()
        summed, whole = (
            {row["name"]: row["self"] for row in self.report(*files)["functions"]}
            for files in (parts, ["whole"])
        )
        for name in "main", "handle", "parse", "render", "await_client":
            self.assertEqual(summed[name], whole[name], name)

    def test_zero_stop_and_start(self):
        self.start_server()
        self.send("p")
        self.control("zero")
        self.send("r")
        self.control("stop")
        self.assertEqual(self.status()["counting"], "no")
        self.send("pppp")
        self.control("start")
        self.send("r")
        self.quit()
        self.assertEqual(self.calls(*self.profiles()), (0, 2))

    def test_top_shows_only_what_is_new(self):
        self.start_server()
        self.send("p" * 50 + "b")
        screen = self.control("top", "--count=1", "--interval=0.3").stdout
        line = self.line_of("server.c", "sink ^= i")
        share = re.search(rf"([\d.]+)% .*server\.c:{line} +render +for \(", screen)
        self.assertGreater(float(share[1]), 95, screen)
        self.assertNotIn("parse", screen)
        self.quit()
        self.assertEqual(self.calls(*self.profiles())[0], 50)

    def test_top_on_a_terminal_quits_with_q_and_tidies_up(self):
        self.start_server()
        temporary = self.dir / "top"
        temporary.mkdir()
        command = ["flamegrind_control", str(self.server.pid), "top", "--interval=0.1"]
        pid, terminal = pty.fork()
        if pid == 0:
            try:
                os.execvpe(
                    command[0], command, {**os.environ, "TERM": "xterm", "TMPDIR": temporary}
                )
            finally:
                os._exit(127)
        self.addCleanup(os.close, terminal)
        screen = b""
        while b"It is blocked" not in screen:
            screen += os.read(terminal, 4096)
        os.write(terminal, b"q")
        self.assertEqual(os.waitpid(pid, 0)[1], 0)
        self.assertIn(b"\033[H", screen)
        self.assertEqual(list(temporary.iterdir()), [])


class Mishaps(RunCase):
    def controller(self, *arguments):
        return self.start("flamegrind_control", self.server.pid, *arguments)

    def couriers(self):
        """The processes that still talk to this test's run."""
        found = []
        for file in Path("/proc").glob("[0-9]*/cmdline"):
            try:
                words = file.read_text(errors="replace").split("\0")
            except OSError:
                continue
            if words[:2] in (
                ["vgdb", f"--pid={self.server.pid}"],
                ["flamegrind_control", str(self.server.pid)],
            ):
                found.append(file)
        return found

    def test_killed_controllers(self):
        self.start_server()
        chance = random.Random(7)
        for _ in range(15):
            self.send("p")
            controller = self.controller("dump")
            time.sleep(chance.uniform(0, 0.3))
            os.killpg(controller.pid, signal.SIGKILL)
            controller.communicate(timeout=60)
        self.control("status")
        self.quit()
        self.assertEqual(self.calls(*self.profiles()), (15, 0))
        wait_until(lambda: not self.couriers(), "every courier ends")

    def test_controllers_at_once(self):
        self.start_server()
        for state in "p", "b":
            self.send(state)
            controllers = [self.controller(command) for command in ("dump", "stack", "dump") * 2]
            for controller in controllers:
                self.assertEqual(controller.communicate(timeout=60)[1], "")
                self.assertEqual(controller.returncode, 0)
        self.quit()
        self.assertEqual((len(self.profiles()), self.calls(*self.profiles())[0]), (9, 1))

    def test_killed_program(self):
        for delay in 0, 0.03, 0.06, 0.1, 0.2, 0.4:
            self.start_server()
            controllers = [
                self.controller(*words) for words in (["dump"], ["top", "--interval=0.1"])
            ]
            time.sleep(delay)
            self.server.kill()
            for controller in controllers:
                said = controller.communicate(timeout=30)[1]
                self.assertRegex(said, r"^$|has ended|no process")
                self.assertIn(controller.returncode, (0, 2))
            wait_until(lambda: not self.couriers(), "every courier ends")
        for profile in self.profiles():
            self.report(profile)

    def test_stopped_program(self):
        server = self.start_server()
        server.send_signal(signal.SIGSTOP)
        wait_until(lambda: status_of(server.pid, "State") == "T", "it stops")
        self.assertIn("is stopped", self.control("status", status=2).stderr)
        server.send_signal(signal.SIGCONT)
        self.control("status")
        self.quit()


class Refusals(RunCase):
    def test_bad_usage(self):
        for words, cause in [
            ("", "give a command"),
            ("stats", "no command `stats`"),
            ("status 12", "PID goes before"),
            ("12x status", "whole number"),
            ("top --interval=soon", "--interval takes"),
            ("top --count", "needs a value"),
            ("serve --port=70000", "--port takes"),
            ("status --port=1", "does not apply"),
            ("status --fast", "no option --fast"),
        ]:
            with self.subTest(words):
                done = self.run_command("flamegrind_control", *words.split(), status=2)
                self.assertIn(cause, done.stderr)

    def test_a_process_that_is_not_counted(self):
        self.server = self.start("sleep", 60)
        self.assertIn("--attach", self.control("status", status=2).stderr)

    def test_a_run_without_a_channel(self):
        self.start_server("--vgdb=no")
        self.assertIn("--vgdb=no", self.control("status", status=2).stderr)

    def test_two_runs_need_a_pid(self):
        pids = self.start_server().pid, self.start_server().pid
        said = self.run_command("flamegrind_control", "status", status=2).stderr
        for pid in pids:
            self.assertIn(f"{pid} is ./server", said)

    def test_one_run_needs_no_pid(self):
        # Other tests' runs are out of sight in a namespace of its own.
        alone = "unshare", "--pid", "--fork", "--mount-proc", "--kill-child"
        if not shutil.which("unshare") or self.run_command(*alone, "true", status=None).returncode:
            self.skipTest("needs a PID namespace")
        self.build("server.c")
        script = """
            flamegrind_control status
            flamegrind ./server | { read -r port; flamegrind_control stack; echo done; } &
            sleep 100"""
        shell = self.start(*alone, "sh", "-c", script, env={"TMPDIR": str(self.dir)})
        self.assertIn("no run in progress", shell.stderr.readline())
        self.assertIn("main", "".join(iter(shell.stdout.readline, "done\n")))

    @unittest.skipUnless(os.geteuid() == 0, "needs root, to be two users")
    def test_another_users_run(self):
        self.start_server()
        self.dir.chmod(0o755)
        command = shutil.copy(shutil.which("flamegrind_control"), self.dir / "control")
        done = self.run_command(command, self.server.pid, "zero", status=2, user=NOBODY)
        self.assertIn("only its owner", done.stderr)
        self.assertNotIn("./server", self.run_command(command, "list", user=NOBODY).stdout)
