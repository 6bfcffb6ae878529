"""Comparing hand-written profiles, whose every figure is known."""

import json

from support import Case


def callgrind(costs, events="Ir", directory="/build/one"):
    """main calls each function once. A name may be given as (file, name)."""
    functions = [(key if isinstance(key, tuple) else ("a.c", key), n) for key, n in costs.items()]
    text = f"# callgrind format\nevents: {events}\nfl={directory}/a.c\nfn=main\n"
    for line, ((file, name), cost) in enumerate(functions, 1):
        text += f"cfi={directory}/{file}\ncfn={name}\ncalls=1 {line}0\n1 {cost}\n"
    for line, ((file, name), cost) in enumerate(functions, 1):
        text += f"fl={directory}/{file}\nfn={name}\n{line}0 {cost}\n"
    return text


SAMPLED = """\
# callgrind format
#:flamegrind 1
pid: 1
cmd: ./app
events: Cpu Wait
#:event cpu us
#:event wait us
#:sampled 10 0 250
#:object - 0 0 [generated]
#:f 1 1000 f spin
#:t 1 1 main
#:c 1 1 - n 0
#:x 2 0 0 40000
totals: 40000 0
#:end
"""


class Figures(Case):
    def write(self, before, after):
        for name, profile, directory in ("old", before, "/build/one"), ("new", after, "/ci/b/2"):
            text = profile if isinstance(profile, str) else callgrind(profile, directory=directory)
            (self.dir / name).write_text(text)

    def diff(self, *arguments, status=0):
        return self.run_command(
            "flamegrind_annotate", "--diff=old", *arguments, "new", status=status
        )

    def self_costs(self, *arguments):
        rows = json.loads(self.diff("--json", *arguments).stdout)["functions"]
        return [(row["name"], row["base_self"], row["self"]) for row in rows]


class Matching(Figures):
    def test_greatest_change_first_with_new_and_gone(self):
        self.write({"same": 5000, "gone": 300, "less": 900}, {"same": 5000, "less": 100, "new": 50})
        expected = [("less", 900, 100), ("gone", 300, 0), ("new", 0, 50), ("same", 5000, 5000)]
        self.assertEqual(self.self_costs(), expected + [("main", 0, 0)])
        text = self.diff("--functions").stdout
        self.assertIn("6,200 → 5,150: -1,050 (-16.9%)", text)
        self.assertRegex(text, r"-800 .* less\n.*-300 .* gone \(gone\)\n.*\+50 .* new \(new\)\n")
        self.assertNotIn("same", text)
        self.assertIn("2 smaller changes: -250", self.diff("--functions", "--top=1").stdout)

    def test_clones_and_hashes(self):
        self.write(
            {"f": 30, "f.constprop.0": 70, "g(int)": 20, "_ZN3app3run17h0123456789abcdefE": 9},
            {"f.isra.0": 100, "g(int) [clone .isra.0]": 20, "_ZN3app3run17hfedcba9876543210E": 9},
        )
        expected = [("f", 100, 100), ("g(int)", 20, 20), ("app::run", 9, 9), ("main", 0, 0)]
        self.assertEqual(self.self_costs(), expected)

    def test_static_functions_of_one_name_stay_apart(self):
        left, right = ("left/util.c", "step"), ("right/util.c", "step")
        self.write({left: 10, right: 700}, {right: 700, left: 40})
        self.assertEqual(self.self_costs()[:2], [("step", 10, 40), ("step", 700, 700)])

    def test_tree_shows_changes_that_cancel(self):
        self.write({"a": 100, "b": 900, "same": 50}, {"a": 900, "b": 100, "same": 50})
        text = self.diff("--tree").stdout
        self.assertRegex(text, r" 0 .* main\n *\+800 .*  a\n *-800 .*  b\n")
        self.assertNotIn("same", text)
        self.assertRegex(self.diff("--tree", "--inverted").stdout, r"\+800 .* a\n *\+800 .*  main")

    def test_hiding_a_new_function(self):
        self.write({"a": 10}, {"a": 10, "wrapper": 5})
        self.assertEqual(self.self_costs("--hide=wrapper"), [("main", 0, 5), ("a", 10, 10)])


