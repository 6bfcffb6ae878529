#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Make the manual's pictures of the browser, from its real screens.

Usage, with the commands, rustc and tmux on PATH: tests/browse/picture.py [dark|light] [DIRECTORY]
"""

import html
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from browse.terminal import Terminal  # noqa: E402

DOCS = Path(__file__).resolve().parents[2] / "docs"
CELL_WIDTH, CELL_HEIGHT, MARGIN = 8.4, 18, 12
# Each picture's name, the keys that lead to it, and the sign that they have been taken.
PICTURES = [("browser", "", "Enter source"), ("browser-flame", "6ajjj", "^─.*any")]
THEMES = {
    "dark": {
        "text": "#d8dee4",
        "back": "#161b22",
        31: "#ff7b72",
        32: "#56d364",
        35: "#d2a8ff",
        36: "#56d4dd",
    },
    "light": {
        "text": "#1f2328",
        "back": "#ffffff",
        31: "#cf222e",
        32: "#116329",
        35: "#8250df",
        36: "#1b7c83",
    },
}
FLAGS = {1: "bold", 2: "dim", 4: "underline", 7: "reverse"}
UNSET = {22: ("bold", "dim"), 24: ("underline",), 27: ("reverse",), 39: ("text",), 49: ("back",)}


def xterm_color(number: int) -> str:
    if number >= 232:
        return "#" + f"{8 + 10 * (number - 232):02x}" * 3
    levels = ((number - 16) // 36, (number - 16) // 6 % 6, (number - 16) % 6)
    return "#" + "".join(f"{level and 55 + 40 * level:02x}" for level in levels)


def restyled(style: dict, parameters: str, theme: dict) -> dict:
    """The style after one escape sequence."""
    style, codes = dict(style), iter(int(code or 0) for code in parameters.split(";"))
    for code in codes:
        if code == 0:
            style = {}
        elif code in (38, 48):
            next(codes)
            style["text" if code == 38 else "back"] = xterm_color(next(codes))
        elif code in FLAGS:
            style[FLAGS[code]] = True
        elif code in UNSET:
            style = {name: value for name, value in style.items() if name not in UNSET[code]}
        else:
            style["text"] = theme[code]
    return style


def draw_run(text: str, column: int, row: int, style: dict, theme: dict) -> list[str]:
    ink, paper = style.get("text", theme["text"]), style.get("back", theme["back"])
    if "reverse" in style:
        ink, paper = paper, ink

    def box(
        start: float, cells: float, color: str, top: float = 0, height: float = CELL_HEIGHT
    ) -> str:
        return (
            f'<rect x="{(column + start) * CELL_WIDTH:.1f}" y="{row * CELL_HEIGHT + top}"'
            f' width="{cells * CELL_WIDTH:.1f}" height="{height}" fill="{color}"/>'
        )

    shapes = [box(0, len(text), paper)] if paper != theme["back"] else []
    look = f'fill="{ink}"' + ' font-weight="bold"' * ("bold" in style)
    look += ' opacity=".6"' * ("dim" in style) + ' text-decoration="underline"' * (
        "underline" in style
    )
    for word in re.finditer(r"[█▌]+|[^ █▌]+", text):
        if word[0][0] in "█▌":
            shapes.append(
                box(word.start(), len(word[0]) - word[0].count("▌") / 2, ink, 2, CELL_HEIGHT - 4)
            )
            continue
        shapes.append(
            f'<text x="{(column + word.start()) * CELL_WIDTH:.1f}" y="{row * CELL_HEIGHT + 14}"'
            f' textLength="{len(word[0]) * CELL_WIDTH:.1f}" {look}>{html.escape(word[0])}</text>'
        )
    return shapes


def as_svg(screen: str, columns: int, theme: dict) -> str:
    """A picture of what `tmux capture-pane -e` printed."""
    shapes, style, rows = [], {}, screen.splitlines()
    for row, line in enumerate(rows):
        column = 0
        for index, part in enumerate(re.split(r"\033\[([0-9;]*)m", line)):
            if index % 2:
                style = restyled(style, part, theme)
            elif part:
                shapes += draw_run(part, column, row, style, theme)
                column += len(part)
    width, height = round(columns * CELL_WIDTH) + 2 * MARGIN, len(rows) * CELL_HEIGHT + 2 * MARGIN
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-size="14"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
        f'<rect width="{width}" height="{height}" rx="8" fill="{theme["back"]}"/>',
        f'<g transform="translate({MARGIN} {MARGIN})" shape-rendering="crispEdges">',
        *shapes,
        "</g></svg>\n",
    ])  # fmt: skip


def main() -> None:
    theme = THEMES[sys.argv[1] if sys.argv[1:] else "dark"]
    pictures, columns = Path(sys.argv[2]) if sys.argv[2:] else DOCS, 104
    with tempfile.TemporaryDirectory() as directory:
        shutil.copy(DOCS / "examples" / "logstats.rs", directory)
        subprocess.run(["rustc", "-O", "-g", "logstats.rs"], cwd=directory, check=True)
        terminal = Terminal(directory, "flamegrind --browse ./logstats", columns, rows=26)
        try:
            for name, keys, sign in PICTURES:
                terminal.press(*keys)
                terminal.wait_for(sign, "q quit")
                picture = as_svg(terminal.screen(styled=True), columns, theme)
                (pictures / f"{name}.svg").write_text(picture)
        finally:
            terminal.close()


if __name__ == "__main__":
    main()
