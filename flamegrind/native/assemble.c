/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/assemble.h"

enum { TWO_BYTES = 0x0f00, NO_INDEX = 4 << 3, HAS_SIB = 4, ONLY_DISPLACEMENT = 5 };
enum { MODE_PLAIN = 0x00, MODE_8 = 0x40, MODE_32 = 0x80, MODE_REGISTER = 0xc0, TIMES_8 = 0xc0 };

static bool fits_8_bits(int32_t value) {
    return value == (int8_t)value;
}

static void put_32(Code *code, uint32_t value) {
    __builtin_memcpy(code->at, &value, sizeof value);
    code->at += sizeof value;
}

void put_bytes(Code *code, const uint8_t *bytes, size_t count) {
    uint8_t *to = code->at;
    for (size_t i = 0; i < count; i++) to[i] = bytes[i];
    code->at = to + count;
}

static unsigned extensions(unsigned field, Operand operand) {
    return (field & 8 ? REX_R : 0) | (operand.index & 8 ? REX_X : 0) |
           (operand.base & 8 ? REX_B : 0);
}

/* `field` is a register or more of the opcode. */
static void put_operand(Code *code, unsigned field, Operand operand, bool has_constant) {
    unsigned middle = (field & 7) << 3, base = operand.base & 7;
    int32_t displacement = operand.displacement;
    if (operand.is_register) {
        put_byte(code, MODE_REGISTER | middle | base);
    } else if (operand.index != NO_REGISTER) {
        put_byte(code, MODE_PLAIN | middle | HAS_SIB);
        put_byte(code, TIMES_8 | (operand.index & 7) << 3 | ONLY_DISPLACEMENT);
        put_32(code, (uint32_t)displacement);
    } else if (operand.base == NO_REGISTER && has_constant) {
        /* A byte longer than relative to rip, which Intel's processors split if a constant follows.
         */
        put_byte(code, MODE_PLAIN | middle | HAS_SIB);
        put_byte(code, NO_INDEX | ONLY_DISPLACEMENT);
        put_32(code, (uint32_t)displacement);
    } else if (operand.base == NO_REGISTER) {
        put_byte(code, MODE_PLAIN | middle | ONLY_DISPLACEMENT);
        put_32(code, (uint32_t)(displacement - (intptr_t)(code->at + sizeof displacement)));
    } else {
        bool is_plain = !displacement && base != ONLY_DISPLACEMENT;
        unsigned mode = is_plain ? MODE_PLAIN : fits_8_bits(displacement) ? MODE_8 : MODE_32;
        put_byte(code, mode | middle | base);
        if (base == HAS_SIB) put_byte(code, NO_INDEX | base);
        if (mode == MODE_8) put_byte(code, (unsigned)displacement);
        if (mode == MODE_32) put_32(code, (uint32_t)displacement);
    }
}

static void put(Code *code, unsigned width, unsigned opcode, unsigned field, Operand operand,
                bool has_constant) {
    unsigned rex = width | extensions(field, operand);
    if (rex) put_byte(code, REX | rex);
    if (opcode >= TWO_BYTES) put_byte(code, TWO_BYTES >> 8);
    put_byte(code, opcode);
    put_operand(code, field, operand, has_constant);
}

void put_load(Code *code, Register to, Operand from) {
    put(code, REX_W, 0x8b, to, from, false);
}

void put_store(Code *code, Operand to, Register from) {
    put(code, REX_W, 0x89, from, to, false);
}

void put_address_of(Code *code, Register to, Operand memory) {
    put(code, REX_W, 0x8d, to, memory, false);
}

void put_constant(Code *code, Register to, uint64_t value) {
    unsigned rex = (value >> 32 ? REX_W : 0) | (to & 8 ? REX_B : 0);
    if (rex) put_byte(code, REX | rex);
    put_byte(code, 0xb8 | (to & 7));
    put_32(code, (uint32_t)value);
    if (rex & REX_W) put_32(code, (uint32_t)(value >> 32));
}

void put_store_constant(Code *code, Operand to, int32_t value) {
    put(code, REX_W, 0xc7, 0, to, true);
    put_32(code, (uint32_t)value);
}

void put_store_constant_32(Code *code, Operand to, uint32_t value) {
    put(code, 0, 0xc7, 0, to, true);
    put_32(code, value);
}

void put_load_byte(Code *code, Register to, Operand from) {
    put(code, 0, TWO_BYTES | 0xb6, to, from, false);
}

void put_load_16(Code *code, Register to, Operand from) {
    put(code, 0, TWO_BYTES | 0xb7, to, from, false);
}

void put_push(Code *code, Operand from) {
    put(code, 0, 0xff, 6, from, false);
}

void put_push_constant(Code *code, int32_t value) {
    put_byte(code, 0x68);
    put_32(code, (uint32_t)value);
}

void put_pop(Code *code, Register to) {
    if (to & 8) put_byte(code, REX | REX_B);
    put_byte(code, 0x58 | (to & 7));
}

void put_with(Code *code, Arithmetic operation, Register to, Operand from) {
    put(code, REX_W, operation << 3 | 3, to, from, false);
}

void put_into(Code *code, Arithmetic operation, Operand to, Register from) {
    put(code, REX_W, operation << 3 | 1, from, to, false);
}

void put_with_constant(Code *code, Arithmetic operation, Operand to, int32_t value) {
    if (fits_8_bits(value)) {
        put(code, REX_W, 0x83, operation, to, true);
        put_byte(code, (unsigned)value);
    } else {
        put(code, REX_W, 0x81, operation, to, true);
        put_32(code, (uint32_t)value);
    }
}

