# SPDX-License-Identifier: GPL-2.0-or-later
"""What counts as your code, and what the summary says of the libraries that it calls."""

import re
from pathlib import Path

from reader.samples import ReaderCase, own_lines
from support import needs

LIBRARY = "volatile long sink;\nvoid spin(void) { for (int i = 0; i < 500000; i++) sink += i; }\n"
CALLER = "void spin(void);\nint main(void) {\n    spin();\n    return 0;\n}\n"


class Paths(ReaderCase):
    def hottest(self):
        row = self.report("profile")["lines"][0]
        return Path(row["file"]).name, row["line"]

    def owners(self, *places, main="/home/me/shop/src/main.rs"):
        """Which (binary, source) pairs count as yours, in a profile where `main` calls each."""
        text = f"events: Ir\nob=/home/me/shop/app\nfl={main}\nfn=shop::main\n1 1\n"
        for n, (binary, source) in enumerate(places):
            text += f"cob={binary}\ncfi={source}\ncfn=f{n}\ncalls=1 1\n1 10\n"
        for n, (binary, source) in enumerate(places):
            text += f"ob={binary}\nfl={source}\nfn=f{n}\n1 10\n"
        self.write(text)
        own = {row["file"] for row in self.report("profile")["lines"] if row["own"]}
        return [source for _, source in places if source in own]

    def test_libraries_by_their_paths(self):
        theirs = [
            "regex-1.7.1/src/exec.rs",
            "/deps/serde_json-1.0.87/src/de.rs",
            "/home/me/shop/wasi-0.11.0+wasi-snapshot-preview1/src/lib.rs",
            "registry/src/index.crates.io-6f17d22bba15001f/memchr-2.5.0/src/lib.rs",
            "/c/git/checkouts/tokio-377c595163f99a10/4b6bb1d/tokio/src/lib.rs",
            "/rust/library/alloc/src/vec/mod.rs",
            "external/com_google_absl/absl/hash/hash.h",
            "/proc/self/cwd/external/zlib/inflate.c",
            "/home/me/.cache/bazel/_bazel_me/1f/execroot/_main/external/re2/re2/dfa.cc",
            "/home/me/shop/external/fmt/format.cc",
            "encoding/json/decode.go",
            "github.com/google/uuid@v1.3.0/uuid.go",
            "/home/me/.pyenv/versions/3.11.2/include/python3.11/object.h",
        ]
        yours = [
            "/home/me/shop/src/external/api/client.rs",
            "/mnt/external/disk/lib.c",
            "example.org/shop/sort/sort.go",
            "shop/cart.go",
            "/home/me/parser-1.2.3/parse.c",
        ]
        places = [("/home/me/shop/app", path) for path in theirs + yours]
        places.append(("/home/me/.pyenv/versions/3.11.2/bin/python3.11", "/b/Python/ceval.c"))
        self.assertEqual(self.owners(*places), yours)

    def test_a_project_unpacked_under_a_version_is_yours(self):
        places = [("/app", f"/src/{name}/src/lib.rs") for name in ("shop-1.0.0", "log-0.4.17")]
        self.assertEqual(self.owners(*places, main="/src/shop-1.0.0/main.rs"), [places[0][1]])

    @needs("gcc")
    def test_bazels_layout(self):
        self.write(LIBRARY, "external/spinner/spin.c")
        self.write(CALLER, "app/main.c")
        flags = ["-O1", "-g", f"-fdebug-prefix-map={self.dir}=/proc/self/cwd"]
        self.run_command("gcc", *flags, "app/main.c", "external/spinner/spin.c", "-o", "main")
        self.record("./main")
        self.assertEqual(self.hottest(), ("main.c", 3))

    @needs("rustc")
    def test_a_remapped_crate(self):
        spin = "pub fn spin() { for i in 0..500000 { std::hint::black_box(i); } }\n"
        self.write(spin, "store/spinner-0.3.1/src/lib.rs")
        self.write("fn main() {\n    spinner::spin();\n}\n", "main.rs")
        self.run_command(
            "sh",
            "-ec",
            "rustc -O -g --crate-type=lib --crate-name=spinner --remap-path-prefix=$PWD/store/= "
            "$PWD/store/spinner-0.3.1/src/lib.rs; "
            "rustc -O -g --edition 2021 --extern spinner=libspinner.rlib main.rs",
        )
        self.record("./main")
        self.assertEqual(self.hottest(), ("main.rs", 2))


class Calls(ReaderCase):
    @needs("gcc")
    def test_a_call_whose_cost_is_scattered_is_named_whole(self):
        sizes = [50, 20, 15, 15]
        steps = "".join(
            f"void step{n}(void) {{ for (int i = 0; i < {size}000; i++) sink += i; }}\n"
            for n, size in enumerate(sizes)
        )
        library = f"volatile long sink;\n{steps}void plan(void) {{ step0(); step1(); step2(); }}\n"
        self.write(library + "void build(void) { plan(); step3(); }\n", "vendor/lib.c")
        chain = "".join(f"void level{n}(void) {{ level{n + 1}(); }}\n" for n in range(6, -1, -1))
        main = "int main(void) { level0(); }\n"
        self.write(f"void build(void);\nvoid level7(void) {{ build(); }}\n{chain}{main}", "main.c")
        self.run_command("gcc", "-g", "main.c", "vendor/lib.c", "-o", "app")
        summary = self.record("./app")
        report = self.report("profile")
        (build,) = [row["inclusive"] for row in report["functions"] if row["name"] == "build"]
        self.assertGreater(build, 0.99 * own_lines(report)["main.c", 2])
        share = re.escape(f"{100 * build / report['total']:.1f}%")
        self.assertRegex(summary, rf"└ {share} in build \([\d.]+% in step0\) ")
        self.assertRegex(summary, rf"Hottest call path.* level7 .* {share} └ build main.c:2 ")
