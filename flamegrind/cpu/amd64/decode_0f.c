/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The 0f opcode map: later integer instructions, MMX, SSE to SSE3, and their AVX forms. */
#include "cpu/amd64/decode_forms.h"

// clang-format off

enum {
    PACKED = NP | P66,
    SCALAR = PF3 | PF2,
    NARROW = LEGACY | VEX128,
    TO_GENERAL = REG_OUT | WHOLE,
    HINT = SAFE | MODRM | NO_ACCESS,
};

#define INTEGER(...) WHEN(LEGACY, __VA_ARGS__)

/* A scalar move merges two registers, but takes no third operand with memory. */
#define MOVE_FLOATS FORMS(FORM(SCALAR | REGISTER, BINARY), FORM(ALWAYS, UNARY))

/* A vector shift by an immediate. Under VEX, the extra operand is its destination. */
#define SHIFT_VECTOR(prefixes, digits) FORM(REGISTER | (prefixes) | (digits), BINARY | IMM8)
#define SHIFT_MMX_AND_SSE(digits) SHIFT_VECTOR(P66, digits), SHIFT_VECTOR(NP | LEGACY, digits)

#define SHIFT_DOUBLE INTEGER(SAFE | RM_INOUT | REG_IN | IMM8 | COUNTED, .sets = ALL_FLAGS & ~AF)
#define SHIFT_DOUBLE_BY_CL INTEGER(SAFE | RM_INOUT | REG_IN, .reads = RCX)
#define CHANGE_BIT INTEGER(SAFE | RM_INOUT | REG_IN | LOCKABLE, .sets = CF)
#define CMPXCHG(size) INTEGER(SAFE | RM_INOUT | REG_IN | LOCKABLE | (size),                        \
                              .reads = RAX, .writes = RAX, .sets = ALL_FLAGS)
#define XADD(size) INTEGER(SAFE | RM_INOUT | REG_INOUT | LOCKABLE | (size), .sets = ALL_FLAGS)

