/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/map.h"

#include <string.h>

struct __attribute__((packed)) MapEntry {
    uint64_t key;
    Id successor; /* the id plus one, so that zeroed memory is empty */
};

static uint64_t mix(uint64_t value) {
    value = (value ^ value >> 32) * 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 29) * 0xbf58476d1ce4e5b9U;
    return value ^ value >> 32;
}

static struct MapEntry *entry_for(const Map *map, uint64_t key) {
    size_t mask = map->capacity - 1, slot = mix(key) & mask;
    while (map->entries[slot].successor && map->entries[slot].key != key) slot = (slot + 1) & mask;
    return &map->entries[slot];
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = allocate(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].successor) *entry_for(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

Id map_find(const Map *map, uint64_t key) {
    return map->capacity ? entry_for(map, key)->successor - 1 : NONE;
}

Id map_intern(Map *map, uint64_t key, Id fresh) {
    if (3 * map->count >= 2 * map->capacity) grow(map);
    struct MapEntry *entry = entry_for(map, key);
    if (!entry->successor) {
        *entry = (struct MapEntry){key, fresh + 1};
        map->count++;
    }
    return entry->successor - 1;
}

void map_put(Map *map, uint64_t key, Id id) {
    map_intern(map, key, id);
    entry_for(map, key)->successor = id + 1;
}

void map_free(Map *map) {
    free(map->entries);
    *map = (Map){0};
}

void map_free_all(Map *const *maps) {
    for (; *maps; maps++) map_free(*maps);
}

uint64_t hash_bytes(const char *bytes, size_t length) {
    uint64_t hash = length, word;
    for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash ^ word);
    }
    word = 0;
    if (length) memcpy(&word, bytes, length);
    return mix(hash ^ word);
}

Id string_intern(StringTable *table, const char *text, size_t length) {
    length = strnlen(text, length);
    for (uint64_t key = hash_bytes(text, length);; key++) {
        Id fresh = table->strings.count, id = map_intern(&table->by_hash, key, fresh);
        if (id == fresh) array_push(&table->strings, arena_copy(&table->arena, text, length));
        const char *known = table->strings.at[id];
        if (strncmp(known, text, length) == 0 && !known[length]) return id;
    }
}

void string_table_free(StringTable *table) {
    array_free(&table->strings);
    map_free(&table->by_hash);
    arena_free(&table->arena);
}
