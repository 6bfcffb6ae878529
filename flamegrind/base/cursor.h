/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Bounds-checked reading of little-endian binary data. A read past the end yields zero and leaves
 * the cursor empty, so a parser need only stop when nothing is left. */
#ifndef FLAMEGRIND_CURSOR_H
#define FLAMEGRIND_CURSOR_H

#include "base/host.h"

typedef struct Cursor {
    const uint8_t *at, *end;
} Cursor;

static inline size_t cursor_left(Cursor cursor) {
    return (size_t)(cursor.end - cursor.at);
}

/* The `size` bytes at `offset`, or nothing if they are not all there. */
static inline Cursor cursor_part(Cursor whole, uint64_t offset, uint64_t size) {
    if (!whole.at || !size || offset > cursor_left(whole) || size > cursor_left(whole) - offset)
        return (Cursor){0};
    return (Cursor){whole.at + offset, whole.at + offset + size};
}

static inline Cursor cursor_from(Cursor whole, uint64_t offset) {
    return cursor_part(whole, offset, cursor_left(whole) - offset);
}

static inline Cursor cursor_take(Cursor *cursor, uint64_t size) {
    Cursor part = cursor_part(*cursor, 0, size);
    if (part.at)
        cursor->at = part.end;
    else if (size)
        cursor->at = cursor->end;
    return part;
}

static inline uint64_t cursor_number(Cursor *cursor, unsigned size) {
    Cursor bytes = cursor_take(cursor, size);
    uint64_t number = 0;
    for (const uint8_t *at = bytes.end; at > bytes.at;) number = number << 8 | *--at;
    return number;
}

static inline uint8_t cursor_byte(Cursor *cursor) {
    return cursor->at && cursor->at < cursor->end ? *cursor->at++ : 0;
}

/* LEB128. */
static inline uint64_t cursor_varying(Cursor *cursor, bool is_signed) {
    uint64_t number = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = cursor_byte(cursor);
        if (shift < 64) number |= (uint64_t)(byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80);
    return is_signed && (byte & 0x40) && shift < 64 ? number | ~(uint64_t)0 << shift : number;
}

static inline uint64_t cursor_unsigned(Cursor *cursor) {
    return cursor_varying(cursor, false);
}

/* A terminated string, or "" if it has no end. */
static inline const char *cursor_text(Cursor *cursor) {
    const uint8_t *start = cursor->at;
    while (cursor->at < cursor->end)
        if (!*cursor->at++) return (const char *)start;
    return "";
}

static inline const char *cursor_text_at(Cursor whole, uint64_t offset) {
    Cursor rest = cursor_from(whole, offset);
    return cursor_text(&rest);
}

/* One length-prefixed DWARF unit, and the size of the offsets in it. */
static inline Cursor cursor_unit(Cursor *cursor, unsigned *offset_size) {
    uint64_t length = cursor_number(cursor, 4);
    *offset_size = length == UINT32_MAX ? 8 : 4;
    return cursor_take(cursor, length == UINT32_MAX ? cursor_number(cursor, 8) : length);
}

#endif
