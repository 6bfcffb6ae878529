/* Holds the engine's decoder to Zydis.
 *
 * Usage: against_zydis sweep | random SEED COUNT | files BYTES FILE...
 * Of each ELF file it decodes up to BYTES of each executable section (0: all).
 * Prints each kind of disagreement once, then "N agreed, N left to VEX, N invalid, N wrong". */
#include "cpu/amd64/decode.h"

#include <Zydis/Zydis.h>
#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define IS(name) (z->mnemonic == ZYDIS_MNEMONIC_##name)
#define IN(name) (z->meta.category == ZYDIS_CATEGORY_##name)
#define FROM(name) (z->meta.isa_ext == ZYDIS_ISA_EXT_##name)

typedef ZydisDecodedInstruction Decoded;
typedef ZydisDecodedOperand Operand;

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11 };

static ZydisDecoder zydis;
static unsigned long agreed, left, invalid, wrong;
static uint8_t *page_end; /* nothing is mapped after it */

static bool has_prefix(const Decoded *z, uint8_t value) {
    for (int i = 0; i < z->raw.prefix_count; i++)
        if (z->raw.prefixes[i].value == value) return true;
    return false;
}

static uint8_t prefix_among(const Decoded *z, uint8_t first, uint8_t second) {
    return has_prefix(z, first) ? first : has_prefix(z, second) ? second : 0;
}

static const Operand *ip_relative_operand(const Decoded *z, const Operand *operands) {
    for (const Operand *o = operands; o < operands + z->operand_count; o++)
        if (o->type == ZYDIS_OPERAND_TYPE_MEMORY &&
            (o->mem.base == ZYDIS_REGISTER_RIP || o->mem.base == ZYDIS_REGISTER_EIP))
            return o;
    return NULL;
}

static InstructionKind kind_of(const Decoded *z, const Operand *operands) {
    bool is_direct = z->operand_count && operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    if (IS(LOOP) || IS(LOOPE) || IS(LOOPNE) || IS(JRCXZ) || IS(JECXZ)) return INSTRUCTION_LOOP;
    if (IN(COND_BR)) return INSTRUCTION_BRANCH;
    if (IS(JMP)) return is_direct ? INSTRUCTION_JUMP : INSTRUCTION_COMPUTED_JUMP;
    if (IS(CALL)) return is_direct ? INSTRUCTION_CALL : INSTRUCTION_COMPUTED_CALL;
    if (IS(RET)) return INSTRUCTION_RETURN;
    if (IN(STRINGOP) && prefix_among(z, 0xf2, 0xf3)) return INSTRUCTION_REPEAT;
    if (IS(SYSCALL)) return INSTRUCTION_SYSCALL;
    if (IS(XSAVE) || IS(XSAVE64) || IS(XRSTOR) || IS(XRSTOR64)) return INSTRUCTION_XSAVE;
    return INSTRUCTION_PLAIN;
}

static bool is_foreign(const Decoded *z) {
    if (z->encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY &&
        z->encoding != ZYDIS_INSTRUCTION_ENCODING_VEX)
        return true;
    return FROM(XOP) || FROM(AMD3DNOW) || IN(KMASK) || IN(AMX_TILE) || FROM(KNC) || FROM(KNCE) ||
           FROM(KNCV) || FROM(PADLOCK);
}

static bool is_for_the_system(const Decoded *z) {
    if (IS(RDTSC) || IS(RDTSCP) || IS(SYSCALL) || IS(ENDBR32) || IS(ENDBR64) || IS(RDSSPD) ||
        IS(RDSSPQ))
        return false;
    return z->attributes & ZYDIS_ATTRIB_IS_PRIVILEGED || IN(SYSTEM) || IN(IO) || IN(IOSTRINGOP) ||
           IN(INTERRUPT) || IN(SYSCALL) || IN(SYSRET) || IN(SEGOP) || IN(RDWRFSGS) || FROM(VTX) ||
           FROM(SVM) || FROM(SMX) || FROM(SGX) || IS(ENCLV) || FROM(SNP) || FROM(TDX) ||
           FROM(PKU) || FROM(RTM) || FROM(TSX_LDTRK) || FROM(CET) || FROM(UINTR) || FROM(WAITPKG) ||
           FROM(MONITORX) || FROM(KEYLOCKER) || FROM(KEYLOCKER_WIDE) || FROM(ENQCMD) || FROM(PT) ||
           FROM(CLZERO) || FROM(RDPRU) || FROM(MCOMMIT) || FROM(SERIALIZE) || FROM(VMFUNC) ||
           FROM(XSAVEC) || FROM(XSAVEOPT) || IS(CLI) || IS(STI) || IS(IRET) || IS(IRETD) ||
           IS(IRETQ) || IS(RSM);
}