OpcodeMap amd64_map_0f = {
    [0x01] = WHEN(LEGACY | DIGIT(7) | RM(1), MODRM | WHOLE,                 /* rdtscp */
                  .writes = RAX | RCX | RDX),
    [0x05] = INTEGER(WHOLE, .kind = INSTRUCTION_SYSCALL, .tests = ALL_FLAGS,
                     .reads = RAX | RDI | RSI | RDX | R10 | R8 | R9, .writes = RAX | RCX | R11),
    [0x0d] = WHEN(LEGACY | MEMORY, MODRM),                                  /* prefetchw */

    [0x10 ... 0x11] = MOVE_FLOATS,                                          /* movups to movsd */
    [0x12] = FORMS(FORM(SCALAR, UNARY),                                     /* movsldup, movddup */
                   FORM(NP | NARROW, BINARY),                               /* movlps, movhlps */
                   FORM(P66 | NARROW | MEMORY, BINARY)),                    /* movlpd */
    [0x13] = WHEN(PACKED | NARROW | MEMORY, UNARY),                         /* movlps, movlpd */
    [0x14 ... 0x15] = WHEN(PACKED, BINARY),                                 /* unpckl, unpckh */
    [0x16] = FORMS(FORM(PF3, UNARY),                                        /* movshdup */
                   FORM(NP | NARROW, BINARY),                               /* movhps, movlhps */
                   FORM(P66 | NARROW | MEMORY, BINARY)),                    /* movhpd */
    [0x17] = WHEN(PACKED | NARROW | MEMORY, UNARY),                         /* movhps, movhpd */
    [0x18 ... 0x1d] = INTEGER(HINT),                                        /* prefetch, nop */
    [0x1e] = FORMS(FORM(LEGACY | PF3 | REGISTER | DIGIT(1), SAFE | RM_INOUT), /* rdssp */
                   FORM(LEGACY, HINT)),                                     /* endbr, nop */
    [0x1f] = INTEGER(HINT),                                                 /* nop */

    [0x28 ... 0x29] = WHEN(PACKED, UNARY),                                  /* movaps, movapd */
    [0x2a] = FORMS(FORM(SCALAR, RM_IN | VVVV),                              /* cvtsi2ss, cvtsi2sd */
                   FORM(LEGACY, UNARY)),                                    /* cvtpi2ps, cvtpi2pd */
    [0x2b] = FORMS(FORM(PACKED | MEMORY, UNARY),                            /* movntps, movntpd */
                   FORM(LEGACY | MEMORY, UNARY)),                           /* movntss, movntsd */
    [0x2c ... 0x2d] = FORMS(FORM(SCALAR, TO_GENERAL),                       /* cvtss2si, cvtsd2si */
                            FORM(LEGACY, UNARY)),                           /* cvtps2pi, cvtpd2pi */
    [0x2e ... 0x2f] = WHEN(PACKED, UNARY, .sets = ALL_FLAGS),               /* ucomis, comis */
    [0x31] = INTEGER(WHOLE, .writes = RAX | RDX),                           /* rdtsc */
    [0x40 ... 0x4f] = INTEGER(SAFE | REG_INOUT | RM_IN | CONDITIONAL),      /* cmov */

    [0x50] = WHEN(PACKED | REGISTER, TO_GENERAL),                           /* movmsk */
    [0x51] = FORMS(FORM(SCALAR, BINARY), FORM(PACKED, UNARY)),              /* sqrt */
    [0x52 ... 0x53] = FORMS(FORM(PF3, BINARY), FORM(NP, UNARY)),            /* rsqrt, rcp */
    [0x54 ... 0x57] = WHEN(PACKED, BINARY),                                 /* and, andn, or, xor */
    [0x58 ... 0x59] = JUST(BINARY),                                         /* add, mul */
    [0x5a] = FORMS(FORM(SCALAR, BINARY), FORM(PACKED, UNARY)),              /* cvtss2sd and so on */
    [0x5b] = WHEN(PACKED | PF3, UNARY),                                     /* cvtdq2ps and back */
    [0x5c ... 0x5f] = JUST(BINARY),                                         /* sub, min, div, max */

    [0x60 ... 0x6b] = MMX_AND_SSE(BINARY),                                  /* punpck, pack, pcmpgt */
    [0x6c ... 0x6d] = WHEN(P66, BINARY),                                    /* punpcklqdq, hqdq */
    [0x6e] = FORMS(FORM(P66 | NARROW, RM_IN), FORM(NP | LEGACY, RM_IN)),    /* movd, movq */
    [0x6f] = FORMS(FORM(P66 | PF3, UNARY), FORM(NP | LEGACY, UNARY)),       /* movdqa, movdqu, movq */
    [0x70] = FORMS(FORM(P66 | SCALAR, UNARY | IMM8), FORM(LEGACY, UNARY | IMM8)), /* pshuf */
    [0x71 ... 0x72] = FORMS(SHIFT_MMX_AND_SSE(DIGIT(2) | DIGIT(4) | DIGIT(6))), /* psrl, psra, psll */
    [0x73] = FORMS(SHIFT_MMX_AND_SSE(DIGIT(2) | DIGIT(6)),                  /* psrlq, psllq */
                   SHIFT_VECTOR(P66, DIGIT(3) | DIGIT(7))),                 /* psrldq, pslldq */
    [0x74 ... 0x76] = MMX_AND_SSE(BINARY),                                  /* pcmpeq */
    [0x77] = WHEN(NP, 0),                                                   /* emms, vzeroupper */
    [0x78] = FORMS(FORM(LEGACY | P66 | REGISTER | DIGIT(0), MODRM | IMM16), /* extrq */
                   FORM(LEGACY | PF2 | REGISTER, MODRM | IMM16)),           /* insertq */
    [0x79] = WHEN(LEGACY | P66 | PF2 | REGISTER, MODRM),                    /* extrq, insertq */
    [0x7c ... 0x7d] = WHEN(P66 | PF2, BINARY),                              /* hadd, hsub */
    [0x7e] = FORMS(FORM(P66 | NARROW, RM_OUT | WHOLE), FORM(NP | LEGACY, RM_OUT), /* movd, movq */
                   FORM(PF3 | NARROW, UNARY)),                              /* movq */
    [0x7f] = FORMS(FORM(P66 | PF3, UNARY), FORM(NP | LEGACY, UNARY)),       /* movdqa, movdqu, movq */

    [0x80 ... 0x8f] = INTEGER(SAFE | REL32 | CONDITIONAL, .kind = INSTRUCTION_BRANCH),
    [0x90 ... 0x9f] = INTEGER(SAFE | RM_OUT | BYTES | CONDITIONAL),         /* setcc */

    [0xa3] = INTEGER(SAFE | RM_IN | REG_IN, .sets = CF),                    /* bt */
    [0xa4] = SHIFT_DOUBLE,                                                  /* shld */
    [0xa5] = SHIFT_DOUBLE_BY_CL,
    [0xab] = CHANGE_BIT,                                                    /* bts */
    [0xac] = SHIFT_DOUBLE,                                                  /* shrd */
    [0xad] = SHIFT_DOUBLE_BY_CL,
    [0xae] = FORMS(FORM(NP | NARROW | MEMORY | DIGITS(2, 3), MODRM),        /* ldmxcsr, stmxcsr */
                   FORM(NP | LEGACY | REGISTER | DIGITS(5, 7), MODRM),      /* the fences */
                   FORM(NP | LEGACY | MEMORY | DIGITS(0, 1) | DIGIT(7), MODRM), /* fxsave, clflush */
                   FORM(P66 | LEGACY | MEMORY | DIGITS(6, 7), MODRM),       /* clwb, clflushopt */
                   FORM(NP | LEGACY | MEMORY | DIGITS(4, 5), MODRM, .reads = RAX | RDX,
                        .kind = INSTRUCTION_XSAVE)),
    [0xaf] = INTEGER(SAFE | REG_INOUT | RM_IN, .sets = CF | OF),            /* imul */

    [0xb0] = CMPXCHG(BYTES),
    [0xb1] = CMPXCHG(0),
    [0xb3] = CHANGE_BIT,                                                    /* btr */
    [0xb6] = INTEGER(SAFE | REG_OUT | RM_IN | RM_BYTE),                     /* movzx */
    [0xb7] = INTEGER(SAFE | REG_OUT | RM_IN),                               /* movzx */
    [0xb8] = WHEN(LEGACY | PF3, REG_OUT | RM_IN, .sets = ALL_FLAGS),        /* popcnt */
    [0xba] = FORMS(FORM(LEGACY | DIGIT(4), SAFE | RM_IN | IMM8, .sets = CF), /* bt to btc */
                   FORM(LEGACY | DIGITS(5, 7), SAFE | RM_INOUT | IMM8 | LOCKABLE, .sets = CF)),
    [0xbb] = CHANGE_BIT,                                                    /* btc */
    /* bsf and bsr. Older processors run tzcnt and lzcnt as these, so they promise no more. */
    [0xbc ... 0xbd] = INTEGER(SAFE | REG_INOUT | RM_IN, .sets = ZF),
    [0xbe] = INTEGER(SAFE | REG_OUT | RM_IN | RM_BYTE),                     /* movsx */
    [0xbf] = INTEGER(SAFE | REG_OUT | RM_IN),                               /* movsx */

    [0xc0] = XADD(BYTES),
    [0xc1] = XADD(0),
    [0xc2] = JUST(BINARY | IMM8),                                           /* cmpps to cmpsd */
    [0xc3] = WHEN(NP | LEGACY | MEMORY, REG_IN),                            /* movnti */
    [0xc4] = FORMS(FORM(P66 | NARROW, RM_IN | VVVV | IMM8),                 /* pinsrw */
                   FORM(NP | LEGACY, RM_IN | IMM8)),
    [0xc5] = FORMS(FORM(P66 | NARROW | REGISTER, TO_GENERAL | IMM8),        /* pextrw */
                   FORM(NP | LEGACY | REGISTER, TO_GENERAL | IMM8)),
    [0xc6] = WHEN(PACKED, BINARY | IMM8),                                   /* shufps, shufpd */
    [0xc7] = FORMS(FORM(LEGACY | MEMORY | DIGIT(1), MODRM | LOCKABLE,       /* cmpxchg8b, 16b */
                        .reads = RAX | RCX | RDX | RBX, .writes = RAX | RDX, .sets = ZF),
                   FORM(LEGACY | PACKED | REGISTER | DIGITS(6, 7), RM_OUT,  /* rdrand, rdseed */
                        .sets = ALL_FLAGS),
                   FORM(LEGACY | PF3 | REGISTER | DIGIT(7), RM_OUT | WHOLE)), /* rdpid */
    [0xc8 ... 0xcf] = INTEGER(SAFE | LOW_IN | LOW_OUT),                     /* bswap */

    [0xd0] = WHEN(P66 | PF2, BINARY),                                       /* addsub */
    [0xd1 ... 0xd5] = MMX_AND_SSE(BINARY),                                  /* psrl, paddq, pmullw */
    [0xd6] = FORMS(FORM(P66 | NARROW, UNARY),                               /* movq */
                   FORM(SCALAR | LEGACY | REGISTER, UNARY)),                /* movq2dq, movdq2q */
    [0xd7] = FORMS(FORM(P66 | REGISTER, TO_GENERAL),                        /* pmovmskb */
                   FORM(NP | LEGACY | REGISTER, TO_GENERAL)),
    [0xd8 ... 0xe5] = MMX_AND_SSE(BINARY),                                  /* psubusb to pmulhw */
    [0xe6] = WHEN(P66 | SCALAR, UNARY),                                     /* cvtdq2pd and back */
    [0xe7] = FORMS(FORM(P66 | MEMORY, UNARY), FORM(NP | LEGACY | MEMORY, UNARY)), /* movntdq, q */
    [0xe8 ... 0xef] = MMX_AND_SSE(BINARY),                                  /* psubsb to pxor */
    [0xf0] = WHEN(PF2 | MEMORY, UNARY),                                     /* lddqu */
    [0xf1 ... 0xf6] = MMX_AND_SSE(BINARY),                                  /* psllw to psadbw */
    [0xf7] = FORMS(FORM(P66 | NARROW | REGISTER, UNARY, .reads = RDI),      /* maskmovdqu */
                   FORM(NP | LEGACY | REGISTER, UNARY, .reads = RDI)),      /* maskmovq */
    [0xf8 ... 0xfe] = MMX_AND_SSE(BINARY),                                  /* psubb to paddd */
};
