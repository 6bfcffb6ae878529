/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/cursor.h"

#include "model/limits.h"
#include "util/progress.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { FIRST_CAPACITY = 128 << 10 };

bool cursor_open(Cursor *cursor, const char *path, Error *error) {
    int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return refuse(error, "%s: cannot open it: %s", path, strerror(errno));
    struct stat status;
    if (fstat(file, &status) || S_ISDIR(status.st_mode)) {
        close(file);
        return refuse(error, "%s: cannot open it: %s", path, strerror(EISDIR));
    }
    *cursor = cursor_over(allocate(FIRST_CAPACITY + 1, 1), 0, path, 1, error);
    cursor->capacity = FIRST_CAPACITY;
    cursor->file_size = status.st_size;
    cursor->modified_ns = status.st_mtim.tv_sec * 1000000000ULL + status.st_mtim.tv_nsec;
    cursor->file = gzdopen(file, "rb");
    if (!cursor->file) fail("out of memory");
    cursor->compressed = !gzdirect(cursor->file);
    return true;
}

Cursor cursor_over(char *text, size_t size, const char *path, uint64_t first_line, Error *error) {
    text[size] = '\0';
    return (Cursor){.at = text + size,
                    .end = text + size,
                    .path = path,
                    .line_number = first_line - 1,
                    .terminated = true,
                    .error = error,
                    .buffer = text,
                    .next = text,
                    .filled = text + size,
                    .capacity = size};
}

void cursor_close(Cursor *cursor) {
    if (cursor->file) gzclose(cursor->file);
    free(cursor->buffer);
}

bool cursor_try(Cursor *cursor, void (*parse)(void *data), void *data) {
    jmp_buf here, *outer = cursor->escape;
    cursor->escape = &here;
    if (setjmp(here)) {
        cursor->escape = outer;
        return false;
    }
    parse(data);
    cursor->escape = outer;
    return true;
}

void cursor_give_up(const Cursor *cursor) {
    longjmp(*cursor->escape, 1);
}

static void make_room(Cursor *cursor) {
    size_t kept = cursor->filled - cursor->next;
    cursor->buffer_offset += cursor->next - cursor->buffer;
    memmove(cursor->buffer, cursor->next, kept);
    if (kept == cursor->capacity) {
        if (kept >= LIMIT_LINE_BYTES) {
            cursor->line_number++;
            cursor_fail(cursor, "the line passes the limit of %d MiB; is this a callgrind file?",
                        LIMIT_LINE_BYTES >> 20);
        }
        cursor->capacity *= 2;
        cursor->buffer = reallocate(cursor->buffer, cursor->capacity + 1, 1);
    }
    cursor->next = cursor->buffer;
    cursor->filled = cursor->buffer + kept;
}

static void refill(Cursor *cursor) {
    make_room(cursor);
    size_t room = cursor->buffer + cursor->capacity - cursor->filled;
    int got = gzread(cursor->file, cursor->filled, room), error = Z_OK;
    if (got > 0) {
        cursor->filled += got;
        int percent = cursor->file_size ? gzoffset(cursor->file) * 100 / cursor->file_size : 0;
        progress_show("Reading", cursor->path, percent ? percent : -1);
        return;
    }
    gzerror(cursor->file, &error);
    if (error == Z_ERRNO) {
        refuse(cursor->error, "%s: cannot read it: %s", cursor->path, strerror(errno));
        cursor_give_up(cursor);
    }
    if (error != Z_OK) {
        cursor->line_number++;
        cursor_fail(cursor, "the gzip data is %s; copy or record the profile again",
                    error == Z_BUF_ERROR ? "cut short" : "damaged");
    }
    gzclose(cursor->file);
    cursor->file = NULL;
}

