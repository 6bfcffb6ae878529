/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cpu/cpu.h"

enum { RSP = 4, RBP = 5, REX_B = 1, REX_X = 2, REX_R = 4, TWO_BYTE = 0x0f00 };
enum { CALL = 0xe8, CALL_LENGTH = 5 };

/* The parts of an instruction that matter here. Those after `opcode` assume a ModRM byte. */
typedef struct Instruction {
    unsigned opcode;
    bool repeats;
    unsigned extension; /* of a register that the opcode names */
    unsigned reg, base; /* `base` is the register operand, or the memory operand's base */
    bool is_memory, has_index, is_ip_relative;
} Instruction;

static bool is_prefix(unsigned byte) {
    return byte == 0xf2 || byte == 0xf3 || byte == 0x66 || byte == 0x67 || byte == 0x2e ||
           byte == 0x3e || byte == 0x64 || byte == 0x65;
}

static Instruction decode(Cursor code) {
    Instruction decoded = {0};
    unsigned byte = cursor_byte(&code), rex = 0;
    for (; is_prefix(byte); byte = cursor_byte(&code)) decoded.repeats |= (byte | 1) == 0xf3;
    if ((byte & 0xf0) == 0x40) {
        rex = byte;
        byte = cursor_byte(&code);
    }
    decoded.opcode = byte == 0x0f ? TWO_BYTE | cursor_byte(&code) : byte;
    decoded.extension = rex & REX_B ? 8 : 0;

    unsigned modrm = cursor_byte(&code), base = modrm & 7;
    decoded.reg = (modrm >> 3 & 7) | (rex & REX_R ? 8 : 0);
    decoded.is_memory = modrm >> 6 != 3;
    decoded.is_ip_relative = (modrm & 0xc7) == 5;
    if (decoded.is_memory && base == RSP) {
        unsigned sib = cursor_byte(&code);
        base = sib & 7;
        decoded.has_index = (sib >> 3 & 7) != RSP || (rex & REX_X);
    }
    decoded.base = base | decoded.extension;
    return decoded;
}

static bool has_bytes(Cursor code, uint64_t pattern, unsigned size) {
    return cursor_left(code) >= size && cursor_number(&code, size) == pattern;
}

static bool is_endbr(Cursor code) {
    return has_bytes(code, 0xfa1e0ff3, 4);
}

uint32_t cpu_plt_entry_size(Cursor section, uint64_t at) {
    (void)at;
    /* The short form is a jump through the GOT and two bytes of padding. */
    bool is_short = has_bytes(section, 0x25ff, 2) && has_bytes(cursor_from(section, 6), 0x9066, 2);
    return is_short ? 8 : 16;
}

bool cpu_is_plt_header(Cursor code) {
    /* Within its first few bytes it pushes one word of the GOT, then jumps through the next. */
    for (unsigned at = 0; at <= 6; at += 2) {
        if (!has_bytes(cursor_from(code, at), 0x35ff, 2)) continue;
        return (at == 0 || is_endbr(code)) && decode(cursor_from(code, at + 6)).opcode == 0xff;
    }
    return false;
}

bool cpu_looks_like_call(Cursor code, uint64_t address, uint64_t *target) {
    if (cursor_left(code) < CALL_LENGTH || cursor_byte(&code) != CALL) return false;
    int32_t distance = (int32_t)cursor_number(&code, 4);
    *target = address + CALL_LENGTH + (uint64_t)distance;
    return distance != 0;
}

bool cpu_is_false_call(Cursor code) {
    (void)code;
    return false;
}

bool cpu_loads_stack_pointer(Cursor code) {
    Instruction it = decode(code);
    bool is_from_frame = !it.is_ip_relative && !it.has_index && (it.base == RSP || it.base == RBP);
    switch (it.opcode) {
    case 0x5c: /* pop %rsp */
    case 0x94: /* xchg %rax,%rsp */
        return !it.extension;
    case 0x89: /* mov %reg,%rsp */
        return !it.is_memory && it.base == RSP && it.reg != RBP;
    case 0x8b: /* mov operand,%rsp */
        return it.reg == RSP && (it.is_memory || it.base != RBP);
    case 0x87: /* xchg */
        return it.reg == RSP || (!it.is_memory && it.base == RSP);
    case 0x8d: /* lea */
        return it.reg == RSP && !is_from_frame;
    default: /* cmov */
        return (it.opcode & ~0xfu) == (TWO_BYTE | 0x40) && it.reg == RSP;
    }
}

bool cpu_repeats(Cursor code) {
    Instruction it = decode(code);
    return it.repeats && it.opcode >= 0xa4 && it.opcode <= 0xaf;
}

bool cpu_moves_in_bulk(Cursor code) {
    enum { MOVS = 0xa4, STOS = 0xaa };
    unsigned opcode = decode(code).opcode & ~1u;
    return opcode == MOVS || opcode == STOS;
}

Retpoline cpu_retpoline_label(Cursor code) {
    if (has_bytes(code, 0xc30824648d48, 6)) return RETPOLINE_RETURN; /* lea 8(%rsp),%rsp; ret */
    if (cursor_left(code) < 5) return RETPOLINE_NONE;
    bool replaces =
        (cursor_number(&code, 5) & 0xffffc7fffb) == 0xc324048948; /* mov %r,(%rsp); ret */
    return replaces ? RETPOLINE_JUMP : RETPOLINE_NONE;
}

bool cpu_is_thunk(Cursor code) {
    uint64_t label;
    if (is_endbr(code)) cursor_take(&code, 4);
    return cpu_looks_like_call(code, 0, &label) && label < CPU_LONGEST_PATTERN &&
           cpu_retpoline_label(cursor_from(code, label));
}

SymbolRole cpu_symbol_role(const char *name) {
    (void)name;
    return SYMBOL_PLAIN;
}

uint64_t cpu_ticks(void) {
    return __builtin_ia32_rdtsc();
}