static bool is_left_to_vex(const Decoded *z, const Operand *operands) {
    if (is_foreign(z) || is_for_the_system(z)) return true;
    if (IS(CPUID) || IS(XGETBV) || IS(PUSHF) || IS(PUSHFQ) || IS(POPF) || IS(POPFQ) || IS(PAUSE) ||
        IS(UD0) || IS(UD1) || IS(UD2) || IS(ENTER) || (IS(RET) && z->operand_count_visible) ||
        z->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
        return true;
    for (const Operand *o = operands; o < operands + z->operand_count_visible; o++)
        if (o->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            ZydisRegisterGetClass(o->reg.value) == ZYDIS_REGCLASS_SEGMENT)
            return true;
    if ((has_prefix(z, 0xf2) && has_prefix(z, 0xf3)) ||
        (has_prefix(z, 0x64) && has_prefix(z, 0x65)))
        return true;
    /* These are no-ops only on some processors: prefetch of a register, and pause with REX.B. */
    if (IS(NOP) && z->opcode == 0x0d && z->raw.modrm.mod == 3) return true;
    if (IS(XCHG) && z->opcode == 0x90 && has_prefix(z, 0xf3)) return true;

    InstructionKind kind = kind_of(z, operands);
    if (has_prefix(z, 0x67) && (kind == INSTRUCTION_LOOP || kind == INSTRUCTION_REPEAT ||
                                ip_relative_operand(z, operands)))
        return true;
    return z->meta.branch_type != ZYDIS_BRANCH_TYPE_NONE && has_prefix(z, 0x66) && !z->raw.rex.W;
}

static uint16_t bit_of(ZydisRegister name) {
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    bool is_general = whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15;
    return is_general ? 1 << (whole - ZYDIS_REGISTER_RAX) : 0;
}

static void expect_registers(const Decoded *z, const Operand *operands, Instruction *e) {
    /* Each may leave its destination as it was, if only on older processors. */
    bool may_keep = IS(BSF) || IS(BSR) || IS(TZCNT) || IS(LZCNT) || IS(RDSSPD) || IS(RDSSPQ);
    for (const Operand *o = operands; o < operands + z->operand_count; o++) {
        if (o->type == ZYDIS_OPERAND_TYPE_MEMORY)
            e->reads |= bit_of(o->mem.base) | bit_of(o->mem.index);
        if (o->type != ZYDIS_OPERAND_TYPE_REGISTER || IS(NOP)) continue;
        uint16_t bit = bit_of(o->reg.value);
        if (o->actions & ZYDIS_OPERAND_ACTION_MASK_READ) e->reads |= bit;
        if (!(o->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)) continue;
        e->writes |= bit;
        if (may_keep || o->actions & ZYDIS_OPERAND_ACTION_CONDWRITE ||
            ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, o->reg.value) < 32)
            e->reads |= bit;
    }
    if (IS(SYSCALL)) { /* what the kernel adds */
        e->reads = 1 << RAX | 1 << RDI | 1 << RSI | 1 << RDX | 1 << R10 | 1 << R8 | 1 << R9;
        e->writes |= 1 << RAX;
    }
}

/* Zydis gives a shift's flags whatever its count. */
static uint16_t flags_set_by_shift(const Decoded *z, const Operand *operands, uint16_t set) {
    const Operand *count = &operands[z->operand_count_visible - 1];
    if (count->type != ZYDIS_OPERAND_TYPE_IMMEDIATE) return 0;
    unsigned bits = count->imm.value.u % (z->operand_width == 64 ? 64 : 32);
    if (bits == 0 || bits >= z->operand_width) return 0;
    return bits == 1 ? set | FLAG_OF : set & ~FLAG_OF;
}

