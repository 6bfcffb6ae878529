/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Buffered text output. The first failure is kept, and everything after it is dropped. */
#ifndef FLAMEGRIND_OUTPUT_H
#define FLAMEGRIND_OUTPUT_H

#include "base/host.h"

enum { OUTPUT_BUFFER = 1 << 17, LONGEST_NUMBER = 24 };

typedef struct Output {
    int descriptor, error;
    size_t used;
    uint64_t written;
    char buffer[OUTPUT_BUFFER];
} Output;

/* Returns the errno of the first failure, or 0. */
int output_flush(Output *out);

static inline void put_char(Output *out, char character) {
    if (out->used == OUTPUT_BUFFER) output_flush(out);
    out->buffer[out->used++] = character;
}

void put_text(Output *out, const char *text);
/* With backslashes and control characters as \xHH, so that it stays on its line. */
void put_escaped(Output *out, const char *text);

/* For spelling straight into the buffer: a place with room for `size` bytes; the same, going on
 * from `at`; and the end of what was spelled. */
static inline char *output_reserve(Output *out, size_t size) {
    if (out->used + size > OUTPUT_BUFFER) output_flush(out);
    return out->buffer + out->used;
}

static inline void output_commit(Output *out, const char *end) {
    out->used = (size_t)(end - out->buffer);
}

static inline char *output_move_on(Output *out, char *at, size_t size) {
    if (at + size <= out->buffer + OUTPUT_BUFFER) return at;
    output_commit(out, at);
    return output_reserve(out, size);
}

/* Once spelled, each has the digits of its index, and in its last byte how many they are. */
enum { SMALL_NUMBERS = 1000 };
extern char small_numbers[SMALL_NUMBERS][4];
char *spell_new_number(char *at, uint64_t number);

/* Needs room for LONGEST_NUMBER. Returns the end of the digits. */
static inline char *spell_number(char *at, uint64_t number) {
    if (number >= SMALL_NUMBERS || !small_numbers[number][3]) return spell_new_number(at, number);
    __builtin_memcpy(at, small_numbers[number], sizeof *small_numbers);
    return at + small_numbers[number][3];
}

static inline void put_number(Output *out, uint64_t number) {
    output_commit(out, spell_number(output_reserve(out, LONGEST_NUMBER), number));
}

void put_signed(Output *out, int64_t number);
void put_hex(Output *out, uint64_t number);

/* A space, then the number. */
static inline void put_field(Output *out, uint64_t number) {
    put_char(out, ' ');
    put_number(out, number);
}

/* A space, the escaped text and the end of the line. */
void put_last_field(Output *out, const char *text);

#endif
