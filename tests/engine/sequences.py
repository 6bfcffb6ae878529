"""Writes random, terminating instruction sequences as assembly, for programs/run_sequences.c.

A sequence is a list of pieces. A piece is a few instructions that are valid in any state: it makes
its own pointers, and leaves rsp and the direction flag as it found them. Pieces nest inside
branches, loops and calls, and flags and registers flow freely from each to the next. The registers
that the engine borrows, or that it uses in its own code, are chosen most often.
"""

import random

NAMES = {64: "rax rcx rdx rbx rsp rbp rsi rdi", 32: "eax ecx edx ebx esp ebp esi edi"}
NAMES |= {16: "ax cx dx bx sp bp si di", 8: "al cl dl bl spl bpl sil dil"}
SUFFIX = {64: "", 32: "d", 16: "w", 8: "b"}
POINTER = {8: "byte", 16: "word", 32: "dword", 64: "qword", 80: "tbyte"}
POINTER |= {128: "xmmword", 256: "ymmword"}
RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11 = range(12)
FAVOURED = [*range(16), *[R10, R11] * 6, *[RAX, RCX] * 3, RSP]
CONDITIONS = "o no b ae e ne be a s ns p np l ge le g".split()
PAGE = 4096
SYS_MPROTECT, SYS_GETPID, SYS_ARCH_PRCTL, ARCH_SET_GS = 10, 39, 158, 0x1001


def name(number, bits=64):
    return NAMES[bits].split()[number] if number < 8 else f"r{number}{SUFFIX[bits]}"


class Writer(random.Random):
    """Choices, operands and output."""

    def __init__(self, seed):
        super().__init__(seed)
        self.lines, self.labels, self.rsp_is_free = [], 0, False

    def emit(self, *lines):
        self.lines += lines

    def pick(self, words):
        return self.choice(words.split())

    def label(self):
        self.labels += 1
        return f".L{self.labels}"

    def target(self, *taken):
        """A register that may be written."""
        barred = taken if self.rsp_is_free else (*taken, RSP)
        return self.choice([number for number in FAVOURED if number not in barred])

    def source(self):
        return self.choice(FAVOURED)

    def bits(self, *choices):
        return self.choice(choices or (8, 16, 32, 32, 64, 64, 64))

    def immediate(self, bits):
        half = 1 << min(bits, 32) - 1
        return self.choice((0, 1, -1, self.randrange(-128, 128), self.randrange(-half, half)))

    def maybe_end_block(self):
        if self.random() < 0.2:
            after = self.label()
            self.emit(f"j{self.choice(['mp', *CONDITIONS])} {after}", f"{after}:")

    def address(self, *taken):
        """An operand in writable memory. It may change registers, but for those taken."""
        offset = self.randrange(0, 256, self.choice((1, 8)))
        base = self.target(RSP, *taken)
        index = self.target(RSP, base, *taken)
        way = self.pick("rip rip rip base base index index red fs gs")
        if way == "red" and not self.rsp_is_free:
            return f"[rsp - {self.randrange(32, 129, 8)}]"
        if way == "fs" and self.random() < 0.5:
            return f"fs:[thread_scratch@tpoff + {offset}]"
        if way == "fs":
            self.emit(f"mov {name(base)}, offset thread_scratch@tpoff")
            return f"fs:[{name(base)} + {offset}]"
        segment = "gs:" if way == "gs" else ""
        if way in ("rip", "red") or segment and self.random() < 0.5:
            return f"{segment}[rip + scratch + {offset}]"
        self.emit(f"lea {name(base)}, [rip + scratch]")
        self.maybe_end_block()
        if way != "index":
            return f"{segment}[{name(base)} + {offset}]"
        self.emit(f"movzx {name(index, 32)}, {name(index, 8)}")
        return f"[{name(base)} + {name(index)} * {self.pick('1 2 4 8')} + {offset}]"

    def memory(self, bits, *taken):
        return f"{POINTER[bits]} ptr {self.address(*taken)}"

    def written(self, bits):
        return self.memory(bits) if self.random() < 0.3 else name(self.target(), bits)

    def read(self, bits):
        return self.memory(bits) if self.random() < 0.3 else name(self.source(), bits)


