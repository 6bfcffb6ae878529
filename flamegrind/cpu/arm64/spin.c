/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A loop polls if it reads memory, stores nothing but by exchange, and carries no register from one
 * turn to the next:
 *
 *     ldar w1,[x0]; cbz w1      polls
 *     ldr x0,[x0]; cbnz x0      walks a list */
#include "cpu/spin.h"

#include "cpu/arm64/encoding.h"

enum { LONGEST_POLL = 48, ZERO_REGISTER = 31 };

#define YIELD 0xd503203fU
#define WFE 0xd503205fU
#define ISB 0xd5033fdfU

/* Rust's spin_loop is an ISB. */
bool cpu_is_pause(Cursor code) {
    uint32_t word = take_instruction(&code);
    return word == YIELD || word == WFE || word == ISB;
}

/* A bit for each register. */
typedef struct Use {
    uint32_t reads, writes;
    bool is_harmless, loads;
} Use;

static Use use_of(uint32_t word) {
    uint32_t result = 1U << destination_of(word), first = 1U << first_source_of(word),
             second = 1U << (word >> 16 & 31);
    bool tests_flags = word >> 24 == 0x54, is_barrier = (word & 0xfffff01f) == 0xd503301f;
    if (is_hint(word) || is_b(word) || tests_flags || is_barrier) return (Use){0, 0, true, false};
    if ((word & 0x7c000000) == 0x34000000) return (Use){result, 0, true, false}; /* CBZ, TBZ */
    if ((word & 0x1f000000) == 0x10000000 || (word & 0x3f800000) == 0x12800000)
        return (Use){0, result, true, false}; /* ADR, ADRP; MOVZ, MOVN */
    if ((word & 0x1f800000) == 0x11000000 || (word & 0x1f800000) == 0x12000000)
        return (Use){first, result, true, false}; /* arithmetic and logic with a constant */
    if ((word & 0x1e000000) == 0x0a000000) return (Use){first | second, result, true, false};

    bool is_load = (word & 0x3f000000) == 0x39000000 && (word >> 22 & 3);
    bool is_ordered = (word & 0x3f200000) == 0x08000000; /* LDAR, LDXR, STLR, STXR */
    if (is_load || (is_ordered && word >> 22 & 1)) return (Use){first, result, true, true};
    if (is_ordered && !(word >> 23 & 1)) return (Use){first | result, second, true, false};
    if ((word & 0x3f20fc00) == 0x38208000)
        return (Use){first | second, result, true, true}; /* SWP */
    if ((word & 0x3fa07c00) == 0x08a07c00)                /* CAS */
        return (Use){first | second | result, second, true, true};
    return (Use){0};
}

bool cpu_only_polls(Cursor loop) {
    if (cursor_left(loop) > LONGEST_POLL) return false;
    uint32_t inherited = 0, written = 0;
    bool loads = false;
    while (cursor_left(loop)) {
        Use use = use_of(take_instruction(&loop));
        if (!use.is_harmless) return false;
        inherited |= use.reads & ~written;
        written |= use.writes & ~(1U << ZERO_REGISTER);
        loads |= use.loads;
    }
    return loads && !(inherited & written);
}
