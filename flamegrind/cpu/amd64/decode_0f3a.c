/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The 0f3a opcode map: vector instructions that end in an immediate byte. */
#include "cpu/amd64/decode_forms.h"

// clang-format off

enum { AVX = P66 | VEX, AVX256 = P66 | VEX256, NARROW = P66 | LEGACY | VEX128 };

#define COMPARE_STRINGS(lengths, index)                                                            \
    WHEN(NARROW, UNARY | IMM8 | WHOLE, .reads = (lengths), .writes = (index), .sets = ALL_FLAGS)

OpcodeMap amd64_map_0f3a = {
    [0x00 ... 0x01] = WHEN(AVX256 | W1, UNARY | IMM8),                      /* vpermq, vpermpd */
    [0x02] = WHEN(AVX | W0, BINARY | IMM8),                                 /* vpblendd */
    [0x04 ... 0x05] = WHEN(AVX | W0, UNARY | IMM8),                         /* vpermil */
    [0x06] = WHEN(AVX256 | W0, BINARY | IMM8),                              /* vperm2f128 */
    [0x08 ... 0x09] = WHEN(P66, UNARY | IMM8),                              /* roundps, roundpd */
    [0x0a ... 0x0e] = WHEN(P66, BINARY | IMM8),                             /* roundss to pblendw */
    [0x0f] = MMX_AND_SSE(BINARY | IMM8),                                    /* palignr */
    [0x14 ... 0x17] = WHEN(NARROW, RM_OUT | WHOLE | IMM8),                  /* pextr, extractps */
    [0x18] = WHEN(AVX256 | W0, BINARY | IMM8),                              /* vinsertf128 */
    [0x19] = WHEN(AVX256 | W0, UNARY | IMM8),                               /* vextractf128 */
    [0x1d] = WHEN(AVX | W0, UNARY | IMM8),                                  /* vcvtps2ph */
    [0x20] = WHEN(NARROW, RM_IN | VVVV | IMM8),                             /* pinsrb */
    [0x21] = WHEN(NARROW, BINARY | IMM8),                                   /* insertps */
    [0x22] = WHEN(NARROW, RM_IN | VVVV | IMM8),                             /* pinsrd, pinsrq */
    [0x38] = WHEN(AVX256 | W0, BINARY | IMM8),                              /* vinserti128 */
    [0x39] = WHEN(AVX256 | W0, UNARY | IMM8),                               /* vextracti128 */
    [0x40] = WHEN(P66, BINARY | IMM8),                                      /* dpps */
    [0x41] = WHEN(NARROW, BINARY | IMM8),                                   /* dppd */
    [0x42] = WHEN(P66, BINARY | IMM8),                                      /* mpsadbw */
    [0x44] = WHEN(P66, BINARY | IMM8),                                      /* pclmulqdq */
    [0x46] = WHEN(AVX256 | W0, BINARY | IMM8),                              /* vperm2i128 */
    [0x4a ... 0x4c] = WHEN(AVX | W0, BINARY | IMM8),                        /* vblendv, vpblendvb */
    [0x5c ... 0x5f] = WHEN(AVX, BINARY | IMM8),                             /* FMA4 */
    [0x60] = COMPARE_STRINGS(RAX | RDX, 0),                                 /* pcmpestrm */
    [0x61] = COMPARE_STRINGS(RAX | RDX, RCX),                               /* pcmpestri */
    [0x62] = COMPARE_STRINGS(0, 0),                                         /* pcmpistrm */
    [0x63] = COMPARE_STRINGS(0, RCX),                                       /* pcmpistri */
    [0x68 ... 0x6f] = WHEN(AVX, BINARY | IMM8),                             /* FMA4 */
    [0x78 ... 0x7f] = WHEN(AVX, BINARY | IMM8),
    [0xcc] = WHEN(NP | LEGACY, BINARY | IMM8),                              /* sha1rnds4 */
    [0xce ... 0xcf] = FORMS(FORM(P66 | LEGACY, BINARY | IMM8),              /* gf2p8affine */
                            FORM(AVX | W1, BINARY | IMM8)),
    [0xdf] = WHEN(NARROW, UNARY | IMM8),                                    /* aeskeygenassist */
    [0xf0] = WHEN(PF2 | VEX128, REG_OUT | RM_IN | IMM8),                    /* rorx */
};