class Straight(Writer):
    """Pieces that neither branch nor fault."""

    def arithmetic(self):
        operation, bits = self.pick("add adc sub sbb and or xor cmp test mov mov"), self.bits()
        self.emit(
            self.choice(
                (
                    lambda: f"{operation} {self.written(bits)}, {name(self.source(), bits)}",
                    lambda: f"{operation} {name(self.target(), bits)}, {self.read(bits)}",
                    lambda: f"{operation} {self.written(bits)}, {self.immediate(bits)}",
                    lambda: f"{self.pick('inc dec neg not')} {self.written(bits)}",
                )
            )()
        )

    def high_byte(self):
        operation = self.pick("add xor mov xchg sbb")
        self.emit(f"{operation} {self.pick('ah ch dh bh')}, {self.pick('al cl ah ch')}")

    def shift(self):
        bits, count = self.bits(), self.pick("0 1 3 8 17 32 63 64 cl cl")
        if bits >= 32 and self.random() < 0.3:
            operands = f"{self.written(bits)}, {name(self.source(), bits)}"
            self.emit(f"{self.pick('shld shrd')} {operands}, {count}")
        else:
            self.emit(f"{self.pick('shl shr sar rol ror rcl rcr')} {self.written(bits)}, {count}")

    def into_register(self):
        bits = self.bits(16, 32, 64)
        operation = self.pick("imul bsf bsr tzcnt lzcnt popcnt cmov cmov cmov movzx movsx")
        operand = self.read(8 if operation.startswith("mov") else bits)
        condition = self.choice(CONDITIONS) if operation == "cmov" else ""
        self.emit(f"{operation}{condition} {name(self.target(), bits)}, {operand}")

    def without_memory(self):
        target, bits = self.target(), self.bits(16, 32, 64)
        base, index = name(self.source()), name(self.target(RSP))
        choices = (
            f"lea {name(target, bits)}, [{base} + {index} * 4 + {self.immediate(32)}]",
            f"lea {name(target, bits)}, [rip + {self.immediate(32)}]",
            f"lea {name(target, bits)}, [{name(self.source(), 32)} + {self.immediate(8)}]",
            f"movabs {name(target)}, {self.getrandbits(64)}",
            f"bswap {name(target, self.bits(32, 64))}",
            f"nop dword ptr [{self.choice((base, 'rip'))} + 8]",
            f"prefetcht0 [{self.choice((base, 'rip'))} + 8]",
            f"{self.pick('bt bts btr btc')} {name(target, bits)}, {name(self.source(), bits)}",
            self.pick("cbw cwde cdqe cwd cdq cqo lahf sahf cmc stc clc endbr64 pause"),
        )
        self.emit(self.choice(choices))

    def exchange(self):
        bits = self.bits()
        first = self.written(bits)
        lock = "lock " if "[" in first and self.random() < 0.3 else ""
        self.emit(f"{lock}{self.pick('xchg xadd cmpxchg')} {first}, {name(self.target(), bits)}")

    def implicit(self):
        way = self.pick("multiply divide pair table text")
        if way == "multiply":
            self.emit(f"{self.pick('mul imul')} {self.read(self.bits())}")
        elif way == "divide":
            divisor = name(self.target(RDX), self.bits(32, 64))
            self.emit("mov edx, 0", f"or {divisor}, 1", f"div {divisor}")
        elif way == "pair":
            self.emit(self.choice(("cmpxchg8b [rip + scratch]", "cmpxchg16b [rip + scratch + 32]")))
        elif way == "table":
            self.emit("lea rbx, [rip + scratch]", "xlatb")
        else:
            self.emit(f"{self.pick('pcmpistri pcmpestri')} xmm1, {self.memory(128)}, 12")

    def bit_manipulation(self):
        bits = self.bits(32, 64)
        to, also = name(self.target(), bits), name(self.target(), bits)
        register, operand = name(self.source(), bits), self.read(bits)
        choices = (
            f"{self.pick('andn pdep pext')} {to}, {register}, {operand}",
            f"{self.pick('bextr bzhi shlx shrx sarx')} {to}, {operand}, {register}",
            f"{self.pick('blsr blsi blsmsk adcx adox crc32')} {to}, {operand}",
            f"mulx {to}, {also}, {operand}",
            f"rorx {to}, {operand}, 7",
        )
        self.emit(self.choice(choices))

    def witness(self):
        """Keep a value that later pieces might overwrite."""
        slot = f"[rip + witnessed + {self.randrange(0, PAGE, 8)}]"
        if self.random() < 0.5:
            self.emit(f"mov {slot}, {name(self.source())}")
        else:
            self.emit(f"set{self.choice(CONDITIONS)} {self.choice((slot, name(self.target(), 8)))}")

    def vector(self):
        a, b, c = (self.randrange(16) for _ in range(3))
        v, bits = self.choice(("", "v")), self.bits(32, 64)
        packed = self.pick("vpaddq vpxor vaddps vmulpd vdivps vpshufb vfmadd231ps vpermd")
        self.emit(
            self.choice(
                (
                    lambda: f"{packed} ymm{a}, ymm{b}, ymm{c}",
                    lambda: f"{packed} ymm{a}, ymm{b}, {self.memory(256)}",
                    lambda: f"{self.pick('addsd mulsd divsd ucomisd')} xmm{a}, {self.memory(64)}",
                    lambda: f"{self.pick('paddb aesenc ptest sqrtps')} xmm{a}, xmm{b}",
                    lambda: f"{v}movdqu {self.memory(128)}, xmm{a}",
                    lambda: f"{v}pextrq {self.written(64)}, xmm{a}, 1",
                    lambda: f"{v}movq xmm{a}, {self.read(64)}",
                    lambda: f"{v}pmovmskb {name(self.target(), 32)}, xmm{a}",
                    lambda: f"{v}cvtsd2si {name(self.target(), bits)}, xmm{a}",
                    lambda: f"cvtsi2ss xmm{a}, {self.read(bits)}",
                    lambda: f"vpinsrd xmm{a}, xmm{b}, {self.read(32)}, 2",
                    lambda: f"stmxcsr {self.memory(32)}",
                    lambda: "vzeroupper",
                )
            )()
        )

    def gather(self):
        to, index, mask = (f"ymm{number}" for number in self.sample(range(16), 3))
        base = name(self.target(RSP))
        self.emit(f"lea {base}, [rip + scratch]", f"vpsrld {index}, {index}, 24")
        self.emit(f"vpgatherdd {to}, [{base} + {index} * 4], {mask}")

    def x87(self):
        self.emit(f"{self.pick('fild fld')} {self.memory(self.bits(32, 64))}", "fldpi")
        self.maybe_end_block()
        self.emit(self.choice(("fdiv st, st(1)", "fmul st, st(1)", "fsqrt", "fxch", "frndint")))
        self.emit(self.choice(("fcomip st, st(1)", "faddp", "fcmovb st, st(1); fstp st(1)")))
        self.emit(self.choice((f"fstp {self.memory(80)}", "fnstsw ax; fstp st", "fstp st(1)", "")))

    def mmx(self):
        self.emit(f"movq mm1, {name(self.source())}", f"paddw mm1, {self.memory(64)}")
        self.maybe_end_block()
        self.emit(f"movq {name(self.target())}, mm1", "emms")

    def rounding(self):
        """Any mode, precision and flushing, with exceptions masked."""
        slot, mode = "[rip + scratch]", self.randrange(4)
        if self.random() < 0.5:
            value = 0x1F80 | mode << 13 | self.choice((0, 0x40, 0x8000))
            self.emit(f"mov dword ptr {slot}, {value}", f"ldmxcsr {slot}")
        else:
            value = 0x7F | mode << 10 | self.choice((0, 2, 3)) << 8
            self.emit(f"mov word ptr {slot}, {value}", f"fldcw {slot}")

    def string_instruction(self, operation):
        repeat = self.pick("repe repne") if operation in ("cmps", "scas") else "rep"
        return f"{repeat} {operation}{self.pick('b b w d q')}"

    def string(self):
        for pointer in "rsi", "rdi":
            self.emit(f"lea {pointer}, [rip + scratch + {self.randrange(1700, 2300)}]")
        self.emit(f"mov ecx, {self.pick('0 1 2 7 33 200')}", self.pick("cld cld std"))
        self.maybe_end_block()
        instruction = self.string_instruction(self.pick("movs stos lods cmps scas"))
        self.emit(instruction if self.random() < 0.8 else instruction.split()[1])
        self.maybe_end_block()
        self.emit("cld")

    def simple(self):
        self.choice(
            [self.arithmetic, self.witness] * 6
            + [self.shift, self.into_register, self.without_memory, self.vector] * 3
            + [self.exchange, self.bit_manipulation, self.x87] * 2
            + [self.high_byte, self.implicit, self.gather, self.mmx, self.rounding, self.string]
        )()

    def rsp_as_data(self):
        self.emit("mov [rip + kept_rsp], rsp")
        self.rsp_is_free = True
        for _ in range(3):
            self.emit(f"{self.pick('add xor xchg mov')} rsp, {name(self.target())}")
            self.simple()
        self.rsp_is_free = False
        self.emit("mov rsp, [rip + kept_rsp]")

    def system_call(self, number):
        """Valgrind leaves other values in rcx and r11 than the processor does."""
        self.emit(f"mov eax, {number}", "syscall", "mov ecx, 0", "mov r11, r10")

    def left_to_vex(self):
        way, register = self.pick("pushf popf cpuid gs getpid"), name(self.target())
        if way == "pushf":
            self.emit("pushfq", "and qword ptr [rsp], 0xcd5", f"pop {register}")
        elif way == "popf":
            self.emit(f"push {self.getrandbits(12) & 0x8D5}", "popfq")
        elif way == "cpuid":
            self.emit("mov eax, 0", "cpuid", *(f"mov e{x}x, r10d" for x in "abcd"))
        elif way == "gs":
            self.emit(f"mov edi, {ARCH_SET_GS}", f"mov esi, {self.randrange(0, 256, 8)}")
            self.system_call(SYS_ARCH_PRCTL)
        else:
            self.system_call(SYS_GETPID)
            self.emit("mov eax, 0")

    def save_and_restore(self):
        """The area is not compared: it holds the address of the last x87 instruction."""
        family, wide, mask = self.pick("fx x"), self.choice(("", "64")), self.pick("7 7 3 6 1 2 4")

        def transfer(verb):
            base = name(self.target(RAX, RDX))
            self.emit(f"mov eax, {mask}", "mov edx, 0", f"lea {base}, [rip + saved_state]")
            self.emit(f"{family}{verb}{wide} [{self.choice((base, 'rip + saved_state'))}]")

        transfer("save")
        if family == "fx" or mask in "73":
            field = self.pick("0 24 32 160 400")  # x87's control, MXCSR, st0, xmm0, xmm15
            self.emit(f"mov {name(self.target(), 32)}, [rip + saved_state + {field}]")
        for piece in self.vector, self.rounding, self.x87:
            piece()
        transfer("rstor")


