# SPDX-License-Identifier: GPL-2.0-or-later
"""The page with Record and Stop, and what its server refuses."""

import http.client
import json
import os
import signal
import socket
import unittest
from pathlib import Path
from urllib.parse import urlsplit

from live import NOBODY, wait_until
from live.runs import RunCase
from pictures.browser import BrowserCase


class ServeCase(RunCase):
    def serve(self, *options):
        self.start_server(*options)
        self.page_server = self.start("flamegrind_control", self.server.pid, "serve")
        self.url = self.page_server.stdout.readline().strip()
        self.address = urlsplit(self.url)

    def fetch(self, path, method="GET", **headers):
        """The status and body. A path without a leading slash is below the token."""
        connection = http.client.HTTPConnection(self.address.netloc, timeout=60)
        self.addCleanup(connection.close)
        connection.request(
            method, path if path[:1] == "/" else self.address.path + path, None, headers
        )
        response = connection.getresponse()
        return response.status, response.read().decode()

    def press(self, action):
        status, body = self.fetch(action, "POST", Origin=f"http://{self.address.netloc}")
        self.assertEqual(status, 200)
        return json.loads(body)


class Guards(ServeCase):
    def test_token_host_and_origin(self):
        self.serve()
        own, token = f"http://{self.address.netloc}", self.address.path.strip("/")
        self.assertRegex(token, "^[0-9a-f]{32}$")
        near_miss = token[:-1] + "01"[token[-1] == "0"]
        for path, method, headers in [
            ("/", "GET", {}),
            ("/record", "POST", {"Origin": own}),
            (f"/{near_miss}/record", "POST", {"Origin": own}),
            (f"/{token[:-1]}", "GET", {}),
            ("record", "POST", {}),
            ("record", "POST", {"Origin": "null"}),
            ("record", "POST", {"Origin": "http://127.0.0.1:1"}),
            ("state", "GET", {"Origin": "http://other.invalid"}),
            ("state", "GET", {"Host": "other.invalid"}),
            ("record", "POST", {"Host": "localhost.invalid", "Origin": "http://localhost.invalid"}),
        ]:
            with self.subTest((path, headers)):
                self.assertEqual(self.fetch(path, method, **headers)[0], 403)
        self.assertEqual(self.fetch("record")[0], 404)
        self.assertEqual(self.fetch("", Host=f"localhost:{self.address.port}")[0], 200)
        self.assertFalse(self.press("refresh")["recording"])

    def test_it_serves_no_file(self):
        self.serve()
        for path in (
            "server.c",
            "../server.c",
            "%2e%2e/server.c",
            "stretch/../server.c",
            "stretch/0",
            "stretch/1",
        ):
            self.assertEqual(self.fetch(path)[0], 404, path)

    def test_it_listens_on_loopback_only(self):
        self.serve()
        rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()]
        port = f":{self.address.port:04X}"
        listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(port)]
        self.assertEqual(listening, ["0100007F" + port])
        self.assertIn(
            "--port", self.control("serve", f"--port={self.address.port}", status=2).stderr
        )

    @unittest.skipUnless(os.geteuid() == 0, "needs root, to be two users")
    def test_another_user_with_the_token(self):
        self.serve()
        os.seteuid(NOBODY)
        try:
            client = socket.socket()
        finally:
            os.seteuid(0)
        with client:
            client.connect(("127.0.0.1", self.address.port))
            client.sendall(f"GET {self.address.path} HTTP/1.0\r\nHost: localhost\r\n\r\n".encode())
            self.assertRegex(client.makefile().read(), "(?s) 403 .*owner")


