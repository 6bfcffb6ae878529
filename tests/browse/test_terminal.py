# SPDX-License-Identifier: GPL-2.0-or-later
"""What the browser does to the terminal: refusing, resizing, colours, odd text, and ending."""

import os
import random
import re
import signal

from .shop import BrowseCase, line_of, on

AT_HOT = on(f"shop.c:{line_of('hottest')}", "price")
TAKEN_OVER = "#{alternate_on} #{mouse_any_flag} #{keypad_cursor_flag} #{cursor_flag}"


class Refusals(BrowseCase):
    def test_off_a_terminal_nothing_runs(self):
        for command in ["flamegrind_annotate", self.shop()], ["flamegrind", "touch", "ran"]:
            done = self.run_command(command[0], "--browse", *command[1:], status=2)
            self.assertIn("--browse needs a terminal", done.stderr)
            self.assertEqual((done.stdout, list(self.dir.iterdir())), ("", []))

    def test_files_and_dumb_terminals(self):
        browse = f"flamegrind_annotate --browse {self.shop()}"
        for command, reason in [
            (f"{browse} | cat", "needs a terminal; for a file or a pipe"),
            (f"{browse} -o out", "is interactive; for -o"),
            (f"TERM=dumb {browse}", 'TERM is "dumb"'),
        ]:
            self.terminal(command, columns=200).wait_for(reason, "^status")


class Taking(BrowseCase):
    def test_it_follows_a_run_whose_streams_are_elsewhere(self):
        self.terminal("echo in | flamegrind --browse sh -c 'cat; exit 3' >out").wait_for("q quit")
        terminal = self.terminal("flamegrind --browse sh -c 'exit 3' </dev/null")
        terminal.wait_for("q quit")
        self.step(terminal, "q", "^status 3")
        self.assertEqual((self.dir / "out").read_text(), "in\n")

    def test_the_summary_offers_it_first(self):
        self.assertRegex(self.annotate(self.shop()), r"\nNext\n .* --browse ")

    def test_a_resize(self):
        terminal = self.browse(columns=160, COLUMNS="160", LINES="30")
        for columns, rows in (60, 12), (20, 5), (100, 40):
            terminal.resize(columns, rows)
            if columns < 40:
                terminal.wait_for("Too small")
                continue
            screen = terminal.wait_for(AT_HOT, rf"^(?=─.* 1/\d+ ─$).{{{columns}}}$", r"q quit\n\Z")
            self.assertEqual(len(screen.splitlines()), rows)

    def test_without_colour(self):
        for setting in {"NO_COLOR": "1"}, {"TERM": "vt100"}:
            terminal = self.browse(**setting)
            self.step(terminal, "6", r"\[price [\d.]+% =+\]", AT_HOT)
            codes = ";".join(re.findall(r"\033\[([\d;]*)m", terminal.screen(styled=True)))
            self.assertIn("7", codes.split(";"))
            self.assertLessEqual(set(codes.split(";")), {"0", "1", "2", "7", "39", "49"})

    def test_an_unknown_terminal_and_locale(self):
        self.browse(TERM="not-described", LC_ALL="POSIX").wait_for(AT_HOT)

    def test_a_key_without_a_name_is_not_taken_for_escape(self):
        terminal = self.browse()
        self.step(terminal, "3", "^>.* 300  price")
        terminal.tmux("send-keys", "-l", "\033[27;5;13~")
        self.step(terminal, "G g j", r" 2/\d+ ─", r"^ +self .* function")

    def test_control_characters_stay_text(self):
        nasty = "a\033]2;taken\007\033[2J\x9b\u202eb"
        (self.dir / f"{nasty}.c").write_text(f"{nasty}\n")
        (self.dir / "odd").write_text(
            f"cmd: {nasty}\nevents: Ir\nfl={self.dir}/{nasty}.c\nfn={nasty}\n1 100\n"
        )
        terminal = self.terminal("read go; flamegrind_annotate --browse odd", columns=160)
        terminal.tmux("pipe-pane", f"cat >{self.dir}/bytes")
        shown = re.escape("a?]2;taken??[2J??b")
        self.step(terminal, "Enter", f"^>.*{shown}.c:1 +{shown} +{shown}", f"1 → {shown}")
        for key, sign in zip(
            "345678",
            ["defined in", "called at|incl", "is called by", "zoom", "Space", "No machine"],
        ):
            self.step(terminal, key, sign, f"^ {shown}: 100 ", f"(?s)\n.*{shown}")
        self.step(terminal, "3 f", "focus: a")
        self.step(terminal, "q", "^status 0")
        written = self.dir / "bytes"
        terminal.wait_until(lambda _: b"status 0" in written.read_bytes(), "its end")
        for sequence in b"\033]2;", b"\007", "\x9b".encode(), "\u202e".encode():
            self.assertNotIn(sequence, written.read_bytes())


class Ending(BrowseCase):
    def start(self, command=None):
        command = command or f"flamegrind_annotate --browse {self.shop()}"
        browse = f"sh -c 'echo $$ >pid; exec {command}'"
        terminal = self.terminal(
            f"trap : INT; ulimit -c 0; stty -g >before; {browse}; "
            "ended=$?; stty -g >after; (exit $ended)"
        )
        terminal.wait_for("q quit")
        self.assertEqual(terminal.show(TAKEN_OVER), "1 1 1 0")
        return terminal, int((self.dir / "pid").read_text())

    def assert_restored(self, terminal, status):
        terminal.wait_for(f"status {status}$")
        self.assertEqual(terminal.show(TAKEN_OVER), "0 0 0 1")
        self.assertEqual((self.dir / "after").read_text(), (self.dir / "before").read_text())

    def test_keys(self):
        for key, status in ("q", 0), ("C-c", 128 + signal.SIGINT):
            terminal, _ = self.start()
            terminal.press(key)
            self.assert_restored(terminal, status)

    def test_interrupting_it_after_a_run(self):
        for options in "", "--sample":
            terminal, _ = self.start(f"flamegrind {options} --browse true")
            terminal.press("C-c")
            self.assert_restored(terminal, 128 + signal.SIGINT)

    def test_signals(self):
        for number in signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGABRT:
            terminal, pid = self.start()
            os.kill(pid, number)
            self.assert_restored(terminal, 128 + number)

    def test_it_ends_with_its_terminal_even_if_it_ignores_the_hangup(self):
        terminal = self.terminal(
            f"trap '' HUP; flamegrind_annotate --browse {self.shop()}; echo $? >ended; exit"
        )
        terminal.wait_for("q quit")
        terminal.tmux("new-window", "cat", ";", "kill-window", "-t", ":0")
        terminal.wait_until(lambda _: (self.dir / "ended").exists(), "its end")


class AnyKeys(BrowseCase):
    def test_no_sequence_of_keys_ends_it(self):
        keys = [
            *"12345678jjjkhllgG[]<>sSfxutvaipwn*?",
            "Tab",
            "Space",
            "NPage",
            *["Enter", "BSpace"] * 4,
        ]
        (self.dir / "empty").write_text("events: Ir\nfn=idle\n0 0\n")
        shop, base = self.shop(), self.shop(orders=200)
        for seed, arguments in enumerate(
            [shop, f"--threads --inverted {shop}", f"--diff={base} {shop}", "empty"]
        ):
            with self.subTest(arguments):
                terminal = self.browse(arguments, columns=60 + 30 * seed, rows=10 + 9 * seed)
                terminal.press(*random.Random(seed).choices(keys, k=400), "q")
                self.assertIn("status 0", terminal.wait_for("^status"))