class Branching(Straight):
    """Pieces that hold other pieces."""

    def __init__(self, seed):
        super().__init__(seed)
        self.depth, self.functions, self.called, self.is_hot = 0, [], [], False

    def rare_pieces(self):
        return [] if self.is_hot else [self.left_to_vex, self.save_and_restore, self.grow_stack]

    def pieces(self, most=3):
        self.depth += 1
        nesting = [self.branch, self.call] * 3 + [self.loop, self.switch, self.odd_jump, self.push]
        for _ in range(self.randint(0 if self.depth > 1 else 3, most)):
            chance = self.random()
            if chance < 0.35 and self.depth < 4:
                self.choice(nesting)()
            elif chance > 0.88:
                self.choice([self.rsp_as_data, *self.rare_pieces()])()
            else:
                self.simple()
        self.depth -= 1

    def grow_stack(self):
        """Valgrind mends this fault unseen, and the engine goes on in the middle of its code.

        The real stack's address varies, so it must not stay in a register or reach the flags.
        """
        first, second = name(self.target()), name(self.target())
        self.emit("mov [rip + kept_rsp], rsp", "mov rsp, [rip + stack_end]")
        self.emit(f"lea rsp, [rsp - {PAGE}]", "mov [rip + stack_end], rsp")
        self.emit(f"lea {first}, [{first} + {second}]")
        self.maybe_end_block()
        choices = (
            f"push {first}; pop {second}",
            f"push qword ptr [rip + scratch]; pop {second}",
            "call just_return",
            f"lea {first}, [rip + just_return]; call {first}",
            f"setc [rsp - 8]; mov {name(self.target(), 8)}, [rsp - 8]",
            "lea rdi, [rsp + 16]; mov ecx, 40; std; rep stosb; cld; mov rdi, [rsp - 16]",
        )
        self.emit(self.choice(choices), "mov rsp, [rip + kept_rsp]")

    def push(self):
        bits = self.bits(16, 64, 64, 64)
        self.emit(f"push {self.read(bits)}")
        self.pieces()
        self.emit(f"pop {self.written(bits)}")

    def branch(self):
        other, after = self.label(), self.label()
        self.emit(f"{self.choice(('', '', '', 'bnd ', 'ds '))}j{self.choice(CONDITIONS)} {other}")
        self.pieces()
        self.emit(self.choice((f"jmp {after}", "")), f"{other}:")
        self.pieces()
        self.emit(f"{after}:")

    def loop(self, times=None):
        """The flags stay live round it. `loop` reaches only 128 bytes, hence the jumps."""
        body, again, after = self.label(), self.label(), self.label()
        self.emit(f"mov ecx, {times or self.randint(1, 4)}", f"{body}:", "push rcx")
        self.pieces(12 if times else 3)
        self.emit("pop rcx")
        way = self.pick("loop jrcxz dec" if times else "loop loope loopne jrcxz dec")
        if way == "dec":
            self.emit("dec ecx", f"jnz {body}")
        elif way == "jrcxz":
            self.emit("lea ecx, [rcx - 1]", f"jrcxz {after}", f"jmp {body}")
        else:
            self.emit(f"jmp 1f; {again}: jmp {body}; 1: {way} {again}")
        self.emit(f"{after}:")

    def transfer(self, verb, label):
        """Call or jump, in any of the ways."""
        register, way = self.target(), self.pick("direct direct register memory top")
        if way == "direct":
            self.emit(f"{verb} {label}")
            return
        self.emit(f"lea {name(register)}, [rip + {label}]")
        operand = name(register)
        if way != "register":
            operand = "qword ptr [rsp - 8]" if way == "top" else self.memory(64, register)
            self.emit(f"mov {operand}, {name(register)}")
        prefix = "notrack " if ":" not in operand and self.random() < 0.3 else ""
        self.emit(f"{prefix}{verb} {operand}")

    def function(self):
        """A new function's name. It may call only earlier ones, so nothing recurs."""
        label, outer = f"function_{self.label()[2:]}", self.lines
        self.lines = [f".type {label}, @function", f"{label}:"]
        self.pieces()
        if self.depth < 3 and self.random() < 0.2:
            self.transfer("jmp", self.function())
        else:
            self.emit(self.choice(("ret", "ret", "rep ret", "bnd ret")))
        self.functions += [*self.lines, f".size {label}, . - {label}"]
        self.lines = outer
        self.called.append(label)
        return label

    def call(self):
        is_shared = self.called and self.depth < 3 and self.random() < 0.3
        self.transfer("call", self.choice(self.called) if is_shared else self.function())

    def switch(self):
        arms, table, after = [self.label() for _ in range(4)], self.label(), self.label()
        index = self.target()
        base = name(self.target(index))
        self.emit(f"movzx {name(index, 32)}, {name(self.source(), 8)}")
        self.emit(f"lea {base}, [rip + {table}]")
        self.emit(f"movsxd {name(index)}, dword ptr [{base} + {name(index)} * 4]")
        self.emit(f"lea {base}, [{base} + {name(index)}]", f"jmp {base}")
        self.emit(f"{table}: .rept 64", *(f".long {arm} - {table}" for arm in arms), ".endr")
        for arm in arms:
            self.emit(f"{arm}:")
            self.pieces(2)
            self.emit(f"jmp {after}")
        self.emit(f"{after}:")

    def odd_jump(self):
        """Calls and returns that do not pair up."""
        inner, after, register = self.label(), self.label(), name(self.target())
        way = self.pick("jump read_ip push_return redirect pop_arguments abandon")
        if way == "jump":
            self.transfer("jmp", after)
        elif way == "read_ip":
            self.emit(f"call {inner}", f"{inner}: pop {register}")
        elif way == "push_return":
            self.emit(f"lea {register}, [rip + {after}]", f"push {register}", "ret")
        elif way == "redirect":
            self.emit(f"call {inner}", "ud2", f"{inner}: lea {register}, [rip + {after}]")
            self.emit(f"mov [rsp], {register}", "ret")
        elif way == "pop_arguments":
            self.emit(f"push {register}", f"call {inner}", f"jmp {after}", f"{inner}: ret 8")
        else:
            self.emit(f"call {inner}", f"jmp {after}", f"{inner}: call 1f", "ud2")
            self.emit("1: lea rsp, [rsp + 8]", "ret")
        self.emit(f"{after}:")