class Recording(ServeCase):
    def test_recordings_and_the_rest_sum_to_the_run(self):
        self.serve()
        self.send("p")
        self.assertTrue(self.press("stop")["error"])
        self.assertTrue(self.press("record")["recording"])
        self.send("rr")
        (stretch,) = self.press("stop")["stretches"]
        self.assertEqual(self.calls(stretch), (0, 2))

        self.press("record")
        self.send("pp")
        self.page_server.send_signal(signal.SIGINT)
        last = self.page_server.communicate(timeout=60)[1].split(" went to ")[1].strip()
        self.assertEqual(self.calls(last), (2, 0))
        self.quit()
        self.assertEqual(self.calls(*self.profiles()), (3, 2))

    def test_a_lost_profile_and_a_killed_program_leave_it_serving(self):
        self.serve()
        self.press("record")
        self.send("r")
        os.unlink(self.press("stop")["stretches"][0])
        status, said = self.fetch("stretch/1")
        self.assertEqual(status, 500)
        self.assertIn("flamegrind.out.", said)
        self.server.kill()
        state = self.press("record")
        self.assertTrue(state["ended"])
        self.assertIn("has ended", state["error"])

    def test_each_threads_file_is_in_the_stretch(self):
        self.serve("--separate-threads=yes", "--flamegrind-out-file=a[1]-2")
        for ending in (lambda: self.press("stop"), self.quit):
            self.press("record")
            self.send("r")
            ending()
        self.assertEqual(len(self.press("refresh")["stretches"]), 2)
        for number in (1, 2):
            page = self.fetch(f"stretch/{number}")[1]
            for function in ("render", "pause"):
                self.assertRegex(page, f'"name":"\\w*{function}"')


class PageCase(ServeCase, BrowserCase):
    ROW_HEIGHT = 20

    def wait_for(self, expression):
        """The page's security policy forbids the eval that waitForFunction needs."""
        wait_until(lambda: self.page.evaluate(expression), expression)

    def inside(self, expression):
        """Evaluate JavaScript in the frame that shows the recording."""
        return self.page.evaluate(f"((view) => view.{expression})(frames[0])")

    def move_to(self, chart, share, row=0, steps=1):
        box = self.inside(f"document.querySelector('{chart}').getBoundingClientRect().toJSON()")
        top = self.page.evaluate("document.querySelector('#view').offsetTop")
        y = top + box["y"] + (row + 0.5) * self.ROW_HEIGHT
        self.page.mouse.move(box["x"] + share * box["width"], y, {"steps": steps})

    def drag(self, chart, start, end):
        self.move_to(chart, start)
        self.page.mouse.down()
        self.move_to(chart, end, steps=3)
        self.page.mouse.up()

    def work_at(self, chart, share):
        """Whether the tooltips at a share of a chart's width name parse, render or both."""
        names = set()
        for row in range(9):
            self.move_to(chart, share, row)
            if not self.inside("document.querySelector('#tip').hidden"):
                names.add(self.inside("document.querySelector('#tip').innerText").split()[0])
        return names & {"parse", "render"}


class InBrowser(PageCase):
    def test_record_stop_zoom_pan_and_select(self):
        self.serve("--instr-atstart=no")
        page = self.page = self.browse(self.url)
        self.send("rrrrrrrr")
        page.click("#record")
        page.waitForSelector("#status.recording")
        self.assertTrue(page.isDisabled("#record"))
        self.send("pppppprr")
        page.click("#stop")
        self.wait_for("frames[0]?.document.body?.dataset.view === 'timeline'")
        self.assertEqual([self.work_at("#chart", x) for x in (0.2, 0.85)], [{"parse"}, {"render"}])

        self.move_to("#chart", 0.02)
        page.mouse.wheel(0, -700)
        self.wait_for("frames[0].location.hash.includes('window=')")
        self.assertEqual(self.work_at("#chart", 0.85), {"parse"})
        for _ in range(4):
            self.drag("#chart", 0.9, 0.1)
        self.assertEqual(self.work_at("#chart", 0.5), {"render"})

        self.drag("#ruler", 0.2, 0.8)
        self.assertEqual([self.work_at("#range-graph", x) for x in (0.1, 0.9)], [{"render"}] * 2)
        for request in self.browser.requests():
            self.assertTrue(request.startswith((self.url, "data:")), request)

        self.quit()
        self.wait_for("document.querySelector('#status').value.includes('has ended')")
        self.assertTrue(page.isDisabled("#record"))


