/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The language of the decoder's opcode tables.
 *
 * Each opcode has a list of forms, and the first whose conditions hold is taken. So
 *
 *     [0xb8] = WHEN(PF3 | LEGACY, REG_OUT | RM_IN, .sets = ALL_FLAGS),
 *
 * in the 0f map says: with an f3 prefix and no VEX, this writes the general register in ModRM's
 * reg field, reads the register or memory in its rm field, and sets every flag. That is popcnt.
 * An encoding that meets no form's conditions is unknown. Vector and x87 registers are not listed,
 * since the engine borrows none. */
#ifndef FLAMEGRIND_AMD64_DECODE_FORMS_H
#define FLAMEGRIND_AMD64_DECODE_FORMS_H

#include "cpu/amd64/decode.h"

/* Conditions, in groups. An encoding is exactly one of each group. A form takes those that it
 * names, or any if it names none of that group. */
enum {
    ALWAYS = 0,

    NP = 1 << 0, /* the prefix that selects an instruction: none, 66, f3 or f2 */
    P66 = 1 << 1,
    PF3 = 1 << 2,
    PF2 = 1 << 3,
    ANY_PREFIX = NP | P66 | PF3 | PF2,

    LEGACY = 1 << 4,
    VEX128 = 1 << 5,
    VEX256 = 1 << 6,
    VEX = VEX128 | VEX256,
    ANY_ENCODING = LEGACY | VEX,

    W0 = 1 << 7,
    W1 = 1 << 8,
    B0 = 1 << 9,
    B1 = 1 << 10,

    MEMORY = 1 << 11,      /* what ModRM's rm field names; see also RM() */
    REGISTER = 0xff << 12, /* any of RM(0) to RM(7) */

    ANY_DIGIT = 0xff << 20,
};

#define SPAN(first, last) ((2 << (last)) - (1 << (first)))
#define RMS(first, last) (SPAN(first, last) << 12)
#define RM(n) RMS(n, n)
/* ModRM's reg field as part of the opcode: the manuals' "/digit". */
#define DIGITS(first, last) (SPAN(first, last) << 20)
#define DIGIT(n) DIGITS(n, n)

/* Traits. IN and OUT are about general registers; any trait of reg or rm implies a ModRM byte. */
enum {
    MODRM = 1 << 0,
    REG_IN = 1 << 1,
    REG_OUT = 1 << 2,
    REG_INOUT = REG_IN | REG_OUT,
    RM_IN = 1 << 3,
    RM_OUT = 1 << 4,
    RM_INOUT = RM_IN | RM_OUT,
    HAS_MODRM = MODRM | REG_INOUT | RM_INOUT,

    VVVV = 1 << 5, /* VEX's extra operand is a vector register. If unused, it must be 0. */
    VVVV_IN = 1 << 6,
    VVVV_OUT = 1 << 7,
    LOW_IN = 1 << 8, /* the register in the opcode's low three bits */
    LOW_OUT = 1 << 9,

    BYTES = 1 << 10,   /* operands are bytes */
    RM_BYTE = 1 << 11, /* only rm is a byte */
    WHOLE = 1 << 12,   /* a 66 prefix does not narrow what is written */

    IMM8 = 1 << 13,
    IMM16 = 1 << 14,
    IMM32 = 1 << 15,    /* 16 bits with a 66 prefix */
    IMM64 = 1 << 16,    /* as wide as the operand */
    ABSOLUTE = 1 << 17, /* an address follows the opcode */
    REL8 = 1 << 18,
    REL32 = 1 << 19,

    SAFE = 1 << 20,      /* cannot fault, unless rm is memory */
    NO_ACCESS = 1 << 21, /* rm's address is not used to reach memory */
    LOCKABLE = 1 << 22,
    CONDITIONAL = 1 << 23, /* reads the flags that the opcode's low nibble tests */
    COUNTED = 1 << 24,     /* a shift by its immediate; `sets` is for a count of 1 */
    STRING = 1 << 25,
    GATHER = 1 << 26, /* the index is a vector register */
};

/* Registers that are used without being named. */
enum {
    RAX = 1 << 0,
    RCX = 1 << 1,
    RDX = 1 << 2,
    RBX = 1 << 3,
    RSP = 1 << 4,
    RBP = 1 << 5,
    RSI = 1 << 6,
    RDI = 1 << 7,
    R8 = 1 << 8,
    R9 = 1 << 9,
    R10 = 1 << 10,
    R11 = 1 << 11,
};

enum { CF = FLAG_CF, PF = FLAG_PF, AF = FLAG_AF, ZF = FLAG_ZF, SF = FLAG_SF, OF = FLAG_OF };

typedef struct Form {
    uint32_t refuses; /* the conditions that rule it out */
    uint32_t traits;
    uint16_t reads, writes; /* implicit registers */
    uint16_t tests, sets;   /* flags */
    uint8_t kind;           /* if not INSTRUCTION_PLAIN */
    bool ends_list;
} Form;

#define OTHERS(when, group) ((when) & (group) ? ~(when) & (group) : 0)
#define REFUSED(when)                                                                              \
    (OTHERS(when, ANY_PREFIX) | OTHERS(when, ANY_ENCODING) | OTHERS(when, W0 | W1) |               \
     OTHERS(when, B0 | B1) | OTHERS(when, MEMORY | REGISTER) | OTHERS(when, ANY_DIGIT))

/* FORM(conditions, traits, other fields...) */
#define FORM(when, ...)                                                                            \
    { .refuses = REFUSED(when), .traits = __VA_ARGS__ }
#define FORMS(...) ((const Form[]){__VA_ARGS__, {.ends_list = true}})
#define WHEN(...) FORMS(FORM(__VA_ARGS__))
#define JUST(...) WHEN(ALWAYS, __VA_ARGS__)

/* The forms of each opcode, or NULL. */
typedef const Form *const OpcodeMap[256];
extern OpcodeMap amd64_map_one_byte, amd64_map_0f, amd64_map_0f38, amd64_map_0f3a;

/* Shapes that the three escaped maps share. Under VEX, a binary operation has a third operand. */
enum { UNARY = MODRM, BINARY = MODRM | VVVV };
#define MMX_AND_SSE(traits) FORMS(FORM(P66, traits), FORM(NP | LEGACY, traits))

#endif
