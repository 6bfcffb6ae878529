# SPDX-License-Identifier: GPL-2.0-or-later
"""Every row of the page's tables, and where its link leads, against --json and the text views."""

import json
import re
from collections import Counter

from pictures.programs import profile_example, profile_logstats, profile_orders
from pictures.test_browser import PictureCase
from support import needs

# The rows under an element. A value is its exact figure, and the share beside it if it has one.
ROWS_IN = r"""(element) => {
    const more = element.querySelector(".more");
    while (more && !more.hidden) more.click();
    const names = [...element.querySelectorAll("th")].map((cell) => cell.textContent);
    return [...element.querySelectorAll("tbody tr")].map((row) => {
        const text = (selector) => row.querySelector(selector)?.textContent ?? "";
        const exact = {}, share = {};
        row.querySelectorAll(".number").forEach((cell, at) => {
            exact[names[at]] = (cell.title || cell.firstChild?.textContent || "0").split(" ")[0];
            share[names[at]] = cell.querySelector(".share")?.textContent ?? "";
        });
        return {
            exact, share, name: text(".function .link"), place: text(".place"),
            title: row.querySelector(".function .link")?.title ?? "",
            source: text(".source > code"), was: text(".was code"), remark: text(".remark"),
        };
    });
}"""

# A tab's rows, each with the first figure of the view that its link opens. Equal links are followed
# once. Hidden and with no history, the page takes hundreds of steps quickly.
ROWS_OF_TAB = """(tab, rowsIn) => {
    document.body.hidden = true;
    history.pushState = () => {};
    document.querySelector(`#tab-${tab}`).click();
    const reached = (window.reached ??= new Map());
    const rows = rowsIn(document.querySelector("#table"));
    document.querySelectorAll("#table tbody tr").forEach((row, at) => {
        const link = row.querySelector(".function .link");
        const key = link && link.textContent + link.title;
        if (link && !reached.has(key)) {
            link.click();
            reached.set(key, document.querySelector(".figures").firstChild.textContent);
        }
        rows[at].reached = reached.get(key) ?? null;
    });
    document.querySelector("#tab-source").click();
    document.body.hidden = false;
    return JSON.stringify(rows);
}"""

LONGEST_NAME = 500  # the page cuts longer ones


def number(text):
    return int(text.replace(",", "").replace("−", "-"))


def full_name(row):
    return row["title"].split("\n")[0][:LONGEST_NAME]


def line_number(row):
    found = re.search(r":(\d+)(–\d+)?$", row["place"])
    return int(found[1]) if found else 0


def squeezed(*cells):
    return " ".join(" ".join(cell for cell in cells if cell).split())


class RowsCase(PictureCase):
    def open(self, *arguments):
        self.arguments = arguments
        self.show("page.html", *arguments)
        self.json = self.report("--top=0", "--threshold=0", *arguments)

    def rows_in(self, selector):
        return self.page.evaluate(f"({ROWS_IN})(document.querySelector({selector!r}))")

    def table(self, name):
        rows = json.loads(self.page.evaluate(f"({ROWS_OF_TAB})({name!r}, {ROWS_IN})"))
        self.assertTrue(rows)
        return rows

    def text(self, view):
        """A text view's lines, uncut, and with single spaces."""
        whole = ("--top=0", "--threshold=0", *self.arguments)
        text = self.annotate(view, *whole, env={"COLUMNS": "1000"})
        return [squeezed(line) for line in text.splitlines()]

    def assert_in_order(self, patterns, lines):
        """Each pattern matches a line of its own, in the same order."""
        rest = iter(lines)
        for pattern in patterns:
            self.assertTrue(any(re.fullmatch(pattern, line) for line in rest), pattern)


