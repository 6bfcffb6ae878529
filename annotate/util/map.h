/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hash maps to ids. Zeroed, a map is empty. */
#ifndef FLAMEGRIND_UTIL_MAP_H
#define FLAMEGRIND_UTIL_MAP_H

#include "util/memory.h"

typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

static inline uint64_t key_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* The key's id, or NONE. */
Id map_find(const Map *map, uint64_t key);

/* The key's id. A new key gets `fresh`, so `map_intern(map, key, n) == n` says that it is new. */
Id map_intern(Map *map, uint64_t key, Id fresh);

/* Sets or replaces the key's id. */
void map_put(Map *map, uint64_t key, Id id);

void map_free(Map *map);

/* The list ends with NULL. */
void map_free_all(Map *const *maps);
#define map_free_each(...) map_free_all((Map *[]){__VA_ARGS__, NULL})

/* Numbers distinct strings from 0, and keeps a copy of each. */
typedef struct {
    Strings strings;
    Map by_hash;
    Arena arena;
} StringTable;

Id string_intern(StringTable *table, const char *text, size_t length);
void string_table_free(StringTable *table);

/* The same on every run and machine. */
uint64_t hash_bytes(const char *bytes, size_t length);

#endif
