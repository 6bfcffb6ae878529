# SPDX-License-Identifier: GPL-2.0-or-later
"""The SVG and the page in real Chromium, driven as a user would."""

from pictures import profiles
from pictures.browser import BrowserCase
from pictures.profiles import NASTY, NASTY_FILE, NASTY_NAME, NASTY_SOURCE
from pictures.programs import profile_inlined

ROW_HEIGHT = 20


class PictureCase(BrowserCase):
    nudged = False

    def show(self, name, *arguments, fragment="", **options):
        self.annotate("-o", name, *arguments)
        self.page = self.browse((self.dir / name).as_uri() + fragment, **options)
        return self.page

    def of(self, selector, member):
        return self.page.evaluate(f"document.querySelector({selector!r}).{member}")

    def rows(self, selector):
        """Each table row's cells, as text."""
        cells = "(row) => [...row.cells].map((cell) => cell.textContent)"
        return self.page.evaluate(f"[...document.querySelectorAll({selector!r})].map({cells})")

    def texts(self, selector):
        found = f"[...document.querySelectorAll({selector!r})]"
        return self.page.evaluate(f"{found}.map((element) => element.textContent)")

    def scroll(self, selector, top):
        """Scroll, and wait until the URL has it."""
        self.of(selector, f"scrollTop = {top}")
        self.await_fragment(f"scroll={top}")

    def point(self, chart, share, row):
        box = self.of(chart, "getBoundingClientRect().toJSON()")
        return box["x"] + share * self.of(chart, "clientWidth"), box["y"] + (row + 0.5) * ROW_HEIGHT

    def tip(self, share, row, chart="#graph"):
        """The tooltip's lines at a share of a chart's width."""
        x, y = self.point(chart, share, row)
        self.nudged = not self.nudged  # Firefox reports no move to where the pointer is
        self.page.mouse.move(x, y + self.nudged)
        return self.page.innerText("#tip").splitlines() if self.page.isVisible("#tip") else [None]

    def pixel(self, share, row):
        """The colour drawn at the top of a row of the flame graph, clear of any label."""
        x, y = share * self.of("#graph canvas", "width"), row * ROW_HEIGHT + 3
        return self.of(
            "#graph canvas", f"getContext('2d').getImageData({x}, {y}, 1, 1).data.join()"
        )

    def drag(self, chart, start, end, row):
        self.page.mouse.move(*self.point(chart, start, row))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(chart, end, row), {"steps": 3})
        self.page.mouse.up()

    def wheel(self, chart, share, amount):
        self.page.mouse.move(*self.point(chart, share, 0))
        self.page.mouse.wheel(0, amount)
        self.await_fragment("zoom=|window=")

    def await_fragment(self, pattern):
        # The page's security policy forbids the eval that Playwright's waitForFunction needs.
        poll = f"setInterval(() => /{pattern}/.test(location.hash) && done(), 10)"
        self.page.evaluate(f"new Promise((done, fail) => ({poll}, setTimeout(fail, 30000)))")

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


class SharedBrowserCase(PictureCase):
    """A browser takes longer to start than most checks to run, so these share one."""

    def browse(self, address, viewport=None):
        self.page.goto("about:blank")
        self.page.setViewportSize(viewport or {"width": 1280, "height": 800})
        self.browser.requests()
        self.page.goto(address)
        return self.page

    def run_checks(self, *checks):
        """Each is a function of the test, or a class that stands for its `check_` methods."""
        self.page = super().browse("about:blank")
        for it in checks:
            names = [name for name in vars(it) if name.startswith("check_")]
            for check in [getattr(it, name) for name in names] or [it]:
                with self.subTest(check.__name__):
                    check(self)
                    self.assertEqual(self.browser.errors(), [])


class Svg:
    def check_hover_zoom_and_search(self):
        def width(name):
            return self.of(f"[data-name={name}] rect", "getBoundingClientRect().width")

        page = self.show("app.svg", profiles.sample(self.dir).write())
        page.hover("[data-name=emit]")
        self.assertEqual(page.textContent("#details"), "emit: 20.0%, 200 instructions")
        whole = width("all")
        self.assertAlmostEqual(width("emit"), whole / 5, delta=1)
        page.click("[data-name=emit]")
        self.assertEqual((width("emit"), width("parse")), (whole, 0))
        page.click("#reset")
        self.assertAlmostEqual(width("parse"), whole * 0.6, delta=1)
        self.keys("/", *"sort")
        self.assertEqual(page.textContent("#found"), "45.0% matched")
        self.keys(*"|parse")
        self.assertEqual(page.textContent("#found"), "65.0% matched")
        self.assertEqual(page.evaluate("document.querySelectorAll('.match').length"), 3)

    def check_comparison_with_markup_in_the_dark(self):
        before, after = profiles.nasty(self.dir, 600), profiles.nasty(self.dir)
        page = self.show("app.svg", "--full-names", f"--diff={before}", after)
        page.emulateMedia({"colorScheme": "dark"})
        page.click("[data-name^=name]")
        self.assertEqual(page.textContent("[data-name^=name] text"), NASTY_NAME)
        self.assertIn("+50.0%, 600 → 900 instructions", page.textContent("#details"))
        paper = page.evaluate("getComputedStyle(document.querySelector('.paper')).fill")
        self.assertEqual(paper, "rgb(21, 23, 28)")
        page.emulateMedia({"colorScheme": "light"})


