/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the native engine must know about an instruction to copy it: its length, where it may go,
 * and the general registers and flags that it uses. Anything in doubt is INSTRUCTION_UNKNOWN. */
#ifndef FLAMEGRIND_AMD64_DECODE_H
#define FLAMEGRIND_AMD64_DECODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum InstructionKind {
    /* Left to VEX; no other field is filled in. These are undefined and truncated encodings, EVEX,
     * XOP, 3DNow!, mask-register and AMX instructions, and by design:
     *  - what Valgrind must answer or see: cpuid, xgetbv, pushf, popf, pause, int, ud2, sysenter;
     *  - privileged, I/O and system instructions, and all that name a segment or its base;
     *  - far transfers, `ret imm`, enter, and transfers that a 66 prefix shortens;
     *  - protection keys, TSX, CET (endbr and rdssp are no-ops), and xsave's later variants;
     *  - a 67 prefix on a repeat, a loop or a rip-relative operand;
     *  - prefixes that contradict each other: f2 with f3, or %fs with %gs. */
    INSTRUCTION_UNKNOWN,
    INSTRUCTION_PLAIN,  /* can be copied */
    INSTRUCTION_BRANCH, /* jcc */
    INSTRUCTION_LOOP,   /* loopne, loope, loop, jrcxz: opcodes e0 to e3 */
    INSTRUCTION_JUMP,
    INSTRUCTION_CALL,
    INSTRUCTION_COMPUTED_JUMP,
    INSTRUCTION_COMPUTED_CALL,
    INSTRUCTION_RETURN,
    INSTRUCTION_REPEAT, /* a string instruction with rep, repe or repne */
    INSTRUCTION_SYSCALL,
    INSTRUCTION_XSAVE, /* xsave and xrstor */
} InstructionKind;

enum { LONGEST_INSTRUCTION = 15, NOWHERE = 0xff };
enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };

/* The arithmetic flags, at their places in rflags. */
enum {
    FLAG_CF = 0x001,
    FLAG_PF = 0x004,
    FLAG_AF = 0x010,
    FLAG_ZF = 0x040,
    FLAG_SF = 0x080,
    FLAG_OF = 0x800,
    ALL_FLAGS = FLAG_CF | FLAG_PF | FLAG_AF | FLAG_ZF | FLAG_SF | FLAG_OF,
};

typedef struct Instruction {
    uint8_t kind, length;
    uint8_t condition;    /* of jcc, cmov and setcc: the opcode's low nibble */
    uint8_t map, opcode;  /* map 0 is the one-byte map, then 0f, 0f38, 0f3a */
    uint8_t rex;          /* REX_W and the others, also from a VEX prefix */
    uint8_t extension_at; /* the byte with the B bit: REX, or a 3-byte VEX's second; or NOWHERE */
    uint8_t modrm_at;     /* or NOWHERE; a rip-relative displacement follows it directly */
    uint8_t segment;      /* 0x64, 0x65 or 0 */
    uint8_t repeat;       /* 0xf2, 0xf3 or 0, whatever the prefix means here */
    bool is_vex, has_short_address, is_ip_relative;
    bool cannot_fault; /* a baseline integer instruction that touches no memory and cannot trap */

    /* Bit n for general register n, implicit ones and addresses included; ah is rax. A register
     * that is written only in part, or only sometimes, is in both. */
    uint16_t reads, writes;

    /* flags_set holds those whose old value cannot survive on any processor. So it lacks flags
     * left undefined (but for AF after and, or, xor and test), those of a shift whose count may
     * be 0, and those of a repeat, which may not run. */
    uint16_t flags_read, flags_set;

    int64_t displacement; /* of a direct transfer or rip-relative operand, from the end */
} Instruction;

/* Reads no byte past `available`. */
Instruction amd64_decode(const uint8_t *code, size_t available);

#endif