class Gate(Figures):
    def test_limit(self):
        self.write({"a": 900, "b": 100}, {"a": 900, "b": 107})
        self.assertIn("Passed", self.diff("--fail-above=0.7").stdout)
        self.assertRegex(self.diff("--fail-above=0.69", status=1).stdout, r"FAILED[^|]*b\s+\(\+7\)")
        self.diff("--fail-above=5", "--focus=b", status=1)
        self.diff("--fail-above=0", "--focus=a")

    def test_every_view_fails_and_says_why(self):
        self.write({"a": 100}, {"a": 200})
        for view in "--lines", "--functions", "--tree", "--json", "--svg", "--html", "--markdown":
            done = self.diff("--fail-above=1", view, "-o", "report", status=1)
            self.assertRegex(done.stderr, r"FAILED.*\+100", view)
            self.assertGreater((self.dir / "report").stat().st_size, 100)
        report = json.loads(self.diff("--fail-above=1", "--json", status=1).stdout)
        self.assertEqual(report["gate"], {"limit": 1, "failed": True})
        self.assertEqual((report["base_total"], report["total"], report["change"]), (100, 200, 100))

    def test_never_passes_by_accident(self):
        good = {"a": 100}
        for bad, options, cause in (
            ("", [], "empty"),
            (callgrind({}), [], "no instructions"),
            (callgrind({"a": 0}), [], "no instructions"),
            (callgrind(good, "Time"), [], "no event 'instructions'"),
            (callgrind({"b": 100}), ["--focus=a"], "no function"),
            (callgrind({"a": 0, "b": 100}), ["--focus=a"], "--focus=a|no instructions"),
            (SAMPLED, [], "sampled"),
        ):
            for pair in (bad, good), (good, bad):
                with self.subTest(pair=pair):
                    self.write(*pair)
                    done = self.diff("--fail-above=1000", *options, status=2)
                    self.assertRegex(done.stderr, cause)
                    self.assertEqual(done.stdout, "")

    def test_instructions_are_compared_even_if_not_first(self):
        self.write(callgrind({"a": "5 100"}, "Dr Ir"), callgrind({"a": "5 200"}, "Dr Ir"))
        self.diff("--fail-above=1", status=1)
        self.diff("--fail-above=1", "--event=Dr")

    def test_sampled_profiles_compare_but_do_not_gate(self):
        self.write(SAMPLED, SAMPLED.replace("40000", "60000"))
        text = self.diff().stdout
        self.assertRegex(text, r"(?i)Both: .*sampled")
        self.assertIn("+50.0%", text)
        self.assertIn("sampled", self.diff("--fail-above=99", "--event=cpu", status=2).stderr)

    def test_the_newest_profile_is_not_its_own_base(self):
        (self.dir / "flamegrind.out.1").write_text(callgrind({"a": 100}))
        options = "--diff=flamegrind.out.1", "--fail-above=1"
        done = self.run_command("flamegrind_annotate", *options, status=2)
        self.assertIn("compared with itself", done.stderr)
        self.annotate(*options, "flamegrind.out.1")

    def test_bad_limits(self):
        self.write({"a": 100}, {"a": 200})
        for limit in "", "nan", "inf", "-1", "ten":
            self.diff(f"--fail-above={limit}", status=2)


class Markdown(Figures):
    def test_names_stay_text(self):
        name = "a|b `c` <img> @all \x1b[2J"
        self.write({name: 100}, {name: 200})
        text = self.diff("--markdown", "--functions", "--full-names", "--fail-above=1", status=1)
        row = "| +100 | +100.0% | 100 | 200 | +100.0% | `` a\\|b `c` <img> @all ?[2J `` |\n"
        self.assertIn(row, text.stdout)
        prose = text.stdout.replace(row, "")
        self.assertIn("a\\|b \\`c\\` \\<img\\> @<!-- -->all ?\\[2J", prose)

    def test_only_for_text_views(self):
        self.write({"a": 1}, {"a": 1})
        self.assertIn("--markdown", self.diff("--markdown", "--json", status=2).stderr)