class OneProfile(RowsCase):
    def check_links(self, rows):
        total = self.json["total"]
        figures = {}
        for it in self.json["functions"]:
            share = f"{100 * it['inclusive'] / total:.1f}%"
            share = "<0.1%" if share == "0.0%" else share
            figure = f"{share} inclusive: {it['inclusive']:,} instruction"
            figures.setdefault(it["name"][:LONGEST_NAME], set()).add(figure)
        for row in rows:
            if row["title"]:
                self.assertIn(row["reached"].rstrip("s"), figures[full_name(row)], row)
            else:
                self.assertEqual((row["place"], row["reached"]), ("(no line)", None))

    def check_functions(self):
        rows = self.table("functions")
        keys = ("self", "own", "inclusive", "calls")
        self.assertEqual(
            [
                (full_name(row), *(number(row["exact"].get(key, "0")) for key in keys))
                for row in rows
            ],
            [(it["name"][:LONGEST_NAME], *map(it.get, keys)) for it in self.json["functions"]],
        )
        self.check_links(rows)
        for row in rows:
            self.assertIn(f"inclusive: {row['exact']['inclusive']} ", row["reached"])
        lines = []
        for row in rows:
            exact, share = row["exact"], row["share"]
            calls = exact.get("calls", "0").removeprefix("0")
            cells = (share["self"] or "0.0%", exact["self"], share["inclusive"], share.get("own"))
            lines.append(re.escape(squeezed(*cells, calls, row["name"], row["place"])))
        self.assert_in_order(lines, self.text("--functions"))

    def check_lines(self):
        rows = self.table("lines")
        keys = {"own": "own", "self": "self", "inclusive": "inclusive", "runs": "executions"}
        self.assertEqual(
            [
                (line_number(row), *(number(row["exact"].get(key, "0")) for key in keys))
                for row in rows
            ],
            [(it["line"], *(it[key] or 0 for key in keys.values())) for it in self.json["lines"]],
        )
        for row, it in zip(rows, self.json["lines"]):
            if it["file"] != "???":
                self.assertEqual(full_name(row), it["function"][:LONGEST_NAME])
        self.check_links(rows)
        first = "own" if "own" in rows[0]["exact"] else "self"
        lines = [
            re.escape(squeezed(row["share"][first], row["exact"][first], row["share"]["inclusive"]))
            + rf"( \S+)? {re.escape(row['place'])}( .*)?{re.escape(squeezed(row['source']))}"
            for row in rows
            if row["share"][first]
        ]
        self.assert_in_order(lines, self.text("--lines"))
        return rows

    def check_loops(self):
        """The page does not look for loops in functions under a millionth of the total."""
        rows = self.table("loops")
        keys = ("inclusive", "self", "entries", "iterations")
        shown = Counter((full_name(row), *(number(row["exact"][k]) for k in keys)) for row in rows)
        known = Counter(
            (it["function"][:LONGEST_NAME], *map(it.get, keys)) for it in self.json["loops"]
        )
        self.assertFalse(shown - known)
        self.assertFalse([it for it in known - shown if it[1] > self.json["total"] / 1e6])
        self.check_links(rows)
        lines = []
        for row in rows:
            exact, share = row["exact"], row["share"]
            cells = (share["inclusive"], share["self"], exact["entries"], exact["iterations"])
            each = "" if exact["each"] == "0" else exact["each"]
            start = squeezed(*cells, each, row["place"].replace("–", "-"))
            lines.append(f"{re.escape(start)} .*{re.escape(squeezed(row['source']))}")
        self.assert_in_order(lines, self.text("--loops"))
        return rows

    def check_every_table(self):
        self.assertEqual(self.texts("#caveats p"), self.json["messages"])
        self.check_functions()
        return self.check_lines(), self.check_loops()

    def check_function(self, name):
        """Its own view has the rows of --callers, and the lines of --json."""
        self.page.click("#tab-functions")
        self.page.fill("#search", name)
        self.page.click("#table .function .link")
        calls = self.rows_in("#function-parts > :nth-last-child(3)")
        calls += self.rows_in("#function-parts > :last-child")
        lines = []
        for row in calls:
            count = row["remark"] or row["exact"]["calls"]
            cells = (row["share"]["inclusive"], row["exact"]["inclusive"], count, row["name"])
            lines.append(re.escape(squeezed(*cells, row["place"], row["source"])))
        text = self.text(f"--callers={name}")
        start = next(at for at, line in enumerate(text) if " called by " in line)
        self.check_nearest_lines(text[:start])
        text = text[start:]
        self.assert_in_order(lines, text)
        self.assertEqual(len(lines), sum(bool(re.match(r"\S+% [\d,]+ ", it)) for it in text))
        return self.rows_in("#function-parts > :nth-last-child(2)")

    def check_nearest_lines(self, text):
        is_listed = any(" nearest of yours " in line for line in text)
        self.assertEqual(self.texts("#function-parts h2")[0].startswith("Nearest"), is_listed)
        lines = []
        for row in self.rows_in("#function-parts > :first-child") if is_listed else []:
            exact, calls = row["exact"], row["exact"]["calls"].removeprefix("0")
            cells = (row["share"]["inclusive"], exact["inclusive"], calls, row["name"])
            lines.append(squeezed(*cells, row["place"], row["source"]))
        self.assertEqual(lines, [it for it in text if re.match(r"\S+% [\d,]+ ", it)])

    @needs("g++")
    def test_cpp(self):
        self.open("--focus=main", profile_orders(self))
        self.check_every_table()
        self.check_function("_M_lower_bound")
        self.check_function("_M_erase")
        hot = {line_number(row): row["exact"]["inclusive"] for row in self.check_function("price")}
        ours = [it for it in self.json["lines"] if it["function"].startswith("price")]
        self.assertEqual(hot, {it["line"]: f"{it['inclusive']:,}" for it in ours})

    @needs("rustc")
    def test_rust(self):
        self.open("--focus=logstats::main", profile_logstats(self))
        _, loops = self.check_every_table()
        self.assertEqual(loops[1]["place"], "└ logstats.rs:43")
        self.assertIn("seen.contains", loops[1]["source"])
        self.assertGreater(float(loops[1]["exact"]["each"]), 1)

    def test_stripped(self):
        self.open(profile_example(self, "demo.c", "cc", "-O2", "-s"))
        lines, _ = self.check_every_table()
        self.assertEqual((lines[0]["place"], lines[0]["name"]), ("(no line)", ""))


