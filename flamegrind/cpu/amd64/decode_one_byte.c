/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The one-byte opcode map: most integer instructions, and x87. */
#include "cpu/amd64/decode_forms.h"

// clang-format off

/* The six opcodes of one arithmetic operation. `out` is RM_OUT, or 0 if it only compares. */
#define ARITHMETIC(first, out, carry)                                                              \
    [(first) + 0] = JUST(TO_RM(out) | REG_IN | BYTES, ALL_SET(carry)),                             \
    [(first) + 1] = JUST(TO_RM(out) | REG_IN, ALL_SET(carry)),                                     \
    [(first) + 2] = JUST(TO_REG(out) | RM_IN | BYTES, ALL_SET(carry)),                             \
    [(first) + 3] = JUST(TO_REG(out) | RM_IN, ALL_SET(carry)),                                     \
    [(first) + 4] = JUST(SAFE | IMM8 | BYTES, TO_RAX(out), ALL_SET(carry)),                        \
    [(first) + 5] = JUST(SAFE | IMM32, TO_RAX(out), ALL_SET(carry))
#define TO_RM(out) (SAFE | RM_IN | ((out) ? RM_OUT | LOCKABLE : 0))
#define TO_REG(out) (SAFE | REG_IN | ((out) ? REG_OUT : 0))
#define TO_RAX(out) .reads = RAX, .writes = (out) ? RAX : 0
#define ALL_SET(carry) .tests = (carry), .sets = ALL_FLAGS

#define ARITHMETIC_IMMEDIATE(traits) FORMS(                                                        \
    FORM(DIGIT(7),     TO_RM(0) | (traits), ALL_SET(0)),       /* cmp */                           \
    FORM(DIGITS(2, 3), TO_RM(RM_OUT) | (traits), ALL_SET(CF)), /* adc, sbb */                      \
    FORM(ALWAYS,       TO_RM(RM_OUT) | (traits), ALL_SET(0)))  /* add, or, and, sub, xor */

/* `may_set` masks the flags, and `count` is a register that holds the count. */
#define SHIFTS(traits, may_set, count) FORMS(                                                      \
    FORM(DIGITS(4, 7), SAFE | RM_INOUT | (traits), .reads = (count), /* shl, shr, sal, sar */      \
         .sets = (may_set) & ~AF),                                                                 \
    FORM(DIGITS(0, 1), SAFE | RM_INOUT | (traits), .reads = (count), /* rol, ror */                \
         .sets = (may_set) & (CF | OF)),                                                           \
    FORM(DIGITS(2, 3), SAFE | RM_INOUT | (traits), .reads = (count), /* rcl, rcr */                \
         .tests = CF, .sets = (may_set) & (CF | OF)))

/* `pair` holds a product or a dividend. */
#define ONE_OPERAND(size, immediate, pair) FORMS(                                                  \
    FORM(DIGITS(0, 1), TO_RM(0) | (size) | (immediate), ALL_SET(0)),            /* test */         \
    FORM(DIGIT(2),     TO_RM(RM_OUT) | (size)),                                 /* not */          \
    FORM(DIGIT(3),     TO_RM(RM_OUT) | (size), ALL_SET(0)),                     /* neg */          \
    FORM(DIGITS(4, 5), TO_RM(0) | (size), .reads = RAX, .writes = (pair),       /* mul, imul */    \
         .sets = CF | OF),                                                                         \
    FORM(DIGITS(6, 7), RM_IN | (size), .reads = (pair), .writes = (pair)))      /* div, idiv */

#define INC_DEC(size) FORM(DIGITS(0, 1), TO_RM(RM_OUT) | (size), .sets = ALL_FLAGS & ~CF)

/* An even opcode on bytes, and the next on wider operands. */
#define BOTH_SIZES(first, ...) [first] = JUST(BYTES | __VA_ARGS__), [(first) + 1] = JUST(__VA_ARGS__)

#define USES(registers) .reads = (registers), .writes = (registers)

#define X87(when) FORM(when, MODRM)
#define FCMOV(digit, flags) FORM(REGISTER | DIGIT(digit), MODRM, .tests = (flags))
#define FCMOVS FCMOV(0, CF), FCMOV(1, ZF), FCMOV(2, CF | ZF), FCMOV(3, PF)
#define FCOMI FORM(REGISTER | DIGITS(5, 6), MODRM, .sets = ZF | PF | CF)

