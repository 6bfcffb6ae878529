# SPDX-License-Identifier: GPL-2.0-or-later
"""Filters, names and layout, on profiles with known figures."""

import os
import pty
import re
import subprocess
import unicodedata

from reader.samples import OURS, SEAL, STACKS, TEXT_VIEWS, ReaderCase, by_name, own_lines
from support import SOURCE

WORK = "shop::work(int)"
NOTES = ("bad-instruction", "left-open", "unmatched-end", "exec-unfollowed")


def columns(row):
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in row)


def flat_profile(symbols):
    """One function per symbol, each cheaper than the one before."""
    rows = ["events: Ir"]
    for index, symbol in enumerate(symbols):
        rows += [f"fl=/project/f{index}.c", f"fn={symbol}", f"1 {len(symbols) - index}"]
    return "\n".join(rows)


class Filters(ReaderCase):
    def setUp(self):
        super().setUp()
        self.write(OURS + SEAL)

    def test_inlined_frames_are_in_every_view(self):
        self.assertEqual(self.stacks("profile")["main", WORK, "step"], 20)
        self.assertEqual(by_name(self.report("profile"))["step"]["inclusive"], 26)
        for view in ("--summary", "--functions", "--tree", "--flame", "--loops", "--callers=work"):
            self.assertIn("step", self.annotate(view, "profile"), view)

    def test_focus(self):
        self.assertEqual(self.report("--focus=phase", "profile")["total"], 10)
        self.assertEqual(self.report("--focus=memcpy", "--focus=phase", "profile")["total"], 13)
        stacks = self.stacks("--focus=step", "profile")
        self.assertEqual(({stack[-1] for stack in stacks}, sum(stacks.values())), ({"step"}, 26))
        self.assertIn("filters keep 57.8% of the run", self.prose("--focus=step", "profile"))

    def test_hide_gives_the_cost_to_the_caller(self):
        stacks = self.stacks("--hide=work", "--hide=memcpy", "profile")
        self.assertEqual((stacks["main",], stacks["main", "step"]), (11, 20))
        self.assertEqual(own_lines(self.report("--hide=work", "profile"))["app.c", 10], 34)
        self.assertEqual(sum(self.stacks("--hide=*", "profile").values()), 45)

    def test_mine_and_not_mine(self):
        self.assertEqual(own_lines(self.report("profile"))["app.c", 21], 26)
        self.assertEqual(own_lines(self.report("--mine=step.h", "profile"))["step.h", 4], 26)
        report = self.report("--mine=string", "--not-mine=/project/*.c", "profile")
        self.assertEqual((own_lines(report), report["runtime"]), ({("memcpy.c", 5): 3}, 42))

    def test_threads(self):
        self.write(OURS)
        second = {("[shortened]", WORK): 4}
        self.assertEqual(self.stacks("--thread=2", "profile"), second)
        roots = {
            stack: "[thread 2: second]" if stack in second else "[thread 1: first]"
            for stack in STACKS
        }
        expected = {(roots[stack], *stack): cost for stack, cost in STACKS.items()}
        self.assertEqual(self.stacks("--threads", "profile"), expected)

    def test_wait(self):
        self.assertEqual(self.stacks("--event=wait", "profile"), {("main", "memcpy"): 700})
        self.assertIn(
            "100.0% 700 us 100.0% 1 app.c:11", self.prose("--lines", "--event=wait", "profile")
        )

    def test_what_is_left_out_is_accounted_for(self):
        self.assertIn(
            "Left out: 4 lines, 28.9% in all", self.prose("--lines", "--top=2", "profile")
        )
        self.assertIn(
            "Left out: 5 lines, 42.2%", self.prose("--lines", "--threshold=20", "profile")
        )
        self.assertIn(
            "1 smaller call, 7.3%",
            self.prose("--tree", "--thread=1", "--hide=step", "--threshold=8", "profile"),
        )
        report = self.report("--top=1", "profile")
        self.assertEqual((report["omitted_self"], report["omitted_own"]), (19, 19))
        self.assertEqual(sum(self.stacks("--threshold=20", "profile").values()), 45)

    def test_every_view_gives_the_shortened_share(self):
        for view in TEXT_VIEWS + [["--json"]]:
            self.assertIn(
                "8.9% of the cost has shortened stacks", self.prose(*view, "profile"), view
            )
        done = self.run_command("flamegrind_annotate", "--folded", "profile")
        self.assertIn("8.9% of the cost has shortened stacks", done.stderr)

    def test_every_view_says_that_figures_are_sampled(self):
        head = OURS[: OURS.index("#:t 1")].replace("instructions instructions", "cpu us")
        head = re.sub(r"#:(b|e|region) .*\n", "", head)
        body = "#:sampled 1234 1 250\n#:t 1 1\n#:c 1 1 - n 0\n#:g 2\n"
        body += "#:x 2 0 0 3000\n#:x 3 0 0 1000\n#:end\n"
        self.write(head + body)
        for view in TEXT_VIEWS + [["--json"]]:
            self.assertIn("sampled, from 1,234 samples", self.prose(*view, "profile"), view)
        report = self.report("profile")
        self.assertEqual((by_name(report)["main"]["calls"], report["loops"]), (None, []))
        self.assertEqual(self.stacks("profile"), {("main",): 3000, ("[cut]",): 1000})
        self.write(head + body.replace(" 0 0 ", " 0 1 "))
        self.assertIn("4.00 ms of waiting", self.prose("profile"))


