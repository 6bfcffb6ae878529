/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/arena.h"

enum { SMALLEST_CHUNK = 4 << 10, LARGEST_CHUNK = 1 << 20 };

typedef struct Chunk {
    struct Chunk *previous;
    size_t size;
} Chunk;

Arena permanent;

static void add_chunk(Arena *arena, size_t needed) {
    size_t size = SMALLEST_CHUNK;
    while (size < LARGEST_CHUNK && size < arena->size / 16) size *= 2;
    if (size < needed + sizeof(Chunk)) size = needed + sizeof(Chunk);
    Chunk *chunk = host_allocate(size);
    host_prepare(chunk, size);
    *chunk = (Chunk){arena->chunks, size};
    arena->chunks = chunk;
    arena->next = (char *)(chunk + 1);
    arena->end = (char *)chunk + size;
    arena->size += size;
}

void *arena_take(Arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (!arena->chunks || size > (size_t)(arena->end - arena->next)) add_chunk(arena, size);
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

char *arena_text(Arena *arena, const char *text, size_t length) {
    char *copy = arena_take(arena, length + 1);
    for (size_t i = 0; i < length; i++) copy[i] = text[i];
    return copy;
}

void arena_release(Arena *arena) {
    while (arena->chunks) {
        Chunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        host_release(chunk, chunk->size);
    }
    *arena = (Arena){0};
}