@needs("g++")
class Compared(RowsCase):
    def test_a_fixed_program(self):
        self.base = profile_orders(self)
        self.open("--focus=main", f"--diff={self.base}", profile_orders(self, fixed=True))
        self.check_a_removed_library_call_leads_to_the_line_that_changed()
        self.check_every_row()

    def figures(self, row, *keys):
        return (full_name(row), *(number(row["exact"][key]) for key in keys))

    def check_links(self, rows):
        ends = {}
        for it in self.json["functions"]:
            end = f"{it['base_inclusive']:,} → {it['inclusive']:,} instruction"
            ends.setdefault(it["name"][:LONGEST_NAME], set()).add(end)
        for row in rows:
            self.assertIn(row["reached"].split(": ")[1].rstrip("s"), ends[full_name(row)])

    def check_text(self, view, rows, change, rest):
        """The text views leave out what did not change."""
        lines = []
        for row in rows:
            exact = row["exact"]
            cells = (exact[change], row["share"][change], exact["before"], exact["after"])
            if exact[change] != "0":
                lines += [re.escape(squeezed(*cells).replace("−", "-")) + rest(row)]
            if row["was"] and exact[change] != "0":
                lines += [re.escape(squeezed("was:", row["was"]))]
        self.assert_in_order(lines, self.text(view))

    def check_every_row(self):
        rows = self.table("functions")
        self.assertEqual(
            [
                self.figures(row, "self change", "before", "after", "inclusive change")
                for row in rows
            ],
            [
                (it["name"][:LONGEST_NAME], it["change"], it["base_self"], it["self"])
                + (it["inclusive"] - it["base_inclusive"],)
                for it in self.json["functions"]
            ],
        )
        self.check_links(rows)
        self.check_text(
            "--functions", rows, "self change", lambda it: f" .*{re.escape(it['name'])}.*"
        )

        rows = self.table("lines")
        self.assertEqual(
            [self.figures(row, "own change", "before", "after") for row in rows],
            [
                (it["function"][:LONGEST_NAME], it["change"], it["base_own"], it["own"])
                for it in self.json["lines"]
            ],
        )
        self.check_links(rows)
        self.check_text("--lines", rows, "own change", lambda it: f" {re.escape(it['place'])} .*")
        self.assertEqual(rows[0]["was"], "Catalogue catalogue = shared;")

    def check_a_removed_library_call_leads_to_the_line_that_changed(self):
        self.assertEqual(self.page.textContent("#base"), f"Before is {self.base}")
        self.page.click("#fold")
        self.page.mouse.click(*self.point("#graph", 0.1, 4))
        self.assertRegex(self.page.innerText("#frame"), r"^std::map.*::map\(.*(\n.*)+removed −8\d,")
        self.assertIn("Changed lines of price", self.page.textContent("#hot-lines h2"))
        first = self.rows_in("#hot-lines")[0]
        self.assertRegex(first["place"], r"orders.cpp:23$")
        self.assertEqual(first["source"], "const Catalogue &catalogue = shared;")
        self.assertEqual(first["was"], "Catalogue catalogue = shared;")

        self.page.fill("#search", "_M_copy")
        copies = [it for it in self.json["functions"] if "::_M_copy" in it["name"]]
        cost = f"{max(it['base_inclusive'] for it in copies) / 1e6:.1f}M"
        self.assertEqual(self.page.textContent("#found"), f"{cost} → 0 matched (−{cost})")
        self.page.click("#tab-source")
        self.assertEqual(self.texts("#listing .was")[0], "was: Catalogue catalogue = shared;")
