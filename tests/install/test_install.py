"""Installing and moving the finished build. fresh-machine tries the slow ways, from nothing."""

import os
import re
import shutil
from pathlib import Path

from support import BUILD, CPU, SOURCE, Case, configured, needs

DEMO = SOURCE / "docs/examples/demo.c"
HOT_LINE = next(n for n, text in enumerate(DEMO.read_text().splitlines(), 1) if "strcmp(" in text)
TOOL = f"flamegrind-{CPU}-linux"


class Installed(Case):
    def make(self, *arguments):
        self.run_command("make", "-C", BUILD, *arguments, env={"MAKEFLAGS": ""})

    def copy_of_build(self, name="moved"):
        root = self.dir / name
        for part in "bin", "libexec", "lib":
            if (BUILD / part).exists():
                shutil.copytree(BUILD / part, root / part, symlinks=True)
        return root

    def assert_profiles(self, root):
        """With nothing from the build tree on PATH, and no inherited variable."""
        self.run_command("gcc", "-O2", "-g", DEMO, "-o", "demo")
        done = self.run_command("env", "-i", root / "bin/flamegrind", "./demo")
        self.assertEqual(done.stdout, "20000 requests from 500 visitors\n")
        self.assertEqual(re.search(r"demo\.c:(\d+)", done.stderr).group(1), str(HOT_LINE))

    def libdir(self, root):
        libdir = self.run_command(root / "bin/flamegrind", "--libdir").stdout.rstrip("\n")
        if os.path.islink(libdir):
            self.addCleanup(os.unlink, libdir)
        return libdir


class Layouts(Installed):
    def test_install_serves_every_tool_and_uninstall_removes_it(self):
        places = f"DESTDIR={self.dir}/root", "prefix=/usr"
        self.make("install", *places)
        root = self.dir / "root/usr"
        self.assertTrue((root / "include/valgrind/flamegrind.h").is_file())
        self.assertEqual(self.libdir(root), str(root.resolve() / "libexec/flamegrind"))
        variables = {"VALGRIND_LIB": self.libdir(root)}
        self.valgrind("/bin/true", env=variables)
        self.assertEqual(len(self.profiles()), 1)
        self.valgrind("/bin/true", tool="none", env=variables)
        self.make("uninstall", *places)
        self.assertEqual([path for path in root.rglob("*") if not path.is_dir()], [])

    def test_install_into_valgrind(self):
        self.make("install-into-valgrind", f"DESTDIR={self.dir}")
        tool = Path(f"{self.dir}{configured('VALGRIND_SUPPORT_DIR')}/{TOOL}")
        self.assertEqual(tool.read_bytes(), (BUILD / "libexec/flamegrind" / TOOL).read_bytes())
        self.make("uninstall-from-valgrind", f"DESTDIR={self.dir}")
        self.assertFalse(tool.exists())

    def test_path_with_space_and_colon(self):
        root = self.copy_of_build("My Projects: new")
        libdir = self.libdir(root)
        self.assertNotRegex(libdir, "[ :]")
        self.assertTrue(os.path.samefile(libdir, root / "libexec/flamegrind"))
        self.assertEqual(self.valgrind("/bin/true", env={"VALGRIND_LIB": libdir}).stderr, "")
        self.assert_profiles(root)

    def test_bundle_contents_stand_alone(self):
        self.make("stage", f"STAGE={self.dir}/made")
        root = (self.dir / "made").rename(self.dir / "moved here")
        self.libdir(root)
        self.assertEqual([path for path in root.rglob("*") if path.is_symlink()], [])
        loaded = self.run_command("env", "-i", "ldd", root / "bin/flamegrind_control").stdout
        outside = re.findall(r"^\s*(lib\w+)\S* => (?!.*moved here)", loaded, re.M)
        self.assertLessEqual(set(outside), {"libc", "libm", "libdl", "libpthread", "librt"})
        self.assertIn("moved here", loaded)
        browser = self.run_command("env", "-i", "ldd", root / "bin/flamegrind_annotate").stdout
        self.assertRegex(browser, r"libncursesw\S* => .*moved here")
        self.assertTrue((root / "libexec/flamegrind/terminfo/x/xterm-256color").is_file())
        self.assert_profiles(root)
        self.run_command("env", "-i", root / "bin/valgrind", "--tool=flamegrind", "/bin/true")
        self.assertEqual(len(self.profiles()), 2)


