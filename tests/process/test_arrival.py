# SPDX-License-Identifier: GPL-2.0-or-later
"""The profile arrives, under a name that stands for its whole run, or its loss is named."""

import fcntl
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from live import wait_until
from process import PROGRAMS, ProcessCase, needs_root
from support import needs

FAMILY = "work ( work ( work ) exec ./actor work ) milestone work".split()
FOLLOWED = "-q", "--trace-children=yes", "--dump-before=milestone", "./actor"


@needs("cc", "ps")
class GivingUpRights(ProcessCase):
    def check(self, *steps):
        (self.dir / "jail").mkdir(exist_ok=True)
        steps = "./actor", "work", *steps, *"milestone ( work ) work".split()
        options = "-q", "--dump-before=milestone", "--flamegrind-out-file=out"
        for run in self.launch, self.valgrind:
            # Valgrind 3.18.1 warns of rseq, in rows that start with --PID--.
            self.assertNotRegex(run(*options, *steps).stderr, r"(?m)^(?!--\d+-- ).")
            self.assertEqual((len(self.files()), self.works("out")), (3, 3))
            self.assertEqual({path.stat().st_uid for path in self.dir.iterdir()}, {os.geteuid()})
            for name in self.files():
                (self.dir / name).unlink()
        wait_until(lambda: not self.scribes(), "the scribes have ended")

    def scribes(self):
        """Those of this test, which its keeper adopts."""
        found = self.run_command("ps", "-o", "stat=,comm=", "--ppid", os.getppid()).stdout
        return [row for row in found.splitlines() if "scribe" in row and not row.startswith("Z")]

    def test_a_soft_limit(self):
        self.check("soft-limit")

    def test_a_hard_limit(self):
        self.check("hard-limit")

    def test_closed_descriptors(self):
        self.check("hard-limit", "close-all")

    def test_no_free_descriptor(self):
        self.check("open-all", "hard-limit")

    @needs_root
    def test_another_user(self):
        self.check("setuid")

    @needs_root
    def test_a_jail(self):
        self.check("chroot", "setuid", "hard-limit")

    @needs_root
    def test_a_followed_program_of_another_user(self):
        self.dir.chmod(0o755)
        steps = "./actor setuid exec ./actor work".split()
        if self.run_command(*steps[:3], "flamegrind", "--libdir", status=None).returncode:
            self.skipTest("needs a build that other users can read")
        self.launch("-q", "--trace-children=yes", *steps)
        self.assertEqual(self.works("out"), 1)

    @needs_root
    def test_a_program_that_cannot_be_followed_into_a_jail_still_runs(self):
        (self.dir / "jail").mkdir()
        self.run_command("cc", "-static", "-pthread", PROGRAMS / "actor.c", "-o", "jail/jailed")
        done = self.launch("--trace-children=yes", *"./actor chroot exec ./jailed say in".split())
        self.assertEqual(done.stdout, "in\n")
        self.assertIn("./jailed is not profiled: this process can no longer reach", done.stderr)

    def test_no_more_processes_of_another_user(self):
        """That limit does not bind root."""
        self.dir.chmod(0o777)
        user = "./actor setuid exec".split() if os.geteuid() == 0 else []
        if self.run_command(*user, "flamegrind", "--libdir", status=None).returncode:
            self.skipTest("needs a build that other users can read")
        command = "flamegrind --flamegrind-out-file=out ./actor no-processes hard-limit work"
        self.run_command(*user, *command.split(), env={"TMPDIR": str(self.dir)})
        self.assertEqual(self.works("out"), 1)

    def test_a_limit_on_address_space(self):
        script = "(ulimit {} 20000; exec /bin/echo ran); echo $?"
        soft, hard = (self.launch("sh", "-c", script.format(kind)) for kind in ("-Sv", "-v"))
        self.assertEqual((soft.stdout, hard.stdout), ("ran\n0\n", "ran\n0\n"))
        self.assertNotIn("Child process", soft.stderr)
        self.assertRegex(hard.stderr, "(?s)Raise the limit with ulimit -v.*Child process")
        self.assertEqual(sorted(os.listdir(self.dir)), ["actor", "out"])

    def test_permissions_follow_the_users_umask_and_not_the_programs(self):
        os.umask(0o027)
        script = "(umask 0; exec ./actor work); umask 777; umask"
        options = "--trace-children=yes", "--flamegrind-out-file=out"
        self.assertEqual(self.valgrind(*options, "sh", "-c", script).stdout, "0777\n")
        modes = [(self.dir / name).stat().st_mode & 0o777 for name in self.files()]
        self.assertEqual(modes, [0o640] * 3)

    def test_a_followed_program_keeps_the_scribe(self):
        script = "ulimit -f 16; exec ./actor work"
        self.launch("-q", "--trace-children=yes", "sh", "-c", script)
        self.assertEqual(self.works("out"), 1)


