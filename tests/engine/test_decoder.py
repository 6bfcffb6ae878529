"""The instruction decoder against Zydis. against_zydis.c says what is compared.

FLAMEGRIND_DECODE=all decodes every program and library of the system, not a sample.
"""

import os
import random
import re
from pathlib import Path

from support import SOURCE, TESTS, Case
from support.marks import time_limit

DECODER = sorted((SOURCE / "flamegrind/cpu/amd64").glob("decode*.c"))
DRIVER = TESTS / "engine/against_zydis.c"
EVERYTHING = os.environ.get("FLAMEGRIND_DECODE") == "all"
# The widest choice of instructions is in these, so no sample leaves them out.
RICH = re.compile(r"lib(c|m|mvec|crypto|gcrypt|gmp|nettle)\.so")


def system_files():
    for top in "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/libexec":
        for folder, _, names in os.walk(top):
            for path in (Path(folder, name) for name in names):
                if ".so" in path.name or "." not in path.name or "bin" in path.parts:
                    if not path.is_symlink() and path.is_file() and os.access(path, os.R_OK):
                        with path.open("rb") as file:
                            if file.read(4) == b"\x7fELF":
                                yield path


class AgainstZydis(Case):
    def setUp(self):
        super().setUp()
        probe = "#include <Zydis/Zydis.h>\nvoid *since_4 = ZydisDecoderDecodeFull;\n"
        if self.run_command(
            "gcc", "-fsyntax-only", "-xc", "-", input=probe, status=None
        ).returncode:
            self.skipTest("needs Zydis 4")
        flags = "-O2", f"-I{SOURCE / 'flamegrind'}"
        self.build_once("gcc", *flags, DRIVER, *DECODER, "-lZydis", "-o", "against_zydis")

    def agreements(self, *arguments):
        done = self.run_command("./against_zydis", *arguments, status=None, timeout=None)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return int(re.fullmatch(r"(\d+) agreed, .* 0 wrong\n", done.stdout)[1])

    def test_every_opcode_and_prefix(self):
        self.assertGreater(self.agreements("sweep"), 1_500_000)

    def test_random_bytes(self):
        self.assertGreater(self.agreements("random", 1, 3_000_000), 1_000_000)

    @time_limit(3600 if EVERYTHING else 300)
    def test_the_systems_programs_and_libraries(self):
        files = sorted(system_files())
        whole = [path for path in files if EVERYTHING or RICH.match(path.name)]
        sample = random.Random(1).sample(files, min(len(files), 200))
        self.assertGreater(self.agreements("files", 0, *whole), 100_000)
        self.assertGreater(self.agreements("files", 50_000, *sample), 100_000)
