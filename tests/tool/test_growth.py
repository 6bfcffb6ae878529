"""What the tool spends its memory on, and how its work grows."""

from support import valgrind_environment

from .harness import HERE, ToolCase
from .records import GAP
from .test_native import TOOL, WITHOUT_VALGRIND

DEPTH = 30000

DEEP_MAIN = """
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/flamegrind.h>
void f0(void);
void leaf(void) {
    FLAMEGRIND_BEGIN("deep");
    if (!fork()) _exit(0);
    wait(0);
    FLAMEGRIND_END("outer");
    FLAMEGRIND_END("deep");
}
int main(void) { FLAMEGRIND_BEGIN("outer"); f0(); }
"""


class Allowance(ToolCase):
    def test_a_hot_stack_that_comes_late_is_whole(self):
        self.build("late_hot_stack.c")
        profile = self.record("./app")
        hot = "main", *(f"step{n}" for n in (0, 1, 2, 3, 11, 4, 5, 6, 7)), "work"
        whole = sum(cost for stack, cost in profile.stacks.items() if stack[-len(hot) :] == hot)
        self.assertGreater(whole, 0.98 * 10000 * 4 * 1000)
        self.assertGreater(profile.under(GAP), 0)
        steps = sum(calls for name, calls in profile.calls.items() if name.startswith("step"))
        self.assertEqual((steps, profile.calls["work"]), (10000 * (8 + 9), 20000))

        def own(stacks):
            return {stack: cost for stack, cost in stacks.items() if "step0" in stack}

        self.assertEqual(own(self.record("--engine=vex", "./app").stacks), own(profile.stacks))


class Growth(ToolCase):
    def test_repeated_work_costs_the_same_each_time(self):
        sources = sorted(path for folder in WITHOUT_VALGRIND for path in TOOL.glob(f"{folder}/*.c"))
        drivers = HERE / "native" / "repeated_work.c", HERE / "native" / "fake_host.c"
        self.build_once("gcc", f"-I{TOOL}", *sources, *drivers, "-o", "app")
        for kind in ("open", "open-names", "zero", "regenerate"):
            with self.subTest(kind):
                few, many = (self.record("./app", kind, n).under("main") for n in (1000, 4000))
                self.assertLess(many, 4.5 * few)

    def test_regions_and_forks_below_many_distinct_frames(self):
        callees = [*(f"f{i}" for i in range(1, DEPTH)), "leaf"]
        chain = "".join(
            f".globl f{i}; .type f{i},@function; f{i}: push %rax; call {callee}; pop %rax; ret;"
            f" .size f{i},.-f{i}\n"
            for i, callee in enumerate(callees)
        )
        (self.dir / "chain.s").write_text(chain + '.section .note.GNU-stack,"",@progbits\n')
        (self.dir / "main.c").write_text(DEEP_MAIN)
        self.build(self.dir / "main.c", "chain.s")
        self.valgrind("./app")
        parent, child = sorted(
            self.profiles(), key=lambda path: b"#:note forked" in path.read_bytes()
        )
        for path, cost in (parent, 4), (child, 0):
            functions = {row["name"]: row for row in self.report(path)["functions"]}
            self.assertEqual(functions[f"f{DEPTH // 2}"]["self"], cost)
            self.assertGreater(functions["f0"]["inclusive"], cost * DEPTH)

    def test_a_limit_on_address_space_shortens_stacks(self):
        levels = 22
        (self.dir / "tree.c").write_text(
            "void f0(void) {}\n"
            + "".join(f"void f{i + 1}(void) {{ f{i}(); f{i}(); }}\n" for i in range(levels))
            + f"int main(void) {{ f{levels}(); }}\n"
        )
        self.build(self.dir / "tree.c", "-O0")
        command = "valgrind -q --tool=flamegrind --flamegrind-out-file=profile ./app"
        for flag in "-v", "-d":
            with self.subTest(flag):
                script = f"ulimit {flag} 300000; exec {command}"
                self.run_command("sh", "-c", script, env=valgrind_environment())
                report = self.report("profile")
                functions = {row["name"]: row for row in report["functions"]}
                self.assertEqual(functions["f0"]["calls"], 1 << levels)
                self.assertGreater(report["shortened"], 0)