static void expect_flags(const Decoded *z, const Operand *operands, Instruction *e) {
    const ZydisAccessedFlags *flags = z->cpu_flags;
    e->flags_read = flags->tested & ALL_FLAGS;
    e->flags_set = (flags->modified | flags->set_0 | flags->set_1) & ALL_FLAGS;
    if (IS(AND) || IS(OR) || IS(XOR) || IS(TEST)) e->flags_set |= FLAG_AF;
    if (IS(TZCNT) || IS(LZCNT)) e->flags_set &= FLAG_ZF;
    if (FROM(X87)) e->flags_set &= FLAG_ZF | FLAG_PF | FLAG_CF; /* we rely on no more of fcomi */
    if (e->flags_set && (IN(SHIFT) || IN(ROTATE)))
        e->flags_set = flags_set_by_shift(z, operands, e->flags_set);
    if (e->kind == INSTRUCTION_REPEAT) e->flags_set = 0;
    if (IS(SYSCALL)) { /* They go to r11, and come back. */
        e->flags_read = ALL_FLAGS;
        e->flags_set = 0;
    }
}

static bool cannot_fault(const Decoded *z, const Operand *operands, InstructionKind kind) {
    if (IS(NOP) || IS(LEA) || FROM(CET) || IS(CLDEMOTE)) return z->opcode != 0x0d;
    if (IN(PREFETCH)) return z->opcode == 0x18;
    for (const Operand *o = operands; o < operands + z->operand_count; o++)
        if (o->type == ZYDIS_OPERAND_TYPE_MEMORY) return false;
    if (IS(DIV) || IS(IDIV) || IS(LAHF) || IS(SAHF) || IN(SYSTEM) || IN(SYSCALL)) return false;
    return kind != INSTRUCTION_COMPUTED_JUMP &&
           (FROM(BASE) || FROM(LONGMODE) || IS(TZCNT) || IS(LZCNT));
}

static void expect_layout(const Decoded *z, Instruction *e) {
    e->length = z->length;
    e->map = z->opcode_map;
    e->opcode = z->opcode;
    e->is_vex = z->encoding == ZYDIS_INSTRUCTION_ENCODING_VEX;
    e->segment = prefix_among(z, 0x64, 0x65);
    e->repeat = prefix_among(z, 0xf2, 0xf3);
    e->has_short_address = has_prefix(z, 0x67);
    e->modrm_at = z->attributes & ZYDIS_ATTRIB_HAS_MODRM ? z->raw.modrm.offset : NOWHERE;
    e->extension_at = NOWHERE;
    if (e->is_vex) {
        e->rex = z->raw.vex.W << 3 | !z->raw.vex.R << 2 | !z->raw.vex.X << 1 | !z->raw.vex.B;
        if (z->raw.vex.size == 3) e->extension_at = z->raw.vex.offset + 1;
    } else if (z->attributes & ZYDIS_ATTRIB_HAS_REX) {
        e->rex = z->raw.rex.W << 3 | z->raw.rex.R << 2 | z->raw.rex.X << 1 | z->raw.rex.B;
        e->extension_at = z->raw.rex.offset;
    }
}

/* Where Zydis 4.0 differs from the processors' manuals. */
static void correct_operands(const Decoded *z, Operand *operands) {
    /* With a 67 prefix and REX.B, it takes the SIB byte's "no base" for r13d. */
    bool lacks_base = z->attributes & ZYDIS_ATTRIB_HAS_SIB && z->raw.modrm.mod == 0;
    for (Operand *o = operands; o < operands + z->operand_count; o++)
        if (o->type == ZYDIS_OPERAND_TYPE_MEMORY && lacks_base &&
            o->mem.base == ZYDIS_REGISTER_R13D)
            o->mem.base = ZYDIS_REGISTER_NONE;
}

static void correct_effects(const Decoded *z, Instruction *e) {
    if (IS(SBB) || IS(VPTEST) || IS(VTESTPS) || IS(VTESTPD)) e->flags_set = ALL_FLAGS;
    if (IS(BEXTR)) e->flags_set |= FLAG_CF | FLAG_OF;
    if (IN(STRINGOP)) e->flags_read = 0; /* repe tests only the ZF that it has just set */
    if (IN(STRINGOP)) e->writes |= e->reads & (1 << RSI | 1 << RDI); /* cmps and scas move on too */
}

