/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The few A64 instructions that more than one file must recognise. Each is one 32-bit word. */
#ifndef FLAMEGRIND_ARM64_ENCODING_H
#define FLAMEGRIND_ARM64_ENCODING_H

#include "base/cursor.h"

enum { INSTRUCTION_SIZE = 4 };

/* Past the end it is 0, which is no instruction. */
static inline uint32_t take_instruction(Cursor *code) {
    return (uint32_t)cursor_number(code, INSTRUCTION_SIZE);
}

static inline unsigned destination_of(uint32_t word) {
    return word & 31;
}

static inline unsigned first_source_of(uint32_t word) {
    return word >> 5 & 31;
}

static inline bool is_b(uint32_t word) {
    return word >> 26 == 0x05;
}

static inline bool is_bl(uint32_t word) {
    return word >> 26 == 0x25;
}

/* BLR, and its forms that authenticate the target. */
static inline bool is_blr(uint32_t word) {
    return (word & 0xfefff000) == 0xd63f0000;
}

/* NOP, YIELD, BTI, PACIASP and the like. */
static inline bool is_hint(uint32_t word) {
    return (word & 0xfffff01f) == 0xd503201f;
}

#endif
