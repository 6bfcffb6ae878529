/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A hash table from a pair of words to a pointer. A zeroed Table is empty. */
#ifndef FLAMEGRIND_TABLE_H
#define FLAMEGRIND_TABLE_H

#include "base/host.h"

typedef struct TableEntry {
    uint64_t first, second;
    void *value;
} TableEntry;

typedef struct Table {
    TableEntry *entries;
    size_t count, capacity;
} Table;

static inline uint64_t hash_mix(uint64_t seed, uint64_t word) {
    uint64_t mixed = (seed * 0xD6E8FEB86659FD93u + word) * 0x9E3779B97F4A7C15u;
    return mixed ^ mixed >> 32;
}

/* NULL if absent. */
void *table_get(const Table *table, uint64_t first, uint64_t second);
/* Adds or replaces. `value` is not NULL. */
void table_put(Table *table, uint64_t first, uint64_t second, void *value);
size_t table_bytes(const Table *table);
void table_release(Table *table);

#endif
