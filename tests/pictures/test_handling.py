# SPDX-License-Identifier: GPL-2.0-or-later
"""The page keeps the user's place, answers the keys, and fits narrow windows."""

from pictures import profiles
from pictures.profiles import Call
from pictures.test_browser import SharedBrowserCase

LONG_NAME = "storage::columnar::compressed_dictionary::lookup_or_insert_with_statistics"
LONG_SOURCE = "total += weights[row * stride + column] * activation(inputs[column], bias[row]);"

# The visible elements that pass the window's edge, or are cut off by a scroller within it.
OVERFLOWING = """[...document.querySelectorAll("body *")]
    .filter((it) => it.getClientRects().length && !it.closest("#ruler"))
    .filter((it) => it.getBoundingClientRect().right > innerWidth + 0.5
        || (getComputedStyle(it).overflowX === "auto" && it.scrollWidth > it.clientWidth))
    .map((it) => `${it.tagName} ${it.id} ${it.className}`)"""


def long_and_deep(directory, width=3):
    """`width` small functions beside each other, and a stack of 100."""
    profile = profiles.Profile(directory, command="./app " + "--an-option " * 20)
    profile.function(LONG_NAME, "compressed_dictionary.c", LONG_SOURCE)
    deep = Call(LONG_NAME, 1, {1: 10**10})
    for depth in range(100):
        deep = Call(f"deep{depth}", 1, {}, [deep])
    wide = [Call(f"wide{n}", 1, {1: 1000 + n}) for n in range(width)]
    profile.thread("app", Call("main", 0, {}, [deep, *wide]))
    profile.thread("helper", Call("worker", 0, {1: 100}))
    return profile.write()