static Instruction expectation(const Decoded *z, Operand *operands) {
    Instruction e = {.kind = kind_of(z, operands)};
    correct_operands(z, operands);
    expect_layout(z, &e);
    expect_registers(z, operands, &e);
    expect_flags(z, operands, &e);
    correct_effects(z, &e);
    e.cannot_fault = cannot_fault(z, operands, e.kind);
    if (e.kind == INSTRUCTION_BRANCH || IN(CMOV) || IN(SETCC)) e.condition = z->opcode & 0xf;
    const Operand *relative = ip_relative_operand(z, operands);
    e.is_ip_relative = relative != NULL;
    if (relative) e.displacement = relative->mem.disp.value;
    if (z->raw.imm[0].is_relative) e.displacement = z->raw.imm[0].value.s;
    return e;
}

static void complain(const uint8_t *code, size_t length, ZydisMnemonic mnemonic, const char *what,
                     long ours, long theirs) {
    static const char *last[ZYDIS_MNEMONIC_MAX_VALUE + 1];
    static int lines;
    wrong++;
    if ((mnemonic && last[mnemonic] == what) || ++lines > 60) return;
    last[mnemonic] = what;
    for (size_t i = 0; i < length; i++) printf("%02x ", code[i]);
    printf("(%s): %s is %#lx, not %#lx\n", ZydisMnemonicGetString(mnemonic), what, ours, theirs);
}

/* The name of the first field that differs, with its two values, or NULL. */
static const char *difference(const Instruction *a, const Instruction *b, long values[2]) {
#define FIELD(name)                                                                                \
    if ((values[0] = a->name) != (values[1] = b->name)) return #name
    FIELD(kind);
    FIELD(length);
    FIELD(condition);
    FIELD(map);
    FIELD(opcode);
    FIELD(rex);
    FIELD(extension_at);
    FIELD(modrm_at);
    FIELD(segment);
    FIELD(repeat);
    FIELD(is_vex);
    FIELD(has_short_address);
    FIELD(is_ip_relative);
    FIELD(cannot_fault);
    FIELD(reads);
    FIELD(writes);
    FIELD(flags_read);
    FIELD(flags_set);
    FIELD(displacement);
    return NULL;
}

static Instruction decode_at_page_end(const uint8_t *code, size_t length) {
    return amd64_decode(memcpy(page_end - length, code, length), length);
}

/* Returns the instruction's length, or 1 if there is none. */
static size_t check(const uint8_t *code, size_t available) {
    Decoded z;
    Operand operands[ZYDIS_MAX_OPERAND_COUNT];
    Instruction ours = amd64_decode(code, available);
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&zydis, code, available, &z, operands))) {
        invalid++;
        if (ours.kind) complain(code, ours.length, ZYDIS_MNEMONIC_INVALID, "kind", ours.kind, 0);
        return 1;
    }
    if (is_left_to_vex(&z, operands)) {
        left++;
        if (ours.kind) complain(code, z.length, z.mnemonic, "kind", ours.kind, 0);
        return z.length;
    }
    long values[2];
    Instruction theirs = expectation(&z, operands), tight = decode_at_page_end(code, z.length);
    const char *field = difference(&ours, &theirs, values);
    if (!field) field = difference(&tight, &theirs, values);
    if (field)
        complain(code, z.length, z.mnemonic, field, values[0], values[1]);
    else if (decode_at_page_end(code, agreed++ % z.length).kind)
        complain(code, z.length, z.mnemonic, "knowing its start alone", true, false);
    return z.length;
}

static uint64_t seed = 1;

static uint64_t random_word(void) { /* SplitMix64 */
    uint64_t x = seed += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static void fill(uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i += 8) memcpy(bytes + i, &(uint64_t){random_word()}, 8);
}

/* After `start`: every opcode, with every ModRM byte or one of each digit and mode. */
static void sweep_after(const uint8_t *start, size_t length, bool every_modrm) {
    uint8_t code[24];
    for (int opcode = 0; opcode < 256; opcode++)
        for (int modrm = 0; modrm < 256; modrm += every_modrm ? 1 : 8) {
            fill(code, sizeof code);
            memcpy(code, start, length);
            code[length] = opcode;
            code[length + 1] = every_modrm ? modrm : modrm | (code[length + 1] & 7);
            check(code, sizeof code);
        }
}

