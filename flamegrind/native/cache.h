/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The memory for generated code and what describes it: one mapping below 2 GiB, cut into areas that
 * only grow. When one is nearly full, the engine empties them all. */
#ifndef FLAMEGRIND_CACHE_H
#define FLAMEGRIND_CACHE_H

#include "native/assemble.h"

typedef struct Cache {
    Code gates;   /* the ways in and out; never emptied */
    Code hot;     /* the program's instructions, and the common paths of ours */
    Code side;    /* the taken ways of branches that leave their function */
    Code stubs;   /* the exits to C, each with its description */
    Code records; /* fragments, and what they depend on */
    Code pieces;  /* where each instruction that may fault came from, in the order of `hot` */
    unsigned generation; /* changes when it is emptied */
} Cache;

extern Cache cache;

/* Maps at most `size` bytes, and less if the process's limits are tight. False if it cannot. */
bool cache_map(size_t size);
/* Whether any one fragment is sure to fit. */
bool cache_has_room(void);
/* All but the gates and the records. */
void cache_empty_code(void);

/* Uninitialised memory, aligned for a word. */
static inline void *cache_take(Code *area, size_t size) {
    uint8_t *memory = (uint8_t *)(((uintptr_t)area->at + 7) & ~(uintptr_t)7);
    area->at = memory + size;
    return memory;
}

/* The address of something in the cache, in half the space. */
typedef uint32_t Near;

static inline Near near(const void *address) {
    return (Near)(uintptr_t)address;
}
static inline void *far(Near address) {
    return (void *)(uintptr_t)address;
}

#endif
