/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/text.h"
#include "cpu/arm64/encoding.h"
#include "cpu/cpu.h"

enum { FP = 29, SP = 31, PLAIN_PLT_ENTRY = 16 };

#define NOP 0xd503201fU
#define BR_X16 0xd61f0200U
#define ADRP_X16 0x90000010U /* under ADRP_MASK */
#define ADRP_MASK 0x9f00001fU
#define ADD_TO_X16 0x91000210U   /* without its 12 bits of constant */
#define LDR_X16_NEXT 0x58000050U /* from the word after the next instruction */
#define PUSH_X16_X30 0xa9bf7bf0U

static bool is_br(uint32_t word) {
    return (word & 0xfffffc1f) == 0xd61f0000;
}

static uint32_t first_after_hint(Cursor *code) {
    uint32_t word = take_instruction(code);
    return is_hint(word) ? take_instruction(code) : word;
}

/* BTI and pointer authentication make entries longer, and the header is longer still. Each ends
 * with a BR and its padding. */
uint32_t cpu_plt_entry_size(Cursor section, uint64_t at) {
    Cursor code = cursor_part(section, at, cursor_left(section) - at);
    uint32_t size = INSTRUCTION_SIZE;
    for (; !is_br(take_instruction(&code)); size += INSTRUCTION_SIZE)
        if (size >= CPU_LONGEST_PATTERN) return PLAIN_PLT_ENTRY;
    while (take_instruction(&code) == NOP) size += INSTRUCTION_SIZE;
    return size;
}

bool cpu_is_plt_header(Cursor code) {
    return first_after_hint(&code) == PUSH_X16_X30;
}

bool cpu_looks_like_call(Cursor code, uint64_t address, uint64_t *target) {
    uint32_t word = take_instruction(&code);
    int64_t distance = (int32_t)(word << 6) / 16;
    *target = address + (uint64_t)distance;
    return address % INSTRUCTION_SIZE == 0 && is_bl(word) && distance != INSTRUCTION_SIZE;
}

bool cpu_is_false_call(Cursor code) {
    return is_b(take_instruction(&code));
}

/* Only ADD and SUB, with a constant or an extended register, and the logical operations with a
 * constant can name the stack pointer as their result. MOV is an ADD of 0. */
bool cpu_loads_stack_pointer(Cursor code) {
    uint32_t word = take_instruction(&code);
    bool adds = (word & 0xbf800000) == 0x91000000 || (word & 0xbfe00000) == 0x8b200000;
    bool masks = (word & 0x9f800000) == 0x92000000 && (word >> 29 & 3) != 3;
    unsigned source = first_source_of(word);
    return (adds || masks) && destination_of(word) == SP && source != SP && source != FP;
}

bool cpu_repeats(Cursor code) {
    (void)code;
    return false;
}

bool cpu_moves_in_bulk(Cursor code) {
    (void)code;
    return false;
}

Retpoline cpu_retpoline_label(Cursor code) {
    (void)code;
    return RETPOLINE_NONE;
}

/* A veneer takes a branch further than it can reach, by way of x16. */
bool cpu_is_thunk(Cursor code) {
    uint32_t word = first_after_hint(&code);
    bool finds_target = (word & ADRP_MASK) == ADRP_X16
                            ? (take_instruction(&code) & 0xffc003ff) == ADD_TO_X16
                            : word == LDR_X16_NEXT;
    return finds_target && take_instruction(&code) == BR_X16;
}

SymbolRole cpu_symbol_role(const char *name) {
    static const char *const stubs[] = {"OUTLINED_FUNCTION_", "__AArch64", "__CortexA53843419_",
                                        "__erratum_8", "e843419@"};
    if (name[0] == '$' && (name[1] == 'x' || name[1] == 'd') && (!name[2] || name[2] == '.'))
        return SYMBOL_MAPPING;
    for (size_t i = 0; i < COUNT_OF(stubs); i++)
        if (text_starts(name, stubs[i])) return SYMBOL_STUB;
    const char *suffix = text_starts(name, "__") ? text_find(name, "_veneer") : NULL;
    return suffix && text_equal(suffix, "_veneer") ? SYMBOL_STUB : SYMBOL_PLAIN;
}

/* The counter may run as slowly as 1 MHz, so it is scaled to about nanoseconds. */
uint64_t cpu_ticks(void) {
    static uint64_t scale;
    uint64_t value;
    if (!scale) {
        __asm__("mrs %0, cntfrq_el0" : "=r"(value));
        scale = value && value < 1000000000 ? 1000000000 / value : 1;
    }
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(value));
    return value * scale;
}
