"""What the tool writes, where, what it says, and who can read it."""

import os
import re
import signal
import subprocess
import time

from support import TESTS, cap_memory, needs, valgrind_environment
from support.marks import slow

from .harness import CASES, HERE, ToolCase
from .records import GAP, Body, Profile

PROGRAMS = TESTS / "bench" / "programs"


class Destination(ToolCase):
    def test_says_total_name_and_command(self):
        profile = self.record("-v", "true")
        name = self.profiles()[0].name
        self.assertIn(f"Instructions: {profile.total:,}", self.ran.stderr)
        self.assertIn(f"flamegrind_annotate {name}\n", self.ran.stderr)
        self.assertEqual(self.valgrind("true").stderr, "")

    def test_help_lists_the_options(self):
        usage = self.valgrind("--help").stdout
        for option in (
            "--flamegrind-out-file",
            "--context-memory",
            "--timeline",
            "--toggle-collect",
        ):
            self.assertIn(option, usage)

    def test_bad_values_are_refused(self):
        for option in (
            "--context-memory=0",
            "--context-memory=1G",
            "--timeline=1",
            "--flamegrind-out-file=",
        ):
            self.assertIn(option, self.valgrind(option, "true", status=1).stderr)

    def test_name_is_expanded(self):
        ran = self.valgrind(
            "--flamegrind-out-file=%q{WHO} é.%p", "sh", "-c", "echo $$", env={"WHO": "me"}
        )
        self.assertEqual(os.listdir(self.dir), [f"me é.{int(ran.stdout)}"])

    def test_unwritable_path_is_refused_before_the_run(self):
        for path in ("missing/out", ".", "/proc/out", "x" * 300):
            ran = self.valgrind(f"--flamegrind-out-file={path}", "echo", "ran", status=2)
            self.assertEqual(ran.stdout, "")
            self.assertRegex(ran.stderr, "cannot write the profile .*--flamegrind-out-file")

    def test_full_disk_is_reported(self):
        ran = self.valgrind("--flamegrind-out-file=/dev/full", "echo", "ran", status=2)
        self.assertEqual(ran.stdout, "ran\n")
        self.assertIn("No space left", ran.stderr)

    def test_failed_write_leaves_the_old_file(self):
        (self.dir / "out").write_text("old")
        command = "ulimit -f 100; exec valgrind -q --tool=flamegrind --flamegrind-out-file=out true"
        ran = self.run_command("sh", "-c", command, env=valgrind_environment(), status=2)
        self.assertIn("File too large", ran.stderr)
        self.assertEqual(
            {path.name: path.read_text() for path in self.dir.iterdir()}, {"out": "old"}
        )

    def test_a_link_is_written_through(self):
        (self.dir / "link").symlink_to("real")
        self.valgrind("--flamegrind-out-file=link", "true")
        self.assertTrue((self.dir / "link").is_symlink())
        self.checked(self.dir / "real")

    def test_processes_never_share_a_fixed_name(self):
        self.build("spawning.c")
        self.valgrind("--flamegrind-out-file=out", "--trace-children=yes", "./app")
        files = sorted(self.dir.glob("out*"))
        self.assertEqual(len(files), 6)
        self.assertEqual(self.checked(*files).self_costs["work"], 5 * 8000001)
        self.assertEqual(len({re.search("#:run .*", path.read_text())[0] for path in files}), 1)

    def test_a_followed_program_writes_where_the_run_began(self):
        (self.dir / "elsewhere").mkdir()
        profile = self.record("--trace-children=yes", "sh", "-c", "cd elsewhere; exec /bin/true")
        self.assertEqual(
            (len(profile.totals), profile.notes), (2, [("exec-followed", "/bin/true")])
        )

    def test_odd_names_stay_on_their_lines(self):
        (self.dir / "a\nb.c").write_text("int main(void) { return 0; }\n")
        self.build(self.dir / "a\nb.c", output="c\nd")
        self.record("./c\nd", "e\ntotals: 1")
        self.assertIn("a\\x0ab.c", self.profiles()[0].read_text())

    def test_killed_programs_leave_whole_profiles(self):
        self.build("endless.c")
        for number in (signal.SIGINT, signal.SIGTERM):
            for arguments in ([], ["blocked"]):
                command = [
                    "valgrind",
                    "-q",
                    "--tool=flamegrind",
                    "--flamegrind-out-file=out",
                    "./app",
                ]
                with subprocess.Popen(
                    command + arguments,
                    cwd=self.dir,
                    env={**os.environ, **valgrind_environment()},
                    stdout=subprocess.PIPE,
                    preexec_fn=lambda: (cap_memory(), signal.signal(signal.SIGINT, signal.SIG_DFL)),
                ) as run:
                    self.addCleanup(run.kill)
                    run.stdout.readline()
                    time.sleep(0.05)
                    run.send_signal(number)
                    self.assertEqual(run.wait(60), -number)
                self.assertEqual(self.checked(self.dir / "out").under("first") // 100, 40000)
                (self.dir / "out").unlink()

    def test_undecodable_instruction_is_noted(self):
        (self.dir / "wide.c").write_text(
            'int main(void) { __asm__("vpxorq %zmm0,%zmm0,%zmm0"); }\n'
        )
        self.build(self.dir / "wide.c")
        self.assertEqual(
            self.record("./app", status=-signal.SIGILL).notes, [("bad-instruction", "main")]
        )


class Lines(ToolCase):
    def expect_lines(self):
        self.record("./app")
        spin = next(n for n, line in enumerate((CASES / "work.h").open(), 1) if "dec %0" in line)
        self.assertEqual(Body(self.profiles()[0]).lines["work.h", spin], 32000000)
        self.assertIn(f"#:file {CASES}/work.h\n", self.profiles()[0].read_text())
        self.assertEqual(self.ran.stderr, "")

    def test_gcc(self):
        for flags in (
            "-gdwarf-3",
            "-gdwarf-4",
            "-gdwarf-5 -gdwarf64",
            "-gsplit-dwarf",
            "-gz",
            "-gz=zlib-gnu",
            "-flto",
        ):
            with self.subTest(flags):
                self.build("shared_callee.c", *flags.split())
                self.expect_lines()

    @needs("clang")
    def test_clang_with_two_files(self):
        (self.dir / "spare.c").write_text("int spare(int n) { return n + 1; }\n")
        for flags in ("-gdwarf-4", "-gdwarf-5", "-gsplit-dwarf"):
            with self.subTest(flags):
                self.build(self.dir / "spare.c", CASES / "shared_callee.c", flags, compiler="clang")
                self.expect_lines()

    def test_debug_link(self):
        for flag in ("-Wl,--build-id", "-Wl,--build-id=none"):
            self.build("shared_callee.c", flag)
            self.run_command("objcopy", "--only-keep-debug", "app", "app.debug")
            self.run_command("objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", "app")
            self.expect_lines()


class Threads(ToolCase):
    def test_names_are_recorded(self):
        self.build("alive_at_exit.c", "-pthread")
        profile = self.record("./app")
        self.assertEqual(profile.threads, [(1, 1, ""), (2, 1, "by main"), (3, 1, "by itself")])
        self.assertEqual([profile.by_thread[number] // 8000000 for number in (1, 2, 3)], [0, 1, 3])

    def test_finished_threads_merge_by_entry(self):
        self.build("many_threads.c", "-pthread")
        counts = sorted(count for _, count, _ in self.record("./app").threads)
        self.assertEqual(counts, [1] * 65 + [468, 468])


class Bounds(ToolCase):
    def peak_memory(self, source, scale, *flags):
        self.build(source, "-pthread", f"-DSCALE={scale}")
        command = ["valgrind", "-q", "--tool=flamegrind", *flags, "./app"]
        env = {**os.environ, **valgrind_environment()}
        run = subprocess.Popen(command, cwd=self.dir, env=env, preexec_fn=cap_memory)
        _, run.returncode, usage = os.wait4(run.pid, 0)
        self.assertEqual(run.returncode, 0)
        return usage.ru_maxrss

    @slow
    def test_memory_does_not_follow_the_length_of_the_run(self):
        for source in (
            "tail_dispatch.c",
            "many_threads.c",
            "many_coroutines.c",
            "long_parse.c",
        ):
            with self.subTest(source):
                short, long = (self.peak_memory(source, scale) for scale in (1, 10))
                self.assertLessEqual(long, 1.1 * short)

    @slow
    def test_a_tangled_recursion_stays_within_its_allowance(self):
        """More of its million stacks prove hot as it goes on, until the reserve is spent."""
        short, long = (self.peak_memory("many_handlers.c", scale) for scale in (1, 10))
        self.assertLessEqual(long, 1.35 * short)
        free_share = 128 * 40
        for path in self.profiles():
            self.assertLess(path.read_text().count("\n#:c "), 5.25 * free_share + 2000)

    def test_budget_keeps_self_costs_and_calls_exact(self):
        self.build("many_handlers.c")
        roomy, exact = self.record("./app"), Body(self.profiles()[0])
        tight = self.record("--context-memory=1", "./app")
        self.assertEqual(tight.notes, [("budget", "1")])
        self.assertLess(tight.context_count, roomy.context_count)
        self.assertEqual((tight.addresses, tight.calls), (roomy.addresses, roomy.calls))
        self.assertEqual(tight.self_costs, roomy.self_costs)
        self.assertEqual(Body(self.profiles()[0]).lines, exact.lines)
        self.assertGreater(tight.under(GAP), 0)


class OtherReaders(ToolCase):
    def read_by_others(self, *command):
        self.valgrind("--flamegrind-out-file=profile", *command)
        total = int(re.search(rb"\ntotals: (\d+)", (self.dir / "profile").read_bytes()[-200:])[1])
        listing = self.run_command("callgrind_annotate", "--inclusive=yes", "--auto=no", "profile")
        self.assertEqual(listing.stderr, "")
        self.assertRegex(listing.stdout, rf"\n{total:,} \(100.0%\).* PROGRAM TOTALS\n")
        costs = [
            int(cost.replace(",", "")) for cost in re.findall(r"\n *([\d,]+) \(", listing.stdout)
        ]
        self.assertEqual(max(costs), total)
        self.run_command(HERE / "kcachegrind-check", "profile", capped=False)

    @needs("lua5.4", "callgrind_annotate", "kcachegrind", "xvfb-run", "xdotool", "dbus-run-session")
    def test_lua(self):
        self.read_by_others("lua5.4", PROGRAMS / "trees.lua")

    @needs("g++", "callgrind_annotate", "kcachegrind", "xvfb-run", "xdotool", "dbus-run-session")
    @slow
    def test_cc1plus(self):
        self.run_command("g++", "-E", PROGRAMS / "unit.cpp", "-o", "unit.ii")
        compiler = self.run_command("g++", "-print-prog-name=cc1plus").stdout.strip()
        self.read_by_others(compiler, "-quiet", "-O2", "unit.ii", "-o", "unit.s")

    def test_both_readers_agree_with_flamegrind_annotate(self):
        self.build("long_parse.c")
        profile = self.record("./app")
        functions = self.report(*self.profiles())["functions"]
        for name in ("level0", "level7", "atom", "chance", "main"):
            (row,) = [row for row in functions if row["name"] == name]
            self.assertEqual(
                (row["calls"], row["inclusive"]), (profile.calls[name], profile.under(name))
            )


class Released(ToolCase):
    def test_a_version_1_profile_opens_whole(self):
        path = HERE / "released" / "version-1.profile"
        self.assertEqual(self.stacks(path), dict(Profile(path).stacks))

    def test_a_sealed_one_keeps_its_inlined_frames_and_source(self):
        path = HERE / "released" / "version-1-sealed.profile"
        stacks, recorded = self.stacks(path), Profile(path)
        self.assertEqual(sum(stacks.values()), recorded.total)
        self.assertEqual(sum(n for s, n in stacks.items() if "sort" in s), recorded.under("sort"))
        self.assertIn(("work", "spin"), {stack[-2:] for stack in stacks})
        self.assertIn("order(from[i], from[0])", self.annotate("--source", path))

    def test_a_sampled_one_opens_whole(self):
        path = HERE / "released" / "version-1-sampled.profile"
        cpu = sum(map(int, re.findall(r"^#:x \d+ -?\d+ 0 (\d+)$", path.read_text(), re.M)))
        report = self.report(path)
        self.assertEqual((report["sampled"], report["total"]), (True, cpu))
        self.assertGreater(cpu, 0)
