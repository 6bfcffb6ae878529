# SPDX-License-Identifier: GPL-2.0-or-later
"""The pictures as files: what they hold without a browser, and how they are made and opened."""

import json
import os
import re
import shutil
import unittest
from xml.etree import ElementTree

from pictures import profiles
from pictures.profiles import NASTY, NASTY_NAME, Call
from pictures.programs import HERE, profile_inlined
from support import CORPUS, Case, needs

SVG = "{http://www.w3.org/2000/svg}"
TEXT_VIEWS = ("--svg", "--html", "--dot", "--speedscope")


def svg_boxes(text):
    """(name, paint, start, width) of each box, in order."""
    groups = ElementTree.fromstring(text).find(f"{SVG}g[@id='boxes']")
    fields = ((group.attrib, group.get("class").split()[1].rstrip("0123")) for group in groups)
    return [
        (it["data-name"], paint, int(it["data-start"]), int(it["data-width"]))
        for it, paint in fields
    ]


def svg_texts(text):
    return [element.text for element in ElementTree.fromstring(text).iter(f"{SVG}text")]


def page_data(text):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text, re.S)[1])


class Svg(Case):
    def test_is_whole_without_scripts(self):
        text = self.annotate("--svg", profiles.sample(self.dir).write())
        parse = [("parse", "mine", 0, 600), ("sort", "library", 0, 400)]
        emit = [("emit", "mine", 600, 200), ("sort", "library", 600, 50)]
        top = [("all", "root", 0, 1000), ("main", "mine", 0, 900)]
        self.assertEqual(svg_boxes(text), [*top, *parse, *emit, ("worker", "mine", 900, 100)])
        self.assertLessEqual({"./app", "1,000 instructions", "parse", "sort"}, set(svg_texts(text)))

    def test_inverted(self):
        boxes = svg_boxes(self.annotate("--svg", "--inverted", profiles.sample(self.dir).write()))
        self.assertEqual(boxes[1:3], [("sort", "library", 0, 450), ("parse", "mine", 0, 400)])

    def test_inlined_frames_look_different(self):
        boxes = svg_boxes(self.annotate("--svg", profile_inlined(self)))
        paints = {name: paint for name, paint, _, _ in boxes}
        self.assertEqual((paints["cook"], paints["stir"]), ("mine", "mine-inlined"))
        self.assertIn("library", paints.values())

    def test_removed_code_stays_visible(self):
        before, after = profiles.changed_pair(self.dir)
        boxes = svg_boxes(self.annotate("--svg", f"--diff={before}", after))
        callees = [("steady", "same", 0, 400), ("gone", "removed", 400, 300)]
        callees += [("grew", "more", 700, 200), ("fresh", "added", 900, 100)]
        self.assertEqual(boxes[1:], [("main", "less", 0, 1000), *callees])

    def test_an_inverted_comparison_has_the_costs_of_each_side(self):
        def costs_by_path(*arguments):
            tree = page_data(self.annotate("--html", *arguments))
            names, tree = tree["frames"], tree["scopes"][0]["inverted"]
            path, paths = [], []
            for depth, frame in zip(tree["depth"], tree["frame"]):
                path[depth:] = [names[frame]["name"]]
                paths.append(tuple(path))
            columns = (key for key in ("total", "before", "after") if key in tree)
            return {key: {p: n for p, n in zip(paths, tree[key]) if n} for key in columns}

        before = profiles.bushy(self.dir, 12).write("before")
        after = profiles.sample(self.dir).write("after")
        both = costs_by_path(f"--diff={before}", after)
        self.assertEqual(both["before"], costs_by_path(before)["total"])
        self.assertEqual(both["after"], costs_by_path(after)["total"])
        self.assertEqual(both["after"]["all", "sort", "emit", "main"], 50)

    def test_markup_stays_text(self):
        before, after = profiles.nasty(self.dir, 800), profiles.nasty(self.dir)
        for options in ([], [f"--diff={before}"]):
            texts = svg_texts(self.annotate("--svg", "--full-names", *options, after))
            self.assertLessEqual({NASTY_NAME, f"./app {NASTY}"}, set(texts))

    def test_characters_that_xml_forbids(self):
        profile = profiles.Profile(self.dir)
        profile.thread("app", Call("a\x1b\uffffé漢LATIN", 0, {1: 5}))
        path = profile.write()
        path.write_bytes(path.read_bytes().replace(b"LATIN", b"\xe9"))
        self.assertEqual(svg_boxes(self.annotate("--svg", path))[1][0], "a??é漢\ufffd")