class FlameGraph:
    def check_hover_click_wheel_and_drag(self):
        page = self.show("app.html", profiles.sample(self.dir).write())
        costs = ["20.0% inclusive: 200 instructions", "15.0% self: 150 instructions"]
        tip = self.tip(0.7, 2)
        self.assertEqual((tip[0], tip[2:]), ("emit", costs))
        self.assertNotEqual(self.pixel(0.3, 2), self.pixel(0.3, 3))

        page.mouse.click(*self.point("#graph", 0.3, 2))
        self.assertEqual((self.tip(0.95, 2)[0], self.tip(0.65, 3)[0]), ("parse", "sort"))
        hot = [tuple(row) for row in self.rows("#hot-lines tbody tr")]
        wanted = [("40040.0%", 12, 3), ("15015.0%", 14, 5), ("505.0%", 10, 1)]
        self.assertEqual(hot, [(s, f"app.c:{n}", f"step_{i}_of_parse();") for s, n, i in wanted])

        page.click("#reset")
        self.wheel("#graph", 0, -347)
        self.assertEqual([self.tip(x, 3)[0] for x in (0.78, 0.82)], ["sort", None])
        self.drag("#graph", 0.9, 0.1, 2)
        self.assertEqual([self.tip(x, 2)[0] for x in (0.38, 0.42)], ["parse", "emit"])
        self.assertLessEqual(set(self.browser.requests()), {(self.dir / "app.html").as_uri()})

    def check_keys_search_and_the_fragment(self):
        page = self.show("app.html", profiles.sample(self.dir).write())
        self.keys("ArrowDown", "ArrowDown", "ArrowRight", "Enter")
        self.assertEqual((page.textContent("#frame .name"), self.tip(0.1, 2)[0]), ("emit", "emit"))
        unmatched = self.pixel(0.1, 3)
        self.keys("/", *"sort", "Enter")
        self.assertEqual(page.textContent("#found"), "45.0% matched")
        self.assertNotEqual(self.pixel(0.1, 3), unmatched)

        self.await_fragment("search=sort")
        page.reload()
        self.assertEqual((page.inputValue("#search"), self.tip(0.1, 2)[0]), ("sort", "emit"))
        self.keys("Escape", "i")
        self.assertEqual(self.tip(0.1, 1)[2], "45.0% self: 450 instructions")
        self.assertEqual(self.tip(0.42, 2)[0], "emit")
        page.goBack()
        page.waitForSelector("#top-down[aria-pressed=true]")
        self.assertEqual(self.tip(0.1, 1)[0], "main")

    def check_search_counts_frames_that_are_left_out(self):
        page = self.show("app.html", "--threshold=15", profiles.sample(self.dir).write())
        self.assertIn("15.0% of the total", page.textContent("#note"))
        page.fill("#search", "sort")
        self.assertEqual(page.textContent("#found"), "45.0% matched")
        page.fill("#search", "sort|parse")
        self.assertEqual(page.textContent("#found"), "at least 60.0% matched")

    def check_threads_events_themes_and_a_spoilt_fragment(self):
        spoilt = "#view=no&thread=9&event=x&function=1e9&scroll=x"
        spoilt += "&zoom=x_y&frame=length&sort=constructor&range=9_1&file=-4"
        page = self.show("app.html", profiles.timed_sample(self.dir), fragment=spoilt)
        self.keys("2", "3", "4", "5", "6", "1")
        page.selectOption("#thread", {"label": "thread 2: helper (10.0%)"})
        self.assertEqual(self.tip(0.5, 1)[::2], ["worker", "100.0% inclusive: 100 instructions"])
        page.selectOption("#event", "wait")
        self.assertEqual(page.textContent("#caveats"), "This thread has no waiting.")
        page.selectOption("#thread", {"label": "thread 1: app (100.0%)"})
        self.assertEqual(self.tip(0.5, 2)[::2], ["emit", "100.0% inclusive: 2.5 ms waiting"])

        light = self.pixel(0.5, 1)
        page.click("#theme")
        dark = self.pixel(0.5, 1)
        self.assertNotEqual(dark, light)
        page.emulateMedia({"colorScheme": "dark"})
        page.goto((self.dir / "app.html").as_uri())
        self.assertEqual(self.pixel(0.5, 1), dark)
        page.emulateMedia({"colorScheme": "light"})

    def check_comparison(self):
        before, after = profiles.changed_pair(self.dir)
        page = self.show("app.html", f"--diff={before}", after)
        self.assertEqual(page.textContent("#total b"), "−12.5%")
        self.assertEqual(self.tip(0.6, 2)[::2], ["gone", "removed −300 instructions"])
        self.assertEqual(self.tip(0.8, 2)[::2], ["grew", "+100.0% +100 instructions"])
        for share, is_red in ((0.6, False), (0.85, True)):
            red, _, blue, _ = map(int, self.pixel(share, 2).split(","))
            self.assertGreater(red - blue if is_red else blue - red, 80)
        for tab in ("#tab-lines", "#tab-functions"):
            page.click(tab)
            first = self.rows("#table tbody tr")[0]
            self.assertEqual((first[:3], "gone" in first), (["−300−37.5%", "300", ""], True))