void put_increment_byte(Code *code, Operand byte) {
    put(code, 0, 0x80, ADD, byte, true);
    put_byte(code, 1);
}

void put_compare_32(Code *code, Operand one, uint32_t value) {
    put(code, 0, 0x81, COMPARE, one, true);
    put_32(code, value);
}

void put_compare_byte(Code *code, Operand one, uint8_t value) {
    put(code, 0, 0x80, COMPARE, one, true);
    put_byte(code, value);
}

void put_test(Code *code, Register which) {
    put(code, REX_W, 0x85, which, in(which), false);
}

void put_test_32(Code *code, Operand one, uint32_t bits) {
    put(code, 0, 0xf7, 0, one, true);
    put_32(code, bits);
}

void put_multiply(Code *code, Register which, int32_t factor) {
    put(code, REX_W, 0x69, which, in(which), true);
    put_32(code, (uint32_t)factor);
}

void put_shift_right(Code *code, Register which, unsigned bits) {
    put(code, REX_W, 0xc1, 5, in(which), true);
    put_byte(code, bits);
}

void put_flags_to_ax(Code *code) {
    put_byte(code, 0x9f);                                            /* lahf */
    put(code, 0, TWO_BYTES | 0x90 | IF_OVERFLOW, 0, in(RAX), false); /* seto al */
}

void put_flags_from_ax(Code *code) {
    put_byte(code, 0x04); /* add al, 127: it overflows if al is 1 */
    put_byte(code, INT8_MAX);
    put_byte(code, 0x9e); /* sahf */
}

void put_push_flags(Code *code) {
    put_byte(code, 0x9c);
}

void put_pop_flags(Code *code) {
    put_byte(code, 0x9d);
}

void put_clear_direction(Code *code) {
    put_byte(code, 0xfc);
}

void aim_jump(uint8_t *jump, const uint8_t *target) {
    int32_t distance = (int32_t)((intptr_t)target - (intptr_t)jump);
    __builtin_memcpy(jump - sizeof distance, &distance, sizeof distance);
}

const uint8_t *jump_target(const uint8_t *jump) {
    int32_t distance;
    __builtin_memcpy(&distance, jump - sizeof distance, sizeof distance);
    return jump + distance;
}

static uint8_t *put_distance(Code *code, const uint8_t *target) {
    code->at += sizeof(int32_t);
    aim_jump(code->at, target);
    return code->at;
}

uint8_t *put_jump(Code *code, const uint8_t *target) {
    put_byte(code, 0xe9);
    return put_distance(code, target);
}

uint8_t *put_call(Code *code, const uint8_t *target) {
    put_byte(code, 0xe8);
    return put_distance(code, target);
}

uint8_t *put_branch(Code *code, Condition condition, const uint8_t *target) {
    put_byte(code, TWO_BYTES >> 8);
    put_byte(code, 0x80 | condition);
    return put_distance(code, target);
}

bool is_branch(const uint8_t *jump) {
    return jump[-JUMP_SIZE] >> 4 == 8;
}

void invert_branch(uint8_t *branch) {
    branch[1 - BRANCH_SIZE] ^= 1;
}

void put_jump_to(Code *code, Operand target) {
    put(code, 0, 0xff, 4, target, false);
}

/* These reach only 127 bytes, so the branch skips a short jump that skips a long one. */
uint8_t *put_loop(Code *code, unsigned opcode, const uint8_t *target) {
    enum { SHORT_JUMP = 0xeb, SHORT_JUMP_SIZE = 2 };
    put_byte(code, opcode);
    put_byte(code, SHORT_JUMP_SIZE);
    put_byte(code, SHORT_JUMP);
    put_byte(code, JUMP_SIZE);
    return put_jump(code, target);
}

void put_return(Code *code) {
    put_byte(code, 0xc3);
}

enum { PREFIX_66 = 1, PREFIX_F3 = 2, MAP_0F = 1, MAP_0F38 = 2 };

/* The three-byte form. Its extra source is xmm0, which is also how it says that there is none. */
static void put_avx(Code *code, Vector kind, unsigned prefix, unsigned map, unsigned opcode,
                    unsigned number, Operand operand) {
    put_byte(code, 0xc4);
    put_byte(code, (~extensions(number, operand) & 7) << 5 | map);
    put_byte(code, 0xf << 3 | (kind == AVX_256) << 2 | prefix);
    put_byte(code, opcode);
    put_operand(code, number, operand, false);
}

void put_vector_load(Code *code, Vector kind, unsigned number, Operand from) {
    if (kind == SSE_128)
        put(code, 0, TWO_BYTES | 0x10, number, from, false);
    else
        put_avx(code, kind, PREFIX_F3, MAP_0F, 0x6f, number, from);
}

void put_vector_store(Code *code, Vector kind, Operand to, unsigned number) {
    if (kind == SSE_128)
        put(code, 0, TWO_BYTES | 0x11, number, to, false);
    else
        put_avx(code, kind, PREFIX_F3, MAP_0F, 0x7f, number, to);
}

void put_vector_or(Code *code, Operand from) {
    put_avx(code, AVX_128, PREFIX_66, MAP_0F, 0xeb, 0, from);
}

void put_vector_test(Code *code) {
    put_avx(code, AVX_128, PREFIX_66, MAP_0F38, 0x17, 0, in(RAX));
}

void put_clear_upper_halves(Code *code) {
    put_bytes(code, (const uint8_t[]){0xc5, 0xf8, 0x77}, 3); /* vzeroupper */
}