class EveryPicture(Case):
    def test_same_profile_same_bytes(self):
        profile = profiles.timed_sample(self.dir)
        for view in (*TEXT_VIEWS, "--trace", "--pprof"):
            self.assertEqual(self.annotate(view, profile), self.annotate(view, profile), view)

    def test_states_the_sample_count_and_the_shortened_share(self):
        sampled = profiles.sample(self.dir, sampled=True)
        shortened = profiles.Profile(self.dir)
        gap = Call(None, 0, {}, [Call("deep", 0, {1: 250})])
        shortened.thread("app", Call("main", 0, {1: 750}, [gap]))
        for profile, words in ((sampled, r"321 samples"), (shortened, r"25\.0%[^<\"]* shortened")):
            profile.rest.append("#:timeline 1")
            profile.span(1, "main", 0, 1000)
            for view in (*TEXT_VIEWS, "--trace"):
                with self.subTest(view=view, words=words):
                    self.assertTrue(re.search(words, self.annotate(view, profile.write())))

    def test_a_large_profile_is_cut_down_and_says_so(self):
        profile = profiles.bushy(self.dir, 90000)
        path = profile.write()
        picture, page = self.annotate("--svg", path), self.annotate("--html", path)
        self.assertEqual(svg_boxes(picture)[0][3], profile.total)
        self.assertLessEqual(len(svg_boxes(picture)), 5000)
        self.assertIn("are left out", svg_texts(picture)[-1])
        self.assertLess(len(page), 10_000_000)
        data = page_data(page)
        tree, timeline = data["scopes"][0]["topDown"], data["timeline"]
        left_out = 100 * (1 - sum(tree["self"]) / profile.total)
        self.assertIn(f"{left_out:.1f}% of the total", tree["note"])
        notes = " ".join(timeline["notes"])
        stated = re.search(r"shorter than ([\d,]+)", notes)[1].replace(",", "")
        shortest = min(call[2] for call in timeline["calls"])
        self.assertIn(int(stated) - shortest, (0, 1))


@needs("dot")
class Dot(Case):
    def drawn(self, *arguments):
        """The caption, the nodes, and (tail, head, label, style) of the edges, as dot sees them."""
        done = self.run_command("dot", "-Tjson0", input=self.annotate("--dot", *arguments))
        self.assertEqual(done.stderr, "")
        graph = json.loads(done.stdout)
        labels = [node["label"].split("\\n") for node in graph["objects"]]
        edges = {
            (labels[e["tail"]][0], labels[e["head"]][0], e["label"].split("\\n")[0], e.get("style"))
            for e in graph["edges"]
        }
        return graph["label"], dict(labels), edges

    def test_costs(self):
        caption, nodes, edges = self.drawn(profiles.sample(self.dir).write())
        self.assertIn("./app: 1,000 instructions", caption)
        self.assertEqual(nodes["parse"], "60.0% (self 20.0%)")
        self.assertEqual(nodes["sort"], "45.0% (self 45.0%)")
        from_main = {("main", "parse", " 60.0%", None), ("main", "emit", " 20.0%", None)}
        to_sort = {("parse", "sort", " 40.0%", None), ("emit", "sort", " 5.0%", None)}
        self.assertEqual(edges, from_main | to_sort)

    def test_edges_pass_through_what_is_pruned(self):
        caption, nodes, edges = self.drawn("--top=3", profiles.sample(self.dir).write())
        self.assertEqual(set(nodes), {"main", "parse", "sort"})
        self.assertIn(("main", "sort", " 5.0%", "dashed"), edges)
        self.assertIn("2 functions (self 25.0%)", caption)

    def test_runs_graphviz_for_an_image(self):
        profile = profiles.sample(self.dir).write()
        for name, start in (("g.png", b"\x89PNG"), ("g.pdf", b"%PDF"), ("g.dot", b"digraph")):
            self.annotate("-o", name, profile)
            self.assertTrue((self.dir / name).read_bytes().startswith(start), name)

    def test_markup_stays_text(self):
        self.annotate("--dot", "--full-names", "-o", "g.svg", profiles.nasty(self.dir))
        texts = svg_texts((self.dir / "g.svg").read_text())
        self.assertIn(f"./app {NASTY}: 1,000 instructions", texts)
        self.assertIn(NASTY_NAME[:47] + "…", texts)