static void sweep(void) {
    static const char *const selectors[] = {"", "\x66", "\xf3", "\xf2"};
    static const char *const others[] = {"", "\x66", "\x67", "\xf0", "\x64"};
    static const char *const rexes[] = {"", "\x40", "\x41", "\x46", "\x48", "\x4f"};
    static const char *const escapes[] = {"", "\x0f", "\x0f\x38", "\x0f\x3a"};
    char start[8];
    for (size_t s = 0; s < COUNT(selectors); s++)
        for (size_t o = 0; o < COUNT(others); o++)
            for (size_t r = 0; r < COUNT(rexes); r++)
                for (size_t e = 0; e < COUNT(escapes); e++) {
                    int length = snprintf(start, sizeof start, "%s%s%s%s", others[o], selectors[s],
                                          rexes[r], escapes[e]);
                    sweep_after((uint8_t *)start, length, o == 0 && r == 0);
                }
    for (int map = 0; map <= 4; map++)
        for (int last = 0; last < 256; last++) {
            int vvvv = (last ^ 0xff) >> 3 & 0xf;
            if (vvvv != 0 && vvvv != 10) continue;
            sweep_after((uint8_t[]){0xc4, 0xe0 | map, last}, 3, false);
            sweep_after((uint8_t[]){0xc4, (random_word() & 0xe0) | map, last}, 3, false);
            if (map == 1) sweep_after((uint8_t[]){0xc5, last}, 2, false);
        }
}

/* Random bytes, after what few of them would begin with: runs of prefixes, and escapes. */
static void try_random(unsigned long count) {
    static const uint8_t prefixes[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x66,
                                       0x67, 0xf0, 0xf2, 0xf3, 0x40, 0x45, 0x48, 0x4b};
    while (count--) {
        uint8_t code[32], *at = code;
        fill(code, sizeof code);
        for (int n = random_word() % (count % 16 ? 3 : 16); n > 0; n--)
            *at++ = prefixes[random_word() % COUNT(prefixes)];
        unsigned escape = random_word() % 8;
        if (escape <= 2) at[0] = 0x0f;
        if (escape == 2) at[1] = at[1] & 1 ? 0x38 : 0x3a;
        if (escape == 3) at[0] = 0xc5;
        if (escape == 4) at[0] = 0xc4, at[1] &= 0xe3;
        check(code, sizeof code);
    }
}

static void try_sections(const uint8_t *file, size_t size, size_t most) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    if (size < sizeof *header || memcmp(file, ELFMAG "\2", 5) || header->e_machine != EM_X86_64 ||
        header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) > size)
        return;
    for (int i = 0; i < header->e_shnum; i++) {
        const Elf64_Shdr *section = (const Elf64_Shdr *)(file + header->e_shoff) + i;
        if (section->sh_type != SHT_PROGBITS || !(section->sh_flags & SHF_EXECINSTR) ||
            section->sh_offset + section->sh_size > size)
            continue;
        size_t end = most && most < section->sh_size ? most : section->sh_size;
        for (size_t at = 0; at < end;) at += check(file + section->sh_offset + at, end - at);
    }
}

static void try_file(const char *path, size_t most) {
    struct stat status;
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0 || fstat(descriptor, &status)) {
        perror(path);
        exit(2);
    }
    void *file = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (file == MAP_FAILED) return;
    try_sections(file, status.st_size, most);
    munmap(file, status.st_size);
}

int main(int argc, char **argv) {
    enum { PAGE = 4096 };
    uint8_t *pages = mmap(NULL, 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mprotect(pages, PAGE, PROT_READ | PROT_WRITE)) return 2;
    page_end = pages + PAGE;
    ZydisDecoderInit(&zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    /* Linux leaves MPX off, which makes its instructions no-ops. */
    ZydisDecoderEnableMode(&zydis, ZYDIS_DECODER_MODE_MPX, ZYAN_FALSE);

    if (argc == 2 && !strcmp(argv[1], "sweep")) {
        sweep();
    } else if (argc == 4 && !strcmp(argv[1], "random")) {
        seed = strtoul(argv[2], NULL, 0);
        try_random(strtoul(argv[3], NULL, 0));
    } else if (argc > 3 && !strcmp(argv[1], "files")) {
        for (int i = 3; i < argc; i++) try_file(argv[i], strtoul(argv[2], NULL, 0));
    } else {
        return 2;
    }
    printf("%lu agreed, %lu left to VEX, %lu invalid, %lu wrong\n", agreed, left, invalid, wrong);
    return wrong != 0;
}