class Trees(ReaderCase):
    def test_tree_has_shares_calls_and_call_sites(self):
        text = self.prose("--tree", "--thread=1", self.write(OURS))
        rows = "53.7% 53.7% 1 ├ shop::work app.c:10 "
        rows += "24.4% 4.9% ├ phase 19.5% 19.5% 2 │ └ shop::work app.c:10"
        self.assertIn(rows, text)

    def test_inverted(self):
        expected = {stack[::-1]: cost for stack, cost in STACKS.items()}
        self.assertEqual(self.stacks("--inverted", self.write(OURS)), expected)
        self.assertIn(
            "75.6% shop::work 48.9% ├ main app.c:10", self.prose("--tree", "--inverted", "profile")
        )

    def test_callers_and_callees(self):
        text = self.prose("--callers=work", self.write(OURS + SEAL))
        self.assertIn(
            "48.9% 22 1 main app.c:10 17.8% 8 2 phase app.c:10 8.9% 4 1 [shortened]", text
        )
        self.assertIn("57.8% 26 inlined step app.c:21", text)

    def test_flame_boxes_are_as_wide_as_their_cost(self):
        text = self.annotate("--flame", self.write(OURS), env={"COLUMNS": "90"})
        self.assertEqual(len(re.search(r"\[main .*?\]", text)[0]), 82)
        self.assertEqual(len(re.search(r"\[shop::work 48.9.*?\]", text)[0]), 44)