class Faulting(Branching):
    """The handler goes on at `resume_at`. If that is 0, it opens the guard page and tries again."""

    def rare_pieces(self):
        return super().rare_pieces() + ([] if self.is_hot else [self.fault] * 12)

    def fault(self):
        after = self.label()
        retried = (self.touch_guard, self.repeat_into_guard, self.stack_in_guard)
        piece = self.choice(retried * 2 + (self.trap, self.trap, self.transfer_through_guard))
        retries = piece in retried and self.random() < 0.5
        self.emit(f"mov dword ptr [rip + resume_at], {0 if retries else f'{after} - world'}")
        self.emit("mov [rip + kept_rsp], rsp")
        self.simple()
        piece()
        self.emit(f"{after}:")
        if piece != self.stack_in_guard:
            self.choice((self.arithmetic, self.witness))()  # the flags may die at once
        self.emit("mov rsp, [rip + kept_rsp]", "cld", "ldmxcsr [rip + usual_mxcsr]")
        if retries:
            self.emit("lea rdi, [rip + guard]", f"mov esi, {PAGE}", "mov edx, 0")
            self.system_call(SYS_MPROTECT)

    def pointer_to(self, place):
        base = name(self.target())
        self.emit(f"lea {base}, [rip + {place}]")
        self.maybe_end_block()
        return f"[{self.choice((base, f'rip + {place}'))}]"

    def touch_guard(self):
        place, register = self.pointer_to(self.pick("guard guard+64 guard-3")), name(self.target())
        choices = (
            f"{self.pick('mov add adc xchg xadd cmp')} {place}, {register}",
            f"{self.pick('mov sub sbb cmove imul')} {register}, {place}",
            f"mov qword ptr {place}, 7",
            f"vmovdqu ymm3, {place}",
            f"push qword ptr {place}; pop {register}",
        )
        self.emit(self.choice(choices))

    def repeat_into_guard(self):
        is_down, operation = self.random() < 0.4, self.pick("movs stos lods cmps scas")
        gap = self.choice((0, 8, 40))
        pointers = [f"guard + {PAGE - 8 + gap}" if is_down else f"guard - {gap}", "scratch + 2000"]
        if operation == "lods" or operation in ("movs", "cmps") and self.random() < 0.5:
            pointers.reverse()
        self.emit(f"lea rdi, [rip + {pointers[0]}]", f"lea rsi, [rip + {pointers[1]}]")
        self.emit("mov ecx, 100", "std" if is_down else "cld")
        if operation in ("cmps", "scas"):  # which leave the flags at a fault to the processor
            self.emit("mov dword ptr [rip + hides_flags], 1")
        self.emit(self.string_instruction(operation))
        if operation in ("cmps", "scas"):
            self.emit("mov dword ptr [rip + hides_flags], 0")

    def stack_in_guard(self):
        register, way = name(self.target()), self.pick("direct direct call push pop")
        self.emit(f"lea rsp, [rip + guard + {PAGE - 8 if way == 'pop' else PAGE}]")
        self.emit(f"lea {register}, [rip + just_return]")
        self.maybe_end_block()
        self.emit("call just_return" if way == "direct" else f"{way} {register}")

    def transfer_through_guard(self):
        verb, register = self.pick("call jmp"), name(self.target())
        choices = (
            f"{verb} qword ptr {self.pointer_to('guard')}",
            f"lea {register}, [rip + guard]; {verb} {register}",
            f"{verb} guard",
            "lea rsp, [rip + guard]; ret",
        )
        self.emit(self.choice(choices))

    def trap(self):
        register = name(self.target(RAX, RDX))
        choices = (
            "ud2",
            "int3",
            f"mov {register}, 0; {self.pick('div idiv')} {register}",
            f"mov rdx, -1; mov {register}, 2; div {register}",
            f"{self.pick('mov add')} {register}, {self.pointer_to('past_file_end')}",
            "movaps xmm2, [rip + scratch + 1]",
            "ldmxcsr [rip + trapping_mxcsr]; xorps xmm2, xmm2; divps xmm2, xmm2",
        )
        self.emit(self.choice(choices))


def sequence(seed, has_faults):
    """One sequence's text, with its functions. It begins at `sequence_SEED`."""
    writer = (Faulting if has_faults else Branching)(seed)
    writer.labels = seed * 10000
    writer.is_hot = seed % 4 == 0  # long enough for time slices to end in it
    label = f"sequence_{seed}"
    writer.emit(f".type {label}, @function", f"{label}:")
    if writer.is_hot:
        writer.loop(times=3000)
    else:
        writer.pieces(16)
    writer.emit("jmp finish", f".size {label}, . - {label}", *writer.functions)
    return "".join(line + "\n" for line in writer.lines if line)


def assembly(seeds, has_faults):
    """What programs/world.S includes."""
    table = "".join(f".long {seed}, sequence_{seed} - world\n" for seed in seeds)
    code = "".join(sequence(seed, has_faults) for seed in seeds)
    return f"{code}.balign 4\nsequences:\n{table}.long 0, 0\n"
