/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Many small objects that die together. A zeroed Arena is empty. */
#ifndef FLAMEGRIND_ARENA_H
#define FLAMEGRIND_ARENA_H

#include "base/host.h"

typedef struct Arena {
    struct Chunk *chunks;
    char *next, *end;
    size_t size; /* bytes taken from the host */
} Arena;

/* Zeroed, and aligned to 8 bytes. */
void *arena_take(Arena *arena, size_t size);
/* A terminated copy of `length` characters. */
char *arena_text(Arena *arena, const char *text, size_t length);
void arena_release(Arena *arena);

/* For what lasts as long as the process. */
extern Arena permanent;

#endif