class Stretches(PageCase):
    """The server fails if a command disturbs its epoll_wait, and then no request is answered."""

    source = "worker.c"

    def text(self, selector):
        return self.page.innerText(selector)

    def await_stretch(self, number):
        shown = f"frames[0]?.location.pathname.endsWith('/{number}')"
        self.wait_for(f"{shown} && !document.querySelector('#view').matches('.loading')")
        self.wait_for("frames[0].document.body?.dataset.view === 'timeline'")
        self.assertEqual(self.page.evaluate("stretches.selectedIndex"), number - 1)
        self.assertTrue(self.page.getAttribute("#save", "href").endswith(f"/{number}"))

    def start_recording(self):
        self.page.click("#record")
        self.page.waitForSelector("#status.recording")

    def stop_recording(self, number):
        self.page.click("#stop")
        self.await_stretch(number)

    def data(self):
        return self.inside("JSON.parse(view.document.scripts.profile.text)")

    def calls_drawn(self):
        data = self.data()
        return [data["frames"][call[3]]["name"] for call in data["timeline"]["calls"]]

    def tips(self, share):
        """The first two lines of each tooltip down the second thread's track."""
        self.inside("location.replace(view.location.pathname + '#view=timeline&thread=2')")
        self.wait_for("frames[0].document.querySelector('#thread').value === '2'")
        found = []
        for row in range(1, 9):
            self.move_to("#chart", share, row)
            if not self.inside("document.querySelector('#tip').hidden"):
                found.append(
                    self.inside("document.querySelector('#tip').innerText").split("\n")[:2]
                )
        return found

    def test_later_stretches_open_regions_and_history(self):
        self.serve()
        page = self.page = self.browse(self.url)
        self.start_recording()
        self.send("w")
        page.evaluate("window.real = fetch, window.fetch = () => Promise.reject(Error()), 0")
        self.wait_for("document.querySelector('#stop').disabled")
        self.assertIn("does not answer", self.text("#status"))
        page.evaluate("window.fetch = real, 0")
        self.stop_recording(1)
        self.assertEqual(page.evaluate("document.activeElement.id"), "record")

        self.start_recording()
        self.send("rp")
        self.control("top", "--count=1", "--interval=0.1")
        self.send("ph")
        self.stop_recording(2)
        self.assertFalse(page.isVisible("#remarks"))
        timeline, drawn = self.data()["timeline"], self.calls_drawn()
        self.assertEqual((drawn.count("level"), drawn.count("request")), (1, 4))
        runs = [(timeline["regions"][run[5]]["name"], run[6]) for run in timeline["periods"]]
        self.assertEqual(runs, [("level", 0), *[("request", 1)] * 3, ("request", 0)])

        page.selectOption("#stretches", {"index": 0})
        self.await_stretch(1)
        page.evaluate("history.back()")
        self.await_stretch(2)
        page.selectOption("#stretches", {"index": 0})
        self.await_stretch(1)
        page.reload()
        self.await_stretch(1)

        page.selectOption("#stretches", {"index": 1})
        self.await_stretch(2)
        self.assertIn("render", [name for name, _ in self.tips(0.05)])
        kinds = [kind.split(",")[0] for name, kind in self.tips(0.95) if name == "request"]
        self.assertEqual(kinds[0], "part of a region's run")
        self.assertIsNone(self.server.poll())

    def test_it_says_what_a_stretch_lacks_and_what_is_lost(self):
        named = "--flamegrind-out-file=out"
        self.serve(named)
        page = self.page = self.browse(self.url, viewport={"width": 390, "height": 700})
        self.start_recording()
        self.send("r")
        self.control("dump")
        self.send("f")
        self.stop_recording(1)
        warnings = self.data()["scopes"][0]["caveats"]
        self.assertRegex(" ".join(warnings), "^A dump cut this.* forked 1 child .* left out")
        self.assertIn(warnings[0], self.inside("document.querySelector('#caveats').innerText"))
        self.assertEqual(self.report(self.text("#stretches").split()[1])["messages"], warnings)
        self.assertEqual(page.evaluate("document.documentElement.scrollWidth"), 390)

        self.start_recording()
        self.send("pq")
        self.await_stretch(2)
        self.assertRegex(self.text("#remarks"), "^The program ended during this recording[^.]*.$")
        self.assertEqual([self.calls_drawn().count(name) for name in ("parse", "render")], [1, 0])
        self.assertNotIn("hild", " ".join(self.data()["scopes"][0]["caveats"]))
        self.assertIn("has ended.", self.text("#status"))

        # The profile of that run is still there, and must not pass for this one's.
        self.serve(named)
        page.goto(self.url)
        self.start_recording()
        self.server.kill()
        page.waitForSelector("#status.lost")
        self.assertIn("The recording is lost", self.text("#status"))
        self.assertFalse(page.isVisible("#stretches"))
