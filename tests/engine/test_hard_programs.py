"""Programs that strain what the native engine keeps: copies of code, and the processor's state."""

import re
import signal
import subprocess

from support import cap_memory, needs, valgrind_environment

from .harness import EngineCase


class ChangingCode(EngineCase):
    def change(self, way, *options):
        self.build_program("changing_code.c")
        self.assert_like_processor(("--instr-atstart=no", *options), "./app", way)
        self.assert_like_processor(options, "./app", way)
        self.assert_engines_agree(*options, "./app", way)

    def test_rewritten_in_place(self):
        self.change("in_place")

    def test_writable_and_executable_by_turns(self):
        self.change("write_xor_execute")

    def test_a_file_mapped_twice(self):
        self.change("dual_mapped", "--smc-check=all")

    def test_mapped_anew(self):
        self.change("remapped", "--smc-check=none")

    def test_moved_by_mremap(self):
        self.change("moved")

    def test_announced_by_a_client_request(self):
        self.change("announced", "--smc-check=none")

    def test_the_programs_own_text(self):
        self.change("own_text")

    def test_a_jump_that_is_aimed_anew(self):
        self.change("retargeted")

    def test_a_loop_that_patches_itself(self):
        self.change("self_patching")

    def test_at_the_edges_of_pages(self):
        """VEX reads past the last instruction, and crashes."""
        self.build_program("changing_code.c")
        self.assert_like_processor((), "./app", "at_page_edges")

    def test_libraries_closed_and_loaded(self):
        for value, name in enumerate(("even.so", "odd.so"), 1):
            self.build_program("plugin.c", "-shared", "-fPIC", f"-DVALUE={value}", output=name)
        self.change("reloaded")


class FullCache(EngineCase):
    def test_frames_outlive_a_flush(self):
        self.build_program("much_code.c", "-pthread")
        for options in ("--timeline=yes",), ("--code-cache=1",):
            with self.subTest(options):
                profile = self.assert_like_processor(options, "./app")
                self.assertEqual(profile.self_costs["chain"], 2 * (1000 * 2 * 56 + 5))
                self.assertEqual(profile.calls["step"], 2 * 1000 + 2 * 100)
                self.assertEqual(profile.calls["descend"], 2 * 101)
                chains = [stack for stack in profile.stacks if stack[-1] == "chain"]
                self.assertEqual(sorted("on_signal" in stack for stack in chains), [False, True])
                self.assertTrue(all("main" in stack for stack in chains))


class ProcessorState(EngineCase):
    def test_x87_and_rounding_in_handlers_threads_and_children(self):
        self.build_program("floating_state.c", "-frounding-math", "-pthread", "-lm")
        for options in (), ("--instr-atstart=no",):
            self.assert_like_processor(options, "./app")
            self.assertIn("after the traps", self.ran.stdout)

    def test_a_fault_sent_by_another_process(self):
        self.build_program("sent_faults.c")
        for number in signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE:
            with self.subTest(number):
                profile = self.assert_like_processor((), "./app", int(number), "handled")
                self.assertEqual(self.ran.stdout, "50 signals, code 0, disturbance 0\n")
                turns = profile.calls["leaf"] // 2
                self.assertEqual(profile.self_costs["spin"], 10 * turns + 8)
                self.assertEqual(profile.self_costs["leaf"], 2 * turns)

    def test_a_sent_fault_that_is_fatal(self):
        self.build_program("sent_faults.c")
        command = "./app", int(signal.SIGSEGV), "fatal"
        self.valgrind("--engine=native", *command, status=-signal.SIGSEGV)


@needs("gdb", "vgdb")
class Debugger(EngineCase):
    SUM = sum(2 * i + 4 for i in range(2000))

    def debug(self, *commands, options=(), added=0):
        """The values that the commands print. They start once `turn` is hot."""
        self.build_program("debugged.c")
        prefix = f"--vgdb-prefix={self.dir / 'vgdb'}"
        tool = "valgrind", "-q", "--tool=flamegrind", "--engine=native", "--vgdb-error=0", prefix
        run = subprocess.Popen(
            ["env", *map("=".join, valgrind_environment().items()), *tool, *options, "./app"],
            cwd=self.dir,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            preexec_fn=cap_memory,
        )
        self.addCleanup(run.kill)
        connect = f"target remote | vgdb {prefix} --wait=60 --pid={run.pid}"
        script = connect, "break ready", "continue", *commands, "delete", "continue"
        arguments = (f"-ex={command}" for command in script)
        said = self.run_command("gdb", "-nx", "-batch", *arguments, "./app", status=None).stdout
        self.assertEqual(run.communicate(timeout=60)[0], f"sum {self.SUM + added}\n", said)
        profile = self.checked(*self.profiles())
        self.assertEqual(profile.calls["turn"], 2000)
        self.assertEqual(profile.self_costs["turn"], 2000 * 9)
        return re.findall(r"^(?:\$\d+|New value) = (.*)$", said, re.M)

    def test_a_breakpoint_inside_code_that_has_run(self):
        show = "print $r10", "print $r11", "print $eflags & 1"
        values = self.debug("break *in_turn", "continue", *show, "continue", *show)
        self.assertEqual(values, ["1001", "1002", "1", "1002", "1003", "1"])

    def test_single_steps(self):
        steps = ("stepi", "print (char *)$pc - (char *)turn") * 5
        values = self.debug("break *turn", "continue", *steps, "print $r11")
        self.assertEqual(values, ["4", "8", "10", "11", "14", "2004"])

    def test_changing_a_borrowed_register(self):
        self.debug("break *in_turn", "continue", "set $r10 += 7", "set $r11 += 70", added=77)

    def test_the_x87_stack(self):
        """Valgrind's gdbserver numbers these from the bottom, whatever the engine."""
        values = self.debug("break *in_turn", "continue", "print (float)$st7")
        self.assertEqual(values, ["3.14159274"])

    def test_a_watchpoint(self):
        """Only Memcheck has hardware watchpoints, so gdb steps."""
        start = "set can-use-hw-watchpoints 0", "watch turns"
        self.assertEqual(self.debug(*start, "continue", "continue"), ["1001", "1002"])
