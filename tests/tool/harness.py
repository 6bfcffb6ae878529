"""Building and profiling, for the tool's tests."""

from pathlib import Path

from support import SOURCE, Case, configured

from .records import Body, Profile

HERE = Path(__file__).resolve().parent
CASES = HERE / "cases"
INCLUDE = SOURCE / "flamegrind" / "include"


def valgrind_flags():
    """Where the headers of the configured Valgrind are."""
    return configured("VALGRIND_CPPFLAGS")


class ToolCase(Case):
    def build(self, source, *flags, compiler="gcc", output="app"):
        path = source if isinstance(source, Path) else CASES / source
        command = compiler, "-O2", "-g", f"-I{INCLUDE}", path, *flags, "-o", output
        if any(str(self.dir) in str(word) for word in command):
            self.run_command(*command)
        else:
            self.build_once(*command)

    def record(self, *arguments, **options):
        """Profile afresh, check that the files agree with themselves, and return their sum."""
        for old in self.profiles():
            old.unlink()
        self.ran = self.valgrind(*arguments, **options)
        return self.checked(*self.profiles())

    def checked(self, *paths):
        self.assertTrue(paths, "no profile was written")
        profile = Profile(*paths)
        self.assertEqual(sum(profile.stacks.values()), profile.total)
        self.assertEqual(sum(sum(Body(path).functions.values()) for path in paths), profile.total)
        for path in paths:
            self.assertTrue(Path(path).read_text(errors="replace").endswith("#:end\n"))
        return profile