class Tables:
    def check_sort_filter_and_source(self):
        page = self.show("app.html", profiles.sample(self.dir).write(), fragment="#view=functions")
        names = "[...document.querySelectorAll('td.function')].map((cell) => cell.textContent)"
        self.assertEqual(page.evaluate(names)[:3], ["sort", "parse", "emit"])
        page.click("th >> text=inclusive")
        self.assertEqual(page.evaluate(names), ["main", "parse", "sort", "emit", "worker"])
        page.click("th >> text=inclusive")
        self.assertEqual(page.evaluate(names), ["worker", "emit", "sort", "parse", "main"])
        page.click("th >> text=function")
        self.assertEqual(page.evaluate(names), ["emit", "main", "parse", "sort", "worker"])

        page.click("#tab-lines")
        self.assertEqual(self.rows("#table tbody tr")[0][0], "40040.0%")
        page.fill("#search", "step_5")
        self.assertEqual(page.evaluate(names), ["parse"])
        page.click("#table >> text=app.c:14")
        target = self.rows("#listing .target")[0]
        self.assertEqual((target[0], target[-2:]), ("15015.0%", ["14", "step_5_of_parse();"]))
        self.assertEqual(len(self.rows("#listing tbody tr")), 36)

    def check_loops_of_a_real_program(self):
        self.show("app.html", profile_inlined(self), fragment="#view=loops")
        stir = next(row for row in self.rows("#table tbody tr") if row[5] == "stir")
        self.assertEqual(stir[2:4], ["1", "300,000"])
        self.assertIn("sink * 31", stir[-1])

    def check_markup_stays_text(self):
        page = self.show("app.html", "--full-names", profiles.nasty(self.dir))
        self.assertEqual(page.textContent("#command"), f"./app {NASTY}")
        self.assertEqual(self.tip(0.5, 2)[0], NASTY_NAME)
        page.click("#tab-lines")
        row = self.rows("#table tbody tr")[0]
        self.assertEqual(row[-3:], [NASTY_NAME, f"{self.dir}/{NASTY_FILE}:1", NASTY_SOURCE])
        page.click("#tab-source")
        self.assertEqual(page.textContent("#listing .text"), NASTY_SOURCE)
        page.click("#tab-timeline")
        self.assertEqual([self.tip(0.5, row, "#chart")[0] for row in (1, 2)], [NASTY, NASTY])
        self.assertEqual(page.evaluate("document.scripts.length"), 2)


def show_timeline(case):
    return case.show("app.html", profiles.timed_sample(case.dir), fragment="#view=timeline")


