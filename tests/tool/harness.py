"""Building and profiling, for the tool's tests."""

from pathlib import Path

from support import BUILD, SOURCE, Case

from .records import Body, Profile

HERE = Path(__file__).resolve().parent
CASES = HERE / "cases"
INCLUDE = SOURCE / "flamegrind" / "include"


def valgrind_flags():
    """Where the headers of the configured Valgrind are."""
    lines = (BUILD / "Makefile").read_text().splitlines()
    return next(line for line in lines if line.startswith("VALGRIND_CPPFLAGS")).split("=", 1)[1]


class ToolCase(Case):
    def build(self, source, *flags, compiler="gcc", output="app"):
        path = source if isinstance(source, Path) else CASES / source
        self.run_command(compiler, "-O2", "-g", f"-I{INCLUDE}", path, *flags, "-o", output)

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
