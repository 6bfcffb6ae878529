# SPDX-License-Identifier: GPL-2.0-or-later
"""The page and the SVG give the terminal's rows, places and warnings."""

import re

from pictures.test_browser import SharedBrowserCase
from pictures.test_files import page_data, svg_texts
from support import Case, needs

NESTED = """\
#include <numeric>
#include <vector>

volatile long sink;
volatile int width = 500;

int main() {
    std::vector<long> cells(width, 3);
    for (int round = 0; round < 200; round++) {
        cells[round] = sink;
        sink = std::accumulate(cells.begin(), cells.end(), 0L);
    }
}
"""


def record(case, name, *flags, source=NESTED):
    """An unsealed profile of the program `app`."""
    (case.dir / "app.cpp").write_text(source)
    case.run_command("g++", "-O1", *flags, "app.cpp", "-o", "app")
    case.valgrind(f"--flamegrind-out-file={name}", "./app")
    return name


@needs("g++")
class Warnings(Case):
    def assert_pictures_say(self, sentences, *arguments):
        page = page_data(self.annotate("--html", *arguments))
        self.assertEqual(page["scopes"][0]["caveats"], sentences)
        rows = svg_texts(self.annotate("--svg", *arguments))
        self.assertIn(" ".join(sentences), " ".join(row for row in rows if row))

    def test_a_rebuilt_binary(self):
        old = record(self, "old", "-g")
        new = record(self, "new", "-g", source=NESTED.replace("200", "300"))
        compared = self.report(f"--diff={old}", new)["caveats"]
        self.assertIn("Before: app was rebuilt or removed", compared[0])
        self.assert_pictures_say(compared, f"--diff={old}", new)
        alone = self.report(old)["messages"]
        self.assertIn("app has been rebuilt since the run", alone[0])
        self.assert_pictures_say(alone, old)

    def test_a_binary_without_lines(self):
        messages = self.report(record(self, "profile"))["messages"]
        self.assertIn("app has no debug information", messages[0])
        self.assert_pictures_say(messages, "profile")


@needs("g++")
class Rows(SharedBrowserCase):
    def test_each_check(self):
        self.run_checks(Rows)

    def check_a_library_loop_stands_at_your_line_inside_your_loop(self):
        self.show("page.html", record(self, "profile", "-g"), fragment="#view=loops")
        outer, inner = [row for row in self.rows("#table tbody tr") if "app.cpp" in row[6]][:2]
        self.assertEqual((outer[2:4], outer[6]), (["1", "200"], "app.cpp:9–11"))
        self.assertEqual((inner[2:4], inner[6]), (["200", "100,000"], "└ app.cpp:11"))
        self.assertEqual(inner[7], NESTED.splitlines()[10].strip())
        text = self.annotate("--loops", "profile")
        self.assertRegex(text, rf"200 +100,000 +{re.escape(inner[4])} +└ app.cpp:11 ")

    def check_the_cost_at_no_line_is_no_one_function_s(self):
        self.show("page.html", record(self, "profile"), fragment="#view=lines")
        (row,) = [row for row in self.rows("#table tbody tr") if "(no line)" in row]
        self.assertEqual(row[-3:], ["", "(no line)", ""])
        cost = re.search(r"([\d,]+) +\S+% +\(no line\)", self.annotate("--lines", "profile"))[1]
        self.assertTrue(row[0].startswith(cost), (row, cost))

        self.page.click("#tab-flame")
        self.assertEqual(self.rows("#hot-lines tbody tr")[0][:2], [row[0], "(no line)"])
        self.assertEqual(self.texts("#caveats p"), self.report("profile")["messages"])
        self.assertIn("app has no debug information", self.page.innerText("#caveats"))

    def check_a_program_that_sleeps_has_the_terminal_s_warning(self):
        record(self, "profile", "-g", source="#include <unistd.h>\nint main() { sleep(1); }")
        self.show("page.html", "profile")
        self.assertIn("--event=wait", self.page.innerText("#caveats"))
        self.assertEqual(self.texts("#caveats p"), self.report("profile")["messages"])