class Doctor(Installed):
    def assert_refuses(self, root, cause):
        for arguments in ["/bin/echo", "ran"], ["--doctor"]:
            done = self.run_command(root / "bin/flamegrind", *arguments, status=2)
            self.assertNotIn("ran\n", done.stdout)
            self.assertIn(cause, done.stderr)
            self.assertEqual(done.stderr.count("must be rebuilt"), 1)

    def test_healthy(self):
        libdir = self.libdir(BUILD)
        said = self.run_command("flamegrind", "--doctor", env={"VALGRIND_LIB": libdir}).stdout
        self.assertRegex(said, r"ok +valgrind --tool=flamegrind works")
        self.assertRegex(said, r"ok +a trial run")
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_names_the_engine(self):
        self.assertIn("engine is native", self.run_command("flamegrind", "--doctor").stdout)
        said = self.run_command("flamegrind", "--doctor", env={"VALGRIND_OPTS": "--vgdb=full"})
        self.assertRegex(said.stdout, r"slower VEX engine, since --vgdb=full.*\n.*engine is vex")

    def test_a_warning_is_no_failure(self):
        (self.dir / "warn.c").write_text(
            "long syscall(long, ...);\n"
            "__attribute__((constructor)) void warn(void) { syscall(9999); }\n"
        )
        self.run_command("cc", "-shared", "-fPIC", "warn.c", "-o", "warn.so")
        said = self.run_command("flamegrind", "--doctor", env={"LD_PRELOAD": f"{self.dir}/warn.so"})
        self.assertRegex(said.stdout, r"ok +a trial run.*\nnote .*unhandled .* syscall")

    def test_says_how_to_reach_the_tool_from_valgrind(self):
        said = self.run_command("flamegrind", "--doctor", env={"VALGRIND_LIB": str(self.dir)})
        self.assertIn('export VALGRIND_LIB="$(flamegrind --libdir)"', said.stdout)

    def test_valgrind_upgraded(self):
        root = self.copy_of_build()
        core = root / f"libexec/flamegrind/none-{CPU}-linux"
        core.unlink()
        core.write_text("#!/bin/sh\necho valgrind-9.1.0\n")
        core.chmod(0o755)
        self.assert_refuses(root, "now valgrind-9.1.0")
        self.assertIn("rebuilt", self.run_command(root / "bin/flamegrind", "--libdir").stderr)

    def test_valgrind_removed(self):
        root = self.copy_of_build()
        launcher = root / "libexec/flamegrind/valgrind"
        launcher.unlink()
        launcher.symlink_to(self.dir / "gone")
        self.assert_refuses(root, "moved or removed")

    def test_tool_missing(self):
        root = self.copy_of_build()
        (root / "libexec/flamegrind" / TOOL).unlink()
        self.assert_refuses(root, f"{TOOL} is missing")

    def test_failing_trial_run(self):
        env = {"VALGRIND_OPTS": "--timeline=1"}
        done = self.run_command("flamegrind", "--doctor", env=env, status=2)
        self.assertRegex(done.stdout, r"broken +a trial run .*--timeline=1")

    def test_memchecks_settings_are_no_failure(self):
        env = {"VALGRIND_OPTS": "--leak-check=full --gen-suppressions=all --xml=yes"}
        self.assertIn("is native", self.run_command("flamegrind", "--doctor", env=env).stdout)


class Sources(Case):
    def configure(self, *arguments):
        if (SOURCE / "config.status").exists():
            self.skipTest("the source directory is configured, which rules out a second build")
        (self.dir / "source").symlink_to(SOURCE)
        return self.run_command("source/configure", *arguments, status=1).stderr

    def test_configure_names_the_valgrind_package(self):
        self.assertIn("Install the package valgrind", self.configure(f"--with-valgrind={self.dir}"))

    def test_configure_names_every_missing_library(self):
        said = self.configure(
            f"--with-valgrind={configured('VALGRIND_ROOT')}",
            "ac_cv_header_elfutils_libdwfl_h=no",
            "ac_cv_lib_iberty_cplus_demangle=no",
        )
        self.assertIn("apt-get install libdw-dev libiberty-dev\n", said)

    @needs("git")
    def test_git_keeps_line_ends(self):
        names = ".gitattributes", "bootstrap", "configure.ac", "Makefile.am"
        for name in names:
            shutil.copy(SOURCE / name, self.dir)
        git = "git", "-c", "core.autocrlf=true"
        self.run_command(*git, "init")
        self.run_command(*git, "add", ".")
        self.run_command(*git, "checkout-index", "--all", "--prefix=windows/")
        for name in names:
            self.assertNotIn(b"\r", (self.dir / "windows" / name).read_bytes())

    def test_bootstrap_refuses_an_unknown_command(self):
        self.assertIn("Usage", self.run_command(SOURCE / "bootstrap", "instal", status=2).stderr)
