/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A loop polls if it reads memory, stores nothing but by exchange, and carries no register from one
 * turn to the next:
 *
 *     mov (%rdi),%eax; test %eax,%eax; je     polls
 *     mov (%rax),%rax; test %rax,%rax; jne    walks a list */
#include "cpu/spin.h"

#include "cpu/amd64/decode.h"

enum { LONGEST_POLL = 48, PAUSE = 0x90f3, LOAD_BYTE = 0x8a, LONG_NOP = 0x1f };
enum { GROUP_TEST = 0, GROUP_COMPARE = 7 };

bool cpu_is_pause(Cursor code) {
    return cursor_number(&code, 2) == PAUSE;
}

static bool within(unsigned opcode, unsigned first, unsigned last) {
    return opcode >= first && opcode <= last;
}

static bool changes_no_data(const Instruction *it, unsigned modrm) {
    unsigned opcode = it->opcode, group = modrm >> 3 & 7;
    if (it->kind == INSTRUCTION_BRANCH || it->kind == INSTRUCTION_JUMP) return true;
    if (it->kind != INSTRUCTION_PLAIN || it->is_vex || it->map > 1) return false;
    bool on_register = modrm >> 6 == 3;
    if (it->map) /* cmpxchg, movzx, movsx, setcc */
        return opcode == LONG_NOP || within(opcode, 0xb0, 0xb1) || within(opcode, 0xb6, 0xb7) ||
               within(opcode, 0xbe, 0xbf) || (within(opcode, 0x90, 0x9f) && on_register);
    if (within(opcode, 0x80, 0x83)) return group == GROUP_COMPARE || on_register;
    if (within(opcode, 0xf6, 0xf7)) return group == GROUP_TEST;
    if (opcode < 0x38) return on_register || (opcode & 7) >= 2; /* arithmetic into a register */
    /* cmp, movsxd, test, xchg, mov, nop */
    return within(opcode, 0x38, 0x3d) || opcode == 0x63 || within(opcode, 0x84, 0x87) ||
           (within(opcode, 0x88, 0x89) && on_register) || within(opcode, 0x8a, 0x8b) ||
           opcode == 0x90 || within(opcode, 0xa8, 0xa9) || within(opcode, 0xb0, 0xbf);
}

/* The rest of a register whose low byte is loaded or cleared does not matter to the loop. */
static uint16_t inputs_of(const Instruction *it, unsigned modrm) {
    bool clears = !it->map && within(it->opcode, 0x30, 0x33) && modrm >> 6 == 3 &&
                  (modrm >> 3 & 7) == (modrm & 7) && !(it->rex & REX_R) == !(it->rex & REX_B);
    bool sets_byte = it->map ? within(it->opcode, 0x90, 0x9f)
                             : it->opcode == LOAD_BYTE || within(it->opcode, 0xb0, 0xb7);
    return clears || sets_byte ? it->reads & ~it->writes : it->reads;
}

bool cpu_only_polls(Cursor loop) {
    uint16_t inputs = 0, written = 0;
    bool reads_memory = false;
    if (cursor_left(loop) > LONGEST_POLL) return false;
    while (cursor_left(loop)) {
        Instruction it = amd64_decode(loop.at, cursor_left(loop));
        if (it.kind == INSTRUCTION_UNKNOWN) return false;
        bool has_operand = it.modrm_at != NOWHERE;
        unsigned modrm = has_operand ? loop.at[it.modrm_at] : 0;
        if (!changes_no_data(&it, modrm)) return false;
        reads_memory |= has_operand && modrm >> 6 != 3 && !(it.map && it.opcode == LONG_NOP);
        inputs |= inputs_of(&it, modrm) & ~written;
        written |= it.writes;
        cursor_take(&loop, it.length);
    }
    return reads_memory && !(inputs & written);
}