bool cursor_next_line(Cursor *cursor) {
    char *end;
    while (!(end = memchr(cursor->next, '\n', cursor->filled - cursor->next)) && cursor->file)
        refill(cursor);
    if (!end && cursor->next == cursor->filled) return false;
    cursor->terminated = end;
    cursor->at = cursor->next;
    cursor->line_offset = cursor->buffer_offset + (cursor->at - cursor->buffer);
    cursor->next = end ? end + 1 : cursor->filled;
    if (!end) end = cursor->filled;
    while (end > cursor->at && (end[-1] == '\r' || end[-1] == ' ' || end[-1] == '\t')) end--;
    *end = '\0';
    cursor->end = end;
    if (!cursor->line_number++) cursor_take(cursor, "\xef\xbb\xbf");
    return true;
}

void cursor_fail(const Cursor *cursor, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    refuse(cursor->error, "%s:%" PRIu64 ": %s", cursor->path, cursor->line_number, cause);
    cursor_give_up(cursor);
}

void cursor_expected(const Cursor *cursor, const char *what) {
    if (!cursor->terminated)
        cursor_fail(cursor, "the file is cut short in the middle of a line; record it again");
    if (!cursor_more(cursor))
        cursor_fail(cursor, "the line ends where %s should be; the file is damaged", what);
    cursor_fail(cursor, "expected %s, not \"%.24s\"; the file is damaged", what, cursor->at);
}

static uint64_t take_digits(Cursor *cursor, unsigned base) {
    uint64_t number = 0;
    char *at = cursor->at;
    for (; base == 16 ? isxdigit((unsigned char)*at) : isdigit((unsigned char)*at); at++) {
        unsigned digit = *at <= '9' ? *at - '0' : (*at | 0x20) - 'a' + 10;
        if (__builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, digit, &number))
            cursor_fail(cursor, "a number passes the limit of 64 bits; the file is damaged");
    }
    if (at == cursor->at) cursor_expected(cursor, "a number");
    cursor->at = at;
    cursor_skip_blanks(cursor);
    return number;
}

uint64_t cursor_long_number(Cursor *cursor) {
    return take_digits(cursor, 10);
}

uint64_t cursor_hex(Cursor *cursor) {
    cursor_take(cursor, "0x");
    return take_digits(cursor, 16);
}

void cursor_no_such(const Cursor *cursor, const char *what, uint64_t number) {
    cursor_fail(cursor, "there is no %s %" PRIu64 "; the file is damaged", what, number);
}

uint32_t cursor_line_number(Cursor *cursor) {
    uint64_t number = cursor_number(cursor);
    if (number > UINT32_MAX) cursor_fail(cursor, "a line number passes the limit of 32 bits");
    return number;
}

int64_t cursor_offset(Cursor *cursor) {
    bool negative = *cursor->at == '-';
    cursor->at += negative;
    if (negative && !cursor_at_digit(cursor)) {
        cursor_skip_blanks(cursor);
        return INT64_MIN;
    }
    uint64_t size = cursor_number(cursor);
    if (size > INT32_MAX) cursor_fail(cursor, "an offset passes the limit of 2 GiB");
    return negative ? -(int64_t)size : (int64_t)size;
}

char *cursor_word(Cursor *cursor, const char *what) {
    char *word = cursor->at;
    if (!*word) cursor_expected(cursor, what);
    cursor->at += strcspn(word, " \t");
    if (*cursor->at) *cursor->at++ = '\0';
    cursor_skip_blanks(cursor);
    return word;
}

char *cursor_text(Cursor *cursor) {
    char *text = cursor->at, *to = strchr(text, '\\');
    cursor->at = cursor->end;
    if (!to) return text;
    for (const char *from = to; *from; to++) {
        bool escape = from[0] == '\\' && from[1] == 'x' && isxdigit((unsigned char)from[2]) &&
                      isxdigit((unsigned char)from[3]);
        *to = escape ? (char)strtol((char[]){from[2], from[3], '\0'}, NULL, 16) : *from;
        if (!*to) *to = '?';
        from += escape ? 4 : 1;
    }
    *to = '\0';
    return text;
}