OpcodeMap amd64_map_one_byte = {
    ARITHMETIC(0x00, RM_OUT, 0),                                            /* add */
    ARITHMETIC(0x08, RM_OUT, 0),                                            /* or */
    ARITHMETIC(0x10, RM_OUT, CF),                                           /* adc */
    ARITHMETIC(0x18, RM_OUT, CF),                                           /* sbb */
    ARITHMETIC(0x20, RM_OUT, 0),                                            /* and */
    ARITHMETIC(0x28, RM_OUT, 0),                                            /* sub */
    ARITHMETIC(0x30, RM_OUT, 0),                                            /* xor */
    ARITHMETIC(0x38, 0, 0),                                                 /* cmp */

    [0x50 ... 0x57] = JUST(LOW_IN, USES(RSP)),                              /* push */
    [0x58 ... 0x5f] = JUST(LOW_OUT, USES(RSP)),                             /* pop */
    [0x63] = JUST(SAFE | REG_OUT | RM_IN),                                  /* movsxd */
    [0x68] = JUST(IMM32, USES(RSP)),                                        /* push */
    [0x69] = JUST(SAFE | REG_OUT | RM_IN | IMM32, .sets = CF | OF),         /* imul */
    [0x6a] = JUST(IMM8, USES(RSP)),                                         /* push */
    [0x6b] = JUST(SAFE | REG_OUT | RM_IN | IMM8, .sets = CF | OF),          /* imul */
    [0x70 ... 0x7f] = JUST(SAFE | REL8 | CONDITIONAL, .kind = INSTRUCTION_BRANCH),

    [0x80] = ARITHMETIC_IMMEDIATE(IMM8 | BYTES),
    [0x81] = ARITHMETIC_IMMEDIATE(IMM32),
    [0x83] = ARITHMETIC_IMMEDIATE(IMM8),
    BOTH_SIZES(0x84, SAFE | REG_IN | RM_IN, .sets = ALL_FLAGS),             /* test */
    BOTH_SIZES(0x86, SAFE | REG_INOUT | RM_INOUT | LOCKABLE),               /* xchg */
    BOTH_SIZES(0x88, SAFE | RM_OUT | REG_IN),                               /* mov */
    BOTH_SIZES(0x8a, SAFE | REG_OUT | RM_IN),                               /* mov */
    [0x8d] = WHEN(MEMORY, SAFE | REG_OUT | NO_ACCESS),                      /* lea */
    [0x8f] = WHEN(DIGIT(0), RM_OUT, USES(RSP)),                             /* pop */

    [0x90] = FORMS(FORM(NP | P66 | PF2 | B0, SAFE),                         /* nop, but not pause */
                   FORM(NP | P66 | PF2 | B1, SAFE | LOW_IN | LOW_OUT, USES(RAX))),
    [0x91 ... 0x97] = JUST(SAFE | LOW_IN | LOW_OUT, USES(RAX)),             /* xchg */
    [0x98] = JUST(SAFE, USES(RAX)),                                         /* cbw, cwde, cdqe */
    [0x99] = JUST(SAFE, .reads = RAX, .writes = RDX),                       /* cwd, cdq, cqo */
    [0x9b] = JUST(0),                                                       /* fwait */
    [0x9e] = JUST(0, .reads = RAX, .sets = ALL_FLAGS & ~OF),                /* sahf */
    [0x9f] = JUST(0, USES(RAX), .tests = ALL_FLAGS & ~OF),                  /* lahf */

    BOTH_SIZES(0xa0, ABSOLUTE, .writes = RAX),                              /* mov */
    BOTH_SIZES(0xa2, ABSOLUTE, .reads = RAX),                               /* mov */
    BOTH_SIZES(0xa4, STRING, USES(RSI | RDI)),                              /* movs */
    BOTH_SIZES(0xa6, STRING, USES(RSI | RDI), .sets = ALL_FLAGS),           /* cmps */
    [0xa8] = JUST(SAFE | IMM8, .reads = RAX, .sets = ALL_FLAGS),            /* test */
    [0xa9] = JUST(SAFE | IMM32, .reads = RAX, .sets = ALL_FLAGS),           /* test */
    BOTH_SIZES(0xaa, STRING, .reads = RAX | RDI, .writes = RDI),            /* stos */
    BOTH_SIZES(0xac, STRING, .reads = RSI, .writes = RAX | RSI),            /* lods */
    BOTH_SIZES(0xae, STRING, .reads = RAX | RDI, .writes = RDI, .sets = ALL_FLAGS), /* scas */
    [0xb0 ... 0xb7] = JUST(SAFE | LOW_OUT | IMM8 | BYTES),                  /* mov */
    [0xb8 ... 0xbf] = JUST(SAFE | LOW_OUT | IMM64),                         /* mov */

    [0xc0] = SHIFTS(IMM8 | COUNTED | BYTES, ALL_FLAGS, 0),
    [0xc1] = SHIFTS(IMM8 | COUNTED, ALL_FLAGS, 0),
    [0xc3] = JUST(0, USES(RSP), .kind = INSTRUCTION_RETURN),
    [0xc6] = WHEN(DIGIT(0), SAFE | RM_OUT | IMM8 | BYTES),                  /* mov */
    [0xc7] = WHEN(DIGIT(0), SAFE | RM_OUT | IMM32),                         /* mov */
    [0xc9] = JUST(0, USES(RSP | RBP)),                                      /* leave */
    [0xd0] = SHIFTS(BYTES, ALL_FLAGS, 0),
    [0xd1] = SHIFTS(0, ALL_FLAGS, 0),
    [0xd2] = SHIFTS(BYTES, 0, RCX),
    [0xd3] = SHIFTS(0, 0, RCX),
    [0xd7] = JUST(0, .reads = RAX | RBX, .writes = RAX),                    /* xlat */

    [0xd8] = JUST(MODRM),                                                   /* fadd to fdivr */
    [0xd9] = FORMS(X87(MEMORY | DIGIT(0) | DIGITS(2, 7)),                   /* fld to fnstcw */
                   X87(REGISTER | DIGITS(0, 1) | DIGIT(3) | DIGITS(6, 7)),  /* fld to fcos */
                   X87(DIGIT(2) | RM(0)),                                   /* fnop */
                   X87(DIGIT(4) | RMS(0, 1) | RMS(4, 5)),                   /* fchs to fxam */
                   X87(DIGIT(5) | RMS(0, 6))),                              /* fld1 to fldz */
    [0xda] = FORMS(X87(MEMORY), FCMOVS,                                     /* fiadd to fidivr */
                   X87(DIGIT(5) | RM(1))),                                  /* fucompp */
    [0xdb] = FORMS(X87(MEMORY | DIGITS(0, 3) | DIGIT(5) | DIGIT(7)),        /* fild to fstp */
                   FCMOVS, FCOMI,
                   X87(DIGIT(4) | RMS(0, 4))),                              /* fnclex, fninit */
    [0xdc] = JUST(MODRM),                                                   /* fadd to fdivr */
    [0xdd] = FORMS(X87(MEMORY | DIGITS(0, 4) | DIGITS(6, 7)),               /* fld to fnstsw */
                   X87(REGISTER | DIGITS(0, 5))),                           /* ffree to fucomp */
    [0xde] = FORMS(X87(MEMORY),                                             /* fiadd to fidivr */
                   X87(DIGITS(0, 2) | DIGITS(4, 7)),                        /* faddp to fdivp */
                   X87(DIGIT(3) | RM(1))),                                  /* fcompp */
    [0xdf] = FORMS(X87(MEMORY), X87(DIGITS(0, 3)), FCOMI,                   /* fild to fistp */
                   FORM(DIGIT(4) | RM(0), MODRM, USES(RAX))),               /* fnstsw ax */

    [0xe0 ... 0xe1] = JUST(SAFE | REL8, USES(RCX), .tests = ZF, .kind = INSTRUCTION_LOOP),
    [0xe2] = JUST(SAFE | REL8, USES(RCX), .kind = INSTRUCTION_LOOP),
    [0xe3] = JUST(SAFE | REL8, .reads = RCX, .kind = INSTRUCTION_LOOP),     /* jrcxz */
    [0xe8] = JUST(REL32, USES(RSP), .kind = INSTRUCTION_CALL),
    [0xe9] = JUST(SAFE | REL32, .kind = INSTRUCTION_JUMP),
    [0xeb] = JUST(SAFE | REL8, .kind = INSTRUCTION_JUMP),

    [0xf5] = JUST(SAFE, .tests = CF, .sets = CF),                           /* cmc */
    [0xf6] = ONE_OPERAND(BYTES, IMM8, RAX),
    [0xf7] = ONE_OPERAND(0, IMM32, RAX | RDX),
    [0xf8 ... 0xf9] = JUST(SAFE, .sets = CF),                               /* clc, stc */
    [0xfc ... 0xfd] = JUST(SAFE),                                           /* cld, std */
    [0xfe] = FORMS(INC_DEC(BYTES)),
    [0xff] = FORMS(FORM(DIGIT(2), RM_IN, USES(RSP), .kind = INSTRUCTION_COMPUTED_CALL),
                   FORM(DIGIT(4), RM_IN, .kind = INSTRUCTION_COMPUTED_JUMP),
                   FORM(DIGIT(6), RM_IN, USES(RSP)),                        /* push */
                   INC_DEC(0)),
};
