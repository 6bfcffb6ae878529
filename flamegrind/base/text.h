/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The few string operations that code without libc needs. */
#ifndef FLAMEGRIND_TEXT_H
#define FLAMEGRIND_TEXT_H

#include "base/host.h"

/* For the lowest four bits. */
static inline char hex_digit(uint64_t number) {
    return "0123456789abcdef"[number & 15];
}

size_t text_length(const char *text);
/* The number of characters before the first `stop`, or the whole length. */
size_t text_span(const char *text, char stop);
int text_compare(const char *left, const char *right);
bool text_equal(const char *left, const char *right);
bool text_starts(const char *text, const char *prefix);
/* The first occurrence of `part`, or NULL. */
const char *text_find(const char *text, const char *part);

/* A character as itself, or as \xHH if it is a backslash or a control character. */
enum { LONGEST_ESCAPE = 5 };
const char *text_escape(char character, char spelling[LONGEST_ESCAPE]);

/* A permanent copy. Equal texts give the same pointer. */
const char *text_intern(const char *text);

#endif