class Handling(SharedBrowserCase):
    def test_each_check(self):
        self.run_checks(Handling)

    def check_tables_and_source_keep_their_place(self):
        page = self.show("app.html", long_and_deep(self.dir, 300), fragment="#view=lines")
        page.click("#table .more")
        self.scroll("#table", 7000)
        page.evaluate("document.querySelectorAll('#table .place .link')[270].click()")
        self.assertGreater(self.of("#listing", "scrollTop"), 1000)
        self.scroll("#listing", 500)
        self.keys("t")
        page.setViewportSize({"width": 1200, "height": 700})
        page.waitForSelector("#listing")
        self.assertEqual(self.of("#listing", "scrollTop"), 500)
        page.goBack()
        page.goBack()
        page.waitForSelector("#tab-lines[aria-current=true]")
        self.assertEqual(self.of("#table", "scrollTop"), 7000)
        self.keys("t")
        page.setViewportSize({"width": 1280, "height": 800})
        page.reload()
        self.assertEqual(self.of("#table", "scrollTop"), 7000)
        page.click("#tab-source")
        page.click("#tab-lines")
        self.assertEqual(self.of("#table", "scrollTop"), 7000)
        page.click("#sort-inclusive")
        self.assertEqual(self.of("#table", "scrollTop"), 0)

        page.click("#tab-flame")
        self.scroll("#graph", 900)
        page.reload()
        self.assertEqual(self.of("#graph", "scrollTop"), 900)
        self.assertEqual(self.tip(0.5, 0)[0], "deep56")

    def check_a_filter_stays_in_its_tab(self):
        page = self.show("app.html", profiles.sample(self.dir).write(), fragment="#view=functions")
        page.fill("#search", "emit")
        for tab in ("lines", "source", "flame"):
            page.click(f"#tab-{tab}")
            self.assertEqual((page.inputValue("#search"), page.textContent("#found")), ("", ""))
        page.click("#tab-functions")
        self.assertEqual(self.texts("#table td.function"), ["emit"])

    def check_keys_scroll_at_once_and_focus_is_handed_on(self):
        page = self.show("app.html", long_and_deep(self.dir, 210))

        def focus():
            return page.evaluate("document.activeElement.id || document.activeElement.textContent")

        for tab, scroller in (("flame", "#graph"), ("lines", "#table"), ("source", "#listing")):
            page.click(f"#tab-{tab}")
            if tab == "source":
                page.click("#files >> text=app.c")
                self.assertRegex(focus(), "^file-")
            self.keys("Home", "PageDown")
            self.assertGreater(self.of(scroller, "scrollTop"), 300, tab)
            self.keys("Home")
            self.assertEqual(self.of(scroller, "scrollTop"), 0, tab)
        self.keys("ArrowDown")
        self.assertGreater(self.of("#listing", "scrollTop"), 0)

        self.keys("2")
        self.assertEqual(focus(), "table")
        page.focus("#sort-self")
        self.keys("Enter")
        self.assertEqual(focus(), "sort-self")
        self.keys("/", *"wide", "Enter")
        self.assertEqual(focus(), "table")
        page.focus("#table .more")
        self.keys("Enter")
        self.assertEqual(focus(), "wide9")
        self.keys("Enter")
        self.assertEqual((focus(), page.textContent("#tab-function")), ("function-tables", "wide9"))
        page.goBack()
        page.waitForSelector("#table:focus")

    def check_narrow_windows_show_names_and_code(self):
        page = self.show("app.html", long_and_deep(self.dir), fragment="#view=functions")
        page.click("#table .function .link")
        for width in (1100, 600, 390):
            page.setViewportSize({"width": width, "height": 800})
            for tab in ("flame", "lines", "loops", "functions", "function", "source"):
                with self.subTest(width=width, tab=tab):
                    self.of(f"#tab-{tab}", "click()")
                    if width < 1000:
                        self.assertEqual(page.evaluate(OVERFLOWING), [])
                    self.assertEqual(self.of("html", "scrollWidth"), width)
            page.click("#tab-lines")
            self.assertEqual(self.of("#table", "scrollWidth"), self.of("#table", "clientWidth"))
        for cell, text in ((".function .link", LONG_NAME), (".source", LONG_SOURCE)):
            cell = f"#table td{cell}"
            self.assertEqual(page.innerText(cell), text)
            self.assertEqual(self.of(cell, "scrollWidth"), self.of(cell, "clientWidth"))

    def check_what_is_cut_short_keeps_its_figure(self):
        self.show("app.html", long_and_deep(self.dir), fragment="#view=lines")
        cut = self.of("#table .place > *", "getBoundingClientRect().toJSON()")
        text = self.of("#table .place bdi", "getBoundingClientRect().toJSON()")
        self.assertGreater(text["width"], cut["width"])
        self.assertAlmostEqual(text["right"], cut["right"], delta=1)
        squeezed = self.of("#thread", "offsetWidth")
        self.of("#command", "textContent = ''")
        self.assertEqual(squeezed, self.of("#thread", "offsetWidth"))

        self.show(
            "app.html", profiles.timed_sample(self.dir), fragment="#view=timeline&window=0_905"
        )
        self.assertEqual(self.texts("#ruler span")[-2:], ["0.8k", ""])

    def check_inverted_from_the_start_and_a_tip_that_goes_with_its_graph(self):
        page = self.show("app.html", "--inverted", profiles.sample(self.dir).write())
        self.assertEqual(self.tip(0.1, 1)[0], "sort")
        self.keys("i")
        self.assertFalse(page.isVisible("#tip"))
        page.reload()
        self.assertEqual(self.tip(0.2, 1)[0], "main")

    def check_the_svg_s_title_gives_way_to_the_search(self):
        size = {"width": 800, "height": 600}
        page = self.show(
            "app.svg", f"--diff={long_and_deep(self.dir)}", "app.profile", viewport=size
        )
        page.click("[data-name=main]")
        self.keys("/", *"deep")
        self.assertEqual(page.textContent("#found"), "at least 10G → 10G matched")
        title, found = (
            self.of(it, "getBoundingClientRect().toJSON()") for it in ("#title", "#found")
        )
        self.assertLess(title["right"], found["left"])
        self.assertTrue(page.textContent("#title").startswith("./app --an"))