class OtherPrograms(Case):
    """With a PATH that holds only the test's stand-ins."""

    def setUp(self):
        super().setUp()
        self.profile = profiles.sample(self.dir).write()
        (self.dir / "path").mkdir()

    def stand_in(self, name, script):
        (self.dir / "path" / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.dir / "path" / name).chmod(0o755)

    def viewer(self, name, status=0):
        self.stand_in(name, f'printf "%s|" {name} "$@" > "{self.dir}/shown"; exit {status}')

    def run_alone(self, *arguments, status=0, **variables):
        unset = dict.fromkeys(("BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"), "")
        env = {"PATH": str(self.dir / "path"), **unset, **variables}
        command = shutil.which("flamegrind_annotate")
        return self.run_command(command, *arguments, self.profile, env=env, status=status)

    def opened(self, **variables):
        self.run_alone("--open", "-o", "a b.html", **variables)
        return (self.dir / "shown").read_text()

    def test_missing_dot_is_named_and_leaves_no_file(self):
        self.assertIn("graphviz", self.run_alone("-o", "g.png", status=2).stderr)
        self.stand_in("dot", "echo half; exit 1")
        self.assertIn("dot failed", self.run_alone("-o", "g.png", status=2).stderr)
        self.assertEqual(list(self.dir.glob("*g.png*")), [])

    def test_open_under_wsl_takes_the_windows_browser(self):
        self.viewer("xdg-open")
        self.viewer("explorer.exe", status=1)
        self.stand_in("wslpath", '[ "$1" = -w ] && echo "W:$2"')
        shown = self.opened(WSL_DISTRO_NAME="Debian", DISPLAY=":0")
        self.assertEqual(shown, f"explorer.exe|W:{self.dir}/a b.html|")

    def test_open_under_wsl_prefers_wslview_unless_it_fails(self):
        self.viewer("explorer.exe", status=1)
        self.stand_in("wslpath", 'echo "W:$2"')
        self.viewer("wslview")
        self.assertEqual(self.opened(WSL_DISTRO_NAME="Debian"), f"wslview|{self.dir}/a b.html|")
        self.viewer("wslview", status=1)
        shown = self.opened(WSL_DISTRO_NAME="Debian")
        self.assertEqual(shown, f"explorer.exe|W:{self.dir}/a b.html|")

    def test_open_under_wsl_takes_no_failure_from_the_status_of_explorer(self):
        self.viewer("explorer.exe", status=1)
        self.stand_in("wslpath", 'echo "W:$2"')
        done = self.run_alone("--open", "-o", "kept.html", WSL_DISTRO_NAME="Debian")
        self.assertNotIn("no browser", done.stderr)

    def test_open_prefers_the_chosen_browser(self):
        self.viewer("mine")
        shown = self.opened(BROWSER="absent:mine --new-tab %s")
        self.assertEqual(shown, f"mine|--new-tab|{self.dir}/a b.html|")

    def test_open_on_a_desktop_and_without_one(self):
        if "microsoft" in os.uname().release.lower():
            self.skipTest("this would open the real Windows browser")
        self.viewer("xdg-open")
        self.assertEqual(self.opened(DISPLAY=":0"), f"xdg-open|{self.dir}/a b.html|")
        done = self.run_alone("--open", "-o", "kept.html", status=None)
        self.assertIn("set BROWSER", done.stderr)
        self.assertTrue((self.dir / "kept.html").exists())


class Launcher(Case):
    def test_goes_straight_to_the_picture(self):
        self.run_command("cc", "-O2", "-g", HERE / "inlined.c", "-o", "app")
        self.run_command("flamegrind", "--html", "-o", "app.html", "./app")
        data = page_data((self.dir / "app.html").read_text())
        self.assertIn("stir", [frame["name"] for frame in data["frames"]])


