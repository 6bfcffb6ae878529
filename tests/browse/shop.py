# SPDX-License-Identifier: GPL-2.0-or-later
"""A profile of programs/shop.c to browse, and reading the browser's screens."""

import re
from pathlib import Path

from support import Case, needs, once

from .terminal import Terminal

SHOP = Path(__file__).with_name("programs") / "shop.c"
WIDTHS = 60, 80, 160
FIGURE = re.compile(r"[<+-]?[\d.,]+[%kMG]?|inlined")


def line_of(remark):
    (number,) = [
        n for n, row in enumerate(SHOP.read_text().splitlines(), 1) if row.endswith(remark)
    ]
    return number


def cells(row):
    return re.split(r"\s{2,}", re.sub(r"^>|[█▌]", " ", row).strip())


def figures(row):
    return [cell for cell in cells(row) if FIGURE.fullmatch(cell)]


def body(screen):
    """The rows above the rule, less the heading and the tabs."""
    return re.split(r"^─", screen, flags=re.M)[0].splitlines()[2:]


def on(place, function):
    """A pattern for the rule, which names the selection on every page."""
    return rf"^─ {place} {function} ─"


@needs("tmux")
class BrowseCase(Case):
    def shop(self, orders=300):
        def make(directory):
            flags = "-O1", "-g", "-pthread", f"-DORDERS={orders}"
            self.run_command("cc", *flags, SHOP, "-o", "shop", cwd=directory)
            record = "flamegrind", "-q", "--flamegrind-out-file=profile", "./shop"
            self.run_command(*record, cwd=directory)

        return once("shop", orders, make=make) / "profile"

    def terminal(self, command, columns=80, rows=30, **env):
        terminal = Terminal(self.dir, command, columns, rows, env)
        self.addCleanup(terminal.close)
        return terminal

    def browse(self, arguments=None, columns=80, rows=30, **env):
        command = f"flamegrind_annotate --browse {arguments or self.shop()}"
        terminal = self.terminal(command, columns, rows, **env)
        terminal.wait_for("q quit")
        return terminal

    def step(self, terminal, keys, *patterns):
        terminal.press(*keys.split())
        return terminal.wait_for(*patterns)

    def assert_agrees(self, terminal, arguments, *keys, columns=300):
        """The row that holds each key has figures, which a text view gives too, in that order."""
        text = self.annotate(*arguments, env={"COLUMNS": str(columns)})

        def row_with(key, rows):
            return next((figures(row) for row in rows if re.search(key, row) and figures(row)), [])

        expected = {key: row_with(key, text.splitlines()) for key in keys}

        def agrees(screen):
            for key, printed in expected.items():
                shown, rest = row_with(key, body(screen)), iter(printed)
                if not shown or not all(f in rest for f in shown):
                    return False
            return True

        terminal.wait_until(agrees, expected)
