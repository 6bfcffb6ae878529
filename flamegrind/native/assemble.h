/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes amd64 instructions. Each put_ function appends one, and is named for what it does.
 * Operands come in Intel's order, destination first, and are 64 bits wide unless the name says
 * otherwise. All code and all absolute operands lie below 2 GiB. */
#ifndef FLAMEGRIND_ASSEMBLE_H
#define FLAMEGRIND_ASSEMBLE_H

#include "base/host.h"
#include "cpu/amd64/decode.h"

typedef enum Register {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    NO_REGISTER
} Register;

typedef enum Condition {
    IF_OVERFLOW = 0,
    IF_BELOW = 2,
    IF_CARRY = IF_BELOW,
    IF_NOT_BELOW = 3,
    IF_EQUAL = 4,
    IF_NOT_EQUAL = 5,
    IF_ABOVE = 7,
    IF_NEGATIVE = 8,
    IF_NOT_NEGATIVE = 9,
    IF_NOT_GREATER = 14,
} Condition;

typedef enum Arithmetic { ADD = 0, OR = 1, AND = 4, SUBTRACT = 5, XOR = 6, COMPARE = 7 } Arithmetic;

enum { REX = 0x40 };
enum { JUMP_SIZE = 5, BRANCH_SIZE = 6 };

/* Where the next byte goes, and the room that is left. */
typedef struct Code {
    uint8_t *at, *start, *end;
} Code;

typedef struct Operand {
    int32_t displacement;
    uint8_t base, index; /* the index counts words */
    bool is_register;
} Operand;

static inline Operand in(Register which) {
    return (Operand){0, which, NO_REGISTER, true};
}
static inline Operand at(Register base, intptr_t displacement) {
    return (Operand){(int32_t)displacement, base, NO_REGISTER, false};
}
static inline Operand word(const void *address) {
    return at(NO_REGISTER, (intptr_t)address);
}
static inline Operand element(const void *array, Register index) {
    return (Operand){(int32_t)(intptr_t)array, NO_REGISTER, index, false};
}

static inline bool fits_32_bits(int64_t value) {
    return value == (int32_t)value;
}

static inline void put_byte(Code *code, unsigned byte) {
    *code->at++ = (uint8_t)byte;
}
void put_bytes(Code *code, const uint8_t *bytes, size_t count);

void put_load(Code *code, Register to, Operand from);
void put_store(Code *code, Operand to, Register from);
void put_address_of(Code *code, Register to, Operand memory);
void put_constant(Code *code, Register to, uint64_t value);
void put_store_constant(Code *code, Operand to, int32_t value);
void put_store_constant_32(Code *code, Operand to, uint32_t value);
void put_load_byte(Code *code, Register to, Operand from);
void put_load_16(Code *code, Register to, Operand from);
void put_push(Code *code, Operand from);
void put_push_constant(Code *code, int32_t value);
void put_pop(Code *code, Register to);

/* These change the flags. */
void put_with(Code *code, Arithmetic operation, Register to, Operand from);
void put_into(Code *code, Arithmetic operation, Operand to, Register from);
void put_with_constant(Code *code, Arithmetic operation, Operand to, int32_t value);
void put_increment_byte(Code *code, Operand byte);
void put_compare_32(Code *code, Operand one, uint32_t value);
void put_compare_byte(Code *code, Operand one, uint8_t value);
void put_test(Code *code, Register which);
void put_test_32(Code *code, Operand one, uint32_t bits);
void put_multiply(Code *code, Register which, int32_t factor);
void put_shift_right(Code *code, Register which, unsigned bits);

/* The six arithmetic flags go into ax, and back. */
void put_flags_to_ax(Code *code);
void put_flags_from_ax(Code *code);
void put_push_flags(Code *code);
void put_pop_flags(Code *code);
void put_clear_direction(Code *code);

/* A jump is known by its end. Its target may be NULL until aim_jump gives it. */
uint8_t *put_jump(Code *code, const uint8_t *target);
uint8_t *put_branch(Code *code, Condition condition, const uint8_t *target);
uint8_t *put_call(Code *code, const uint8_t *target);
void aim_jump(uint8_t *jump, const uint8_t *target);
const uint8_t *jump_target(const uint8_t *jump);
bool is_branch(const uint8_t *jump);
void invert_branch(uint8_t *branch);
void put_jump_to(Code *code, Operand target);
/* loop, loope, loopne or jrcxz, as `opcode` says. It goes on if that is not taken. */
uint8_t *put_loop(Code *code, unsigned opcode, const uint8_t *target);
void put_return(Code *code);

/* Skips to the start of a cache line. Control must not fall through. */
static inline void align_code(Code *code) {
    code->at += -(uintptr_t)code->at % 64;
}

typedef enum Vector { SSE_128, AVX_128, AVX_256 } Vector;
void put_vector_load(Code *code, Vector kind, unsigned number, Operand from);
void put_vector_store(Code *code, Vector kind, Operand to, unsigned number);
/* These need AVX, and work on xmm0. */
void put_vector_or(Code *code, Operand from);
void put_vector_test(Code *code);
void put_clear_upper_halves(Code *code);

#endif
