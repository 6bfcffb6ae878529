/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which functions are an allocator's, by their symbols, and what their arguments mean. */
#ifndef FLAMEGRIND_ALLOCATORS_H
#define FLAMEGRIND_ALLOCATORS_H

#include "base/host.h"

typedef enum HeapAction {
    HEAP_NONE,
    HEAP_FREE,     /* of `block` */
    HEAP_ALLOCATE, /* returns `size` times `count` bytes, or 0; they take the place of `block` */
    HEAP_STORE,    /* stores their address at `block`, and returns 0 if it could */
    HEAP_COPY,     /* returns a new string, or 0 */
    HEAP_RETURN,   /* no function's action: see HeapCall */
} HeapAction;

/* Arguments are numbered from 1. 0 is for one that the function lacks. */
typedef struct Allocator {
    uint8_t action; /* a HeapAction */
    uint8_t block, size, count;
} Allocator;

/* Its bytes, for generated code. */
static inline uint32_t allocator_bits(Allocator allocator) {
    uint32_t bits;
    _Static_assert(sizeof allocator == sizeof bits, "generated code stores an Allocator at once");
    __builtin_memcpy(&bits, &allocator, sizeof bits);
    return bits;
}

/* Its action is HEAP_NONE for any other symbol, and for NULL. `path` is of the symbol's file. */
Allocator allocator_named(const char *symbol, const char *path);

#endif
