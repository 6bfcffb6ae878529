/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/index.h"

IndexEntry *index_next(const Index *index, uint32_t hash, const IndexEntry *previous) {
    if (!index->capacity) return NULL;
    for (size_t i = previous ? (size_t)(previous - index->entries) + 1 : hash;; i++) {
        IndexEntry *entry = &index->entries[i & (index->capacity - 1)];
        if (!entry->item) return NULL;
        if (entry->hash == hash) return entry;
    }
}

static void place(Index *index, IndexEntry entry) {
    size_t i = entry.hash;
    while (index->entries[i & (index->capacity - 1)].item) i++;
    index->entries[i & (index->capacity - 1)] = entry;
    index->count++;
}

static void grow(Index *index) {
    Index larger = {.capacity = index->capacity ? 2 * index->capacity : 16};
    larger.entries = host_allocate(index_bytes(&larger));
    host_prepare(larger.entries, index_bytes(&larger));
    for (size_t i = 0; i < index->capacity; i++)
        if (index->entries[i].item) place(&larger, index->entries[i]);
    index_release(index);
    *index = larger;
}

void index_insert(Index *index, IndexEntry entry) {
    if (4 * index->count >= 3 * index->capacity) grow(index);
    place(index, entry);
}

size_t index_bytes(const Index *index) {
    return index->capacity * sizeof(IndexEntry);
}

void index_release(Index *index) {
    host_release(index->entries, index_bytes(index));
    *index = (Index){0};
}
