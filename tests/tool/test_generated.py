# SPDX-License-Identifier: GPL-2.0-or-later
"""Counted code that a runtime generates, and names in /tmp/perf-PID.map."""

import os
import unittest
from pathlib import Path

from support import Case, needs

PROGRAM = r"""
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utime.h>

/* `mov %rdi,%rcx; jmp +27`, and 32 bytes on, `dec %rcx; jne -5; ret`. */
static const unsigned char stub[] = {0x48, 0x89, 0xf9, 0xeb, 27};
static const unsigned char loop[] = {0x48, 0xff, 0xc9, 0x75, 0xfb, 0xc3};
static char path[40];

static void announce(void *code, const char *name) {
    FILE *map = fopen(path, "a");
    fprintf(map, "%lx 5 stub\n%lx 6 %s\n", (long)code, (long)code + 32, name);
    fclose(map);
}

int main(int count, char **words) {
    const char *mode = words[count - 1];
    char *code = mmap(NULL, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, stub, sizeof stub);
    memcpy(code + 32, loop, sizeof loop);
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    puts(path);
    if (strcmp(mode, "late")) announce(code, "JS:*count app.js:3");
    if (!strcmp(mode, "stale")) utime(path, &(struct utimbuf){1000, 1000});
    if (!strcmp(mode, "foreign") && chown(path, 65534, 65534)) return 1;
    ((void (*)(long))code)(1000);
    if (!strcmp(mode, "late") || !strcmp(mode, "again")) announce(code, "other");
}
"""


@needs("cc")
class PerfMaps(Case):
    def generated(self, mode):
        """The self costs of generated functions."""
        (self.dir / "app.c").write_text(PROGRAM)
        self.run_command("cc", "app.c", "-o", "app")
        done = self.valgrind("--flamegrind-out-file=profile", "./app", mode)
        Path(done.stdout.strip()).unlink()
        rows = self.report("profile")["functions"]
        return {row["name"]: row["self"] for row in rows if row["object"] == "[generated]"}

    def test_a_jump_enters_another_named_function(self):
        self.assertEqual(self.generated("early"), {"stub": 2, "JS:*count app.js:3": 2001})

    def test_a_map_written_at_exit_names_what_was_called(self):
        self.assertEqual(self.generated("late"), {"stub, and code it jumps to": 2003})

    def test_replaced_code_has_both_names(self):
        self.assertEqual(self.generated("again")["JS:*count app.js:3, replaced by other"], 2001)

    def assert_ignored(self, mode):
        ((name, cost),) = self.generated(mode).items()
        self.assertEqual((name[:14], cost), ("[generated]+0x", 2003))

    def test_an_old_map_is_ignored(self):
        self.assert_ignored("stale")

    @unittest.skipUnless(os.geteuid() == 0, "needs root, to be two users")
    def test_another_users_map_is_ignored(self):
        self.assert_ignored("foreign")