class OddProfiles(Case):
    def check_every_view(self, *arguments):
        total = self.report(*arguments)["total"]
        self.assertEqual(svg_boxes(self.annotate("--svg", *arguments))[0][3], total)
        scope = page_data(self.annotate("--html", *arguments))["scopes"][0]
        self.assertEqual([scope[key]["total"][0] for key in ("topDown", "inverted")], [total] * 2)
        events = json.loads(self.annotate("--speedscope", *arguments))["profiles"][0]["events"]
        self.assertEqual(events[-1]["at"] if events else 0, total)
        self.assertIn(f": {total:,} ", self.annotate("--dot", *arguments))

    def test_no_cost_at_all(self):
        profile = profiles.Profile(self.dir)
        profile.thread("app", Call("main", 0, {}))
        profile.rest.append("#:timeline 1")
        self.check_every_view(profile.write())

    def test_a_stack_of_ten_thousand_frames(self):
        profile = profiles.Profile(self.dir)
        profile.thread("app", Call("main", 0, {1: 1}))
        profile.rest += ["#:c 1 1 0 c 1 1"] * 10000
        profile.total += 10000
        self.check_every_view(profile.write())

    def test_a_focus_that_one_thread_and_one_event_lack(self):
        self.check_every_view("--focus=parse", profiles.timed_sample(self.dir))

    @unittest.skipUnless(CORPUS.is_dir(), "needs the public corpus")
    def test_foreign_files(self):
        for path in sorted(CORPUS.glob("*.callgrind")):
            with self.subTest(path.name):
                self.check_every_view(path)


class DeepStacks(Case):
    def chain(self, depth):
        """Each of `depth` functions costs 300 and calls the next."""
        profile = profiles.Profile(self.dir)
        profile.thread("app", Call("main", 0, {}))
        profile.rest += [f"#:c 1 {profile.function(f'f{n}')} 0 c 1 300" for n in range(depth)]
        profile.total += 300 * depth
        return profile.write()

    def test_an_inverted_graph_of_a_deep_stack_takes_no_square_of_memory(self):
        """Whole, the tree would have 8 million nodes, and need over 500 MB."""
        profile = self.chain(4000)
        for view in ("--html", "--svg --inverted"):
            for base in ("", f"--diff={profile}"):
                with self.subTest(view + base):
                    command = f"ulimit -d 100000; flamegrind_annotate {view} {base} {profile}"
                    self.run_command("sh", "-c", command)
        boxes = svg_boxes(self.annotate("--svg", "--inverted", profile))
        self.assertEqual(len(boxes), 5000)
        self.assertEqual(len({start for _, _, start, _ in boxes}), 4000, "the top row is whole")


class ManyScopes(Case):
    def page(self, threads, events):
        """The page of 12,000 stacks, spread over the threads, with a cost in each event."""
        profile = profiles.Profile(self.dir)
        for thread in range(threads):
            names = (f"f{thread}_{n}" for n in range(12000 // threads))
            profile.thread("app", *(Call(name, 0, {1: 1 + len(name)}) for name in names))
        names = [f"event{n}" for n in range(2, events + 1)]
        stacks = list(profile.context_of.values())
        for event in range(2, events + 1):
            profile.rest += [f"#:x {stack} 0 {event} 1" for stack in stacks]
        text = profile.write().read_text()
        declared = "".join(f"\n#:event {name} count" for name in names)
        text = text.replace("#:event wait us", "#:event wait us" + declared)
        text = text.replace("events: Ir Wait", " ".join(["events: Ir Wait", *names]))
        text = text.replace("\n#:end", f" {len(stacks)}" * len(names) + "\n#:end")
        (self.dir / "many").write_text(text)
        return self.annotate("--html", "many")

    def test_size_does_not_multiply_by_threads_and_events(self):
        one, many = self.page(1, 1), self.page(4, 5)
        scopes = page_data(many)["scopes"]
        self.assertEqual(len({(it["eventName"], it["thread"]) for it in scopes}), 5 * 5)
        self.assertEqual([it["total"] for it in scopes[-5:]], [12000] + [3000] * 4)
        self.assertLess(len(many), 3 * len(one))