@needs("cc")
class Absences(ProcessCase):
    def test_a_daemon_is_named_and_arrives_later(self):
        with open(self.dir / "lock", "w") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            said = self.launch("./actor", *"daemon hard-limit lock work".split()).stderr
            (child,) = self.notes("child")
            self.assertIn(f"Child process {child.split()[0]} was still running", said)
        wait_until(lambda: len(self.files()) == 2, "the daemon's profile is there")
        self.assertEqual(self.works("out"), 1)
        self.assertNotIn("still running", self.annotate("out"))

    def test_a_killed_child_is_named(self):
        said = self.launch("./actor", *"( exec sh -c exit ) ( raise 15 )".split()).stderr
        self.assertIn("was killed by SIGTERM", said)
        self.assertNotIn("missing", said)
        script = "mkfifo f; (echo >f; while :; do :; done) & read x <f; kill -9 $!; wait"
        self.assertIn("was killed by SIGKILL", self.launch("sh", "-c", script).stderr)

    def test_so_is_a_killed_program(self):
        """In the first run a child leaves a profile, and in the second nothing does."""
        os.mkfifo(self.dir / "pipe")
        for script in (
            "sh -c 'kill -9 $PPID'; exit",
            "(exec >&- 2>&-; kill -9 $$; read -t 60 <>pipe); exit",
        ):
            said = self.launch("bash", "-c", script, status=-9).stderr
            self.assertIn("killed by SIGKILL", said)
            self.assertNotIn("Child process", said)

    def test_a_killed_run_leaves_no_earlier_one_under_its_name(self):
        (self.dir / "link").symlink_to("target")
        for name in "out", "link":
            self.launch("-q", "./actor", name=name)
            shutil.copy(self.dir / name, self.dir / "base")
            self.launch("-q", "bash", "-c", "sh -c 'kill -9 $PPID'; exit", name=name, status=-9)
            self.run_command("flamegrind_annotate", "--diff=base", "--fail-above=1", name, status=2)
        self.assertTrue((self.dir / "link").is_symlink())

    def test_a_missing_file_is_named(self):
        self.launch("-q", "./actor", "(", "work", ")")
        (self.dir / self.files()[1]).unlink()
        self.assertIn("its profile was not read", self.annotate("out"))

    def test_a_directory_that_goes(self):
        (self.dir / "place").mkdir()
        done = self.launch("sh", "-c", "exec rmdir place", name="place/out", status=2)
        self.assertIn("place/out: cannot write it: No such file", done.stderr)


@needs("cc")
class Endings(ProcessCase):
    def test_each_kind(self):
        for steps, status, ending in (
            ("work", 0, "exit 0"),
            ("thread handle raise 10 exit 259", 3, "exit 3"),
            ("thread raise 6", -6, "signal 6"),
            ("handle raise 10 fault", -11, "signal 11"),
            ("exec sh -c exit", 0, "exec sh -c exit"),
        ):
            self.valgrind("--flamegrind-out-file=out", "./actor", *steps.split(), status=status)
            self.assertEqual(self.notes("ended"), [ending])

    def test_a_dump_is_of_a_running_process(self):
        self.launch(*FOLLOWED, "milestone")
        self.assertEqual(self.notes("ended", "out.1"), ["running"])

    def test_children(self):
        self.launch(
            "-q", "sh", "-c", "./actor exit 4; ./actor raise 6; exec ./actor exit 5", status=5
        )
        endings = [" ".join(note.split()[1:3]) for note in self.notes("child")]
        self.assertEqual(endings, ["exit 4", "signal 6", "exit 5"])

    def test_the_time_of_an_unfollowed_child(self):
        burn = "import time\nwhile time.process_time() < {}: pass"
        for seconds in 0.5, 1:
            self.launch("-q", "./actor", "(", "exec", "python3", "-Sc", burn.format(seconds), ")")
            total = sum(map(int, self.notes("child")[0].split()[3:]))
            before = sum(map(int, self.notes("used", self.files()[1])[0].split()))
            self.assertAlmostEqual(total / 1e6, seconds, delta=0.2)
            self.assertTrue(0 < before < 300000, before)


