/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the items of a list by hash. It keeps no keys, so it takes a third of a Table's memory, and
 * its user checks each candidate. A zeroed Index is empty. */
#ifndef FLAMEGRIND_INDEX_H
#define FLAMEGRIND_INDEX_H

#include "base/host.h"

typedef struct IndexEntry {
    uint32_t hash;
    uint32_t item; /* its place in the list, plus 1; 0 in an empty entry */
} IndexEntry;

typedef struct Index {
    IndexEntry *entries;
    size_t count, capacity;
} Index;

/* The next entry with this hash after `previous`, or with NULL the first. NULL if there is none. */
IndexEntry *index_next(const Index *index, uint32_t hash, const IndexEntry *previous);
void index_insert(Index *index, IndexEntry entry);
size_t index_bytes(const Index *index);
void index_release(Index *index);

#endif
