/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/export/protobuf.h"

#include "views/graphics/look.h"

#include <limits.h>
#include <string.h>

enum { WIRE_VARINT = 0, WIRE_BYTES = 2, LONGEST_VARINT = 10 };
enum { GZIP_WINDOW_BITS = 15 + 16, ZLIB_MEMORY_LEVEL = 8 };

void message_varint(Message *message, uint64_t value) {
    array_reserve(message, message->count + LONGEST_VARINT);
    for (; value >= 0x80; value >>= 7) message->at[message->count++] = value | 0x80;
    message->at[message->count++] = value;
}

void message_number(Message *message, unsigned field, uint64_t value) {
    message_varint(message, field << 3 | WIRE_VARINT);
    message_varint(message, value);
}

static void add_bytes(Message *message, unsigned field, const void *bytes, size_t length) {
    message_varint(message, field << 3 | WIRE_BYTES);
    message_varint(message, length);
    array_reserve(message, message->count + length);
    if (length) memcpy(message->at + message->count, bytes, length);
    message->count += length;
}

void message_string(Message *message, unsigned field, const char *text) {
    char *safe = fitted_text(text, INT_MAX);
    add_bytes(message, field, safe, strlen(safe));
    free(safe);
}

void message_take(Message *message, unsigned field, Message *inner) {
    add_bytes(message, field, inner->at, inner->count);
    inner->count = 0;
}

void gzip_start(Gzip *gzip, FILE *out) {
    *gzip = (Gzip){.out = out};
    if (deflateInit2(&gzip->zlib, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, ZLIB_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        fail("out of memory");
}

void gzip_take(Gzip *gzip, Message *message, bool last) {
    unsigned char packed[1 << 16];
    gzip->zlib.next_in = message->at;
    gzip->zlib.avail_in = message->count;
    do {
        gzip->zlib.next_out = packed;
        gzip->zlib.avail_out = sizeof packed;
        deflate(&gzip->zlib, last ? Z_FINISH : Z_NO_FLUSH);
        fwrite(packed, 1, sizeof packed - gzip->zlib.avail_out, gzip->out);
    } while (gzip->zlib.avail_out == 0);
    gzip->zlib.next_out = NULL;
    message->count = 0;
    if (last) deflateEnd(&gzip->zlib);
}
