# SPDX-License-Identifier: GPL-2.0-or-later
"""A function's own view, folded library frames, and the choice of thread and event."""

from pictures import profiles
from pictures.profiles import LIBRARY_FILE, Call
from pictures.test_browser import SharedBrowserCase


def runners(directory):
    """Of 1,000, `run` has 300 on two paths and `run_all` 800. `run` calls `step` and itself."""
    profile = profiles.Profile(directory)
    for name in ("main", "run_all", "run", "step"):
        profile.function(name)
    again = Call("run", 5, {1: 20})
    inner = Call("run", 3, {1: 80}, [Call("step", 2, {1: 100}), again])
    direct = Call("run", 4, {1: 50}, [Call("step", 2, {1: 50})])
    profile.thread(
        "app", Call("main", 0, {1: 100}, [Call("run_all", 2, {1: 600}, [inner]), direct])
    )
    return profile.write()


def plumbing(directory):
    """main > sort > (partition or insert) > less, with the middle three in a library."""
    profile = profiles.Profile(directory)
    for name in ("sort", "partition", "insert"):
        profile.function(name, LIBRARY_FILE)
    partition = Call("partition", 2, {1: 200}, [Call("less", 2, {1: 300})])
    insert = Call("insert", 3, {1: 100}, [Call("less", 2, {1: 100, 2: 100})])
    profile.thread(
        "app", Call("main", 0, {1: 100}, [Call("sort", 2, {1: 100}, [partition, insert])])
    )
    return profile.write()


class FunctionView(SharedBrowserCase):
    def test_each_check(self):
        self.run_checks(FunctionView)

    def check_a_row_leads_to_that_function_alone(self):
        page = self.show("app.html", runners(self.dir))
        page.mouse.click(*self.point("#graph", 0.3, 2))
        page.click("#tab-functions")
        page.click("#table >> text='run'")
        figures = ["30.0% inclusive: 300 instructions", "15.0% self: 150 instructions"]
        self.assertEqual(self.texts(".figures > span")[:2], figures)
        parts = [self.rows(f"#function-parts > :nth-child({n}) tbody tr") for n in (1, 2, 3)]
        callers, lines, callees = ([(row[0], *row[2:-1]) for row in part] for part in parts)
        recursion = ("202.0%", "run", "app.c:23")
        self.assertEqual(
            callers,
            [("20020.0%", "run_all", "app.c:12"), ("10010.0%", "main", "app.c:4"), recursion],
        )
        self.assertEqual(callees, [("15015.0%", "step", "app.c:20"), recursion])
        self.assertEqual(
            sorted((row[-1], row[0]) for row in lines),
            [("app.c:19", "15015.0%"), ("app.c:20", "15015.0%"), ("app.c:23", "202.0%")],
        )

        def box(share, row):
            return self.tip(share, row, "#function-graph")[:3:2]

        self.assertEqual(box(0.99, 0), ["run", figures[0]])
        self.assertEqual(box(0.49, 1), ["step", "15.0% inclusive: 150 instructions"])
        self.assertEqual(box(0.53, 1), ["run", "2.0% inclusive: 20 instructions"])
        self.keys("i")
        self.assertEqual(box(0.6, 1), ["run_all", "20.0% through here: 200 instructions"])
        self.assertEqual([box(0.6, 2)[0], box(0.7, 1)[0]], ["main", "main"])

        page.click("#function-parts >> text='step'")
        page.reload()
        self.assertEqual(page.textContent("#tab-function"), "step")
        page.goBack()
        page.waitForSelector("#tab-function:text-is('run')")

    def check_calls_too_small_to_draw_are_owned_up_to(self):
        page = self.show(
            "app.html", "--threshold=15", runners(self.dir), fragment="#view=functions"
        )
        page.click("#table >> text='run'")
        tip = self.tip(0.99, 0, "#function-graph")
        self.assertEqual(tip[2:], ["30.0% inclusive: 300 instructions"])
        self.assertIn(
            "33.3% of this function's cost is in calls too small", page.textContent("#note")
        )

    def check_a_library_s_function_has_the_nearest_lines_of_yours(self):
        profile = profiles.Profile(self.dir)
        for name in ("sort", "swap"):
            profile.function(name, LIBRARY_FILE)
        sorts = [Call("sort", at, {}, [Call("swap", 1, {1: 100 * at})]) for at in (2, 5)]
        profile.thread("app", Call("main", 0, {}, sorts))
        profile.thread("helper", Call("sort", 0, {}, [Call("swap", 1, {1: 300})]))
        page = self.show("app.html", profile.write(), fragment="#view=functions")
        page.click("#table >> text='swap'")
        self.assertEqual(
            [row[:4] for row in self.rows("#function-parts > :first-child tbody tr")],
            [
                ["50050.0%", "1", "main", "app.c:5"],
                ["30030.0%", "1", "", "(none)"],
                ["20020.0%", "1", "main", "app.c:2"],
            ],
        )

    def check_a_run_of_library_frames_becomes_its_first(self):
        page = self.show("app.html", plumbing(self.dir))
        self.assertEqual(self.tip(0.1, 3)[0], "partition")
        self.keys("f")
        self.assertEqual(
            self.tip(0.1, 2)[2:],
            [
                "90.0% inclusive: 900 instructions",
                "40.0% self, with the folded frames: 400 instructions",
            ],
        )
        self.assertEqual(self.tip(0.49, 3)[:3:2], ["less", "50.0% inclusive: 500 instructions"])
        page.mouse.click(*self.point("#graph", 0.1, 3))
        self.assertEqual(
            [row[0] for row in self.rows("#hot-lines tbody tr")], ["40040.0%", "10010.0%"]
        )
        page.fill("#search", "partition")
        self.assertEqual(page.textContent("#found"), "50.0% matched")
        page.click("#inverted")
        self.assertEqual(
            [self.tip(0.1, row)[0] for row in (1, 2, 3)], ["less", "partition", "main"]
        )

        self.annotate("-o", "app.html", "--threshold=25", "app.profile")
        page.goto("about:blank")
        page.goto((self.dir / "app.html").as_uri() + "#folded=1")
        self.assertEqual(self.tip(0.1, 3)[2], "at least 30.0% inclusive: 300 instructions")

    def check_thread_and_event_are_chosen_apart(self):
        profile = profiles.sample(self.dir)
        profile.thread("idle", Call("nap", 0, {}))
        waits = {("main", "emit"): 3000, ("worker",): 1000, ("nap",): 4000}
        profile.rest += [f"#:x {profile.context_of[path]} 1 1 {us}" for path, us in waits.items()]
        page = self.show("app.html", profile.write(wait=8000), fragment="#view=functions")
        for event in ("instructions", "wait"):
            page.selectOption("#event", event)
            for thread in ("1", "2", "3"):
                page.selectOption("#thread", thread)
                report = self.report(f"--event={event}", f"--thread={thread}", "app.profile")
                names = [it["name"] for it in report["functions"]]
                self.assertEqual(self.texts("#table td.function"), names)
                if names:
                    self.assertEqual(self.texts("#caveats p"), report["messages"])
        self.assertEqual(page.textContent("#total"), "4 ms waiting")
        shares = [text.split()[-1] for text in self.texts("#thread option")[1:]]
        self.assertEqual(shares, ["(37.5%)", "(12.5%)", "(50.0%)"])
        page.reload()
        self.assertEqual((page.inputValue("#event"), page.inputValue("#thread")), ("wait", "3"))
