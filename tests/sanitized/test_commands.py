# SPDX-License-Identifier: GPL-2.0-or-later
"""Comparing, the pictures, the sampler and the server, under the sanitizers."""

import shutil

from browse import test_terminal
from compare import test_builds, test_figures
from live import test_control, test_harmless, test_names, test_sampling, test_serve
from pictures import test_exports, test_files
from support.sanitizers import FINDING_STATUS, SANITIZED, SanitizedCase

AGAIN = (
    test_figures.Gate,
    test_figures.Markdown,
    test_figures.Matching,
    test_builds.Lines,
    test_files.Svg,
    test_files.EveryPicture,
    test_exports.Trace,
    test_harmless.Refusals,
    test_control.Commands,
    test_serve.Guards,
    test_serve.Recording,
    test_terminal.AnyKeys,
)
globals().update(
    (tests.__name__, type(tests.__name__, (SanitizedCase, tests), {"__module__": __name__}))
    for tests in AGAIN
)


class OddProfiles(SanitizedCase, test_files.OddProfiles):
    test_a_stack_of_ten_thousand_frames = None  # alone, it would cost more than all the rest


class Sampler(SanitizedCase, test_sampling.SamplingCase):
    """A slower sampler changes the shares, so these assert only that the work was seen."""

    def test_stacks_of_every_shape(self):
        binary = self.build("shapes.c")
        plugins = [
            self.build("plugin.c", "-shared", "-fPIC", f"-DNAME={name}", name=f"{name}.so")
            for name in ("first", "second")
        ]
        for function, *shape in [
            ("compute", "sleep_and_compute"),
            ("on_signal", "in_handler"),
            ("descend", "recursion"),
            ("coroutine_body", "coroutine"),
            ("[generated]", "generated"),
            ("[generated]", "remapped"),
            ("spin", "plugins", *plugins),
            ("compute", "forked"),
            ("compute", "many_threads"),
            ("outlive", "leader_exits"),
            ("compute", "exec_from_thread", 10),
        ]:
            with self.subTest(shape):
                stacks = self.sample(binary, *shape)
                self.assertGreater(test_sampling.share_of(stacks, [function]), 0)

    def test_attaching_and_every_view_of_it(self):
        binary = self.build("split.c")
        target = self.start_ready(binary, "threads", 60)
        self.run_command("flamegrind", f"--attach={target.pid}", "--duration=1")
        target.kill()
        (sampled,) = self.profiles()
        self.run_command("flamegrind", "--flamegrind-out-file=count", binary, "one", 0.1)
        self.assertIn("work.h", self.annotate(f"--against={sampled}", "count"))
        for view in "--html", "--svg", "--trace", "--json", "--tree":
            self.assertIn("spin", self.annotate(view, "--threads", sampled))


class PerfMaps(SanitizedCase, test_names.PerfMapCase):
    def test_names_given_early_and_late(self):
        for mode, name in ("early", "second"), ("late", "last"):
            self.sample(mode)
            self.assertGreater(self.share(name), 0)
            self.profiles()[0].unlink()


class Detection(SanitizedCase):
    def test_the_commands_are_the_sanitized_ones(self):
        for command in "flamegrind", "flamegrind_annotate", "flamegrind_control":
            self.assertEqual(shutil.which(command), str(SANITIZED / "bin" / command))
            said = self.run_command(command, "--help", env={"ASAN_OPTIONS": "help=1"}).stderr
            self.assertIn("AddressSanitizer", said)

    def test_a_report_is_noticed(self):
        for fault, finding in [
            ("char *p = malloc(1); free(p); return *p;", "heap-use-after-free"),
            ("volatile int n = 2147483647; n += 1; return 0;", "signed integer overflow"),
        ]:
            (self.dir / "bad.c").write_text(f"#include <stdlib.h>\nint main(void) {{ {fault} }}\n")
            self.compile_sanitized("bad.c")
            self.run_command("./a.out", status=FINDING_STATUS)
            self.assertRaisesRegex(AssertionError, finding, self.assert_no_findings)
