/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The 0f38 opcode map: SSSE3, SSE4, AVX2, FMA, cryptography and bit manipulation. */
#include "cpu/amd64/decode_forms.h"

// clang-format off

enum { AVX = P66 | VEX, BMI = REG_OUT | RM_IN | VVVV_IN };

#define SSE(...) WHEN(P66, __VA_ARGS__)

OpcodeMap amd64_map_0f38 = {
    [0x00 ... 0x0b] = MMX_AND_SSE(BINARY),                                  /* pshufb to pmulhrsw */
    [0x0c ... 0x0d] = WHEN(AVX | W0, BINARY),                               /* vpermil */
    [0x0e ... 0x0f] = WHEN(AVX | W0, UNARY, .sets = ALL_FLAGS),             /* vtest */
    [0x10] = WHEN(P66 | LEGACY, BINARY),                                    /* pblendvb */
    [0x13] = WHEN(AVX | W0, UNARY),                                         /* vcvtph2ps */
    [0x14 ... 0x15] = WHEN(P66 | LEGACY, BINARY),                           /* blendv */
    [0x16] = WHEN(P66 | VEX256 | W0, BINARY),                               /* vpermps */
    [0x17] = SSE(UNARY, .sets = ALL_FLAGS),                                 /* ptest */
    [0x18] = WHEN(AVX | W0, UNARY),                                         /* vbroadcastss */
    [0x19] = WHEN(P66 | VEX256 | W0, UNARY),                                /* vbroadcastsd */
    [0x1a] = WHEN(P66 | VEX256 | W0 | MEMORY, UNARY),                       /* vbroadcastf128 */
    [0x1c ... 0x1e] = MMX_AND_SSE(UNARY),                                   /* pabs */
    [0x20 ... 0x25] = SSE(UNARY),                                           /* pmovsx */
    [0x28 ... 0x29] = SSE(BINARY),                                          /* pmuldq, pcmpeqq */
    [0x2a] = WHEN(P66 | MEMORY, UNARY),                                     /* movntdqa */
    [0x2b] = SSE(BINARY),                                                   /* packusdw */
    [0x2c ... 0x2f] = WHEN(AVX | W0 | MEMORY, BINARY),                      /* vmaskmov */
    [0x30 ... 0x35] = SSE(UNARY),                                           /* pmovzx */
    [0x36] = WHEN(P66 | VEX256 | W0, BINARY),                               /* vpermd */
    [0x37 ... 0x40] = SSE(BINARY),                                          /* pcmpgtq to pmulld */
    [0x41] = WHEN(P66 | LEGACY | VEX128, UNARY),                            /* phminposuw */
    [0x45] = WHEN(AVX, BINARY),                                             /* vpsrlv */
    [0x46] = WHEN(AVX | W0, BINARY),                                        /* vpsravd */
    [0x47] = WHEN(AVX, BINARY),                                             /* vpsllv */
    [0x50 ... 0x53] = WHEN(AVX | W0, BINARY),                               /* vpdpbusd and so on */
    [0x58 ... 0x59] = WHEN(AVX | W0, UNARY),                                /* vpbroadcastd, q */
    [0x5a] = WHEN(P66 | VEX256 | W0 | MEMORY, UNARY),                       /* vbroadcasti128 */
    [0x78 ... 0x79] = WHEN(AVX | W0, UNARY),                                /* vpbroadcastb, w */
    [0x8c] = WHEN(AVX | MEMORY, BINARY),                                    /* vpmaskmov */
    [0x8e] = WHEN(AVX | MEMORY, BINARY),
    [0x90 ... 0x93] = WHEN(AVX | MEMORY, BINARY | GATHER),                  /* vpgather, vgather */
    [0x96 ... 0x9f] = WHEN(AVX, BINARY),                                    /* FMA, order 132 */
    [0xa6 ... 0xaf] = WHEN(AVX, BINARY),                                    /* order 213 */
    [0xb6 ... 0xbf] = WHEN(AVX, BINARY),                                    /* order 231 */
    [0xc8 ... 0xcd] = WHEN(NP | LEGACY, BINARY),                            /* sha1, sha256 */
    [0xcf] = FORMS(FORM(P66 | LEGACY, BINARY), FORM(AVX | W0, BINARY)),     /* gf2p8mulb */
    [0xdb] = WHEN(P66 | LEGACY | VEX128, UNARY),                            /* aesimc */
    [0xdc ... 0xdf] = SSE(BINARY),                                          /* aesenc, aesdec */

    [0xf0] = FORMS(FORM(LEGACY | PF2, REG_INOUT | RM_IN | RM_BYTE),         /* crc32 */
                   FORM(LEGACY | NP | P66 | MEMORY, REG_OUT)),              /* movbe */
    [0xf1] = FORMS(FORM(LEGACY | PF2, REG_INOUT | RM_IN),                   /* crc32 */
                   FORM(LEGACY | NP | P66 | MEMORY, REG_IN)),               /* movbe */
    [0xf2] = WHEN(VEX128 | NP, BMI, .sets = CF | ZF | SF | OF),             /* andn */
    [0xf3] = WHEN(VEX128 | NP | DIGITS(1, 3), VVVV_OUT | RM_IN,             /* blsr, blsmsk, blsi */
                  .sets = CF | ZF | SF | OF),
    [0xf5] = FORMS(FORM(VEX128 | NP, BMI, .sets = CF | ZF | SF | OF),       /* bzhi */
                   FORM(VEX128 | PF3 | PF2, BMI)),                          /* pext, pdep */
    [0xf6] = FORMS(FORM(VEX128 | PF2, REG_OUT | VVVV_OUT | RM_IN, .reads = RDX),    /* mulx */
                   FORM(LEGACY | P66, REG_INOUT | RM_IN, .tests = CF, .sets = CF),  /* adcx */
                   FORM(LEGACY | PF3, REG_INOUT | RM_IN, .tests = OF, .sets = OF)), /* adox */
    [0xf7] = FORMS(FORM(VEX128 | NP, BMI, .sets = CF | ZF | OF),            /* bextr */
                   FORM(VEX128, BMI)),                                      /* shlx, sarx, shrx */
    [0xf8] = WHEN(LEGACY | P66 | MEMORY, REG_IN),                           /* movdir64b */
    [0xf9] = WHEN(LEGACY | NP | MEMORY, REG_IN),                            /* movdiri */
};
