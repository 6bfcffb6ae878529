/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/draft.h"

#include "base/table.h"
#include "core/scheduler.h"
#include "cpu/cpu.h"
#include "native/assemble.h"
#include "tool/counting.h"

unsigned draft_limit;
bool vex_keeps_flags;

static bool is_executable(const NSegment *segment) {
    return segment && segment->hasX &&
           (segment->kind == SkAnonC || segment->kind == SkFileC || segment->kind == SkShmC);
}

static bool starts_like_elf(const char *path) {
    char magic[4] = {0};
    Int fd = path ? VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0) : -1;
    if (fd < 0) return false;
    VG_(read)(fd, magic, sizeof magic);
    VG_(close)(fd);
    return !VG_(memcmp)(magic, "\177ELF", sizeof magic);
}

/* A compiler at run time may map any other file twice, and write through the other mapping. */
static bool is_program_file(const NSegment *segment) {
    static Table known;
    static bool answers[] = {false, true};
    if (segment->kind != SkFileC) return false;
    bool *answer = table_get(&known, segment->dev, segment->ino);
    if (!answer) {
        answer = &answers[starts_like_elf(VG_(am_get_filename)(segment))];
        table_put(&known, segment->dev, segment->ino, answer);
    }
    return *answer;
}

static bool may_change(const NSegment *segment) {
    if (VG_(clo_smc_check) == SMC_CHECK_NONE) return false;
    return VG_(clo_smc_check) == SMC_CHECK_ALL || segment->hasW || !is_program_file(segment);
}

/* Valgrind's markers are four rotations of rdi that cancel out, then an exchange that says why. */
enum { ROTATIONS_SIZE = 16, MARKER_SIZE = 19, EXCHANGES_RBX = 0xdb8748 };

static bool is_marker(Cursor code) {
    return cursor_left(code) >= MARKER_SIZE && cursor_number(&code, 8) == 0x0dc7c14803c7c148 &&
           cursor_number(&code, 8) == 0x33c7c1483dc7c148;
}

/* popf starts a block, so that it can still be handed to VEX. */
static Instruction decode_exception(const Draft *draft, Cursor code) {
    enum { REPEAT_PREFIX = 0xf3 };
    Instruction it = {.kind = INSTRUCTION_PLAIN,
                      .length = 1,
                      .opcode = cursor_byte(&code),
                      .modrm_at = NOWHERE,
                      .extension_at = NOWHERE,
                      .flags_read = ALL_FLAGS};
    if (it.opcode == REPEAT_PREFIX && cursor_byte(&code) == OPCODE_PAUSE) {
        it.repeat = REPEAT_PREFIX;
        it.opcode = OPCODE_PAUSE;
        it.length++;
        return it;
    }
    it.reads = it.writes = 1 << RSP;
    bool is_copied = it.opcode == OPCODE_PUSHF || (it.opcode == OPCODE_POPF && !draft->run.count);
    return is_copied && !vex_keeps_flags ? it : (Instruction){.kind = INSTRUCTION_UNKNOWN};
}

static Instruction decode(Draft *draft, Address address, Address limit) {
    Cursor code = {(const uint8_t *)address, (const uint8_t *)limit};
    if (VG_(has_gdbserver_breakpoint)(address)) return (Instruction){.kind = INSTRUCTION_UNKNOWN};
    if (code.at[0] != (REX | REX_W) || !is_marker(code)) {
        Instruction it = amd64_decode(code.at, cursor_left(code));
        return it.kind == INSTRUCTION_UNKNOWN ? decode_exception(draft, code) : it;
    }
    cursor_take(&code, ROTATIONS_SIZE);
    draft->makes_request = cursor_number(&code, MARKER_SIZE - ROTATIONS_SIZE) == EXCHANGES_RBX;
    return (Instruction){.kind = draft->makes_request ? INSTRUCTION_SYSCALL : INSTRUCTION_UNKNOWN,
                         .length = MARKER_SIZE};
}

static bool is_copy_or_address(const Instruction *it, const uint8_t *bytes) {
    bool is_move = it->opcode == 0x89 || it->opcode == 0x8b;
    return it->opcode == 0x8d || (is_move && bytes[it->modrm_at] >> 6 == 3);
}

/* The Arithmetic of add, or, adc, sbb, and, sub, xor and cmp; else COMPARE. */
static unsigned operation_of(const Instruction *it, const uint8_t *bytes) {
    if (it->opcode == 0x81 || it->opcode == 0x83) return bytes[it->modrm_at] >> 3 & 7;
    return it->opcode < 0x40 ? it->opcode >> 3 : COMPARE;
}

/* Whether the stack pointer ends as its first value after some arithmetic, as it does for alloca.
 * `derived` is the set of registers of which that is true so far. */
