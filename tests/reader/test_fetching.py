# SPDX-License-Identifier: GPL-2.0-or-later
"""--debuginfod, against a server of the test's own on the loopback interface."""

import http.server
import os
import pty
import shutil
import socket
import subprocess
import threading
import time
from urllib.parse import unquote

from reader.samples import PROGRAMS, ReaderCase, marked_line
from support import needs

BUILD_ID = "0123456789abcdef0123456789abcdef01234567"
DEBUG_FILE = f"/buildid/{BUILD_ID}/debuginfo"


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path)
        self.server.asked.append(path)
        body = self.server.files.get(path)
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if body:
            self.wfile.write(body[:100])
            time.sleep(self.server.delay)
            self.wfile.write(body[100:])

    def log_message(self, *arguments):
        pass


@needs("gcc", "objcopy")
class Fetching(ReaderCase):
    def setUp(self):
        super().setUp()
        source = self.dir.resolve() / "inlined.c"
        shutil.copy(PROGRAMS / "inlined.c", source)
        self.run_command("gcc", "-O2", "-g", f"-Wl,--build-id=0x{BUILD_ID}", source, "-o", "app")
        self.run_command("objcopy", "--only-keep-debug", "app", "debug")
        self.run_command("objcopy", "--strip-all", "app")
        self.server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
        self.server.asked, self.server.delay = [], 0
        self.server.files = {
            DEBUG_FILE: (self.dir / "debug").read_bytes(),
            f"/buildid/{BUILD_ID}/source{source}": source.read_bytes(),
        }
        source.unlink()
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        self.env = {
            "DEBUGINFOD_URLS": f"http://127.0.0.1:{self.server.server_port}",
            "DEBUGINFOD_CACHE_PATH": str(self.dir / "cache"),
            "no_proxy": "127.0.0.1",
        }
        self.summary = self.record("./app", env=self.env)

    def fetch(self, *arguments, **options):
        command = "flamegrind_annotate", "--debuginfod", *arguments, "profile"
        return self.run_command(*command, env=self.env, **options)

    def test_only_the_option_fetches(self):
        self.assertIn("app has no debug information", self.summary)
        self.annotate("--source", "profile", env=self.env, status=None)
        self.record("--sample", "./app", name="sampled", env=self.env)
        self.assertEqual(self.server.asked, [])

        hot = marked_line(PROGRAMS / "inlined.c", "// HOT")
        self.assertRegex(self.fetch().stdout, rf"inlined\.c:{hot} +inner .*// HOT")
        self.fetch("--seal")
        self.assertEqual(self.server.asked.count(DEBUG_FILE), 1)
        shutil.rmtree(self.dir / "cache")
        self.assertRegex(self.annotate("profile"), rf"inlined\.c:{hot} +inner .*// HOT")

    def test_the_launcher_fetches_with_progress(self):
        self.server.delay = 1.5
        ours, theirs = pty.openpty()
        command = "flamegrind", "--debuginfod", "--flamegrind-out-file=fetched", "./app"
        env = {**os.environ, **self.env, "TERM": "xterm"}
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
        with subprocess.Popen(command, env=env, cwd=self.dir, stderr=theirs, **quiet):
            os.close(theirs)
            shown = b""
            with open(ours, "rb", buffering=0) as terminal:
                try:
                    while chunk := terminal.read(4096):
                        shown += chunk
                except OSError:  # how a terminal ends
                    pass
        self.assertRegex(shown, rb"Fetching DWARF of \S*app")
        self.assertIn(b"// HOT", shown)

    def test_another_builds_file_is_not_used(self):
        self.run_command("gcc", "-g", PROGRAMS / "inlined.c", "-o", "other")
        self.server.files[DEBUG_FILE] = (self.dir / "other").read_bytes()
        done = self.fetch()
        self.assertIn("is not the DWARF of", done.stderr)
        self.assertIn("app has no debug information", done.stdout)

    def test_failures_are_named(self):
        deaf = socket.socket()  # bound, but not listening
        self.addCleanup(deaf.close)
        deaf.bind(("127.0.0.1", 0))
        self.env["DEBUGINFOD_URLS"] = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        done = self.fetch()
        self.assertEqual(done.stderr.count("cannot fetch"), 1)
        self.assertIn("app has no debug information", done.stdout)
        self.env["DEBUGINFOD_URLS"] = ""
        self.assertIn("DEBUGINFOD_URLS is not set", self.fetch(status=2).stderr)
