/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All parsing goes through this cursor: a file, gzipped or not, a line at a time. It drops a
 * byte-order mark and carriage returns and blanks at the ends of lines. Every failure names the
 * file and the line.
 *
 * A failure leaves the parser at once, by longjmp() to the innermost cursor_try(). So a parser
 * keeps what it allocates where the caller of cursor_try() can free it:
 *
 *     bool parsed = cursor_try(cursor, read_records, &reader);
 *     array_free(&reader.files);
 *     if (!parsed) cursor_give_up(cursor);
 */
#ifndef FLAMEGRIND_READ_CURSOR_H
#define FLAMEGRIND_READ_CURSOR_H

#include "util/memory.h"

#include <setjmp.h>
#include <string.h>

typedef struct {
    char *at;  /* the unread part of the line, which ends with a NUL */
    char *end; /* that NUL */
    const char *path;
    uint64_t line_number;
    uint64_t line_offset; /* where the line starts in the uncompressed file */
    bool terminated;      /* the line ended with a newline */
    bool compressed;
    Error *error;    /* where a failure is described */
    jmp_buf *escape; /* of the innermost cursor_try() */

    struct gzFile_s *file; /* NULL once it has all been read */
    uint64_t file_size, modified_ns, buffer_offset;
    char *buffer, *next, *filled;
    size_t capacity;
} Cursor;

/* `-` is standard input. False if the file cannot be opened. */
bool cursor_open(Cursor *cursor, const char *path, Error *error);

/* Takes over `text`, a block from allocate() with room for one byte after `size`. */
Cursor cursor_over(char *text, size_t size, const char *path, uint64_t first_line, Error *error);

void cursor_close(Cursor *cursor);

/* Runs a parser. False if it failed. Whatever below can fail must be called within this. */
bool cursor_try(Cursor *cursor, void (*parse)(void *data), void *data);

/* Fails with the error that has been set. */
_Noreturn void cursor_give_up(const Cursor *cursor);

/* False at the end of the file. */
bool cursor_next_line(Cursor *cursor);

_Noreturn void cursor_fail(const Cursor *cursor, const char *format, ...) PRINTF_LIKE(2, 3);

/* Fails, quoting what stands where `what` should. */
_Noreturn void cursor_expected(const Cursor *cursor, const char *what);

/* Steps past `word` if the line goes on with it. */
static inline bool cursor_take(Cursor *cursor, const char *word) {
    size_t length = strlen(word);
    if (strncmp(cursor->at, word, length) != 0) return false;
    cursor->at += length;
    return true;
}

static inline void cursor_skip_blanks(Cursor *cursor) {
    while (*cursor->at == ' ' || *cursor->at == '\t') cursor->at++;
}

static inline bool cursor_more(const Cursor *cursor) {
    return *cursor->at;
}

static inline bool cursor_at_digit(const Cursor *cursor) {
    return (unsigned)(*cursor->at - '0') < 10;
}

/* Each of these takes one field and the blanks after it. */

uint64_t cursor_long_number(Cursor *cursor);
uint64_t cursor_hex(Cursor *cursor);

static inline uint64_t cursor_number(Cursor *cursor) {
    char *at = cursor->at;
    uint64_t number = 0;
    for (unsigned digit; (digit = *at - '0') < 10; at++) number = 10 * number + digit;
    if ((size_t)(at - cursor->at - 1) > 17) return cursor_long_number(cursor);
    while (*at == ' ' || *at == '\t') at++;
    cursor->at = at;
    return number;
}

_Noreturn void cursor_no_such(const Cursor *cursor, const char *what, uint64_t number);

/* A number from 1 to `count`, as an index from 0. */
static inline Id cursor_index(Cursor *cursor, size_t count, const char *what) {
    uint64_t number = cursor_number(cursor);
    if (!number || number > count) cursor_no_such(cursor, what, number);
    return number - 1;
}

/* A number that fits 32 bits. */
uint32_t cursor_line_number(Cursor *cursor);

/* A signed number that fits 32 bits, or INT64_MIN for `-`. */
int64_t cursor_offset(Cursor *cursor);

/* These last until the next line is read. cursor_text() takes the rest, and undoes `\xHH`. */
char *cursor_word(Cursor *cursor, const char *what);
char *cursor_text(Cursor *cursor);

#endif