class Names(ReaderCase):
    def short_names(self, symbols):
        text = self.annotate(
            "--functions", self.write(flat_profile(symbols)), env={"COLUMNS": "300"}
        )
        return re.findall(r"^.*%  +(\S.*?)  +f\d+\.c$", text, re.M)

    def test_demangling(self):
        names = {
            "_ZN4shop3BoxIiE3addERKi": "shop::Box<int>::add(int const&)",
            "_ZN4core3fmt5write17h0123456789abcdefE": "core::fmt::write",
            "_ZN3app4main17h0123456789abcdefE.llvm.1234": "app::main",
            "_RNvCs15kBYyAo9fc_7mycrate7example": "mycrate::example",
            "memcpy@@GLIBC_2.14": "memcpy",
            "_Znot_mangled": "_Znot_mangled",
        }
        report = self.report(self.write(flat_profile(names)))
        self.assertEqual([row["name"] for row in report["functions"]], list(names.values()))

    def test_short_names(self):
        names = {
            "void std::sort<Item*, Less<Item> >(Item*, Item*)": "std::sort",
            "(anonymous namespace)::load[abi:cxx11](int) [clone .isra.0]": "load",
            "std::operator+<char>(A<char> const&, char)": "std::operator+",
            "Box<int>::operator<(Box<int> const&) const": "Box::operator<",
            "operator<<char, std::allocator<char> >": "operator<",
            "operator<<<std::char_traits<char> >": "operator<<",
            "main::{lambda(int)#1}::operator()(int) const": "main::{lambda#1}::operator()",
            "operator new(unsigned long)": "operator new",
            "<alloc::vec::Vec<T,A> as core::clone::Clone>::clone": "alloc::vec::Vec::clone",
            "core::slice::<impl [T]>::contains": "core::slice::contains",
            "app::run::<fn(u8) -> u8>::{{closure}}": "app::run::{closure}",
            "main.(*Server).Serve": "main.(*Server).Serve",
            "(below main)": "(below main)",
            "a > b </c>": "a > b </c>",
        }
        self.assertEqual(self.short_names(names), list(names.values()))

    def test_distinct_functions_stay_distinct(self):
        long = "x" * 60
        names = {
            "put(int)": "put(int)",
            "put(std::vector<int> const&)": "put(vector const&)",
            "Set<int>::size()": "Set<int>::size",
            "Set<char>::size()": "Set<char>::size",
            f"<Shop as {long}::Debug>::fmt": "<Shop as Debug>::fmt",
            "<Shop as core::fmt::Display>::fmt": "<Shop as Display>::fmt",
        }
        self.assertEqual(self.short_names(names), list(names.values()))
        self.assertEqual(self.short_names(["init", "init"]), ["init (f0.c)", "init (f1.c)"])
        self.assertEqual(self.stacks("profile"), {("init",): 3})

    def test_full_names(self):
        name = "f<" + "long, " * 80 + "int>()"
        text = self.annotate("--functions", "--full-names", self.write(flat_profile([name])))
        self.assertRegex(text, re.escape(name) + " +/project/f0.c")

    def test_typed_names(self):
        names = [
            "shop::Cart<int>::add(int) const",
            "<app::Tree as core::ops::Drop>::drop",
            "__memcmp_avx2_movbe",
            "padd",
        ]
        self.write(flat_profile(names))
        for typed, cost in (
            ("add", 4),
            ("Cart::add", 4),
            ("add(int) const", 4),
            ("Cart<int>::add", 4),
            (names[0], 4),
            ("Tree::drop", 3),
            ("memcmp", 2),
            ("*add", 5),
        ):
            self.assertEqual(self.report(f"--focus={typed}", "profile")["total"], cost, typed)
        self.assertIn("the nearest are app::Tree::drop,", self.refusal("--callers=dorp", "profile"))

    def test_folded_names_cannot_split_a_row(self):
        stacks = self.stacks(self.write(flat_profile(["f<[u8; 4]>", "phase 2"])))
        self.assertEqual(stacks, {("f<[u8: 4]>",): 2, ("phase_2",): 1})


