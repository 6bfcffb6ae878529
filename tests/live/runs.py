# SPDX-License-Identifier: GPL-2.0-or-later
"""A small server that runs under the tool."""

import socket

from live import LiveCase
from support import SOURCE, valgrind_environment


class RunCase(LiveCase):
    source = "server.c"

    def start_server(self, *options):
        """Start `source` as `self.server`, with its FIFOs in the scratch directory."""
        if not (self.dir / "server").exists():
            self.build(self.source, f"-I{SOURCE}/flamegrind/include", name="server")
        environment = {**valgrind_environment(), "TMPDIR": str(self.dir), "LOGNAME": "a-on-b"}
        command = "valgrind", "-q", "--tool=flamegrind", *options, "./server"
        self.server = self.start(*command, env=environment)
        self.port = int(self.server.stdout.readline())
        return self.server

    def send(self, requests):
        for request in requests:
            with socket.create_connection(("127.0.0.1", self.port), timeout=60) as client:
                client.sendall(request.encode())
                client.recv(1)

    def quit(self):
        self.send("q")
        self.assertEqual(self.server.communicate(timeout=60), ("", ""))
        self.assertEqual(self.server.returncode, 0)

    def control(self, *arguments, **options):
        return self.run_command("flamegrind_control", self.server.pid, *arguments, **options)

    def calls(self, *profiles):
        """How often the server parsed and rendered."""
        functions = {row["name"]: row["calls"] for row in self.report(*profiles)["functions"]}
        return functions.get("parse", 0), functions.get("render", 0)