class Timeline:
    """The rows: heading, marks, waits, regions, three of calls, a space, heading, calls."""

    def check_tracks_zoom_and_pan(self):
        page = show_timeline(self)
        call = self.tip(0.8, 5, "#chart")
        self.assertEqual((call[0], call[2:]), ("emit", ["start 700", "duration 200 instructions"]))
        self.assertEqual(self.tip(0.675, 1, "#chart")[:2], ["loaded", "mark"])
        self.assertEqual(self.tip(0.85, 2, "#chart")[-1], "blocked for 2.5 ms")
        self.assertEqual(self.tip(0.3, 3, "#chart")[:2], ["loading", "region"])
        self.assertEqual(self.tip(0.95, 9, "#chart")[0], "worker")
        self.assertIn("shorter than 20 instructions", page.textContent("#note"))

        page.click("#zoom-in")
        self.assertEqual(page.textContent("#ruler span"), "250")
        self.assertEqual([self.tip(x, 6, "#chart")[0] for x in (0.48, 0.52)], ["sort", None])
        self.drag("#chart", 0.7, 0.2, 4)
        self.assertEqual(self.tip(0.55, 6, "#chart")[2], "start 750")
        self.keys("Escape")
        self.wheel("#chart", 0, -347)
        self.assertEqual([self.tip(x, 6, "#chart")[0] for x in (0.18, 0.22)], [None, "sort"])

    def check_a_track_starts_at_your_code_until_it_is_opened(self):
        show_timeline(self)
        self.annotate("-o", "app.html", "--not-mine=*/app.c", "--mine=*/sort.h", "app.profile")
        self.page.reload()
        self.assertEqual(self.tip(0.3, 4, "#chart")[0], "sort")
        self.page.mouse.click(*self.point("#chart", 0.5, 0))
        self.assertEqual(self.tip(0.3, 4, "#chart")[0], "main")

    def check_closed_tracks_skip_the_trunk_and_hide_no_match(self):
        profile = profiles.Profile(self.dir)
        names = [f"level{depth}" for depth in range(12)]
        chain = []
        for name in reversed(names):
            chain = [profiles.Call(name, 2, {1: 100}, chain)]
        profile.thread(
            "slight", profiles.Call("brief", 0, {1: 5}, [profiles.Call("leaf", 2, {1: 5})])
        )
        profile.thread("busy", chain[0])
        profile.rest += ["#:timeline 1"]
        profile.span(1, "brief leaf", 0, 5)
        profile.span(1, "brief", 0, 10)
        for depth in reversed(range(12)):
            profile.span(2, " ".join(names[: depth + 1]), 0, 1200 - 100 * depth)
        page = self.show("app.html", "--not-mine=*", profile.write(), fragment="#view=timeline")
        self.assertEqual(self.tip(0.002, 1, "#chart")[0], "brief")
        drawn = [self.tip(0.05, row, "#chart")[0] for row in (4, 10, 11)]
        self.assertEqual(drawn, ["level1", "level7", None])
        page.fill("#search", "level11")
        self.keys("Enter", "n")
        self.assertEqual(page.innerText("#timeline-details").split()[0], "level11")

    def check_a_call_too_short_to_record_is_drawn_while_it_waits(self):
        profile = profiles.sample(self.dir)
        profile.rest += ["#:timeline 300"]
        profile.span(1, "main parse", 50, 600)
        profile.span(1, "main", 0, 900)
        sort = profile.context_of["main", "emit", "sort"]
        profile.rest += ["#:mark 1 0 0 first", "#:mark 1 900 4000 last"]
        profile.rest += [f"#:blocked 1 {sort} 775 900 3000", f"#:x {sort} 1 1 3000"]
        self.show("app.html", profile.write(wait=3000), fragment="#view=timeline&axis=wall")
        drawn = [self.tip(0.5, row, "#chart")[0] for row in (3, 4, 5)]
        self.assertEqual(drawn, ["main", "emit", "sort"])
        self.assertEqual(self.tip(0.1, 4, "#chart")[0], "parse")
        self.keys("i")
        self.assertEqual(
            self.tip(0.5, 1, "#range-graph")[:3:2], ["sort", "75.0% self: 3 ms wall time"]
        )

    def check_a_range_gives_its_flame_graph(self):
        page = show_timeline(self)
        self.drag("#ruler", 0.4, 0.8, 0)
        self.assertEqual(
            page.textContent("#range-title"), "400 to 800, all threads: 400 instructions"
        )
        parse = self.tip(0.1, 2, "#range-graph")
        costs = ["62.5% inclusive: 250 instructions", "37.5% self: 150 instructions"]
        self.assertEqual((parse[0], parse[2:]), ("parse", costs))
        page.click("#inverted")
        self.assertEqual(self.tip(0.5, 1, "#range-graph")[2], "37.5% self: 150 instructions")

        page.click("#select")
        self.drag("#chart", 0.85, 0.95, 4)
        self.assertIn("all threads: 100 instructions", page.textContent("#range-title"))
        page.mouse.click(*self.point("#chart", 0.3, 3))
        self.assertIn("thread 1: app: 600 instructions", page.textContent("#range-title"))


class InChromium(SharedBrowserCase):
    def test_each_check(self):
        self.run_checks(Svg, FlameGraph, Tables, Timeline)