class Terminal(ReaderCase):
    def write_awkward(self):
        """Long, wide and hostile text in the command, a name, a path and the source."""
        source = "\n" * 9 + "\tif (caf\xe9)\t\x1b[2J\x07 \x9b" + "x" * 300 + "\r\n" * 15
        self.write(source.encode("latin-1"), "深い directory/" + "長" * 40 + ".c")
        text = OURS.replace("/project/app.c", f"{self.dir}/深い directory/{'長' * 40}.c")
        text = text.replace("_ZN4shop4workEi", "work\\x1b]0;title\\x07\\x0a\u202e" + "漢" * 90)
        self.write(text.replace("./app input", "./app \x1b[31m" + "y" * 200))

    def test_rows_fit_and_hold_no_control_character(self):
        self.write_awkward()
        for width in (40, 80, 160):
            for view in TEXT_VIEWS:
                text = self.annotate(*view, "profile", env={"COLUMNS": str(width)})
                self.assertNotRegex(text, "[\0-\t\v-\x1f\x7f-\x9f\u202e]", view)
                self.assertLessEqual(max(map(columns, text.split("\n"))), width, (view, text))
        self.assertIn("    if (caf\ufffd)   ?[2J? \ufffdx", self.annotate("--source", "profile"))
        for view in ("--folded", "--json"):
            self.assertNotRegex(self.annotate(view, "profile"), "[\0-\t\v-\x1f\u202e]")
        self.assertNotIn("\x1b", self.refusal("--focus=work\x1b", "profile"))

    def test_the_summary_fits_one_screen_whatever_it_must_say(self):
        notes = "".join(f"#:note {kind} {'name ' * 9}{n}\n" for kind in NOTES for n in range(9))
        self.write(OURS.replace("#:time", notes + "#:time") + SEAL)
        self.write(flat_profile([f"f{n}" for n in range(50)]), "other")
        for width in ("60", "80", "160"):
            text = self.annotate("--focus=*", "profile", "other", env={"COLUMNS": width})
            self.assertLess(text.count("\n"), 40, text)
            self.assertRegex(text, r"(?s)more warnings.*hottest lines.*start-up and runtime.*Next")

    def on_terminal(self, *arguments, **variables):
        leader, follower = pty.openpty()
        env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        subprocess.run(
            ["flamegrind_annotate", *arguments], stdout=follower, cwd=self.dir, env=env, check=True
        )
        os.close(follower)
        with open(leader, "rb", buffering=0) as screen:
            return screen.read(4096).decode(errors="replace")

    def test_colour(self):
        plain = self.annotate("--lines", self.write(OURS))
        coloured = self.annotate("--lines", "--color=always", "profile")
        self.assertNotEqual(coloured, plain)
        self.assertEqual(re.sub("\x1b\\[[0-9;]*m", "", coloured), plain)
        self.assertIn("\x1b[", self.on_terminal("--lines", "profile"))
        self.assertNotIn("\x1b", self.on_terminal("--lines", "profile", NO_COLOR="1"))
        self.assertNotIn("\x1b", self.on_terminal("--lines", "--color=never", "profile"))

    def test_sources_of_a_build_made_elsewhere(self):
        self.write(OURS)
        self.write("\n" * 20 + "the hot line\n", "checkout/app.c")
        self.assertIn("--source-dir=DIR", self.prose("profile"))
        for option in ("--source-dir=checkout", "--path-map=/project=checkout"):
            self.assertIn(
                "57.8% 57.8% 13 21 the hot line", self.prose("--source=app.c", option, "profile")
            )
        self.assertIn("the costliest are app.c", self.refusal("--source=other.c", "profile"))

    def test_the_extension_picks_the_view(self):
        self.annotate("-o", "out.folded", self.write(OURS))
        self.assertIn("main;memcpy 3\n", (self.dir / "out.folded").read_text())


class Manual(ReaderCase):
    def test_every_option_is_in_its_man_page_and_is_completed(self):
        for command in ("flamegrind", "flamegrind_annotate"):
            options = set(
                re.findall(r"^  (--[a-z-]+)", self.run_command(command, "--help").stdout, re.M)
            )
            pages = [SOURCE / "docs" / f"{name}.1" for name in {command, "flamegrind_annotate"}]
            manual = "".join(page.read_text() for page in pages).replace("\\-", "-")
            self.assertEqual(options - set(re.findall(r"--[a-z-]+", manual)), set())
            self.assertEqual({word.rstrip("=") for word in self.complete(command, "--")}, options)

    def complete(self, *words):
        script = 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
        script += '_flamegrind; printf "%s\\n" "${COMPREPLY[@]}"'
        completion = SOURCE / "annotate" / "cli" / "completion.bash"
        return self.run_command("bash", "-c", script, "-", completion, *words).stdout.split()

    def test_values_are_completed(self):
        self.write(OURS, "flamegrind.out.1")
        self.assertEqual(self.complete("flamegrind", "--color", "=", "n"), ["never"])
        self.assertEqual(
            self.complete("flamegrind_annotate", "--callers", "=", "m"), ["main", "memcpy"]
        )