@needs("cc")
class Names(ProcessCase):
    def test_a_name_stands_for_its_run_once(self):
        self.launch(*FOLLOWED, *FAMILY)
        names = self.files()
        self.assertEqual((len(names), self.works("out"), self.works(*names)), (5, 5, 5))
        self.assertEqual([self.works(name) for name in names[1:]], [1, 1, 1, 1])
        self.assertEqual((self.works(), self.works("out", "out.1")), (5, 2))
        self.assertIn("flamegrind_annotate out --source", self.annotate("out"))
        for name in names:
            shutil.copy(self.dir / name, self.dir / f"copy-of-{name}")
        self.assertEqual((self.works("out"), self.works("copy-of-out")), (5, 5))

    def test_so_does_a_default_name(self):
        said = self.run_command("flamegrind", *FOLLOWED[1:], *FAMILY).stderr
        self.assertEqual(self.works(said.split("recorded ")[1].split()[0]), 5)

    def test_threads_in_files_of_their_own(self):
        self.launch("-q", "./actor")
        self.launch("-q", "--separate-threads=yes", "./actor", *"work thread ( work )".split())
        self.assertEqual((self.files("out"), self.works("out"), self.works("out-01")), ([], 2, 1))

    def test_an_earlier_run_leaves_nothing_but_copies(self):
        self.launch(*FOLLOWED, *FAMILY, name="out.7")
        others = self.files()
        self.launch(*FOLLOWED, *FAMILY)
        shutil.copy(self.dir / "out", self.dir / "out.2")
        (self.dir / "out.3").write_text("notes")
        self.launch("-q", "./actor", "work")
        self.assertEqual(self.files(), sorted(["out", "out.2", "out.3", *others]))
        self.assertEqual(self.works("out"), 1)

    def test_odd_names(self):
        for pattern, name in (".p", ".p"), ("n%n", "n1"), ("n%n", "n1.run2"), ("a%%p", "a%p"):
            said = self.launch("./actor", "(", "work", ")", name=pattern).stderr
            self.assertIn(f"recorded {name} and 1 more", said)
            self.assertEqual(self.works(name), 1)

    def test_callgrinds_option_brings_its_dialect(self):
        self.run_command("flamegrind", "--callgrind-out-file=out", "./actor")
        self.assertIn("\npositions: line\nevents: Ir\n", (self.dir / "out").read_text())

    def test_no_program_is_overwritten(self):
        before = (self.dir / "actor").read_bytes()
        command = "env", "./actor", "say", "ran"
        for done in (
            self.valgrind("--flamegrind-out-file=actor", *command, status=2),
            self.launch(*command, name="%q{N}", env={"N": "actor"}, status=2),
            self.launch("--sample", *command, name="actor", status=2),
            self.launch("-o", "actor", *command, status=2),
        ):
            self.assertIn("would overwrite the program", done.stderr)
            self.assertEqual((done.stdout, (self.dir / "actor").read_bytes()), ("", before))

    def test_a_bad_base_is_refused_before_the_run(self):
        (self.dir / "base").write_text("no profile\n")
        done = self.launch("--diff=base", "./actor", "say", "ran", status=2)
        self.assertEqual((done.stdout, self.files()), ("", []))


