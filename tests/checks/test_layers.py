# SPDX-License-Identifier: GPL-2.0-or-later
"""The layer linter, on a small made-up project."""

import sys

from support import SOURCE, Case

MAP = """
| layer | job | also uses |
|---|---|---|
| `flamegrind/base` | | |
| `flamegrind/track` | Uses `annotate/util` in no way. | |

| layer | job | also uses |
|---|---|---|
| `annotate/util` | | |
| `annotate/views/text`, `annotate/views/export` | | |
| `annotate/sample` | | `flamegrind/base`, `flamegrind/track/letters.h` |
| `annotate/main` | | |

| folder | not an order |
|---|---|
| `annotate/extra` | |
"""
FOLDERS = (
    "flamegrind/base flamegrind/track annotate/util annotate/views/text annotate/views/export "
    "annotate/sample annotate/main"
).split()


class Layers(Case):
    def setUp(self):
        super().setUp()
        self.write("docs/internals.md", MAP)
        self.write("flamegrind/track/letters.h")
        for folder in FOLDERS:
            self.write(f"{folder}/a.h")

    def write(self, name, text=""):
        (self.dir / name).parent.mkdir(parents=True, exist_ok=True)
        (self.dir / name).write_text(text)

    def lint(self, *files, status):
        done = self.run_command(sys.executable, SOURCE / ".ci" / "layers", *files, status=status)
        return done.stdout + done.stderr

    def test_includes_that_point_down_pass(self):
        self.write("annotate/main/b.c", '#include "views/text/a.h"\n#include "a.h"\n')
        self.write("annotate/util/b.c", '#include "config.h"\n#include <stdio.h>\n')
        self.write("annotate/sample/b.c", '#include "base/a.h"\n#include "track/letters.h"\n')
        self.assertEqual(self.lint(status=0), "")

    def test_every_other_include_fails(self):
        for source, include in [
            ("annotate/util/b.c", '#include "main/a.h"'),
            ("annotate/util/b.h", '  #  include "../main/a.h"'),
            ("annotate/util/b.c", "#include <main/a.h>"),
            ("annotate/views/export/b.c", '#include "views/text/a.h"'),
            ("annotate/main/b.c", '#include "base/a.h"'),
            ("annotate/sample/b.c", '#include "flamegrind/track/a.h"'),
            ("flamegrind/base/b.c", '#include "track/a.h"'),
            ("flamegrind/track/b.c", '#include "util/a.h"'),
        ]:
            with self.subTest(source=source, include=include):
                self.write(source, f"\n{include}\n")
                for files in [], [source]:
                    self.assertRegex(self.lint(*files, status=1), rf"^{source}:2: .* may not .*\n$")
                self.write(source)

    def test_a_folder_that_is_not_listed_fails(self):
        for folder in "annotate/extra", "annotate/util/deeper":
            self.write(f"{folder}/b.c")
            self.assertIn(f"{folder}: this folder is not among", self.lint(status=1))

    def test_a_listed_folder_must_exist_and_stand_once(self):
        self.write("docs/internals.md", MAP.replace("annotate/main", "annotate/gone"))
        self.assertIn("annotate/gone does not exist", self.lint(status=1))
        self.write("docs/internals.md", MAP.replace("annotate/main", "annotate/util"))
        self.assertIn("annotate/util is listed twice", self.lint(status=1))
