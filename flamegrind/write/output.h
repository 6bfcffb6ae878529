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
void put_digits(Output *out, uint64_t number);

static inline void put_number(Output *out, uint64_t number) {
    if (number < 10)
        put_char(out, (char)('0' + number));
    else
        put_digits(out, number);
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