@needs("cc")
class Settings(ProcessCase):
    MEMCHECK = (
        "--tool=memcheck --leak-check=full --track-origins=yes --gen-suppressions=all --xml=yes "
        "--xml-file=log.xml --suppressions=absent --error-exitcode=9 --cacheuse=yes"
    )

    def test_other_tools_options_are_ignored_and_ours_apply(self):
        options = f"{self.MEMCHECK} --trace-children=yes --flamegrind-out-file=out"
        (self.dir / "home").mkdir()
        for file in "home/.valgrindrc", ".valgrindrc", None:
            env = {"HOME": str(self.dir / "home"), "VALGRIND_OPTS": "" if file else options}
            if file:
                (self.dir / file).write_text(options)
            self.run_command("flamegrind", "sh", "-c", "./actor work; exit", env=env)
            self.assertEqual((self.works("out"), self.files("*.xml")), (1, []))
            for name in self.files() + [file] * bool(file):
                (self.dir / name).unlink()

    def test_a_bad_option_gives_2(self):
        for option in "--timeline=1", "--leak-check=full", "--cacheuse=yes", "--vgdb=maybe":
            done = self.launch(option, "./actor", "say", "ran", status=2)
            self.assertEqual(done.stdout, "")
            self.assertIn(option, done.stderr)
        self.launch("./actor", name="%x", status=2)
        self.launch("./actor", "exit", "1", status=1)

    def test_openmp_waits_passively_unless_the_user_chose(self):
        source = 'int main(void) {\n#pragma omp parallel\n__asm__("");\n}\n'
        self.run_command("cc", "-fopenmp", "-xc", "-", "-o", "team", input=source)
        for variable in "OMP_WAIT_POLICY", "GOMP_SPINCOUNT":
            os.environ.pop(variable, None)
        show = "sh", "-c", "echo $OMP_WAIT_POLICY"
        for env, policy in (
            ({}, "passive"),
            ({"OMP_WAIT_POLICY": "active"}, "active"),
            ({"GOMP_SPINCOUNT": "9"}, ""),
        ):
            done = self.launch(*show, env=env)
            self.assertEqual((done.stdout, "OpenMP" in done.stderr), (policy + "\n", False))
        self.assertIn("OMP_WAIT_POLICY=passive", self.launch("./team").stderr)
        self.assertNotIn("OpenMP", self.launch("./team", env={"GOMP_SPINCOUNT": "9"}).stderr)


@needs("cc")
class Waits(ProcessCase):
    def test_a_call_that_the_core_takes_not_to_block(self):
        with open(self.dir / "lock", "w") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            command = "flamegrind", "-q", "./actor", "stat", "lock"
            run = subprocess.Popen(command, cwd=self.dir)
            waiter = f":{os.fstat(lock.fileno()).st_ino} "
            wait_until(lambda: Path("/proc/locks").read_text().count(waiter) == 2, "it waits")
            time.sleep(0.3)
        self.assertEqual(run.wait(60), 0)
        waits = self.stacks("--event=wait")
        self.assertGreaterEqual(sum(n for s, n in waits.items() if "take_lock" in s), 290000)
        self.assertEqual(sum(n for s, n in waits.items() if "look_often" in s), 0)


@needs("cc")
class Reports(ProcessCase):
    def setUp(self):
        super().setUp()
        self.launch("-q", "./actor")
        (self.dir / "page").write_text("old")

    def assertNothingChanged(self):
        self.assertEqual(sorted(os.listdir(self.dir)), ["actor", "out", "page"])
        self.assertEqual((self.dir / "page").read_text(), "old")

    def test_a_failed_write_gives_the_reason(self):
        for view in "--html", "--json", "--folded", "--svg", "--pprof":
            script = f"ulimit -f 1; exec flamegrind_annotate {view} -o page out"
            self.assertIn("File too large", self.run_command("sh", "-c", script, status=2).stderr)
            self.assertNothingChanged()
            done = self.run_command("flamegrind_annotate", view, "-o/dev/full", "out", status=2)
            self.assertIn("No space left", done.stderr)

    def test_an_interrupted_write_leaves_nothing(self):
        """The command opens its output, and then waits for its base."""
        for number in signal.SIGTERM, signal.SIGHUP:
            signal.signal(number, signal.SIG_DFL)
            command = "flamegrind_annotate", "--diff=/dev/stdin", "-o", "page", "out"
            with subprocess.Popen(command, cwd=self.dir, stdin=subprocess.PIPE) as run:
                wait_until(lambda: "pipe" in Path(f"/proc/{run.pid}/wchan").read_text(), "it reads")
                self.assertEqual(len(self.files(".flamegrind-*")), 1)
                run.send_signal(number)
                self.assertEqual(run.wait(60), -number)
            self.assertNothingChanged()
