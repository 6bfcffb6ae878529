# SPDX-License-Identifier: GPL-2.0-or-later
"""The browser's pages and keys, at each width, against the text views."""

import re

from .shop import SHOP, WIDTHS, BrowseCase, body, line_of, on

HOT, LOOP, PRICES, FORMATS, RESTOCKS = (
    line_of(remark) for remark in ("hottest", "the loop", "prices", "formats", "restocks")
)
AT_HOT = on(f"shop.c:{HOT}", "price")


def at_each_width(test):
    def run(self):
        for columns in WIDTHS:
            with self.subTest(columns=columns):
                terminal = self.browse(columns=columns)
                test(self, terminal)
                self.step(terminal, "q", "^status 0")

    return run


class Pages(BrowseCase):
    @at_each_width
    def test_from_the_hottest_line_to_its_machine_code_and_back(self, terminal):
        profile = self.shop()
        first = terminal.wait_for(rf"^>.* shop.c:{HOT} ", AT_HOT, rf"{HOT} → +sum \+=")
        self.assertIn(f"{self.report(profile)['total']:,} instructions", first)
        places = [rf"shop.c:{line}\b" for line in (HOT, LOOP, FORMATS, RESTOCKS)]
        self.assert_agrees(terminal, ["--lines", profile], *places)
        self.step(terminal, "Enter", rf"^>.* {HOT} +sum \+=", "Enter machine code")
        source = self.step(
            terminal, f"/ {PRICES} Enter", rf"^>.* {PRICES} +sink", "Enter into price"
        )
        self.assertRegex(source, "→ price, 300 calls")
        self.step(terminal, "Enter", rf"^>.* {HOT} +sum \+=")
        code = self.step(
            terminal, "Enter", "address  instruction", AT_HOT, r"^>.*%.* [0-9a-f]+  [a-z]"
        )
        address = re.search(r"^>.* ([0-9a-f]+)  [a-z]", code, re.M)[1]
        self.assert_agrees(terminal, ["--disasm=price", profile], f" {address}  ")
        self.step(terminal, "Escape", rf"^>.* {HOT} +sum \+=")
        terminal.press("BSpace")
        terminal.wait_until(lambda screen: screen == source, source)
        terminal.press("Escape")
        terminal.wait_until(lambda screen: screen == first, first)

    @at_each_width
    def test_the_selection_follows_through_every_page(self, terminal):
        profile = self.shop()
        self.step(terminal, "2", "iterations", rf"^>.* 120,000 .*shop.c:{LOOP}")
        self.assert_agrees(terminal, ["--loops", profile], rf"shop.c:{LOOP}\b")
        self.step(terminal, "3", r"^ +self .* function", "^>.* 300  price", AT_HOT)
        self.assert_agrees(terminal, ["--functions", profile], " price")
        self.step(terminal, "4", "Callees are below", "^>.* 300 +price", AT_HOT)
        tree = ["--tree", profile]
        self.assert_agrees(terminal, tree, " price", " checkout", " label", " main")
        self.step(terminal, "5", "is called by", "^>.* price", AT_HOT)
        self.assert_agrees(terminal, ["--callers=price", profile], " checkout")
        share = next(row for row in self.annotate(*tree).splitlines() if " price" in row).split()[0]
        self.step(terminal, "6", f"price {share}", "Enter zoom", AT_HOT)
        self.step(terminal, "Tab", rf"^>.* {HOT} +sum")
        self.step(terminal, "Tab", "In price, shop", AT_HOT)
        self.step(terminal, "Tab", rf"^>.* shop.c:{HOT} ")
        self.step(terminal, "/ snprintf Enter 4", "^>.* label", on(f"shop.c:{FORMATS}", "label"))
        self.step(terminal, "Up 1", rf"^>.* shop.c:{HOT} ")

    @at_each_width
    def test_the_tree_opens_closes_folds_and_inverts(self, terminal):
        self.step(terminal, "4 Left", "^>.*- checkout")
        closed = self.step(terminal, "Left", r"^>.*\+ checkout")
        self.assertNotIn(" price", "".join(body(closed)))
        self.step(terminal, "l l", "^>.* price")
        self.step(terminal, "j l l", "^>.* [_a-z]*snprintf.* …")
        self.step(terminal, "a", r"below$", r"^>.*[-+] [_a-z]*snprintf", "vsnprintf")
        self.step(terminal, "Escape g / price Enter i", "Callers are below", "^>.*- price")
        self.assert_agrees(terminal, ["--tree", "--inverted", self.shop()], " price", " checkout")

    @at_each_width
    def test_the_flame_graph_zooms(self, terminal):
        whole = self.step(terminal, "6 Right", on(r"shop.c:\d+", "label"))
        self.assertNotRegex(whole, "(?m)^label")
        zoomed = self.step(terminal, "Enter", "^label", r"^[_a-z]*snprintf", "Enter source")
        self.assertNotIn("price", "".join(body(zoomed)))
        self.step(terminal, "Enter", rf"^>.* {FORMATS} ")
        self.step(terminal, "Escape", "^label")
        terminal.press("Escape")
        terminal.wait_until(lambda screen: screen == whole, whole)
        self.step(terminal, "k", on(r"shop.c:\d+", "checkout"))
        self.step(terminal, "/ pthread_join Enter", "^─.*pthread_join", r"price [\d.]+%")
        self.step(terminal, "Enter", "^[_a-z]*pthread_join")

    @at_each_width
    def test_callers_and_callees_lead_on(self, terminal):
        self.step(terminal, "5 j", "^>.* checkout", on(f"shop.c:{PRICES}", "checkout"))
        self.step(terminal, "Enter", "^>.* checkout.*\n is called by\n.* main")
        self.assert_agrees(
            terminal, ["--callers=checkout", self.shop()], " main", " 300  price", " 300  label"
        )

    @at_each_width
    def test_focus_hide_thread_and_event(self, terminal):
        profile = self.shop()

        def assert_shows(*filters):
            total = self.annotate("--lines", *filters, profile).splitlines()[0].split(": ")[1]
            terminal.wait_for(re.escape(total))

        self.step(terminal, "/ snprintf Enter f", "focus: label", rf"^>.* shop.c:{FORMATS} ")
        assert_shows("--focus=label")
        self.assert_agrees(terminal, ["--lines", "--focus=label", profile], f"shop.c:{FORMATS}")
        self.step(terminal, "u", rf"shop.c:{HOT} ")
        self.step(terminal, "g x", "hidden: price", rf"^>.* shop.c:{PRICES} ")
        self.assert_agrees(terminal, ["--lines", "--hide=price", profile], f"shop.c:{PRICES}")
        self.step(terminal, "Escape t", "^>.* all threads", "thread 2")
        self.step(terminal, "G Enter", rf"^>.* shop.c:{RESTOCKS} ")
        assert_shows("--thread=2")
        self.step(terminal, "Escape v", "^>instructions", "^ wait ")
        terminal.press("/", "wait", "Enter", "Enter")
        assert_shows("--event=wait")

    @at_each_width
    def test_moving_sorting_searching_and_help(self, terminal):
        functions = self.report(self.shop())["functions"]
        count = len(functions)
        self.step(terminal, "3 G", f" {count}/{count} ─")
        self.step(terminal, "Home j j k Down", f" 3/{count} ─")
        page = len(body(terminal.screen())) - 1
        self.step(terminal, "NPage C-f C-b", f" {3 + page}/{count} ─")
        self.step(terminal, "PPage", f" 3/{count} ─")
        most = max(function["calls"] for function in functions)
        self.step(terminal, "s s s", "calls↓", f"^>.* {most:,} ", "Sorted by calls")
        self.step(terminal, "/ CHECKO", "^>.* checkout", "^ /CHECKO")
        self.step(terminal, "z", "No match")
        self.step(terminal, "Escape", f"^>.* {most:,} ", "q quit")
        self.step(terminal, "1 g / sink Enter", rf"^>.* shop.c:{RESTOCKS} ")
        self.step(terminal, "n", rf"^>(?!.* shop.c:{RESTOCKS} ).* sink")
        self.step(terminal, "N", rf"^>.* shop.c:{RESTOCKS} ")
        keys = self.step(terminal, "?", r"open \$EDITOR") + self.step(terminal, "G", "right-click")
        self.assertNotIn("…", keys)
        self.step(terminal, "Escape", rf"^>.* shop.c:{RESTOCKS} ")

    @at_each_width
    def test_the_mouse(self, terminal):
        def click(text, button=0):
            rows = terminal.wait_for(re.escape(text), "q quit").splitlines()
            row = next(number for number, row in enumerate(rows) if text in row)
            terminal.mouse(rows[row].index(text), row, button)

        click(f"shop.c:{FORMATS}")
        terminal.wait_for(rf"^>.* shop.c:{FORMATS} ")
        click(f"shop.c:{FORMATS}")
        terminal.wait_for(rf"^>.* {FORMATS} +snprintf")
        click("snprintf", button=2)
        terminal.wait_for(rf"^>.* shop.c:{FORMATS} ")
        click("functions")
        self.step(terminal, "g", "^>.* price", r" 1/\d+ ─")
        terminal.mouse(5, 5, button=65)
        terminal.wait_for(r" 4/\d+ ─")
        click("incl.")
        terminal.wait_for("incl.↓")
        self.step(terminal, "/ price Enter 4", "^>.* price", "Callees")
        click("- checkout")
        terminal.wait_for(r"^>.*\+ checkout")
        self.step(terminal, "6", "Enter zoom")
        click("price ")
        terminal.wait_for(on(r"shop.c:\d+", "price"))

    def test_the_editor_opens_at_the_line(self):
        editor = self.dir / "my editor"
        editor.write_text('#!/bin/sh\necho "editing $*"; read done\n')
        editor.chmod(0o755)
        editing = self.browse(columns=300, EDITOR=f"'{editor}' --wait")
        self.step(editing, "e", re.escape(f"editing --wait +{HOT} {SHOP}"))
        self.step(editing, "Enter", AT_HOT, "q quit")
        self.step(editing, "Enter g j e", re.escape(f"editing --wait +2 {SHOP}"))


