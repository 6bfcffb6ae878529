/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Untrusted text on its way out. A byte that is not UTF-8 reads as U+FFFD. */
#ifndef FLAMEGRIND_UTIL_TEXT_H
#define FLAMEGRIND_UTIL_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Reads one character and steps past it; 0 at the end of the string. */
uint32_t text_next(const char **text);

/* Whether a terminal would act on the character, or reorder text for it, instead of showing it. */
bool text_is_control(uint32_t character);

void text_put_character(FILE *out, uint32_t character);

/* Writes valid UTF-8, with `?` for each control character. */
void text_put_safe(FILE *out, const char *text);

/* The terminal columns that text_put_safe() takes. */
int text_width(const char *text);

typedef enum {
    CUT_END,
    CUT_START,
    CUT_MIDDLE,
    CUT_SCOPES,  /* drop leading namespaces or directories, then a name's end or a path's middle */
    CUT_COMMAND, /* drop the program's directories, then the end */
} Cut;

/* The longest tail that fits and starts after a `::` or `/` outside brackets; else the shortest. */
const char *text_without_scopes(const char *text, int width);

/* Like text_put_safe(), with an ellipsis for what passes `width`. Returns the columns taken. */
int text_put_fitted(FILE *out, const char *text, int width, Cut cut);

/* Writes the text field of a `#:` record; see docs/format.md. */
void text_put_record(FILE *out, const char *text, size_t length);

static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool ends_with(const char *text, const char *end);

/* What follows the last `/`. */
const char *base_name(const char *path);

#endif
