/* SPDX-License-Identifier: GPL-2.0-or-later */
/* As much of protobuf's wire format as pprof needs, and a gzip stream to write it to. */
#ifndef FLAMEGRIND_VIEWS_EXPORT_PROTOBUF_H
#define FLAMEGRIND_VIEWS_EXPORT_PROTOBUF_H

#include "util/memory.h"

#include <stdio.h>
#include <zlib.h>

/* Zeroed, a message is empty. Free it with array_free(). */
typedef ARRAY(unsigned char) Message;

/* One element of a packed field, which is then added like a message. */
void message_varint(Message *message, uint64_t value);

void message_number(Message *message, unsigned field, uint64_t value);

/* The text becomes valid UTF-8, as the format demands. */
void message_string(Message *message, unsigned field, const char *text);

/* Adds `inner` as a field, and empties it for reuse. */
void message_take(Message *message, unsigned field, Message *inner);

typedef struct {
    z_stream zlib;
    FILE *out;
} Gzip;

void gzip_start(Gzip *gzip, FILE *out);

/* Writes the message's fields so far, and empties it. The last call ends the stream. */
void gzip_take(Gzip *gzip, Message *message, bool last);

#endif