class OtherProfiles(BrowseCase):
    def test_a_comparison(self):
        compared = f"--diff={self.shop(orders=200)}", self.shop()
        before, after = (self.report(self.shop(orders))["total"] for orders in (200, 300))
        for columns in WIDTHS:
            terminal = self.browse(" ".join(map(str, compared)), columns)
            terminal.wait_for(f"{before:,} → {after:,}", rf"^>.* \+.*% .*shop.c:{HOT}", AT_HOT)
            # Below 120 columns the text view rounds as the browser does.
            self.assert_agrees(terminal, ["--lines", *compared], f"shop.c:{HOT}", columns=119)
            self.step(terminal, "3", r"^>.*\+.* price", "incl.")
            self.assert_agrees(terminal, ["--functions", *compared], " price", columns=119)
            self.step(terminal, "4", r"^>.*\+.* price", "Callees")
            self.assert_agrees(terminal, ["--tree", *compared], " checkout", columns=119)
            self.step(terminal, "6", r"price \+\d")
            self.step(terminal, "7", rf"^> *\+.*% .* {HOT} +sum")
            self.step(terminal, "1 f", "focus: price")
            focused = [self.report("--focus=price", self.shop(n))["total"] for n in (200, 300)]
            terminal.wait_for(f"{focused[0]:,} → {focused[1]:,}")
            self.step(terminal, "q", "^status 0")

    def test_another_tools_file(self):
        (self.dir / "foreign").write_text(
            "events: Ticks Bytes\nfn=outer\n0 10 1\n"
            "cfn=inner\ncalls=3 0\n0 90 7\nfn=inner\n0 90 7\n"
        )
        terminal = self.browse("foreign", columns=160)
        terminal.wait_for("^>90.0% .* inner", "^ ! .*estimated")
        self.step(terminal, "Enter", "No machine code")
        self.step(terminal, "2", "No loops are known")
        self.step(terminal, "7", "No source line is known")
        self.step(terminal, "5", "is called by\n 90.0% +90 +3  outer")
        self.step(terminal, "v j Enter", "8 Bytes", "87.5% +7 +3  outer")
        self.step(terminal, "w", "^ Warnings", "estimated")