static bool keeps_to_its_stack(const Draft *draft) {
    enum { LEAVE = 0xc9 };
    unsigned derived = 1 << RSP;
    for (unsigned i = 0; i < draft->run.count; i++) {
        const Instruction *it = &draft->instructions[i];
        const uint8_t *bytes = draft_bytes(draft, i);
        bool is_wide = it->map == 0 && (it->rex & REX_W), reads_derived = it->reads & derived;
        unsigned operation = is_wide ? operation_of(it, bytes) : COMPARE, written = 0;
        bool adds_registers =
            operation == ADD && it->modrm_at != NOWHERE && bytes[it->modrm_at] >> 6 == 3;
        if (it->map == 0 && it->opcode == LEAVE)
            written = derived & 1 << RBP ? 1 << RSP : 0;
        else if ((is_wide && is_copy_or_address(it, bytes)) || adds_registers)
            written = reads_derived ? it->writes : 0;
        else if (operation == ADD || operation == SUBTRACT || operation == AND)
            written = derived;
        else if (!cpu_loads_stack_pointer((Cursor){bytes, bytes + it->length}))
            written = derived & 1 << RSP;
        derived = (derived & ~it->writes) | (written & it->writes);
    }
    return derived & 1 << RSP;
}

static void find_flow(Run *run, const Instruction *last) {
    static const uint8_t flows[] = {
        [INSTRUCTION_PLAIN] = FLOW_ON,       [INSTRUCTION_XSAVE] = FLOW_ON,
        [INSTRUCTION_BRANCH] = FLOW_BRANCH,  [INSTRUCTION_LOOP] = FLOW_BRANCH,
        [INSTRUCTION_JUMP] = FLOW_JUMP,      [INSTRUCTION_COMPUTED_JUMP] = FLOW_JUMP,
        [INSTRUCTION_CALL] = FLOW_CALL,      [INSTRUCTION_COMPUTED_CALL] = FLOW_CALL,
        [INSTRUCTION_RETURN] = FLOW_RETURN,  [INSTRUCTION_REPEAT] = FLOW_REPEAT,
        [INSTRUCTION_SYSCALL] = FLOW_SYSTEM,
    };
    run->flow = flows[last->kind];
    run->steps[run->count - 1].may_leave = run->flow == FLOW_REPEAT;
    if (last->kind == INSTRUCTION_COMPUTED_JUMP || last->kind == INSTRUCTION_COMPUTED_CALL ||
        last->kind == INSTRUCTION_RETURN)
        run->target = 0;
    else if (run->flow == FLOW_BRANCH || run->flow == FLOW_JUMP || run->flow == FLOW_CALL)
        run->target = run->end + (Address)last->displacement;
    else
        run->target = run->end;
}

static bool is_direct_transfer(const Instruction *it) {
    return it->kind == INSTRUCTION_BRANCH || it->kind == INSTRUCTION_LOOP ||
           it->kind == INSTRUCTION_JUMP || it->kind == INSTRUCTION_CALL;
}

static void read_instructions(Draft *draft, Address limit) {
    Run *run = &draft->run;
    Function *function = is_counting ? function_at(run->end, NULL, APPROACH_FALL) : NULL;
    while (draft->body == run->count && run->count < draft_limit && run->end < limit) {
        if (function && run->count && function_after(function, run->end) != function) break;
        Instruction *it = &draft->instructions[run->count];
        *it = decode(draft, run->end, limit);
        if (it->kind == INSTRUCTION_UNKNOWN) break;
        /* A plan takes a target of 0 for a computed one. */
        if (is_direct_transfer(it) && !(run->end + it->length + (Address)it->displacement)) break;
        const uint8_t *bytes = (const uint8_t *)run->end;
        if (it->writes & 1 << RSP)
            run->loads_sp |= cpu_loads_stack_pointer((Cursor){bytes, bytes + it->length});
        run->steps[run->count++] = (RunStep){.address = run->end};
        run->end += it->length;
        draft->body += it->kind == INSTRUCTION_PLAIN || it->kind == INSTRUCTION_XSAVE;
    }
}

/* An instruction that straddles two mappings goes to VEX, and so does a function that the core
 * replaces. */
void draft_read(Draft *draft, Address address) {
    Run *run = &draft->run;
    run->count = draft->body = 0;
    run->end = address;
    run->loads_sp = draft->makes_request = draft->may_change = false;
    const NSegment *segment = VG_(am_find_nsegment)(address);
    if (!is_executable(segment)) return;
    Address start = segment->start, end = segment->end + 1;
    VG_(am_set_segment_hasT)(address); /* or the core would not say when it is unmapped */
    draft->may_change = may_change(segment);
    draft->stable_start = start;
    draft->stable_end = draft->may_change ? start : end;
    if (VG_(redir_do_lookup)(address, NULL) != address) return;

    read_instructions(draft, end);
    if (!run->count) return;
    find_flow(run, &draft->instructions[run->count - 1]);
    if (run->loads_sp) run->loads_sp = !keeps_to_its_stack(draft);
}
